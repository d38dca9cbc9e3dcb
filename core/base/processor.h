/* Vector code is compiled beside portable code, and chosen when the program runs. */
#pragma once

#include <stdbool.h>

#ifdef __x86_64__
#include <immintrin.h>
#define HAS_VECTOR_CODE 1
#define VECTOR_CODE __attribute__((target("avx2")))
#endif

#define ALWAYS_INLINE inline __attribute__((always_inline))

static inline bool processor_has_vectors(void)
{
#ifdef HAS_VECTOR_CODE
    return __builtin_cpu_supports("avx2");
#else
    return false;
#endif
}
