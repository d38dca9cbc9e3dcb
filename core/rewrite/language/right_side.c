/* An op of the right side is a draft of its model, so it keeps the fields and attributes that the
 * rule leaves out. Result types come from the root down through transposes, and are inferred
 * elsewhere; so a wrong rule ends in an op that the verifier refuses, never in a wrong type. */
#include "core/rewrite/language/right_side.h"

#include "core/ops/build/make.h"
#include "core/ops/registry.h"
#include "core/rewrite/workspace.h"
#include "core/text/type_reader.h"

static Op *model_of(const Found *found, const Term *term)
{
    return term->model ? found->ops[term->model->slot] : NULL;
}

/* False, quietly, if the list has no value or is no permutation. */
static bool permutation_of(const Found *found, const Term *transpose, Perm *perm)
{
    const Evaluator quiet = {found->rule, found->evaluator.bindings, found->evaluator.arena, NULL};
    const Datum *axes = transpose->fields ? evaluate(&quiet, transpose->fields->value) : NULL;
    return axes && datum_to_perm(axes, perm);
}

/* That of the match's transposes, or else of its first op whose dialect has any. */
static Dialect transposing_dialect(const Found *found)
{
    if (found->transpose)
        return found->transpose->def->dialect;
    for (int i = 0; i < found->rule->left_count && !found->match->pattern->dialect; i++)
        if (op_sibling(found->ops[i], OP_TRANSPOSE))
            return found->ops[i]->def->dialect;
    return found->match->pattern->dialect;
}

/* Whether the step leaves the op without a user. */
static bool dies(const Found *found, const Term *left)
{
    for (; left->parent; left = left->parent)
        if (left->is_read || found->ops[left->slot]->results[0].uses->next)
            return false;
    return true;
}

static bool can_be_copied(const Op *op)
{
    return !op->region_count && op_is_pure(op);
}

/* In T(op(...), p) -> op(...), the new op takes the old one's place, and the transpose's name. */
static bool absorbs(const Found *found)
{
    const Term *left = found->rule->left, *model = found->rule->right->model;
    return model && model->parent == left && term_is_transpose(left) && dies(found, model) &&
           (model->is_single || !can_be_copied(found->ops[model->slot]));
}

/* The p for which its side is T(term, p). False if any other op lies between. */
static bool way_to_root(const Found *found, const Term *term, bool is_left, Perm *total)
{
    *total = perm_identity(found->match->root->results[0].type->rank);
    for (term = term->parent; term; term = term->parent) {
        Perm perm;
        if (term->def ||
            !(is_left ? transpose_permutation(found->ops[term->slot], &perm)
                      : permutation_of(found, term, &perm)) ||
            perm.rank != total->rank)
            return false;
        *total = perm_compose(total, &perm);
    }
    return true;
}

/* For RESTATE_RESULTS, the new op's result is T(its model's, *change). */
static Restating restating_of(const Found *found, const Term *term, Perm *change)
{
    if (!term->parent && !term->model->parent)
        return RESTATE_OPERANDS;
    Perm before, after;
    if (!way_to_root(found, term->model, true, &before) || !way_to_root(found, term, false, &after))
        return RESTATE_IN_PARTS;
    after = perm_inverse(&after);
    *change = perm_compose(&before, &after);
    return RESTATE_RESULTS;
}

static Verdict require_model(const Found *found, const Term *term)
{
    Match *match = found->match;
    const Op *model = model_of(found, term);
    if (!can_be_copied(model)) {
        const bool stays_in_place = !term->model->parent || (!term->parent && absorbs(found));
        if (term->model->copies > 1 || !dies(found, term->model))
            return DECLINE(
                match,
                "%s would be there twice, and an op with a body or with effects is not copied",
                op_text(model).text);
        if (!stays_in_place && !op_is_pure(model))
            return DECLINE(match, "%s has effects, so it cannot move", op_text(model).text);
    }
    Perm change;
    return require_annotations_follow(match, model, restating_of(found, term, &change));
}

/* Where the value is at hand, as an operand or as the root's result. */
static Verdict require_new_transpose(const Found *found, const Term *term)
{
    Match *match = found->match;
    const Dialect dialect = transposing_dialect(found);
    const Scope *scope = op_scope(match->root);
    Perm perm;
    if (!permutation_of(found, term, &perm) ||
        (term->model && transpose_expresses(match->root->def, &perm)))
        return VERDICT_MATCHED;
    if (!transposing_op(scope->module->registry, dialect, NULL, &perm))
        return DECLINE(match, "no transpose of this dialect can express %s", perm_text(&perm).text);
    const bool is_of_op = term_is_op(term->first);
    const Value *value = !is_of_op       ? found->bindings[term->first->variable].value
                         : !term->parent ? match->root->results
                                         : NULL;
    if (!value || !value->type || perm_is_identity(&perm) ||
        (value->type->ranked && value->type->rank != perm.rank))
        return VERDICT_MATCHED;
    perm = is_of_op ? perm_inverse(&perm) : perm;
    const char *obstacle = transposing_obstacle(scope, dialect, value, &perm);
    return obstacle ? DECLINE(match, "%s %s", value_text(value).text, obstacle) : VERDICT_MATCHED;
}

