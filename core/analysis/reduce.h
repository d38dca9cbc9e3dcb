/* Shrinks a module and its pattern list for as long as a cycle, or a second outcome, remains. */
#pragma once

#include "core/analysis/conflict.h"

typedef struct Reduction {
    Finding finding; /* in the module as it was given; the rest holds only if it is present */
    Buffer text;     /* the caller frees it */
    RewriteOptions options; /* with only the patterns that matter enabled */
    int64_t tries;
    bool interrupted; /* the result has the conflict, but may shrink further */
} Reduction;

/* Unless interrupted, no one op or pattern can go from the result. The module ends as it was. */
Reduction reduce(Module *module, const ConflictQuery *query);
