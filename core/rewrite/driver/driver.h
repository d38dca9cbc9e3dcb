/* The greedy driver, in MLIR 22's order, one step at a time. */
#pragma once

#include "core/base/progress.h"
#include "core/rewrite/choice.h"

typedef struct Driver Driver;

typedef struct Candidate {
    const Pattern *pattern;
    Op *root;
} Candidate;

/* It copies `options`. It is valid while the module changes only through driver_apply, or is taken
 * back to an earlier step of this driver together with driver_rewind. */
Driver *driver_create(Module *module, const RewriteOptions *options);
void driver_free(Driver *driver);

/* From now on each step's change lasts only until the next step, and none can be rewound.
 * The driver may drop steps, and reuse the memory of ops that they erased. */
void driver_keep_no_history(Driver *driver);

/* Drops ops off the worklist until one matches, and leaves that one on top; asking again gives
 * the same answer. False at a fixed point. The module does not change. */
bool driver_next(Driver *driver, Candidate *next);
/* Makes the step that driver_next found. The driver keeps a copy of `change`. */
bool driver_apply(Driver *driver, const Candidate *next, Change *change, Buffer *error);
/* After a step: if the state has occurred before in this driver's run, how many steps ago; else 0.
 */
size_t driver_cycle_length(Driver *driver);
size_t driver_step_count(const Driver *driver);
/* Step `index` of this driver, from 0. */
const Pattern *driver_step_pattern(const Driver *driver, size_t index);
const Change *driver_step_change(const Driver *driver, size_t index);
Op *driver_step_root(const Driver *driver, size_t index);
/* Forgets all but the first `steps` steps and restores the worklist. The caller undoes them. */
void driver_rewind(Driver *driver, size_t steps);
/* Undoes and frees every step, as change_discard does. */
void driver_discard_steps(Driver *driver);
/* The queued ops, next first. Returns how many there are; at most `room` are stored. */
size_t driver_worklist(const Driver *driver, Op **ops, size_t room);
/* The most steps that one run takes: 10,000, and 50 more for each op it started with. */
size_t driver_budget(const Driver *driver);

typedef enum RunEnd {
    RUN_FIXED_POINT,
    RUN_CYCLE,
    RUN_OVER_BUDGET,
    RUN_STOPPED,     /* by a hook */
    RUN_INTERRUPTED, /* by progress */
    RUN_FAILED,      /* a rewrite made an op that does not verify; it was taken back */
} RunEnd;

/* Any member may be NULL. A hook returns false to stop the run. */
typedef struct RunHooks {
    bool (*before_step)(void *context, const Candidate *next);
    bool (*after_step)(void *context, const Candidate *made, const Change *change);
    void *context;
    const Progress *progress;
} RunHooks;

/* Steps until one of the ends. For a cycle, the budget and a failure, `explanation` (may be NULL)
 * gets lines that name the steps or patterns at work. `hooks` may be NULL. */
RunEnd driver_run(Driver *driver, const RunHooks *hooks, Buffer *explanation);
