/* `rules check` and `rules conflicts`, on the built-in patterns and on rules that are wrong. */
#include "core/analysis/rule_check.h"
#include "core/analysis/rule_conflicts.h"
#include "tests/support/rewriting.h"
#include "tests/support/written_rules.h"

/* The written ones have many more instances, and are left to scripts/checks/written_rules.py. */
TEST(every_pattern_in_c_holds)
{
    const RewriteOptions options = options_with("all");
    for (size_t i = 0; i < test_context()->patterns.count; i++) {
        if (test_context()->patterns.at[i]->written)
            continue;
        RuleCheck check = rule_check(&options, test_context()->patterns.at[i], NULL);
        if (check.verdict != RULE_HOLDS)
            fail_msg("%s: %s\n%s", check.pattern->name, buffer_text(&check.detail),
                     buffer_text(&check.counterexample));
        rule_check_free(&check);
    }
}

static void assert_verdict(const char *rule, RuleVerdict verdict, const char *part)
{
    Workbench bench = workbench_with_rules(rule, NULL);
    const RewriteOptions *options = &bench.session->options;
    RuleCheck check = rule_check(options, pattern_find(options->context, SPAN("a"), NULL), NULL);
    rule_check_print(&bench.out, &check);
    if (check.verdict != verdict)
        fail_msg("%s\n%s", rule, buffer_text(&bench.out));
    assert_contains(buffer_text(&bench.out), part);
    rule_check_free(&check);
    workbench_close(&bench);
}

/* `@` is p in the right rule and inv(p) in the wrong one, so they differ only from rank 3 on. */
TEST(a_rule_for_each_family_holds_and_its_inverse_slip_is_found)
{
    static const char *const rules[] = {
        "T(T(x, p), b) -> T(x, @[b])",
        "stablehlo.concatenate(T(x, p), T(y, p)) {dimension = d} -> T(stablehlo.concatenate(x, y) "
        "{dimension = @[d]}, p)",
        "T(stablehlo.pad(x, v) {edge_padding_low = l, edge_padding_high = h, interior_padding = "
        "i}, p) -> stablehlo.pad(T(x, p), v) "
        "{edge_padding_low = l[@], edge_padding_high = h[@], interior_padding = i[@]}",
        "T(stablehlo.slice(x) {start_indices = s, limit_indices = l, strides = t}, p) -> "
        "stablehlo.slice(T(x, p)) "
        "{start_indices = s[@], limit_indices = l[@], strides = t[@]}",
        "stablehlo.reduce(T(x, p), z) {dimensions = d} -> stablehlo.reduce(x, z) {dimensions = "
        "@[d]} when len(d) + 1 == rank(x)",
        "T(stablehlo.broadcast_in_dim(x) {broadcast_dimensions = d}, p) -> "
        "stablehlo.broadcast_in_dim(x) {broadcast_dimensions = inv(@)[d]}",
        "T(stablehlo.reduce_window(x, z) {window_dimensions = w, window_strides = s, "
        "base_dilations = b, window_dilations = d, padding = q}, p) -> "
        "stablehlo.reduce_window(T(x, p), z) {window_dimensions = w[@], window_strides = s[@], "
        "base_dilations = b[@], window_dilations = d[@], "
        "padding = q[[2 * p[0], 2 * p[0] + 1, 2 * p[1], 2 * p[1] + 1, 2 * p[2], 2 * p[2] + 1]]} "
        "when len(p) == 3",
        "T(tosa.slice(x) {start = s, size = z}, p) -> tosa.slice(T(x, p)) {start = s[@], size = "
        "z[p]}",
        "tosa.reduce_sum(T(x, p)) {axis = a} -> T(tosa.reduce_sum(x) {axis = @[a]}, p)",
        "T(arith.subf(x, y), p) -> arith.subf(T(x, p), T(y, @))",
        "linalg.contract(x, T(y, p), c) {indexing_maps = [a, b, m]} -> linalg.contract(x, y, c) "
        "{indexing_maps = [a, b[inv(@)], m]}",
        "T(stablehlo.select(c, x, y), p) -> stablehlo.select(T(c, @), T(x, p), T(y, p))",
        "stablehlo.select(T(c, p), T(x, p), T(y, p)) -> T(stablehlo.select(c, x, y), @)",
        "arith.extf(T(x, p)) -> T(arith.extf(x), @)",
        "tosa.mul(T(x, p), T(y, p), s) -> T(tosa.mul(x, y, s), @)",
        "tosa.clamp(T(x, p)) -> T(tosa.clamp(x), @)",
        "ttir.sum(T(x, p)) {dim_arg = a, keep_dim = true} -> T(ttir.sum(x) {dim_arg = @[a]}, p)",
        "onnx.Softmax(T(x, p)) {axis = -1} -> T(onnx.Softmax(x) {axis = @[rank(x) - 1]}, p)",
        "stablehlo.sort(T(x, p)) {dimension = d} -> T(stablehlo.sort(x) {dimension = @[d]}, p)",
        "stablehlo.gather(T(x, p), i) {collapsed_slice_dims = c, start_index_map = m, slice_sizes "
        "= s} -> "
        "stablehlo.gather(x, i) {collapsed_slice_dims = sorted(@[c]), start_index_map = @[m], "
        "slice_sizes = s[inv(@)]} "
        "when len(c) + 1 == rank(x)",
        "linalg.pack(T(x, p), e) {inner_dims_pos = d, outer_dims_perm = o} -> linalg.pack(x, e) "
        "{inner_dims_pos = @[d], outer_dims_perm = @[o]}",
        "T(linalg.unpack(x, e) {inner_dims_pos = d, outer_dims_perm = o}, p) -> linalg.unpack(x, "
        "T(e, p)) {inner_dims_pos = inv(@)[d], outer_dims_perm = inv(@)[o]}",
        "vector.multi_reduction(T(x, p), c) {reduction_dims = d} -> vector.multi_reduction(x, c) "
        "{reduction_dims = @[d]} when len(d) + 1 == rank(x)",
        "T(vector.constant_mask() {mask_dim_sizes = s}, p) -> vector.constant_mask() "
        "{mask_dim_sizes = s[@]}",
        "T(tensor.extract_slice(x) {static_offsets = o, static_sizes = s, static_strides = t}, p) "
        "-> "
        "tensor.extract_slice(T(x, p)) {static_offsets = o[@], static_sizes = s[p], static_strides "
        "= t[@]}",
        "T(tensor.pad(x) {static_low = l, static_high = h}, p) -> tensor.pad(T(x, p)) {static_low "
        "= l[@], static_high = h[@]}",
        "my.scan(T(x, p)) {axis = a} -> T(my.scan(x) {axis = @[a]}, p)\nop my.scan is along\n "
        "dimension = axis\nop my.t is transpose\n permutation = to",
    };
    Buffer rule = {0};
    for (size_t i = 0; i < 2 * COUNT_OF(rules); i++) {
        buffer_truncate(&rule, 0);
        buffer_add_text(&rule, "rule a ");
        for (const char *at = rules[i / 2]; *at; at++)
            buffer_add(&rule, *at != '@' ? (Span){at, 1} : i % 2 ? SPAN("inv(p)") : SPAN("p"));
        assert_verdict(buffer_text(&rule), i % 2 ? RULE_WRONG : RULE_HOLDS,
                       i % 2 ? "becomes" : "every permutation");
    }
    buffer_free(&rule);
}

