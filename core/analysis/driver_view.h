/* What the driver is about to do. */
#pragma once

#include "core/rewrite/driver/driver.h"

/* The next step and the patterns tried for it, in order: why each declines, which one wins, and
 * which would match but come too late. Then up to `queued` ops of the worklist. Lines are inert.
 * It calls driver_next, so the module does not change. */
void driver_view_print(Buffer *out, Driver *driver, const RewriteOptions *options, size_t queued);
