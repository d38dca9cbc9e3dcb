#include "core/ops/op_def.h"

#include "core/ops/family.h"
#include "core/ops/registry.h"

const FieldSource *op_def_source(const OpDef *def, Field field)
{
    for (size_t i = 0; i < def->source_count; i++)
        if (def->sources[i].field == field)
            return &def->sources[i];
    return NULL;
}

bool op_def_accounts_for(const OpDef *def, Span key)
{
    for (size_t i = 0; i < def->assumption_count; i++)
        if (def->assumptions[i].kind == ASSUMES_VALUE && span_is(key, def->assumptions[i].key))
            return true;
    return def->ignored && span_is_any(key, def->ignored);
}

bool op_is_arbitrary(const Op *op)
{
    return op_is_known(op) && op->def->family->functions && !op->def->computes &&
           !op_has(op, HAS_INITIAL_VALUES);
}

bool op_is_declared_opaque(const Op *op)
{
    const OpDef *def = op_registry_find(op_scope(op)->module->registry, op_name(op));
    return def && def->kind == OP_OPAQUE;
}

bool op_is_named_transpose(const Op *op)
{
    const OpDef *def = op->def;
    if (!def && op->block && !op->is_outputs)
        def = op_registry_find(op_scope(op)->module->registry, op_name(op));
    return def && def->kind == OP_TRANSPOSE;
}

/* Of the ops that are not described, only ATen's on tensors are sure to leave a list as it is. */
static bool only_reads_lists(const Op *user)
{
    if (user->region_count || user->result_count == 0 || op_is_call(user))
        return false;
    if (op_is_known(user))
        return op_kind(user) != OP_LIST;
    const Type *type = user->results->type;
    return type && span_starts_with(op_name(user), "torch.aten.") &&
           span_starts_with(type->canonical->spelling, "!torch.vtensor");
}

static bool is_changing_list(const Op *op)
{
    if (op_kind(op) != OP_LIST || op->result_count == 0)
        return false;
    FOR_EACH_USE (use, op->results)
        if (!only_reads_lists(use->user) && !use->user->is_outputs)
            return true;
    return false;
}

static bool is_pure_itself(const Op *op)
{
    if (!op_is_known(op) || op_has(op, HAS_EFFECTS) || is_changing_list(op))
        return false;
    for (size_t i = 0; !op_is_return(op) && i < op->operand_count; i++)
        if (is_changing_list(op_operand(op, i)->op))
            return false;
    for (size_t i = 0; !op_is_return(op) && !op_has(op, TOUCHES_NO_MEMORY) && i < op->operand_count;
         i++)
        if (op_operand_type(op, i)->kind == TYPE_MEMREF)
            return false;
    return true;
}

bool op_is_pure(const Op *op)
{
    if (!is_pure_itself(op) || op_is_return(op))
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
