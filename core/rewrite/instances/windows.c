/* Sketches of the ops that slide a window. A field that a rule leaves out is carried over as it is,
 * which may be the rule's mistake, so the sample varies those too. */
#include "core/ops/fields/dimensions.h"
#include "core/ops/layouts/named_loops.h"
#include "core/rewrite/instances/families.h"

static bool is_settable(const Sketch *op, Field field)
{
    const FieldSource *source = op_def_source(op->def, field);
    return source && !field_is_fixed(source);
}

static bool varies(Sketcher *sketcher, const Sketch *op, Field field)
{
    return is_settable(op, field) &&
           (sketch_mentions(op, rule_field_numbers(field)) ||
            (sketcher->style == EXTENTS_DISTINCT && sketch_strays(sketcher)));
}

/* Strides or dilations: distinct, or all 1. */
static bool set_steps(Sketcher *sketcher, Sketch *op, Field field, int count, Ints *steps)
{
    const bool are_distinct = varies(sketcher, op, field);
    *steps = distinct_numbers(sketcher, count, 1);
    for (int i = 0; !are_distinct && i < count; i++)
        steps->at[i] = 1;
    bool fits = !count || !is_settable(op, field) ||
                sketch_set(sketcher, op, rule_field_numbers(field), steps);
    for (int i = 0; fits && i < count; i++)
        fits = steps->at[i] > 0;
    return fits;
}

/* Whether a reduce_window gets the field. Unasked, it gets few that would make it large. */
static bool has_optional(Sketcher *sketcher, const Sketch *op, Field field)
{
    return (op->shape.rank < USUAL_RANK || field == FIELD_WINDOW_STRIDES ||
            sketch_mentions(op, rule_field_numbers(field))) &&
           varies(sketcher, op, field);
}

bool sketch_window(Sketcher *sketcher, Sketch *op)
{
    const int rank = op->shape.rank;
    Ints window = distinct_numbers(sketcher, rank, 1),
         strides = distinct_numbers(sketcher, rank, 1), low = distinct_numbers(sketcher, rank, 0),
         high = distinct_numbers(sketcher, rank, 1);
    const bool steps = has_optional(sketcher, op, FIELD_WINDOW_STRIDES),
               dilates = has_optional(sketcher, op, FIELD_WINDOW_DILATIONS);
    sketch_add_operands(sketcher, op, 2);
    op->operands[1].shape.rank = 0;
    if (!sketch_set(sketcher, op, rule_field_numbers(FIELD_WINDOW), &window) ||
        (steps && !sketch_set(sketcher, op, rule_field_numbers(FIELD_WINDOW_STRIDES), &strides)) ||
        (dilates && !set_distinct(sketcher, op, FIELD_WINDOW_DILATIONS, rank, 1)) ||
        (has_optional(sketcher, op, FIELD_BASE_DILATIONS) &&
         !set_distinct(sketcher, op, FIELD_BASE_DILATIONS, rank, 1)))
        return false;
    for (int i = 0; i < rank; i++) {
        op->operands[0].shape.at[i] += (window.at[i] - 1) * (dilates ? rank : 1);
        /* Some window then starts at the first element. Else all might miss the data. */
        low.at[i] *= steps ? strides.at[i] : 1;
    }
    equalise(sketcher, &op->operands[0].shape);
    return !has_optional(sketcher, op, FIELD_PADDING) || set_amounts(sketcher, op, &low, &high);
}

/* Turns the spatial extents of the result into those of the input. The padding makes up for the
 * window, so that they are the same but for the strides. */
