#include "core/attr/int_list.h"

#include "core/attr/constant.h"
#include "core/attr/number_format.h"
#include "core/text/alias.h"
#include "core/text/lexer.h"

static int64_t integer_at(const uint8_t *bytes, const ElementLayout *layout)
{
    uint64_t bits = 0;
    memcpy(&bits, bytes, layout->size);
    const uint64_t sign = layout->is_unsigned || layout->bits < 2 ? 0 : 1ULL << (layout->bits - 1);
    return (int64_t)((bits ^ sign) - sign);
}

static bool read_literal(const Scope *scope, Span text, Ints *ints)
{
    const Literal literal = literal_read(scope, text);
    const int64_t count = literal.type ? type_element_count(literal.type) : -1;
    ElementLayout layout;
    Elements elements;
    if (count < 0 || count > (int64_t)COUNT_OF(ints->at) ||
        !element_layout(literal.type->element, &layout) || layout.format || layout.numbers != 1 ||
        layout.size > sizeof(int64_t) || !literal_decode(&literal, &elements))
        return false;
    ints->count = (int)count;
    for (size_t i = 0; i < (size_t)count; i++)
        ints->at[i] =
            integer_at(elements.bytes + (elements.count > 1 ? i * layout.size : 0), &layout);
    free(elements.bytes);
    return true;
}

static bool read_number(Span word, int64_t *value)
{
    if (span_to_int(word, value))
        return true;
    *value = span_is(word, "true");
    if (!span_starts_with(word, "0x"))
        return span_is_any(word, "true|false");
    char *end;
    *value = (int64_t)strtoull(word.data, &end, 16);
    return end == span_end(word);
}

bool ints_read(const Scope *scope, Span text, Ints *ints)
{
    text = alias_resolve(scope, text);
    if (span_starts_with(text, "dense") || span_starts_with(text, "sparse"))
        return read_literal(scope, text, ints);
    ints->count = 0;
    if (span_starts_with(text, "array")) {
        text = group_contents(text);
        const char *colon = span_find(text, ":");
        text = span_between(colon ? colon + 1 : span_end(text), span_end(text));
    } else if (!text.length) {
        return false;
    }
    const char *const end = span_end(text);
    for (const char *at = text.data; (at = skip_trivia(at, end)) < end;) {
        if (*at == '[' || *at == ']' || *at == ',') {
            at++;
        } else if (*at == ':') {
            at = skip_word(skip_trivia(at + 1, end), end);
        } else {
            const Span word = span_between(at, skip_word(at + 1, end));
            if (ints->count == (int)COUNT_OF(ints->at) ||
                !read_number(word, &ints->at[ints->count++]))
                return false;
            at = span_end(word);
        }
    }
    return true;
}
