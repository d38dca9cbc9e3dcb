/* One probe: what the runs of two programs share, so that their results can be compared. That is
 * their inputs, the sizes that stand for large and unknown extents, and a budget. */
#pragma once

#include "core/base/progress.h"
#include "core/eval/machine/tensor.h"
#include "core/ir/ir.h"

typedef struct Sizes {
    int64_t dynamic;      /* for every `?` */
    int64_t largest_kept; /* a greater extent shrinks to a little more than this; 0 keeps all */
} Sizes;

typedef enum Stop {
    STOP_NONE,
    STOP_UNKNOWN_OP, /* only on its way to the code that stands in for such ops */
    STOP_MISFIT,     /* the sizes chosen do not suit some op */
    STOP_TOO_LARGE,
    STOP_UNSUPPORTED,
    STOP_INTERRUPTED,
} Stop;

typedef enum Side { SIDE_BEFORE, SIDE_AFTER, SIDES } Side;

/* One use of an unknown op. Another with the same signature and inputs gets the same results. */
typedef struct Assumption {
    const Op *op;
    Tensors inputs;
    size_t previous; /* the last one with this signature, from 1; or 0 */
    bool seen[SIDES];
} Assumption;

/* Set the first group, zero the rest, and end with probe_free. */
typedef struct Probe {
    int number; /* seeds the inputs */
    Sizes sizes;
    double budget; /* of work; one unit is about one multiplication */
    /* For the ops of one step: values are told apart by identity, and loops make few trips. */
    bool is_local;
    const Progress *progress;

    double work;
    size_t elements_alive;
    Map inputs;
    uint32_t elements_drawn;
    int probes_wanted; /* for any two elements of the inputs to differ in one of them */
    VEC(Assumption) assumptions;
    Map last_assumption;
    bool shrank, met_dynamic, cut_loop;
    const Op *stand_in; /* an op that ran with made-up arithmetic */
    bool steered;       /* an assumed value chose a branch */
    Stop stop;
    Buffer why;
} Probe;

void probe_free(Probe *probe);
/* Ends the probe. Returns false, for the caller to return in turn. */
PRINTF_LIKE(3, 4) bool probe_stop(Probe *probe, Stop stop, const char *format, ...);
/* Accounts for work before it is done. False when the probe has to stop. */
bool probe_spend(Probe *probe, double work);
/* A new tensor, or NULL if there is no room. The caller releases it. */
Tensor *probe_tensor(Probe *probe, const Ints *shape, Format format);

/* The size that stands for an extent, which may be DYNAMIC_EXTENT. */
int64_t probe_extent(Probe *probe, int64_t extent);
/* The sizes that stand for a ranked type's extents. */
Ints probe_shape(Probe *probe, const Type *type);
/* The input known by `key`, made on first use to suit `value`. The probe owns it. May be NULL. */
Tensor *probe_input(Probe *probe, uint64_t key, const Value *value);
/* An element such as inputs have, chosen by `seed`. */
Element probe_element(uint64_t seed, const Format *format);

enum { VSCALE = 2, PROBES_FOR_INDICES = 8, WORK_OF_AN_OP = 1500 };
