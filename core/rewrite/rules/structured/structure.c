/* The part of restating an op in another layout that lists of numbers do not cover. */
#include "core/ops/layouts/box.h"
#include "core/ops/layouts/named_loops.h"
#include "core/ops/layouts/reassociation.h"
#include "core/rewrite/rules/structured/structured.h"
#include "core/text/lexer.h"

/* The holes for operands stay where they are in the text, and the numbers move around them. */
static void respell_between_operands(Draft *draft, Span site, const MixedList *old,
                                     const Ints *numbers)
{
    const Op *op = draft->model;
    const char *from = site.data;
    buffer_add_char(rewriter_text(draft->rewriter), '[');
    for (int i = 0, hole = 0; i < numbers->count; i++) {
        buffer_add_text(&draft->rewriter->text, i ? ", " : "");
        if (numbers->at[i] != MIXED_OPERAND) {
            buffer_add_int(&draft->rewriter->text, numbers->at[i]);
            continue;
        }
        while (old->numbers.at[hole] != MIXED_OPERAND)
            hole++;
        const Use *use = &op->operands[old->operand[hole++]];
        draft_splice(draft, span_between(from, op->text + use->at), rewriter_keep(draft->rewriter));
        from = op->text + use->at + use->length;
        rewriter_text(draft->rewriter);
    }
    buffer_add_char(&draft->rewriter->text, ']');
    draft_splice(draft, span_between(from, span_end(site)), rewriter_keep(draft->rewriter));
}

/* A list may be of the leading axes only, which `perm` then keeps first. */
static void move_mixed_list(Draft *draft, Field field, const Perm *perm)
{
    const Op *op = draft->model;
    MixedList old;
    if (!(field == FIELD_START ? position_read(op, &old) : mixed_list_read(op, field, &old)))
        return;
    Ints numbers = old.numbers;
    for (int i = 0, hole = 0; i < numbers.count; i++) {
        numbers.at[i] = old.numbers.at[perm->axis[i]];
        if (numbers.at[i] != MIXED_OPERAND)
            continue;
        while (old.numbers.at[hole] != MIXED_OPERAND)
            hole++;
        draft->operands[old.operand[hole++]] = mixed_list_value(op, &old, perm->axis[i]);
    }
    Span site;
    if (ints_equal(&numbers, &old.numbers) || !op_field_site(op, field, &site))
        return;
    if (op->generic)
        draft_set_ints(draft, field, &numbers);
    else
        respell_between_operands(draft, site, &old, &numbers);
}

static void move_groups(Draft *draft, const Relayout *plan)
{
    Ints groups;
    reassociation_in_layout(draft->model, plan, &groups);
    reassociation_print(rewriter_text(draft->rewriter), &groups);
    draft_set_text(draft, FIELD_REASSOCIATION, rewriter_keep(draft->rewriter));
}

static void move_loops(Draft *draft, const Relayout *plan)
{
    const Op *op = draft->model;
    const Perm **perms = ARENA_NEW(&draft->rewriter->scratch, const Perm *, op->operand_count);
    for (size_t i = 0; i < op->operand_count; i++)
        perms[i] = relayout_perm(plan, axes_operand_role(op, i));
    draft_renumber_loops(draft, &plan->full, perms);
}

/* Earlier releases keep the maps that they have worked out, and would go on using them. */
static void drop_remembered_maps(Draft *draft)
{
    const char *const key = "linalg.memoized_indexing_maps";
    Span maps;
    if (!op_attribute(draft->model, key, &maps))
        return;
    const Span text = op_text_after_name(draft->model);
    const char *from = span_find(text, key);
    const char *to = skip_trivia(span_end(maps), span_end(text));
    if (!from || !span_holds(text, maps))
        return;
    if (*to == ',')
        to = skip_trivia(to + 1, span_end(text));
    else
        while (from[-1] == ',' || is_white(from[-1]))
            from--;
    draft_splice(draft, span_between(from, to), SPAN(""));
}

static void move_windows(Draft *draft, const Relayout *plan)
{
    const Op *op = draft->model;
    const OpDef *def = named_window_in_layout(op, &plan->full, &plan->part);
    const Perm order = named_window_order(op, &plan->full);
    static const Field fields[] = {FIELD_WINDOW_STRIDES, FIELD_WINDOW_DILATIONS};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        Ints old;
        if (!op_ints(op, fields[i], &old) || old.count != order.rank)
            continue;
        Ints moved = old;
        ints_permute(&moved, &order);
        if (!ints_equal(&moved, &old))
            draft_set_ints(draft, fields[i], &moved);
    }
    drop_remembered_maps(draft);
    if (def != op->def)
        draft_rename(draft, def);
}

void draft_move_structure(Draft *draft, const Relayout *plan)
{
    const Op *op = draft->model;
    size_t count;
    const AxisField *fields = axes_fields(op, &count);
    for (size_t i = 0; i < count; i++)
        if (fields[i].role == FIELD_MIXED_PER_AXIS)
            move_mixed_list(draft, fields[i].field, &plan->full);
    if (op_describes(op, FIELD_REASSOCIATION))
        move_groups(draft, plan);
    else if (op_describes(op, FIELD_ITERATOR_TYPES))
        move_loops(draft, plan);
    else if (op_has_named_loops(op))
        move_windows(draft, plan);
}
