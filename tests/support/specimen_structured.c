/* linalg's named products, convolutions, poolings, reductions and packs. */
#include "tests/support/specimen_builder.h"

/* A letter stands for each axis; capitals are the input's axes that a window slides along. */
typedef struct Named {
    const char *names, *input, *second, *result;
} Named;

static const Named products[] = {
    {"matmul", "ik", "kj", "ij"},
    {"batch_matmul", "bik", "bkj", "bij"},
    {"batch_reduce_matmul", "bik", "bkj", "ij"},
    {"matvec", "ik", "k", "i"},
    {"vecmat", "k", "kj", "j"},
    {"batch_matvec", "bik", "bk", "bi"},
    {"batch_vecmat", "bk", "bkj", "bj"},
    {"mmt4d", "ikac", "jkbc", "ijab"},
};

static const Named windows[] = {
    {"conv_1d_nwc_wcf", "nWc", "xcf", "nwf"},
    {"conv_1d_ncw_fcw", "ncW", "fcx", "nfw"},
    {"conv_2d_nhwc_hwcf", "nHWc", "yxcf", "nhwf"},
    {"conv_2d_nhwc_fhwc", "nHWc", "fyxc", "nhwf"},
    {"conv_2d_nchw_fchw", "ncHW", "fcyx", "nfhw"},
    {"conv_2d_ngchw_fgchw", "ngcHW", "fgcyx", "ngfhw"},
    {"conv_2d_ngchw_gfchw", "ngcHW", "gfcyx", "ngfhw"},
    {"conv_2d_nhwgc_gfhwc", "nHWgc", "gfyxc", "nhwgf"},
    {"conv_3d_ndhwc_dhwcf", "nDHWc", "zyxcf", "ndhwf"},
    {"conv_3d_ncdhw_fcdhw", "ncDHW", "fczyx", "nfdhw"},
    {"depthwise_conv_1d_nwc_wc", "nWc", "xc", "nwc"},
    {"depthwise_conv_1d_ncw_cw", "ncW", "cx", "ncw"},
    {"depthwise_conv_2d_nhwc_hwc", "nHWc", "yxc", "nhwc"},
    {"depthwise_conv_2d_nchw_chw", "ncHW", "cyx", "nchw"},
    {"depthwise_conv_2d_nhwc_hwcm", "nHWc", "yxcm", "nhwcm"},
    {"depthwise_conv_3d_ndhwc_dhwc", "nDHWc", "zyxc", "ndhwc"},
    {"pooling_nwc_sum|pooling_nwc_max|pooling_nwc_min", "nWc", "x", "nwc"},
    {"pooling_ncw_sum|pooling_ncw_max", "ncW", "x", "ncw"},
    {"pooling_nhwc_sum|pooling_nhwc_max|pooling_nhwc_min", "nHWc", "yx", "nhwc"},
    {"pooling_nchw_sum|pooling_nchw_max", "ncHW", "yx", "nchw"},
    {"pooling_ndhwc_sum|pooling_ndhwc_max", "nDHWc", "zyx", "ndhwc"},
};

static const Named *pick_named(Builder *b, const Named *table, size_t count, int rank)
{
    const Named *chosen = NULL;
    for (size_t i = 0, seen = 0; i < count; i++)
        if ((int)strlen(table[i].result) == rank && pick(b, 0, (int)seen++) == 0)
            chosen = &table[i];
    return chosen;
}

static List shape_of(const char *letters, const int *extents)
{
    List shape = {0};
    for (; *letters; letters++)
        shape.at[shape.count++] = extents[(int)*letters];
    return shape;
}

static void pick_extents(Builder *b, const Named *named, List shape, int extents[128])
{
    for (int letter = 'a'; letter <= 'z'; letter++)
        extents[letter] = pick(b, 1, 2);
    for (int i = 0; i < shape.count; i++)
        extents[(int)named->result[i]] = shape.at[i];
}

