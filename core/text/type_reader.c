#include "core/text/type_reader.h"

#include "core/base/hash.h"
#include "core/text/alias.h"
#include "core/text/lexer.h"
#include "core/text/strides.h"

enum { MAX_TYPE_DEPTH = 16, MAX_INTEGER_BITS = 1 << 24 };

static const Type *read_nested(const Scope *scope, Span spelling, int depth);

static bool read_width(Span word, const char *prefix, int *bits)
{
    int64_t width;
    if (!span_starts_with(word, prefix))
        return false;
    Span digits = span_after(word, strlen(prefix));
    const char *exponent = prefix[0] == 'f' ? span_find(digits, "E") : NULL;
    if (exponent)
        digits = span_between(digits.data, exponent);
    if (!span_to_int(digits, &width) || width < 0 || width > MAX_INTEGER_BITS)
        return false;
    *bits = (int)width;
    return true;
}

/* The token after the second colon of `!quant.uniform<i8:f32:AXIS, ...>`, or an empty span. */
static Span quantized_axis_text(Span text)
{
    Span rest = group_contents(text);
    Span token;
    int colons = 0;
    while (next_token(&rest, &token) && !span_is(token, ",")) {
        if (colons == 2)
            return token;
        colons += span_is(token, ":");
    }
    return (Span){span_end(text), 0};
}

static void read_quantized(const Scope *scope, Type *type, Span text, int depth)
{
    Span rest = group_contents(text);
    Span storage;
    if (!next_token(&rest, &storage))
        return;
    Buffer spelling = {0};
    if (read_width(storage, "u", &type->bits))
        buffer_printf(&spelling, "ui%d", type->bits);
    else
        buffer_add(&spelling, storage);
    type->scalar = SCALAR_QUANTIZED;
    type->inner = read_nested(scope, buffer_span(&spelling), depth + 1);
    type->bits = type->inner->bits;
    buffer_free(&spelling);

    const Span axis_text = quantized_axis_text(text);
    int64_t axis;
    if (span_to_int(axis_text, &axis) && axis >= 0 && axis < MAX_RANK)
        type->quantized_axis = (int)axis;
    else
        type->quantized_in_blocks = axis_text.length > 0;
}

static void read_scalar(const Scope *scope, Type *type, Span text, Span head, int depth)
{
    if (span_is(head, "complex")) {
        type->scalar = SCALAR_COMPLEX;
        type->inner = read_nested(scope, span_trim(group_contents(text)), depth + 1);
        type->bits = type->inner->scalar == SCALAR_COMPLEX ? 0 : 2 * type->inner->bits;
    } else if (span_is(head, "!quant.uniform")) {
        read_quantized(scope, type, text, depth);
    } else if (span_is(text, "index")) {
        type->scalar = SCALAR_INDEX;
        type->bits = 64;
    } else if (read_width(text, "i", &type->bits) || read_width(text, "si", &type->bits)) {
        type->scalar = SCALAR_INTEGER;
    } else if (read_width(text, "ui", &type->bits)) {
        type->scalar = SCALAR_UNSIGNED;
    } else if (span_is(text, "tf32")) {
        type->scalar = SCALAR_FLOAT;
        type->bits = 19;
    } else if (read_width(text, "f", &type->bits) || read_width(text, "bf", &type->bits)) {
        type->scalar = SCALAR_FLOAT;
    }
}

/* Takes `4x`, `?x` or `[4]x` off `rest`. */
static bool next_extent(Span *rest, int64_t *extent, bool *scalable)
{
    const char *const end = span_end(*rest);
    const char *at = skip_trivia(rest->data, end);
    *scalable = peek(at, end) == '[';
    at = skip_trivia(at + *scalable, end);
    const char *const digits = at;
    while (is_digit(peek(at, end)))
        at++;
    *extent = DYNAMIC_EXTENT;
    if (at == digits && peek(at, end) == '?')
        at++;
    else if (!span_to_int(span_between(digits, at), extent))
        return false;
    at = skip_trivia(at, end);
    if (*scalable && peek(at, end) == ']')
        at = skip_trivia(at + 1, end);
    if (peek(at, end) != 'x')
        return false;
    *rest = span_between(at + 1, end);
    return true;
}

static bool read_shaped(const Scope *scope, Type *type, Span text, int depth)
{
    Span rest = span_trim(group_contents(text));
    const bool ranked = !span_starts_with(rest, "*");
    if (!ranked && span_find(rest, "x"))
        rest = span_between(span_find(rest, "x") + 1, span_end(rest));
    VEC(int64_t) extents = {0};
    uint64_t scalable_axes = 0;
    int64_t extent;
    for (bool scalable; next_extent(&rest, &extent, &scalable);) {
        if (scalable && extents.count < MAX_RANK)
            scalable_axes |= (uint64_t)1 << extents.count;
        VEC_PUSH(extents, extent);
    }
    Span element;
    const bool understood = next_item(&rest, &element) && element.length &&
                            skip_type(element.data, span_end(element)) == span_end(element);
    if (understood) {
        type->ranked = ranked;
        type->rank = (int)extents.count;
        type->extents =
            arena_copy(&scope->module->tables, extents.at, extents.count * sizeof(int64_t));
        type->scalable = scalable_axes;
        type->element = read_nested(scope, element, depth + 1);
        type->encoding = span_trim(rest);
    }
    VEC_FREE(extents);
    return understood;
}

