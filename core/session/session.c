#include "core/session/session.h"

#include "core/base/file.h"
#include "core/ir/address.h"
#include "core/ops/open.h"
#include "core/session/record.h"
#include "core/session/words.h"

Session *session_create(void)
{
    Session *session = memory_zeroed(1, sizeof *session);
    session->options = rewrite_options_default(context_create());
    session->search_budget = DEFAULT_EXPLORE_BUDGET;
    return session;
}

static void drop_driver(Session *session)
{
    if (session->driver)
        driver_free(session->driver);
    session->driver = NULL;
}

void session_free(Session *session)
{
    drop_driver(session);
    history_free(&session->history);
    breakpoints_free(&session->breakpoints);
    exploration_free(&session->explored);
    context_free(session->options.context);
    VEC_FREE(session->sourcing);
    free(session->database);
    free(session->input.path);
    free(session);
}

static void note_move(Session *session, const Module *left)
{
    session->version++;
    session->stopped_at = NULL;
    if (session_module(session) != left)
        session->near = NULL;
}

void session_open(Session *session, Module *module)
{
    drop_driver(session);
    history_free(&session->history);
    history_start(&session->history, module);
    free(session->input.path);
    session->input = (Input){0};
    session->openings++;
    session->explored_at = NULL;
    note_move(session, NULL);
}

bool session_open_text(Session *session, const char *path, Buffer *text, Buffer *messages)
{
    Module *module = module_open(path, text, session->split, messages, NULL);
    if (module)
        session_open(session, module);
    return module != NULL;
}

bool session_open_file(Session *session, const char *path, Buffer *messages)
{
    Buffer text = {0};
    const bool read = file_read_or_report(path, &text, messages);
    const bool opened = read && session_open_text(session, file_shown_name(path), &text, messages);
    if (opened && strcmp(path, "-") != 0 && !file_is_descriptor(path))
        session->input.path = realpath(path, NULL);
    buffer_free(&text);
    return opened;
}

static Step *add_step(Session *session, const Step *step)
{
    const Module *left = session_module(session);
    Step *added = history_add(&session->history, step);
    note_move(session, left);
    return added;
}

/* The label is taken while the root is still live. */
static void print_label(Buffer *label, const Candidate *step)
{
    buffer_truncate(label, 0);
    buffer_printf(label, "%s ", step->pattern->name);
    address_print(label, step->root);
}

static Step *add_change(Session *session, const Candidate *made, const char *label,
                        const char *address, const Change *change, Span record)
{
    return add_step(session, &(Step){.kind = STEP_PATTERN,
                                     .label = label,
                                     .pattern = made->pattern->name,
                                     .address = address,
                                     .fold_limit = session->options.fold_limit,
                                     .record = record,
                                     .change = *change,
                                     .made = *made});
}

/* A step in the making: one pattern at one place or at several. */
typedef struct Applying {
    Candidate first;
    VEC(Change) changes;
    Buffer label, addresses;
} Applying;

static bool apply_once(Session *session, Applying *applying, Candidate step, Buffer *reason)
{
    if (!applying->changes.count) {
        applying->first = step;
        print_label(&applying->label, &step);
    }
    buffer_add_text(&applying->addresses, applying->changes.count ? " " : "");
    address_print(&applying->addresses, step.root);
    Change change;
    const bool applies = pattern_apply(step.pattern, step.root, &session->options, &change, reason);
    if (applies)
        VEC_PUSH(applying->changes, change);
    return applies;
}

/* Frees `applying`. Unless it is `whole`, and has the `expected` record if any, it is taken back.
 */
static Step *finish_applying(Session *session, Applying *applying, bool whole, const Span *expected)
{
    Step *step = NULL;
    Module *module = session_module(session);
    const size_t count = applying->changes.count;
    if (count) {
        const Change change = change_join(module, applying->changes.at, count);
        Buffer record = {0};
        record_print(&record, &change);
        if (count > 1)
            buffer_printf(&applying->label, " and %zu more", count - 1);
        if (whole && (!expected || span_equal(*expected, buffer_span(&record))))
            step = add_change(session, &applying->first, buffer_text(&applying->label),
                              buffer_text(&applying->addresses), &change, buffer_span(&record));
        else
            change_discard(module, &change);
        buffer_free(&record);
    }
    VEC_FREE(applying->changes);
    buffer_free(&applying->label);
    buffer_free(&applying->addresses);
    return step;
}

Step *session_apply(Session *session, const Pattern *pattern, Op *root, Buffer *reason)
{
    Applying applying = {0};
    return finish_applying(session, &applying,
                           apply_once(session, &applying, (Candidate){pattern, root}, reason),
                           NULL);
}

static Step *apply_as_recorded(Session *session, const Pattern *pattern, Span addresses,
                               const Span *expected, Buffer *reason)
{
    Applying applying = {0};
    Buffer address = {0};
    bool whole = true;
    for (; whole && word_take(&addresses, &address) != WORD_NONE; buffer_truncate(&address, 0)) {
        buffer_truncate(reason, 0);
        buffer_printf(reason, "at %s: ", buffer_text(&address));
        Op *root =
            address_find(session_module(session), buffer_span(&address), session->near, reason);
        whole = root && apply_once(session, &applying, (Candidate){pattern, root}, reason);
    }
    buffer_free(&address);
    return finish_applying(session, &applying, whole, expected);
}

Step *session_apply_at(Session *session, const Pattern *pattern, Span addresses, Buffer *reason)
{
    return apply_as_recorded(session, pattern, addresses, NULL, reason);
}

