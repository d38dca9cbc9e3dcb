/* The screen with a tool attached. */
#include "tests/support/mock_tool.h"
#include "tests/support/testing.h"
#include "tests/support/tty.h"

#define INPUT folder_write(*state, "a.mlir", MOCK_MODULE)

static void the_screen_shows_the_next_rewrite_and_what_failed_before_it(void **state)
{
    Tty *tty = TTY_START(
        *state, 130, 40,
        .arguments = WORDS("debug", INPUT, "--", MOCK_OPT, "--pass=Clean", NEVER, DROP, INVERT));
    assert_shows(tty, "DropIdentity %same");
    assert_shows(tty, "Never");
    assert_shows(tty, "values: equal");
    assert_keys_show(tty, "s", "values: different");
    assert_keys_show(tty, "\r", "DropIdentity %again");
    assert_keys_show(tty, "s", "no more rewrites");
    assert_keys_show(tty, "\f", ":reduce shrink");
    assert_keys_show(tty, "uuu", "values: equal");
    assert_keys_show(tty, ":detach\r", "detached");
    assert_keys_show(tty, "U", "step 1:");
    tty_quit(tty);

    tty = TTY_START(*state, 130, 40, .arguments = WORDS("resume"));
    assert_shows(tty, "the tool is not attached");
    tty_quit(tty);
}

static void ctrl_c_stops_the_tool_and_keeps_the_session(void **state)
{
    Tty *tty = TTY_START(*state, 130, 40,
                         .arguments = WORDS("debug", INPUT, "--", MOCK_OPT, "--log=runs",
                                            "--pass=Slow", "--pattern=Spin/addf/HANG"));
    assert_shows(tty, "running the tool");
    assert_keys_show(tty, "\003", "The tool is stopped");
    assert_no_run_is_left(*state);
    assert_keys_show(tty, "r", "ctrl-c stop");
    assert_keys_show(tty, "\003", "run was interrupted");
    assert_no_run_is_left(*state);
    tty_quit(tty);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(the_screen_shows_the_next_rewrite_and_what_failed_before_it),
        folder_test(ctrl_c_stops_the_tool_and_keeps_the_session),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
