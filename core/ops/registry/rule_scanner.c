#include "core/ops/registry/rule_scanner.h"

#include "core/text/lexer.h"

static const char *file_start(const Scanner *scanner)
{
    const Span text = scanner->locator.text;
    return span_starts_with(text, "\xEF\xBB\xBF") ? text.data + 3 : text.data;
}

static const char *skip_blanks(const char *at, const char *end, bool *saw_line_end)
{
    while (at < end && (is_white(*at) || *at == '#')) {
        if (*at == '#') {
            const char *line_end = memchr(at, '\n', (size_t)(end - at));
            at = line_end ? line_end : end;
        } else {
            *saw_line_end |= *at++ == '\n';
        }
    }
    return at;
}

static const char *skip_symbol(const char *at, const char *end)
{
    const char next = peek(at + 1, end);
    if ((*at == '-' && next == '>') || (next == '=' && *at && strchr("=!<>", *at)))
        return at + 2;
    do
        at++;
    while (((unsigned char)peek(at, end) & 0xC0) == 0x80);
    return at;
}

static void read_token(Scanner *scanner, const char *at, bool starts_line)
{
    const char *const end = span_end(scanner->locator.text);
    TokenKind kind = TOKEN_SYMBOL;
    const char *after = at + 1;
    if (starts_word(*at)) {
        kind = TOKEN_NAME;
        after = skip_word(at, end);
    } else if (is_digit(*at)) {
        kind = TOKEN_NUMBER;
        while (is_digit(peek(after, end)))
            after++;
    } else if (*at == '"') {
        kind = TOKEN_STRING;
        while (after < end && *after != '"' && *after != '\n')
            after++;
        if (peek(after++, end) != '"') {
            scanner_fail(scanner, (Span){at, 1}, "this string is not closed");
            return;
        }
    } else {
        after = skip_symbol(at, end);
    }
    scanner->token = (Token){kind, span_between(at, after), starts_line};
}

Scanner scanner_start(const RuleFile *file, Buffer *errors)
{
    Scanner scanner = {.locator = {.path = file->name, .text = file->text}, .errors = errors};
    scanner.token.text.data = file_start(&scanner);
    return scanner;
}

Token scanner_advance(Scanner *scanner)
{
    const Token taken = scanner->token;
    if (taken.kind == TOKEN_END)
        return taken;
    const char *const end = span_end(scanner->locator.text);
    bool starts_line = false;
    const char *at = skip_blanks(span_end(taken.text), end, &starts_line);
    if (at == end || at[-1] == '\n')
        scanner->token = (Token){TOKEN_END, {span_end(taken.text), 0}, true};
    else
        read_token(scanner, at, starts_line);
    return taken;
}

/* By lines, since the ops and the rules of a file are read in passes that skip each other's. */
static void skip_entry(Scanner *scanner)
{
    const char *const end = span_end(scanner->locator.text);
    const char *at = span_end(scanner->token.text);
    for (const char *line_end; at < end; at = line_end + 1) {
        line_end = memchr(at, '\n', (size_t)(end - at));
        const char next = line_end ? peek(line_end + 1, end) : '\0';
        if (!is_white(next) && next != '#') {
            at = line_end ? line_end : end;
            break;
        }
    }
    scanner->token = (Token){TOKEN_END, {at, 0}, true};
}

bool scanner_next_entry(Scanner *scanner)
{
    if (scanner->token.kind != TOKEN_END)
        skip_entry(scanner);
    const char *const end = span_end(scanner->locator.text);
    bool starts_line = true;
    const char *at = skip_blanks(scanner->token.text.data, end, &starts_line);
    if (scanner->failed || at == end)
        return false;
    if (at > file_start(scanner) && at[-1] != '\n')
        return scanner_fail(
            scanner, (Span){at, 1},
            "this line is indented, but continues no entry; one starts at the margin");
    read_token(scanner, at, true);
    return !scanner->failed;
}

bool scanner_take(Scanner *scanner, const char *text)
{
    const Span next = scanner->token.text;
    if (!next.length || next.data[0] != text[0] || !span_is(next, text))
        return false;
    scanner_advance(scanner);
    return true;
}

Span scanner_word(Scanner *scanner)
{
    Span word = scanner_advance(scanner).text;
    while (scanner->token.kind != TOKEN_END && scanner->token.text.data == span_end(word))
        word.length += scanner_advance(scanner).text.length;
    return word;
}

bool scanner_expect(Scanner *scanner, const char *text)
{
    if (scanner_take(scanner, text))
        return true;
    Buffer quoted = {0};
    buffer_printf(&quoted, "'%s'", text);
    scanner_fail_expected(scanner, buffer_text(&quoted));
    buffer_free(&quoted);
    return false;
}

bool scanner_name(Scanner *scanner, const char *what, Span *name)
{
    *name = scanner->token.text;
    if (scanner->token.kind != TOKEN_NAME)
        return scanner_fail_expected(scanner, what);
    scanner_advance(scanner);
    return true;
}

bool scanner_integer(Scanner *scanner, int64_t *value)
{
    const bool negative = scanner_take(scanner, "-");
    if (scanner->token.kind != TOKEN_NUMBER)
        return scanner_fail_expected(scanner, "an integer");
    const Span digits = scanner_advance(scanner).text;
    if (!span_to_int(digits, value))
        return scanner_fail(scanner, digits, "this number is too large");
    *value = negative ? -*value : *value;
    return true;
}

bool scanner_fail(Scanner *scanner, Span at, const char *format, ...)
{
    if (scanner->failed)
        return false;
    Buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    diagnostic_add(scanner->errors, &scanner->locator,
                   (size_t)(at.data - scanner->locator.text.data), SEVERITY_ERROR,
                   buffer_text(&message));
    buffer_free(&message);
    scanner->failed = true;
    scanner->token = (Token){TOKEN_END, {span_end(scanner->locator.text), 0}, true};
    return false;
}

bool scanner_fail_unknown(Scanner *scanner, const char *what, const Suggestions *suggestions)
{
    Buffer nearest = {0};
    suggestions_add(suggestions, &nearest);
    scanner_fail(scanner, suggestions->typed, "no %s is named '%.*s'%s", what,
                 SPAN_ARG(suggestions->typed), buffer_text(&nearest));
    buffer_free(&nearest);
    return false;
}

bool scanner_fail_expected(Scanner *scanner, const char *what)
{
    const Token token = scanner->token;
    if (token.kind == TOKEN_END)
        return scanner_fail(scanner, token.text, "expected %s, but the entry ends here", what);
    return scanner_fail(scanner, token.text, "expected %s, not '%.*s'", what, SPAN_ARG(token.text));
}
