#include "core/analysis/compare.h"
#include "tests/support/rewriting.h"
#include "tests/support/specimen.h"

#define T "tensor<3x3x3xf32>"
#define NAMED(name, body)                                                                          \
    "func.func " name "(%x: " T ", %y: " T ") -> " T " {\n" body "return %r : " T "\n}\n"
#define F(body) NAMED("@f", body)
#define TURN(name, operand, axes)                                                                  \
    name " = tosa.transpose " operand " {perms = array<i32: " axes ">} : (" T ") -> " T "\n"
#define UNARY(name, op, operand) name " = " op " " operand " : (" T ") -> " T "\n"
#define BINARY(name, op, operands) name " = " op " " operands " : (" T ", " T ") -> " T "\n"
#define CHAIN TURN("%a", "%x", "1, 2, 0") TURN("%b", "%a", "1, 0, 2")

/* The report is valid until the next call. */
static const char *compared(const char *before_text, const char *after_text, CheckAnswer answer)
{
    static Buffer out;
    buffer_truncate(&out, 0);
    Module *before = open_cleanly(before_text), *after = open_cleanly(after_text);
    const RewriteOptions steps = options_with("all");
    if (compare_report(&out, before, after, &steps, NULL) != answer)
        fail_msg("expected %s:\n%s", check_answer_name(answer), buffer_text(&out));
    assert_prints(before, before_text);
    module_free(before);
    module_free(after);
    return buffer_text(&out);
}

TEST(names_and_the_order_of_independent_ops_make_no_difference)
{
    assert_string_equal(
        compared(F(UNARY("%a", "tosa.abs", "%x") UNARY("%b", "tosa.exp", "%y")
                       BINARY("%r", "tosa.sub", "%a, %b")),
                 "module {\n" F(UNARY("%1", "tosa.exp", "%y") UNARY("%2", "tosa.abs", "%x")
                                    BINARY("%r", "tosa.sub", "%2, %1")) "}\n",
                 CHECK_EQUAL),
        "@f: equal: the same ops\nequal: transposes 0 -> 0, transposed bytes 0 B -> 0 B\n");
}

TEST(the_diff_holds_only_what_changed_and_the_steps_are_named)
{
    const char *report = compared(
        F(CHAIN UNARY("%c", "tosa.abs", "%b") UNARY("%r", "tosa.exp", "%c")),
        F(TURN("%0", "%x", "2, 1, 0") UNARY("%1", "tosa.abs", "%0") UNARY("%r", "tosa.exp", "%1")),
        CHECK_EQUAL);
    assert_contains(report, "transposes 2 -> 1, transposed bytes 216 B -> 108 B\n"
                            "  this pass did tosa.compose at %b\n- %a = tosa.transpose");
    assert_contains(report, "\n+ %0 = tosa.transpose");
    assert_lacks(report, "tosa.abs");
    assert_lacks(report, "tosa.exp");
}

TEST(steps_that_no_set_takes_are_found_by_search)
{
    const char *report = compared(F(TURN("%a", "%x", "1, 2, 0") UNARY("%b", "tosa.abs", "%a") UNARY(
                                      "%c", "tosa.exp", "%b") UNARY("%r", "tosa.log", "%c")),
                                  F(UNARY("%0", "tosa.abs", "%x") UNARY("%1", "tosa.exp", "%0")
                                        TURN("%2", "%1", "1, 2, 0") UNARY("%r", "tosa.log", "%2")),
                                  CHECK_EQUAL);
    assert_contains(report, "did tosa.sink-elementwise at %b, then tosa.sink-elementwise at %c\n");
}

TEST(a_change_outside_the_catalogue_names_no_steps)
{
    assert_contains(compared(F(BINARY("%r", "tosa.add", "%x, %y")),
                             F(BINARY("%r", "tosa.add", "%y, %x")), CHECK_EQUAL),
                    "no catalogue steps that do this were found\n- %r = tosa.add %x, %y");
}

TEST(a_difference_is_traced_to_its_first_op_and_reconciled)
{
#define TAIL BINARY("%c", "tosa.sub", "%b, %y") UNARY("%r", "tosa.exp", "%c")
    const char *report =
        compared(F(CHAIN TAIL), F(TURN("%b", "%x", "0, 2, 1") TAIL), CHECK_DIFFERENT);
    assert_contains(report, "@f: different: %r[0, 0, 1] was ");
    assert_contains(report,
                    "they part at %b (tosa.transpose) before and %b (tosa.transpose) after; "
                    "%b is the new %b transposed by [1, 2, 0]\n");
}

