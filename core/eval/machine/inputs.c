#include "core/eval/machine/inputs.h"

#include <float.h>
#include <math.h>

#include "core/base/hash.h"

enum { LEAST_WITH_ENDS = 16 };

/* Where all elements of an input lie. */
typedef enum End { END_NONE, END_LOW, END_HIGH, END_BY_INPUT } End;

/* Floats lie between `low` and `high`, and integers from `least` to `most`. */
static const struct {
    double low, high;
    int64_t least, most;
    bool is_extreme;
    End end;
} bounds[] = {
    [RANGE_UNIT] = {-1, 1, -100, 100, false, END_NONE},
    [RANGE_EIGHT] = {-8, 8, 0, 8, false, END_NONE},
    [RANGE_WEIGHTS] = {-2, 2, -(1 << 23), 1 << 23, false, END_NONE},
    [RANGE_POSITIVE] = {0, 1, 1, 6, false, END_NONE},
    [RANGE_CONSTANTS] = {-1, 1, -2, 2, true, END_NONE},
    [RANGE_HALVES] = {-3, 3, -3, 3, false, END_NONE},
    [RANGE_HUNDREDS] = {-300, 300, -300, 300, true, END_NONE},
    [RANGE_BY_INPUT] = {-1, 1, 0, 1, true, END_NONE},
    [RANGE_BY_ELEMENT] = {-1, 1, INT64_MIN / 2, INT64_MAX / 2, true, END_NONE},
    [RANGE_TINY] = {-1e-3, 1e-3, -3, -1, false, END_NONE},
    [RANGE_ABOVE_ONE] = {1, 4, 1, 40, true, END_NONE},
    [RANGE_VAST] = {-6e4, 0, -1, 1, true, END_NONE},
    [RANGE_FAR_BELOW] = {1, 2, 1, 6, true, END_LOW},
    [RANGE_FAR_ABOVE] = {1, 2, 1, 6, true, END_HIGH},
    [RANGE_FAR_BY_INPUT] = {1, 2, 1, 6, true, END_BY_INPUT},
    [RANGE_LEAST] = {1, 2, 1, 6, false, END_LOW},
    [RANGE_GREATEST] = {1, 2, 1, 6, false, END_HIGH},
    [RANGE_ENDS_BY_INPUT] = {1, 2, 1, 6, false, END_BY_INPUT},
    [RANGE_NANS] = {-1, 1, 0, 8, false, END_NONE},
    [RANGE_NOT_FINITE] = {-1, 1, -100, 100, false, END_NONE},
    [RANGE_ZEROS] = {-1, 1, 0, 1, false, END_NONE},
};

bool range_is_extreme(Range range)
{
    return bounds[range].is_extreme;
}

bool range_is_infinite(Range range)
{
    return bounds[range].end && !bounds[range].is_extreme;
}

void landmarks_note(Landmarks *landmarks, Element element, const Format *format)
{
    const double value = format->floats ? element.real : (double)element.integer;
    if (element_is_unknown(element) || !isfinite(value))
        return;
    for (int i = 0; i < landmarks->count; i++)
        if (landmarks->at[i] == value)
            return;
    /* Once it is full, later constants still get their turn. */
    const size_t place = landmarks->count < MAX_LANDMARKS ? (size_t)landmarks->count++
                                                          : element_hash(element) % MAX_LANDMARKS;
    landmarks->at[place] = value;
}

bool landmarks_hold_largest(const Landmarks *landmarks, const Format *format)
{
    const double step = 1 + 2 * format_roundoff(format);
    for (int i = 0; format->floats && i < landmarks->count; i++)
        if (isinf(float_round(format->floats, landmarks->at[i] * step)))
            return true;
    return false;
}

int64_t landmarks_largest_count(const Landmarks *landmarks, double limit)
{
    double largest = 0;
    for (int i = 0; i < landmarks->count; i++)
        if (landmarks->at[i] <= limit && landmarks->at[i] == floor(landmarks->at[i]))
            largest = fmax(largest, landmarks->at[i]);
    return (int64_t)largest;
}

static double fraction(uint64_t random)
{
    return ((double)(random >> 40) + 0.5) * 0x1p-24;
}

static double landmark(const Draw *draw, uint64_t random)
{
    const Landmarks *landmarks = draw->landmarks;
    return landmarks->count ? landmarks->at[(random >> 8) % landmarks->count] : 1;
}

static End end_of(const Draw *draw)
{
    const End end = bounds[draw->range].end;
    return end == END_BY_INPUT ? (End)(draw->seed % END_BY_INPUT) : end;
}

/* Past one of the program's constants, or well past them all. */
static double far_magnitude(const Draw *draw)
{
    if (range_is_infinite(draw->range))
        return INFINITY;
    if (draw->range == RANGE_FAR_BY_INPUT)
        return fabs(landmark(draw, draw->seed));
    double largest = 1;
    for (int i = 0; i < draw->landmarks->count; i++)
        largest = fmax(largest, fabs(draw->landmarks->at[i]));
    return fmin(ldexp(largest, (int)(draw->seed % 8)), DBL_MAX / 2);
}