TEST(a_missing_guard_is_found)
{
    assert_verdict("rule a stablehlo.dot_general(T(x, p), y) {lhs_batching_dimensions = b, "
                   "lhs_contracting_dimensions = c} "
                   "-> stablehlo.dot_general(x, y) {lhs_batching_dimensions = p[b], "
                   "lhs_contracting_dimensions = p[c]}",
                   RULE_WRONG, "becomes");
    assert_verdict("rule a stablehlo.add(T(x, p), T(y, q)) -> T(stablehlo.add(x, y), p)",
                   RULE_WRONG, "tensor<2x2xf32>");
}

TEST(a_forgotten_batching_dimension_is_found)
{
#define GATHER(more)                                                                               \
    "rule a stablehlo.gather(T(x, p), i) {collapsed_slice_dims = c, start_index_map = m, "         \
    "slice_sizes = s, operand_batching_dims = b} -> stablehlo.gather(x, i) {collapsed_slice_dims " \
    "= sorted(p[c]), start_index_map = p[m], slice_sizes = s[inv(p)]" more "} "                    \
    "when len(c) + len(b) + 1 == rank(x)"
#define SCATTER(more)                                                                              \
    "rule a stablehlo.scatter(T(x, p), i, u) {inserted_window_dims = c, "                          \
    "scatter_dims_to_operand_dims = m, input_batching_dims = b} -> T(stablehlo.scatter(x, i, u) "  \
    "{inserted_window_dims = sorted(p[c]), scatter_dims_to_operand_dims = p[m]" more "}, p) "      \
    "when len(c) + len(b) + 1 == rank(x)"
    assert_verdict(GATHER(""), RULE_WRONG, "operand_batching_dims");
    assert_verdict(GATHER(", operand_batching_dims = p[b]"), RULE_HOLDS, "every permutation");
    assert_verdict(SCATTER(""), RULE_WRONG, "input_batching_dims");
    assert_verdict(SCATTER(", input_batching_dims = p[b]"), RULE_HOLDS, "every permutation");
}

