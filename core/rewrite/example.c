/* Examples are written once for all dialects, in a shorthand:
 *   $2x3            a tensor, or a vector, of f32; `$` alone has rank 0
 *   T %t %x 2x3 10  %t is %x, of that shape, transposed by [1, 0]
 *   C %c dense<..>  a constant of shape 2x3
 *   S %s 1, 2, 3    a TOSA shape */
#include "core/rewrite/example.h"

#include <fnmatch.h>

#include "core/rewrite/instances/left_sides.h"
#include "core/text/lexer.h"

typedef struct Example {
    const char *patterns; /* a glob */
    const char *arguments, *body, *result;
} Example;

#define CONV(name, operands, dims, types)                                                          \
    name " = stablehlo.convolution(" operands ") dim_numbers = " dims ", window = {} "             \
         "{batch_group_count = 1 : i64, feature_group_count = 1 : i64} : " types "\n"
#define NWC "[b, 0, f]x[0, i, o]->[b, 0, f]"
#define MAP(results) "affine_map<(m, n, k) -> (" results ")>"
#define CONTRACT(name, operands, types)                                                            \
    name " = vector.contract {indexing_maps = [" MAP("m, k") ", " MAP("k, n") ", " MAP(            \
        "m, n") "], iterator_types = [\"parallel\", \"parallel\", \"reduction\"]} " operands       \
                " : " types "\n"
