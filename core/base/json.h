/* Users' text in JSON. Build the objects with Jansson: json_pack takes these values as "o". */
#pragma once

#include <jansson.h>

#include "core/base/buffer.h"

/* A new string. JSON holds only Unicode, so a text that is not UTF-8 gets the \xNN escapes that a
 * terminal would show. json_string would give NULL for it, and json_pack then no object at all. */
json_t *json_text(Span text);
/* Appends `value` as one line, and releases it. */
void json_print_line(Buffer *out, json_t *value);
