#include "core/session/script/script_module.h"

#include "core/ops/open.h"

Module *script_open_module(OpRegistry *ops, const Excerpt *excerpt, const char *name, bool split,
                           Buffer *messages)
{
    const size_t start = messages->length;
    Buffer text = {0};
    buffer_add(&text, excerpt->text);
    Module *module = module_open(ops, name, &text, split, messages, NULL);
    if (module || span_starts_with(excerpt->text, "\uFEFF"))
        return module;
    /* Read again below blank lines, it gets the numbers that the user's editor shows. */
    Buffer placed = {0};
    Buffer relocated = {0};
    for (size_t line = 1; line < excerpt->line; line++)
        buffer_add_char(&placed, '\n');
    buffer_add(&placed, excerpt->text);
    module = module_open(ops, excerpt->path, &placed, split, &relocated, NULL);
    if (module) {
        module_free(module);
    } else {
        buffer_truncate(messages, start);
        buffer_add(messages, buffer_span(&relocated));
    }
    buffer_free(&relocated);
    return NULL;
}