static bool slide(Sketcher *sketcher, Sketch *op, const Ints *window, Ints *extents)
{
    const bool pads = is_settable(op, FIELD_PADDING) || is_settable(op, FIELD_EDGES);
    Ints strides, spread, dilations, low = *window, high = *window;
    if (!set_steps(sketcher, op, FIELD_WINDOW_STRIDES, window->count, &strides) ||
        !set_steps(sketcher, op, FIELD_BASE_DILATIONS, window->count, &spread) ||
        !set_steps(sketcher, op, FIELD_WINDOW_DILATIONS, window->count, &dilations))
        return false;
    /* Where the layout is fixed, no axis can go astray, and TOSA wants no input left over. */
    const bool stretches = !is_settable(op, FIELD_CONV_DIMENSIONS) ||
                           (sketcher->style != EXTENTS_EQUAL && op->shape.rank <= USUAL_RANK);
    for (int i = 0; i < window->count; i++) {
        const int64_t reach = (window->at[i] - 1) * dilations.at[i];
        low.at[i] = i % 2 * reach;
        high.at[i] = reach - low.at[i];
        if (stretches)
            extents->at[i] = (extents->at[i] - 1) * strides.at[i] / spread.at[i] + 1;
        extents->at[i] += pads ? 0 : reach;
    }
    return !pads || set_amounts(sketcher, op, &low, &high);
}

/* One side's keys. */
static bool set_conv_side(Sketcher *sketcher, Sketch *op, ConvSide side, Ints *roles)
{
    Ints vacant = axes_below(op->shape.rank), axes;
    roles->count = op->shape.rank;
    for (int part = 0; part < CONV_KEY_COUNT; part++) {
        const int role = conv_keys[part].role;
        if (conv_keys[part].side != side)
            continue;
        if (!set_axis_list(sketcher, op, rule_field_conv_key(part), role ? 1 : op->shape.rank - 2,
                           &vacant, &axes))
            return false;
        for (int i = 0; i < axes.count; i++)
            roles->at[axes.at[i]] = role + i;
    }
    return true;
}

static bool has_each_role(const Ints *roles, int rank, int first_letter)
{
    bool has = roles->count == rank && ints_find(roles, first_letter) >= 0 &&
               ints_find(roles, first_letter - 1) >= 0;
    for (int i = 0; has && i < rank - 2; i++)
        has = ints_find(roles, i) >= 0;
    return has;
}

static bool choose_layouts(Sketcher *sketcher, Sketch *op, ConvDims *dims)
{
    const FieldSource *source = op_def_source(op->def, FIELD_CONV_DIMENSIONS);
    const bool is_fixed = field_is_fixed(source);
    bool fits =
        op->shape.rank > 2 && (!is_fixed || conv_layouts_read(source->fixed, op->shape.rank, dims));
    for (ConvSide side = 0; fits && side < CONV_SIDES; side++)
        fits = is_fixed ? has_each_role(&dims->roles[side], op->shape.rank,
                                        side == CONV_KERNEL ? ROLE_KERNEL_INPUT : ROLE_BATCH)
                        : set_conv_side(sketcher, op, side, &dims->roles[side]);
    return fits;
}

static int64_t *extent_of(Extents *shape, const Ints *roles, int role)
{
    return &shape->at[ints_find(roles, role)];
}

/* One that the rule leaves out divides the result's features, so that those stay as wanted. */
static bool set_groups(Sketcher *sketcher, Sketch *op, Field field, int64_t features,
                       int64_t *groups)
{
    enum { MOST_GROUPS = 4 };
    const RuleField named = rule_field_numbers(field);
    Ints count = {1, {1}};
    if (sketch_mentions(op, named))
        count.at[0] +=
            choose(sketcher->chooser, sketch_choice_kind(sketcher, op, named, 0), MOST_GROUPS);
    else if (is_settable(op, field) && sketch_strays(sketcher))
        count.at[0] = features % 2 ? features : 2;
    const bool fits = !is_settable(op, field) || sketch_set(sketcher, op, named, &count);
    *groups = count.at[0];
    return fits && *groups > 0;
}

