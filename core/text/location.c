#include "core/text/location.h"

#include "core/text/alias.h"
#include "core/text/lexer.h"

/* Aliases may be circular, and a fused list may double at each level. */
enum { MOST_VISITS = 200, MOST_PARTS = 24, LONGEST_SHORT_NAME = 32 };

typedef struct Part {
    Span text; /* a name, or a file's path */
    Span line, column;
} Part;

typedef struct Parts {
    const Scope *scope;
    Part at[MOST_PARTS];
    int count, visits;
} Parts;

/* The opening quote of the string that ends at `quote`, or `start`. */
static const char *string_start(const char *start, const char *quote)
{
    while ((quote = memrchr(start, '"', (size_t)(quote - start))) != NULL) {
        const char *escapes = quote;
        while (escapes > start && escapes[-1] == '\\')
            escapes--;
        if ((quote - escapes) % 2 == 0)
            return quote;
    }
    return start;
}

/* It is read from the end, since the types before it may be very many. */
Span op_location(const Op *op)
{
    const Span text = op_text_from_name(op);
    if (op->is_outputs || !span_ends_with(text, ")"))
        return SPAN("");
    const char *at = span_end(text) - 1;
    for (size_t depth = 1; depth && at > text.data;) {
        at--;
        if (*at == '"')
            at = string_start(text.data, at);
        else
            depth += (size_t)((*at == ')') - (*at == '('));
    }
    const Span before = span_trim(span_between(text.data, at));
    return span_ends_with(before, " loc")
               ? span_between(span_end(before) - strlen(" loc"), span_end(text))
               : SPAN("");
}

static void add_part(Parts *parts, Part part)
{
    for (int i = 0; i < parts->count; i++)
        if (span_equal(parts->at[i].text, part.text) && span_equal(parts->at[i].line, part.line))
            return;
    /* "-" is a compiler's standard input, which is no help. */
    if (parts->count < MOST_PARTS && part.text.length && !span_is(part.text, "-"))
        parts->at[parts->count++] = part;
}

static Span take_number(Span *rest)
{
    Span after = *rest;
    Span colon, number;
    if (!next_token(&after, &colon) || !span_is(colon, ":") || !next_token(&after, &number))
        return SPAN("");
    *rest = after;
    return number;
}

/* Every form is a nesting of strings and aliases; only the metadata of `fused<...>` is none. */
static void gather(Parts *parts, Span text)
{
    for (Span token; parts->visits++ < MOST_VISITS && next_token(&text, &token);) {
        const char first = token.data[0];
        if (first == '"') {
            const Span line = take_number(&text);
            add_part(parts, (Part){unquoted(token), line, take_number(&text)});
        } else if (first == '(' || first == '[') {
            gather(parts, group_contents(token));
        } else if (first == '#') {
            const Span meaning = alias_resolve(parts->scope, token);
            if (span_starts_with(meaning, "loc"))
                gather(parts, meaning);
        }
    }
}

static Parts parts_of(const Op *op)
{
    Parts parts = {.scope = op_scope(op)};
    if (!op->is_outputs)
        gather(&parts, op_location(op));
    return parts;
}

static const Part *first_part(const Parts *parts, bool is_place)
{
    for (int i = 0; i < parts->count; i++)
        if ((parts->at[i].line.length > 0) == is_place)
            return &parts->at[i];
    return NULL;
}

/* JAX names an op by all the scopes around it, of which the last tell the most. */
static void print_short_name(Buffer *out, Span name)
{
    const char *slash = name.length > LONGEST_SHORT_NAME
                            ? memchr(span_end(name) - LONGEST_SHORT_NAME, '/', LONGEST_SHORT_NAME)
                            : NULL;
    buffer_add_text(out, slash ? "..." : "");
    buffer_add(out, slash ? span_between(slash, span_end(name)) : name);
}

bool location_print_short(Buffer *out, const Op *op)
{
    const Parts parts = parts_of(op);
    const Part *name = first_part(&parts, false), *place = first_part(&parts, true);
    if (name) {
        print_short_name(out, name->text);
        buffer_add_text(out, place ? " (" : "");
    }
    if (place) {
        const char *slash = memrchr(place->text.data, '/', place->text.length);
        buffer_add(out, slash ? span_between(slash + 1, span_end(place->text)) : place->text);
        buffer_printf(out, ":%.*s%s", SPAN_ARG(place->line), name ? ")" : "");
    }
    return parts.count > 0;
}

bool location_print_all(Buffer *out, const Op *op)
{
    const Parts parts = parts_of(op);
    for (const Part *part = parts.at; part < parts.at + parts.count; part++)
        buffer_printf(out, "%s%.*s%s%.*s%s%.*s", part > parts.at ? ", " : "", SPAN_ARG(part->text),
                      part->line.length ? ":" : "", SPAN_ARG(part->line),
                      part->column.length ? ":" : "", SPAN_ARG(part->column));
    return parts.count > 0;
}
