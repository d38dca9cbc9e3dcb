/* Gives each pair of functions its verdict. */
#include "core/analysis/compare.h"
#include "core/analysis/compare/pair.h"
#include "core/eval/kernels/semantics.h"
#include "core/ir/address.h"

CheckAnswer worse_answer(CheckAnswer a, CheckAnswer b)
{
    return a == CHECK_DIFFERENT || b == CHECK_EQUAL ? a : b;
}

/* Functions that name each other are the same if all of them are, so there a name is enough. */
static const Pair *first_with_other_ops(const Pairs *pairs, const Map *elided, bool *met_elided)
{
    Identities identities = {0};
    const Pair *found = NULL;
    for (size_t i = 0; !found && i < pairs->count; i++) {
        found = pair_is_whole(&pairs->at[i]) ? NULL : &pairs->at[i];
        for (Side side = 0; !found && side < SIDES; side++)
            map_entry(&identities.definitions, POINTER_KEY(body_owner(pairs->at[i].bodies[side])));
    }
    for (size_t i = 0; !found && i < pairs->count; i++)
        if (!pair_has_same_ops(&pairs->at[i], &identities, elided, met_elided))
            found = &pairs->at[i];
    identities_free(&identities);
    return found;
}

bool modules_have_same_ops(const Module *a, const Module *b)
{
    Pairs pairs = pair_functions(a, b);
    const bool same = !first_with_other_ops(&pairs, NULL, &(bool){0});
    pairs_free(&pairs);
    return same && globals_judge(a, b).answer == CHECK_EQUAL;
}

static bool is_private(const Scope *scope)
{
    Span visibility;
    return scope->function &&
           (op_attribute(scope->function, "sym_visibility", &visibility)
                ? span_is(visibility, "\"private\"")
                : span_starts_with(span_trim(op_text_after_name(scope->function)), "private"));
}

typedef struct Judge {
    Checking checking;
    Catalog catalog;
    Map elided[ELIDED_ORDERS];
    bool elided_kept_order; /* the types of their definitions come in the same order */
    bool orders_differ;
    Map named;           /* the functions that others name */
    const Pair *changed; /* known to have other ops, with elided constants paired by definition */
    Wanted wanted;
} Judge;

static void pair_all_elided(Judge *judge, const Pairs *pairs)
{
    const Map *by_definition = &judge->elided[ELIDED_BY_DEFINITION];
    judge->elided_kept_order = true;
    for (size_t i = 0; i < pairs->count; i++)
        if (pair_is_whole(&pairs->at[i]))
            judge->elided_kept_order &= pair_elided_constants(&pairs->at[i], ELIDED_BY_DEFINITION,
                                                              &judge->elided[ELIDED_BY_DEFINITION]);
    for (size_t i = 0; by_definition->count && i < pairs->count; i++)
        if (pair_is_whole(&pairs->at[i]))
            pair_elided_constants(&pairs->at[i], ELIDED_BY_USE, &judge->elided[ELIDED_BY_USE]);
    for (size_t i = 0; i < by_definition->capacity; i++) {
        const MapEntry *entry = &by_definition->entries[i];
        judge->orders_differ |=
            entry->used &&
            map_entry(&judge->elided[ELIDED_BY_USE], entry->key)->number != entry->number;
    }
}

static void find_named_functions(Judge *judge, const Pairs *pairs)
{
    for (size_t i = 0; pairs->count > 1 && i < SIDES * pairs->count; i++) {
        const Block *body = pairs->at[i / SIDES].bodies[i % SIDES];
        const Op *owner = body ? body_owner(body) : NULL;
        if (owner)
            FOR_EACH_OP_UNDER (op, owner) {
                const Op *named =
                    op->is_outputs ? NULL : op_symbol_definition(&judge->catalog.identities, op);
                if (named && named != owner && named != op)
                    map_entry(&judge->named, POINTER_KEY(named));
            }
    }
}

/* A private function gets only what its callers give it, and may come and go. */
static bool is_judged_through_callers(const Judge *judge, const Pair *pair)
{
    bool is_called = true;
    for (Side side = 0; pair_is_whole(pair) && side < SIDES; side++)
        is_called &= map_find(&judge->named, POINTER_KEY(body_owner(pair->bodies[side]))) != NULL;
    return is_called && is_private(pair_scope(pair));
}

static CheckResult same_ops_result(bool met_elided)
{
    return check_result(CHECK_EQUAL, "the same ops%s",
                        met_elided ? "; given the same elided data" : "");
}

static CheckResult judge_in_order(Judge *judge, Pair *pair, ElidedOrder order)
{
    bool met_elided = false;
    judge->checking.elided = &judge->elided[order];
    buffer_truncate(&pair->parting, 0);
    if ((pair != judge->changed || order != ELIDED_BY_DEFINITION) &&
        pair_has_same_ops(pair, &judge->catalog.identities, judge->checking.elided, &met_elided))
        return same_ops_result(met_elided);
    return pair_check(pair, &judge->checking,
                      judge->wanted == WANTS_ANSWER ? NULL : &pair->parting);
}

