/* Writes literals: decoded elements, transposed literals and iotas. */
#include "core/attr/constant.h"

#include "core/attr/literal_forms.h"
#include "core/base/hex.h"
#include "core/base/transpose.h"

enum { MAX_LISTED_ELEMENTS = 100 };

static bool is_boolean(const ElementLayout *layout)
{
    return layout->bits == 1 && layout->numbers == 1;
}

/* The brackets and the comma before element `index` of a nested list, or after its last. */
static void print_separator(Buffer *out, const Type *type, size_t index, size_t count)
{
    size_t lists = 0;
    for (size_t rest = index; lists < (size_t)type->rank; lists++) {
        const size_t extent = (size_t)type->extents[(size_t)type->rank - 1 - lists];
        if (rest % extent)
            break;
        rest /= extent;
    }
    if (index > 0)
        memset(buffer_extend(out, lists), ']', lists);
    if (index > 0 && index < count)
        buffer_add_text(out, ", ");
    if (index < count)
        memset(buffer_extend(out, lists), '[', lists);
}

static void print_packed(Buffer *out, const Elements *elements)
{
    const size_t size = (elements->count + 7) / 8;
    uint8_t *packed = memory_zeroed(size, 1);
    for (size_t i = 0; i < elements->count; i++)
        packed[i / 8] |= (uint8_t)((elements->bytes[i] != 0) << (i % 8));
    hex_print(out, packed, size);
    free(packed);
}

void literal_print(Buffer *out, const Type *type, const Elements *elements)
{
    ElementLayout layout;
    const size_t count = element_layout(type->element, &layout) ? elements->count : 0;
    buffer_add_text(out, "dense<");
    if (count == 1) {
        element_print(out, &layout, elements->bytes);
    } else if (count > MAX_LISTED_ELEMENTS) {
        buffer_add_text(out, "\"0x");
        if (is_boolean(&layout))
            print_packed(out, elements);
        else
            hex_print(out, elements->bytes, count * layout.size);
        buffer_add_char(out, '"');
    } else if (count > 0) {
        for (size_t i = 0; i < count; i++) {
            print_separator(out, type, i, count);
            element_print(out, &layout, elements->bytes + i * layout.size);
        }
        print_separator(out, type, count, count);
    }
    buffer_add_char(out, '>');
}

/* Opens a hex literal and returns the room for its digits; the literal is closed already. */
static char *print_hex_frame(Buffer *out, size_t digits)
{
    const Span head = SPAN("dense<\"0x"), tail = SPAN("\">");
    char *start = buffer_extend(out, head.length + digits + tail.length);
    memcpy(start, head.data, head.length);
    memcpy(start + head.length + digits, tail.data, tail.length);
    return start + head.length;
}

static void transpose_elements(const Literal *literal, const Perm *perm, size_t element_size,
                               const void *source, void *target)
{
    transpose_bytes(&(Transposition){literal->type->extents, perm, element_size, false}, source,
                    target);
}

static bool print_moved_tokens(Buffer *out, const Literal *literal, const Perm *perm,
                               const Type *result)
{
    VEC(ElementText) read = {0};
    ListReader list = list_reader(literal->payload, literal->type);
    for (ElementText element; list_next(&list, &element);)
        VEC_PUSH(read, element);
    ElementText *moved = memory_zeroed(read.count, sizeof *moved);
    transpose_elements(literal, perm, sizeof *moved, read.at, moved);
    buffer_add_text(out, "dense<");
    for (size_t i = 0; i < read.count; i++) {
        print_separator(out, result, i, read.count);
        element_print_text(out, &moved[i]);
    }
    if (read.count)
        print_separator(out, result, read.count, read.count);
    buffer_add_char(out, '>');
    free(moved);
    VEC_FREE(read);
    return true;
}

/* The digits move as they are, which saves decoding and printing them. */
static bool print_moved_digits(Buffer *out, const Literal *literal, const Perm *perm, Span digits,
                               size_t element_size)
{
    if (digits.length / 2 > MAX_FOLD_BYTES || !hex_is_valid(digits))
        return false;
    transpose_elements(literal, perm, 2 * element_size, digits.data,
                       print_hex_frame(out, digits.length));
    return true;
}

static bool print_moved_bytes(Buffer *out, const Literal *literal, const Perm *perm,
                              const Type *result)
{
    Elements read;
    if (!literal_decode(literal, &read))
        return false;
    Elements moved = read;
    moved.bytes = memory_resize(NULL, read.count, read.element_size);
    transpose_elements(literal, perm, read.element_size, read.bytes, moved.bytes);
    free(read.bytes);
    literal_print(out, result, &moved);
    free(moved.bytes);
    return true;
}

