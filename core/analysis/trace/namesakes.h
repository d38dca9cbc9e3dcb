/* Nested modules may each have a function @forward, and a dump does not say which one it shows. */
#pragma once

#include "core/analysis/trace/dumps.h"

/* Sets `ordinal` and `is_guessed` in a run of dumps of nested ops: in those of modules, or in the
 * others. `earlier` and `later` are the whole module before and after the run, and are empty where
 * the log does not show it. */
void namesakes_tell_apart(Dump *first, Dump *end, bool of_modules, Span earlier, Span later);
/* Passes that start again on a module look just like passes that turn to the next one, in a module
 * that the log does not show or in a split input. Sets `is_guessed` where that may be so. */
void namesakes_mark_restarts(Dump *first, Dump *end);