/* Compilers reorder constants, and people swap their uses; the text may not tell which happened. */
static CheckResult judge_pair(Judge *judge, Pair *pair)
{
    if (!pair_is_whole(pair))
        return check_result(CHECK_NOT_CHECKED, "it is only there %s",
                            pair->bodies[SIDE_BEFORE] ? "before" : "after");
    const CheckResult first = judge_in_order(judge, pair, ELIDED_BY_DEFINITION);
    if (first.answer == CHECK_EQUAL || first.interrupted || !judge->orders_differ)
        return first;
    const CheckResult second = judge_in_order(judge, pair, ELIDED_BY_USE);
    if (second.answer == CHECK_EQUAL && judge->elided_kept_order)
        return check_result(CHECK_NOT_CHECKED,
                            "it is equal only if constants with elided data have changed places");
    if (second.answer == CHECK_DIFFERENT && first.answer != CHECK_DIFFERENT)
        buffer_truncate(&pair->parting, 0);
    return second.answer == CHECK_DIFFERENT && first.answer != CHECK_DIFFERENT ? first : second;
}

/* Its own verdict is shown where it adds to that of its callers. */
static void judge_callee(Judge *judge, Pair *pair, CheckAnswer of_callers)
{
    pair->result = judge_pair(judge, pair);
    pair->is_judged = pair->result.answer == CHECK_EQUAL || of_callers != CHECK_EQUAL;
    if (pair->result.answer == CHECK_DIFFERENT && of_callers != CHECK_DIFFERENT)
        pair->result =
            check_result(CHECK_NOT_CHECKED, "differs on free inputs: %s", pair->result.detail);
}

CheckAnswer pairs_judge(Pairs *pairs, CheckEffort effort, const Progress *progress, Wanted wanted)
{
    Judge judge = {{effort, progress, .catalog = &judge.catalog},
                   .catalog = catalog_of_kernels(),
                   .wanted = wanted};
    pair_all_elided(&judge, pairs);
    bool met_elided = false, goes_on = true;
    judge.changed = first_with_other_ops(pairs, &judge.elided[ELIDED_BY_DEFINITION], &met_elided);
    const bool all_same = !judge.changed, judges_all = wanted == WANTS_EVERY_PAIR;
    if (!all_same)
        find_named_functions(&judge, pairs);
    CheckAnswer answer = CHECK_EQUAL;
    for (Pair *pair = pairs->at; goes_on && pair < pairs->at + pairs->count; pair++) {
        pair->is_judged = all_same || !is_judged_through_callers(&judge, pair);
        if (pair->is_judged)
            pair->result = all_same ? same_ops_result(met_elided) : judge_pair(&judge, pair);
        answer = worse_answer(answer, pair->result.answer);
        goes_on = judges_all || (answer != CHECK_DIFFERENT && !pair->result.interrupted);
    }
    for (Pair *pair = pairs->at; judges_all && pair < pairs->at + pairs->count; pair++)
        if (!pair->is_judged && pair_is_whole(pair))
            judge_callee(&judge, pair, answer);
    catalog_free(&judge.catalog);
    for (ElidedOrder order = 0; order < ELIDED_ORDERS; order++)
        map_free(&judge.elided[order]);
    map_free(&judge.named);
    return answer;
}

static CheckResult judge_modules(const Module *before, const Module *after, CheckEffort effort,
                                 const Progress *progress, Wanted wanted)
{
    Pairs pairs = pair_functions(before, after);
    if (pairs.count == 0)
        return check_result(CHECK_NOT_CHECKED, "no function has a body");
    const CheckAnswer answer = pairs_judge(&pairs, effort, progress, wanted);
    CheckResult worst = same_ops_result(false);
    for (size_t i = pairs.count; i-- > 0 && !worst.interrupted;) {
        const Pair *pair = &pairs.at[i];
        if (!pair->is_judged || pair->result.answer != answer ||
            strcmp(pair->result.detail, same_ops_result(false).detail) == 0)
            continue;
        Buffer name = {0};
        scope_print(&name, pair_scope(pair));
        worst = check_result(answer, "%s: %s%s%s", buffer_text(&name), pair->result.detail,
                             pair->parting.length ? "; " : "", buffer_text(&pair->parting));
        worst.interrupted = pair->result.interrupted;
        worst.parting = pair->result.parting;
        buffer_free(&name);
    }
    pairs_free(&pairs);
    if (answer != CHECK_EQUAL)
        return worst;
    const CheckResult globals = globals_judge(before, after);
    return globals.answer == CHECK_EQUAL ? worst : globals;
}

CheckResult compare_values(const Module *before, const Module *after, CheckEffort effort,
                           const Progress *progress)
{
    return judge_modules(before, after, effort, progress, WANTS_PARTING);
}

CheckResult compare_values_briefly(const Module *before, const Module *after, CheckEffort effort,
                                   const Progress *progress)
{
    return judge_modules(before, after, effort, progress, WANTS_ANSWER);
}