#define X "%x: $2x3x4"
#define T_OF_X(name) "T " name " %x 2x3x4 120\n"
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
static const Example examples[] = {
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

/* One op for sinking and hoisting to cross. It turns %t, of shape 3x4x2, into `@`. */
typedef struct Crossed {
    const char *dialect;
    OpKind kind;
    const char *arguments, *body, *shape;
} Crossed;

#define SAME "3x4x2"
static const Crossed crossed[] = {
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

/* How a dialect writes the shorthand. In `transpose`, @ is its name, ^ the operand, & and | the
 * shapes, and ~ the axes; in `constant`, @ is its name and ~ the literal. */
typedef struct Spelling {
    const char *dialect, *container, *transpose, *constant;
} Spelling;

static const Spelling spellings[] = {
    {"stablehlo", "tensor", "@ = stablehlo.transpose ^, dims = [~] : ($&) -> $|", "@ = stablehlo.constant ~ : $2x3"},
    {"tosa", "tensor", "@ = tosa.transpose ^ {perms = array<i32: ~>} : ($&) -> $|", "@ = \"tosa.const\"() <{values = ~ : $2x3}> : () -> $2x3"},
    {"memref", "memref", "", ""},
    {"vector", "vector", "@ = vector.transpose ^, [~] : $& to $|", "@ = arith.constant ~ : $2x3"},
    {"linalg", "tensor", "@_out = tensor.empty() : $|\n@ = linalg.transpose ins(^ : $&) outs(@_out : $|) permutation = [~]", "@ = arith.constant ~ : $2x3"},
};
/* clang-format on */

/* The marks of a Spelling, in the order of add_filled's texts. */
static const char marks[] = "@~^&|";

static void add_filled(Buffer *out, const char *form, const Span *texts)
{
    for (; *form; form++)
        if (strchr(marks, *form))
            buffer_add(out, texts[strchr(marks, *form) - marks]);
        else
            buffer_add_char(out, *form);
}

static Span take_word(Span *line)
{
    Span word = {0};
    span_split(line, ' ', &word);
    return word;
}

/* `order` is a digit for each axis. */
static void add_permuted_shape(Buffer *out, Span shape, Span order)
{
    for (size_t i = 0; i < order.length; i++) {
        Span rest = shape;
        Span extent = {0};
        for (char axis = '0'; axis <= order.data[i]; axis++)
            span_split(&rest, 'x', &extent);
        buffer_printf(out, "%s%.*s", i ? "x" : "", SPAN_ARG(extent));
    }
}

static void add_transpose(Buffer *out, const Spelling *dialect, Span line)
{
    const Span name = take_word(&line);
    const Span operand = take_word(&line);
    const Span shape = take_word(&line);
    Buffer result = {0};
    Buffer axes = {0};
    add_permuted_shape(&result, shape, line);
    for (size_t i = 0; i < line.length; i++)
        buffer_printf(&axes, "%s%c", i ? ", " : "", line.data[i]);
    add_filled(out, dialect->transpose,
               (Span[]){name, buffer_span(&axes), operand, shape, buffer_span(&result)});
    buffer_free(&result);
    buffer_free(&axes);
}

static void add_constant(Buffer *out, const Spelling *dialect, Span line)
{
    const Span name = take_word(&line);
    add_filled(out, dialect->constant, (Span[]){name, line});
}

static void add_shape(Buffer *out, Span line)
{
    const Span name = take_word(&line);
    int count = 0;
    for (Span rest = line, item; next_item(&rest, &item);)
        count++;
    buffer_printf(out,
                  "%.*s = tosa.const_shape {values = dense<[%.*s]> : tensor<%dxindex>} : () -> "
                  "!tosa.shape<%d>",
                  SPAN_ARG(name), SPAN_ARG(line), count, count);
}

/* `@` at the start of a line becomes `name`. */
static void add_ops(Buffer *out, const Spelling *dialect, const char *body, const char *name)
{
    for (Span rest = span_of(body), line; span_split(&rest, '\n', &line);) {
        if (span_starts_with(line, "T "))
            add_transpose(out, dialect, span_after(line, 2));
        else if (span_starts_with(line, "C "))
            add_constant(out, dialect, span_after(line, 2));
        else if (span_starts_with(line, "S "))
            add_shape(out, span_after(line, 2));
        else if (span_starts_with(line, "@"))
            buffer_printf(out, "%s%.*s", name, SPAN_ARG(span_after(line, 1)));
        else
            buffer_add(out, line);
        buffer_add_char(out, '\n');
    }
}

static void add_with_types(Buffer *out, const Spelling *dialect, Span text)
{
    for (const char *at = text.data; at < span_end(text);) {
        if (*at != '$') {
            buffer_add_char(out, *at++);
            continue;
        }
        const Span shape = {at + 1, strspn(at + 1, "0123456789x")};
        buffer_printf(out, "%s<%.*s%sf32>", dialect->container, SPAN_ARG(shape),
                      shape.length ? "x" : "");
        at = shape.data + shape.length;
    }
}

static void add_function(Buffer *out, const Spelling *dialect, const char *name,
                         const Example *example)
{
    Buffer ops = {0};
    Buffer text = {0};
    add_ops(&ops, dialect, example->body, "");
    const char *types = strchr(example->result, ':') + 2;
    buffer_printf(
        &text, strchr(types, ',') ? "func.func %s(%s) -> (%s) {\n" : "func.func %s(%s) -> %s {\n",
        name, example->arguments, types);
    for (Span rest = buffer_span(&ops), line; span_split(&rest, '\n', &line);)
        buffer_printf(&text, "  %.*s\n", SPAN_ARG(line));
    buffer_printf(&text, "  return %s\n}\n", example->result);
    add_with_types(out, dialect, buffer_span(&text));
    buffer_free(&ops);
    buffer_free(&text);
}

static void add_crossing(Buffer *out, const Spelling *dialect, const Pattern *pattern,
                         const Crossed *op)
{
    Buffer arguments = {0};
    Buffer body = {0};
    Buffer result = {0};
    const bool sinks = pattern->rule->traits & TRAIT_SINKS;
    buffer_printf(&arguments, "%s%s", sinks ? X : "%t: $3x4x2", op->arguments);
    buffer_add_text(&body, sinks ? T_OF_X("%t") : "");
    add_ops(&body, dialect, op->body, sinks ? "%r" : "%f");
    buffer_add_text(&result, "%r : $");
    if (sinks) {
        buffer_add_text(&result, op->shape);
    } else {
        static const char *const orders[] = {"", "", "10", "201", "3012"};
        size_t rank = 1;
        for (const char *at = op->shape; *at; at++)
            rank += *at == 'x';
        buffer_printf(&body, "T %%r %%f %s %s\n", op->shape, orders[rank]);
        add_permuted_shape(&result, span_of(op->shape), span_of(orders[rank]));
    }
    add_function(out, dialect, "@main", &(Example){"", arguments.data, body.data, result.data});
    buffer_free(&arguments);
    buffer_free(&body);
    buffer_free(&result);
}

/* Returns whether the tables have one. The patterns of any dialect are shown in the first. */
static bool add_listed_example(Buffer *out, const Context *context, const Pattern *pattern)
{
    const char *name = pattern->dialect == DIALECT_COMMON
                           ? spellings->dialect
                           : context->ops->dialects.at[pattern->dialect]->name;
    const Spelling *dialect = spellings;
    while (strcmp(dialect->dialect, name) != 0)
        if (++dialect == spellings + COUNT_OF(spellings))
            return false;
    for (const Example *example = examples; example < examples + COUNT_OF(examples); example++)
        if (fnmatch(example->patterns, pattern->name, 0) == 0) {
            if (strstr(example->body, "@negate"))
                add_function(out, dialect, "private @negate",
                             &(Example){"", "%a: $3x4x2", "%b = stablehlo.negate %a : $3x4x2\n",
                                        "%b : $3x4x2"});
            add_function(out, dialect, "@main", example);
            return true;
        }
    const OpKind kind = pattern->through ? pattern->through : OP_ELEMENTWISE;
    for (const Crossed *op = crossed; op < crossed + COUNT_OF(crossed); op++)
        if (op->kind == kind && strcmp(op->dialect, name) == 0) {
            add_crossing(out, dialect, pattern, op);
            return true;
        }
    return false;
}

void pattern_example(Buffer *out, Context *context, const Pattern *pattern)
{
    if (pattern->file || !add_listed_example(out, context, pattern))
        example_from_left_side(out, context, pattern);
}
