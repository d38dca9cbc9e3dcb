#include "core/session/settings.h"

void settings_print_patterns(Buffer *out, const RewriteOptions *options)
{
    const RewriteOptions usual = rewrite_options_default(options->context);
    buffer_add_text(out, "use ");
    options_print_choice(out, options);
    buffer_add_char(out, '\n');
    for (size_t i = 0; i < options->context->patterns.count; i++) {
        const Pattern *pattern = options->context->patterns.at[i];
        if (options_benefit(options, pattern) != options_benefit(&usual, pattern))
            buffer_printf(out, "benefit %s %d\n", pattern->name, options_benefit(options, pattern));
    }
    buffer_printf(out, "set order %s\n",
                  options->order == ORDER_TOP_DOWN ? "top-down" : "bottom-up");
}

void settings_print(Buffer *out, const Session *session)
{
    settings_print_patterns(out, &session->options);
    buffer_printf(out, "set fold-limit %lld\n", (long long)session->options.fold_limit);
    buffer_printf(out, "set check %s\n", session->check_steps ? "on" : "off");
    if (session->search_budget != DEFAULT_EXPLORE_BUDGET)
        buffer_printf(out, "set search-budget %lld\n", (long long)session->search_budget);
}
