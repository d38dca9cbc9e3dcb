#include "core/eval/kernels/semantics.h"

static const Kernel *const by_family[OP_KIND_COUNT] = {
#define FAMILY(NAME, name) [OP_##NAME] = &name##_kernel,
#include "core/ops/family_list.h"
#undef FAMILY
};

/* Ops that no pattern touches and that compilers commonly leave around transposes. Nothing has
 * verified them, so their functions take nothing for granted but these counts. */
static const struct {
    const char *names;
    uint32_t least_operands, least_regions; /* 0 regions means none */
    const Kernel *kernel;
} by_name[] = {
    {"tosa.identity|stablehlo.optimization_barrier", 1, 0, &identity_kernel},
    {"tensor.splat", 1, 0, &from_elements_kernel},
    {"stablehlo.dot|mhlo.dot", 2, 0, &matmul_kernel},
    {"vector.shuffle", 2, 0, &shuffle_kernel},
    {"vector.to_elements", 1, 0, &to_elements_kernel},
    {"tosa.gather", 2, 0, &batched_lookup_kernel},
    {"linalg.map", 1, 1, &map_kernel},
    {"math.fpowi|math.ipowi", 2, 0, &elementwise_kernel},
    {"memref.get_global", 0, 0, &global_kernel},
    {"memref.alloc|memref.alloca", 0, 0, &alloc_kernel},
    {"memref.dealloc", 1, 0, &dealloc_kernel},
    {"memref.load", 1, 0, &load_kernel},
    {"memref.store", 2, 0, &store_kernel},
    {"memref.extract_strided_metadata", 1, 0, &metadata_kernel},
    {"scf.if", 1, 2, &if_kernel},
    {"stablehlo.case|mhlo.case", 1, 2, &case_kernel},
    {"scf.for", 3, 1, &for_kernel},
    {"vector.mask", 1, 1, &masked_region_kernel},
};

static const Kernel *find_kernel(const Op *op)
{
    if (op->def)
        return by_family[op_kind(op)];
    for (size_t i = 0; i < COUNT_OF(by_name); i++)
        if (span_is_any(op_name(op), by_name[i].names) &&
            op->operand_count >= by_name[i].least_operands &&
            op->region_count >= by_name[i].least_regions &&
            (by_name[i].least_regions || !op->region_count) &&
            (op->result_count || op->operand_count))
            return by_name[i].kernel;
    return NULL;
}

/* A user's declaration is all that is known of an op, whatever else it carries. An arbitrary
 * function is chosen by those other attributes. */
Kernel kernel_of(const Op *op)
{
    const Kernel *found = find_kernel(op);
    Kernel kernel = found ? *found : (Kernel){0};
    if (kernel.run && kernel.attributes && !op_is_declared(op) && !op_is_arbitrary(op) &&
        !attributes_are_modelled(op, kernel.attributes))
        kernel.run = found == &elementwise_kernel ? run_arbitrary_elementwise : NULL;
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

Span op_function_name(const Op *op)
{
    if (!op->def)
        return op_table_name(op);
    return op->def->computes ? span_of(op->def->computes) : SPAN("");
}