/* `[2,?],f32` or `*,f32` */
static bool read_torch(const Scope *scope, Type *type, Span text, int depth)
{
    Span rest = group_contents(text), sizes, element, size;
    if (!next_item(&rest, &sizes) || !next_item(&rest, &element) || span_trim(rest).length)
        return false;
    Ints extents = {0};
    const bool ranked = span_starts_with(sizes, "[");
    for (sizes = ranked ? group_contents(sizes) : SPAN(""); next_item(&sizes, &size);
         extents.count++) {
        if (extents.count == MAX_RANK)
            return false;
        extents.at[extents.count] = DYNAMIC_EXTENT;
        if (!span_is(size, "?") &&
            (!span_to_int(size, &extents.at[extents.count]) || size.data[0] == '-'))
            return false;
    }
    type->is_torch = true;
    type->ranked = ranked;
    type->rank = extents.count;
    type->extents =
        arena_copy(&scope->module->tables, extents.at, (size_t)extents.count * sizeof(int64_t));
    type->element = read_nested(scope, element, depth + 1);
    return true;
}

static void print_torch(Buffer *out, const Type *type, Span element)
{
    buffer_add_text(out, type->ranked ? "!torch.vtensor<[" : "!torch.vtensor<*");
    for (int i = 0; i < type->rank; i++) {
        buffer_add_text(out, i ? "," : "");
        if (type->extents[i] == DYNAMIC_EXTENT)
            buffer_add_char(out, '?');
        else
            buffer_add_int(out, type->extents[i]);
    }
    buffer_printf(out, "%s,%.*s>", type->ranked ? "]" : "", SPAN_ARG(element));
}

static void print_shaped(Buffer *out, const Type *type, Span element, Span encoding)
{
    if (type->is_torch) {
        print_torch(out, type, element);
        return;
    }
    static const char *const heads[] = {
        [TYPE_TENSOR] = "tensor<", [TYPE_VECTOR] = "vector<", [TYPE_MEMREF] = "memref<"};
    buffer_add_text(out, heads[type->kind]);
    if (!type->ranked || type->rank) {
        type_print_shape(out, type);
        buffer_add_char(out, 'x');
    }
    buffer_add(out, element);
    buffer_add_text(out, encoding.length ? ", " : "");
    buffer_add(out, encoding);
    buffer_add_char(out, '>');
}

static const Type *find_canonical(const Scope *scope, const Type *type, int depth)
{
    Buffer expanded = {0};
    Buffer spelling = {0};
    if (type->kind == TYPE_SCALAR) {
        alias_expand(scope, type->spelling, &spelling);
    } else {
        alias_expand(scope, type->encoding, &expanded);
        print_shaped(&spelling, type, type->element->canonical->spelling, buffer_span(&expanded));
    }
    const Type *canonical = span_equal(buffer_span(&spelling), type->spelling)
                                ? type
                                : read_nested(scope, buffer_span(&spelling), depth + 1)->canonical;
    buffer_free(&expanded);
    buffer_free(&spelling);
    return canonical;
}

static void fill(const Scope *scope, Type *type, int depth)
{
    const Span text = alias_resolve(scope, type->spelling);
    Span rest = text;
    Span head;
    if (depth > MAX_TYPE_DEPTH || !next_token(&rest, &head))
        return;
    const TypeKind kind = span_is(head, "tensor")   ? TYPE_TENSOR
                          : span_is(head, "vector") ? TYPE_VECTOR
                          : span_is(head, "memref") ? TYPE_MEMREF
                                                    : TYPE_SCALAR;
    if (span_is(head, "!torch.vtensor") && read_torch(scope, type, text, depth))
        type->kind = TYPE_TENSOR;
    else if (kind == TYPE_SCALAR)
        read_scalar(scope, type, text, head, depth);
    else if (read_shaped(scope, type, text, depth))
        type->kind = kind;
    type->canonical = find_canonical(scope, type, depth);
}

