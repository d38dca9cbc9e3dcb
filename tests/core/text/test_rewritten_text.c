/* What a rewrite does to the text around it, however the file was saved. */
#include "core/rewrite/driver/driver.h"
#include "tests/support/reading.h"
#include "tests/support/rewriting.h"

#define CUBE "tensor<2x2x2xf32>"
#define TRANSPOSE(result, operand, dims)                                                           \
    result " = stablehlo.transpose " operand ", dims = [" dims "] : (" CUBE ") -> " CUBE
#define NEGATE(result, operand) result " = stablehlo.negate " operand " : " CUBE

static void assert_rewrites(const char *before, const char *after)
{
    Module *module = open_cleanly(before);
    RewriteOptions options = rewrite_options_default(test_context());
    Buffer error = {0};
    assert_true(options_choose(&options, SPAN("sink"), &error));
    Driver *driver = driver_create(module, &options);
    assert_int_equal(driver_run(driver, NULL, NULL), RUN_FIXED_POINT);
    assert_prints(module, after);
    driver_free(driver);
    module_free(module);
}

typedef struct Saving {
    const char *start, *indent, *line_end, *end;
} Saving;

static Buffer saved(const Saving *saving, const char *first, const char *second)
{
    const char *const lines[] = {"// d\xC3\xA9j\xC3\xA0 vu", first, second, "my.log %n"};
    Buffer text = {0};
    buffer_printf(&text, "%smodule {%s", saving->start, saving->line_end);
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        buffer_printf(&text, "%s%s%s", saving->indent, lines[i], saving->line_end);
    buffer_printf(&text, "}%s", saving->end);
    return text;
}

TEST(new_lines_follow_the_line_ends_and_indentation_of_the_file)
{
    static const Saving savings[] = {
        {"", "  ", "\n", "\n"},
        {"", "    ", "\r\n", "\r\n"},
        {"\xEF\xBB\xBF", "\t", "\r\n", ""},
        {"// caf\xE9 in Latin-1\n", "", "\n", ""},
    };
    for (size_t i = 0; i < COUNT_OF(savings); i++) {
        Buffer before = saved(&savings[i], TRANSPOSE("%t", "%x", "1, 2, 0"), NEGATE("%n", "%t"));
        Buffer after = saved(&savings[i], NEGATE("%n_1", "%x"), TRANSPOSE("%n", "%n_1", "1, 2, 0"));
        assert_rewrites(buffer_text(&before), buffer_text(&after));
        buffer_free(&before);
        buffer_free(&after);
    }
}

TEST(a_byte_order_mark_outlives_the_first_op_of_a_fragment)
{
    assert_rewrites("\xEF\xBB\xBF" TRANSPOSE("%t", "%x", "0, 1, 2") "\r\nmy.log %t",
                    "\xEF\xBB\xBFmy.log %x");
}

TEST(a_use_inside_an_opaque_op_keeps_a_value_and_follows_its_replacement)
{
    assert_rewrites(TRANSPOSE("%t", "%x", "1, 2, 0") "\n" TRANSPOSE(
                        "%u", "%t", "2, 0, 1") "\nmy.when { my.log [%u], <%t> }\n",
                    TRANSPOSE("%t", "%x", "1, 2, 0") "\nmy.when { my.log [%x], <%t> }\n");
}

TEST(a_name_that_could_be_a_use_or_an_argument_stops_a_rewrite)
{
    static const char text[] =
        "my.each (%t) { my.log %t }\n" TRANSPOSE("%t", "%x", "0, 1, 2") "\nmy.log %t\n";
    assert_rewrites(text, text);
    Module *module = open_cleanly(text);
    const RewriteOptions options = rewrite_options_default(test_context());
    Buffer reason = {0};
    assert_int_equal(pattern_match(pattern_find(test_context(), SPAN("stablehlo.identity"), NULL),
                                   op_at(module, "%t"), &options, &reason),
                     VERDICT_DECLINED);
    assert_contains(buffer_text(&reason), "doubt");
    buffer_free(&reason);
    module_free(module);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(new_lines_follow_the_line_ends_and_indentation_of_the_file),
        cmocka_unit_test(a_byte_order_mark_outlives_the_first_op_of_a_fragment),
        cmocka_unit_test(a_use_inside_an_opaque_op_keeps_a_value_and_follows_its_replacement),
        cmocka_unit_test(a_name_that_could_be_a_use_or_an_argument_stops_a_rewrite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
