/* `pipe`, and the commands and exit statuses that report on values. */
#include "core/base/process.h"
#include "tests/support/program.h"
#include "tests/support/testing.h"

#define V "vector<2x2x2xf32>"
#define SPOIL "pipe sed 's/1, 2, 0/2, 0, 1/'"

static const char module[] = "func.func @f(%x: " V ") -> " V " {\n"
                             "  %a = vector.transpose %x, [1, 2, 0] : " V " to " V "\n"
                             "  %b = vector.transpose %a, [1, 0, 2] : " V " to " V "\n"
                             "  return %b : " V "\n}\n";

#define BATCH(...)                                                                                 \
    PROGRAM_RUN(*state,                                                                            \
                .arguments = WORDS("batch", folder_write(*state, "a.mlir", module), __VA_ARGS__))

static void the_output_is_one_step_that_can_be_checked_and_undone(void **state)
{
    const ProgramResult result =
        BATCH("-e", "pipe sed s/%a/%renamed/g", "-e", "expect text %renamed", "-e", "check", "-e",
              "undo", "-e", "print");
    assert_int_equal(result.status, 0);
    assert_contains(result.out, "step 1, pipe sed s/%a/%renamed/g: equal");
    assert_contains(result.out, module);
}

static void a_wrong_tool_is_caught_by_each_way_of_checking(void **state)
{
    const ProgramResult results[] = {
        BATCH("-e", SPOIL, "-e", "check"),
        BATCH("-e", SPOIL, "-e", "run", "-e", "check all"),
        BATCH("-e", SPOIL, "-e", "run", "-e", "expect equal"),
        BATCH("-e", "set check on", "-e", SPOIL),
    };
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        assert_int_equal(results[i].status, 1);
        assert_contains(i < 2 ? results[i].out : results[i].err, "different: @f: %b[");
    }
    assert_int_equal(BATCH("-e", "run", "-e", "expect equal", "-e", "expect transposes 1").status,
                     0);
}

static void an_unknown_op_from_a_tool_is_not_checked(void **state)
{
    assert_int_equal(BATCH("-e", "pipe sed s/vector.transpose/my.op/", "-e", "expect equal").status,
                     3);
}

static void a_failed_tool_shows_its_message_and_changes_nothing(void **state)
{
    static const char *const failures[][2] = {
        {"pipe cat; echo no such pass >&2; exit 4", "no such pass\n"},
        {"pipe kill -SEGV $$", "signal 11"},
        {"pipe echo 'func.func @f( {'", "printed no readable module"},
        {"pipe true", "printed no op"},
    };
    for (size_t i = 0; i < COUNT_OF(failures); i++) {
        const ProgramResult result = BATCH("-e", failures[i][0]);
        assert_int_equal(result.status, 1);
        assert_contains(result.err, failures[i][1]);
        assert_contains(result.err, "nothing has changed");
        assert_lacks(result.err, "step 1");
    }
}

static void a_script_starts_nothing_without_the_flag(void **state)
{
    folder_write(*state, "a.mlir", module);
    folder_write(*state, "s", "load a.mlir\npipe touch started; cat\n");
    const ProgramResult refused = PROGRAM_RUN(*state, .arguments = WORDS("replay", "s"));
    assert_int_equal(refused.status, 1);
    assert_contains(refused.err, "--allow-exec");
    assert_int_equal(BATCH("-e", "source s").status, 1);
    assert_int_equal(BATCH("-s", "s").status, 1);
    assert_false(folder_has(*state, "started"));
    assert_int_equal(PROGRAM_RUN(*state, .arguments = WORDS("replay", "--allow-exec", "s")).status,
                     0);
    assert_true(folder_has(*state, "started"));
}

static void a_stored_session_replays_without_the_tool(void **state)
{
    assert_int_equal(BATCH("--session", "piped", "-e", "pipe echo >>runs; sed s/%a/%kept/g").status,
                     0);
    PROGRAM_RUN(*state, .arguments = WORDS("sessions", "export", "piped", "-o", "s"));
    static const char *const sources[] = {"piped", "s"};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        assert_contains(
            PROGRAM_RUN(*state, .arguments = WORDS("replay", sources[i], "-o", "-")).out, "%kept");
    assert_int_equal(PROGRAM_RUN(*state, .arguments = WORDS("resume", "piped")).status, 0);
    assert_string_equal(folder_read(*state, "runs"), "\n");
}

static bool has_not_started(void *context, const char *activity, int64_t done, int64_t total)
{
    (void)activity, (void)done, (void)total;
    return !folder_has(context, "started");
}

static void an_interrupted_tool_is_ended(void **state)
{
    Buffer command = {0};
    buffer_printf(&command, "touch %s; sleep 1000", folder_path(*state, "started"));
    Process result =
        process_filter(buffer_text(&command), SPAN(""), &(Progress){has_not_started, *state});
    assert_string_equal(buffer_text(&result.failure), "was interrupted");
    process_free(&result);
    buffer_free(&command);
}

TEST(a_long_text_passes_through_a_tool_whole)
{
    Buffer text = {0};
    for (int i = 0; i < 100000; i++)
        buffer_printf(&text, "line %d\n", i);
    Process result = process_filter("cat", buffer_span(&text), NULL);
    assert_true(span_equal(buffer_span(&result.out), buffer_span(&text)));
    process_free(&result);
    buffer_free(&text);
}

static void compare_exits_with_its_answer(void **state)
{
    static const char *const tools[] = {"pipe cat", SPOIL, "pipe sed s/vector.transpose/my.op/"};
    static const int statuses[] = {0, 1, 3};
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        const char *after = BATCH("-e", tools[i], "-e", "print").out;
        assert_int_equal(
            PROGRAM_RUN(*state, .arguments = WORDS("compare", "a.mlir", "-"), .input = after)
                .status,
            statuses[i]);
    }
    assert_int_equal(PROGRAM_RUN(*state, .arguments = WORDS("compare", "a.mlir", "none")).status,
                     2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(the_output_is_one_step_that_can_be_checked_and_undone),
        folder_test(a_wrong_tool_is_caught_by_each_way_of_checking),
        folder_test(an_unknown_op_from_a_tool_is_not_checked),
        folder_test(a_failed_tool_shows_its_message_and_changes_nothing),
        folder_test(a_script_starts_nothing_without_the_flag),
        folder_test(a_stored_session_replays_without_the_tool),
        folder_test(an_interrupted_tool_is_ended),
        cmocka_unit_test(a_long_text_passes_through_a_tool_whole),
        folder_test(compare_exits_with_its_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
