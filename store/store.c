#include "store/store.h"

#include "core/base/suggest.h"
#include "core/session/script/words.h"
#include "store/database.h"

enum { KEPT_PROMPT_LINES = 1000 };

static const char *setting(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value ? value : NULL;
}

char *store_locate(const char *path)
{
    Buffer chosen = {0};
    const char *given = path && *path ? path : setting("PERMSCOPE_DB");
    const char *data_home = setting("XDG_DATA_HOME");
    const char *home = setting("HOME");
    if (given)
        buffer_add_text(&chosen, given);
    else if (data_home && data_home[0] == '/')
        buffer_printf(&chosen, "%s/permscope/sessions.db", data_home);
    else if (home)
        buffer_printf(&chosen, "%s/.local/share/permscope/sessions.db", home);
    return chosen.data;
}

Store *store_open(const char *path)
{
    Store *store = memory_zeroed(1, sizeof *store);
    store->path = store_locate(path);
    store->has_no_place = !store->path;
    if (store->has_no_place)
        store->path = memory_string("$HOME/.local/share/permscope/sessions.db");
    return store;
}

void store_close(Store *store)
{
    database_disconnect(store);
    buffer_free(&store->problem);
    free(store->path);
    free(store);
}

const char *store_path(const Store *store)
{
    return store->path;
}

const char *store_problem(const Store *store)
{
    return store->problem.length ? buffer_text(&store->problem) : NULL;
}

static bool end_or_explain(Store *store, Buffer *error)
{
    const bool done = database_end(store);
    if (!done)
        buffer_printf(error, "%s: %s", store->path, store_problem(store));
    return done;
}

static const char *keep_column(Arena *arena, sqlite3_stmt *query, int column)
{
    return arena_span(arena, column_span(query, column)).data;
}

SessionSummary *store_sessions(Store *store, Arena *arena, size_t *count)
{
    database_begin(store, ACCESS_READ);
    const int64_t total =
        database_run(store, database_query(store, "SELECT count(*) FROM sessions", NULL));
    SessionSummary *summaries = ARENA_NEW(arena, SessionSummary, total + 1);
    sqlite3_stmt *query = database_query(
        store,
        "SELECT id, name, opened.label, strftime('%Y-%m-%d %H:%M', updated, 'localtime'),"
        " (SELECT max(number) FROM steps WHERE session = id), current_step,"
        " opened.transposes, latest.transposes FROM sessions"
        " JOIN steps opened ON opened.session = id AND opened.number = 0"
        " JOIN steps latest ON latest.session = id AND latest.number = current_step"
        " ORDER BY updated DESC, id DESC",
        NULL);
    for (*count = 0; (int64_t)*count < total && database_row(store, query); ++*count)
        summaries[*count] = (SessionSummary){.id = sqlite3_column_int64(query, 0),
                                             .name = keep_column(arena, query, 1),
                                             .path = keep_column(arena, query, 2),
                                             .updated = keep_column(arena, query, 3),
                                             .steps = sqlite3_column_int64(query, 4),
                                             .current = sqlite3_column_int64(query, 5),
                                             .first_transposes = sqlite3_column_int64(query, 6),
                                             .transposes = sqlite3_column_int64(query, 7)};
    database_end(store);
    return summaries;
}

int64_t store_find_session(Store *store, const char *name, Buffer *error)
{
    int64_t number = 0;
    if (name && !span_to_int(span_of(name), &number))
        number = 0;
    database_begin(store, ACCESS_READ);
    const int64_t id = EXECUTE(store,
                               "SELECT id FROM sessions WHERE ?1 IS NULL OR name = ?1 OR id = ?2"
                               " ORDER BY updated DESC, id DESC LIMIT 1",
                               sql_text(name), sql_int(number));
    Suggestions nearest = {.typed = span_of(name ? name : "")};
    sqlite3_stmt *names = database_query(store, "SELECT name FROM sessions WHERE name > ''", NULL);
    while (!id && database_row(store, names))
        suggestions_offer(&nearest, column_span(names, 0));
    if (!end_or_explain(store, error))
        return 0;
    if (!id) {
        buffer_printf(error, "no session %s%sin %s", name ? name : "", name ? " " : "",
                      store->path);
        suggestions_add(&nearest, error);
    }
    return id;
}

bool store_check_session_name(const char *name, Buffer *error)
{
    int64_t number = 0;
    const char *fault = !*name || span_to_int(span_of(name), &number) ? "is not a number"
                        : !text_is_plain(span_of(name))
                            ? "is one line of UTF-8 without control characters"
                            : NULL;
    if (fault)
        buffer_printf(error, "a session needs a name that %s", fault);
    return !fault;
}

bool store_rename_session(Store *store, int64_t id, const char *name, Buffer *error)
{
    if (!store_check_session_name(name, error))
        return false;
    database_begin(store, ACCESS_WRITE);
    const int64_t holder = EXECUTE(store, "SELECT id FROM sessions WHERE name = ?", sql_text(name));
    if (holder && holder != id)
        database_fail(store, "session %lld is already named %.*s", (long long)holder,
                      SPAN_ARG(span_of(name)));
    EXECUTE(store, "UPDATE sessions SET name = ? WHERE id = ?", sql_text(name), sql_int(id));
    return end_or_explain(store, error);
}

bool store_remove_session(Store *store, int64_t id, Buffer *error)
{
    database_begin(store, ACCESS_WRITE);
    EXECUTE(store, "DELETE FROM sessions WHERE id = ?", sql_int(id));
    database_run(store, database_query(store,
                                       "DELETE FROM texts WHERE id NOT IN"
                                       " (SELECT text FROM steps WHERE text IS NOT NULL)",
                                       NULL));
    return end_or_explain(store, error);
}

void store_print_commands(Store *store, int64_t id, Buffer *out)
{
    database_begin(store, ACCESS_READ);
    sqlite3_stmt *query = QUERY(store,
                                "SELECT datetime(time, 'localtime'), line, status FROM commands"
                                " WHERE session = ? ORDER BY number",
                                sql_int(id));
    while (database_row(store, query))
        buffer_printf(out, "  %s  %s%s\n", column_span(query, 0).data, column_span(query, 1).data,
                      sqlite3_column_int(query, 2) ? "  (failed)" : "");
    database_end(store);
}

const char **store_prompt_lines(Store *store, Arena *arena, size_t *count)
{
    const char **lines = ARENA_NEW(arena, const char *, KEPT_PROMPT_LINES);
    database_begin(store, ACCESS_READ);
    sqlite3_stmt *query = database_query(store, "SELECT line FROM prompt_lines ORDER BY id", NULL);
    for (*count = 0; *count < KEPT_PROMPT_LINES && database_row(store, query); ++*count)
        lines[*count] = keep_column(arena, query, 0);
    database_end(store);
    return lines;
}

void store_add_prompt_line(Store *store, const char *line)
{
    database_begin(store, ACCESS_WRITE);
    const int64_t id = INSERT(store, "INSERT INTO prompt_lines (line) VALUES (?)", sql_text(line));
    EXECUTE(store, "DELETE FROM prompt_lines WHERE id <= ?", sql_int(id - KEPT_PROMPT_LINES));
    database_end(store);
}
