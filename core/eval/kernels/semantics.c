#include "core/eval/kernels/semantics.h"

#include "core/eval/kernels/arithmetic.h"

static const Semantics by_kind[OP_KIND_COUNT] = {
    [OP_CALL] = run_call,
    [OP_TRANSPOSE] = run_transpose,
    [OP_CONSTANT] = run_constant,
    [OP_CONST_SHAPE] = run_constant,
    [OP_IOTA] = run_iota,
    [OP_EMPTY] = run_empty,
    [OP_FILL] = run_fill,
    [OP_ELEMENTWISE] = run_elementwise,
    [OP_RESHAPE] = run_reshape,
    [OP_BROADCAST] = run_broadcast,
    [OP_SLICE] = run_slice,
    [OP_DYNAMIC_SLICE] = run_dynamic_slice,
    [OP_DYNAMIC_UPDATE_SLICE] = run_dynamic_update_slice,
    [OP_PAD] = run_pad,
    [OP_CONCAT] = run_concat,
    [OP_REVERSE] = run_reverse,
    [OP_TILE] = run_tile,
    [OP_REDUCE] = run_reduce,
    [OP_REDUCE_WINDOW] = run_reduce_window,
    [OP_BATCH_NORM] = run_batch_norm,
    [OP_WHILE] = run_while,
    [OP_IF] = run_if,
    [OP_CONVOLUTION] = run_convolution,
    [OP_DOT_GENERAL] = run_dot_general,
    [OP_EINSUM] = run_einsum,
    [OP_CONTRACT] = run_contract,
    [OP_MULTI_REDUCTION] = run_multi_reduction,
    [OP_CONSTANT_MASK] = run_mask,
    [OP_CREATE_MASK] = run_mask,
    [OP_TRANSFER_READ] = run_transfer,
    [OP_TRANSFER_WRITE] = run_transfer,
    [OP_GENERIC] = run_generic,
};

/* Ops that no pattern touches and that compilers commonly leave around transposes. Nothing has
 * verified them, so their functions take nothing for granted but these counts. */
static const struct {
    const char *names;
    uint32_t least_operands, regions;
    Semantics semantics;
} by_name[] = {
    {"tensor.cast|tosa.identity|stablehlo.optimization_barrier", 1, 0, run_identity},
    {"tensor.splat|tensor.from_elements|vector.from_elements", 1, 0, run_from_elements},
    {"tensor.dim|memref.dim", 2, 0, run_dim},
    {"stablehlo.dot|mhlo.dot|tosa.matmul|linalg.matmul|linalg.batch_matmul", 2, 0, run_matmul},
    {"tensor.extract_slice|vector.extract", 1, 0, run_extract},
    {"tensor.insert_slice|vector.insert", 2, 0, run_insert},
    {"tensor.extract", 1, 0, run_extract_element},
    {"linalg.reduce", 2, 1, run_linalg_reduce},
    {"tensor.concat", 1, 0, run_concat},
    {"tensor.pad", 1, 1, run_tensor_pad},
    {"vector.shuffle", 2, 0, run_shuffle},
    {"vector.to_elements", 1, 0, run_to_elements},
    {"ub.poison", 0, 0, run_poison},
    {"linalg.index", 0, 0, run_loop_index},
    {"scf.if", 1, 2, run_if},
    {"scf.for", 3, 1, run_for},
    {"vector.mask", 1, 1, run_masked_region},
};

size_t semantics_row(const Op *op)
{
    if (op->def)
        return op_kind(op);
    for (size_t i = 0; i < COUNT_OF(by_name); i++)
        if (span_is_any(op_name(op), by_name[i].names) &&
            op->operand_count >= by_name[i].least_operands &&
            op->region_count == by_name[i].regions && (op->result_count || op->operand_count))
            return OP_KIND_COUNT + i;
    return OP_OPAQUE;
}

Semantics semantics_at(size_t row)
{
    return row < OP_KIND_COUNT ? by_kind[row] : by_name[row - OP_KIND_COUNT].semantics;
}

Semantics semantics_of(const Op *op)
{
    return semantics_at(semantics_row(op));
}

bool semantics_suit_lanes(Semantics semantics)
{
    return semantics == run_elementwise || semantics == run_constant ||
           semantics == run_loop_index || semantics == run_extract_element;
}

Span op_table_name(const Op *op)
{
    return name_without_dialect(op->def ? span_of(op->def->name) : op_name(op));
}