static double draw_real(const Draw *draw, uint64_t random)
{
    static const double specials[] = {NAN, INFINITY, -INFINITY, NAN};
    static const double sparse[] = {0, 0, 0, 0, 0, 0, 0.375, 1};
    const double low = bounds[draw->range].low;
    const double value = low + (bounds[draw->range].high - low) * fraction(random);
    const double near = landmark(draw, random);
    if (end_of(draw))
        return (end_of(draw) == END_LOW ? -value : value) * far_magnitude(draw);
    switch (draw->range) {
    case RANGE_WEIGHTS:
    case RANGE_POSITIVE:
        return value / sqrt(sqrt(draw->size));
    case RANGE_CONSTANTS:
        return (const double[]){near, near * (1 + value / 16), near + value,
                                near * 4 * value}[random % 4];
    case RANGE_HALVES:
        return nearbyint(2 * value) / 2 + 0.0;
    case RANGE_BY_INPUT:
        return ldexp(value, (int)(draw->seed % 4) * 6 - 12);
    case RANGE_BY_ELEMENT:
        return ldexp(value, (int)(random % 48) - 14);
    case RANGE_NANS:
        /* A few in all, or long sums would all be NaNs. */
        return fraction(random << 40) * (draw->seed % 2 ? 4 : draw->size + 1) < 1 ? NAN : value;
    case RANGE_ZEROS:
        /* A power shows the sign only under an odd exponent. */
        return draw->seed % 2 ? -0.0 : copysign(sparse[random % COUNT_OF(sparse)], value);
    case RANGE_NOT_FINITE:
        return random % 4 ? value : specials[random / 4 % COUNT_OF(specials)];
    default:
        return value;
    }
}

static int64_t draw_integer(const Draw *draw, uint64_t random, const Format *format)
{
    const int64_t least = bounds[draw->range].least;
    const int64_t value =
        least + (int64_t)((random >> 1) % ((uint64_t)bounds[draw->range].most - least + 1));
    if (end_of(draw)) {
        const uint64_t lowest = format->is_unsigned ? 0 : UINT64_C(1) << (format->bits - 1) % 64;
        return (int64_t)(end_of(draw) == END_LOW ? lowest + random % 2 : lowest - 1 - random % 2);
    }
    switch (draw->range) {
    case RANGE_CONSTANTS:
        return (int64_t)fmax(fmin(landmark(draw, hash_mix(random, 0)), 0x1p62), -0x1p62) + value;
    case RANGE_BY_ELEMENT:
        return value >> hash_mix(random, 0) % 62;
    case RANGE_VAST:
        return (int64_t)(((uint64_t)(random % 4 != 0) << (format->bits - 1) % 64) + value);
    default:
        return value;
    }
}

/* A number beyond the format's largest would become an infinity or a NaN. */
static double fitted_real(double value, const Format *format)
{
    double fitted = float_round(format->floats, value);
    for (int tries = 0; isfinite(value) && !isfinite(fitted) && tries < 16; tries++)
        fitted = float_round(format->floats, value = fabs(value) < 1 ? fabs(value) : value / 256);
    return fitted;
}

static Element draw_element(const Tensor *tensor, const Draw *draw, uint64_t random)
{
    const Format *format = &tensor->format;
    /* Where nearly all elements are alike, "any" and "all" go both ways along an axis. */
    const double chance = fraction(random << 40);
    const bool is_rare = 2 * chance * chance * (double)tensor->count < 1;
    if (draw->range == RANGE_ABOVE_ONE && is_rare && format->bits != 1)
        return element_from_integer(-(int64_t)(random % 2), format);
    if (format->bits == 1 && (draw->range == RANGE_POSITIVE || draw->range == RANGE_WEIGHTS))
        return (Element){.integer = is_rare != (draw->range == RANGE_POSITIVE)};
    if (format->floats) {
        Element element = {.real = fitted_real(draw_real(draw, random) * draw->damping, format)};
        if (format->domain == DOMAIN_COMPLEX)
            element.imaginary = fitted_real(draw_real(draw, hash_mix(random, 1)), format);
        return element;
    }
    if (format->bits == 1)
        return (Element){.integer = (int64_t)(random >> 20 & 1)};
    /* A lone integer is as a rule an index or a bound. */
    const bool is_index =
        draw->size == 1 && (draw->range >= USUAL_RANGES ||
                            (!range_is_extreme(draw->range) && draw->range != RANGE_HALVES));
    return element_from_integer(is_index ? (int64_t)(random % (draw->range % 2 ? 3 : 5))
                                         : draw_integer(draw, random, format),
                                format);
}

/* A loop that stops short or starts late changes a maximum only if that lies at its very end. */
static void put_extremes_at_ends(Tensor *tensor, bool rises)
{
    double most = 0;
    for (size_t i = 0; i < tensor->count; i++)
        most = fmax(most, fabs(tensor->data[i].real));
    const size_t last = tensor->count - 1;
    tensor->data[rises ? last : 0].real = fitted_real(1.25 * most, &tensor->format);
    tensor->data[rises ? 0 : last].real = fitted_real(-1.125 * most, &tensor->format);
}

void input_fill(Tensor *tensor, const Draw *draw)
{
    for (size_t i = 0; i < tensor->count; i++)
        tensor->data[i] = draw_element(tensor, draw, hash_mix(draw->seed, i));
    if (tensor->format.floats && tensor->count >= LEAST_WITH_ENDS &&
        (draw->range == RANGE_EIGHT || draw->range == RANGE_WEIGHTS))
        put_extremes_at_ends(tensor, draw->range == RANGE_EIGHT);
}
