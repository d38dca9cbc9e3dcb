#include "core/eval/regions/periodic.h"

enum { LARGEST_FACTOR_TRIED = 1000 };

/* Gives the digits that are kept the strides of a tensor that holds just those, and its size. */
static int64_t pack_digits(const int64_t *extents, const bool *kept, int count, Layout *layout)
{
    int64_t size = 1;
    for (int i = 0; i < count; i++)
        size *= kept[i] ? extents[i] : 1;
    *layout = (Layout){0};
    for (int64_t i = 0, stride = size; i < count; i++)
        layout_push(layout, extents[i], kept[i] ? stride /= extents[i] : 0);
    return size;
}

/* The smallest first. */
static int factorise(int64_t extent, int64_t *factors)
{
    int count = 0;
    for (int64_t factor = 2; factor < LARGEST_FACTOR_TRIED && factor * factor <= extent; factor++)
        for (; extent % factor == 0; extent /= factor)
            factors[count++] = factor;
    if (extent > 1)
        factors[count++] = extent;
    return count;
}

bool periodic_blank(Machine *machine, const Term *term, Period period, Periodic *out)
{
    const Layout axes = term->axes ? *term->axes : layout_line(term->size, 1);
    int64_t extents[MAX_DIGITS], factors[MAX_DIGITS];
    bool kept[MAX_DIGITS];
    int count = 0;
    for (int axis = 0; axis < axes.count; axis++) {
        const int digits = factorise(axes.digits[axis].extent, factors);
        const int rounds = digits < period.rounds ? digits : period.rounds;
        for (int i = digits; i-- > 0; count++) {
            extents[count] = factors[i];
            kept[count] = i % rounds == period.round % rounds;
        }
    }
    const Ints shape = {1, {pack_digits(extents, kept, count, &out->layout)}};
    out->elements = machine_tensor(machine, &shape, term->format);
    return out->elements != NULL;
}

/* Writes out the digits from `first` to `last`, which then are one. */
static bool lengthen(Machine *machine, Periodic *periodic, int first, int last)
{
    const Layout *layout = &periodic->layout;
    Access from = {periodic->elements, .offset = layout->offset};
    Ints loops = {.count = layout->count};
    int64_t extents[MAX_DIGITS];
    bool kept[MAX_DIGITS];
    for (int i = 0; i < layout->count; i++) {
        from.strides[i] = layout->digits[i].stride;
        kept[i] = from.strides[i] || (i >= first && i <= last);
        extents[i] = layout->digits[i].extent;
        loops.at[i] = kept[i] ? extents[i] : 1;
    }
    pack_digits(extents, kept, loops.count, &periodic->layout);
    periodic->elements = loops_gather(machine, &loops, &from);
    return periodic->elements != NULL;
}

Tensor *periodic_expand(Machine *machine, const Periodic *periodic)
{
    Periodic whole = *periodic;
    return lengthen(machine, &whole, 0, MAX_DIGITS) ? whole.elements : NULL;
}

bool periodic_read(Machine *machine, Periodic *source, const View *view, Periodic *out)
{
    const Layout walk = view_layout(view);
    for (int blocked; (blocked = layout_compose(&walk, &source->layout, &out->layout)) >= 0;)
        if (!lengthen(machine, source, blocked - 1, blocked))
            return false;
    out->elements = source->elements;
    return true;
}

static bool divide_each_other(int64_t a, int64_t b)
{
    return a % b == 0 || b % a == 0;
}

/* A digit of `own` whose end lies athwart the digits of `other`, or 0. */
static int clashing_digit(const Layout *own, const Layout *other)
{
    int64_t weight = 1;
    for (int i = own->count; i-- > 1;) {
        weight *= own->digits[i].extent;
        int64_t theirs = 1;
        for (int k = other->count; k-- > 1;)
            if (!divide_each_other(weight, theirs *= other->digits[k].extent))
                return i;
    }
    return 0;
}

bool periodic_align(Machine *machine, Periodic *operands, int count, const Layout *last, Grid *grid)
{
    Layout layouts[MAX_WALKERS];
    layouts[count] = *last;
    for (;;) {
        for (int i = 0; i < count; i++)
            layouts[i] = operands[i].layout;
        if (layouts_align(layouts, count + 1, grid))
            return true;
        int own = 0, digit = 0;
        for (int pair = 0; !digit && pair < count * (count + 1); pair++)
            digit = clashing_digit(&layouts[own = pair % count], &layouts[pair / count]);
        if (!digit ? !machine_misfit(machine)
                   : !lengthen(machine, &operands[own], digit - 1, digit))
            return false;
    }
}

