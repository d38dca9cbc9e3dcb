#include "core/rewrite/example.h"
#include "core/view/axes_draw.h"
#include "core/view/diff.h"
#include "tests/support/reading.h"
#include "tests/support/rewriting.h"
#include "tests/support/workbench.h"

/* The row at which the wire that starts on row `y` ends. It keeps one ink all the way. */
static int follow_wire(const Canvas *canvas, int y)
{
    int x = 0;
    while (canvas_cell(canvas, x, y).glyph != U'─')
        x++;
    const Style ink = canvas_cell(canvas, x, y).style;
    for (; canvas_cell(canvas, x, y).glyph != ' '; x++) {
        const Cell cell = canvas_cell(canvas, x, y);
        assert_int_equal(cell.style, ink);
        if (cell.glyph == U'─')
            continue;
        y += cell.glyph == U'╲' ? 1 : -1;
        assert_int_equal(canvas_cell(canvas, ++x, y).glyph, cell.glyph);
    }
    return y;
}

TEST(wires_lead_from_each_operand_axis_to_its_result_axis)
{
    Random random = {9};
    for (int round = 0; round < 100; round++) {
        const Perm perm = random_perm(&random, random_between(&random, 1, 7));
        Buffer type = {0}, text = {0};
        buffer_printf(&type, "tensor<%.*sf32>", 2 * perm.rank, "2x2x2x2x2x2x2x");
        buffer_printf(&text, "%%t = stablehlo.transpose %%x, dims = %s : (%s) -> %s\n",
                      perm_text(&perm).text, buffer_text(&type), buffer_text(&type));
        Module *module = open_cleanly(buffer_text(&text));
        Canvas canvas = {0};
        axes_draw_op(&canvas, op_at(module, "%t"), 80);
        for (int axis = 0; axis < perm.rank; axis++)
            assert_int_equal(follow_wire(&canvas, 1 + perm.axis[axis]), 1 + axis);
        canvas_free(&canvas);
        module_free(module);
        buffer_free(&type);
        buffer_free(&text);
    }
}

/* `parts` ends with NULL. */
static void assert_previews(const char *text, const char *step, const char *const *parts)
{
    Workbench bench = workbench_open(text);
    const char *preview = workbench_run(&bench, "preview %s", step);
    for (; *parts; parts++)
        assert_contains(preview, *parts);
    assert_string_equal(workbench_run(&bench, "print"), text);
    workbench_close(&bench);
}

#define PARTS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define CUBE "tensor<3x3x3xf32>"
#define ROTATED "%t = stablehlo.transpose %x, dims = [1, 2, 0] : (" CUBE ") -> " CUBE "\n"

TEST(compose_shows_both_permutations_and_their_composition)
{
    assert_previews(ROTATED "%u = stablehlo.transpose %t, dims = [0, 2, 1] : (" CUBE ") -> " CUBE
                            "\n",
                    "stablehlo.compose %u",
                    PARTS("-1 op, -1 transpose, -108 B transposed", "erases %t; replaces %u",
                          "%x    [1,2,0] %t  [0,2,1] %u", "after %x    [1,0,2] %u",
                          "+ %u = stablehlo.transpose %x, dims = [1, 0, 2]", "values: equal"));
}

TEST(a_convolution_shows_its_roles_before_and_after)
{
    assert_previews(
        ROTATED "%c = stablehlo.convolution(%t, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], "
                "window = {pad = [[1, 1]]} {batch_group_count = 1 : i64, feature_group_count = 1 : "
                "i64} : (" CUBE ", " CUBE ") -> " CUBE "\n",
        "stablehlo.conv-operand %c",
        PARTS("input  [b, 0, f] -> [f, b, 0]", "kernel [0, i, o]    unchanged", "0 f=3", "2 s0=3"));
}

TEST(a_dot_shows_its_dimensions_before_and_after)
{
    assert_previews(ROTATED "%d = stablehlo.dot_general %t, %w, batching_dims = [0] x [0], "
                            "contracting_dims = [2] x [1] : (" CUBE ", " CUBE ") -> " CUBE "\n",
                    "stablehlo.dot-operand %d",
                    PARTS("[b, m, k] -> [k, b, m]", "contracting [2] x [1] -> [0] x [1]"));
}

TEST(an_einsum_shows_its_letters_before_and_after)
{
    assert_previews(ROTATED "%e = \"stablehlo.einsum\"(%t, %w) {einsum_config = \"bij,bjk->bik\"} "
                            ": (" CUBE ", " CUBE ") -> " CUBE "\n",
                    "stablehlo.einsum-operand %e", PARTS("[b, i, j] -> [j, b, i]"));
}

TEST(a_contraction_shows_its_maps_before_and_after)
{
    assert_previews("%t = vector.transpose %x, [1, 0] : vector<2x2xf32> to vector<2x2xf32>\n"
                    "%c = vector.contract {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, "
                    "affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], "
                    "iterator_types = [\"parallel\", \"parallel\", \"reduction\"]} %t, %y, %z "
                    ": vector<2x2xf32>, vector<2x2xf32> into vector<2x2xf32>\n",
                    "vector.contract-operand %c",
                    PARTS("lhs [d0, d2] -> [d2, d0]", "rhs [d2, d1]    unchanged"));
}

TEST(a_fold_shows_the_elements_before_and_after)
{
    assert_previews("%c = stablehlo.constant dense<[[1, 2, 3], [4, 5, 60]]> : tensor<2x3xi32>\n"
                    "%t = stablehlo.transpose %c, dims = [1, 0] : (tensor<2x3xi32>) -> "
                    "tensor<3x2xi32>\n",
                    "stablehlo.fold-constant %t",
                    PARTS(" 1  2  3", " 4  5 60", " 1  4\n", " 3 60\n"));
}

