/* Gives a parsed rule's names their meanings. The left side binds every variable at its first
 * place; all else only reads them, so a field may mention a variable that is bound further on. */
#include "core/rewrite/language/functions.h"
#include "core/rewrite/language/parser.h"

typedef struct Resolver {
    Parser *parser;
    Scanner *scanner;
    WrittenRule *rule;
    Equation **last_equation;
    Term *left_ops[MAX_RULE_OPS], *right_ops[MAX_RULE_OPS];
} Resolver;

static int find_variable(const Resolver *resolver, Span name)
{
    const Parser *parser = resolver->parser;
    return variable_find(parser->variables.at, (int)parser->variables.count, name);
}

static bool add_variable(Resolver *resolver, Span at, Variable variable, int *place)
{
    Parser *parser = resolver->parser;
    *place = (int)parser->variables.count;
    VEC_PUSH(parser->variables, variable);
    return *place < MAX_VARIABLES ||
           scanner_fail(resolver->scanner, at, "a rule has at most %d variables", MAX_VARIABLES);
}

static bool require_sort(Resolver *resolver, Span text, Sort sort, Sort wanted)
{
    if (sort == wanted)
        return true;
    Buffer shown = {0};
    print_rule_text(&shown, text);
    scanner_fail(resolver->scanner, text, "%s is %s, and %s belongs here", buffer_text(&shown),
                 sort_title(sort), sort_title(wanted));
    buffer_free(&shown);
    return false;
}

static bool read_variable(Resolver *resolver, Span name, int *place)
{
    *place = find_variable(resolver, name);
    if (*place != NO_VARIABLE)
        return true;
    Suggestions nearest = {.typed = name};
    for (size_t i = 0; i < resolver->parser->variables.count; i++)
        if (resolver->parser->variables.at[i].name.length)
            suggestions_offer(&nearest, resolver->parser->variables.at[i].name);
    Buffer advice = {0};
    suggestions_add(&nearest, &advice);
    scanner_fail(resolver->scanner, name, "the variable '%.*s' is not bound by the left side%s",
                 SPAN_ARG(name), buffer_text(&advice));
    buffer_free(&advice);
    return false;
}

static Sort sort_of_variable(const Resolver *resolver, int place)
{
    return resolver->parser->variables.at[place].sort;
}

/* The first argument that the row does not take, with the sort that it would; else NULL. */
static const Expr *first_misfit(const Function *function, const Expr *call, Sort *wanted)
{
    int place = 0;
    for (const Expr *argument = call->first; argument; argument = argument->next, place++) {
        *wanted = place < function->count ? function->parameters[place] : SORT_LIST;
        if (argument->sort != *wanted &&
            (place < function->count || argument->sort != SORT_INTEGER))
            return argument;
    }
    return NULL;
}

static bool fail_unknown_function(Resolver *resolver, Span name)
{
    Suggestions nearest = {.typed = name};
    for (size_t i = 0; function_at(i); i++)
        if (strlen(function_at(i)->name) > 2 &&
            (!i || strcmp(function_at(i)->name, function_at(i - 1)->name) != 0))
            suggestions_offer(&nearest, span_of(function_at(i)->name));
    return scanner_fail_unknown(resolver->scanner, "function", &nearest);
}

static bool resolve_call(Resolver *resolver, Expr *call)
{
    const Function *named = NULL;
    const Expr *misfit = NULL; /* the one furthest right, so of the row that came nearest */
    Sort wanted = SORT_INTEGER;
    for (size_t i = 0; function_at(i); i++) {
        const Function *function = function_at(i);
        if (function->name[0] != call->name.data[0] || !span_is(call->name, function->name))
            continue;
        named = function;
        if (call->count < function->count ||
            (call->count > function->count && !function->takes_more_lists))
            continue;
        Sort sort;
        const Expr *argument = first_misfit(function, call, &sort);
        if (!argument) {
            call->function = function;
            call->sort = function->result;
            return true;
        }
        if (!misfit || argument->text.data > misfit->text.data) {
            misfit = argument;
            wanted = sort;
        }
    }
    if (misfit)
        return require_sort(resolver, misfit->text, misfit->sort, wanted);
    if (!named)
        return fail_unknown_function(resolver, call->name);
    return scanner_fail(resolver->scanner, call->name, "%s takes %s%d argument%s, not %d",
                        named->name, named->takes_more_lists ? "at least " : "", named->count,
                        named->count == 1 ? "" : "s", call->count);
}

static bool resolve_index(Resolver *resolver, Expr *expr)
{
    const Expr *list = expr->first, *index = list->next;
    expr->sort = index->sort == SORT_LIST   ? list->sort
                 : list->sort == SORT_LISTS ? SORT_LIST
                                            : SORT_INTEGER;
    return (list->sort == SORT_LISTS ||
            require_sort(resolver, list->text, list->sort, SORT_LIST)) &&
           (index->sort == SORT_LIST ||
            require_sort(resolver, index->text, index->sort, SORT_INTEGER));
}

