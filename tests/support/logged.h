/* A workbench whose session is kept in a database, and a look at that database from outside. */
#pragma once

#include "store/log.h"
#include "tests/support/folder.h"
#include "tests/support/workbench.h"

#define DATABASE "sessions.db"

typedef struct Logged {
    Workbench bench;
    Store *store;
    Log *log;
} Logged;

/* Takes the workbench. The database is the folder's DATABASE; `name` may be NULL. */
Logged logged_start(Folder *folder, Workbench bench, const char *name);
/* Warnings are left in bench.err. */
Logged logged_resume(Folder *folder, const char *name);
/* What the status line would say. */
const char *logged_status(Logged *logged);
void logged_close(Logged *logged);

/* Runs statements on a connection of its own. Gives the first value of the last row, or "". */
const char *database_ask(Folder *folder, const char *sql);
