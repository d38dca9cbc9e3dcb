#include "tui/progress_line.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_AFTER_MS = 500, AGAIN_AFTER_MS = 100 };

static int64_t due; /* 0 until the first report */
static int shown_width;

static void wipe(void)
{
    if (shown_width)
        fprintf(stderr, "\r%*s\r", shown_width, "");
    shown_width = 0;
}

bool progress_line_report(void *context, const char *activity, int64_t done, int64_t total)
{
    (void)context;
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &clock);
    const int64_t now = clock.tv_sec * 1000 + clock.tv_nsec / 1000000;
    if (!due)
        due = now + FIRST_AFTER_MS;
    if (now < due)
        return true;
    due = now + AGAIN_AFTER_MS;
    /* A job in the background would write over the shell's prompt. */
    if (tcgetpgrp(STDERR_FILENO) != getpgrp())
        return true;
    wipe();
    shown_width = fprintf(stderr, "%s...", activity);
    if (done)
        shown_width += fprintf(stderr, " %" PRId64, done);
    if (total)
        shown_width += fprintf(stderr, " of %" PRId64, total);
    return true;
}

void progress_line_clear(void)
{
    wipe();
    due = 0;
}
