#include "store/load.h"

#include <stdio.h>

#include "core/ops/open.h"
#include "core/rewrite/context.h"
#include "core/session/command.h"
#include "core/session/rule_files.h"
#include "core/session/settings.h"
#include "store/database.h"

enum {
    NUMBER,
    PARENT,
    LABEL,
    MARK,
    NOTE,
    TEXT,
    SPLIT,
    PATTERN,
    ADDRESS,
    FOLD_LIMIT,
    CHANGE,
    PASS,
    PATCH,
    RULE_FILES
};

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
    Module *module = module_open(session->options.context->ops,
                                 is_first ? label.data : session_module(session)->path, &text,
                                 split, messages, NULL);
    if (!module)
        return NULL;
    if (!is_first)
        return session_replace(session, label, module);
    session->split = split;
    session_open(session, module);
    return session->history.current;
}

static Step *restore_patch(Session *session, sqlite3_stmt *row, Buffer *messages)
{
    Module *module = session_patched_module(session, column_span(row, PATCH), messages);
    if (!module)
        return NULL;
    if (sqlite3_column_type(row, PASS) == SQLITE_NULL)
        return session_replace(session, column_span(row, LABEL), module);
    return session_add_tool_step(session, &(ToolStep){column_span(row, PATTERN).data,
                                                      column_span(row, ADDRESS).data,
                                                      column_span(row, PASS).data, module});
}

/* Loads the stored rule files, until there are `count` or no more. */
static void restore_rules(Store *store, int64_t id, Session *session, int64_t count,
                          Buffer *messages)
{
    if ((int64_t)session->rule_loads.count >= count)
        return;
    sqlite3_stmt *row =
        QUERY(store,
              "SELECT name, text FROM rule_files"
              " WHERE session = ? AND number >= ? AND number < ? ORDER BY number",
              sql_int(id), sql_int((int64_t)session->rule_loads.count), sql_int(count));
    while (database_row(store, row))
        if (!session_load_rules(session, column_span(row, 0).data, column_span(row, 1), messages))
            database_fail(store, "its rule file %s is damaged", column_span(row, 0).data);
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
    if (sqlite3_column_type(row, PATCH) != SQLITE_NULL)
        return restore_patch(session, row, messages);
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
                              " pattern, address, fold_limit, change, pass, patch, rule_files"
                              " FROM steps LEFT JOIN texts ON texts.id = steps.text"
                              " WHERE session = ? ORDER BY number",
                              sql_int(id));
    size_t rebuilt = 0;
    while (database_row(store, row)) {
        restore_rules(store, id, session, sqlite3_column_int64(row, RULE_FILES), messages);
        Step *step = restore_step(session, row, messages);
        if (!step) {
            database_fail(store, "step %zu is damaged", session->history.steps.count);
            return;
        }
        history_unload_behind(&session->history, 0);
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

/* The options that the session was started with are not among the commands of `earlier`. They may
 * still be among its last settings, so both are tried; `settings` gets the ones that fit. */
static bool infer_settings(Session *session, const Expectation *held, Span earlier,
                           Buffer *settings)
{
    const RewriteOptions last = session->options;
    const int64_t last_budget = session->search_budget;
    const bool last_check = session->check_steps, last_split = session->split;
    const RewriteOptions starts[] = {last, rewrite_options_default(last.context)};
    Step *current = session->history.current;
    session_goto(session, session->history.steps.at[held->step->number]);
    Buffer ignored = {0};
    for (size_t i = 0; i < COUNT_OF(starts) && !settings->length; i++) {
        session->options = starts[i];
        command_restore_settings(session, earlier);
        const CommandLine line = {.text = span_of(held->line), .script = "settings"};
        if (command_probe(session, &line, &(Output){.out = &ignored, .err = &ignored}) == STATUS_OK)
            settings_print(settings, session);
        session->search_budget = DEFAULT_EXPLORE_BUDGET;
    }
    buffer_free(&ignored);
    session->options = last;
    session->search_budget = last_budget;
    session->check_steps = last_check;
    session->split = last_split;
    session_goto(session, current);
    return settings->length > 0;
}

static bool is_expectation(Span line)
{
    const Command *command = command_find(line, &(Span){0});
    return command && command->topic == TOPIC_ASSERT && !span_find(line, "\n");
}

static void restore_expectations(Store *store, int64_t id, Session *session, Buffer *messages)
{
    sqlite3_stmt *row = QUERY(store,
                              "SELECT step, line, settings, rule_files, is_inferred"
                              " FROM expectations WHERE session = ? ORDER BY id",
                              sql_int(id));
    Buffer inferred = {0};
    while (database_row(store, row)) {
        Expectation held = {numbered(session, sqlite3_column_int64(row, 0)),
                            column_span(row, 1).data, column_span(row, 2).data,
                            (size_t)sqlite3_column_int64(row, 3), NULL};
        const bool is_inferred = sqlite3_column_int(row, 4) != 0;
        buffer_truncate(&inferred, 0);
        if (!held.step || !is_expectation(column_span(row, 1))) {
            database_fail(store, "an expectation is damaged");
        } else if (is_inferred && !infer_settings(session, &held, column_span(row, 2), &inferred)) {
            buffer_printf(
                messages,
                "warning: the settings under which `%s` held at step %zu are not known, so "
                "an export leaves it out\n",
                held.line, held.step->number);
        } else {
            held.settings = is_inferred ? buffer_text(&inferred) : held.settings;
            history_add_expectation(&session->history, &held);
        }
    }
    buffer_free(&inferred);
}

static void restore_input(Input *input, Span path, Span written)
{
    input->path = path.length ? memory_string(path.data) : NULL;
    snprintf(input->written.text, sizeof input->written.text, "%s", written.data);
}

void load_view(Store *store, int64_t id, Buffer *view)
{
    database_begin(store, ACCESS_READ);
    sqlite3_stmt *row = QUERY(store, "SELECT view FROM sessions WHERE id = ?", sql_int(id));
    if (database_row(store, row))
        buffer_add(view, column_span(row, 0));
    database_end(store);
}

bool load_session(Store *store, int64_t id, Session *session, Stored *stored, Buffer *messages)
{
    database_begin(store, ACCESS_READ);
    session_forget_rules(session);
    restore_tree(store, id, session, messages);
    restore_rules(store, id, session, INT64_MAX, messages);
    sqlite3_stmt *row =
        QUERY(store,
              "SELECT current_step, settings, revision,"
              " (SELECT max(number) FROM commands WHERE session = id), input, input_written"
              " FROM sessions WHERE id = ?",
              sql_int(id));
    Step *current =
        database_row(store, row) ? numbered(session, sqlite3_column_int64(row, 0)) : NULL;
    if (current) {
        session_goto(session, current);
        command_restore_settings(session, column_span(row, 1));
        if (stored)
            *stored = (Stored){id, sqlite3_column_int64(row, 2), sqlite3_column_int64(row, 3)};
        restore_input(&session->input, column_span(row, 4), column_span(row, 5));
        restore_expectations(store, id, session, messages);
    } else {
        database_fail(store, "it is missing or damaged");
    }
    const bool loaded = database_end(store);
    if (!loaded)
        buffer_printf(messages, "error: cannot open session %lld of %s: %s\n", (long long)id,
                      store_path(store), store_problem(store));
    return loaded;
}
