/* `permscope patterns`: the catalogue. */
#include "core/session/describe.h"
#include "tui/cli/cli.h"
#include "tui/cli/console.h"

static Status run_patterns(const Arguments *arguments)
{
    const Span asked = span_of(arguments->count ? arguments->operands[0] : "all");
    const Pattern *pattern = pattern_find(asked, NULL);
    bool chosen[MAX_PATTERNS] = {0};
    Buffer text = {0};
    if (arguments->markdown)
        describe_patterns_markdown(&text);
    else if (arguments->chose_patterns && !arguments->count)
        describe_patterns(&text, arguments->rewrite.enabled);
    else if (pattern)
        describe_pattern(&text, pattern);
    else if (patterns_choose(asked, chosen, &text))
        describe_patterns(&text, chosen);
    else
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
