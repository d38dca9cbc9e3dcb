/* Products, convolutions and poolings that add into a destination, and that have an op for each
 * layout or else indexing maps (core/ops/layouts/named_loops.h). */
#include <inttypes.h>

#include "core/ops/layouts/named_loops.h"
#include "core/ops/verify/verifier.h"

static bool bind_extents(Verifier *verifier, const NamedLoops *loops, Ints *extents)
{
    for (extents->count = 0; extents->count < loops->count;)
        extents->at[extents->count++] = DYNAMIC_EXTENT;
    for (int term = 0; term < TERM_COUNT; term++) {
        const Type *type = operand_type(verifier, named_loops_operand(verifier->op, term));
        const Ints *walked = &loops->terms[term];
        if (!is_ranked(verifier, type) || !has_rank(verifier, "an operand", type, walked->count))
            return false;
        for (int axis = 0; axis < type->rank; axis++) {
            int64_t *extent = &extents->at[walked->at[axis]];
            if (type->extents[axis] == DYNAMIC_EXTENT ||
                (term == LEFT_TERM && loops->windows.at[axis] != NO_WINDOW))
                continue;
            if (!extents_agree(*extent, type->extents[axis]))
                return refuse(verifier,
                              "axis %d of %s should be %" PRId64 ", as in an operand before it",
                              axis, shown_type(type).text, *extent);
            *extent = type->extents[axis];
        }
    }
    return true;
}

static bool windows_fit(Verifier *verifier, const NamedLoops *loops, const Ints *extents)
{
    const Type *input = operand_type(verifier, 0);
    Ints axes = {0};
    for (int axis = 0; axis < input->rank; axis++)
        if (loops->windows.at[axis] != NO_WINDOW)
            axes.at[axes.count++] = axis;
    Ints strides;
    Ints dilations;
    if (!read_optional_list(verifier, FIELD_WINDOW_STRIDES, axes.count, 1, &strides) ||
        !read_optional_list(verifier, FIELD_WINDOW_DILATIONS, axes.count, 1, &dilations))
        return false;
    /* As upstream has it, only where every loop's extent is known. */
    for (int i = 0; i < axes.count && ints_find(extents, DYNAMIC_EXTENT) < 0; i++) {
        const int axis = (int)axes.at[i];
        const int64_t places = extents->at[loops->terms[LEFT_TERM].at[axis]];
        const int64_t size = extents->at[loops->windows.at[axis]];
        const int64_t last = saturating_add(saturating_multiply(places - 1, strides.at[i]),
                                            saturating_multiply(size - 1, dilations.at[i]));
        if (input->extents[axis] > 0 && last >= input->extents[axis])
            return refuse(verifier, "its windows reach index %" PRId64 " of axis %d of %s", last,
                          axis, shown_type(input).text);
    }
    return true;
}

/* Maps may turn a matmul's factor or leave out loops of it, but give it no others. */
static bool maps_fit_formula(Verifier *verifier, const NamedLoops *loops)
{
    Span maps;
    NamedLoops usual;
    if (!op_field(verifier->op, FIELD_INDEXING_MAPS, &maps) ||
        !named_loops_of_def(verifier->op->def, &usual))
        return true;
    for (int side = LEFT_TERM; side <= RIGHT_TERM; side++) {
        const Ints *walked = &loops->terms[side], *own = &usual.terms[side];
        for (int axis = 0; axis < walked->count; axis++)
            if (ints_find(own, walked->at[axis]) < 0)
                return refuse(verifier, "the map of operand %d should have only the loops %s", side,
                              shown_ints(own).text);
        if (walked->count > 2 && walked->at[0] != own->at[0])
            return refuse(verifier, "the map of operand %d should have the batch loop first", side);
    }
    return true;
}

static bool verify(Verifier *verifier)
{
    const Op *op = verifier->op;
    NamedLoops loops;
    Ints extents;
    if (!named_loops_read(op, &loops))
        return refuse(verifier, "it should have three indexing maps, each of distinct loops");
    return maps_fit_formula(verifier, &loops) && bind_extents(verifier, &loops, &extents) &&
           windows_fit(verifier, &loops, &extents) &&
           results_match_outs(verifier, op->operand_count - 1);
}

