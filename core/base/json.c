#include "core/base/json.h"

json_t *json_text(Span text)
{
    json_t *exact = json_stringn(text.length ? text.data : "", text.length);
    if (exact)
        return exact;
    Buffer escaped = {0};
    buffer_add_inert(&escaped, text);
    json_t *string = json_stringn(escaped.data, escaped.length);
    buffer_free(&escaped);
    return string;
}

json_t *json_count(double count)
{
    return json_integer(count < 0x1p63 ? (json_int_t)count : INT64_MAX);
}

static int append(const char *bytes, size_t size, void *out)
{
    buffer_add(out, (Span){bytes, size});
    return 0;
}

void json_print_line(Buffer *out, json_t *value)
{
    json_dump_callback(value, append, out, JSON_ENCODE_ANY);
    buffer_add_char(out, '\n');
    json_decref(value);
}
