/* The other ops of linalg and the tensor dialect that can take a transpose in, or stand for one. */
#include "core/ops/layouts/loop_order.h"
#include "core/ops/layouts/named_loops.h"
#include "core/ops/layouts/reassociation.h"
#include "core/rewrite/rules/relayout.h"
#include "core/rewrite/rules/structured/structured.h"
#include "core/text/type_reader.h"

bool broadcast_absorbs_transpose(const Value *value)
{
    const Op *op = value->op;
    if (op_has(op, HAS_DESTINATION) && op_describes(op, FIELD_ADDED_AXES))
        return op_operand_type(op, 0)->rank < 2;
    return op_kind(op) == OP_GENERIC && op->result_count == 1 && generic_only_broadcasts(op) &&
           value_use_count(value) == 1 &&
           transposing_is_free(op_operand(op, op->operand_count - 1));
}

Verdict require_free_to_transpose(Match *match, const Value *initial)
{
    Perm own;
    if (!transposing_is_free(initial) && !exact_transpose_of(initial, &own) &&
        !broadcast_absorbs_transpose(initial))
        return DECLINE(match, "its initial value %s would need a transpose of its own",
                       value_text(initial).text);
    return require_transposable(match, initial, &match->perm);
}

static Verdict match_merge_fill(Match *match)
{
    return require_transposed_result(match);
}

static void rewrite_merge_fill(Rewriter *rewriter, const Match *match)
{
    Draft draft = draft_fill(rewriter, match->root, match->other, op_operand(match->root, 1));
    draft_move_shardings(&draft, &(const Perm *){&match->perm});
    draft_replace(&draft);
}

const Rule merge_fill_rule = {"T(fill(v), p) -> fill(v)", NULL, match_merge_fill,
                              rewrite_merge_fill, .depth = 1};

static Verdict match_merge_broadcast(Match *match)
{
    REQUIRE(require_transposed_result(match));
    REQUIRE(require_annotations_follow(match, match->other, RESTATE_IN_PARTS));
    Relayout plan;
    axes_plan(match->other, PORT_FULL, &match->perm, &plan, NULL);
    if (perm_is_identity(&plan.part))
        return VERDICT_MATCHED;
    return DECLINE(match, "the axes of %s would change order; linalg.hoist-broadcast does that",
                   value_text(op_operand(match->other, 0)).text);
}

/* It costs no more than the transpose, so other users are no obstacle. */
static void rewrite_merge_broadcast(Rewriter *rewriter, const Match *match)
{
    Value *const operands[] = {op_operand(match->other, 0), op_operand(match->root, 1)};
    Ints added;
    op_ints(match->other, FIELD_ADDED_AXES, &added);
    axes_move_field(&added, FIELD_NAMES_AXES, &match->perm);
    const Span list = spell_list(rewriter, &added);
    const Span others = spell_attributes(rewriter, match->other, STRUCTURE_KEYS "|dimensions");
    const Span text = rewriter_printf(
        rewriter, "linalg.broadcast ins(%% : %.*s) outs(%% : %.*s) dimensions = %.*s%s%.*s%s%.*s",
        SPAN_ARG(operands[0]->type->spelling), SPAN_ARG(operands[1]->type->spelling),
        SPAN_ARG(list), others.length ? " {" : "", SPAN_ARG(others), others.length ? "}" : "",
        SPAN_ARG(op_location(match->other)));
    Draft draft = draft_from_text(rewriter, match->root, text, operands, COUNT_OF(operands));
    draft_replace(&draft);
}

const Rule merge_linalg_broadcast_rule = {"T(broadcast(x), p) -> broadcast(x)",
                                          "the axes of x would change order", match_merge_broadcast,
                                          rewrite_merge_broadcast, .depth = 1};

static Verdict match_filter(Match *match, Relayout *plan)
{
    REQUIRE(require_transposed_operand(match, RIGHT_TERM));
    if (!match->root->result_count)
        return DECLINE(match, "%s works on buffers", op_text(match->root).text);
    const Perm inverse = perm_inverse(&match->perm);
    return require_relayout(match, match->root, PORT_PART, &inverse, plan);
}

static Verdict match_conv_filter(Match *match)
{
    Relayout plan;
    REQUIRE(match_filter(match, &plan));
    if (perm_is_identity(&match->perm))
        return UNRELATED(match, "%s is the identity", op_text(match->other).text);
    return require_exact_type(match, match->other);
}

static void rewrite_conv_filter(Rewriter *rewriter, const Match *match)
{
    Match again = *match;
    Relayout plan;
    match_filter(&again, &plan);
    relayout_op(&(Site){rewriter, match->root, match->other}, &plan, NULL);
}

const Rule conv_filter_rule = {
    "conv(x, T(w, p)) -> conv(x, w), as the op for that layout of filter", "there is no such op",
    match_conv_filter, rewrite_conv_filter, .depth = 1};