static const char *check_description(const OpDef *def)
{
    NamedLoops loops;
    if (op_def_source(def, FIELD_FORMULA) && !named_loops_of_def(def, &loops))
        return "its formula should have a letter for each axis, as in \"n w+x c, x c f -> n w f\"";
    if (def->least_operands != def->most_operands ||
        (def->least_operands != 3 && def->least_operands != 5))
        return "it takes 3 operands, or 5 with zero points";
    return def->family->functions && !def->computes ? "it needs `computes`" : NULL;
}

static const char *window_obstacle(const Op *op)
{
    return op_operand_type(op, 0)->rank == op->results[0].type->rank
               ? NULL
               : "its result has an axis more than its input, and only this layout has an op";
}

static PortRole window_operand_role(const Op *op, size_t index)
{
    return index == RIGHT_TERM                            ? PORT_PART
           : index == 0 || index + 1 == op->operand_count ? PORT_FULL
                                                          : PORT_FIXED;
}

/* The transpose that the filter needs if `def` is to do what `wanted` says of the data. */
static bool find_filter_order(const OpDef *def, const NamedLoops *wanted, Perm *order)
{
    NamedLoops named;
    Ints renaming;
    if (!named_loops_of_def(def, &named) ||
        !named_loops_match(&named, wanted, ALL_TERMS & ~(1U << RIGHT_TERM), &renaming))
        return false;
    Ints axes = named.terms[RIGHT_TERM];
    for (int i = 0; i < axes.count; i++)
        axes.at[i] = ints_find(&wanted->terms[RIGHT_TERM], renaming.at[axes.at[i]]);
    return axes.count == wanted->terms[RIGHT_TERM].count && perm_from_ints(&axes, order);
}

/* Of several ops for the data's layout, one that leaves the filter with no transpose is best. */
static const char *plan_window(const Op *op, PortRole role, const Perm *perm, Relayout *plan)
{
    if (role == PORT_PART) {
        plan->full = perm_identity(op_operand_type(op, 0)->rank);
        return named_window_in_layout(op, &plan->full, perm)
                   ? NULL
                   : "no op of its kind takes the filter in that layout";
    }
    NamedLoops wanted;
    named_loops_read(op, &wanted);
    named_loops_permute(&wanted, LEFT_TERM, perm);
    named_loops_permute(&wanted, RESULT_TERM, perm);
    const Value *filter = op_operand(op, RIGHT_TERM);
    Perm undoing = perm_identity(filter->type->rank);
    if (op_is_transpose(filter->op) && transpose_permutation(filter->op, &undoing))
        undoing = perm_inverse(&undoing);
    bool found = false;
    size_t cursor = 0;
    for (const OpDef *def; (def = named_loops_next_kin(op, &cursor));) {
        Perm order;
        if (find_filter_order(def, &wanted, &order) && (!found || perm_equal(&order, &undoing))) {
            plan->part = order;
            found = true;
        }
    }
    return found ? NULL : "no op of its kind takes the data in that layout";
}

const Family named_product_family = {
    "named_product",
    "a named product",
    .least_operands = 2,
    .traits = HAS_DESTINATION | ABSORBS_OPERANDS | ABSORBS_RESULT,
    .other_fields = {FIELD_FORMULA, FIELD_INDEXING_MAPS, FIELD_CAST},
    .needs = {FIELD_FORMULA, FIELD_INDEXING_MAPS},
    .check_description = check_description,
    .verify = verify,
    .adds_to_destination = true,
};

const Family named_convolution_family = {
    "named_convolution",
    "a named convolution",
    "conv",
    .least_operands = 2,
    .traits = HAS_DESTINATION,
    .other_fields = {FIELD_FORMULA, FIELD_WINDOW_STRIDES, FIELD_WINDOW_DILATIONS},
    .needs = {FIELD_FORMULA},
    .check_description = check_description,
    .verify = verify,
    .adds_to_destination = true,
    .obstacle = window_obstacle,
    .operand_role = window_operand_role,
    .plan = plan_window,
};

/* Its second operand gives the window its shape, and nothing else. */
const Family named_pooling_family = {
    "named_pooling",
    "a named pooling",
    "pool",
    .least_operands = 2,
    .traits = HAS_DESTINATION,
    .functions = COMBINING_FUNCTIONS,
    .other_fields = {FIELD_FORMULA, FIELD_WINDOW_STRIDES, FIELD_WINDOW_DILATIONS},
    .needs = {FIELD_FORMULA},
    .check_description = check_description,
    .verify = verify,
    .adds_to_destination = true,
    .obstacle = window_obstacle,
    .operand_role = window_operand_role,
    .plan = plan_window,
};
