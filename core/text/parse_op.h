/* One op: its results and name, and the Op that is made of what op_scan.c finds. */
#pragma once

#include "core/text/parser.h"

/* Reads the op at parser->at and the rest of its line. `indent` is where its text starts. */
bool parse_op(Parser *parser, const Enclosure *where, const char *indent);
/* Reads what follows an alias's `=`. */
bool parse_alias_value(Parser *parser, const Enclosure *where, Span *value);
/* Names the `count` results from `first`, and numbers the op among those of that name. */
void define_results(Parser *parser, const Enclosure *where, Span name, Value *first, size_t count);
