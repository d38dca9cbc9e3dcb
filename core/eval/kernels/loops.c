#include "core/eval/kernels/loops.h"

#include <math.h>

enum { MAX_ACCESSES = 4, POINTS_BETWEEN_POLLS = 1 << 18 };

int64_t axis_stride(const Tensor *tensor, int64_t axis)
{
    int64_t stride = 1;
    for (int64_t later = axis + 1; later < tensor->shape.count; later++)
        stride *= tensor->shape.at[later];
    return stride;
}

Access access_in_order(Tensor *tensor)
{
    Access access = {.tensor = tensor};
    for (int axis = 0; axis < tensor->shape.count; axis++)
        access.strides[axis] = axis_stride(tensor, axis);
    return access;
}

bool access_tie(Access *access, int64_t axis, Ints *loops, int loop)
{
    if (axis < 0 || axis >= access->tensor->shape.count || loop < 0 || loop >= loops->count)
        return false;
    const int64_t extent = access->tensor->shape.at[axis];
    if (loops->at[loop] < 0)
        loops->at[loop] = extent;
    access->strides[loop] += axis_stride(access->tensor, axis);
    return loops->at[loop] == extent;
}

Ints first_axes(int count)
{
    Ints axes = {.count = count};
    for (int i = 0; i < count; i++)
        axes.at[i] = i;
    return axes;
}

Ints loops_open(int count)
{
    Ints loops = {.count = count};
    for (int i = 0; i < count; i++)
        loops.at[i] = -1;
    return loops;
}

static bool stays_inside(const Access *access, const Ints *loops)
{
    double least = (double)access->offset, most = least;
    for (int i = 0; i < loops->count; i++) {
        const double reach = (double)access->strides[i] * (double)(loops->at[i] - 1);
        *(reach < 0 ? &least : &most) += reach;
        if (loops->at[i] < 0)
            return false;
    }
    return least >= 0 && most < (double)access->tensor->count;
}

/* A nest as rows along its longest loop. `at[i]` is access i's first element in the row. */
typedef struct Rows {
    Ints outer, index;
    int64_t length, points_since_poll;
    size_t count;
    const Access *accesses[MAX_ACCESSES];
    Element *at[MAX_ACCESSES];
    int64_t step[MAX_ACCESSES];
} Rows;

/* The nest must not be empty. Set `count` and `accesses` first. */
static bool rows_start(Machine *machine, Rows *rows, const Ints *loops)
{
    int longest = 0;
    for (int i = 0; i < loops->count; i++)
        longest = loops->at[i] >= loops->at[longest] ? i : longest;
    rows->outer = *loops;
    rows->length = loops->count ? loops->at[longest] : 1;
    rows->outer.at[longest] = 1;
    for (size_t i = 0; i < rows->count; i++) {
        const Access *access = rows->accesses[i];
        if (!stays_inside(access, loops)) {
            machine_misfit(machine);
            return false;
        }
        rows->at[i] = access->tensor->data + access->offset;
        rows->step[i] = access->strides[longest];
    }
    return true;
}

/* False at the end, and when the probe is interrupted. */
static bool rows_next(Machine *machine, Rows *rows)
{
    rows->points_since_poll += rows->length;
    if (rows->points_since_poll > POINTS_BETWEEN_POLLS) {
        rows->points_since_poll = 0;
        if (!probe_spend(machine->probe, 0))
            return false;
    }
    for (int loop = rows->outer.count; loop-- > 0;) {
        const bool wraps = rows->index.at[loop] + 1 == rows->outer.at[loop];
        const int64_t move = wraps ? -rows->index.at[loop] : 1;
        rows->index.at[loop] += move;
        for (size_t i = 0; i < rows->count; i++)
            rows->at[i] += move * rows->accesses[i]->strides[loop];
        if (!wraps)
            return true;
    }
    return false;
}

bool loops_copy(Machine *machine, const Ints *loops, const Access *to, const Access *from)
{
    if (shape_size(loops) == 0)
        return true;
    Rows rows = {.count = 2, .accesses = {to, from}};
    if (!rows_start(machine, &rows, loops))
        return false;
    to->tensor->lineage = lineage_merge(to->tensor->lineage, from->tensor->lineage);
    do
        for (int64_t i = 0; i < rows.length; i++)
            rows.at[0][i * rows.step[0]] = rows.at[1][i * rows.step[1]];
    while (rows_next(machine, &rows));
    return machine->probe->stop == STOP_NONE;
}

bool access_box(Machine *machine, Tensor *tensor, const Box *box, Access *access)
{
    if (box->sizes.count != tensor->shape.count)
        return machine_misfit(machine);
    *access = access_in_order(tensor);
    for (int axis = 0; axis < tensor->shape.count; axis++) {
        const int64_t start = box->start.at[axis], size = box->sizes.at[axis];
        const int64_t stride = size > 1 && box->strides.count ? box->strides.at[axis] : 1;
        const double last = (double)start + (double)(size - 1) * (double)stride;
        if (start < 0 || size < 0 || last < -1 || last >= (double)tensor->shape.at[axis])
            return machine_misfit(machine);
        access->offset += start * access->strides[axis];
        access->strides[axis] *= stride;
    }
    return true;
}

