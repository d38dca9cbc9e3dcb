/* Ops that give the same elements, in the same order, another shape. */
#include "core/eval/kernels/semantics.h"
#include "core/text/lexer.h"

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
        shape->at[i] =
            probe_scaled_extent(probe, wanted->at[i] < 0 ? 1 : wanted->at[i], scalable, i);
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
    op_field(op, FIELD_REASSOCIATION, &list);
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

/* Of a buffer, a view. */
static Tensor *reshaped(Machine *machine, Tensor *source, const Ints *shape)
{
    if (!source->is_buffer)
        return machine_copy(machine, source, shape);
    Access from = {.tensor = source};
    int64_t stride = 1;
    for (int axis = shape->count; axis-- > 0; stride *= shape->at[axis])
        from.strides[axis] = stride;
    return loops_view(machine, shape, &from);
}

static bool run_dynamic_regrouping(Machine *machine, const Op *op, const Ints *groups)
{
    Tensor *source = machine_operand(machine, op, 0);
    Ints shape = collapsed(&source->shape, groups);
    return (op->results->type->rank <= source->shape.count ||
            expand(machine, op, &source->shape, groups, &shape)) &&
           machine_result(machine, op, reshaped(machine, source, &shape));
}

static bool run_reshape(Machine *machine, const Op *op)
{
    Tensor *source = machine_operand(machine, op, 0);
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
    /* Where an index may count from the end, an extent of 0 copies the operand's. */
    for (int i = 0; !op_has(op, HAS_PLAIN_AXES) && i < wanted.count && i < source->shape.count; i++)
        wanted.at[i] = wanted.at[i] || type_is_static(to) ? wanted.at[i] : source->shape.at[i];
    const bool has_rank = from->ranked && from->rank == source->shape.count;
    if (has_rank && is_plainly_static(from) && is_plainly_static(to)) {
        if (!regroup(from, &source->shape, to, &shape))
            return machine_misfit(machine);
    } else if (!has_rank || to->scalable || !keep_extents(from, &source->shape, &wanted, &shape)) {
        infer_extents(machine->probe, &wanted, to->scalable, source->count, &shape);
    }
    if (shape_size(&shape) != (double)source->count)
        return machine_misfit(machine);
    return machine_result(machine, op, reshaped(machine, source, &shape));
}

const Kernel reshape_kernel = {run_reshape, KERNEL_LOOPS, ""};

static bool run_squeeze(Machine *machine, const Op *op)
{
    const Tensor *source = machine_operand(machine, op, 0);
    Ints axes, shape = {0};
    const bool names_axes = op_axes(op, &axes);
    if (!names_axes &&
        (op_field_operand(op, FIELD_DIMENSIONS) >= 0 || op_describes(op, FIELD_AXIS)))
        return machine_decline(machine);
    for (int axis = 0; axis < source->shape.count; axis++) {
        const int64_t extent = source->shape.at[axis];
        if (names_axes ? ints_find(&axes, axis) < 0 : extent != 1)
            shape.at[shape.count++] = extent;
        else if (!machine_extents_agree(machine, extent, 1))
            return false;
    }
    return machine_result(machine, op, machine_copy(machine, source, &shape));
}

const Kernel squeeze_kernel = {run_squeeze, KERNEL_LOOPS, ""};

static bool run_unsqueeze(Machine *machine, const Op *op)
{
    const Tensor *source = machine_operand(machine, op, 0);
    Ints axes, shape = {0};
    if (!op_axes(op, &axes) || !op->results->type->ranked ||
        op->results->type->rank != source->shape.count + axes.count)
        return machine_decline(machine);
    for (int next = 0; shape.count < op->results->type->rank; shape.count++)
        shape.at[shape.count] = ints_find(&axes, shape.count) >= 0 ? 1 : source->shape.at[next++];
    return shape_size(&shape) == (double)source->count
               ? machine_result(machine, op, machine_copy(machine, source, &shape))
               : machine_misfit(machine);
}

const Kernel unsqueeze_kernel = {run_unsqueeze, KERNEL_LOOPS, ""};
