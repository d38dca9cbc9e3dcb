/* Gives a parsed rule's names their meanings. The left side binds every variable at its first
 * place; all else only reads them, so a field may mention a variable that is bound further on. */
#include "core/rewrite/language/functions.h"
#include "core/rewrite/language/resolver.h"

static bool has_new_variable(const Resolver *resolver, const Expr *pattern)
{
    for (const Expr *item = pattern->first; pattern->kind == EXPR_LIST && item; item = item->next)
        if (has_new_variable(resolver, item))
            return true;
    return pattern->kind == EXPR_VARIABLE && find_variable(resolver, pattern->name) == NO_VARIABLE;
}

/* A field of the left side takes lists apart down to new variables; any other part is compared. */
static bool bind_pattern(Resolver *resolver, Equation place, Expr *pattern, Sort sort)
{
    if (!has_new_variable(resolver, pattern)) {
        place.expected = pattern;
        *resolver->last_equation = arena_copy(resolver->parser->arena, &place, sizeof place);
        resolver->last_equation = &(*resolver->last_equation)->next;
        return add_variable(resolver, pattern->text, (Variable){.sort = sort}, &pattern->captures);
    }
    pattern->sort = sort;
    if (pattern->kind == EXPR_VARIABLE) {
        if (span_is(pattern->name, "_"))
            return true;
        const bool added =
            add_variable(resolver, pattern->text, (Variable){.name = pattern->name, .sort = sort},
                         &pattern->captures);
        pattern->variable = pattern->captures;
        return added;
    }
    if (sort == SORT_INTEGER)
        return require_sort(resolver, pattern->text, SORT_LIST, sort);
    for (Expr *item = pattern->first; item; item = item->next)
        if (!bind_pattern(resolver, place, item, sort - 1))
            return false;
    return true;
}

static bool find_def(Resolver *resolver, Term *op)
{
    op->def = op_registry_find(resolver->parser->ops, op->op_name);
    if (op->def)
        return true;
    Suggestions nearest = {.typed = op->op_name};
    OpRegistry *ops = resolver->parser->ops;
    op_registry_load_all(ops);
    for (size_t i = 0; i < ops->defs.count; i++)
        suggestions_offer(&nearest, span_of(ops->defs.at[i]->name));
    return scanner_fail_unknown(resolver->scanner, "op", &nearest);
}

static bool find_fields(Resolver *resolver, const Term *op)
{
    for (FieldTerm *field = op->fields; field; field = field->next) {
        Suggestions nearest = {.typed = field->name};
        if (!rule_field_find(op->def, &nearest, &field->field)) {
            Buffer what = {0};
            buffer_printf(&what, "field of %s", op->def->name);
            scanner_fail_unknown(resolver->scanner, buffer_text(&what), &nearest);
            buffer_free(&what);
            return false;
        }
        for (const FieldTerm *earlier = op->fields; earlier != field; earlier = earlier->next)
            if (rule_field_equal(&earlier->field, &field->field))
                return scanner_fail(resolver->scanner, field->name, "this field is given twice");
    }
    return true;
}

static bool require_operand_count(Resolver *resolver, const Term *op)
{
    const OpDef *def = op->def;
    const size_t least = op->has_rest ? 0 : least_written_operands(def);
    const bool too_many = def->most_operands != ANY_COUNT && op->operand_count > def->most_operands;
    if (op->operand_count >= least && !too_many)
        return true;
    const size_t bound = too_many ? def->most_operands : least;
    return scanner_fail(resolver->scanner, op->op_name, "%s takes %s%zu operand%s, not %zu",
                        def->name,
                        least == def->most_operands ? ""
                        : too_many                  ? "at most "
                                                    : "at least ",
                        bound, bound == 1 ? "" : "s", op->operand_count);
}

/* Numbers it among the ops of its side. */
static bool resolve_op(Resolver *resolver, Term *op, Terms *ops)
{
    if (ops->count == MAX_RULE_OPS)
        return scanner_fail(resolver->scanner, op->op_name, "a side has at most %d ops",
                            MAX_RULE_OPS);
    op->slot = (int)ops->count;
    VEC_PUSH(*ops, op);
    if (!span_is(op->op_name, "T"))
        return find_def(resolver, op) && require_operand_count(resolver, op) &&
               find_fields(resolver, op);
    op->fields->field = rule_field_permutation;
    return true;
}

static bool bind_label(Resolver *resolver, Term *term)
{
    if (!term->label.length || span_is(term->label, "_"))
        return true;
    term->variable = find_variable(resolver, term->label);
    if (term->variable != NO_VARIABLE)
        return require_sort(resolver, term->label, sort_of_variable(resolver, term->variable),
                            SORT_VALUE);
    return add_variable(resolver, term->label, (Variable){.name = term->label, .sort = SORT_VALUE},
                        &term->variable);
}

static bool resolve_left(Resolver *resolver, Term *term, int depth)
{
    WrittenRule *rule = resolver->rule;
    if (!bind_label(resolver, term))
        return false;
    if (!term_is_op(term))
        return true;
    rule->depth = depth > rule->depth ? depth : rule->depth;
    if (!resolve_op(resolver, term, &resolver->left_ops))
        return false;
    for (Term *operand = term->first; operand; operand = operand->next)
        if (!resolve_left(resolver, operand, depth + 1))
            return false;
    for (FieldTerm *field = term->fields; field; field = field->next)
        if (!bind_pattern(resolver, (Equation){.term = term, .field = field}, field->value,
                          field->field.sort))
            return false;
    return true;
}

