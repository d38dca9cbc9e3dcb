#include "core/base/arena.h"

enum { FIRST_CHUNK_BYTES = 32 << 10, LARGEST_CHUNK_BYTES = 32 << 20, CHUNK_GROWTH = 4 };

typedef struct ArenaChunk {
    struct ArenaChunk *previous;
    size_t size; /* with this header */
} ArenaChunk;

static void add_chunk(Arena *arena, size_t needed)
{
    size_t size = arena->chunk ? arena->chunk->size * CHUNK_GROWTH : FIRST_CHUNK_BYTES;
    if (size > LARGEST_CHUNK_BYTES)
        size = LARGEST_CHUNK_BYTES;
    if (size < sizeof(ArenaChunk) + needed)
        size = sizeof(ArenaChunk) + needed;
    ArenaChunk *chunk = memory_dense(size);
    *chunk = (ArenaChunk){arena->chunk, size};
    *arena = (Arena){chunk, (char *)(chunk + 1), (char *)chunk + size};
}

void *arena_take(Arena *arena, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    if (!arena->chunk || (size_t)(arena->limit - arena->next) < size)
        add_chunk(arena, size);
    char *block = arena->next;
    arena->next += size;
    return block;
}

void *arena_alloc(Arena *arena, size_t size)
{
    return memset(arena_take(arena, size), 0, size);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size)
{
    void *block = arena_take(arena, size);
    return size ? memcpy(block, bytes, size) : block;
}

char *arena_adopt(Arena *arena, size_t size, size_t at, void *block, size_t length)
{
    ArenaChunk *chunk = memory_resize(block, sizeof(ArenaChunk) + size, 1);
    char *start = (char *)(chunk + 1);
    memmove(start + at, chunk, length);
    *chunk = (ArenaChunk){arena->chunk, sizeof(ArenaChunk) + size};
    *arena = (Arena){chunk, start + size, start + size};
    return start;
}

Span arena_span(Arena *arena, Span text)
{
    char *copy = arena_take(arena, text.length + 1);
    if (text.length)
        memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';
    return (Span){copy, text.length};
}

void arena_rewind(Arena *arena, const Arena *mark)
{
    for (ArenaChunk *chunk = arena->chunk; chunk != mark->chunk;) {
        ArenaChunk *previous = chunk->previous;
        free(chunk);
        chunk = previous;
    }
    *arena = *mark;
}

void arena_free(Arena *arena)
{
    arena_rewind(arena, &(Arena){0});
}
