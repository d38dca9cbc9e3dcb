#include "core/session/script/script.h"

#include "core/base/file.h"
#include "core/session/script/words.h"

enum { SHOWN_COMMAND_BYTES = 200 };

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

bool script_text_start(const char *path, Span *text, Buffer *error)
{
    if (span_starts_with(*text, "\xFF\xFE") || span_starts_with(*text, "\xFE\xFF"))
        return script_error(error, path, 1, "this file is UTF-16; save it as UTF-8");
    if (!span_find(*text, "\n") && span_find(span_trim(*text), "\r"))
        return script_error(error, path, 1, "these lines end in CR alone; save with LF or CRLF");
    *text = span_after(*text, span_starts_with(*text, BYTE_ORDER_MARK) ? 3 : 0);
    return true;
}

bool script_error(Buffer *error, const char *path, size_t line, const char *message)
{
    buffer_printf(error, "%s:%zu:1: error: %s\n", path, line, message);
    return false;
}

typedef struct Parser {
    Script *script;
    const char *path;
    Buffer *error;
    Buffer attachment;
    bool follows_command;
    size_t begun; /* the line of a `begin` that lacks its `end`, or 0 */
} Parser;

static void finish_command(Parser *parser)
{
    CommandLine *last = parser->follows_command ? &VEC_LAST(parser->script->lines).command : NULL;
    if (last && last->attachment_line)
        last->attachment = arena_span(&parser->script->arena, buffer_span(&parser->attachment));
    buffer_truncate(&parser->attachment, 0);
    parser->follows_command = false;
}

static bool parse_attachment(Parser *parser, Span line, size_t number)
{
    if (!parser->follows_command)
        return script_error(parser->error, parser->path, number, "a | line must follow a command");
    CommandLine *last = &VEC_LAST(parser->script->lines).command;
    if (!last->attachment_line)
        last->attachment_line = number;
    return attachment_take(line, &parser->attachment) ||
           script_error(parser->error, parser->path, number, "a |\" line must end with its quote");
}

static bool require_end(const Parser *parser)
{
    return !parser->begun ||
           script_error(parser->error, parser->path, parser->begun,
                        "this begin has no end, so the script is cut short; if you "
                        "shortened it, add a last line `end`");
}

static bool parse_line(Parser *parser, Span line, size_t number)
{
    if (!line.length || line.data[0] == '#')
        return true;
    if (line.data[0] == '|')
        return parse_attachment(parser, line, number);
    finish_command(parser);
    const char *comment = span_find(line, "#");
    const Span bare = comment ? span_trim(span_between(line.data, comment)) : line;
    if (span_is_any(bare, "begin|end")) {
        const bool begins = span_is(bare, "begin");
        const bool fits = !begins || require_end(parser);
        parser->begun = begins ? number : 0;
        return fits;
    }
    const CommandLine command = {arena_span(&parser->script->arena, line), .script = parser->path};
    VEC_PUSH(parser->script->lines, (ScriptLine){command, number});
    parser->follows_command = true;
    return true;
}

bool script_parse(Script *script, const char *path, Span text, size_t first_line, Buffer *error)
{
    Parser parser = {script, arena_span(&script->arena, span_of(path)).data, .error = error};
    bool parsed = script_text_start(path, &text, error);
    Span line;
    for (size_t number = first_line; parsed && span_split(&text, '\n', &line); number++)
        parsed = parse_line(&parser, span_trim(line), number);
    finish_command(&parser);
    buffer_free(&parser.attachment);
    return parsed && require_end(&parser);
}

bool script_read(Script *script, const char *path, Buffer *error)
{
    Buffer text = {0};
    const bool read = file_read_or_report(path, &text, error);
    const bool parsed =
        read && script_parse(script, file_shown_name(path), buffer_span(&text), 1, error);
    buffer_free(&text);
    return parsed;
}

bool script_line_is(const ScriptLine *line, const char *names, Span *rest)
{
    const Command *command = command_find(line->command.text, rest);
    return command && span_is_any(span_of(command->name), names);
}

void script_free(Script *script)
{
    VEC_FREE(script->lines);
    arena_free(&script->arena);
}

/* Puts the place before the command's own error if it wrote just that, and else after all. */
static void locate_failure(Buffer *err, size_t start, const ScriptLine *line)
{
    const Span written = span_after(buffer_span(err), start <= err->length ? start : err->length);
    const Span command = line->command.text;
    const char *first_end = span_find(written, "\n");
    const bool has_error = span_starts_with(written, "error: ") && first_end;
    const Span error = has_error ? span_between(written.data, first_end + 1)
                                 : SPAN("error: the script stops here\n");
    Buffer located = {0};
    buffer_add(&located, has_error ? SPAN("") : written);
    buffer_printf(&located, "%s:%zu:1: %.*s%.*s\n^\n", line->command.script, line->number,
                  SPAN_ARG(error),
                  command.length > SHOWN_COMMAND_BYTES ? SHOWN_COMMAND_BYTES : (int)command.length,
                  command.data);
    buffer_add(&located, has_error ? span_after(written, error.length) : SPAN(""));
    buffer_truncate(err, err->length - written.length);
    buffer_add(err, buffer_span(&located));
    buffer_free(&located);
}

Status script_run_line(Session *session, const ScriptLine *line, const Output *output)
{
    const size_t start = output->err->length;
    const Status status = command_run(session, &line->command, output);
    if (status != STATUS_OK && line->command.script)
        locate_failure(output->err, start, line);
    if (output->flush)
        output->flush(output, line->command.text, status);
    return status;
}

Status script_run(Session *session, const Script *script, const Output *output)
{
    Status status = STATUS_OK;
    for (size_t i = 0; i < script->lines.count && status == STATUS_OK && !session->quit; i++) {
        const ScriptLine *line = &script->lines.at[i];
        if (!progress_continues(session->progress, "running a script", (int64_t)i,
                                (int64_t)script->lines.count)) {
            script_error(output->err, line->command.script, line->number, "interrupted");
            return STATUS_NO;
        }
        status = script_run_line(session, line, output);
    }
    return status;
}
