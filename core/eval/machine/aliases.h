/* Memref views. A view holds a copy of its elements, so that kernels see every buffer as row-major.
 * The machine loads that copy before each op and stores what the op has changed. */
#pragma once

#include "core/eval/machine/tensor.h"

/* Makes `view`, whose elements are the numbers of those of `buffer` that it shows, an alias. */
void alias_attach(Tensor *view, Tensor *buffer);
/* These two do nothing to a tensor that is no alias. */
void alias_load(Tensor *view);
void alias_store(Tensor *view);
/* The buffer that a view shows a part of; else the tensor itself. */
Tensor *alias_root(Tensor *tensor);
/* Where in its root a buffer has an element. */
size_t alias_place(const Tensor *buffer, size_t index);
/* Whether both are buffers, and have some element in common. */
bool buffers_overlap(Tensor *a, Tensor *b);
void buffer_make_undefined(Tensor *buffer);
bool buffer_has_escaped(const Tensor *tensor);
