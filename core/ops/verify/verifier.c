#include "core/ops/verify/verifier.h"

#include <inttypes.h>
#include <stdio.h>

static ShownText shown(Span text)
{
    ShownText result;
    const size_t room = sizeof result.text - sizeof "...";
    snprintf(result.text, sizeof result.text, "%.*s%s",
             (int)(text.length < room ? text.length : room), text.data,
             text.length > room ? "..." : "");
    return result;
}

ShownText shown_type(const Type *type)
{
    return shown(type->canonical->spelling);
}

ShownText shown_ints(const Ints *ints)
{
    Buffer text = {0};
    buffer_add_char(&text, '[');
    ints_print(&text, ints);
    buffer_add_char(&text, ']');
    const ShownText result = shown(buffer_span(&text));
    buffer_free(&text);
    return result;
}

bool refuse(Verifier *verifier, const char *format, ...)
{
    Buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    verifier->fault =
        arena_span(&op_scope(verifier->op)->module->tables, buffer_span(&message)).data;
    buffer_free(&message);
    return false;
}

int64_t saturating_add(int64_t a, int64_t b)
{
    int64_t sum;
    return !__builtin_add_overflow(a, b, &sum) ? sum : a < 0 ? INT64_MIN : INT64_MAX;
}

int64_t saturating_multiply(int64_t a, int64_t b)
{
    int64_t product;
    if (!__builtin_mul_overflow(a, b, &product))
        return product;
    return (a < 0) != (b < 0) ? INT64_MIN : INT64_MAX;
}

void type_extents(const Type *type, Ints *extents)
{
    extents->count = type->rank;
    for (int i = 0; i < type->rank; i++)
        extents->at[i] = type->extents[i];
}

bool type_is_boolean(const Type *type)
{
    return type->element->scalar == SCALAR_INTEGER && type->element->bits == 1;
}

bool has_results(Verifier *verifier, size_t count)
{
    return verifier->op->result_count == count ||
           refuse(verifier, "its number of results is %u and should be %zu",
                  verifier->op->result_count, count);
}

bool has_kind(Verifier *verifier, const Type *type, TypeKind kind)
{
    static const char *const names[] = {[TYPE_SCALAR] = "scalar",
                                        [TYPE_TENSOR] = "tensor",
                                        [TYPE_VECTOR] = "vector",
                                        [TYPE_MEMREF] = "memref"};
    return type->kind == kind ||
           refuse(verifier, "%s is not a %s", shown_type(type).text, names[kind]);
}

bool is_ranked(Verifier *verifier, const Type *type)
{
    return (type->ranked && type->kind != TYPE_SCALAR) ||
           refuse(verifier, "%s has no rank", shown_type(type).text);
}

bool has_rank(Verifier *verifier, const char *what, const Type *type, int rank)
{
    return !type->ranked || type->rank == rank ||
           refuse(verifier, "%s is %s and should have rank %d", what, shown_type(type).text, rank);
}

static bool refuse_shape(Verifier *verifier, const char *what, const Type *type,
                         const Ints *extents, uint64_t scalable)
{
    const Type wanted = {
        .ranked = true, .rank = extents->count, .extents = extents->at, .scalable = scalable};
    Buffer shape = {0};
    type_print_shape(&shape, &wanted);
    refuse(verifier, "%s is %s and should have the shape %s", what, shown_type(type).text,
           shown(buffer_span(&shape)).text);
    buffer_free(&shape);
    return false;
}

bool has_shape(Verifier *verifier, const char *what, const Type *type, const Ints *extents)
{
    bool fits = type->rank == extents->count;
    for (int i = 0; fits && i < type->rank; i++)
        fits = extents_agree(type->extents[i], extents->at[i]);
    return fits || !type->ranked || refuse_shape(verifier, what, type, extents, 0);
}

bool has_exact_shape(Verifier *verifier, const char *what, const Type *type, const Ints *extents,
                     uint64_t scalable)
{
    bool fits = type->ranked && type->rank == extents->count && type->scalable == scalable;
    for (int i = 0; fits && i < type->rank; i++)
        fits = type->extents[i] == extents->at[i];
    return fits || refuse_shape(verifier, what, type, extents, scalable);
}

static bool refuse_pair(Verifier *verifier, const Type *a, const Type *b, const char *aspect)
{
    return refuse(verifier, "%s and %s should have the same %s", shown_type(a).text,
                  shown_type(b).text, aspect);
}

bool same_types(Verifier *verifier, const Type *a, const Type *b)
{
    return type_equal(a, b) || refuse(verifier, "%s and %s should be the same type",
                                      shown_type(a).text, shown_type(b).text);
}

bool same_shapes(Verifier *verifier, const Type *a, const Type *b)
{
    if (a == b || !a->ranked || !b->ranked)
        return true;
    bool fits = a->rank == b->rank && a->scalable == b->scalable;
    for (int i = 0; fits && i < a->rank; i++)
        fits = extents_agree(a->extents[i], b->extents[i]);
    return fits || refuse_pair(verifier, a, b, "shape");
}

