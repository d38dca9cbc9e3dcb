#include "store/log.h"

#include <time.h>

#include "core/session/record/patch.h"
#include "core/session/settings.h"
#include "store/database.h"
#include "store/load.h"

#define NOW "strftime('%Y-%m-%d %H:%M:%f', 'now')"

typedef struct GivenCommand {
    Span line;
    Status status;
    size_t step;
    time_t time;
} GivenCommand;

/* What the database holds of the session; an `id` of 0 is nothing. */
typedef struct Saved {
    Stored stored;
    size_t steps, annotations, expectations, rule_loads;
    uint64_t version;
} Saved;

struct Log {
    Store *store;
    Session *session;
    char *name; /* to give it, until it has been given */
    uint64_t openings;
    Saved saved;
    VEC(GivenCommand) unsaved;
    Arena unsaved_lines;
    Buffer problem;
    Buffer view;
    bool view_is_saved;
};

/* Sessions on the same file share its text. */
static int64_t save_text(Store *store, Span text)
{
    const Parameter size = sql_int((int64_t)text.length);
    const int64_t id =
        EXECUTE(store, "SELECT id FROM texts WHERE size = ? AND text = ?", size, sql_span(text));
    return id ? id
              : INSERT(store, "INSERT INTO texts (size, text) VALUES (?, ?)", size, sql_span(text));
}

/* A new module that is mostly its parent's is kept as a patch. */
static bool print_short_patch(Buffer *patch, History *history, const Step *step)
{
    if (step->kind != STEP_MODULE || step->module->split != step->parent->module->split)
        return false;
    Buffer before = {0};
    history_print_state(history, step->parent, &before);
    patch_print(patch, buffer_span(&before), step->module->source);
    buffer_free(&before);
    return patch->length < step->module->source.length / 2;
}

static void save_step(Store *store, int64_t session, History *history, const Step *step)
{
    const Parameter none = sql_text(NULL);
    Parameter text = none, change = none, patch = none;
    Buffer difference = {0};
    if (step->kind == STEP_PATTERN)
        change = sql_span(step->record);
    else if (step->kind == STEP_TOOL)
        patch = sql_span(step->record);
    else if (print_short_patch(&difference, history, step))
        patch = sql_span(buffer_span(&difference));
    else
        text = sql_int(save_text(store, step->module->source));
    EXECUTE(store,
            "INSERT INTO steps (session, number, parent, label, transposes, text, split, pattern,"
            " address, fold_limit, change, pass, patch, rule_files)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            sql_int(session), sql_int((int64_t)step->number),
            step->parent ? sql_int((int64_t)step->parent->number) : none, sql_text(step->label),
            sql_int(step->cost.transposes), text, sql_int(step->module->split),
            sql_text(step->pattern), sql_text(step->address), sql_int(step->fold_limit), change,
            sql_text(step->pass), patch, sql_int((int64_t)step->rule_loads));
    buffer_free(&difference);
}

static void save_rule_files(Store *store, const Session *session, Saved *saved)
{
    for (; saved->rule_loads < session->rule_loads.count; saved->rule_loads++) {
        const RuleFile *file = &session->rule_loads.at[saved->rule_loads];
        EXECUTE(store, "INSERT INTO rule_files VALUES (?, ?, ?, ?)", sql_int(saved->stored.id),
                sql_int((int64_t)saved->rule_loads), sql_text(file->name), sql_span(file->text));
    }
}

static void save_tree(Store *store, History *history, Saved *saved)
{
    for (; saved->steps < history->steps.count; saved->steps++)
        save_step(store, saved->stored.id, history, history->steps.at[saved->steps]);
    for (; saved->expectations < history->expectations.count; saved->expectations++) {
        const Expectation *held = history->expectations.at[saved->expectations];
        EXECUTE(store,
                "INSERT INTO expectations (session, step, line, settings, rule_files)"
                " VALUES (?, ?, ?, ?, ?)",
                sql_int(saved->stored.id), sql_int((int64_t)held->step->number),
                sql_text(held->line), sql_text(held->settings), sql_int((int64_t)held->rule_loads));
    }
    for (; saved->annotations < history->annotated.count; saved->annotations++) {
        const Step *step = history->annotated.at[saved->annotations];
        EXECUTE(store, "UPDATE steps SET mark = ?, note = ? WHERE session = ? AND number = ?",
                sql_text(step->mark), sql_text(step->note), sql_int(saved->stored.id),
                sql_int((int64_t)step->number));
    }
}

static void save_commands(const Log *log, Stored *stored)
{
    for (size_t i = 0; i < log->unsaved.count; i++) {
        const GivenCommand *command = &log->unsaved.at[i];
        stored->commands++;
        EXECUTE(log->store, "INSERT INTO commands VALUES (?, ?, datetime(?, 'unixepoch'), ?, ?, ?)",
                sql_int(stored->id), sql_int(stored->commands), sql_int(command->time),
                sql_span(command->line), sql_int(command->status), sql_int((int64_t)command->step));
    }
}

