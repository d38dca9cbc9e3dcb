#include "core/rewrite/instances/models.h"

#include "core/rewrite/instances/sketch.h"

#define CUBE "tensor<1x1x1xf32>"
#define SCALAR "tensor<f32>"
#define SHAPE(values, count)                                                                       \
    "@_s = tosa.const_shape {values = dense<[" values "]> : tensor<" count                         \
    "xindex>} : () -> !tosa.shape<" count ">\n"
#define LINE "tensor<1xf32>"
#define IMAGE "tensor<1x1x1x1xf32>"
#define EMPTY(name, type) "@_" name " = tensor.empty() : " type "\n"
#define ZERO(value, type)                                                                          \
    "@_z = \"tosa.const\"() <{values = dense<" value "> : " type "}> : () -> " type "\n"
#define BODY(line, type)                                                                           \
    "({\n  ^bb0(@_a: " SCALAR ", @_b: " SCALAR "):\n    @_c = " line                               \
    "\n    stablehlo.return @_c : " type "\n  })"
#define ADDING BODY("stablehlo.add @_a, @_b : " SCALAR, SCALAR)
#define TOSA_WINDOW "pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : ("
#define TILED(name, from, into, types)                                                             \
    EMPTY("p", "tensor<1x1xf32>")                                                                  \
    "@ = " name " " from                                                                           \
    " outer_dims_perm = [0] inner_dims_pos = [0] inner_tiles = [1] into " into " : " types
#define PACK(name) TILED(name, "%m_l", "@_p", LINE " -> tensor<1x1xf32>")
#define UNPACK(name) TILED(name, "@_p", "%m_l", "tensor<1x1xf32> -> " LINE)
#define MAP(results) "affine_map<(d0) -> (" results ")>"

