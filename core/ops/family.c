#include "core/ops/family.h"

#include "core/ops/verify/verifier.h"
#include "core/text/type_reader.h"

const Family *family_of_kind(OpKind kind)
{
    static const Family *const families[OP_KIND_COUNT] = {
#define FAMILY(NAME, name) [OP_##NAME] = &name##_family,
#include "core/ops/family_list.h"
#undef FAMILY
    };
    return families[kind];
}

bool family_has_field(const Family *family, Field field)
{
    for (size_t i = 0; i < MAX_AXIS_FIELDS; i++)
        if (family->axis_fields[i].field == field)
            return true;
    for (size_t i = 0; i < MAX_OTHER_FIELDS; i++)
        if (family->other_fields[i] == field)
            return true;
    return false;
}

const Type *op_result_type(const Op *op, size_t index)
{
    const OpDef *def = op->def;
    const Type *present = op->results[index].type;
    if (!def || !present || op->operand_count < def->least_operands)
        return present;
    if (def->traits & HAS_DESTINATION && op->result_count <= op->operand_count)
        return op_operand_type(op, op->operand_count - op->result_count + index);
    Perm perm;
    const Type *source = op->operand_count ? op_operand_type(op, 0) : NULL;
    if (def->kind == OP_TRANSPOSE && source && transpose_permutation(op, &perm) &&
        perm.rank == source->rank) {
        const Type *permuted = type_permuted(op_scope(op), source, &perm);
        return permuted ? permuted : present;
    }
    Verifier verifier = {op, NULL};
    Shape shape = {0};
    const bool follows = op->result_count == 1 || !def->family->result_role ||
                         axes_result_role(op, index) != PORT_FIXED;
    if (!def->family->infer || !follows || !def->family->infer(&verifier, &shape) || !shape.known)
        return present;
    if (present->kind == TYPE_SCALAR || (present->kind == TYPE_VECTOR && !shape.extents.count))
        return present->element;
    return type_with_shape(op_scope(op), present, &shape.extents, shape.scalable);
}
