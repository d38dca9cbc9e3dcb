/* Ops that rearrange or repeat all of their operands' elements. */
#include "core/eval/kernels/semantics.h"
#include "core/text/lexer.h"

bool run_identity(Machine *machine, const Op *op)
{
    if (op->result_count != op->operand_count)
        return machine_decline(machine);
    for (size_t i = 0; i < op->result_count; i++)
        machine_bind(machine, &op->results[i], machine_operand(machine, op, i));
    return true;
}

bool run_transpose(Machine *machine, const Op *op)
{
    Ints axes;
    if (!op_ints(op, FIELD_PERMUTATION, &axes))
        return machine_decline(machine);
    return elementwise_result(machine, op,
                              loops_reorder(machine, machine_operand(machine, op, 0), &axes));
}

static bool is_plainly_static(const Type *type)
{
    return type_is_static(type) && !type->scalable && type_element_count(type) > 0;
}

/* Axes fall into groups with equal products on both sides. A shrunk group keeps its meaning only
 * if it ends up as one axis. */
static bool regroup(const Type *from, const Ints *actual, const Type *to, Ints *shape)
{
    shape->count = to->rank;
    int in = 0;
    for (int out = 0; out < to->rank;) {
        const int first = out;
        int64_t wanted = shape->at[out] = to->extents[out], declared = 1, held = 1;
        for (out++; declared != wanted;)
            if (declared < wanted) {
                declared *= from->extents[in];
                held *= actual->at[in++];
            } else {
                wanted *= shape->at[out] = to->extents[out];
                out++;
            }
        if (held != declared && out - first > 1)
            return false;
        if (held != declared)
            shape->at[first] = held;
    }
    return true;
}

/* Where only unit axes come and go, the others keep the extents that they have. */
static bool keep_extents(const Type *from, const Ints *actual, const Ints *wanted, Ints *shape)
{
    *shape = *wanted;
    int in = 0;
    for (int out = 0; out <= wanted->count; out++) {
        while (in < from->rank && type_axis_is_unit(from, in))
            in++;
        if (out == wanted->count || wanted->at[out] == 1)
            continue;
        if (in == from->rank || from->extents[in] != wanted->at[out])
            return false;
        shape->at[out] = actual->at[in++];
    }
    return in == from->rank;
}

/* The last unknown extent takes what the others leave. */
static void infer_extents(Probe *probe, const Ints *wanted, uint64_t scalable, size_t count,
                          Ints *shape)
{
    shape->count = wanted->count;
    int unknown = -1;
    for (int i = 0; i < wanted->count; i++) {
        unknown = wanted->at[i] < 0 ? i : unknown;
        shape->at[i] = probe_extent(probe, wanted->at[i] < 0 ? 1 : wanted->at[i]) *
                       (scalable >> i & 1 ? VSCALE : 1);
    }
    if (unknown < 0)
        return;
    shape->at[unknown] = 1;
    const double others = shape_size(shape);
    shape->at[unknown] = others > 0 ? (int64_t)((double)count / others) : 0;
}

/* The sizes of the groups in `[[0, 1], [2]]`. */
static bool read_groups(const Op *op, Ints *groups)
{
    Span list = {0}, group, axis;
    if (!op_attribute(op, "reassociation", &list))
        for (Span rest = op_text_after_name(op); next_token(&rest, &list) && list.data[0] != '[';)
            ;
    groups->count = 0;
    if (!span_starts_with(list, "[["))
        return false;
    for (Span rest = group_contents(list); groups->count < MAX_RANK && next_item(&rest, &group);
         groups->count++) {
        groups->at[groups->count] = 0;
        for (Span axes = group_contents(group); next_item(&axes, &axis);)
            groups->at[groups->count]++;
    }
    return true;
}

static Ints collapsed(const Ints *shape, const Ints *groups)
{
    Ints products = *groups;
    for (int group = 0, axis = 0; group < groups->count; group++) {
        products.at[group] = 1;
        for (int64_t i = 0; i < groups->at[group] && axis < shape->count; i++)
            products.at[group] *= shape->at[axis++];
    }
    return products;
}

/* The operands give the dynamic extents, or else each takes what the rest of its group leaves. */
static bool expand(Machine *machine, const Op *op, const Ints *from, const Ints *groups,
                   Ints *shape)
{
    if (!sized_result_shape(machine, op, 1, shape))
        return false;
    for (int group = 0, axis = 0; op->operand_count == 1 && group < groups->count; group++)
        for (int64_t i = 0; i < groups->at[group] && axis < shape->count; i++, axis++)
            if (op->results->type->extents[axis] == DYNAMIC_EXTENT) {
                shape->at[axis] = 1;
                const int64_t others = collapsed(shape, groups).at[group];
                shape->at[axis] = others ? (from->at[group] + others - 1) / others : 0;
            }
    const Ints products = shape_size(shape) < INT32_MAX ? collapsed(shape, groups) : (Ints){0};
    return machine_shapes_agree(machine, from, &products);
}

static bool run_dynamic_regrouping(Machine *machine, const Op *op, const Ints *groups)
{
    const Tensor *source = machine_operand(machine, op, 0);
    Ints shape = collapsed(&source->shape, groups);
    return (op->results->type->rank <= source->shape.count ||
            expand(machine, op, &source->shape, groups, &shape)) &&
           machine_result(machine, op, machine_copy(machine, source, &shape));
}

