/* Drafts that are more than a copy: no model, another name, other operands, an absent field. */
#include "core/ops/build/make.h"
#include "core/rewrite/context.h"
#include "core/rewrite/workspace.h"
#include "core/text/type_reader.h"
#include "tests/support/rewriting.h"

typedef struct Bench {
    Module *module;
    Rewriter *rewriter;
    Op *root;
} Bench;

static Bench begin(const char *text)
{
    Module *module = open_cleanly(text);
    Bench bench = {module, &workspace_of(module)->rewriter, op_at(module, "%r")};
    rewriter_begin(bench.rewriter, module);
    return bench;
}

static const OpDef *named(const char *name)
{
    return op_registry_find(test_context()->ops, span_of(name));
}

/* The module's text once the draft has replaced %r, or why the step failed. */
static const char *finish(Bench *bench, Draft *draft)
{
    static Buffer result;
    buffer_truncate(&result, 0);
    draft_replace(draft);
    Change change;
    if (rewriter_commit(bench->rewriter, NULL, &change, &result))
        buffer_add_text(&result, text_of(bench->module));
    module_free(bench->module);
    return buffer_text(&result);
}

static Draft new_of_operand(Bench *bench, const char *name, const Op *style)
{
    Value *operand = op_operand(bench->root, 0);
    return draft_new(bench->rewriter, bench->root, named(name), style, &operand, 1, NULL);
}

TEST(an_op_without_a_model_takes_the_spelling_of_its_neighbour)
{
    static const char *const cases[][2] = {
        {"%r = stablehlo.negate %x : tensor<2x3xf32>\n",
         "%r = stablehlo.reverse %x, dims = [1] : (tensor<2x3xf32>) -> tensor<2x3xf32>\n"},
        {"%r = \"mhlo.negate\"(%x) : (tensor<2x3xf32>) -> tensor<2x3xf32>\n",
         "%r = \"mhlo.reverse\"(%x) {dimensions = dense<[1]> : tensor<1xi64>} : (tensor<2x3xf32>) "
         "-> tensor<2x3xf32>\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Bench bench = begin(cases[i][0]);
        Draft draft = new_of_operand(&bench, "stablehlo.reverse", bench.root);
        draft_set_ints(&draft, FIELD_DIMENSIONS, &(Ints){1, {1}});
        assert_string_equal(finish(&bench, &draft), cases[i][1]);
    }
}

TEST(a_result_type_is_inferred_from_fields_that_were_just_set)
{
    Bench bench = begin("%r = tosa.abs %x : (tensor<2x6xf32>) -> tensor<2x6xf32>\n");
    Draft draft = new_of_operand(&bench, "tosa.slice", bench.root);
    draft_set_ints(&draft, FIELD_SIZES, &(Ints){2, {2, 4}});
    draft_set_ints(&draft, FIELD_START, &(Ints){2, {0, 1}});
    draft_infer_results(&draft);
    const char *text = finish(&bench, &draft);
    assert_contains(text, "{values = dense<[2, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>");
    assert_contains(text, "%r = tosa.slice %x, %r_2, %r_1 : (tensor<2x6xf32>, !tosa.shape<2>, "
                          "!tosa.shape<2>) -> tensor<2x4xf32>");
}

TEST(a_renamed_draft_keeps_the_rest_of_its_text)
{
    Bench bench = begin("%r = mhlo.add %x, %y {my.note} : tensor<2xf32> loc(\"a\")\n");
    Draft draft = draft_of(bench.rewriter, bench.root, bench.root);
    draft_rename(&draft, named("stablehlo.multiply"));
    draft.operands[0] = draft.operands[1];
    assert_string_equal(finish(&bench, &draft),
                        "%r = mhlo.multiply %y, %y {my.note} : tensor<2xf32> loc(\"a\")\n");
}

TEST(the_list_of_operands_grows_and_shrinks_with_its_types)
{
    static const char *const expected[] = {
        [1] = "%r = stablehlo.concatenate %y, dim = 0 : (tensor<3xf32>) -> tensor<3xf32>\n",
        [3] = "%r = stablehlo.concatenate %y, %x, %y, dim = 0 : (tensor<3xf32>, tensor<2xf32>, "
              "tensor<3xf32>) -> tensor<8xf32>\n",
    };
    for (size_t count = 1; count <= 3; count += 2) {
        Bench bench = begin("%r = stablehlo.concatenate %x, %y, dim = 0 : (tensor<2xf32>, "
                            "tensor<3xf32>) -> tensor<5xf32>\n");
        Draft draft = draft_of(bench.rewriter, bench.root, bench.root);
        Value *const operands[] = {draft.operands[1], draft.operands[0], draft.operands[1]};
        draft_set_operands(&draft, operands, count);
        draft_infer_results(&draft);
        assert_string_equal(finish(&bench, &draft), expected[count]);
    }
}

TEST(absent_fields_are_added_to_one_dictionary)
{
    Bench bench = begin("%r = \"ttir.matmul\"(%x, %y) : (tensor<2x2xf32>, tensor<2x2xf32>) -> "
                        "tensor<2x2xf32>\n");
    Draft draft = draft_of(bench.rewriter, bench.root, bench.root);
    draft_set_int(&draft, FIELD_LHS_TRANSPOSED, 1);
    draft_set_int(&draft, FIELD_RHS_TRANSPOSED, 1);
    assert_contains(finish(&bench, &draft),
                    "(%x, %y) {transpose_a = true, transpose_b = true} : (");
}

TEST(a_field_that_has_no_place_fails_the_step)
{
    Bench bench = begin("%r = tosa.reduce_sum %x {axis = 0 : i32} : (tensor<2x3xf32>) -> "
                        "tensor<1x3xf32>\n");
    Draft draft = draft_of(bench.rewriter, bench.root, bench.root);
    draft_set_int(&draft, FIELD_KEEP_DIMENSIONS, 0);
    assert_string_equal(finish(&bench, &draft),
                        "tosa.reduce_sum has no place for its new keep_dimensions");
}

TEST(every_dialect_has_a_first_transpose)
{
    static const char *const dialects[] = {"stablehlo", "tosa", "linalg", "onnx",
                                           "ttir",      "tt",   "tfl"};
    for (size_t i = 0; i < COUNT_OF(dialects); i++) {
        Bench bench = begin("%r = \"my.op\"(%x) : (tensor<2x3x4xf32>) -> tensor<3x4x2xf32>\n");
        const Dialect dialect = op_registry_dialect(test_context()->ops, span_of(dialects[i]));
        Draft draft = draft_first_transpose(bench.rewriter, bench.root, dialect,
                                            op_operand(bench.root, 0), &(Perm){3, {1, 2, 0}});
        Module *module = open_cleanly(finish(&bench, &draft));
        Perm perm;
        assert_true(op_is_transpose(op_at(module, "%r")) &&
                    transpose_permutation(op_at(module, "%r"), &perm));
        assert_string_equal(perm_text(&perm).text, "[1, 2, 0]");
        module_free(module);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_op_without_a_model_takes_the_spelling_of_its_neighbour),
        cmocka_unit_test(a_result_type_is_inferred_from_fields_that_were_just_set),
        cmocka_unit_test(a_renamed_draft_keeps_the_rest_of_its_text),
        cmocka_unit_test(the_list_of_operands_grows_and_shrinks_with_its_types),
        cmocka_unit_test(absent_fields_are_added_to_one_dictionary),
        cmocka_unit_test(a_field_that_has_no_place_fails_the_step),
        cmocka_unit_test(every_dialect_has_a_first_transpose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
