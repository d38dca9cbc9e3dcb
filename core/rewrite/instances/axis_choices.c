/* The choices of axes and of per-axis numbers that the families share. */
#include "core/rewrite/instances/families.h"

Ints axes_below(int rank)
{
    Ints axes;
    for (axes.count = 0; axes.count < rank; axes.count++)
        axes.at[axes.count] = axes.count;
    return axes;
}

Ints distinct_numbers(Sketcher *sketcher, int count, int least)
{
    Ints vacant = axes_below(count), numbers;
    sketch_pick(sketcher, CHOICE_DETAIL, count, &vacant, &numbers);
    for (int i = 0; i < count; i++)
        numbers.at[i] += least;
    return numbers;
}

bool set_distinct(Sketcher *sketcher, Sketch *op, Field field, int count, int least)
{
    Ints numbers = distinct_numbers(sketcher, count, least);
    return !op_def_source(op->def, field) ||
           sketch_set(sketcher, op, rule_field_numbers(field), &numbers);
}

bool take_out(Ints *vacant, const Ints *axes)
{
    for (int i = 0; i < axes->count; i++) {
        const int place = ints_find(vacant, axes->at[i]);
        if (place < 0)
            return false;
        memmove(&vacant->at[place], &vacant->at[place + 1],
                (--vacant->count - place) * sizeof *vacant->at);
    }
    return true;
}

/* The op gets a rule's axes as they are written, and its sketch counts them from the start. */
static bool take_out_counted_from_end(Ints *vacant, int rank, Ints *axes)
{
    for (int i = 0; i < axes->count; i++)
        axes->at[i] += axes->at[i] < 0 ? rank : 0;
    return take_out(vacant, axes);
}

bool set_axis_list(Sketcher *sketcher, Sketch *op, RuleField field, int count, Ints *vacant,
                   Ints *axes)
{
    if (sketch_forced(sketcher, op, field, axes))
        return axes->count == count && sketch_set(sketcher, op, field, axes) &&
               take_out_counted_from_end(vacant, op->shape.rank, axes);
    sketch_pick(sketcher,
                field.form == FORM_PERMUTATION ? CHOICE_PERMUTATION
                                               : sketch_choice_kind(sketcher, op, field, 0),
                count, vacant, axes);
    return axes->count == count && sketch_set(sketcher, op, field, axes);
}

bool set_axis_set(Sketcher *sketcher, Sketch *op, Field name, int rank, int count, Ints *axes)
{
    const RuleField field = rule_field_numbers(name);
    Ints vacant = axes_below(rank);
    if (sketch_forced(sketcher, op, field, axes))
        return (!count || axes->count == count) && sketch_set(sketcher, op, field, axes) &&
               take_out_counted_from_end(&vacant, rank, axes);
    if (field.sort == SORT_INTEGER)
        return count <= 1 && set_axis_list(sketcher, op, field, 1, &vacant, axes);
    Ints masks = {0};
    for (int mask = 1; mask < 1 << rank && masks.count < (int)COUNT_OF(masks.at); mask++)
        if (!count || __builtin_popcount((unsigned)mask) == count)
            masks.at[masks.count++] = mask;
    if (!masks.count)
        return false;
    const int64_t mask =
        masks
            .at[choose(sketcher->chooser, sketch_choice_kind(sketcher, op, field, 0), masks.count)];
    axes->count = 0;
    for (int axis = 0; axis < rank; axis++)
        if (mask >> axis & 1)
            axes->at[axes->count++] = axis;
    return sketch_set(sketcher, op, field, axes);
}

bool set_flag(Sketcher *sketcher, Sketch *op, Field field)
{
    const FieldSource *source = op_def_source(op->def, field);
    if (!source || !source->keys)
        return source && span_is_any(source->fixed, "true|1");
    Ints flag = {1, {choose(sketcher->chooser, CHOICE_PERMUTATION, 2)}};
    sketch_set(sketcher, op, rule_field_numbers(field), &flag);
    return flag.at[0];
}

bool set_amounts(Sketcher *sketcher, Sketch *op, const Ints *low, const Ints *high)
{
    const Field field = op_def_source(op->def, FIELD_PADDING) ? FIELD_PADDING : FIELD_EDGES;
    Ints amounts = {.count = 2 * low->count};
    for (int i = 0; i < low->count; i++) {
        amounts.at[field == FIELD_PADDING ? 2 * i : i] = low->at[i];
        amounts.at[field == FIELD_PADDING ? 2 * i + 1 : low->count + i] = high->at[i];
    }
    return sketch_set(sketcher, op, rule_field_numbers(field), &amounts);
}

void equalise(const Sketcher *sketcher, Extents *shape)
{
    int64_t largest = 0;
    for (int i = 0; i < shape->rank; i++)
        largest = shape->at[i] > largest ? shape->at[i] : largest;
    for (int i = 0; sketcher->style == EXTENTS_EQUAL && i < shape->rank; i++)
        shape->at[i] = largest;
}
