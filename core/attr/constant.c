/* Reads literals: their form, their faults and their data. constant_print.c writes them. */
#include "core/attr/constant.h"

#include "core/attr/literal_forms.h"
#include "core/base/hex.h"
#include "core/text/alias.h"
#include "core/text/lexer.h"
#include "core/text/type_reader.h"

static Literal unreadable(Span text, const Type *type, const char *why)
{
    return (Literal){.form = LITERAL_UNREADABLE, .why_unreadable = why, .text = text, .type = type};
}

static Literal resource_literal(const Scope *scope, Span key, const Type *type)
{
    Literal literal = {.form = LITERAL_RESOURCE, .type = type};
    ElementLayout layout;
    HexData data;
    key = unquoted(span_trim(key));
    if (span_is(key, "__elided__"))
        return unreadable(key, type, "is elided");
    if (!resource_find(scope, key, &literal.payload))
        return unreadable(key, type, "is in a resource that the file does not hold");
    /* MLIR does not check a blob against its type, so a mismatch is no fault of the op. */
    if (!element_layout(type->element, &layout) || !literal_hex_data(&literal, &layout, &data))
        return unreadable(key, type, "is in a resource whose size does not fit its type");
    return literal;
}

static Literal bracketed_literal(const Scope *scope, Span keyword, Span payload, const Type *type)
{
    if (span_is(keyword, "dense_resource"))
        return resource_literal(scope, payload, type);
    if (span_is(keyword, "sparse"))
        return (Literal){.form = LITERAL_SPARSE, .payload = payload, .type = type};
    if (span_is(keyword, "opaque"))
        return unreadable(payload, type, span_find(payload, "elided") ? "is elided" : "is opaque");
    const char *first = skip_trivia(payload.data, span_end(payload));
    const Span word = span_between(first, skip_word(first, span_end(payload)));
    if (!span_is(keyword, "dense") || span_is_any(word, "tensor|vector|memref"))
        return unreadable(payload, type, "is in a spelling that is not understood");
    return literal_of_payload(payload, type);
}

/* The type after `at`, if a colon is there. */
static const Type *type_after(const Scope *scope, const char *at, const char *end,
                              const Type *otherwise)
{
    at = skip_trivia(at, end);
    if (at == end || *at != ':')
        return otherwise;
    at = skip_trivia(at + 1, end);
    const char *after = skip_type(at, end);
    return after ? type_read(scope, span_between(at, after)) : otherwise;
}

static const Type *implied_type(const Scope *scope, Span text)
{
    if (span_is_any(text, "true|false"))
        return type_read(scope, SPAN("i1"));
    return type_read(scope, memchr(text.data, '.', text.length) ? SPAN("f64") : SPAN("i64"));
}

/* Hex data holds no quote, so its end is found from behind, without reading megabytes of digits. */
static const char *skip_payload(const char *open, const char *end)
{
    const Span rest = span_between(open, end);
    const char *quote = span_starts_with(rest, "<\"0x") ? memrchr(open, '"', rest.length) : NULL;
    if (quote && peek(quote + 1, end) == '>' && peek(skip_trivia(quote + 2, end), end) == ':')
        return quote + 2;
    return skip_group(open, end);
}

Literal literal_read_as(const Scope *scope, Span text, const Type *untyped)
{
    text = alias_resolve(scope, text);
    const char *end = span_end(text);
    const char *start = skip_trivia(text.data, end);
    ElementText first;
    const char *after = element_scan(start, end, &first);
    if (!after || *start == '"' || *start == '(')
        return unreadable(text, untyped ? untyped : type_read(scope, SPAN("none")),
                          "is in a spelling that is not understood");

    const Span head = span_between(start, after);
    const char *open = skip_trivia(after, end);
    const char *close = open < end && *open == '<' ? skip_payload(open, end) : NULL;
    const Type *type = type_after(scope, close ? close : after, end, untyped);
    type = type ? type : implied_type(scope, head);
    Literal literal = unreadable(head, type, "is in a spelling that is not understood");
    if (close)
        literal = bracketed_literal(scope, head, span_between(open + 1, close - 1), type);
    else if (!starts_word(*start) || span_is_any(head, "true|false"))
        literal = literal_of_payload(head, type);
    literal.text = span_between(start, close ? close : after);
    return literal;
}

Literal literal_read(const Scope *scope, Span text)
{
    return literal_read_as(scope, text, NULL);
}

static bool is_hex_string(const Literal *literal)
{
    return literal->form != LITERAL_LIST && span_starts_with(literal->payload, "\"");
}

/* Each of the next three returns the fault. With `bytes` it also decodes, and then has a layout. */

