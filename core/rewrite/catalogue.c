/* Every pattern's name, sets and upstream counterpart. The names are public and never change. */
#include "core/rewrite/catalogue.h"

#include "core/ops/family.h"
#include "core/rewrite/language/load.h"
#include "core/rewrite/rules/rules.h"

enum {
    DEFAULT = SET_DEFAULT | SET_SINK | SET_HOIST,
    CANONICAL = SET_CANONICALIZE,
};

typedef struct Row {
    const char *dialect; /* NULL for every dialect that lists no patterns of its own */
    const char *name;    /* with the prefix that goes with it, if there is a dialect */
    const Rule *rule;
    OpKind root, through;
    unsigned sets;
    const char *upstream;
} Row;

#define ROW(dialect, name, rule, root, through, sets, upstream)                                    \
    {                                                                                              \
        dialect, name, &rule##_rule, OP_##root, OP_##through, sets, upstream                       \
    }
#define ANY(name, ...) ROW("common", "any." name, __VA_ARGS__)
#define HLO(name, ...) ROW("stablehlo", "stablehlo." name, __VA_ARGS__)
#define TOSA(name, ...) ROW("tosa", "tosa." name, __VA_ARGS__)
#define VECTOR(name, ...) ROW("vector", "vector." name, __VA_ARGS__)
#define LINALG(name, ...) ROW("linalg", "linalg." name, __VA_ARGS__)
#define MEMREF(name, ...) ROW("memref", "memref." name, __VA_ARGS__)
#define DERIVED(name, ...) ROW(NULL, name, __VA_ARGS__)
#define SINK(IN, name, kind, upstream) IN("sink-" name, sink, kind, kind, SET_SINK, upstream)
#define HOIST(IN, name, kind, upstream)                                                            \
    IN("hoist-" name, hoist, TRANSPOSE, kind, SET_HOIST, upstream)
#define MOVES(IN, name, kind, sinks, hoists)                                                       \
    SINK(IN, name, kind, sinks), HOIST(IN, name, kind, hoists)
#define FORCES(IN)                                                                                 \
    IN("force-sink", force_sink, OPAQUE, OPAQUE, 0, NULL),                                         \
        IN("force-hoist", force_hoist, TRANSPOSE, OPAQUE, 0, NULL)

#define LLVM(name) name ", LLVM 22"
#define STABLEHLO(name) name ", StableHLO 1.13"
#define IREE(name) name ", IREE"
#define ENZYME(name) name ", Enzyme-JAX"

