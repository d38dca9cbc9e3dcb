/* `permscope debug FILE -- COMMAND`: the rewrites of the user's own tool, one at a time. */
#include "core/analysis/compare.h"
#include "core/base/file.h"
#include "core/session/attached.h"
#include "core/session/report.h"
#include "core/session/report_json.h"
#include "tui/cli/launch.h"
#include "tui/console.h"

enum { WIDEST_NAME = 36, ADDRESS_WIDTH = 12 };

typedef struct Review {
    Session *session;
    Log *log;     /* NULL unless the session is kept */
    json_t *rows; /* NULL for a table */
    int pass_width, pattern_width;
    CheckAnswer answer;
    const Step *first_wrong;
    size_t unchecked;
    Buffer findings;
} Review;

static void widen(int *width, const char *name)
{
    const size_t length = strlen(name);
    *width = int_max(*width, length < WIDEST_NAME ? (int)length : WIDEST_NAME);
}

/* Rows are printed as they are found, so the columns fit all that the tool tries. */
static void print_heading(Review *review, Buffer *out)
{
    const Timeline *timeline = &review->session->debuggee->stepper->survey.timeline;
    widen(&review->pass_width, "pass");
    widen(&review->pattern_width, "pattern");
    for (size_t i = 1; i < timeline->stops.count; i++) {
        widen(&review->pass_width, timeline->stops.at[i].pass);
        widen(&review->pattern_width, stop_name(&timeline->stops.at[i]));
    }
    buffer_printf(out, "step  %-*s  %-*s  %-*s  transposes  values\n", review->pass_width, "pass",
                  review->pattern_width, "pattern", ADDRESS_WIDTH, "op");
}

static void print_row(Review *review, const Step *step, CheckAnswer answer)
{
    Buffer row = {0};
    if (!review->pass_width)
        print_heading(review, &row);
    buffer_printf(&row, "%4zu  %-*s  %-*s  %-*s  %10lld  %s\n", step->number, review->pass_width,
                  step->pass, review->pattern_width, step->pattern, ADDRESS_WIDTH,
                  *step->address ? step->address : "-", (long long)step->cost.transposes,
                  check_answer_name(answer));
    console_finish(&row, STATUS_OK);
}

static json_t *json_rewrite(const Step *step)
{
    return step ? json_pack("{s:I, s:o, s:o, s:o}", "step", (json_int_t)step->number, "pass",
                            json_text(span_of(step->pass)), "pattern",
                            json_text(span_of(step->pattern)), "op",
                            json_text(span_of(step->address)))
                : json_null();
}

static void note_finding(Review *review, Step *step, const CheckResult *result)
{
    Buffer verdict = {0};
    check_result_print(&verdict, result);
    history_add_note(&review->session->history, step, buffer_span(&verdict));
    buffer_printf(&review->findings, "step %zu: %s\n", step->number, buffer_text(&verdict));
    buffer_free(&verdict);
}

/* A step is saved before it is shown, as a long run may well be killed. */
static void review_step(Review *review, Step *step)
{
    const CheckResult result = check_current_step(review->session, CHECK_THOROUGH);
    if (result.answer != CHECK_EQUAL)
        note_finding(review, step, &result);
    if (review->log)
        log_catch_up(review->log);
    if (review->rows) {
        json_t *row = json_rewrite(step);
        json_object_set_new(row, "state", report_json_state(step));
        report_json_verdict(row, &result);
        json_array_append_new(review->rows, row);
    } else {
        print_row(review, step, result.answer);
    }
    review->answer = worse_answer(review->answer, result.answer);
    review->unchecked += result.answer == CHECK_NOT_CHECKED;
    if (result.answer == CHECK_DIFFERENT && !review->first_wrong)
        review->first_wrong = step;
}

/* How the run ended. */
typedef struct RunResult {
    const char *name;
    Buffer text; /* whole lines, the last of which says it */
    Status status;
    const Ending *ending; /* NULL after a cycle of steps or an interrupt */
} RunResult;

static RunResult review_run(Review *review)
{
    Session *session = review->session;
    RunResult run = {.name = "interrupted", .status = STATUS_NOT_CHECKED};
    const Next *next = NULL;
    while ((next = attached_await(session))->kind == NEXT_REWRITE) {
        review_step(review, attached_advance(session));
        history_unload_behind(&session->history, 0);
        if (attached_in_cycle(session, &run.text))
            return (RunResult){ending_name(ENDING_CYCLE), run.text, STATUS_NO, NULL};
    }
    if (next->kind != NEXT_END) {
        buffer_add_text(&run.text, "interrupted; the tool was stopped\n");
        return run;
    }
    const Ending *ending = run.ending = &next->ending;
    run.name = ending_name(ending->kind);
    run.status = ending->kind == ENDING_FINISHED      ? STATUS_OK
                 : ending->kind == ENDING_UNSTEPPABLE ? STATUS_BAD_INPUT
                                                      : STATUS_NO;
    if (run.status != STATUS_OK)
        buffer_printf(&run.text, "%s%s\n", buffer_text(&ending->quoted),
                      buffer_text(&ending->line));
    return run;
}

