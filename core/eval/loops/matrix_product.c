#include "core/eval/loops/matrix_product.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "core/base/processor.h"

enum { TILE_ROWS = 4, TILE_COLUMNS = 8, BLOCK = 128, DEPTH = 256, MAX_THREADS = 64 };
enum { LEAST_POINTS = 4096, POINTS_OF_A_THREAD = 1 << 24 };

/* A loop is one of these by the tensors that it moves in. */
typedef enum Group { BATCHES, ROWS, COLUMNS, SUMS, GROUPS } Group;
typedef enum Part { TOTAL, LEFT, RIGHT, PARTS } Part;

typedef struct Product {
    Element *data[PARTS];
    int64_t counts[GROUPS];
    int64_t *offsets[GROUPS][PARTS]; /* of each point of the group's loops */
    int64_t blocks;
    atomic_llong next_block;
} Product;

static Group group_of(const Fold *fold, int loop)
{
    if (fold->total.strides[loop] == 0)
        return SUMS;
    return fold->right.strides[loop] == 0  ? ROWS
           : fold->left.strides[loop] == 0 ? COLUMNS
                                           : BATCHES;
}

static Ints loops_in(const Fold *fold, Group group)
{
    Ints loops = fold->loops;
    for (int loop = 0; loop < loops.count; loop++)
        loops.at[loop] = group_of(fold, loop) == group ? loops.at[loop] : 1;
    return loops;
}

bool fold_is_matrix_product(const Fold *fold)
{
    const Ints rows = loops_in(fold, ROWS), columns = loops_in(fold, COLUMNS),
               sums = loops_in(fold, SUMS);
    return fold->right.tensor && shape_size(&fold->loops) >= LEAST_POINTS &&
           shape_size(&rows) > 1 && shape_size(&columns) > 1 &&
           shape_size(&fold->loops) / shape_size(&sums) == (double)fold->total.tensor->count;
}

typedef double Tile[TILE_ROWS][TILE_COLUMNS];

static void multiply_portably(const double *left, const double *right, int64_t depth, Tile tile)
{
    memset(tile, 0, sizeof(Tile));
    for (int64_t k = 0; k < depth; k++)
        for (int r = 0; r < TILE_ROWS; r++)
            for (int c = 0; c < TILE_COLUMNS; c++)
                tile[r][c] += left[k * TILE_ROWS + r] * right[k * TILE_COLUMNS + c];
}

#ifdef HAS_VECTOR_CODE
VECTOR_CODE static void multiply_in_vectors(const double *left, const double *right, int64_t depth,
                                            Tile tile)
{
    __m256d sums[TILE_ROWS][2] = {0};
    for (int64_t k = 0; k < depth; k++, left += TILE_ROWS, right += TILE_COLUMNS) {
        const __m256d low = _mm256_loadu_pd(right), high = _mm256_loadu_pd(right + 4);
#pragma GCC unroll 4
        for (int r = 0; r < TILE_ROWS; r++) {
            const __m256d factor = _mm256_broadcast_sd(left + r);
            sums[r][0] += factor * low;
            sums[r][1] += factor * high;
        }
    }
    memcpy(tile, sums, sizeof(Tile));
}
#endif

static void multiply_tile(const double *left, const double *right, int64_t depth, Tile tile)
{
#ifdef HAS_VECTOR_CODE
    if (processor_has_vectors()) {
        multiply_in_vectors(left, right, depth, tile);
        return;
    }
#endif
    multiply_portably(left, right, depth, tile);
}

/* Some rows or columns, or a stretch of the sums. */
typedef struct Stretch {
    int64_t first, count;
} Stretch;

static Stretch stretch_from(int64_t first, int64_t most, int64_t end)
{
    return (Stretch){first, end - first < most ? end - first : most};
}

/* Into panels of `width` lines, each with the lines' elements side by side. */
static void pack(double *out, const Element *from, const int64_t *lines, Stretch these, int width,
                 const int64_t *sums, Stretch depth)
{
    for (int64_t panel = 0; panel < these.count; panel += width)
        for (int64_t k = depth.first; k < depth.first + depth.count; k++)
            for (int64_t i = panel; i < panel + width; i++)
                *out++ = i < these.count ? from[lines[these.first + i] + sums[k]].real : 0;
}

