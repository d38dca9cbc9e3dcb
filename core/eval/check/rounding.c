#include "core/eval/check/rounding.h"

#include <math.h>

/* How many times the noise a difference must be. Where the two sides do the same arithmetic no
 * rounding parts them, and the noise only has to rule out chaos. */
#define MARGIN 32.0
#define MARGIN_OF_NARROW_FLOATS 4.0
#define MARGIN_OF_ONE_FORMULA 1e-4

/* A change to a coarser format is not excused by the noise that it brings. */
static bool counts(const Readings *readings, Side side)
{
    const double before = readings->wide[SIDE_BEFORE]->lineage.roundoff;
    return before == 0 || readings->wide[side]->lineage.roundoff <= before;
}

static double noise_at(const Readings *readings, size_t i)
{
    double noise = 0;
    for (Side side = 0; side < SIDES; side++) {
        const Element wide = readings->wide[side]->data[i],
                      rounded = readings->rounded[side]->data[i];
        if (counts(readings, side) && !element_is_unknown(wide) && !element_is_unknown(rounded))
            noise = fmax(noise, elements_distance(wide, rounded, &readings->wide[side]->format));
    }
    return noise;
}

/* One element's rounding errors may cancel by chance, so each is held to those of all as well. */
typedef struct Noise {
    double relative, absolute;
    double typical; /* magnitude */
    double margin;
} Noise;

static Noise measure_noise(const Readings *readings)
{
    const Tensor *before = readings->wide[SIDE_BEFORE], *after = readings->wide[SIDE_AFTER];
    const double roundoff = counts(readings, SIDE_AFTER)
                                ? fmax(before->lineage.roundoff, after->lineage.roundoff)
                                : before->lineage.roundoff;
    const double typical = tensor_typical_magnitude(before);
    double sum = 0, most = 0, logarithms = 0, noisy = 0;
    for (size_t i = 0; i < before->count; i++) {
        const double noise = noise_at(readings, i);
        const double relative =
            noise / (element_magnitude(before->data[i], &before->format) + typical);
        if (noise == 0 || !isfinite(relative))
            continue;
        sum += fmin(relative, 1);
        most = fmax(most, fmin(relative, 1));
        logarithms += log(noise);
        noisy++;
    }
    /* What nothing has rounded may not stand in for a near value: a cast may yet part the two. */
    if (readings->is_strict && noisy == 0)
        return (Noise){roundoff / 2, 0, typical, MARGIN_OF_ONE_FORMULA};
    const double relative = fmax(sum / (double)before->count, roundoff / 2);
    if (before->lineage.formula == after->lineage.formula)
        return (Noise){relative, 0, typical, MARGIN_OF_ONE_FORMULA};
    const double absolute = fmax(relative * typical, noisy > 0 ? exp(logarithms / noisy) : 0);
    return (Noise){range_is_extreme(readings->range) ? fmax(relative, most) : relative,
                   readings->is_strict ? 0 : absolute, typical,
                   roundoff > NARROW_ROUNDOFF ? MARGIN_OF_NARROW_FLOATS : MARGIN};
}

/* How far apart the sides are at an element. An unknown one before may become anything. */
static double distance_at(const Tensor *const sides[SIDES], size_t i)
{
    const Element before = sides[SIDE_BEFORE]->data[i], after = sides[SIDE_AFTER]->data[i];
    if (element_is_unknown(before) || element_is_unknown(after))
        return element_is_unknown(before) ? 0 : INFINITY;
    return elements_distance(before, after, &sides[SIDE_BEFORE]->format);
}

/* How terms are grouped decides what overflows, and where `inf - inf` or `0 * inf` makes a NaN. */
static bool is_due_to_grouping(const Readings *readings, size_t i)
{
    const Tensor *before = readings->wide[SIDE_BEFORE], *after = readings->wide[SIDE_AFTER];
    if (!before->format.floats || before->lineage.formula == after->lineage.formula ||
        element_is_unknown(after->data[i]))
        return false;
    return range_is_extreme(readings->range) ||
           (range_is_infinite(readings->range) &&
            isnan(before->data[i].real + before->data[i].imaginary) !=
                isnan(after->data[i].real + after->data[i].imaginary));
}

/* In doubles only conversions round, and whoever folded a constant did. Past so many constants,
 * their bits no longer tell whether both sides have the same. */
