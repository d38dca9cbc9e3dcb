/* The meaning of each op, as a function that runs it. semantics.c holds the table. */
#pragma once

#include "core/eval/kernels/loops.h"

/* NULL for an op without a meaning here. */
Semantics semantics_of(const Op *op);
/* The same in two halves, so that the search can be remembered. */
size_t semantics_row(const Op *op);
Semantics semantics_at(size_t row);
/* Whether it also works on values that have one element for each lane. */
bool semantics_suit_lanes(Semantics semantics);
/* The op's name without its dialect. */
Span op_table_name(const Op *op);

/* sources.c */
bool run_constant(Machine *machine, const Op *op);
bool run_iota(Machine *machine, const Op *op);
bool run_empty(Machine *machine, const Op *op);
bool run_poison(Machine *machine, const Op *op);
bool run_fill(Machine *machine, const Op *op);
bool run_mask(Machine *machine, const Op *op);
bool run_from_elements(Machine *machine, const Op *op);
bool run_dim(Machine *machine, const Op *op);

/* A number such as `1.0e-5 : f32` among the op's attributes, converted to `format`. */
bool attribute_element(const Op *op, const char *keys, const Format *format, Element *element);

/* movement.c */
bool run_identity(Machine *machine, const Op *op);
bool run_transpose(Machine *machine, const Op *op);
bool run_reshape(Machine *machine, const Op *op);
bool run_broadcast(Machine *machine, const Op *op);
bool run_concat(Machine *machine, const Op *op);
bool run_reverse(Machine *machine, const Op *op);
bool run_tile(Machine *machine, const Op *op);

/* slicing.c */
bool run_slice(Machine *machine, const Op *op);
bool run_dynamic_slice(Machine *machine, const Op *op);
bool run_dynamic_update_slice(Machine *machine, const Op *op);
bool run_pad(Machine *machine, const Op *op);

/* pieces.c */
bool run_extract(Machine *machine, const Op *op);
bool run_extract_element(Machine *machine, const Op *op);
bool run_insert(Machine *machine, const Op *op);
bool run_shuffle(Machine *machine, const Op *op);
bool run_to_elements(Machine *machine, const Op *op);
bool run_tensor_pad(Machine *machine, const Op *op);

/* transfer.c */
bool run_transfer(Machine *machine, const Op *op);

/* elementwise.c */
bool run_elementwise(Machine *machine, const Op *op);
/* Some function of the operands' elements that depends only on the op's name and attributes. */
bool run_made_up_elementwise(Machine *machine, const Op *op);

/* How a reduction combines two elements, by the op's FIELD_KIND; a sum if it has none. */
bool combining_kind(const Op *op, Arithmetic *combine);

/* reductions.c */
bool run_reduce(Machine *machine, const Op *op);
bool run_reduce_window(Machine *machine, const Op *op);
bool run_linalg_reduce(Machine *machine, const Op *op);
bool run_multi_reduction(Machine *machine, const Op *op);

/* batch_norm.c */
bool run_batch_norm(Machine *machine, const Op *op);

/* convolution.c */
bool run_convolution(Machine *machine, const Op *op);

/* products.c */
bool run_dot_general(Machine *machine, const Op *op);
bool run_einsum(Machine *machine, const Op *op);
bool run_matmul(Machine *machine, const Op *op);

/* mapped.c */
bool run_contract(Machine *machine, const Op *op);
bool run_generic(Machine *machine, const Op *op);
bool run_loop_index(Machine *machine, const Op *op);

/* control.c */
bool run_call(Machine *machine, const Op *op);
bool run_while(Machine *machine, const Op *op);
bool run_if(Machine *machine, const Op *op);
bool run_for(Machine *machine, const Op *op);
bool run_masked_region(Machine *machine, const Op *op);