static Verdict match_merge_dim(Match *match)
{
    REQUIRE(require_transposed_operand(match, 0));
    int64_t axis;
    if (!op_int(match->root, FIELD_AXIS, &axis) || axis < 0 || axis >= match->perm.rank)
        return DECLINE(match, "%s is not a constant axis",
                       value_text(op_operand(match->root, 1)).text);
    match->index = match->perm.axis[axis];
    return VERDICT_MATCHED;
}

static void rewrite_merge_dim(Rewriter *rewriter, const Match *match)
{
    Value *axis = make_index(rewriter, match->root, (int64_t)match->index);
    Draft draft = draft_of(rewriter, match->root, match->root);
    draft.operands[0] = op_operand(match->other, 0);
    draft.operands[1] = axis;
    draft_replace(&draft);
}

const Rule merge_dim_rule = {"dim(T(x, p), d) -> dim(x, p[d])", "d is not constant",
                             match_merge_dim, rewrite_merge_dim, .depth = 1};

static Verdict match_to_regrouping(Match *match)
{
    const Op *root = match->root;
    REQUIRE(require_permutation(match, root, &match->perm));
    if (perm_is_identity(&match->perm))
        return UNRELATED(match, "%s changes nothing, which is a case for the identity fold",
                         op_text(root).text);
    const Type *operand = op_operand_type(root, 0);
    REQUIRE(require_order_kept(match, operand, &match->perm));
    if (operand->encoding.length || root->results[0].type->encoding.length ||
        operand->element->quantized_axis >= 0)
        return DECLINE(match, "a reshape cannot move the encoding or quantization of %s",
                       op_text(root).text);
    return VERDICT_MATCHED;
}

/* Each unit axis joins the axis before it. `narrow` gets the other extents. */
static Span spell_unit_groups(Rewriter *rewriter, const Type *wide, Ints *narrow)
{
    Ints groups = {.count = wide->rank};
    narrow->count = 0;
    for (int axis = 0; axis < wide->rank; axis++) {
        if (wide->extents[axis] != 1)
            narrow->at[narrow->count++] = wide->extents[axis];
        groups.at[axis] = narrow->count ? narrow->count - 1 : 0;
    }
    groups.count = narrow->count ? groups.count : 0;
    reassociation_print(rewriter_text(rewriter), &groups);
    return rewriter_keep(rewriter);
}

static void rewrite_to_regrouping(Rewriter *rewriter, const Match *match)
{
    Op *root = match->root;
    const Site site = {rewriter, root, root};
    Value *operands[1 + MAX_RANK] = {op_operand(root, 0)};
    const Type *from = operands[0]->type;
    const Type *to = root->results[0].type;
    if (type_equal(from, to)) {
        rewriter_forward(rewriter, root, operands[0]);
        return;
    }
    const bool gives_shape = releases_of(root).most > 18;
    size_t count = 1;
    for (int axis = 0; gives_shape && axis < to->rank; axis++)
        if (to->extents[axis] == DYNAMIC_EXTENT)
            operands[count++] = make_extent(&site, op_operand(root, 1), axis);
    Ints shape;
    Span groups = spell_unit_groups(rewriter, from, &shape);
    const Type *narrow = type_with_shape(op_scope(root), from, &shape, 0);
    const Span collapse = rewriter_printf(
        rewriter, "tensor.collapse_shape %% %.*s : %.*s into %.*s%.*s", SPAN_ARG(groups),
        SPAN_ARG(from->spelling), SPAN_ARG(narrow->spelling), SPAN_ARG(op_location(root)));
    Draft draft = draft_from_text(rewriter, root, collapse, operands, 1);
    operands[0] = &draft_insert(&draft)->results[0];
    groups = spell_unit_groups(rewriter, to, &shape);
    Buffer *text = rewriter_text(rewriter);
    buffer_printf(text, "tensor.expand_shape %% %.*s", SPAN_ARG(groups));
    for (int axis = 0; gives_shape && axis < to->rank; axis++) {
        buffer_add_text(text, axis ? ", " : " output_shape [");
        if (to->extents[axis] == DYNAMIC_EXTENT)
            buffer_add_char(text, '%');
        else
            buffer_add_int(text, to->extents[axis]);
    }
    buffer_printf(text, "%s : %.*s into %.*s%.*s", gives_shape ? "]" : "",
                  SPAN_ARG(narrow->spelling), SPAN_ARG(to->spelling), SPAN_ARG(op_location(root)));
    draft = draft_from_text(rewriter, root, rewriter_keep(rewriter), operands, count);
    draft_replace(&draft);
}

const Rule to_regrouping_rule = {
    "T(x, p) -> expand_shape(collapse_shape(x)), when the non-unit axes keep their order",
    "non-unit axes change order", match_to_regrouping, rewrite_to_regrouping, .depth = 0};
