#include "tests/support/specimen_builder.h"

const char *linalg_outs(Builder *b, const char *type)
{
    return textf(b, "outs(%s : %s)", emit(b, type, "tensor.empty() : %s", type).name, type);
}

static Made transpose(Builder *b, Made x, List axes, const char *type)
{
    return emit(b, type, "linalg.transpose ins(%s : %s) %s permutation = [%s]", x.name, x.type,
                linalg_outs(b, type), list_text(b, axes));
}

static Made constant(Builder *b, const char *literal, const char *type)
{
    return vector_cookbook.constant(b, literal, type);
}

static Made named(Builder *b, List shape)
{
    const Made x = make(b, shape);
    if (chance(b, 30))
        return emit(b, x.type, "linalg.%s ins(%s : %s) %s -> %s", pick_word(b, "negf|abs|tanh"),
                    x.name, x.type, textf(b, "outs(%s : %s)", x.name, x.type), x.type);
    const Made y = make(b, shape);
    const char *destination = linalg_outs(b, x.type);
    return emit(b, x.type, "linalg.%s ins(%s, %s : %s, %s) %s -> %s",
                pick_word(b, "add|sub|mul|max"), x.name, y.name, x.type, y.type, destination,
                x.type);
}

static Made generic(Builder *b, List shape)
{
    const bool reduces = shape.count < MOST_AXES && chance(b, 25);
    const List extents = reduces ? list_insert(shape, shape.count, pick_extent(b)) : shape;
    const int loops = extents.count;
    List maps[2] = {list_counting(loops), list_counting(loops)};
    if (chance(b, 40)) {
        maps[1] = pick_axes(b, loops);
        maps[1].count = pick(b, 1, loops);
    }
    const Made x = make(b, list_select(extents, maps[0])),
               y = make(b, list_select(extents, maps[1]));
    const bool reads_outs = reduces || chance(b, 20);
    const char *type = type_text(b, shape), *iterators = "";
    const char *destination =
        reads_outs ? textf(b, "outs(%s : %s)", make(b, shape).name, type) : linalg_outs(b, type);
    for (int i = 0; i < loops; i++)
        iterators = textf(b, "%s%s\"%s\"", iterators, i ? ", " : "",
                          i < shape.count ? "parallel" : "reduction");
    const Made result = emit(b, type,
                             "linalg.generic {indexing_maps = [%s, %s, %s], iterator_types = [%s]} "
                             "ins(%s, %s : %s, %s) %s {",
                             map_text(b, loops, maps[0]), map_text(b, loops, maps[1]),
                             map_text(b, loops, list_counting(shape.count)), iterators, x.name,
                             y.name, x.type, y.type, destination);
    const char *n = result.name;
    buffer_printf(&b->body, "  ^bb0(%sa: f32, %sb: f32, %sc: f32):\n", n, n, n);
    Made value = emit(b, "f32", "arith.subf %sa, %sb : f32", n, n);
    if (reads_outs)
        value = emit(b, "f32", "arith.addf %s, %sc : f32", value.name, n);
    if (chance(b, 15)) {
        const Made index = emit(b, "index", "linalg.index %d : index", pick(b, 0, loops - 1));
        const Made integer = emit(b, "i32", "arith.index_cast %s : index to i32", index.name);
        const Made real = emit(b, "f32", "arith.sitofp %s : i32 to f32", integer.name);
        value = emit(b, "f32", "arith.addf %s, %s : f32", value.name, real.name);
    }
    buffer_printf(&b->body, "  linalg.yield %s : f32\n  } -> %s\n", value.name, type);
    return result;
}

/* A generic that does nothing but reorder axes. */
static Made copy(Builder *b, List shape)
{
    const List axes = pick_axes(b, shape.count);
    const bool in_step = chance(b, 40);
    const Made x = make(b, in_step ? shape : list_select(shape, axes));
    const char *type = type_text(b, shape), *iterators = "", *n = fresh_name(b);
    for (int i = 0; i < shape.count; i++)
        iterators = textf(b, "%s%s\"parallel\"", iterators, i ? ", " : "");
    return emit(
        b, type,
        "linalg.generic {indexing_maps = [%s, %s], iterator_types = [%s]} ins(%s : %s) %s {\n"
        "  ^bb0(%sa: f32, %sb: f32):\n  linalg.yield %sa : f32\n  } -> %s",
        map_text(b, shape.count, axes),
        map_text(b, shape.count, in_step ? axes : list_counting(shape.count)), iterators, x.name,
        x.type, linalg_outs(b, type), n, n, n, type);
}

static Made broadcast(Builder *b, List shape)
{
    List source = {0}, added = {0};
    for (int axis = 0; axis < shape.count; axis++)
        if (source.count && chance(b, 40))
            added.at[added.count++] = axis;
        else
            source.at[source.count++] = shape.at[axis];
    const Made x = make(b, source);
    const char *type = type_text(b, shape);
    return emit(b, type, "linalg.broadcast ins(%s : %s) %s dimensions = [%s]", x.name, x.type,
                linalg_outs(b, type), list_text(b, added));
}

Made linalg_fill(Builder *b, List shape)
{
    const Made value = make_input(b, "1.5", "f32");
    const char *type = type_text(b, shape);
    return emit(b, type, "linalg.fill ins(%s : f32) %s -> %s", value.name, linalg_outs(b, type),
                type);
}

static const Recipe recipes[] = {named,
                                 generic,
                                 generic,
                                 copy,
                                 broadcast,
                                 linalg_fill,
                                 linalg_product,
                                 linalg_window,
                                 linalg_window,
                                 linalg_reduce,
                                 linalg_softmax,
                                 linalg_pack,
                                 linalg_unpack,
                                 tensor_pad,
                                 tensor_concat,
                                 tensor_extract_slice,
                                 tensor_insert_slice,
                                 tensor_collapse,
                                 tensor_expand,
                                 tensor_queries};

const Cookbook linalg_cookbook = {"tensor", 1, transpose, constant, recipes, COUNT_OF(recipes)};
