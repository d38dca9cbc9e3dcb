/* The reference interpreter: it runs ops as their specifications define them.
 *
 * A function that returns false or NULL has stopped the probe, which says why. A tensor that these
 * functions return lives until the op being run ends, and for as long as a value is bound to it. */
#pragma once

#include "core/eval/machine/probe.h"
#include "core/ops/fields.h"

typedef struct Machine Machine;
typedef bool (*Semantics)(Machine *machine, const Op *op);

/* A region of scalar ops runs on many points of a loop nest at once, each value being a tensor of
 * shape `extents`. `origin` is the first of those points. */
typedef struct Lanes {
    Ints extents, origin;
} Lanes;

/* Sees each result outside lanes, while the operands of its op are still bound. */
typedef struct Watcher {
    void (*see)(void *context, const Machine *machine, const Value *value, Tensor *tensor);
    void *context;
} Watcher;

/* Set `probe`, `side` and perhaps `watcher`, zero the rest, and end with machine_free. */
struct Machine {
    Probe *probe;
    Side side;
    Watcher watcher;

    Map values;
    Map semantics; /* by op */
    Tensors temporaries;
    Lineage lineage; /* of the operands of the op being run; new tensors take it */
    const Lanes *lanes;
    VEC(const Op *) running; /* innermost last */
    uint64_t effects;        /* the unknown ops so far that may touch memory, in order */
};

void machine_free(Machine *machine);
/* What the value is bound to. One that has not been computed is an input. */
Tensor *machine_value(Machine *machine, const Value *value);
/* Binds it to the probe's input `key`; a memref gets a copy. */
Tensor *machine_bind_input(Machine *machine, const Value *value, uint64_t key);
void machine_bind(Machine *machine, const Value *value, Tensor *tensor);
bool machine_run_op(Machine *machine, const Op *op);
/* Runs a block whose arguments are bound, and appends what it returns, retained, to `returned`. */
bool machine_run_block(Machine *machine, const Block *block, Tensors *returned);
/* Whether the op has a meaning here. It may still turn out to be a case that has none. */
bool machine_knows(const Op *op);
/* The op that ends a block and hands on its operands, or NULL. */
const Op *block_terminator(const Block *block);

/* The rest is for the ops' semantics. Operands are bound by the time those run. */

Tensor *machine_operand(const Machine *machine, const Op *op, size_t index);
/* The first element of an integer operand. */
int64_t machine_index(const Machine *machine, const Op *op, size_t index);
Tensor *machine_tensor(Machine *machine, const Ints *shape, Format format);
/* `source` with another shape of as many elements, or a single element repeated. */
Tensor *machine_copy(Machine *machine, const Tensor *source, const Ints *shape);
/* Binds the op's first result, or for an op on memrefs fills its last operand. Passes on NULL. */
bool machine_result(Machine *machine, const Op *op, Tensor *tensor);
/* Sets `*mask` to the mask of a vector.mask around the op, or to NULL if there is none. */
bool machine_mask(Machine *machine, const Op *op, Tensor **mask);
/* The sizes that stand for the first result's extents. Declines if its type has no rank. */
bool machine_result_shape(Machine *machine, const Op *op, Ints *shape);
/* These two return false. The first hands the op to the stand-in for unknown ops. */
bool machine_decline(Machine *machine);
bool machine_misfit(Machine *machine);
