/* The meaning of each op, as a function that runs it. semantics.c holds the table. */
#pragma once

#include "core/eval/loops/loops.h"

/* End it with catalog_free. */
Catalog catalog_of_kernels(void);
/* It has no function for an op without a meaning here, or with an attribute that is not modelled.
 */
Kernel kernel_of(const Op *op);
/* The op's name without its dialect. */
Span op_table_name(const Op *op);

/* attributes.c */
/* Whether each attribute is a field, one of "a|b", or of no concern to the op's values. */
bool attributes_are_modelled(const Op *op, const char *modelled);
/* Of those that are no fields, so a change of layout leaves it as it is. */
uint64_t attributes_hash(const Op *op);

/* sources.c */
bool run_constant(Machine *machine, const Op *op);
bool run_iota(Machine *machine, const Op *op);
bool run_empty(Machine *machine, const Op *op);
bool run_global(Machine *machine, const Op *op);
bool run_fill(Machine *machine, const Op *op);
bool run_mask(Machine *machine, const Op *op);
bool run_from_elements(Machine *machine, const Op *op);
bool run_dim(Machine *machine, const Op *op);

/* machine_result_shape, where the operands from `first_size` on give the dynamic extents. */
bool sized_result_shape(Machine *machine, const Op *op, size_t first_size, Ints *shape);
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
/* List `index` in square brackets, whose items are numbers or operands. */
bool read_mixed_list(Machine *machine, const Op *op, int index, Ints *list);
bool run_extract(Machine *machine, const Op *op);
bool run_extract_element(Machine *machine, const Op *op);
bool run_batched_lookup(Machine *machine, const Op *op);
bool run_insert(Machine *machine, const Op *op);
bool run_shuffle(Machine *machine, const Op *op);
bool run_to_elements(Machine *machine, const Op *op);
bool run_tensor_pad(Machine *machine, const Op *op);

/* transfer.c */
bool run_transfer(Machine *machine, const Op *op);

/* elementwise.c */
bool run_elementwise(Machine *machine, const Op *op);
/* Whether the last operand only says where the result goes. */
bool has_destination(const Op *op);
Format result_format(const Machine *machine, const Op *op);
/* machine_result, for a result that has to fit the op's destination if it has one. */
bool elementwise_result(Machine *machine, const Op *op, Tensor *result);
/* Whether those from `first` on, such as zero points, are each one element that is known to be 0.
 */
bool operands_are_zero(Machine *machine, const Op *op, size_t first);
/* How a linalg op widens its operands. */
Signedness cast_signedness(const Op *op);
/* Makes a maximum or a minimum ignore NaNs if the op says so. */
void read_nan_mode(const Op *op, const Format *format, Arithmetic *arithmetic);
/* The Variant of flags such as `overflow<nsw>` and `fastmath<nnan>`. */
unsigned read_promises(const Op *op);
/* How a reduction combines two elements, by the op's FIELD_KIND; a sum if it has none. */
bool combining_kind(const Op *op, Arithmetic *combine);

/* arbitrary.c */
bool run_arbitrary_elementwise(Machine *machine, const Op *op);
/* Each element is some function of its whole line along `axes`. */
Tensor *arbitrary_along(Machine *machine, const Op *op, Tensor *tensor, const Ints *axes);
/* Some function of the elements along `axes`, whatever their order. The axes stay, with extent 1.
 */
Tensor *arbitrary_reduce(Machine *machine, const Op *op, Tensor *tensor, const Ints *axes);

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