static Term *left_op_named(const Resolver *resolver, int variable)
{
    for (size_t i = 0; i < resolver->left_ops.count; i++)
        if (resolver->left_ops.at[i]->variable == variable)
            return resolver->left_ops.at[i];
    return NULL;
}

/* The ops of one name pair off in order. Only the outermost transposes are a pair. */
static Term *usual_model(const Resolver *resolver, const Term *op)
{
    Term *model = NULL;
    for (size_t i = 0; i < resolver->left_ops.count && (op->def || (!i && !op->parent)); i++)
        if (resolver->left_ops.at[i]->def == op->def &&
            (!model || resolver->left_ops.at[i]->copies < model->copies))
            model = resolver->left_ops.at[i];
    return model;
}

static bool find_model(Resolver *resolver, Term *op)
{
    if (op->label.length && !read_variable(resolver, op->label, &op->variable))
        return false;
    Term *model =
        op->label.length ? left_op_named(resolver, op->variable) : usual_model(resolver, op);
    if (op->label.length && (!model || model->def != op->def))
        return scanner_fail(resolver->scanner, op->label,
                            "'%.*s' does not name a %.*s on the left side", SPAN_ARG(op->label),
                            SPAN_ARG(op->op_name));
    if (op->has_rest && (!model || !model->has_rest))
        return scanner_fail(resolver->scanner, op->op_name,
                            "'...' needs this op with '...' on the left side");
    op->model = model;
    if (model)
        model->copies++;
    return true;
}

static bool resolve_right(Resolver *resolver, Term *term)
{
    if (!term_is_op(term)) {
        if (!read_variable(resolver, term->label, &term->variable))
            return false;
        if (term->variable == resolver->rule->left->variable)
            return scanner_fail(
                resolver->scanner, term->label,
                "'%.*s' is the op that the right side replaces, so it cannot use it",
                SPAN_ARG(term->label));
        for (size_t i = 0; i < resolver->left_ops.count; i++)
            resolver->left_ops.at[i]->is_read |=
                resolver->left_ops.at[i]->variable == term->variable;
        return require_sort(resolver, term->label, sort_of_variable(resolver, term->variable),
                            SORT_VALUE);
    }
    if (term->reason.data)
        return scanner_fail(resolver->scanner, term->reason,
                            "only an op of the left side has a reason");
    if (!resolve_op(resolver, term, &resolver->right_ops) || !find_model(resolver, term))
        return false;
    for (Term *operand = term->first; operand; operand = operand->next)
        if (!resolve_right(resolver, operand))
            return false;
    for (FieldTerm *field = term->fields; field; field = field->next)
        if (!resolve_as(resolver, field->value, field->field.sort))
            return false;
    return true;
}

static bool resolve_reason(Resolver *resolver, Span reason)
{
    int variable;
    for (Span text, name; reason_next_piece(&reason, &text, &name);)
        if (name.length && !span_is(name, "why") && !read_variable(resolver, name, &variable))
            return false;
    return true;
}

static void mark_single_uses(const Resolver *resolver, const Expr *test)
{
    for (const Expr *part = test->first; test->kind == EXPR_AND && part; part = part->next)
        mark_single_uses(resolver, part);
    Term *op = test->first && function_is_one_use(test->function)
                   ? left_op_named(resolver, test->first->variable)
                   : NULL;
    if (op)
        op->is_single = true;
}

static bool resolve_tests(Resolver *resolver)
{
    const WrittenRule *rule = resolver->rule;
    for (const Equation *equation = rule->equations; equation; equation = equation->next)
        if (!resolve_as(resolver, (Expr *)equation->expected,
                        sort_of_variable(resolver, equation->expected->captures)))
            return false;
    for (size_t i = 0; i < resolver->left_ops.count; i++)
        if (!resolve_reason(resolver, resolver->left_ops.at[i]->reason))
            return false;
    for (const Condition *condition = rule->conditions; condition; condition = condition->next) {
        if (!resolve_as(resolver, condition->test, SORT_CONDITION) ||
            !resolve_reason(resolver, condition->reason))
            return false;
        mark_single_uses(resolver, condition->test);
    }
    return true;
}

/* Moves them to the arena. */
static const Term **keep_terms(Arena *arena, Terms *terms, int *count)
{
    const Term **kept =
        terms->count ? arena_copy(arena, terms->at, terms->count * sizeof(Term *)) : NULL;
    *count = (int)terms->count;
    VEC_FREE(*terms);
    return kept;
}

bool resolve_rule(Parser *parser, WrittenRule *rule)
{
    Resolver resolver = {parser, parser->scanner, rule, .last_equation = &rule->equations};
    parser->variables.count = 0;
    if (!term_is_op(rule->left))
        return scanner_fail(parser->scanner, rule->left->text,
                            "a left side is an op, not a variable");
    const bool resolved = resolve_left(&resolver, rule->left, 0) &&
                          (!rule->right || resolve_right(&resolver, rule->right)) &&
                          resolve_tests(&resolver);
    rule->variable_count = (int)parser->variables.count;
    if (rule->variable_count)
        rule->variables = arena_copy(parser->arena, parser->variables.at,
                                     parser->variables.count * sizeof(Variable));
    rule->left_ops = keep_terms(parser->arena, &resolver.left_ops, &rule->left_count);
    rule->right_ops = keep_terms(parser->arena, &resolver.right_ops, &rule->right_count);
    return resolved;
}
