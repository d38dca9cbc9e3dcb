#include "core/compiler/text/printout.h"

#include "core/text/lexer.h"

static bool defines_alias(Span line)
{
    if (!span_starts_with(line, "#") && !span_starts_with(line, "!"))
        return false;
    const char *after = skip_sigil_name(line.data, span_end(line));
    return span_starts_with(span_between(after, span_end(line)), " = ");
}

static bool opens_module(Span line)
{
    return (span_starts_with(line, "module ") || span_starts_with(line, "\"builtin.module\"")) &&
           span_ends_with(span_trim(line), "{");
}

/* The tool indents all that the module holds, and prints it after its passes have run. */
Span printout_find(Span output)
{
    Span found = {0};
    const char *aliases = NULL;
    enum { OUTSIDE, INSIDE, AFTER, RESOURCES } place = OUTSIDE;
    for (Span rest = output, line; span_split(&rest, '\n', &line);) {
        if (opens_module(line)) {
            found.data = aliases ? aliases : line.data;
            place = INSIDE;
        } else if (place == INSIDE || place == RESOURCES) {
            place = span_starts_with(line, place == INSIDE ? "}" : "#-}") ? AFTER : place;
        } else if (place == AFTER && span_starts_with(line, "{-#")) {
            place = RESOURCES;
        } else if (span_trim(line).length && !defines_alias(line)) {
            place = OUTSIDE;
        }
        aliases = !defines_alias(line) ? NULL : aliases ? aliases : line.data;
        if (place != OUTSIDE && span_trim(line).length)
            found = span_between(found.data, rest.length ? rest.data : span_end(output));
    }
    return found.data ? found : output;
}

static const char *skip_line(const char *at, const char *end)
{
    const char *line_end = memchr(at, '\n', (size_t)(end - at));
    return line_end ? line_end + 1 : end;
}

/* What follows the location that starts at `at`; NULL if none does. One that follows `=` or `,`
 * is an attribute's value. */
static const char *skip_location(const char *start, const char *at, const char *end)
{
    const Span rest = span_between(at, end);
    if (*at == '#' && span_starts_with(rest, "#loc") && defines_alias(rest))
        return skip_line(at, end);
    if (*at != ' ' || !span_starts_with(rest, " loc(") || (at > start && strchr("=,", at[-1])))
        return NULL;
    return skip_group(at + strlen(" loc"), end);
}

PieceKind piece_take(Span *rest, Span *piece)
{
    const char *const start = rest->data, *const end = span_end(*rest);
    const char *at = skip_location(start, start, end);
    PieceKind kind = PIECE_LOCATION;
    if (!at && (*start == '%' || *start == '#' || *start == '!')) {
        kind = *start == '%' ? PIECE_VALUE : PIECE_ALIAS;
        at = skip_sigil_name(start, end);
        if (kind == PIECE_VALUE && peek(at, end) == '#')
            at = skip_sigil_name(at, end);
    } else if (!at) {
        kind = PIECE_TEXT;
        for (at = start; at < end && *at != '%' && *at != '#' && *at != '!';) {
            if (*at == ' ' && peek(at + 1, end) == 'l' && skip_location(start, at, end))
                break;
            const char *after = *at == '"' ? skip_string(at, end) : NULL;
            at = after ? after : at + 1;
        }
    }
    *piece = span_between(start, at);
    *rest = span_between(at, end);
    return kind;
}

void printout_strip(Buffer *out, Span text)
{
    for (Span piece; text.length;)
        if (piece_take(&text, &piece) != PIECE_LOCATION)
            buffer_add(out, piece);
}
