/* How an op of each family is sketched. A family without a row is drawn from the roles of its
 * fields alone, with operands of the result's shape. With equal extents the numbers are chosen so
 * that the result's are equal too, where that can be: then a wrong axis still verifies. */
#include "core/rewrite/instances/families.h"
#include "core/ops/family.h"

static Field axis_field(const OpDef *def)
{
    return op_def_source(def, FIELD_AXIS) ? FIELD_AXIS : FIELD_DIMENSIONS;
}

/* The operands that the op needs, but for those that only hold its fields. */
static void add_usual_operands(Sketcher *sketcher, Sketch *op, InputRole role)
{
    sketch_add_operands(sketcher, op, least_written_operands(op->def));
    for (size_t i = 0; i < op->operand_count; i++)
        op->operands[i].role = !i && op->def->traits & SELECTS ? INPUT_CONDITION : role;
}

static bool sketch_transpose(Sketcher *sketcher, Sketch *op)
{
    const int rank = op->shape.rank;
    Ints vacant = axes_below(rank), axes;
    sketch_add_operands(sketcher, op, 1);
    if (op_def_source(op->def, FIELD_SWAP)) {
        Ints first, second;
        if (!set_axis_list(sketcher, op, rule_field_numbers(FIELD_SWAP), 1, &vacant, &first) ||
            !set_axis_list(sketcher, op, rule_field_numbers(FIELD_SWAP_WITH), 1, &vacant, &second))
            return false;
        axes = axes_below(rank);
        axes.at[first.at[0]] = second.at[0];
        axes.at[second.at[0]] = first.at[0];
        if (!sketch_set_datum(sketcher, op, rule_field_permutation,
                              datum_of_ints(sketcher->arena, &axes)))
            return false;
    } else if (!set_axis_list(sketcher, op, rule_field_permutation, rank, &vacant, &axes)) {
        return false;
    }
    for (int i = 0; i < rank; i++)
        op->operands[0].shape.at[axes.at[i]] = op->shape.at[i];
    return true;
}

static bool set_by_role(Sketcher *sketcher, Sketch *op, const AxisField *field)
{
    Ints axes;
    if (field->role == FIELD_NAMES_AXES || field->role == FIELD_LISTS_AXES)
        return set_axis_set(sketcher, op, field->field, op->shape.rank, 0, &axes);
    const bool is_single = field->role == FIELD_PER_AXIS;
    return set_distinct(sketcher, op, field->field, op->shape.rank * (is_single ? 1 : 2),
                        is_single);
}

static bool sketch_by_roles(Sketcher *sketcher, Sketch *op)
{
    add_usual_operands(sketcher, op, INPUT_ALIKE);
    const AxisField *fields = op->def->family->axis_fields;
    for (size_t i = 0; i < MAX_AXIS_FIELDS && fields[i].field; i++)
        if (op_def_source(op->def, fields[i].field) && !set_by_role(sketcher, op, &fields[i]))
            return false;
    return true;
}

static bool sketch_iota(Sketcher *sketcher, Sketch *op)
{
    Ints axis;
    add_usual_operands(sketcher, op, INPUT_DATA);
    return set_axis_set(sketcher, op, FIELD_AXIS, op->shape.rank, 1, &axis);
}

/* The shape with fresh extents at the axes `added`. */
static Extents with_axes(Sketcher *sketcher, const Extents *shape, const Ints *added)
{
    Extents wider = {.rank = shape->rank + added->count};
    for (int i = 0, next = 0; i < wider.rank; i++)
        wider.at[i] = ints_find(added, i) < 0 ? shape->at[next++] : sketch_extent(sketcher);
    return wider;
}

static bool sketch_reduce(Sketcher *sketcher, Sketch *op)
{
    const int rank = op->shape.rank;
    const bool has_initial_value = op->def->traits & HAS_INITIAL_VALUES;
    Ints axes;
    if (has_initial_value)
        sketch_add_operands(sketcher, op, 2);
    else
        add_usual_operands(sketcher, op, INPUT_DATA);
    if (has_initial_value)
        op->operands[1].shape.rank = 0;
    if (set_flag(sketcher, op, FIELD_KEEP_DIMENSIONS))
        return set_axis_set(sketcher, op, axis_field(op->def), rank, 0, &axes);
    const int count = 1 + choose(sketcher->chooser, CHOICE_PERMUTATION,
                                 rank < USUAL_RANK ? USUAL_RANK - rank : 1);
    if (rank + count > MAX_SKETCH_RANK ||
        !set_axis_set(sketcher, op, axis_field(op->def), rank + count, count, &axes))
        return false;
    op->operands[0].shape = with_axes(sketcher, &op->shape, &axes);
    return true;
}

