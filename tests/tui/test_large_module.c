/* The screen on a module that is too large to see at once, at both usual sizes. */
#include "tests/support/testing.h"
#include "tests/support/tty.h"

enum { LAYERS = 48 };

#define X "tensor<4x8x8xf32>"
#define W "tensor<64x64xf32>"

static const int sizes[][2] = {{80, 24}, {200, 50}};

/* Each layer has a weight whose transpose stays, and an activation whose transpose a dot takes. */
static const char *write_model(Folder *folder)
{
    Buffer text = {0};
    buffer_add_text(&text, "func.func @main(%x0: " X ", %w: " W ") -> " X " {\n");
    for (int i = 0; i < LAYERS; i++)
        buffer_printf(&text,
                      "  %%w%d = \"my.weight\"() {layer = %d} : () -> " W "\n"
                      "  %%wt%d = stablehlo.transpose %%w%d, dims = [1, 0] : (" W ") -> " W
                      " loc(#dense%d)\n"
                      "  %%q%d = \"my.dense\"(%%x%d, %%wt%d) : (" X ", " W ") -> " X "\n"
                      "  %%t%d = stablehlo.transpose %%q%d, dims = [0, 2, 1] : (" X ") -> " X "\n"
                      "  %%d%d = stablehlo.dot_general %%t%d, %%x%d, batching_dims = [0] x [0], "
                      "contracting_dims = [2] x [1] : (" X ", " X ") -> " X "\n"
                      "  %%e%d = stablehlo.tanh %%d%d : " X "\n"
                      "  %%x%d = stablehlo.add %%e%d, %%x%d : " X "\n",
                      i, i, i, i, i, i, i, i, i, i, i, i, i, i, i, i + 1, i, i);
    buffer_printf(&text, "  return %%x%d : " X "\n}\n", LAYERS);
    for (int i = 0; i < LAYERS; i++)
        buffer_printf(&text, "#dense%d = loc(callsite(\"encoder.%d.dense\" at \"net.py\":%d:1))\n",
                      i, i, 100 + i);
    const char *path = folder_write(folder, "model.mlir", text.data);
    buffer_free(&text);
    return path;
}

static void it_opens_on_the_costliest_group_and_why_that_stays(void **state)
{
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        Tty *tty = tty_open(*state, sizes[i][0], sizes[i][1], write_model(*state));
        assert_shows(tty, "Overview: group 1 of 2, transpose 1 of 48");
        assert_shows(tty, "48  768.0 KiB ████████");
        assert_shows(tty, "encoder.0.dense");
        assert_shows(tty, "up,   %w0 my.weight gives no transposed result");
        assert_shows(tty, "down, %q0 my.dense takes no transposed operand");
        assert_keys_show(tty, "ll\r", "┃ %wt2 transpose 1,0 ┃");
        assert_hides(tty, "Overview:");
        assert_shows(tty, "op 17 of 338");
        assert_shows(tty, " encoder.2.dense (net.py:102) ─");
        assert_shows(tty, "down, %q2 my.dense takes no transposed operand");
        assert_keys_show(tty, "?Oj", "Overview: group 2 of 2");
        assert_keys_show(tty, "O", "┃ %wt2 transpose 1,0 ┃");
        tty_quit(tty);
    }
}

static void one_key_rewrites_a_whole_group_and_one_takes_it_back(void **state)
{
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        Tty *tty = tty_open(*state, sizes[i][0], sizes[i][1], write_model(*state));
        assert_keys_show(tty, "j", "* applies stablehlo.dot-operand to all 48");
        assert_keys_show(tty, "*", "step 1 of 1  48 transposes");
        assert_shows(tty, "group 1 of 1");
        assert_keys_show(tty, "u", "step 0 of 1  96 transposes");
        assert_keys_show(tty, "n*", "step 2 of 2  48 transposes");
        tty_quit(tty);
    }
}

static void the_position_and_the_strip_follow_the_cursor_and_the_steps(void **state)
{
    Tty *tty = tty_open(*state, 80, 24, write_model(*state));
    assert_keys_show(tty, "/%d47\r", "op 335 of 338");
    assert_true(tty_find(tty, "▼").x > 75);
    assert_keys_show(tty, "*", "op 287 of 290");
    assert_keys_show(tty, "u/%t1\r*", "op 11 of 290");
    assert_keys_show(tty, "u/%d47\r", "op 335 of 338");
    tty_click(tty, (TtyPlace){tty_find(tty, " @main ").x + 7, 1});
    assert_shows(tty, "op 2 of 338");
    assert_keys_show(tty, "/net.py:140\r", "┃ %wt40 transpose 1,0 ┃");
    assert_keys_show(tty, "/encoder.7.\r", "┃ %wt7 transpose 1,0 ┃");
    tty_quit(tty);
}

