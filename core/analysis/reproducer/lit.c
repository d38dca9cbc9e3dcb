/* permscope keeps comments, so the CHECK lines themselves reach FileCheck; matching full lines
 * keeps them from satisfying themselves. Commands stand in comments of their own and are piped in,
 * so neither lit nor the shell ever expands a name from the module. */
#include "core/analysis/lit.h"

#include "core/base/hash.h"
#include "core/base/map.h"
#include "core/text/lexer.h"

static Span without_comment(Span line)
{
    const char *const end = span_end(line);
    const char *at = line.data;
    while (at < end && !(*at == '/' && peek(at + 1, end) == '/')) {
        const char *after = *at == '"' ? skip_string(at, end) : NULL;
        at = after ? after : at + 1;
    }
    while (at > line.data && is_white(at[-1]))
        at--;
    return span_between(line.data, at);
}

/* Takes the next line that holds anything but a comment, or that separates two inputs. */
static bool next_line(Span *rest, bool split, Span *line)
{
    if (span_starts_with(*rest, "\xEF\xBB\xBF"))
        *rest = span_after(*rest, 3);
    while (span_split(rest, '\n', line)) {
        *line = split && span_is(span_trim(*line), "// -----") ? span_trim(*line)
                                                               : without_comment(*line);
        if (line->length)
            return true;
    }
    return false;
}

static void print_tool(Buffer *out, Span command)
{
    buffer_add_text(out, "// RUN: ");
    for (size_t i = 0; i < command.length; i++)
        buffer_add(out, command.data[i] == '%' ? SPAN("%%") : (Span){command.data + i, 1});
    buffer_add_text(out, " < %s");
}

static void print_run_line(Buffer *out, const LitTest *test, const char *prefix)
{
    if (test->command.length)
        print_tool(out, test->command);
    else if (test->script.length)
        buffer_add_text(out, "// RUN: sed -n 's|^// STEP: ||p' %s | permscope batch %s");
    else
        buffer_printf(out, "// RUN: permscope opt %%s %.*s", SPAN_ARG(test->options));
    buffer_add_text(out, test->split ? " --split-input-file" : "");
    /* Where a tool gives no output yet, the test is that it succeeds. */
    const bool checks = test->output.length || !test->command.length;
    buffer_add_text(out, checks ? " | FileCheck %s --match-full-lines" : "");
    if (checks && strcmp(prefix, "CHECK") != 0)
        buffer_printf(out, " --check-prefix=%s", prefix);
    /* lit reads no further, so a string in the module cannot pass for a RUN line. */
    buffer_add_text(out, "\n// END.\n");
    Span line;
    for (Span rest = test->script; span_split(&rest, '\n', &line);)
        buffer_printf(out, "// STEP: %.*s\n", SPAN_ARG(line));
    for (Span rest = test->remark; span_split(&rest, '\n', &line);)
        buffer_printf(out, "// %.*s\n", SPAN_ARG(line));
}

/* Each value's name becomes a variable of FileCheck, defined where its function first has it. */
static void print_with_variables(Buffer *out, Span line, Map *defined)
{
    const char *const end = span_end(line);
    if (span_starts_with(span_trim(line), "func.func"))
        map_free(defined);
    for (const char *at = line.data; at < end; at++) {
        if (*at == '%') {
            const Span name = span_between(at + 1, skip_word(at + 1, end));
            MapEntry *entry = map_entry(defined, hash_span(name, 0));
            const bool is_new = !entry->number;
            entry->number = is_new ? defined->count : entry->number;
            buffer_printf(out, "%%[[V%llu%s]]", (unsigned long long)entry->number,
                          is_new ? ":[^ ,:()]+" : "");
            at += name.length;
        } else if (strchr("[{", *at) && (peek(at + 1, end) == *at || peek(at + 1, end) == '%')) {
            buffer_printf(out, "{{\\%c}}", *at);
        } else {
            buffer_add_char(out, *at);
        }
    }
}

static void print_checks(Buffer *out, const LitTest *test, const char *prefix)
{
    Span line;
    Map defined = {0};
    bool follows = false;
    for (Span rest = test->output; next_line(&rest, test->split, &line); follows = true) {
        const bool needs_literal =
            !test->takes_any_names && (span_find(line, "[[") || span_find(line, "{{"));
        buffer_printf(out, "// %s%s%s: %s", prefix, follows ? "-NEXT" : "",
                      needs_literal ? "{LITERAL}" : "", follows ? "" : "     ");
        if (test->takes_any_names)
            print_with_variables(out, line, &defined);
        else /* Spelled out, the separator would split the test itself. */
            buffer_add(out, span_is(line, "// -----") ? SPAN("// {{-----}}") : line);
        buffer_add_char(out, '\n');
    }
    map_free(&defined);
}

void lit_print(Buffer *out, const LitTest *test)
{
    Buffer input = {0}, prefix = {0};
    Span line;
    for (Span rest = test->input; next_line(&rest, test->split, &line);) {
        buffer_add(&input, line);
        buffer_add_char(&input, '\n');
    }
    buffer_add_text(&prefix, "CHECK");
    for (int i = 1; span_find(buffer_span(&input), buffer_text(&prefix)) ||
                    span_find(test->script, buffer_text(&prefix));
         i++) {
        buffer_truncate(&prefix, 0);
        buffer_printf(&prefix, "CHECK%d", i);
    }
    print_run_line(out, test, buffer_text(&prefix));
    buffer_add_char(out, '\n');
    buffer_add(out, buffer_span(&input));
    buffer_add_char(out, '\n');
    print_checks(out, test, buffer_text(&prefix));
    buffer_free(&input);
    buffer_free(&prefix);
}
