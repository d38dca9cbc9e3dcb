/* Ops that take, replace or surround a box whose place may be given by operands. */
#include "core/eval/kernels/semantics.h"
#include "core/ops/layouts/box.h"

Ints mixed_list_numbers(Machine *machine, const Op *op, const MixedList *list)
{
    Ints numbers = list->numbers;
    for (int i = 0; i < numbers.count; i++)
        if (numbers.at[i] == MIXED_OPERAND)
            numbers.at[i] = machine_index(machine, op, list->operand[i]);
    return numbers;
}

Ints field_numbers(Machine *machine, const Op *op, Field field)
{
    MixedList list;
    mixed_list_read(op, field, &list);
    return mixed_list_numbers(machine, op, &list);
}

/* `part` gets the box's shape without the axes that the op leaves out. */
static bool read_strided_box(Machine *machine, const Op *op, Box *box, Ints *part)
{
    MixedList sizes;
    Ints dropped;
    mixed_list_read(op, FIELD_SIZES, &sizes);
    box_dropped_axes(op, &sizes, &dropped);
    *box = (Box){field_numbers(machine, op, FIELD_START), mixed_list_numbers(machine, op, &sizes),
                 field_numbers(machine, op, FIELD_STRIDES)};
    part->count = 0;
    for (int axis = 0; axis < box->sizes.count; axis++) {
        if (box->strides.at[axis] < 0)
            return machine_decline(machine);
        if (ints_find(&dropped, axis) < 0)
            part->at[part->count++] = box->sizes.at[axis];
    }
    return true;
}

/* An index of -1 gives poison. */
static bool read_position_box(Machine *machine, const Op *op, const Ints *whole, Box *box,
                              Ints *part)
{
    MixedList position;
    position_read(op, &position);
    *box = (Box){mixed_list_numbers(machine, op, &position), .sizes = *whole};
    part->count = 0;
    if (ints_find(&position.numbers, -1) >= 0)
        return machine_decline(machine);
    for (int axis = 0; axis < whole->count; axis++)
        if (axis < position.numbers.count) {
            box->sizes.at[axis] = 1;
        } else {
            box->start.at[box->start.count++] = 0;
            part->at[part->count++] = whole->at[axis];
        }
    while (part->count < box_part_type(op)->rank)
        part->at[part->count++] = 1;
    return true;
}

static bool take_box(Machine *machine, const Op *op, const Box *box, const Ints *shape)
{
    Access from;
    if (!access_box(machine, machine_operand(machine, op, 0), box, &from))
        return false;
    /* The axes that go are unit ones, so the others keep their steps. */
    for (int axis = 0, kept = 0; kept < shape->count; axis++)
        if (axis >= box->sizes.count || box->sizes.at[axis] == shape->at[kept])
            from.strides[kept++] = axis < box->sizes.count ? from.strides[axis] : 0;
    return machine_result(machine, op, loops_view(machine, shape, &from));
}

static bool replace_box(Machine *machine, const Op *op, const Box *box, const Ints *shape)
{
    const Tensor *given = machine_operand(machine, op, 0), *whole = machine_operand(machine, op, 1);
    if (!machine_shapes_agree(machine, &given->shape, shape))
        return false;
    Tensor *part = machine_copy(machine, given, &box->sizes);
    Tensor *result = part ? machine_copy(machine, whole, &whole->shape) : NULL;
    Access to;
    if (!result || !access_box(machine, result, box, &to))
        return false;
    const Access from = access_in_order(part);
    return loops_copy(machine, &box->sizes, &to, &from) && machine_result(machine, op, result);
}

static bool run_subview(Machine *machine, const Op *op)
{
    Box box;
    Ints shape;
    return read_strided_box(machine, op, &box, &shape) && take_box(machine, op, &box, &shape);
}

const Kernel subview_kernel = {run_subview, KERNEL_LOOPS, ""};

static bool run_insert_slice(Machine *machine, const Op *op)
{
    Box box;
    Ints shape;
    return read_strided_box(machine, op, &box, &shape) && replace_box(machine, op, &box, &shape);
}

