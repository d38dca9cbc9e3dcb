#include "core/ops/op_table.h"

#include <stdio.h>

#define ROW(name, dialect, kind, types, least, most)                                               \
    {                                                                                              \
        name, DIALECT_##dialect, OP_##kind, TYPES_##types, least, most, false                      \
    }
#define MAPS(name, dialect, types, operands, converts)                                             \
    {                                                                                              \
        name, DIALECT_##dialect, OP_ELEMENTWISE, TYPES_##types, operands, operands, converts       \
    }

#define HLO_OP(name, kind, types, least, most)                                                     \
    ROW("stablehlo." name, STABLEHLO, kind, types, least, most)
#define HLO(name, operands) MAPS("stablehlo." name, STABLEHLO, SAME, operands, false)
#define HLO_CAST(name, operands) MAPS("stablehlo." name, STABLEHLO, SAME, operands, true)
#define CHLO(name) MAPS("chlo." name, STABLEHLO, CAST, 1, false)
#define TOSA_OP(name, kind, least, most) ROW("tosa." name, TOSA, kind, SAME, least, most)
#define TOSA(name, operands) MAPS("tosa." name, TOSA, SAME, operands, false)
#define TOSA_CAST(name, operands) MAPS("tosa." name, TOSA, SAME, operands, true)
#define PLAIN(name, operands) MAPS(name, COMMON, SAME, operands, false)
#define CAST(name) MAPS("arith." name, COMMON, CAST, 1, true)
#define LINALG(name, inputs) MAPS("linalg." name, LINALG, INS_OUTS, (inputs) + 1, true)

