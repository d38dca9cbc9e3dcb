/* `bisect`: the first step that changes values, or the truth of an expectation. It searches the run
 * of the attached tool, or else the branch of the history that was visited last. */
#include "core/compiler/bisect.h"
#include "core/analysis/compare.h"
#include "core/ir/address.h"
#include "core/session/command.h"
#include "core/session/commands/attached.h"
#include "core/session/report.h"

typedef struct Question {
    Call *call;
    Buffer line;
    bool held;    /* at the start */
    Buffer start; /* the tool's first printout, which gives later ones their names */
} Question;

static Status evaluate(const Question *question, Session *session, Buffer *errors)
{
    return command_probe(session, &(CommandLine){.text = buffer_span(&question->line)},
                         &(Output){.out = errors, .err = errors});
}

static bool has_flipped(const Question *question, Session *session)
{
    Buffer ignored = {0};
    const bool holds = evaluate(question, session, &ignored) == STATUS_OK;
    buffer_free(&ignored);
    return holds != question->held;
}

/* The session stands at the tool's start. Counts need no names, and giving them takes time. */
static Module *open_state(const Question *question, Span printout)
{
    const Module *input = session_module(question->call->session);
    const Command *command = command_find(buffer_span(&question->line), &(Span){0});
    if (span_is_any(span_of(command->name), "expect transposes|expect bytes"))
        return printout_open(printout, input);
    Transition transition;
    Buffer ignored = {0};
    transition_make(&transition, input, buffer_span(&question->start), printout, &ignored);
    Module *module = transition.module;
    transition.module = NULL;
    transition_free(&transition);
    buffer_free(&ignored);
    return module;
}

/* The state is tried in a session of its own, so that it leaves no step. */
static bool flips_in(void *context, Span printout)
{
    const Question *question = context;
    const Session *session = question->call->session;
    Module *state = open_state(question, printout);
    if (!state)
        return false;
    Session trial = {.options = session->options,
                     .search_budget = session->search_budget,
                     .progress = session->progress};
    history_start(&trial.history, state);
    const bool flipped = has_flipped(question, &trial);
    history_free(&trial.history);
    exploration_free(&trial.explored);
    return flipped;
}

/* NULL stands for values. */
static void print_subject(Buffer *out, const Question *question)
{
    if (question)
        buffer_printf(out, "after which `%s` %s", buffer_text(&question->line),
                      question->held ? "fails" : "holds");
    else
        buffer_add_text(out, "that changes values");
}

static Status announce(Call *call, const Question *question, const CheckResult *doubt)
{
    const Step *step = call->session->history.current;
    buffer_add_text(call->out, "the first rewrite ");
    print_subject(call->out, question);
    buffer_add_text(call->out, " is ");
    report_culprit(call->out, step);
    if (doubt->answer != CHECK_EQUAL)
        buffer_printf(call->out, "an earlier one was not checked: %s\n", doubt->detail);
    return STATUS_OK;
}

static Status deny(Call *call, const Question *question, const CheckResult *doubt)
{
    if (doubt->answer != CHECK_EQUAL) {
        buffer_printf(call->out,
                      "found no rewrite that changes values, but not all was checked: %s\n",
                      doubt->detail);
        return STATUS_NOT_CHECKED;
    }
    buffer_add_text(call->out, "found no rewrite ");
    print_subject(call->out, question);
    buffer_add_char(call->out, '\n');
    return STATUS_NO;
}

static Bisection search_run(Session *session, Question *question)
{
    Stepper *stepper = session->debuggee->stepper;
    if (!question)
        return bisect_values(stepper, session_module(session), session->progress);
    const Probe *start = stepper_fetch(stepper, 0, session->progress);
    if (!start)
        return (Bisection){.end = BISECT_INTERRUPTED};
    buffer_add(&question->start, buffer_span(&start->run.out));
    if (!stepper_survey(stepper, session->progress))
        return (Bisection){.end = BISECT_INTERRUPTED};
    return bisect(stepper, 0, timeline_last(&stepper->survey.timeline), flips_in, question,
                  session->progress);
}

/* A run that ends badly has only been searched as far as it works. */
static Status deny_for_run(Call *call, const Question *question, const CheckResult *doubt)
{
    Next end = {.kind = NEXT_END};
    if (!ending_find(&end.ending, call->session->debuggee->stepper, call->session->progress))
        return call_fail_at_end(call, &(Next){0});
    Status status = end.ending.kind == ENDING_UNSTEPPABLE ? STATUS_NO : deny(call, question, doubt);
    if (end.ending.kind != ENDING_FINISHED)
        status = call_fail_at_end(call, &end);
    ending_free(&end.ending);
    return status;
}

