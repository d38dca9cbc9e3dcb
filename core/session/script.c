#include "core/session/script.h"

#include "core/base/file.h"
#include "core/session/words.h"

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

static bool starts_with_attachment(Span text)
{
    return span_starts_with(span_trim(text), "|");
}

static void attach(Script *script, Buffer *attachment, bool *attaching)
{
    if (*attaching)
        VEC_LAST(script->lines).command.attachment =
            arena_span(&script->arena, buffer_span(attachment));
    buffer_truncate(attachment, 0);
    *attaching = false;
}

bool script_parse(Script *script, const char *path, Span text, size_t first_line, Buffer *error)
{
    const char *kept_path = arena_span(&script->arena, span_of(path)).data;
    const size_t earlier_lines = script->lines.count;
    Buffer attachment = {0};
    bool attaching = false;
    bool parsed = script_text_start(path, &text, error);
    Span line;
    for (size_t number = first_line; parsed && span_split(&text, '\n', &line); number++) {
        line = span_trim(line);
        if (!line.length || line.data[0] == '#')
            continue;
        if (!starts_with_attachment(line)) {
            attach(script, &attachment, &attaching);
            const CommandLine command = {arena_span(&script->arena, line), .script = kept_path};
            VEC_PUSH(script->lines, (ScriptLine){command, number});
        } else if (script->lines.count == earlier_lines) {
            parsed = script_error(error, path, number, "a | line must follow a command");
        } else {
            attaching = true;
            parsed = attachment_take(line, &attachment) ||
                     script_error(error, path, number, "a |\" line must end with its quote");
        }
    }
    attach(script, &attachment, &attaching);
    buffer_free(&attachment);
    return parsed;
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
    if (status != STATUS_OK)
        locate_failure(output->err, start, line);
    if (output->flush)
        output->flush(output);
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
