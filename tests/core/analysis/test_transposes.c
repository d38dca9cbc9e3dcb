#include "core/analysis/transposes.h"

#include "core/ir/address.h"
#include "tests/support/testing.h"
#include "tests/support/workbench.h"

#define T "tensor<2x2x2xf32>"
#define TURN(result, operand)                                                                      \
    result " = stablehlo.transpose " operand ", dims = [1, 2, 0] : (" T ") -> " T "\n"
#define BACK(result, operand)                                                                      \
    result " = stablehlo.transpose " operand ", dims = [2, 0, 1] : (" T ") -> " T "\n"
#define OPAQUE(result, name, operand) result " = \"" name "\"(" operand ") : (" T ") -> " T "\n"
#define TANH(result, operand) result " = stablehlo.tanh " operand " : " T "\n"
#define MAIN(body)                                                                                 \
    "func.func @main(%x: " T ", %y: " T ") -> " T " {\n" body "return %r : " T "\n}\n"

static void assert_blockers(const char *text, const char *line)
{
    Workbench bench = workbench_open(text);
    assert_contains(workbench_run(&bench, "why %%t"), line);
    assert_contains(workbench_run(&bench, "transposes"), line);
    assert_string_equal(workbench_run(&bench, "print"), text);
    workbench_close(&bench);
}

TEST(each_kind_of_blocker_is_named)
{
    assert_blockers(MAIN(TURN("%t", "%x") OPAQUE("%r", "my.gemm", "%t")),
                    "%t: up, an argument; down, %r my.gemm takes no transposed operand");
    assert_blockers(
        MAIN(OPAQUE("%a", "my.load", "%x") TANH("%b", "%a") TURN("%t", "%b") TANH("%r", "%t")),
        "%t: up, past 1 op, %a my.load gives no transposed result (nothing describes "
        "it); down, past 1 op, a result\n");
    assert_blockers(MAIN(TURN("%t", "%x") "%r = stablehlo.subtract %t, %y : " T "\n"),
                    "down, %r stablehlo.subtract would need a transpose of %y\n");
    assert_blockers(MAIN(TANH("%a", "%x") TURN("%t", "%a") "%r = \"my.pair\"(%a, %t) : (" T ", " T
                                                           ") -> " T "\n"),
                    "up, %a stablehlo.tanh has other users, which would need a transpose;");
    assert_blockers(MAIN("%c = stablehlo.constant dense_resource<__elided__> : " T
                         "\n" TURN("%t", "%c") OPAQUE("%r", "my.gemm", "%t")),
                    "up, %c stablehlo.constant: the data of %c is elided;");
    assert_blockers(TURN("%t", "%x") "%r = stablehlo.reshape %t : (" T ") -> tensor<8xf32>\n",
                    "down, %r stablehlo.reshape has no other layout: the permutation tears");
    assert_blockers(
        TURN("%a", "%x") TURN("%t", "%a") OPAQUE("%r", "my.f", "%a"),
        "up, %a stablehlo.transpose has other users, so composing the two gains nothing;");
    assert_blockers("%c = \"ttir.softmax\"(%x) {dimension = 0 : si32} : (" T ") -> " T
                    "\n%s = stablehlo.add %c, %c : " T "\n"
                    "%t = \"ttir.permute\"(%s) {permutation = array<i64: 1, 2, 0>} : (" T ") -> " T
                    "\n",
                    "up, %s stablehlo.add gives no transposed result;");
    assert_blockers("%t = stablehlo.broadcast_in_dim %x, dims = [1, 2, 0] : (" T ") -> " T "\n",
                    "%t: up and down, no pattern moves a stablehlo.broadcast_in_dim\n");
}

TEST(a_way_that_is_open_names_the_pattern_that_gains)
{
    assert_blockers(MAIN(TURN("%t", "%x") TANH("%a", "%t") TANH("%b", "%a") BACK("%c", "%b")
                             OPAQUE("%r", "my.use", "%c")),
                    "down, nothing: stablehlo.compose at %c removes it, after 2 steps\n");
}

TEST(one_user_that_takes_it_in_does_not_hide_another_that_stops_it)
{
    assert_blockers(MAIN(TURN("%t", "%x") TURN("%u", "%t") "%r = \"my.pair\"(%u, %t) : (" T ", " T
                                                           ") -> " T "\n"),
                    "down, %r my.pair takes no transposed operand");
}

