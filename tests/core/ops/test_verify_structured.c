/* The faults of linalg's named ops, and of the ops that take parts of tensors, memrefs and vectors.
 */
#include "tests/support/reading.h"
#include "tests/support/shorthand.h"

/* The text is valid, and has the fault once its first `old` is replaced. */
static const struct {
    const char *text, *old, *replacement, *fault;
} breakages[] = {
#define MATMUL "%r = linalg.matmul ins(%a, %b : $2x3, $3x4) outs(%c : $2x4) -> $2x4"
    {MATMUL, "3x4", "5x4", "axis 0 of tensor<5x4xf32> should be 3"},
    {MATMUL, "matmul", "matmul_transpose_b", "should be 3"},
    {MATMUL, "matmul", "contract", "three indexing maps"},
#define CONV                                                                                       \
    "%r = linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>} ins(%a, %b : $1x8x3, "       \
    "$2x3x4) outs(%c : $1x4x4) -> $1x4x4"
    {CONV, "dense<2>", "dense<3>", "its windows reach index 10 of axis 1"},
    {CONV, "nwc_wcf", "ncw_fcw", "should be 8"},
#define PACK                                                                                       \
    "%r = linalg.pack %a outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [2] into %b " \
    ": $4x3 -> $3x2x2"
    {PACK, "[1, 0]", "[0, 1]", "axis 1 of tensor<3x2x2xf32> should be 3"},
    {PACK, "[1, 0]", "[1, 1]", "outer_dims_perm"},
    {PACK, "$4x3", "$3x3", "it has no padding value"},
    {PACK, "[2]", "[2, 2]", "a tile size for each"},
    {PACK, "[2]", "[0]", "the size of a tile"},
    {"%r = linalg.reduce { arith.addf } ins(%a : $2x3) outs(%b : $2) dimensions = [1]", "[1]",
     "[0]", "should have the shape 3"},
    {"%r = linalg.softmax dimension(1) ins(%a : $2x3) outs(%b : $2x3) -> $2x3", "(1)", "(2)",
     "has no axis 2"},
    {"%r = tensor.pad %a low[1] high[0] {\n^bb0(%i: index):\ntensor.yield %v : f32\n} : $2 to $3",
     "[0]", "[1]", "should have the shape 4"},
#define SLICE "%r = tensor.extract_slice %a[0, %i] [1, 2] [1, 1] : $4x4 to $2"
    {SLICE, "[1, 2]", "[2, 2]", "less some that are 1"},
    {SLICE, "[1, 1]", "[1]", "length 2"},
    {"%r = tensor.expand_shape %a [[0, 1]] output_shape [2, 3] : $6 into $2x3", "[2, 3]", "[3, 2]",
     "should have the shape 3x2"},
    {"%r = memref.transpose %a (i, j, k) -> (j, k, i) : memref<3x3x3xf32> to memref<3x3x3xf32, "
     "strided<[3, 1, 9]>>",
     "3, 1, 9", "1, 9, 3", "should have the layout strided<[3, 1, 9]>"},
    {"%r = memref.subview %a[1, 0] [2, 2] [1, 2] : memref<4x4xf32> to memref<2x2xf32, strided<[4, "
     "2], offset: 4>>",
     "[1, 0]", "[0, 1]", "offset: 1>"},
    {"%r = memref.reinterpret_cast %a to offset: [0], sizes: [2, 2], strides: [1, 2] : "
     "memref<4xf32> to memref<2x2xf32, strided<[1, 2]>>",
     "strides: [1, 2]", "strides: [2, 1]", "strided<[2, 1]>"},
    {"%r = vector.extract %a[1] : vector<3xf32> from vector<2x3xf32>", "2x3", "3x2",
     "should have the shape 2"},
    {"%r = vector.insert %a, %b[1] : f32 into vector<2xf32>", "[1]", "[2]",
     "past the end of axis 0"},
    {"%r = vector.from_elements %a, %b : vector<2xf32>", "<2x", "<3x", "it has 2 operands"},
    {"linalg.fill ins(%v : vector<4xf32>) outs(%m : memref<2xvector<4xf32>>)", "<4xf32>)",
     "<2xf32>)", "rank"},
};

TEST(each_fault_is_named)
{
    for (size_t i = 0; i < COUNT_OF(breakages); i++) {
        const char *text = breakages[i].text;
        const char *at = strstr(text, breakages[i].old);
        assert_non_null(at);
        assert_valid(with_tensors(text));
        Buffer broken = {0};
        buffer_printf(&broken, "%.*s%s%s", (int)(at - text), text, breakages[i].replacement,
                      at + strlen(breakages[i].old));
        assert_fault(with_tensors(buffer_text(&broken)), breakages[i].fault);
        buffer_free(&broken);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
