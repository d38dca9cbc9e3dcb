/* The patterns that gather a multiplication, a sum and broadcasts into one vector.contract. */
#include "core/ops/fields/signature.h"
#include "core/rewrite/rules/rules.h"
#include "core/text/lexer.h"
#include "core/text/type_reader.h"

static Span spell_iterators(Rewriter *rewriter, const Ints *is_reduction, bool as_strings)
{
    Buffer *text = rewriter_text(rewriter);
    buffer_add_char(text, '[');
    for (int i = 0; i < is_reduction->count; i++)
        buffer_printf(text, as_strings ? "%s\"%s\"" : "%s#vector.iterator_type<%s>", i ? ", " : "",
                      is_reduction->at[i] ? "reduction" : "parallel");
    buffer_add_char(text, ']');
    return rewriter_keep(rewriter);
}

static Verdict match_reduction_to_contract(Match *match)
{
    const Op *root = match->root;
    match->other = op_operand(root, 0)->op;
    if (!op_is_elementwise(match->other) ||
        !span_is_any(span_of(match->other->def->name), "arith.mulf|arith.muli"))
        return UNRELATED(match, "its operand %s is not a product",
                         value_text(op_operand(root, 0)).text);
    Span kind;
    if (!op_field(root, FIELD_KIND, &kind) || !span_is(span_trim(group_contents(kind)), "add"))
        return DECLINE(match, "%s is not a sum", op_text(root).text);
    Ints axes;
    if (root->operand_count < 2 || !op_ints(root, FIELD_DIMENSIONS, &axes) || !axes.count)
        return DECLINE(match, "%s has no accumulator, or reduces no axis", op_text(root).text);
    return VERDICT_MATCHED;
}

static void rewrite_reduction_to_contract(Rewriter *rewriter, const Match *match)
{
    Op *root = match->root;
    const Type *source = op_operand_type(root, 0);
    Ints reduced;
    op_ints(root, FIELD_DIMENSIONS, &reduced);
    Ints all = {0};
    Ints kept = {0};
    Ints is_reduction = {0};
    for (int axis = 0; axis < source->rank; axis++) {
        all.at[all.count++] = axis;
        is_reduction.at[is_reduction.count++] = ints_find(&reduced, axis) >= 0;
        if (!is_reduction.at[axis])
            kept.at[kept.count++] = axis;
    }
    const Span whole = spell_map(rewriter, source->rank, &all);
    const Span part = spell_map(rewriter, source->rank, &kept);
    const Span iterators = spell_iterators(rewriter, &is_reduction, true);
    const Span others = spell_attributes(rewriter, root, "kind|reduction_dims");
    const Span text = rewriter_printf(
        rewriter,
        "vector.contract {indexing_maps = [%.*s, %.*s, %.*s], iterator_types = %.*s, kind = "
        "#vector.kind<add>} %%, %%, %%%s%.*s%s : %.*s, %.*s into %.*s%.*s",
        SPAN_ARG(whole), SPAN_ARG(whole), SPAN_ARG(part), SPAN_ARG(iterators),
        others.length ? " {" : "", SPAN_ARG(others), others.length ? "}" : "",
        SPAN_ARG(source->spelling), SPAN_ARG(source->spelling),
        SPAN_ARG(root->results[0].type->spelling), SPAN_ARG(op_location(root)));
    Value *const operands[] = {op_operand(match->other, 0), op_operand(match->other, 1),
                               op_operand(root, 1)};
    Draft draft = draft_from_text(rewriter, root, text, operands, COUNT_OF(operands));
    draft_replace(&draft);
}

const Rule reduction_to_contract_rule = {
    "multi_reduction<add>(mul(a, b), acc) -> contract(a, b, acc)", "the reduction is not a sum",
    match_reduction_to_contract, rewrite_reduction_to_contract, .depth = 1};

/* A contraction without the leading axes that broadcasts gave its operands. */
typedef struct Narrowed {
    Value *operands[2];
    Ints maps[3];
    Ints is_reduction;
    Ints kept_loops; /* the old number of each loop that is still in use */
} Narrowed;

static bool is_broadcast(const Match *match, const Value *value)
{
    return match_is(match, value->op, OP_BROADCAST);
}

