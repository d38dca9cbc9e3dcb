/* A pack pads a tensor to whole tiles and reorders them; an unpack undoes that. */
#include "core/eval/kernels/semantics.h"
#include "core/ops/layouts/tiling.h"

typedef struct Tiles {
    Tiling tiling;
    Ints sizes;  /* by plain axis; 1 where it is not tiled */
    Ints padded; /* the plain shape, in whole tiles */
} Tiles;

/* An unpack may leave out a part of the last tile, as a pack with a padding value may fill one. */
static bool read_tiles(Machine *machine, const Op *op, Tiles *tiles)
{
    Tiling *tiling = &tiles->tiling;
    if (tiling_read(op, tiling) ||
        (!op->result_count && tiling->destination != op->operand_count - 1))
        return machine_decline(machine);
    const Ints *plain = &machine_operand(machine, op, tiling->plain)->shape;
    const Ints *packed = &machine_operand(machine, op, tiling->packed)->shape;
    const Ints given = mixed_list_numbers(machine, op, &tiling->tiles);
    tiles->sizes = tiles->padded = *plain;
    for (int i = 0; i < plain->count; i++) {
        const int axis = tiling->outer.axis[i], tile = ints_find(&tiling->tiled, axis);
        const int64_t size = tiles->sizes.at[axis] = tile < 0 ? 1 : given.at[tile];
        if (size < 1)
            return machine_misfit(machine);
        if (tile >= 0 && !machine_extents_agree(machine, packed->at[plain->count + tile], size))
            return false;
        const int64_t needed = (plain->at[axis] + size - 1) / size;
        /* Earlier releases let a type have more tiles than it takes. */
        const bool may_exceed =
            tile >= 0 && op_operand_type(op, tiling->packed)->extents[i] >= needed;
        if ((packed->at[i] < needed || !may_exceed) &&
            !machine_extents_agree(machine, packed->at[i], needed))
            return false;
        tiles->padded.at[axis] = packed->at[i] * size;
    }
    return true;
}

static bool run_pack(Machine *machine, const Op *op)
{
    Tiles tiles;
    if (!read_tiles(machine, op, &tiles))
        return false;
    const Tiling *tiling = &tiles.tiling;
    Access from = {.tensor = machine_operand(machine, op, 0)};
    const int rank = tiles.padded.count;
    if (tiling->padding >= 0) {
        Padding padding = {{.count = rank}, tiles.padded, {.count = rank}};
        for (int axis = 0; axis < rank; axis++)
            padding.high.at[axis] -= from.tensor->shape.at[axis];
        const Tensor *value = machine_operand(machine, op, (size_t)tiling->padding);
        from.tensor = loops_pad(machine, from.tensor, machine_scalar(machine, value), &padding);
    }
    if (!from.tensor || !machine_shapes_agree(machine, &from.tensor->shape, &tiles.padded))
        return false;
    for (int i = 0; i < rank; i++)
        from.strides[i] =
            axis_stride(from.tensor, tiling->outer.axis[i]) * tiles.sizes.at[tiling->outer.axis[i]];
    for (int i = 0; i < tiling->tiled.count; i++)
        from.strides[rank + i] = axis_stride(from.tensor, tiling->tiled.at[i]);
    return machine_result(
        machine, op,
        loops_gather(machine, &machine_operand(machine, op, tiling->packed)->shape, &from));
}

const Kernel pack_kernel = {run_pack, KERNEL_LOOPS, ""};

static bool run_unpack(Machine *machine, const Op *op)
{
    Tiles tiles;
    if (!read_tiles(machine, op, &tiles))
        return false;
    const Tiling *tiling = &tiles.tiling;
    const int rank = tiles.padded.count;
    const Perm outer_axis = perm_inverse(&tiling->outer);
    Ints order = {0};
    for (int axis = 0; axis < rank; axis++) {
        order.at[order.count++] = outer_axis.axis[axis];
        if (ints_find(&tiling->tiled, axis) >= 0)
            order.at[order.count++] = rank + ints_find(&tiling->tiled, axis);
    }
    Tensor *padded = loops_reorder(machine, machine_operand(machine, op, 0), &order);
    padded = padded ? machine_copy(machine, padded, &tiles.padded) : NULL;
    const Box box = {{.count = rank}, .sizes = machine_operand(machine, op, tiling->plain)->shape};
    Access from;
    return padded && access_box(machine, padded, &box, &from) &&
           machine_result(machine, op, loops_gather(machine, &box.sizes, &from));
}

const Kernel unpack_kernel = {run_unpack, KERNEL_LOOPS, ""};
