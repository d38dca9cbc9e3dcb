/* The transposing kernel: it moves the elements of a row-major array, whatever they mean. */
#pragma once

#include "core/base/permutation.h"

typedef struct Transposition {
    const int64_t *extents; /* of the source; perm->rank of them */
    const Perm *perm;
    size_t element_size;
    bool portable; /* leaves the processor's vector instructions unused */
} Transposition;

/* Writes T(source, perm) to `target`. The two must not overlap. */
void transpose_bytes(const Transposition *job, const void *source, void *target);
