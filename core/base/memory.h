/* Heap allocation that never returns NULL, and growable arrays. Running out of memory aborts. */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#define NEVER_NULL __attribute__((returns_nonnull))

NEVER_NULL void *memory_zeroed(size_t count, size_t size);
NEVER_NULL void *memory_resize(void *block, size_t count, size_t size);
NEVER_NULL char *memory_string(const char *text);
/* Asks for huge pages where a heap block is large enough; first touches dominate a big read. */
void memory_expect_dense_use(void *block, size_t size);

/* Zero-initialise, VEC_PUSH, then VEC_FREE. The macros evaluate `vec` more than once. */
#define VEC(Item)                                                                                  \
    struct {                                                                                       \
        Item *at;                                                                                  \
        size_t count, capacity;                                                                    \
    }

NEVER_NULL void *vec_grow(void *items, size_t *capacity, size_t item_size);

#define VEC_PUSH(vec, ...)                                                                         \
    ((void)(!(vec).at || (vec).count == (vec).capacity                                             \
                ? (vec).at = vec_grow((vec).at, &(vec).capacity, sizeof *(vec).at)                 \
                : 0),                                                                              \
     (void)((vec).at[(vec).count] = (__VA_ARGS__)), (void)(vec).count++)
#define VEC_LAST(vec) ((vec).at[(vec).count - 1])
#define VEC_POP(vec) ((vec).at[--(vec).count])
#define VEC_FREE(vec) (free((vec).at), (vec).at = NULL, (void)((vec).count = (vec).capacity = 0))
