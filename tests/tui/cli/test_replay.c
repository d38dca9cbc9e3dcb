/* `replay --input`, and --json for replay, batch and compare, through the built program. */
#include "core/base/json.h"
#include "tests/support/program.h"
#include "tests/support/testing.h"

#define RUN(...) PROGRAM_RUN(*state, .arguments = WORDS(__VA_ARGS__))
#define CUBE "tensor<3x3x3xf32>"
#define AT(result, operand, axes, location)                                                        \
    "  %" result " = stablehlo.transpose %" operand ", dims = [" axes "] : (" CUBE                 \
    ") -> " CUBE location "\n"
#define T(result, operand, axes) AT(result, operand, axes, "")
#define THERE_AND_BACK(first, second, operand)                                                     \
    T(first, operand, "1, 2, 0") T(second, first, "2, 0, 1")
#define OP(result, name, operand) "  %" result " = stablehlo." name " %" operand " : " CUBE "\n"
#define FUNCTION(body, results)                                                                    \
    "func.func @f(%x: " CUBE ", %y: " CUBE ") {\n" body "  my.use " results "\n  return\n}\n"

static void record(void **state, const char *module, const char *commands)
{
    folder_write(*state, "old.mlir", module);
    folder_write(*state, "commands", commands);
    assert_int_equal(RUN("batch", "old.mlir", "-s", "commands", "-e", "export script s").status, 0);
}

static ProgramResult replayed_on(void **state, const char *module)
{
    folder_write(*state, "new.mlir", module);
    return RUN("replay", "s", "--input", "new.mlir", "-o", "-");
}

static void an_expectation_guards_a_renumbered_module(void **state)
{
    record(state,
           FUNCTION(THERE_AND_BACK("0", "1", "x") OP("2", "abs", "1") THERE_AND_BACK("3", "4", "2"),
                    "%4"),
           "expect match stablehlo.compose %4\nrun\nexpect transposes 0\n");
    /* Every old name is now another op's. */
    ProgramResult result =
        replayed_on(state, FUNCTION(THERE_AND_BACK("3", "4", "x") OP("0", "abs", "4")
                                        THERE_AND_BACK("1", "2", "0"),
                                    "%2"));
    assert_int_equal(result.status, 0);
    assert_contains(result.out, "%0 = stablehlo.abs %x");
    assert_contains(result.err, "found under other names");
    result = replayed_on(state, FUNCTION(THERE_AND_BACK("3", "4", "x") OP("0", "abs", "4")
                                             THERE_AND_BACK("1", "2", "0") T("9", "y", "1, 2, 0"),
                                         "%2, %9"));
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "expected 0 transposes, found 1");
}

static void structure_outranks_a_name_that_now_means_a_twin(void **state)
{
    record(state, FUNCTION(THERE_AND_BACK("0", "1", "x") THERE_AND_BACK("2", "3", "y"), "%1, %3"),
           "apply stablehlo.compose %1\n");
    const char *out =
        replayed_on(state,
                    FUNCTION(THERE_AND_BACK("0", "1", "y") THERE_AND_BACK("2", "3", "x"), "%3, %1"))
            .out;
    assert_contains(out, "%3 = stablehlo.transpose %x, dims = [0, 1, 2]");
    assert_contains(out, "%1 = stablehlo.transpose %0");
}

#define LAYER(first, second, name)                                                                 \
    T(first, "x", "1, 2, 0") AT(second, first, "2, 0, 1", " loc(\"" name "\")")

static void a_location_tells_twins_apart_and_else_they_are_ambiguous(void **state)
{
    record(state, FUNCTION(LAYER("a", "b", "conv2"), "%b"), "apply stablehlo.compose %b\n");
    assert_contains(
        replayed_on(state, FUNCTION(LAYER("0", "1", "conv1") LAYER("2", "3", "conv2"), "%1, %3"))
            .out,
        "%3 = stablehlo.transpose %x, dims = [0, 1, 2]");
    ProgramResult result = replayed_on(
        state, FUNCTION(THERE_AND_BACK("0", "1", "x") THERE_AND_BACK("2", "3", "x"), "%1, %3"));
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "%b, the recorded stablehlo.transpose from conv2, is ambiguous in "
                                "this input: it may be %1 or %3");
    result = replayed_on(state, FUNCTION(T("0", "x", "1, 0, 2") T("1", "0", "1, 0, 2"), "%1"));
    assert_contains(result.err, "has no counterpart in this input");
}

static void ops_that_steps_make_are_followed_across_branches(void **state)
{
    record(state,
           FUNCTION(T("a", "x", "1, 2, 0") OP("b", "abs", "a") OP("c", "negate", "b")
                        T("d", "c", "2, 0, 1"),
                    "%d"),
           "use sink\nstep\nundo\nuse hoist\nrun\ngoto 1\nuse sink\nrun\nexpect transposes 0\n");
    const ProgramResult result = replayed_on(
        state, FUNCTION(OP("0", "exponential", "x") T("1", "0", "1, 2, 0") OP("2", "abs", "1")
                            OP("3", "negate", "2") T("4", "3", "2, 0, 1"),
                        "%4"));
    assert_int_equal(result.status, 0);
    assert_lacks(result.out, "transpose");
}

static void the_example_script_replays_as_it_is(void **state)
{
    assert_contains(RUN("replay", PERMSCOPE_SOURCE_DIR "/share/examples/tour.script").out,
                    "ends with 0 transposes");
}

