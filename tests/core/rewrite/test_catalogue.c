/* What holds for every pattern, and for lists of them. */
#include "core/analysis/cost.h"
#include "core/rewrite/example.h"
#include "tests/support/rewriting.h"

TEST(every_pattern_rewrites_its_example_and_can_be_undone)
{
    const RewriteOptions options = rewrite_options_default(test_context());
    for (size_t i = 0; i < test_context()->patterns.count; i++) {
        const Pattern *pattern = test_context()->patterns.at[i];
        Buffer example = {0};
        Buffer reason = {0};
        pattern_example(&example, test_context(), pattern);
        Module *module = open_cleanly(buffer_text(&example));
        Change change;
        if (!pattern_apply(pattern, op_at(module, "%r"), &options, &change, &reason))
            fail_msg("%s: %s", pattern->name, buffer_text(&reason));
        assert_string_not_equal(text_of(module), buffer_text(&example));
        module_free(open_cleanly(text_of(module)));
        if (pattern->sets & SET_DEFAULT)
            assert_true(cost_of_change(&change).transposes <= 0);
        change_discard(module, &change);
        assert_string_equal(text_of(module), buffer_text(&example));
        module_free(module);
        buffer_free(&example);
    }
}

TEST(every_refusal_has_a_reason_of_one_line)
{
    const RewriteOptions options = rewrite_options_default(test_context());
    Buffer text = {0};
    for (size_t i = 0; i < test_context()->patterns.count; i++) {
        buffer_truncate(&text, 0);
        pattern_example(&text, test_context(), test_context()->patterns.at[i]);
        Module *module = open_cleanly(buffer_text(&text));
        FOR_EACH_OP_UNDER (op, module->root)
            for (size_t k = 0; k < test_context()->patterns.count; k++) {
                buffer_truncate(&text, 0);
                const Verdict verdict =
                    pattern_match(test_context()->patterns.at[k], op, &options, &text);
                assert_int_equal(verdict,
                                 pattern_match(test_context()->patterns.at[k], op, &options, NULL));
                assert_int_equal(text.length == 0, verdict == VERDICT_MATCHED);
                assert_lacks(buffer_text(&text), "\n");
            }
        module_free(module);
    }
    buffer_free(&text);
}

TEST(names_are_unique_and_sink_and_hoist_include_default)
{
    for (size_t i = 0; i < test_context()->patterns.count; i++) {
        const Pattern *pattern = test_context()->patterns.at[i];
        assert_ptr_equal(pattern_named(pattern->name), pattern);
        if (pattern->sets & SET_DEFAULT)
            assert_int_equal(pattern->sets & (SET_SINK | SET_HOIST), SET_SINK | SET_HOIST);
    }
}

TEST(a_row_for_a_written_rule_says_what_the_rule_does)
{
    Context *unread = context_create_unread();
    assert_int_equal(unread->patterns.count, test_context()->patterns.count);
    for (size_t i = 0; i < unread->patterns.count; i++) {
        const Pattern *row = unread->patterns.at[i], *read = test_context()->patterns.at[i];
        assert_non_null(read->rule->formula);
        assert_int_equal(row->rule->depth, read->rule->depth);
        assert_int_equal(row->root, read->root);
    }
    context_free(unread);
}

static void assert_choice(const char *list, const char *printed)
{
    const RewriteOptions options = options_with(list);
    Buffer text = {0};
    options_print_choice(&text, &options);
    assert_string_equal(buffer_text(&text), printed);
    assert_ptr_equal(options_with(printed).choice, options.choice);
    buffer_free(&text);
}

TEST(a_list_takes_names_sets_and_globs)
{
    assert_choice("none", "none");
    assert_choice("*", "all");
    assert_choice("default, sink", "sink");
    assert_choice("stablehlo.conv-sink,default", "default,stablehlo.conv-sink");
    assert_choice("tosa.to-*", "tosa.to-reshape,tosa.to-reshape-eager");
}

TEST(an_unknown_name_gets_the_nearest_and_changes_nothing)
{
    RewriteOptions options = rewrite_options_default(test_context());
    Buffer error = {0};
    assert_false(options_choose(&options, SPAN("all,tosa.compse"), &error));
    assert_contains(buffer_text(&error), "did you mean tosa.compose");
    assert_ptr_equal(options.choice, options_with("default").choice);
    assert_false(options_choose(&options, SPAN(" , "), &error));
    buffer_free(&error);
}

TEST(benefits_order_patterns_but_not_folds)
{
    RewriteOptions options =
        options_with("any.erase-dead,tosa.identity,tosa.compose,tosa.to-reshape");
    options_set_benefit(&options, pattern_named("tosa.to-reshape"), 9);
    const Pattern *const *ordered = options.choice->ordered.at;
    assert_int_equal(options.choice->ordered.count, 4);
    assert_string_equal(ordered[0]->name, "any.erase-dead");
    assert_string_equal(ordered[1]->name, "tosa.identity");
    assert_string_equal(ordered[2]->name, "tosa.to-reshape");
    assert_string_equal(ordered[3]->name, "tosa.compose");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pattern_rewrites_its_example_and_can_be_undone),
        cmocka_unit_test(every_refusal_has_a_reason_of_one_line),
        cmocka_unit_test(names_are_unique_and_sink_and_hoist_include_default),
        cmocka_unit_test(a_row_for_a_written_rule_says_what_the_rule_does),
        cmocka_unit_test(a_list_takes_names_sets_and_globs),
        cmocka_unit_test(an_unknown_name_gets_the_nearest_and_changes_nothing),
        cmocka_unit_test(benefits_order_patterns_but_not_folds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
