#include "core/analysis/trace/splice.h"

#include "core/analysis/trace/outline.h"
#include "core/text/alias.h"
#include "core/text/lexer.h"

enum { MAX_ALIAS_DEPTH = 8 };

typedef struct Splice {
    Span place;
    const Dump *dump;
} Splice;

static int compare_splices(const void *a, const void *b)
{
    const Splice *x = a, *y = b;
    if (x->place.data != y->place.data)
        return x->place.data < y->place.data ? -1 : 1;
    if (x->dump->ordinal != y->dump->ordinal)
        return x->dump->ordinal < y->dump->ordinal ? -1 : 1;
    return x->dump < y->dump ? -1 : 1;
}

static void add_indented(Buffer *out, Span text, Span like)
{
    const Span indent = span_between(like.data, like.length ? span_trim(like).data : like.data);
    for (Span line; span_split(&text, '\n', &line);) {
        buffer_add(out, indent);
        buffer_add(out, line);
        buffer_add_char(out, '\n');
    }
}

void splice_dumps(Buffer *text, const Dumps *dumps, bool only_missing)
{
    Outline outline = outline_of(buffer_span(text));
    const Span whole = buffer_span(&outline.text);
    VEC(Splice) splices = {0};
    for (size_t i = 0; i < dumps->count; i++) {
        const Dump *dump = &dumps->at[i];
        const Span place =
            outline_place(&outline, outline_op(&outline, dump->symbol, dump->ordinal));
        if (!place.data || !only_missing)
            VEC_PUSH(splices, (Splice){place.data ? place : (Span){span_end(whole), 0}, dump});
    }
    if (splices.count)
        qsort(splices.at, splices.count, sizeof(Splice), compare_splices);
    buffer_truncate(text, 0);
    const char *copied = whole.data;
    for (size_t i = 0; i < splices.count; i++) {
        const Span place = splices.at[i].place;
        if (place.data < copied)
            continue;
        buffer_add(text, span_between(copied, place.data));
        /* A second op of one symbol needs a module of its own. */
        const bool wraps = !place.length && splices.at[i].dump->ordinal;
        buffer_add_text(text, wraps ? "module {\n" : "");
        add_indented(text, splices.at[i].dump->text, wraps ? SPAN("  module") : place);
        buffer_add_text(text, wraps ? "}\n" : "");
        copied = span_end(place);
    }
    buffer_add(text, span_between(copied, span_end(whole)));
    VEC_FREE(splices);
    outline_free(&outline);
}

bool is_nested_symbol(Span text, Span symbol)
{
    Outline outline = outline_of(text);
    const Op *known = outline_op(&outline, symbol, 0);
    const bool is_nested = known && op_parent(known) != outline.module->root;
    outline_free(&outline);
    return is_nested;
}

static void add_without_aliases(Buffer *out, const Scope *scope, Span text, int depth)
{
    const char *const end = span_end(text);
    for (const char *at = text.data, *after; at < end; at = after) {
        const bool is_name = *at == '#' || *at == '!';
        after = is_name ? skip_sigil_name(at, end) : *at == '"' ? skip_string(at, end) : at + 1;
        after = after ? after : end;
        const Span piece = span_between(at, after);
        const Span meaning =
            is_name && depth < MAX_ALIAS_DEPTH ? alias_resolve(scope, piece) : piece;
        if (meaning.data == at)
            buffer_add(out, piece);
        else if (span_starts_with(meaning, "loc("))
            add_without_aliases(out, scope, group_contents(meaning), depth + 1);
        else
            add_without_aliases(out, scope, meaning, depth + 1);
    }
}

bool cut_out_symbol(Buffer *out, Span text, Span symbol)
{
    Outline outline = outline_of(text);
    const bool is_alone = outline_count(&outline, symbol) == 1;
    Span place = outline_place(&outline, is_alone ? outline_op(&outline, symbol, 0) : NULL);
    const size_t indent = place.data ? (size_t)(span_trim(place).data - place.data) : 0;
    for (Span line; place.data && span_split(&place, '\n', &line);) {
        add_without_aliases(out, outline.module->scopes.at[0],
                            strspn(line.data, " ") >= indent ? span_after(line, indent) : line, 0);
        buffer_add_char(out, '\n');
    }
    outline_free(&outline);
    return out->length > 0;
}