TEST(alike_transposes_share_a_row_and_the_costliest_comes_first)
{
    Workbench bench =
        workbench_open(MAIN(TURN("%a", "%x") OPAQUE("%b", "my.f", "%a") TURN("%c", "%y") OPAQUE(
            "%r", "my.f",
            "%c") "affine.for %i = 0 to 10 {\n%d = stablehlo.transpose %b, dims = [1, 2, 0] : (" T
                  ") -> " T " loc(\"block.3\")\n" OPAQUE("%e", "my.f", "%d") "}\n"));
    assert_contains(workbench_run(&bench, "transposes"),
                    "3 transposes, 384 B, in 2 groups\n"
                    "count  bytes  trips  address  permutation  operand  location\n"
                    "    1  320 B     10  %d       [1, 2, 0]    2x2x2    block.3\n");
    assert_contains(buffer_text(&bench.out),
                    "    2   64 B      1  %a       [1, 2, 0]    2x2x2    line 2\n");
    workbench_run(&bench, "best");
    assert_contains(buffer_text(&bench.err),
                    "  2 transposes, 64 B, such as %a: up, an argument; down, %b my.f");
    workbench_close(&bench);
}

TEST(transposes_with_other_blockers_further_on_are_not_alike)
{
    Workbench bench = workbench_open(MAIN(TURN("%a", "%x") TANH("%b", "%a") OPAQUE(
        "%c", "my.f", "%b") TURN("%d", "%y") TANH("%r", "%d")));
    assert_contains(workbench_run(&bench, "transposes"),
                    "%d: up, an argument; down, past 1 op, a result");
    assert_contains(buffer_text(&bench.out), "%a: up, an argument; down, past 1 op, %c my.f");
    workbench_close(&bench);
}

TEST(the_operands_of_a_very_wide_op_share_one_row)
{
    enum { WIDTH = 300 };
    Buffer text = {0}, names = {0}, types = {0};
    for (int i = 0; i < WIDTH; i++) {
        buffer_printf(&text,
                      "%%t%d = stablehlo.transpose %%x%d, dims = [1, 2, 0] : (" T ") -> " T "\n", i,
                      i);
        buffer_printf(&names, "%%t%d, ", i);
        buffer_printf(&types, "%s" T, i ? ", " : "");
    }
    buffer_printf(&text, "%%c = stablehlo.concatenate %sdim = 0 : (%s) -> tensor<600x2x2xf32>\n",
                  names.data, types.data);
    Workbench bench = workbench_open(text.data);
    assert_contains(workbench_run(&bench, "transposes"), "300 transposes, 9.4 KiB, in 1 group");
    assert_contains(buffer_text(&bench.out),
                    "%t0: up, an argument; down, nothing: stablehlo.sink-concat at %c");
    workbench_close(&bench);
    buffer_free(&text);
    buffer_free(&names);
    buffer_free(&types);
}

TEST(groups_cover_every_transpose_and_change_nothing)
{
    Random random = {14};
    for (int round = 0; round < 40; round++) {
        Workbench bench = workbench_open_tangle(&random);
        const char *before = workbench_run(&bench, "print");
        const Session *session = bench.session;
        TransposeGroups found = transpose_groups_find(session_module(session), &session->options,
                                                      round % 2 ? 3 : SIZE_MAX, NULL);
        Cost sum = found.rest;
        for (size_t i = 0; i < found.groups.count; i++)
            sum = cost_sum(sum, found.groups.at[i].cost);
        assert_int_equal(sum.transposes, session->history.current->cost.transposes);
        assert_true(sum.weight == session->history.current->cost.weight);
        assert_string_equal(workbench_run(&bench, "print"), before);
        transpose_groups_free(&found);
        workbench_close(&bench);
    }
}

TEST(a_step_at_several_places_is_made_whole_or_not_at_all)
{
    const char *text =
        MAIN(TURN("%a", "%x") BACK("%b", "%a") TANH("%c", "%b") TURN("%d", "%c") BACK("%r", "%d"));
    Workbench bench = workbench_open(text);
    assert_int_equal(workbench_try(&bench, "apply stablehlo.compose %%b %%c"), STATUS_NO);
    assert_contains(buffer_text(&bench.err), "stablehlo.compose does not apply at %c: ");
    assert_string_equal(workbench_run(&bench, "print"), text);
    workbench_run(&bench, "apply stablehlo.compose %%b %%r # both");
    assert_contains(workbench_run(&bench, "history"),
                    "* 1 stablehlo.compose %b and 1 more (2 transposes");
    workbench_run(&bench, "undo");
    assert_string_equal(workbench_run(&bench, "print"), text);
    workbench_close(&bench);
}

/* Whether one of the groups had a rewrite to repeat. */
static bool apply_alike_somewhere(Workbench *bench, size_t skipped)
{
    const Session *session = bench->session;
    TransposeGroups found =
        transpose_groups_find(session_module(session), &session->options, SIZE_MAX, NULL);
    const TransposeGroup *group =
        found.groups.count ? &found.groups.at[skipped % found.groups.count] : NULL;
    const Candidate *step = group ? blockers_way_out(&group->blockers) : NULL;
    Buffer address = {0};
    if (step) {
        address_print(&address, step->root);
        workbench_run(bench, "repeat %s %s", step->pattern->name, address.data);
    }
    const bool applied = step != NULL;
    buffer_free(&address);
    transpose_groups_free(&found);
    return applied;
}

