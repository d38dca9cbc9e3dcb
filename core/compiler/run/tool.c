#include "core/compiler/run/tool.h"

#include "core/base/file.h"
#include "core/text/lexer.h"

enum { DEFAULT_TIMEOUT_SECONDS = 60, QUOTED_LINES = 6, QUOTED_LINE_BYTES = 300 };

void tool_add_word(Tool *tool, Span word)
{
    Buffer copy = {0};
    buffer_add(&copy, word);
    VEC_PUSH(tool->words, buffer_release(&copy));
}

/* Returns what follows the word, or NULL if a quote stays open. */
static const char *take_word(const char *at, const char *end, Buffer *word)
{
    char quote = 0;
    for (; at < end && (quote || !is_white(*at)); at++) {
        const bool escapes =
            *at == '\\' && at + 1 < end && (!quote || (quote == '"' && strchr("\"\\$`", at[1])));
        if (escapes)
            buffer_add_char(word, *++at);
        else if (quote ? *at == quote : *at == '"' || *at == '\'')
            quote = (char)(quote ? 0 : *at);
        else
            buffer_add_char(word, *at);
    }
    return quote ? NULL : at;
}

bool tool_parse(Tool *tool, Span command, Buffer *error)
{
    Buffer word = {0};
    const char *after = command.data;
    while (after && (command = span_trim(span_between(after, span_end(command)))).length) {
        const char *home = span_starts_with(command, "~/") ? getenv("HOME") : NULL;
        buffer_truncate(&word, 0);
        buffer_add_text(&word, home ? home : "");
        command = span_after(command, home != NULL);
        after = take_word(command.data, span_end(command), &word);
        tool_add_word(tool, buffer_span(&word));
    }
    buffer_free(&word);
    if (!after)
        buffer_add_text(error, "a quote is not closed");
    return after != NULL;
}

Tool tool_copy(const Tool *tool)
{
    Tool copy = {0};
    for (size_t i = 0; i < tool->words.count; i++)
        tool_add_word(&copy, span_of(tool->words.at[i]));
    return copy;
}

void tool_free(Tool *tool)
{
    for (size_t i = 0; i < tool->words.count; i++)
        free(tool->words.at[i]);
    VEC_FREE(tool->words);
}

static const char *objection_to(const char *word, const char *next, const char *path)
{
    static const struct {
        const char *flags, *objection;
    } table[] = {
        {"o|emit-bytecode", "the tool must print the module as text"},
        {"split-input-file", "the tool can be stepped through one input only"},
        {"mlir-debug-counter|profile-actions-to|log-actions-to|mlir-enable-debugger-hook",
         "stepping needs the tool's actions to itself"},
        {"mlir-elide-elementsattrs-if-larger|mlir-elide-resource-strings-if-larger|"
         "mlir-print-skip-regions|mlir-pretty-debuginfo",
         "the tool must print the whole module, in a form that it can read"},
    };
    if (span_is_any(span_of(word), "<|>|>>|2>|2>&1|&&|;") || strcmp(word, "|") == 0)
        return "no shell reads these words";
    if (word[0] != '-')
        return file_is_same(word, path) ? "the tool gets the module on standard input" : NULL;
    const char *flag = word + strspn(word, "-");
    if (strcmp(flag, "o=-") == 0 || (strcmp(flag, "o") == 0 && strcmp(next, "-") == 0))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (span_is_any((Span){flag, strcspn(flag, "=")}, table[i].flags))
            return table[i].objection;
    return NULL;
}

bool tool_check(const Tool *tool, const char *path, Buffer *error)
{
    for (size_t i = 1; i < tool->words.count; i++) {
        const char *next = i + 1 < tool->words.count ? tool->words.at[i + 1] : "";
        const char *objection = objection_to(tool->words.at[i], next, path);
        if (objection) {
            buffer_printf(error, "leave %s out of the command: %s", tool->words.at[i], objection);
            return false;
        }
    }
    return true;
}

static void print_word(Buffer *out, const char *word)
{
    bool plain = *word != '\0';
    for (const char *at = word; *at; at++)
        plain &= is_letter(*at) || is_digit(*at) || strchr("-_=./,:+@", *at);
    buffer_add_text(out, plain ? "" : "'");
    for (; *word; word++)
        buffer_add(out, *word == '\'' ? SPAN("'\\''") : (Span){is_white(*word) ? " " : word, 1});
    buffer_add_text(out, plain ? "" : "'");
}

void tool_print(Buffer *out, const Tool *tool)
{
    for (size_t i = 0; i < tool->words.count; i++) {
        buffer_add_text(out, i ? " " : "");
        print_word(out, tool->words.at[i]);
    }
}

Process tool_start(const Tool *tool, const char *const *flags, Span input)
{
    VEC(const char *) words = {0};
    for (size_t i = 0; i < tool->words.count; i++)
        VEC_PUSH(words, tool->words.at[i]);
    do
        VEC_PUSH(words, *flags);
    while (*flags++);
    const Process run = process_start(words.at, input);
    VEC_FREE(words);
    return run;
}

void tool_quote_errors(Buffer *out, const Process *run)
{
    Span rest = buffer_span(&run->err), line;
    /* Passes may have written much before it. */
    const char *first = span_find(rest, "error: ");
    while (first && first > rest.data && first[-1] != '\n')
        first--;
    rest = first ? span_between(first, span_end(rest)) : rest;
    for (int count = 0; count < QUOTED_LINES && span_split(&rest, '\n', &line);) {
        if (span_starts_with(line, "PLEASE submit a bug report"))
            break;
        if (!span_trim(line).length || span_starts_with(line, "ExecutionContext registered"))
            continue;
        line.length = line.length > QUOTED_LINE_BYTES ? QUOTED_LINE_BYTES : line.length;
        buffer_add_text(out, "  ");
        buffer_add_inert(out, line);
        buffer_add_char(out, '\n');
        count++;
    }
}

bool tool_stop_if_stuck(Process *run, double seconds)
{
    const char *setting = getenv("PERMSCOPE_TIMEOUT");
    const double given = setting ? strtod(setting, NULL) : 0;
    const double limit = given > 0 ? given : DEFAULT_TIMEOUT_SECONDS;
    if (!run->id || seconds < limit)
        return false;
    Buffer failure = {0};
    buffer_printf(&failure, "was stopped after %g s without progress (PERMSCOPE_TIMEOUT)", limit);
    process_stop(run, buffer_text(&failure));
    buffer_free(&failure);
    return true;
}
