#include "core/attr/literal_forms.h"

#include "core/text/lexer.h"

int64_t literal_element_count(const Type *type)
{
    Type fixed = *type;
    fixed.scalable = 0;
    return type_element_count(&fixed);
}

ListReader list_reader(Span text, const Type *type)
{
    return (ListReader){.rest = text, .extents = type->extents, .rank = type->rank};
}

static bool list_take(ListReader *list, char c)
{
    const char *end = span_end(list->rest);
    const char *at = skip_trivia(list->rest.data, end);
    const bool found = at < end && *at == c;
    list->rest = span_between(at + found, end);
    return found;
}

static bool list_fail(ListReader *list, const char *fault)
{
    list->fault = fault;
    return false;
}

static const char wrong_shape[] = "the shape of its list is not that of its type";
static const char malformed[] = "its list is malformed";

/* Closes the lists that end here and passes the comma. False after the outermost. */
static bool list_finish_item(ListReader *list)
{
    for (; list->depth > 0; list->depth--) {
        const int64_t seen = ++list->seen[list->depth - 1];
        if (list_take(list, ','))
            return seen < list->extents[list->depth - 1] || list_fail(list, wrong_shape);
        if (!list_take(list, ']'))
            return list_fail(list, malformed);
        if (seen != list->extents[list->depth - 1])
            return list_fail(list, wrong_shape);
    }
    const char *end = span_end(list->rest);
    return skip_trivia(list->rest.data, end) == end ? false : list_fail(list, malformed);
}

bool list_next(ListReader *list, ElementText *element)
{
    if (list->started && !list_finish_item(list))
        return false;
    list->started = true;
    while (list_take(list, '[')) {
        if (list->depth == list->rank || list->depth == MAX_RANK)
            return list_fail(list, wrong_shape);
        const bool empty = list_take(list, ']');
        if (empty != (list->extents[list->depth] == 0) || (empty && list->depth + 1 < list->rank))
            return list_fail(list, wrong_shape);
        if (!empty)
            list->seen[list->depth++] = 0;
        else if (!list_finish_item(list))
            return false;
    }
    const char *after = element_scan(list->rest.data, span_end(list->rest), element);
    if (!after || list->depth != list->rank)
        return list_fail(list, after ? wrong_shape : malformed);
    list->rest = span_between(after, span_end(list->rest));
    return true;
}

static bool hex_digits(Span quoted, Span *digits)
{
    if (quoted.length < 4 || !span_starts_with(quoted, "\"0x") || !span_ends_with(quoted, "\""))
        return false;
    *digits = (Span){quoted.data + 3, quoted.length - 4};
    return true;
}

static bool holds_elements(Span digits, const ElementLayout *layout, int64_t count)
{
    return count >= 0 && digits.length % (2 * layout->size) == 0 &&
           digits.length / (2 * layout->size) == (uint64_t)count;
}

bool hex_data_read(Span quoted, const ElementLayout *layout, int64_t count, HexData *data)
{
    *data = (HexData){0};
    if (!hex_digits(quoted, &data->digits))
        return false;
    /* Up to release 22 booleans are packed; later each takes a byte. */
    if (layout->size == 1 && layout->bits == 1 && count != 1) {
        data->is_splat = span_is_any(data->digits, "00|FF|ff|Ff|fF");
        data->is_packed =
            !data->is_splat && count > 0 && data->digits.length == ((uint64_t)count + 7) / 8 * 2;
        if (data->is_splat || data->is_packed)
            return true;
        data->is_splat = span_is(data->digits, "01");
    } else {
        data->is_splat = holds_elements(data->digits, layout, 1);
    }
    return data->is_splat || holds_elements(data->digits, layout, count);
}

bool literal_hex_data(const Literal *literal, const ElementLayout *layout, HexData *data)
{
    enum { ALIGNMENT_DIGITS = 8 };
    const int64_t count = literal_element_count(literal->type);
    if (literal->form != LITERAL_RESOURCE)
        return hex_data_read(literal->payload, layout, count, data);
    *data = (HexData){0};
    if (!hex_digits(literal->payload, &data->digits) || data->digits.length < ALIGNMENT_DIGITS)
        return false;
    data->digits = span_after(data->digits, ALIGNMENT_DIGITS);
    return holds_elements(data->digits, layout, count);
}

Literal literal_of_payload(Span payload, const Type *type)
{
    const char *end = span_end(payload);
    payload = span_between(skip_trivia(payload.data, end), end);
    Literal literal = {.form = LITERAL_SPLAT, .text = payload, .payload = payload, .type = type};
    ElementLayout layout;
    HexData data;
    if (span_starts_with(payload, "[")) {
        literal.form = LITERAL_LIST;
    } else if (span_starts_with(payload, "\"") && element_layout(type->element, &layout)) {
        /* A string that runs to the end needs no search, however long it is. */
        const char *after = end[-1] == '"' ? end : skip_string(payload.data, end);
        literal.payload = span_between(payload.data, after ? after : end);
        if (!literal_hex_data(&literal, &layout, &data) || !data.is_splat)
            literal.form = LITERAL_HEX;
    }
    return literal;
}

static int64_t item_count(Span list)
{
    int64_t count = 0;
    Span rest = group_contents(list), item;
    while (next_item(&rest, &item))
        count++;
    return count;
}

static const char *index_add(Sparse *sparse, const ElementText *element, const Type *type)
{
    static const ElementLayout i64 = {.bits = 64, .number_size = 8, .numbers = 1, .size = 8};
    uint8_t bytes[8] = {0};
    if (element_parse(&i64, element, bytes))
        return "a sparse index is not an integer";
    uint64_t index = 0;
    for (size_t i = sizeof bytes; i-- > 0;)
        index = index << 8 | bytes[i];
    if (index >= (uint64_t)type->extents[sparse->indices.count % (size_t)type->rank])
        return "a sparse index is outside its type's shape";
    VEC_PUSH(sparse->indices, (int64_t)index);
    return NULL;
}

static const char *indices_read(Span text, const Type *type, Sparse *sparse)
{
    const char *fault = NULL;
    ElementText element;
    if (!span_starts_with(text, "[")) {
        sparse->count = 1;
        if (!element_scan(text.data, span_end(text), &element))
            return "its sparse indices are malformed";
        for (int i = 0; i < type->rank && !fault; i++)
            fault = index_add(sparse, &element, type);
        return fault;
    }
    sparse->count = item_count(text);
    const int64_t extents[] = {sparse->count, type->rank};
    const char *first = skip_trivia(text.data + 1, span_end(text));
    const bool flat = type->rank == 1 && first < span_end(text) && *first != '[';
    ListReader list = {.rest = text, .extents = extents, .rank = flat ? 1 : 2};
    while (!fault && list_next(&list, &element))
        fault = index_add(sparse, &element, type);
    return list.fault ? "its sparse indices do not fit its type" : fault;
}

const char *sparse_read(const Literal *literal, Sparse *sparse)
{
    *sparse = (Sparse){.values_type = *literal->type};
    sparse->values_type.rank = 1;
    sparse->values_type.extents = &sparse->count;
    Span rest = literal->payload, indices, values = SPAN("");
    const char *fault = NULL;
    if (next_item(&rest, &indices))
        fault = next_item(&rest, &values) ? indices_read(indices, literal->type, sparse)
                                          : "it has sparse indices but no values";
    sparse->values = literal_of_payload(values, &sparse->values_type);
    return fault;
}
