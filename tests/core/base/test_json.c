#include "core/base/json.h"

#include "tests/support/testing.h"

static void assert_prints(Span text, const char *expected)
{
    Buffer out = {0};
    json_print_line(&out, json_pack("{s:o}", "name", json_text(text)));
    assert_string_equal(buffer_text(&out), expected);
    buffer_free(&out);
}

TEST(unicode_is_kept_exactly_on_one_line)
{
    assert_prints(SPAN("caf\xC3\xA9\r\n\"\0"), "{\"name\": \"caf\xC3\xA9\\r\\n\\\"\\u0000\"}\n");
    assert_prints((Span){0}, "{\"name\": \"\"}\n");
}

TEST(other_bytes_are_escaped_and_the_object_survives)
{
    assert_prints(SPAN("caf\xE9"), "{\"name\": \"caf\\\\xE9\"}\n");
    assert_prints(SPAN("\xED\xA0\x80"), "{\"name\": \"\\\\xED\\\\xA0\\\\x80\"}\n");
    assert_prints(SPAN("\xC0\xAF"), "{\"name\": \"\\\\xC0\\\\xAF\"}\n");
    assert_prints(SPAN("\xF4\x90\x80\x80"), "{\"name\": \"\\\\xF4\\\\x90\\\\x80\\\\x80\"}\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unicode_is_kept_exactly_on_one_line),
        cmocka_unit_test(other_bytes_are_escaped_and_the_object_survives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
