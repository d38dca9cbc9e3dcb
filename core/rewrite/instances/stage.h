/* Gives sketches their text. The ops are made by the builder, in a module of its own where each
 * instance is one step that is taken back, so they are spelled, typed and verified as any other. */
#pragma once

#include "core/ops/registry.h"
#include "core/rewrite/instances/sketch.h"

typedef VEC(const Value *) Values;

typedef struct Stage {
    Module *module;
    Op *anchor;             /* %r, after the models and before the return */
    const OpDef *transpose; /* of the instance at hand */
} Stage;

/* It has a model for each op of the left sides that cannot be made without one. */
void stage_open(Stage *stage, OpRegistry *ops, const Sketcher *sketcher);
void stage_free(Stage *stage);
/* False if an op would not verify. `transpose` decides between tensors and vectors. With extra
 * users, the function returns the result of every op. */
bool stage_write(Stage *stage, const Sketch *root, const OpDef *transpose, bool has_extra_users,
                 Buffer *out);

/* A value that no op makes. The arena must outlast the step that uses it. */
Value *stage_input(Arena *arena, Name *name, const Type *type);
/* A function of the ops from `first` to the block's terminator. What they read from elsewhere
 * becomes its arguments. */
void print_as_function(Buffer *out, const Op *first, const Values *results);
