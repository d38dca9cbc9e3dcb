/* Loads any bytes as a rule file, and tries each of its rules on a few instances. */
#include "core/ir/address.h"
#include "core/ops/open.h"
#include "core/rewrite/instances/instances.h"
#include "core/rewrite/options.h"
#include "core/text/printer.h"
#include "tests/fuzz/fuzz.h"

enum { MOST_RULES = 4, TRIES = 3 };

typedef struct Attempt {
    const Pattern *pattern;
    RewriteOptions options;
} Attempt;

static void apply(const Attempt *attempt, Module *module, Op *root)
{
    Buffer said = {0}, text = {0};
    Change change;
    if (pattern_apply(attempt->pattern, root, &attempt->options, &change, &said)) {
        print_module(&text, module);
        Module *again = module_open(module->registry, "after.mlir", &text, false, &said, NULL);
        require(again && !said.length, "a step leaves a valid module", &said);
        module_free(again);
    } else {
        require(said.length && !strchr(said.data, '\n'), "a refusal has a reason of one line",
                &said);
    }
    buffer_free(&said);
    buffer_free(&text);
}

static bool try_instance(void *context, Span text)
{
    const Attempt *attempt = context;
    Buffer said = {0};
    Module *module = module_open_text(attempt->options.context->ops, "instance.mlir", text, &said);
    Op *root = module && !said.length ? address_find(module, SPAN("%r"), NULL, &said) : NULL;
    if (root)
        apply(attempt, module, root);
    if (module)
        module_free(module);
    buffer_free(&said);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Buffer errors = {0};
    Context *built_in = context_create();
    Context *context =
        context_load(built_in, &(RuleFile){"fuzz.rules", {(const char *)data, size}}, 1, &errors);
    require(context || strstr(buffer_text(&errors), "fuzz.rules:"), "a refusal has a place",
            &errors);
    for (size_t i = 0, tried = 0; context && i < context->patterns.count && tried < MOST_RULES;
         i++) {
        Attempt attempt = {context->patterns.at[i], rewrite_options_default(context)};
        if (!attempt.pattern->file)
            continue;
        tried++;
        instances_of_overlap(context, &(Overlap){.first = attempt.pattern->written},
                             (Sample){0, 3, TRIES, true},
                             &(InstanceVisitor){try_instance, &attempt});
    }
    context_free(context ? context : built_in);
    buffer_free(&errors);
    return 0;
}