TEST(faults_that_only_the_sample_shows_are_found)
{
    assert_verdict("rule a T(x, p) -> stablehlo.reshape(x) when 1 in shape(x)", RULE_WRONG,
                   "becomes");
    assert_verdict("rule a T(n: stablehlo.negate(x), p) -> T(x, p) when not one_use(n)", RULE_WRONG,
                   "return %r_1, %r");
    assert_verdict("rule a T(x, p) -> x when rank(x) == 5", RULE_WRONG, "2x2x2x2x2");
    assert_verdict("rule a tosa.add(x, y) -> x when shape(x) != shape(y)", RULE_WRONG, "tosa.add");
    assert_verdict("rule a tosa.tile(T(x, p)) -> tosa.tile(x) when len(p) == 3", RULE_WRONG,
                   "() -> !tosa.shape<3>");
    assert_verdict("rule a stablehlo.reduce_window(x, z) {padding = q} -> "
                   "stablehlo.reduce_window(stablehlo.abs(x), z)",
                   RULE_WRONG, "padding = dense<");
    assert_verdict("rule a T(x, p) -> T(x, p + 1)", RULE_WRONG, "would not verify");
}

TEST(what_a_rule_does_not_mention_varies_too)
{
    static const char *const wrong[] = {
        "rule a stablehlo.reduce_window(T(x, p), v) {window_dimensions = w, window_strides = s} -> "
        "T(stablehlo.reduce_window(x, v) {window_dimensions = w[inv(p)], window_strides = "
        "s[inv(p)]}, p)",
        "rule a stablehlo.convolution(x, w) {input_spatial_dimensions = [a, b], "
        "kernel_spatial_dimensions = [c, d], output_spatial_dimensions = [e, f], padding = q} -> "
        "stablehlo.convolution(x, w) {input_spatial_dimensions = [b, a], kernel_spatial_dimensions "
        "= [d, c], output_spatial_dimensions = [f, e], padding = q[[2, 3, 0, 1]]}",
        "rule a linalg.conv_2d_nhwc_hwcf(x, T(w, [1, 2, 3, 0]), c) -> linalg.conv_2d_nhwc_fhwc(x, "
        "w, c)",
        "rule a tosa.max_pool2d(T(x, [0, 2, 1, 3])) -> T(tosa.max_pool2d(x), [0, 2, 1, 3])",
        "rule a linalg.matmul(T(x, [1, 0]), y, c) -> linalg.matmul_transpose_a(x, y, c)",
        "rule a stablehlo.convolution(x, w) {input_spatial_dimensions = [a]} -> "
        "stablehlo.convolution(x, w) {window_reversal = [0]}",
        "rule a onnx.Conv(x, w) -> onnx.Conv(x, w) {group = 1}",
        "rule a onnx.AveragePool(x) -> onnx.AveragePool(x) {count_include_pad = 0}",
        "rule a T(ttir.matmul(x, y), [1, 0]) -> ttir.matmul(T(y, [1, 0]), T(x, [1, 0]))",
        "rule a b: stablehlo.broadcast_in_dim(x) {broadcast_dimensions = d} -> T(x, inv(d)) when "
        "rank(b) == rank(x)",
        "rule a stablehlo.convert(stablehlo.convert(x)) -> stablehlo.convert(x)",
        "rule a ttir.transpose(x) {dim0 = i, dim1 = j} -> x when i > j",
        "rule a T(x, p) -> x when shape(x)[0] == 1 and shape(x)[p] == shape(x)",
        "rule a T(x, p) -> x when p == sorted(p) or shape(x)[0] > 16",
    };
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_verdict(wrong[i], RULE_WRONG, "func.func");
}

static void assert_needs_guard(const char *rule, const char *guard, const char *part)
{
    Buffer guarded = {0};
    buffer_printf(&guarded, "%s when %s", rule, guard);
    assert_verdict(rule, RULE_WRONG, part);
    assert_verdict(buffer_text(&guarded), RULE_HOLDS, "every permutation");
    buffer_free(&guarded);
}

