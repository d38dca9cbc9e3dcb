/* What the two halves of the search for conflicts share. */
#pragma once

#include "core/analysis/rule_conflicts.h"

/* conflicts.c: explores one module, and keeps each conflict for which it is the smallest so far. */
void conflicts_search_module(Conflicts *found, const ConflictSearch *search, Module *module);
void conflicts_sort(Conflicts *found);
bool pattern_is_wanted(const ConflictSearch *search, const Pattern *pattern);