static bool nothing_rounds_apart(const Lineage *before, const Lineage *after)
{
    enum { MOST_CONSTANTS = 16 };
    return before->roundings == after->roundings &&
           __builtin_popcountll(before->roundings) <= MOST_CONSTANTS && before->roundoff > 0x1p-53;
}

size_t first_true_difference(const Readings *readings, Slack *slack)
{
    const Tensor *before = readings->wide[SIDE_BEFORE], *after = readings->wide[SIDE_AFTER];
    if (before->lineage.roundoff == 0 && after->lineage.roundoff == 0)
        return tensors_first_difference(before, after);
    const Noise noise = measure_noise(readings);
    for (size_t i = 0; i < before->count; i++) {
        const double distance =
            fmin(distance_at(readings->wide, i), distance_at(readings->rounded, i));
        const double size = element_magnitude(before->data[i], &before->format);
        if (distance == 0 || (isinf(distance) && is_due_to_grouping(readings, i)))
            continue;
        const double allowed = fmax(noise_at(readings, i), noise.relative * size + noise.absolute);
        if (isinf(distance) ||
            distance > fmax(noise.margin * allowed, ORDER_TOLERANCE * (size + noise.typical)))
            return i;
        if (readings->range >= USUAL_RANGES || range_is_extreme(readings->range))
            continue;
        const double relative = distance / (size + noise.absolute / noise.relative + noise.typical);
        slack->explained = fmax(slack->explained, relative);
        if (nothing_rounds_apart(&before->lineage, &after->lineage) &&
            distance >
                fmax(MARGIN_OF_ONE_FORMULA * allowed, ORDER_TOLERANCE * (size + noise.typical)))
            slack->unexplained = fmax(slack->unexplained, relative);
    }
    return before->count;
}

bool narrows_range(const Tensor *before, const Tensor *after)
{
    const FloatFormat *floats = before->format.floats;
    const unsigned was = before->lineage.exponents | (floats ? 1U << floats->exponent_bits : 0);
    const unsigned is = after->lineage.exponents, least = is & -is;
    return least && was >= 2 * least && before->lineage.formula != after->lineage.formula &&
           tensors_comparable(before, after);
}

bool overflows_anew(const Readings *readings)
{
    const Tensor *wide = readings->wide[SIDE_BEFORE], *before = readings->rounded[SIDE_BEFORE];
    if (!readings->rounded[SIDE_AFTER]->lineage.overflows)
        return false;
    const double typical = tensor_typical_magnitude(wide);
    for (size_t i = 0; i < wide->count; i++) {
        const double size = element_magnitude(wide->data[i], &wide->format) + typical;
        if (distance_at((const Tensor *[]){wide, before}, i) <= MOST_EXPLAINED * size &&
            distance_at(readings->rounded, i) > size / 4)
            return true;
    }
    return false;
}

void evidence_add(Evidence *evidence, const Tensor *tensor)
{
    evidence->depends_on_inputs |= tensor->lineage.varies && tensor->count;
    evidence->has_number |= tensor->count == 0;
    /* Truths and computed floats can saturate all at once, so those must differ from each other. */
    const bool saturates = tensor->lineage.roundoff > 0 || tensor->format.bits == 1;
    bool has_earlier = evidence->has_number && (tensor->count == 1 || !saturates);
    for (size_t i = 0; i < tensor->count; i++)
        evidence->has_unmodelled |= tensor->data[i].mark == MARK_UNMODELLED;
    for (size_t i = 0; i < tensor->count && !evidence->varies; i++) {
        const Element element = tensor->data[i];
        if (element_is_unknown(element) ||
            (tensor->lineage.varies && !isfinite(element_magnitude(element, &tensor->format))))
            continue;
        evidence->varies =
            has_earlier && elements_distance(element, evidence->first, &tensor->format) != 0;
        evidence->first = element;
        evidence->has_number = has_earlier = true;
    }
}

const char *evidence_lack(const Evidence *evidence)
{
    if (evidence->has_unmodelled)
        return "is computed from undefined elements in a way that is not modelled";
    if (!evidence->has_number)
        return "holds no finite number on any input tried";
    return evidence->depends_on_inputs && !evidence->varies ? "does not vary with the inputs tried"
                                                            : NULL;
}
