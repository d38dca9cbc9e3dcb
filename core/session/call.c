#include "core/session/call.h"

#include "core/base/file.h"
#include "core/ir/address.h"
#include "core/rewrite/context.h"
#include "core/session/report.h"
#include "core/session/safe_write.h"
#include "core/session/script/script_module.h"

Status call_fail(Call *call, Status status, const char *format, ...)
{
    buffer_add_text(call->err, "error: ");
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(call->err, format, arguments);
    va_end(arguments);
    buffer_add_char(call->err, '\n');
    return status;
}

Status call_fail_with(Call *call, Status status, Buffer *cause)
{
    call_fail(call, status, "%.*s", SPAN_ARG(span_trim(buffer_span(cause))));
    buffer_free(cause);
    return status;
}

Op *call_op(Call *call, size_t word)
{
    Buffer error = {0};
    const Session *session = call->session;
    Op *op = address_find(session_module(session), call->words[word], session->near, &error);
    if (!op)
        call_fail_with(call, STATUS_NO, &error);
    return op;
}

const Pattern *call_pattern(Call *call, size_t word)
{
    Buffer error = {0};
    const Pattern *pattern =
        pattern_find(call->session->options.context, call->words[word], &error);
    if (!pattern && strchr("%@", call->words[word].data[0]) && call->words[word].length)
        buffer_add_text(&error, "; the pattern comes before the address");
    if (!pattern)
        call_fail_with(call, STATUS_BAD_INPUT, &error);
    return pattern;
}

Status call_candidate(Call *call, Candidate *candidate)
{
    candidate->pattern = call_pattern(call, 0);
    if (!candidate->pattern)
        return STATUS_BAD_INPUT;
    candidate->root = call_op(call, 1);
    return candidate->root ? STATUS_OK : STATUS_NO;
}

Step *call_step(Call *call, size_t word)
{
    Buffer error = {0};
    Step *step = history_find(&call->session->history, call->words[word], &error);
    if (!step)
        call_fail_with(call, STATUS_NO, &error);
    return step;
}

bool call_number(Call *call, size_t word, int64_t least, int64_t *value)
{
    int64_t number = 0;
    if (word >= call->count)
        return true;
    if (!span_to_int(call->words[word], &number) || number < least) {
        call_fail(call, STATUS_BAD_INPUT, "%s is not a whole number of at least %lld",
                  call->words[word].data, (long long)least);
        return false;
    }
    *value = number;
    return true;
}

const char *call_path(Call *call, size_t word)
{
    const Span given = call->words[word];
    const char *script = call->line->script;
    const char *slash = script && !file_is_descriptor(script) ? strrchr(script, '/') : NULL;
    const char *home = span_starts_with(given, "~/") ? getenv("HOME") : NULL;
    Buffer path = {0};
    if (home)
        buffer_add_text(&path, home);
    else if (slash && !span_starts_with(given, "/") && !span_is(given, "-"))
        buffer_add(&path, span_between(script, slash + 1));
    buffer_add(&path, span_after(given, home ? 1 : 0));
    const char *kept = arena_span(&call->arena, buffer_span(&path)).data;
    buffer_free(&path);
    return kept;
}

static Status write_file(Call *call, Span contents, bool is_module)
{
    if (file_is_standard_output(call->words[0].data)) {
        buffer_add(call->out, contents);
        return STATUS_OK;
    }
    Buffer error = {0};
    const char *path = call_path(call, 0);
    const WriteRequest request = {path, contents, is_module, call->line->script};
    if (!session_write_file(call->session, &request, &error))
        return call_fail_with(call, STATUS_NO, &error);
    buffer_printf(call->err, "wrote %s\n", path);
    return STATUS_OK;
}

Status call_write_module(Call *call, Span contents)
{
    return write_file(call, contents, true);
}

Status call_export(Call *call, Span contents)
{
    return write_file(call, contents, false);
}

Module *call_attached_module(Call *call, const char *path)
{
    const CommandLine *line = call->line;
    const Excerpt excerpt = {line->script, line->attachment_line, line->attachment};
    return script_open_module(call->session->options.context->ops, &excerpt, path,
                              call->session->split, call->err);
}

Status call_replace_module(Call *call, Span label)
{
    Session *session = call->session;
    Module *module = call_attached_module(call, session_module(session)->path);
    if (!module)
        return STATUS_BAD_INPUT;
    report_step(call->err, session, session_replace(session, label, module));
    return session_step_is_wrong(session, call->err) ? STATUS_NO : STATUS_OK;
}

void call_show(Call *call, Canvas *drawing)
{
    if (call->output->drawing)
        canvas_append(call->output->drawing, drawing);
    else
        canvas_print(call->out, drawing, charset_of_locale());
    canvas_free(drawing);
}
