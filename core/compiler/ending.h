/* How the tool's run ends, in words. */
#pragma once

#include "core/compiler/run/stepper.h"

typedef enum EndingKind {
    ENDING_FINISHED,
    ENDING_CYCLE,
    ENDING_ENDLESS, /* it grows the module without end, or hangs */
    ENDING_CRASH,
    ENDING_FAILURE,     /* it reports an error */
    ENDING_UNSTEPPABLE, /* it runs, but not when it is stopped */
} EndingKind;

typedef struct Ending {
    EndingKind kind;
    const char *pass, *pattern; /* the stepper's, or "" */
    Buffer line;                /* without a line end */
    Buffer quoted;              /* lines of what the tool said */
} Ending;

/* `seek` is neither busy nor found. */
Ending ending_of(Stepper *stepper, Seek seek);
/* The same without stepping there. False if interrupted. */
bool ending_find(Ending *ending, Stepper *stepper, const Progress *progress);
void ending_free(Ending *ending);
/* "finished", "cycle", "crash" and so on. */
const char *ending_name(EndingKind kind);