/* How many leading axes can go. A sum over copies is a multiple, so those axes must stay. */
static int removable_axes(const Match *match, const Value *operand, const Ints *map,
                          const Ints *is_reduction)
{
    if (!is_broadcast(match, operand))
        return 0;
    const Type *source = op_operand_type(operand->op, 0);
    const Type *result = operand->type;
    const int added = result->rank - source->rank;
    if (source->kind != TYPE_VECTOR)
        return 0;
    for (int axis = 0; axis < result->rank; axis++)
        if (axis < added
                ? is_reduction->at[map->at[axis]] && !type_axis_is_unit(result, axis)
                : result->extents[axis] != source->extents[axis - added] ||
                      (result->scalable >> axis & 1) != (source->scalable >> (axis - added) & 1))
            return 0;
    return added;
}

static void drop_unused_loops(Narrowed *narrowed)
{
    Ints *kept = &narrowed->kept_loops;
    kept->count = 0;
    for (int loop = 0; loop < narrowed->is_reduction.count; loop++)
        if (ints_find(&narrowed->maps[0], loop) >= 0 || ints_find(&narrowed->maps[1], loop) >= 0 ||
            ints_find(&narrowed->maps[2], loop) >= 0) {
            narrowed->is_reduction.at[kept->count] = narrowed->is_reduction.at[loop];
            kept->at[kept->count++] = loop;
        }
    narrowed->is_reduction.count = kept->count;
    for (Ints *map = narrowed->maps; map < narrowed->maps + 3; map++)
        for (int i = 0; i < map->count; i++)
            map->at[i] = ints_find(kept, map->at[i]);
}

/* False if neither operand loses an axis. */
static bool narrow(const Match *match, Narrowed *narrowed)
{
    const Op *contract = match->root;
    iterator_types_read(contract, &narrowed->is_reduction);
    bool changed = false;
    for (size_t i = 0; i < 3; i++) {
        AffineMap map;
        indexing_map_read(contract, i, &map);
        Value *operand = op_operand(contract, i);
        const int removed =
            i < 2 ? removable_axes(match, operand, &map.results, &narrowed->is_reduction) : 0;
        if (i < 2)
            narrowed->operands[i] = removed ? op_operand(operand->op, 0) : operand;
        narrowed->maps[i].count = map.results.count - removed;
        memcpy(narrowed->maps[i].at, map.results.at + removed,
               (size_t)narrowed->maps[i].count * sizeof(int64_t));
        changed |= removed > 0;
    }
    drop_unused_loops(narrowed);
    return changed;
}

static const Type *mask_type(const Op *mask)
{
    const Signature *signature = op_signature(mask);
    return signature && signature->count && mask->operand_count ? signature->slots[0].type : NULL;
}

static Verdict match_contract_broadcast(Match *match)
{
    const Op *contract = match->root;
    if (!is_broadcast(match, op_operand(contract, 0)) &&
        !is_broadcast(match, op_operand(contract, 1)))
        return UNRELATED(match, "neither operand is a broadcast");
    REQUIRE(require_no_mask_operands(match, contract));
    Narrowed narrowed;
    if (!narrow(match, &narrowed))
        return DECLINE(match, "the broadcast does more than add leading axes that are not summed");
    bool contracts = false;
    for (int loop = 0; loop < narrowed.kept_loops.count; loop++) {
        const int users =
            (ints_find(&narrowed.maps[0], loop) >= 0) + (ints_find(&narrowed.maps[1], loop) >= 0);
        if (!users)
            return DECLINE(match, "the result would have an axis that neither operand has");
        if (users == 1 && narrowed.is_reduction.at[loop])
            return DECLINE(match, "only one operand would have an axis that is summed over");
        contracts |= users == 2 && narrowed.is_reduction.at[loop];
    }
    if (!contracts)
        return DECLINE(match, "no axis would be left to contract");
    if (op_is_masked(contract) && !mask_type(op_parent(contract)))
        return DECLINE(match, "the type of its mask is not known");
    return VERDICT_MATCHED;
}

