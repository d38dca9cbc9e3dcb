#include "core/eval/loops/symbolic.h"

static Terms *terms_of(const Machine *machine)
{
    return machine->probe->settings.terms;
}

static bool is_within_reach(Machine *machine, double size)
{
    return (size < MAX_LAYOUT_SIZE || machine_decline(machine)) && probe_spend(machine->probe, 300);
}

const View *symbolic_read(Machine *machine, const Ints *loops, const Access *from)
{
    if (!is_within_reach(machine, shape_size(loops)) ||
        !(access_stays_inside(from, loops) || machine_misfit(machine)))
        return NULL;
    Layout walk = {.offset = from->offset};
    for (int i = 0; i < loops->count; i++)
        layout_push(&walk, loops->at[i], from->strides[i]);
    return view_walk(terms_of(machine), tensor_view(from->tensor, terms_of(machine)), &walk);
}

static int64_t weight_of(const Ints *shape, int64_t axis)
{
    int64_t weight = 1;
    for (int64_t later = axis + 1; later < shape->count; later++)
        weight *= shape->at[later];
    return weight;
}

/* The points of a nest with its loops in another order. */
static const View *reordered(Terms *terms, const View *points, const Ints *loops, const Ints *order)
{
    Layout walk = {0};
    for (int i = 0; i < order->count; i++)
        layout_push(&walk, loops->at[order->at[i]], weight_of(loops, order->at[i]));
    return view_walk(terms, points, &walk);
}

/* The loops of more than one point, those with the longest strides first. */
static Ints order_by_stride(const Ints *loops, const int64_t *strides)
{
    Ints order = {0};
    for (int loop = 0; loop < loops->count; loop++) {
        if (loops->at[loop] == 1)
            continue;
        int place = order.count++;
        for (; place > 0 && strides[order.at[place - 1]] < strides[loop]; place--)
            order.at[place] = order.at[place - 1];
        order.at[place] = loop;
    }
    return order;
}

/* Where in a tensor a nest writes. False if that is no box. */
static bool find_box(const Access *to, const Ints *loops, const Ints *order, Box *box)
{
    const Ints *shape = &to->tensor->shape;
    box->start = box->sizes = box->strides = *shape;
    int next = 0;
    for (int axis = 0; axis < shape->count; axis++) {
        const int64_t weight = weight_of(shape, axis);
        const int64_t stride = next < order->count ? to->strides[order->at[next]] : 0;
        const bool walks = stride >= weight && stride % weight == 0 && shape->at[axis] > 1;
        box->start.at[axis] = to->offset / weight % shape->at[axis];
        box->strides.at[axis] = walks ? stride / weight : 1;
        box->sizes.at[axis] = walks ? loops->at[order->at[next++]] : 1;
        if (box->start.at[axis] + (box->sizes.at[axis] - 1) * box->strides.at[axis] >=
            shape->at[axis])
            return false;
    }
    return next == order->count;
}

/* A line along one axis of a shape, repeated along the others. */
static const View *along(Terms *terms, const View *line, const Ints *shape, int64_t axis)
{
    Layout walk = {0};
    for (int i = 0; i < shape->count; i++)
        layout_push(&walk, shape->at[i], i == axis);
    return view_walk(terms, line, &walk);
}

/* The box is spread over the tensor one axis at a time, in the order of its own strides, so that
 * the terms are the same in any layout. */
