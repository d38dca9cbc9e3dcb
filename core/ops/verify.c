/* What every typed op is held to, before its family's own rules. */
#include "core/ops/verify.h"

#include "core/ir/names.h"
#include "core/ops/verify/verifier.h"

static bool has_container_types(Verifier *verifier)
{
    const Op *op = verifier->op;
    const unsigned traits = op->def->traits;
    if (!(traits & (ON_TENSORS | ON_VECTORS)) || traits & TAKES_ANY_TYPES)
        return true;
    const TypeKind kind = traits & ON_TENSORS ? TYPE_TENSOR : TYPE_VECTOR;
    for (size_t i = 0; i < op->operand_count; i++)
        if (!(i && op_operand_holds_numbers(op, i)) &&
            !has_kind(verifier, operand_type(verifier, i), kind))
            return false;
    for (size_t i = 0; i < op->result_count; i++)
        if (!has_kind(verifier, op->results[i].type, kind))
            return false;
    return true;
}

static bool is_well_formed(Verifier *verifier, const Type *type)
{
    if (type && type->kind != TYPE_VECTOR)
        return !type->scalable || refuse(verifier, "%s is no vector, so it has no scalable extents",
                                         shown_type(type).text);
    for (int i = 0; type && i < type->rank; i++)
        if (type->extents[i] < 1)
            return refuse(verifier, "every extent of %s should be a positive number",
                          shown_type(type).text);
    return true;
}

static bool has_well_formed_types(Verifier *verifier)
{
    const Op *op = verifier->op;
    for (size_t i = 0; i < op->result_count; i++)
        if (!is_well_formed(verifier, op->results[i].type))
            return false;
    for (size_t i = 0; i < op->operand_count; i++)
        if (!is_well_formed(verifier, operand_type(verifier, i)))
            return false;
    return true;
}

/* Only in a function's body is order known to matter. */
static bool follows_its_operands(Verifier *verifier)
{
    const Op *op = verifier->op;
    for (size_t i = 0; i < op->operand_count; i++) {
        const Value *value = op_operand(op, i);
        if (value->uses_unsure && value->op && value->op->block == op->block &&
            !op_precedes(value->op, op) && span_is(op_name(op_parent(op)), "func.func"))
            return refuse(verifier, "%s is used before it is defined", value_text(value).text);
    }
    return true;
}

static bool verify_op(Verifier *verifier)
{
    const OpDef *def = verifier->op->def;
    const bool counts_results =
        def->traits & (COUNTS_RESULTS | HAS_INITIAL_VALUES) || def->types == TYPES_INS_OUTS;
    return (counts_results || has_results(verifier, 1)) && has_container_types(verifier) &&
           has_well_formed_types(verifier) && follows_its_operands(verifier) &&
           def->family->verify(verifier);
}

const char *op_find_fault(const Op *op)
{
    Verifier verifier = {op, NULL};
    verify_op(&verifier);
    return verifier.fault;
}
