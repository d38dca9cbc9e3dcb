#include "core/rewrite/example_table.h"

#define CONV(name, operands, dims, types)                                                          \
    name " = stablehlo.convolution(" operands ") dim_numbers = " dims ", window = {} "             \
         "{batch_group_count = 1 : i64, feature_group_count = 1 : i64} : " types "\n"
#define NWC "[b, 0, f]x[0, i, o]->[b, 0, f]"
#define MAP(results) "affine_map<(m, n, k) -> (" results ")>"
#define CONTRACT(name, operands, types)                                                            \
    name " = vector.contract {indexing_maps = [" MAP("m, k") ", " MAP("k, n") ", " MAP(            \
        "m, n") "], iterator_types = [\"parallel\", \"parallel\", \"reduction\"]} " operands       \
                " : " types "\n"
#define DATA "C %c dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]>\n"
#define SUM "{\n^bb0(%a: $, %b: $):\n  %c = stablehlo.add %a, %b : $\n  stablehlo.return %c : $\n}"
#define ADD_BODY "(" SUM ")"
#define COMPARISON(direction)                                                                      \
    "{\n^bb0(%a: $, %b: $):\n  %c = stablehlo.compare " direction                                  \
    ", %a, %b : ($, $) -> tensor<i1>\n"                                                            \
    "  stablehlo.return %c : tensor<i1>\n}"
#define GATHER(operand, offsets, axis, sizes)                                                      \
    "\"stablehlo.gather\"(" operand                                                                \
    ", %i) <{dimension_numbers = #stablehlo.gather<offset_dims = [" offsets                        \
    "], collapsed_slice_dims = [" axis "], start_index_map = [" axis "], index_vector_dim = 1>, "  \
    "slice_sizes = array<i64: " sizes ">}>"
#define STRIDED(shape, strides) "memref<" shape "xf32, strided<[" strides "]>>"
#define VIEWED STRIDED("3x4x2", "4, 1, 12")
#define VIEW(name, source)                                                                         \
    name " = memref.transpose " source " (i, j, k) -> (j, k, i) : $2x3x4 to " VIEWED "\n"
#define FILL(shape)                                                                                \
    "%e = tensor.empty() : $" shape "\n%sum = linalg.fill ins(%v : f32) outs(%e : $" shape         \
    ") -> $" shape "\n"
#define GENERIC(read, written, shape)                                                              \
    "%r = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (" read                         \
    ")>, affine_map<(i, j, k) -> (" written ")>], iterator_types = [\"parallel\", \"parallel\", "  \
    "\"parallel\"]} ins(%x : $2x3x4) outs(%out : $" shape ") {\n^bb0(%a: f32, %b: f32):\n"
#define NEGATE "  %c = arith.negf %a : f32\n  linalg.yield %c : f32\n} -> "

