/* The inner step of transpose_bytes: one tile, small enough to stay in the cache. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* A matrix whose rows are contiguous in the source and whose columns are contiguous in the target.
 * Rows and columns may each span several axes, so tables say where they start. */
typedef struct Tile {
    const uint8_t *source;
    uint8_t *target;
    const size_t *row_starts;    /* in the source */
    const size_t *column_starts; /* in the target */
    size_t rows, columns;
    size_t element_size;
} Tile;

/* These fetch `next` into the cache meanwhile: its runs are too short for the processor to guess.
 */
void tile_move_portable(const Tile *tile, const Tile *next);
/* Only where processor_has_vectors. */
void tile_move_vector(const Tile *tile, const Tile *next);
