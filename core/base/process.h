/* Runs other programs. Each has a session of its own, so that it cannot touch the terminal and can
 * be killed with all that it has started, and it does not outlive this process. */
#pragma once

#include <sys/types.h>

#include "core/base/buffer.h"
#include "core/base/progress.h"

typedef struct Process {
    Buffer out, err;
    /* Empty on success; else it completes "the command ...": "ended with status 1". */
    Buffer failure;
    bool crashed; /* a signal ended it, or a shell says that one ended its child */
    pid_t id;     /* 0 unless it is running */
    int streams[2];
} Process;

/* Gives `input` to the program `words[0]`, which is looked for on the PATH. `words` ends in NULL.
 */
Process process_start(const char *const *words, Span input);
/* Waits at most `milliseconds` for any of them to write or end, and takes in what is there. */
void processes_attend(Process *const *processes, size_t count, int milliseconds);
/* Kills it if it is running, with `failure` as the cause. */
void process_stop(Process *process, const char *failure);
void process_free(Process *process);

/* Gives `input` to `sh -c command` and waits for its end, or until `progress` (which may be NULL)
 * says to stop. */
Process process_filter(const char *command, Span input, const Progress *progress);
