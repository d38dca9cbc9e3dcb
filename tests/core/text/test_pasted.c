/* Modules as they arrive from a chat or a review, and with long chains of aliases. */
#include "tests/support/program.h"
#include "tests/support/testing.h"

#define BODY "  %0 = my.op %a : f32\n"
#define FUNCTION "func.func @f(%a: f32) {\n" BODY "  return\n}\n"

static ProgramResult opened(void **state, const char *text)
{
    return PROGRAM_RUN(*state, .arguments = WORDS("opt"), .input = text);
}

static void a_fence_or_a_diff_is_named_at_its_line(void **state)
{
    static const char *const cases[][2] = {
        {"```mlir\n" FUNCTION "```\n", ":1:1: error: this is a Markdown code fence"},
        {"\uFEFF```\r\n" FUNCTION, ":1:1: error: this is a Markdown code fence"},
        {FUNCTION "```", ":5:1: error: this is a Markdown code fence"},
        {"It fails on this:\n  ~~~\n" FUNCTION, ":2:1: error: this is a Markdown code fence"},
        {"+func.func @f() {\n+  return\n+}\n", ":1:1: error: this is a diff"},
        {"diff --git a/x b/x\n", ":1:1: error: this is a diff"},
        {" func.func @f(%a: f32) {\n-" BODY "+" BODY " }\n", ":2:1: error: this is a diff"},
        {" func.func @f(%a: f32) {\n " BODY "+  my.use %0\n }\n", ":3:1: error: this is a diff"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const ProgramResult result = opened(state, cases[i][0]);
        assert_int_equal(result.status, 2);
        assert_contains(result.err, cases[i][1]);
    }
}

static void a_prefix_or_a_colour_from_a_log_is_named(void **state)
{
    static const char *const cases[][2] = {{"2031-01-02T03:04:05.678Z ", "has a prefix"},
                                           {"[03:04:05] ", "has a prefix"},
                                           {"12: ", "has a prefix"},
                                           {"# | ", "has a prefix"},
                                           {"build   | ", "has a prefix"},
                                           {"> ", "has a prefix"},
                                           {"\033[32m", "colour codes"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Buffer text = {0};
        for (Span rest = SPAN(FUNCTION), line; span_split(&rest, '\n', &line);)
            buffer_printf(&text, "%s%.*s\n", cases[i][0], SPAN_ARG(line));
        const ProgramResult result = opened(state, buffer_text(&text));
        assert_int_equal(result.status, 2);
        assert_contains(result.err, cases[i][1]);
        buffer_free(&text);
    }
    assert_contains(opened(state, "12 monkeys\n" FUNCTION).err, "expected an op");
}

static void a_wrapped_line_that_starts_with_a_sign_is_no_diff(void **state)
{
    const char *text = "%0 = my.op %a : (f32)\n-> f32\n%1 = arith.constant\n-1 : i32\n"
                       "#m = affine_map<(i, j) -> (i\n+ j)>\n";
    assert_string_equal(opened(state, text).out, text);
}

static void a_chain_of_aliases_may_have_any_length(void **state)
{
    Buffer text = {0};
    buffer_add_text(&text, "!t0 = tensor<4x4x4xf32>\n#p0 = array<i32: 1, 2, 0>\n");
    for (int i = 0; i < 5000; i++)
        buffer_printf(&text, "!t%d = !t%d\n#p%d = #p%d\n", i + 1, i, i + 1, i);
    buffer_add_text(&text, "%a = tosa.transpose %x {perms = #p5000} : (!t5000) -> !t4000\n"
                           "%b = tosa.transpose %a {perms = #p77} : (!t4000) -> !t0\n");
    const ProgramResult result = opened(state, buffer_text(&text));
    assert_string_equal(result.err, "");
    assert_contains(result.out, "%b = tosa.transpose %x {perms = array<i32: 2, 0, 1>}");
    buffer_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_fence_or_a_diff_is_named_at_its_line),
        folder_test(a_prefix_or_a_colour_from_a_log_is_named),
        folder_test(a_wrapped_line_that_starts_with_a_sign_is_no_diff),
        folder_test(a_chain_of_aliases_may_have_any_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
