#include "core/view/syntax.h"

#include "core/text/lexer.h"

static bool is_continuation_byte(char c)
{
    return (c & 0xC0) == 0x80;
}

static const char *token_end(const char *at, const char *end)
{
    const char first = *at++;
    if (first == '"') {
        const char *after = skip_string(at - 1, end);
        return after ? after : end;
    }
    const bool named = first && strchr("%@^#!", first);
    const bool word = named || starts_word(first);
    /* Each extent of 2x3xf32 is a token of its own. */
    if (first == 'x' && at < end && is_digit(*at))
        return at;
    while (at < end && (word              ? continues_word(*at) || (named && *at == '-')
                        : is_digit(first) ? is_digit(*at) || *at == '.'
                        : first == ' '    ? *at == ' '
                                          : is_continuation_byte(*at)))
        at++;
    return at;
}

Span syntax_token(Span *rest)
{
    const Span token = span_between(rest->data, token_end(rest->data, span_end(*rest)));
    *rest = span_after(*rest, token.length);
    return token;
}

static Style token_style(Span token)
{
    const char first = token.data[0];
    const Span word = unquoted(token);
    if (first == '%')
        return INK_VALUE;
    if (first == '@' || first == '^')
        return INK_ACCENT;
    if (word.length && starts_word(word.data[0]) &&
        (span_find(word, ".") || span_is_any(word, "return|call|module")))
        return span_ends_with(word, ".transpose") ? INK_TRANSPOSE | STYLE_BOLD : STYLE_BOLD;
    return first == '"' || is_digit(first) ? INK_LITERAL : INK_PLAIN;
}

static bool follows_definition(Span rest)
{
    return span_starts_with(rest, " = ") || span_starts_with(rest, ":");
}

void syntax_draw(Canvas *canvas, Span line, Span marked)
{
    while (line.length && !span_starts_with(line, "//")) {
        Span token = syntax_token(&line);
        Style style = token_style(token);
        if (span_is_any(token, "tensor|vector|memref") && span_starts_with(line, "<")) {
            const char *after = skip_group(line.data, span_end(line));
            token = span_between(token.data, after ? after : span_end(line));
            line = span_between(span_end(token), span_end(line));
            style = INK_TYPE;
        } else if (span_equal(token, marked)) {
            style |= STYLE_BOLD | (follows_definition(line) ? STYLE_REVERSE : STYLE_UNDERLINE);
        }
        canvas_write(canvas, style, token);
    }
    canvas_write(canvas, INK_FAINT, line);
}
