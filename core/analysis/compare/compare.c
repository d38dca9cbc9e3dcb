#include "core/analysis/compare.h"

#include "core/analysis/compare/pair.h"
#include "core/analysis/cost.h"
#include "core/base/hash.h"
#include "core/eval/machine/op_identity.h"
#include "core/ir/address.h"
#include "core/rewrite/state_hash.h"

/* In ops looked at: for one function, and for all. Each takes about a microsecond. */
enum { ROUTE_BUDGET = 600 * 1000, ALL_ROUTES_BUDGET = 4 * ROUTE_BUDGET, MOST_STEPS_SHOWN = 40 };

CheckAnswer worse_answer(CheckAnswer a, CheckAnswer b)
{
    return a == CHECK_DIFFERENT || b == CHECK_EQUAL ? a : b;
}

/* NULL for a top level that holds only definitions. */
static const Block *body_of(const Scope *scope)
{
    if (scope->function)
        return scope->body->first;
    if (scope->module->has_top_level_values)
        FOR_EACH_OP_UNDER (op, scope->module->root)
            if (op->result_count && op_scope(op) == scope)
                return op->block;
    return NULL;
}

static Pairs pair_functions(const Module *before, const Module *after)
{
    Pairs pairs = {0};
    Map places = {0};
    for (Side side = 0; side < SIDES; side++) {
        const Module *module = side == SIDE_BEFORE ? before : after;
        for (size_t i = 0; i < module->scopes.count; i++) {
            const Scope *scope = module->scopes.at[i];
            const Block *body = body_of(scope);
            if (!body)
                continue;
            MapEntry *place =
                map_entry(&places, hash_span(scope->symbol, 2 * scope->ordinal + !scope->function));
            const size_t index = place->number ? place->number - 1 : pairs.count;
            if (index >= pairs.count)
                VEC_PUSH(pairs, (Pair){0});
            place->number = index + 1;
            pairs.at[index].bodies[side] = body;
        }
    }
    map_free(&places);
    return pairs;
}

static bool is_whole(const Pair *pair)
{
    return pair->bodies[SIDE_BEFORE] && pair->bodies[SIDE_AFTER];
}

static const Scope *scope_of(const Pair *pair)
{
    return pair->bodies[pair->bodies[SIDE_BEFORE] ? SIDE_BEFORE : SIDE_AFTER]->region->scope;
}

/* A constant may keep its data in a resource, which a state's hash does not cover. */
static uint64_t body_hash(const Block *body)
{
    const Op *owner = body_owner(body);
    uint64_t hash = state_hash(owner);
    if (body->region->scope->input->resources.count)
        FOR_EACH_OP_UNDER (op, owner)
            hash += op_kind(op) == OP_CONSTANT ? op_identity(op) : 0;
    return hash;
}

static bool has_same_ops(const Pair *pair)
{
    if (!is_whole(pair))
        return false;
    const Block *before = pair->bodies[SIDE_BEFORE], *after = pair->bodies[SIDE_AFTER];
    if (body_hash(before) == body_hash(after))
        return true;
    const uint64_t computation = computation_hash(before);
    return computation && computation == computation_hash(after);
}

static bool all_have_same_ops(const Pairs *pairs)
{
    for (size_t i = 0; i < pairs->count; i++)
        if (!has_same_ops(&pairs->at[i]))
            return false;
    return true;
}

bool modules_have_same_ops(const Module *a, const Module *b)
{
    Pairs pairs = pair_functions(a, b);
    const bool same = all_have_same_ops(&pairs);
    VEC_FREE(pairs);
    return same;
}

static bool makes_calls(const Block *body)
{
    const Op *owner = body_owner(body);
    FOR_EACH_OP_UNDER (op, owner)
        if (op_kind(op) == OP_CALL)
            return true;
    return false;
}

static bool is_private(const Scope *scope)
{
    Span visibility;
    return scope->function &&
           (op_attribute(scope->function, "sym_visibility", &visibility)
                ? span_is(visibility, "\"private\"")
                : span_starts_with(span_trim(op_text_after_name(scope->function)), "private"));
}

typedef struct Comparer {
    Pairs pairs;
    bool all_same;
    CheckEffort effort;
    const Progress *progress;
    const RewriteOptions *steps; /* for a report: what may explain a change */
} Comparer;

static Comparer comparer_create(const Module *before, const Module *after, CheckEffort effort,
                                const Progress *progress)
{
    const Pairs pairs = pair_functions(before, after);
    return (Comparer){pairs, all_have_same_ops(&pairs), effort, progress, NULL};
}

/* A private function that comes or goes is judged through its callers. */
static bool is_judged(const Pair *pair)
{
    return is_whole(pair) || !is_private(scope_of(pair));
}

static const char *only_side(const Pair *pair)
{
    return pair->bodies[SIDE_BEFORE] ? "before" : "after";
}

static CheckResult judge(const Comparer *comparer, const Pair *pair, Buffer *parting)
{
    if (!is_whole(pair))
        return check_result(CHECK_NOT_CHECKED, "it is only there %s", only_side(pair));
    if (comparer->all_same || (!makes_calls(pair->bodies[SIDE_BEFORE]) && has_same_ops(pair)))
        return check_result(CHECK_EQUAL, "the same ops");
    return pair_check(pair, comparer->effort, comparer->progress, parting);
}

