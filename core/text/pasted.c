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

const char *pasted_text_fault(Span text, const char **at)
{
    for (Span line; span_split(&text, '\n', &line);) {
        const char *fault = pasted_line_fault(line);
        if (fault) {
            *at = line.data;
            return fault;
        }
    }
    return NULL;
}
