/* Constants of every element type and spelling: their bits, and that a transpose keeps them. */
#include "core/attr/constant.h"

#include "core/attr/number_format.h"
#include "core/base/hex.h"
#include "core/text/type_reader.h"
#include "tests/support/random.h"
#include "tests/support/reading.h"

TEST(a_resource_that_does_not_fit_is_no_fault)
{
    assert_valid(
        "%c = arith.constant dense_resource<w> : tensor<3xi8> {-# dialect_resources: {builtin: "
        "{w: \"0x0100000001\"}} #-}");
}

static const char resources[] = "{-# dialect_resources: {builtin: {\n"
                                "  pairs: \"0x02000000010002000300040005000600\",\n"
                                "  flags: \"0x01000000010000010100\"\n"
                                "}} #-}";

static Elements decoded(const Scope *scope, Span text)
{
    const Literal literal = literal_read(scope, text);
    Elements elements;
    assert_null(literal_fault(&literal));
    assert_true(literal_decode(&literal, &elements));
    return elements;
}

TEST(each_spelling_has_the_bits_that_mlir_gives_it)
{
    static const char *const cases[][2] = {
        {"dense<[true, false, true]> : tensor<3xi1>", "010001"},
        {"dense<\"0x0D01\"> : tensor<9xi1>", "010001010000000001"},
        {"dense<\"0xFF\"> : tensor<20xi1>", "01"},
        {"dense<[-8, 7, 15]> : tensor<3xi4>", "08070F"},
        {"dense<\"0x0F02\"> : tensor<2xi4>", "0F02"},
        {"dense<[-2, 0x1234]> : tensor<2xi16>", "FEFF3412"},
        {"dense<\"0x0102\"> : tensor<5xi16>", "0102"},
        {"dense<18446744073709551615> : tensor<2xui64>", "FFFFFFFFFFFFFFFF"},
        {"dense<-1> : tensor<i65>", "FFFFFFFFFFFFFFFF01"},
        {"dense<[1.0, -448.0]> : tensor<2xf8E4M3FN>", "38FE"},
        {"dense<[1.0, 0x7C]> : tensor<2xf8E5M2>", "3C7C"},
        {"dense<[1.0, -0.0]> : tensor<2xbf16>", "803F0080"},
        {"dense<[0.1, 6.0e-8]> : tensor<2xf16>", "662E0100"},
        {"dense<0x7FA00001> : tensor<2xf32>", "0100A07F"},
        {"dense<(1.0, -2.0)> : tensor<3xcomplex<f32>>", "0000803F000000C0"},
        {"dense<> : tensor<0x4xf32>", ""},
        {"dense<[[], []]> : tensor<2x0xf32>", ""},
        {"sparse<[[1, 0], [0, 1]], [7, 9]> : tensor<2x2xi8>", "00090700"},
        {"dense_resource<pairs> : tensor<6xi16>", "010002000300040005000600"},
    };
    Module *module = open_cleanly(resources);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Elements elements = decoded(module->scopes.at[0], span_of(cases[i][0]));
        Buffer digits = {0};
        hex_print(&digits, elements.bytes, elements.count * elements.element_size);
        assert_string_equal(buffer_text(&digits), cases[i][1]);
        buffer_free(&digits);
        free(elements.bytes);
    }
    module_free(module);
}

TEST(a_transposed_literal_keeps_its_spelling_where_it_can)
{
    static const char *const cases[][2] = {
        {"dense<[[1.50, 0x7FC00007], [-0.0, 2.e3]]> : tensor<2x2xf32>",
         "dense<[[1.50, -0.0], [0x7FC00007, 2.e3]]>"},
        {"dense<[[(1,2)], [(3,4)]]> : tensor<2x1xcomplex<i8>>", "dense<[[(1, 2), (3, 4)]]>"},
        {"dense<[[\"a\"], [\"b,\"]]> : tensor<2x1x!my.text>", "dense<[[\"a\", \"b,\"]]>"},
        {"dense<0xFF80> : tensor<900x900xbf16>", "dense<0xFF80>"},
        {"dense<[[], []]> : tensor<2x0xi8>", "dense<>"},
        {"sparse<[[0, 2]], [7]> : tensor<2x3xi8>", "sparse<[[2, 0]], [7]>"},
        {"dense_resource<pairs> : tensor<2x3xi16>", "dense<[[1, 4], [2, 5], [3, 6]]>"},
        {"dense_resource<flags> : tensor<3x2xi1>",
         "dense<[[true, false, true], [false, true, false]]>"},
        {"dense_resource<absent> : tensor<2x3xi16>", ""},
        {"dense_resource<__elided__> : tensor<2x3xi16>", ""},
        {"dense<tensor<1x2x!my.t> : [[4 : i8, 5 : i8]]> : tensor<1x2x!my.t>", ""},
    };
    Module *module = open_cleanly(resources);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Literal literal = literal_read(module->scopes.at[0], span_of(cases[i][0]));
        Buffer text = {0};
        assert_int_equal(literal_print_transposed(&text, &literal, &(Perm){2, {1, 0}}),
                         *cases[i][1] != '\0');
        assert_string_equal(buffer_text(&text), cases[i][1]);
        buffer_free(&text);
    }
    module_free(module);
}