/* clang-format off */
static const OpDef table[] = {
    ROW("func.return", COMMON, RETURN, OPERANDS, 0, ANY_COUNT),
    ROW("func.call", COMMON, CALL, OPERANDS, 0, ANY_COUNT),

    HLO_OP("transpose", TRANSPOSE, SAME, 1, 1),
    HLO_OP("return", RETURN, OPERANDS, 0, ANY_COUNT),
    HLO_OP("constant", CONSTANT, RESULT, 0, 0),
    HLO_OP("iota", IOTA, RESULT, 0, 0),
    HLO_OP("reshape", RESHAPE, SAME, 1, 1),
    HLO_OP("broadcast_in_dim", BROADCAST, SAME, 1, 1),
    HLO_OP("slice", SLICE, SAME, 1, 1),
    HLO_OP("dynamic_slice", DYNAMIC_SLICE, SAME, 1, ANY_COUNT),
    HLO_OP("dynamic_update_slice", DYNAMIC_UPDATE_SLICE, SAME, 2, ANY_COUNT),
    HLO_OP("pad", PAD, SAME, 2, 2),
    HLO_OP("concatenate", CONCAT, SAME, 1, ANY_COUNT),
    HLO_OP("reverse", REVERSE, SAME, 1, 1),
    HLO_OP("reduce", REDUCE, SAME, 2, ANY_COUNT),
    HLO_OP("reduce_window", REDUCE_WINDOW, SAME, 2, ANY_COUNT),
    HLO_OP("batch_norm_inference", BATCH_NORM, SAME, 5, 5),
    HLO_OP("batch_norm_training", BATCH_NORM, SAME, 3, 3),
    HLO_OP("batch_norm_grad", BATCH_NORM, SAME, 5, 5),
    HLO_OP("while", WHILE, OPERANDS, 0, ANY_COUNT),
    HLO_OP("if", IF, SAME, 1, 1),
    HLO_OP("convolution", CONVOLUTION, SAME, 2, 2),
    HLO_OP("dot_general", DOT_GENERAL, SAME, 2, 2),
    HLO_OP("einsum", EINSUM, SAME, 2, 2),
    HLO_OP("unary_einsum", EINSUM, SAME, 1, 1),
    HLO("cbrt", 1), HLO("ceil", 1), HLO("cosine", 1), HLO("count_leading_zeros", 1),
    HLO("exponential", 1), HLO("exponential_minus_one", 1), HLO("floor", 1), HLO("log", 1),
    HLO("log_plus_one", 1), HLO("logistic", 1), HLO("negate", 1), HLO("not", 1), HLO("popcnt", 1),
    HLO("reduce_precision", 1), HLO("round_nearest_afz", 1), HLO("round_nearest_even", 1),
    HLO("rsqrt", 1), HLO("sign", 1), HLO("sine", 1), HLO("sqrt", 1), HLO("tan", 1), HLO("tanh", 1),
    HLO("add", 2), HLO("and", 2), HLO("atan2", 2), HLO("divide", 2), HLO("maximum", 2),
    HLO("minimum", 2), HLO("multiply", 2), HLO("or", 2), HLO("power", 2), HLO("remainder", 2),
    HLO("shift_left", 2), HLO("shift_right_arithmetic", 2), HLO("shift_right_logical", 2),
    HLO("subtract", 2), HLO("xor", 2), HLO("clamp", 3),
    HLO_CAST("abs", 1), HLO_CAST("convert", 1), HLO_CAST("imag", 1), HLO_CAST("is_finite", 1),
    HLO_CAST("real", 1), HLO_CAST("uniform_dequantize", 1), HLO_CAST("uniform_quantize", 1),
    HLO_CAST("compare", 2),
    MAPS("stablehlo.complex", STABLEHLO, RESULT, 2, true),
    MAPS("stablehlo.select", STABLEHLO, SELECT, 3, false),
    CHLO("acos"), CHLO("acosh"), CHLO("asin"), CHLO("asinh"), CHLO("atan"), CHLO("atanh"),
    CHLO("conj"), CHLO("cosh"), CHLO("erf"), CHLO("erfc"), CHLO("lgamma"), CHLO("sinh"),
    CHLO("square"), CHLO("tan"),

    TOSA_OP("transpose", TRANSPOSE, 1, 2),
    TOSA_OP("const", CONSTANT, 0, 0),
    TOSA_OP("const_shape", CONST_SHAPE, 0, 0),
    TOSA_OP("reshape", RESHAPE, 1, 2),
    TOSA_OP("slice", SLICE, 1, 3),
    TOSA_OP("pad", PAD, 2, 3),
    TOSA_OP("concat", CONCAT, 1, ANY_COUNT),
    TOSA_OP("reverse", REVERSE, 1, 1),
    TOSA_OP("tile", TILE, 1, 2),
    TOSA_OP("reduce_all", REDUCE, 1, 1), TOSA_OP("reduce_any", REDUCE, 1, 1),
    TOSA_OP("reduce_max", REDUCE, 1, 1), TOSA_OP("reduce_min", REDUCE, 1, 1),
    TOSA_OP("reduce_prod", REDUCE, 1, 1), TOSA_OP("reduce_product", REDUCE, 1, 1),
    TOSA_OP("reduce_sum", REDUCE, 1, 1),
    TOSA("abs", 1), TOSA("bitwise_not", 1), TOSA("ceil", 1), TOSA("clamp", 1), TOSA("clz", 1),
    TOSA("cos", 1), TOSA("erf", 1), TOSA("exp", 1), TOSA("floor", 1), TOSA("identity", 1),
    TOSA("log", 1), TOSA("logical_not", 1), TOSA("reciprocal", 1), TOSA("rsqrt", 1),
    TOSA("sigmoid", 1), TOSA("sin", 1), TOSA("tanh", 1),
    TOSA("add", 2), TOSA("arithmetic_right_shift", 2), TOSA("bitwise_and", 2),
    TOSA("bitwise_or", 2), TOSA("bitwise_xor", 2), TOSA("div", 2), TOSA("int_div", 2),
    TOSA("intdiv", 2), TOSA("logical_and", 2), TOSA("logical_left_shift", 2),
    TOSA("logical_or", 2), TOSA("logical_right_shift", 2), TOSA("logical_xor", 2),
    TOSA("maximum", 2), TOSA("minimum", 2), TOSA("pow", 2), TOSA("sub", 2), TOSA("select", 3),
    TOSA_CAST("cast", 1), TOSA_CAST("equal", 2), TOSA_CAST("greater", 2),
    TOSA_CAST("greater_equal", 2),
    /* Later releases pass the shift and the zero points as operands. */
    {"tosa.mul", DIALECT_TOSA, OP_ELEMENTWISE, TYPES_SAME, 2, 3, true},
    {"tosa.negate", DIALECT_TOSA, OP_ELEMENTWISE, TYPES_SAME, 1, 3, false},

    ROW("vector.transpose", VECTOR, TRANSPOSE, CAST, 1, 1),
    ROW("vector.shape_cast", VECTOR, RESHAPE, CAST, 1, 1),
    ROW("vector.broadcast", VECTOR, BROADCAST, CAST, 1, 1),
    ROW("vector.splat", VECTOR, BROADCAST, RESULT, 1, 1),
    ROW("vector.contract", VECTOR, CONTRACT, CONTRACT, 3, 5),
    ROW("vector.multi_reduction", VECTOR, MULTI_REDUCTION, CAST, 1, 2),
    ROW("vector.constant_mask", VECTOR, CONSTANT_MASK, RESULT, 0, 0),
    ROW("vector.create_mask", VECTOR, CREATE_MASK, RESULT, 0, ANY_COUNT),
    ROW("vector.transfer_read", VECTOR, TRANSFER_READ, READ, 2, ANY_COUNT),
    ROW("vector.transfer_write", VECTOR, TRANSFER_WRITE, WRITE, 2, ANY_COUNT),
    MAPS("vector.fma", VECTOR, SAME, 3, false),

    ROW("linalg.transpose", LINALG, TRANSPOSE, INS_OUTS, 2, 2),
    ROW("linalg.broadcast", LINALG, BROADCAST, INS_OUTS, 2, 2),
    ROW("linalg.fill", LINALG, FILL, INS_OUTS, 2, 2),
    ROW("linalg.generic", LINALG, GENERIC, INS_OUTS, 0, ANY_COUNT),
    ROW("linalg.yield", LINALG, RETURN, OPERANDS, 0, ANY_COUNT),
    LINALG("abs", 1), LINALG("ceil", 1), LINALG("copy", 1), LINALG("erf", 1), LINALG("exp", 1),
    LINALG("floor", 1), LINALG("log", 1), LINALG("negf", 1), LINALG("reciprocal", 1),
    LINALG("round", 1), LINALG("rsqrt", 1), LINALG("sqrt", 1), LINALG("square", 1),
    LINALG("tanh", 1), LINALG("add", 2), LINALG("div", 2), LINALG("div_unsigned", 2),
    LINALG("max", 2), LINALG("min", 2), LINALG("mul", 2), LINALG("powf", 2), LINALG("sub", 2),
    LINALG("select", 3),

    ROW("tensor.empty", COMMON, EMPTY, RESULT, 0, ANY_COUNT),
    ROW("tensor.collapse_shape", COMMON, RESHAPE, CAST, 1, 1),
    ROW("tensor.expand_shape", COMMON, RESHAPE, CAST, 1, ANY_COUNT),

    ROW("arith.constant", COMMON, CONSTANT, RESULT, 0, 0),
    PLAIN("arith.negf", 1), PLAIN("arith.addf", 2), PLAIN("arith.addi", 2), PLAIN("arith.andi", 2),
    PLAIN("arith.ceildivsi", 2), PLAIN("arith.ceildivui", 2), PLAIN("arith.divf", 2),
    PLAIN("arith.divsi", 2), PLAIN("arith.divui", 2), PLAIN("arith.floordivsi", 2),
    PLAIN("arith.maxf", 2), PLAIN("arith.maximumf", 2), PLAIN("arith.maxnumf", 2),
    PLAIN("arith.maxsi", 2), PLAIN("arith.maxui", 2), PLAIN("arith.minf", 2),
    PLAIN("arith.minimumf", 2), PLAIN("arith.minnumf", 2), PLAIN("arith.minsi", 2),
    PLAIN("arith.minui", 2), PLAIN("arith.mulf", 2), PLAIN("arith.muli", 2), PLAIN("arith.ori", 2),
    PLAIN("arith.remf", 2), PLAIN("arith.remsi", 2), PLAIN("arith.remui", 2),
    PLAIN("arith.shli", 2), PLAIN("arith.shrsi", 2), PLAIN("arith.shrui", 2),
    PLAIN("arith.subf", 2), PLAIN("arith.subi", 2), PLAIN("arith.xori", 2),
    CAST("bitcast"), CAST("extf"), CAST("extsi"), CAST("extui"), CAST("fptosi"), CAST("fptoui"),
    CAST("index_cast"), CAST("index_castui"), CAST("sitofp"), CAST("truncf"), CAST("trunci"),
    CAST("uitofp"),
    MAPS("arith.cmpf", COMMON, COMPARE, 2, true),
    MAPS("arith.cmpi", COMMON, COMPARE, 2, true),
    MAPS("arith.select", COMMON, SELECT, 3, false),
    PLAIN("math.absf", 1), PLAIN("math.absi", 1), PLAIN("math.atan", 1), PLAIN("math.cbrt", 1),
    PLAIN("math.ceil", 1), PLAIN("math.cos", 1), PLAIN("math.ctlz", 1), PLAIN("math.ctpop", 1),
    PLAIN("math.erf", 1), PLAIN("math.exp", 1), PLAIN("math.exp2", 1), PLAIN("math.expm1", 1),
    PLAIN("math.floor", 1), PLAIN("math.log", 1), PLAIN("math.log10", 1), PLAIN("math.log1p", 1),
    PLAIN("math.log2", 1), PLAIN("math.round", 1), PLAIN("math.roundeven", 1),
    PLAIN("math.rsqrt", 1), PLAIN("math.sin", 1), PLAIN("math.sqrt", 1), PLAIN("math.tan", 1),
    PLAIN("math.tanh", 1), PLAIN("math.trunc", 1), PLAIN("math.atan2", 2),
    PLAIN("math.copysign", 2), PLAIN("math.powf", 2), PLAIN("math.fma", 3),
};
/* clang-format on */

