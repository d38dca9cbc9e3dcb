/* What written rules match, say and make. */
#include "core/session/rule_files.h"
#include "tests/support/rewriting.h"
#include "tests/support/written_rules.h"

#define TWO_TRANSPOSES FUNCTION(TRANSPOSE("%t", "%x", "1, 2, 0") TRANSPOSE("%r", "%t", "1, 2, 0"))

static void assert_says(const char *rule, const char *module, const char *command, const char *part)
{
    Workbench bench = workbench_with_rules(rule, module);
    workbench_try(&bench, "%s", command);
    buffer_add(&bench.out, buffer_span(&bench.err));
    assert_contains(buffer_text(&bench.out), part);
    workbench_close(&bench);
}

static void assert_makes(const char *rule, const char *module, const char *part)
{
    Workbench bench = workbench_with_rules(rule, module);
    workbench_run(&bench, "apply a %%r");
    workbench_run(&bench, "verify");
    assert_contains(workbench_run(&bench, "print"), part);
    assert_contains(workbench_run(&bench, "check"), "equal");
    workbench_close(&bench);
}

TEST(why_names_the_part_that_failed_with_its_values)
{
    static const char *const cases[][2] = {
        {"T(t: T(x, p), q) -> x when one_use(t) and p == inv(q)",
         "p == inv(q) is false: p = [1, 2, 0], q = [1, 2, 0]\n"},
        {"T(t: T(x, p), q) -> x when not one_use(t)",
         "not one_use(t) is false: %t has 1 user (%r)\n"},
        {"T(x, p) -> x when rank(x) < 2 or 0 in [p[0]]", "is false: rank(x) = 3, p = [1, 2, 0]\n"},
        {"T(x, p) -> x when p[0] == 0 else \"{x} moves: {why}\"", "no: %t moves: p = [1, 2, 0]\n"},
        {"T(T(x, p), inv(p)) -> x",
         "the permutation of %r is [1, 2, 0], and the rule has inv(p) = [2, 0, 1]\n"},
        {"T(x, [a, b]) -> x", "is [1, 2, 0], which has another length than [a, b]\n"},
        {"T(x, p) -> T(x, [p[3]])",
         "p[3] has no value: index 3 is out of range for p = [1, 2, 0]\n"},
        {"T(x, p) -> T(x, p[p - 1])", "index -1 is out of range"},
        {"T(x, p) -> T(x, inv(p + 1))", "[2, 3, 1] is not a permutation\n"},
        {"T(x, p) -> x when p[0] * 9223372036854775807 * 2 > 0", "it overflows\n"},
        {"T(stablehlo.abs(x), p) -> x", "its operand %t is not stablehlo.abs\n"},
        {"T(x, p) -> x when p[0] == false", "p[0] == false is false: p = [1, 2, 0]\n"},
        {"T(T(T(x, a), b), c) -> x", "%x, an operand of %t, is not a transpose\n"},
        {"stablehlo.abs(x) -> x", "it starts at stablehlo.abs, and %r is stablehlo.transpose"},
    };
    Buffer rule = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        buffer_truncate(&rule, 0);
        buffer_printf(&rule, "rule a %s", cases[i][0]);
        assert_says(buffer_text(&rule), TWO_TRANSPOSES, "why a %r", cases[i][1]);
    }
    buffer_free(&rule);
}

TEST(a_variable_that_is_used_twice_matches_one_value)
{
    const char *rule = "rule a stablehlo.maximum(x, x) -> x";
    assert_says(rule, FUNCTION(UNARY("%r", "maximum", "%x, %y")), "why a %r",
                "x would be both %x and %y");
    assert_makes(rule, FUNCTION(UNARY("%r", "maximum", "%y, %y")), "return %y");
}

TEST(the_transposes_of_a_match_share_a_dialect)
{
    assert_says(
        "rule a T(T(x, a), b) -> T(x, a[b])",
        FUNCTION(TRANSPOSE(
            "%t", "%x", "1, 2, 0") "%r = tosa.transpose %t {perms = array<i32: 1, 2, 0>} : (" CUBE
                                   ") -> " CUBE "\n"),
        "why a %r", "of different dialects");
}

