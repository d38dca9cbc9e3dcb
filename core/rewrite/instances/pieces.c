/* Sketches of the ops that take pieces of a tensor, by indices or as tiles. */
#include "core/ops/family.h"
#include "core/ops/fields/indexing.h"
#include "core/rewrite/instances/families.h"

bool sketch_indexed(Sketcher *sketcher, Sketch *op)
{
    const size_t first = (size_t)op->def->family->first_index_operand;
    Ints sizes = {.count = op->shape.rank};
    memcpy(sizes.at, op->shape.at, sizeof op->shape.at);
    sketch_add_operands(sketcher, op, first + (size_t)op->shape.rank);
    for (size_t i = first; i < op->operand_count; i++)
        op->operands[i] = (Sketch){.role = INPUT_INDEX};
    for (int i = 0; i < op->shape.rank; i++)
        op->operands[0].shape.at[i] += 2;
    return !op_def_source(op->def, FIELD_SIZES) ||
           sketch_set(sketcher, op, rule_field_numbers(FIELD_SIZES), &sizes);
}

/* The axes that the whole and the part share, as each numbers them, and the part's others. */
typedef struct Sharing {
    Ints kept, windows, batch;
    Ints paired[2]; /* the batching axis of the whole and that of the indices, or none */
} Sharing;

/* Takes the batching axis, if there is to be one, from those that were kept. */
static bool set_batching(Sketcher *sketcher, Sketch *op, int count, Sharing *sharing)
{
    Ints batch = axes_below(sharing->batch.count);
    sharing->paired[0].count = sharing->paired[1].count = 0;
    return !count || (set_axis_list(sketcher, op, rule_field_numbers(FIELD_BATCHING_AXES), count,
                                    &sharing->kept, &sharing->paired[0]) &&
                      set_axis_list(sketcher, op, rule_field_numbers(FIELD_INDEX_BATCHING), count,
                                    &batch, &sharing->paired[1]));
}

/* The indices pick along the collapsed axes, in any order, and have their vectors last. */
static bool set_indexing(Sketcher *sketcher, Sketch *op, int whole_rank, int part_rank, int shared,
                         Sharing *sharing)
{
    Ints collapsed, picked, vector_axis = {1, {part_rank - shared}};
    const int batching = whole_rank - shared > 1 && part_rank > shared &&
                         op_def_source(op->def, FIELD_BATCHING_AXES) && sketch_strays(sketcher);
    if (shared < 1 || whole_rank > MAX_SKETCH_RANK ||
        !set_axis_set(sketcher, op, FIELD_WINDOW_AXES, part_rank, shared, &sharing->windows) ||
        !set_axis_set(sketcher, op, FIELD_COLLAPSED_AXES, whole_rank,
                      whole_rank - shared - batching, &collapsed))
        return false;
    sharing->kept = other_axes(&collapsed, whole_rank);
    sharing->batch = other_axes(&sharing->windows, part_rank);
    Sketch *indices = &op->operands[1];
    *indices = (Sketch){.role = INPUT_INDEX, .shape.rank = sharing->batch.count + 1};
    indices->shape.at[sharing->batch.count] = collapsed.count;
    return set_batching(sketcher, op, batching, sharing) &&
           set_axis_list(sketcher, op, rule_field_numbers(FIELD_INDEX_MAP), collapsed.count,
                         &collapsed, &picked) &&
           sketch_set(sketcher, op, rule_field_numbers(FIELD_INDEX_VECTOR), &vector_axis);
}

bool sketch_gather(Sketcher *sketcher, Sketch *op)
{
    const int rank = op->shape.rank;
    const int shared = rank - choose(sketcher->chooser, CHOICE_PERMUTATION, 3);
    const int whole_rank = shared + 1 + choose(sketcher->chooser, CHOICE_PERMUTATION, 2);
    Sharing sharing;
    sketch_add_operands(sketcher, op, 2);
    if (whole_rank > (rank > USUAL_RANK ? rank : USUAL_RANK) ||
        !set_indexing(sketcher, op, whole_rank, rank, shared, &sharing))
        return false;
    Extents *whole = &op->operands[0].shape;
    Ints sizes = {.count = whole_rank};
    for (whole->rank = 0; whole->rank < whole_rank; whole->rank++) {
        const int place = ints_find(&sharing.kept, whole->rank);
        sizes.at[whole->rank] = place < 0 ? 1 : op->shape.at[sharing.windows.at[place]];
        whole->at[whole->rank] = place < 0 ? sketch_extent(sketcher) : sizes.at[whole->rank];
    }
    for (int i = 0; i < sharing.batch.count; i++)
        op->operands[1].shape.at[i] = op->shape.at[sharing.batch.at[i]];
    for (int i = 0; i < sharing.paired[0].count; i++)
        whole->at[sharing.paired[0].at[i]] = op->operands[1].shape.at[sharing.paired[1].at[i]];
    return sketch_set(sketcher, op, rule_field_numbers(FIELD_SIZES), &sizes);
}

