#include "core/session/script/words.h"

#include "core/base/hex.h"

static const char escape_letters[] = "\"\\nrt";
static const char escaped_bytes[] = "\"\\\n\r\t";

/* Appends what the escape at the start of `text` means, and returns its length. */
static size_t take_escape(Span text, Buffer *word)
{
    const char *letter = text.length > 1 && text.data[1] ? strchr(escape_letters, text.data[1]) : 0;
    if (letter) {
        buffer_add_char(word, escaped_bytes[letter - escape_letters]);
        return 2;
    }
    if (text.length > 3 && text.data[1] == 'x' && hex_is_valid((Span){text.data + 2, 2})) {
        hex_decode((Span){text.data + 2, 2}, (uint8_t *)buffer_extend(word, 1));
        return 4;
    }
    buffer_add_char(word, '\\');
    return 1;
}

static WordEnd take_string(Span *rest, Buffer *word)
{
    Span text = span_after(*rest, 1);
    while (text.length && text.data[0] != '"') {
        if (text.data[0] == '\\') {
            text = span_after(text, take_escape(text, word));
        } else {
            buffer_add_char(word, text.data[0]);
            text = span_after(text, 1);
        }
    }
    *rest = span_after(text, text.length ? 1 : 0);
    return text.length ? WORD_TAKEN : WORD_UNCLOSED;
}

static WordEnd take_literal(Span *rest, Buffer *word)
{
    const char *end = span_find(span_after(*rest, 1), "'");
    if (!end)
        return WORD_UNCLOSED;
    buffer_add(word, span_between(rest->data + 1, end));
    *rest = span_between(end + 1, span_end(*rest));
    return WORD_TAKEN;
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

WordEnd word_take(Span *rest, Buffer *word)
{
    *rest = span_trim(*rest);
    if (!rest->length || rest->data[0] == '#')
        return WORD_NONE;
    if (rest->data[0] == '"')
        return take_string(rest, word);
    if (rest->data[0] == '\'')
        return take_literal(rest, word);
    size_t length = 0;
    bool quoted = false;
    for (; length < rest->length && (quoted || !is_blank(rest->data[length])); length++) {
        if (quoted && rest->data[length] == '\\' && length + 1 < rest->length)
            length++;
        else if (rest->data[length] == '"')
            quoted = !quoted;
    }
    buffer_add(word, (Span){rest->data, length});
    *rest = span_after(*rest, length);
    return quoted ? WORD_UNCLOSED : WORD_TAKEN;
}

static void print_string(Buffer *out, Span text)
{
    buffer_add_char(out, '"');
    const char *plain = text.data;
    for (size_t i = 0; i < text.length; i++) {
        const char *escaped = text.data[i] ? strchr(escaped_bytes, text.data[i]) : NULL;
        if (!escaped)
            continue;
        buffer_add_inert(out, span_between(plain, text.data + i));
        buffer_printf(out, "\\%c", escape_letters[escaped - escaped_bytes]);
        plain = text.data + i + 1;
    }
    buffer_add_inert(out, span_between(plain, span_end(text)));
    buffer_add_char(out, '"');
}

/* Appends `text` if it is harmless as it is. */
static bool add_if_plain(Buffer *out, Span text)
{
    const size_t start = out->length;
    buffer_add_inert(out, text);
    if (out->length - start == text.length)
        return true;
    buffer_truncate(out, start);
    return false;
}

const char *line_typography_fault(Span line)
{
    static const char *const curly[] = {"\u201C", "\u201D", "\u201E", "\u2018", "\u2019", "\u00AB"};
    if (span_find(line, "\u00A0"))
        return "this line has a no-break space; type a plain one";
    Buffer word = {0};
    const char *fault = NULL;
    for (WordEnd end = WORD_TAKEN; end == WORD_TAKEN && !fault; buffer_truncate(&word, 0)) {
        line = span_trim(line);
        const bool is_quoted = span_starts_with(line, "\"") || span_starts_with(line, "'");
        end = word_take(&line, &word);
        for (size_t i = 0; i < COUNT_OF(curly) && !(is_quoted && end == WORD_TAKEN); i++)
            if (span_find(buffer_span(&word), curly[i]))
                fault = "this line has curly quotes; type straight ones, as in \"text\"";
    }
    buffer_free(&word);
    return fault;
}

bool text_is_plain(Span text)
{
    Buffer copy = {0};
    const bool plain = !span_find(text, "\n") && add_if_plain(&copy, text);
    buffer_free(&copy);
    return plain;
}

void word_print(Buffer *out, Span word)
{
    const bool needs_quotes = !word.length || strchr("#'", word.data[0]) || span_find(word, " ") ||
                              span_find(word, "\t") || span_find(word, "\n") ||
                              span_find(word, "\"");
    if (needs_quotes || !add_if_plain(out, word))
        print_string(out, word);
}

static bool print_plain_line(Buffer *out, Span line)
{
    if (!span_ends_with(line, "\n"))
        return false;
    line.length--;
    if (line.length && (is_blank(line.data[line.length - 1]) || span_ends_with(line, "\r")))
        return false;
    const size_t start = out->length;
    buffer_add_text(out, line.length ? " " : "");
    if (add_if_plain(out, line))
        return true;
    buffer_truncate(out, start);
    return false;
}

void attachment_print(Buffer *out, Span text)
{
    do {
        const char *end = text.length ? memchr(text.data, '\n', text.length) : NULL;
        const Span line = end ? span_between(text.data, end + 1) : text;
        buffer_add_char(out, '|');
        if (!print_plain_line(out, line))
            print_string(out, line);
        buffer_add_char(out, '\n');
        text = span_after(text, line.length);
    } while (text.length);
}

bool attachment_take(Span line, Buffer *text)
{
    Span rest = span_after(span_trim(line), 1);
    if (span_starts_with(rest, "\""))
        return take_string(&rest, text) == WORD_TAKEN && !rest.length;
    buffer_add(text, span_after(rest, span_starts_with(rest, " ") ? 1 : 0));
    buffer_add_char(text, '\n');
    return true;
}
