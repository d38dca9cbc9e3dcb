#include "tests/support/logged.h"

#include <sqlite3.h>

#include "tests/support/testing.h"

Logged logged_start(Folder *folder, Workbench bench, const char *name)
{
    Store *store = store_open(folder_path(folder, DATABASE));
    return (Logged){bench, store, log_start(store, bench.session, name)};
}

Logged logged_resume(Folder *folder, const char *name)
{
    Logged logged = {workbench_open(NULL), store_open(folder_path(folder, DATABASE)), NULL};
    const int64_t id = store_find_session(logged.store, name, &logged.bench.err);
    logged.log = id ? log_resume(logged.store, logged.bench.session, id, &logged.bench.err) : NULL;
    if (!logged.log)
        fail_msg("%s", buffer_text(&logged.bench.err));
    return logged;
}

const char *logged_status(Logged *logged)
{
    buffer_truncate(&logged->bench.out, 0);
    log_status(logged->log, &logged->bench.out);
    return buffer_text(&logged->bench.out);
}

void logged_close(Logged *logged)
{
    log_close(logged->log);
    store_close(logged->store);
    workbench_close(&logged->bench);
}

static int keep_first_value(void *answer, int count, char **values, char **names)
{
    (void)count, (void)names;
    buffer_truncate(answer, 0);
    buffer_add_text(answer, values[0] ? values[0] : "");
    return 0;
}

const char *database_ask(Folder *folder, const char *sql)
{
    sqlite3 *connection = NULL;
    Buffer answer = {0};
    sqlite3_open(folder_path(folder, DATABASE), &connection);
    if (sqlite3_exec(connection, sql, keep_first_value, &answer, NULL) != SQLITE_OK)
        fail_msg("%s: %s", sql, sqlite3_errmsg(connection));
    sqlite3_close(connection);
    const char *kept = arena_span(&folder->arena, buffer_span(&answer)).data;
    buffer_free(&answer);
    return kept;
}