/* Only one of the two counts may be above 1. Each group has as many of the result's features. */
static bool split_into_groups(Sketcher *sketcher, Sketch *op, const Ints *roles)
{
    int64_t *const features = extent_of(&op->shape, &roles[CONV_OUTPUT], ROLE_FEATURE);
    int64_t of_features, of_batch;
    if (!set_groups(sketcher, op, FIELD_FEATURE_GROUPS, *features, &of_features) ||
        !set_groups(sketcher, op, FIELD_BATCH_GROUPS, of_features > 1 ? 1 : *features, &of_batch) ||
        (of_features > 1 && of_batch > 1))
        return false;
    const int64_t groups = of_features * of_batch;
    *features = (*features + groups - 1) / groups * groups;
    *extent_of(&op->operands[0].shape, &roles[CONV_INPUT], ROLE_FEATURE) *= of_features;
    *extent_of(&op->operands[0].shape, &roles[CONV_INPUT], ROLE_BATCH) *= of_batch;
    return true;
}

static bool set_reversal(Sketcher *sketcher, Sketch *op, int count)
{
    const RuleField field = rule_field_numbers(FIELD_WINDOW_REVERSAL);
    if (!is_settable(op, FIELD_WINDOW_REVERSAL) ||
        !(sketch_mentions(op, field) || sketch_strays(sketcher)))
        return true;
    Ints reversed = {.count = count};
    reversed.at[choose(sketcher->chooser, CHOICE_DETAIL, count)] = 1;
    return sketch_set(sketcher, op, field, &reversed);
}

bool sketch_convolution(Sketcher *sketcher, Sketch *op)
{
    ConvDims dims;
    const Ints *const roles = dims.roles;
    sketch_add_operands(sketcher, op, op->def->least_operands);
    if (!choose_layouts(sketcher, op, &dims))
        return false;
    Extents *const input = &op->operands[0].shape, *const kernel = &op->operands[1].shape;
    *extent_of(input, &roles[CONV_INPUT], ROLE_BATCH) =
        *extent_of(&op->shape, &roles[CONV_OUTPUT], ROLE_BATCH);
    *extent_of(input, &roles[CONV_INPUT], ROLE_FEATURE) =
        *extent_of(kernel, &roles[CONV_KERNEL], ROLE_KERNEL_INPUT) = sketch_extent(sketcher);
    if (!split_into_groups(sketcher, op, roles))
        return false;
    const int64_t features = *extent_of(&op->shape, &roles[CONV_OUTPUT], ROLE_FEATURE);
    *extent_of(kernel, &roles[CONV_KERNEL], ROLE_KERNEL_OUTPUT) = features;
    if (set_flag(sketcher, op, FIELD_DEPTHWISE)) {
        const int64_t each = features % 2 ? 1 : 2;
        *extent_of(kernel, &roles[CONV_KERNEL], ROLE_KERNEL_OUTPUT) = each;
        *extent_of(input, &roles[CONV_INPUT], ROLE_FEATURE) =
            *extent_of(kernel, &roles[CONV_KERNEL], ROLE_KERNEL_INPUT) = features / each;
    }
    for (size_t i = 2; i < op->operand_count; i++)
        op->operands[i].shape = (Extents){1, {features}};
    Ints window = {.count = op->shape.rank - 2}, extents = window;
    for (int i = 0; i < window.count; i++) {
        window.at[i] = *extent_of(kernel, &roles[CONV_KERNEL], i) = sketch_extent(sketcher);
        extents.at[i] = *extent_of(&op->shape, &roles[CONV_OUTPUT], i);
    }
    if (!slide(sketcher, op, &window, &extents))
        return false;
    for (int i = 0; i < window.count; i++)
        *extent_of(input, &roles[CONV_INPUT], i) = extents.at[i];
    return set_reversal(sketcher, op, window.count);
}

