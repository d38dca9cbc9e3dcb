/* One probe: what the runs of two programs share, so that their results can be compared. That is
 * their inputs, the sizes that stand for large and unknown extents, and a budget. */
#pragma once

#include "core/base/progress.h"
#include "core/eval/machine/inputs.h"
#include "core/ir/ir.h"

enum { MAX_DYNAMIC_EXTENTS = 24, MAX_DECLARED = 8 };

typedef struct Sizes {
    /* For the `?` extents of the inputs, in the order in which they are met, and round again. */
    int64_t dynamic[MAX_DYNAMIC_EXTENTS];
    int64_t largest_kept; /* a greater extent shrinks to a little more than this; 0 keeps all */
    int64_t vscale;       /* a scalable `[n]` is this many times n */
} Sizes;

typedef enum Stop {
    STOP_NONE,
    STOP_UNKNOWN_OP, /* only on its way to the code that stands in for such ops */
    STOP_MISFIT,     /* the sizes or indices chosen do not suit some op */
    STOP_TOO_LARGE,
    STOP_UNSUPPORTED,
    STOP_INTERRUPTED,
} Stop;

typedef enum Side { SIDE_BEFORE, SIDE_AFTER, SIDES } Side;

/* What stands for the results of unknown ops. */
typedef enum Guess { GUESS_ANYTHING, GUESS_ZEROS, GUESS_ONES, GUESSES } Guess;

/* One use of an unknown op. Another with the same signature and inputs gets the same results. */
typedef struct Assumption {
    const Op *op;
    Tensors inputs;
    size_t previous;  /* the last one with this signature, from 1; or 0 */
    uint64_t meaning; /* of the op, without its inputs */
    bool has_effects;
    bool seen[SIDES];
} Assumption;

/* Set in the key of an elided constant that is a free input, and not just matched. */
enum { ELIDED_IS_INPUT = 1 };

/* What a probe is asked to do. Equal settings give equal runs. */
typedef struct ProbeSettings {
    int number; /* seeds the inputs */
    Range range;
    Landmarks landmarks;
    Guess guess;
    bool rounds; /* as in TensorPool */
    Sizes sizes;
    double budget; /* of work; one unit is about a nanosecond */
    /* For the ops of one step: values are told apart by identity, and loops make few trips. */
    bool is_local;
    Terms *terms;      /* if set, the run has no data and builds these */
    const Map *elided; /* for each constant whose data is elided, a key that its partner shares */
    Map *choices; /* if set, gets each op that chooses, under its key plus the way it has gone */
    const Progress *progress;
} ProbeSettings;

/* What the runs met, which a verdict has to mention or allow for. */
typedef struct Findings {
    bool shrank, cut_loop, met_elided, met_scalable;
    bool shows_zero_signs;                 /* some op tells -0 from 0 */
    bool reassociates, ignores_zero_signs; /* by fastmath flags on the first side */
    int dynamic_extents;
    const Op *steered;                /* an unknown op whose result chose a branch */
    const Op *declared[MAX_DECLARED]; /* one op of each name that only a declaration describes */
    unsigned nan_rules[SIDES];        /* the ways in which each side treats a NaN */
    int broadcasts[SIDES];            /* how many ops would broadcast a dynamic extent of 1 */
    Landmarks landmarks;
} Findings;

void findings_note_declared(Findings *found, const Op *op);

typedef struct Probe {
    ProbeSettings settings;
    Findings found;
    double work;
    TensorPool pool;
    Map inputs;
    VEC(Assumption) assumptions;
    Map last_assumption;
    Stop stop;
    Buffer why;
} Probe;

/* End it with probe_free, and do not move it once it has tensors. */
Probe probe_start(const ProbeSettings *settings);
void probe_free(Probe *probe);
/* Ends the probe, unless it has ended. Returns false, for the caller to return in turn. */
PRINTF_LIKE(3, 4) bool probe_stop(Probe *probe, Stop stop, const char *format, ...);
/* Accounts for work before it is done. False when the probe has to stop. */
bool probe_spend(Probe *probe, double work);
/* A new tensor of zeros, or NULL if there is no room. In a run without data it has elements only if
 * it is tiny or `needs_data`. The caller releases it. */
Tensor *probe_tensor(Probe *probe, const Ints *shape, Format format, bool needs_data);
/* Whether even a run without data works it out: it may be an index, a size or a list of them. */
bool shape_is_tiny(const Ints *shape);

/* The size that stands for an extent, which may be DYNAMIC_EXTENT. */
int64_t probe_extent(Probe *probe, int64_t extent);
/* The same for one axis of a shape, of which the bits of `scalable` tell the scalable ones. */
int64_t probe_scaled_extent(Probe *probe, int64_t extent, uint64_t scalable, int axis);
/* The sizes that stand for a ranked type's extents. */
Ints probe_shape(Probe *probe, const Type *type);
/* The input known by `key`, made on first use to suit `value`. The probe owns it. May be NULL. */
Tensor *probe_input(Probe *probe, uint64_t key, const Value *value);

enum { FIRST_VSCALE = 2, WORK_OF_AN_OP = 1000, WORK_OF_AN_INPUT = 20 };
