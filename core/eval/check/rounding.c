#include "core/eval/check/rounding.h"

#include <math.h>

/* How many times the noise a difference must be. Where the two sides do the same arithmetic no
 * rounding parts them, and the noise only has to rule out chaos. */
#define MARGIN 8.0
#define MARGIN_OF_ONE_FORMULA 1e-4

static double noise_at(const Readings *readings, size_t i)
{
    double noise = 0;
    for (Side side = 0; side < SIDES; side++) {
        const Element wide = readings->wide[side]->data[i],
                      rounded = readings->rounded[side]->data[i];
        if (!element_is_unknown(wide) && !element_is_unknown(rounded))
            noise = fmax(noise, elements_distance(wide, rounded, &readings->wide[side]->format));
    }
    return noise;
}

/* One element's rounding errors may cancel by chance, so each is held to the mean as well. */
static double mean_relative_noise(const Readings *readings, double mean)
{
    const Tensor *before = readings->wide[SIDE_BEFORE];
    double sum = 0;
    for (size_t i = 0; i < before->count; i++) {
        const double relative =
            noise_at(readings, i) / (element_magnitude(before->data[i], &before->format) + mean);
        sum += isfinite(relative) ? relative : 0;
    }
    return sum / (double)before->count;
}

/* How far apart the sides are at an element. An unknown one before may become anything. */
static double distance_at(const Tensor *const sides[SIDES], size_t i)
{
    const Element before = sides[SIDE_BEFORE]->data[i], after = sides[SIDE_AFTER]->data[i];
    if (element_is_unknown(before) || element_is_unknown(after))
        return element_is_unknown(before) ? 0 : INFINITY;
    return elements_distance(before, after, &sides[SIDE_BEFORE]->format);
}

size_t first_true_difference(const Readings *readings, double *explained)
{
    const Tensor *before = readings->wide[SIDE_BEFORE], *after = readings->wide[SIDE_AFTER];
    const double roundoff = fmax(before->lineage.roundoff, after->lineage.roundoff);
    if (roundoff == 0)
        return tensors_first_difference(before, after);
    const bool has_one_formula = before->lineage.formula == after->lineage.formula;
    const double mean = tensor_mean_magnitude(before);
    const double least_noise = fmax(mean_relative_noise(readings, mean), roundoff / 2);
    for (size_t i = 0; i < before->count; i++) {
        const double distance =
            fmin(distance_at(readings->wide, i), distance_at(readings->rounded, i));
        const double size = element_magnitude(before->data[i], &before->format);
        if (distance == 0)
            continue;
        if (isinf(distance)) {
            if (before->format.floats && readings->may_overflow && !has_one_formula &&
                !element_is_unknown(after->data[i]))
                continue;
            return i;
        }
        const double noise =
            fmax(noise_at(readings, i),
                 least_noise * (size + (has_one_formula || readings->is_strict ? 0 : mean)));
        if (distance > fmax(noise * (has_one_formula ? MARGIN_OF_ONE_FORMULA : MARGIN),
                            ORDER_TOLERANCE * (size + mean)))
            return i;
        *explained = fmax(*explained, isfinite(noise) ? distance / (size + mean) : 0);
    }
    return before->count;
}

void evidence_add(Evidence *evidence, const Tensor *tensor)
{
    evidence->depends_on_inputs |= tensor->lineage.varies && tensor->count;
    evidence->has_number |= tensor->count == 0;
    for (size_t i = 0; i < tensor->count && !evidence->varies; i++) {
        const Element element = tensor->data[i];
        if (element_is_unknown(element) ||
            (tensor->lineage.varies && !isfinite(element_magnitude(element, &tensor->format))))
            continue;
        evidence->varies = evidence->has_number &&
                           elements_distance(element, evidence->first, &tensor->format) != 0;
        evidence->first = element;
        evidence->has_number = true;
    }
}

const char *evidence_lack(const Evidence *evidence)
{
    if (!evidence->has_number)
        return "holds no finite number on any input tried";
    return evidence->depends_on_inputs && !evidence->varies ? "does not vary with the inputs tried"
                                                            : NULL;
}
