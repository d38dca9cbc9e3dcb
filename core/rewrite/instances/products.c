/* Sketches of the ops that sum products, whose fields give each axis of each operand a role. */
#include "core/rewrite/instances/families.h"

/* As a product of matrices with batch axes; any other formula is met with equal extents. */
bool sketch_product(Sketcher *sketcher, Sketch *op)
{
    const int rank = op->shape.rank;
    sketch_add_operands(sketcher, op, op->def->least_operands);
    if (rank >= 2)
        op->operands[0].shape.at[rank - 1] = op->operands[1].shape.at[rank - 2] =
            sketch_extent(sketcher);
    return true;
}

/* One side's keys. `places` gets the axes of the two that have a letter, then the spatial ones. */
static bool set_conv_side(Sketcher *sketcher, Sketch *op, ConvSide side, Ints *places)
{
    Ints vacant = axes_below(op->shape.rank), axes;
    for (int part = 0; part < CONV_KEY_COUNT; part++) {
        const int role = conv_keys[part].role;
        if (conv_keys[part].side != side)
            continue;
        if (!set_axis_list(sketcher, op, rule_field_conv_key(part), role ? 1 : op->shape.rank - 2,
                           &vacant, &axes))
            return false;
        const int first = !role ? 2 : role == ROLE_FEATURE || role == ROLE_KERNEL_INPUT;
        memcpy(&places->at[first], axes.at, axes.count * sizeof *axes.at);
    }
    return true;
}

/* The padding keeps the input's spatial extents, so that the shape that is wanted comes out. */
bool sketch_convolution(Sketcher *sketcher, Sketch *op)
{
    static const Field steps[] = {FIELD_WINDOW_STRIDES, FIELD_BASE_DILATIONS,
                                  FIELD_WINDOW_DILATIONS};
    const int rank = op->shape.rank;
    Ints places[CONV_SIDES], padding = {0};
    sketch_add_operands(sketcher, op, 2);
    for (int side = 0; side < CONV_SIDES; side++)
        if (rank < 3 || !op_def_source(op->def, FIELD_PADDING) ||
            !set_conv_side(sketcher, op, (ConvSide)side, &places[side]))
            return false;
    int64_t *const input = op->operands[0].shape.at, *const kernel = op->operands[1].shape.at;
    for (int i = 0; i < rank; i++) {
        const int64_t result = op->shape.at[places[CONV_OUTPUT].at[i]];
        const int64_t own = sketch_extent(sketcher);
        input[places[CONV_INPUT].at[i]] = i == 1 ? own : result;
        kernel[places[CONV_KERNEL].at[i]] = i ? own : op->shape.at[places[CONV_OUTPUT].at[1]];
        if (i < 2)
            continue;
        padding.at[padding.count] = (i % 2) * (own - 1);
        padding.at[padding.count + 1] = own - 1 - padding.at[padding.count];
        padding.count += 2;
    }
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        const bool varies = sketch_mentions(op, rule_field_numbers(steps[i]));
        Ints numbers = distinct_numbers(sketcher, rank - 2, 1);
        for (int k = 0; !varies && k < numbers.count; k++)
            numbers.at[k] = 1;
        if (!sketch_set(sketcher, op, rule_field_numbers(steps[i]), &numbers))
            return false;
    }
    return sketch_set(sketcher, op, rule_field_numbers(FIELD_PADDING), &padding);
}

/* How many axes of each role a product has. */
typedef struct Roles {
    int batch, free[2], summed;
} Roles;

static bool choose_roles(Sketcher *sketcher, int rank, int most_summed, Roles *roles)
{
    roles->batch = choose(sketcher->chooser, CHOICE_PERMUTATION, rank + 1);
    roles->free[0] = choose(sketcher->chooser, CHOICE_PERMUTATION, rank - roles->batch + 1);
    roles->free[1] = rank - roles->batch - roles->free[0];
    roles->summed = 1 + choose(sketcher->chooser, CHOICE_PERMUTATION, most_summed);
    const int widest = roles->batch + roles->summed + roles->free[roles->free[1] > roles->free[0]];
    return widest <= (rank > USUAL_RANK ? rank : USUAL_RANK);
}

bool sketch_dot(Sketcher *sketcher, Sketch *op)
{
    Roles roles;
    sketch_add_operands(sketcher, op, 2);
    if (!choose_roles(sketcher, op->shape.rank, 2, &roles))
        return false;
    const int64_t summed[] = {sketch_extent(sketcher), sketch_extent(sketcher)};
    for (int side = 0; side < 2; side++) {
        Extents *shape = &op->operands[side].shape;
        shape->rank = roles.batch + roles.summed + roles.free[side];
        Ints vacant = axes_below(shape->rank), batch, contracting;
        if (!set_axis_list(sketcher, op, rule_field_dot_key(DOT_BATCHING + side), roles.batch,
                           &vacant, &batch) ||
            !set_axis_list(sketcher, op, rule_field_dot_key(DOT_CONTRACTING + side), roles.summed,
                           &vacant, &contracting))
            return false;
        for (int i = 0; i < batch.count; i++)
            shape->at[batch.at[i]] = op->shape.at[i];
        for (int i = 0; i < contracting.count && i < (int)COUNT_OF(summed); i++)
            shape->at[contracting.at[i]] = summed[i];
        for (int i = 0; i < vacant.count; i++)
            shape->at[vacant.at[i]] = op->shape.at[roles.batch + side * roles.free[0] + i];
    }
    return true;
}

/* The loops are the batch ones, each side's free ones, and last the one that is summed. */
bool sketch_contract(Sketcher *sketcher, Sketch *op)
{
    enum { ACCUMULATOR = 2 };
    const RuleField field = {FORM_MAPS, SORT_LISTS, FIELD_INDEXING_MAPS, 0};
    const int rank = op->shape.rank;
    Roles roles;
    sketch_add_operands(sketcher, op, ACCUMULATOR + 1);
    if (!rank || !choose_roles(sketcher, rank, 1, &roles) || rank == MAX_SKETCH_RANK)
        return false;
    Datum *maps = datum_list(sketcher->arena, ACCUMULATOR + 1);
    int64_t extents[MAX_SKETCH_RANK];
    extents[rank] = sketch_extent(sketcher);
    for (int side = ACCUMULATOR; side >= 0; side--) {
        Ints vacant = {0}, loops;
        for (int loop = 0; loop <= rank; loop++) {
            const bool is_shared = loop < roles.batch || loop == rank;
            if (side == ACCUMULATOR ? loop < rank
                                    : is_shared || (loop >= roles.batch + roles.free[0]) == side)
                vacant.at[vacant.count++] = loop;
        }
        sketch_pick(sketcher, sketch_choice_kind(sketcher, op, field, side), vacant.count, &vacant,
                    &loops);
        op->operands[side].shape.rank = loops.count;
        for (int i = 0; i < loops.count; i++) {
            if (side == ACCUMULATOR)
                extents[loops.at[i]] = op->shape.at[i];
            op->operands[side].shape.at[i] = extents[loops.at[i]];
        }
        maps->items[side] = *datum_of_ints(sketcher->arena, &loops);
    }
    return sketch_set_datum(sketcher, op, field, maps);
}
