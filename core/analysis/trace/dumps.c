#include "core/analysis/trace/dumps.h"

#include "core/text/lexer.h"

/* Takes a line, with its line end, off `rest`. */
static Span take_line(Span *rest)
{
    const char *end = rest->length ? memchr(rest->data, '\n', rest->length) : NULL;
    const Span line = {rest->data, end ? (size_t)(end + 1 - rest->data) : rest->length};
    *rest = span_after(*rest, line.length);
    return line;
}

static Span up_to(Span text, const char *mark)
{
    const char *found = span_find(text, mark);
    return found ? span_between(text.data, found) : text;
}

static Span from_after(Span text, const char *mark)
{
    const char *found = span_find(text, mark);
    return found ? span_between(found + strlen(mark), span_end(text)) : SPAN("");
}

static const char *last_of(Span text, const char *mark)
{
    const char *last = NULL;
    for (const char *found; (found = span_find(text, mark)) != NULL; last = found)
        text = span_between(found + 1, span_end(text));
    return last;
}

const char *dump_heading_start(Span line)
{
    const char *words = span_find(line, "IR Dump");
    const char *end = words ? words : span_find(line, "-----//");
    if (!end)
        return NULL;
    /* What stands before it may hold slashes too, as a URL or a Bazel target does. */
    const Span lead = span_between(line.data, end + 1);
    const char *start = last_of(lead, "// -");
    start = start ? start : last_of(lead, "//");
    return start ? start : span_find(lead, "***");
}

/* `// -----// IR Dump After CSE (cse) ('func.func' operation: @f) //----- //`, in which later
 * releases write `CSEPass: cse{options}`, and the earliest `*** IR Dump After CSE ***`. */
static bool read_heading(Span line, Dump *dump)
{
    const Span lead = span_trim(up_to(line, "IR Dump "));
    if (!span_ends_with(lead, "//") && !span_ends_with(lead, "***"))
        return false;
    Span title = span_trim(up_to(up_to(from_after(line, "IR Dump "), " //"), " ***"));
    dump->is_before = span_starts_with(title, "Before ");
    if (!dump->is_before && !span_starts_with(title, "After "))
        return false;
    dump->is_scoped = span_find(title, "' operation") != NULL;
    dump->ran_on = up_to(from_after(title, "' operation: @"), ")");
    title = up_to(from_after(title, " "), " ('");
    dump->failed = span_find(title, " Failed") != NULL;
    const Span in_brackets = up_to(from_after(title, " ("), ")");
    const Span after_colon = up_to(up_to(from_after(title, ": "), "{"), " ");
    dump->pass = span_trim(after_colon.length   ? after_colon
                           : in_brackets.length ? in_brackets
                                                : up_to(title, " Failed"));
    return true;
}

static bool is_heading(Span line)
{
    return dump_heading_start(line) != NULL;
}

static bool is_alias(Span line)
{
    return (span_starts_with(line, "#") || span_starts_with(line, "!")) &&
           span_starts_with(
               span_between(skip_sigil_name(line.data, span_end(line)), span_end(line)), " = ");
}

static bool is_blank(Span line)
{
    return span_trim(line).length == 0;
}

/* An op's own lines are indented, or start with the brace or label of one of its regions. */
static bool continues_op(Span line)
{
    return line.length && strchr(" \t\r\n}^/", line.data[0]) && !is_heading(line);
}

static void skip_op(Span *rest)
{
    Span ahead = *rest;
    for (bool open = span_ends_with(span_trim(take_line(&ahead)), "{"); open;) {
        *rest = ahead;
        const Span line = take_line(&ahead);
        if (!continues_op(line))
            return;
        open = line.data[0] != '}' || span_ends_with(span_trim(line), "{");
    }
    *rest = ahead;
}

/* Takes aliases and resources, with blank lines between them, off `rest`. */
static void skip_definitions(Span *rest)
{
    bool in_resources = false;
    for (Span ahead = *rest; ahead.length;) {
        const Span line = take_line(&ahead);
        in_resources |= span_starts_with(line, "{-#");
        if (is_heading(line) || (!in_resources && !is_alias(line) && !is_blank(line)))
            return;
        in_resources &= !span_starts_with(line, "#-}");
        if (!is_blank(line))
            *rest = ahead;
    }
}

void op_heading_read(Span text, Span *name, Span *symbol)
{
    *name = *symbol = (Span){0};
    next_token(&text, name);
    *name = unquoted(*name);
    for (Span token, value; next_token(&text, &token);) {
        const Span inner = token.data[0] == '<' ? group_contents(token) : token;
        if (token.data[0] == '@')
            *symbol = unquoted(span_after(token, 1));
        else if (span_starts_with(inner, "{") && entry_find(inner, "sym_name", &value))
            *symbol = unquoted(value);
        if (symbol->length || token.data[0] == ':')
            return;
    }
}

static void take_text(Span *rest, Dump *dump)
{
    const char *start = rest->data;
    skip_definitions(rest);
    while (rest->length && is_white(rest->data[0]))
        *rest = span_after(*rest, 1);
    const char *op = rest->data;
    Span ahead = *rest;
    if (!is_heading(take_line(&ahead)))
        skip_op(rest);
    op_heading_read(span_between(op, rest->data), &dump->op, &dump->symbol);
    /* Aliases further down belong to whatever the program printed next, unless they are places. */
    ahead = *rest;
    while (ahead.length && is_white(ahead.data[0]))
        ahead = span_after(ahead, 1);
    if (span_starts_with(ahead, "#loc") || span_starts_with(ahead, "{-#"))
        skip_definitions(rest);
    dump->text = span_between(start, rest->data);
}

static size_t count_lines(Span text)
{
    size_t count = 0;
    for (; text.length; count++)
        take_line(&text);
    return count;
}

Dump dump_garbled(const char *path, size_t line)
{
    return (Dump){.pass = SPAN("?"), .path = path, .line = line, .is_garbled = true};
}

bool is_module_name(Span op_name)
{
    return span_is_any(op_name, "module|builtin.module");
}

bool dump_is_module(const Dump *dump)
{
    return is_module_name(dump->op);
}

bool dumps_share_stage(const Dump *a, const Dump *b)
{
    return a->is_before == b->is_before && span_equal(a->pass, b->pass);
}

/* A line that only speaks of dumps, as a test's CHECK line does, has no op with a body under it. */
static bool is_garbled_heading(Span line, Span following)
{
    if (!is_heading(line) && !span_find(line, "IR Dump"))
        return false;
    skip_definitions(&following);
    following = span_trim(following);
    const Span first = span_trim(take_line(&following));
    return span_ends_with(first, "{") && !span_starts_with(first, "//");
}

void dumps_find(Dumps *dumps, const char *path, Span log)
{
    for (size_t number = 1; log.length; number++) {
        Dump dump = {.path = path, .line = number};
        const Span line = take_line(&log);
        if (read_heading(line, &dump)) {
            take_text(&log, &dump);
            number += count_lines(dump.text);
            VEC_PUSH(*dumps, dump);
        } else if (is_garbled_heading(line, log)) {
            VEC_PUSH(*dumps, dump_garbled(path, number));
        }
    }
}
