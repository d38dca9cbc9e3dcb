#include "core/compiler/run/timeline.h"
#include "core/compiler/run/tool.h"
#include "tests/support/testing.h"

#define BEGIN(tag, text)                                                                           \
    "{\"name\": \"" tag "\", \"cat\": \"PERF\", \"ph\": \"B\", \"args\": {\"desc\": \"" text       \
    "\"}},\n"
#define END "{\"name\": \"any\", \"cat\": \"PERF\", \"ph\": \"E\", \"ts\": 1},\n"
#define PASS(name, inside)                                                                         \
    BEGIN("pass-execution", "`pass-execution` running `" name "` on Operation `f`") inside END
#define ATTEMPT(name, inside) BEGIN("apply-pattern", "`apply-pattern pattern: " name) inside END
#define GREEDY(inside)                                                                             \
    BEGIN("GreedyPatternRewriteIteration", "GreedyPatternRewriteIteration(1)") inside END

/* The profile arrives in pieces of any length. */
static void assert_stops(const char *profile, const char *wanted)
{
    Timeline timeline = timeline_new();
    Buffer text = {0};
    for (const char *at = profile; *at; at++) {
        buffer_add_char(&text, *at);
        timeline_read(&timeline, &text, !at[1]);
    }
    for (const Stop *stop = timeline.stops.at + 1; stop < timeline.stops.at + timeline.stops.count;
         stop++)
        buffer_printf(&text, "%s %s %u %u; ", stop->pass, stop_name(stop), stop->passes,
                      stop->attempts);
    assert_string_equal(buffer_text(&text), wanted);
    buffer_free(&text);
    timeline_free(&timeline);
}

TEST(an_adaptor_counts_as_a_pass_and_is_no_stop)
{
    assert_stops("[" PASS("mlir::detail::OpToOpPassAdaptor",
                          PASS("A", GREEDY(ATTEMPT("", ""))) PASS("B", "")),
                 "A (fold) 2 0; A (unnamed) 2 1; B (pass) 3 1; ");
}

TEST(what_runs_inside_an_attempt_is_part_of_it)
{
    assert_stops(PASS("A", ATTEMPT("{anonymous}::Outer<\"x\">", GREEDY(ATTEMPT("Inner", "")))
                               ATTEMPT("Next", "")),
                 "A (pass) 1 0; A Outer<\"x\"> 1 2; A Next 1 3; ");
}

TEST(a_pass_cannot_be_stopped_before_its_conversion_ends)
{
    assert_stops(PASS("A", GREEDY(ATTEMPT("Early", "")) BEGIN("apply-conversion", "")
                               ATTEMPT("Lower", "") END GREEDY(ATTEMPT("Late", ""))),
                 "A (conversion) 1 2; A Late 1 3; ");
}

TEST(a_command_is_split_as_a_shell_would_and_printed_so_that_one_can)
{
    Tool tool = {0};
    Buffer text = {0};
    assert_true(tool_parse(&tool, SPAN("opt  --p='a(b, c)' \"$x\\\"\" it\\'s *"), &text));
    tool_print(&text, &tool);
    assert_string_equal(buffer_text(&text), "opt '--p=a(b, c)' '$x\"' 'it'\\''s' '*'");
    assert_false(tool_parse(&tool, SPAN("opt 'open"), &text));
    tool_free(&tool);
    buffer_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_adaptor_counts_as_a_pass_and_is_no_stop),
        cmocka_unit_test(what_runs_inside_an_attempt_is_part_of_it),
        cmocka_unit_test(a_pass_cannot_be_stopped_before_its_conversion_ends),
        cmocka_unit_test(a_command_is_split_as_a_shell_would_and_printed_so_that_one_can),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