const Kernel insert_slice_kernel = {run_insert_slice, KERNEL_LOOPS, ""};

/* In a scalar body each index has an element for every lane, or one for all. */
static bool run_extract_element(Machine *machine, const Op *op)
{
    Tensor *source = machine_operand(machine, op, 0);
    if (op->result_count != 1 || op->operand_count != 1 + (size_t)source->shape.count)
        return machine_decline(machine);
    const Ints loops = machine->lanes ? machine->lanes->extents : (Ints){0};
    Lookup *lookups = memory_zeroed(op->operand_count, sizeof *lookups);
    for (int axis = 0; axis < source->shape.count; axis++)
        lookups[axis] = (Lookup){axis, access_in_order(machine_operand(machine, op, 1 + axis))};
    Tensor *result =
        loops_lookup(machine, &loops, &(Access){.tensor = source}, lookups, source->shape.count);
    free(lookups);
    return machine_result(machine, op, result);
}

const Kernel load_kernel = {run_extract_element, KERNEL_LOOPS, "nontemporal|alignment"};

static bool run_extract(Machine *machine, const Op *op)
{
    if (!op_describes(op, FIELD_START))
        return run_extract_element(machine, op);
    Box box;
    Ints shape;
    if (machine->lanes)
        return machine_decline(machine);
    return read_position_box(machine, op, &machine_operand(machine, op, 0)->shape, &box, &shape) &&
           take_box(machine, op, &box, &shape);
}

const Kernel extract_kernel = {run_extract, KERNEL_LOOPS | KERNEL_IN_LANES, ""};

static bool run_insert(Machine *machine, const Op *op)
{
    Box box;
    Ints shape;
    return read_position_box(machine, op, &machine_operand(machine, op, 1)->shape, &box, &shape) &&
           replace_box(machine, op, &box, &shape);
}

const Kernel insert_kernel = {run_insert, KERNEL_LOOPS, ""};

/* The body runs for every index, and the source then goes over the middle. */
static bool pad_by_body(Machine *machine, const Op *op, const Padding *padding)
{
    Tensor *source = machine_operand(machine, op, 0);
    Tensor *result = loops_pad(machine, source, element_undefined(), padding);
    const int rank = source->shape.count;
    Access *accesses = memory_zeroed((size_t)rank + 1, sizeof *accesses);
    bool ran = result != NULL;
    for (int axis = 0; ran && axis <= rank; axis++) {
        Tensor *walked =
            axis < rank ? loops_iota(machine, &result->shape, axis, 0, format_of_index()) : result;
        ran = walked != NULL;
        accesses[axis] = ran ? access_in_order(walked) : accesses[axis];
    }
    ran = ran &&
          loops_run_body(machine,
                         &(Body){result->shape, op_entry(op, 0), accesses, (size_t)rank, 1}) &&
          loops_paste(machine, result, &padding->low, source) &&
          machine_result(machine, op, result);
    free(accesses);
    return ran;
}

static bool run_surround(Machine *machine, const Op *op)
{
    Tensor *source = machine_operand(machine, op, 0);
    const Padding padding = {field_numbers(machine, op, FIELD_LOW),
                             field_numbers(machine, op, FIELD_HIGH),
                             {.count = source->shape.count}};
    for (int axis = 0; axis < source->shape.count; axis++)
        if (padding.low.at[axis] < 0 || padding.high.at[axis] < 0)
            return machine_misfit(machine);
    const Block *body = op_entry(op, 0);
    const Op *end = block_terminator(body);
    if (!end || end != block_first(body) || value_block(op_operand(end, 0)) == body)
        return pad_by_body(machine, op, &padding);
    const Tensor *value = machine_value(machine, op_operand(end, 0));
    if (!value)
        return false;
    if (value->count != 1)
        return machine_decline(machine);
    machine->lineage = lineage_merge(machine->lineage, value->lineage);
    return machine_result(machine, op,
                          loops_pad(machine, source, machine_scalar(machine, value), &padding));
}

const Kernel surround_kernel = {run_surround, KERNEL_LOOPS, "nofold"};
