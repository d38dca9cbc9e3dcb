/* Addresses, fresh names, use counts and the journal. */
#include "core/ir/address.h"
#include "core/ir/journal.h"
#include "core/ir/names.h"
#include "core/ir/use_counts.h"
#include "tests/support/reading.h"

TEST(a_name_that_is_defined_twice_is_a_fault)
{
    assert_fault("%a = my.make\n"
                 "%a = my.make",
                 "2:1: error: %a: its name is already defined");
}

static const char two_functions[] = "func.func @f(%on: i1) {\n"
                                    "  scf.if %on { %v = my.left } else { %v = my.right }\n"
                                    "  %w:2 = my.pair\n"
                                    "  my.log %w#1, %on\n"
                                    "  return\n"
                                    "}\n"
                                    "func.func @\"a/b\"() {\n"
                                    "  %v = my.make\n"
                                    "  return\n"
                                    "}\n";

TEST(every_op_has_an_address_that_finds_it)
{
    Module *module = open_cleanly(two_functions);
    Buffer all = {0};
    FOR_EACH_OP_UNDER (op, module->root) {
        const size_t start = all.length;
        address_print(&all, op);
        assert_ptr_equal(op_at(module, buffer_text(&all) + start), op);
        buffer_add_char(&all, ' ');
    }
    assert_string_equal(buffer_text(&all), "@f @f/scf.if @f/%v~1 @f/%v~2 @f/%w @f/my.log @f/return "
                                           "@\"a/b\" @\"a/b\"/%v @\"a/b\"/return ");
    buffer_free(&all);
    module_free(module);
}

TEST(an_address_that_finds_no_one_op_says_why)
{
    static const char *const cases[][2] = {{"%v", "names 3 ops: @f/%v~1, @f/%v~2, @\"a/b\"/%v"},
                                           {"%on", "it is an argument"},
                                           {"@g/%v", "no function @g"},
                                           {"@f/my.lag", "my.log"}};
    Module *module = open_cleanly(two_functions);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Buffer error = {0};
        assert_null(address_find(module, span_of(cases[i][0]), NULL, &error));
        assert_contains(buffer_text(&error), cases[i][1]);
        buffer_free(&error);
    }
    module_free(module);
}

TEST(a_fresh_name_avoids_nested_regions_and_functions)
{
    Module *module = open_cleanly("%top = my.make\nmy.later { %inner = my.make }\n"
                                  "func.func @f(%argument: i8) { return }\n");
    const Scope *top = module->scopes.at[0];
    assert_false(name_is_free(top, SPAN("%inner")));
    assert_false(name_is_free(top, SPAN("%argument")));
    assert_false(name_is_free(module->scopes.at[1], SPAN("%top")));
    assert_true(name_is_free(top, SPAN("%other")));
    module_free(module);
}

TEST(use_counts_list_results_and_arguments)
{
    Module *module = open_cleanly(two_functions);
    Buffer lines = {0};
    use_counts_print(&lines, op_at(module, "@f"));
    use_counts_print(&lines, op_at(module, "%w"));
    assert_string_equal(buffer_text(&lines), "@f func.func; arguments %on (2)\n"
                                             "@f/%w my.pair; results %w#0 (0), %w#1 (1)\n");
    buffer_free(&lines);
    module_free(module);
}

/* Replaces %old by the last result of %new, erases it, and takes that back and makes it again. */
static void assert_replaces(const char *before, const char *after)
{
    Module *module = open_cleanly(before);
    Op *old = op_at(module, "%old");
    const Op *kept = op_at(module, "%new");
    VEC(const Use *) order = {0};
    FOR_EACH_USE (use, old->results)
        VEC_PUSH(order, use);

    Journal journal = {0};
    journal_begin(&journal, module);
    journal_replace(&journal, old->results, &kept->results[kept->result_count - 1]);
    journal_erase(&journal, old);
    const Change change = journal_commit(&journal);
    assert_prints(module, after);

    change_undo(&change);
    assert_prints(module, before);
    const Use *use = old->results->uses;
    for (size_t i = 0; i < order.count; i++, use = use->next)
        assert_ptr_equal(use, order.at[i]);
    change_redo(&change);
    assert_prints(module, after);
    VEC_FREE(order);
    VEC_FREE(journal.edits);
    module_free(module);
}

TEST(a_replaced_value_is_renamed_in_opaque_text_and_nowhere_else)
{
    assert_replaces(
        "%new:2 = my.pair\n%old = my.make { my.log %new }\n"
        "my.use [%old + 1] {s = \"%old\"} { my.log %old, %older } %old // %old\n",
        "%new:2 = my.pair\n"
        "my.use [%new#1 + 1] {s = \"%old\"} { my.log %new#1, %older } %new#1 // %old\n");
}

TEST(the_operands_of_a_paired_reduce_are_renamed_in_their_places)
{
#define REDUCE(value)                                                                              \
    "%r:2 = stablehlo.reduce(%x init: " value "), (%y init: " value ") across dimensions = [0] : " \
    "(tensor<4xi8>, tensor<4xi8>, tensor<i8>, tensor<i8>) -> (tensor<i8>, tensor<i8>)\n"           \
    "reducer(%a: tensor<i8>, %b: tensor<i8>) (%c: tensor<i8>, %d: tensor<i8>) {\n"                 \
    "  stablehlo.return %a, %c : tensor<i8>, tensor<i8>\n}\n"
    assert_replaces("%new = my.make\n%old = my.make\n" REDUCE("%old"),
                    "%new = my.make\n" REDUCE("%new"));
}

TEST(erasing_an_op_that_shares_a_line_keeps_the_line_end)
{
    assert_replaces("%new = my.make %old = my.make\r\nmy.log %old\r\n",
                    "%new = my.make\r\nmy.log %new\r\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_that_is_defined_twice_is_a_fault),
        cmocka_unit_test(every_op_has_an_address_that_finds_it),
        cmocka_unit_test(an_address_that_finds_no_one_op_says_why),
        cmocka_unit_test(a_fresh_name_avoids_nested_regions_and_functions),
        cmocka_unit_test(use_counts_list_results_and_arguments),
        cmocka_unit_test(a_replaced_value_is_renamed_in_opaque_text_and_nowhere_else),
        cmocka_unit_test(the_operands_of_a_paired_reduce_are_renamed_in_their_places),
        cmocka_unit_test(erasing_an_op_that_shares_a_line_keeps_the_line_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