static int64_t blocks_along(const Product *product, Group group)
{
    return (product->counts[group] + BLOCK - 1) / BLOCK;
}

static void multiply_block(const Product *product, int64_t block, double *left, double *right)
{
    const int64_t across = blocks_along(product, COLUMNS), down = blocks_along(product, ROWS);
    const Stretch columns = stretch_from(block % across * BLOCK, BLOCK, product->counts[COLUMNS]);
    const Stretch rows = stretch_from(block / across % down * BLOCK, BLOCK, product->counts[ROWS]);
    Element *data[PARTS];
    for (Part part = 0; part < PARTS; part++)
        data[part] = product->data[part] + product->offsets[BATCHES][part][block / across / down];
    const int64_t *row_at = product->offsets[ROWS][TOTAL] + rows.first;
    const int64_t *column_at = product->offsets[COLUMNS][TOTAL] + columns.first;
    for (int64_t first = 0; first < product->counts[SUMS]; first += DEPTH) {
        const Stretch depth = stretch_from(first, DEPTH, product->counts[SUMS]);
        pack(left, data[LEFT], product->offsets[ROWS][LEFT], rows, TILE_ROWS,
             product->offsets[SUMS][LEFT], depth);
        pack(right, data[RIGHT], product->offsets[COLUMNS][RIGHT], columns, TILE_COLUMNS,
             product->offsets[SUMS][RIGHT], depth);
        for (int64_t c = 0; c < columns.count; c += TILE_COLUMNS)
            for (int64_t r = 0; r < rows.count; r += TILE_ROWS) {
                Tile tile;
                multiply_tile(left + r * depth.count, right + c * depth.count, depth.count, tile);
                for (int i = 0; i < TILE_ROWS && r + i < rows.count; i++)
                    for (int j = 0; j < TILE_COLUMNS && c + j < columns.count; j++)
                        data[TOTAL][row_at[r + i] + column_at[c + j]].real += tile[i][j];
            }
    }
}

/* Only the thread that has the probe asks whether to go on. */
static void multiply_blocks(Product *product, Probe *probe)
{
    double *panels = memory_resize(NULL, 2 * BLOCK * DEPTH, sizeof(double));
    for (int64_t block; (block = product->next_block++) < product->blocks;) {
        multiply_block(product, block, panels, panels + BLOCK * DEPTH);
        if (probe && !probe_spend(probe, 0))
            product->next_block = product->blocks;
    }
    free(panels);
}

static void *help(void *product)
{
    multiply_blocks(product, NULL);
    return NULL;
}

static int64_t *list_offsets(const Ints *loops, const Access *access)
{
    int64_t *offsets = memory_zeroed((size_t)shape_size(loops), sizeof *offsets), count = 1;
    for (int loop = loops->count; loop-- > 0; count *= loops->at[loop])
        for (int64_t i = count; i < count * loops->at[loop]; i++)
            offsets[i] = offsets[i - count] + access->strides[loop];
    return offsets;
}

bool multiply_matrices(Probe *probe, const Fold *fold)
{
    const double points = shape_size(&fold->loops);
    if (!probe_spend(probe, points / 4))
        return false;
    const Access *accesses[PARTS] = {&fold->total, &fold->left, &fold->right};
    Product product = {0};
    for (Group group = 0; group < GROUPS; group++) {
        const Ints loops = loops_in(fold, group);
        product.counts[group] = (int64_t)shape_size(&loops);
        for (Part part = 0; part < PARTS; part++) {
            product.offsets[group][part] = list_offsets(&loops, accesses[part]);
            product.data[part] = accesses[part]->tensor->data + accesses[part]->offset;
        }
    }
    product.blocks =
        product.counts[BATCHES] * blocks_along(&product, ROWS) * blocks_along(&product, COLUMNS);
    pthread_t helpers[MAX_THREADS];
    int started = 0;
    while (started < MAX_THREADS && (started + 1.0) * POINTS_OF_A_THREAD < points &&
           started + 1 < sysconf(_SC_NPROCESSORS_ONLN) &&
           pthread_create(&helpers[started], NULL, help, &product) == 0)
        started++;
    multiply_blocks(&product, probe);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
    for (Group group = 0; group < GROUPS; group++)
        for (Part part = 0; part < PARTS; part++)
            free(product.offsets[group][part]);
    return probe->stop == STOP_NONE;
}
