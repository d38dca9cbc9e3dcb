#include "core/session/rule_files.h"

bool session_load_rules(Session *session, const char *path, Span text, Buffer *messages)
{
    Context *context = context_load(session->options.context, &(RuleFile){path, text}, 1, messages);
    if (!context)
        return false;
    RewriteOptions options = rewrite_options_default(context);
    options_adopt(&options, &session->options);
    session->options = options;
    session->explored_at = NULL;
    session->version++;
    return true;
}