CheckResult compare_values(const Module *before, const Module *after, CheckEffort effort,
                           const Progress *progress)
{
    Comparer comparer = comparer_create(before, after, effort, progress);
    CheckResult worst = check_result(CHECK_EQUAL, "the same ops");
    for (size_t i = 0; i < comparer.pairs.count && !comparer.all_same; i++) {
        const Pair *pair = &comparer.pairs.at[i];
        if (!is_judged(pair))
            continue;
        Buffer name = {0}, parting = {0};
        const CheckResult result = judge(&comparer, pair, &parting);
        scope_print(&name, scope_of(pair));
        const bool first_to_run = worst.detail[0] != '@' && !has_same_ops(pair);
        if (first_to_run || result.interrupted ||
            worse_answer(worst.answer, result.answer) != worst.answer) {
            worst = check_result(result.answer, "%s: %s%s%s", buffer_text(&name), result.detail,
                                 parting.length ? "; " : "", buffer_text(&parting));
            worst.interrupted = result.interrupted;
        }
        buffer_free(&name);
        buffer_free(&parting);
        if (worst.interrupted || worst.answer == CHECK_DIFFERENT)
            break;
    }
    VEC_FREE(comparer.pairs);
    return worst;
}

static void print_costs(Buffer *out, Cost before, Cost after)
{
    buffer_printf(out, "transposes %lld -> %lld, transposed bytes ", (long long)before.transposes,
                  (long long)after.transposes);
    buffer_add_size(out, before.transposed_bytes);
    buffer_add_text(out, " -> ");
    buffer_add_size(out, after.transposed_bytes);
    buffer_add_char(out, '\n');
}

static void print_route(Buffer *out, const Comparer *comparer, const Pair *pair, int64_t *left)
{
    int64_t budget = *left < ROUTE_BUDGET ? *left : ROUTE_BUDGET;
    *left -= budget;
    Plan plan;
    const RouteEnd end = pair_find_route(pair, comparer->steps, &budget, comparer->progress, &plan);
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

static CheckAnswer report_pair(Buffer *out, const Comparer *comparer, const Pair *pair,
                               int64_t *route_budget)
{
    scope_print(out, scope_of(pair));
    if (!is_judged(pair)) {
        buffer_printf(out, ": private, and only there %s\n", only_side(pair));
        return CHECK_EQUAL;
    }
    Buffer parting = {0}, diff = {0};
    const CheckResult result = judge(comparer, pair, &parting);
    buffer_add_text(out, ": ");
    check_result_print(out, &result);
    buffer_printf(out, parting.length ? "\n  %s\n" : "%s\n", buffer_text(&parting));
    if (is_whole(pair))
        pair_print_diff(&diff, pair);
    if (diff.length) {
        buffer_add_text(out, "  ");
        print_costs(out, cost_under(body_owner(pair->bodies[SIDE_BEFORE])),
                    cost_under(body_owner(pair->bodies[SIDE_AFTER])));
        if (result.answer != CHECK_DIFFERENT)
            print_route(out, comparer, pair, route_budget);
        buffer_add(out, buffer_span(&diff));
    }
    buffer_free(&parting);
    buffer_free(&diff);
    return result.answer;
}

CheckAnswer compare_report(Buffer *out, Module *before, const Module *after,
                           const RewriteOptions *steps, const Progress *progress)
{
    Comparer comparer = comparer_create(before, after, CHECK_THOROUGH, progress);
    comparer.steps = steps;
    CheckAnswer answer = CHECK_EQUAL;
    int64_t route_budget = ALL_ROUTES_BUDGET;
    size_t whole = 0;
    for (size_t i = 0; i < comparer.pairs.count; i++) {
        const Pair *pair = &comparer.pairs.at[i];
        answer = worse_answer(answer, report_pair(out, &comparer, pair, &route_budget));
        whole += is_whole(pair);
    }
    if (whole == 0) {
        buffer_add_text(out, "no function has a body on both sides\n");
        answer = CHECK_NOT_CHECKED;
    }
    buffer_printf(out, "%s: ", check_answer_name(answer));
    print_costs(out, cost_under(before->root), cost_under(after->root));
    VEC_FREE(comparer.pairs);
    return answer;
}

void compare_print_diff(Buffer *out, const Module *before, const Module *after)
{
    globals_print_diff(out, before, after);
    Pairs pairs = pair_functions(before, after);
    Buffer diff = {0};
    for (const Pair *pair = pairs.at; pair < pairs.at + pairs.count; pair++) {
        buffer_truncate(&diff, 0);
        if (is_whole(pair))
            pair_print_diff(&diff, pair);
        if (is_whole(pair) && !diff.length)
            continue;
        scope_print(out, scope_of(pair));
        buffer_add_text(out, is_whole(pair)             ? "\n"
                             : pair->bodies[SIDE_AFTER] ? " is new\n"
                                                        : " is gone\n");
        buffer_add(out, buffer_span(&diff));
    }
    buffer_free(&diff);
    VEC_FREE(pairs);
}
