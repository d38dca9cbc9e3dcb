/* Runs a shell command as a filter. */
#pragma once

#include "core/base/buffer.h"
#include "core/base/progress.h"

typedef struct ProcessResult {
    Buffer out, err;
    Buffer
        failure; /* empty on success; else it completes "the command ...": "ended with status 1" */
} ProcessResult;

/* Gives `input` to `sh -c command` and waits for its end. If `progress`, which may be NULL, says to
 * stop, the command and all that it has started are killed. */
ProcessResult process_filter(const char *command, Span input, const Progress *progress);
void process_result_free(ProcessResult *result);
