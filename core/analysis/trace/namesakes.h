/* Nested modules may each have a function @forward, and a dump does not say which one it shows. */
#pragma once

#include "core/analysis/trace/dumps.h"

/* Sets `ordinal` and `is_guessed` in a run of dumps of nested ops. `earlier` and `later` are the
 * whole module before and after the run, and are empty where the log does not show it. */
void namesakes_tell_apart(Dump *first, Dump *end, Span earlier, Span later);
