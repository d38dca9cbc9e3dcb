/* Users' text in JSON. Build the objects with Jansson: json_pack takes these values as "o". */
#pragma once

#include <jansson.h>

#include "core/base/buffer.h"

/* A new string. JSON holds only Unicode, so a text that is not UTF-8 gets the \xNN escapes that a
 * terminal would show. json_string would give NULL for it, and json_pack then no object at all. */
json_t *json_text(Span text);
/* A count that may outgrow 64 bits, such as bytes times trips. It stops at the largest integer. */
json_t *json_count(double count);
/* Appends `value` as one line, and releases it. */
void json_print_line(Buffer *out, json_t *value);
