#include "core/base/transpose_tile.h"

#include <string.h>

#include "core/base/processor.h"

enum { LINE_BYTES = 64, FOR_READING = 0, INTO_SECOND_LEVEL = 2 };

/* The first-level cache cannot hold the next tile beside this one. */
static ALWAYS_INLINE void fetch_run(const uint8_t *start, size_t bytes)
{
    for (size_t at = 0; at < bytes; at += LINE_BYTES)
        __builtin_prefetch(start + at, FOR_READING, INTO_SECOND_LEVEL);
    __builtin_prefetch(start + bytes - 1, FOR_READING, INTO_SECOND_LEVEL);
}

/* Fetches `share` rows and columns from `first` on, so that waiting is spread over the work. */
static ALWAYS_INLINE void fetch_share(const Tile *next, size_t first, size_t share)
{
    for (size_t i = first; i < first + share && i < next->rows; i++)
        fetch_run(next->source + next->row_starts[i], next->columns * next->element_size);
    for (size_t i = first; i < first + share && i < next->columns; i++)
        fetch_run(next->target + next->column_starts[i], next->rows * next->element_size);
}

/* How many rows and columns of `next` to fetch for each column of `tile`. */
static size_t share_per_column(const Tile *tile, const Tile *next)
{
    const size_t longer = next->rows > next->columns ? next->rows : next->columns;
    return (longer + tile->columns - 1) / tile->columns;
}

static ALWAYS_INLINE void move_elements(const Tile *tile, const Tile *next, size_t size)
{
    const Tile t = *tile;
    const size_t share = share_per_column(tile, next);
    for (size_t column = 0; column < t.columns; column++) {
        fetch_share(next, column * share, share);
        const uint8_t *from = t.source + column * size;
        uint8_t *to = t.target + t.column_starts[column];
        for (size_t row = 0; row < t.rows; row++)
            memcpy(to + row * size, from + t.row_starts[row], size);
    }
}

void tile_move_portable(const Tile *tile, const Tile *next)
{
    /* With a constant size, each memcpy becomes one load and one store. */
    switch (tile->element_size) {
    case 1:
        move_elements(tile, next, 1);
        break;
    case 2:
        move_elements(tile, next, 2);
        break;
    case 4:
        move_elements(tile, next, 4);
        break;
    case 8:
        move_elements(tile, next, 8);
        break;
    case 16:
        move_elements(tile, next, 16);
        break;
    default:
        move_elements(tile, next, tile->element_size);
    }
}

#ifdef HAS_VECTOR_CODE

enum { LANE_BYTES = 16 };

VECTOR_CODE static ALWAYS_INLINE void interleave(__m256i a, __m256i b, size_t size, __m256i *pair)
{
    pair[0] = size == 1   ? _mm256_unpacklo_epi8(a, b)
              : size == 2 ? _mm256_unpacklo_epi16(a, b)
              : size == 4 ? _mm256_unpacklo_epi32(a, b)
                          : _mm256_unpacklo_epi64(a, b);
    pair[1] = size == 1   ? _mm256_unpackhi_epi8(a, b)
              : size == 2 ? _mm256_unpackhi_epi16(a, b)
              : size == 4 ? _mm256_unpackhi_epi32(a, b)
                          : _mm256_unpackhi_epi64(a, b);
}

/* Each half of a register holds one row of a square of side n, and log2(n) perfect shuffles
 * transpose both squares. The block is 2n rows of n columns. */
VECTOR_CODE static ALWAYS_INLINE void move_block(const Tile *t, size_t row, size_t column,
                                                 size_t size)
{
    const size_t n = LANE_BYTES / size;
    const uint8_t *from = t->source + column * size;
    __m256i lines[LANE_BYTES], shuffled[LANE_BYTES];
#pragma GCC unroll 16
    for (size_t i = 0; i < n; i++)
        lines[i] = _mm256_loadu2_m128i((const void *)(from + t->row_starts[row + n + i]),
                                       (const void *)(from + t->row_starts[row + i]));
#pragma GCC unroll 4
    for (int round = __builtin_ctzll(n); round > 0; round--) {
#pragma GCC unroll 8
        for (size_t i = 0; i < n / 2; i++)
            interleave(lines[i], lines[i + n / 2], size, &shuffled[2 * i]);
#pragma GCC unroll 16
        for (size_t i = 0; i < n; i++)
            lines[i] = shuffled[i];
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < n; i++)
        _mm256_storeu_si256((void *)(t->target + t->column_starts[column + i] + row * size),
                            lines[i]);
}

/* The last block of a row or a column overlaps the one before it. */
VECTOR_CODE static ALWAYS_INLINE void move_blocks(const Tile *tile, const Tile *next, size_t size)
{
    const Tile t = *tile;
    const size_t share = share_per_column(tile, next);
    const size_t width = LANE_BYTES / size, height = 2 * width;
    if (t.rows < height || t.columns < width) {
        tile_move_portable(tile, next);
        return;
    }
    for (size_t column = 0; column < t.columns; column += width) {
        fetch_share(next, column * share, width * share);
        for (size_t row = 0; row < t.rows; row += height)
            move_block(&t, row + height <= t.rows ? row : t.rows - height,
                       column + width <= t.columns ? column : t.columns - width, size);
    }
}

VECTOR_CODE void tile_move_vector(const Tile *tile, const Tile *next)
{
    switch (tile->element_size) {
    case 1:
        move_blocks(tile, next, 1);
        break;
    case 2:
        move_blocks(tile, next, 2);
        break;
    case 4:
        move_blocks(tile, next, 4);
        break;
    case 8:
        move_blocks(tile, next, 8);
        break;
    default:
        tile_move_portable(tile, next);
    }
}

#else

void tile_move_vector(const Tile *tile, const Tile *next)
{
    tile_move_portable(tile, next);
}

#endif
