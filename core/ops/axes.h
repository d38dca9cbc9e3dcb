/* How an op's operands, results and attributes depend on the order of its axes. Sinking, hoisting
 * and layout choice are written once, on this. */
#pragma once

#include "core/ops/fields.h"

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
    FIELD_NAMES_AXES, /* its numbers are axes of the full values */
    FIELD_PER_AXIS,   /* one number for each axis of the full values */
    FIELD_PAIR_PER_AXIS,
} FieldRole;

typedef struct AxisField {
    Field field;
    FieldRole role;
    const char *title;
} AxisField;

/* The fields that follow the layout. An op need not have all of them. */
const AxisField *axes_fields(const Op *op, size_t *count);
/* The first of the operands that give one start index for each axis, or -1. */
int axes_first_index_operand(const Op *op);
