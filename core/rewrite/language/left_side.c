#include "core/rewrite/language/left_side.h"

static bool is_taken(const Found *found, const Term *term, const Op *op)
{
    return op_is_known(op) && term_takes(term, found->match->pattern->dialect, op->def);
}

static const char *title_of(const Found *found, const Term *term)
{
    return pattern_op_title(found->match->pattern, term->def);
}

/* Where the root has ops at both of two operands, the other one decides how near the miss is. */
static Verdict refuse_one_of_two(const Found *found, const Term *term, const Value *value)
{
    Match *match = found->match;
    const bool is_first = term->next != NULL;
    const Value *other = op_operand(match->root, is_first);
    if (is_taken(found, term, other->op))
        return DECLINE(match, "%s is not %s, and both operands must be", value_text(value).text,
                       title_of(found, term));
    return UNRELATED(match, "neither %s nor %s is %s", value_text(value).text,
                     value_text(other).text, title_of(found, term));
}

static bool is_one_of_two_alike(const Term *term)
{
    const Term *first = term->parent->first;
    return term->parent->operand_count == 2 && term_is_op(first) && term_is_op(first->next) &&
           first->def == first->next->def;
}

static Verdict refuse_operand(const Found *found, const Term *term, const Value *value)
{
    Match *match = found->match;
    const Op *op = value->op;
    if (op && op->def && term_takes(term, match->pattern->dialect, op->def))
        return DECLINE(match, "%s does not verify: %s", value_text(value).text, op->fault);
    if (term->reason.length) {
        if (match->reason)
            explain_in_own_words(&found->evaluator, term->reason, NULL);
        return VERDICT_DECLINED;
    }
    if (term->parent->parent)
        return DECLINE(match, "%s, an operand of %s, is not %s", value_text(value).text,
                       op_text(found->ops[term->parent->slot]).text, title_of(found, term));
    if (is_one_of_two_alike(term))
        return refuse_one_of_two(found, term, value);
    const bool is_foreign = match->pattern->dialect != DIALECT_COMMON &&
                            op_kind(op) == (term->def ? term->def->kind : OP_TRANSPOSE);
    return UNRELATED(match, "its operand %s is not %s%s", value_text(value).text,
                     title_of(found, term), is_foreign ? " of this dialect" : "");
}

static Verdict require_transpose(Found *found, const Op *op)
{
    Match *match = found->match;
    if (!op->permutation || !op->result_count)
        REQUIRE(require_permutation(match, op, &match->perm));
    if (!found->transpose)
        found->transpose = op;
    if (op->def->dialect == found->transpose->def->dialect)
        return VERDICT_MATCHED;
    return DECLINE(match, "the transposes %s and %s are of different dialects",
                   op_text(found->transpose).text, op_text(op).text);
}

/* An operand that only holds a field is an attribute in another release, so a rule may omit it. */
static Verdict require_operands(Match *match, const Term *term, const Op *op)
{
    bool fits = op->operand_count >= term->operand_count;
    for (size_t i = term->operand_count; fits && !term->has_rest && i < op->operand_count; i++)
        fits = operand_is_implied(op->def, i);
    if (!fits)
        return DECLINE(match, "%s has %u operand%s, and the rule writes %zu", op_text(op).text,
                       op->operand_count, op->operand_count == 1 ? "" : "s", term->operand_count);
    if (op->result_count != 1)
        return DECLINE(match, "%s has %u results, and a rule takes ops with one", op_text(op).text,
                       op->result_count);
    return VERDICT_MATCHED;
}

static Verdict bind_value(Found *found, const Term *term, Value *value)
{
    /* The guards that all patterns share look at no more than the nearest ops. */
    if (value->uses_unsure)
        return DECLINE(found->match, "the text leaves in doubt where %s is used",
                       value_text(value).text);
    if (term->parent && value->op == found->match->root)
        return DECLINE(found->match, "%s depends on itself", value_text(value).text);
    if (term->variable == NO_VARIABLE)
        return VERDICT_MATCHED;
    if (!value->type)
        return DECLINE(found->match, "the type of %s is not known", value_text(value).text);
    Value **bound = &found->bindings[term->variable].value;
    if (*bound && *bound != value)
        return DECLINE(found->match, "%.*s would be both %s and %s", SPAN_ARG(term->label),
                       value_text(*bound).text, value_text(value).text);
    *bound = value;
    return VERDICT_MATCHED;
}

