#include "store/load.h"

#include "core/ops/open.h"
#include "core/session/command.h"
#include "store/database.h"

enum { NUMBER, PARENT, LABEL, MARK, NOTE, TEXT, SPLIT, PATTERN, ADDRESS, FOLD_LIMIT, CHANGE };

static Step *numbered(const Session *session, int64_t number)
{
    const History *history = &session->history;
    return number >= 0 && (uint64_t)number < history->steps.count ? history->steps.at[number]
                                                                  : NULL;
}

static Step *restore_module(Session *session, sqlite3_stmt *row, Buffer *messages)
{
    const Span label = column_span(row, LABEL);
    const bool is_first = !session_is_open(session);
    const bool split = sqlite3_column_int(row, SPLIT) != 0;
    Buffer text = {0};
    buffer_add(&text, column_span(row, TEXT));
    Module *module = module_open(is_first ? label.data : session_module(session)->path, &text,
                                 split, messages, NULL);
    if (!module)
        return NULL;
    if (!is_first)
        return session_replace(session, label, module);
    session->split = split;
    session_open(session, module);
    return session->history.current;
}

static Step *restore_step(Session *session, sqlite3_stmt *row, Buffer *messages)
{
    Step *parent = numbered(session, sqlite3_column_int64(row, PARENT));
    const bool has_text = sqlite3_column_type(row, TEXT) != SQLITE_NULL;
    if (sqlite3_column_int64(row, NUMBER) != (int64_t)session->history.steps.count ||
        (!parent && (session_is_open(session) || !has_text)))
        return NULL;
    /* In an exported script, the second line of any of these would be a command. */
    if (parent &&
        (span_find(column_span(row, LABEL), "\n") || span_find(column_span(row, PATTERN), "\n") ||
         span_find(column_span(row, ADDRESS), "\n")))
        return NULL;
    if (parent)
        session_goto(session, parent);
    if (has_text)
        return restore_module(session, row, messages);
    return session_restore_step(session,
                                &(Step){.kind = STEP_PATTERN,
                                        .label = column_span(row, LABEL).data,
                                        .pattern = column_span(row, PATTERN).data,
                                        .address = column_span(row, ADDRESS).data,
                                        .fold_limit = sqlite3_column_int64(row, FOLD_LIMIT),
                                        .record = column_span(row, CHANGE)});
}

static void restore_tree(Store *store, int64_t id, Session *session, Buffer *messages)
{
    sqlite3_stmt *row = QUERY(store,
                              "SELECT number, parent, label, mark, note, texts.text, split,"
                              " pattern, address, fold_limit, change"
                              " FROM steps LEFT JOIN texts ON texts.id = steps.text"
                              " WHERE session = ? ORDER BY number",
                              sql_int(id));
    size_t rebuilt = 0;
    while (database_row(store, row)) {
        Step *step = restore_step(session, row, messages);
        if (!step) {
            database_fail(store, "step %zu is damaged", session->history.steps.count);
            return;
        }
        rebuilt += step->kind == STEP_PATTERN && step->owns_module;
        if (column_span(row, MARK).length)
            history_mark(&session->history, step, column_span(row, MARK));
        if (column_span(row, NOTE).length)
            history_add_note(&session->history, step, column_span(row, NOTE));
    }
    if (rebuilt) {
        buffer_add_text(messages, "warning: the patterns of this release would not make ");
        buffer_add_count(messages, (int64_t)rebuilt, "step");
        buffer_add_text(messages, " of this session; the recorded changes stand\n");
    }
}

bool load_session(Store *store, int64_t id, Session *session, Stored *stored, Buffer *messages)
{
    database_begin(store, ACCESS_READ);
    restore_tree(store, id, session, messages);
    sqlite3_stmt *row = QUERY(store,
                              "SELECT current_step, settings, revision,"
                              " (SELECT max(number) FROM commands WHERE session = id)"
                              " FROM sessions WHERE id = ?",
                              sql_int(id));
    Step *current =
        database_row(store, row) ? numbered(session, sqlite3_column_int64(row, 0)) : NULL;
    if (current) {
        session_goto(session, current);
        command_restore_settings(session, column_span(row, 1));
        if (stored)
            *stored = (Stored){id, sqlite3_column_int64(row, 2), sqlite3_column_int64(row, 3)};
    } else {
        database_fail(store, "it is missing or damaged");
    }
    const bool loaded = database_end(store);
    if (!loaded)
        buffer_printf(messages, "error: cannot open session %lld of %s: %s\n", (long long)id,
                      store_path(store), store_problem(store));
    return loaded;
}
