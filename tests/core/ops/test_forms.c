/* An op that reads like a valid one is still held to its own operands. */
#include "tests/support/rewriting.h"

#define T "tensor<2x3xf32>"
#define U "tensor<3x2xf32>"
#define TURN(name, operand)                                                                        \
    name " = stablehlo.transpose " operand ", dims = [1, 0] : (" T ") -> " U "\n"
#define TURN_BY(name, axes)                                                                        \
    name " = tosa.transpose %x, " axes " : (" T ", tensor<2xi32>) -> " U "\n"
#define END "%end = my.end\n"

TEST(ops_of_one_form_get_the_same_description)
{
    Module *module = open_cleanly("%x = my.make : " T "\n" TURN("%a", "%x") TURN("%b", "%x")
                                      TURN("%c", "%x") END);
    const Op *first = op_at(module, "%a"), *last = op_at(module, "%c");
    assert_true(last->is_verified && last->form == first->form);
    assert_ptr_equal(last->def, first->def);
    assert_ptr_equal(last->permutation, first->permutation);
    assert_ptr_equal(last->results[0].type, first->results[0].type);
    module_free(module);
}

TEST(an_operand_of_another_type_is_a_fault)
{
    assert_fault(TURN("%a", "%x") TURN("%b", "%x") TURN("%c", "%a") END, "%c: %a is written as " T);
}

TEST(an_operand_without_a_type_gets_one)
{
    Module *module = open_cleanly(TURN("%a", "%x") TURN("%b", "%y") END);
    assert_non_null(op_operand_type(op_at(module, "%b"), 0));
    module_free(module);
}

TEST(each_of_several_faulty_ops_is_reported)
{
    assert_fault("%a = stablehlo.transpose %x, dims = [0, 0] : (" T ") -> " U "\n"
                 "%b = stablehlo.transpose %x, dims = [0, 0] : (" T ") -> " U "\n" END,
                 "%b: [0, 0] is not a permutation");
}

TEST(a_field_in_a_constant_is_read_for_each_op)
{
    assert_fault("%p = arith.constant dense<[1, 0]> : tensor<2xi32>\n"
                 "%q = arith.constant dense<[0, 1]> : tensor<2xi32>\n" TURN_BY("%a", "%unknown")
                     TURN_BY("%b", "%p") TURN_BY("%c", "%q") END,
                 "%c: ");
}

TEST(new_ops_that_differ_only_in_a_field_keep_their_own)
{
#define CUBE(name, operand, axes)                                                                  \
    name " = vector.transpose " operand ", " axes " : vector<2x2x2xf32> to vector<2x2x2xf32>\n"
    assert_string_equal(rewritten(CUBE("%a", "%x", "[1, 2, 0]") CUBE("%b", "%a", "[1, 2, 0]")
                                      CUBE("%c", "%b", "[0, 2, 1]") CUBE("%d", "%c", "[1, 2, 0]"),
                                  "vector.compose"),
                        CUBE("%d", "%x", "[1, 0, 2]"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ops_of_one_form_get_the_same_description),
        cmocka_unit_test(an_operand_of_another_type_is_a_fault),
        cmocka_unit_test(an_operand_without_a_type_gets_one),
        cmocka_unit_test(each_of_several_faulty_ops_is_reported),
        cmocka_unit_test(a_field_in_a_constant_is_read_for_each_op),
        cmocka_unit_test(new_ops_that_differ_only_in_a_field_keep_their_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
