#include "core/session/session.h"

#include "core/base/file.h"
#include "core/compiler/debuggee.h"
#include "core/ops/open.h"
#include "core/rewrite/context.h"
#include "core/session/session_private.h"

Session *session_create(void)
{
    Session *session = memory_zeroed(1, sizeof *session);
    session->options = rewrite_options_default(context_create());
    session->search_budget = DEFAULT_EXPLORE_BUDGET;
    return session;
}

void session_drop_driver(Session *session)
{
    if (session->driver)
        driver_free(session->driver);
    session->driver = NULL;
}

void session_free(Session *session)
{
    debuggee_free(session->debuggee);
    session_drop_driver(session);
    history_free(&session->history);
    breakpoints_free(&session->breakpoints);
    exploration_free(&session->explored);
    context_free(session->options.context);
    VEC_FREE(session->sourcing);
    VEC_FREE(session->rule_loads);
    arena_free(&session->rule_texts);
    free(session->database);
    free(session->input.path);
    free(session);
}

void session_note_move(Session *session, const Module *left)
{
    session->version++;
    session->stopped_at = NULL;
    if (session_module(session) != left)
        session->near = NULL;
}

void session_open(Session *session, Module *module)
{
    debuggee_free(session->debuggee);
    session->debuggee = NULL;
    session_drop_driver(session);
    history_free(&session->history);
    history_start(&session->history, module);
    free(session->input.path);
    session->input = (Input){0};
    session->history.current->rule_loads = session->rule_loads.count;
    session->openings++;
    session->explored_at = NULL;
    session_note_move(session, NULL);
}

bool session_open_text(Session *session, const char *path, Buffer *text, Buffer *messages)
{
    Module *module =
        module_open(session->options.context->ops, path, text, session->split, messages, NULL);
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

void session_goto(Session *session, Step *step)
{
    if (step == session->history.current)
        return;
    const Module *left = session_module(session);
    history_goto(&session->history, step);
    session_note_move(session, left);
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
