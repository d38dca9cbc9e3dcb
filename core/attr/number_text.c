#include "core/attr/number_text.h"

#include <math.h>

#include "core/base/hex.h"
#include "core/text/lexer.h"

static const char *skip_digits(const char *at, const char *end)
{
    while (at < end && is_digit(*at))
        at++;
    return at;
}

static const char *skip_number(const char *at, const char *end)
{
    if (end - at > 2 && at[0] == '0' && at[1] == 'x' && hex_digit_value(at[2]) >= 0) {
        for (at += 2; at < end && hex_digit_value(*at) >= 0;)
            at++;
        return at;
    }
    at = skip_digits(at, end);
    if (at == end || *at != '.')
        return at;
    at = skip_digits(at + 1, end);
    if (end - at < 2 || (*at | 0x20) != 'e')
        return at;
    const char *exponent = at + 1 + (at[1] == '-' || at[1] == '+');
    return exponent < end && is_digit(*exponent) ? skip_digits(exponent, end) : at;
}

static const char *number_scan(const char *at, const char *end, NumberText *number)
{
    number->negative = at < end && *at == '-';
    if (number->negative)
        at = skip_trivia(at + 1, end);
    if (at == end)
        return NULL;
    const char *after = is_digit(*at)      ? skip_number(at, end)
                        : number->negative ? NULL
                        : *at == '"'       ? skip_string(at, end)
                        : starts_word(*at) ? skip_word(at, end)
                                           : NULL;
    if (after)
        number->token = span_between(at, after);
    return after;
}

const char *element_scan(const char *at, const char *end, ElementText *element)
{
    *element = (ElementText){.count = at < end && *at == '(' ? 2 : 1};
    if (element->count == 1)
        return number_scan(at, end, &element->numbers[0]);
    for (int i = 0; i < 2; i++) {
        at = number_scan(skip_trivia(at + 1, end), end, &element->numbers[i]);
        at = at ? skip_trivia(at, end) : end;
        if (at == end || *at != ",)"[i])
            return NULL;
    }
    return at + 1;
}

void element_print_text(Buffer *out, const ElementText *element)
{
    for (int i = 0; i < element->count; i++) {
        buffer_add_text(out, element->count == 1 ? "" : i ? ", " : "(");
        buffer_add_text(out, element->numbers[i].negative ? "-" : "");
        buffer_add(out, element->numbers[i].token);
    }
    buffer_add_text(out, element->count == 1 ? "" : ")");
}

static uint8_t top_byte_mask(const ElementLayout *layout)
{
    return (uint8_t)(0xFF >> (-layout->bits & 7));
}

static bool top_bit_is_set(const ElementLayout *layout, const uint8_t *bytes)
{
    return bytes[layout->number_size - 1] >> ((layout->bits - 1) % 8) & 1;
}

static void negate(const ElementLayout *layout, uint8_t *bytes)
{
    unsigned carry = 1;
    for (size_t i = 0; i < layout->number_size; i++, carry >>= 8) {
        carry += (uint8_t)~bytes[i];
        bytes[i] = (uint8_t)carry;
    }
    bytes[layout->number_size - 1] &= top_byte_mask(layout);
}

/* False if the digits need more bits than the layout has. */
static bool magnitude_parse(const ElementLayout *layout, Span digits, uint8_t *bytes)
{
    const unsigned base = span_starts_with(digits, "0x") ? 16 : 10;
    memset(bytes, 0, layout->number_size);
    size_t used = 0;
    for (size_t at = base == 16 ? 2 : 0; at < digits.length; at++) {
        unsigned carry = (unsigned)hex_digit_value(digits.data[at]);
        for (size_t i = 0; i < used; i++, carry >>= 8) {
            carry += bytes[i] * base;
            bytes[i] = (uint8_t)carry;
        }
        if (carry && used == layout->number_size)
            return false;
        if (carry)
            bytes[used++] = (uint8_t)carry;
    }
    return bytes[layout->number_size - 1] <= top_byte_mask(layout);
}

static const char *integer_parse(const ElementLayout *layout, const NumberText *number,
                                 uint8_t *bytes)
{
    if (number->negative && layout->is_unsigned)
        return "an element of an unsigned type is negative";
    const bool fits = magnitude_parse(layout, number->token, bytes);
    if (number->negative)
        negate(layout, bytes);
    const bool reads_negative = top_bit_is_set(layout, bytes);
    if (!fits || (number->negative ? !reads_negative : layout->is_signed && reads_negative))
        return "an element is out of range for its type";
    return NULL;
}

/* MLIR reads a decimal as a double first, whatever the format. */
static void decimal_parse(const FloatFormat *format, const NumberText *number, uint8_t *bytes)
{
    Buffer text = {0};
    buffer_add(&text, number->token);
    const double value = strtod(buffer_text(&text), NULL);
    buffer_free(&text);
    float_from_double(format, number->negative ? -value : value, bytes);
}

static bool is_decimal_float(const NumberText *number)
{
    return is_digit(number->token.data[0]) && memchr(number->token.data, '.', number->token.length);
}

