/* The ways into the full-screen interface. Each takes the terminal and gives it back before it
 * returns. The caller owns all arguments, and has made sure that there is a terminal. */
#pragma once

#include "core/session/lesson/course.h"
#include "tui/screen/state/setup.h"

Status screen_run(const ScreenSetup *setup);

typedef enum PickKind { PICK_NOTHING, PICK_SESSION, PICK_FILE, PICK_LESSON } PickKind;

typedef struct Pick {
    PickKind kind;
    int64_t session;
    char *path; /* of the file; the caller frees it */
    const Lesson *lesson;
} Pick;

/* Offers the stored sessions, the examples (tui/share.h) and the lessons, or only the lessons. */
Pick screen_pick(Store *store, const Course *course, bool only_lessons);