Verdict right_side_test(const Found *found)
{
    const WrittenRule *rule = found->rule;
    for (int i = 0; i < rule->right_count; i++) {
        const Term *term = rule->right_ops[i];
        for (const FieldTerm *field = term->fields; field; field = field->next)
            if (!evaluate(&found->evaluator, field->value))
                return VERDICT_DECLINED;
        if (!term->def)
            REQUIRE(require_new_transpose(found, term));
    }
    for (int i = 0; i < rule->right_count; i++)
        if (rule->right_ops[i]->model)
            REQUIRE(require_model(found, rule->right_ops[i]));
    return VERDICT_MATCHED;
}

typedef struct Builder {
    const Found *found;
    Rewriter *rewriter;
    Op *root, *before;
    bool absorbs;
} Builder;

/* `wanted` is the type that the result must have, or NULL. It gives NULL once the step has failed.
 */
static Value *build(const Builder *builder, const Term *term, const Type *wanted);

static Value *finish(const Builder *builder, const Term *term, Draft *draft)
{
    if (builder->rewriter->failure)
        return NULL;
    if (!term->parent && builder->absorbs)
        return draft_absorb(draft, builder->root)->results;
    Perm change;
    if (term->def && term->model && restating_of(builder->found, term, &change) == RESTATE_RESULTS)
        draft_move_shardings(draft, &(const Perm *){&change});
    return (term->parent ? draft_insert(draft) : draft_replace(draft))->results;
}

static Value *fail_transpose(const Builder *builder, const Term *term, const Value *operand)
{
    Buffer axes = {0};
    datum_print(&axes, evaluate(&builder->found->evaluator, term->fields->value));
    if (operand)
        rewriter_fail(builder->rewriter,
                      "the new transpose would not verify: a %.*s cannot be transposed by %s",
                      SPAN_ARG(operand->type->spelling), buffer_text(&axes));
    else
        rewriter_fail(builder->rewriter,
                      "the new transpose would not verify: %s is not a permutation",
                      buffer_text(&axes));
    buffer_free(&axes);
    return NULL;
}

static const Type *permuted(const Builder *builder, const Type *type, const Perm *perm)
{
    return type && type->ranked && type->rank == perm->rank && type->kind != TYPE_SCALAR
               ? type_permuted(op_scope(builder->before), type, perm)
               : NULL;
}

static Value *build_transpose(const Builder *builder, const Term *term, const Type *wanted)
{
    const Found *found = builder->found;
    Perm perm;
    if (!permutation_of(found, term, &perm))
        return fail_transpose(builder, term, NULL);
    const Perm inverse = perm_inverse(&perm);
    Value *operand = build(builder, term->first,
                           term_is_op(term->first) ? permuted(builder, wanted, &inverse) : NULL);
    if (!operand)
        return NULL;
    const Op *style = found->transpose ? found->transpose : builder->root;
    const Dialect dialect = transposing_dialect(found);
    const bool keeps_root = term->model && transpose_expresses(builder->root->def, &perm);
    const Type *result = keeps_root ? wanted : permuted(builder, operand->type, &perm);
    if (!result)
        return fail_transpose(builder, term, operand);
    Draft draft =
        keeps_root ? draft_of(builder->rewriter, builder->root, builder->before)
        : style->def->dialect == dialect
            ? draft_transpose(&(Site){builder->rewriter, builder->before, style}, operand, &perm,
                              wanted ? wanted : result, SPAN(""))
            : draft_first_transpose(builder->rewriter, builder->before, dialect, operand, &perm);
    draft.results[0] = wanted ? wanted : result;
    if (keeps_root) {
        draft.operands[0] = operand;
        draft_set_permutation(&draft, &perm);
    }
    return finish(builder, term, &draft);
}

/* The written ones, then those of the model that the left side does not write. NULL on failure. */
static Value **build_operands(const Builder *builder, const Term *term, size_t *count)
{
    const Op *model = model_of(builder->found, term);
    Value **operands = ARENA_NEW(&builder->rewriter->scratch, Value *,
                                 term->operand_count + (model ? model->operand_count : 0) + 1);
    *count = 0;
    for (const Term *operand = term->first; operand; operand = operand->next)
        if (!(operands[(*count)++] = build(builder, operand, NULL)))
            return NULL;
    const size_t first_unwritten = !model           ? 0
                                   : term->has_rest ? term->model->operand_count
                                                    : *count;
    for (size_t i = first_unwritten;
         model && i < model->operand_count && (term->has_rest || operand_is_implied(term->def, i));
         i++)
        operands[(*count)++] = op_operand(model, i);
    return operands;
}

/* Its elements are the model's unless its operands' have changed. Its shape is still to be found.
 */