/* The loops of a term over one period of its operands. */
typedef struct Nest {
    Ints loops; /* a digit that no operand depends on has one point */
    int outer;  /* how many of them count the term's own elements */
    Access operands[MAX_ARITY];
    int64_t extents[MAX_DIGITS]; /* in full */
} Nest;

static bool find_nest(Machine *machine, const Term *term, Periodic *operands, Nest *nest,
                      Layout *layout)
{
    const int count = (int)term->operand_count;
    Layout own = layout_line(term->size, 1);
    layout_push(&own, term->inner, 0);
    if (term->kind == TERM_GATHER)
        layout_push(&operands[1].layout, term->inner, 0);
    Grid grid;
    if (!periodic_align(machine, operands, count, &own, &grid))
        return false;
    bool kept[MAX_DIGITS] = {0};
    nest->loops.count = grid.count;
    nest->outer = 0;
    for (int i = 0; i < count; i++)
        nest->operands[i] = (Access){operands[i].elements, .offset = grid.offsets[i]};
    for (int d = 0; d < grid.count; d++) {
        for (int i = 0; i < count; i++)
            kept[d] |= (nest->operands[i].strides[d] = grid.strides[i][d]) != 0;
        nest->extents[d] = grid.extents[d];
        nest->loops.at[d] = kept[d] ? grid.extents[d] : 1;
        nest->outer += grid.strides[count][d] != 0;
    }
    pack_digits(grid.extents, kept, nest->outer, layout);
    return true;
}

static Tensor *fold(Machine *machine, const Term *term, Nest *nest)
{
    const Arithmetic *combine = &term->function.arithmetic;
    const bool counts_repeats = combine->operation == DO_MULTIPLY || combine->operation == DO_XOR;
    int64_t repeats = 1;
    for (int d = nest->outer; d < nest->loops.count; d++)
        if (counts_repeats)
            nest->loops.at[d] = nest->extents[d];
        else
            repeats *= nest->extents[d] / nest->loops.at[d];
    Ints shape = nest->loops;
    shape.count = nest->outer;
    Element identity = {0};
    arithmetic_identity(combine, &term->format, &identity);
    Tensor *total = machine_splat(machine, &shape, term->format, identity);
    if (!total)
        return NULL;
    Fold sum = {nest->loops, access_in_order(total), nest->operands[0], .combine = *combine};
    if (term->operand_count == 2)
        sum.right = nest->operands[1];
    if (!loops_fold(machine, &sum))
        return NULL;
    if (combine->operation != DO_ADD || repeats == 1)
        return total;
    const Element factor =
        term->format.floats ? (Element){.real = (double)repeats} : (Element){.integer = repeats};
    const Arithmetic multiply = arithmetic_of(DO_MULTIPLY);
    Tensor *operands[] = {total, machine_splat(machine, &(Ints){0}, term->format, factor)};
    const uint64_t formula = total->lineage.formula;
    total = loops_map(machine, &multiply, operands, term->format);
    if (total)
        total->lineage.formula = formula;
    return total;
}

static Tensor *gather(Machine *machine, const Term *term, const Nest *nest)
{
    const Access *source = &nest->operands[0], *indices = &nest->operands[1];
    Layout line = {0};
    for (int d = nest->outer; d < nest->loops.count; d++)
        layout_push(&line, nest->extents[d], source->strides[d]);
    Ints shape = nest->loops, point = {.count = nest->outer};
    shape.count = nest->outer;
    Tensor *result = loops_gather(machine, &shape, indices);
    if (!result || !source->tensor || !probe_spend(machine->probe, 20 * (double)result->count))
        return NULL;
    result->format = term->format;
    result->lineage = lineage_merge(source->tensor->lineage, result->lineage);
    for (size_t i = 0; i < result->count; i++, index_advance(&point, &shape)) {
        Element *element = &result->data[i];
        int64_t offset = source->offset;
        for (int d = 0; d < point.count; d++)
            offset += point.at[d] * source->strides[d];
        if (!element_is_unknown(*element))
            *element = element->integer < 0 || element->integer >= term->inner
                           ? element_undefined()
                           : source->tensor->data[offset + layout_at(&line, element->integer)];
    }
    return result;
}

bool periodic_compute(Machine *machine, const Term *term, Periodic *operands, Periodic *out)
{
    Nest nest = {0};
    if (!find_nest(machine, term, operands, &nest, &out->layout))
        return false;
    out->elements = term->kind == TERM_FOLD ? fold(machine, term, &nest)
                    : term->kind == TERM_GATHER
                        ? gather(machine, term, &nest)
                        : loops_apply(machine, &term->function, &nest.loops, nest.operands);
    return out->elements != NULL;
}
