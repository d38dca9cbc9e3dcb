#include "core/analysis/best.h"

#include "core/analysis/trial.h"
#include "core/eval/check/check.h"
#include "core/ir/address.h"
#include "core/ops/open.h"
#include "core/rewrite/context.h"
#include "tests/support/rewriting.h"
#include "tests/support/tangle.h"
#include "tests/support/testing.h"

#define T "tensor<2x2x2xf32>"
#define TRANSPOSE(result, operand, axes)                                                           \
    result " = stablehlo.transpose " operand ", dims = " axes " : (" T ") -> " T "\n"
#define SUBTRACT(result, left, right) result " = stablehlo.subtract " left ", " right " : " T "\n"
#define THERE "[1, 2, 0]"
#define BACK "[2, 0, 1]"

static Cost cost_after_run(Module *module, const char *patterns)
{
    RewriteOptions options = rewrite_options_default(test_context());
    assert_true(options_choose(&options, span_of(patterns), &(Buffer){0}));
    Trial trial = {.module = module};
    assert_int_equal(trial_run(&trial, &options, &(RunHooks){0}), RUN_FIXED_POINT);
    const Cost cost = cost_under(module->root);
    trial_free(&trial);
    return cost;
}

/* Makes the plan's steps, checks the values of each, and takes them back. */
static Cost cost_after_best(Module *module)
{
    const RewriteOptions options = rewrite_options_default(test_context());
    Best best = best_find(module, &options, NULL);
    Trial trial = {.module = module};
    for (const PlanStep *step = best.plan.at; trial.steps.count < best.plan.count; step++) {
        Op *root = address_find(module, span_of(step->address), NULL, &(Buffer){0});
        assert_non_null(root);
        assert_false(step->pattern->rule->traits &
                     (TRAIT_CHANGES_ROUNDING | TRAIT_DUPLICATES_CONSTANT));
        assert_true(trial_apply(&trial, (Candidate){step->pattern, root}, &options));
        assert_int_not_equal(check_change(&VEC_LAST(trial.steps).change, CHECK_QUICK, NULL).answer,
                             CHECK_DIFFERENT);
    }
    assert_int_equal(cost_compare(cost_under(module->root), best.cost), 0);
    trial_free(&trial);
    plan_free(&best.plan);
    return best.cost;
}

static int64_t least_of_the_sets(Module *module)
{
    static const char *const sets[] = {"default", "sink", "hoist"};
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        const int64_t left = cost_after_run(module, sets[i]).transposes;
        least = left < least ? left : least;
    }
    return least;
}

static void assert_best_leaves(const char *text, int64_t transposes, bool beats_the_sets)
{
    Buffer messages = {0};
    Module *module = module_open_text(test_context()->ops, "best.mlir", span_of(text), &messages);
    assert_string_equal(buffer_text(&messages), "");
    assert_int_equal(cost_after_best(module).transposes, transposes);
    assert_int_equal(least_of_the_sets(module) > transposes, beats_the_sets);
    module_free(module);
}

/* clang-format off */
TEST(it_goes_uphill_where_that_pays)
{
    assert_best_leaves(
        TRANSPOSE("%a", "%x", THERE)
        TRANSPOSE("%b", "%z", THERE)
        SUBTRACT("%c", "%a", "%y")
        SUBTRACT("%d", "%b", "%y")
        SUBTRACT("%e", "%c", "%d")
        TRANSPOSE("%f", "%e", BACK)
        "\"test.use\"(%e) : (" T ") -> ()\n", 2, true);
}

TEST(it_cuts_a_group_where_the_values_are_smallest)
{
    Module *module = module_open_text(test_context()->ops, "best.mlir", SPAN(
        "%a = stablehlo.transpose %x, dims = " THERE " : (tensor<4x4x4xf32>) -> tensor<4x4x4xf32>\n"
        "%b = stablehlo.convert %a : (tensor<4x4x4xf32>) -> tensor<4x4x4xi8>\n"
        "%c = stablehlo.convert %b : (tensor<4x4x4xi8>) -> tensor<4x4x4xf64>\n"), &(Buffer){0});
    assert_int_equal((int64_t)cost_after_best(module).transposed_bytes, 64);
    module_free(module);
}

