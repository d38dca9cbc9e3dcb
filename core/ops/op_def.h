/* What is known of an op: its description (share/doc/ops.md), as the registry holds it. An op that
 * nothing describes is opaque: kept, tracked and never changed. A typed op without a fault has the
 * operands, results and fields that its family promises, and each of those values has a type. */
#pragma once

#include "core/ir/ir.h"
#include "core/ops/traits.h"

typedef struct Family Family;
typedef struct FieldReader FieldReader;

/* An index into the registry's dialects. The common ops (arith, tensor, func) serve them all. */
typedef uint32_t Dialect;
enum { DIALECT_COMMON };

/* A family's index. */
typedef enum OpKind {
    OP_OPAQUE,
#define FAMILY(NAME, name) OP_##NAME,
#include "core/ops/family_list.h"
#undef FAMILY
    OP_KIND_COUNT,
} OpKind;

typedef enum Field {
    FIELD_NONE,
#define FIELD(NAME, name, holds, title) FIELD_##NAME,
#include "core/ops/fields/field_list.h"
#undef FIELD
    FIELD_COUNT,
} Field;

/* Where an op has a field. The places are tried in this order, and any may be missing. */
typedef struct FieldSource {
    Field field;
    int operand;               /* a constant operand, or -1 */
    const FieldReader *reader; /* of the custom syntax */
    const char *keywords;      /* the reader's argument, as "a|b" */
    const char *keys;          /* in a dictionary, as "a|b" */
    Span fixed;                /* its text where the op does not give one */
} FieldSource;

/* The op has no place for it, so no rewrite can change it. */
static inline bool field_is_fixed(const FieldSource *source)
{
    return !source->keys && !source->reader && source->operand < 0;
}

/* A description holds only of the ops that meet its assumptions; the others are opaque. */
typedef struct Premise {
    enum { ASSUMES_VALUE, ASSUMES_ABSENT, ASSUMES_PRESENT } kind; /* a value, if it has any */
    const char *key;
    Span value;
} Premise;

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
    TYPES_SOURCE,   /* the first operand's, which may follow the result's and `from` */
    TYPES_PACK,     /* A -> B: the first operand's, then that of the last one and the result */
    TYPES_INS_OUTS, /* within ins(...) and outs(...) */
} TypeList;

enum { ANY_COUNT = 255 };

struct OpDef {
    const char *name; /* "stablehlo.add" for mhlo.add too, "arith.addf" for a bare addf */
    const Family *family;
    OpKind kind;
    Dialect dialect;
    TypeList types;
    unsigned traits; /* OpTrait, its family's included */
    unsigned checks, conventions;
    uint32_t index;       /* in the registry */
    uint8_t takes, gives; /* ElementClass */
    uint8_t least_operands, most_operands;
    uint8_t source_count, assumption_count;
    bool is_declared; /* by a user's file, so nothing has held it to the real op */
    bool is_guest;    /* its dialect has no transpose, so those of any other may cross it */
    bool may_have_destination;
    const OpDef *with_destination; /* then the description of such an op that has one */
    const FieldSource *sources;
    const Premise *assumptions;
    const char *computes; /* the name of a function; NULL for an arbitrary one */
    const char *ignored;  /* the attributes that do not bear on its values, as "a|b"; or NULL */
    const char *integer, *list;    /* examples of how a new attribute is spelled */
    const struct RuleEntry *entry; /* where it is described */
};

/* What the op can be trusted to be: OP_OPAQUE for one with a fault. Here and in the questions that
 * follow, `op` may be NULL. */
static inline OpKind op_kind(const Op *op)
{
    return op && op->def && !op->fault ? op->def->kind : OP_OPAQUE;
}

/* Described, and valid. */
static inline bool op_is_known(const Op *op)
{
    return op && op->def && !op->fault;
}

/* Whether it is known and has any of the traits. */
static inline bool op_has(const Op *op, unsigned traits)
{
    return op_is_known(op) && (op->def->traits & traits);
}

static inline bool op_is_declared(const Op *op)
{
    return op_is_known(op) && op->def->is_declared;
}

static inline bool op_is_transpose(const Op *op)
{
    return op_kind(op) == OP_TRANSPOSE;
}

static inline bool op_is_elementwise(const Op *op)
{
    return op_kind(op) == OP_ELEMENTWISE;
}

/* A constant of data, which a shape or a list of axes is not. */
static inline bool op_is_data_constant(const Op *op)
{
    return op_kind(op) == OP_CONSTANT;
}

static inline bool op_is_literal(const Op *op)
{
    return op_has(op, IS_LITERAL);
}

static inline bool op_is_call(const Op *op)
{
    return op_kind(op) == OP_CALL;
}

/* Any terminator that hands on its operands, which may lack types. */
static inline bool op_is_return(const Op *op)
{
    return op_kind(op) == OP_RETURN;
}

/* Whether a pattern of `dialect` takes such an op for one of `kind`. The common ops serve every
 * dialect, and a linalg.generic may be elementwise. */
static inline bool op_def_fits(const OpDef *def, Dialect dialect, OpKind kind)
{
    return (def->kind == kind || (def->kind == OP_GENERIC && kind == OP_ELEMENTWISE)) &&
           (def->dialect == dialect || def->dialect == DIALECT_COMMON ||
            dialect == DIALECT_COMMON || def->is_guest);
}

/* NULL if the description does not say where such an op has the field. */
const FieldSource *op_def_source(const OpDef *def, Field field);
/* Whether the description assumes a value of the attribute, or says that it does not matter. */
bool op_def_accounts_for(const OpDef *def, Span key);
/* Its description leaves open which function it computes, so the interpreter makes one up. */
bool op_is_arbitrary(const Op *op);
/* Its description says `is opaque`, so nothing is to be guessed from its name. */
bool op_is_declared_opaque(const Op *op);
/* By name, so a faulty transpose and one of rank above the limit count. */
bool op_is_named_transpose(const Op *op);
/* Typed, valid, and with no effect but its results, in its regions too. */
bool op_is_pure(const Op *op);
/* Whether it is the one op of a vector.mask region, which yields its results. */
bool op_is_masked(const Op *op);