TEST(a_rule_that_is_wrong_only_for_groups_is_found)
{
    assert_needs_guard("rule a stablehlo.convolution(stablehlo.reverse(x) {dimensions = [f]}, "
                       "stablehlo.reverse(w) {dimensions = [i]}) {input_feature_dimension = f, "
                       "kernel_input_feature_dimension = i, feature_group_count = g} -> "
                       "stablehlo.convolution(x, w)",
                       "g == 1", "becomes");
    assert_verdict("rule a stablehlo.convolution(stablehlo.reverse(x) {dimensions = [b]}, w) "
                   "{input_batch_dimension = b, output_batch_dimension = o} -> "
                   "stablehlo.reverse(stablehlo.convolution(x, w)) {dimensions = [o]}",
                   RULE_WRONG, "becomes");
}

TEST(a_rule_that_writes_maps_which_upstream_refuses_is_wrong)
{
    assert_needs_guard("rule a linalg.batch_matmul(T(x, p), y, c) {indexing_maps = [a, b, m]} -> "
                       "linalg.batch_matmul(x, y, c) {indexing_maps = [a[inv(p)], b, m]}",
                       "p[0] == 0", "batch loop first");
    assert_verdict("rule a linalg.matmul(x, y, c) {indexing_maps = [a, b, m]} -> linalg.matmul(y, "
                   "x, c) {indexing_maps = [b, a, m]}",
                   RULE_WRONG, "should have only the loops");
}

TEST(a_rule_that_is_wrong_only_for_dynamic_extents_is_found)
{
    assert_needs_guard("rule a stablehlo.reverse(x) {dimensions = [d]} -> x when shape(x)[d] < 2",
                       "shape(x)[d] > 0", "?x");
    assert_needs_guard("rule a r: tosa.reshape(x) -> x when shape(r) == shape(x)",
                       "not -1 in shape(x)", "?x");
    assert_verdict("rule a T(x, [1, 0]) -> stablehlo.reshape(x) when shape(x)[0] == 1", RULE_WRONG,
                   "should have a static shape");
}

TEST(rules_on_ops_of_one_layout_hold)
{
    static const char *const right[] = {
        "rule a linalg.matmul(T(x, [1, 0]), y, c) {indexing_maps = [[0, 2], [2, 1], [0, 1]]} -> "
        "linalg.matmul_transpose_a(x, y, c)",
        "rule a linalg.matmul_transpose_a(x, y, c) -> linalg.matmul(x, y, c) {indexing_maps = [[2, "
        "0], [2, 1], [0, 1]]}",
        "rule a tosa.depthwise_conv2d(x, w, b, ...) -> tosa.depthwise_conv2d(x, w, b, ...)",
        "rule a linalg.matmul_transpose_b(x, T(y, [1, 0]), c) -> linalg.matmul(x, y, c)",
        "rule a linalg.conv_2d_nhwc_hwcf(x, T(w, [1, 2, 3, 0]), c) {strides = s, dilations = d} -> "
        "linalg.conv_2d_nhwc_fhwc(x, w, c) {strides = s, dilations = d}",
        "rule a tosa.conv2d(T(x, [0, 2, 1, 3]), T(w, [0, 2, 1, 3]), b, y, z) {pad = q, stride = s, "
        "dilation = d} -> "
        "T(tosa.conv2d(x, w, b, y, z) {pad = q[[2, 3, 0, 1]], stride = s[[1, 0]], dilation = d[[1, "
        "0]]}, [0, 2, 1, 3])",
        "rule a T(tosa.matmul(x, y), [0, 2, 1]) -> tosa.matmul(T(y, [0, 2, 1]), T(x, [0, 2, 1]))",
        "rule a T(x, [1, 0]) -> tosa.reshape(x) when shape(x)[0] == 1",
        "rule a T(x, [1, 0]) -> stablehlo.reshape(x) when shape(x)[0] == 1 and shape(x)[1] > 0",
        "op my.t is transpose\n permutation = to\nop my.mv is product\n formula = \"b h m k, b h k "
        "-> b h m\"\n"
        "rule a my.mv(T(x, [1, 0, 2, 3]), T(y, [1, 0, 2])) -> T(my.mv(x, y), [1, 0, 2])",
    };
    for (size_t i = 0; i < COUNT_OF(right); i++)
        assert_verdict(right[i], RULE_HOLDS, "every permutation");
}