TEST(transposes_of_unit_axes_cancel_and_leave_no_reshapes)
{
    Module *module = module_open_text(test_context()->ops, "best.mlir", SPAN(
        "%a = stablehlo.transpose %x, dims = [1, 0] : (tensor<1x4xf32>) -> tensor<4x1xf32>\n"
        "%b = stablehlo.reverse %a, dims = [0] : tensor<4x1xf32>\n"
        "%c = stablehlo.transpose %b, dims = [1, 0] : (tensor<4x1xf32>) -> tensor<1x4xf32>\n"
        "\"test.use\"(%c) : (tensor<1x4xf32>) -> ()\n"), &(Buffer){0});
    const int64_t ops = cost_under(module->root).ops;
    assert_int_equal(cost_after_best(module).ops, ops - 2);
    module_free(module);
}

TEST(it_inlines_a_call_that_stands_in_the_way)
{
    assert_best_leaves(
        "func.func @main(%x: " T ") -> " T " {\n"
        TRANSPOSE("%a", "%x", THERE)
        "%b = call @square(%a) : (" T ") -> " T "\n"
        "%c = call @square(%b) : (" T ") -> " T "\n"
        TRANSPOSE("%d", "%c", BACK)
        "return %d : " T "\n}\n"
        "func.func private @square(%x: " T ") -> " T " {\n"
        "%y = stablehlo.multiply %x, %x : " T "\n"
        "return %y : " T "\n}\n", 0, true);
}

TEST(it_leaves_alone_what_nothing_improves)
{
    assert_best_leaves(TRANSPOSE("%a", "%x", THERE) SUBTRACT("%b", "%a", "%y"), 1, false);
}
/* clang-format on */

TEST(it_is_never_worse_than_a_set_and_often_better)
{
    static const TangleDialect dialects[] = {TANGLE_STABLEHLO, TANGLE_VECTOR, TANGLE_TOSA};
    Random random = {1};
    int better = 0;
    for (size_t round = 0; round < 45; round++) {
        Module *module = tangle_open(&random, dialects[round % COUNT_OF(dialects)],
                                     random_between(&random, 4, 24));
        const int64_t least = least_of_the_sets(module), left = cost_after_best(module).transposes;
        assert_true(left <= least);
        better += left < least;
        module_free(module);
    }
    assert_true(better >= 5);
}

enum { GROUP_INPUTS = 4, GROUP_OPS = 9, GROUP_VALUES = GROUP_INPUTS + GROUP_OPS };

/* Elementwise ops between inputs and outputs, each of which is in one of two layouts. */
typedef struct Labelling {
    int operands[GROUP_VALUES][2];
    unsigned turned_inputs; /* as bits, by value */
    unsigned plain_outputs, turned_outputs;
} Labelling;

static Labelling random_labelling(Random *random)
{
    Labelling group = {.turned_inputs = (unsigned)random_below(random, 1 << GROUP_INPUTS)};
    unsigned used = 0;
    for (int value = GROUP_INPUTS; value < GROUP_VALUES; value++)
        for (int i = 0; i < 2; i++) {
            group.operands[value][i] = random_below(random, value);
            used |= 1U << group.operands[value][i];
        }
    for (int value = GROUP_INPUTS; value < GROUP_VALUES; value++) {
        const int kind = random_below(random, used >> value & 1 ? 8 : 3);
        group.plain_outputs |= (unsigned)(kind == 0) << value;
        group.turned_outputs |= (unsigned)(kind == 1 || kind == 2) << value;
    }
    return group;
}