/* clang-format off */
const Example pattern_examples[] = {
    {"memref.identity", "%x: $2x3", "%r = memref.transpose %x (i, j) -> (i, j) : $2x3 to $2x3\n", "%r : $2x3"},
    {"memref.to-cast", "%x: $2x3", "%r = memref.transpose %x (i, j) -> (i, j) : $2x3 to " STRIDED("2x3", "3, 1") "\n", "%r : " STRIDED("2x3", "3, 1")},
    {"memref.compose", X, VIEW("%t", "%x") "%r = memref.transpose %t (i, j, k) -> (j, i, k) : " VIEWED " to " STRIDED("4x3x2", "1, 4, 12") "\n",
     "%r : " STRIDED("4x3x2", "1, 4, 12")},
    {"memref.merge-dim", X, VIEW("%t", "%x") "%i = arith.constant 0 : index\n%r = memref.dim %t, %i : " VIEWED "\n", "%r : index"},
    {"memref.*sink*", X, VIEW("%t", "%x") "%r = memref.subview %t[0, 0, 0] [2, 3, 2] [1, 1, 1] : " VIEWED " to " STRIDED("2x3x2", "4, 1, 12") "\n",
     "%r : " STRIDED("2x3x2", "4, 1, 12")},
    {"memref.*hoist*", X, "%s = memref.subview %x[0, 0, 0] [2, 2, 3] [1, 1, 1] : $2x3x4 to " STRIDED("2x2x3", "12, 4, 1") "\n"
     "%r = memref.transpose %s (i, j, k) -> (j, k, i) : " STRIDED("2x2x3", "12, 4, 1") " to " STRIDED("2x3x2", "4, 1, 12") "\n",
     "%r : " STRIDED("2x3x2", "4, 1, 12")},
    {"linalg.matmul-operand", "%a: $2x3, %x: $4x3, %sum: $2x4",
     "T %t %x 4x3 10\n%r = linalg.matmul ins(%a, %t : $2x3, $3x4) outs(%sum : $2x4) -> $2x4\n", "%r : $2x4"},
    {"linalg.matmul-result", "%a: $2x3, %b: $3x4, %v: f32",
     FILL("2x4") "%m = linalg.matmul ins(%a, %b : $2x3, $3x4) outs(%sum : $2x4) -> $2x4\nT %r %m 2x4 10\n", "%r : $4x2"},
    {"linalg.conv-filter", "%x: $1x5x5x3, %w: $4x2x2x3, %sum: $1x4x4x4",
     "T %t %w 4x2x2x3 1230\n%r = linalg.conv_2d_nhwc_hwcf ins(%x, %t : $1x5x5x3, $2x2x3x4) outs(%sum : $1x4x4x4) -> $1x4x4x4\n", "%r : $1x4x4x4"},
    {"linalg.sink-conv", "%x: $2x3x6x5, %w: $2x2x3x4, %v: f32", FILL("2x5x4x4")
     "T %t %x 2x3x6x5 0231\n%r = linalg.conv_2d_nhwc_hwcf ins(%t, %w : $2x6x5x3, $2x2x3x4) outs(%sum : $2x5x4x4) -> $2x5x4x4\n", "%r : $2x5x4x4"},
    {"linalg.hoist-conv", "%x: $2x6x5x3, %w: $2x2x3x4, %v: f32", FILL("2x5x4x4")
     "%c = linalg.conv_2d_nhwc_hwcf ins(%x, %w : $2x6x5x3, $2x2x3x4) outs(%sum : $2x5x4x4) -> $2x5x4x4\nT %r %c 2x5x4x4 0312\n", "%r : $2x4x5x4"},
    {"linalg.sink-pool", "%x: $2x3x6x5, %window: $2x2, %v: f32", FILL("2x5x4x3")
     "T %t %x 2x3x6x5 0231\n%r = linalg.pooling_nhwc_max ins(%t, %window : $2x6x5x3, $2x2) outs(%sum : $2x5x4x3) -> $2x5x4x3\n", "%r : $2x5x4x3"},
    {"linalg.hoist-pool", "%x: $2x6x5x3, %window: $2x2, %v: f32", FILL("2x5x4x3")
     "%c = linalg.pooling_nhwc_max ins(%x, %window : $2x6x5x3, $2x2) outs(%sum : $2x5x4x3) -> $2x5x4x3\nT %r %c 2x5x4x3 0312\n", "%r : $2x3x5x4"},
    {"linalg.merge-reduce", X ", %sum: $3x4",
     T_OF_X("%t") "%r = linalg.reduce { arith.addf } ins(%t : $3x4x2) outs(%sum : $3x4) dimensions = [2]\n", "%r : $3x4"},
    {"linalg.merge-broadcast", "%x: $4, %out: $2x3x4",
     "%b = linalg.broadcast ins(%x : $4) outs(%out : $2x3x4) dimensions = [0, 1]\nT %r %b 2x3x4 120\n", "%r : $3x4x2"},
    {"linalg.merge-pack", X ", %out: $3x2x2x2",
     T_OF_X("%t") "%r = linalg.pack %t inner_dims_pos = [1] inner_tiles = [2] into %out : $3x4x2 -> $3x2x2x2\n", "%r : $3x2x2x2"},
    {"linalg.merge-unpack", "%x: $2x3x2x2, %out: $2x3x4",
     "%u = linalg.unpack %x inner_dims_pos = [2] inner_tiles = [2] into %out : $2x3x2x2 -> $2x3x4\nT %r %u 2x3x4 120\n", "%r : $3x4x2"},
    {"linalg.merge-extract", X,
     T_OF_X("%t") "%i = arith.constant 2 : index\n%j = arith.constant 1 : index\n%r = tensor.extract %t[%i, %j, %j] : $3x4x2\n", "%r : f32"},
    {"linalg.merge-dim", X, T_OF_X("%t") "%i = arith.constant 0 : index\n%r = tensor.dim %t, %i : $3x4x2\n", "%r : index"},
    {"linalg.merge-generic-in-order", "%x: $2x3, %sum: $3",
     "T %t %x 2x3 10\n%r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], "
     "iterator_types = [\"parallel\", \"reduction\"]} ins(%t : $3x2) outs(%sum : $3) {\n^bb0(%a: f32, %b: f32):\n"
     "  %c = arith.addf %a, %b : f32\n  linalg.yield %c : f32\n} -> $3\n", "%r : $3"},
    {"linalg.align-generic", X ", %out: $2x3x4", GENERIC("k, i, j", "k, i, j", "2x3x4") NEGATE "$2x3x4\n", "%r : $2x3x4"},
    {"linalg.split-generic", X ", %out: $3x4x2", GENERIC("k, i, j", "i, j, k", "3x4x2") NEGATE "$3x4x2\n", "%r : $3x4x2"},
    {"linalg.generic-to-transpose", X ", %out: $3x4x2",
     GENERIC("k, i, j", "i, j, k", "3x4x2") "  linalg.yield %a : f32\n} -> $3x4x2\n", "%r : $3x4x2"},
    {"vector.merge-broadcast-cast", "%x: $4", "%b = vector.broadcast %x : $4 to $2x3x4\nT %r %b 2x3x4 120\n", "%r : $3x4x2"},
    {"vector.hoist-broadcast", "%x: $3x4", "%b = vector.broadcast %x : $3x4 to $2x3x4\nT %r %b 2x3x4 201\n", "%r : $4x2x3"},
    {"vector.merge-extract", X, "T %t %x 2x3x4 102\n%r = vector.extract %t[2, 1] : $4 from $3x2x4\n", "%r : $4"},
    {"vector.sink-extract", X, "T %t %x 2x3x4 021\n%r = vector.extract %t[1] : $4x3 from $2x4x3\n", "%r : $4x3"},
    {"vector.merge-from-elements", "%a: f32, %b: f32, %c: f32", "%v = vector.from_elements %a, %b, %c, %c, %a, %a : $2x3\nT %r %v 2x3 10\n", "%r : $3x2"},
    {"vector.merge-poison", "", "%v = ub.poison : $2x3\nT %r %v 2x3 10\n", "%r : $3x2"},
    {"vector.merge-reduce", X ", %sum: $3x4", T_OF_X("%t") "%r = vector.multi_reduction <add>, %t, %sum [2] : $3x4x2 to $3x4\n", "%r : $3x4"},
    {"any.erase-dead", X, T_OF_X("%r") "%y = stablehlo.negate %x : $2x3x4\n", "%y : $2x3x4"},
    {"any.cse", X, T_OF_X("%t") T_OF_X("%r") "%y = stablehlo.add %t, %r : $3x4x2\n", "%y : $3x4x2"},
    {"any.out-of-loop", X ", %y: $3x4x2",
     "%zero = stablehlo.constant dense<0> : tensor<i32>\n%one = stablehlo.constant dense<1> : tensor<i32>\n"
     "%w:2 = stablehlo.while(%i = %zero, %a = %y) : tensor<i32>, $3x4x2\ncond {\n"
     "  %more = stablehlo.compare LE, %i, %one : (tensor<i32>, tensor<i32>) -> tensor<i1>\n  stablehlo.return %more : tensor<i1>\n} do {\n"
     T_OF_X("%r") "  %j = stablehlo.add %i, %one : tensor<i32>\n  %s = stablehlo.add %a, %r : $3x4x2\n"
     "  stablehlo.return %j, %s : tensor<i32>, $3x4x2\n}\n", "%w#1 : $3x4x2"},
    {"any.inline", X, T_OF_X("%t") "%r = call @negate(%t) : ($3x4x2) -> $3x4x2\n", "%r : $3x4x2"},
    {"*.identity", X, "T %r %x 2x3x4 012\n", "%r : $2x3x4"},
    {"*.compose", X, T_OF_X("%t") "T %r %t 3x4x2 102\n", "%r : $4x3x2"},
    {"*.to-reshape*", "%x: $1x3x4", "T %r %x 1x3x4 120\n", "%r : $3x4x1"},
    {"*.fold-splat", "", "C %c dense<1.0>\nT %r %c 2x3 10\n", "%r : $3x2"},
    {"*.fold-constant", "", DATA "T %r %c 2x3 10\n", "%r : $3x2"},
    {"*.fold-shared-constant", "", DATA "T %r %c 2x3 10\n", "%r, %c : $3x2, $2x3"},
    {"*.fold-iota", "", "%r = stablehlo.iota dim = 0 : $2x3\nT %t %r 2x3 10\n", "%t : $3x2"},
    {"*.merge-iota", "", "%i = stablehlo.iota dim = 0 : $2x3x4\nT %r %i 2x3x4 120\n", "%r : $3x4x2"},
    {"*.conv-[os]*", "%x: $3x1x8, %w: $4x2x3",
     "T %a %x 3x1x8 120\nT %b %w 4x2x3 120\n" CONV("%r", "%a, %b", NWC, "($1x8x3, $2x3x4) -> $1x7x4"), "%r : $1x7x4"},
    {"*.conv-[rh]*", "%x: $1x8x3, %w: $2x3x4",
     CONV("%c", "%x, %w", NWC, "($1x8x3, $2x3x4) -> $1x7x4") "T %r %c 1x7x4 201\n", "%r : $4x1x7"},
    {"*.conv-conv", "%x: $1x8x3, %a: $2x3x4, %b: $3x4x5",
     CONV("%c", "%x, %a", NWC, "($1x8x3, $2x3x4) -> $1x7x4") CONV("%r", "%c, %b", NWC, "($1x7x4, $3x4x5) -> $1x5x5"), "%r : $1x5x5"},
    {"*.dot-operand", X ", %y: $2x5",
     T_OF_X("%t") "%r = stablehlo.dot_general %t, %y, contracting_dims = [2] x [0] : ($3x4x2, $2x5) -> $3x4x5\n", "%r : $3x4x5"},
    {"*.sink-dot", X ", %y: $3x5",
     T_OF_X("%t") "%r = stablehlo.dot_general %t, %y, contracting_dims = [0] x [0] : ($3x4x2, $3x5) -> $4x2x5\n", "%r : $4x2x5"},
    {"*.dot-result", X ", %y: $4x5",
     "%d = stablehlo.dot_general %x, %y, contracting_dims = [2] x [0] : ($2x3x4, $4x5) -> $2x3x5\nT %r %d 2x3x5 201\n", "%r : $5x2x3"},
    {"*.einsum-operand", X ", %y: $2x5",
     T_OF_X("%t") "%r = stablehlo.einsum %t, %y, config = \"abc,cd->abd\" : ($3x4x2, $2x5) -> $3x4x5\n", "%r : $3x4x5"},
    {"*.einsum-result", X ", %y: $4x5",
     "%e = stablehlo.einsum %x, %y, config = \"abc,cd->abd\" : ($2x3x4, $4x5) -> $2x3x5\nT %r %e 2x3x5 120\n", "%r : $3x5x2"},
    {"*.einsum-to-dot", X ", %y: $4x5",
     "%r = stablehlo.einsum %x, %y, config = \"abc,cd->db\" : ($2x3x4, $4x5) -> $5x3\n", "%r : $5x3"},
    {"*.contract-operand", "%x: $4x2, %y: $4x3, %acc: $2x3",
     "T %t %x 4x2 10\n" CONTRACT("%r", "%t, %y, %acc", "$2x4, $4x3 into $2x3"), "%r : $2x3"},
    {"*.contract-result", "%x: $2x4, %y: $4x3, %acc: $3x2",
     "T %t %acc 3x2 10\n" CONTRACT("%c", "%x, %y, %t", "$2x4, $4x3 into $2x3") "T %r %c 2x3 10\n", "%r : $3x2"},
    {"*.contract-broadcast", "%x: $4, %y: $2x4x3, %acc: $2x3",
     "%b = vector.broadcast %x : $4 to $2x4\n%r = vector.contract {indexing_maps = [" MAP("m, k") ", " MAP("m, k, n") ", " MAP("m, n")
     "], iterator_types = [\"parallel\", \"parallel\", \"reduction\"]} %b, %y, %acc : $2x4, $2x4x3 into $2x3\n", "%r : $2x3"},
    {"*.reduction-to-contract", X ", %y: $2x3x4, %acc: $2x4",
     "%m = arith.mulf %x, %y : $2x3x4\n%r = vector.multi_reduction <add>, %m, %acc [1] : $2x3x4 to $2x4\n", "%r : $2x4"},
    {"*.cast-broadcast", "%x: vector<4xf16>",
     "%b = vector.broadcast %x : vector<4xf16> to vector<2x4xf16>\n%r = arith.extf %b : vector<2x4xf16> to $2x4\n", "%r : $2x4"},
    {"stablehlo.merge-broadcast", "%x: $2x3",
     "%b = stablehlo.broadcast_in_dim %x, dims = [0, 1] : ($2x3) -> $2x3x4\nT %r %b 2x3x4 120\n", "%r : $3x4x2"},
    {"*.broadcast-to-transpose", X, "%r = stablehlo.broadcast_in_dim %x, dims = [2, 0, 1] : ($2x3x4) -> $3x4x2\n", "%r : $3x4x2"},
    {"*.reshape-to-broadcast", X, T_OF_X("%t") "%r = stablehlo.reshape %t : ($3x4x2) -> $3x1x4x2\n", "%r : $3x1x4x2"},
    {"*.merge-gather", X ", %i: tensor<5x1xi32>",
     T_OF_X("%t") "%r = " GATHER("%t", "0, 1", "2", "3, 4, 1") " : ($3x4x2, tensor<5x1xi32>) -> $3x4x5\n", "%r : $3x4x5"},
    {"*.merge-reduce", X ", %s: $",
     T_OF_X("%t") "%r = stablehlo.reduce(%t init: %s) applies stablehlo.add across dimensions = [2] : ($3x4x2, $) -> $3x4\n", "%r : $3x4"},
    {"vector.merge-broadcast", "%x: $4", "%b = vector.broadcast %x : $4 to $2x3x4\nT %r %b 2x3x4 102\n", "%r : $3x2x4"},
    {"*.merge-shape-cast", "%x: $12", "%c = vector.shape_cast %x : $12 to $1x3x4\nT %r %c 1x3x4 120\n", "%r : $3x4x1"},
    {"*.merge-mask", "", "%m = vector.constant_mask [1, 2, 3] : vector<4x4x4xi1>\n"
     "%r = vector.transpose %m, [1, 2, 0] : vector<4x4x4xi1> to vector<4x4x4xi1>\n", "%r : vector<4x4x4xi1>"},
    {"*.merge-transfer-read", "%m: tensor<8x8xf32>, %i: index, %pad: f32",
     "%v = vector.transfer_read %m[%i, %i], %pad : tensor<8x8xf32>, $2x3\nT %r %v 2x3 10\n", "%r : $3x2"},
    {"*.merge-transfer-write", "%x: $2x3, %m: tensor<8x8xf32>, %i: index",
     "T %t %x 2x3 10\n%r = vector.transfer_write %t, %m[%i, %i] : $3x2, tensor<8x8xf32>\n", "%r : tensor<8x8xf32>"},
    {"*.merge-fill", "%v: f32",
     "%e = tensor.empty() : $2x3x4\n%f = linalg.fill ins(%v : f32) outs(%e : $2x3x4) -> $2x3x4\nT %r %f 2x3x4 120\n", "%r : $3x4x2"},
    {"*.merge-generic", "%x: $2x3, %out: $3x2",
     "T %t %x 2x3 10\n%r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], "
     "iterator_types = [\"parallel\", \"parallel\"]} ins(%t : $3x2) outs(%out : $3x2) {\n^bb0(%a: f32, %b: f32):\n"
     "  %c = arith.addf %a, %b : f32\n  linalg.yield %c : f32\n} -> $3x2\n", "%r : $3x2"},
    {"*.sink-if", X ", %y: $2x3x4, %p: tensor<i1>",
     T_OF_X("%t") "T %u %y 2x3x4 120\n%r = \"stablehlo.if\"(%p) ({\n  stablehlo.return %t : $3x4x2\n}, {\n"
     "  stablehlo.return %u : $3x4x2\n}) : (tensor<i1>) -> $3x4x2\n", "%r : $3x4x2"},
};

