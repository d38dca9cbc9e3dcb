/* How an op's operands, results and attributes depend on the order of its axes. Sinking, hoisting
 * and layout choice are written once, on this. */
#pragma once

#include "core/ops/fields/fields.h"

typedef enum PortRole {
    PORT_FIXED, /* keeps its layout: a scalar, a per-feature vector, a shape */
    PORT_FULL,  /* has all of the op's axes */
    PORT_PART,  /* has some of them (a reduce's result) or regroups them (a reshape's operand) */
} PortRole;

/* Another layout for an op: each full value v becomes T(v, full), each part value T(v, part). */
typedef struct Relayout {
    Perm full, part;
} Relayout;

/* Whether the op can be restated in another layout. If not, `why` (may be NULL) says so. */
bool axes_described(const Op *op, const char **why);
PortRole axes_operand_role(const Op *op, size_t index);
PortRole axes_result_role(const Op *op, size_t index);
/* The layout in which the values of `role` are transposed by `perm`. False, with `why`, if there is
 * none, as when that would tear a reshape's axis group apart. */
bool axes_plan(const Op *op, PortRole role, const Perm *perm, Relayout *plan, const char **why);
/* NULL for PORT_FIXED. */
const Perm *relayout_perm(const Relayout *plan, PortRole role);

typedef enum FieldRole {
    FIELD_NAMES_AXES,      /* its numbers are a set of axes of the full values, kept ascending */
    FIELD_NAMES_PART_AXES, /* the same, of the part values */
    FIELD_LISTS_AXES,      /* the same, where their order matters */
    FIELD_PER_AXIS,        /* one number for each axis of the full values */
    FIELD_PAIR_PER_AXIS,
    FIELD_TWICE_PER_AXIS, /* one number for each axis, and then another for each */
    FIELD_MIXED_PER_AXIS, /* a number or an operand for each axis, or for each leading one */
} FieldRole;

typedef struct AxisField {
    Field field;
    FieldRole role;
    const char *title;
} AxisField;

/* The fields that follow the layout. An op need not have all of them. */
const AxisField *axes_fields(const Op *op, size_t *count);
/* What such a field becomes when the full values are transposed by `perm`. False, with `values`
 * unchanged, if they do not fit its rank. */
bool axes_move_field(Ints *values, FieldRole role, const Perm *perm);
/* The first of the operands that give one start index for each axis, or -1. */
int axes_first_index_operand(const Op *op);

typedef enum Realignment { REALIGN_NOTHING, REALIGN_SHAPE, REALIGN_ELEMENTS } Realignment;

/* What an operand of lower rank, broadcast against the last axes, needs when those are transposed
 * by `perm`: nothing, a reshape to `shape`, or more than a reshape can do. */
Realignment axes_realign(const Type *operand, const Perm *perm, Ints *shape);