TEST(rules_on_fills_and_regroupings_are_checked)
{
    assert_verdict("rule a T(linalg.fill(v, e), p) -> linalg.fill(v, T(e, p))", RULE_HOLDS,
                   "every");
    assert_verdict("rule a T(linalg.fill(v, e), p) -> T(e, p)", RULE_WRONG, "becomes");
    assert_needs_guard("rule a tensor.collapse_shape(tensor.expand_shape(x) {reassociation = g}) "
                       "{reassociation = h} -> x",
                       "g == h", "tensor.expand_shape");
    assert_verdict("rule a T(tensor.collapse_shape(x) {reassociation = [[0], [1, 2]]}, [1, 0]) -> "
                   "tensor.collapse_shape(T(x, [1, 2, 0])) {reassociation = [[0, 1], [2]]}",
                   RULE_HOLDS, "every");
    assert_verdict("rule a T(tensor.collapse_shape(x) {reassociation = [[0], [1, 2]]}, [1, 0]) -> "
                   "tensor.collapse_shape(T(x, [2, 1, 0])) {reassociation = [[0, 1], [2]]}",
                   RULE_WRONG, "becomes");
}

TEST(what_was_not_shown_is_not_checked)
{
    assert_verdict("rule a T(x, p) -> x when rank(x) == 9", RULE_NOT_CHECKED,
                   "no instance matched");
    assert_verdict("op my.f is elementwise\nrule a my.f(my.f(x)) -> my.f(x)", RULE_NOT_CHECKED,
                   "cannot be run");
}

static void assert_conflicts(const char *rules, const char *patterns, bool only_cycles,
                             const char *expected)
{
    Workbench bench = workbench_with_rules(rules, NULL);
    workbench_run(&bench, "use %s", patterns);
    Conflicts found = conflicts_find(
        &(ConflictSearch){&bench.session->options, *rules ? "my.rules" : NULL, only_cycles, NULL});
    assert_true(found.modules > 0);
    for (size_t i = 0; i < found.list.count; i++) {
        buffer_printf(&bench.out, "%s", conflict_kind_name(&found.list.at[i]));
        for (size_t k = 0; k < found.list.at[i].patterns.count; k++)
            buffer_printf(&bench.out, " %s", found.list.at[i].patterns.at[k]->name);
        buffer_add_char(&bench.out, ';');
    }
    assert_string_equal(buffer_text(&bench.out), expected);
    conflicts_free(&found);
    workbench_close(&bench);
}

TEST(built_in_patterns_that_fight_are_found_without_a_module)
{
    assert_conflicts("", "tosa.compose,tosa.to-reshape-eager", false,
                     "order tosa.compose tosa.to-reshape-eager;");
    assert_conflicts("", "stablehlo.conv-sink,stablehlo.conv-hoist", true,
                     "cycle stablehlo.conv-sink stablehlo.conv-hoist;");
    assert_conflicts("", "tosa.compose,tosa.to-reshape-eager", true, "");
}

TEST(only_the_conflicts_of_the_file_are_reported)
{
    assert_conflicts("rule a T(stablehlo.abs(x), p) -> stablehlo.abs(T(x, p))",
                     "sink,a,stablehlo.conv-*", true, "cycle stablehlo.sink-elementwise a;");
}

TEST(a_cycle_of_three_and_endless_growth_are_found)
{
    assert_conflicts("rule a stablehlo.sine(x) -> stablehlo.cosine(x)\nrule b stablehlo.cosine(x) "
                     "-> stablehlo.tanh(x)\n"
                     "rule c stablehlo.tanh(x) -> stablehlo.sine(x)",
                     "a,b,c", true, "cycle a b c;");
    assert_conflicts("rule a stablehlo.abs(x) -> stablehlo.abs(stablehlo.negate(x))", "a", true,
                     "growth a;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pattern_in_c_holds),
        cmocka_unit_test(a_rule_for_each_family_holds_and_its_inverse_slip_is_found),
        cmocka_unit_test(a_missing_guard_is_found),
        cmocka_unit_test(a_forgotten_batching_dimension_is_found),
        cmocka_unit_test(faults_that_only_the_sample_shows_are_found),
        cmocka_unit_test(what_a_rule_does_not_mention_varies_too),
        cmocka_unit_test(a_rule_that_is_wrong_only_for_groups_is_found),
        cmocka_unit_test(a_rule_that_writes_maps_which_upstream_refuses_is_wrong),
        cmocka_unit_test(a_rule_that_is_wrong_only_for_dynamic_extents_is_found),
        cmocka_unit_test(rules_on_ops_of_one_layout_hold),
        cmocka_unit_test(rules_on_fills_and_regroupings_are_checked),
        cmocka_unit_test(what_was_not_shown_is_not_checked),
        cmocka_unit_test(built_in_patterns_that_fight_are_found_without_a_module),
        cmocka_unit_test(only_the_conflicts_of_the_file_are_reported),
        cmocka_unit_test(a_cycle_of_three_and_endless_growth_are_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
