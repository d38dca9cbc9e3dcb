/* Commands that search over orders and layouts, and take what they find as ordinary steps. */
#include "core/analysis/best.h"
#include "core/analysis/conflict.h"
#include "core/analysis/transposes.h"
#include "core/ir/address.h"
#include "core/session/command.h"
#include "core/session/report.h"

static void remember_exploration(Session *session, const Op *focus)
{
    exploration_free(&session->explored);
    session->explored = session_explore(session, focus, EXPLORE_ALL);
    session->explored_at = session->history.current;
}

static Status run_explore(Call *call)
{
    Session *session = call->session;
    const Op *focus = call->count ? call_op(call, 0) : NULL;
    if (call->count && !focus)
        return STATUS_NO;
    remember_exploration(session, focus);
    exploration_print(call->out, &session->explored, &session->options);
    return STATUS_OK;
}

static Status take_step(Call *call, const PlanStep *step)
{
    Session *session = call->session;
    Buffer reason = {0};
    Op *root = address_find(session_module(session), span_of(step->address), NULL, &reason);
    Status status = STATUS_OK;
    if (!root || !session_apply(session, step->pattern, root, &reason))
        status = call_fail(call, STATUS_NO, "%s does not apply at %s: %s", step->pattern->name,
                           step->address, buffer_text(&reason));
    else if (session_step_is_wrong(session, call->err))
        status = STATUS_NO;
    buffer_free(&reason);
    return status;
}

static Status take_plan(Call *call, const char *name, const Plan *plan)
{
    const History *history = &call->session->history;
    const Step *const start = history->current;
    PatternCounts counts = {0};
    Status status = STATUS_OK;
    for (size_t i = 0; i < plan->count && status == STATUS_OK; i++) {
        status = take_step(call, &plan->at[i]);
        if (status == STATUS_OK)
            pattern_counts_add(&counts, plan->at[i].pattern);
    }
    buffer_printf(call->err, "%s takes ", name);
    buffer_add_count(call->err, (int64_t)(history->current->depth - start->depth), "step");
    buffer_printf(call->err, " from step %zu: ", start->number);
    report_cost(call->err, start->cost);
    buffer_add_text(call->err, " -> ");
    report_cost(call->err, history->current->cost);
    buffer_add_char(call->err, '\n');
    pattern_counts_print(call->err, &counts);
    VEC_FREE(counts);
    return status;
}

static Status run_adopt(Call *call)
{
    Session *session = call->session;
    int64_t number = 1;
    if (!call_number(call, 0, 1, &number))
        return STATUS_BAD_INPUT;
    if (!session->explored_at)
        remember_exploration(session, NULL);
    const size_t listed = session->explored.outcomes.count;
    if ((uint64_t)number > listed)
        return call_fail(call, STATUS_NO, "there is no outcome %lld: explore listed %zu",
                         (long long)number, listed);
    session_goto(session, session->explored_at);
    return take_plan(call, "the outcome", &session->explored.outcomes.at[number - 1].path);
}

static Status run_best(Call *call)
{
    const Session *session = call->session;
    Best best = best_find(session_module(session), &session->options, session->progress);
    Status status = take_plan(call, "best", &best.plan);
    if (best.interrupted || best.over_budget)
        buffer_printf(call->err, "the search was truncated by %s; best again goes on from here\n",
                      best.interrupted ? "an interrupt" : "its budget");
    if (status == STATUS_OK && !best.interrupted) {
        transposes_print_main_blockers(call->err, session_module(session), &session->options,
                                       session->progress);
        report_possible_transposes(call->err, session->history.current);
    }
    if (best.interrupted)
        status = STATUS_NO;
    plan_free(&best.plan);
    return status;
}

static Status set_search_budget(Call *call)
{
    return call_number(call, 0, 1, &call->session->search_budget) ? STATUS_OK : STATUS_BAD_INPUT;
}

static Status expect_outcomes(Call *call)
{
    int64_t wanted = 0;
    if (!call_number(call, 0, 0, &wanted))
        return STATUS_BAD_INPUT;
    Exploration found = session_explore(call->session, NULL, EXPLORE_COUNT);
    const bool settled = found.exhaustive || found.outcome_count > (double)wanted;
    Status status = STATUS_OK;
    if (!settled || found.outcome_count != (double)wanted) {
        Buffer cause = {0};
        buffer_add_text(&cause, "expected ");
        buffer_add_count(&cause, wanted, "outcome");
        buffer_add_text(&cause, ", found ");
        exploration_print_count(&cause, &found);
        buffer_add_text(&cause, settled ? "" : "; " TRUNCATED_SEARCH);
        status = call_fail_with(call, settled ? STATUS_NO : STATUS_NOT_CHECKED, &cause);
    }
    exploration_free(&found);
    return status;
}

static Status expect_cycle(Call *call)
{
    const Session *session = call->session;
    const Finding finding = conflict_find(
        session_module(session), &(ConflictQuery){CONFLICT_CYCLE, session->options,
                                                  session->search_budget, session->progress});
    if (finding == FINDING_UNKNOWN)
        return call_fail(call, STATUS_NOT_CHECKED, "expected a cycle; " TRUNCATED_SEARCH);
    return finding == FINDING_PRESENT
               ? STATUS_OK
               : call_fail(call, STATUS_NO, "expected a cycle, and every order ends");
}

static const Command commands[] = {
    {.name = "explore",
     .usage = "[ADDR]",
     .help = "try every order of the enabled patterns, everywhere or at one op",
     .topic = TOPIC_ANALYSE,
     .arguments = {ARG_ADDRESS},
     .run = run_explore},
    {.name = "adopt",
     .usage = "[N]",
     .help = "take outcome N of the last explore as a branch; alone, the best",
     .topic = TOPIC_ANALYSE,
     .arguments = {ARG_WORD},
     .run = run_adopt},
    {.name = "best",
     .usage = "",
     .help = "make the steps that leave the fewest transposed bytes",
     .topic = TOPIC_ANALYSE,
     .run = run_best},
    {.name = "set search-budget",
     .usage = "N",
     .help = "let a search over orders try at most N steps",
     .topic = TOPIC_CHOOSE,
     .arguments = {ARG_WORD},
     .required = 1,
     .traits = COMMAND_NEEDS_NO_MODULE,
     .run = set_search_budget},
    {.name = "expect outcomes",
     .usage = "N",
     .help = "fail unless the orders of the enabled patterns end in N ways",
     .topic = TOPIC_ASSERT,
     .arguments = {ARG_WORD},
     .required = 1,
     .run = expect_outcomes},
    {.name = "expect cycle",
     .usage = "",
     .help = "fail unless some order of the enabled patterns cycles",
     .topic = TOPIC_ASSERT,
     .run = expect_cycle},
};

const CommandGroup search_commands = {commands, COUNT_OF(commands)};