TEST(a_wrong_callee_makes_its_caller_different)
{
#define CALLER F("%r = call @g(%x, %y) : (" T ", " T ") -> " T "\n")
    assert_contains(compared(CALLER NAMED("private @g", TURN("%r", "%x", "1, 2, 0")),
                             CALLER NAMED("private @g", TURN("%r", "%x", "2, 0, 1")),
                             CHECK_DIFFERENT),
                    "they part at @g/%r");
    assert_contains(compared(CALLER NAMED("private @g", TURN("%r", "%x", "1, 2, 0")),
                             F(TURN("%r", "%x", "1, 2, 0")), CHECK_EQUAL),
                    "@g: private, and only there before");
}

#define UNKNOWN(attributes) "%r = \"my.op\"(%b) {" attributes "} : (" T ") -> " T "\n"

TEST(an_unknown_op_on_equal_inputs_is_equal_however_it_is_printed)
{
    compared(F(CHAIN UNKNOWN("z = 0.5 : f32, a = 1 : i64")),
             F(TURN("%b", "%x", "2, 1, 0") UNKNOWN("a = 1, z = 5.000000e-01 : f32")), CHECK_EQUAL);
}

TEST(an_unknown_op_on_other_inputs_or_with_other_attributes_is_not_checked)
{
    assert_contains(compared(F(CHAIN UNKNOWN("a = 1")),
                             F(TURN("%b", "%x", "0, 2, 1") UNKNOWN("a = 1")), CHECK_NOT_CHECKED),
                    "my.op (%r) is unknown");
    compared(F(CHAIN UNKNOWN("a = [1, 2]")), F(CHAIN UNKNOWN("a = [2, 1]")), CHECK_NOT_CHECKED);
}

TEST(a_function_without_a_partner_is_not_checked)
{
    assert_contains(
        compared(F(CHAIN UNKNOWN("")), NAMED("@g", CHAIN UNKNOWN("")), CHECK_NOT_CHECKED),
        "@f: not checked: it is only there before");
    assert_contains(
        compared(F(CHAIN UNKNOWN("")), "func.func @f() {\nreturn\n}\n", CHECK_NOT_CHECKED),
        "it took 2 arguments and now takes 0");
}

#define ABS_IN(name) "module " name " {\n" F(UNARY("%r", "tosa.abs", "%x")) "}\n"
#define EXP_IN(name) "module " name " {\n" F(UNARY("%r", "tosa.exp", "%x")) "}\n"

TEST(functions_of_one_name_pair_by_their_modules_or_not_at_all)
{
    compared(ABS_IN("@a") EXP_IN("@b"), EXP_IN("@b") ABS_IN("@a"), CHECK_EQUAL);
    compared(ABS_IN("@a") EXP_IN("@b"), ABS_IN("@b") EXP_IN("@a"), CHECK_DIFFERENT);
    compared(ABS_IN("@a") EXP_IN("@b"), EXP_IN("@b"), CHECK_NOT_CHECKED);
    compared(ABS_IN("") EXP_IN(""), EXP_IN(""), CHECK_NOT_CHECKED);
    compared(ABS_IN("") EXP_IN(""), ABS_IN("@a") EXP_IN("@b"), CHECK_EQUAL);
}

TEST(a_write_to_a_buffer_is_a_result)
{
#define M "memref<2x2xf32>"
#define COPY(axes)                                                                                 \
    "func.func @f(%a: " M ", %b: " M ") {\nlinalg.transpose ins(%a : " M ") outs(%b : " M          \
    ") permutation = [" axes "]\nreturn\n}\n"
    assert_contains(compared(COPY("0, 1"), COPY("1, 0"), CHECK_DIFFERENT), "%b[0, 1] was");
}

TEST(the_data_of_a_resource_counts)
{
#define BLOB(data)                                                                                 \
    "%r = arith.constant dense_resource<w> : tensor<2xi8>\n{-# dialect_resources: { builtin: { "   \
    "w: \"0x01000000" data "\" } } #-}\n"
    assert_contains(compared(BLOB("0102"), BLOB("0201"), CHECK_DIFFERENT),
                    "%r[0] was 1 and is now 2");
}

TEST(the_outputs_of_fragments_pair_up_by_name)
{
    compared(CHAIN UNARY("%c", "tosa.abs", "%y"),
             UNARY("%c", "tosa.abs", "%y") TURN("%b", "%x", "2, 1, 0"), CHECK_EQUAL);
}

TEST(a_missing_fill_with_zeros_is_different)
{
#define EMPTY(name) name " = tensor.empty() : " T "\n"
    compared(
        F(EMPTY("%e") "%z = arith.constant 0.0 : f32\n%r = linalg.fill ins(%z : f32) outs(%e : " T
                      ") -> " T "\n"),
        F(EMPTY("%r")), CHECK_DIFFERENT);
}

