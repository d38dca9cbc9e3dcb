#include "core/rewrite/instances/left_sides.h"

#include "core/ir/address.h"
#include "core/ops/open.h"
#include "core/rewrite/instances/instances.h"
#include "core/rewrite/language/fields.h"
#include "core/rewrite/language/load.h"
#include "core/rewrite/options.h"

/* Transposes by one permutation share its variable. */
static void print_term(Buffer *out, const Value *value, int depth)
{
    const Op *op = value->op;
    Perm perm;
    if (depth < 0 || !op_is_known(op) || op->result_count != 1 || op->def->kind == OP_EMPTY) {
        buffer_add_char(out, '_');
    } else if (op_is_transpose(op) && transpose_permutation(op, &perm)) {
        buffer_add_text(out, "T(");
        print_term(out, op_operand(op, 0), depth - 1);
        buffer_add_text(out, ", p");
        for (int i = 0; i < perm.rank; i++)
            buffer_printf(out, "_%d", perm.axis[i]);
        buffer_add_char(out, ')');
    } else {
        buffer_printf(out, "%s(", op->def->name);
        for (size_t i = 0; i < op->operand_count && !operand_is_implied(op->def, i); i++) {
            buffer_add_text(out, i ? ", " : "");
            print_term(out, op_operand(op, i), depth - 1);
        }
        buffer_add_char(out, ')');
    }
}

const WrittenRule *left_side_of_example(Context *context, const Pattern *pattern, Span example)
{
    Buffer text = {0}, messages = {0};
    Module *module = module_open_text(context->ops, pattern->name, example, &messages);
    const Op *root = module ? address_find(module, SPAN("%r"), NULL, &messages) : NULL;
    if (root && root->result_count)
        print_term(&text, root->results, pattern->rule->depth);
    const WrittenRule *left = read_left_side(context, buffer_span(&text));
    if (module)
        module_free(module);
    buffer_free(&text);
    buffer_free(&messages);
    return left;
}

typedef struct Search {
    const Pattern *pattern;
    RewriteOptions options;
    Buffer *out;
    bool found;
} Search;

/* A permutation that is its own inverse hides which way a pattern goes. */
static bool has_telling_permutation(const Module *module)
{
    bool has_transpose = false;
    FOR_EACH_OP_UNDER (op, module->root) {
        Perm perm;
        if (!op_is_transpose(op) || !transpose_permutation(op, &perm))
            continue;
        const Perm inverse = perm_inverse(&perm);
        if (!perm_equal(&perm, &inverse))
            return true;
        has_transpose = true;
    }
    return !has_transpose;
}

/* Keeps the first that applies, until one is found that is telling too. */
static bool try_example(void *context, Span text)
{
    Search *search = context;
    Buffer messages = {0};
    Module *module = module_open_text(search->options.context->ops, "example", text, &messages);
    Op *root =
        module && !messages.length ? address_find(module, SPAN("%r"), NULL, &messages) : NULL;
    const bool is_telling = root && has_telling_permutation(module);
    Change change;
    if (root && (is_telling || !search->out->length) &&
        pattern_apply(search->pattern, root, &search->options, &change, NULL)) {
        buffer_truncate(search->out, 0);
        buffer_add(search->out, text);
        search->found = is_telling;
    }
    if (module)
        module_free(module);
    buffer_free(&messages);
    return !search->found;
}

static void search_left_side(Search *search, const WrittenRule *left)
{
    enum { TRIES = 120 };
    static const int ranks[] = {3, 4, 2, 1, 5};
    const Overlap alone = {.first = left, .dialect = search->pattern->dialect};
    for (size_t i = 0; left && i < COUNT_OF(ranks) && !search->out->length; i++)
        instances_of_overlap(search->options.context, &alone,
                             (Sample){ranks[i], ranks[i], TRIES, true},
                             &(InstanceVisitor){try_example, search});
}

/* `def` is the op of the pattern's other family, or NULL if it has none. */
static void print_derived_side(Buffer *out, const Pattern *pattern, const OpDef *def)
{
    const bool sinks = pattern->rule->traits & TRAIT_SINKS || pattern->root == pattern->through;
    if (!def) {
        buffer_add_text(out,
                        pattern->rule->depth && !pattern->through ? "T(T(x, a), b)" : "T(x, p)");
        return;
    }
    const bool has_transposed_operands = sinks || pattern->rule->depth > 1;
    buffer_printf(out, "%s%s(", sinks ? "" : "T(", def->name);
    for (size_t i = 0; i < least_written_operands(def); i++)
        buffer_printf(
            out, has_transposed_operands && (!i || def->kind != OP_PAD) ? "%sT(x%zu, p)" : "%sx%zu",
            i ? ", " : "", i);
    buffer_add_text(out, sinks ? ")" : "), p)");
}

static void search_derived(Search *search, const OpDef *def)
{
    Buffer text = {0};
    print_derived_side(&text, search->pattern, def);
    search_left_side(search, read_left_side(search->options.context, buffer_span(&text)));
    buffer_free(&text);
}

void example_from_left_side(Buffer *out, Context *context, const Pattern *pattern)
{
    Buffer text = {0};
    Search search = {pattern, rewrite_options_default(context), &text, false};
    const OpKind kind = pattern->rule->traits & TRAIT_FORCES ? OP_ELEMENTWISE : pattern->through;
    if (pattern->written)
        search_left_side(&search, pattern->written);
    else if (!(pattern->rule->traits & (TRAIT_SINKS | TRAIT_HOISTS)))
        search_derived(&search, NULL);
    op_registry_load(context->ops, pattern->dialect);
    op_registry_find(context->ops, SPAN("arith.constant"));
    /* The dialect's own ops first, then the common ones. */
    for (int pass = 0; pass < 2 && !pattern->written; pass++)
        for (size_t i = 0; i < context->ops->defs.count && !text.length; i++) {
            const OpDef *def = context->ops->defs.at[i];
            if (def->kind == kind && def->dialect == (pass ? DIALECT_COMMON : pattern->dialect))
                search_derived(&search, def);
        }
    buffer_add(out, buffer_span(&text));
    buffer_free(&text);
}