static bool sketch_broadcast(Sketcher *sketcher, Sketch *op)
{
    const int rank = op->shape.rank;
    const int count = choose(sketcher->chooser, CHOICE_PERMUTATION, rank + 1);
    Ints vacant = axes_below(rank), kept, added = axes_below(rank - count);
    add_usual_operands(sketcher, op, INPUT_DATA);
    if (op_def_source(op->def, FIELD_DIMENSIONS)) {
        if (!set_axis_list(sketcher, op, rule_field_numbers(FIELD_DIMENSIONS), count, &vacant,
                           &kept))
            return false;
    } else {
        if (op_def_source(op->def, FIELD_ADDED_AXES) &&
            (count == rank ||
             !set_axis_set(sketcher, op, FIELD_ADDED_AXES, rank, rank - count, &added)))
            return false;
        take_out(&vacant, &added);
        kept = vacant;
    }
    op->operands[0].shape.rank = count;
    for (int i = 0; i < count; i++)
        op->operands[0].shape.at[i] = op->shape.at[kept.at[i]];
    if (count && !op_def_source(op->def, FIELD_ADDED_AXES) && sketch_strays(sketcher))
        op->operands[0].shape.at[choose(sketcher->chooser, CHOICE_DETAIL, count)] = 1;
    return true;
}

static bool sketch_concat(Sketcher *sketcher, Sketch *op)
{
    Ints axis;
    add_usual_operands(sketcher, op, INPUT_ALIKE);
    if (!set_axis_set(sketcher, op, FIELD_AXIS, op->shape.rank, 1, &axis))
        return false;
    if (op->operand_count > 1 && sketch_strays(sketcher)) {
        Sketch *longer = &op->operands[choose(sketcher->chooser, CHOICE_DETAIL, 2)];
        longer->role = INPUT_DATA;
        longer->shape.at[axis.at[0]]++;
    }
    return true;
}

static bool sketch_mask(Sketcher *sketcher, Sketch *op)
{
    Ints sizes = {.count = op->shape.rank};
    add_usual_operands(sketcher, op, INPUT_DATA);
    for (int i = 0; i < sizes.count; i++)
        sizes.at[i] = 1 + choose(sketcher->chooser, CHOICE_DETAIL, (int)op->shape.at[i]);
    return sketch_set(sketcher, op, rule_field_numbers(FIELD_SIZES), &sizes);
}

/* Each wide axis either goes on with the group before it, or starts the next. */
static bool sketch_regrouping(Sketcher *sketcher, Sketch *op)
{
    const bool expands = op->def->traits & EXPANDS;
    Extents wide = op->shape, narrow = {0};
    for (int more = expands ? 0 : 1 + choose(sketcher->chooser, CHOICE_PERMUTATION, 2);
         more > 0 && wide.rank < MAX_SKETCH_RANK; more--)
        wide.at[wide.rank++] = sketch_extent(sketcher);
    Ints groups[MAX_SKETCH_RANK] = {0}, sizes = {.count = wide.rank};
    for (int axis = 0; axis < wide.rank; axis++) {
        if (!axis || choose(sketcher->chooser, CHOICE_PERMUTATION, 2))
            narrow.at[narrow.rank++] = 1;
        Ints *group = &groups[narrow.rank - 1];
        group->at[group->count++] = axis;
        narrow.at[narrow.rank - 1] *= sizes.at[axis] = wide.at[axis];
    }
    if (narrow.rank == wide.rank || (!expands && narrow.rank != op->shape.rank))
        return false;
    sketch_add_operands(sketcher, op, 1);
    op->operands[0].shape = expands ? narrow : wide;
    op->shape = expands ? wide : narrow;
    return sketch_set_datum(sketcher, op, rule_field_groups,
                            datum_of_lists(sketcher->arena, groups, narrow.rank)) &&
           (!expands || sketch_set(sketcher, op, rule_field_numbers(FIELD_SIZES), &sizes));
}

