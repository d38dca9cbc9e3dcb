/* Fitting an element to its format, against packing it into the format's bits. */
#include <math.h>

#include "core/eval/scalar/element.h"
#include "tests/support/testing.h"

static void assert_rounds_as_packed(const Format *format, double value)
{
    const Element packed = {.real = float_round(format->floats, value)};
    assert_true(elements_identical(element_fit((Element){.real = value}, format), packed));
}

TEST(halves_round_to_even_over_their_whole_range)
{
    static const char *const names[] = {"bf16", "f16"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const Format format = {DOMAIN_REAL, .floats = float_format_find(span_of(names[i]))};
        for (int exponent = -150; exponent < 130; exponent++)
            for (int step = -8192; step <= 8192; step++)
                assert_rounds_as_packed(&format, ldexp(step / 4096.0, exponent));
        assert_rounds_as_packed(&format, -0.0);
        assert_rounds_as_packed(&format, INFINITY);
        assert_rounds_as_packed(&format, NAN);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(halves_round_to_even_over_their_whole_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