static void without_a_match_it_says_what_would_help_and_offers_no_n(void **state)
{
    Tty *tty = tty_open(*state, 200, 50, write_model(*state));
    assert_keys_show(tty, "\r", "n next match");
    assert_keys_show(tty, ":use none\r", "None anywhere; try :use default, B (best)");
    assert_hides(tty, "n next match");
    assert_keys_show(tty, "n", "no enabled pattern matches; try :use default");
    assert_keys_show(tty, "t", "enter apply  u undo");
    assert_keys_show(tty, "w", "esc close");
    assert_keys_show(tty, ":use default\r", "n next match");
    tty_quit(tty);
}

static void resume_returns_to_the_cursor_and_the_pane(void **state)
{
    Tty *tty = tty_open(*state, 80, 24, write_model(*state));
    assert_keys_show(tty, "j*/%e30\r2", "op 186 of 290");
    tty_quit(tty);
    tty = TTY_START(*state, 80, 24, .arguments = WORDS("resume"));
    assert_shows(tty, "step 1 of 1  48 transposes");
    assert_shows(tty, "op 186 of 290");
    assert_shows(tty, "2 Text");
    assert_keys_show(tty, "Olll", "transpose 4 of 48");
    tty_quit(tty);
    tty = TTY_START(*state, 80, 24, .arguments = WORDS("resume"));
    assert_shows(tty, "transpose 4 of 48");
    tty_quit(tty);
}

static void the_channel_axis_is_followed_from_the_input_to_the_first_convolution(void **state)
{
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        Tty *tty = tty_open(*state, sizes[i][0], sizes[i][1], EXAMPLE("tour.mlir"));
        assert_keys_show(tty, "?Fjj", "input   %image     0: 1     1: 3");
        assert_keys_show(tty, "1", "consumed, as the input features");
        assert_shows(tty, "1x32x‹3›x32");
        assert_keys_show(tty, "q}", "at %conv the axis is consumed");
        assert_keys_show(tty, "{\r", "step 1 of 1");
        assert_shows(tty, "│ 1x‹3›x32x32");
        assert_keys_show(tty, "2zW", "-> tensor<1x32x32x3xf32>");
        TtyPlace place = tty_find(tty, "-> tensor<1x32x32x3xf32>");
        place.x += (int)strlen("-> tensor<1x32x32x");
        assert_true(tty_cell(tty, place).attrs.reverse);
        place.x -= 2;
        assert_false(tty_cell(tty, place).attrs.reverse);
        tty_quit(tty);
    }
}

static void the_overview_is_whole_in_ascii(void **state)
{
    Tty *tty = TTY_START(*state, 80, 24, .arguments = WORDS(write_model(*state)),
                         .environment = WORDS("LC_ALL=C", "NO_COLOR=1"));
    assert_shows(tty, ">   48  768.0 KiB ########");
    assert_shows(tty, "q quit");
    assert_int_equal(strchr(tty_text(tty), '?') - tty_text(tty),
                     strstr(tty_text(tty), "? help") - tty_text(tty));
    tty_quit(tty);
}

static void the_graph_marks_what_its_edges_cut_and_takes_the_room_of_empty_panes(void **state)
{
#define TURN(name) "%" name " = stablehlo.transpose %x, dims = [0, 2, 1] : (" X ") -> " X "\n"
    const char *path = folder_write(*state, "wide.mlir", TURN("a") TURN("b") TURN("c"));
    Tty *tty = tty_open(*state, 80, 24, path);
    assert_shows(tty, "«┃−%b transpose 0,2,1◆┃");
    assert_keys_show(tty, "/%a\r", "┃ %a transpose 0,2,1 ┃");
    assert_shows(tty, "»");
    assert_keys_show(tty, ":use none\rG", "─ 3 Rewrites: None anywhere");
    assert_hides(tty, "«");
    assert_hides(tty, "»");
    tty_quit(tty);
}

static void a_small_preview_shows_its_whole_diff(void **state)
{
    Tty *tty = tty_open(*state, 80, 24, EXAMPLE("tour.mlir"));
    assert_shows(tty, "+ %nhwc = stablehlo.transpose %image");
    assert_keys_show(tty, "\r", "+ %conv = stablehlo.convolution(%image, %weights)");
    tty_quit(tty);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(it_opens_on_the_costliest_group_and_why_that_stays),
        folder_test(one_key_rewrites_a_whole_group_and_one_takes_it_back),
        folder_test(the_position_and_the_strip_follow_the_cursor_and_the_steps),
        folder_test(without_a_match_it_says_what_would_help_and_offers_no_n),
        folder_test(resume_returns_to_the_cursor_and_the_pane),
        folder_test(the_channel_axis_is_followed_from_the_input_to_the_first_convolution),
        folder_test(the_overview_is_whole_in_ascii),
        folder_test(the_graph_marks_what_its_edges_cut_and_takes_the_room_of_empty_panes),
        folder_test(a_small_preview_shows_its_whole_diff),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
