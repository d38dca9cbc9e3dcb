/* What the screen is started on. */
#pragma once

#include "core/session/lesson/attempt.h"
#include "core/session/replay/player.h"
#include "store/log.h"

typedef struct ScreenSetup {
    Session *session; /* has a module open */
    Store *store;
    Log *log;               /* NULL when the session is not kept */
    const char *messages;   /* warnings from opening, to show at first; may be empty */
    LessonAttempt *attempt; /* already started in the session; or NULL */
    int64_t attempt_id;     /* its row in the store, or 0 */
    Player *watch;          /* to play a key at a time; or NULL */
    size_t watch_from;      /* the first line that is played on the screen */
} ScreenSetup;
