/* pattern_match and pattern_apply in pieces, so that the driver matches only once. */
#pragma once

#include "core/rewrite/match.h"

/* The root must be valid, and an op that the pattern may start at. */
Verdict match_attempt(Match *match);
/* The module must be as it was at the attempt. */
bool match_apply(const Match *match, Change *change);
