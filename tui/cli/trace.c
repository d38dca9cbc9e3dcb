/* `permscope trace LOG`: a compiler's dumps as a history with one step for each pass. */
#include "core/analysis/trace.h"

#include <stdio.h>

#include "core/analysis/compare.h"
#include "core/base/file.h"
#include "core/rewrite/context.h"
#include "core/session/history/check_step.h"
#include "core/session/report_json.h"
#include "tui/cli/launch.h"
#include "tui/console.h"

typedef struct Review {
    Session *session;
    Buffer table, findings;
    json_t *rows;
    int name_width;
    CheckAnswer answer;
    Step *first_wrong;
    const Pass *unread;  /* since the last state that could be read */
    bool has_lost_track; /* it may have taken one function for another */
} Review;

static void add_row(Review *review, const Pass *pass, const Step *step, const char *values)
{
    Buffer *table = &review->table;
    Buffer bytes = {0};
    if (step) {
        buffer_add_text(&bytes, step->cost.unbounded ? ">=" : "");
        buffer_add_size(&bytes, step->cost.transposed_bytes);
        buffer_printf(table, "%4zu  %-*s  %10lld  %10s", step->number, review->name_width,
                      pass->name, (long long)step->cost.transposes, buffer_text(&bytes));
    } else {
        buffer_printf(table, "%4s  %-*s  %10s  %10s", "-", review->name_width, pass->name, "-",
                      "-");
    }
    buffer_printf(table, "  %6zu  %s%s\n", pass->line, values,
                  pass->failed ? " (pass failed)" : "");
    buffer_free(&bytes);
}

/* `step` is NULL for a dump that cannot be read, and `result` for the first one. */
static void add_json_row(Review *review, const Pass *pass, const Step *step,
                         const CheckResult *result)
{
    json_t *row = json_pack("{s:o, s:o, s:I, s:b, s:o}", "pass", json_text(span_of(pass->name)),
                            "file", json_text(span_of(pass->path)), "line", (json_int_t)pass->line,
                            "failed", pass->failed, "state", report_json_state(step));
    report_json_verdict(row, result);
    json_array_append_new(review->rows, row);
}

/* A difference counts against a pass only if the state before it is surely its input. */
static CheckResult judge(Review *review, const Pass *pass)
{
    CheckResult result = check_current_step(review->session, CHECK_THOROUGH);
    if (result.answer != CHECK_DIFFERENT)
        return result;
    review->has_lost_track |= pass->is_guessed;
    if (review->has_lost_track && !pass->has_own_input)
        snprintf(result.detail, sizeof result.detail,
                 "the dumps differ, but may show two functions of one name, in two modules; add "
                 "--mlir-print-ir-module-scope --mlir-disable-threading");
    else if (review->unread)
        snprintf(
            result.detail, sizeof result.detail,
            "values have changed, in this pass or in the one whose dump at line %zu cannot be read",
            review->unread->line);
    else
        return result;
    result.answer = CHECK_NOT_CHECKED;
    return result;
}

static void review_step(Review *review, const Pass *pass, Step *step)
{
    const CheckResult result = judge(review, pass);
    Buffer verdict = {0};
    check_result_print(&verdict, &result);
    add_row(review, pass, step, check_answer_name(result.answer));
    add_json_row(review, pass, step, &result);
    review->answer = worse_answer(review->answer, result.answer);
    if (result.answer != CHECK_EQUAL) {
        history_add_note(&review->session->history, step, buffer_span(&verdict));
        buffer_printf(&review->findings, "step %zu, %s: %s\n", step->number, pass->name,
                      buffer_text(&verdict));
    }
    if (result.answer == CHECK_DIFFERENT && !review->first_wrong)
        review->first_wrong = step;
    buffer_free(&verdict);
}

/* The session takes the pass's module. */
static void review_pass(Review *review, Pass *pass)
{
    static const CheckResult unread = {.answer = CHECK_NOT_CHECKED,
                                       .detail = "its dump cannot be read"};
    Session *session = review->session;
    if (!pass->module) {
        add_row(review, pass, NULL, "not checked: its dump cannot be read");
        add_json_row(review, pass, NULL, &unread);
        review->answer = worse_answer(review->answer, CHECK_NOT_CHECKED);
    } else if (session_is_open(session)) {
        review_step(review, pass, session_replace(session, span_of(pass->name), pass->module));
    } else {
        session_open(session, pass->module);
        add_row(review, pass, session->history.current, "the first dump");
        add_json_row(review, pass, session->history.current, NULL);
    }
    review->unread = pass->module ? NULL : pass;
    pass->module = NULL;
}

