/* What convolutions and poolings share: a window that slides over padded and dilated axes. */
#pragma once

#include "core/ops/verify/verifier.h"

/* An entry for each axis that it slides along; padding has low and high in turn. */
typedef struct Sliding {
    Ints strides, padding, base_dilations, window_dilations;
} Sliding;

bool read_sliding_list(Verifier *verifier, Field field, int count, int64_t absent, Ints *list);
bool read_sliding(Verifier *verifier, int rank, Sliding *sliding);
/* In how many places a window of `size` fits along sliding axis `axis`. */
int64_t window_positions(const Sliding *sliding, int axis, int64_t extent, int64_t size);
