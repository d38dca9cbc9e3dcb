/* The meaning of each op, as a kernel that runs it, and what the kernels share. */
#pragma once

#include "core/eval/loops/loops.h"
#include "core/ops/layouts/mixed_list.h"

/* End it with catalog_free. */
Catalog catalog_of_kernels(void);
/* It has no function for an op without a meaning here, or with an attribute that is not modelled.
 */
Kernel kernel_of(const Op *op);
/* The op's name without its dialect. */
Span op_table_name(const Op *op);
/* The function that it computes, for arithmetic_find; empty if its description names none. */
Span op_function_name(const Op *op);

/* One for each family. */
#define FAMILY(NAME, name) extern const Kernel name##_kernel;
#include "core/ops/family_list.h"
#undef FAMILY
/* For ops that nothing describes. */
extern const Kernel identity_kernel, matmul_kernel, shuffle_kernel, to_elements_kernel,
    batched_lookup_kernel, global_kernel, for_kernel, case_kernel, map_kernel, masked_region_kernel,
    alloc_kernel, dealloc_kernel, load_kernel, store_kernel, metadata_kernel;

/* attributes.c */
/* Whether each attribute is a field, one of "a|b", or of no concern to the op's values. */
bool attributes_are_modelled(const Op *op, const char *modelled);
/* Of those that are no fields, so a change of layout leaves it as it is. */
uint64_t attributes_hash(const Op *op);

/* machine_result_shape, where the operands from `first_size` on give the dynamic extents. */
bool sized_result_shape(Machine *machine, const Op *op, size_t first_size, Ints *shape);
/* A number such as `1.0e-5 : f32` among the op's attributes, converted to `format`. */
bool attribute_element(const Op *op, const char *keys, const Format *format, Element *element);

/* structured/boxes.c */
/* The entries of a list of numbers and operands. */
Ints mixed_list_numbers(Machine *machine, const Op *op, const MixedList *list);
Ints field_numbers(Machine *machine, const Op *op, Field field);

/* elementwise.c */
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

/* along.c */
Tensor *softmax_along(Machine *machine, Tensor *input, const Ints *axes, bool logarithm);

/* formula_product.c */
/* Adds the op's FIELD_BIAS, if it has one: along `axis`, or if that is -1 broadcast as it is. */
Tensor *add_bias(Machine *machine, const Op *op, Tensor *total, int axis);