static const char *scan_hex(const Literal *literal, const ElementLayout *layout, uint8_t *bytes)
{
    HexData data;
    const bool fits = literal_hex_data(literal, layout, &data);
    if (!data.digits.data || !hex_is_valid(data.digits))
        return "its string is not 0x and pairs of hex digits";
    if (!fits || !bytes)
        return fits ? NULL : "the size of its hex data does not fit its type";
    hex_decode(data.digits, bytes);
    const size_t count = data.is_splat ? 1 : (size_t)literal_element_count(literal->type);
    /* Backwards, so that each packed byte is read before it is overwritten. */
    for (size_t i = count; data.is_packed && i-- > 0;)
        bytes[i] = bytes[i / 8] >> (i % 8) & 1;
    numbers_normalise(layout, bytes, count * (size_t)layout->numbers);
    return NULL;
}

static const char *scan_elements(const Literal *literal, const ElementLayout *layout,
                                 uint8_t *bytes)
{
    if (literal->payload.length == 0)
        return literal_element_count(literal->type) == 0 ? NULL : "it lacks its elements";
    ListReader list = list_reader(literal->payload, literal->type);
    if (literal->form == LITERAL_SPLAT)
        list.rank = 0;
    const char *fault = NULL;
    ElementText element;
    for (size_t i = 0; !fault && list_next(&list, &element); i++)
        if (layout)
            fault = element_parse(layout, &element, bytes ? bytes + i * layout->size : NULL);
    return fault ? fault : list.fault;
}

static const char *scan_dense(const Literal *literal, const ElementLayout *layout, uint8_t *bytes)
{
    return layout && is_hex_string(literal) ? scan_hex(literal, layout, bytes)
                                            : scan_elements(literal, layout, bytes);
}

const char *literal_fault(const Literal *literal)
{
    if (literal->form == LITERAL_UNREADABLE || literal->form == LITERAL_RESOURCE)
        return NULL;
    const Type *type = literal->type;
    bool is_static = type->ranked;
    for (int i = 0; i < type->rank; i++)
        is_static &= type->extents[i] != DYNAMIC_EXTENT;
    if (!is_static)
        return "the type of its literal has no static shape";
    ElementLayout storage;
    const ElementLayout *layout = element_layout(type->element, &storage) ? &storage : NULL;
    if (literal->form != LITERAL_SPARSE)
        return scan_dense(literal, layout, NULL);
    Sparse sparse;
    const char *fault = sparse_read(literal, &sparse);
    VEC_FREE(sparse.indices);
    return fault ? fault : scan_dense(&sparse.values, layout, NULL);
}

static bool elements_allocate(const Literal *literal, const ElementLayout *layout,
                              Elements *elements)
{
    int64_t count = literal_element_count(literal->type);
    if (literal->form == LITERAL_SPLAT && count != 0)
        count = 1;
    if (count < 0 || (uint64_t)count > MAX_FOLD_BYTES / layout->size)
        return false;
    /* A splat of no elements still spells one. */
    *elements = (Elements){memory_zeroed(count ? (size_t)count : 1, layout->size), layout->size,
                           (size_t)count};
    memory_expect_dense_use(elements->bytes, elements->count * layout->size);
    return true;
}

static bool decode_sparse(const Literal *literal, const ElementLayout *layout, uint8_t *bytes)
{
    const Type *type = literal->type;
    Sparse sparse;
    Elements values = {0};
    const bool read = !sparse_read(literal, &sparse) &&
                      elements_allocate(&sparse.values, layout, &values) &&
                      !scan_dense(&sparse.values, layout, values.bytes);
    /* Backwards, because the first of two equal indices counts. */
    for (size_t i = read ? (size_t)sparse.count : 0; i-- > 0;) {
        size_t place = 0;
        for (int axis = 0; axis < type->rank; axis++)
            place = place * (size_t)type->extents[axis] +
                    (size_t)sparse.indices.at[i * (size_t)type->rank + (size_t)axis];
        memcpy(bytes + place * layout->size,
               values.bytes + (values.count == 1 ? 0 : i) * layout->size, layout->size);
    }
    free(values.bytes);
    VEC_FREE(sparse.indices);
    return read;
}

bool literal_decode(const Literal *literal, Elements *elements)
{
    ElementLayout layout;
    *elements = (Elements){0};
    if (literal->form == LITERAL_UNREADABLE || !element_layout(literal->type->element, &layout) ||
        !elements_allocate(literal, &layout, elements))
        return false;
    if (literal->form == LITERAL_SPARSE ? decode_sparse(literal, &layout, elements->bytes)
                                        : !scan_dense(literal, &layout, elements->bytes))
        return true;
    free(elements->bytes);
    *elements = (Elements){0};
    return false;
}