TEST(a_program_that_reads_out_of_bounds_against_its_promise_shows_nothing)
{
#define READ(body) "%i = arith.constant 1 : index\n%p = arith.constant 0.0 : f32\n%r = " body "\n"
    compared(
        READ("vector.transfer_read %x[%i], %p {in_bounds = [true]} : tensor<2xf32>, vector<2xf32>"),
        READ("vector.transfer_read %x[%i], %p : tensor<2xf32>, vector<2xf32>"), CHECK_NOT_CHECKED);
}

TEST(merging_equal_ops_needs_no_run_however_large_they_are)
{
#define VAST "tensor<99999x99999xf32>"
#define NEGATED(name) name " = stablehlo.negate %x : " VAST "\n"
    assert_contains(compared(NEGATED("%a") NEGATED("%b") "%r = stablehlo.add %a, %b : " VAST "\n",
                             NEGATED("%a") "%r = stablehlo.add %a, %a : " VAST "\n", CHECK_EQUAL),
                    "equal: the same ops\n");
}

TEST(a_wrong_transpose_ahead_of_a_changed_op_is_named)
{
    assert_contains(compared(F(TURN("%a", "%x", "1, 2, 0") BINARY("%r", "tosa.sub", "%a, %y")),
                             F(TURN("%t", "%x", "2, 0, 1") BINARY("%r", "tosa.add", "%t, %y")),
                             CHECK_DIFFERENT),
                    "they part at %a (tosa.transpose) before and %t (tosa.transpose) after");
}

TEST(the_op_under_a_mask_counts_though_nothing_names_its_result)
{
#define MASKED(axis)                                                                               \
    "%r = vector.mask %on { vector.multi_reduction <add>, %v, %s [" axis                           \
    "] : vector<2x2xi32> to vector<2xi32> } : vector<2x2xi1> -> vector<2xi32>\n"
#define G(body)                                                                                    \
    "func.func @g(%on: vector<2x2xi1>, %v: vector<2x2xi32>, %s: vector<2xi32>) -> vector<2xi32> "  \
    "{\n" body "return %r : vector<2xi32>\n}\n"
    compared(G(MASKED("0")), G(MASKED("1")), CHECK_DIFFERENT);
}

TEST(results_that_hold_only_nans_show_nothing)
{
#define NANS "%n = arith.constant dense<0x7FC00000> : " T "\n"
    assert_contains(compared(F(NANS BINARY("%r", "tosa.add", "%x, %n")),
                             F(NANS BINARY("%r", "tosa.add", "%y, %n")), CHECK_NOT_CHECKED),
                    "no finite number");
}

TEST(random_modules_equal_what_each_set_makes_of_them_by_steps_that_are_found)
{
    static const char *const sets[] = {"default", "sink", "hoist"};
    for (int seed = 0; seed < 120; seed++) {
        Buffer text = {0};
        specimen_print(&text, seed % SPECIMEN_DIALECTS, seed, false);
        char *after = memory_string(rewritten(buffer_text(&text), sets[seed % COUNT_OF(sets)]));
        assert_lacks(compared(buffer_text(&text), after, CHECK_EQUAL), "no catalogue steps");
        free(after);
        buffer_free(&text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_and_the_order_of_independent_ops_make_no_difference),
        cmocka_unit_test(the_diff_holds_only_what_changed_and_the_steps_are_named),
        cmocka_unit_test(steps_that_no_set_takes_are_found_by_search),
        cmocka_unit_test(a_change_outside_the_catalogue_names_no_steps),
        cmocka_unit_test(a_difference_is_traced_to_its_first_op_and_reconciled),
        cmocka_unit_test(a_wrong_callee_makes_its_caller_different),
        cmocka_unit_test(an_unknown_op_on_equal_inputs_is_equal_however_it_is_printed),
        cmocka_unit_test(an_unknown_op_on_other_inputs_or_with_other_attributes_is_not_checked),
        cmocka_unit_test(a_function_without_a_partner_is_not_checked),
        cmocka_unit_test(functions_of_one_name_pair_by_their_modules_or_not_at_all),
        cmocka_unit_test(a_write_to_a_buffer_is_a_result),
        cmocka_unit_test(the_data_of_a_resource_counts),
        cmocka_unit_test(the_outputs_of_fragments_pair_up_by_name),
        cmocka_unit_test(a_missing_fill_with_zeros_is_different),
        cmocka_unit_test(a_program_that_reads_out_of_bounds_against_its_promise_shows_nothing),
        cmocka_unit_test(merging_equal_ops_needs_no_run_however_large_they_are),
        cmocka_unit_test(a_wrong_transpose_ahead_of_a_changed_op_is_named),
        cmocka_unit_test(the_op_under_a_mask_counts_though_nothing_names_its_result),
        cmocka_unit_test(results_that_hold_only_nans_show_nothing),
        cmocka_unit_test(random_modules_equal_what_each_set_makes_of_them_by_steps_that_are_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
