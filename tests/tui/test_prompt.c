/* The prompts, and the ways into the screen: the picker, resume and watching. */
#include <stdio.h>

#include "core/base/file.h"
#include "tests/support/testing.h"
#include "tests/support/tty.h"
#include "tests/support/workbench.h"
#include "tui/screen/keymap.h"

static void the_prompt_completes_commands_patterns_values_and_paths(void **state)
{
    folder_write(*state, "chain.mlir", workbench_chain);
    Tty *tty = tty_open(*state, 80, 24, EXAMPLE("tour.mlir"));
    assert_keys_show(tty, ":appl\tstablehlo.conv-\t",
                     "stablehlo.conv-hoist  stablehlo.conv-operand");
    assert_keys_show(tty, "op\t%co\t", ":apply stablehlo.conv-operand %conv");
    assert_keys_show(tty, "\r", "step 1 of 1");
    assert_keys_show(tty, ":load cha\t\r", "chain.mlir  step 0 of 0");
    assert_shows(tty, "%a transpose");
    tty_quit(tty);
}

static void the_prompt_edits_cancels_and_remembers_between_runs(void **state)
{
    Tty *tty = tty_open(*state, 120, 24, EXAMPLE("tour.mlir"));
    assert_keys_show(tty, ":note cfé!\177" TTY_LEFT TTY_LEFT "a\r", "# café");
    assert_keys_show(tty, ":step", ":step");
    assert_keys_hide(tty, "\033", ":step");
    assert_keys_show(tty, ":stpe\r", "did you mean step");
    assert_shows(tty, "step 0 of 0");
    tty_quit(tty);

    tty = tty_open(*state, 120, 24, EXAMPLE("tour.mlir"));
    assert_keys_show(tty, ":" TTY_UP, ":stpe");
    assert_keys_show(tty, "\025\022caf", ":note café");
    assert_keys_show(tty, "\r", "# café");
    tty_quit(tty);
}

static void batch_on_a_terminal_is_a_prompt(void **state)
{
    Tty *tty = TTY_START(*state, 100, 24, .arguments = WORDS("batch", EXAMPLE("tour.mlir")));
    assert_shows(tty, "(permscope) ");
    assert_keys_show(tty, "nonsense\r", "unknown command nonsense");
    assert_keys_show(tty, "expect t\t", "text  transposes");
    assert_keys_show(tty, "\025hist\t\r", "0 opened");
    assert_keys_show(tty, "step\r", "step 1: stablehlo.compose");
    assert_keys_show(tty, "qui", "(permscope) qui");
    assert_keys_show(tty, "t\r", "session 1 saved; `permscope resume`");
    assert_int_equal(tty_finish(tty), 0);
}

static void opt_says_that_it_waits_for_the_terminal(void **state)
{
    Tty *tty = TTY_START(*state, 80, 24, .arguments = WORDS("opt"));
    assert_shows(tty, "Ctrl-D ends it");
    tty_type(tty, "\004");
    assert_int_equal(tty_finish(tty), 0);
}

static void keys_are_logged_so_resume_and_replay_reach_the_same_state(void **state)
{
    Tty *tty = tty_open(*state, 80, 24, EXAMPLE("tour.mlir"));
    assert_keys_show(tty, "\run\rSkeys.mlir\r", "step 2 of 2");
    tty_quit(tty);

    tty = TTY_START(*state, 80, 24, .arguments = WORDS("resume"));
    assert_shows(tty, "step 2 of 2");
    assert_shows(tty, "%conv convolution◆┃");
    tty_quit(tty);

    PROGRAM_RUN(*state, .arguments = WORDS("sessions", "export", "1", "-o", "a.script"));
    const ProgramResult replay =
        PROGRAM_RUN(*state, .arguments = WORDS("replay", "a.script", "-o", "replayed.mlir"),
                    .environment = WORDS("PERMSCOPE_DB=none.db"));
    assert_int_equal(replay.status, 0);
    assert_string_equal(folder_read(*state, "replayed.mlir"), folder_read(*state, "keys.mlir"));
}