/* The operand has two axes merged, one more of extent 1, or the same extents in another order. */
static bool sketch_reshape(Sketcher *sketcher, Sketch *op)
{
    if (op_def_source(op->def, FIELD_REASSOCIATION))
        return sketch_regrouping(sketcher, op);
    add_usual_operands(sketcher, op, INPUT_DATA);
    const int rank = op->shape.rank;
    const int change = choose(sketcher->chooser, CHOICE_PERMUTATION, 3) - 1;
    if (rank + change > MAX_SKETCH_RANK || (change <= 0 && rank < 2))
        return false;
    Extents *from = &op->operands[0].shape;
    const int axis = choose(sketcher->chooser, CHOICE_DETAIL, change > 0 ? rank + 1 : rank - 1);
    if (change > 0) {
        *from = with_axes(sketcher, &op->shape, &(Ints){1, {axis}});
        from->at[axis] = 1;
    } else if (change < 0) {
        from->at[axis] *= from->at[axis + 1];
        memmove(&from->at[axis + 1], &from->at[axis + 2],
                (--from->rank - axis - 1) * sizeof *from->at);
    } else {
        from->at[axis] = op->shape.at[axis + 1];
        from->at[axis + 1] = op->shape.at[axis];
    }
    Ints shape = {.count = rank};
    memcpy(shape.at, op->shape.at, sizeof op->shape.at);
    /* One extent is left to be worked out, so that inputs of many sizes suit. */
    if (op->dynamic_axes)
        shape.at[__builtin_ctz(op->dynamic_axes)] = DYNAMIC_EXTENT;
    return !op_def_source(op->def, FIELD_NEW_SHAPE) ||
           sketch_set(sketcher, op, rule_field_numbers(FIELD_NEW_SHAPE), &shape);
}

static bool sketch_squeeze(Sketcher *sketcher, Sketch *op)
{
    Ints axis;
    add_usual_operands(sketcher, op, INPUT_DATA);
    if (op->shape.rank == MAX_SKETCH_RANK ||
        !set_axis_set(sketcher, op, axis_field(op->def), op->shape.rank + 1, 1, &axis))
        return false;
    op->operands[0].shape = with_axes(sketcher, &op->shape, &axis);
    op->operands[0].shape.at[axis.at[0]] = 1;
    return true;
}

static bool sketch_unsqueeze(Sketcher *sketcher, Sketch *op)
{
    Ints axis;
    add_usual_operands(sketcher, op, INPUT_DATA);
    if (!set_axis_set(sketcher, op, axis_field(op->def), op->shape.rank, 1, &axis))
        return false;
    Extents *from = &op->operands[0].shape;
    memmove(&from->at[axis.at[0]], &from->at[axis.at[0] + 1],
            (--from->rank - axis.at[0]) * sizeof *from->at);
    return true;
}

static bool sketch_slice(Sketcher *sketcher, Sketch *op)
{
    const int rank = op->shape.rank;
    const bool has_strides = op_def_source(op->def, FIELD_STRIDES);
    const RuleField ends =
        rule_field_numbers(op_def_source(op->def, FIELD_SIZES) ? FIELD_SIZES : FIELD_LIMIT);
    Ints start = distinct_numbers(sketcher, rank, 0), strides = distinct_numbers(sketcher, rank, 1),
         end = start;
    add_usual_operands(sketcher, op, INPUT_DATA);
    if (!sketch_set(sketcher, op, rule_field_numbers(FIELD_START), &start) ||
        (has_strides && !sketch_set(sketcher, op, rule_field_numbers(FIELD_STRIDES), &strides)))
        return false;
    for (int i = 0; i < rank; i++) {
        strides.at[i] = has_strides ? strides.at[i] : 1;
        end.at[i] = ends.field == FIELD_SIZES
                        ? op->shape.at[i]
                        : start.at[i] + (op->shape.at[i] - 1) * strides.at[i] + 1;
    }
    if (!sketch_set(sketcher, op, ends, &end))
        return false;
    for (int i = 0; i < rank; i++)
        op->operands[0].shape.at[i] = ends.field == FIELD_SIZES
                                          ? start.at[i] + (end.at[i] - 1) * strides.at[i] + 1
                                          : end.at[i];
    equalise(sketcher, &op->operands[0].shape);
    return true;
}

/* A slice the other way round, so it is the part that has the shape that was wanted. */
static bool sketch_insertion(Sketcher *sketcher, Sketch *op)
{
    const Extents part = op->shape;
    if (!sketch_slice(sketcher, op) || op->operand_count < 2)
        return false;
    op->shape = op->operands[1].shape = op->operands[0].shape;
    op->operands[0].shape = part;
    return true;
}

