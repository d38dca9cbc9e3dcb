/* What libFuzzer calls, and how a target reports a broken promise. */
#pragma once

#include <stdio.h>

#include "core/base/buffer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static inline void require(bool holds, const char *promise, const Buffer *detail)
{
    if (holds)
        return;
    fprintf(stderr, "broken promise: %s\n%s\n", promise, buffer_text(detail));
    abort();
}
