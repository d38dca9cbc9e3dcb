/* Each pane of the real screen, under keys and the mouse. */
#include "tests/support/testing.h"
#include "tests/support/tty.h"
#include "tests/support/workbench.h"

static const char nested[] = "func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {\n"
                             "  %k = stablehlo.constant dense<1.0> : tensor<2xf32>\n"
                             "  %sum = stablehlo.add %x, %k : tensor<2xf32>\n"
                             "  %called = call @helper(%sum) : (tensor<2xf32>) -> tensor<2xf32>\n"
                             "  %outer = \"my.region\"() ({\n"
                             "    %inner = stablehlo.sine %called : tensor<2xf32>\n"
                             "    \"my.yield\"(%inner) : (tensor<2xf32>) -> ()\n"
                             "  }) : () -> tensor<2xf32>\n"
                             "  return %outer : tensor<2xf32>\n"
                             "}\n"
                             "func.func @helper(%y: tensor<2xf32>) -> tensor<2xf32> {\n"
                             "  %helped = stablehlo.tanh %y : tensor<2xf32>\n"
                             "  return %helped : tensor<2xf32>\n"
                             "}\n";

static void the_first_frame_previews_a_rewrite_and_enter_applies_it(void **state)
{
    Tty *tty = tty_open(*state, 80, 24, EXAMPLE("tour.mlir"));
    assert_shows(tty, "4 transposes");
    assert_shows(tty, "▸ compose %nhwc");
    assert_shows(tty, "−%nhcw transpose 0,2,1,3");
    assert_shows(tty, "┃±%nhwc transpose 0,1,3,2◆┃");
    assert_shows(tty, "=> %image");
    assert_shows(tty, "values: equal");
    assert_shows(tty, "enter apply");
    assert_keys_show(tty, "\r", "step 1 of 1  3 transposes");
    assert_shows(tty, "saved");
    tty_quit(tty);
}

static void the_cursor_moves_along_edges_and_between_neighbours(void **state)
{
    Tty *tty = tty_open(*state, 120, 40, EXAMPLE("tour.mlir"));
    assert_keys_show(tty, "j", "%conv convolution◆┃");
    assert_keys_show(tty, TTY_DOWN, "%nchw transpose 0,3,1,2◆┃");
    assert_keys_show(tty, "k" TTY_UP, "%nhwc transpose 0,1,3,2◆┃");
    assert_keys_show(tty, "l", "%hwio transpose 2,3,1,0 ┃");
    assert_keys_show(tty, "jk", "%hwio transpose 2,3,1,0 ┃");
    assert_keys_show(tty, TTY_LEFT, "%nhwc transpose 0,1,3,2◆┃");
    assert_keys_show(tty, "G", "┃ return ┃");
    assert_keys_show(tty, "N", "%nchw transpose 0,3,1,2◆┃");
    assert_keys_show(tty, "n", "went on from the start");
    tty_quit(tty);
}

static void the_picture_stays_put_across_a_step(void **state)
{
    Tty *tty = tty_open(*state, 120, 40, EXAMPLE("residual-block.mlir"));
    assert_keys_show(tty, "nnn:note here\r", "# here");
    const TtyPlace before = tty_find(tty, "┏");
    assert_keys_show(tty, "\r", "step 1 of 1");
    assert_int_equal(tty_find(tty, "┏").y, before.y);
    assert_keys_show(tty, "u", "step 0 of 1");
    assert_int_equal(tty_find(tty, "┏").y, before.y);
    assert_int_equal(tty_find(tty, "┏").x, before.x);
    tty_quit(tty);
}

static void the_graph_has_other_densities_and_shows_what_comes(void **state)
{
    Tty *tty = tty_open(*state, 120, 40, EXAMPLE("tour.mlir"));
    assert_keys_show(tty, "v", "[ %out tanh ]");
    assert_keys_show(tty, "v:use stablehlo.hoist-elementwise,stablehlo.sink-elementwise\rna",
                     "Graph after the rewrite");
    assert_shows(tty, "│+%");
    assert_shows(tty, "step 0 of 0");
    tty_quit(tty);
}

