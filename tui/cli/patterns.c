/* `permscope patterns`: the catalogue. */
#include "core/session/describe.h"
#include "tui/cli/cli.h"
#include "tui/console.h"

static bool list_patterns(Buffer *out, const Arguments *arguments, Span list)
{
    Patterns chosen = {0};
    if (!patterns_choose(arguments->rewrite.context, list, &chosen, out))
        return false;
    const bool only_enabled = arguments->chose_patterns && !arguments->count;
    size_t kept = 0;
    for (size_t i = 0; i < chosen.count; i++)
        if (!only_enabled || options_enables(&arguments->rewrite, chosen.at[i]))
            chosen.at[kept++] = chosen.at[i];
    chosen.count = kept;
    describe_patterns(out, &chosen);
    VEC_FREE(chosen);
    return true;
}

static Status run_patterns(const Arguments *arguments)
{
    Context *context = arguments->rewrite.context;
    const Span asked = span_of(arguments->count ? arguments->operands[0] : "all");
    const Pattern *pattern = pattern_find(context, asked, NULL);
    Buffer text = {0};
    if (arguments->markdown)
        describe_patterns_markdown(&text, context);
    else if (pattern)
        describe_pattern(&text, context, pattern);
    else if (!list_patterns(&text, arguments, asked))
        return console_fail_with(STATUS_BAD_INPUT, &text);
    return console_finish(&text, STATUS_OK);
}

const Subcommand patterns_subcommand = {
    .name = "patterns",
    .usage = "[NAME]",
    .help = "list the patterns, or those of a set, or explain one with an example",
    .most = 1,
    .options = OPTIONS_REWRITE | OPTIONS_MARKDOWN,
    .run = run_patterns,
};
