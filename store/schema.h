/* The tables, as the list of migrations that make them. share/doc/scripts-and-sessions.md describes
 * them. A released migration never changes: a new format is one more entry. */
#pragma once

#include <sqlite3.h>

/* "perm" */
enum { SCHEMA_APPLICATION_ID = 0x7065726D };

typedef struct Schema {
    const char *const *migrations; /* entry i takes format i to i + 1; format 0 is empty */
    int format;
} Schema;

extern const Schema schema;

/* Takes a database from `format` to that of `target`, inside the caller's transaction.
 * Gives an SQLite result code. */
int schema_migrate(sqlite3 *connection, const Schema *target, int format);