static void regions_and_calls_are_entered_and_left(void **state)
{
    Tty *tty = tty_open(*state, 120, 40, folder_write(*state, "nested.mlir", nested));
    assert_shows(tty, "%k constant");
    assert_keys_hide(tty, "x", "%k constant");
    assert_keys_show(tty, "j>", "Graph @helper");
    assert_keys_show(tty, "<", "┃ %called call @helper ┃");
    assert_keys_show(tty, "j>", "Graph @main › %outer my.region");
    assert_shows(tty, "┃ %inner sine ┃");
    assert_keys_show(tty, "<f", "2 ops, 0 transposes");
    assert_keys_show(tty, "/help\r\r", "┃ %helped tanh ┃");
    tty_quit(tty);
}

static void the_text_follows_the_cursor_and_marks_its_value(void **state)
{
    Tty *tty = tty_open(*state, 80, 24, folder_write(*state, "nested.mlir", nested));
    assert_keys_show(tty, "2", "▸    %sum = stablehlo.add");
    assert_true(tty_cell(tty, tty_find(tty, "%sum =")).attrs.reverse);
    assert_true(tty_cell(tty, tty_find(tty, "%sum)")).attrs.underline);
    assert_keys_show(tty, "jjj", "▸      %inner = stablehlo.sine");
    assert_keys_show(tty, "kkkk", "▸    %k = stablehlo.constant");
    assert_keys_show(tty, "/tanh\r", "▸    %helped =");
    assert_keys_show(tty, "/absent\r", "no op has that text");
    assert_keys_show(tty, "/%sum\rl", "▸  lo.add %x, %k : tensor<2xf32>");
    assert_keys_hide(tty, "hW", "…│");
    tty_quit(tty);
}

static void long_constants_and_control_characters_are_tamed(void **state)
{
    Buffer text = {0};
    buffer_add_text(&text, "// \033[2J\a\n%c = arith.constant dense<[0");
    for (int i = 1; i < 500; i++)
        buffer_printf(&text, ", %d", i);
    buffer_add_text(&text, "]> : tensor<500xi32>\n");
    Tty *tty =
        tty_open(*state, 250, 70, folder_write(*state, "a\033[31m.mlir", buffer_text(&text)));
    assert_shows(tty, "...> : tensor<500xi32>");
    assert_shows(tty, "// \\x1B[2J\\x07");
    assert_shows(tty, "a\\x1B[31m.mlir  step 0");
    assert_lacks(buffer_text(&tty->output), "[2J\a");
    buffer_free(&text);
    tty_quit(tty);
}

static void rewrites_say_what_declines_and_what_is_not_enabled(void **state)
{
    Tty *tty = tty_open(*state, 160, 48, EXAMPLE("order.mlir"));
    assert_shows(tty, "declined:");
    assert_keys_show(tty, "k", "not enabled:");
    assert_shows(tty, "its user %b is a transpose");
    assert_keys_show(tty, "J", "Preview: tosa.to-reshape-eager at %a (not enabled)");
    assert_shows(tty, "removes tosa.compose at %b");
    assert_keys_show(tty, "w", "tosa.to-reshape %a: no:");
    assert_keys_show(tty, "q\r", "step 1: tosa.to-reshape-eager %a");
    tty_quit(tty);
}

static void the_pattern_panel_runs_commands(void **state)
{
    Tty *tty = tty_open(*state, 120, 40, EXAMPLE("order.mlir"));
    assert_keys_show(tty, "p ", "order: bottom-up");
    assert_keys_show(tty, "/tosa.compose\r+", "[x] tosa.compose                          2");
    assert_keys_show(tty, " ", "[ ] tosa.compose");
    assert_keys_show(tty, "q:settings\r", "benefit tosa.compose 2");
    tty_type(tty, "q");
    tty_quit(tty);
}

