/* The reference interpreter: it runs ops as their specifications define them.
 *
 * A function that returns false or NULL has stopped the probe, which says why. A tensor that these
 * functions return lives until the op being run ends, and for as long as a value is bound to it. */
#pragma once

#include "core/eval/machine/op_identity.h"
#include "core/eval/machine/probe.h"
#include "core/ops/fields/fields.h"

typedef struct Machine Machine;
typedef bool (*Semantics)(Machine *machine, const Op *op);

typedef enum KernelTrait {
    /* It touches elements only through loops.h, machine_copy, machine_splat and machine_scalar.
     * So it keeps track of unknown elements, and also runs without data. */
    KERNEL_LOOPS = 1 << 0,
    KERNEL_MOVES = 1 << 1,    /* it needs data, but only copies whole elements */
    KERNEL_IN_LANES = 1 << 2, /* it also works on values that have one element for each lane */
} KernelTrait;

typedef struct Kernel {
    Semantics run; /* NULL for an op without a meaning here */
    unsigned traits;
    const char
        *attributes; /* those that it models beyond the op's fields, as "a|b"; NULL for any */
} Kernel;

/* A region of scalar ops runs on many points of a loop nest at once, each value being a tensor of
 * shape `extents`. `origin` is the first of those points. */
typedef struct Lanes {
    Ints extents, origin;
} Lanes;

/* Sees each result outside lanes, while the operands of its op are still bound. */
typedef struct Watcher {
    void (*see)(void *context, Machine *machine, const Value *value, Tensor *tensor);
    void *context;
} Watcher;

/* The kernels, and what has been looked up about ops. It may serve many machines. */
typedef struct Catalog {
    Kernel (*find)(const Op *op);
    Semantics stand_in; /* for an unknown op in a scalar body */
    Map places;         /* by op: its index in `kernels`, from 1 */
    VEC(Kernel) kernels;
    Identities identities;
} Catalog;

void catalog_free(Catalog *catalog);
Kernel catalog_kernel(Catalog *catalog, const Op *op);

/* Set the first group, zero the rest, and end with machine_free. */
struct Machine {
    Probe *probe;
    Catalog *catalog;
    Side side;
    Watcher watcher;

    Map values;
    Map globals; /* the buffers that symbols name */
    Tensors temporaries;
    Lineage lineage; /* of the operands of the op being run; new tensors take it */
    bool needs_data; /* the kernel being run does */
    const Lanes *lanes;
    VEC(const Op *) running; /* innermost last */
    uint64_t effects;        /* the unknown ops so far that may have effects, in order */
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
/* The op that ends a block and hands on its operands, or NULL. */
const Op *block_terminator(const Block *block);

/* The rest is for the ops' semantics. Operands are bound by the time those run. */

Tensor *machine_operand(const Machine *machine, const Op *op, size_t index);
/* The one element of a tensor. If a run without data lacks it, the op is declined. */
Element machine_scalar(Machine *machine, const Tensor *tensor);
/* That of an integer operand. An unknown one is undefined behaviour, and so a misfit. */
int64_t machine_index(Machine *machine, const Op *op, size_t index);
/* Of zeros. */
Tensor *machine_tensor(Machine *machine, const Ints *shape, Format format);
Tensor *machine_splat(Machine *machine, const Ints *shape, Format format, Element element);
/* `source` with another shape of as many elements, or a single element repeated. */
Tensor *machine_copy(Machine *machine, const Tensor *source, const Ints *shape);
/* Binds the op's first result, or for an op on memrefs fills its last operand. Passes on NULL. */
bool machine_result(Machine *machine, const Op *op, Tensor *tensor);
/* Sets `*mask` to the mask of a vector.mask around the op, or to NULL if there is none. */
bool machine_mask(Machine *machine, const Op *op, Tensor **mask);
/* The sizes that stand for the first result's extents. Declines if its type has no rank. */
bool machine_result_shape(Machine *machine, const Op *op, Ints *shape);
/* Records which ways an op or a term goes, so that one never taken is not overlooked. */
void machine_note_choices(Machine *machine, const void *chooser, const Tensor *conditions);
/* The same for whether an op enters one of its regions, given the lineage of what decides. */
void machine_note_way(Machine *machine, const Op *op, size_t region, Lineage lineage, bool enters);
/* These two return false. The first hands the op to the stand-in for unknown ops. */
bool machine_decline(Machine *machine);
bool machine_misfit(Machine *machine);
/* A misfit unless they are equal. The search for dynamic extents learns from it. */
bool machine_extents_agree(Machine *machine, int64_t a, int64_t b);
bool machine_shapes_agree(Machine *machine, const Ints *a, const Ints *b);
