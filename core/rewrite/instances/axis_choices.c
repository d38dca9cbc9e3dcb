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

bool set_axis_list(Sketcher *sketcher, Sketch *op, RuleField field, int count, Ints *vacant,
                   Ints *axes)
{
    if (!sketch_forced(sketcher, op, field, axes))
        sketch_pick(sketcher,
                    field.form == FORM_PERMUTATION ? CHOICE_PERMUTATION
                                                   : sketch_choice_kind(sketcher, op, field, 0),
                    count, vacant, axes);
    else if (!take_out(vacant, axes))
        return false;
    return axes->count == count && sketch_set(sketcher, op, field, axes);
}

bool set_axis_set(Sketcher *sketcher, Sketch *op, Field name, int rank, int count, Ints *axes)
{
    const RuleField field = rule_field_numbers(name);
    Ints vacant = axes_below(rank);
    if (field.sort == SORT_INTEGER)
        return count <= 1 && set_axis_list(sketcher, op, field, 1, &vacant, axes);
    if (sketch_forced(sketcher, op, field, axes))
        return (!count || axes->count == count) && take_out(&vacant, axes) &&
               sketch_set(sketcher, op, field, axes);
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
