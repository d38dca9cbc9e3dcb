#include "core/rewrite/rules/relayout.h"

#include "core/ops/commutation.h"
#include "core/ops/family.h"
#include "core/rewrite/rules/structured/structured.h"
#include "core/text/type_reader.h"

Op *moving_transpose_of(const Match *match, const Value *value, Perm *perm)
{
    Op *transpose = match_transpose_of(match, value, perm);
    return transpose && !perm_is_identity(perm) ? transpose : NULL;
}

bool operand_is_overwritten(const Op *op, size_t index)
{
    if (!op_has(op, HAS_DESTINATION) || index < linalg_input_count(op) ||
        op->def->family->adds_to_destination)
        return false;
    if (!op_describes(op, FIELD_ITERATOR_TYPES))
        return true;
    const Block *body = op_entry(op, 0);
    return index < body->argument_count && !body->arguments[index]->uses;
}

Verdict require_relayout(Match *match, const Op *op, PortRole role, const Perm *perm,
                         Relayout *plan)
{
    const char *why;
    if (!axes_described(op, &why) || !axes_plan(op, role, perm, plan, &why))
        return DECLINE(match, "%s has no other layout: %s", op_text(op).text, why);
    if (reduction_is_reordered(op, &plan->full) && !reduction_commutes(op))
        return DECLINE(match,
                       "the body of %s may not commute, and it would meet its elements in another "
                       "order",
                       op_text(op).text);
    for (size_t i = 0; i < op->operand_count; i++)
        if (axes_operand_role(op, i) != PORT_FIXED)
            REQUIRE(require_transposable(match, op_operand(op, i),
                                         relayout_perm(plan, axes_operand_role(op, i))));
    for (size_t i = 0; i < op->result_count; i++)
        if (axes_result_role(op, i) != PORT_FIXED)
            REQUIRE(require_transposable(match, &op->results[i],
                                         relayout_perm(plan, axes_result_role(op, i))));
    return VERDICT_MATCHED;
}

bool use_is_transpose_by(const Use *use, const Perm *perm)
{
    Perm own;
    return use == use->user->operands && use->user->result_count == 1 && !op_is_masked(use->user) &&
           !use->user->results[0].uses_unsure && exact_transpose_of(&use->user->results[0], &own) &&
           perm_equal(&own, perm);
}

static bool all_users_transpose(const Value *value, const Perm *perm)
{
    FOR_EACH_USE (use, value)
        if (!use_is_transpose_by(use, perm))
            return false;
    return true;
}

Verdict require_users_transpose(Match *match, const Value *value, const Perm *perm)
{
    if (all_users_transpose(value, perm))
        return VERDICT_MATCHED;
    match_describe_users(match, value);
    return DECLINE(match, ", and not all transpose it by %s, so it would be computed twice",
                   perm_text(perm).text);
}

static void move_slice_ranges(Draft *draft, const Perm *perm)
{
    Ints ranges[3];
    for (int i = 0; i < 3; i++) {
        op_ints(draft->model, (Field)(FIELD_START + i), &ranges[i]);
        ints_permute(&ranges[i], perm);
    }
    draft_set_slice_ranges(draft, &ranges[0], &ranges[1], &ranges[2]);
}

static void move_fields(Draft *draft, const Relayout *plan)
{
    const Perm *perm = &plan->full;
    if (op_has_slice_ranges(draft->model)) {
        move_slice_ranges(draft, perm);
        return;
    }
    size_t count;
    const Op *op = draft->model;
    const AxisField *fields = axes_fields(op, &count);
    for (const AxisField *field = fields; field < fields + count; field++) {
        Ints old;
        if (field->role == FIELD_MIXED_PER_AXIS || !op_ints(op, field->field, &old))
            continue;
        Ints moved = old;
        /* An extent of 0 may copy the operand's at the same place, which is about to change. If
         * that is dynamic it becomes the -1, of which there may be only one. */
        const bool copies = field->field == FIELD_NEW_SHAPE && ints_find(&old, 0) >= 0;
        for (int i = 0; copies && i < moved.count; i++)
            moved.at[i] = op->results[0].type->extents[i];
        if (axes_move_field(&moved, field->role,
                            field->role == FIELD_NAMES_PART_AXES ? &plan->part : perm) &&
            !ints_equal(&old, &moved))
            draft_set_ints(draft, field->field, &moved);
    }
}

