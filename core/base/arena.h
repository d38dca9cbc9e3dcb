/* A pool that is freed in one go, or back to a mark. Zero-initialise it. */
#pragma once

#include "core/base/memory.h"
#include "core/base/span.h"

typedef struct Arena {
    struct ArenaChunk *chunk;
    char *next, *limit;
} Arena;

/* Zeroed and aligned for pointers and 64-bit numbers. */
NEVER_NULL void *arena_alloc(Arena *arena, size_t size);
#define ARENA_NEW(arena, Item, count) ((Item *)arena_alloc(arena, sizeof(Item) * (size_t)(count)))
/* The same without zeroing, for a caller that writes every byte. */
NEVER_NULL void *arena_take(Arena *arena, size_t size);
NEVER_NULL void *arena_copy(Arena *arena, const void *bytes, size_t size);
/* Takes `size` bytes that have the contents of `block`, a heap block of `length` bytes, from `at`
 * on. The block itself is grown and kept, so that large contents are never held twice. */
NEVER_NULL char *arena_adopt(Arena *arena, size_t size, size_t at, void *block, size_t length);
/* The copy is followed by a NUL. */
Span arena_span(Arena *arena, Span text);
/* Frees what was allocated since `mark`, an earlier copy of the arena. */
void arena_rewind(Arena *arena, const Arena *mark);
void arena_free(Arena *arena);
