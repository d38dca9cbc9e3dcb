/* Tells a difference from rounding.
 *
 * Programs run in doubles, where a right change of layout loses next to nothing. Where they still
 * disagree, both run again in their own formats. How far that moves each result is the rounding
 * noise of this very computation, and a difference has to show in both runs and stand out from it.
 */
#pragma once

#include "core/eval/machine/probe.h"

typedef struct Readings {
    const Tensor *wide[SIDES];
    const Tensor *rounded[SIDES]; /* comparable with the wide ones */
    Range range;                  /* of the inputs */
    bool is_strict;               /* a small element is not allowed the error of a typical one */
} Readings;

/* The largest relative differences that were within the noise. */
typedef struct Slack {
    double explained;
    double unexplained; /* in doubles, nothing that rounds could have made it */
} Slack;

/* The first element that truly differs, or the count. It raises `slack`. */
size_t first_true_difference(const Readings *readings, Slack *slack);

/* Doubles do not overflow where a narrow format does. Whether the second side computes in a format
 * of less range than one of the first, so that it has to run in its own on RANGE_OF_OVERFLOWS. */
bool narrows_range(const Tensor *before, const Tensor *after);
/* Whether an overflow ruins an element that the first side gets right. */
bool overflows_anew(const Readings *readings);
#define RANGE_OF_OVERFLOWS RANGE_HUNDREDS

/* Where rounding accounts for more, it would hide a fault as well. */
#define MOST_EXPLAINED (1.0 / 32)

/* Gathers, over several probes, whether a result could have shown a misplaced element. */
typedef struct Evidence {
    bool has_number, varies, has_unmodelled;
    bool depends_on_inputs;
    Element first;
} Evidence;

void evidence_add(Evidence *evidence, const Tensor *tensor);
/* Why it shows nothing, to follow the result's name; or NULL. */
const char *evidence_lack(const Evidence *evidence);

/* That of f16 and bf16 is above this, and that of f32 below. */
#define NARROW_ROUNDOFF 1e-4