bool sketch_pooling(Sketcher *sketcher, Sketch *op)
{
    const Span layout = op_def_source(op->def, FIELD_CONV_DIMENSIONS)->fixed;
    Ints roles;
    if (!layout.data || !layout_read(layout, op->shape.rank, &roles))
        return false;
    sketch_add_operands(sketcher, op, op->def->least_operands);
    Ints window = distinct_numbers(sketcher, roles.count - 2, 2), extents = window;
    for (int i = 0; i < window.count; i++)
        extents.at[i] = *extent_of(&op->shape, &roles, i);
    if (!sketch_set(sketcher, op, rule_field_numbers(FIELD_WINDOW), &window) ||
        !slide(sketcher, op, &window, &extents))
        return false;
    for (int i = 0; i < window.count; i++)
        *extent_of(&op->operands[0].shape, &roles, i) = extents.at[i];
    set_flag(sketcher, op, FIELD_COUNTS_PADDING);
    return true;
}

/* Upstream takes a factor's rows and columns either way round, or the summed loop alone. Only a
 * plain matmul may have its result turned too. */
static bool set_maps(Sketcher *sketcher, Sketch *op, NamedLoops *loops)
{
    enum { MATMUL_LOOPS = 3 };
    if (!is_settable(op, FIELD_INDEXING_MAPS) ||
        (!sketch_mentions(op, rule_field_maps) && choose(sketcher->chooser, CHOICE_DETAIL, 2)))
        return true;
    const int64_t summed = loops->terms[LEFT_TERM].at[loops->terms[LEFT_TERM].count - 1];
    for (int term = 0; term < (loops->count == MATMUL_LOOPS ? TERM_COUNT : RESULT_TERM); term++) {
        if (choose(sketcher->chooser, sketch_choice_kind(sketcher, op, rule_field_maps, term), 2))
            term_swap_last_two(&loops->terms[term]);
    }
    if (sketch_strays(sketcher))
        loops->terms[choose(sketcher->chooser, CHOICE_DETAIL, 2)] = (Ints){1, {summed}};
    return sketch_set_datum(sketcher, op, rule_field_maps,
                            datum_of_lists(sketcher->arena, loops->terms, TERM_COUNT));
}

/* A product is one of these without a window. */
bool sketch_named_loops(Sketcher *sketcher, Sketch *op)
{
    if (!op_def_source(op->def, FIELD_FORMULA))
        return sketch_contract(sketcher, op);
    NamedLoops loops;
    if (!named_loops_of_def(op->def, &loops) || loops.terms[RESULT_TERM].count != op->shape.rank ||
        loops.terms[LEFT_TERM].count > MAX_SKETCH_RANK ||
        loops.terms[RIGHT_TERM].count > MAX_SKETCH_RANK || !set_maps(sketcher, op, &loops))
        return false;
    sketch_add_operands(sketcher, op, op->def->least_operands);
    Ints trips = {.count = loops.count}, window = {0}, extents = {0};
    for (int loop = 0; loop < loops.count; loop++) {
        const int axis = ints_find(&loops.terms[RESULT_TERM], loop);
        trips.at[loop] = axis < 0 ? sketch_extent(sketcher) : op->shape.at[axis];
    }
    for (int side = LEFT_TERM; side <= RIGHT_TERM; side++) {
        Extents *shape = &op->operands[side].shape;
        for (shape->rank = 0; shape->rank < loops.terms[side].count; shape->rank++)
            shape->at[shape->rank] = trips.at[loops.terms[side].at[shape->rank]];
    }
    Extents *input = &op->operands[0].shape;
    for (int axis = 0; axis < input->rank; axis++)
        if (loops.windows.at[axis] != NO_WINDOW) {
            window.at[window.count++] = trips.at[loops.windows.at[axis]];
            extents.at[extents.count++] = input->at[axis];
        }
    if (!slide(sketcher, op, &window, &extents))
        return false;
    for (int axis = 0, next = 0; axis < input->rank; axis++)
        if (loops.windows.at[axis] != NO_WINDOW)
            input->at[axis] = extents.at[next++];
    return true;
}
