/* Sums of products of real numbers, as products of matrices: in blocks that fit the caches, with
 * vector instructions, on every core. A convolution is one too, whose rows overlap. */
#pragma once

#include "core/eval/loops/loops.h"

/* Whether it is large enough to gain, and each element of the total is one sum. */
bool fold_is_matrix_product(const Fold *fold);
/* The fold must be a plain sum on known reals, and stay inside its tensors. */
bool multiply_matrices(Probe *probe, const Fold *fold);
