/* Applies the scalar functions behind elementwise ops and reductions. */
#pragma once

#include "core/eval/scalar/element.h"
#include "core/ops/functions.h"

/* A bit for the way in which it treats a NaN, if a like operation has another way; else 0. */
unsigned arithmetic_nan_rule(const Arithmetic *arithmetic);
/* The last argument that leaves the first as it is. False if there is none. */
bool arithmetic_identity(const Arithmetic *arithmetic, const Format *format, Element *identity);
/* Whether the function is defined here on elements of that format. */
bool arithmetic_covers(const Arithmetic *arithmetic, const Format *format);
/* `format` is that of the last argument. The bare operation: function.h has the whole. */
Element arithmetic_apply(const Arithmetic *arithmetic, const Format *format,
                         const Element arguments[MAX_ARITY]);
/* `format` as the function reads it. */
Format arithmetic_format(const Arithmetic *arithmetic, Format format);
