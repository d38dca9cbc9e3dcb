/* Whether the enabled patterns can cycle on a module, or end in more than one way. */
#pragma once

#include "core/rewrite/driver/driver.h"

typedef enum ConflictKind { CONFLICT_CYCLE, CONFLICT_ORDER } ConflictKind;

typedef enum Finding {
    FINDING_PRESENT,
    FINDING_ABSENT,
    FINDING_UNKNOWN, /* the search was truncated before it found any */
} Finding;

#define TRUNCATED_SEARCH "the search was truncated (set search-budget allows more)"

typedef struct ConflictQuery {
    ConflictKind kind;
    RewriteOptions options;
    int64_t budget; /* as for explore */
    const Progress *progress;
} ConflictQuery;

/* Asks the driver in both orders, and then explores. The module ends as it was. */
Finding conflict_find(Module *module, const ConflictQuery *query);
