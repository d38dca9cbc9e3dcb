#include "core/text/lexer.h"

#define IS_WORD(c)                                                                                 \
    ((((c) | 0x20) >= 'a' && ((c) | 0x20) <= 'z') || ((c) >= '0' && (c) <= '9') || (c) == '_' ||   \
     (c) == '.' || (c) == '$')
#define IS_INERT(c)                                                                                \
    (IS_WORD(c) || (c) == ' ' || (c) == ',' || (c) == ':' || (c) == '=' || (c) == '-' ||           \
     (c) == '+' || (c) == '?' || (c) == '*' || (c) == '!' || (c) == '#')
#define CLASS(c) (IS_WORD(c) * CLASS_WORD + IS_INERT(c) * CLASS_INERT)
#define FOUR(c) CLASS(c), CLASS((c) + 1), CLASS((c) + 2), CLASS((c) + 3)
#define SIXTEEN(c) FOUR(c), FOUR((c) + 4), FOUR((c) + 8), FOUR((c) + 12)

const unsigned char character_classes[256] = {
    [32] = SIXTEEN(32), SIXTEEN(48), SIXTEEN(64), SIXTEEN(80), SIXTEEN(96), SIXTEEN(112),
};

const char *skip_comment(const char *at, const char *end)
{
    while (at < end && *at != '\n' && *at != '\r')
        at++;
    return at;
}

const char *skip_string(const char *at, const char *end)
{
    const char *const first = at + 1;
    for (at = first; at < end; at++) {
        at = memchr(at, '"', (size_t)(end - at));
        if (!at)
            return NULL;
        const char *escapes = at;
        while (escapes > first && escapes[-1] == '\\')
            escapes--;
        if ((at - escapes) % 2 == 0)
            return memchr(first, '\n', (size_t)(at - first)) ? NULL : at + 1;
    }
    return NULL;
}

enum { PLAIN, OPENS, CLOSES, QUOTE, SLASH };

static const unsigned char bracket_class[256] = {
    ['('] = OPENS,  ['['] = OPENS,  ['{'] = OPENS,  ['<'] = OPENS, [')'] = CLOSES,
    [']'] = CLOSES, ['}'] = CLOSES, ['>'] = CLOSES, ['"'] = QUOTE, ['/'] = SLASH,
};

static char closer_of(char opener)
{
    return (char)(opener == '(' ? ')' : opener + 2);
}

/* A dialect's attribute may hold a bare URL. */
static bool starts_comment(const char *at, const char *end)
{
    return peek(at + 1, end) == '/' && at[-1] != ':';
}

/* May stop short in the last few bytes. */
static const char *skip_plain(const char *at, const char *end)
{
    enum { STRIDE = 8 };
    for (; end - at >= STRIDE; at += STRIDE)
#pragma GCC unroll 8
        for (int i = 0; i < STRIDE; i++)
            if (bracket_class[(unsigned char)at[i]] != PLAIN)
                return at + i;
    return at;
}

const char *skip_group_or_blame(const char *at, const char *end, const char **fault)
{
    const char *open[MAX_NESTING];
    size_t depth = 0;
    open[depth++] = at++;
    while (at < end) {
        const unsigned char class = bracket_class[(unsigned char)*at];
        if (class == PLAIN) {
            at = skip_plain(at + 1, end);
            continue;
        }
        const char *next = at + 1;
        if (class == CLOSES) {
            if (*at == closer_of(*open[depth - 1]) && (*at != '>' || at[-1] != '-')) {
                if (--depth == 0)
                    return next;
            } else if (*at != '>') {
                break;
            }
        } else if (class == OPENS && (*at != '<' || opens_angle(at, end))) {
            if (depth == MAX_NESTING)
                next = NULL;
            else
                open[depth++] = at;
        } else if (class == QUOTE) {
            next = skip_string(at, end);
        } else if (class == SLASH && starts_comment(at, end)) {
            next = skip_comment(at, end);
        }
        if (!next) {
            *fault = *at == '"' ? at : NULL;
            return NULL;
        }
        at = next;
    }
    *fault = open[depth - 1];
    return NULL;
}

