/* The numbers that probes feed to programs. No one range shows everything: small numbers hide what
 * is behind a cast or a threshold, and large ones what is behind a tanh. */
#pragma once

#include "core/eval/machine/tensor.h"

/* In the order in which they are tried. Integers have a range of their own for each. */
typedef enum Range {
    RANGE_UNIT,
    RANGE_EIGHT,
    RANGE_WEIGHTS, /* smaller in larger tensors, so that sums of products stay near 1 */
    RANGE_POSITIVE,
    RANGE_CONSTANTS, /* at and around the program's own */
    RANGE_BY_ELEMENT,
    RANGE_HALVES, /* which tie in comparisons and in rounding */
    RANGE_HUNDREDS,
    RANGE_BY_INPUT, /* each input has a scale of its own */
    RANGE_TINY,
    RANGE_ABOVE_ONE, /* but for a few elements */
    RANGE_VAST,
    USUAL_RANGES,
    /* For two sides whose arithmetic differs. In the first six, each input is all at one end. */
    RANGE_FAR_BELOW = USUAL_RANGES,
    RANGE_FAR_ABOVE,
    RANGE_FAR_BY_INPUT,
    RANGE_LEAST,
    RANGE_GREATEST,
    RANGE_ENDS_BY_INPUT,
    RANGE_NANS,
    RANGE_NOT_FINITE,
    RANGE_ZEROS, /* of both signs */
    RANGES,
} Range;

enum { MAX_LANDMARKS = 48 };

/* Constants of a program, at which its behaviour may change. */
typedef struct Landmarks {
    int count;
    double at[MAX_LANDMARKS];
} Landmarks;

void landmarks_note(Landmarks *landmarks, Element element, const Format *format);
/* Whether one is the largest finite number of the format, or the lowest. */
bool landmarks_hold_largest(const Landmarks *landmarks, const Format *format);
/* The largest that is whole and within the limit, or 0. */
int64_t landmarks_largest_count(const Landmarks *landmarks, double limit);
/* Whether overflow is to be expected in it, so that it proves nothing. */
bool range_is_extreme(Range range);
/* Whether whole inputs are infinite in it. */
bool range_is_infinite(Range range);

typedef struct Draw {
    Range range;
    uint64_t seed;
    const Landmarks *landmarks;
    double size;    /* of the whole input, of which the tensor may be one period */
    double damping; /* for floats, where each element is repeated in long sums */
} Draw;

void input_fill(Tensor *tensor, const Draw *draw);
