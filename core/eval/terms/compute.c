/* Terms that compute. Each takes its loops in the order of its operands' strides, runs them
 * forwards, and leaves out those that no operand depends on; its view makes up for all three. */
#include "core/eval/terms/term.h"

/* The digits of a grid from `first` up to `end`, in the order in which a term walks them. */
typedef struct Order {
    int count;
    int digits[MAX_DIGITS];
    bool reversed[MAX_DIGITS]; /* by digit of the grid */
} Order;

static int64_t leading_stride(const Grid *grid, int digit)
{
    for (int w = 0; w < grid->walkers; w++)
        if (grid->strides[w][digit])
            return grid->strides[w][digit];
    return 0;
}

static bool goes_before(const Grid *grid, int a, int b)
{
    for (int w = 0; w < grid->walkers; w++)
        if (grid->strides[w][a] != grid->strides[w][b])
            return grid->strides[w][a] > grid->strides[w][b];
    return grid->extents[a] > grid->extents[b];
}

static void add_sorted(Grid *grid, int digit, Order *order, int first)
{
    order->reversed[digit] = leading_stride(grid, digit) < 0;
    for (int w = 0; order->reversed[digit] && w < grid->walkers; w++) {
        grid->offsets[w] += (grid->extents[digit] - 1) * grid->strides[w][digit];
        grid->strides[w][digit] = -grid->strides[w][digit];
    }
    int place = order->count++;
    for (; place > first && goes_before(grid, digit, order->digits[place - 1]); place--)
        order->digits[place] = order->digits[place - 1];
    order->digits[place] = digit;
}

/* A last walker keeps the digits of the term's own elements apart from the inner ones. */
static void align_operands(Terms *terms, const Term *draft, Grid *grid)
{
    const int count = (int)draft->operand_count;
    Layout layouts[MAX_WALKERS];
    layouts[count] = layout_line(draft->size, 1);
    layout_push(&layouts[count], draft->inner, 0);
    for (int copied = 0;; copied++) {
        for (int i = 0; i < count; i++) {
            layouts[i] = view_layout(draft->operands[i]);
            if (draft->kind == TERM_GATHER && i == 1)
                layout_push(&layouts[i], draft->inner, 0);
        }
        if (layouts_align(layouts, count + 1, grid))
            break;
        draft->operands[copied] = view_copy(terms, draft->operands[copied]);
    }
    grid->walkers = count;
}

/* Where the term has each element that the grid's first `outer` digits name. */
static Layout result_layout(const Grid *grid, const Order *order, int kept, int outer,
                            int64_t *size)
{
    int64_t strides[MAX_DIGITS] = {0};
    *size = 1;
    for (int i = kept; i-- > 0; *size *= grid->extents[order->digits[i]])
        strides[order->digits[i]] = *size;
    Layout layout = {0};
    for (int d = 0; d < outer; d++) {
        layout.offset += order->reversed[d] ? (grid->extents[d] - 1) * strides[d] : 0;
        layout_push(&layout, grid->extents[d], order->reversed[d] ? -strides[d] : strides[d]);
    }
    return layout;
}

/* Changes the draft and its operands. */
static const View *add_term(Terms *terms, Term *draft)
{
    Grid grid;
    align_operands(terms, draft, &grid);
    Order order = {0};
    int outer = 0;
    for (; outer < grid.count && grid.strides[grid.walkers][outer]; outer++)
        if (leading_stride(&grid, outer))
            add_sorted(&grid, outer, &order, 0);
    const int kept = order.count;
    for (int d = outer; d < grid.count; d++)
        if (draft->kind == TERM_FOLD)
            add_sorted(&grid, d, &order, kept);
        else
            order.digits[order.count++] = d;
    for (int w = 0; w < grid.walkers; w++) {
        Layout layout = {.offset = grid.offsets[w]};
        for (int i = 0; i < (draft->kind == TERM_GATHER && w == 1 ? kept : order.count); i++)
            layout_push(&layout, grid.extents[order.digits[i]], grid.strides[w][order.digits[i]]);
        draft->operands[w] = view_of(terms, draft->operands[w]->term, &layout);
    }
    const Layout result = result_layout(&grid, &order, kept, outer, &draft->size);
    return view_of(terms, term_intern(terms, draft, function_hash(&draft->function)), &result);
}

static bool is_identity(const Terms *terms, const Function *function, const View *operand)
{
    Element identity;
    const Element *element = view_splat(operand);
    if (terms->keeps_zero_signs && function->in.floats && function->arithmetic.operation == DO_ADD)
        return false;
    return element && format_hash(&function->in) == format_hash(&function->out) &&
           !(function->arithmetic.variant & (PROMISES_NO_NAN | PROMISES_NO_INFINITY)) &&
           arithmetic_identity(&function->arithmetic, &function->in, &identity) &&
           elements_identical(*element, identity);
}

