/* How long work reports to whoever started it, and learns that it should stop. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct Progress {
    /* Returns false to stop the work. It is called often, so it must be cheap. `total` is 0 when
     * unknown. The module may be in a trial state, so the callback must not look at it. */
    bool (*report)(void *context, const char *activity, int64_t done, int64_t total);
    void *context;
} Progress;

/* `progress` may be NULL. */
static inline bool progress_continues(const Progress *progress, const char *activity, int64_t done,
                                      int64_t total)
{
    return !progress || !progress->report ||
           progress->report(progress->context, activity, done, total);
}