static const View *place(Machine *machine, const Tensor *tensor, const Box *box, const View *part)
{
    Terms *terms = terms_of(machine);
    const Layout layout = view_layout(part);
    int64_t strides[2 * MAX_RANK];
    for (int axis = 0; axis < box->sizes.count; axis++)
        strides[axis] = box->sizes.at[axis] > 1
                            ? layout_at(&layout, weight_of(&box->sizes, axis)) - layout.offset
                            : 0;
    const Ints order = order_by_stride(&tensor->shape, strides);
    const Format index = format_of_index(), truth = format_of_truth();
    const Function is_inside = function_of(
        &(Arithmetic){DO_COMPARE, 2, .when = WHEN_EQUAL | WHEN_GREATER}, &index, &truth);
    const Function select = {arithmetic_of(DO_SELECT), tensor->format, tensor->format};
    const View *masks[2 * MAX_RANK];
    int mask_count = 0;
    Ints shape = box->sizes;
    for (int i = 0; i < order.count; i++) {
        const int64_t axis = order.at[i], extent = tensor->shape.at[axis], size = shape.at[axis];
        if (size == extent)
            continue;
        if (!is_within_reach(machine, shape_size(&shape) * (double)extent))
            return NULL;
        Layout walk = {0};
        for (int a = 0; a < shape.count; a++)
            layout_push(&walk, a == axis ? extent : shape.at[a],
                        a == axis ? 0 : weight_of(&shape, a));
        layout_push(&walk, size, weight_of(&shape, axis));
        shape.at[axis] = extent;
        const View *ramp =
            term_ramp(terms, extent, box->start.at[axis], box->strides.at[axis], size);
        part = term_gather(terms, view_walk(terms, part, &walk), along(terms, ramp, &shape, axis));
        const View *zeros = term_splat(terms, (Element){0}, &index, extent);
        const View *compared[] = {ramp, zeros};
        masks[mask_count++] =
            along(terms, term_map(terms, &is_inside, compared, NULL), &tensor->shape, axis);
    }
    for (int i = 0; i < mask_count; i++)
        part = term_map(terms, &select,
                        (const View *[]){masks[i], part, tensor_view(tensor, terms)}, NULL);
    return part;
}

bool symbolic_write(Machine *machine, const Ints *loops, const Access *to, const View *points)
{
    if (!points || !(access_stays_inside(to, loops) || machine_misfit(machine)))
        return false;
    const Ints order = order_by_stride(loops, to->strides);
    Layout written = {.offset = to->offset};
    for (int i = 0; i < order.count; i++)
        layout_push(&written, loops->at[order.at[i]], to->strides[order.at[i]]);
    points = reordered(terms_of(machine), points, loops, &order);
    const bool covers = points->size == (int64_t)to->tensor->count &&
                        (written.count == 0 || (written.count == 1 && written.digits->stride == 1));
    Box box;
    if (!covers && !find_box(to, loops, &order, &box))
        return machine_decline(machine);
    points = covers ? points : place(machine, to->tensor, &box, points);
    if (points)
        tensor_set_view(to->tensor, points);
    return points != NULL;
}

bool symbolic_fold(Machine *machine, const Ints *loops, const Access *total,
                   const Function *combine, const View *points)
{
    Terms *terms = terms_of(machine);
    Ints order = {0}, outer = *loops;
    int64_t inner = 1;
    for (int reduced = 0; reduced < 2; reduced++)
        for (int loop = 0; loop < loops->count; loop++)
            if ((total->strides[loop] == 0) == reduced) {
                order.at[order.count++] = loop;
                inner *= reduced ? loops->at[loop] : 1;
                outer.at[loop] = reduced ? 1 : loops->at[loop];
            }
    const View *initial = symbolic_read(machine, &outer, total);
    if (!points || !initial ||
        !(arithmetic_commutes(&combine->arithmetic) || machine_decline(machine)))
        return false;
    const View *parts[] = {
        initial, term_fold(terms, combine, reordered(terms, points, loops, &order), inner)};
    return symbolic_write(machine, &outer, total, term_map(terms, combine, parts, NULL));
}

const View *symbolic_lookup(Machine *machine, const Ints *loops, const Access *from,
                            const Lookup *lookups, size_t count)
{
    Ints nest = *loops;
    Access source = *from;
    if (loops->count + count > COUNT_OF(nest.at)) {
        machine_decline(machine);
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        source.strides[nest.count] = axis_stride(from->tensor, lookups[i].axis);
        nest.at[nest.count++] = from->tensor->shape.at[lookups[i].axis];
    }
    const View *view = symbolic_read(machine, &nest, &source);
    for (size_t i = count; view && i-- > 0;) {
        nest.count--;
        const View *indices = symbolic_read(machine, &nest, &lookups[i].index);
        view = indices ? term_gather(terms_of(machine), view, indices) : NULL;
    }
    return view;
}