static void history_shows_branches_and_jumps_and_diffs(void **state)
{
    Tty *tty = tty_open(*state, 120, 40, folder_write(*state, "chain.mlir", workbench_chain));
    assert_keys_show(tty, "\rmfirst\run\r#second way\r", "├─● 2 stablehlo.compose %c # second");
    assert_shows(tty, "○ 1 [first] stablehlo.compose %b");
    assert_keys_show(tty, "5j", "Step 1");
    assert_shows(tty, "+ %b = stablehlo.transpose %x");
    assert_keys_show(tty, "=kd", "diff 1 2");
    assert_shows(tty, "@@");
    assert_keys_show(tty, "qj\r", "step 1 of 2");
    tty_quit(tty);
}

static void the_mouse_selects_applies_and_scrolls(void **state)
{
    Tty *tty = tty_open(*state, 120, 40, EXAMPLE("tour.mlir"));
    tty_click(tty, tty_find(tty, "%conv convolution"));
    const TtyPlace offer = tty_find(tty, "▸ stablehlo.conv-operand %conv");
    tty_click(tty, offer);
    tty_click(tty, offer);
    assert_shows(tty, "step 1 of 1");
    tty_wheel_down(tty, tty_find(tty, "%conv convolution"));
    assert_shows(tty, "%nchw transpose 0,3,1,2◆┃");
    tty_click(tty, tty_find(tty, "0 opened"));
    tty_click(tty, tty_find(tty, "0 opened"));
    assert_shows(tty, "step 0 of 1");
    tty_quit(tty);
}

static void breakpoints_stop_a_run_and_the_driver_shows_why(void **state)
{
    Tty *tty = tty_open(*state, 120, 40, EXAMPLE("tour.mlir"));
    assert_keys_show(tty, "jb", "●±%conv convolution");
    assert_keys_show(tty, "r", "run stopped after 1 step");
    assert_keys_show(tty, "qD", "4 Driver");
    assert_shows(tty, "worklist");
    assert_keys_show(tty, "D/%conv\rbr", "reached a fixed point");
    tty_type(tty, "q");
    tty_quit(tty);
}

static void an_outcome_of_explore_is_adopted(void **state)
{
    Tty *tty = tty_open(*state, 80, 24, EXAMPLE("order.mlir"));
    assert_keys_show(tty, ":use tosa.compose,tosa.to-reshape-eager\re", "outcome 2");
    assert_keys_show(tty, "2", "the outcome takes");
    assert_keys_show(tty, "q", "● 1 to-reshape-eager");
    tty_quit(tty);
}

static void a_module_without_ops_takes_every_key(void **state)
{
    Tty *tty = tty_open(*state, 80, 24, folder_write(*state, "empty.mlir", "// nothing\n"));
    assert_keys_show(tty, "jkhlgGnNtT;,<>fJKaxvWbou\r2jkgG3jk4jk5jk1DDw", "there is no op here");
    tty_quit(tty);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(the_first_frame_previews_a_rewrite_and_enter_applies_it),
        folder_test(the_cursor_moves_along_edges_and_between_neighbours),
        folder_test(the_picture_stays_put_across_a_step),
        folder_test(the_graph_has_other_densities_and_shows_what_comes),
        folder_test(regions_and_calls_are_entered_and_left),
        folder_test(the_text_follows_the_cursor_and_marks_its_value),
        folder_test(long_constants_and_control_characters_are_tamed),
        folder_test(rewrites_say_what_declines_and_what_is_not_enabled),
        folder_test(the_pattern_panel_runs_commands),
        folder_test(history_shows_branches_and_jumps_and_diffs),
        folder_test(the_mouse_selects_applies_and_scrolls),
        folder_test(breakpoints_stop_a_run_and_the_driver_shows_why),
        folder_test(an_outcome_of_explore_is_adopted),
        folder_test(a_module_without_ops_takes_every_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
