/* A tool that a session is attached to: where the session's states lie in its run, and what it does
 * next. States go by the session's numbers. */
#pragma once

#include "core/compiler/ending.h"
#include "core/compiler/text/transition.h"

typedef struct Place {
    size_t state, stop;
    const struct Place *previous; /* NULL for the state that the tool was given */
    uint64_t digest;
    bool is_leap; /* many rewrites lead here */
} Place;

typedef enum NextKind {
    NEXT_PENDING,
    NEXT_REWRITE,
    NEXT_END,
    NEXT_NOTHING, /* only of a leap: it would change nothing */
} NextKind;

typedef struct Next {
    NextKind kind;
    const Place *from;
    /* Of a rewrite. */
    size_t stop;
    const char *pass, *pattern;
    uint64_t digest;
    Transition transition;
    Ending ending; /* of an end */
} Next;

typedef struct Debuggee {
    Stepper *stepper;
    const Place *start;
    Next next;
    bool is_paused; /* by an interrupt: nothing is fetched until a command asks for it */
    Map places;
    Arena arena;
} Debuggee;

/* Gives the tool `module`, which is the session's `state`, and waits for its first action. NULL,
 * with whole lines on the cause, if it cannot be stepped. */
Debuggee *debuggee_start(const Tool *tool, size_t state, const Module *module,
                         const Progress *progress, Buffer *error);
void debuggee_free(Debuggee *debuggee);
/* NULL for a state that is not one of the tool's. */
const Place *debuggee_place(const Debuggee *debuggee, size_t state);
/* Goes on working out Debuggee.next for the state `module` at `from`. It never waits for
 * the tool. */
NextKind debuggee_fetch(Debuggee *debuggee, const Place *from, const Module *module,
                        const Progress *progress);
/* The same for all rewrites up to `stop`, taken as one. */
NextKind debuggee_fetch_leap(Debuggee *debuggee, const Place *from, const Module *module,
                             size_t stop);
/* Notes that Debuggee.next has been made, and gave `state`. */
void debuggee_advance(Debuggee *debuggee, size_t state, bool is_leap);
/* How many rewrites ago the same run of the greedy driver was in this state; 0 if it never was. */
size_t debuggee_cycle(const Debuggee *debuggee, const Place *place);
