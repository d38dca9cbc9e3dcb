#include "core/base/hash.h"
#include "core/eval/loops/rows.h"
#include "core/eval/loops/symbolic.h"
#include "core/eval/machine/aliases.h"

bool loops_copy(Machine *machine, const Ints *loops, const Access *to, const Access *from)
{
    if (shape_size(loops) == 0)
        return true;
    Tensor *target = to->tensor;
    const Lineage source = from->tensor->lineage;
    const bool covers = shape_size(loops) >= (double)target->count;
    target->lineage = lineage_merge(target->lineage, source);
    target->lineage.formula =
        covers ? source.formula : hash_mix(target->lineage.formula, source.formula);
    target->lineage.varies &= source.varies || !covers;
    if (!target->data || !from->tensor->data)
        return symbolic_write(machine, loops, to, symbolic_read(machine, loops, from));
    Rows rows = {.count = 2, .accesses = {to, from}};
    if (!rows_start(machine, &rows, loops))
        return false;
    do
        for (int64_t i = 0; i < rows.length; i++)
            rows.at[0][i * rows.step[0]] = rows.at[1][i * rows.step[1]];
    while (rows_next(machine, &rows));
    return machine->probe->stop == STOP_NONE;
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

Tensor *loops_view(Machine *machine, const Ints *loops, const Access *from)
{
    Tensor *buffer = from->tensor;
    if (!buffer->is_buffer)
        return loops_gather(machine, loops, from);
    Access numbers = *from;
    numbers.tensor =
        loops_iota(machine, &(Ints){1, {(int64_t)buffer->count}}, 0, 0, format_of_index());
    Tensor *view = numbers.tensor ? loops_gather(machine, loops, &numbers) : NULL;
    if (view)
        alias_attach(view, buffer);
    return view;
}

Tensor *loops_iota(Machine *machine, const Ints *shape, int axis, int64_t first, Format format)
{
    const int64_t extent = shape->at[axis];
    Access from = {.tensor = machine_tensor(machine, &(Ints){1, {extent}}, format_of_index())};
    if (!from.tensor)
        return NULL;
    Terms *terms = machine->probe->settings.terms;
    if (terms && extent && !machine->needs_data && !shape_is_tiny(shape))
        tensor_set_view(from.tensor, term_ramp(terms, extent, -first, 1, first + extent));
    for (int64_t i = 0; from.tensor->data && i < extent; i++)
        from.tensor->data[i].integer = first + i;
    from.tensor->lineage.formula = 1;
    from.tensor = loops_convert(machine, from.tensor, SIGN_SIGNED, format);
    from.strides[axis] = 1;
    return from.tensor ? loops_gather(machine, shape, &from) : NULL;
}

static int64_t offset_at(const Access *access, const Ints *point)
{
    int64_t offset = access->offset;
    for (int i = 0; i < point->count; i++)
        offset += point->at[i] * access->strides[i];
    return offset;
}

static Element look_up(const Access *from, const Lookup *lookups, size_t count, const Ints *point)
{
    int64_t offset = offset_at(from, point);
    for (size_t i = 0; i < count; i++) {
        const Element index = lookups[i].index.tensor->data[offset_at(&lookups[i].index, point)];
        if (element_is_unknown(index))
            return index;
        if (index.integer < 0 || index.integer >= from->tensor->shape.at[lookups[i].axis])
            return element_undefined();
        offset += index.integer * axis_stride(from->tensor, lookups[i].axis);
    }
    return offset < (int64_t)from->tensor->count ? from->tensor->data[offset] : element_undefined();
}

Tensor *loops_lookup(Machine *machine, const Ints *loops, const Access *from, const Lookup *lookups,
                     size_t count)
{
    Tensor *result = machine_tensor(machine, loops, from->tensor->format);
    if (!result || result->count == 0)
        return result;
    bool has_data = result->data && from->tensor->data, fits = access_stays_inside(from, loops);
    for (size_t i = 0; i < count; i++) {
        has_data &= lookups[i].index.tensor->data != NULL;
        fits &= access_stays_inside(&lookups[i].index, loops);
    }
    if (!fits) {
        machine_misfit(machine);
        return NULL;
    }
    if (!has_data) {
        const Access whole = access_in_order(result);
        const View *view = symbolic_lookup(machine, loops, from, lookups, count);
        return symbolic_write(machine, loops, &whole, view) ? result : NULL;
    }
    Ints point = {.count = loops->count};
    for (size_t i = 0; i < result->count; i++, index_advance(&point, loops))
        result->data[i] = look_up(from, lookups, count, &point);
    return result;
}
