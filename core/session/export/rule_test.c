#include "core/session/export/rule_test.h"

#include "core/analysis/lit.h"
#include "core/ir/address.h"
#include "core/ops/open.h"
#include "core/session/script/words.h"
#include "core/text/printer.h"

void export_rule_file(Buffer *out, const RuleFile *file)
{
    buffer_add_text(out, "rules ");
    word_print(out, span_of(file->name));
    buffer_add_char(out, '\n');
    attachment_print(out, file->text);
}

/* Each case's @main gets a number. A case with more functions than that is the only one. */
static void print_cases(Buffer *out, const RuleCheck *check)
{
    for (size_t i = 0; i < check->cases.count; i++) {
        const Span text = span_of(check->cases.at[i]);
        const char *name = span_find(text, "@main");
        buffer_add(out, span_between(text.data, name));
        buffer_printf(out, "@case_%zu%s", i + 1, name + strlen("@main"));
    }
}

static void print_test(Buffer *out, const RewriteOptions *options, const RuleCheck *check)
{
    Buffer input = {0}, script = {0}, output = {0}, address = {0}, unused = {0};
    print_cases(&input, check);
    for (size_t i = 0; i < options->context->files.count; i++)
        export_rule_file(&script, &options->context->files.at[i]);
    Module *module =
        module_open_text(options->context->ops, check->pattern->name, buffer_span(&input), &unused);
    for (size_t i = 0; module && i < check->cases.count; i++) {
        buffer_truncate(&address, 0);
        buffer_printf(&address, "@case_%zu/%%r", i + 1);
        Op *root = address_find(module, buffer_span(&address), NULL, &unused);
        Change change;
        if (root && pattern_apply(check->pattern, root, options, &change, NULL))
            buffer_printf(&script, "apply %s %s\n", check->pattern->name, buffer_text(&address));
    }
    buffer_add_text(&script, "print\n");
    if (module) {
        print_module(&output, module);
        module_free(module);
    }
    lit_print(out, &(LitTest){.input = buffer_span(&input),
                              .output = buffer_span(&output),
                              .script = buffer_span(&script),
                              .takes_any_names = true});
    buffer_free(&input);
    buffer_free(&script);
    buffer_free(&output);
    buffer_free(&address);
    buffer_free(&unused);
}

void export_rule_test(Buffer *out, const RewriteOptions *options, const RuleCheck *check)
{
    if (check->verdict == RULE_HOLDS) {
        print_test(out, options, check);
        return;
    }
    buffer_printf(out, "// %s is wrong at %%r: %s\n", check->pattern->name,
                  buffer_text(&check->detail));
    buffer_add(out, buffer_span(&check->counterexample));
}