/* Every bit pattern is a value, so this meets NaN payloads and subnormals too. */
static Elements random_elements(Random *random, const Type *type)
{
    ElementLayout layout;
    assert_true(element_layout(type->element, &layout));
    const size_t count = (size_t)type_element_count(type);
    const Elements elements = {memory_zeroed(count, layout.size), layout.size, count};
    random_fill(random, elements.bytes, count * layout.size);
    for (size_t i = 1; i <= count * (size_t)layout.numbers; i++)
        elements.bytes[i * layout.number_size - 1] &= (uint8_t)(0xFF >> (-layout.bits & 7));
    return elements;
}

static void assert_cube_transposes(const Scope *scope, Random *random, const char *element,
                                   size_t n)
{
    Buffer text = {0};
    buffer_printf(&text, "tensor<%zux%zux%zux%s>", n, n, n, element);
    const Type *type = type_read(scope, buffer_span(&text));
    const Elements before = random_elements(random, type);
    buffer_truncate(&text, 0);
    literal_print(&text, type, &before);
    buffer_printf(&text, " : %.*s", SPAN_ARG(type->spelling));

    const Literal literal = literal_read(scope, buffer_span(&text));
    Buffer moved = {0};
    assert_true(literal_print_transposed(&moved, &literal, &(Perm){3, {1, 2, 0}}));
    assert_int_equal(span_starts_with(buffer_span(&moved), "dense<\"0x"), before.count > 100);
    buffer_printf(&moved, " : %.*s", SPAN_ARG(type->spelling));
    const Elements after = decoded(scope, buffer_span(&moved));
    const size_t size = before.element_size;
    assert_int_equal(after.count, before.count);
    /* The element at (j, k, i) comes from (i, j, k). */
    for (size_t at = 0; at < after.count; at++)
        assert_memory_equal(after.bytes + at * size,
                            before.bytes + (at % n * n * n + at / n) * size, size);
    free(before.bytes);
    free(after.bytes);
    buffer_free(&text);
    buffer_free(&moved);
}

TEST(every_element_type_transposes_bit_for_bit_as_a_list_and_as_hex)
{
    static const char *const elements[] = {
        "i1",           "i2",           "i4",           "ui4",         "si8",
        "i16",          "i24",          "ui32",         "i48",         "i64",
        "i128",         "index",        "f4E2M1FN",     "f6E2M3FN",    "f6E3M2FN",
        "f8E3M4",       "f8E4M3",       "f8E4M3FN",     "f8E4M3FNUZ",  "f8E4M3B11FNUZ",
        "f8E5M2",       "f8E5M2FNUZ",   "f8E8M0FNU",    "bf16",        "f16",
        "tf32",         "f32",          "f64",          "f80",         "f128",
        "complex<f16>", "complex<f32>", "complex<f64>", "complex<i4>",
    };
    Module *module = open_cleanly("");
    Random random = {3};
    for (size_t i = 0; i < COUNT_OF(elements); i++)
        for (size_t n = 3; n <= 7; n++)
            assert_cube_transposes(module->scopes.at[0], &random, elements[i], n);
    module_free(module);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_resource_that_does_not_fit_is_no_fault),
        cmocka_unit_test(each_spelling_has_the_bits_that_mlir_gives_it),
        cmocka_unit_test(a_transposed_literal_keeps_its_spelling_where_it_can),
        cmocka_unit_test(every_element_type_transposes_bit_for_bit_as_a_list_and_as_hex),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