static void save_place(const Log *log, Stored *stored)
{
    const Session *session = log->session;
    Buffer settings = {0};
    settings_print(&settings, session);
    for (size_t i = 0; i < session->breakpoints.list.count; i++)
        buffer_printf(&settings, "break %s\n", session->breakpoints.list.at[i].target);
    stored->revision++;
    EXECUTE(log->store,
            "UPDATE sessions SET updated = " NOW ", revision = ?, current_step = ?, settings = ?,"
            " input = ?, input_written = ?, view = ? WHERE id = ?",
            sql_int(stored->revision), sql_int((int64_t)session->history.current->number),
            sql_span(buffer_span(&settings)), sql_text(session->input.path),
            sql_text(session->input.written.text), sql_span(buffer_span(&log->view)),
            sql_int(stored->id));
    buffer_free(&settings);
}

/* If another process has changed or removed the session, this one goes on in a copy. */
static Saved claim_session(const Log *log)
{
    Store *store = log->store;
    const Stored *old = &log->saved.stored;
    if (EXECUTE(store, "SELECT 1 FROM sessions WHERE id = ? AND revision = ?", sql_int(old->id),
                sql_int(old->revision)))
        return log->saved;
    EXECUTE(store, "UPDATE sessions SET name = NULL WHERE name = ?", sql_text(log->name));
    const int64_t id =
        INSERT(store, "INSERT INTO sessions (name, created, updated) VALUES (?, " NOW ", '')",
               sql_text(log->name));
    EXECUTE(store,
            "INSERT INTO commands SELECT ?, number, time, line, status, step FROM commands"
            " WHERE session = ? AND number <= ?",
            sql_int(id), sql_int(old->id), sql_int(old->commands));
    return (Saved){.stored = {.id = id, .commands = old->commands}};
}

static void save(Log *log)
{
    Session *session = log->session;
    if (!session_is_open(session))
        return;
    if (log->openings != session->openings)
        log->saved = (Saved){0};
    log->openings = session->openings;

    database_begin(log->store, ACCESS_WRITE);
    Saved saved = claim_session(log);
    saved.version = session->version;
    save_rule_files(log->store, session, &saved);
    save_tree(log->store, &session->history, &saved);
    save_commands(log, &saved.stored);
    save_place(log, &saved.stored);
    buffer_truncate(&log->problem, 0);
    if (!database_end(log->store)) {
        buffer_add_text(&log->problem, store_problem(log->store));
        return;
    }
    log->saved = saved;
    log->view_is_saved = true;
    log->unsaved.count = 0;
    arena_free(&log->unsaved_lines);
    free(log->name);
    log->name = NULL;
}

static void after_command(void *context, Span line, Status status)
{
    Log *log = context;
    const Step *current = log->session->history.current;
    VEC_PUSH(log->unsaved, (GivenCommand){arena_span(&log->unsaved_lines, line), status,
                                          current ? current->number : 0, time(NULL)});
    save(log);
}

static Log *observe(Store *store, Session *session)
{
    Log *log = memory_zeroed(1, sizeof *log);
    *log = (Log){.store = store, .session = session, .openings = session->openings};
    session->observer = (Observer){after_command, log};
    return log;
}

Log *log_start(Store *store, Session *session, const char *name)
{
    Log *log = observe(store, session);
    log->name = name ? memory_string(name) : NULL;
    save(log);
    return log;
}

Log *log_resume(Store *store, Session *session, int64_t id, Buffer *messages)
{
    Stored stored;
    if (!load_session(store, id, session, &stored, messages))
        return NULL;
    Log *log = observe(store, session);
    const History *history = &session->history;
    log->saved = (Saved){stored,
                         history->steps.count,
                         history->annotated.count,
                         history->expectations.count,
                         session->rule_loads.count,
                         session->version};
    load_view(store, id, &log->view);
    log->view_is_saved = true;
    return log;
}

bool log_catch_up(Log *log)
{
    if (log->problem.length || !log->view_is_saved || log->saved.version != log->session->version)
        save(log);
    return !log->problem.length;
}

void log_close(Log *log)
{
    log_catch_up(log);
    log->session->observer = (Observer){0};
    VEC_FREE(log->unsaved);
    arena_free(&log->unsaved_lines);
    buffer_free(&log->problem);
    buffer_free(&log->view);
    free(log->name);
    free(log);
}

int64_t log_session_id(const Log *log)
{
    return log->saved.stored.id;
}

const char *log_view(const Log *log)
{
    return buffer_text(&log->view);
}

void log_set_view(Log *log, Span view)
{
    if (span_equal(view, buffer_span(&log->view)))
        return;
    buffer_truncate(&log->view, 0);
    buffer_add(&log->view, view);
    log->view_is_saved = false;
}

bool log_status(const Log *log, Buffer *out)
{
    if (log->problem.length)
        buffer_printf(out, "not saved: %s", buffer_text(&log->problem));
    else
        buffer_printf(out, "session %lld saved", (long long)log->saved.stored.id);
    return !log->problem.length;
}
