/* Sketches of the ops that sum products, whose fields give each axis of each operand a role. */
#include "core/ops/fields/formula.h"
#include "core/rewrite/instances/families.h"

/* The result's leading axes, if the term takes any, and then its own. */
static bool shape_factor(Sketcher *sketcher, Sketch *op, const Formula *formula, int side,
                         int64_t *extents)
{
    const Ints *term = &formula->terms[side];
    int leading =
        formula->has_leading[side] ? op->shape.rank - formula->terms[RESULT_TERM].count : 0;
    Extents *shape = &op->operands[side].shape;
    /* The right one may be a layer's weights, which lack those. */
    if (side == RIGHT_TERM && formula->has_leading[LEFT_TERM] && sketch_strays(sketcher))
        leading = 0;
    shape->rank = leading + term->count;
    if (shape->rank > MAX_SKETCH_RANK)
        return false;
    for (int i = 0; i < term->count; i++) {
        int64_t *extent = &extents[term->at[i]];
        shape->at[leading + i] = *extent = *extent ? *extent : sketch_extent(sketcher);
    }
    if (set_flag(sketcher, op, FIELD_LHS_TRANSPOSED + side) && term->count > 1) {
        shape->at[shape->rank - 1] = extents[term->at[term->count - 2]];
        shape->at[shape->rank - 2] = extents[term->at[term->count - 1]];
    }
    return true;
}

bool sketch_product(Sketcher *sketcher, Sketch *op)
{
    Formula formula;
    const Span text = op_def_source(op->def, FIELD_FORMULA)->fixed;
    if (!text.data || formula_parse(text, &formula))
        return false;
    const Ints *result = &formula.terms[RESULT_TERM];
    const int leading = op->shape.rank - result->count;
    if (leading < 0 || (leading && !formula.has_leading[RESULT_TERM]))
        return false;
    int64_t extents[COUNT_OF(formula.names)] = {0};
    for (int i = 0; i < result->count; i++)
        extents[result->at[i]] = op->shape.at[leading + i];
    sketch_add_operands(sketcher, op, op->def->least_operands);
    return shape_factor(sketcher, op, &formula, LEFT_TERM, extents) &&
           shape_factor(sketcher, op, &formula, RIGHT_TERM, extents);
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
        sketch_pick(sketcher, sketch_choice_kind(sketcher, op, rule_field_maps, side), vacant.count,
                    &vacant, &loops);
        op->operands[side].shape.rank = loops.count;
        for (int i = 0; i < loops.count; i++) {
            if (side == ACCUMULATOR)
                extents[loops.at[i]] = op->shape.at[i];
            op->operands[side].shape.at[i] = extents[loops.at[i]];
        }
        maps->items[side] = *datum_of_ints(sketcher->arena, &loops);
    }
    return sketch_set_datum(sketcher, op, rule_field_maps, maps);
}