static bool require_arguments(Resolver *resolver, const Expr *expr, Sort wanted)
{
    for (const Expr *argument = expr->first; argument; argument = argument->next)
        if (!require_sort(resolver, argument->text, argument->sort, wanted))
            return false;
    return true;
}

static bool resolve_expr(Resolver *resolver, Expr *expr)
{
    for (Expr *argument = expr->first; argument; argument = argument->next) {
        if (!resolve_expr(resolver, argument))
            return false;
        if (argument->variable != NO_VARIABLE && expr->kind != EXPR_LIST)
            resolver->parser->variables.at[argument->variable].is_computed_with = true;
    }
    switch (expr->kind) {
    case EXPR_NUMBER:
        return true;
    case EXPR_VARIABLE:
        if (!read_variable(resolver, expr->name, &expr->variable))
            return false;
        expr->sort = sort_of_variable(resolver, expr->variable);
        return true;
    case EXPR_LIST:
        expr->sort = expr->first && expr->first->sort == SORT_LIST ? SORT_LISTS : SORT_LIST;
        return require_arguments(resolver, expr, expr->sort - 1);
    case EXPR_INDEX:
        return resolve_index(resolver, expr);
    case EXPR_CALL:
        return resolve_call(resolver, expr);
    default:
        expr->sort = SORT_CONDITION;
        return require_arguments(resolver, expr, SORT_CONDITION);
    }
}

static bool resolve_as(Resolver *resolver, Expr *expr, Sort wanted)
{
    return resolve_expr(resolver, expr) && require_sort(resolver, expr->text, expr->sort, wanted);
}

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
static bool resolve_op(Resolver *resolver, Term *op, Term **ops, int *count)
{
    if (*count == MAX_RULE_OPS)
        return scanner_fail(resolver->scanner, op->op_name, "a side has at most %d ops",
                            MAX_RULE_OPS);
    op->slot = (*count)++;
    ops[op->slot] = op;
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
    term->repeats = term->variable != NO_VARIABLE;
    if (term->repeats)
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
    if (!resolve_op(resolver, term, resolver->left_ops, &rule->left_count))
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
    for (int i = 0; i < resolver->rule->left_count; i++)
        if (resolver->left_ops[i]->variable == variable)
            return resolver->left_ops[i];
    return NULL;
}

/* The ops of one name pair off in order. Only the outermost transposes are a pair. */
static Term *usual_model(const Resolver *resolver, const Term *op)
{
    Term *model = NULL;
    for (int i = 0; i < (op->def ? resolver->rule->left_count : !op->parent); i++)
        if (resolver->left_ops[i]->def == op->def &&
            (!model || resolver->left_ops[i]->copies < model->copies))
            model = resolver->left_ops[i];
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
        for (int i = 0; i < resolver->rule->left_count; i++)
            resolver->left_ops[i]->is_read |= resolver->left_ops[i]->variable == term->variable;
        return require_sort(resolver, term->label, sort_of_variable(resolver, term->variable),
                            SORT_VALUE);
    }
    if (term->reason.data)
        return scanner_fail(resolver->scanner, term->reason,
                            "only an op of the left side has a reason");
    if (!resolve_op(resolver, term, resolver->right_ops, &resolver->rule->right_count) ||
        !find_model(resolver, term))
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
    Term *op =
        function_is_one_use(test->function) ? left_op_named(resolver, test->first->variable) : NULL;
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
    for (int i = 0; i < rule->left_count; i++)
        if (!resolve_reason(resolver, resolver->left_ops[i]->reason))
            return false;
    for (const Condition *condition = rule->conditions; condition; condition = condition->next) {
        if (!resolve_as(resolver, condition->test, SORT_CONDITION) ||
            !resolve_reason(resolver, condition->reason))
            return false;
        mark_single_uses(resolver, condition->test);
    }
    return true;
}

bool resolve_rule(Parser *parser, WrittenRule *rule)
{
    /* Its arrays are large, and are filled before they are read. */
    Resolver resolver;
    resolver.parser = parser;
    resolver.scanner = parser->scanner;
    resolver.rule = rule;
    resolver.last_equation = &rule->equations;
    parser->variables.count = 0;
    if (!term_is_op(rule->left))
        return scanner_fail(parser->scanner, rule->left->text,
                            "a left side is an op, not a variable");
    if (!resolve_left(&resolver, rule->left, 0) ||
        (rule->right && !resolve_right(&resolver, rule->right)) || !resolve_tests(&resolver))
        return false;
    rule->variable_count = (int)parser->variables.count;
    rule->variables =
        arena_copy(parser->arena, parser->variables.at, parser->variables.count * sizeof(Variable));
    rule->left_ops =
        arena_copy(parser->arena, resolver.left_ops, rule->left_count * sizeof(Term *));
    rule->right_ops =
        arena_copy(parser->arena, resolver.right_ops, rule->right_count * sizeof(Term *));
    return true;
}
