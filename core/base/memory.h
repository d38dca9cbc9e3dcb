/* Heap allocation that never returns NULL, and growable arrays. Running out of memory aborts. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define NEVER_NULL __attribute__((returns_nonnull))

NEVER_NULL void *memory_zeroed(size_t count, size_t size);
NEVER_NULL void *memory_resize(void *block, size_t count, size_t size);
NEVER_NULL char *memory_string(const char *text);
/* Asks for huge pages where a heap block is large enough; first touches dominate a big read. */
void memory_expect_dense_use(void *block, size_t size);
/* The same for a new block, which is aligned so that its start gets them too. */
NEVER_NULL void *memory_dense(size_t size);

/* Takes the pages of a mapped file out of this process. They keep their contents. */
void memory_release_mapped(const void *start, size_t size);

/* Starts loading `lines` cache lines from `distance` bytes on, which need not be allocated. */
static inline void memory_prefetch(const void *from, size_t distance, size_t lines)
{
    for (size_t line = 0; line < lines; line++)
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not leave its allocation */
        __builtin_prefetch((const void *)((uintptr_t)from + distance + 64 * line));
}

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
