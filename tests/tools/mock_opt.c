/* Stands in for mlir-opt in the tests. It takes the same flags for stepping, renumbers values and
 * prints locations. Its input has an op on each line, and its patterns replace text:
 *
 *   --pass=NAME               starts a pass; the words up to the next one describe it
 *   --fold=OLD/NEW            is made at the start of the pass, whatever the counters say
 *   --pattern=NAME/OLD/NEW    is tried on each op with a result, and again after each success
 *   --conversion, --unmarked  the pass fails unless all its attempts run; it says so or does not
 *
 * NEW may be FORWARD (the op gives way to its first operand), COUNT (it gets a number that
 * grows), CRASH or HANG. An op that holds
 * POISON crashes the printer, and one that holds INVALID fails its pass. --noise prints around the
 * module, --deaf ignores the counters, and --log=FILE gets the process's id. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/base/map.h"
#include "core/text/lexer.h"

typedef struct Line {
    Buffer text;
    int number;
} Line;

typedef struct Mock {
    VEC(Line) lines;
    const char *input;
    bool profiles, locates, is_noisy, is_deaf;
    long count;
    long passes_left, attempts_left; /* negative for no limit */
} Mock;

static const char *value_of(const char *word, const char *flag)
{
    return strncmp(word, flag, strlen(flag)) == 0 ? word + strlen(flag) : NULL;
}

static void event(const Mock *mock, const char *tag, const char *format, Span name)
{
    if (!mock->profiles)
        return;
    printf(",\n{\"name\": \"%s\", \"cat\": \"PERF\", \"ph\": \"%s\", \"pid\": 0", tag,
           format ? "B" : "E");
    const char *hole = format ? strchr(format, '*') : NULL;
    if (hole)
        printf(", \"args\": {\"desc\": \"%.*s%.*s%s\"}", (int)(hole - format), format,
               SPAN_ARG(name), hole + 1);
    printf("}");
}

static bool is_allowed(const Mock *mock, long *left)
{
    return mock->is_deaf || *left < 0 || (*left > 0 && (*left)-- > 0);
}

static bool replace(Buffer *text, Span old, Span new)
{
    const char *at = memmem(text->data, text->length, old.data, old.length);
    if (!at)
        return false;
    Buffer result = {0};
    buffer_printf(&result, "%.*s%.*s%s", (int)(at - text->data), text->data, SPAN_ARG(new),
                  at + old.length);
    buffer_free(text);
    *text = result;
    return true;
}

static Span value_at(const char *at)
{
    return span_between(at, skip_sigil_name(at, at + strlen(at)));
}

static bool has_result(const Line *line)
{
    return span_starts_with(span_trim(buffer_span(&line->text)), "%");
}

static void rename_value(Buffer *text, Span old, Span new)
{
    Buffer result = {0};
    for (const char *at = buffer_text(text); *at;) {
        const Span token = *at == '%' ? value_at(at) : (Span){at, 1};
        buffer_add(&result, span_equal(token, old) ? new : token);
        at += token.length;
    }
    buffer_free(text);
    *text = result;
}

static void forward(Mock *mock, Line *line)
{
    const char *result = strchr(line->text.data, '%');
    for (Line *user = line + 1; user < mock->lines.at + mock->lines.count; user++) {
        rename_value(&user->text, value_at(result), value_at(strchr(result + 1, '%')));
        if (span_is(span_trim(buffer_span(&user->text)), "}"))
            break;
    }
    buffer_truncate(&line->text, 0);
}

/* `rule` is OLD/NEW. */
static bool rewrite(Mock *mock, Line *line, Span rule)
{
    Span old;
    span_split(&rule, '/', &old);
    if (!has_result(line) || !memmem(line->text.data, line->text.length, old.data, old.length))
        return false;
    if (span_is_any(rule, "CRASH|HANG")) {
        fflush(stdout);
        raise(span_is(rule, "CRASH") ? SIGKILL : SIGSTOP);
    }
    if (span_is(rule, "COUNT")) {
        const char *count = strstr(line->text.data, " {n = ");
        buffer_truncate(&line->text, count ? (size_t)(count - line->text.data) : line->text.length);
        buffer_printf(&line->text, " {n = %ld}", ++mock->count);
        return true;
    }
    if (span_is(rule, "FORWARD"))
        forward(mock, line);
    return span_is(rule, "FORWARD") || replace(&line->text, old, rule);
}

static bool holds(const Mock *mock, const char *text)
{
    for (size_t i = 0; i < mock->lines.count; i++)
        if (strstr(buffer_text(&mock->lines.at[i].text), text))
            return true;
    return false;
}

static bool try_patterns(Mock *mock, Line *line, char **words, bool *skipped)
{
    bool matched = false;
    for (; *words && !value_of(*words, "--pass=") && !matched && has_result(line); words++) {
        if (!value_of(*words, "--pattern="))
            continue;
        Span rule = span_of(value_of(*words, "--pattern=")), name;
        span_split(&rule, '/', &name);
        event(mock, "apply-pattern", "`apply-pattern pattern: *", name);
        const bool allowed = is_allowed(mock, &mock->attempts_left);
        *skipped |= !allowed;
        matched = allowed && rewrite(mock, line, rule);
        event(mock, "apply-pattern", NULL, name);
    }
    return matched;
}