static void print_labelling(Buffer *out, const Labelling *group, const char *there,
                            const char *back)
{
    for (int value = 0; value < GROUP_VALUES; value++) {
        if (group->turned_inputs >> value & 1)
            buffer_printf(out, TRANSPOSE("%%v%d", "%%x%d", "%s"), value, value, there);
        if (value >= GROUP_INPUTS)
            buffer_printf(out, SUBTRACT("%%v%d", "%%v%d", "%%v%d"), value,
                          group->operands[value][0], group->operands[value][1]);
        if (group->turned_outputs >> value & 1)
            buffer_printf(out, TRANSPOSE("%%y%d", "%%v%d", "%s"), value, value, back);
        if ((group->plain_outputs | group->turned_outputs) >> value & 1)
            buffer_printf(out, "\"test.use\"(%%%c%d) : (" T ") -> ()\n",
                          group->turned_outputs >> value & 1 ? 'y' : 'v', value);
    }
}

/* A value costs one transpose if any user wants the layout that it does not have. */
static int least_over_all_labels(const Labelling *group)
{
    int least = GROUP_VALUES;
    for (unsigned ops = 0; ops < 1U << GROUP_OPS; ops++) {
        const unsigned turned = ops << GROUP_INPUTS | group->turned_inputs;
        unsigned moved = (turned & group->plain_outputs) | (~turned & group->turned_outputs);
        for (int value = GROUP_INPUTS; value < GROUP_VALUES; value++)
            for (int i = 0; i < 2; i++) {
                const int operand = group->operands[value][i];
                moved |= ((turned >> value ^ turned >> operand) & 1) << operand;
            }
        least = __builtin_popcount(moved) < least ? __builtin_popcount(moved) : least;
    }
    return least;
}

TEST(between_two_layouts_it_finds_the_least_of_all_labellings)
{
    Random random = {1};
    for (int round = 0; round < 100; round++) {
        const Labelling group = random_labelling(&random);
        Buffer text = {0}, messages = {0};
        buffer_add_text(&text, "func.func @main(");
        for (int value = 0; value < GROUP_INPUTS; value++)
            buffer_printf(&text, "%s%%%c%d: " T, value ? ", " : "",
                          group.turned_inputs >> value & 1 ? 'x' : 'v', value);
        buffer_add_text(&text, ") {\n");
        print_labelling(&text, &group, round % 2 ? THERE : "[1, 0, 2]",
                        round % 2 ? BACK : "[1, 0, 2]");
        buffer_add_text(&text, "return\n}\n");
        Module *module =
            module_open(test_context()->ops, "group.mlir", &text, false, &messages, NULL);
        assert_string_equal(buffer_text(&messages), "");
        if (cost_after_best(module).transposes > least_over_all_labels(&group))
            fail_msg("%d transposes are enough in\n%s", least_over_all_labels(&group),
                     module->source.data);
        module_free(module);
    }
}

static bool stops_at_once(void *context, const char *activity, int64_t done, int64_t total)
{
    (void)context, (void)activity, (void)done, (void)total;
    return false;
}

TEST(an_interrupt_is_reported_and_leaves_the_module_as_it_was)
{
    Module *module = tangle_open(&(Random){1}, TANGLE_STABLEHLO, 40);
    const Cost before = cost_under(module->root);
    const RewriteOptions options = rewrite_options_default(test_context());
    Best best = best_find(module, &options, &(Progress){.report = stops_at_once});
    assert_true(best.interrupted);
    assert_int_equal(cost_compare(cost_under(module->root), before), 0);
    plan_free(&best.plan);
    module_free(module);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_goes_uphill_where_that_pays),
        cmocka_unit_test(it_cuts_a_group_where_the_values_are_smallest),
        cmocka_unit_test(transposes_of_unit_axes_cancel_and_leave_no_reshapes),
        cmocka_unit_test(it_inlines_a_call_that_stands_in_the_way),
        cmocka_unit_test(it_leaves_alone_what_nothing_improves),
        cmocka_unit_test(it_is_never_worse_than_a_set_and_often_better),
        cmocka_unit_test(between_two_layouts_it_finds_the_least_of_all_labellings),
        cmocka_unit_test(an_interrupt_is_reported_and_leaves_the_module_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
