/* Reads any bytes as a rule file, up to a line `---`, and what follows as a module in its terms.
 * The module is then rewritten and checked, since a description decides what both of those do. */
#include "core/eval/check/check.h"
#include "core/ops/open.h"
#include "core/ops/registry/listing.h"
#include "core/rewrite/context.h"
#include "core/rewrite/options.h"
#include "tests/fuzz/fuzz.h"

enum { MOST_STEPS = 20 };

static void require_listed(OpRegistry *registry)
{
    for (size_t i = 0, count = registry->defs.count; i < count; i++) {
        Buffer text = {0};
        const OpDef *def = registry->defs.at[i];
        require(!def->is_declared || describe_ops_named(&text, registry, span_of(def->name)),
                "a declared op can be described", &text);
        buffer_free(&text);
    }
}

static void try_patterns(Module *module, Context *context)
{
    RewriteOptions options = rewrite_options_default(context);
    options_use(&options, &context->patterns);
    int steps = 0;
    FOR_EACH_OP_UNDER (op, module->root) {
        const Patterns *patterns = patterns_at(&options, op);
        for (size_t i = 0; i < patterns->count && steps < MOST_STEPS; i++) {
            Change change;
            if (!pattern_apply(patterns->at[i], op, &options, &change, NULL))
                continue;
            steps++;

            check_change(&change, CHECK_QUICK, NULL);
            change_discard(module, &change);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const Span input = {(const char *)data, size};
    const char *divider = size ? span_find(input, "\n---\n") : NULL;
    const RuleFile file = {"fuzz.rules", divider ? span_between(input.data, divider) : input};
    Buffer errors = {0};
    Context *builtin = context_create();
    Context *context = context_load(builtin, &file, 1, &errors);
    require(context || span_starts_with(buffer_span(&errors), "fuzz.rules:"),
            "a refusal names its place", &errors);
    if (context && divider) {
        Module *module = module_open_text(context->ops, "fuzz.mlir",
                                          span_between(divider + 5, span_end(input)), &errors);
        if (module) {
            try_patterns(module, context);
            module_free(module);
        }
    } else if (context) {
        require_listed(context->ops);
    }
    context_free(context ? context : builtin);
    buffer_free(&errors);
    return 0;
}
