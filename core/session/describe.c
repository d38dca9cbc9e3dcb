#include "core/session/describe.h"

#include "core/ir/address.h"
#include "core/ops/open.h"
#include "core/rewrite/context.h"
#include "core/rewrite/example.h"
#include "core/rewrite/language/syntax.h"
#include "core/text/printer.h"

enum { NAME_COLUMN = 38 };

static void print_sets(Buffer *out, const Pattern *pattern)
{
    const size_t start = out->length;
    for (size_t i = 0; pattern_set_name(i); i++) {
        const Span name = span_of(pattern_set_name(i));
        if (!span_is(name, "all") && pattern_is_listed(pattern, name))
            buffer_printf(out, "%s%s", out->length > start ? ", " : "", name.data);
    }
    buffer_add_text(out, out->length > start ? "" : "none");
}

void describe_patterns(Buffer *out, const Patterns *chosen)
{
    for (size_t i = 0; i < chosen->count; i++) {
        const Pattern *pattern = chosen->at[i];
        buffer_printf(out, "%-*s %s  {", NAME_COLUMN, pattern->name, pattern->rule->formula);
        print_sets(out, pattern);
        buffer_add_text(out, "}\n");
    }
}

static void print_indented(Buffer *out, const char *title, Span text)
{
    buffer_printf(out, "\n%s:\n", title);
    buffer_add_indented(out, text, 2);
}

static void print_example(Buffer *out, Context *context, const Pattern *pattern)
{
    Buffer text = {0};
    pattern_example(&text, context, pattern);
    if (!text.length)
        return;
    print_indented(out, "example, before", buffer_span(&text));
    Module *module = module_open_text(context->ops, pattern->name, buffer_span(&text), out);
    Op *root = module ? address_find(module, SPAN("%r"), NULL, out) : NULL;
    const RewriteOptions options = rewrite_options_default(context);
    Change change;
    if (root && pattern_apply(pattern, root, &options, &change, out)) {
        buffer_truncate(&text, 0);
        print_module(&text, module);
        print_indented(out, "after the rewrite at %r", buffer_span(&text));
    }
    if (module)
        module_free(module);
    buffer_free(&text);
}

static const char *guards_of(const Pattern *pattern)
{
    const char *guards = pattern->rule->guards;
    if (guards && *guards)
        return guards;
    return pattern->written && pattern->written->conditions ? "a condition is false"
                                                            : "the ops have another shape";
}

static const char *upstream_of(const Pattern *pattern)
{
    return pattern->upstream ? pattern->upstream : "none (exploratory)";
}

void describe_pattern(Buffer *out, Context *context, const Pattern *pattern)
{
    const unsigned traits = pattern->rule->traits;
    buffer_printf(out,
                  "%s\n  formula:       %s\n  declines when: %s\n  sets:          ", pattern->name,
                  pattern->rule->formula, guards_of(pattern));
    print_sets(out, pattern);
    buffer_printf(out, "\n  benefit:       %d%s\n  upstream:      %s\n", pattern->benefit,
                  traits & (TRAIT_FOLD | TRAIT_ERASES_DEAD) ? " (but tried before other patterns)"
                                                            : "",
                  upstream_of(pattern));
    if (traits & TRAIT_CHANGES_ROUNDING)
        buffer_add_text(out, "  caution:       it changes rounding\n");
    if (pattern->written)
        print_indented(out, pattern->file ? pattern->file : "the rule", pattern->written->text);
    print_example(out, context, pattern);
}

static Span family_of(const Pattern *pattern)
{
    Span name = span_of(pattern->name);
    Span family = name;
    span_split(&name, '.', &family);
    return family;
}

static void print_family(Buffer *out, const Patterns *all, Span family)
{
    buffer_printf(out, "\n## %.*s\n\n| name | rewrite | declines when | sets | upstream |\n",
                  SPAN_ARG(family));
    buffer_add_text(out, "| --- | --- | --- | --- | --- |\n");
    for (size_t i = 0; i < all->count; i++) {
        const Pattern *pattern = all->at[i];
        if (!span_equal(family_of(pattern), family))
            continue;
        buffer_printf(out, "| `%s` | `%s` | %s | ", pattern->name, pattern->rule->formula,
                      guards_of(pattern));
        print_sets(out, pattern);
        buffer_printf(out, " | %s |\n", upstream_of(pattern));
    }
}

static const char introduction[] =
    "# Patterns\n\n"
    "`permscope patterns --markdown` makes this page from the pattern table.\n"
    "`permscope patterns NAME` adds an example, before and after.\n\n"
    "`T(x, p)` is a transpose whose result axis i is axis p[i] of x. An address names the\n"
    "outermost op of a rewrite's left side. The `stablehlo` patterns cover the `mhlo` spelling.\n\n"
    "A list of patterns holds names, globs such as `tosa.*`, and these sets:\n\n"
    "| set | what it does |\n| --- | --- |\n"
    "| `default` | removes transposes; never adds one, and never duplicates work |\n"
    "| `sink` | `default`, and moves transposes towards the results |\n"
    "| `hoist` | `default`, and moves transposes towards the arguments |\n"
    "| `canonicalize` | what the upstream canonicalizer does to transposes |\n"
    "| `contract` | upstream's reduction-to-contract patterns, with elementwise sinking |\n"
    "| `all` | every pattern; a run may end in a cycle |\n"
    "| `none` | no pattern |\n";

void describe_patterns_markdown(Buffer *out, const Context *context)
{
    const Patterns *all = &context->patterns;
    buffer_add_text(out, introduction);
    for (size_t i = 0; i < all->count; i++) {
        size_t first = 0;
        while (!span_equal(family_of(all->at[first]), family_of(all->at[i])))
            first++;
        if (first == i)
            print_family(out, all, family_of(all->at[i]));
    }
}
