#include "core/eval/scalar/element.h"

#include <inttypes.h>
#include <math.h>

#include "core/base/hash.h"

Format format_of(const Type *type)
{
    ElementLayout layout;
    if (!type || !element_layout(type->element, &layout))
        return (Format){.bits = 64, .is_abstract = true};
    if (layout.format)
        return (Format){layout.numbers == 2 ? DOMAIN_COMPLEX : DOMAIN_REAL,
                        .floats = layout.format};
    return (Format){DOMAIN_INTEGER, layout.bits < 64 ? layout.bits : 64,
                    .is_unsigned = layout.is_unsigned || layout.bits == 1,
                    .is_abstract = layout.bits > 64 || layout.numbers == 2 ||
                                   type->element->scalar == SCALAR_QUANTIZED};
}

Format format_of_double(void)
{
    return (Format){DOMAIN_REAL, .floats = float_format_find(SPAN("f64"))};
}

Format format_of_index(void)
{
    return (Format){.bits = 64};
}

Format format_of_truth(void)
{
    return (Format){.bits = 1, .is_unsigned = true};
}

uint64_t format_hash(const Format *format)
{
    const uint64_t kind = format->domain * 4U + format->is_unsigned * 2U + format->is_abstract;
    return format->floats ? hash_span(span_of(format->floats->name), kind)
                          : hash_mix(kind, format->bits);
}

double format_roundoff(const Format *format)
{
    return format->floats ? fmax(ldexp(1, -format->floats->fraction_bits - 1), 0x1p-53) : 0;
}

bool format_widens(const Format *from, const Format *to)
{
    const FloatFormat *narrow = from->floats, *wide = to->floats;
    return narrow && wide && from->domain == to->domain &&
           (narrow == wide || (wide->specials == SPECIALS_IEEE && wide->bits > narrow->bits &&
                               wide->fraction_bits >= narrow->fraction_bits &&
                               wide->exponent_bits >= narrow->exponent_bits));
}

uint64_t element_hash(Element element)
{
    return hash_mix(hash_mix(0, element.integer), element.mark);
}

Element element_fit(Element element, const Format *format)
{
    if (element_is_unknown(element))
        return element;
    if (format->domain == DOMAIN_INTEGER) {
        const int spare = 64 - format->bits;
        const uint64_t high = spare < 64 ? (uint64_t)element.integer << spare : 0;
        const int shift = spare % 64;
        return (Element){.integer = format->is_unsigned ? (int64_t)(high >> shift)
                                                        : (int64_t)high >> shift};
    }
    const bool has_imaginary = format->domain == DOMAIN_COMPLEX;
    return (Element){.real = real_rounded(format->floats, element.real),
                     .imaginary =
                         has_imaginary ? real_rounded(format->floats, element.imaginary) : 0};
}

static double integer_value(Element element, const Format *format)
{
    return format->is_unsigned ? (double)(uint64_t)element.integer : (double)element.integer;
}

static int64_t saturated(double value, const Format *to)
{
    const int magnitude_bits = to->bits - !to->is_unsigned;
    if (isnan(value) || magnitude_bits <= 0)
        return 0;
    const uint64_t largest = UINT64_MAX >> (64 - magnitude_bits);
    const double limit = ldexp(1, magnitude_bits);
    if (value >= limit)
        return (int64_t)largest;
    if (to->is_unsigned)
        return value > 0 ? (int64_t)(uint64_t)value : 0;
    return value <= -limit ? (int64_t)~largest : (int64_t)value;
}

Element element_convert(Element element, const Format *from, const Format *to)
{
    if (element_is_unknown(element) || format_widens(from, to))
        return element;
    if (from->domain == DOMAIN_INTEGER && to->domain != DOMAIN_INTEGER)
        element = (Element){.real = integer_value(element, from)};
    else if (from->domain != DOMAIN_INTEGER && to->domain == DOMAIN_INTEGER)
        element = (Element){.integer = saturated(element.real, to)};
    return element_fit(element, to);
}

Element element_from_integer(int64_t value, const Format *format)
{
    return element_convert((Element){.integer = value}, &(Format){.bits = 64}, format);
}

Element element_from_bytes(const uint8_t *bytes, const ElementLayout *layout, const Format *format)
{
    Element element = {0};
    if (layout->format) {
        element.real = float_to_double(layout->format, bytes);
        if (layout->numbers == 2)
            element.imaginary = float_to_double(layout->format, bytes + layout->number_size);
        return element;
    }
    /* Bytes past the eighth are folded in, so that they still tell elements apart. */
    uint64_t bits = 0;
    for (size_t i = 0; i < layout->size; i++)
        bits += (uint64_t)bytes[i] * (2 * (i / 8) + 1) << (8 * (i % 8));
    return element_fit((Element){.integer = (int64_t)bits}, format);
}

bool element_is_zero(Element element, const Format *format)
{
    return !element_is_unknown(element) && element_magnitude(element, format) == 0;
}

double element_magnitude(Element element, const Format *format)
{
    if (format->domain == DOMAIN_INTEGER)
        return fabs(integer_value(element, format));
    return format->domain == DOMAIN_REAL ? fabs(element.real)
                                         : hypot(element.real, element.imaginary);
}

void element_describe(Buffer *out, Element element, const Format *format)
{
    const int digits = format->floats && format->floats->fraction_bits > 23 ? 11 : 9;
    if (element_is_unknown(element))
        buffer_add_text(out, "undefined");
    else if (format->domain == DOMAIN_COMPLEX)
        buffer_printf(out, "(%.*g, %.*g)", digits, element.real, digits, element.imaginary);
    else if (format->domain == DOMAIN_REAL)
        buffer_printf(out, "%.*g", digits, element.real);
    else if (format->bits == 1)
        buffer_add_text(out, element.integer ? "true" : "false");
    else if (format->is_unsigned)
        buffer_printf(out, "%" PRIu64, (uint64_t)element.integer);
    else
        buffer_add_int(out, element.integer);
}