bool same_elements(Verifier *verifier, const Type *a, const Type *b)
{
    return a->element->canonical == b->element->canonical ||
           a->element->scalar == SCALAR_QUANTIZED || b->element->scalar == SCALAR_QUANTIZED ||
           refuse_pair(verifier, a, b, "element type");
}

bool same_element_counts(Verifier *verifier, const Type *a, const Type *b)
{
    return !type_is_static(a) || !type_is_static(b) ||
           type_element_count(a) == type_element_count(b) ||
           refuse_pair(verifier, a, b, "number of elements");
}

bool has_region_arity(Verifier *verifier, size_t region, size_t arguments, size_t results)
{
    if (region >= verifier->op->region_count)
        return refuse(verifier, "its region %zu is missing or empty", region + 1);
    const Block *block = op_entry(verifier->op, region);
    const Op *last = block_last(block);
    if (block->next || !last)
        return refuse(verifier, "its region %zu should be one block of ops", region + 1);
    if (block->argument_count != arguments)
        return refuse(verifier, "the number of arguments of its region %zu is %u and should be %zu",
                      region + 1, block->argument_count, arguments);
    return last->operand_count == results ||
           refuse(verifier,
                  "the number of values that its region %zu gives is %u and should be %zu",
                  region + 1, last->operand_count, results);
}

static const char *field_title(Field field)
{
    return field_infos[field].title;
}

bool read_list(Verifier *verifier, Field field, Ints *list)
{
    return op_ints(verifier->op, field, list) ||
           refuse(verifier, "its %s should be given as integers", field_title(field));
}

bool has_length(Verifier *verifier, Field field, const Ints *list, int length)
{
    return list->count == length || refuse(verifier, "its %s %s should have length %d",
                                           field_title(field), shown_ints(list).text, length);
}

bool read_sized_list(Verifier *verifier, Field field, int length, Ints *list)
{
    return read_list(verifier, field, list) && has_length(verifier, field, list, length);
}

bool read_optional_list(Verifier *verifier, Field field, int length, int64_t fallback, Ints *list)
{
    Span text;
    list->count = 0;
    if ((op_field_operand(verifier->op, field) >= 0 || op_field(verifier->op, field, &text)) &&
        !read_list(verifier, field, list))
        return false;
    if (list->count)
        return has_length(verifier, field, list, length);
    for (list->count = 0; list->count < length; list->count++)
        list->at[list->count] = fallback;
    return true;
}

bool all_at_least(Verifier *verifier, Field field, const Ints *list, int64_t least)
{
    for (int i = 0; i < list->count; i++)
        if (list->at[i] < least)
            return refuse(verifier, "its %s %s should hold nothing below %" PRId64,
                          field_title(field), shown_ints(list).text, least);
    return true;
}

/* One that counts from the end is still negative only where the rank is not known. */
static bool is_axis(const Verifier *verifier, int64_t axis, const Type *type)
{
    if (type->ranked)
        return axis >= 0 && axis < type->rank;
    return axis < MAX_RANK && axis >= (has_trait(verifier, HAS_PLAIN_AXES) ? 0 : -MAX_RANK);
}

bool are_axes(Verifier *verifier, const char *what, const Ints *axes, const Type *type)
{
    for (int i = 0; i < axes->count; i++) {
        if (!is_axis(verifier, axes->at[i], type))
            return refuse(verifier, "%" PRId64 " in its %s %s is no axis of %s", axes->at[i], what,
                          shown_ints(axes).text, shown_type(type).text);
        if (ints_find(axes, axes->at[i]) != i)
            return refuse(verifier, "axis %" PRId64 " occurs twice in its %s %s", axes->at[i], what,
                          shown_ints(axes).text);
    }
    return true;
}

bool read_axes(Verifier *verifier, Field field, const Type *type, Ints *axes)
{
    return read_list(verifier, field, axes) && are_axes(verifier, field_title(field), axes, type);
}

bool read_axis(Verifier *verifier, const Type *type, int64_t *axis)
{
    if (!op_int(verifier->op, FIELD_AXIS, axis))
        return refuse(verifier, "its axis should be given as an integer");
    return is_axis(verifier, *axis, type) ||
           refuse(verifier, "%s has no axis %" PRId64, shown_type(type).text, *axis);
}

bool read_axis_or_axes(Verifier *verifier, const Type *type, Ints *axes)
{
    if (!op_describes(verifier->op, FIELD_AXIS))
        return read_axes(verifier, FIELD_DIMENSIONS, type, axes);
    axes->count = 1;
    return read_axis(verifier, type, &axes->at[0]);
}

bool is_along_a_scalar(const Op *op, Ints *axes)
{
    const Type *input = op_operand_type(op, 0);
    int64_t axis;
    axes->count = 0;
    return input->ranked && input->rank == 0 && op_int(op, FIELD_AXIS, &axis) && axis == 0;
}