bool sketch_scatter(Sketcher *sketcher, Sketch *op)
{
    const int shared = op->shape.rank - 1 - choose(sketcher->chooser, CHOICE_PERMUTATION, 2);
    Sharing sharing;
    sketch_add_operands(sketcher, op, 3);
    if (!set_indexing(sketcher, op, op->shape.rank, shared + 1, shared, &sharing))
        return false;
    Extents *updates = &op->operands[2].shape;
    updates->rank = shared + 1;
    for (int i = 0; i < shared; i++)
        updates->at[sharing.windows.at[i]] = op->shape.at[sharing.kept.at[i]];
    updates->at[sharing.batch.at[0]] = op->operands[1].shape.at[0] =
        sharing.paired[0].count ? op->shape.at[sharing.paired[0].at[0]] : sketch_extent(sketcher);
    return true;
}

typedef struct Tiles {
    Ints outer, tiled, sizes;
} Tiles;

/* `tiles->sizes` is given. */
static bool set_tiles(Sketcher *sketcher, Sketch *op, int plain_rank, Tiles *tiles)
{
    Ints all = axes_below(plain_rank), vacant = all;
    sketch_add_operands(sketcher, op, 2);
    return plain_rank + tiles->sizes.count <= MAX_SKETCH_RANK &&
           set_axis_list(sketcher, op, rule_field_numbers(FIELD_PERMUTATION), plain_rank, &all,
                         &tiles->outer) &&
           set_axis_list(sketcher, op, rule_field_numbers(FIELD_DIMENSIONS), tiles->sizes.count,
                         &vacant, &tiles->tiled) &&
           sketch_set(sketcher, op, rule_field_numbers(FIELD_SIZES), &tiles->sizes);
}

static int64_t tile_size(const Tiles *tiles, int64_t axis)
{
    const int place = ints_find(&tiles->tiled, axis);
    return place < 0 || tiles->sizes.at[place] < 1 ? 1 : tiles->sizes.at[place];
}

static Extents packed_shape(const Extents *plain, const Tiles *tiles)
{
    Extents packed = {.rank = plain->rank + tiles->sizes.count};
    for (int i = 0; i < plain->rank; i++)
        packed.at[i] =
            (plain->at[tiles->outer.at[i]] - 1) / tile_size(tiles, tiles->outer.at[i]) + 1;
    memcpy(&packed.at[plain->rank], tiles->sizes.at, tiles->sizes.count * sizeof *packed.at);
    return packed;
}

bool sketch_pack(Sketcher *sketcher, Sketch *op)
{
    Tiles tiles = {.sizes.count = 1 + choose(sketcher->chooser, CHOICE_PERMUTATION, 2)};
    Extents plain = {.rank = op->shape.rank - tiles.sizes.count};
    if (plain.rank < tiles.sizes.count)
        return false;
    memcpy(tiles.sizes.at, &op->shape.at[plain.rank], tiles.sizes.count * sizeof *plain.at);
    if (!set_tiles(sketcher, op, plain.rank, &tiles))
        return false;
    for (int i = 0; i < plain.rank; i++)
        plain.at[tiles.outer.at[i]] = op->shape.at[i] * tile_size(&tiles, tiles.outer.at[i]);
    equalise(sketcher, &plain);
    op->operands[0].shape = plain;
    op->operands[1].shape = op->shape = packed_shape(&plain, &tiles);
    return true;
}

bool sketch_unpack(Sketcher *sketcher, Sketch *op)
{
    Tiles tiles = {.sizes.count = 1 + choose(sketcher->chooser, CHOICE_PERMUTATION, 2)};
    for (int i = 0; i < tiles.sizes.count; i++)
        tiles.sizes.at[i] = sketch_extent(sketcher);
    if (!set_tiles(sketcher, op, op->shape.rank, &tiles))
        return false;
    op->operands[0].shape = packed_shape(&op->shape, &tiles);
    return true;
}