static Step *rebuild_from_record(Session *session, const Step *stored, Buffer *messages)
{
    const Module *before = session_module(session);
    Buffer text = {0};
    Step step = *stored;
    step.module = record_splice(before, stored->record, &text)
                      ? module_open(before->path, &text, before->split, messages, NULL)
                      : NULL;
    buffer_free(&text);
    return step.module ? add_step(session, &step) : NULL;
}

Step *session_restore_step(Session *session, const Step *stored)
{
    Buffer ignored = {0};
    const Pattern *pattern = pattern_find(session->options.context, span_of(stored->pattern), NULL);
    const int64_t fold_limit = session->options.fold_limit;
    session->options.fold_limit = stored->fold_limit;
    Step *step = pattern ? apply_as_recorded(session, pattern, span_of(stored->address),
                                             &stored->record, &ignored)
                         : NULL;
    session->options.fold_limit = fold_limit;
    if (!step)
        step = rebuild_from_record(session, stored, &ignored);
    buffer_free(&ignored);
    return step;
}

Step *session_replace(Session *session, Span label, Module *module)
{
    Buffer text = {0};
    buffer_add(&text, label);
    Step *step = add_step(
        session, &(Step){.kind = STEP_MODULE, .label = buffer_text(&text), .module = module});
    buffer_free(&text);
    return step;
}

void session_goto(Session *session, Step *step)
{
    if (step == session->history.current)
        return;
    const Module *left = session_module(session);
    history_goto(&session->history, step);
    note_move(session, left);
}

static bool same_options(const RewriteOptions *a, const RewriteOptions *b)
{
    return a->order == b->order && a->fold_limit == b->fold_limit && a->choice == b->choice;
}

static bool driver_has_been_here(const Session *session)
{
    const Step *step = session->history.current;
    const Step *start = session->driver_start;
    if (step->depth <= start->depth)
        return step == start;
    const size_t index = step->depth - start->depth - 1;
    return index < driver_step_count(session->driver) &&
           driver_step_change(session->driver, index)->edits == step->change.edits;
}

Driver *session_driver(Session *session)
{
    Step *current = session->history.current;
    if (session->driver && same_options(&session->options, &session->driver_options) &&
        driver_has_been_here(session)) {
        const size_t made = current->depth - session->driver_start->depth;
        if (made < driver_step_count(session->driver))
            driver_rewind(session->driver, made);
        return session->driver;
    }
    drop_driver(session);
    session->driver = driver_create(current->module, &session->options);
    session->driver_start = current;
    session->driver_options = session->options;
    return session->driver;
}

bool session_step_is_wrong(Session *session, Buffer *explanation)
{
    const Step *step = session->history.current;
    if (!session->check_steps || !step->parent)
        return false;
    const CheckResult result = check_current_step(session, CHECK_THOROUGH);
    if (result.answer == CHECK_EQUAL)
        return false;
    const bool wrong = result.answer == CHECK_DIFFERENT;
    session->unchecked_steps += !wrong;
    buffer_printf(explanation, "step %zu, %s%s: ", step->number, step->label,
                  wrong ? ", is wrong" : "");
    check_result_print(explanation, &result);
    buffer_add_char(explanation, '\n');
    return wrong;
}

typedef struct Run {
    Session *session;
    size_t limit, made;
    bool wrong;
    Buffer label, record;
    Buffer *explanation;
} Run;

static bool breaks_before(Run *run, const Candidate *next)
{
    Session *session = run->session;
    if (run->limit != NO_STEP_LIMIT || session->stopped_at == session->history.current)
        return false;
    const Breakpoint *hit = breakpoints_hit(&session->breakpoints, next, &session->options);
    if (!hit)
        return false;
    session->stopped_at = session->history.current;
    buffer_printf(run->explanation, "breakpoint %d (%s): the next step is %s\n", hit->number,
                  hit->target, buffer_text(&run->label));
    return true;
}

static bool before_step(void *context, const Candidate *next)
{
    Run *run = context;
    print_label(&run->label, next);
    return run->made < run->limit && !breaks_before(run, next);
}

static bool after_step(void *context, const Candidate *made, const Change *change)
{
    Run *run = context;
    buffer_truncate(&run->record, 0);
    record_print(&run->record, change);
    const char *label = buffer_text(&run->label);
    add_change(run->session, made, label, label + strlen(made->pattern->name) + 1, change,
               buffer_span(&run->record));
    run->made++;
    run->wrong = session_step_is_wrong(run->session, run->explanation);
    return !run->wrong;
}

RunEnd session_run(Session *session, size_t limit, bool *wrong, Buffer *explanation)
{
    Run run = {.session = session, .limit = limit, .explanation = explanation};
    const RunHooks hooks = {before_step, after_step, &run, session->progress};
    const RunEnd end = driver_run(session_driver(session), &hooks, explanation);
    /* Whoever asks again gets a new budget. */
    if (end == RUN_OVER_BUDGET)
        drop_driver(session);
    buffer_free(&run.label);
    buffer_free(&run.record);
    *wrong = run.wrong;
    return end;
}

Exploration session_explore(const Session *session, const Op *focus, ExploreGoal goal)
{
    return explore(&(ExploreRequest){.module = session_module(session),
                                     .options = &session->options,
                                     .focus = focus,
                                     .goal = goal,
                                     .budget = session->search_budget,
                                     .progress = session->progress});
}
