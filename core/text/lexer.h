/* Scanning MLIR text by brackets and words. Nothing here allocates or knows any op. */
#pragma once

#include "core/base/span.h"

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline bool starts_word(char c)
{
    return is_letter(c) || c == '_';
}

/* An inert character cannot start a value, a symbol, a string, a comment or a group. */
enum { CLASS_WORD = 1, CLASS_INERT = 2 };
extern const unsigned char character_classes[256];

static inline bool is_of_class(char c, int class)
{
    return character_classes[(unsigned char)c] & class;
}

static inline bool continues_word(char c)
{
    return is_of_class(c, CLASS_WORD);
}

static inline bool is_white(char c)
{
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

enum { MAX_NESTING = 256, INERT_GROUP_LEVELS = 8 };

/* The character at `at`, or NUL at the end. */
static inline char peek(const char *at, const char *end)
{
    return (char)(at < end ? *at : '\0');
}

/* Whether the `<` at `at` is a bracket and no comparison. */
static inline bool opens_angle(const char *at, const char *end)
{
    const char next = peek(at + 1, end);
    return next != '=' && !(next == ' ' && peek(at + 2, end) == '%');
}

/* Each of these takes the start of a thing and returns what follows it, never past `end`. */
const char *skip_comment(const char *at, const char *end);
const char *skip_string(const char *at, const char *end); /* NULL if it is not closed */
const char *skip_group(const char *at, const char *end);  /* ( [ { <; NULL if unbalanced */
const char *skip_type(const char *at, const char *end);   /* NULL if there is none */

/* skip_group for the usual group, of inert characters and a few levels of ( [ <; else NULL. */
const char *skip_inert_group(const char *at, const char *end);
/* skip_group, which on failure points `fault` at the bracket or quote that is not closed, or sets
 * it to NULL when the nesting is too deep. */
const char *skip_group_or_blame(const char *at, const char *end, const char **fault);

static inline const char *skip_word(const char *at, const char *end)
{
    while (at < end && continues_word(*at))
        at++;
    return at;
}

/* %x, ^x, #x, !x, @x, @"x" */
static inline const char *skip_sigil_name(const char *at, const char *end)
{
    if (*at++ == '@') {
        const char *after = peek(at, end) == '"' ? skip_string(at, end) : NULL;
        return after ? after : skip_word(at, end);
    }
    while (at < end && (continues_word(*at) || (*at == '-' && peek(at + 1, end) != '>')))
        at++;
    return at;
}

/* White space and comments. */
static inline const char *skip_trivia(const char *at, const char *end)
{
    while (at < end) {
        if (*at > '/')
            break;
        if (is_white(*at))
            at++;
        else if (*at == '/' && peek(at + 1, end) == '/')
            at = skip_comment(at, end);
        else
            break;
    }
    return at;
}

/* Takes the next word, number, name, string, bracketed group, `->` or other character off `rest`.
 * False at the end. */
bool next_token(Span *rest, Span *token);
/* Takes the next comma-separated item off `rest`, without trivia around it. */
bool next_item(Span *rest, Span *item);
/* Takes the next `key = value` item off `rest`. A quoted key loses its quotes; a key alone has an
 * empty value. */
bool next_entry(Span *rest, Span *key, Span *value);
/* What the first bracketed group of `text` holds: "a, b" of "#x.y<a, b>" or of "{a, b}". */
Span group_contents(Span text);
/* The value of `key` among the entries of group_contents(dictionary). `keys` may be "a|b". */
bool entry_find(Span dictionary, const char *keys, Span *value);
Span unquoted(Span text);
