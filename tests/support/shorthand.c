#include "tests/support/shorthand.h"

#include "core/base/buffer.h"

const char *with_tensors(const char *text)
{
    static Buffer texts[4];
    static size_t calls;
    Buffer *out = &texts[calls++ % COUNT_OF(texts)];
    buffer_truncate(out, 0);
    while (*text) {
        if (*text++ != '$') {
            buffer_add_char(out, text[-1]);
            continue;
        }
        const int length = (int)strspn(text, "0123456789x?");
        buffer_printf(out, "tensor<%.*s%sf32>", length, text, length ? "x" : "");
        text += length;
    }
    return buffer_text(out);
}
