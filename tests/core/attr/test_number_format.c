#include "core/attr/number_format.h"

#include <math.h>

#include "core/base/hex.h"
#include "tests/support/random.h"
#include "tests/support/testing.h"

static const FloatFormat *format_named(const char *name)
{
    const FloatFormat *format = float_format_find(span_of(name));
    assert_non_null(format);
    return format;
}

TEST(values_get_the_bits_that_mlir_stores)
{
    static const struct {
        const char *format;
        double value;
        const char *bytes;
    } cases[] = {
        {"f16", 65519, "FF7B"},     {"f16", 65520, "007C"},
        {"f16", 0x1p-25, "0000"},   {"f16", 0x1.1p-25, "0100"},
        {"bf16", -0.0, "0080"},     {"bf16", 0.1, "CD3D"},
        {"tf32", 1, "00FC01"},      {"f80", 0.1, "00D0CCCCCCCCCCCCFB3F"},
        {"f8E4M3FN", 464, "7E"},    {"f8E4M3FN", -1000, "FF"},
        {"f8E5M2FNUZ", -0.0, "00"}, {"f8E4M3FNUZ", 1e9, "80"},
        {"f8E8M0FNU", 0, "00"},     {"f8E8M0FNU", -1, "FF"},
        {"f8E8M0FNU", 3, "81"},     {"f4E2M1FN", 100, "07"},
        {"f4E2M1FN", -0.0, "08"},   {"f128", -2, "000000000000000000000000000000C0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const FloatFormat *format = format_named(cases[i].format);
        uint8_t bytes[MAX_FLOAT_BYTES];
        float_from_double(format, cases[i].value, bytes);
        Buffer digits = {0};
        hex_print(&digits, bytes, float_size(format));
        assert_string_equal(buffer_text(&digits), cases[i].bytes);
        buffer_free(&digits);
    }
}

TEST(every_number_of_a_small_format_survives_a_double)
{
    static const char *const names[] = {"f16",        "bf16",          "f8E5M2",    "f8E4M3",
                                        "f8E3M4",     "f8E4M3FN",      "f8E8M0FNU", "f8E5M2FNUZ",
                                        "f8E4M3FNUZ", "f8E4M3B11FNUZ", "f6E2M3FN",  "f6E3M2FN",
                                        "f4E2M1FN"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const FloatFormat *format = format_named(names[i]);
        for (unsigned bits = 0; bits < 1U << format->bits; bits++) {
            const uint8_t bytes[2] = {(uint8_t)bits, (uint8_t)(bits >> 8)};
            uint8_t again[2] = {0};
            const double value = float_to_double(format, bytes);
            float_from_double(format, value, again);
            if (isnan(value))
                assert_true(isnan(float_to_double(format, again)));
            else
                assert_memory_equal(again, bytes, 2);
        }
    }
}

TEST(f32_rounds_as_the_processor_does_and_wide_formats_are_exact)
{
    Random random = {3};
    for (int round = 0; round < 100000; round++) {
        const double value =
            ldexp(random_between(&random, -(1 << 26), 1 << 26), random_between(&random, -190, 110));
        uint8_t bytes[MAX_FLOAT_BYTES];
        float_from_double(format_named("f32"), value, bytes);
        assert_true(float_to_double(format_named("f32"), bytes) == (float)value);
        assert_true(float_round(format_named(round % 2 ? "f80" : "f128"), value) == value);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_get_the_bits_that_mlir_stores),
        cmocka_unit_test(every_number_of_a_small_format_survives_a_double),
        cmocka_unit_test(f32_rounds_as_the_processor_does_and_wide_formats_are_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
