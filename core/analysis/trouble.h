/* Whether the enabled patterns can cycle on a module, or end in more than one way. */
#pragma once

#include "core/rewrite/driver.h"

typedef enum Trouble { TROUBLE_CYCLE, TROUBLE_OUTCOMES } Trouble;

typedef enum Finding {
    FINDING_PRESENT,
    FINDING_ABSENT,
    FINDING_UNKNOWN, /* the search was truncated before it found any */
} Finding;

#define TRUNCATED_SEARCH "the search was truncated (set search-budget allows more)"

typedef struct TroubleQuery {
    Trouble trouble;
    RewriteOptions options;
    int64_t budget; /* as for explore */
    const Progress *progress;
} TroubleQuery;

/* Asks the driver in both orders, and then explores. The module ends as it was. */
Finding trouble_find(Module *module, const TroubleQuery *query);
