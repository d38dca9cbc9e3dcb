/* What a piece of a module names and does not hold: aliases, symbols and resources. */
#pragma once

#include "core/ir/ir.h"

/* Prints `function`, the text of a function that stands for `scope`, amid all that it needs. */
void print_with_definitions(Buffer *out, const Scope *scope, Span function);
/* Prints an op with `indent` in place of its own indentation, and ends its line. */
void print_op_indented(Buffer *out, const Op *op, const char *indent);