/* Layers that repeat, so that one place's rewrite meets the next one's. */
static const char *repeated_layers(Workbench *bench, Random *random)
{
    static const char *const kinds[] = {"transpose $, dims = [1, 2, 0] : (" T ") -> " T,
                                        "transpose $, dims = [0, 2, 1] : (" T ") -> " T,
                                        "tanh $ : " T, "reverse $, dims = [0] : " T};
    int layer[4];
    for (size_t i = 0; i < COUNT_OF(layer); i++)
        layer[i] = random_below(random, i ? 4 : 2);
    Buffer text = {0};
    const int length = random_between(random, 1, 4);
    for (int i = 0; i < 6 * length; i++) {
        const char *kind = kinds[layer[i % length]], *hole = strchr(kind, '$');
        buffer_printf(&text, "%%v%d = stablehlo.%.*s%%v%d%s\n", i + 1, (int)(hole - kind), kind, i,
                      hole + 1);
    }
    const char *kept = arena_span(&bench->arena, buffer_span(&text)).data;
    buffer_free(&text);
    return kept;
}

TEST(a_rewrite_of_a_whole_group_keeps_values_and_costs_and_replays)
{
    Random random = {18};
    size_t joined = 0;
    for (int round = 0; round < 60; round++) {
        Workbench other = workbench_open(NULL);
        Workbench bench = workbench_open(repeated_layers(&other, &random));
        for (size_t i = 0; i < 3; i++) {
            if (!apply_alike_somewhere(&bench, i))
                continue;
            const Step *step = bench.session->history.current;
            joined += step->place_count > 1;
            assert_contains(workbench_run(&bench, "check"), ": equal");
            assert_int_equal(cost_compare(step->cost, cost_under(step->module->root)), 0);
        }
        assert_int_equal(workbench_script(&other, workbench_run(&bench, "export script -")),
                         STATUS_OK);
        assert_string_equal(workbench_run(&other, "print"), workbench_run(&bench, "print"));
        assert_int_equal(other.session->history.steps.count, bench.session->history.steps.count);
        workbench_close(&bench);
        workbench_close(&other);
    }
    assert_true(joined > 30);
}

TEST(an_unknown_op_named_like_a_transpose_fails_the_expectation)
{
    Workbench bench = workbench_open(
        "%a = \"my.permute\"(%x) {order = [1, 2, 0]} : (" T ") -> " T
        "\n" OPAQUE("%b", "my.BatchTranspose", "%a") OPAQUE("%c", "my.transpose_conv2d", "%b")
            OPAQUE("%d", "my.collective_permute", "%c") OPAQUE("%e", "my.ConvTranspose", "%d")
                OPAQUE("%f", "my.permuted", "%e"));
    assert_int_equal(workbench_try(&bench, "expect transposes <=9"), STATUS_NO);
    assert_contains(buffer_text(&bench.err),
                    "found 0 and 2 ops that may be transposes: my.permute, my.BatchTranspose\n");
    assert_contains(buffer_text(&bench.err),
                    "op my.permute is transpose\n        permutation = order\n");
    assert_contains(workbench_run(&bench, "history"),
                    "0 transposes, and 2 ops that may be transposes");
    assert_contains(workbench_run(&bench, "stats"), "ops that may be transposes: 2\n");
    assert_int_equal(
        workbench_script(&bench,
                         "rules my.rules\n| op my.permute is transpose\n|     permutation = order\n"
                         "| op my.BatchTranspose is opaque\nexpect transposes 1\n"),
        STATUS_OK);
    workbench_close(&bench);
}

TEST(a_run_without_a_match_says_what_would_help)
{
    Workbench bench = workbench_open(MAIN(TURN("%t", "%x") TANH("%r", "%t")));
    workbench_run(&bench, "run");
    assert_contains(buffer_text(&bench.err), "some do after `use sink`; `best` tries them all");
    workbench_close(&bench);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_blocker_is_named),
        cmocka_unit_test(a_way_that_is_open_names_the_pattern_that_gains),
        cmocka_unit_test(one_user_that_takes_it_in_does_not_hide_another_that_stops_it),
        cmocka_unit_test(alike_transposes_share_a_row_and_the_costliest_comes_first),
        cmocka_unit_test(transposes_with_other_blockers_further_on_are_not_alike),
        cmocka_unit_test(the_operands_of_a_very_wide_op_share_one_row),
        cmocka_unit_test(groups_cover_every_transpose_and_change_nothing),
        cmocka_unit_test(a_step_at_several_places_is_made_whole_or_not_at_all),
        cmocka_unit_test(a_rewrite_of_a_whole_group_keeps_values_and_costs_and_replays),
        cmocka_unit_test(an_unknown_op_named_like_a_transpose_fails_the_expectation),
        cmocka_unit_test(a_run_without_a_match_says_what_would_help),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