static void conclude(Review *review)
{
    const History *history = &review->session->history;
    for (size_t i = 0; i < history->steps.count; i++)
        if (history->steps.at[i]->cost.possible_transposes) {
            buffer_printf(&review->findings, "step %zu also has ", i);
            cost_print_possible(&review->findings, history->steps.at[i]->cost.possible_transposes);
            buffer_add_text(&review->findings, "; there, `transposes` says how to declare them\n");
            break;
        }
    if (review->session->history.steps.count < 2) {
        review->answer = CHECK_NOT_CHECKED;
        buffer_add_text(&review->findings,
                        "the log has one state, so there is nothing to compare\n");
    } else if (review->first_wrong) {
        buffer_printf(&review->findings, "the first pass that changed values is %s, step %zu\n",
                      review->first_wrong->label, review->first_wrong->number);
    } else {
        buffer_add_text(&review->findings, review->answer == CHECK_EQUAL
                                               ? "no pass changed values after the first dump\n"
                                               : "no pass that could be checked changed values\n");
    }
}

static void print_json(Buffer *out, const Review *review)
{
    const Step *wrong = review->first_wrong;
    json_t *blamed = wrong ? json_pack("{s:o, s:I}", "pass", json_text(span_of(wrong->label)),
                                       "step", (json_int_t)wrong->number)
                           : json_null();
    json_print_line(out, json_pack("{s:s, s:o, s:O}", "verdict", check_answer_name(review->answer),
                                   "first_different", blamed, "passes", review->rows));
}

static Status show(const Arguments *arguments, Trace *trace, Buffer *messages)
{
    Review review = {launch_session(arguments), .rows = json_array(),
                     .name_width = (int)strlen("pass")};
    for (size_t i = 0; i < trace->count; i++)
        if ((int)strlen(trace->at[i].name) > review.name_width)
            review.name_width = (int)strlen(trace->at[i].name);
    buffer_printf(&review.table, "step  %-*s  transposes       bytes    line  values\n",
                  review.name_width, "pass");
    review.session->progress = console_progress();
    for (size_t i = 0; i < trace->count; i++)
        review_pass(&review, &trace->at[i]);
    conclude(&review);
    buffer_add(&review.table, buffer_span(&review.findings));
    Status status = status_of_answer(review.answer);
    if (!session_is_open(review.session)) {
        console_err(messages);
        status = console_fail(STATUS_BAD_INPUT, "no dump of the log can be read");
    } else if (arguments->json) {
        console_err(messages);
        Buffer out = {0};
        print_json(&out, &review);
        console_finish(&out, STATUS_OK);
    } else if (console_is_terminal()) {
        if (review.first_wrong)
            session_goto(review.session, review.first_wrong);
        buffer_add(messages, buffer_span(&review.table));
        status = launch_screen(arguments, review.session, buffer_text(messages));
    } else {
        console_err(messages);
        console_out(&review.table);
    }
    json_decref(review.rows);
    buffer_free(&review.table);
    buffer_free(&review.findings);
    session_free(review.session);
    return status;
}

static Status run_trace(const Arguments *arguments)
{
    const char *path = arguments->operands[0];
    Buffer messages = {0};
    Trace trace;
    if (!trace_read(&trace, arguments->rewrite.context->ops, path, &messages))
        return console_fail_with(STATUS_BAD_INPUT, &messages);
    const Status status =
        trace.count ? show(arguments, &trace, &messages)
                    : console_fail(STATUS_BAD_INPUT,
                                   "%s has no \"IR Dump\" line; mlir-opt writes them to standard "
                                   "error under --mlir-print-ir-after-all",
                                   file_shown_name(path));
    trace_free(&trace);
    buffer_free(&messages);
    return status;
}

const Subcommand trace_subcommand = {
    .name = "trace",
    .usage = "LOG|FOLDER",
    .help = "open what --mlir-print-ir-after-all printed, and find the pass that changed values",
    .least = 1,
    .most = 1,
    .options = OPTIONS_REWRITE | OPTIONS_CHECK | OPTIONS_DATABASE | OPTIONS_EXEC | OPTIONS_SESSION |
               OPTIONS_JSON,
    .run = run_trace,
};
