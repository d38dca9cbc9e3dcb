#include "core/text/pasted.h"

#include "core/text/lexer.h"

const char *pasted_line_fault(Span line)
{
    const char second = line.length > 1 ? line.data[1] : '\0';
    /* A wrapped line may start with an arrow or a number. */
    const bool has_sign = (span_starts_with(line, "+") || span_starts_with(line, "-")) &&
                          second != '>' && !is_digit(second);
    if (has_sign || span_starts_with(line, "@@ -") || span_starts_with(line, "diff --git "))
        return "this is a diff, not a module; keep one side of it, without the + and - signs";
    if (span_starts_with(span_trim(line), "```") || span_starts_with(span_trim(line), "~~~"))
        return "this is a Markdown code fence; keep only the lines between the fences";
    return NULL;
}

/* A time, a line number, a quotation's `>`, or a word and a bar as in lit's `# | `. */
static bool has_prefix(Span line)
{
    const Span stamp = span_after(line, span_starts_with(line, "["));
    Span first;
    return (stamp.length && is_digit(stamp.data[0])) || span_starts_with(line, ">") ||
           (span_split(&line, ' ', &first) && span_starts_with(span_trim(line), "|"));
}

/* One wrapped line may start in any of these ways, but not it and the two after it. */
static const char *copied_log_fault(Span text)
{
    enum { LINES = 3 };
    int prefixed = 0;
    for (Span line; prefixed < LINES && span_split(&text, '\n', &line); prefixed++) {
        if (span_find(line, "\033["))
            return "this line holds a terminal's colour codes; save the text without them";
        if (!has_prefix(line))
            return NULL;
    }
    return prefixed < LINES ? NULL
                            : "each line has a prefix, as in a log or a quotation; remove that";
}

const char *pasted_text_fault(Span text, const char **at)
{
    const char *copied = copied_log_fault(text);
    if (copied)
        return copied;
    for (Span line; span_split(&text, '\n', &line);) {
        const char *fault = pasted_line_fault(line);
        if (fault) {
            *at = line.data;
            return fault;
        }
    }
    return NULL;
}
