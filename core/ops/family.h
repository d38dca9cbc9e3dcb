/* A family is what the ops of one meaning share, whatever their dialect and spelling. Each has a
 * file in core/ops/families and a row in family_list.h. Any function but `verify` may be NULL. */
#pragma once

#include "core/ops/axes.h"
#include "core/ops/fields/signature.h"

typedef struct Verifier Verifier;

typedef struct Shape {
    bool known; /* not if an operand is unranked, or a field is only known at run time */
    Ints extents;
    uint64_t scalable;
} Shape;

/* What `computes` may name. */
typedef enum FunctionSort {
    NO_FUNCTIONS,
    SCALAR_FUNCTIONS,
    COMBINING_FUNCTIONS, /* of two elements, or `mean` */
    LINE_FUNCTIONS,      /* of all the elements along an axis */
} FunctionSort;

enum { MAX_AXIS_FIELDS = 6, MAX_OTHER_FIELDS = 12, MAX_NEEDED_FIELDS = 4 };

struct Family {
    const char *name;         /* in a description */
    const char *title;        /* "a convolution" */
    const char *pattern_name; /* X of sink-X and hoist-X; NULL if no transpose moves across */
    uint8_t least_operands;
    bool is_variadic;
    unsigned traits;
    bool adds_to_destination; /* which it therefore reads */
    bool counts_from_end;     /* its axis may, whatever its dialect's other ops do */
    FunctionSort functions;

    /* A description may place these, and must place one of `needs`. */
    AxisField axis_fields[MAX_AXIS_FIELDS];
    Field other_fields[MAX_OTHER_FIELDS];
    Field needs[MAX_NEEDED_FIELDS];
    /* What else is wrong with a description, or NULL. */
    const char *(*check_description)(const OpDef *def);

    /* Of an operand whose type the custom syntax leaves out; NULL where it is not worked out. */
    const Type *(*implied_type)(const Op *op, const Signature *signature, size_t index);
    /* Of a result whose type it leaves out. */
    const Type *(*implied_result)(const Op *op, const Signature *signature);
    /* Notes what else the op's text tells, once its values have their types. */
    void (*describe)(Op *op);
    /* Checks the operands and fields, and works out the results' shape from them. */
    bool (*infer)(Verifier *verifier, Shape *shape);
    /* Where releases differ, a form that any of them accepts is valid, if it has a meaning. */
    bool (*verify)(Verifier *verifier);

    /* These answer for axes.h. Without them the first operand and the results have all the axes,
     * `axis_fields` move with them, and nothing stands in the way. */
    const char *(*obstacle)(const Op *op);
    PortRole (*operand_role)(const Op *op, size_t index);
    PortRole (*result_role)(const Op *op, size_t index);
    /* `plan` starts with `perm` for both roles. Returns why there is no such layout, or NULL. */
    const char *(*plan)(const Op *op, PortRole role, const Perm *perm, Relayout *plan);
    /* In place of `axis_fields`, and ended alike by FIELD_NONE; NULL to keep those. */
    const AxisField *(*moving_fields)(const Op *op);
    /* Whether a fixed operand has a lower rank, and is broadcast against the last axes. */
    bool (*lines_up)(const Op *op, size_t index);
    int first_index_operand; /* of those that give a start for each axis; 0 for none */
};

#define FAMILY(NAME, name) extern const Family name##_family;
#include "core/ops/family_list.h"
#undef FAMILY

/* NULL for OP_OPAQUE. */
const Family *family_of_kind(OpKind kind);
bool family_has_field(const Family *family, Field field);

/* NULL unless the op is known. */
static inline const Family *op_family(const Op *op)
{
    return op_is_known(op) ? op->def->family : NULL;
}

/* The type that the op's operands and fields give result `index`, whose present type supplies the
 * elements. That type itself where they do not tell, or are at fault. */
const Type *op_result_type(const Op *op, size_t index);

/* For families whose part values have the full values' axes but `dropped`. */
void plan_dropped_axes(const Ints *dropped, int rank, PortRole role, const Perm *perm,
                       Relayout *plan);
/* The `plan` of those for which that is FIELD_DIMENSIONS of the first operand. */
const char *plan_reduced_axes(const Op *op, PortRole role, const Perm *perm, Relayout *plan);
/* Roles that several families give: PORT_PART, and those of an op that INSERTS a part. */
PortRole role_of_part(const Op *op, size_t index);
PortRole role_in_insertion(const Op *op, size_t index);
/* Whether an op in its regions asks where a loop has got to. */
bool op_reads_loop_indices(const Op *op);
/* What an op that no transpose can cross answers. */
extern const char no_other_layout[];