static Value *move_operand(const Site *site, const Draft *draft, size_t index, const Perm *perm)
{
    enum { MOST_COMPARED = 16 };
    const Op *op = draft->model;
    Value *value = op_operand(op, index);
    /* As upstream's canonicalizer has it, even for a splat. */
    if (op_describes(op, FIELD_ADDED_AXES) && index == 0 && op_operand(site->style, 0)->op == op)
        return make_transpose(site, value, perm);
    Perm own;
    if (operand_is_overwritten(op, index) && !transposing_is_free(value) &&
        !exact_transpose_of(value, &own))
        return make_empty(site, value, perm);
    for (size_t i = 0; i < index && i < MOST_COMPARED; i++)
        if (op_operand(op, i) == value && axes_operand_role(op, i) == axes_operand_role(op, index))
            return draft->operands[i];
    return make_transposed(site, value, perm);
}

/* For an operand of lower rank, such as a bias, that is broadcast against the last axes. */
static Value *realign(const Site *site, Value *value, const Perm *perm)
{
    Ints shape;
    if (axes_realign(value->type, perm, &shape) != REALIGN_SHAPE)
        return value;
    const Type *type = type_with_shape(op_scope(site->before), value->type, &shape, 0);
    if (op_has(value->op, KEEPS_ORDER) && type_is_static(op_operand_type(value->op, 0)))
        value = op_operand(value->op, 0);
    if (type_equal(type, value->type))
        return value;
    Draft draft = draft_reshape(&(Site){site->rewriter, site->before, site->before}, value, type);
    return &draft_insert(&draft)->results[0];
}

void relayout_op(const Site *site, const Relayout *plan, const Op *hoisted)
{
    Op *op = site->before;
    Draft draft = draft_of(site->rewriter, op, op);
    for (size_t i = 0; i < op->operand_count; i++) {
        const Perm *perm = relayout_perm(plan, axes_operand_role(op, i));
        if (perm && !perm_is_identity(perm))
            draft.operands[i] = move_operand(site, &draft, i, perm);
        else if (!perm && op->def->family->lines_up && op->def->family->lines_up(op, i))
            draft.operands[i] = realign(site, op_operand(op, i), &plan->full);
    }
    const int first_index = axes_first_index_operand(op);
    for (int i = 0; first_index >= 0 && i < plan->full.rank; i++)
        draft.operands[first_index + i] = op_operand(op, (size_t)first_index + plan->full.axis[i]);
    move_fields(&draft, plan);
    draft_move_structure(&draft, plan);
    const Perm **perms = ARENA_NEW(&site->rewriter->scratch, const Perm *, op->result_count);
    for (size_t i = 0; i < op->result_count; i++)
        perms[i] = relayout_perm(plan, axes_result_role(op, i));
    replace_relaid(site, &draft, perms, hoisted);
}

static void cancel_transposes(Rewriter *rewriter, const Value *old, Value *moved, const Perm *perm)
{
    Op **users = ARENA_NEW(&rewriter->scratch, Op *, value_use_count(old));
    size_t count = 0;
    FOR_EACH_USE (use, old)
        if (use_is_transpose_by(use, perm))
            users[count++] = use->user;
    for (size_t i = 0; i < count; i++)
        rewriter_forward(rewriter, users[i], moved);
}

static bool moves(const Perm *perm)
{
    return perm && !perm_is_identity(perm);
}

/* A lone result's name stays with the value that its users see. */
static const Op *namesake_of_relaid(const Op *op, const Perm *perm, const Op *hoisted)
{
    if (op->result_count > 1 || !moves(perm))
        return op;
    return hoisted && all_users_transpose(&op->results[0], perm) ? namesake_of_pair(op, hoisted)
                                                                 : NULL;
}

void replace_relaid(const Site *site, Draft *draft, const Perm *const *perms, const Op *hoisted)
{
    Op *op = site->before;
    for (size_t i = 0; i < op->result_count; i++)
        if (moves(perms[i]))
            draft->results[i] = type_permuted(op_scope(op), draft->results[i], perms[i]);
    draft_move_shardings(draft, perms);
    const Op *namesake = namesake_of_relaid(op, perms[0], hoisted);
    const Op *relaid = draft_insert_as(draft, namesake);
    for (size_t i = 0; i < op->result_count; i++) {
        Value *old = &op->results[i];
        Value *value = &relaid->results[i];
        if (hoisted && perms[i])
            cancel_transposes(site->rewriter, old, value, perms[i]);
        if (moves(perms[i]) && namesake && !old->uses)
            continue;
        if (moves(perms[i])) {
            const Perm back = perm_inverse(perms[i]);
            Draft transpose = draft_transpose(site, value, &back, old->type, SPAN(""));
            value = &draft_insert_as(&transpose, namesake ? NULL : op)->results[0];
        }
        journal_replace(&site->rewriter->journal, old, value);
    }
    journal_erase(&site->rewriter->journal, op);
}