bool loops_paste(Machine *machine, Tensor *to, const Ints *corner, Tensor *from)
{
    const Access source = access_in_order(from);
    Access target;
    return access_box(machine, to, &(Box){*corner, .sizes = from->shape}, &target) &&
           loops_copy(machine, &from->shape, &target, &source);
}

Tensor *loops_gather(Machine *machine, const Ints *loops, const Access *from)
{
    Tensor *result = machine_tensor(machine, loops, from->tensor->format);
    if (!result)
        return NULL;
    const Access to = access_in_order(result);
    return loops_copy(machine, loops, &to, from) ? result : NULL;
}

Tensor *loops_reorder(Machine *machine, Tensor *tensor, const Ints *axes)
{
    Ints loops = loops_open(tensor->shape.count);
    Access from = {.tensor = tensor};
    bool fits = axes->count == loops.count;
    for (int i = 0; fits && i < axes->count; i++)
        fits = access_tie(&from, axes->at[i], &loops, i);
    if (!fits)
        machine_misfit(machine);
    return fits ? loops_gather(machine, &loops, &from) : NULL;
}

/* How many elements, `step` apart, a negative edge padding takes off. */
static int64_t cropped(int64_t edge, int64_t step)
{
    return edge < 0 ? (step - 1 - edge) / step : 0;
}

static bool is_moderate(const Ints *amounts, int rank)
{
    for (int i = 0; i < amounts->count; i++)
        if (fabs((double)amounts->at[i]) > INT32_MAX)
            return false;
    return amounts->count == rank;
}

Tensor *loops_pad(Machine *machine, Tensor *tensor, Element value, const Padding *padding)
{
    const int rank = tensor->shape.count;
    if (!is_moderate(&padding->low, rank) || !is_moderate(&padding->high, rank) ||
        !is_moderate(&padding->interior, rank)) {
        machine_misfit(machine);
        return NULL;
    }
    Ints shape = tensor->shape;
    for (int i = 0; i < rank; i++)
        shape.at[i] += padding->low.at[i] + padding->high.at[i] +
                       (shape.at[i] ? shape.at[i] - 1 : 0) * padding->interior.at[i];
    Tensor *result = machine_tensor(machine, &shape, tensor->format);
    if (!result)
        return NULL;
    for (size_t i = 0; i < result->count; i++)
        result->data[i] = value;
    Access from = access_in_order(tensor), to = access_in_order(result);
    Ints kept = tensor->shape;
    for (int i = 0; i < rank; i++) {
        const int64_t step = padding->interior.at[i] > 0 ? padding->interior.at[i] + 1 : 1;
        const int64_t first = cropped(padding->low.at[i], step);
        kept.at[i] -= first + cropped(padding->high.at[i], step);
        if (kept.at[i] <= 0)
            return result;
        from.offset += first * from.strides[i];
        to.offset += (padding->low.at[i] + first * step) * to.strides[i];
        to.strides[i] *= step;
    }
    return loops_copy(machine, &kept, &to, &from) ? result : NULL;
}

static bool read_window_list(const Op *op, Field field, int count, int64_t absent, Ints *list)
{
    if (!op_ints(op, field, list) || list->count == 0) {
        list->count = count;
        for (int i = 0; i < count; i++)
            list->at[i] = absent;
    }
    for (int i = 0; absent == 1 && i < list->count; i++)
        if (list->at[i] < 1)
            return false;
    return is_moderate(list, count);
}

bool window_read(const Op *op, int count, Window *window)
{
    return read_window_list(op, FIELD_WINDOW_STRIDES, count, 1, &window->strides) &&
           read_window_list(op, FIELD_BASE_DILATIONS, count, 1, &window->base_dilations) &&
           read_window_list(op, FIELD_WINDOW_DILATIONS, count, 1, &window->dilations) &&
           read_window_list(op, FIELD_PADDING, 2 * count, 0, &window->padding);
}

Tensor *window_pad(Machine *machine, Tensor *tensor, Element value, const Window *window,
                   const Ints *axes)
{
    const Ints zeros = {.count = tensor->shape.count};
    Padding padding = {zeros, zeros, zeros};
    for (int i = 0; i < axes->count; i++) {
        padding.low.at[axes->at[i]] = window->padding.at[2 * i];
        padding.high.at[axes->at[i]] = window->padding.at[2 * i + 1];
        padding.interior.at[axes->at[i]] = window->base_dilations.at[i] - 1;
    }
    return loops_pad(machine, tensor, value, &padding);
}

int64_t window_places(const Window *window, int index, int64_t size, int64_t padded_extent)
{
    if (size > padded_extent || padded_extent == 0)
        return 0;
    const int64_t reach = size ? (size - 1) * window->dilations.at[index] + 1 : 0;
    return reach > padded_extent ? 0 : (padded_extent - reach) / window->strides.at[index] + 1;
}

