/* Loops and branches whose regions take and give values. */
#include "core/ops/verify/verifier.h"

/* The custom form names a loop's arguments without their types. */
static void type_loop_arguments(Op *loop)
{
    for (size_t region = 0; region < loop->region_count; region++) {
        const Block *block = op_entry(loop, region);
        for (size_t i = 0; i < block->argument_count && i < loop->operand_count; i++)
            if (!block->arguments[i]->type)
                block->arguments[i]->type = op_operand_type(loop, i);
    }
}

static bool verify_while(Verifier *verifier)
{
    const Op *op = verifier->op;
    const size_t count = op->operand_count;
    if (op->result_count && !has_results(verifier, count))
        return false;
    for (size_t i = 0; i < op->result_count; i++)
        if (!same_shapes(verifier, operand_type(verifier, i), op->results[i].type))
            return false;
    return has_region_arity(verifier, 0, count, 1) && has_region_arity(verifier, 1, count, count);
}

const Family while_family = {
    "while",
    "a while",
    .is_variadic = true,
    .traits = IS_CONTROL_FLOW | COUNTS_RESULTS | TAKES_ANY_TYPES,
    .describe = type_loop_arguments,
    .verify = verify_while,
};

static bool verify_if(Verifier *verifier)
{
    const Type *condition = operand_type(verifier, 0);
    const size_t count = verifier->op->result_count;
    if (!type_is_boolean(condition) || condition->rank)
        return refuse(verifier, "the condition is %s and should be tensor<i1>",
                      shown_type(condition).text);
    return has_region_arity(verifier, 0, 0, count) && has_region_arity(verifier, 1, 0, count);
}

const Family if_family = {
    "if",
    "an if",
    .least_operands = 1,
    .traits = IS_CONTROL_FLOW | COUNTS_RESULTS | TAKES_ANY_TYPES,
    .verify = verify_if,
};
