/* The ways into the full-screen interface. Each takes the terminal and gives it back before it
 * returns. The caller owns all arguments, and has made sure that there is a terminal. */
#pragma once

#include "core/session/lesson.h"
#include "store/log.h"

typedef struct ScreenSetup {
    Session *session; /* has a module open */
    Store *store;
    Log *log;             /* NULL when the session is not kept */
    const char *messages; /* warnings from opening, to show at first; may be empty */
    const Lesson *lesson; /* already started in the session; or NULL */
    const Script *watch;  /* to play a key at a time; or NULL */
    size_t watch_from;    /* its first line that has not run yet */
} ScreenSetup;

Status screen_run(const ScreenSetup *setup);

typedef enum PickKind { PICK_NOTHING, PICK_SESSION, PICK_FILE, PICK_LESSON } PickKind;

typedef struct Pick {
    PickKind kind;
    int64_t session;
    char *path; /* of the file or lesson; the caller frees it */
} Pick;

/* Offers the stored sessions, the examples and the lessons (tui/share.h), or only the lessons. */
Pick screen_pick(Store *store, bool only_lessons);
