/* Vectors that are made of less than themselves, and so can as well be made in another layout. */
#include "core/rewrite/rules/rules.h"
#include "core/text/type_reader.h"

static Verdict match_source(Match *match)
{
    return require_transpose_of(match, match->pattern->through);
}

static void rewrite_source(Rewriter *rewriter, const Match *match)
{
    const Op *source = match->other;
    const Type *from = source->results[0].type;
    const Type *to = match->root->results[0].type;
    Draft draft = draft_of(rewriter, source, match->root);
    draft.results[0] = to;
    for (size_t i = 0; i < source->operand_count; i++) {
        int64_t index[MAX_RANK] = {0};
        int64_t rest = (int64_t)i;
        for (int axis = to->rank; axis-- > 0; rest /= to->extents[axis])
            index[match->perm.axis[axis]] = rest % to->extents[axis];
        int64_t offset = 0;
        for (int axis = 0; axis < from->rank; axis++)
            offset = offset * from->extents[axis] + index[axis];
        draft.operands[i] = op_operand(source, (size_t)offset);
    }
    draft_replace(&draft);
}

const Rule merge_poison_rule = {"T(poison, p) -> poison", NULL, match_source, rewrite_source,
                                .depth = 1};

const Rule merge_from_elements_rule = {
    "T(from_elements(a, b, ...), p) -> from_elements, with the elements in the new order", NULL,
    match_source, rewrite_source, .depth = 1};

/* A transposed broadcast, by where its source's data goes. */
typedef struct Spread {
    Value *source;
    Op *broadcast;
    Ints axes; /* for each axis of the result: the source's non-unit axis there, or -1 */
} Spread;

static int64_t elements_after(const Type *type, int axis)
{
    int64_t count = 1;
    while (++axis < type->rank)
        if (__builtin_mul_overflow(count, type->extents[axis], &count))
            return -1;
    return count;
}

/* The axis of `cast` that is axis `axis` of `whole`, or -1 if the cast splits it or joins it. */
static int axis_after_cast(const Type *whole, int axis, const Type *cast)
{
    if (whole == cast)
        return axis;
    for (int i = 0; !whole->scalable && elements_after(whole, axis) > 0 && i < cast->rank; i++)
        if (cast->extents[i] == whole->extents[axis] &&
            elements_after(cast, i) == elements_after(whole, axis))
            return i;
    return -1;
}

static Verdict require_spread(Match *match, Spread *spread)
{
    const bool is_cast = match_is(match, op_operand(match->root, 0)->op, OP_RESHAPE);
    REQUIRE(require_transpose_of(match, is_cast ? OP_RESHAPE : OP_BROADCAST));
    spread->broadcast = is_cast ? op_operand(match->other, 0)->op : match->other;
    if (!match_is(match, spread->broadcast, OP_BROADCAST))
        return UNRELATED(match, "%s is not a shape_cast of a broadcast",
                         op_text(match->other).text);
    spread->source = op_operand(spread->broadcast, 0);
    const Type *source = spread->source->type;
    const Type *whole = spread->broadcast->results[0].type;
    for (spread->axes.count = 0; spread->axes.count < match->perm.rank;)
        spread->axes.at[spread->axes.count++] = -1;
    for (int axis = 0; axis < source->rank; axis++) {
        if (type_axis_is_unit(source, axis))
            continue;
        const int place = axis_after_cast(whole, whole->rank - source->rank + axis,
                                          match->other->results[0].type);
        if (place < 0)
            return DECLINE(match, "%s splits or joins axis %d of %s", op_text(match->other).text,
                           axis, value_text(spread->source).text);
        spread->axes.at[place] = axis;
    }
    ints_permute(&spread->axes, &match->perm);
    return VERDICT_MATCHED;
}

/* The source's axes with data, in the result's order, take the places that such axes have. */
static Perm source_order(const Spread *spread)
{
    const Type *source = spread->source->type;
    Perm order = perm_identity(source->rank);
    for (int i = 0, slot = 0; i < spread->axes.count; i++) {
        if (spread->axes.at[i] < 0)
            continue;
        while (type_axis_is_unit(source, slot))
            slot++;
        order.axis[slot++] = (uint8_t)spread->axes.at[i];
    }
    return order;
}

static Verdict match_merge_broadcast_cast(Match *match)
{
    Spread spread;
    REQUIRE(require_spread(match, &spread));
    const Perm order = source_order(&spread);
    if (perm_is_identity(&order))
        return VERDICT_MATCHED;
    return DECLINE(match, "the axes of %s would change order; vector.hoist-broadcast does that",
                   value_text(spread.source).text);
}

static Verdict match_hoist_broadcast(Match *match)
{
    Spread spread;
    REQUIRE(require_spread(match, &spread));
    const Perm order = source_order(&spread);
    if (perm_is_identity(&order))
        return UNRELATED(
            match,
            "the axes of %s keep their order, which is a case for vector.merge-broadcast-cast",
            value_text(spread.source).text);
    return VERDICT_MATCHED;
}

/* The source with unit axes where the broadcast has to add or stretch. */
static const Type *lined_up(const Scope *scope, const Spread *spread)
{
    const Type *source = spread->source->type;
    Ints shape = {0};
    uint64_t scalable = 0;
    for (int i = 0; i < spread->axes.count; i++) {
        const int64_t axis = spread->axes.at[i];
        if (axis >= 0)
            scalable |= (source->scalable >> axis & 1) << shape.count;
        if (axis >= 0 || shape.count)
            shape.at[shape.count++] = axis < 0 ? 1 : source->extents[axis];
    }
    return !shape.count && source->rank <= spread->axes.count
               ? source
               : type_with_shape(scope, source, &shape, scalable);
}

static void rewrite_spread(Rewriter *rewriter, const Match *match)
{
    Op *root = match->root;
    Match again = *match;
    Spread spread;
    if (require_spread(&again, &spread) != VERDICT_MATCHED)
        return;
    const Perm order = source_order(&spread);
    const Type *type = lined_up(op_scope(root), &spread);
    Value *value = make_transposed(&(Site){rewriter, root, root}, spread.source, &order);
    if (!type_equal(type, value->type)) {
        Draft cast = draft_from_recipe(rewriter, root,
                                       &(Recipe){root, "shape_cast", {value}, .result = type});
        value = &draft_insert(&cast)->results[0];
    }
    Draft draft = draft_of(rewriter, spread.broadcast, root);
    draft.operands[0] = value;
    draft.results[0] = root->results[0].type;
    draft_replace(&draft);
}

const Rule merge_broadcast_cast_rule = {
    "T(broadcast(x), p) or T(shape_cast(broadcast(x)), p) -> broadcast(shape_cast(x))",
    "the non-unit axes of x would change order, or the shape_cast splits or joins one",
    match_merge_broadcast_cast, rewrite_spread, .depth = 2};

const Rule hoist_vector_broadcast_rule = {
    "T(broadcast(x), p) or T(shape_cast(broadcast(x)), p) -> broadcast(shape_cast(T(x, q)))",
    "the shape_cast splits or joins a non-unit axis of x",
    match_hoist_broadcast,
    rewrite_spread,
    TRAIT_HOISTS,
    .depth = 2};