TEST(a_wrong_rule_is_applied_as_written)
{
    Workbench bench = workbench_with_rules("rule a T(T(x, p), p) -> x", TWO_TRANSPOSES);
    assert_contains(workbench_run(&bench, "preview a %%r"), "different");
    workbench_run(&bench, "apply a %%r");
    assert_int_equal(workbench_try(&bench, "check"), STATUS_NO);
    workbench_close(&bench);
}

TEST(a_result_that_does_not_verify_is_taken_back)
{
    static const char module[] =
        "func.func @f(%x: tensor<2x3x4xf32>) -> tensor<3x4x2xf32> {\n"
        "%r = stablehlo.transpose %x, dims = [1, 2, 0] : (tensor<2x3x4xf32>) -> tensor<3x4x2xf32>\n"
        "return %r : tensor<3x4x2xf32>\n}\n";
    static const char *const rules[] = {
        "rule a T(x, p) -> x",
        "rule a T(x, p) -> T(x, inv(p))",
        "rule a T(x, p) -> T(x, p + 1)",
        "rule a T(x, p) -> T(T(x, [1, 0]), p)",
        "rule a T(x, p) -> stablehlo.reverse(T(x, p)) {dimensions = [7]}",
        "rule a T(x, p) -> stablehlo.reverse(T(x, p))",
        "rule a T(x, p) -> stablehlo.abs(stablehlo.reshape(x) {shape = [-5]})",
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        Workbench bench = workbench_with_rules(rules[i], module);
        assert_int_equal(workbench_try(&bench, "apply a %%r"), STATUS_NO);
        assert_contains(buffer_text(&bench.err), "would not verify");
        assert_string_equal(workbench_run(&bench, "print"), module);
        workbench_close(&bench);
    }
}

TEST(the_right_side_keeps_what_it_leaves_out_and_makes_ops_without_a_model)
{
    assert_makes(
        "rule a stablehlo.reverse(stablehlo.negate(x)) -> stablehlo.negate(stablehlo.reverse(x))",
        FUNCTION(UNARY("%n", "negate", "%x") UNARY("%r", "reverse", "%n, dims = [2]")),
        "stablehlo.reverse %x, dims = [2]");
    assert_makes("rule a stablehlo.add(x, stablehlo.negate(y)) -> stablehlo.subtract(x, y)",
                 FUNCTION(UNARY("%n", "negate", "%y") UNARY("%r", "add", "%x, %n")),
                 "%r = stablehlo.subtract %x, %y");
    assert_makes("rule a stablehlo.abs(x) -> T(stablehlo.abs(T(x, [1, 2, 0])), [2, 0, 1])",
                 FUNCTION(UNARY("%r", "abs", "%x")), "stablehlo.transpose %x, dims = [1, 2, 0]");
}

TEST(a_sharding_follows_the_result)
{
    assert_makes(
        "rule a stablehlo.abs(T(x, p)) -> T(stablehlo.abs(x), p)",
        FUNCTION(TRANSPOSE("%t", "%x", "1, 2, 0") UNARY(
            "%r", "abs", "%t {sdy.sharding = #sdy.sharding_per_value<[<@m, [{\"a\"}, {}, {}]>]>}")),
        "[{}, {\"a\"}, {}]");
}

#define REDUCE(result, operand)                                                                    \
    "%z = stablehlo.constant dense<0.0> : tensor<f32>\n" result                                    \
    " = \"stablehlo.reduce_window\"(" operand ", %z) <{window_dimensions = array<i64: 1, 1, 1>}> " \
    "({\n^bb0(%a: tensor<f32>, %b: tensor<f32>):\n"                                                \
    "%c = stablehlo.add %a, %b : tensor<f32>\nstablehlo.return %c : tensor<f32>\n}) : (" CUBE      \
    ", tensor<f32>) -> " CUBE "\n"