TEST(a_fold_that_keeps_a_large_constant_shows_the_growth_each_time)
{
    Buffer text = {0};
    buffer_add_text(&text, "%c = stablehlo.constant dense<[");
    for (int i = 0; i < 1024; i++)
        buffer_printf(&text, "%s[%d, 7]", i ? ", " : "", i);
    buffer_add_text(&text, "]> : tensor<1024x2xi32>\n%t = stablehlo.transpose %c, dims = [1, 0] : "
                           "(tensor<1024x2xi32>) -> tensor<2x1024xi32>\n"
                           "%n = stablehlo.negate %c : tensor<1024x2xi32>\n");
    Workbench bench = workbench_open(buffer_text(&text));
    for (int i = 0; i < 2; i++) {
        const char *preview = workbench_run(&bench, "preview stablehlo.fold-shared-constant %%t");
        assert_contains(preview, "constant data grows, 8.0 KiB -> 16.0 KiB");
        assert_contains(preview, "values: equal");
    }
    workbench_close(&bench);
    buffer_free(&text);
}

TEST(the_matches_that_a_step_removes_and_enables_are_named)
{
    assert_previews(workbench_chain, "stablehlo.compose %c",
                    PARTS("removes stablehlo.compose at %b"));
}

TEST(every_pattern_can_be_previewed_and_leaves_the_text_alone)
{
    for (size_t i = 0; i < test_context()->patterns.count; i++) {
        Buffer text = {0}, step = {0};
        pattern_example(&text, test_context(), test_context()->patterns.at[i]);
        buffer_printf(&step, "%s %%r", test_context()->patterns.at[i]->name);
        assert_previews(buffer_text(&text), buffer_text(&step), PARTS("\n- ", "values: "));
        buffer_free(&text);
        buffer_free(&step);
    }
}

TEST(a_refusal_gives_its_reason)
{
    Workbench bench = workbench_open(ROTATED);
    assert_int_equal(workbench_try(&bench, "preview stablehlo.to-reshape %%t"), STATUS_NO);
    assert_contains(buffer_text(&bench.err), "change order");
    workbench_close(&bench);
}

static void assert_emphasises(const char *before, const char *after, const char *expected)
{
    Canvas canvas = {0};
    assert_true(diff_draw_texts(&canvas, span_of(before), span_of(after), 0));
    Buffer emphasised = {0};
    for (int y = 0; y < canvas_height(&canvas); y++)
        for (int x = 0; x < canvas_row_width(&canvas, y); x++)
            if (canvas_cell(&canvas, x, y).style & STYLE_REVERSE)
                buffer_add_char(&emphasised, (char)canvas_cell(&canvas, x, y).glyph);
    assert_string_equal(buffer_text(&emphasised), expected);
    buffer_free(&emphasised);
    canvas_free(&canvas);
}

TEST(a_diff_emphasises_only_the_tokens_that_change)
{
    assert_emphasises("%a = f(%x, %y)\n", "%a = f(%x, %z)\n", "%y%z");
}

TEST(a_diff_compares_an_op_with_its_successor_and_not_with_its_namesake)
{
    assert_emphasises("%a = f(%x, 1)\n%b = transpose(%a)\n", "%b = f(%x, 2)\n", "%a1%b2");
}

#define RESHAPE(name, rows, columns)                                                               \
    "  " name " = tosa.reshape %x {new_shape = array<i64: " rows ", " columns ">}"                 \
    " : (tensor<12xf32>) -> tensor<" rows "x" columns "xf32>\n"

static void a_replacement_compares_an_op_with_the_one_that_has_its_name(void **state)
{
    (void)state;
    Module *before = open_cleanly("func.func @f(%x: tensor<12xf32>) {\n" RESHAPE("%dead", "2", "6")
                                      RESHAPE("%kept", "3", "4") "  return\n}\n");
    Module *after = open_cleanly(
        "func.func @f(%x: tensor<12xf32>) {\n" RESHAPE("%kept", "4", "3") "  return\n}\n");
    const Op *old[] = {op_at(before, "%dead"), op_at(before, "%kept")};
    const Op *new[] = {op_at(after, "%kept")};
    Canvas canvas = {0};
    axes_draw_replacement(&canvas, old, COUNT_OF(old), new, COUNT_OF(new), 80);
    Buffer text = {0};
    canvas_print(&text, &canvas, CHARSET_ASCII);
    assert_contains(buffer_text(&text), "[3, 4] -> [4, 3]");
    buffer_free(&text);
    canvas_free(&canvas);
    module_free(before);
    module_free(after);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wires_lead_from_each_operand_axis_to_its_result_axis),
        cmocka_unit_test(compose_shows_both_permutations_and_their_composition),
        cmocka_unit_test(a_convolution_shows_its_roles_before_and_after),
        cmocka_unit_test(a_dot_shows_its_dimensions_before_and_after),
        cmocka_unit_test(an_einsum_shows_its_letters_before_and_after),
        cmocka_unit_test(a_contraction_shows_its_maps_before_and_after),
        cmocka_unit_test(a_fold_shows_the_elements_before_and_after),
        cmocka_unit_test(a_fold_that_keeps_a_large_constant_shows_the_growth_each_time),
        cmocka_unit_test(the_matches_that_a_step_removes_and_enables_are_named),
        cmocka_unit_test(every_pattern_can_be_previewed_and_leaves_the_text_alone),
        cmocka_unit_test(a_replacement_compares_an_op_with_the_one_that_has_its_name),
        cmocka_unit_test(a_refusal_gives_its_reason),
        cmocka_unit_test(a_diff_compares_an_op_with_its_successor_and_not_with_its_namesake),
        cmocka_unit_test(a_diff_emphasises_only_the_tokens_that_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
