/* Every pattern on random modules. PERMSCOPE_SEEDS sets how many of each dialect, for a long run.
 */
#include <stdio.h>

#include "core/eval/check/check.h"
#include "core/ir/address.h"
#include "core/ops/open.h"
#include "core/rewrite/context.h"
#include "core/rewrite/driver/driver.h"
#include "core/text/printer.h"
#include "tests/support/random.h"
#include "tests/support/rewriting.h"
#include "tests/support/specimen.h"
#include "tests/support/testing.h"

enum { STEPS_IN_A_WALK = 3, ENOUGH_FIRINGS = 40, LEAST_FIRINGS = 3 };

typedef struct Campaign {
    RewriteOptions options;
    int *firings; /* by Pattern.index */
    int failures;
    bool exhaustive;
    Random random;
} Campaign;

typedef VEC(Candidate) Matches;

/* The text, then the users of each value in the order of its use list. */
static void print_state(Buffer *out, const Module *module)
{
    print_module(out, module);
    FOR_EACH_OP_UNDER (op, module->root)
        for (size_t i = 0; i < op->operand_count; i++) {
            FOR_EACH_USE (use, op_operand(op, i))
                buffer_printf(out, "%u.%d ", use->user->id, (int)(use - use->user->operands));
            buffer_add_char(out, '\n');
        }
}

static void complain(Campaign *campaign, const Candidate *step, const Module *module,
                     const char *complaint)
{
    Buffer text = {0};
    address_print(&text, step->root);
    buffer_printf(&text, ": %s\n", complaint);
    print_module(&text, module);
    if (campaign->failures++ < 5 || campaign->exhaustive)
        fprintf(stderr, "FAULT %s at %s\n", step->pattern->name, buffer_text(&text));
    buffer_free(&text);
}

/* What is printed must verify when read afresh, and the step must keep the values. False for a
 * step such as one in x - x, whose result no input moves: it does not count as a firing. */
static bool find_fault(const Module *module, const Change *change, Buffer *fault)
{
    Buffer text = {0};
    print_module(&text, module);
    Module *reread = module_open_text(test_context()->ops, "rewritten", buffer_span(&text), fault);
    if (reread)
        module_free(reread);
    const CheckResult result = check_change(change, CHECK_THOROUGH, NULL);
    const bool is_evidence = !strstr(result.detail, "does not vary with the inputs");
    if (is_evidence && (result.answer != CHECK_EQUAL || strstr(result.detail, "unknown")))
        check_result_print(fault, &result);
    buffer_free(&text);
    return is_evidence;
}

static void try_step(Campaign *campaign, Module *module, const Candidate *step, Span state)
{
    Buffer fault = {0}, restored = {0};
    Change change;
    bool counts = true;
    if (pattern_apply(step->pattern, step->root, &campaign->options, &change, &fault)) {
        counts = find_fault(module, &change, &fault);
        change_discard(module, &change);
    }
    print_state(&restored, module);
    if (!span_equal(state, buffer_span(&restored)))
        buffer_add_text(&fault, "undo does not restore the text and the use order");
    if (fault.length)
        complain(campaign, step, module, buffer_text(&fault));
    campaign->firings[step->pattern->index] += counts;
    buffer_free(&fault);
    buffer_free(&restored);
}

static Matches find_matches(const Campaign *campaign, const Module *module)
{
    Matches matches = {0};
    FOR_EACH_OP_UNDER (op, module->root)
        for (size_t i = 0; i < test_context()->patterns.count; i++)
            if (pattern_match(test_context()->patterns.at[i], op, &campaign->options, NULL) ==
                VERDICT_MATCHED)
                VEC_PUSH(matches, (Candidate){test_context()->patterns.at[i], op});
    return matches;
}

/* A pattern that has fired often is tried ever more rarely. */
static bool is_worth_trying(Campaign *campaign, const Pattern *pattern)
{
    const int surplus = campaign->firings[pattern->index] - ENOUGH_FIRINGS;
    return campaign->exhaustive || surplus <= 0 ||
           random_below(&campaign->random, 4 * surplus) == 0;
}

/* Tries the matches of a state, then goes on by one of them, so that rewrites meet rewritten ops.
 */
static bool walk_on(Campaign *campaign, Module *module)
{
    Matches matches = find_matches(campaign, module);
    Buffer state = {0};
    print_state(&state, module);
    for (size_t i = 0; i < matches.count; i++)
        if (is_worth_trying(campaign, matches.at[i].pattern))
            try_step(campaign, module, &matches.at[i], buffer_span(&state));
    bool moved = matches.count > 0;
    if (moved) {
        const Candidate next = matches.at[random_below(&campaign->random, (int)matches.count)];
        Change change;
        moved = pattern_apply(next.pattern, next.root, &campaign->options, &change, NULL);
    }
    buffer_free(&state);
    VEC_FREE(matches);
    return moved;
}

static void study(Campaign *campaign, SpecimenDialect dialect, int seed)
{
    Buffer text = {0}, messages = {0};
    specimen_print(&text, dialect, seed, false);
    Module *module =
        module_open_text(test_context()->ops, "specimen", buffer_span(&text), &messages);
    assert_string_equal(buffer_text(&messages), "");
    assert_non_null(module);
    for (int step = 0; step < STEPS_IN_A_WALK && walk_on(campaign, module); step++)
        ;
    module_free(module);
    buffer_free(&text);
    buffer_free(&messages);
}

TEST(every_pattern_fires_verifies_keeps_values_and_undoes)
{
    static const int usual_seeds[ALL_SPECIMEN_DIALECTS] = {1400, 400, 600, 500, 400,
                                                           400,  60,  60,  100};
    const char *setting = getenv("PERMSCOPE_SEEDS");
    int64_t seeds = 0;
    Campaign campaign = {rewrite_options_default(test_context()),
                         calloc(test_context()->patterns.count, sizeof(int)),
                         .exhaustive = setting && span_to_int(span_of(setting), &seeds)};
    for (SpecimenDialect dialect = 0; dialect < ALL_SPECIMEN_DIALECTS; dialect++)
        for (int seed = 0; seed < (campaign.exhaustive ? seeds : usual_seeds[dialect]); seed++)
            study(&campaign, dialect, seed);
    int steps = 0;
    for (size_t i = 0; i < test_context()->patterns.count; i++) {
        steps += campaign.firings[i];
        if (campaign.firings[i] < LEAST_FIRINGS) {
            print_error("%s fired %d times\n", test_context()->patterns.at[i]->name,
                        campaign.firings[i]);
            campaign.failures++;
        }
    }
    print_message("%d steps of %zu patterns\n", steps, test_context()->patterns.count);
    free(campaign.firings);
    assert_int_equal(campaign.failures, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pattern_fires_verifies_keeps_values_and_undoes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
