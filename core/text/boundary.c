#include "core/text/boundary.h"

#include "core/text/lexer.h"

bool is_bare_op_name(Span word)
{
    return span_is_any(word, "return|call|call_indirect|module|func|br|cond_br|yield|store|dealloc|"
                             "assert|tensor_store|dma_start|dma_wait|prefetch|switch|rewrite|erase|"
                             "replace|apply_native_constraint|apply_native_rewrite|verbatim|assign|"
                             "unrealized_conversion_cast|call_opaque|apply_patterns|print");
}

static bool is_dotted(Span word)
{
    return memchr(word.data, '.', word.length) != NULL;
}

static char peek_token(const char *at, const char *end)
{
    return peek(skip_trivia(at, end), end);
}

/* What follows the `=` of `%a, %b:2 =`, or NULL. */
static const char *skip_result_list(const char *at, const char *end)
{
    while (peek(at, end) == '%') {
        at = skip_trivia(skip_sigil_name(at, end), end);
        if (peek(at, end) == ':') {
            at = skip_trivia(at + 1, end);
            if (!is_digit(peek(at, end)))
                return NULL;
            at = skip_trivia(skip_word(at, end), end);
        }
        if (peek(at, end) == '=')
            return skip_trivia(at + 1, end);
        if (peek(at, end) != ',')
            return NULL;
        at = skip_trivia(at + 1, end);
    }
    return NULL;
}

/* A loop variable is followed by `=` too, then by a value, a number or a bound's keyword. */
static bool starts_results(const Place *place)
{
    const char *name = skip_result_list(place->at, place->end);
    if (!name)
        return false;
    if (!starts_word(peek(name, place->end)))
        return peek(name, place->end) == '"' ||
               (place->starts_line && peek(name, place->end) != '%' &&
                place->preceding != AFTER_OP_NAME);
    const char *after = name;
    while (after < place->end && *after != '.' && continues_word(*after))
        after++;
    if (peek(after, place->end) == '.')
        return true;
    const Span word = span_between(name, after);
    if (place->preceding == AFTER_OP_NAME && span_is_any(word, "max|min"))
        return false;
    return (place->starts_line || place->preceding != AFTER_OP_NAME) &&
           peek_token(span_end(word), place->end) != '<' && peek(span_end(word), place->end) != '(';
}

/* Other strings are followed by a list too, but by one with types in it, or on the op's line. */
static bool starts_generic_op(const Place *place)
{
    const char *const end = place->end;
    const char *at = skip_string(place->at, end);
    if (!at || peek_token(at, end) != '(' ||
        (place->preceding == AFTER_OP_NAME && !place->starts_line))
        return false;
    const char *first = skip_trivia(skip_trivia(at, end) + 1, end);
    Span rest = span_between(first, end);
    Span token = SPAN(")");
    while (next_token(&rest, &token) && (strchr("%#,", token.data[0]) != NULL))
        ;
    return token.data[0] != ':';
}

static bool starts_custom_op(const Place *place)
{
    const Span word = span_between(place->at, skip_word(place->at, place->end));
    if (peek(span_end(word), place->end) == '<' && !is_dotted(word))
        return false;
    const char next = peek_token(span_end(word), place->end);
    if (next == '=')
        return false;
    if (is_dotted(word))
        return true;
    if (next == '(' || next == ',')
        return false;
    if (place->starts_line)
        return is_bare_op_name(word);
    return word.length > 3 && place->preceding != AFTER_OP_NAME &&
           span_is_any(word, "return|call|call_indirect|module|func|rewrite");
}

/* A successor can be followed by the colon of its op's type. */
static bool starts_label(const char *at, const char *end)
{
    at = skip_trivia(skip_sigil_name(at, end), end);
    if (peek(at, end) == '(')
        at = skip_group(at, end);
    if (!at || peek_token(at, end) != ':')
        return false;
    const char next = peek_token(skip_trivia(at, end) + 1, end);
    return next != '(' && next != '!';
}

bool starts_alias(const char *at, const char *end)
{
    return (*at == '#' || *at == '!') && peek_token(skip_sigil_name(at, end), end) == '=';
}

bool ends_op(const Place *place)
{
    const char first = *place->at;
    if (first == '}')
        return true;
    /* An op that breaks off is reported as such, and does not swallow the next line. */
    if (place->preceding == AFTER_CONNECTIVE)
        return first == '%' && place->starts_line &&
               peek_token(skip_sigil_name(place->at, place->end), place->end) == '=' &&
               starts_results(place);
    switch (first) {
    case '%':
        return starts_results(place);
    case '"':
        return starts_generic_op(place);
    case '^':
        return starts_label(place->at, place->end);
    case '{':
        return span_starts_with(span_between(place->at, place->end), "{-#");
    case '#':
    case '!':
        return place->top_level && starts_alias(place->at, place->end);
    default:
        return starts_word(first) && starts_custom_op(place);
    }
}

bool always_has_body(Span op_name)
{
    const char *dot = op_name.length ? memrchr(op_name.data, '.', op_name.length) : NULL;
    return span_is_any(dot ? span_between(dot + 1, span_end(op_name)) : op_name,
                       "for|forall|parallel|loop_nest|if|func|module");
}

Braces classify_braces(const char *at, const char *end)
{
    const Place inside = {skip_trivia(at + 1, end), end, AFTER_OTHER, true, false};
    const char first = peek(inside.at, end);
    if (first == '^' || first == '%' || first == '"')
        return first == '^' || ends_op(&inside) ? BRACES_REGION : BRACES_TEXT;
    if (!starts_word(first))
        return first == '}' ? BRACES_EITHER : BRACES_TEXT;
    const Span word = span_between(inside.at, skip_word(inside.at, end));
    const char next = peek_token(span_end(word), end);
    if (next == '=' || next == ',')
        return BRACES_TEXT;
    const bool is_op = next == '}'
                           ? span_ends_with(word, "return") || span_ends_with(word, "yield") ||
                                 span_ends_with(word, "terminator") ||
                                 (is_dotted(word) && memchr(at, '\n', (size_t)(inside.at - at)))
                           : is_dotted(word) || is_bare_op_name(word) || strchr("%@\"", next);
    return is_op ? BRACES_REGION : BRACES_EITHER;
}
