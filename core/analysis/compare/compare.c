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
    if (before.possible_transposes || after.possible_transposes)
        buffer_printf(out, ", ops that may be transposes %lld -> %lld",
                      (long long)before.possible_transposes, (long long)after.possible_transposes);
    buffer_add_char(out, '\n');
}

/* How the two sides of a function differ. */
typedef struct Difference {
    Buffer diff; /* empty if they do not */
    Plan route;
    RouteEnd route_end;
    bool is_over_budget;
} Difference;

typedef struct Comparison {
    Pairs pairs;
    Difference *differences; /* one for each pair */
    bool has_whole_pair;
    CheckResult globals;
    CheckAnswer answer;
} Comparison;

static Comparison compare_fully(Module *before, const Module *after, const RewriteOptions *steps,
                                const Progress *progress)
{
    Comparison all = {.pairs = pair_functions(before, after)};
    all.answer = pairs_judge(&all.pairs, CHECK_THOROUGH, progress, WANTS_EVERY_PAIR);
    all.differences = memory_zeroed(all.pairs.count + 1, sizeof(Difference));
    int64_t left = ALL_ROUTES_BUDGET;
    for (size_t i = 0; i < all.pairs.count; i++) {
        const Pair *pair = &all.pairs.at[i];
        Difference *difference = &all.differences[i];
        all.has_whole_pair |= pair_is_whole(pair);
        if (pair_is_whole(pair))
            pair_print_diff(&difference->diff, pair);
        if (!difference->diff.length || pair->result.answer == CHECK_DIFFERENT ||
            pair->result.interrupted)
            continue;
        int64_t budget = left < ROUTE_BUDGET ? left : ROUTE_BUDGET;
        left -= budget;
        difference->route_end = pair_find_route(pair, steps, &budget, progress, &difference->route);
        difference->is_over_budget = budget <= 0;
        left += budget;
    }
    all.globals = globals_judge(before, after);
    all.answer =
        all.has_whole_pair ? worse_answer(all.answer, all.globals.answer) : CHECK_NOT_CHECKED;
    return all;
}

static void comparison_free(Comparison *all)
{
    for (size_t i = 0; i < all->pairs.count; i++) {
        buffer_free(&all->differences[i].diff);
        plan_free(&all->differences[i].route);
    }
    free(all->differences);
    pairs_free(&all->pairs);
}

static void print_route(Buffer *out, const Difference *difference)
{
    const Plan *plan = &difference->route;
    if (difference->route_end == ROUTE_NOT_FOUND)
        buffer_printf(out, "  no catalogue steps that do this were found%s\n",
                      difference->is_over_budget ? " within the budget" : "");
    for (size_t i = 0; i < plan->count && i < MOST_STEPS_SHOWN; i++) {
        buffer_add_text(out, i ? ", then " : "  this pass did ");
        plan_step_print(out, &plan->at[i]);
    }
    if (plan->count > MOST_STEPS_SHOWN)
        buffer_printf(out, " and %zu more", plan->count - MOST_STEPS_SHOWN);
    buffer_add_text(out, plan->count ? "\n" : "");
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
    Comparison all = compare_fully(before, after, steps, progress);
    for (size_t i = 0; i < all.pairs.count; i++) {
        const Pair *pair = &all.pairs.at[i];
        print_verdict(out, pair);
        if (!all.differences[i].diff.length)
            continue;
        buffer_add_text(out, "  ");
        print_costs(out, cost_under(body_owner(pair->bodies[SIDE_BEFORE])),
                    cost_under(body_owner(pair->bodies[SIDE_AFTER])));
        print_route(out, &all.differences[i]);
        buffer_add(out, buffer_span(&all.differences[i].diff));
    }
    if (all.globals.answer != CHECK_EQUAL) {
        check_result_print(out, &all.globals);
        buffer_add_char(out, '\n');
    }
    globals_print_diff(out, before, after);
    buffer_add_text(out, all.has_whole_pair ? "" : "no function has a body on both sides\n");
    buffer_printf(out, "%s: ", check_answer_name(all.answer));
    print_costs(out, cost_under(before->root), cost_under(after->root));
    comparison_free(&all);
    return all.answer;
}

static json_t *body_cost_json(const Block *body)
{
    return body ? cost_json(cost_under(body_owner(body))) : json_null();
}

static json_t *function_json(const Pair *pair, const Difference *difference)
{
    json_t *steps = json_array();
    for (size_t i = 0; i < difference->route.count; i++) {
        const PlanStep *step = &difference->route.at[i];
        json_array_append_new(steps, json_pack("{s:o, s:o}", "pattern",
                                               json_text(span_of(step->pattern->name)), "address",
                                               json_text(span_of(step->address))));
    }
    Buffer name = {0};
    scope_print(&name, pair_scope(pair));
    json_t *function = json_pack(
        "{s:o, s:s?, s:o, s:o, s:o, s:o, s:o, s:o}", "name", json_text(buffer_span(&name)),
        "verdict", pair->is_judged ? check_answer_name(pair->result.answer) : NULL, "detail",
        pair->is_judged ? json_text(span_of(pair->result.detail)) : json_null(), "parting",
        json_text(buffer_span(&pair->parting)), "before", body_cost_json(pair->bodies[SIDE_BEFORE]),
        "after", body_cost_json(pair->bodies[SIDE_AFTER]), "steps", steps, "diff",
        json_text(buffer_span(&difference->diff)));
    buffer_free(&name);
    return function;
}

CheckAnswer compare_report_json(Buffer *out, Module *before, const Module *after,
                                const RewriteOptions *steps, const Progress *progress)
{
    Comparison all = compare_fully(before, after, steps, progress);
    json_t *functions = json_array();
    for (size_t i = 0; i < all.pairs.count; i++)
        json_array_append_new(functions, function_json(&all.pairs.at[i], &all.differences[i]));
    Buffer globals = {0};
    globals_print_diff(&globals, before, after);
    json_print_line(out,
                    json_pack("{s:s, s:o, s:o, s:o, s:o}", "verdict", check_answer_name(all.answer),
                              "before", cost_json(cost_under(before->root)), "after",
                              cost_json(cost_under(after->root)), "functions", functions, "diff",
                              json_text(buffer_span(&globals))));
    buffer_free(&globals);
    comparison_free(&all);
    return all.answer;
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
