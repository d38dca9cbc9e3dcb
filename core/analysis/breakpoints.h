/* Where `run` stops: before a step of a pattern, or before one that changes or erases an op. */
#pragma once

#include "core/rewrite/driver/driver.h"

typedef struct Breakpoint {
    int number;   /* from 1, never reused */
    char *target; /* an address as address_print spells it, or a list of patterns */
    bool on_address;
} Breakpoint;

/* Zero-initialise it; its owner calls breakpoints_free. */
typedef struct Breakpoints {
    VEC(Breakpoint) list;
    int last_number;
} Breakpoints;

/* These return the breakpoint, which is valid until the list changes. One that exists is reused. */
const Breakpoint *breakpoints_add_op(Breakpoints *breakpoints, const Op *op);
/* NULL, with `error`, if patterns_choose refuses the list. */
const Breakpoint *breakpoints_add_patterns(Breakpoints *breakpoints, const Context *context,
                                           Span list, Buffer *error);
/* For a pattern or pass of an outside tool. */
const Breakpoint *breakpoints_add_name(Breakpoints *breakpoints, Span name);
/* These give NULL when there is none. */
const Breakpoint *breakpoints_on_op(const Breakpoints *breakpoints, const Op *op);
const Breakpoint *breakpoints_on_pattern(const Breakpoints *breakpoints, const Pattern *pattern);
/* The one that stops `next`, a step not yet made. The module ends as it was. */
const Breakpoint *breakpoints_hit(const Breakpoints *breakpoints, const Candidate *next,
                                  const RewriteOptions *options);
/* False if there is none of that number. */
bool breakpoints_delete(Breakpoints *breakpoints, int64_t number);
void breakpoints_free(Breakpoints *breakpoints);
