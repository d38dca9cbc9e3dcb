/* The ways into the full-screen interface. Each takes the terminal and gives it back before it
 * returns. The caller owns all arguments, and has made sure that there is a terminal. */
#pragma once

#include "tui/screen/state/setup.h"

Status screen_run(const ScreenSetup *setup);

typedef enum PickKind { PICK_NOTHING, PICK_SESSION, PICK_FILE, PICK_LESSON } PickKind;

typedef struct Pick {
    PickKind kind;
    int64_t session;
    char *path; /* of the file or lesson; the caller frees it */
} Pick;

/* Offers the stored sessions, the examples and the lessons (tui/share.h), or only the lessons. */
Pick screen_pick(Store *store, bool only_lessons);