static Verdict find_operands(Found *found, const Term *term, Op *op)
{
    found->ops[term->slot] = op;
    /* A missing operand op says more than that an op is not of the usual sort, so it comes first.
     */
    const Term *operand = term->first;
    for (size_t i = 0; operand && i < op->operand_count; i++, operand = operand->next) {
        Value *value = op_operand(op, i);
        REQUIRE(bind_value(found, operand, value));
        if (term_is_op(operand) && !is_taken(found, operand, value->op))
            return refuse_operand(found, operand, value);
    }
    return term->def ? require_operands(found->match, term, op) : require_transpose(found, op);
}

static Verdict find_ops(Found *found, const Term *term, Op *op)
{
    REQUIRE(find_operands(found, term, op));
    size_t index = 0;
    for (const Term *operand = term->first; operand; operand = operand->next, index++)
        if (term_is_op(operand))
            REQUIRE(find_ops(found, operand, op_operand(op, index)->op));
    return VERDICT_MATCHED;
}

Verdict left_side_find_ops(Found *found, Match *match)
{
    const WrittenRule *rule = match->pattern->written;
    found->match = match;
    found->rule = rule;
    found->evaluator = (Evaluator){rule, found->bindings, NULL, match->reason};
    found->transpose = NULL;
    match->other = NULL;
    memset(found->bindings, 0, (size_t)rule->variable_count * sizeof(Binding));
    if (match->root->result_count)
        REQUIRE(bind_value(found, rule->left, match->root->results));
    return find_ops(found, rule->left, match->root);
}

/* "the permutation of %3 is [1, 0]" */
static void explain_field(const Found *found, const Term *term, const FieldTerm *field,
                          const Datum *datum)
{
    Buffer *reason = found->match->reason;
    buffer_printf(reason, "the %.*s of %s is ", SPAN_ARG(field->name),
                  op_text(found->ops[term->slot]).text);
    datum_print(reason, datum);
}

static Verdict bind_fields(const Found *found, const Term *term)
{
    Match *match = found->match;
    const Op *op = found->ops[term->slot];
    for (const FieldTerm *field = term->fields; field; field = field->next) {
        const Datum *datum = rule_field_read(&field->field, op, found->evaluator.arena);
        if (!datum)
            return DECLINE(match, "%s has no constant %.*s", op_text(op).text,
                           SPAN_ARG(field->name));
        if (bind_field(&found->evaluator, field->value, datum))
            continue;
        if (match->reason) {
            explain_field(found, term, field, datum);
            buffer_add_text(match->reason, ", which has another length than ");
            print_rule_text(match->reason, field->value->text);
        }
        return VERDICT_DECLINED;
    }
    return VERDICT_MATCHED;
}

/* As in the op's own text, an axis may count from the end. */
static bool meets(const Found *found, const Equation *equation, const Datum *expected)
{
    const Datum *present = found->bindings[equation->expected->captures].datum;
    const RuleField *field = &equation->field->field;
    Ints wanted, given;
    if (field->form != FORM_NUMBERS || !datum_to_ints(expected, &wanted))
        return datum_equal(expected, present);
    op_count_from_start(found->ops[equation->term->slot], field->field, &wanted);
    return datum_to_ints(present, &given) && ints_equal(&wanted, &given);
}

static Verdict require_equation(const Found *found, const Equation *equation)
{
    const Expr *expr = equation->expected;
    const Datum *expected = evaluate(&found->evaluator, expr);
    if (expected && meets(found, equation, expected))
        return VERDICT_MATCHED;
    Buffer *reason = found->match->reason;
    if (!expected || !reason)
        return VERDICT_DECLINED;
    const FieldTerm *field = equation->field;
    explain_field(
        found, equation->term, field,
        rule_field_read(&field->field, found->ops[equation->term->slot], found->evaluator.arena));
    buffer_add_text(reason, ", and the rule has ");
    Buffer value = {0};
    datum_print(&value, expected);
    const size_t start = reason->length;
    print_rule_text(reason, expr->text);
    if (strcmp(buffer_text(reason) + start, buffer_text(&value)) != 0)
        buffer_printf(reason, " = %s", buffer_text(&value));
    buffer_free(&value);
    return VERDICT_DECLINED;
}

Verdict left_side_test(Found *found, Arena *arena)
{
    const WrittenRule *rule = found->rule;
    found->evaluator.arena = arena;
    for (int i = 0; i < rule->left_count; i++)
        REQUIRE(bind_fields(found, rule->left_ops[i]));
    for (const Equation *equation = rule->equations; equation; equation = equation->next)
        REQUIRE(require_equation(found, equation));
    for (const Condition *condition = rule->conditions; condition; condition = condition->next) {
        const Datum *holds = evaluate(&found->evaluator, condition->test);
        if (holds && !holds->number && found->match->reason)
            explain_condition(&found->evaluator, condition);
        if (!holds || !holds->number)
            return VERDICT_DECLINED;
    }
    return VERDICT_MATCHED;
}
