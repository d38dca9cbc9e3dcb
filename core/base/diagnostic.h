/* Messages that point into a text: `file:line:col: error: ...`, the line and a caret. */
#pragma once

#include "core/base/buffer.h"

typedef enum Severity { SEVERITY_ERROR, SEVERITY_WARNING } Severity;

/* Remembers the last place asked for, so that many messages in source order cost one pass.
 * Set `path` and `text`, and zero the rest. */
typedef struct Locator {
    const char *path;
    Span text;
    size_t offset, line_start, lines_before;
} Locator;

/* Counts from 1. */
size_t locator_line(Locator *locator, size_t offset);
void diagnostic_add(Buffer *out, Locator *locator, size_t offset, Severity severity,
                    const char *message);