TEST(an_op_with_a_body_is_moved_and_never_copied)
{
    const char *rule = "rule a stablehlo.abs(T(stablehlo.reduce_window(x, z), p)) -> "
                       "stablehlo.abs(stablehlo.reduce_window(T(x, p), z))";
    assert_makes(
        rule,
        FUNCTION(REDUCE("%w", "%x") TRANSPOSE("%t", "%w", "1, 2, 0") UNARY("%r", "abs", "%t")),
        "stablehlo.return %c");
    assert_says(rule,
                FUNCTION(REDUCE("%w", "%x") TRANSPOSE("%t", "%w", "1, 2, 0")
                             UNARY("%u", "sine", "%t") UNARY("%r", "abs", "%t")),
                "why a %r", "%w would be there twice");
}

#define DEEP_RULE                                                                                  \
    "rule a stablehlo.abs(stablehlo.negate(stablehlo.negate(stablehlo.abs(x)))) -> "               \
    "stablehlo.abs(x)"
#define DEEP_MODULE                                                                                \
    FUNCTION(UNARY("%0", "abs", "%x") TRANSPOSE("%1", "%0", "0, 1, 2") UNARY("%2", "negate", "%1") \
                 UNARY("%3", "negate", "%2") UNARY("%r", "abs", "%3"))

TEST(a_deep_rule_is_found_after_a_change_at_its_deepest_op)
{
    Workbench bench = workbench_with_rules(DEEP_RULE, DEEP_MODULE);
    assert_contains(workbench_run(&bench, "preview stablehlo.identity %%1"), "enables a at %r");
    assert_contains(workbench_run(&bench, "explore"), "a at %r");
    workbench_run(&bench, "set order bottom-up");
    workbench_run(&bench, "step");
    /* The root had left the worklist, and is back without another sweep. */
    Op *queued[8];
    assert_true(driver_worklist(session_driver(bench.session), queued, COUNT_OF(queued)) > 0);
    assert_ptr_equal(queued[0], op_at(session_module(bench.session), "%r"));
    workbench_run(&bench, "run");
    assert_lacks(workbench_run(&bench, "print"), "negate");
    workbench_close(&bench);
}

TEST(explore_joins_two_steps_that_a_deep_rule_needs_both_of)
{
    Workbench bench = workbench_with_rules(
        "rule a stablehlo.add(stablehlo.negate(stablehlo.abs(x)), "
        "stablehlo.sine(stablehlo.abs(y))) -> x",
        FUNCTION(UNARY("%0", "abs", "%x") TRANSPOSE("%1", "%0", "0, 1, 2") UNARY(
            "%2", "negate", "%1") UNARY("%3", "abs", "%y") TRANSPOSE("%4", "%3", "0, 1, 2")
                     UNARY("%5", "sine", "%4") UNARY("%r", "add", "%2, %5")));
    assert_contains(workbench_run(&bench, "explore"), "a at %r");
    workbench_close(&bench);
}

TEST(a_rule_that_grows_for_ever_meets_the_budget)
{
    assert_says("rule a stablehlo.abs(x) -> stablehlo.abs(stablehlo.negate(x))",
                FUNCTION(UNARY("%r", "abs", "%x")), "run", "budget");
}

TEST(best_leaves_out_a_rule_that_nothing_has_proved)
{
    Workbench bench = workbench_with_rules("rule a T(x, p) -> x sets default", TWO_TRANSPOSES);
    workbench_run(&bench, "best");
    assert_contains(workbench_run(&bench, "print"), "dims = [2, 0, 1]");
    workbench_close(&bench);
}

TEST(a_variable_may_come_again_nearer_the_root)
{
    static const char rule[] = "rule a stablehlo.add(T(x, p), x) -> stablehlo.add(x, T(x, p))";
    assert_makes(
        rule, FUNCTION(TRANSPOSE("%t", "%x", "1, 2, 0") "%r = stablehlo.add %t, %x : " CUBE "\n"),
        "add %x, ");
    assert_says(rule,
                FUNCTION(TRANSPOSE("%t", "%x", "1, 2, 0") "%r = stablehlo.add %t, %y : " CUBE "\n"),
                "why a %r", "x would be both %y and %x");
}