static bool sketch_pad(Sketcher *sketcher, Sketch *op)
{
    const int rank = op->shape.rank;
    const FieldSource *filler = op_def_source(op->def, FIELD_VALUE);
    const bool has_sides = op_def_source(op->def, FIELD_LOW),
               has_interior = op_def_source(op->def, FIELD_INTERIOR);
    sketch_add_operands(sketcher, op,
                        filler && filler->operand > 0 ? (size_t)filler->operand + 1 : 1);
    /* Where the amounts are one list, as in TOSA, the filler is a list of one. */
    op->operands[op->operand_count - 1].shape =
        op->operand_count > 1 ? (Extents){!has_sides, {1}} : op->shape;
    Ints low = distinct_numbers(sketcher, rank, 0), interior = distinct_numbers(sketcher, rank, 0),
         high = low;
    if ((has_sides && !sketch_set(sketcher, op, rule_field_numbers(FIELD_LOW), &low)) ||
        (has_interior && !sketch_set(sketcher, op, rule_field_numbers(FIELD_INTERIOR), &interior)))
        return false;
    const bool evens_out = sketcher->style == EXTENTS_EQUAL;
    if (!evens_out)
        high = distinct_numbers(sketcher, rank, 1);
    for (int i = 0; evens_out && i < rank; i++)
        high.at[i] = (has_interior ? 2 * (rank - 1) - interior.at[i] : rank - 1) - low.at[i];
    return has_sides ? sketch_set(sketcher, op, rule_field_numbers(FIELD_HIGH), &high)
                     : set_amounts(sketcher, op, &low, &high);
}

static bool sketch_fill(Sketcher *sketcher, Sketch *op)
{
    sketch_add_operands(sketcher, op, 2);
    op->operands[0] = (Sketch){.role = INPUT_SCALAR};
    return true;
}

static bool sketch_batch_norm(Sketcher *sketcher, Sketch *op)
{
    Ints axis;
    add_usual_operands(sketcher, op, INPUT_DATA);
    if (!set_axis_set(sketcher, op, FIELD_AXIS, op->shape.rank, 1, &axis))
        return false;
    for (size_t i = 1; i < op->operand_count; i++)
        op->operands[i].shape = (Extents){1, {op->shape.at[axis.at[0]]}};
    return true;
}

bool sketch_op(Sketcher *sketcher, Sketch *op)
{
    static bool (*const sketches[OP_KIND_COUNT])(Sketcher *, Sketch *) = {
        [OP_TRANSPOSE] = sketch_transpose,
        [OP_IOTA] = sketch_iota,
        [OP_CONSTANT_MASK] = sketch_mask,
        [OP_REDUCE] = sketch_reduce,
        [OP_MULTI_REDUCTION] = sketch_reduce,
        [OP_ACCUMULATE] = sketch_reduce,
        [OP_BROADCAST] = sketch_broadcast,
        [OP_CONCAT] = sketch_concat,
        [OP_RESHAPE] = sketch_reshape,
        [OP_SQUEEZE] = sketch_squeeze,
        [OP_UNSQUEEZE] = sketch_unsqueeze,
        [OP_SLICE] = sketch_slice,
        [OP_SUBVIEW] = sketch_slice,
        [OP_INSERT_SLICE] = sketch_insertion,
        [OP_PAD] = sketch_pad,
        [OP_SURROUND] = sketch_pad,
        [OP_FILL] = sketch_fill,
        [OP_BATCH_NORM] = sketch_batch_norm,
        [OP_DYNAMIC_SLICE] = sketch_indexed,
        [OP_DYNAMIC_UPDATE_SLICE] = sketch_indexed,
        [OP_GATHER] = sketch_gather,
        [OP_SCATTER] = sketch_scatter,
        [OP_PACK] = sketch_pack,
        [OP_UNPACK] = sketch_unpack,
        [OP_REDUCE_WINDOW] = sketch_window,
        [OP_CONVOLUTION] = sketch_convolution,
        [OP_POOLING] = sketch_pooling,
        [OP_NAMED_CONVOLUTION] = sketch_named_loops,
        [OP_NAMED_POOLING] = sketch_named_loops,
        [OP_NAMED_PRODUCT] = sketch_named_loops,
        [OP_PRODUCT] = sketch_product,
        [OP_DOT_GENERAL] = sketch_dot,
        [OP_CONTRACT] = sketch_contract,
    };
    return (sketches[op->def->kind] ? sketches[op->def->kind] : sketch_by_roles)(sketcher, op);
}
