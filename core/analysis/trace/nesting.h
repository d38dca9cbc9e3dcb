/* A dump of a module does not say whether that is the outermost one. */
#pragma once

#include "core/analysis/trace/dumps.h"
#include "core/base/arena.h"

/* Sets `is_whole` and `has_own_input`, and `is_guessed` where a whole module may be another one
 * than the last. In a log with nested modules, those without a name get a label, which the arena
 * owns. */
void nesting_find(const Dumps *dumps, Arena *arena);