/* clang-format off */
static const Row table[] = {
    ANY("erase-dead", erase_dead, OPAQUE, OPAQUE, DEFAULT | CANONICAL, LLVM("the greedy driver's dead-op erasure")),

    HLO("identity", identity, TRANSPOSE, OPAQUE, DEFAULT | CANONICAL, STABLEHLO("TransposeOp_RemoveNoop")),
    TOSA("identity", identity, TRANSPOSE, OPAQUE, DEFAULT | CANONICAL, LLVM("tosa::TransposeOp::fold")),
    VECTOR("identity", identity, TRANSPOSE, OPAQUE, DEFAULT | CANONICAL, LLVM("vector::TransposeOp::fold")),
    LINALG("identity", identity, TRANSPOSE, OPAQUE, DEFAULT | CANONICAL, LLVM("linalg::TransposeOp::fold")),
    MEMREF("identity", identity, TRANSPOSE, OPAQUE, DEFAULT | CANONICAL, LLVM("memref::TransposeOp::fold")),
    TOSA("fold-splat", fold_splat, TRANSPOSE, CONSTANT, CANONICAL, LLVM("tosa::TransposeOp::fold")),
    VECTOR("fold-splat", fold_splat, TRANSPOSE, CONSTANT, CANONICAL, LLVM("vector::TransposeOp::fold")),

    HLO("compose", compose, TRANSPOSE, OPAQUE, DEFAULT | CANONICAL, STABLEHLO("TransposeOp_TransposeOfTranspose")),
    TOSA("compose", compose, TRANSPOSE, OPAQUE, DEFAULT | CANONICAL, LLVM("ConsolidateTransposeOptimization")),
    VECTOR("compose", compose, TRANSPOSE, OPAQUE, DEFAULT | CANONICAL, LLVM("TransposeFolder")),
    LINALG("compose", compose, TRANSPOSE, OPAQUE, DEFAULT | CANONICAL, LLVM("FoldTransposeWithTranspose")),
    MEMREF("compose", compose, TRANSPOSE, OPAQUE, DEFAULT | CANONICAL, LLVM("memref::TransposeOp::fold")),
    ANY("cse", cse, OPAQUE, OPAQUE, DEFAULT, LLVM("the cse pass")),

    HLO("fold-constant", fold_constant, TRANSPOSE, CONSTANT, DEFAULT, STABLEHLO("FoldTransposeOpPattern")),
    TOSA("fold-constant", fold_constant, TRANSPOSE, CONSTANT, DEFAULT, LLVM("TosaFoldConstantTranspose")),
    VECTOR("fold-constant", fold_constant, TRANSPOSE, CONSTANT, DEFAULT, NULL),
    LINALG("fold-constant", fold_constant, TRANSPOSE, CONSTANT, DEFAULT, LLVM("FoldConstantTranspose")),
    HLO("fold-shared-constant", fold_shared_constant, TRANSPOSE, CONSTANT, 0, NULL),
    TOSA("fold-shared-constant", fold_shared_constant, TRANSPOSE, CONSTANT, 0, NULL),
    VECTOR("fold-shared-constant", fold_shared_constant, TRANSPOSE, CONSTANT, 0, NULL),
    LINALG("fold-shared-constant", fold_shared_constant, TRANSPOSE, CONSTANT, 0, NULL),
    HLO("fold-iota", fold_iota, IOTA, IOTA, 0, STABLEHLO("FoldIotaOpPattern")),

    HLO("conv-operand", conv_operand, CONVOLUTION, CONVOLUTION, DEFAULT, ENZYME("convolution_transpose")),
    HLO("conv-result", written, TRANSPOSE, CONVOLUTION, DEFAULT, ENZYME("transpose_convolution")),
    HLO("conv-sink", written, CONVOLUTION, CONVOLUTION, 0, NULL),
    HLO("conv-hoist", written, TRANSPOSE, CONVOLUTION, 0, NULL),
    HLO("dot-operand", dot_operand, DOT_GENERAL, DOT_GENERAL, DEFAULT, ENZYME("dot_transpose")),
    HLO("dot-result", dot_result, TRANSPOSE, DOT_GENERAL, DEFAULT, ENZYME("transpose_dot_reorder")),
    HLO("einsum-operand", einsum_operand, EINSUM, EINSUM, DEFAULT, ENZYME("einsum_transpose")),
    HLO("einsum-result", einsum_result, TRANSPOSE, EINSUM, DEFAULT, ENZYME("transpose_einsum")),
    TOSA("product-result", swap_result, TRANSPOSE, PRODUCT, DEFAULT, NULL),
    TOSA("swap-factors", swap_factors, PRODUCT, PRODUCT, 0, NULL),
    VECTOR("contract-operand", contract_operand, CONTRACT, CONTRACT, DEFAULT | SET_CONTRACT, LLVM("CombineContractABTranspose")),
    VECTOR("contract-result", deep_written, TRANSPOSE, CONTRACT, DEFAULT | SET_CONTRACT, LLVM("CombineContractResultTranspose")),
    LINALG("matmul-operand", product_operand, NAMED_PRODUCT, NAMED_PRODUCT, DEFAULT, IREE("NamedOpConversion")),
    LINALG("matmul-result", product_result, TRANSPOSE, NAMED_PRODUCT, DEFAULT, NULL),
    LINALG("conv-filter", conv_filter, NAMED_CONVOLUTION, NAMED_CONVOLUTION, DEFAULT, NULL),

    HLO("merge-broadcast", merge_broadcast_in_dim, OPAQUE, BROADCAST, DEFAULT, ENZYME("transpose_broadcast_in_dim_to_broadcast_in_dim")),
    HLO("merge-iota", written, TRANSPOSE, IOTA, DEFAULT, ENZYME("transpose_iota")),
    HLO("merge-gather", merge_gather, OPAQUE, GATHER, DEFAULT, NULL),
    HLO("merge-reduce", merge_reduce, REDUCE, REDUCE, DEFAULT, ENZYME("reduce_transpose_simplify")),
    VECTOR("merge-broadcast", merge_vector_broadcast, TRANSPOSE, BROADCAST, DEFAULT | CANONICAL, LLVM("FoldTransposeBroadcast")),
    VECTOR("merge-shape-cast", merge_shape_cast, OPAQUE, RESHAPE, DEFAULT | CANONICAL, LLVM("FoldTransposeShapeCast and ShapeCastOp::fold")),
    VECTOR("merge-mask", merge_mask, TRANSPOSE, CONSTANT_MASK, DEFAULT | CANONICAL, LLVM("FoldTransposeCreateMask")),
    VECTOR("merge-transfer-read", merge_transfer_read, TRANSPOSE, TRANSFER_READ, DEFAULT, LLVM("CombineTransferReadOpTranspose")),
    VECTOR("merge-transfer-write", merge_transfer_write, TRANSFER_WRITE, TRANSFER_WRITE, DEFAULT, NULL),
    VECTOR("merge-broadcast-cast", merge_broadcast_cast, TRANSPOSE, BROADCAST, DEFAULT, NULL),
    VECTOR("merge-extract", merge_extract, EXTRACT, EXTRACT, DEFAULT | CANONICAL, LLVM("vector::ExtractOp::fold")),
    VECTOR("merge-from-elements", merge_from_elements, TRANSPOSE, FROM_ELEMENTS, DEFAULT | CANONICAL, LLVM("FoldTransposeFromElements")),
    VECTOR("merge-poison", merge_poison, TRANSPOSE, POISON, DEFAULT | CANONICAL, LLVM("vector::TransposeOp::fold")),
    VECTOR("merge-reduce", merge_reduce, MULTI_REDUCTION, MULTI_REDUCTION, DEFAULT, NULL),
    LINALG("merge-fill", merge_fill, TRANSPOSE, FILL, DEFAULT | CANONICAL, LLVM("FoldFillWithTranspose")),
    LINALG("merge-generic", merge_generic, OPAQUE, GENERIC, DEFAULT, NULL),
    LINALG("align-generic", align_generic, GENERIC, GENERIC, DEFAULT, NULL),
    LINALG("merge-broadcast", merge_linalg_broadcast, TRANSPOSE, BROADCAST, DEFAULT, NULL),
    LINALG("merge-reduce", merge_reduce, ACCUMULATE, ACCUMULATE, DEFAULT, NULL),
    LINALG("merge-pack", merge_pack, OPAQUE, PACK, DEFAULT, LLVM("FoldConsumerPackWithProducerLinalgTransposeOp and its kin")),
    LINALG("merge-unpack", merge_unpack, OPAQUE, UNPACK, DEFAULT, LLVM("FoldConsumerUnPackWithProducerLinalgTransposeOp and its kin")),
    LINALG("merge-extract", merge_extract, EXTRACT, EXTRACT, DEFAULT, NULL),
    LINALG("merge-dim", merge_dim, EXTENT, EXTENT, DEFAULT, NULL),
    MEMREF("merge-dim", merge_dim, EXTENT, EXTENT, DEFAULT, NULL),
    MEMREF("to-cast", to_cast, TRANSPOSE, OPAQUE, DEFAULT, NULL),

    HLO("to-reshape", to_reshape, TRANSPOSE, OPAQUE, DEFAULT, NULL),
    TOSA("to-reshape", to_reshape, TRANSPOSE, OPAQUE, DEFAULT | CANONICAL, LLVM("TransposeIsReshape")),
    VECTOR("to-reshape", to_reshape, TRANSPOSE, OPAQUE, DEFAULT, NULL),
    HLO("to-reshape-eager", to_reshape_eager, TRANSPOSE, OPAQUE, CANONICAL, STABLEHLO("TransposeIsReshape")),
    TOSA("to-reshape-eager", to_reshape_eager, TRANSPOSE, OPAQUE, 0, "TransposeIsReshape before D141434, LLVM 15"),
    VECTOR("to-reshape-eager", to_reshape_eager, TRANSPOSE, OPAQUE, 0, NULL),
    LINALG("to-reshape", to_regrouping, TRANSPOSE, OPAQUE, 0, NULL),

    MOVES(HLO, "elementwise", ELEMENTWISE, ENZYME("binary_op_transpose_simplify_add and its kin"), ENZYME("transpose_elementwise")),
    MOVES(HLO, "slice", SLICE, ENZYME("slice_transpose"), ENZYME("transpose_slice")),
    MOVES(HLO, "dynamic-slice", DYNAMIC_SLICE, NULL, ENZYME("transpose_dynamic_slice")),
    MOVES(HLO, "dynamic-update-slice", DYNAMIC_UPDATE_SLICE, NULL, ENZYME("transpose_dus")),
    MOVES(HLO, "pad", PAD, NULL, ENZYME("transpose_pad")),
    MOVES(HLO, "concat", CONCAT, ENZYME("concat_transpose"), ENZYME("transpose_concat")),
    MOVES(HLO, "reverse", REVERSE, ENZYME("reverse_transpose"), ENZYME("transpose_reverse")),
    MOVES(HLO, "reduce", REDUCE, ENZYME("reduce_transpose_simplify"), ENZYME("transpose_reduce")),
    MOVES(HLO, "reduce-window", REDUCE_WINDOW, NULL, ENZYME("transpose_reduce_window")),
    MOVES(HLO, "reshape", RESHAPE, NULL, ENZYME("transpose_reshape")),
    MOVES(HLO, "batch-norm", BATCH_NORM, NULL, ENZYME("transpose_batch_norm_inference")),
    MOVES(HLO, "gather", GATHER, NULL, NULL),
    MOVES(HLO, "scatter", SCATTER, NULL, NULL),
    MOVES(HLO, "sort", SORT, NULL, NULL),
    MOVES(HLO, "select-and-scatter", SELECT_AND_SCATTER, NULL, NULL),
    HLO("sink-while", sink_while, WHILE, WHILE, SET_SINK, NULL),
    HLO("hoist-while", hoist_while, TRANSPOSE, WHILE, SET_HOIST, ENZYME("transpose_while")),
    HLO("sink-if", sink_if, IF, IF, SET_SINK, NULL),
    HLO("hoist-if", hoist_if, TRANSPOSE, IF, SET_HOIST, ENZYME("transpose_if")),
    HLO("sink-dot", sink_dot, DOT_GENERAL, DOT_GENERAL, SET_SINK, NULL),

    MOVES(TOSA, "elementwise", ELEMENTWISE, NULL, LLVM("the tosa-reduce-transposes pass")),
    MOVES(TOSA, "reduce", REDUCE, NULL, NULL),
    MOVES(TOSA, "concat", CONCAT, NULL, NULL),
    MOVES(TOSA, "pad", PAD, NULL, NULL),
    MOVES(TOSA, "slice", SLICE, NULL, NULL),
    MOVES(TOSA, "reverse", REVERSE, NULL, NULL),
    MOVES(TOSA, "tile", TILE, NULL, NULL),
    MOVES(TOSA, "reshape", RESHAPE, NULL, LLVM("the tosa-reduce-transposes pass")),

    VECTOR("sink-elementwise", sink, ELEMENTWISE, ELEMENTWISE, SET_SINK | SET_CONTRACT, LLVM("ReorderElementwiseOpsOnTranspose")),
    HOIST(VECTOR, "elementwise", ELEMENTWISE, NULL),
    MOVES(VECTOR, "reduce", MULTI_REDUCTION, NULL, NULL),
    MOVES(VECTOR, "reshape", RESHAPE, NULL, NULL),
    MOVES(VECTOR, "extract", EXTRACT, NULL, NULL),
    MOVES(VECTOR, "insert", INSERT, NULL, NULL),
    VECTOR("hoist-broadcast", hoist_vector_broadcast, TRANSPOSE, BROADCAST, SET_HOIST, NULL),

    MOVES(LINALG, "elementwise", ELEMENTWISE, NULL, NULL),
    SINK(LINALG, "broadcast", BROADCAST, NULL),
    LINALG("hoist-broadcast", hoist, TRANSPOSE, BROADCAST, SET_HOIST | CANONICAL, LLVM("SwapTransposeWithBroadcast")),
    MOVES(LINALG, "conv", NAMED_CONVOLUTION, NULL, NULL),
    MOVES(LINALG, "pool", NAMED_POOLING, NULL, NULL),
    MOVES(LINALG, "reduce", ACCUMULATE, NULL, NULL),
    MOVES(LINALG, "softmax", ALONG, NULL, NULL),
    MOVES(LINALG, "pad", SURROUND, IREE("SinkTransposeThroughPad"), NULL),
    MOVES(LINALG, "concat", CONCAT, NULL, NULL),
    MOVES(LINALG, "slice", SUBVIEW, IREE("SinkTransposeThroughExtractSlice"), NULL),
    MOVES(LINALG, "insert-slice", INSERT_SLICE, NULL, NULL),
    MOVES(LINALG, "reshape", RESHAPE, IREE("SinkTransposeThroughExpandShape"), NULL),
    MOVES(MEMREF, "slice", SUBVIEW, NULL, NULL),

    HLO("broadcast-to-transpose", broadcast_to_transpose, BROADCAST, BROADCAST, CANONICAL, STABLEHLO("BroadcastInDimOp_ReplaceWithTranspose")),
    HLO("reshape-to-broadcast", reshape_to_broadcast, RESHAPE, RESHAPE, 0, ENZYME("reshape_transpose_to_broadcast")),
    HLO("einsum-to-dot", einsum_to_dot, EINSUM, EINSUM, 0, NULL),
    HLO("conv-conv", conv_conv, CONVOLUTION, CONVOLUTION, 0, NULL),
    VECTOR("reduction-to-contract", reduction_to_contract, MULTI_REDUCTION, MULTI_REDUCTION, SET_CONTRACT, LLVM("MultiReduceToContract")),
    VECTOR("contract-broadcast", contract_broadcast, CONTRACT, CONTRACT, SET_CONTRACT, LLVM("CombineContractBroadcastMask")),
    VECTOR("cast-broadcast", cast_broadcast, ELEMENTWISE, BROADCAST, SET_CONTRACT, LLVM("ReorderCastOpsOnBroadcast")),
    LINALG("merge-generic-in-order", merge_generic_in_order, OPAQUE, GENERIC, 0, NULL),
    LINALG("generic-to-transpose", generic_to_transpose, GENERIC, GENERIC, 0, LLVM("the linalg-specialize-generic-ops pass")),
    LINALG("split-generic", split_generic, GENERIC, GENERIC, 0, NULL),
    ANY("out-of-loop", out_of_loop, TRANSPOSE, OPAQUE, 0, LLVM("the loop-invariant-code-motion pass")),
    ANY("inline", inline, CALL, CALL, 0, LLVM("the inline pass")),
    FORCES(HLO), FORCES(TOSA), FORCES(VECTOR), FORCES(LINALG), FORCES(MEMREF),
};

