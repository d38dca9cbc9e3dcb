#include "core/session/rule_files.h"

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

bool session_load_rules(Session *session, const char *path, Span text, Buffer *messages)
{
    Context *context = context_load(session->options.context, &(RuleFile){path, text}, 1, messages);
    if (!context)
        return false;
    RewriteOptions options = rewrite_options_default(context);
    options_adopt(&options, &session->options);
    session->options = options;
    session->explored_at = NULL;
    keep_text(session, path, text);
    session->version++;
    return true;
}
