/* The SQLite database: the list of sessions and the prompt's history.
 * A store that cannot be read or written is still safe to use: reads find nothing, writes are
 * dropped, and store_problem says why. */
#pragma once

#include "core/base/arena.h"
#include "core/base/buffer.h"

typedef struct Store Store;

/* `path`, or if that is NULL $PERMSCOPE_DB or the default place. NULL if nothing names one.
 * The caller frees it. */
char *store_locate(const char *path);
/* At store_locate(path). The file is made on first use, for its owner alone. */
NEVER_NULL Store *store_open(const char *path);
void store_close(Store *store);
const char *store_path(const Store *store);
/* Why the latest access failed, in a few words; NULL if it did not. */
const char *store_problem(const Store *store);

typedef struct SessionSummary {
    int64_t id;
    const char *name; /* "" if it has none */
    const char *path;
    const char *updated;    /* "2025-01-31 14:05", in local time */
    int64_t steps, current; /* without step 0; the current step's number */
    int64_t first_transposes, transposes;
} SessionSummary;

/* Most recently used first. The arena owns the array and its texts. */
SessionSummary *store_sessions(Store *store, Arena *arena, size_t *count);
/* The session with this number or name, or the latest one for NULL. Else 0, with the cause. */
int64_t store_find_session(Store *store, const char *name, Buffer *error);
/* A name is one line of text, and not a number. */
bool store_check_session_name(const char *name, Buffer *error);
bool store_rename_session(Store *store, int64_t id, const char *name, Buffer *error);
bool store_remove_session(Store *store, int64_t id, Buffer *error);
/* A line for each command of the session, with its time. */
void store_print_commands(Store *store, int64_t id, Buffer *out);

/* The latest lines typed at a prompt, oldest first. The arena owns them. */
const char **store_prompt_lines(Store *store, Arena *arena, size_t *count);
void store_add_prompt_line(Store *store, const char *line);