/* `@` is the model's name. A transpose is there for the sake of its custom syntax. */
/* clang-format off */
static const struct {
    const char *name, *text;
} models[] = {
    {"stablehlo.transpose", "@ = stablehlo.transpose %m_l, dims = [0] : (tensor<1xf32>) -> tensor<1xf32>"},
    {"tosa.transpose", "@ = tosa.transpose %m_l {perms = array<i32: 0>} : (tensor<1xf32>) -> tensor<1xf32>"},
    {"vector.transpose", "@ = vector.transpose %m_v, [0] : vector<1xf32> to vector<1xf32>"},
    {"stablehlo.constant", "@ = stablehlo.constant dense<1.0> : " CUBE},
    {"arith.constant", "@ = arith.constant dense<1.0> : " CUBE},
    {"tosa.const", "@ = \"tosa.const\"() <{values = dense<1.0> : " CUBE "}> : () -> " CUBE},
    {"stablehlo.compare", "@ = stablehlo.compare LT, %m_t, %m_t : (" CUBE ", " CUBE ") -> tensor<1x1x1xi1>"},
    {"stablehlo.slice", "@ = stablehlo.slice %m_t [0:1, 0:1, 0:1] : (" CUBE ") -> " CUBE},
    {"stablehlo.reduce",
     "@ = stablehlo.reduce(%m_l init: %m_s) applies stablehlo.add across dimensions = [0] : (tensor<1xf32>, " SCALAR ") -> " SCALAR},
    {"stablehlo.reduce_window",
     "@ = \"stablehlo.reduce_window\"(%m_t, %m_s) <{window_dimensions = array<i64: 1, 1, 1>}> " ADDING " : (" CUBE ", " SCALAR ") -> " CUBE},
    {"stablehlo.sort",
     "@ = \"stablehlo.sort\"(%m_l) <{dimension = 0 : i64, is_stable = true}> "
     BODY("stablehlo.compare LT, @_a, @_b, TOTALORDER : (" SCALAR ", " SCALAR ") -> tensor<i1>", "tensor<i1>") " : (" LINE ") -> " LINE},
    {"stablehlo.gather",
     EMPTY("i", "tensor<1xi32>") "@ = \"stablehlo.gather\"(%m_t, @_i) <{dimension_numbers = #stablehlo.gather<offset_dims = [0, 1], "
     "collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 0>, slice_sizes = array<i64: 1, 1, 1>}> : ("
     CUBE ", tensor<1xi32>) -> tensor<1x1xf32>"},
    {"stablehlo.scatter",
     EMPTY("i", "tensor<1xi32>") EMPTY("u", "tensor<1x1xf32>") "@ = \"stablehlo.scatter\"(%m_t, @_i, @_u) <{scatter_dimension_numbers = "
     "#stablehlo.scatter<update_window_dims = [0, 1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 0>}> "
     ADDING " : (" CUBE ", tensor<1xi32>, tensor<1x1xf32>) -> " CUBE},
    {"stablehlo.batch_norm_inference",
     "@ = \"stablehlo.batch_norm_inference\"(%m_t, %m_l, %m_l, %m_l, %m_l) <{epsilon = 1.0e-5 : f32, feature_index = 2 : i64}> : ("
     CUBE ", tensor<1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> " CUBE},
    {"stablehlo.convolution",
     "@ = stablehlo.convolution(%m_t, %m_t) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [1], pad = [[0, 0]], "
     "lhs_dilate = [1], rhs_dilate = [1]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (" CUBE ", " CUBE ") -> " CUBE},
    {"stablehlo.dot_general",
     "@ = stablehlo.dot_general %m_l, %m_l, contracting_dims = [0] x [0] : (tensor<1xf32>, tensor<1xf32>) -> " SCALAR},
    {"vector.contract",
     "@ = vector.contract {indexing_maps = [" MAP("d0") ", " MAP("d0") ", " MAP("") "], iterator_types = [\"reduction\"]} "
     "%m_v, %m_v, %m_e : vector<1xf32>, vector<1xf32> into f32"},
    {"vector.multi_reduction",
     "@_v = vector.broadcast %m_v : vector<1xf32> to vector<1x1xf32>\n"
     "@ = vector.multi_reduction <add>, @_v, %m_v [0] : vector<1x1xf32> to vector<1xf32>"},
    {"vector.constant_mask", "@ = vector.constant_mask [1] : vector<1xi1>"},
    {"arith.cmpf", "@ = arith.cmpf olt, %m_v, %m_v : vector<1xf32>"},
    {"arith.cmpi", "@_v = arith.fptosi %m_v : vector<1xf32> to vector<1xi32>\n@ = arith.cmpi slt, @_v, @_v : vector<1xi32>"},
    {"linalg.reduce", "@ = linalg.reduce { arith.addf } ins(%m_l : " LINE ") outs(%m_s : " SCALAR ") dimensions = [0]"},
    {"linalg.softmax", "@ = linalg.softmax dimension(0) ins(%m_l : " LINE ") outs(%m_l : " LINE ") -> " LINE},
    {"tensor.extract_slice", "@ = tensor.extract_slice %m_l[0] [1] [1] : " LINE " to " LINE},
    {"tensor.insert_slice", "@ = tensor.insert_slice %m_l into %m_l[0] [1] [1] : " LINE " into " LINE},
    {"tensor.collapse_shape", "@ = tensor.collapse_shape %m_t [[0, 1, 2]] : " CUBE " into " LINE},
    {"tensor.expand_shape", "@ = tensor.expand_shape %m_l [[0, 1, 2]] output_shape [1, 1, 1] : " LINE " into " CUBE},
    {"linalg.pack", PACK("linalg.pack")},
    {"tensor.pack", PACK("tensor.pack")},
    {"linalg.unpack", UNPACK("linalg.unpack")},
    {"tensor.unpack", UNPACK("tensor.unpack")},
    {"tosa.clamp", "@ = tosa.clamp %m_l {max_val = 0.5 : f32, min_val = -0.25 : f32} : (" LINE ") -> " LINE},
    {"tosa.mul", ZERO("0", "tensor<1xi8>") "@ = tosa.mul %m_l, %m_l, @_z : (" LINE ", " LINE ", tensor<1xi8>) -> " LINE},
    {"tosa.negate", ZERO("0.0", LINE) "@ = tosa.negate %m_l, @_z, @_z : (" LINE ", " LINE ", " LINE ") -> " LINE},
    {"tosa.matmul", ZERO("0.0", LINE) "@ = tosa.matmul %m_t, %m_t, @_z, @_z : (" CUBE ", " CUBE ", " LINE ", " LINE ") -> " CUBE},
    {"tosa.conv2d",
     EMPTY("i", IMAGE) ZERO("0.0", LINE) "@ = tosa.conv2d @_i, @_i, %m_l, @_z, @_z {acc_type = f32, dilation = array<i64: 1, 1>, "
     TOSA_WINDOW IMAGE ", " IMAGE ", " LINE ", " LINE ", " LINE ") -> " IMAGE},
    {"tosa.depthwise_conv2d",
     EMPTY("i", IMAGE) ZERO("0.0", LINE) "@ = tosa.depthwise_conv2d @_i, @_i, %m_l, @_z, @_z {acc_type = f32, dilation = array<i64: 1, 1>, "
     TOSA_WINDOW IMAGE ", " IMAGE ", " LINE ", " LINE ", " LINE ") -> " IMAGE},
    {"tosa.avg_pool2d",
     EMPTY("i", IMAGE) ZERO("0.0", LINE) "@ = tosa.avg_pool2d @_i, @_z, @_z {acc_type = f32, kernel = array<i64: 1, 1>, "
     TOSA_WINDOW IMAGE ", " LINE ", " LINE ") -> " IMAGE},
    {"tosa.reshape", SHAPE("1", "1") "@ = tosa.reshape %m_t, @_s : (" CUBE ", !tosa.shape<1>) -> tensor<1xf32>"},
    {"tosa.tile", SHAPE("1", "1") "@ = tosa.tile %m_l, @_s : (tensor<1xf32>, !tosa.shape<1>) -> tensor<1xf32>"},
    {"tosa.slice", SHAPE("1", "1") "@ = tosa.slice %m_l, @_s, @_s : (tensor<1xf32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<1xf32>"},
    {"tosa.pad", SHAPE("0, 0", "2") "@ = tosa.pad %m_l, @_s, %m_l : (tensor<1xf32>, !tosa.shape<2>, tensor<1xf32>) -> tensor<1xf32>"},
};
/* clang-format on */