static const Type *read_nested(const Scope *scope, Span spelling, int depth)
{
    Module *module = scope->module;
    /* Each input has aliases of its own. */
    const bool local =
        scope->input->index && (span_find(spelling, "!") || span_find(spelling, "#"));
    const uint64_t key = hash_span(spelling, local ? scope->input->index : 0);
    Type *type = map_get(&module->types, key);
    if (type)
        return type;
    type = ARENA_NEW(&module->tables, Type, 1);
    *type = (Type){.spelling = arena_span(&module->tables, spelling),
                   .canonical = type,
                   .ranked = true,
                   .element = type,
                   .quantized_axis = -1};
    /* It enters the table once it is whole, or a type that holds itself would be a loop. */
    fill(scope, type, depth);
    map_entry(&module->types, key)->pointer = type;
    return type;
}

const Type *type_read(const Scope *scope, Span spelling)
{
    return read_nested(scope, spelling, 0);
}

/* `like` itself where nothing changes, so that an alias stays in use. */
static const Type *derive(const Scope *scope, const Type *like, const Type *shape, Span element,
                          Span encoding)
{
    Buffer spelling = {0};
    print_shaped(&spelling, shape, element, encoding);
    const Type *type = type_read(scope, buffer_span(&spelling));
    buffer_free(&spelling);
    return type_equal(type, like) ? like : type;
}

const Type *type_with_shape(const Scope *scope, const Type *like, const Ints *extents,
                            uint64_t scalable)
{
    const Type shape = {.kind = like->kind,
                        .is_torch = like->is_torch,
                        .ranked = true,
                        .rank = extents->count,
                        .extents = extents->at,
                        .scalable = scalable};
    return like->kind == TYPE_SCALAR
               ? like
               : derive(scope, like, &shape, like->element->spelling, like->encoding);
}

const Type *type_with_element(const Scope *scope, const Type *like, const Type *element)
{
    return like->kind == TYPE_SCALAR ? element
                                     : derive(scope, like, like, element->spelling, like->encoding);
}

static void add_spliced(Buffer *out, Span text, Span old, Span replacement)
{
    buffer_add(out, span_between(text.data, old.data));
    buffer_add(out, replacement);
    buffer_add(out, span_between(span_end(old), span_end(text)));
}

static bool permute_element(Buffer *out, const Scope *scope, const Type *element, const Perm *perm)
{
    const int axis = element->quantized_axis;
    if (element->quantized_in_blocks || axis >= perm->rank)
        return false;
    if (axis < 0 || perm->axis[axis] == axis) {
        buffer_add(out, element->spelling);
        return true;
    }
    const Span text = alias_resolve(scope, element->spelling);
    Buffer moved = {0};
    buffer_add_int(&moved, perm_inverse(perm).axis[axis]);
    add_spliced(out, text, quantized_axis_text(text), buffer_span(&moved));
    buffer_free(&moved);
    return true;
}

static bool permute_encoding(Buffer *out, const Scope *scope, Span encoding, const Perm *perm)
{
    if (!encoding.length)
        return true;
    const Span text = alias_resolve(scope, encoding);
    Span list = text;
    if (!span_starts_with(text, "#stablehlo.bounds") &&
        !(span_find(text, "hlo.type_extensions") && entry_find(text, "bounds", &list)))
        return false;
    list = group_contents(list);
    Span bounds[MAX_RANK + 1];
    int count = 0;
    for (Span rest = list; count <= MAX_RANK && next_item(&rest, &bounds[count]);)
        count++;
    if (count != perm->rank)
        return false;
    Buffer moved = {0};
    for (int i = 0; i < count; i++)
        buffer_printf(&moved, "%s%.*s", i ? ", " : "", SPAN_ARG(bounds[perm->axis[i]]));
    add_spliced(out, text, list, buffer_span(&moved));
    buffer_free(&moved);
    return true;
}

static bool permute_strides(Buffer *out, const Scope *scope, const Type *type, const Perm *perm)
{
    Strides strides;
    if (!strides_read(scope, type, &strides))
        return false;
    ints_permute(&strides.steps, perm);
    strides_print(out, &strides);
    return true;
}

const Type *type_permuted(const Scope *scope, const Type *type, const Perm *perm)
{
    if (!type->ranked || type->rank != perm->rank)
        return NULL;
    if (perm_is_identity(perm))
        return type;
    int64_t extents[MAX_RANK];
    Type shape = {.kind = type->kind,
                  .is_torch = type->is_torch,
                  .ranked = true,
                  .rank = type->rank,
                  .extents = extents};
    for (int i = 0; i < perm->rank; i++) {
        extents[i] = type->extents[perm->axis[i]];
        shape.scalable |= (type->scalable >> perm->axis[i] & 1) << i;
    }
    Buffer element = {0};
    Buffer encoding = {0};
    const Type *permuted = NULL;
    if (permute_element(&element, scope, type->element, perm) &&
        (type->kind == TYPE_MEMREF ? permute_strides(&encoding, scope, type, perm)
                                   : permute_encoding(&encoding, scope, type->encoding, perm)))
        permuted = derive(scope, type, &shape, buffer_span(&element), buffer_span(&encoding));
    buffer_free(&element);
    buffer_free(&encoding);
    return permuted;
}
