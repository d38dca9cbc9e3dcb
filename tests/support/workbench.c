#include "tests/support/workbench.h"

#include "core/session/report.h"
#include "core/session/settings.h"
#include "tests/support/tangle.h"
#include "tests/support/testing.h"

#define CUBE "tensor<3x3x3xf32>"

const char workbench_chain[] =
    "func.func @chain(%x: " CUBE ") -> " CUBE " {\n"
    "  %a = stablehlo.transpose %x, dims = [1, 2, 0] : (" CUBE ") -> " CUBE "\n"
    "  %b = stablehlo.transpose %a, dims = [0, 2, 1] : (" CUBE ") -> " CUBE "\n"
    "  %c = stablehlo.transpose %b, dims = [1, 0, 2] : (" CUBE ") -> " CUBE "\n"
    "  return %c : " CUBE "\n"
    "}\n";

Workbench workbench_open(const char *text)
{
    Workbench bench = {.session = session_create()};
    if (text) {
        Buffer copy = {0};
        buffer_add_text(&copy, text);
        if (!session_open_text(bench.session, "test.mlir", &copy, &bench.err))
            fail_msg("%s", buffer_text(&bench.err));
    }
    return bench;
}

Workbench workbench_open_tangle(Random *random)
{
    static const TangleDialect dialects[] = {TANGLE_STABLEHLO, TANGLE_TOSA, TANGLE_VECTOR};
    Buffer text = {0};
    const TangleDialect dialect = dialects[random_below(random, COUNT_OF(dialects))];
    tangle_print(&text, random, dialect, random_between(random, 6, 20));
    const Workbench bench = workbench_open(buffer_text(&text));
    buffer_free(&text);
    return bench;
}

void workbench_close(Workbench *bench)
{
    session_free(bench->session);
    buffer_free(&bench->out);
    buffer_free(&bench->err);
    arena_free(&bench->arena);
}

static Output fresh_output(Workbench *bench)
{
    buffer_truncate(&bench->out, 0);
    buffer_truncate(&bench->err, 0);
    return (Output){.out = &bench->out, .err = &bench->err};
}

PRINTF_LIKE(2, 0) static Status try_list(Workbench *bench, const char *format, va_list arguments)
{
    Buffer line = {0};
    buffer_vprintf(&line, format, arguments);
    const Output output = fresh_output(bench);
    const Status status =
        command_run(bench->session, &(CommandLine){.text = buffer_span(&line)}, &output);
    buffer_free(&line);
    return status;
}

Status workbench_try(Workbench *bench, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const Status status = try_list(bench, format, arguments);
    va_end(arguments);
    return status;
}

const char *workbench_run(Workbench *bench, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const Status status = try_list(bench, format, arguments);
    va_end(arguments);
    if (status != STATUS_OK)
        fail_msg("%s: %s", format, buffer_text(&bench->err));
    return arena_span(&bench->arena, buffer_span(&bench->out)).data;
}

Status workbench_script(Workbench *bench, const char *text)
{
    const Output output = fresh_output(bench);
    Script script = {0};
    const Status status = script_parse(&script, "test.script", span_of(text), 1, &bench->err)
                              ? script_run(bench->session, &script, &output)
                              : STATUS_BAD_INPUT;
    script_free(&script);
    return status;
}

static void apply_any_match(Workbench *bench, Random *random)
{
    Span matches = span_of(workbench_run(bench, "matches"));
    Span chosen = {0};
    Span line;
    for (int seen = 1; span_split(&matches, '\n', &line); seen++)
        if (random_below(random, seen) == 0)
            chosen = line;
    if (chosen.length)
        workbench_run(bench, "apply %.*s", SPAN_ARG(chosen));
}

void workbench_wander(Workbench *bench, Random *random, int commands)
{
    static const char *const fixed[] = {
        "step",
        "step 3",
        "run",
        "undo",
        "undo 4",
        "redo",
        "mark here",
        "mark \"it's #2; \\\"x\\\"\"",
        "note '); DROP TABLE steps; -- \"caf\xC3\xA9\" # | \\n",
        "use sink",
        "use default",
        "disable any.*",
        "benefit any.cse 7",
        "set order bottom-up",
        "set fold-limit 3",
    };
    while (commands-- > 0) {
        const int choice = random_below(random, COUNT_OF(fixed) + 10);
        if (choice < (int)COUNT_OF(fixed))
            assert_int_not_equal(workbench_try(bench, "%s", fixed[choice]), STATUS_BAD_INPUT);
        else if (choice < (int)COUNT_OF(fixed) + 3)
            workbench_run(bench, "goto %d",
                          random_below(random, (int)bench->session->history.steps.count));
        else
            apply_any_match(bench, random);
    }
}

const char *workbench_snapshot(Workbench *bench)
{
    History *history = &bench->session->history;
    Buffer text = {0};
    report_history(&text, history);
    settings_print(&text, bench->session);
    for (size_t i = 0; i < history->steps.count; i++) {
        const Step *parent = history->steps.at[i]->parent;
        buffer_printf(&text, "step %zu from %zu\n", i, parent ? parent->number : 0);
        history_print_state(history, history->steps.at[i], &text);
    }
    const char *kept = arena_span(&bench->arena, buffer_span(&text)).data;
    buffer_free(&text);
    return kept;
}
