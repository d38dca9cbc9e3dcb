/* Plays a script a line at a time, on its own module or on another, while someone who watches may
 * undo, redo and make steps in between. The caller runs each line:
 *
 *     while (player_next(&player, &line, &error)) { run it; player_advance(&player); } */
#pragma once

#include "core/session/replay/retarget.h"

/* Set the first four, of which `input` and `retarget` are NULL or go together; zero the rest. */
typedef struct Player {
    const Script *script;
    Session *session;
    const char *input; /* takes the place of the script's first `load` */
    Retarget *retarget;

    /* Private. */
    size_t next;
    VEC(size_t) reached; /* the step after each line that has run */
    VEC(size_t) steps;   /* the session's number for each of the script's */
    size_t first;        /* the lines before it belong to a history that has gone */
    size_t step_count;   /* the session's, before the line in hand */
    uint64_t openings;
    bool has_loaded, is_returning;
    Buffer text;
} Player;

/* The index of the line that goes on from the current state; the number of lines at the end. */
size_t player_place(const Player *player);
/* What to run for that line; it lasts until the next call. False at the end, or with the cause in
 * `error` if it cannot be carried over to the input. */
bool player_next(Player *player, ScriptLine *line, Buffer *error);
/* After that has succeeded. */
void player_advance(Player *player);
/* Whether the script has a `load` for `input` to replace. */
bool script_loads_module(const Script *script);
void player_free(Player *player);
