/* Spans, buffers, diagnostics and suggestions. */
#include "core/base/diagnostic.h"
#include "core/base/suggest.h"
#include "tests/support/testing.h"

static void assert_taken(Buffer *buffer, const char *expected)
{
    assert_string_equal(buffer_text(buffer), expected);
    buffer_free(buffer);
}

TEST(integers_are_read_whole_and_within_range)
{
    int64_t value = 0;
    assert_true(span_to_int(SPAN("-9223372036854775808"), &value) && value == INT64_MIN);
    assert_true(span_to_int(SPAN("+42"), &value) && value == 42);
    static const char *const refused[] = {"", "-", "9223372036854775808", "1 ", "0x10", "1.0"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(span_to_int(span_of(refused[i]), &value));
    assert_int_equal(value, 42);
}

TEST(splitting_keeps_empty_pieces_but_for_a_last_one)
{
    Buffer pieces = {0};
    Span piece;
    for (Span rest = SPAN("a,, b\t,"); span_split(&rest, ',', &piece);)
        buffer_printf(&pieces, "<%.*s>", SPAN_ARG(span_trim(piece)));
    assert_taken(&pieces, "<a><><b>");
}

TEST(a_span_is_any_of_the_words_only_as_a_whole)
{
    assert_true(span_is_any(SPAN("outs"), "ins|outs"));
    assert_false(span_is_any(SPAN("out"), "ins|outs"));
    assert_false(span_is_any(SPAN("ins|outs"), "ins|outs"));
}

TEST(only_a_short_text_is_said_to_lack_words)
{
    assert_true(span_lacks_all(SPAN("{axis = 1}"), "dim|perm"));
    assert_false(span_lacks_all(SPAN("{perms = 1}"), "dim|perm"));
    assert_true(span_lacks_all((Span){0}, "dim"));
    static const char data[5000];
    assert_false(span_lacks_all((Span){data, sizeof data}, "dim"));
}

TEST(numbers_counts_and_sizes_are_spelled_for_people)
{
    Buffer text = {0};
    buffer_add_int(&text, INT64_MIN);
    assert_taken(&text, "-9223372036854775808");
    buffer_add_count(&text, 1, "op");
    buffer_add_count(&text, 0, "op");
    assert_taken(&text, "1 op0 ops");
    buffer_add_size(&text, 1023);
    buffer_add_size(&text, -3010560);
    assert_taken(&text, "1023 B-2.9 MiB");
}

TEST(a_buffer_stays_terminated_as_it_grows_and_shrinks)
{
    Buffer text = {0};
    for (size_t length = 1; length < 600; length++) {
        buffer_printf(&text, "%c", 'x');
        assert_int_equal(strlen(buffer_text(&text)), length);
    }
    buffer_truncate(&text, 2);
    assert_taken(&text, "xx");
}

TEST(inert_text_keeps_accents_and_spells_out_controls)
{
    Buffer text = {0};
    buffer_add_inert(&text, SPAN("\xC3\xA9\t\x1B[2J\xC2\x9B\xFF\n\xE2\x82"));
    assert_taken(&text, "\xC3\xA9\t\\x1B[2J\\xC2\\x9B\\xFF\n\\xE2\\x82");
}

TEST(the_caret_lines_up_under_tabs_and_accents)
{
    Locator locator = {.path = "a.mlir", .text = SPAN("one\r\n\t\xC3\xA9 bad\r\nthree")};
    Buffer text = {0};
    diagnostic_add(&text, &locator, 9, SEVERITY_ERROR, "no");
    assert_taken(&text, "a.mlir:2:5: error: no\n\t\xC3\xA9 bad\n\t  ^\n");
    diagnostic_add(&text, &locator, 1, SEVERITY_WARNING, "back");
    assert_taken(&text, "a.mlir:1:2: warning: back\none\n ^\n");
}

TEST(a_long_line_is_cut_around_the_caret)
{
    Buffer line = {0}, text = {0};
    memset(buffer_extend(&line, 5000), 'x', 5000);
    diagnostic_add(&text, &(Locator){.path = "-", .text = buffer_span(&line)}, 2500, SEVERITY_ERROR,
                   "here");
    assert_contains(buffer_text(&text), "-:1:2501: error: here\n...xxx");
    assert_true(text.length < 400);
    buffer_free(&line);
    buffer_free(&text);
}

static void assert_suggests(const char *typed, const char *expected)
{
    static const char *const known[] = {"apply", "undo", "redo", "tosa.compose", "undo"};
    Suggestions suggestions = {.typed = span_of(typed)};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        suggestions_offer(&suggestions, span_of(known[i]));
    Buffer text = {0};
    suggestions_add(&suggestions, &text);
    assert_taken(&text, expected);
}

TEST(only_near_names_are_suggested)
{
    assert_suggests("aply", "; did you mean apply?");
    assert_suggests("rndo", "; did you mean undo or redo?");
    assert_suggests("compose", "; did you mean tosa.compose?");
    assert_suggests("quit", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_are_read_whole_and_within_range),
        cmocka_unit_test(splitting_keeps_empty_pieces_but_for_a_last_one),
        cmocka_unit_test(a_span_is_any_of_the_words_only_as_a_whole),
        cmocka_unit_test(only_a_short_text_is_said_to_lack_words),
        cmocka_unit_test(numbers_counts_and_sizes_are_spelled_for_people),
        cmocka_unit_test(a_buffer_stays_terminated_as_it_grows_and_shrinks),
        cmocka_unit_test(inert_text_keeps_accents_and_spells_out_controls),
        cmocka_unit_test(the_caret_lines_up_under_tabs_and_accents),
        cmocka_unit_test(a_long_line_is_cut_around_the_caret),
        cmocka_unit_test(only_near_names_are_suggested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
