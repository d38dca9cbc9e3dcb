/* `permscope ops`: the registry. */
#include "core/ops/registry/listing.h"
#include "core/rewrite/context.h"
#include "tui/cli/cli.h"
#include "tui/console.h"

static Status run_ops(const Arguments *arguments)
{
    OpRegistry *registry = arguments->rewrite.context->ops;
    Buffer text = {0};
    if (!arguments->count)
        list_ops(&text, registry);
    else if (!describe_ops_named(&text, registry, span_of(arguments->operands[0])))
        return console_fail_with(STATUS_BAD_INPUT, &text);
    return console_finish(&text, STATUS_OK);
}

const Subcommand ops_subcommand = {
    .name = "ops",
    .usage = "[NAME]",
    .help = "list the ops that are known, or describe one, a dialect or a family",
    .most = 1,
    .run = run_ops,
};