static void add_real_products(const Rows *rows)
{
    Element *total = rows->at[0];
    const Element *left = rows->at[1], *right = rows->at[2];
    for (int64_t i = 0; i < rows->length; i++)
        total[i * rows->step[0]].real +=
            left[i * rows->step[1]].real * right[i * rows->step[2]].real;
}

static Element promoted(const Access *access, Element element, const Format *format)
{
    const Format *own = &access->tensor->format;
    return own->domain == format->domain ? element : element_convert(element, own, format);
}

static void fold_row(const Fold *fold, const Rows *rows)
{
    const Format format = arithmetic_format(&fold->combine, fold->total.tensor->format);
    const Arithmetic multiply = {.operation = DO_MULTIPLY};
    const size_t mask = rows->count - 1;
    for (int64_t i = 0; i < rows->length; i++) {
        if (fold->mask.tensor && !rows->at[mask][i * rows->step[mask]].integer)
            continue;
        Element term = promoted(&fold->left, rows->at[1][i * rows->step[1]], &format);
        if (fold->right.tensor) {
            const Element right = promoted(&fold->right, rows->at[2][i * rows->step[2]], &format);
            term = arithmetic_apply(&multiply, &format, (Element[MAX_ARITY]){term, right});
        }
        Element *total = &rows->at[0][i * rows->step[0]];
        *total = arithmetic_apply(&fold->combine, &format, (Element[MAX_ARITY]){*total, term});
    }
}

bool loops_fold(Machine *machine, const Fold *fold)
{
    Tensor *total = fold->total.tensor;
    if (!arithmetic_covers(&fold->combine, &total->format))
        return machine_decline(machine);
    Rows rows = {.count = 2, .accesses = {&fold->total, &fold->left}};
    if (fold->right.tensor)
        rows.accesses[rows.count++] = &fold->right;
    bool is_plain = fold->combine.operation == DO_ADD && fold->right.tensor && !fold->mask.tensor;
    for (size_t i = 0; i < rows.count; i++) {
        is_plain &= rows.accesses[i]->tensor->format.domain == DOMAIN_REAL;
        if (rows.accesses[i]->tensor->format.is_abstract)
            machine->probe->stand_in = VEC_LAST(machine->running);
    }
    if (fold->mask.tensor)
        rows.accesses[rows.count++] = &fold->mask;
    const double points = shape_size(&fold->loops);
    if (points != 0) {
        if (!rows_start(machine, &rows, &fold->loops) ||
            !probe_spend(machine->probe, points * (is_plain ? 1 : 12)))
            return false;
        do
            if (is_plain)
                add_real_products(&rows);
            else
                fold_row(fold, &rows);
        while (rows_next(machine, &rows));
    }
    tensor_finish_arithmetic(total);
    return machine->probe->stop == STOP_NONE;
}

static Access access_from(const Access *access, const Ints *origin)
{
    Access moved = *access;
    for (int i = 0; i < origin->count; i++)
        moved.offset += origin->at[i] * access->strides[i];
    return moved;
}

static const Access *body_output(const Body *body, size_t index)
{
    return &body->accesses[body->first_output + index];
}

static bool run_lanes(Machine *machine, const Body *body, const Lanes *lanes, Tensors *returned)
{
    for (size_t i = 0; i < body->block->argument_count; i++) {
        const Access from = access_from(&body->accesses[i], &lanes->origin);
        Tensor *argument = loops_gather(machine, &lanes->extents, &from);
        if (!argument)
            return false;
        machine_bind(machine, body->block->arguments[i], argument);
    }
    if (!machine_run_block(machine, body->block, returned))
        return false;
    if (returned->count != body->output_count)
        return machine_decline(machine);
    for (size_t i = 0; i < returned->count; i++) {
        const Access to = access_from(body_output(body, i), &lanes->origin);
        const Access from = access_in_order(returned->at[i]);
        if (from.tensor->format.domain != to.tensor->format.domain)
            return machine_decline(machine);
        if (!loops_copy(machine, &lanes->extents, &to, &from))
            return false;
    }
    return true;
}

bool loops_run_body(Machine *machine, const Body *body)
{
    if (shape_size(&body->loops) == 0)
        return true;
    /* A loop that stays on one element of an output runs in order; all others run at once. */
    Lanes lanes = {body->loops, {.count = body->loops.count}};
    Ints ordered = body->loops;
    for (int loop = 0; loop < body->loops.count; loop++) {
        bool revisits = false;
        for (size_t i = 0; i < body->output_count; i++)
            revisits |= body_output(body, i)->strides[loop] == 0;
        (revisits ? &lanes.extents : &ordered)->at[loop] = 1;
    }
    const size_t temporaries = machine->temporaries.count;
    Tensors returned = {0};
    bool ran;
    machine->lanes = &lanes;
    do {
        ran = run_lanes(machine, body, &lanes, &returned);
        tensors_release(&returned, 0);
        tensors_release(&machine->temporaries, temporaries);
    } while (ran && index_advance(&lanes.origin, &ordered));
    machine->lanes = NULL;
    tensors_free(&returned);
    return ran;
}
