/* The connection, for the files of store/. All access lies between database_begin and database_end.
 * After the first failure in between, statements do nothing and queries give no rows. */
#pragma once

#include <sqlite3.h>

#include "core/base/map.h"
#include "store/store.h"

struct Store {
    char *path;
    sqlite3 *connection; /* NULL until it is needed, and after a failure */
    Map statements;      /* by the address of their SQL */
    bool has_no_place;   /* nothing says where the file is */
    bool read_only;
    bool was_locked; /* then the next try does not wait long */
    Buffer problem;
};

typedef enum Access { ACCESS_READ, ACCESS_WRITE } Access;

/* A number, or with `is_text` a text; one whose `data` is NULL is SQL's NULL. */
typedef struct Parameter {
    bool is_text;
    int64_t number;
    Span text;
} Parameter;

static inline Parameter sql_int(int64_t number)
{
    return (Parameter){.number = number};
}

static inline Parameter sql_span(Span text)
{
    return (Parameter){.is_text = true, .text = text};
}

static inline Parameter sql_text(const char *text)
{
    return sql_span(text ? span_of(text) : (Span){0});
}

void database_begin(Store *store, Access access);
/* Commits, or after a failure rolls back and gives false. */
bool database_end(Store *store);
void database_disconnect(Store *store);
PRINTF_LIKE(2, 3) void database_fail(Store *store, const char *format, ...);

/* `sql` must be a literal. The store keeps the statement; the texts must outlive its rows. */
sqlite3_stmt *database_query(Store *store, const char *sql, const Parameter *parameters);
#define QUERY(store, sql, ...) database_query(store, sql, (const Parameter[]){__VA_ARGS__})
bool database_row(Store *store, sqlite3_stmt *query);
/* Runs it to its end. Gives the first column of its first row, or 0. */
int64_t database_run(Store *store, sqlite3_stmt *query);
#define EXECUTE(store, sql, ...) database_run(store, QUERY(store, sql, __VA_ARGS__))
/* The same for an INSERT; gives the new row's id. */
int64_t database_insert(Store *store, sqlite3_stmt *query);
#define INSERT(store, sql, ...) database_insert(store, QUERY(store, sql, __VA_ARGS__))
/* Valid until the next row, and followed by a NUL. NULL reads as the empty text. */
Span column_span(sqlite3_stmt *query, int column);
