/* Most lines of a large module differ from an earlier one only in the names of their values and in
 * their location. Such a line is compared with that op and not scanned, and both get one Op.form.
 */
#pragma once

#include "core/text/parser.h"

/* Reads the op at parser->at as parse_op does, and maybe the ops on the lines that follow it. */
bool parse_ops(Parser *parser, const Enclosure *where, const char *indent);