static const Type *likely_type(const Builder *builder, const Term *term, Value *const *operands,
                               size_t count)
{
    const Op *model = model_of(builder->found, term);
    const Type *own = model ? model->results[0].type : builder->root->results[0].type;
    const size_t data = term->def->traits & SELECTS && count > 1;
    if (!count || (model && (term->def->traits & CONVERTS || model->operand_count <= data ||
                             type_equal(operands[data]->type->element,
                                        op_operand_type(model, data)->element))))
        return own;
    const Scope *scope = op_scope(builder->before);
    const Type *element =
        term->def->gives == BOOLEANS ? type_read(scope, SPAN("i1")) : operands[data]->type->element;
    return type_with_element(scope, model ? own : operands[data]->type, element);
}

static const Type *with_shape(const Builder *builder, const Type *type, const Datum *shape)
{
    Ints extents;
    bool fits =
        shape->number <= MAX_RANK && type->kind != TYPE_SCALAR && datum_to_ints(shape, &extents);
    for (int i = 0; fits && i < extents.count; i++)
        fits = extents.at[i] >= DYNAMIC_EXTENT;
    if (!fits)
        rewriter_fail(builder->rewriter,
                      "the new op would not verify: its shape does not fit a %.*s",
                      SPAN_ARG(type->spelling));
    return fits ? type_with_shape(op_scope(builder->before), type, &extents, 0) : type;
}

static Value *build_op(const Builder *builder, const Term *term, const Type *wanted)
{
    Rewriter *rewriter = builder->rewriter;
    size_t operand_count, field_count = 0;
    Value **operands = build_operands(builder, term, &operand_count);
    if (!operands)
        return NULL;
    const Type *result = wanted ? wanted : likely_type(builder, term, operands, operand_count);
    FieldValue values[FIELD_COUNT + CONV_KEY_COUNT + DOT_KEY_COUNT];
    bool has_shape = false;
    for (const FieldTerm *field = term->fields; field; field = field->next) {
        const Datum *datum = evaluate(&builder->found->evaluator, field->value);
        values[field_count++] = (FieldValue){field->field, datum};
        const bool is_shape =
            field->field.form == FORM_RESULT_SHAPE || field->field.field == FIELD_NEW_SHAPE;
        result = is_shape && !wanted && result ? with_shape(builder, result, datum) : result;
        has_shape |= is_shape;
    }
    const Op *model = model_of(builder->found, term);
    /* A reshape that spells out its result's shape has to say the one that is wanted. */
    if (wanted && wanted->ranked && !has_shape && op_def_source(term->def, FIELD_NEW_SHAPE) &&
        !(model && type_equal(wanted, model->results[0].type))) {
        Ints extents = {.count = wanted->rank};
        for (int i = 0; i < wanted->rank; i++)
            extents.at[i] = wanted->extents[i];
        values[field_count++] = (FieldValue){rule_field_numbers(FIELD_NEW_SHAPE),
                                             datum_of_ints(&rewriter->scratch, &extents)};
    }
    Draft draft = model ? draft_of(rewriter, model, builder->before)
                        : draft_new(rewriter, builder->before, term->def, builder->root, operands,
                                    operand_count, result);
    draft.results[0] = result;
    draft_set_operands(&draft, operands, operand_count);
    draft_set_fields(&draft, values, field_count);
    if (!wanted && !has_shape && !rewriter->failure)
        draft_infer_results(&draft);
    return finish(builder, term, &draft);
}

static Value *build(const Builder *builder, const Term *term, const Type *wanted)
{
    if (!term_is_op(term))
        return builder->found->bindings[term->variable].value;
    return term->def ? build_op(builder, term, wanted) : build_transpose(builder, term, wanted);
}

/* An op that has given its body away cannot be judged dead, so it goes here with those above it. */
static void erase_gutted(const Builder *builder)
{
    const Found *found = builder->found;
    int end = found->rule->left_count;
    while (end > 0 &&
           !(found->rule->left_ops[end - 1]->copies && found->ops[end - 1]->region_count))
        end--;
    for (int i = 0; i < end; i++)
        if (!found->ops[i]->erased && op_is_unused(found->ops[i]) &&
            (found->rule->left_ops[i]->copies || op_is_pure(found->ops[i])))
            journal_erase(&builder->rewriter->journal, found->ops[i]);
}

void right_side_build(const Found *found, Rewriter *rewriter)
{
    const Term *right = found->rule->right;
    Op *root = found->match->root;
    const bool absorbing = absorbs(found);
    const Builder builder = {found, rewriter, root, absorbing ? model_of(found, right) : root,
                             absorbing};
    const Type *wanted = root->results[0].type;
    Value *value = build(&builder, right, wanted);
    if (!value)
        return;
    if (!type_equal(value->type, wanted))
        rewriter_fail(
            rewriter, "the result would not verify: it is a %.*s, and the users of %s take a %.*s",
            SPAN_ARG(value->type->spelling), op_text(root).text, SPAN_ARG(wanted->spelling));
    else if (term_is_op(right))
        erase_gutted(&builder);
    else
        rewriter_forward(rewriter, root, value);
}
