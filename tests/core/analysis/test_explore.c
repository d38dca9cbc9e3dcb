/* `explore` against a search that knows nothing of groups. */
#include "core/analysis/explore.h"

#include "core/analysis/trial.h"
#include "core/ir/address.h"
#include "core/rewrite/driver/state_hash.h"
#include "core/text/printer.h"
#include "tests/support/rewriting.h"
#include "tests/support/tangle.h"
#include "tests/support/testing.h"

enum { ROUNDS = 60, MOST_STATES = 400, MOST_DEPTH = 40 };

typedef struct Visit {
    size_t depth; /* the least at which it was reached */
    bool on_path, is_end;
} Visit;

typedef struct BruteForce {
    Trial trial;
    const RewriteOptions *options;
    Map visits;
    Arena arena;
    size_t ends;
    Cost best;
    bool has_cycle, gave_up;
} BruteForce;

static Candidates all_matches(const Module *module, const RewriteOptions *options)
{
    Candidates matches = {0};
    FOR_EACH_OP_UNDER (op, module->root)
        for (size_t i = 0; i < test_context()->patterns.count; i++)
            if (options->choice->enabled[i] &&
                pattern_match(test_context()->patterns.at[i], op, options, NULL) == VERDICT_MATCHED)
                VEC_PUSH(matches, (Candidate){test_context()->patterns.at[i], op});
    return matches;
}

static void visit_all(BruteForce *search)
{
    const Module *module = search->trial.module;
    const size_t depth = search->trial.steps.count;
    MapEntry *entry = map_entry(&search->visits, state_hash(module->root));
    Visit *visit = entry->pointer;
    search->has_cycle |= visit && visit->on_path;
    search->gave_up |= search->visits.count > MOST_STATES || depth > MOST_DEPTH;
    if (search->gave_up || (visit && visit->depth <= depth))
        return;
    if (!visit)
        entry->pointer = visit = ARENA_NEW(&search->arena, Visit, 1);
    visit->depth = depth;
    visit->on_path = true;
    Candidates matches = all_matches(module, search->options);
    for (size_t i = 0; i < matches.count; i++) {
        assert_true(trial_apply(&search->trial, matches.at[i], search->options));
        visit_all(search);
        trial_rewind(&search->trial, depth);
    }
    if (!matches.count && !visit->is_end) {
        const Cost cost = cost_under(module->root);
        if (!search->ends++ || cost_compare(cost, search->best) < 0)
            search->best = cost;
        visit->is_end = true;
    }
    visit->on_path = false;
    VEC_FREE(matches);
}

static void follow(Trial *trial, const Plan *plan, const RewriteOptions *options)
{
    for (size_t i = 0; i < plan->count; i++) {
        Op *root = address_find(trial->module, span_of(plan->at[i].address), NULL, &(Buffer){0});
        assert_non_null(root);
        assert_true(trial_apply(trial, (Candidate){plan->at[i].pattern, root}, options));
    }
}

static void assert_paths_hold(BruteForce *search, const Exploration *found, bool are_shortest)
{
    Trial *trial = &search->trial;
    for (size_t i = 0; i < found->outcomes.count; i++) {
        const Plan *path = &found->outcomes.at[i].path;
        follow(trial, path, search->options);
        const Visit *visit = map_get(&search->visits, state_hash(trial->module->root));
        assert_true(visit && visit->is_end);
        assert_true(!are_shortest || path->count == visit->depth);
        trial_rewind(trial, 0);
    }
    follow(trial, &found->cycle_entry, search->options);
    const uint64_t entry = state_hash(trial->module->root);
    follow(trial, &found->cycle, search->options);
    assert_int_equal(state_hash(trial->module->root), entry);
    assert_int_equal(found->cycle.count > 0, found->has_cycle);
    trial_rewind(trial, 0);
}

typedef struct Coverage {
    int compared, with_choice, with_cycle, with_groups;
} Coverage;

