#include "core/analysis/compare.h"

#include "core/analysis/compare/pair.h"
#include "core/analysis/cost.h"
#include "core/ir/address.h"

/* In ops looked at: for one function, and for all. Each takes about a microsecond. */
enum { ROUTE_BUDGET = 400 * 1000, ALL_ROUTES_BUDGET = 4 * ROUTE_BUDGET, MOST_STEPS_SHOWN = 40 };

static const char *only_side(const Pair *pair)
{
    return pair->bodies[SIDE_BEFORE] ? "before" : "after";
}

static void print_costs(Buffer *out, Cost before, Cost after)
{
    buffer_printf(out, "transposes %lld -> %lld, transposed bytes ", (long long)before.transposes,
                  (long long)after.transposes);
    cost_print_bytes(out, before);
    buffer_add_text(out, " -> ");
    cost_print_bytes(out, after);
    buffer_add_char(out, '\n');
}

static void print_route(Buffer *out, const Pair *pair, const RewriteOptions *steps,
                        const Progress *progress, int64_t *left)
{
    int64_t budget = *left < ROUTE_BUDGET ? *left : ROUTE_BUDGET;
    *left -= budget;
    Plan plan;
    const RouteEnd end = pair_find_route(pair, steps, &budget, progress, &plan);
    *left += budget;
    if (end == ROUTE_NOT_FOUND)
        buffer_printf(out, "  no catalogue steps that do this were found%s\n",
                      budget > 0 ? "" : " within the budget");
    for (size_t i = 0; i < plan.count && i < MOST_STEPS_SHOWN; i++) {
        buffer_add_text(out, i ? ", then " : "  this pass did ");
        plan_step_print(out, &plan.at[i]);
    }
    if (plan.count > MOST_STEPS_SHOWN)
        buffer_printf(out, " and %zu more", plan.count - MOST_STEPS_SHOWN);
    buffer_add_text(out, plan.count ? "\n" : "");
    plan_free(&plan);
}

static void print_verdict(Buffer *out, const Pair *pair)
{
    scope_print(out, pair_scope(pair));
    if (pair->is_judged) {
        buffer_add_text(out, ": ");
        check_result_print(out, &pair->result);
        buffer_printf(out, pair->parting.length ? "\n  %s\n" : "%s\n", buffer_text(&pair->parting));
    } else if (pair_is_whole(pair)) {
        buffer_add_text(out, ": private, and judged through its callers\n");
    } else {
        buffer_printf(out, ": private, and only there %s\n", only_side(pair));
    }
}

CheckAnswer compare_report(Buffer *out, Module *before, const Module *after,
                           const RewriteOptions *steps, const Progress *progress)
{
    Pairs pairs = pair_functions(before, after);
    CheckAnswer answer = pairs_judge(&pairs, CHECK_THOROUGH, progress, true);
    int64_t route_budget = ALL_ROUTES_BUDGET;
    size_t whole = 0;
    Buffer diff = {0};
    for (const Pair *pair = pairs.at; pair < pairs.at + pairs.count; pair++) {
        print_verdict(out, pair);
        whole += pair_is_whole(pair);
        buffer_truncate(&diff, 0);
        if (pair_is_whole(pair))
            pair_print_diff(&diff, pair);
        if (!diff.length)
            continue;
        buffer_add_text(out, "  ");
        print_costs(out, cost_under(body_owner(pair->bodies[SIDE_BEFORE])),
                    cost_under(body_owner(pair->bodies[SIDE_AFTER])));
        if (pair->result.answer != CHECK_DIFFERENT && !pair->result.interrupted)
            print_route(out, pair, steps, progress, &route_budget);
        buffer_add(out, buffer_span(&diff));
    }
    globals_print_diff(out, before, after);
    if (whole == 0) {
        buffer_add_text(out, "no function has a body on both sides\n");
        answer = CHECK_NOT_CHECKED;
    }
    buffer_printf(out, "%s: ", check_answer_name(answer));
    print_costs(out, cost_under(before->root), cost_under(after->root));
    buffer_free(&diff);
    pairs_free(&pairs);
    return answer;
}

void compare_print_diff(Buffer *out, const Module *before, const Module *after)
{
    globals_print_diff(out, before, after);
    Pairs pairs = pair_functions(before, after);
    Buffer diff = {0};
    for (const Pair *pair = pairs.at; pair < pairs.at + pairs.count; pair++) {
        buffer_truncate(&diff, 0);
        if (pair_is_whole(pair))
            pair_print_diff(&diff, pair);
        if (pair_is_whole(pair) && !diff.length)
            continue;
        scope_print(out, pair_scope(pair));
        buffer_add_text(out, pair_is_whole(pair)        ? "\n"
                             : pair->bodies[SIDE_AFTER] ? " is new\n"
                                                        : " is gone\n");
        buffer_add(out, buffer_span(&diff));
    }
    buffer_free(&diff);
    pairs_free(&pairs);
}
