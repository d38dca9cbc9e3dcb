/* What was found of one op holds of every op that reads alike and has operands of the same types,
 * so each form is typed and verified once. That leaves out ops whose meaning rests on more than
 * their text: calls, ops with regions, and ops that read a constant, which may give them a field.
 */
#pragma once

#include "core/ops/op_def.h"

typedef struct Form {
    const OpDef *def; /* NULL until an op of this form has verified */
    const Type **operand_types, *result_type;
    const Perm *permutation;
    uint8_t permutation_before_colon, permutation_length;
    uint8_t free_restatings; /* as bits: those that no annotation of the op stands in the way of */
} Form;

/* Gives an op that a rewrite has made the form of earlier ones like it. */
void form_assign(Op *op);
/* Types the op as others of its form were. False if it has to be read. */
bool form_describe(Op *op);
/* After the op has been verified by itself. */
void form_record(Op *op);

/* NULL unless the op has a form that it verified by, or that it is the first of. */
static inline Form *form_of(const Op *op)
{
    return op->is_verified ? &op_scope(op)->module->forms.at[op->form] : NULL;
}
