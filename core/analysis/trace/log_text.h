/* Gives back what the compiler printed, from a log that a CI system, lit or a browser has dressed
 * up. */
#pragma once

#include "core/base/buffer.h"

/* Appends `log` without colour codes, odd spaces and whatever stands before each line of a dump.
 * Every line keeps its number. */
void log_text_clean(Buffer *out, Span log);
