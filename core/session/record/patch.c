#include "core/session/record/patch.h"

#include "core/session/record/signed_lines.h"
#include "core/view/align.h"

/* With its line end. */
static Span take_line(Span *text)
{
    const char *end = memchr(text->data, '\n', text->length);
    const Span line = end ? span_between(text->data, end + 1) : *text;
    *text = span_after(*text, line.length);
    return line;
}

static Items lines_of(Span text)
{
    Items lines = {0};
    while (text.length)
        VEC_PUSH(lines, (Item){take_line(&text), false});
    return lines;
}

static Span take_unshared(const Items *lines, size_t *at)
{
    Span run = {*at < lines->count ? lines->at[*at].text.data : NULL, 0};
    for (; *at < lines->count && !lines->at[*at].shared; ++*at)
        run.length += lines->at[*at].text.length;
    return run;
}

void patch_print(Buffer *out, Span before, Span after)
{
    Items old = lines_of(before), new = lines_of(after);
    items_align(&old, &new);
    for (size_t i = 0, k = 0; i < old.count || k < new.count; i++, k++) {
        const size_t first = i;
        const Span removed = take_unshared(&old, &i), added = take_unshared(&new, &k);
        if (!removed.length && !added.length)
            continue;
        buffer_printf(out, "@ %zu\n", first + 1);
        signed_lines_print(out, "- ", removed);
        signed_lines_print(out, "+ ", added);
    }
    VEC_FREE(old);
    VEC_FREE(new);
}

bool patch_apply(Buffer *out, Span before, Span patch)
{
    Buffer removed = {0};
    int64_t line = 1, start = 0;
    bool fits = true;
    for (Span heading; fits && span_split(&patch, '\n', &heading);) {
        fits = span_starts_with(heading, "@ ") && span_to_int(span_after(heading, 2), &start);
        for (; fits && line < start && before.length; line++)
            buffer_add(out, take_line(&before));
        fits = fits && line == start;
        buffer_truncate(&removed, 0);
        signed_lines_take(&patch, "- ", &removed);
        Span found = {before.data, 0};
        for (; found.length < removed.length && before.length; line++)
            found.length += take_line(&before).length;
        fits = fits && span_equal(found, buffer_span(&removed));
        signed_lines_take(&patch, "+ ", out);
    }
    buffer_add(out, before);
    buffer_free(&removed);
    return fits;
}
