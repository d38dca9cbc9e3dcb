/* A pack or an unpack orders its axes as it likes, but for keeping the tiles' axes last. */
#include "core/ops/layouts/tiling.h"
#include "core/rewrite/rules/structured/structured.h"

static Op *tiling_op(const Match *match)
{
    return op_is_transpose(match->root) ? match->other : match->root;
}

/* The op's tiling once it reads the transpose's source, or writes the transpose's result. */
static bool merged_tiling(const Match *match, Tiling *tiling)
{
    const bool at_result = op_is_transpose(match->root);
    const Perm perm = at_result ? match->perm : perm_inverse(&match->perm);
    tiling_read(tiling_op(match), tiling);
    if ((tiling->packed == tiling->destination) == at_result)
        return tiling_permute_packed(tiling, &perm);
    tiling_permute_plain(tiling, &perm);
    return true;
}

static Verdict match_merge_pack(Match *match)
{
    if (op_is_transpose(match->root)) {
        REQUIRE(require_transpose_of(match, match->pattern->through));
        REQUIRE(require_only_user(match));
        REQUIRE(require_annotations_follow(match, match->other, RESTATE_IN_PARTS));
    } else {
        REQUIRE(require_transposed_operand(match, 0));
    }
    Tiling tiling;
    if (!tiling_op(match)->result_count)
        return DECLINE(match, "%s works on buffers", op_text(match->root).text);
    if (merged_tiling(match, &tiling))
        return VERDICT_MATCHED;
    return DECLINE(match, "%s mixes the %d outer axes of %s with those of its tiles",
                   perm_text(&match->perm).text, tiling.outer.rank, op_text(tiling_op(match)).text);
}

static void rewrite_merge_pack(Rewriter *rewriter, const Match *match)
{
    const Op *op = tiling_op(match);
    Tiling tiling;
    merged_tiling(match, &tiling);
    const Span attributes = spell_attributes(
        rewriter, op, STRUCTURE_KEYS "|outer_dims_perm|inner_dims_pos|static_inner_tiles");
    Value **operands = ARENA_NEW(&rewriter->scratch, Value *, op->operand_count);
    size_t count = 0;
    operands[count++] = op_operand(match->other, 0);
    Buffer *text = rewriter_text(rewriter);
    buffer_printf(text, "%s %%", op->def->name);
    if (tiling.padding >= 0) {
        operands[count] = op_operand(op, (size_t)tiling.padding);
        buffer_printf(text, " padding_value(%% : %.*s)", SPAN_ARG(operands[count]->type->spelling));
        count++;
    }
    Span old;
    if (!perm_is_identity(&tiling.outer) || op_field(op, FIELD_PERMUTATION, &old))
        buffer_printf(text, " outer_dims_perm = %s", perm_text(&tiling.outer).text);
    buffer_add_text(text, " inner_dims_pos = [");
    ints_print(text, &tiling.tiled);
    buffer_add_text(text, "] inner_tiles = [");
    for (int i = 0; i < tiling.tiled.count; i++) {
        buffer_add_text(text, i ? ", " : "");
        if (mixed_list_value(op, &tiling.tiles, i)) {
            operands[count++] = mixed_list_value(op, &tiling.tiles, i);
            buffer_add_char(text, '%');
        } else {
            buffer_add_int(text, tiling.tiles.numbers.at[i]);
        }
    }
    /* A destination gives only a shape, so a transpose's serves as well. */
    operands[count] = op_operand(match->root, op == match->root ? tiling.destination : 1);
    buffer_printf(text, "] into %%%s%.*s%s : %.*s -> %.*s%.*s", attributes.length ? " {" : "",
                  SPAN_ARG(attributes), attributes.length ? "}" : "",
                  SPAN_ARG(operands[0]->type->spelling), SPAN_ARG(operands[count]->type->spelling),
                  SPAN_ARG(op_location(op)));
    Draft draft =
        draft_from_text(rewriter, match->root, rewriter_keep(rewriter), operands, count + 1);
    draft_replace(&draft);
}

const Rule merge_pack_rule = {
    "pack(T(x, p)) -> pack(x), where each axis number d becomes p[d]; T(pack(x), p) -> pack(x), "
    "with its outer axes and its tiles reordered",
    "for the result: the pack has other users; p mixes outer axes with those of the tiles",
    match_merge_pack, rewrite_merge_pack, .depth = 1};

const Rule merge_unpack_rule = {
    "unpack(T(x, p)) -> unpack(x), with its outer axes and its tiles reordered; T(unpack(x), p) -> "
    "unpack(x), where each axis number d becomes inv(p)[d]",
    "p mixes outer axes with those of the tiles; for the result: the unpack has other users",
    match_merge_pack, rewrite_merge_pack, .depth = 1};
