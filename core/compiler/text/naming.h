/* The user's names for the values of a printout. An op keeps its names, a replacement inherits
 * them, and any other op is named after the one whose location it has. */
#pragma once

#include "core/compiler/text/reading.h"

typedef struct Spelling {
    Span name;
    uint32_t member;
    bool grouped;
} Spelling;

typedef struct Naming {
    Map by_value;
    bool has_clash; /* some value has lost its name to a namesake */
    Arena arena;
} Naming;

/* `before` has its twins, and both have their partners. */
Naming naming_choose(const Reading *before, const Reading *after);
void naming_free(Naming *naming);
/* Of a value of `after` that has a name. */
Spelling naming_of(const Naming *naming, const Value *value);
Spelling spelling_of(const Value *value);
bool spelling_equal(Spelling a, Spelling b);