/* A row with a `through` family is for the dialects that have one, or that can use the common ops'.
 * Each family that a transpose can cross adds a sink and a hoist. */
static const Row derived[] = {
    DERIVED("identity", identity, TRANSPOSE, OPAQUE, DEFAULT, NULL),
    DERIVED("compose", compose, TRANSPOSE, OPAQUE, DEFAULT, NULL),
    DERIVED("fold-constant", fold_constant, TRANSPOSE, CONSTANT, DEFAULT, NULL),
    DERIVED("fold-shared-constant", fold_shared_constant, TRANSPOSE, CONSTANT, 0, NULL),
    DERIVED("product-operand", transposed_flag, PRODUCT, PRODUCT, DEFAULT, NULL),
    DERIVED("product-result", swap_result, TRANSPOSE, PRODUCT, DEFAULT, NULL),
    DERIVED("swap-factors", swap_factors, PRODUCT, PRODUCT, 0, NULL),
    DERIVED("dot-operand", dot_operand, DOT_GENERAL, DOT_GENERAL, DEFAULT, NULL),
    DERIVED("dot-result", dot_result, TRANSPOSE, DOT_GENERAL, DEFAULT, NULL),
    DERIVED("sink-dot", sink_dot, DOT_GENERAL, DOT_GENERAL, SET_SINK, NULL),
    DERIVED("merge-extent", sink, EXTENT, EXTENT, DEFAULT, NULL),
    DERIVED("merge-reshape", merge_reshapes, RESHAPE, RESHAPE, DEFAULT, NULL),
    DERIVED("to-reshape", to_reshape, TRANSPOSE, RESHAPE, DEFAULT, NULL),
    DERIVED("to-reshape-eager", to_reshape_eager, TRANSPOSE, RESHAPE, 0, NULL),
    FORCES(DERIVED),
};
/* clang-format on */

