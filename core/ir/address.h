/* Addresses name ops in commands and records, and stay the same from step to step.
 *
 *   %name         the op that defines the value
 *   return        an op without a result name, by its op name
 *   @f/%name      the same within a function; printed when the module has several
 *   @f            the function itself
 *   %name~2       the second op of that name; likewise @f~2, and @top~2/ for a later input */
#pragma once

#include "core/ir/ir.h"

void address_print(Buffer *out, const Op *op);
/* "@f" or "@f~2" */
void scope_print(Buffer *out, const Scope *scope);
/* The live op at `address`, or NULL with the cause and the nearest addresses in `error`.
 * Finding those takes a walk of the module, which a NULL `error` spares.
 * A bare name that several functions define means the one in `near`, which may be NULL. */
Op *address_find(const Module *module, Span address, const Scope *near, Buffer *error);
/* The function that `symbol` (without the @) means in `from`; NULL if none or not just one. */
Scope *scope_find_callee(const Scope *from, Span symbol);
/* For the reader: numbers a scope among those of its symbol, and makes it findable. */
void scope_register(Scope *scope);
