/* Parses any bytes as a script, and runs those of its commands that touch no file or program. */
#include "core/session/script/script.h"
#include "core/session/script/words.h"
#include "tests/fuzz/fuzz.h"

enum { MOST_LINES = 4, MOST_REPORTS = 40 };

#define CUBE "tensor<2x2x2xf32>"
#define TRANSPOSE(result, operand)                                                                 \
    result " = stablehlo.transpose " operand ", dims = [1, 2, 0] : (" CUBE ") -> " CUBE "\n"

static const char module_text[] = TRANSPOSE("%0", "%x")
    TRANSPOSE("%1", "%0") "%2 = stablehlo.negate %1 : " CUBE "\n" TRANSPOSE("%3", "%2");

static bool has_reports_left(void *reports, const char *activity, int64_t done, int64_t total)
{
    (void)activity, (void)done, (void)total;
    return ++*(int *)reports < MOST_REPORTS;
}

static bool stays_in_memory(Span line)
{
    Span rest;
    const Command *command = command_find(line, &rest);
    for (size_t i = 0; command && i < MAX_ARGUMENTS; i++)
        if (command->arguments[i] == ARG_PATH || (command->traits & COMMAND_STARTS_PROGRAM))
            return false;
    return true;
}

static void run(const Script *script)
{
    int reports = 0;
    const Progress progress = {has_reports_left, &reports};
    Buffer text = {0};
    Buffer said = {0};
    const Output output = {.out = &said, .err = &said};
    Session *session = session_create();
    session->progress = &progress;
    buffer_add_text(&text, module_text);
    require(session_open_text(session, "fuzz.mlir", &text, &said), "the module opens", &said);
    for (size_t i = 0; i < script->lines.count && i < MOST_LINES; i++) {
        reports = 0;
        if (stays_in_memory(script->lines.at[i].command.text))
            script_run_line(session, &script->lines.at[i], &output);
    }
    session_free(session);
    buffer_free(&said);
}

static void require_attachment_survives(Span bytes)
{
    Buffer text = {0};
    Buffer error = {0};
    Script script = {0};
    buffer_add_text(&text, "load x\n");
    attachment_print(&text, bytes);
    require(script_parse(&script, "fuzz.script", buffer_span(&text), 1, &error) &&
                span_equal(script.lines.at[0].command.attachment, bytes),
            "attached text comes back byte for byte", &text);
    script_free(&script);
    buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const Span text = {(const char *)data, size};
    Script script = {0};
    Buffer error = {0};
    if (script_parse(&script, "fuzz.script", text, 1, &error))
        run(&script);
    else
        require(error.length > 0, "a refusal has a message", &error);
    require_attachment_survives(text);
    script_free(&script);
    buffer_free(&error);
    return 0;
}
