/* What the subcommands that work on a session share. */
#pragma once

#include "tui/cli/cli.h"
#include "tui/screen/screen.h"

/* A session without a module, set up as the options say. The caller frees it. */
Session *launch_session(const Arguments *arguments);
/* These write to -o, or else to standard output, unless that would destroy the database or the
 * session's input. */
Status launch_write_module(const Arguments *arguments, Session *session);
Status launch_export(const Arguments *arguments, Session *session, Span text);
Status launch_write(const Arguments *arguments, Span text);
/* False if -o names the session database. */
bool launch_may_write(const Arguments *arguments, Buffer *error);
/* Whether --session, if given, can name a new session. If not, the error is written. */
bool launch_check_name(const Arguments *arguments);
/* After `path` failed to read: if its name says that it is for another subcommand, says which. */
void launch_suggest_subcommand(const char *path, const char *tried, Buffer *messages);
/* If the module at `path` came down a pipe, takes the keys from the terminal all the same. */
void launch_take_keyboard(const char *path);
/* Logs the open session as a new one and shows it on the screen, with `messages` at first. */
Status launch_screen(const Arguments *arguments, Session *session, const char *messages);
/* Tells one who leaves a session whether it was kept. */
void launch_say_farewell(Log *log);
/* Each of these shows the screen, or without a terminal prints the state as text. */
Status launch_file(const Arguments *arguments, const char *path);
Status launch_stored(const Arguments *arguments, Store *store, int64_t id);
Status launch_lesson(const Arguments *arguments, Store *store, const Lesson *lesson);
/* Offers the course's lessons, or for NULL all that there is, and launches what is picked. */
Status launch_picker(const Arguments *arguments, const Course *course);
