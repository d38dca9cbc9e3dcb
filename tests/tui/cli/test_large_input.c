/* `opt` on inputs that are large enough to be mapped, and for it to reuse the memory of ops. */
#include <unistd.h>

#include "tests/support/program.h"
#include "tests/support/random.h"
#include "tests/support/testing.h"

#define T "vector<4x4x4xf32>"

enum { PAGE_BYTES = 4096, OPS = 16000 };

/* It fills its last page, so no NUL follows it in the file's own mapping. */
static const char *write_input(Folder *folder)
{
    Buffer text = {0};
    Random random = {1};
    for (int i = 1; i <= OPS; i++) {
        const Perm perm = random_perm(&random, 3);
        if (random_below(&random, 4))
            buffer_printf(&text, "%%%d = vector.transpose %%%d, %s : " T " to " T "\n", i, i - 1,
                          perm_text(&perm).text);
        else
            buffer_printf(&text, "%%%d = arith.addf %%%d, %%%d : " T "\n", i, i - 1,
                          random_below(&random, i));
    }
    while (text.length % PAGE_BYTES)
        buffer_add_char(&text, ' ');
    assert_true(text.length > 1 << 20);
    const char *path = folder_write(folder, "in.mlir", buffer_text(&text));
    buffer_free(&text);
    return path;
}

static const char *by_session(Folder *folder, const char *patterns, const char *order)
{
    const ProgramResult result =
        PROGRAM_RUN(folder, .arguments = WORDS("batch", "in.mlir", "--patterns", patterns,
                                               "--order", order, "-e", "run", "-e", "print"));
    assert_int_equal(result.status, 0);
    return result.out;
}

static void opt_gives_what_a_session_gives_and_may_replace_its_input(void **state)
{
    static const char *const orders[] = {"top-down", "bottom-up"};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        write_input(*state);
        const char *expected = by_session(*state, "default", orders[i]);
        const ProgramResult result = PROGRAM_RUN(
            *state, .arguments = WORDS("opt", "in.mlir", "--order", orders[i], "-o", "in.mlir"));
        assert_int_equal(result.status, 0);
        assert_true(strcmp(folder_read(*state, "in.mlir"), expected) == 0);
    }
}

static void an_input_that_is_emptied_meanwhile_is_still_printed_whole(void **state)
{
    const char *path = write_input(*state);
    const char *expected = folder_read(*state, "in.mlir");
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    const pid_t child = fork();
    if (!child) {
        dup2(ends[1], STDOUT_FILENO);
        program_become(*state,
                       &(ProgramCall){.arguments = WORDS("opt", path, "--patterns", "none")});
    }
    close(ends[1]);
    Buffer printed = {0};
    char piece[PAGE_BYTES];
    for (ssize_t count; (count = read(ends[0], piece, sizeof piece)) > 0;) {
        if (!printed.length)
            assert_int_equal(truncate(path, 0), 0);
        buffer_add(&printed, (Span){piece, (size_t)count});
    }
    close(ends[0]);
    assert_int_equal(program_wait(child), 0);
    assert_true(span_is(buffer_span(&printed), expected));
    buffer_free(&printed);
}

static void a_large_fold_keeps_the_text_around_its_constant(void **state)
{
    folder_write(*state, "iota.mlir",
                 "  %i = stablehlo.iota dim = 0 : tensor<2x300000xi8> // rows\n"
                 "  %t = stablehlo.transpose %i, dims = [1, 0] : (tensor<2x300000xi8>) -> "
                 "tensor<300000x2xi8> // turned\n");
    const ProgramResult result = PROGRAM_RUN(
        *state, .arguments = WORDS("opt", "iota.mlir", "--fold-limit", "600000", "--patterns",
                                   "stablehlo.fold-iota,stablehlo.fold-constant"));
    Buffer expected = {0};
    buffer_add_text(&expected, "  %t = stablehlo.constant dense<\"0x");
    for (int i = 0; i < 300000; i++)
        buffer_add_text(&expected, "0001");
    buffer_add_text(&expected, "\"> : tensor<300000x2xi8> // turned\n");
    assert_true(span_is(buffer_span(&expected), result.out));
    buffer_free(&expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(opt_gives_what_a_session_gives_and_may_replace_its_input),
        folder_test(an_input_that_is_emptied_meanwhile_is_still_printed_whole),
        folder_test(a_large_fold_keeps_the_text_around_its_constant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