static bool run_pass(Mock *mock, const char *name, char **words)
{
    const char *driver = "GreedyPatternRewriteIteration";
    bool converts = false, skipped = false;
    event(mock, "pass-execution", "`pass-execution` running `*` on Operation `builtin.module`",
          span_of(name));
    for (char **word = words; *word && !value_of(*word, "--pass="); word++) {
        for (size_t i = 0; value_of(*word, "--fold=") && i < mock->lines.count; i++)
            rewrite(mock, &mock->lines.at[i], span_of(value_of(*word, "--fold=")));
        if (span_is_any(span_of(*word), "--conversion|--unmarked")) {
            converts = true;
            driver = value_of(*word, "--conv") ? "apply-conversion" : "other";
        }
    }
    event(mock, driver, "*", SPAN("GreedyPatternRewriteIteration(1)"));
    for (size_t i = 0; i < mock->lines.count;)
        i += !try_patterns(mock, &mock->lines.at[i], words, &skipped);
    event(mock, driver, NULL, SPAN(""));
    event(mock, "pass-execution", NULL, SPAN(""));
    return !(converts && skipped) && !holds(mock, "INVALID");
}

static void renumber(Buffer *text, Map *numbers)
{
    Buffer result = {0};
    for (const char *at = buffer_text(text); *at;) {
        const Span token = *at == '%' ? value_at(at) : (Span){at, 1};
        MapEntry *entry = *at == '%' ? map_entry(numbers, hash_span(token, 0)) : NULL;
        if (entry && !entry->number)
            entry->number = numbers->count;
        if (entry)
            buffer_printf(&result, "%%%d", (int)entry->number);
        else
            buffer_add(&result, token);
        at += token.length;
    }
    buffer_free(text);
    *text = result;
}

static void print(Mock *mock)
{
    Map numbers = {0};
    printf("%smodule {\n", mock->is_noisy ? "a pass says {hello\n" : "");
    for (Line *line = mock->lines.at; line < mock->lines.at + mock->lines.count; line++) {
        renumber(&line->text, &numbers);
        const bool ends_op = !span_ends_with(buffer_span(&line->text), "{");
        if (line->text.length && mock->locates && ends_op)
            printf("  %s loc(#loc%d)\n", line->text.data, line->number);
        else if (line->text.length)
            printf("  %s\n", line->text.data);
    }
    printf("}\n");
    for (size_t i = 0; mock->locates && i < mock->lines.count; i++)
        printf("#loc%d = loc(\"%s\":%d:1)\n", mock->lines.at[i].number,
               mock->input ? mock->input : "<stdin>", mock->lines.at[i].number);
    printf("%s", mock->is_noisy ? "and goodbye (\n" : "");
    map_free(&numbers);
}

static void read_flag(Mock *mock, const char *word)
{
    mock->profiles |= !strcmp(word, "--profile-actions-to=-");
    mock->input = *word == '-' ? mock->input : word;
    mock->locates |= !strcmp(word, "--mlir-print-debuginfo");
    mock->is_noisy |= !strcmp(word, "--noise");
    mock->is_deaf |= !strcmp(word, "--deaf");
    if (value_of(word, "--mlir-debug-counter=")) {
        mock->passes_left = strtol(strchr(strstr(word, "execution-count"), '=') + 1, NULL, 10);
        mock->attempts_left = strtol(strchr(strstr(word, "pattern-count"), '=') + 1, NULL, 10);
    }
    FILE *log = value_of(word, "--log=") ? fopen(value_of(word, "--log="), "a") : NULL;
    if (log) {
        fprintf(log, "%d\n", getpid());
        fclose(log);
    }
}

static int run(Mock *mock, char **words)
{
    for (; *words; words++) {
        const char *name = value_of(*words, "--pass=");
        if (name && is_allowed(mock, &mock->passes_left) && !run_pass(mock, name, words + 1)) {
            fprintf(stderr, "<stdin>:1:1: error: %s left a bad module\n", name);
            return 1;
        }
    }
    fflush(stdout);
    if (holds(mock, "POISON"))
        raise(SIGKILL);
    print(mock);
    return 0;
}

int main(int argc, char **argv)
{
    Mock mock = {.passes_left = -1, .attempts_left = -1};
    for (int i = 1; i < argc; i++)
        read_flag(&mock, argv[i]);
    Buffer input = {0};
    file_read(mock.input ? mock.input : "-", &input, &input);
    Span rest = buffer_span(&input), text;
    for (int number = 1; span_split(&rest, '\n', &text); number++) {
        Line line = {.number = number};
        buffer_add(&line.text, span_starts_with(span_trim(text), "//") ? SPAN("") : text);
        VEC_PUSH(mock.lines, line);
    }
    const int status = run(&mock, argv + 1);
    for (size_t i = 0; i < mock.lines.count; i++)
        buffer_free(&mock.lines.at[i].text);
    VEC_FREE(mock.lines);
    buffer_free(&input);
    return status;
}
