/* Binary search over the tool's stops. */
#pragma once

#include "core/compiler/run/stepper.h"
#include "core/eval/check/check.h"

/* Whether a state lies past what is looked for. */
typedef bool (*Judge)(void *context, Span printout);

typedef enum BisectEnd { BISECT_FOUND, BISECT_NONE, BISECT_INTERRUPTED } BisectEnd;

typedef struct Bisection {
    BisectEnd end;
    /* The rewrite after this stop is the one looked for. With none, it is the last stop that works.
     */
    size_t before;
    CheckResult doubt; /* from bisect_values: equal unless some part of the run was not checked */
} Bisection;

/* Looks after `from`, which is taken not to be past it, and up to `to`. */
Bisection bisect(Stepper *stepper, size_t from, size_t to, Judge judge, void *context,
                 const Progress *progress);
/* The first rewrite that changes values. `input` is the state at stop 0. */
Bisection bisect_values(Stepper *stepper, const Module *input, const Progress *progress);
/* The rewrite between two stops that made `op`, which is in the state at `to` in any spelling. */
Bisection bisect_origin(Stepper *stepper, size_t from, size_t to, const Op *op,
                        const Progress *progress);
