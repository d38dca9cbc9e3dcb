/* The screen and its terminal: sizes, locales, signals and every way out. */
#include <signal.h>
#include <termios.h>

#include "tests/support/tangle.h"
#include "tests/support/testing.h"
#include "tests/support/tty.h"

static void a_resize_lays_the_panes_out_again(void **state)
{
    Tty *tty = tty_open(*state, 80, 24, EXAMPLE("tour.mlir"));
    assert_hides(tty, "2 Text");
    tty_resize(tty, 250, 70);
    assert_shows(tty, "2 Text");
    assert_int_equal(tty_find(tty, "q quit").y, 69);
    assert_keys_show(tty, ":ech", ":ech");
    tty_resize(tty, 40, 10);
    assert_hides(tty, "Rewrites");
    assert_keys_show(tty, "o whole\r", " whole ");
    assert_shows(tty, "%nhwc transpose");
    tty_quit(tty);
}

static void no_size_is_too_small(void **state)
{
    static const TtyPlace sizes[] = {{2, 2}, {5, 3}, {7, 5}, {200, 3}, {3, 60}, {60, 14}, {20, 8}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        Tty *tty =
            TTY_START(*state, sizes[i].x, sizes[i].y, .arguments = WORDS(EXAMPLE("tour.mlir")));
        tty_type(tty, "j\t\tj\tj\tj\t?jqpjq:a\t\025\rs");
        tty_quit(tty);
    }
}

static void zoom_gives_one_pane_the_screen(void **state)
{
    Tty *tty = tty_open(*state, 80, 24, EXAMPLE("tour.mlir"));
    assert_keys_hide(tty, "4z", "1 Graph");
    assert_shows(tty, "+ %nhwc");
    assert_keys_show(tty, "z", "1 Graph");
    tty_quit(tty);
}

static void outside_utf8_the_drawing_is_ascii(void **state)
{
    Tty *tty = TTY_START(*state, 80, 24, .arguments = WORDS(EXAMPLE("tour.mlir")),
                         .environment = WORDS("LC_ALL=C"));
    assert_shows(tty, "#~%nhwc transpose 0,1,3,2*#");
    assert_keys_show(tty, "é?G", "the cursor");
    for (size_t i = 0; i < tty->output.length; i++)
        assert_false(tty->output.data[i] & 0x80);
    tty_type(tty, "q");
    tty_quit(tty);
}

static int coloured_cells(Folder *folder, const char *setting)
{
    Tty *tty = TTY_START(folder, 80, 24, .arguments = WORDS(EXAMPLE("tour.mlir")),
                         .environment = WORDS(setting));
    assert_shows(tty, "values: equal");
    int count = 0;
    for (int y = 0; y < tty->height; y++)
        for (int x = 0; x < tty->width; x++) {
            const VTermScreenCell cell = tty_cell(tty, (TtyPlace){x, y});
            assert_true(VTERM_COLOR_IS_DEFAULT_BG(&cell.bg));
            count += !VTERM_COLOR_IS_DEFAULT_FG(&cell.fg);
        }
    tty_quit(tty);
    return count;
}

static void colour_keeps_the_background_and_obeys_no_color(void **state)
{
    assert_true(coloured_cells(*state, "NO_COLOR=") > 0);
    assert_int_equal(coloured_cells(*state, "NO_COLOR=1"), 0);
}

/* libvterm reads only the first of the modes that one sequence sets. */
static bool reports_mouse(const Tty *tty)
{
    bool on = false;
    for (const char *at = buffer_text(&tty->output); (at = strstr(at, ";1000")) != NULL; at++)
        on = at[strlen(";1000")] == 'h';
    return on;
}

static void assert_given_back(Tty *tty)
{
    while (tty->on_alternate_screen || reports_mouse(tty) || !tty->shows_cursor)
        assert_true(tty_read(tty, 20000));
}