static const char *number_parse(const ElementLayout *layout, const NumberText *number,
                                uint8_t *bytes)
{
    if (!is_digit(number->token.data[0])) {
        if (!span_is_any(number->token, "true|false"))
            return "an element is not a number";
        bytes[0] = span_is(number->token, "true");
        return layout->bits == 1 ? NULL : "true and false are elements of i1 only";
    }
    if (is_decimal_float(number)) {
        if (layout->format)
            decimal_parse(layout->format, number, bytes);
        return layout->format ? NULL : "an element of an integer type has a decimal point";
    }
    if (!layout->format)
        return integer_parse(layout, number, bytes);
    if (!span_starts_with(number->token, "0x"))
        return "an element of a floating-point type has no decimal point";
    if (number->negative)
        return "a floating-point element in hex has a minus sign";
    return magnitude_parse(layout, number->token, bytes)
               ? NULL
               : "a floating-point element in hex has too many bits";
}

static const char *number_check(const ElementLayout *layout, const NumberText *number)
{
    if (layout->format && is_decimal_float(number))
        return NULL;
    uint8_t usual[MAX_FLOAT_BYTES] = {0};
    uint8_t *wide =
        layout->number_size > sizeof usual ? memory_zeroed(layout->number_size, 1) : NULL;
    const char *fault = number_parse(layout, number, wide ? wide : usual);
    free(wide);
    return fault;
}

const char *element_parse(const ElementLayout *layout, const ElementText *element, uint8_t *bytes)
{
    if (element->count != layout->numbers)
        return layout->numbers == 2 ? "an element of a complex type is not a pair"
                                    : "an element is a pair, but its type is not complex";
    const char *fault = NULL;
    for (int i = 0; i < layout->numbers && !fault; i++)
        fault = bytes ? number_parse(layout, &element->numbers[i], bytes + i * layout->number_size)
                      : number_check(layout, &element->numbers[i]);
    return fault;
}

static void bits_print(Buffer *out, const uint8_t *bytes, size_t size)
{
    buffer_add_text(out, "0x");
    while (size-- > 0)
        hex_print(out, bytes + size, 1);
}

static void float_print(Buffer *out, const FloatFormat *format, const uint8_t *bytes)
{
    enum { USUAL_DIGITS = 6, DOUBLE_DIGITS = 16 };
    const double value = float_to_double(format, bytes);
    const size_t start = out->length;
    for (int digits = USUAL_DIGITS; digits <= DOUBLE_DIGITS && isfinite(value); digits++) {
        buffer_printf(out, "%.*e", digits, value);
        uint8_t read_back[MAX_FLOAT_BYTES];
        float_from_double(format, strtod(buffer_text(out) + start, NULL), read_back);
        if (memcmp(read_back, bytes, float_size(format)) == 0)
            return;
        buffer_truncate(out, start);
    }
    bits_print(out, bytes, float_size(format));
}

/* Consumes `magnitude`. */
static void decimal_print(Buffer *out, uint8_t *magnitude, size_t size)
{
    const size_t start = out->length;
    do {
        unsigned rest = 0;
        for (size_t i = size; i-- > 0; rest %= 10) {
            rest = rest << 8 | magnitude[i];
            magnitude[i] = (uint8_t)(rest / 10);
        }
        buffer_add_char(out, (char)('0' + rest));
        while (size && !magnitude[size - 1])
            size--;
    } while (size);
    for (char *low = out->data + start, *high = out->data + out->length - 1; low < high;) {
        const char digit = *low;
        *low++ = *high;
        *high-- = digit;
    }
}

static void integer_print(Buffer *out, const ElementLayout *layout, const uint8_t *bytes)
{
    /* Long division is quadratic, and MLIR allows integers of two megabytes. */
    enum { MAX_DECIMAL_BYTES = 128 };
    if (layout->bits == 1 && !layout->is_signed && !layout->is_unsigned) {
        buffer_add_text(out, bytes[0] ? "true" : "false");
        return;
    }
    uint8_t *magnitude = memory_zeroed(layout->number_size, 1);
    memcpy(magnitude, bytes, layout->number_size);
    if (!layout->is_unsigned && top_bit_is_set(layout, bytes)) {
        buffer_add_char(out, '-');
        negate(layout, magnitude);
    }
    if (layout->number_size > MAX_DECIMAL_BYTES)
        bits_print(out, magnitude, layout->number_size);
    else
        decimal_print(out, magnitude, layout->number_size);
    free(magnitude);
}

void element_print(Buffer *out, const ElementLayout *layout, const uint8_t *bytes)
{
    for (int i = 0; i < layout->numbers; i++, bytes += layout->number_size) {
        buffer_add_text(out, layout->numbers == 1 ? "" : i ? "," : "(");
        if (layout->format)
            float_print(out, layout->format, bytes);
        else
            integer_print(out, layout, bytes);
    }
    buffer_add_text(out, layout->numbers == 1 ? "" : ")");
}

void numbers_normalise(const ElementLayout *layout, uint8_t *bytes, size_t count)
{
    if (layout->bits % 8 == 0)
        return;
    for (size_t i = 1; i <= count; i++) {
        uint8_t *top = bytes + i * layout->number_size - 1;
        *top = layout->bits == 1 ? *top != 0 : *top & top_byte_mask(layout);
    }
}