#define SAME "3x4x2"
const Crossed crossed_ops[] = {
    {"stablehlo", OP_ELEMENTWISE, "", "@ = stablehlo.negate %t : $3x4x2\n", SAME},
    {"stablehlo", OP_SLICE, "", "@ = stablehlo.slice %t [1:3, 0:4:2, 0:2] : ($3x4x2) -> $2x2x2\n", "2x2x2"},
    {"stablehlo", OP_DYNAMIC_SLICE, ", %i: tensor<i32>, %j: tensor<i32>",
     "@ = stablehlo.dynamic_slice %t, %i, %j, %j, sizes = [2, 3, 2] : ($3x4x2, tensor<i32>, tensor<i32>, tensor<i32>) -> $2x3x2\n", "2x3x2"},
    {"stablehlo", OP_DYNAMIC_UPDATE_SLICE, ", %u: $2x3x2, %i: tensor<i32>, %j: tensor<i32>",
     "@ = stablehlo.dynamic_update_slice %t, %u, %i, %j, %j : ($3x4x2, $2x3x2, tensor<i32>, tensor<i32>, tensor<i32>) -> $3x4x2\n", SAME},
    {"stablehlo", OP_PAD, ", %s: $",
     "@ = stablehlo.pad %t, %s, low = [1, 0, 0], high = [1, 2, 0], interior = [0, 0, 1] : ($3x4x2, $) -> $5x6x3\n", "5x6x3"},
    {"stablehlo", OP_CONCAT, "", "@ = stablehlo.concatenate %t, %t, dim = 0 : ($3x4x2, $3x4x2) -> $6x4x2\n", "6x4x2"},
    {"stablehlo", OP_REVERSE, "", "@ = stablehlo.reverse %t, dims = [0] : $3x4x2\n", SAME},
    {"stablehlo", OP_REDUCE, ", %s: $",
     "@ = stablehlo.reduce(%t init: %s) applies stablehlo.add across dimensions = [0] : ($3x4x2, $) -> $4x2\n", "4x2"},
    {"stablehlo", OP_REDUCE_WINDOW, ", %s: $",
     "@ = \"stablehlo.reduce_window\"(%t, %s) <{window_dimensions = array<i64: 2, 2, 1>}> " ADD_BODY " : ($3x4x2, $) -> $2x3x2\n", "2x3x2"},
    {"stablehlo", OP_GATHER, ", %i: tensor<5x1xi32>", "@ = " GATHER("%t", "0, 2", "1", "3, 1, 2") " : ($3x4x2, tensor<5x1xi32>) -> $3x5x2\n", "3x5x2"},
    {"stablehlo", OP_SCATTER, ", %i: tensor<1x1xi32>, %u: $3x1x2",
     "@ = \"stablehlo.scatter\"(%t, %i, %u) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0, 2], "
     "inserted_window_dims = [1], scatter_dims_to_operand_dims = [1], index_vector_dim = 1>}> " ADD_BODY " : ($3x4x2, tensor<1x1xi32>, $3x1x2) -> $3x4x2\n", SAME},
    {"stablehlo", OP_SORT, "",
     "@ = \"stablehlo.sort\"(%t) <{dimension = 1 : i64, is_stable = true}> (" COMPARISON("GT") ") : ($3x4x2) -> $3x4x2\n", SAME},
    {"stablehlo", OP_SELECT_AND_SCATTER, ", %u: $3x3x2, %s: $",
     "@ = \"stablehlo.select_and_scatter\"(%t, %u, %s) <{window_dimensions = array<i64: 1, 2, 1>}> (" COMPARISON("GE") ", " SUM
     ") : ($3x4x2, $3x3x2, $) -> $3x4x2\n", SAME},
    {"stablehlo", OP_RESHAPE, "", "@ = stablehlo.reshape %t : ($3x4x2) -> $12x2\n", "12x2"},
    {"stablehlo", OP_BATCH_NORM, ", %v: $2",
     "@ = \"stablehlo.batch_norm_inference\"(%t, %v, %v, %v, %v) <{epsilon = 1.0e-5 : f32, feature_index = 2 : i64}> : ($3x4x2, $2, $2, $2, $2) -> $3x4x2\n", SAME},
    {"stablehlo", OP_WHILE, ", %p: tensor<i1>",
     "@ = stablehlo.while(%a = %t) : $3x4x2\ncond {\n  stablehlo.return %p : tensor<i1>\n} do {\n"
     "  %b = stablehlo.negate %a : $3x4x2\n  stablehlo.return %b : $3x4x2\n}\n", SAME},
    {"stablehlo", OP_IF, ", %u: $3x4x2, %p: tensor<i1>",
     "@ = \"stablehlo.if\"(%p) ({\n  stablehlo.return %t : $3x4x2\n}, {\n  stablehlo.return %u : $3x4x2\n}) : (tensor<i1>) -> $3x4x2\n", SAME},
    {"tosa", OP_ELEMENTWISE, "", "@ = tosa.abs %t : ($3x4x2) -> $3x4x2\n", SAME},
    {"tosa", OP_REDUCE, "", "@ = tosa.reduce_sum %t {axis = 0 : i32} : ($3x4x2) -> $1x4x2\n", "1x4x2"},
    {"tosa", OP_CONCAT, "", "@ = tosa.concat %t, %t {axis = 0 : i32} : ($3x4x2, $3x4x2) -> $6x4x2\n", "6x4x2"},
    {"tosa", OP_PAD, ", %v: $1", "S %s 1, 1, 0, 2, 0, 0\n@ = tosa.pad %t, %s, %v : ($3x4x2, !tosa.shape<6>, $1) -> $5x6x2\n", "5x6x2"},
    {"tosa", OP_SLICE, "",
     "S %start 1, 0, 0\nS %size 2, 3, 2\n@ = tosa.slice %t, %start, %size : ($3x4x2, !tosa.shape<3>, !tosa.shape<3>) -> $2x3x2\n", "2x3x2"},
    {"tosa", OP_REVERSE, "", "@ = tosa.reverse %t {axis = 0 : i32} : ($3x4x2) -> $3x4x2\n", SAME},
    {"tosa", OP_TILE, "", "S %s 2, 1, 1\n@ = tosa.tile %t, %s : ($3x4x2, !tosa.shape<3>) -> $6x4x2\n", "6x4x2"},
    {"tosa", OP_RESHAPE, "", "S %s 12, 2\n@ = tosa.reshape %t, %s : ($3x4x2, !tosa.shape<2>) -> $12x2\n", "12x2"},
    {"vector", OP_ELEMENTWISE, "", "@ = arith.negf %t : $3x4x2\n", SAME},
    {"vector", OP_MULTI_REDUCTION, "", "%sum = arith.constant dense<0.0> : $4x2\n@ = vector.multi_reduction <add>, %t, %sum [0] : $3x4x2 to $4x2\n", "4x2"},
    {"vector", OP_RESHAPE, "", "@ = vector.shape_cast %t : $3x4x2 to $12x2\n", "12x2"},
    {"vector", OP_EXTRACT, "", "@ = vector.extract %t[1] : $4x2 from $3x4x2\n", "4x2"},
    {"vector", OP_INSERT, ", %v: f32", "@ = vector.insert %v, %t[2, 3, 1] : f32 into $3x4x2\n", SAME},
    {"linalg", OP_ACCUMULATE, ", %v: f32", FILL("4x2") "@ = linalg.reduce { arith.addf } ins(%t : $3x4x2) outs(%sum : $4x2) dimensions = [0]\n", "4x2"},
    {"linalg", OP_ALONG, "", "%e = tensor.empty() : $3x4x2\n@ = linalg.softmax dimension(1) ins(%t : $3x4x2) outs(%e : $3x4x2) -> $3x4x2\n", SAME},
    {"linalg", OP_SURROUND, ", %v: f32",
     "@ = tensor.pad %t low[1, 0, 0] high[1, 2, 0] {\n^bb0(%i: index, %j: index, %k: index):\n  tensor.yield %v : f32\n} : $3x4x2 to $5x6x2\n", "5x6x2"},
    {"linalg", OP_CONCAT, "", "@ = tensor.concat dim(0) %t, %t : ($3x4x2, $3x4x2) -> $6x4x2\n", "6x4x2"},
    {"linalg", OP_SUBVIEW, "", "@ = tensor.extract_slice %t[1, 0, 0] [2, 3, 2] [1, 1, 1] : $3x4x2 to $2x3x2\n", "2x3x2"},
    {"linalg", OP_INSERT_SLICE, ", %u: $2x3x2", "@ = tensor.insert_slice %u into %t[1, 0, 0] [2, 3, 2] [1, 1, 1] : $2x3x2 into $3x4x2\n", SAME},
    {"linalg", OP_RESHAPE, "", "@ = tensor.collapse_shape %t [[0, 1], [2]] : $3x4x2 into $12x2\n", "12x2"},
    {"linalg", OP_ELEMENTWISE, "", "%e = tensor.empty() : $3x4x2\n@ = linalg.abs ins(%t : $3x4x2) outs(%e : $3x4x2) -> $3x4x2\n", SAME},
    {"linalg", OP_BROADCAST, "",
     "%e = tensor.empty() : $3x5x4x2\n@ = linalg.broadcast ins(%t : $3x4x2) outs(%e : $3x5x4x2) dimensions = [1]\n", "3x5x4x2"},
};
/* clang-format on */

const size_t pattern_example_count = COUNT_OF(pattern_examples);
const size_t crossed_op_count = COUNT_OF(crossed_ops);