static void print_conclusion(Buffer *out, const Review *review, const RunResult *run)
{
    const int64_t count = (int64_t)review->session->history.current->depth;
    if (review->first_wrong) {
        buffer_add_text(out, "the first rewrite that changes values is ");
        report_culprit(out, review->first_wrong);
    } else if (run->status == STATUS_OK && !count) {
        buffer_add_text(out, "the tool made no rewrite\n");
    } else if (run->status == STATUS_OK) {
        buffer_add_count(out, count, "rewrite");
        if (review->unchecked)
            buffer_printf(out, ": %zu not checked, and no other changed values\n",
                          review->unchecked);
        else
            buffer_add_text(out, ": none changed values\n");
    }
}

static void print_json(Buffer *out, const Review *review, const RunResult *run)
{
    const Session *session = review->session;
    const Ending *ending = run->ending;
    const bool cycles = !ending && run->status == STATUS_NO;
    const char *pass = cycles ? session->history.current->pass : ending ? ending->pass : "";
    json_t *end = json_pack(
        "{s:s, s:o, s:o, s:I, s:o}", "kind", run->name, "pass", json_text(span_of(pass)), "pattern",
        json_text(span_of(ending ? ending->pattern : "")), "cycle_length",
        (json_int_t)(cycles ? debuggee_cycle(session->debuggee, attached_place(session)) : 0),
        "message", json_text(span_trim(buffer_span(&run->text))));
    json_print_line(out,
                    json_pack("{s:s, s:o, s:o, s:O}", "verdict", check_answer_name(review->answer),
                              "first_different", json_rewrite(review->first_wrong), "end", end,
                              "rewrites", review->rows));
}

static Status print_run(const Arguments *arguments, Session *session, Log *log)
{
    Review review = {session, log, .rows = arguments->json ? json_array() : NULL};
    RunResult run = review_run(&review);
    Status status = run.status == STATUS_OK || review.first_wrong ? status_of_answer(review.answer)
                                                                  : run.status;
    Buffer out = {0};
    if (run.status == STATUS_BAD_INPUT) {
        console_fail(STATUS_BAD_INPUT, "%s", buffer_text(&run.ending->line));
        buffer_truncate(&run.text, run.ending->quoted.length);
        console_err(&run.text);
    }
    if (review.rows) {
        print_json(&out, &review, &run);
    } else {
        buffer_add(&out, buffer_span(&review.findings));
        buffer_add(&out, buffer_span(&run.text));
        print_conclusion(&out, &review, &run);
    }
    console_finish(&out, STATUS_OK);
    if (arguments->output && launch_write_module(arguments, session) != STATUS_OK)
        status = STATUS_BAD_INPUT;
    json_decref(review.rows);
    buffer_free(&review.findings);
    buffer_free(&run.text);
    return status;
}

/* As in `batch`, a session is kept only under a name. */
static Status print_and_keep(const Arguments *arguments, Session *session)
{
    if (!arguments->session)
        return print_run(arguments, session, NULL);
    Store *store = store_open(arguments->database);
    Log *log = log_start(store, session, arguments->session);
    const Status status = print_run(arguments, session, log);
    launch_say_farewell(log);
    log_close(log);
    store_close(store);
    return status;
}

static Status run_debug(const Arguments *arguments)
{
    if (!launch_check_name(arguments))
        return STATUS_BAD_INPUT;
    if (arguments->output && file_is_standard_output(arguments->output))
        return console_fail(STATUS_BAD_INPUT, "the report takes standard output; give -o a file");
    Session *session = launch_session(arguments);
    Tool tool = {0};
    for (size_t i = 1; i < arguments->count; i++)
        tool_add_word(&tool, span_of(arguments->operands[i]));
    Buffer messages = {0}, error = {0};
    Status status = STATUS_BAD_INPUT;
    const bool opened = session_open_file(session, arguments->operands[0], &messages);
    session->progress = console_progress();
    if (opened)
        launch_take_keyboard(arguments->operands[0]);
    const bool shows = opened && !arguments->json && !arguments->output && console_is_terminal();
    if (!shows)
        console_err(&messages);
    if (opened && !session_attach(session, &tool, &error))
        console_fail_with(STATUS_BAD_INPUT, &error);
    else if (opened)
        status = shows ? launch_screen(arguments, session, buffer_text(&messages))
                       : print_and_keep(arguments, session);
    buffer_free(&messages);
    tool_free(&tool);
    session_free(session);
    return status;
}

const Subcommand debug_subcommand = {
    .name = "debug",
    .usage = "FILE -- COMMAND...",
    .help = "step a tool like mlir-opt one rewrite at a time, and find the pattern to blame",
    .least = 2,
    .most = SIZE_MAX,
    .options = OPTIONS_REWRITE | OPTIONS_CHECK | OPTIONS_DATABASE | OPTIONS_EXEC | OPTIONS_SESSION |
               OPTIONS_OUTPUT | OPTIONS_JSON,
    .run = run_debug,
};
