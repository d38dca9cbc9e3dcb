#include "core/eval/kernels/semantics.h"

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
    {"tosa.gather", 2, 0, run_batched_lookup},
    {"math.fpowi|math.ipowi", 2, 0, run_elementwise},
    {"memref.get_global", 0, 0, run_global},
    {"ub.poison", 0, 0, run_empty},
    {"linalg.index", 0, 0, run_loop_index},
    {"scf.if", 1, 2, run_if},
    {"scf.for", 3, 1, run_for},
    {"vector.mask", 1, 1, run_masked_region},
};

/* What each kernel can do, and the attributes that it models beyond the fields of its op; NULL
 * for any. */
static const struct {
    Semantics run;
    unsigned traits;
    const char *attributes;
} abilities[] = {
    {run_batch_norm, KERNEL_LOOPS, "epsilon"},
    {run_batched_lookup, KERNEL_LOOPS, ""},
    {run_broadcast, KERNEL_LOOPS, ""},
    {run_call, KERNEL_LOOPS, "callee|no_inline|arg_attrs|res_attrs"},
    {run_concat, KERNEL_LOOPS, ""},
    {run_constant, KERNEL_LOOPS | KERNEL_IN_LANES, NULL},
    {run_contract, KERNEL_LOOPS, ""},
    {run_convolution, KERNEL_LOOPS, ""},
    {run_dim, KERNEL_LOOPS, ""},
    {run_dot_general, KERNEL_LOOPS, ""},
    {run_dynamic_slice, KERNEL_LOOPS, ""},
    {run_dynamic_update_slice, KERNEL_LOOPS, ""},
    {run_einsum, KERNEL_LOOPS, ""},
    {run_elementwise, KERNEL_LOOPS | KERNEL_IN_LANES,
     "cast|compare_type|comparison_direction|fastmath|isExact|max_fp|max_int|max_val|min_fp|min_"
     "int|"
     "min_val|nan_mode|nonNeg|overflowFlags|predicate|round|shift"},
    {run_empty, KERNEL_LOOPS | KERNEL_IN_LANES, "value"},
    {run_extract, KERNEL_LOOPS, ""},
    {run_extract_element, KERNEL_LOOPS | KERNEL_IN_LANES, ""},
    {run_fill, KERNEL_LOOPS, ""},
    {run_for, KERNEL_LOOPS, ""},
    {run_from_elements, KERNEL_LOOPS, ""},
    {run_generic, KERNEL_LOOPS, "doc|library_call"},
    {run_global, KERNEL_MOVES, "name"},
    {run_identity, KERNEL_LOOPS, ""},
    {run_if, KERNEL_LOOPS, ""},
    {run_insert, KERNEL_LOOPS, ""},
    {run_iota, KERNEL_LOOPS, ""},
    {run_linalg_reduce, KERNEL_LOOPS, "dimensions"},
    {run_loop_index, KERNEL_LOOPS | KERNEL_IN_LANES, "dim"},
    {run_mask, KERNEL_MOVES, ""},
    {run_masked_region, KERNEL_MOVES, ""},
    {run_matmul, KERNEL_LOOPS, "cast|precision|precision_config"},
    {run_multi_reduction, KERNEL_LOOPS, ""},
    {run_pad, KERNEL_LOOPS, ""},
    {run_reduce, KERNEL_LOOPS, "nan_mode"},
    {run_reduce_window, KERNEL_LOOPS, ""},
    {run_reshape, KERNEL_LOOPS, "reassociation|static_output_shape"},
    {run_reverse, KERNEL_LOOPS, ""},
    {run_shuffle, KERNEL_MOVES, ""},
    {run_slice, KERNEL_LOOPS, ""},
    {run_tensor_pad, KERNEL_LOOPS, ""},
    {run_tile, KERNEL_LOOPS, ""},
    {run_to_elements, KERNEL_MOVES, ""},
    {run_transfer, KERNEL_MOVES, ""},
    {run_transpose, KERNEL_LOOPS, ""},
    {run_while, KERNEL_LOOPS, ""},
};

static Semantics semantics_of(const Op *op)
{
    if (op->def)
        return by_kind[op_kind(op)];
    for (size_t i = 0; i < COUNT_OF(by_name); i++)
        if (span_is_any(op_name(op), by_name[i].names) &&
            op->operand_count >= by_name[i].least_operands &&
            op->region_count == by_name[i].regions && (op->result_count || op->operand_count))
            return by_name[i].semantics;
    return NULL;
}

Kernel kernel_of(const Op *op)
{
    Kernel kernel = {semantics_of(op), 0};
    const char *attributes = "";
    for (size_t i = 0; i < COUNT_OF(abilities); i++)
        if (abilities[i].run == kernel.run) {
            kernel.traits = abilities[i].traits;
            attributes = abilities[i].attributes;
        }
    if (kernel.run && attributes && !attributes_are_modelled(op, attributes))
        kernel.run = kernel.run == run_elementwise ? run_arbitrary_elementwise : NULL;
    return kernel;
}

Catalog catalog_of_kernels(void)
{
    return (Catalog){kernel_of, .stand_in = run_arbitrary_elementwise};
}

Span op_table_name(const Op *op)
{
    return name_without_dialect(op->def ? span_of(op->def->name) : op_name(op));
}
