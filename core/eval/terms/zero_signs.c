#include "core/eval/terms/zero_signs.h"

#include <math.h>

static size_t operands_lacking_it(const Term *term)
{
    size_t count = 0;
    for (size_t i = 0; i < term->operand_count; i++)
        count += term->operands[i]->term->lacks_negative_zero;
    return count;
}

static bool is_square(const Term *term)
{
    return term->operand_count == 2 && term->operands[0] == term->operands[1];
}

static bool map_lacks_negative_zero(const Term *term)
{
    const Arithmetic *arithmetic = &term->function.arithmetic;
    const bool inherits = operands_lacking_it(term) == term->operand_count;
    switch (arithmetic->operation) {
    case DO_ABS:
    case DO_SQUARE:
    case DO_LOGISTIC:
        return true;
    case DO_ADD:
        return operands_lacking_it(term) > 0;
    case DO_MULTIPLY:
        return is_square(term);
    case DO_LIBRARY:
        return arithmetic->real == exp || (arithmetic->real == sqrt && inherits);
    case DO_CONVERT:
        return !term->function.in.floats;
    case DO_MAXIMUM:
    case DO_MINIMUM:
    case DO_MAXIMUM_NUMBER:
    case DO_MINIMUM_NUMBER:
    case DO_SELECT:
        return inherits;
    default:
        return false;
    }
}

bool term_lacks_negative_zero(const Term *term)
{
    if (term->format.domain != DOMAIN_REAL)
        return term->format.domain == DOMAIN_INTEGER;
    switch (term->kind) {
    case TERM_COPY:
    case TERM_GATHER:
        return term->operands[0]->term->lacks_negative_zero;
    case TERM_MAP:
        return map_lacks_negative_zero(term);
    case TERM_FOLD:
        return term->function.arithmetic.operation == DO_ADD &&
               (term->operand_count == 1 ? operands_lacking_it(term) > 0 : is_square(term));
    default:
        return false;
    }
}

static bool may_be_negative(const View *exponent)
{
    const Element *element = view_splat(exponent);
    return !element ||
           (exponent->term->format.floats ? element->real : (double)element->integer) < 0;
}

bool term_shows_zero_signs(const Term *term)
{
    if (term->kind != TERM_MAP)
        return false;
    const Operation operation = term->function.arithmetic.operation;
    const bool divides = operation == DO_DIVIDE || operation == DO_RECIPROCAL ||
                         operation == DO_RSQRT ||
                         (operation == DO_POWER && may_be_negative(term->operands[1]));
    return divides && !term->operands[operation == DO_DIVIDE]->term->lacks_negative_zero;
}

bool data_lacks_negative_zero(const Element *data, int64_t size, const Format *format)
{
    for (int64_t i = 0; format->floats && i < size; i++)
        if (data[i].real == 0 && signbit(data[i].real))
            return false;
    return true;
}