static void the_terminal_is_given_back_on_every_way_out(void **state)
{
    static const int signals[] = {0, SIGTERM, SIGHUP, SIGQUIT, SIGABRT};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        Tty *tty = tty_open(*state, 80, 24, EXAMPLE("tour.mlir"));
        assert_true(reports_mouse(tty));
        assert_keys_show(tty, ":quit", ":quit");
        if (signals[i])
            kill(tty->child, signals[i]);
        else
            tty_type(tty, "\r");
        while (tty_read(tty, 20000))
            continue;
        assert_given_back(tty);
        struct termios modes;
        assert_int_equal(tcgetattr(tty->master, &modes), 0);
        assert_int_equal(modes.c_lflag & (ECHO | ICANON), ECHO | ICANON);
        assert_int_equal(tty_finish(tty), i < 3 ? 0 : 128 + signals[i]);
    }
}

static void suspending_gives_the_terminal_back_until_it_goes_on(void **state)
{
    Tty *tty = TTY_START(*state, 80, 24, .program = "bash",
                         .arguments = WORDS("-mc", "\"$0\" \"$1\"; echo away; read -r; fg",
                                            PERMSCOPE_BINARY, EXAMPLE("tour.mlir")));
    assert_shows(tty, "step 0 of 0");
    assert_keys_show(tty, "\032", "away");
    assert_given_back(tty);
    assert_keys_show(tty, "\r", "step 0 of 0");
    assert_keys_show(tty, "s", "step 1 of 1");
    tty_quit(tty);
}

static void a_terminal_that_cannot_show_a_screen_is_refused(void **state)
{
    Tty *tty = TTY_START(*state, 120, 24, .arguments = WORDS(EXAMPLE("tour.mlir")),
                         .environment = WORDS("TERM=no-such-terminal"));
    assert_shows(tty, "cannot show the screen");
    assert_int_equal(tty_finish(tty), 2);
}

static void ctrl_c_stops_a_long_command_and_the_session_goes_on(void **state)
{
    Buffer text = {0};
    tangle_print(&text, &(Random){1}, TANGLE_STABLEHLO, 200);
    Tty *tty = tty_open(*state, 80, 24, folder_write(*state, "tangle.mlir", buffer_text(&text)));
    buffer_free(&text);
    assert_keys_show(tty, ":use all\r:set search-budget 2000000000\re", "ctrl-c stop");
    assert_keys_show(tty, "\003", "truncated by an interrupt");
    assert_keys_show(tty, "qs", "step 1 of 1");
    assert_keys_show(tty, "\003", "nothing is running");
    tty_quit(tty);
}

static void batch_shows_progress_on_a_terminal_and_stops_at_ctrl_c(void **state)
{
    Buffer text = {0};
    tangle_print(&text, &(Random){1}, TANGLE_STABLEHLO, 200);
    const char *path = folder_write(*state, "tangle.mlir", buffer_text(&text));
    buffer_free(&text);
    Tty *tty = TTY_START(*state, 120, 200,
                         .arguments = WORDS("batch", path, "--patterns", "all", "-e",
                                            "set search-budget 2000000000", "-e", "explore"));
    assert_shows(tty, " of 2000000000");
    tty_type(tty, "\003");
    assert_shows(tty, "truncated by an interrupt");
    assert_lacks(tty_text(tty), "exploring...");
    assert_int_equal(tty_finish(tty), 1);
}

static void a_log_that_cannot_be_written_is_shown_and_quit_warns(void **state)
{
    folder_write(*state, "sessions.db", "this is not a database, and it is long enough to tell");
    Tty *tty = tty_open(*state, 100, 24, EXAMPLE("tour.mlir"));
    assert_shows(tty, "not saved");
    assert_keys_show(tty, "sq", "export script");
    tty_quit(tty);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_resize_lays_the_panes_out_again),
        folder_test(no_size_is_too_small),
        folder_test(zoom_gives_one_pane_the_screen),
        folder_test(outside_utf8_the_drawing_is_ascii),
        folder_test(colour_keeps_the_background_and_obeys_no_color),
        folder_test(the_terminal_is_given_back_on_every_way_out),
        folder_test(suspending_gives_the_terminal_back_until_it_goes_on),
        folder_test(a_terminal_that_cannot_show_a_screen_is_refused),
        folder_test(ctrl_c_stops_a_long_command_and_the_session_goes_on),
        folder_test(batch_shows_progress_on_a_terminal_and_stops_at_ctrl_c),
        folder_test(a_log_that_cannot_be_written_is_shown_and_quit_warns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