static const OpDef *find_in_dialect(const char *prefix, Span rest)
{
    char name[48];
    if (rest.length >= sizeof name)
        return NULL;
    snprintf(name, sizeof name, "%s%.*s", prefix, SPAN_ARG(rest));
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (strcmp(table[i].name, name) == 0)
            return &table[i];
    return NULL;
}

const OpDef *op_def_find(Span name)
{
    if (span_starts_with(name, "mhlo."))
        return find_in_dialect("stablehlo.", span_after(name, strlen("mhlo.")));
    if (span_starts_with(name, "std."))
        name = span_after(name, strlen("std."));
    if (span_find(name, "."))
        return find_in_dialect("", name);
    return find_in_dialect(span_is_any(name, "return|call") ? "func." : "arith.", name);
}

const OpDef *op_defs(size_t *count)
{
    *count = COUNT_OF(table);
    return table;
}

bool op_is_named_transpose(const Op *op)
{
    const OpDef *def = op->def;
    if (!def && span_ends_with(op_name(op), ".transpose"))
        def = op_def_find(op_name(op));
    return def && def->kind == OP_TRANSPOSE;
}

static bool is_pure_itself(const Op *op)
{
    const OpKind kind = op_kind(op);
    if (kind == OP_OPAQUE || kind == OP_CALL)
        return false;
    for (size_t i = 0; kind != OP_RETURN && i < op->operand_count; i++)
        if (op_operand_type(op, i)->kind == TYPE_MEMREF)
            return false;
    return true;
}

bool op_is_pure(const Op *op)
{
    if (!is_pure_itself(op) || op_kind(op) == OP_RETURN)
        return false;
    if (op->region_count)
        FOR_EACH_OP_UNDER (nested, op)
            if (!is_pure_itself(nested))
                return false;
    return true;
}

bool op_is_masked(const Op *op)
{
    const Op *parent = op_parent(op);
    return parent && span_is(op_name(parent), "vector.mask");
}
