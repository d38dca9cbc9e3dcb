/* Commands that say where patterns match, why they do not, and why transposes remain. */
#include "core/analysis/transposes.h"
#include "core/ir/address.h"
#include "core/ops/transposing.h"
#include "core/session/command.h"
#include "core/session/report.h"

enum { EXPLAINED_USERS = 8 };

static Status run_matches(Call *call)
{
    Op *op = call->count ? call_op(call, 0) : session_module(call->session)->root;
    if (!op)
        return STATUS_NO;
    if (!report_matches(call->out, op, &call->session->options)) {
        if (call->count)
            buffer_add_text(call->err, "no enabled pattern matches; `why ADDR` gives the reasons");
        else
            report_no_match(call->err, call->session);
        buffer_add_char(call->err, '\n');
    }
    return STATUS_OK;
}

/* Unless `always`, it is silent about a pattern of another shape. Returns whether it spoke. */
static bool explain(Call *call, const Pattern *pattern, Op *op, bool always)
{
    const RewriteOptions *options = &call->session->options;
    Buffer reason = {0};
    const Verdict verdict = pattern_match(pattern, op, options, &reason);
    const bool speaks = always || verdict != VERDICT_UNRELATED;
    if (speaks) {
        buffer_printf(call->out, "%s ", pattern->name);
        address_print(call->out, op);
        buffer_add_text(call->out, options_enables(options, pattern) ? "" : " (disabled)");
        buffer_printf(call->out, ": %s%s\n",
                      verdict == VERDICT_MATCHED ? "matches" : "no: ", buffer_text(&reason));
    }
    buffer_free(&reason);
    return speaks;
}

/* For `only`, or else for every pattern, the enabled ones first. */
static size_t explain_related(Call *call, const Pattern *only, Op *op)
{
    if (only)
        return explain(call, only, op, false);
    const RewriteOptions *options = &call->session->options;
    const Patterns *all = &options->context->patterns;
    size_t count = 0;
    for (int enabled = 1; enabled >= 0; enabled--)
        for (size_t i = 0; i < all->count; i++)
            if (options_enables(options, all->at[i]) == enabled)
                count += explain(call, all->at[i], op, false);
    return count;
}

/* Many patterns that remove a transpose are rooted at its user, and a few at its source. */
static size_t explain_neighbours(Call *call, const Pattern *only, const Op *op)
{
    if (!op_is_transpose(op) || !op->result_count)
        return 0;
    Op *source = op_operand(op, 0)->op;
    size_t count = source && !source->operand_count ? explain_related(call, only, source) : 0;
    Map seen = {0};
    FOR_EACH_USE (use, &op->results[0])
        if (seen.count < EXPLAINED_USERS && !map_entry(&seen, POINTER_KEY(use->user))->number++)
            count += explain_related(call, only, use->user);
    map_free(&seen);
    return count;
}

static void explain_blockers(Call *call, Op *transpose)
{
    const Blockers blockers = blockers_find(transpose, &call->session->options, NULL, &call->arena);
    transpose_print_blockers(call->out, transpose, &blockers);
    buffer_add_char(call->out, '\n');
}

static Status run_why(Call *call)
{
    if (call->count == 1 && pattern_find(call->session->options.context, call->words[0], NULL))
        return call_fail(call, STATUS_BAD_INPUT, "say where: why %s ADDR", call->words[0].data);
    const Pattern *pattern = call->count == 2 ? call_pattern(call, 0) : NULL;
    if (call->count == 2 && !pattern)
        return STATUS_BAD_INPUT;
    Op *op = call_op(call, call->count - 1);
    if (!op)
        return STATUS_NO;
    if (!pattern && op_counts_as_transpose(op))
        explain_blockers(call, op);
    if (pattern) {
        explain(call, pattern, op, true);
        if (pattern_match(pattern, op, &call->session->options, NULL) == VERDICT_UNRELATED)
            explain_neighbours(call, pattern, op);
    } else if (op->fault) {
        buffer_printf(call->out, "no pattern touches an op that is not valid: %s\n", op->fault);
    } else if (!op->def) {
        buffer_printf(call->out, "%.*s is opaque: no pattern knows it\n", SPAN_ARG(op_name(op)));
        if (op_may_be_transpose(op))
            possible_transpose_advise(call->out, op);
    } else {
        const size_t here = explain_related(call, NULL, op);
        if (here + explain_neighbours(call, NULL, op) == 0)
            buffer_printf(call->out, "no pattern has the shape of the ops at %s\n",
                          call->words[0].data);
    }
    return STATUS_OK;
}

static Status run_transposes(Call *call)
{
    const Session *session = call->session;
    TransposeGroups found = transpose_groups_find(session_module(session), &session->options,
                                                  SIZE_MAX, session->progress);
    Cost cost = session->history.current->cost;
    cost.possible_transposes = 0;
    report_cost(call->out, cost);
    if (found.groups.count && (int64_t)found.groups.count < cost.transposes) {
        buffer_add_text(call->out, ", in ");
        buffer_add_count(call->out, (int64_t)found.groups.count, "group");
    }
    buffer_add_char(call->out, '\n');
    report_possible_transposes(call->out, session->history.current);
    transpose_groups_print(call->out, &found);
    const bool whole = !found.rest.transposes;
    transpose_groups_free(&found);
    return whole ? STATUS_OK : call_fail(call, STATUS_NO, "the list was cut short by an interrupt");
}

static const Command commands[] = {
    {.name = "transposes",
     .usage = "",
     .help = "list the transposes, costliest first, and what stops each from moving",
     .topic = TOPIC_LOOK,
     .run = run_transposes},
    {.name = "matches",
     .usage = "[ADDR]",
     .help = "list the rewrites that the enabled patterns offer",
     .topic = TOPIC_LOOK,
     .arguments = {ARG_ADDRESS},
     .run = run_matches},
    {.name = "why",
     .usage = "[PATTERN] ADDR",
     .help = "say why patterns match an op or decline it",
     .topic = TOPIC_LOOK,
     .arguments = {ARG_PATTERN_OR_ADDRESS, ARG_ADDRESS},
     .required = 1,
     .run = run_why},
};

const CommandGroup match_commands = {commands, COUNT_OF(commands)};