TEST(rules_whose_ops_are_not_there_are_not_tried)
{
    static const char *const names[] = {"abs", "sine", "cosine", "tanh", "sqrt", "negate"};
    Buffer rules = {0};
    for (size_t i = 0; i < COUNT_OF(names) * COUNT_OF(names); i++)
        buffer_printf(&rules, "rule a%zu T(stablehlo.%s(stablehlo.%s(x)), p) -> x\n", i,
                      names[i / COUNT_OF(names)], names[i % COUNT_OF(names)]);
    Workbench bench = workbench_with_rules(
        buffer_text(&rules), FUNCTION(UNARY("%0", "tanh", "%x") UNARY("%1", "sine", "%0")
                                          TRANSPOSE("%r", "%1", "1, 2, 0")));
    workbench_run(&bench, "use a[0-9]*");
    const Patterns *tried =
        patterns_at(&bench.session->options, op_at(session_module(bench.session), "%r"));
    assert_int_equal(tried->count, 1);
    assert_string_equal(tried->at[0]->name, "a9");
    workbench_close(&bench);
    buffer_free(&rules);
}

TEST(an_edited_rule_replaces_the_old_one_and_the_steps_stay)
{
    Workbench bench = workbench_with_rules("rule a T(T(x, a), b) -> T(x, b[a])", workbench_chain);
    workbench_run(&bench, "apply a %%b");
    const char *wrong = workbench_run(&bench, "print");
    assert_true(session_load_rules(bench.session, "my.rules",
                                   SPAN("rule a T(T(x, a), b) -> T(x, a[b]) benefit 4"),
                                   &bench.err));
    assert_int_equal(options_benefit(&bench.session->options,
                                     pattern_find(bench.session->options.context, SPAN("a"), NULL)),
                     4);
    workbench_run(&bench, "undo");
    workbench_run(&bench, "apply a %%b");
    assert_contains(workbench_run(&bench, "check"), "equal");
    workbench_run(&bench, "goto 1");
    assert_string_equal(workbench_run(&bench, "print"), wrong);
    workbench_close(&bench);
}

TEST(ops_that_are_declared_after_some_steps_are_known_in_every_state)
{
    Workbench bench = workbench_open(
        FUNCTION(TRANSPOSE("%0", "%x", "0, 1, 2") "%1 = my.t %0 {to = [1, 2, 0]} : " CUBE
                                                  "\n%r = my.t %1 {to = [2, 0, 1]} : " CUBE "\n"));
    workbench_run(&bench, "use sink");
    workbench_run(&bench, "run");
    assert_true(session_load_rules(bench.session, "my.rules",
                                   SPAN("op my.t is transpose\n permutation = to"), &bench.err));
    assert_int_equal(bench.session->history.current->cost.transposes, 2);
    assert_contains(workbench_run(&bench, "settings"), "use sink\n");
    workbench_run(&bench, "undo");
    assert_int_equal(bench.session->history.current->cost.transposes, 3);
    workbench_run(&bench, "run");
    assert_contains(workbench_run(&bench, "print"), "return %x");
    workbench_close(&bench);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(why_names_the_part_that_failed_with_its_values),
        cmocka_unit_test(a_variable_that_is_used_twice_matches_one_value),
        cmocka_unit_test(the_transposes_of_a_match_share_a_dialect),
        cmocka_unit_test(a_wrong_rule_is_applied_as_written),
        cmocka_unit_test(a_result_that_does_not_verify_is_taken_back),
        cmocka_unit_test(the_right_side_keeps_what_it_leaves_out_and_makes_ops_without_a_model),
        cmocka_unit_test(a_sharding_follows_the_result),
        cmocka_unit_test(an_op_with_a_body_is_moved_and_never_copied),
        cmocka_unit_test(a_deep_rule_is_found_after_a_change_at_its_deepest_op),
        cmocka_unit_test(explore_joins_two_steps_that_a_deep_rule_needs_both_of),
        cmocka_unit_test(a_rule_that_grows_for_ever_meets_the_budget),
        cmocka_unit_test(best_leaves_out_a_rule_that_nothing_has_proved),
        cmocka_unit_test(a_variable_may_come_again_nearer_the_root),
        cmocka_unit_test(rules_whose_ops_are_not_there_are_not_tried),
        cmocka_unit_test(an_edited_rule_replaces_the_old_one_and_the_steps_stay),
        cmocka_unit_test(ops_that_are_declared_after_some_steps_are_known_in_every_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