static void print_pad(Buffer *out, size_t number, int rank)
{
    Buffer shape = {0}, zeros = {0}, indices = {0};
    for (int i = 0; i < rank; i++) {
        buffer_add_text(&shape, "1x");
        buffer_add_text(&zeros, i ? ", 0" : "0");
        buffer_printf(&indices, "%s%%m%zu_i%d: index", i ? ", " : "", number, i);
    }
    buffer_printf(out, "%%m%zu_e%d = tensor.empty() : tensor<%sf32>\n", number, rank,
                  buffer_text(&shape));
    buffer_printf(out, "%%m%zu_%d = tensor.pad %%m%zu_e%d low[%s] high[%s] {\n", number, rank,
                  number, rank, buffer_text(&zeros), buffer_text(&zeros));
    buffer_printf(out, "  ^bb0(%s):\n    tensor.yield %%m_e : f32\n", buffer_text(&indices));
    buffer_printf(out, "  } : tensor<%sf32> to tensor<%sf32>\n", buffer_text(&shape),
                  buffer_text(&shape));
    buffer_free(&shape);
    buffer_free(&zeros);
    buffer_free(&indices);
}

void model_print(Buffer *out, const OpDef *def, size_t number)
{
    for (int rank = 1; def->kind == OP_SURROUND && rank <= MAX_SKETCH_RANK; rank++)
        print_pad(out, number, rank);
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        if (strcmp(models[i].name, def->name) != 0)
            continue;
        for (const char *at = models[i].text; *at; at++)
            if (*at == '@')
                buffer_printf(out, "%%m%zu", number);
            else
                buffer_add_char(out, *at);
        buffer_add_char(out, '\n');
    }
}