static void the_picker_opens_an_example_and_then_offers_its_session(void **state)
{
    Tty *tty = TTY_START(*state, 80, 24, .arguments = NULL);
    assert_shows(tty, "Take a lesson");
    assert_keys_show(tty, "/tour\r\r", "tour.mlir  step 0 of 0");
    assert_keys_show(tty, "s", "step 1 of 1");
    tty_quit(tty);

    tty = TTY_START(*state, 80, 24, .arguments = NULL);
    assert_shows(tty, "Resume a session");
    assert_keys_show(tty, "\r", "tour.mlir  step 1 of 1");
    tty_quit(tty);
}

static void watching_plays_a_line_for_each_key_with_its_notes(void **state)
{
    folder_write(*state, "chain.mlir", workbench_chain);
    folder_write(*state, "a.script",
                 "load chain.mlir\nnote Three in a row.\napply stablehlo.compose %c\n"
                 "note The last two are one.\napply stablehlo.compose %c\n");
    Tty *tty = TTY_START(*state, 80, 24, .arguments = WORDS("replay", "--watch", "a.script"));
    assert_shows(tty, "Note: Three in a row.");
    assert_shows(tty, "Next: apply stablehlo.compose %c");
    assert_shows(tty, "Preview: stablehlo.compose at %c");
    assert_keys_show(tty, " ", "Note: The last two are one.");
    assert_shows(tty, "step 1 of 1");
    assert_keys_show(tty, " ", "The script has ended.");
    tty_quit(tty);
}

static void watching_keeps_its_place_through_undo_and_steps_by_hand(void **state)
{
    folder_write(*state, "chain.mlir", workbench_chain);
    folder_write(
        *state, "a.script",
        "load chain.mlir\napply stablehlo.compose %b\nnote once\napply stablehlo.compose %c\n"
        "goto 1\ngoto 2\napply stablehlo.identity %c\n");
    Tty *tty = TTY_START(*state, 80, 24, .arguments = WORDS("replay", "--watch", "a.script"));
    assert_keys_show(tty, " ", "Next: apply stablehlo.compose %c");
    assert_keys_show(tty, "u", "Next: apply stablehlo.compose %b");
    assert_keys_show(tty, ":apply stablehlo.compose %c\r", "step 2 of 2");
    assert_keys_show(tty, " ", "step 1 of 2");
    assert_keys_show(tty, ":apply stablehlo.compose %c\r", "Next: goto 1");
    assert_keys_show(tty, "  ", "Next: apply stablehlo.identity %c");
    assert_shows(tty, "step 3 of 3");
    assert_keys_show(tty, " ", "The script has ended.");
    assert_keys_show(tty, "u", "Next: apply stablehlo.identity %c");
    assert_keys_show(tty, " ", "The script has ended.");
    assert_shows(tty, "step 4 of 4");
    tty_quit(tty);
}

static void help_and_the_manual_list_the_keymap(void **state)
{
    Tty *tty = tty_open(*state, 80, 24, EXAMPLE("tour.mlir"));
    assert_keys_show(tty, "?", "go back a step (`undo`)");
    assert_keys_show(tty, "/zoom\r", "zoom on the pane");
    tty_type(tty, "q");
    tty_quit(tty);

    Buffer keys = {0}, page = {0};
    keymap_print(&keys);
    assert_true(file_read(PERMSCOPE_SOURCE_DIR "/share/doc/keys.md", &page, &page));
    if (!strstr(buffer_text(&page), buffer_text(&keys)))
        fputs(buffer_text(&keys), stderr);
    assert_non_null(strstr(buffer_text(&page), buffer_text(&keys)));
    buffer_free(&keys);
    buffer_free(&page);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(the_prompt_completes_commands_patterns_values_and_paths),
        folder_test(the_prompt_edits_cancels_and_remembers_between_runs),
        folder_test(batch_on_a_terminal_is_a_prompt),
        folder_test(opt_says_that_it_waits_for_the_terminal),
        folder_test(keys_are_logged_so_resume_and_replay_reach_the_same_state),
        folder_test(the_picker_opens_an_example_and_then_offers_its_session),
        folder_test(watching_keeps_its_place_through_undo_and_steps_by_hand),
        folder_test(watching_plays_a_line_for_each_key_with_its_notes),
        folder_test(help_and_the_manual_list_the_keymap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
