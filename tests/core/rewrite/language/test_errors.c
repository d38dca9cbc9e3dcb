/* Rule files that must not load, and ones that only look odd. */
#include "core/session/rule_files.h"
#include "tests/support/testing.h"
#include "tests/support/written_rules.h"

TEST(each_fault_has_its_place_and_its_cause)
{
    static const char *const cases[][2] = {
        {"rule a T(x, p) -> T(y, p)", "1:21: error: the variable 'y' is not bound"},
        {"rule a T(x, p) -> x when q == p", "1:26: error: the variable 'q' is not bound"},
        {"rule a T(x, p) -> x when p == p else \"{q}\"", "1:40: error: the variable 'q'"},
        {"rule a stablehlo.negat(x) -> x",
         "1:8: error: no op is named 'stablehlo.negat'; did you mean stablehlo.negate"},
        {"rule a stablehlo.reverse(x) {dimension = d} -> x",
         "1:30: error: no field of stablehlo.reverse is named 'dimension'; did you mean "
         "dimensions"},
        {"rule a T(x, p) -> T(x, invv(p))",
         "1:24: error: no function is named 'invv'; did you mean inv"},
        {"rule a stablehlo.concatenate(T(x, p)) -> stablehlo.concatenate(x) {dimension = p}",
         "1:80: error: p is a list, and an integer belongs here"},
        {"rule a stablehlo.concatenate(x) {dimension = [d]} -> x",
         "[d] is a list, and an integer belongs here"},
        {"rule a T(x, p) -> T(x, p[0])", "p[0] is an integer, and a list belongs here"},
        {"rule a T(x, p) -> T(p, p)", "p is a list, and an op's operand or result belongs here"},
        {"rule a T(x, x) -> x", "x is an op's operand or result, and a list belongs here"},
        {"rule a T(x, p) -> x when p", "p is a list, and a condition belongs here"},
        {"rule a T(x, p) -> x when p < 2", "p is a list, and an integer belongs here"},
        {"rule a T(x, p) -> T(x, inv(p, p))", "inv takes 1 argument, not 2"},
        {"rule a stablehlo.add(x) -> x", "stablehlo.add takes 2 operands, not 1"},
        {"rule a stablehlo.reverse(x) {dimensions = d, dimensions = e} -> x", "given twice"},
        {"rule a x -> x", "a left side is an op"},
        {"rule a t: T(x, p) -> T(t, p)", "'t' is the op that the right side replaces"},
        {"rule a stablehlo.abs(x) -> stablehlo.abs(x, ...)", "'...' needs"},
        {"rule a T(x, p) x", "expected '->', not 'x'"},
        {"rule a T(x, p) ->\n",
         "1:18: error: expected an op or a variable, but the entry ends here"},
        {"rule a T(x, p) -> x\n  wen p == p",
         "2:3: error: no clause of a rule is named 'wen'; did you mean when"},
        {"rule a T(x, p) -> x benefit 70000", "a benefit is from 0 to 65534"},
        {"rule a T(x, p) -> x sets all", "no set is named 'all'"},
        {"rule a T(x, p) -> x dialect tossa", "did you mean tosa"},
        {"rule\n T(x, p) -> x", "expected the rule's name"},
        {"rule a/../b T(x, p) -> x", "a rule's name has"},
        {"rule sink T(x, p) -> x", "the name of a set"},
        {"rule tosa.compose T(x, p) -> x", "is built in"},
        {"rule a T(x, p) -> x\nrule a T(x, p) -> x",
         "2:6: error: a pattern is named 'a' already, in my.rules"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *error = load_error(span_of(cases[i][0]));
        assert_contains(error, cases[i][1]);
        assert_contains(error, "^");
    }
}

TEST(nesting_of_any_sort_stops_at_the_limit)
{
    static const char *const cases[][2] = {{"rule a ", "T("},
                                           {"rule a T(x, p) -> x when ", "not "},
                                           {"rule a T(x, p) -> x when ", "("},
                                           {"rule a T(x, p) -> x when 1", " + 1"},
                                           {"rule a T(x, p) -> T(x, p", "[p]"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Buffer text = {0};
        buffer_add_text(&text, cases[i][0]);
        for (int k = 0; k < 100000; k++)
            buffer_add_text(&text, cases[i][1]);
        assert_contains(load_error(buffer_span(&text)), "nested more than 64 deep");
        buffer_free(&text);
    }
}

TEST(a_file_saved_on_windows_loads_as_a_clean_one)
{
    Workbench bench = workbench_with_rules(
        "\xEF\xBB\xBFrule my.a # caf\xC3\xA9\r\n\tT(T(x, a), b) # inner first\r\n\r\n"
        "# at the margin\r\n\t-> T(x, a[b])\r\n\tbenefit 3\r\n",
        workbench_chain);
    assert_contains(workbench_run(&bench, "help my.a"),
                    "formula:       T(T(x, a), b) -> T(x, a[b])\n");
    assert_contains(workbench_run(&bench, "matches"), "my.a %b");
    workbench_close(&bench);
}

TEST(a_failed_load_leaves_the_session_as_it_was)
{
    Workbench bench =
        workbench_with_rules("rule my.a T(T(x, a), b) -> T(x, a[b])", workbench_chain);
    const char *before = workbench_snapshot(&bench);
    assert_false(session_load_rules(
        bench.session, "my.rules",
        SPAN("op my.t is elementwise\nrule my.b T(x, p) -> x\nrule my.a T(x, p) -> y"),
        &bench.err));
    assert_string_equal(workbench_snapshot(&bench), before);
    assert_int_equal(workbench_try(&bench, "enable my.b"), STATUS_BAD_INPUT);
    workbench_run(&bench, "apply my.a %%b");
    workbench_close(&bench);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_has_its_place_and_its_cause),
        cmocka_unit_test(nesting_of_any_sort_stops_at_the_limit),
        cmocka_unit_test(a_file_saved_on_windows_loads_as_a_clean_one),
        cmocka_unit_test(a_failed_load_leaves_the_session_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