bool run_reshape(Machine *machine, const Op *op)
{
    const Tensor *source = machine_operand(machine, op, 0);
    Ints groups;
    if (!(type_is_static(op->results->type) && type_is_static(op_operand_type(op, 0))) &&
        read_groups(op, &groups))
        return run_dynamic_regrouping(machine, op, &groups);
    const Type *from = op_operand_type(op, 0), *to = op->results->type;
    Ints wanted = {.count = to->rank}, shape;
    if (type_is_static(to) || !op_ints(op, FIELD_NEW_SHAPE, &wanted) || wanted.count > MAX_RANK) {
        if (!to->ranked)
            return machine_decline(machine);
        wanted.count = to->rank;
        for (int i = 0; i < to->rank; i++)
            wanted.at[i] = to->extents[i];
    }
    const bool has_rank = from->ranked && from->rank == source->shape.count;
    if (has_rank && is_plainly_static(from) && is_plainly_static(to)) {
        if (!regroup(from, &source->shape, to, &shape))
            return machine_misfit(machine);
    } else if (!has_rank || to->scalable || !keep_extents(from, &source->shape, &wanted, &shape)) {
        infer_extents(machine->probe, &wanted, to->scalable, source->count, &shape);
    }
    if (shape_size(&shape) != (double)source->count)
        return machine_misfit(machine);
    return machine_result(machine, op, machine_copy(machine, source, &shape));
}

/* The result axis that each operand axis becomes. */
static bool broadcast_axes(const Op *op, int source_rank, int rank, Ints *axes)
{
    if (op->def->dialect == DIALECT_STABLEHLO)
        return op_ints(op, FIELD_DIMENSIONS, axes);
    Ints added = first_axes(rank > source_rank ? rank - source_rank : 0);
    if (op->def->dialect == DIALECT_LINALG && !op_ints(op, FIELD_DIMENSIONS, &added))
        return false;
    axes->count = 0;
    for (int axis = 0; axis < rank; axis++)
        if (ints_find(&added, axis) < 0)
            axes->at[axes->count++] = axis;
    return true;
}

bool run_broadcast(Machine *machine, const Op *op)
{
    Access from = {.tensor = machine_operand(machine, op, 0)};
    const Ints *extents = &from.tensor->shape;
    Ints loops, axes;
    if (op->def->dialect == DIALECT_LINALG)
        loops = machine_operand(machine, op, 1)->shape;
    else if (!machine_result_shape(machine, op, &loops))
        return false;
    if (!broadcast_axes(op, extents->count, loops.count, &axes))
        return machine_decline(machine);
    if (axes.count != extents->count)
        return machine_misfit(machine);
    for (int i = 0; i < axes.count; i++) {
        if (extents->at[i] == 1)
            continue;
        if (has_destination(op) &&
            !machine_extents_agree(machine, extents->at[i], loops.at[axes.at[i]]))
            return false;
        loops.at[axes.at[i]] = extents->at[i];
        from.strides[axes.at[i]] = axis_stride(from.tensor, i);
    }
    return machine_result(machine, op, loops_gather(machine, &loops, &from));
}

/* tensor.concat has `dim(1)`. */
static bool concat_axis(const Op *op, int64_t *axis)
{
    Span rest = op_text_after_name(op), word, number;
    return op_int(op, FIELD_AXIS, axis) ||
           (op->result_count == 1 && next_token(&rest, &word) && span_is(word, "dim") &&
            next_token(&rest, &number) && span_to_int(group_contents(number), axis));
}

bool run_concat(Machine *machine, const Op *op)
{
    int64_t axis;
    const Tensor *first = machine_operand(machine, op, 0);
    if (!concat_axis(op, &axis) || axis < 0 || axis >= first->shape.count)
        return machine_decline(machine);
    Ints shape = first->shape;
    for (size_t i = 1; i < op->operand_count; i++) {
        Ints other = machine_operand(machine, op, i)->shape;
        other.at[axis] = shape.at[axis] += other.at[axis];
        if (!machine_shapes_agree(machine, &shape, &other))
            return false;
    }
    Tensor *result = machine_splat(machine, &shape, first->format, element_undefined());
    Ints corner = {.count = shape.count};
    for (size_t i = 0; result && i < op->operand_count; i++) {
        Tensor *part = machine_operand(machine, op, i);
        if (!loops_paste(machine, result, &corner, part))
            return false;
        corner.at[axis] += part->shape.at[axis];
    }
    return machine_result(machine, op, result);
}

bool run_reverse(Machine *machine, const Op *op)
{
    Ints axes;
    if (!op_ints(op, op->def->dialect == DIALECT_TOSA ? FIELD_AXIS : FIELD_DIMENSIONS, &axes))
        return machine_decline(machine);
    Access from = access_in_order(machine_operand(machine, op, 0));
    const Ints *shape = &from.tensor->shape;
    for (int axis = 0; axis < shape->count; axis++)
        if (ints_find(&axes, axis) >= 0) {
            from.offset += (shape->at[axis] - 1) * from.strides[axis];
            from.strides[axis] = -from.strides[axis];
        }
    return machine_result(machine, op, loops_gather(machine, shape, &from));
}

bool run_tile(Machine *machine, const Op *op)
{
    Access from = {.tensor = machine_operand(machine, op, 0)};
    Ints multiples, shape = from.tensor->shape, loops = {.count = 2 * shape.count};
    if (!op_ints(op, FIELD_MULTIPLES, &multiples) || multiples.count != shape.count)
        return machine_decline(machine);
    for (int axis = 0; axis < shape.count; axis++) {
        if (multiples.at[axis] < 0)
            return machine_decline(machine);
        loops.at[2 * axis] = multiples.at[axis];
        loops.at[2 * axis + 1] = shape.at[axis];
        from.strides[2 * axis + 1] = axis_stride(from.tensor, axis);
    }
    Tensor *result = loops_gather(machine, &loops, &from);
    if (!result)
        return false;
    for (int axis = 0; axis < shape.count; axis++)
        shape.at[axis] *= multiples.at[axis];
    result->shape = shape;
    return machine_result(machine, op, result);
}