/* The mask has an axis for each loop, and the loops that went have extent 1. */
static void narrow_mask(Rewriter *rewriter, Op *mask, const Ints *kept_loops)
{
    const Type *wide = mask_type(mask);
    Ints shape = {.count = kept_loops->count};
    uint64_t scalable = 0;
    for (int i = 0; i < shape.count && kept_loops->at[i] < wide->rank; i++) {
        shape.at[i] = wide->extents[kept_loops->at[i]];
        scalable |= (wide->scalable >> kept_loops->at[i] & 1) << i;
    }
    const Span type = type_with_shape(op_scope(mask), wide, &shape, scalable)->spelling;
    const Span text = rewriter_printf(rewriter, "vector.shape_cast %% : %.*s to %.*s",
                                      SPAN_ARG(wide->spelling), SPAN_ARG(type));
    Draft cast = draft_from_text(rewriter, mask, text, &mask->operands[0].value, 1);
    Value *narrow_value = &draft_insert(&cast)->results[0];

    const Signature *signature = op_signature(mask);
    Draft draft = draft_of(rewriter, mask, mask);
    draft.operands[0] = narrow_value;
    draft_splice(&draft,
                 (Span){signature_origin(mask, signature) + signature->slots[0].at,
                        signature->slots[0].length},
                 type);
    draft_replace(&draft);
}

static void rewrite_contract_broadcast(Rewriter *rewriter, const Match *match)
{
    Op *contract = match->root;
    Narrowed narrowed;
    narrow(match, &narrowed);
    Ints old_loops;
    iterator_types_read(contract, &old_loops);
    const bool drops_loops = narrowed.kept_loops.count < old_loops.count;
    Draft draft = draft_of(rewriter, contract, contract);
    Span maps[3] = {0};
    for (size_t i = 0; i < 3; i++) {
        if (i < 2)
            draft.operands[i] = narrowed.operands[i];
        if (drops_loops || draft.operands[i] != op_operand(contract, i))
            maps[i] = spell_map(rewriter, narrowed.kept_loops.count, &narrowed.maps[i]);
    }
    draft_set_indexing_maps(&draft, maps);
    Span old;
    if (drops_loops && op_field(contract, FIELD_ITERATOR_TYPES, &old))
        draft_set_text(&draft, FIELD_ITERATOR_TYPES,
                       spell_iterators(rewriter, &narrowed.is_reduction, span_find(old, "\"")));
    const Op *made = draft_replace(&draft);
    if (drops_loops && op_is_masked(made))
        narrow_mask(rewriter, op_parent(made), &narrowed.kept_loops);
}

const Rule contract_broadcast_rule = {
    "contract(broadcast(a), b, acc) -> contract(a, b, acc), without the added axes in the map",
    "the broadcast stretches an axis, or adds one that is summed; the result or the sum needs the "
    "added axes",
    match_contract_broadcast,
    rewrite_contract_broadcast,
    TRAIT_WORKS_MASKED,
    .depth = 1};

static Verdict match_cast_broadcast(Match *match)
{
    const Op *root = match->root;
    if (!op_has(root, CONVERTS) || root->def->types != TYPES_CAST)
        return UNRELATED(match, "%s is not a cast", op_text(root).text);
    match->other = op_operand(root, 0)->op;
    if (!match_is_through(match, match->other))
        return UNRELATED(match, "its operand %s is not a broadcast",
                         value_text(op_operand(root, 0)).text);
    return VERDICT_MATCHED;
}

static void rewrite_cast_broadcast(Rewriter *rewriter, const Match *match)
{
    Op *root = match->root;
    const Type *result = root->results[0].type;
    Draft cast = draft_of(rewriter, root, root);
    cast.operands[0] = op_operand(match->other, 0);
    cast.results[0] = type_with_element(op_scope(root), cast.operands[0]->type, result->element);
    Value *value = &draft_insert(&cast)->results[0];
    Draft broadcast = draft_of(rewriter, match->other, root);
    broadcast.operands[0] = value;
    broadcast.results[0] = result;
    draft_replace(&broadcast);
}

const Rule cast_broadcast_rule = {"cast(broadcast(x)) -> broadcast(cast(x))", NULL,
                                  match_cast_broadcast, rewrite_cast_broadcast, .depth = 1};
