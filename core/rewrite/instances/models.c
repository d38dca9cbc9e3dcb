#include "core/rewrite/instances/models.h"

#define CUBE "tensor<1x1x1xf32>"
#define SCALAR "tensor<f32>"
#define SHAPE(values, count)                                                                       \
    "@_s = tosa.const_shape {values = dense<[" values "]> : tensor<" count                         \
    "xindex>} : () -> !tosa.shape<" count ">\n"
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
     "@ = \"stablehlo.reduce_window\"(%m_t, %m_s) <{window_dimensions = array<i64: 1, 1, 1>}> ({\n"
     "  ^bb0(@_a: " SCALAR ", @_b: " SCALAR "):\n    @_c = stablehlo.add @_a, @_b : " SCALAR "\n"
     "    stablehlo.return @_c : " SCALAR "\n  }) : (" CUBE ", " SCALAR ") -> " CUBE},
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
    {"tosa.reshape", SHAPE("1", "1") "@ = tosa.reshape %m_t, @_s : (" CUBE ", !tosa.shape<1>) -> tensor<1xf32>"},
    {"tosa.tile", SHAPE("1", "1") "@ = tosa.tile %m_l, @_s : (tensor<1xf32>, !tosa.shape<1>) -> tensor<1xf32>"},
    {"tosa.slice", SHAPE("1", "1") "@ = tosa.slice %m_l, @_s, @_s : (tensor<1xf32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<1xf32>"},
    {"tosa.pad", SHAPE("0, 0", "2") "@ = tosa.pad %m_l, @_s, %m_l : (tensor<1xf32>, !tosa.shape<2>, tensor<1xf32>) -> tensor<1xf32>"},
};
/* clang-format on */

void model_print(Buffer *out, const OpDef *def, size_t number)
{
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
