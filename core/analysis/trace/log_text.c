/* No list of CI systems' prefixes could be complete. What stands before a dump's heading, and again
 * before its first line, is the prefix of all its lines, but for the numbers and dates in it. */
#include "core/analysis/trace/log_text.h"

#include "core/analysis/trace/dumps.h"
#include "core/text/lexer.h"

/* A title, a link or Buildkite's timestamp ends in BEL or `ESC \`. */
static size_t control_string_length(Span text)
{
    for (size_t i = 2; i < text.length && text.data[i] != '\n'; i++)
        if (text.data[i] == '\a' || (text.data[i] == '\\' && text.data[i - 1] == '\x1B'))
            return i + 1;
    return 0;
}

/* The length of the ECMA-48 control sequence that starts `text`, or 0. Some viewers write ESC as
 * `^[`. */
static size_t control_sequence_length(Span text)
{
    if (span_starts_with(text, "\x1B]") || span_starts_with(text, "\x1B_"))
        return control_string_length(text);
    const bool is_spelled = span_starts_with(text, "^[[");
    if (!is_spelled && !span_starts_with(text, "\x1B[") && !span_starts_with(text, "\x1B("))
        return 0;
    size_t length = is_spelled ? 3 : 2;
    while (length < text.length && text.data[length] >= ' ' && text.data[length] < '@')
        length++;
    return length + (length < text.length && text.data[length] != '\n');
}

static size_t add_first_character(Buffer *out, Span text)
{
    static const struct {
        const char *odd, *plain;
    } spaces[] = {{"\u00A0", " "}, {"\u2007", " "}, {"\u2009", " "},
                  {"\u202F", " "}, {"\u200B", ""},  {"\uFEFF", ""}};
    for (size_t i = 0; i < COUNT_OF(spaces); i++)
        if (span_starts_with(text, spaces[i].odd)) {
            buffer_add_text(out, spaces[i].plain);
            return strlen(spaces[i].odd);
        }
    const size_t control = control_sequence_length(text);
    if (!control)
        buffer_add_char(out, text.data[0]);
    return control ? control : 1;
}

static void add_plain(Buffer *out, Span text)
{
    while (text.length) {
        size_t plain = 0;
        while (plain < text.length && text.data[plain] != '\x1B' && text.data[plain] != '^' &&
               !(text.data[plain] & 0x80))
            plain++;
        buffer_add(out, (Span){text.data, plain});
        text = span_after(text, plain ? plain : add_first_character(out, text));
    }
}

/* With the spaces that pad it, and a letter after it, which names the stream in GitLab's logs. */
static size_t number_length(Span text)
{
    size_t length = 0;
    while (length < text.length && text.data[length] == ' ')
        length++;
    const size_t padding = length;
    while (length < text.length && is_digit(text.data[length]))
        length++;
    if (length == padding)
        return 0;
    return length + (length < text.length && text.data[length] >= 'A' && text.data[length] <= 'Z');
}

/* Of a number, or of a word that changes with the time as numbers do. */
static size_t varying_length(Span text)
{
    size_t length = 0;
    while (length < text.length && is_letter(text.data[length]))
        length++;
    return length && span_is_any((Span){text.data, length},
                                 "AM|PM|Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|"
                                 "Aug|Sep|Oct|Nov|Dec")
               ? length
               : number_length(text);
}

/* Takes off both as much as they have in common. */
static void take_alike(Span *prefix, Span *line)
{
    while (prefix->length && line->length) {
        const size_t in_prefix = varying_length(*prefix), in_line = varying_length(*line);
        const bool vary = in_prefix && in_line;
        if (!vary && prefix->data[0] != line->data[0])
            return;
        *prefix = span_after(*prefix, vary ? in_prefix : 1);
        *line = span_after(*line, vary ? in_line : 1);
    }
}

/* A blank line may have lost the prefix's last spaces. */
static Span without_prefix(Span prefix, Span line)
{
    Span rest = line;
    take_alike(&prefix, &rest);
    return span_trim(prefix).length ? line : rest;
}

static Span shared_prefix(Span lead, Span following)
{
    Span line = {0}, unshared = lead;
    while (span_split(&following, '\n', &line) && !span_trim(line).length)
        continue;
    take_alike(&unshared, &line);
    return (Span){lead.data, lead.length - unshared.length};
}

void log_text_clean(Buffer *out, Span log)
{
    Buffer plain = {0};
    add_plain(&plain, log);
    Span rest = buffer_span(&plain), prefix = {0};
    for (Span line; span_split(&rest, '\n', &line);) {
        const char *heading = dump_heading_start(line);
        if (heading)
            prefix = shared_prefix(span_between(line.data, heading), rest);
        buffer_add(out, without_prefix(prefix, line));
        buffer_add_char(out, '\n');
    }
    buffer_free(&plain);
}
