/* Addresses of values. That of an op (address.h) means its first result, `%name#1` a later one, and
 * an argument goes by its name, as `%x` or `@f/%x`. */
#pragma once

#include "core/ir/ir.h"

void value_address_print(Buffer *out, const Value *value);
/* NULL, with the cause in `error`, if there is none. A name that the arguments of several functions
 * have means that of `near`, which may be NULL, or else of the one that nothing calls. */
const Value *value_address_find(const Module *module, Span address, const Scope *near,
                                Buffer *error);