static void compare(Module *module, const RewriteOptions *options, TangleDialect dialect,
                    Coverage *seen)
{
    BruteForce search = {.trial = {.module = module}, .options = options};
    visit_all(&search);
    if (!search.gave_up) {
        Exploration found = explore(&(ExploreRequest){
            .module = module, .options = options, .budget = DEFAULT_EXPLORE_BUDGET});
        Buffer text = {0};
        print_module(&text, module);
        assert_true(span_equal(buffer_span(&text), module->source));
        if (!found.exhaustive || found.outcome_count != (double)search.ends ||
            found.has_cycle != search.has_cycle ||
            (search.ends && cost_compare(found.outcomes.at[0].cost, search.best) != 0))
            fail_msg("explore finds %g outcomes and brute force %zu in\n%s", found.outcome_count,
                     search.ends, buffer_text(&text));
        /* Equal permutation constants are merged last, which may take a step more. */
        assert_paths_hold(&search, &found, dialect != TANGLE_TOSA);
        seen->compared++;
        seen->with_choice += search.ends > 1;
        seen->with_cycle += search.has_cycle;
        seen->with_groups += found.groups > 1;
        buffer_free(&text);
        exploration_free(&found);
    }
    trial_free(&search.trial);
    map_free(&search.visits);
    arena_free(&search.arena);
}

/* In a long function, a search looks only at the ops around its steps. */
static Module *open_in_long_function(Random *random, TangleDialect dialect, int ops)
{
    Buffer tangle = {0}, text = {0};
    tangle_print(&tangle, random, dialect, ops);
    const char *header = buffer_text(&tangle), *body = strchr(header, '\n') + 1;
    buffer_add(&text, span_between(header, body));
    for (int i = 0; i < 70; i++)
        buffer_add_text(&text, "  my.nothing\n");
    buffer_add_text(&text, body);
    Module *module = open_cleanly(buffer_text(&text));
    buffer_free(&tangle);
    buffer_free(&text);
    return module;
}

static Coverage compare_on_tangles(const char *patterns)
{
    static const TangleDialect dialects[] = {TANGLE_STABLEHLO, TANGLE_VECTOR, TANGLE_TOSA};
    RewriteOptions options = rewrite_options_default(test_context());
    assert_true(options_choose(&options, span_of(patterns), &(Buffer){0}));
    Coverage seen = {0};
    Random random = {1};
    for (size_t round = 0; round < ROUNDS; round++) {
        const TangleDialect dialect = dialects[round % COUNT_OF(dialects)];
        Module *module =
            round % 2 ? open_in_long_function(&random, dialect, random_between(&random, 6, 14))
                      : tangle_open(&random, dialect, random_between(&random, 3, 8));
        compare(module, &options, dialect, &seen);
        module_free(module);
    }
    assert_true(seen.compared > ROUNDS / 2 && seen.with_groups > 0);
    return seen;
}

TEST(outcomes_of_composition_agree_with_brute_force)
{
    assert_true(compare_on_tangles("*.compose,*.identity").with_choice > 0);
}

TEST(outcomes_of_the_default_set_agree_with_brute_force)
{
    assert_int_equal(compare_on_tangles("default").with_cycle, 0);
}

TEST(outcomes_of_sinking_agree_with_brute_force)
{
    assert_true(compare_on_tangles("*.compose,*.identity,*.sink-elementwise").with_choice > 0);
}

TEST(cycles_of_sinking_and_hoisting_agree_with_brute_force)
{
    assert_true(compare_on_tangles("*.compose,*.identity,*.sink-elementwise,*.hoist-elementwise")
                    .with_cycle > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(outcomes_of_composition_agree_with_brute_force),
        cmocka_unit_test(outcomes_of_the_default_set_agree_with_brute_force),
        cmocka_unit_test(outcomes_of_sinking_agree_with_brute_force),
        cmocka_unit_test(cycles_of_sinking_and_hoisting_agree_with_brute_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
