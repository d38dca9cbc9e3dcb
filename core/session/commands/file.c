/* Commands that read and write files, and those that only scripts need. */
#include "core/session/export/export.h"
#include "core/session/script/script.h"
#include "core/text/printer.h"

enum { MAX_SCRIPT_DEPTH = 16 };

static Status run_load(Call *call)
{
    if (!call->line->attachment.data)
        return session_open_file(call->session, call_path(call, 0), call->err) ? STATUS_OK
                                                                               : STATUS_BAD_INPUT;
    Module *module = call_attached_module(call, call->words[0].data);
    if (module)
        session_open(call->session, module);
    return module ? STATUS_OK : STATUS_BAD_INPUT;
}

static Status run_replace(Call *call)
{
    if (!call->line->attachment.data)
        return call_fail(call, STATUS_BAD_INPUT, "replace needs the new module on | lines");
    return call_replace_module(call, call->words[0]);
}

static Status export_and_free(Call *call, Buffer *text)
{
    const Status status = call_export(call, buffer_span(text));
    buffer_free(text);
    return status;
}

static Status run_write(Call *call)
{
    Buffer text = {0};
    print_module(&text, session_module(call->session));
    const Status status = call_write_module(call, buffer_span(&text));
    buffer_free(&text);
    return status;
}

static Status run_export_script(Call *call)
{
    const Step *last = call->count > 1 ? call_step(call, 1) : NULL;
    if (call->count > 1 && !last)
        return STATUS_NO;
    Buffer text = {0};
    export_script(&text, call->session, last);
    return export_and_free(call, &text);
}

static Status export_handout(Call *call, bool (*write)(Buffer *out, Session *session))
{
    Buffer text = {0};
    if (write(&text, call->session))
        return export_and_free(call, &text);
    buffer_free(&text);
    return call_fail(call, STATUS_NO, "interrupted; nothing is written");
}

static Status run_export_markdown(Call *call)
{
    if (call->count == 1)
        return export_handout(call, export_markdown);
    Buffer text = {0};
    export_short_markdown(&text, call->session);
    return export_and_free(call, &text);
}

static Status run_export_html(Call *call)
{
    return export_handout(call, export_html);
}

static Status run_source(Call *call)
{
    Session *session = call->session;
    if (session->sourcing.count == MAX_SCRIPT_DEPTH)
        return call_fail(call, STATUS_BAD_INPUT, "scripts are nested more than %d deep",
                         MAX_SCRIPT_DEPTH);
    Script script = {0};
    Status status = STATUS_BAD_INPUT;
    VEC_PUSH(session->sourcing, call->line->script);
    if (script_read(&script, call_path(call, 0), call->err))
        status = script_run(session, &script, call->output);
    session->sourcing.count--;
    script_free(&script);
    return status;
}

static Status run_format(Call *call)
{
    int64_t format = 0;
    if (!call_number(call, 0, 1, &format))
        return STATUS_BAD_INPUT;
    if (format <= SCRIPT_FORMAT)
        return STATUS_OK;
    return call_fail(call, STATUS_BAD_INPUT,
                     "script format %lld is from a newer release; this one reads up to %d",
                     (long long)format, SCRIPT_FORMAT);
}

static Status run_echo(Call *call)
{
    buffer_printf(call->out, "%.*s\n", SPAN_ARG(call->words[0]));
    return STATUS_OK;
}

static Status run_quit(Call *call)
{
    call->session->quit = true;
    return STATUS_OK;
}

static const Command commands[] = {
    {.name = "load",
     .usage = "FILE",
     .help = "open a module and start a new history",
     .topic = TOPIC_FILES,
     .arguments = {ARG_PATH},
     .required = 1,
     .traits = COMMAND_NEEDS_NO_MODULE | COMMAND_TAKES_ATTACHMENT,
     .run = run_load},
    {.name = "write",
     .usage = "FILE",
     .help = "write the module as it is now",
     .topic = TOPIC_FILES,
     .arguments = {ARG_PATH},
     .required = 1,
     .run = run_write},
    {.name = "source",
     .usage = "SCRIPT",
     .help = "run the commands in a file",
     .topic = TOPIC_FILES,
     .arguments = {ARG_PATH},
     .required = 1,
     .traits = COMMAND_NEEDS_NO_MODULE,
     .run = run_source},
    {.name = "export script",
     .usage = "FILE [STEP]",
     .help = "write the session, or the path to STEP, for replay",
     .topic = TOPIC_FILES,
     .arguments = {ARG_PATH, ARG_STEP},
     .required = 1,
     .run = run_export_script},
    {.name = "export markdown",
     .usage = "FILE [short]",
     .help = "write the way to this state as a handout, or in short for a code review",
     .topic = TOPIC_FILES,
     .arguments = {ARG_PATH, ARG_WORD},
     .required = 1,
     .choices = "short",
     .run = run_export_markdown},
    {.name = "export html",
     .usage = "FILE",
     .help = "write the way to this state as one page, to step through with the arrow keys",
     .topic = TOPIC_FILES,
     .arguments = {ARG_PATH},
     .required = 1,
     .run = run_export_html},
    {.name = "replace",
     .usage = "LABEL",
     .help = "in a script: take the module on the | lines as one step",
     .topic = TOPIC_FILES,
     .arguments = {ARG_WORD},
     .required = 1,
     .traits = COMMAND_TAKES_ATTACHMENT,
     .run = run_replace},
    {.name = "format",
     .usage = "N",
     .help = "in a script: say which format it is written in",
     .topic = TOPIC_FILES,
     .arguments = {ARG_WORD},
     .required = 1,
     .traits = COMMAND_NEEDS_NO_MODULE,
     .run = run_format},
    {.name = "echo",
     .usage = "[TEXT]",
     .help = "print a line",
     .topic = TOPIC_FILES,
     .arguments = {ARG_REST},
     .traits = COMMAND_NEEDS_NO_MODULE,
     .run = run_echo},
    {.name = "quit",
     .usage = "",
     .help = "leave",
     .topic = TOPIC_FILES,
     .traits = COMMAND_NEEDS_NO_MODULE,
     .run = run_quit},
};

const CommandGroup file_commands = {commands, COUNT_OF(commands)};
