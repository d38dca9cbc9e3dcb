/* What the subcommands that work on a session share. */
#pragma once

#include "tui/cli/cli.h"

/* A session without a module, set up as the options say. The caller frees it. */
Session *launch_session(const Arguments *arguments);
/* Logs the open session as a new one and shows it on the screen, with `messages` at first. */
Status launch_screen(const Arguments *arguments, Session *session, const char *messages);
