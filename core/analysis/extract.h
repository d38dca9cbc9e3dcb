/* Cuts ops out of a module as the text of a stand-alone function. What they read becomes its
 * arguments, and what they give its results; the aliases, resources and functions that they name
 * come along. The module ends as it was. */
#pragma once

#include "core/analysis/op_set.h"

enum { DEFAULT_EXTRACT_DISTANCE = 2 };

/* Whether the op can stand in a function of its own: it is no terminator, and no function. */
bool extract_can_take(const Op *op);
/* The op itself, or the one around it where it means nothing alone, as in a linalg body. */
Op *extract_unit(Op *op);
/* The ops of `centre`'s block that at most `distance` edges of data flow join to it. */
OpSet extract_neighbourhood(Op *centre, int64_t distance);
/* `ops` is not empty and lies in one block; the small constants that they read are added. With
 * `keeps_uses`, a value that other ops use too is returned, so guards count its users as before.
 * False, with `error`, when the text does not tell the type of an argument. */
bool extract_print(Buffer *out, const OpSet *ops, bool keeps_uses, Buffer *error);
/* The neighbourhood of any op; a function is taken whole, and a terminator stands for the op before
 * it. False, with `error`, if there is nothing to take or extract_print fails. */
bool extract_around(Buffer *out, Op *op, int64_t distance, Buffer *error);