static Made initial(Builder *b, List shape)
{
    return chance(b, 60) ? linalg_fill(b, shape) : make(b, shape);
}

static Made structured(Builder *b, const char *head, Made x, Made y, Made sum)
{
    return emit(b, sum.type, "linalg.%s ins(%s, %s : %s, %s) outs(%s : %s) -> %s", head, x.name,
                y.name, x.type, y.type, sum.name, sum.type, sum.type);
}

static Made contract(Builder *b, List shape)
{
    Product product;
    if (shape.count > 4 || !pick_product(b, shape, 1, &product))
        return (Made){0};
    const int loops = product.extents.count;
    const Made x = make(b, list_select(product.extents, product.loops[0]));
    const Made y = make(b, list_select(product.extents, product.loops[1]));
    const char *head =
        textf(b, "contract indexing_maps = [%s, %s, %s]", map_text(b, loops, product.loops[0]),
              map_text(b, loops, product.loops[1]), map_text(b, loops, list_counting(shape.count)));
    return structured(b, head, x, y, initial(b, shape));
}

Made linalg_product(Builder *b, List shape)
{
    const Named *named = pick_named(b, products, COUNT_OF(products), shape.count);
    if (!named || chance(b, 25))
        return contract(b, shape);
    int extents[128];
    pick_extents(b, named, shape, extents);
    extents['k'] = pick_extent(b);
    const Made x = make(b, shape_of(named->input, extents));
    const Made y = make(b, shape_of(named->second, extents));
    return structured(b, named->names, x, y, initial(b, shape));
}

/* Mostly by a permutation that leads from one named layout to another. */
static Made make_relaid(Builder *b, List shape, bool is_filter)
{
    const int last = shape.count - 1;
    const List ends[] = {{2, {is_filter ? 0 : 1, last}}, {2, {last, is_filter ? 0 : 1}}};
    if (shape.count < 3 || chance(b, 40))
        return make(b, shape);
    const List move = ends[pick(b, 0, 1)];
    List axes = {0};
    for (int axis = 0; axis <= last; axis++)
        if (axis != move.at[0])
            axes.at[axes.count++] = axis;
    return make_by_axes(b, shape, list_insert(axes, move.at[1], move.at[0]));
}

Made linalg_window(Builder *b, List shape)
{
    const Named *named = pick_named(b, windows, COUNT_OF(windows), shape.count);
    if (!named || list_product(shape) > 100)
        return (Made){0};
    int extents[128];
    pick_extents(b, named, shape, extents);
    List strides = {0}, dilations = {0};
    for (const char *axis = "DdzHhyWwx"; *axis; axis += 3) {
        if (!strchr(named->input, axis[0]))
            continue;
        const int stride = strides.at[strides.count++] = pick(b, 1, 2);
        const int dilation = dilations.at[dilations.count++] = pick(b, 1, 2);
        extents[(int)axis[0]] =
            (extents[(int)axis[1]] - 1) * stride + (extents[(int)axis[2]] - 1) * dilation + 1;
    }
    const Made x = make_relaid(b, shape_of(named->input, extents), false);
    const Made y = make_relaid(b, shape_of(named->second, extents), true);
    const char *head = textf(
        b, "%s {dilations = dense<[%s]> : tensor<%dxi64>, strides = dense<[%s]> : tensor<%dxi64>}",
        pick_word(b, named->names), list_text(b, dilations), dilations.count, list_text(b, strides),
        strides.count);
    return structured(b, head, x, y, initial(b, shape));
}

