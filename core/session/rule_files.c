#include "core/session/rule_files.h"
#include "core/ops/open.h"
#include "core/session/session_private.h"

static void keep_text(Session *session, const char *path, Span text)
{
    size_t latest = session->rule_loads.count;
    while (latest && strcmp(session->rule_loads.at[latest - 1].name, path) != 0)
        latest--;
    Arena *arena = &session->rule_texts;
    if (!latest || !span_equal(session->rule_loads.at[latest - 1].text, text))
        VEC_PUSH(session->rule_loads,
                 (RuleFile){arena_span(arena, span_of(path)).data, arena_span(arena, text)});
}

void session_forget_rules(Session *session)
{
    context_free(session->options.context);
    session->options = rewrite_options_default(context_create());
    session->rule_loads.count = 0;
}

static Module *read_again(const Module *module, OpRegistry *ops, Buffer *messages)
{
    Buffer text = {0};
    buffer_add(&text, module->source);
    return module_open(ops, module->path, &text, module->split, messages, NULL);
}

/* `twin` gives up its module, and is left with nothing to free. */
static void take_state(History *history, Step *step, Step *twin)
{
    if (step->owns_module)
        VEC_PUSH(history->retired, step->module);
    step->module = twin->module;
    step->owns_module = twin->owns_module;
    step->change = twin->change;
    step->made = twin->made;
    step->cost = twin->cost;
    twin->owns_module = false;
}

/* An op is typed when it is read, so each state is made again, in a session of its own. Every text
 * has been read once, and every record fits the text that it was made on, so nothing can fail. */
static void describe_history_again(Session *session, Buffer *messages)
{
    History *history = &session->history;
    OpRegistry *ops = session->options.context->ops;
    Session twin = {.options = session->options};
    Buffer repeated = {0};
    session_open(&twin, read_again(history->steps.at[0]->module, ops, messages));
    for (size_t i = 1; i < history->steps.count; i++) {
        const Step *step = history->steps.at[i];
        session_goto(&twin, twin.history.steps.at[step->parent->number]);
        if (step->owns_module)
            session_replace(&twin, SPAN(""), read_again(step->module, ops, &repeated));
        else
            session_restore_step(&twin, step);
    }
    session_goto(&twin, twin.history.steps.at[history->current->number]);
    for (size_t i = 0; i < history->steps.count; i++)
        take_state(history, history->steps.at[i], twin.history.steps.at[i]);
    history_free(&twin.history);
    buffer_free(&repeated);
    session_drop_driver(session);
    session->near = NULL;
}

bool session_load_rules(Session *session, const char *path, Span text, Buffer *messages)
{
    const OpRegistry *former_ops = session->options.context->ops;
    Context *context = context_load(session->options.context, &(RuleFile){path, text}, 1, messages);
    if (!context)
        return false;
    RewriteOptions options = rewrite_options_default(context);
    options_adopt(&options, &session->options);
    session->options = options;
    if (context->ops != former_ops && session_is_open(session))
        describe_history_again(session, messages);
    session->explored_at = NULL;
    keep_text(session, path, text);
    session->version++;
    return true;
}
