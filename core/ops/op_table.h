/* The ops that permscope understands. Any other op is opaque: kept, tracked and never changed.
 * A typed op without a fault has the operands, results and fields that its kind promises, and
 * each of those values has a type. */
#pragma once

#include "core/ir/ir.h"

/* The mhlo and chlo spellings count as StableHLO; arith, math and tensor are DIALECT_COMMON. */
typedef enum Dialect {
    DIALECT_COMMON,
    DIALECT_STABLEHLO,
    DIALECT_TOSA,
    DIALECT_VECTOR,
    DIALECT_LINALG,
} Dialect;

typedef enum OpKind {
    OP_OPAQUE,
    OP_RETURN, /* return, stablehlo.return, linalg.yield; operands may lack types */
    OP_CALL,
    OP_TRANSPOSE,
    OP_CONSTANT,
    OP_CONST_SHAPE,
    OP_IOTA,
    OP_EMPTY,
    OP_FILL,
    OP_ELEMENTWISE, /* named linalg ones have their outs operand last */
    OP_RESHAPE,     /* also vector.shape_cast, tensor.collapse_shape and tensor.expand_shape */
    OP_BROADCAST,   /* broadcast_in_dim, vector.broadcast, vector.splat, linalg.broadcast */
    OP_SLICE,
    OP_DYNAMIC_SLICE,
    OP_DYNAMIC_UPDATE_SLICE,
    OP_PAD,
    OP_CONCAT,
    OP_REVERSE,
    OP_TILE,
    OP_REDUCE, /* stablehlo.reduce and tosa.reduce_* */
    OP_REDUCE_WINDOW,
    OP_BATCH_NORM,
    OP_WHILE,
    OP_IF,
    OP_CONVOLUTION, /* StableHLO's */
    OP_DOT_GENERAL,
    OP_EINSUM, /* and unary_einsum */
    OP_CONTRACT,
    OP_MULTI_REDUCTION,
    OP_CONSTANT_MASK,
    OP_CREATE_MASK,
    OP_TRANSFER_READ,
    OP_TRANSFER_WRITE,
    OP_GENERIC, /* linalg.generic */
    OP_KIND_COUNT,
} OpKind;

/* Whose types the custom syntax lists after the colon, when it is not a function type. */
typedef enum TypeList {
    TYPES_SAME,     /* one for every operand and the result */
    TYPES_RESULT,   /* the result's */
    TYPES_OPERANDS, /* each operand's, which a while's results share */
    TYPES_CAST,     /* A to B: the first operand's, then that of the result and other operands */
    TYPES_COMPARE,  /* the operands'; the result is its i1 form */
    TYPES_SELECT,   /* the condition's, if there are two, then that of all the rest */
    TYPES_CONTRACT, /* A, B into C */
    TYPES_READ,     /* the source's and the result's */
    TYPES_WRITE,    /* the vector's and the destination's */
    TYPES_INS_OUTS, /* within ins(...) and outs(...) */
} TypeList;

enum { ANY_COUNT = 255 };

struct OpDef {
    const char *name; /* "stablehlo.add" for mhlo.add too, "arith.addf" for a bare addf */
    Dialect dialect;
    OpKind kind;
    TypeList types;
    uint8_t least_operands, most_operands;
    bool changes_element_type;
};

/* NULL for a name that is not in the table. */
const OpDef *op_def_find(Span name);
/* The whole table, for listing and testing. */
const OpDef *op_defs(size_t *count);

/* What the op can be trusted to be: OP_OPAQUE for one with a fault. `op` may be NULL. */
static inline OpKind op_kind(const Op *op)
{
    return op && op->def && !op->fault ? op->def->kind : OP_OPAQUE;
}

static inline bool op_is_literal(const Op *op)
{
    return op_kind(op) == OP_CONSTANT || op_kind(op) == OP_CONST_SHAPE;
}

/* Whether a pattern of `dialect` takes such an op for one of `kind`. The common ops serve every
 * dialect, and a linalg.generic may be elementwise. */
static inline bool op_def_fits(const OpDef *def, Dialect dialect, OpKind kind)
{
    return (def->kind == kind || (def->kind == OP_GENERIC && kind == OP_ELEMENTWISE)) &&
           (def->dialect == dialect || def->dialect == DIALECT_COMMON || dialect == DIALECT_COMMON);
}

/* By name, so a faulty transpose and one of rank above the limit count. */
bool op_is_named_transpose(const Op *op);
/* Typed, valid, and with no effect but its results, in its regions too. */
bool op_is_pure(const Op *op);
/* Whether it is the one op of a vector.mask region, which yields its results. */
bool op_is_masked(const Op *op);