/* It stays sparse: only the indices move. */
static bool print_moved_indices(Buffer *out, const Literal *literal, const Perm *perm)
{
    Sparse sparse;
    sparse_read(literal, &sparse);
    buffer_add_text(out, "sparse<");
    for (int64_t i = 0; i < sparse.count; i++) {
        buffer_add_text(out, i ? ", [" : "[[");
        for (int axis = 0; axis < perm->rank; axis++) {
            buffer_add_text(out, axis ? ", " : "");
            buffer_add_int(out, sparse.indices.at[i * perm->rank + perm->axis[axis]]);
        }
        buffer_add_text(out, i + 1 < sparse.count ? "]" : "]], ");
    }
    if (sparse.count)
        buffer_add(out, sparse.values.payload);
    buffer_add_char(out, '>');
    VEC_FREE(sparse.indices);
    return true;
}

bool literal_print_transposed(Buffer *out, const Literal *literal, const Perm *perm)
{
    const Type *type = literal->type;
    if (literal->form == LITERAL_UNREADABLE || !type->ranked || type->rank != perm->rank)
        return false;
    int64_t extents[MAX_RANK];
    for (int i = 0; i < perm->rank; i++)
        extents[i] = type->extents[perm->axis[i]];
    Type result = *type;
    result.extents = extents;

    ElementLayout layout;
    const bool known = element_layout(type->element, &layout);
    const bool is_long = literal_element_count(type) > MAX_LISTED_ELEMENTS;
    HexData data;
    switch (literal->form) {
    case LITERAL_SPLAT:
        if (literal_fault(literal))
            return false;
        buffer_add(out, literal->text);
        return true;
    case LITERAL_SPARSE:
        return !literal_fault(literal) && print_moved_indices(out, literal, perm);
    case LITERAL_LIST:
        if (known && is_long)
            return print_moved_bytes(out, literal, perm, &result);
        return !literal_fault(literal) && print_moved_tokens(out, literal, perm, &result);
    default:
        if (!known || !literal_hex_data(literal, &layout, &data))
            return false;
        /* A resource's booleans take a byte each in every release, unlike a literal's. */
        if (!is_long || data.is_packed ||
            (literal->form == LITERAL_RESOURCE && layout.bits % 8 != 0))
            return print_moved_bytes(out, literal, perm, &result);
        return print_moved_digits(out, literal, perm, data.digits, layout.size);
    }
}

/* Repeats the first `size` bytes until they fill `total`. The piece that is copied stops growing
 * while it still fits the cache. */
static void repeat(uint8_t *bytes, size_t size, size_t total)
{
    enum { CACHED_BYTES = 64 << 10 };
    for (size_t filled = size, piece = size; filled < total; filled += piece) {
        if (piece < CACHED_BYTES)
            piece = filled;
        memcpy(bytes + filled, bytes, piece < total - filled ? piece : total - filled);
    }
}

static void iota_element(const ElementLayout *layout, uint64_t index, uint8_t *bytes)
{
    if (layout->format) {
        float_from_double(layout->format, (double)index, bytes);
        return;
    }
    for (size_t i = 0; i < layout->number_size; i++, index >>= 8)
        bytes[i] = (uint8_t)index;
    numbers_normalise(layout, bytes, 1);
}

/* Writes each element as its bytes, or as their digits. */
static void iota_fill(const Type *type, int axis, const ElementLayout *layout, bool as_digits,
                      uint8_t *target)
{
    const size_t size = as_digits ? 2 * layout->size : layout->size;
    size_t run = size;
    for (int i = axis + 1; i < type->rank; i++)
        run *= (size_t)type->extents[i];
    uint8_t *element = memory_zeroed(layout->size, 1);
    Buffer digits = {0};
    for (size_t i = 0; i < (size_t)type->extents[axis]; i++) {
        iota_element(layout, i, element);
        buffer_truncate(&digits, 0);
        hex_print(&digits, element, layout->size);
        memcpy(target + i * run, as_digits ? (const void *)buffer_text(&digits) : element, size);
        repeat(target + i * run, size, run);
    }
    repeat(target, run * (size_t)type->extents[axis], size * (size_t)type_element_count(type));
    buffer_free(&digits);
    free(element);
}

bool literal_print_iota(Buffer *out, const Type *type, int axis)
{
    ElementLayout layout;
    const int64_t count = type_element_count(type);
    if (type->element->scalar == SCALAR_QUANTIZED || !element_layout(type->element, &layout) ||
        layout.bits == 1 || axis < 0 || axis >= type->rank || count < 0 ||
        (uint64_t)count > MAX_FOLD_BYTES / layout.size)
        return false;
    if (count > MAX_LISTED_ELEMENTS) {
        char *digits = print_hex_frame(out, 2 * layout.size * (size_t)count);
        iota_fill(type, axis, &layout, true, (uint8_t *)digits);
        return true;
    }
    const Elements elements = {memory_zeroed((size_t)count, layout.size), layout.size,
                               (size_t)count};
    if (count)
        iota_fill(type, axis, &layout, false, elements.bytes);
    literal_print(out, type, &elements);
    free(elements.bytes);
    return true;
}