/* Takes the first line off `*lines`. */
static json_t *take_object(const char **lines)
{
    const char *end = strchr(*lines, '\n');
    assert_non_null(end);
    json_t *object = json_loadb(*lines, (size_t)(end - *lines), 0, NULL);
    assert_non_null(object);
    *lines = end + 1;
    return object;
}

static void batch_gives_an_object_for_each_command(void **state)
{
    folder_write(*state, "m", FUNCTION(THERE_AND_BACK("0", "1", "x"), "%1"));
    folder_write(*state, "s", "run\necho caf\xE9\n");
    const ProgramResult result =
        RUN("batch", "m", "--json", "-s", "s", "-e", "expect transposes 1", "-e", "print");
    assert_int_equal(result.status, 1);
    assert_string_equal(result.err, "");
    static const struct {
        const char *command, *output;
        int status;
    } expected[] = {
        {"run", "", 0}, {"echo caf\\xE9", "caf\\xE9\n", 0}, {"expect transposes 1", "", 1}};
    const char *lines = result.out, *command, *output;
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        json_t *object = take_object(&lines);
        int status, step;
        assert_int_equal(json_unpack(object, "{s:s, s:s, s:i, s:{s:i}}", "command", &command,
                                     "output", &output, "status", &status, "state", "step", &step),
                         0);
        assert_string_equal(command, expected[i].command);
        assert_string_equal(output, expected[i].output);
        assert_int_equal(status, expected[i].status);
        assert_int_equal(step, 2);
        json_decref(object);
    }
    assert_string_equal(lines, "");
    assert_int_equal(RUN("batch", "m", "--json", "-erun", "-o", "-").status, 2);
}

static void replay_gives_an_object_for_each_script(void **state)
{
    record(state, FUNCTION(THERE_AND_BACK("0", "1", "x"), "%1"), "run\n");
    folder_write(*state, "bad", "load old.mlir\necho hello\nexpect bytes 0\n");
    const char *lines = RUN("replay", "--json", "s", "bad", "absent").out, *messages, *output;
    json_t *objects[3];
    for (size_t i = 0; i < COUNT_OF(objects); i++)
        objects[i] = take_object(&lines);
    assert_string_equal(lines, "");
    int steps, line, bytes, status;
    assert_int_equal(json_unpack(objects[0], "{s:i, s:n}", "steps", &steps, "failure") |
                         json_unpack(objects[1], "{s:{s:i}, s:{s:i}, s:s, s:s}", "failure", "line",
                                     &line, "state", "bytes", &bytes, "messages", &messages,
                                     "output", &output) |
                         json_unpack(objects[2], "{s:i, s:n}", "status", &status, "state"),
                     0);
    assert_int_equal(steps, 2);
    assert_int_equal(line, 3);
    assert_int_equal(bytes, 216);
    assert_contains(messages, "found 216");
    assert_string_equal(output, "hello\n");
    assert_int_equal(status, 2);
    for (size_t i = 0; i < COUNT_OF(objects); i++)
        json_decref(objects[i]);
}

#define RETURNING(body, result)                                                                    \
    "func.func @f(%x: " CUBE ") -> " CUBE " {\n" body "  return " result " : " CUBE "\n}\n"

static void compare_gives_the_verdict_and_the_steps(void **state)
{
    folder_write(*state, "a", RETURNING(T("0", "x", "1, 2, 0") T("1", "0", "1, 2, 0"), "%1"));
    folder_write(*state, "b", RETURNING(T("1", "x", "2, 0, 1"), "%1"));
    folder_write(*state, "c", RETURNING(T("1", "x", "1, 2, 0"), "%1"));
    const char *lines = RUN("compare", "--json", "a", "b").out, *verdict, *pattern;
    json_t *object = take_object(&lines);
    int before, after;
    assert_int_equal(json_unpack(object, "{s:s, s:{s:i}, s:{s:i}, s:[{s:[{s:s}]}]}", "verdict",
                                 &verdict, "before", "transposes", &before, "after", "transposes",
                                 &after, "functions", "steps", "pattern", &pattern),
                     0);
    assert_string_equal(verdict, "equal");
    assert_string_equal(pattern, "stablehlo.compose");
    assert_int_equal(before, 2);
    assert_int_equal(after, 1);
    json_decref(object);
    const ProgramResult result = RUN("compare", "--json", "a", "c");
    assert_int_equal(result.status, 1);
    assert_contains(result.out, "{\"verdict\": \"different\"");
}

static void no_guard_passes_for_want_of_an_input(void **state)
{
    record(state, FUNCTION(OP("0", "abs", "x"), "%0"), "expect transposes 0\n");
    const ProgramResult empty = replayed_on(state, "\n");
    assert_int_equal(empty.status, 2);
    assert_contains(empty.err, "new.mlir is empty");
    const ProgramResult drained = RUN("replay", "s", "s", "--input", "-");
    assert_int_equal(drained.status, 2);
    assert_contains(drained.err, "one script only");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(no_guard_passes_for_want_of_an_input),
        folder_test(an_expectation_guards_a_renumbered_module),
        folder_test(structure_outranks_a_name_that_now_means_a_twin),
        folder_test(a_location_tells_twins_apart_and_else_they_are_ambiguous),
        folder_test(ops_that_steps_make_are_followed_across_branches),
        folder_test(the_example_script_replays_as_it_is),
        folder_test(batch_gives_an_object_for_each_command),
        folder_test(replay_gives_an_object_for_each_script),
        folder_test(compare_gives_the_verdict_and_the_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
