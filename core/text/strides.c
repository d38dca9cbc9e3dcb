#include "core/text/strides.h"

#include "core/text/alias.h"
#include "core/text/lexer.h"

int64_t stride_times(int64_t a, int64_t b)
{
    int64_t product = 0;
    if (!a || !b)
        return 0;
    return a == UNKNOWN_STRIDE || b == UNKNOWN_STRIDE || __builtin_mul_overflow(a, b, &product)
               ? UNKNOWN_STRIDE
               : product;
}

int64_t stride_plus(int64_t a, int64_t b)
{
    int64_t sum = 0;
    return a == UNKNOWN_STRIDE || b == UNKNOWN_STRIDE || __builtin_add_overflow(a, b, &sum)
               ? UNKNOWN_STRIDE
               : sum;
}

static bool read_number(Span text, int64_t *number)
{
    *number = UNKNOWN_STRIDE;
    return span_is(text, "?") || span_to_int(text, number);
}

/* strided<[4, 1], offset: ?> */
static bool read_strided(Span layout, Strides *strides)
{
    Span parts = group_contents(layout);
    Span list;
    Span item;
    if (!next_item(&parts, &list))
        return false;
    for (list = group_contents(list); next_item(&list, &item);)
        if (strides->steps.count == MAX_RANK ||
            !read_number(item, &strides->steps.at[strides->steps.count++]))
            return false;
    return !next_item(&parts, &item) ||
           (span_split(&item, ':', &list) && read_number(span_trim(item), &strides->offset));
}

bool strides_read(const Scope *scope, const Type *type, Strides *strides)
{
    if (type->kind != TYPE_MEMREF || !type->ranked || type->rank > MAX_RANK)
        return false;
    Span rest = type->encoding;
    Span first = {0};
    const Span layout = next_item(&rest, &first) ? alias_resolve(scope, first) : first;
    strides->steps.count = 0;
    strides->offset = 0;
    strides->is_implied = !span_starts_with(layout, "strided");
    strides->space = span_trim(strides->is_implied ? type->encoding : rest);
    if (!strides->is_implied)
        return read_strided(layout, strides) && strides->steps.count == type->rank;
    strides->steps.count = type->rank;
    int64_t step = 1;
    for (int axis = type->rank; axis-- > 0;) {
        strides->steps.at[axis] = step;
        step = stride_times(step, type->extents[axis] < 0 ? UNKNOWN_STRIDE : type->extents[axis]);
    }
    /* Any other lone attribute is a memory space. */
    return !span_starts_with(layout, "affine_map") && !span_trim(rest).length;
}

static void print_number(Buffer *out, int64_t number)
{
    if (number == UNKNOWN_STRIDE)
        buffer_add_char(out, '?');
    else
        buffer_add_int(out, number);
}

void strides_print(Buffer *out, const Strides *strides)
{
    buffer_add_text(out, "strided<[");
    for (int axis = 0; axis < strides->steps.count; axis++) {
        buffer_add_text(out, axis ? ", " : "");
        print_number(out, strides->steps.at[axis]);
    }
    buffer_add_text(out, strides->offset ? "], offset: " : "]");
    if (strides->offset)
        print_number(out, strides->offset);
    buffer_printf(out, ">%s%.*s", strides->space.length ? ", " : "", SPAN_ARG(strides->space));
}
