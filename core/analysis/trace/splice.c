#include "core/analysis/trace/splice.h"

#include "core/base/hash.h"
#include "core/text/alias.h"
#include "core/text/lexer.h"
#include "core/text/printer.h"
#include "core/text/reader.h"

enum { MAX_ALIAS_DEPTH = 8 };

/* The ops with a symbol in a text. */
typedef struct Outline {
    Module *module;
    Map ops; /* by symbol; the first of each */
    Buffer text;
    size_t *offsets;
} Outline;

static Outline outline_of(Span text)
{
    Outline outline = {0};
    Buffer copy = {0}, ignored = {0};
    buffer_add(&copy, text);
    buffer_extend(&copy, 0);
    outline.module = module_read("", &copy, false, &ignored, &(bool){0});
    buffer_free(&ignored);
    if (!outline.module)
        return outline;
    outline.offsets = memory_zeroed(outline.module->op_ids + 1, sizeof(size_t));
    print_module_mapped(&outline.text, outline.module, outline.offsets);
    FOR_EACH_OP_UNDER (op, outline.module->root) {
        Span name, symbol = {0};
        if (!op_scope(op)->function && !op->result_count)
            op_heading_read(op_body(op), &name, &symbol);
        if (symbol.length && !map_find(&outline.ops, hash_span(symbol, 0)))
            map_entry(&outline.ops, hash_span(symbol, 0))->pointer = op;
    }
    return outline;
}

/* Where the op of that symbol stands in the outline's text; `data` is NULL if it has none. */
static Span outline_find(const Outline *outline, Span symbol)
{
    const Op *op = map_get(&outline->ops, hash_span(symbol, 0));
    if (!op || !outline->offsets)
        return (Span){0};
    Buffer printed = {0};
    print_op(&printed, op);
    const Span place = {outline->text.data + outline->offsets[op->id], printed.length};
    buffer_free(&printed);
    return place;
}

static void outline_free(Outline *outline)
{
    if (outline->module)
        module_free(outline->module);
    map_free(&outline->ops);
    buffer_free(&outline->text);
    free(outline->offsets);
}

typedef struct Splice {
    Span place;
    const Dump *dump;
} Splice;

static int compare_splices(const void *a, const void *b)
{
    const Splice *x = a, *y = b;
    if (x->place.data != y->place.data)
        return x->place.data < y->place.data ? -1 : 1;
    return x->dump->line < y->dump->line ? -1 : 1;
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
        const Span place = outline_find(&outline, dumps->at[i].symbol);
        if (!place.data || !only_missing)
            VEC_PUSH(splices,
                     (Splice){place.data ? place : (Span){span_end(whole), 0}, &dumps->at[i]});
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
        add_indented(text, splices.at[i].dump->text, place);
        copied = span_end(place);
    }
    buffer_add(text, span_between(copied, span_end(whole)));
    VEC_FREE(splices);
    outline_free(&outline);
}

bool is_nested_symbol(Span text, Span symbol)
{
    Outline outline = outline_of(text);
    const Op *known = map_get(&outline.ops, hash_span(symbol, 0));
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
    Span place = outline_find(&outline, symbol);
    const size_t indent = place.data ? (size_t)(span_trim(place).data - place.data) : 0;
    for (Span line; place.data && span_split(&place, '\n', &line);) {
        add_without_aliases(out, outline.module->scopes.at[0],
                            strspn(line.data, " ") >= indent ? span_after(line, indent) : line, 0);
        buffer_add_char(out, '\n');
    }
    outline_free(&outline);
    return out->length > 0;
}
