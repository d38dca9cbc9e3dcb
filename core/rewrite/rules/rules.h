/* Every rule, by the file that defines it. catalogue.c gives them their names. */
#pragma once

#include "core/ops/build/make.h"
#include "core/rewrite/match.h"

/* compose.c */
extern const Rule identity_rule, compose_rule;
/* reshape.c */
extern const Rule to_reshape_rule, to_reshape_eager_rule, merge_reshapes_rule;
/* fold.c */
extern const Rule fold_splat_rule, fold_constant_rule, fold_shared_constant_rule, fold_iota_rule;
/* convolution.c, conv_conv.c */
extern const Rule conv_operand_rule;
extern const Rule conv_conv_rule;
/* dot.c */
extern const Rule dot_operand_rule, dot_result_rule, sink_dot_rule;
/* transposed_flag.c */
extern const Rule transposed_flag_rule;
/* swap_factors.c */
extern const Rule swap_result_rule, swap_factors_rule;
/* einsum.c, einsum_to_dot.c */
extern const Rule einsum_operand_rule, einsum_result_rule, einsum_to_dot_rule;
/* contract.c, contract_forming.c */
extern const Rule contract_operand_rule;
extern const Rule reduction_to_contract_rule, contract_broadcast_rule, cast_broadcast_rule;
/* sink.c, hoist.c */
extern const Rule sink_rule, force_sink_rule, merge_reduce_rule, merge_extract_rule;
extern const Rule hoist_rule, force_hoist_rule;
/* control_flow.c */
extern const Rule sink_while_rule, hoist_while_rule, sink_if_rule, hoist_if_rule;
/* merge_stablehlo.c */
extern const Rule merge_broadcast_in_dim_rule;
extern const Rule reshape_to_broadcast_rule, broadcast_to_transpose_rule;
/* merge_gather.c */
extern const Rule merge_gather_rule;

/* merge_vector.c */
extern const Rule merge_vector_broadcast_rule, merge_shape_cast_rule, merge_mask_rule;
extern const Rule merge_transfer_read_rule, merge_transfer_write_rule;
/* vector_sources.c */
extern const Rule merge_poison_rule, merge_from_elements_rule;
extern const Rule merge_broadcast_cast_rule, hoist_vector_broadcast_rule;
/* structured/generics.c */
extern const Rule merge_generic_rule, merge_generic_in_order_rule, align_generic_rule,
    split_generic_rule, generic_to_transpose_rule;
/* structured/products.c, packs.c */
extern const Rule product_operand_rule, product_result_rule, merge_pack_rule, merge_unpack_rule;
/* structured/tensors.c */
extern const Rule merge_fill_rule, merge_linalg_broadcast_rule, conv_filter_rule, merge_dim_rule,
    to_regrouping_rule;
/* structured/views.c */
extern const Rule to_cast_rule;
/* cleanup.c, inline.c, loop_invariant.c */
extern const Rule erase_dead_rule, cse_rule, inline_rule, out_of_loop_rule;

/* Whether D.fold-constant would fold a transpose that were the constant's only user. */
bool constant_is_foldable(const Op *constant, const RewriteOptions *options);
/* The contraction has none of the two that LLVM 16 and before allow. */
Verdict require_no_mask_operands(Match *match, const Op *contract);
/* If a transpose made the draft's operand `index`, takes its source instead, and returns the
 * indexing map that makes up for that. Otherwise the span is empty. */
Span skip_transpose_into_map(const Match *match, Draft *draft, size_t index);