static void add_row(Context *context, const Row *row, Dialect dialect, const char *name)
{
    context_add_pattern(context, &(Pattern){.name = name,
                                            .rule = row->rule,
                                            .dialect = dialect,
                                            .root = row->root,
                                            .through = row->through,
                                            .sets = row->sets,
                                            .upstream = row->upstream,
                                            .benefit = DEFAULT_BENEFIT});
}

/* Its name is the dialect's, the row's and `ending`. One that is there already stays. */
static void derive_row(Context *context, const Row *row, Dialect dialect, const char *ending)
{
    Buffer name = {0};
    buffer_add_text(&name, context->ops->dialects.at[dialect]->name);
    buffer_add_char(&name, '.');
    buffer_add_text(&name, row->name);
    buffer_add_text(&name, ending);
    if (!pattern_find(context, buffer_span(&name), NULL))
        add_row(context, row, dialect, arena_span(&context->arena, buffer_span(&name)).data);
    buffer_free(&name);
}

static void derive_moves(Context *context, Dialect dialect, OpKind kind)
{
    const Family *family = family_of_kind(kind);
    const char *name = family ? family->pattern_name : NULL;
    if (!name)
        return;
    derive_row(context, &(Row){.name = "sink-", &sink_rule, kind, kind, SET_SINK}, dialect, name);
    derive_row(context, &(Row){.name = "hoist-", &hoist_rule, OP_TRANSPOSE, kind, SET_HOIST},
               dialect, name);
}

