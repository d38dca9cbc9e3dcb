#include "core/base/hex.h"

#include "tests/support/random.h"
#include "tests/support/testing.h"

TEST(bytes_of_every_length_print_as_printf_does_and_read_back)
{
    Random random = {1};
    for (size_t size = 0; size < 300; size++) {
        uint8_t bytes[300], read_back[300];
        random_fill(&random, bytes, size);
        Buffer printed = {0}, upper = {0}, lower = {0};
        hex_print(&printed, bytes, size);
        for (size_t i = 0; i < size; i++) {
            buffer_printf(&upper, "%02X", bytes[i]);
            buffer_printf(&lower, "%02x", bytes[i]);
        }
        assert_string_equal(buffer_text(&printed), buffer_text(&upper));
        hex_decode(buffer_span(size % 2 ? &lower : &upper), read_back);
        assert_memory_equal(read_back, bytes, size);
        buffer_free(&printed);
        buffer_free(&upper);
        buffer_free(&lower);
    }
}

TEST(any_other_character_is_invalid_wherever_it_stands)
{
    char digits[2100];
    memset(digits, '7', sizeof digits);
    for (int c = 0; c < 256; c++) {
        const size_t at = (size_t)c * 8 + 50;
        digits[at] = (char)c;
        assert_int_equal(hex_is_valid((Span){digits, sizeof digits}),
                         c && strchr("0123456789abcdefABCDEF", c));
        digits[at] = '7';
    }
    assert_false(hex_is_valid(SPAN("ABC")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_of_every_length_print_as_printf_does_and_read_back),
        cmocka_unit_test(any_other_character_is_invalid_wherever_it_stands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