/* NULL unless all operands are splats. */
static const View *fold_splats(Terms *terms, const Function *function, const View *const *operands)
{
    const Arithmetic *arithmetic = &function->arithmetic;
    Element arguments[MAX_ARITY] = {0};
    int splats = 0;
    for (const Element *splat;
         splats < arithmetic->arity && (splat = view_splat(operands[splats]));)
        arguments[splats++] = *splat;
    if (splats == arithmetic->arity && arithmetic->operation != DO_ARBITRARY)
        return term_splat(terms, element_fit(function_apply(function, arguments), &function->out),
                          &function->out, operands[0]->size);
    return NULL;
}

/* The operand that the result is, or -1. */
static int unchanged_operand(const Terms *terms, const Function *function,
                             const View *const *operands)
{
    const Arithmetic *arithmetic = &function->arithmetic;
    if (arithmetic->operation == DO_CONVERT &&
        (format_widens(&function->in, &function->out) ||
         format_hash(&function->in) == format_hash(&function->out)))
        return 0;
    if (arithmetic->arity == 2 && is_identity(terms, function, operands[1]))
        return 0;
    return arithmetic_commutes(arithmetic) && is_identity(terms, function, operands[0]) ? 1 : -1;
}

/* By formula, so that the order stays the same after a wrong layout further up. */
static bool goes_first(const Term *a, const Term *b)
{
    return a->formula != b->formula ? a->formula < b->formula : a->id < b->id;
}

const View *term_map(Terms *terms, const Function *function, const View *const *operands,
                     const Op *op)
{
    const View *splat = fold_splats(terms, function, operands), *own[MAX_ARITY];
    const int unchanged = unchanged_operand(terms, function, operands);
    if (splat || unchanged >= 0)
        return splat ? splat : operands[unchanged];
    const int arity = function->arithmetic.arity;
    const bool swaps = arithmetic_commutes(&function->arithmetic) &&
                       goes_first(operands[1]->term, operands[0]->term);
    for (int i = 0; i < arity; i++)
        own[i] = operands[i ^ swaps];
    return add_term(terms, &(Term){TERM_MAP, .size = operands[0]->size, .inner = 1,
                                   .format = function->out, .function = *function,
                                   .operand_count = arity, .operands = own, .op = op});
}

static bool is_plain_product(const Term *term, const Function *combine)
{
    const Function *function = &term->function;
    return term->kind == TERM_MAP && function->arithmetic.operation == DO_MULTIPLY &&
           !function->arithmetic.variant &&
           format_hash(&function->in) == format_hash(&combine->in) &&
           format_hash(&function->out) == format_hash(&combine->in);
}

const View *term_fold(Terms *terms, const Function *combine, const View *operand, int64_t inner)
{
    if (inner == 1)
        return operand;
    const View *own[2] = {operand};
    Term draft = {TERM_FOLD,
                  .size = operand->size / inner,
                  .inner = inner,
                  .format = combine->out,
                  .function = *combine,
                  .operand_count = 1,
                  .operands = own};
    if (is_plain_product(operand->term, combine)) {
        const Layout walk = view_layout(operand);
        draft.operand_count = 2;
        for (size_t i = 0; i < 2; i++)
            own[i] = view_walk(terms, operand->term->operands[i], &walk);
    }
    return add_term(terms, &draft);
}

/* Indices that count along a loop are a walk like any other. NULL for other indices. */
static const View *gather_by_counter(Terms *terms, const View *source, const View *indices)
{
    const Term *ramp = indices->term;
    const int64_t inner = source->size / indices->size;
    if (ramp->kind != TERM_RAMP || ramp->start != 0 || ramp->step != 1 ||
        ramp->inner != ramp->size || ramp->size > inner)
        return NULL;
    Layout walk = {.offset = indices->offset};
    int64_t weight = source->size;
    for (int i = 0; i < indices->count; i++) {
        weight /= indices->digits[i].extent;
        layout_push(&walk, indices->digits[i].extent, weight + indices->digits[i].stride);
    }
    return view_walk(terms, source, &walk);
}

const View *term_gather(Terms *terms, const View *source, const View *indices)
{
    const View *walked = gather_by_counter(terms, source, indices), *own[2] = {source, indices};
    return walked ? walked
                  : add_term(terms, &(Term){TERM_GATHER, .size = indices->size,
                                            .inner = source->size / indices->size,
                                            .format = source->term->format, .operand_count = 2,
                                            .operands = own});
}