/* The names of the families in the dialect's built-in file, which need not have been read. */
static const char *built_in_families(const DialectDef *dialect)
{
    const size_t length = strlen(dialect->name);
    for (size_t i = 0; i < builtin_rule_file_count; i++)
        if (strncmp(builtin_rule_files[i].name, dialect->name, length) == 0 &&
            builtin_rule_files[i].name[length] == '.')
            return builtin_rule_families[i];
    return "";
}

static OpKind family_named(Span name)
{
    for (OpKind kind = OP_OPAQUE + 1; name.length && kind < OP_KIND_COUNT; kind++) {
        const char *known = family_of_kind(kind)->name;
        if (known[0] == name.data[0] && span_is(name, known))
            return kind;
    }
    return OP_OPAQUE;
}

static void derive_dialect(Context *context, Dialect id)
{
    const DialectDef *dialect = context->ops->dialects.at[id];
    bool has[OP_KIND_COUNT] = {[OP_OPAQUE] = true, [OP_ELEMENTWISE] = true, [OP_CONSTANT] = true};
    for (OpKind kind = OP_OPAQUE + 1; kind < OP_KIND_COUNT; kind++)
        has[kind] |= dialect->first_of[kind] != NULL;
    for (Span rest = span_of(built_in_families(dialect)), name; span_split(&rest, '|', &name);)
        has[family_named(name)] = true;
    if (!has[OP_TRANSPOSE])
        return;
    for (const Row *row = derived; row < derived + COUNT_OF(derived); row++)
        if (has[row->through])
            derive_row(context, row, id, "");
    for (OpKind kind = OP_OPAQUE + 1; kind < OP_KIND_COUNT; kind++)
        if (has[kind])
            derive_moves(context, id, kind);
}

