#include "core/base/memory.h"

#include <malloc.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { PAGE_BYTES = 4096, HUGE_PAGE_BYTES = 2 << 20 };

static void *or_abort(void *block)
{
    if (!block) {
        fputs("permscope: out of memory\n", stderr);
        abort();
    }
    return block;
}

void *memory_zeroed(size_t count, size_t size)
{
    return or_abort(calloc(count ? count : 1, size ? size : 1));
}

void *memory_resize(void *block, size_t count, size_t size)
{
    return or_abort(reallocarray(block, count ? count : 1, size ? size : 1));
}

char *memory_string(const char *text)
{
    return or_abort(strdup(text));
}

void memory_expect_dense_use(void *block, size_t size)
{
#ifdef MADV_HUGEPAGE
    /* Advice on part of a mapping splits it, and realloc then copies what it could have remapped.
     */
    const size_t before = (uintptr_t)block % PAGE_BYTES;
    if (size >= HUGE_PAGE_BYTES)
        madvise((char *)block - before, before + malloc_usable_size(block), MADV_HUGEPAGE);
#endif
}

void *memory_dense(size_t size)
{
    if (size < HUGE_PAGE_BYTES)
        return memory_resize(NULL, size, 1);
    const size_t pages = (size - 1) / HUGE_PAGE_BYTES + 1;
    void *block = or_abort(aligned_alloc(HUGE_PAGE_BYTES, pages * HUGE_PAGE_BYTES));
    memory_expect_dense_use(block, size);
    return block;
}

void memory_release_mapped(const void *start, size_t size)
{
    madvise((void *)start, size, MADV_DONTNEED);
}

void *vec_grow(void *items, size_t *capacity, size_t item_size)
{
    *capacity = *capacity ? *capacity * 2 : 8;
    return memory_resize(items, *capacity, item_size);
}