static Status bisect_run(Call *call, Question *question)
{
    Session *session = call->session;
    const Bisection found = search_run(session, question);
    session->debuggee->is_paused = found.end == BISECT_INTERRUPTED;
    if (found.end == BISECT_INTERRUPTED)
        return call_fail_at_end(call, &(Next){0});
    if (found.end == BISECT_NONE)
        return deny_for_run(call, question, &found.doubt);
    if (!attached_reach(session, found.before) || attached_await(session)->kind != NEXT_REWRITE)
        return call_fail_at_end(call, &session->debuggee->next);
    call_advance(call);
    return announce(call, question, &found.doubt);
}

/* Each step is checked at the price of its change, so nothing is gained by halving. */
static Step *find_wrong_step(Session *session, Step *first, CheckResult *doubt)
{
    for (Step *step = first->redo; step && !doubt->interrupted; step = step->redo) {
        session_goto(session, step);
        const CheckResult result = check_current_step(session, CHECK_THOROUGH);
        if (result.answer == CHECK_DIFFERENT)
            return step;
        *doubt = doubt->answer == CHECK_EQUAL || result.interrupted ? result : *doubt;
    }
    return NULL;
}

static Step *find_flipping_step(Session *session, Step *first, const Question *question)
{
    VEC(Step *) branch = {0};
    for (Step *step = first; step; step = step->redo)
        VEC_PUSH(branch, step);
    size_t low = 0, high = branch.count;
    for (size_t middle = branch.count - 1; low + 1 < high; middle = (low + high) / 2) {
        session_goto(session, branch.at[middle]);
        *(has_flipped(question, session) ? &high : &low) = middle;
    }
    Step *found = high < branch.count ? branch.at[high] : NULL;
    VEC_FREE(branch);
    return found;
}

static Status bisect_history(Call *call, const Question *question)
{
    Session *session = call->session;
    Step *first = session->history.current;
    if (!first->redo)
        return call_fail(call, STATUS_NO, "there are no steps to search; attach a tool, or run");
    CheckResult doubt = {.answer = CHECK_EQUAL};
    Step *found = question ? find_flipping_step(session, first, question)
                           : find_wrong_step(session, first, &doubt);
    if (!found)
        return deny(call, question, &doubt);
    session_goto(session, found);
    report_state(call->err, found);
    return announce(call, question, &doubt);
}

static Status run_bisect(Call *call)
{
    Session *session = call->session;
    Step *const left = session->history.current;
    Question question = {.call = call};
    const Span given = call->count ? call->words[0] : SPAN("equal");
    buffer_printf(&question.line, "%s%.*s", span_starts_with(given, "expect ") ? "" : "expect ",
                  SPAN_ARG(given));
    const bool of_values = span_is(buffer_span(&question.line), "expect equal");
    session_goto(session, session->debuggee ? attached_step_at(session, session->debuggee->start)
                                            : session->history.steps.at[0]);
    Buffer errors = {0};
    Status status = of_values ? STATUS_OK : evaluate(&question, session, &errors);
    question.held = status == STATUS_OK;
    if (status == STATUS_BAD_INPUT)
        buffer_add(call->err, buffer_span(&errors));
    else if (session->debuggee)
        status = bisect_run(call, of_values ? NULL : &question);
    else
        status = bisect_history(call, of_values ? NULL : &question);
    if (status != STATUS_OK)
        session_goto(session, left);
    buffer_free(&errors);
    buffer_free(&question.line);
    buffer_free(&question.start);
    return status;
}

Status call_origin_in_leap(Call *call, const Op *op, const Step *maker)
{
    Session *session = call->session;
    Stepper *stepper = session->debuggee->stepper;
    const Place *place = debuggee_place(session->debuggee, maker->number);
    const Bisection found =
        bisect_origin(stepper, place->previous->stop, place->stop, op, session->progress);
    const Seek seek = found.end == BISECT_FOUND
                          ? stepper_find(stepper, found.before, session->progress)
                          : (Seek){.end = SEEK_BUSY};
    if (seek.end != SEEK_FOUND)
        return found.end == BISECT_NONE ? STATUS_OK : call_fail_at_end(call, &(Next){0});
    buffer_printf(call->out, "  among those, from %s in %s\n", seek_name(stepper, seek),
                  seek_pass(stepper, seek));
    return STATUS_OK;
}

static const Command commands[] = {
    {.name = "bisect",
     .usage = "[EXPECTATION]",
     .help = "go to the first rewrite that changes values, or whether an `expect` holds",
     .topic = TOPIC_ANALYSE,
     .arguments = {ARG_REST},
     .run = run_bisect},
};

const CommandGroup bisect_commands = {commands, COUNT_OF(commands)};