Made linalg_reduce(Builder *b, List shape)
{
    List source = shape, axes = {0};
    for (int place = 0; place <= source.count && source.count < MOST_AXES; place++)
        if (chance(b, 35) || (place == source.count && !axes.count)) {
            source = list_insert(source, place, pick_extent(b));
            axes.at[axes.count++] = place;
        }
    if (!axes.count)
        return (Made){0};
    const Made x = chance(b, 40) ? make_moving(b, source, axes.at[0]) : make(b, source);
    const Made sum = initial(b, shape);
    const char *operands = textf(b, "ins(%s : %s) outs(%s : %s) dimensions = [%s]", x.name, x.type,
                                 sum.name, sum.type, list_text(b, axes));
    if (chance(b, 50))
        return emit(b, sum.type, "linalg.reduce { arith.%s } %s", pick_word(b, "addf|maximumf"),
                    operands);
    const char *n = fresh_name(b);
    return emit(b, sum.type,
                "linalg.reduce %s\n  (%sa: f32, %sb: f32) {\n  %sc = arith.%s %sa, %sb : f32\n"
                "  linalg.yield %sc : f32\n  }",
                operands, n, n, n, pick_word(b, "addf|addf|subf"), n, n, n);
}

Made linalg_softmax(Builder *b, List shape)
{
    if (!shape.count)
        return (Made){0};
    const Made x = make(b, shape);
    return emit(b, x.type, "linalg.softmax dimension(%d) ins(%s : %s) %s -> %s",
                pick(b, 0, shape.count - 1), x.name, x.type, linalg_outs(b, x.type), x.type);
}

static const char *tiling_text(Builder *b, List order, List tiled, List tiles)
{
    const bool is_plain =
        !memcmp(order.at, list_counting(order.count).at, sizeof(int) * order.count);
    return textf(b, "%s inner_dims_pos = [%s] inner_tiles = [%s]",
                 is_plain ? "" : textf(b, " outer_dims_perm = [%s]", list_text(b, order)),
                 list_text(b, tiled), list_text(b, tiles));
}

Made linalg_pack(Builder *b, List shape)
{
    if (shape.count < 2)
        return (Made){0};
    const int count = pick(b, 1, shape.count / 2), rank = shape.count - count;
    List order = pick_axes(b, rank), tiled = pick_axes(b, rank), tiles = {.count = count},
         source = {.count = rank};
    tiled.count = count;
    const bool pads = chance(b, 30);
    for (int i = 0; i < rank; i++)
        source.at[order.at[i]] = shape.at[i];
    for (int i = 0; i < count; i++) {
        tiles.at[i] = shape.at[rank + i];
        source.at[tiled.at[i]] *= tiles.at[i];
        source.at[tiled.at[i]] -= pads ? pick(b, 0, tiles.at[i] - 1) : 0;
    }
    const Made x = make(b, source);
    const char *padding =
        pads ? textf(b, " padding_value(%s : f32)", make_input(b, "7.0", "f32").name) : "";
    const char *type = type_text(b, shape);
    const Made empty = emit(b, type, "tensor.empty() : %s", type);
    return emit(b, type, "linalg.pack %s%s%s into %s : %s -> %s", x.name, padding,
                tiling_text(b, order, tiled, tiles), empty.name, x.type, type);
}

Made linalg_unpack(Builder *b, List shape)
{
    if (!shape.count || shape.count == MOST_AXES)
        return (Made){0};
    List order = pick_axes(b, shape.count), tiled = pick_axes(b, shape.count), outer = shape;
    tiled.count = shape.count > 1 && shape.count < MOST_AXES - 1 ? pick(b, 1, 2) : 1;
    List tiles = list_of(tiled.count, 2);
    for (int i = 0; i < tiled.count; i++)
        outer.at[tiled.at[i]] = (shape.at[tiled.at[i]] + 1) / 2;
    List source = list_select(outer, order), axes = pick_axes(b, shape.count);
    for (int i = 0; i < tiled.count; i++) {
        source.at[source.count++] = 2;
        axes = list_insert(axes, shape.count + pick(b, 0, i), shape.count + i);
    }
    const Made x = chance(b, 50) ? make_by_axes(b, source, axes) : make(b, source);
    const char *type = type_text(b, shape);
    const Made empty = emit(b, type, "tensor.empty() : %s", type);
    return emit(b, type, "linalg.unpack %s%s into %s : %s -> %s", x.name,
                tiling_text(b, order, tiled, tiles), empty.name, x.type, type);
}