static bool has_patterns(const Context *context, Dialect dialect)
{
    for (size_t i = 0; i < context->patterns.count; i++)
        if (context->patterns.at[i]->dialect == dialect)
            return true;
    return false;
}

void catalogue_add(Context *context)
{
    OpRegistry *ops = context->ops;
    Dialect dialect = DIALECT_COMMON;
    for (const Row *row = table; row < table + COUNT_OF(table); row++) {
        if (row == table || strcmp(row->dialect, row[-1].dialect) != 0)
            dialect = op_registry_dialect(ops, span_of(row->dialect));
        add_row(context, row, dialect, row->name);
    }
    for (size_t i = 0; i < builtin_rule_file_count; i++) {
        const char *name = builtin_rule_files[i].name;
        if (span_is_any(SPAN("transpose"), builtin_rule_families[i]))
            op_registry_dialect(ops, span_between(name, strchr(name, '.')));
    }
    for (size_t id = 0; id < ops->dialects.count; id++)
        if (ops->dialects.at[id]->id == id && !has_patterns(context, (Dialect)id))
            derive_dialect(context, (Dialect)id);
    /* A user's op may bring a new family to a dialect that lists its patterns. */
    for (size_t i = 0; i < ops->defs.count; i++) {
        const OpDef *def = ops->defs.at[i];
        if (def->is_declared && def->dialect != DIALECT_COMMON &&
            ops->dialects.at[def->dialect]->first_of[OP_TRANSPOSE])
            derive_moves(context, def->dialect, def->kind);
    }
}
