/* A session's choices, as the commands that restore them. */
#pragma once

#include "core/session/session.h"

/* The patterns, the benefits that are not the usual ones, and the order. */
void settings_print_patterns(Buffer *out, const RewriteOptions *options);
/* Those, the limits, and whether steps are checked. */
void settings_print(Buffer *out, const Session *session);
