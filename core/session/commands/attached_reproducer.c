/* A small case and a test for a fault of the attached tool. Both start from the tool's input. */
#include "core/analysis/lit.h"
#include "core/compiler/bisect.h"
#include "core/compiler/blame.h"
#include "core/compiler/text/printout.h"
#include "core/compiler/text/wrong_root.h"
#include "core/ir/address.h"
#include "core/session/commands/attached.h"
#include "core/session/report.h"

/* The op of the input that bears the name of the one that the rewrite after `before` starts from.
 */
static Op *find_suspect(Session *session, size_t before)
{
    Stepper *stepper = session->debuggee->stepper;
    const Seek seek = stepper_find(stepper, before, session->progress);
    const size_t stops[] = {0, before, seek.stop};
    Buffer printouts[COUNT_OF(stops)] = {0}, ignored = {0};
    for (size_t i = 0; i < COUNT_OF(stops) && seek.end == SEEK_FOUND; i++) {
        const Probe *probe = stepper_fetch(stepper, stops[i], session->progress);
        buffer_add(&printouts[i], probe ? buffer_span(&probe->run.out) : SPAN(""));
    }
    Transition way = {0}, culprit = {0};
    Op *suspect = NULL;
    if (transition_make(&way, session_module(session), buffer_span(&printouts[0]),
                        buffer_span(&printouts[1]), &ignored) &&
        transition_make(&culprit, way.module, buffer_span(&printouts[1]),
                        buffer_span(&printouts[2]), &ignored)) {
        transition_find_wrong_root(&culprit, way.module, session->progress);
        suspect = address_find(session_module(session), span_of(culprit.root), NULL, &ignored);
    }
    transition_free(&way);
    transition_free(&culprit);
    for (size_t i = 0; i < COUNT_OF(stops); i++)
        buffer_free(&printouts[i]);
    buffer_free(&ignored);
    return suspect;
}

static Status reduce_for(Call *call, const Blame *blame, size_t before)
{
    Session *session = call->session;
    Tool tool = tool_copy(&session->debuggee->stepper->tool);
    const int64_t ops_before = session->history.current->cost.ops;
    Op *suspect = blame->ending == ENDING_FINISHED ? find_suspect(session, before) : NULL;
    Buffer text = {0}, error = {0};
    const bool complete =
        blame_reduce(&text, blame, &tool, session_module(session), suspect, session->progress);
    const Step *step = session_replace(session, SPAN("reduce"),
                                       module_open_like(session_module(session), &text, NULL));
    report_state(call->err, step);
    buffer_printf(call->err, "  %lld of %lld ops remain, and ", (long long)step->cost.ops,
                  (long long)ops_before);
    blame_print(call->err, blame);
    const bool attached = complete && session_attach(session, &tool, &error);
    buffer_add_text(call->err, attached ? "; the tool now starts from here\n"
                                        : "\n  interrupted; it may shrink further\n");
    tool_free(&tool);
    buffer_free(&error);
    return attached ? STATUS_OK : STATUS_NO;
}

Status run_attached_reduce(Call *call)
{
    Session *session = call->session;
    if (span_is(call->words[0], "outcomes"))
        return call_fail(call, STATUS_BAD_INPUT, "the tool has one outcome; detach first");
    Step *const left = session->history.current;
    session_goto(session, attached_step_at(session, session->debuggee->start));
    Blame blame = {0};
    size_t before = 0;
    const BlameEnd end = blame_find(&blame, session->debuggee->stepper, session_module(session),
                                    session->progress, &before);
    session->debuggee->is_paused = end == BLAME_INTERRUPTED;
    if (end == BLAME_FOUND) {
        const Status status = reduce_for(call, &blame, before);
        blame_free(&blame);
        return status;
    }
    session_goto(session, left);
    if (end == BLAME_INTERRUPTED)
        return call_fail_at_end(call, &(Next){0});
    return call_fail(call, end == BLAME_UNSURE ? STATUS_NOT_CHECKED : STATUS_NO,
                     "nothing is to blame: the tool ends well, and %s",
                     end == BLAME_UNSURE ? "its values could not all be checked"
                                         : "keeps the values");
}

static void print_remark(Buffer *out, const Blame *blame)
{
    blame_print(out, blame);
    buffer_add_text(out, blame->ending == ENDING_FINISHED
                             ? ".\nThe expected lines show that fault: correct them with the fix."
                             : ".\nThis test fails until that is fixed.");
}

Status run_attached_export_lit(Call *call)
{
    Session *session = call->session;
    Stepper *stepper = session->debuggee->stepper;
    Step *const left = session->history.current;
    session_goto(session, attached_step_at(session, session->debuggee->start));
    Blame blame = {0};
    size_t before = 0;
    const BlameEnd end =
        blame_find(&blame, stepper, session_module(session), session->progress, &before);
    session_goto(session, left);
    const bool prints = stepper->survey.end == SURVEY_FINISHED;
    const Probe *last =
        end == BLAME_INTERRUPTED || !prints
            ? NULL
            : stepper_fetch(stepper, timeline_last(&stepper->survey.timeline), session->progress);
    Buffer command = {0}, output = {0}, remark = {0}, test = {0};
    tool_print(&command, &stepper->tool);
    printout_strip(&output, last ? buffer_span(&last->run.out) : SPAN(""));
    if (end == BLAME_FOUND)
        print_remark(&remark, &blame);
    lit_print(&test, &(LitTest){.input = buffer_span(&stepper->input),
                                .output = buffer_span(&output),
                                .command = buffer_span(&command),
                                .remark = buffer_span(&remark)});
    const Status status = end == BLAME_INTERRUPTED || (prints && !last)
                              ? call_fail_at_end(call, &(Next){0})
                              : call_export(call, buffer_span(&test));
    blame_free(&blame);
    buffer_free(&command);
    buffer_free(&output);
    buffer_free(&remark);
    buffer_free(&test);
    return status;
}
