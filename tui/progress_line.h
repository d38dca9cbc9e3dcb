/* A line on standard error that tells how far long work has come. It appears only on a terminal. */
#pragma once

#include "core/base/progress.h"

/* For Progress.report; it never stops the work. The line appears once the work has gone on for half
 * a second since progress_line_clear. */
bool progress_line_report(void *context, const char *activity, int64_t done, int64_t total);
/* Call it before writing anything else to the terminal. */
void progress_line_clear(void);
