#include "core/text/type_reader.h"
#include "tests/support/reading.h"

TEST(an_opaque_op_takes_its_type_from_a_typed_user)
{
    assert_valid("%on = my.less %a, %b : f32\n"
                 "%no = arith.xori %on, %on : i1");
    assert_valid("%on = arith.constant true\n"
                 "%no = arith.xori %on, %on : i1");
}

static const char aliases[] = "!Half = f16\n!Tile = tensor<4x5x!Half>\n"
                              "!Q = !quant.uniform<u8<1:255>:f32:0, {0.1:3, 0.2:3}>\n";

static const Type *read_in(const Module *module, const char *spelling)
{
    return type_read(module->scopes.at[0], span_of(spelling));
}

TEST(shapes_are_not_taken_for_hex_or_words)
{
    static const char *const cases[][3] = {
        {"tensor<0x4xi8>", "0x4", "i8"},
        {"tensor<3 x ? x bf16>", "3x?", "bf16"},
        {"tensor<5xindex>", "5", "index"},
        {"tensor<*xcomplex<f32>>", "*", "complex<f32>"},
        {"vector<[8]x3xi1>", "[8]x3", "i1"},
        {"tensor<f64>", "scalar", "f64"},
        {"memref<2xvector<4xi8>, 3>", "2", "vector<4xi8>"},
        {"!Tile", "4x5", "f16"},
    };
    Module *module = open_cleanly(aliases);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Type *type = read_in(module, cases[i][0]);
        Buffer shape = {0};
        type_print_shape(&shape, type);
        assert_string_equal(buffer_text(&shape), cases[i][1]);
        assert_string_equal(type->element->canonical->spelling.data, cases[i][2]);
        buffer_free(&shape);
    }
    module_free(module);
}

TEST(aliases_and_spaces_make_no_other_type)
{
    Module *module = open_cleanly(aliases);
    const Type *tile = read_in(module, "!Tile");
    assert_true(type_equal(tile, read_in(module, "tensor< 4 x 5 x f16 >")));
    assert_false(type_equal(tile, read_in(module, "tensor<5x4xf16>")));
    assert_false(type_equal(tile, read_in(module, "vector<4x5xf16>")));
    assert_false(type_equal(tile, read_in(module, "tensor<4x5xf16, #my.layout>")));
    module_free(module);
}

TEST(a_permuted_type_moves_all_that_names_an_axis)
{
    static const char *const cases[][2] = {
        {"tensor<2x?x4x!Half>", "tensor<?x4x2x!Half>"},
        {"vector<[2]x3x4xi8>", "vector<3x4x[2]xi8>"},
        {"tensor<2x2x2x!Q>", "tensor<2x2x2x!quant.uniform<u8<1:255>:f32:2, {0.1:3, 0.2:3}>>"},
        {"tensor<?x?x4xi8, #stablehlo.bounds<7, 9, ?>>",
         "tensor<?x4x?xi8, #stablehlo.bounds<9, ?, 7>>"},
        {"tensor<2x2x2xi8, #my.layout>", "none"},
        {"tensor<2x2x2x!quant.uniform<i8:f32:{0:1}, {{{0.1}}, {{0.2}}}>>", "none"},
        {"tensor<*xi8>", "none"},
    };
    Module *module = open_cleanly(aliases);
    const Perm perm = {3, {1, 2, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Type *type = type_permuted(module->scopes.at[0], read_in(module, cases[i][0]), &perm);
        assert_string_equal(type ? type->spelling.data : "none", cases[i][1]);
    }
    module_free(module);
}

TEST(an_alias_that_holds_itself_is_no_endless_type)
{
    Module *module = open_cleanly("!Loop = tensor<2x!Loop>\n");
    assert_int_equal(read_in(module, "!Loop")->rank, 1);
    module_free(module);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_opaque_op_takes_its_type_from_a_typed_user),
        cmocka_unit_test(shapes_are_not_taken_for_hex_or_words),
        cmocka_unit_test(aliases_and_spaces_make_no_other_type),
        cmocka_unit_test(a_permuted_type_moves_all_that_names_an_axis),
        cmocka_unit_test(an_alias_that_holds_itself_is_no_endless_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
