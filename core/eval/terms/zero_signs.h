/* Where the sign of a zero can decide a value: `1 / -0` is not `1 / 0`. */
#pragma once

#include "core/eval/terms/term.h"

/* Whether no element of a new term can be -0, by what is known of its operands. */
bool term_lacks_negative_zero(const Term *term);
/* Whether it divides by something that may be -0. */
bool term_shows_zero_signs(const Term *term);
bool data_lacks_negative_zero(const Element *data, int64_t size, const Format *format);
