/* The tokens of a rule file, one entry at a time, and errors that point at them. An entry starts
 * at the margin, and its indented lines continue it. */
#pragma once

#include "core/base/diagnostic.h"
#include "core/base/suggest.h"
#include "core/ops/registry/rule_file.h"

typedef enum TokenKind {
    TOKEN_END,    /* of the entry; its empty text lies just after the last token */
    TOKEN_NAME,   /* letters, digits, `_`, `$` and `.` */
    TOKEN_NUMBER, /* digits; a sign is a symbol */
    TOKEN_STRING, /* with its quotes */
    TOKEN_SYMBOL, /* `->`, `==`, `!=`, `<=`, `>=` or one character */
} TokenKind;

typedef struct Token {
    TokenKind kind;
    Span text;
    bool starts_line;
} Token;

typedef struct Scanner {
    Token token; /* the next one, not yet taken */
    Locator locator;
    Buffer *errors;
    bool failed; /* only the first error is reported, and the file ends there */
} Scanner;

Scanner scanner_start(const RuleFile *file, Buffer *errors);
/* Skips what is left of the entry; `token` is then the first of the next. False at the end of the
 * file, and after an error. */
bool scanner_next_entry(Scanner *scanner);
/* Takes the token, and returns it. */
Token scanner_advance(Scanner *scanner);
/* Takes the token if it is `text`. */
bool scanner_take(Scanner *scanner, const char *text);
/* Takes the token and all that follows it without a space, as the name `my.sink-concat`. */
Span scanner_word(Scanner *scanner);

/* Each of these takes what it names, or fails with "expected ...". */
bool scanner_expect(Scanner *scanner, const char *text);
bool scanner_name(Scanner *scanner, const char *what, Span *name);
bool scanner_integer(Scanner *scanner, int64_t *value);

/* These report an error at `at`, which lies in the file, and return false. */
PRINTF_LIKE(3, 4) bool scanner_fail(Scanner *scanner, Span at, const char *format, ...);
/* "no WHAT is named 'x'; did you mean ...?", at suggestions->typed. */
bool scanner_fail_unknown(Scanner *scanner, const char *what, const Suggestions *suggestions);
/* "expected WHAT", at the next token. */
bool scanner_fail_expected(Scanner *scanner, const char *what);
