#include "core/analysis/driver_view.h"

#include "core/analysis/plan.h"
#include "core/ir/address.h"

static void print_attempt(Buffer *out, const Pattern *pattern, const Candidate *next,
                          const RewriteOptions *options, bool tried)
{
    Buffer reason = {0};
    const Verdict verdict = pattern_match(pattern, next->root, options, &reason);
    const int benefit = options_benefit(options, pattern);
    const char *rank = pattern->rule->traits & (TRAIT_FOLD | TRAIT_ERASES_DEAD) ? "fold" : NULL;
    const bool shares_dialect = pattern->dialect == next->root->def->dialect;
    const bool is_relevant =
        verdict == VERDICT_DECLINED || (shares_dialect && pattern->root == op_kind(next->root));
    if (verdict == VERDICT_MATCHED || (tried && is_relevant)) {
        const char *word = verdict != VERDICT_MATCHED ? "declines"
                           : pattern == next->pattern ? "wins"
                                                      : "too late";
        buffer_printf(out, "  %-8s  %s ", word, pattern->name);
        if (rank)
            buffer_printf(out, "(%s)", rank);
        else
            buffer_printf(out, "(benefit %d)", benefit);
        buffer_add_text(out, reason.length ? ": " : "");
        buffer_add_inert(out, buffer_span(&reason));
        buffer_add_char(out, '\n');
    }
    buffer_free(&reason);
}

static void print_worklist(Buffer *out, const Driver *driver, size_t room)
{
    Op **ops = memory_zeroed(room + 1, sizeof *ops);
    const size_t count = driver_worklist(driver, ops, room);
    Buffer line = {0};
    buffer_add_text(out, "worklist, ");
    buffer_add_count(out, (int64_t)count, "op");
    buffer_add_text(out, ", next first:\n");
    for (size_t i = 0; i < count && i < room; i++) {
        buffer_add_text(&line, "  ");
        address_print(&line, ops[i]);
        if (ops[i]->result_count)
            buffer_printf(&line, "  %.*s", SPAN_ARG(op_name(ops[i])));
        buffer_add_char(&line, '\n');
    }
    buffer_add_inert(out, buffer_span(&line));
    if (count > room)
        buffer_printf(out, "  and %zu more\n", count - room);
    buffer_free(&line);
    free(ops);
}

void driver_view_print(Buffer *out, Driver *driver, const RewriteOptions *options, size_t queued)
{
    Candidate next;
    if (!driver_next(driver, &next)) {
        buffer_add_text(out, "the worklist is empty: no enabled pattern matches\n");
        return;
    }
    PlanStep step = plan_step(next.pattern, next.root);
    buffer_printf(out, "next, %s: ", options->order == ORDER_TOP_DOWN ? "top-down" : "bottom-up");
    plan_step_print(out, &step);
    buffer_add_char(out, '\n');
    free(step.address);

    const Patterns *patterns = &patterns_of_def(options, next.root->def)->rooted;
    bool tried = true;
    for (size_t i = 0; i < patterns->count; i++) {
        print_attempt(out, patterns->at[i], &next, options, tried);
        tried = tried && patterns->at[i] != next.pattern;
    }
    print_worklist(out, driver, queued);
}