const char *skip_inert_group(const char *at, const char *end)
{
    /* The awaited closers, a byte each. */
    uint64_t closers = (unsigned char)closer_of(*at);
    for (at++; at < end; at++) {
        if (is_of_class(*at, CLASS_INERT))
            continue;
        if (*at == (char)(closers & 0xFF) && at[-1] != '-') {
            closers >>= 8;
            if (!closers)
                return at + 1;
        } else if ((*at == '(' || *at == '[' || (*at == '<' && opens_angle(at, end))) &&
                   !(closers >> 8 * (INERT_GROUP_LEVELS - 1))) {
            closers = closers << 8 | (unsigned char)closer_of(*at);
        } else {
            break;
        }
    }
    return NULL;
}

const char *skip_group(const char *at, const char *end)
{
    const char *fault;
    return skip_group_or_blame(at, end, &fault);
}

static const char *skip_named_type(const char *at, const char *end)
{
    if (peek(at, end) != '!' && !starts_word(peek(at, end)))
        return NULL;
    const char *after = *at == '!' ? skip_sigil_name(at, end) : skip_word(at, end);
    const char *next = skip_trivia(after, end);
    return peek(next, end) == '<' ? skip_group(next, end) : after;
}

const char *skip_type(const char *at, const char *end)
{
    if (peek(at, end) != '(')
        return skip_named_type(at, end);
    at = skip_group(at, end);
    if (!at)
        return NULL;
    at = skip_trivia(at, end);
    if (!span_starts_with(span_between(at, end), "->"))
        return NULL;
    at = skip_trivia(at + 2, end);
    return peek(at, end) == '(' ? skip_group(at, end) : skip_named_type(at, end);
}

static const char *skip_token(const char *at, const char *end)
{
    switch (*at) {
    case '"':
        return skip_string(at, end);
    case '<':
        return opens_angle(at, end) ? skip_group(at, end) : at + 1;
    case '(':
    case '[':
    case '{':
        return skip_group(at, end);
    case '%':
    case '^':
    case '#':
    case '!':
    case '@':
        return skip_sigil_name(at, end);
    case '-':
        return peek(at + 1, end) == '>' ? at + 2 : skip_word(at + 1, end);
    default:
        return continues_word(*at) ? skip_word(at, end) : at + 1;
    }
}

bool next_token(Span *rest, Span *token)
{
    const char *const end = span_end(*rest);
    const char *const at = skip_trivia(rest->data, end);
    if (at == end)
        return false;
    const char *after = skip_token(at, end);
    *token = span_between(at, after ? after : end);
    *rest = span_between(after ? after : end, end);
    return true;
}

bool next_item(Span *rest, Span *item)
{
    Span token;
    if (!next_token(rest, &token))
        return false;
    *item = (Span){token.data, 0};
    do {
        if (token.data[0] == ',')
            break;
        *item = span_between(item->data, span_end(token));
    } while (next_token(rest, &token));
    return true;
}

bool next_entry(Span *rest, Span *key, Span *value)
{
    Span item;
    if (!next_item(rest, &item))
        return false;
    Span equals;
    *key = *value = (Span){span_end(item), 0};
    if (next_token(&item, key) && next_token(&item, &equals) && span_is(equals, "="))
        *value = span_between(skip_trivia(item.data, span_end(item)), span_end(item));
    *key = unquoted(*key);
    return true;
}

Span group_contents(Span text)
{
    Span token;
    while (next_token(&text, &token))
        if (token.length >= 2 && bracket_class[(unsigned char)token.data[0]] == OPENS)
            return (Span){token.data + 1, token.length - 2};
    return (Span){span_end(text), 0};
}

bool entry_find(Span dictionary, const char *keys, Span *value)
{
    if (span_lacks_all(dictionary, keys))
        return false;
    const bool is_bare = span_starts_with(dictionary, "{") && span_ends_with(dictionary, "}");
    Span key, rest = is_bare ? (Span){dictionary.data + 1, dictionary.length - 2}
                             : group_contents(dictionary);
    while (next_entry(&rest, &key, value))
        if (span_is_any(key, keys))
            return true;
    return false;
}

Span unquoted(Span text)
{
    return text.length >= 2 && text.data[0] == '"' ? (Span){text.data + 1, text.length - 2} : text;
}
