#include "tests/support/specimen_builder.h"

static Made cast(Builder *b, const char *name, Made x, const char *type)
{
    return emit(b, type, "%s %s : %s to %s", name, x.name, x.type, type);
}

static Made transpose(Builder *b, Made x, List axes, const char *type)
{
    return emit(b, type, "vector.transpose %s, [%s] : %s to %s", x.name, list_text(b, axes), x.type,
                type);
}

static Made constant(Builder *b, const char *literal, const char *type)
{
    return emit(b, type,
                strchr(type, '<') ? "arith.constant dense<%s> : %s" : "arith.constant %s : %s",
                literal, type);
}

static Made combine(Builder *b, const char *names, List shape)
{
    const Made x = make(b, shape), y = make(b, shape);
    return emit(b, x.type, "arith.%s%c %s, %s : %s", pick_word(b, names), b->element[0], x.name,
                y.name, x.type);
}

static Made elementwise(Builder *b, List shape)
{
    return combine(b, "add|sub|mul", shape);
}

/* An index up to each of the limits. */
static const char *indices(Builder *b, List limits)
{
    const char *names = "";
    for (int i = 0; i < limits.count; i++) {
        const Made index = make_input(b, textf(b, "%d", pick(b, 0, limits.at[i])), "index");
        names = textf(b, "%s%s%s", names, i ? ", " : "", index.name);
    }
    return names;
}

static Made mask(Builder *b, List shape)
{
    const char *type = any_type_text(b, "vector", shape, "i1");
    if (chance(b, 50))
        return emit(b, type, "vector.create_mask %s : %s", indices(b, shape), type);
    for (int i = 0; i < shape.count; i++)
        shape.at[i] = pick(b, 1, shape.at[i]);
    return emit(b, type, "vector.constant_mask [%s] : %s", list_text(b, shape), type);
}

static Made choose(Builder *b, List shape)
{
    const List back = pick_axes(b, shape.count);
    List axes = back;
    for (int i = 0; i < back.count; i++)
        axes.at[back.at[i]] = i;
    const Made source = mask(b, list_select(shape, back));
    const Made flags = transpose(b, source, axes, any_type_text(b, "vector", shape, "i1"));
    const Made x = make(b, shape), y = make(b, shape);
    return emit(b, x.type, "arith.select %s, %s, %s : %s, %s", flags.name, x.name, y.name,
                flags.type, x.type);
}

static Made broadcast_of(Builder *b, List shape, const char *element)
{
    List source = {0};
    for (int i = pick(b, 0, shape.count); i < shape.count; i++)
        source.at[source.count++] = chance(b, 25) ? 1 : shape.at[i];
    const Made x = source.count ? make_of(b, source, element)
                                : make_input(b, is_float(b) ? "0.5" : "3", element);
    return cast(b, "vector.broadcast", x, any_type_text(b, "vector", shape, element));
}

static Made broadcast(Builder *b, List shape)
{
    return broadcast_of(b, shape, b->element);
}

static Made widen(Builder *b, List shape)
{
    const char *narrow = is_float(b) ? "f16" : "i8";
    const Made x = chance(b, 50) ? broadcast_of(b, shape, narrow) : make_of(b, shape, narrow);
    return cast(b, is_float(b) ? "arith.extf" : "arith.extsi", x, type_text(b, shape));
}

static Made shape_cast(Builder *b, List shape)
{
    const Made x = make(b, regrouped(b, shape));
    return cast(b, "vector.shape_cast", x, type_text(b, shape));
}

/* Every element of it is then replaced. */
static Made poison(Builder *b, List shape)
{
    const char *type = type_text(b, shape);
    const List axes = list_counting(shape.count);
    if (!shape.count)
        return (Made){0};
    const Made base = transpose(b, emit(b, type, "ub.poison : %s", type), axes, type);
    const Made x = make(b, shape);
    return emit(b, type, "vector.insert %s, %s[] : %s into %s", x.name, base.name, type, type);
}

static Made factor(Builder *b, List shape)
{
    return chance(b, 25) ? broadcast(b, shape) : make(b, shape);
}

static Made contract(Builder *b, List shape)
{
    Product product;
    if (shape.count > 4 || !pick_product(b, shape, 1, &product))
        return (Made){0};
    const int loops = product.extents.count;
    const Made x = factor(b, list_select(product.extents, product.loops[0]));
    const Made y = factor(b, list_select(product.extents, product.loops[1]));
    const Made sum = make(b, shape);
    const char *iterators = "";
    for (int i = 0; i < loops; i++)
        iterators = textf(b, "%s%s\"%s\"", iterators, i ? ", " : "",
                          i < shape.count ? "parallel" : "reduction");
    const char *op =
        textf(b,
              "vector.contract {indexing_maps = [%s, %s, %s], iterator_types = [%s], "
              "kind = #vector.kind<add>} %s, %s, %s : %s, %s into %s",
              map_text(b, loops, product.loops[0]), map_text(b, loops, product.loops[1]),
              map_text(b, loops, list_counting(shape.count)), iterators, x.name, y.name, sum.name,
              x.type, y.type, sum.type);
    if (chance(b, 85))
        return emit(b, sum.type, "%s", op);
    const Made flags = mask(b, product.extents);
    return emit(b, sum.type, "vector.mask %s { %s } : %s -> %s", flags.name, op, flags.type,
                sum.type);
}

static Made multi_reduction(Builder *b, List shape)
{
    if (shape.count == MOST_AXES)
        return (Made){0};
    const int axis = pick(b, 0, shape.count);
    const List source = list_insert(shape, axis, pick_extent(b));
    const Made x = chance(b, 40) ? make_moving(b, source, axis) : combine(b, "mul|mul|sub", source);
    const Made sum = make(b, shape);
    return emit(b, sum.type, "vector.multi_reduction <%s>, %s, %s [%d] : %s to %s",
                chance(b, 75) ? "add"
                : is_float(b) ? "maximumf"
                              : "maxsi",
                x.name, sum.name, axis, x.type, sum.type);
}

/* A tensor, and the part of a transfer that says where in it a vector of `shape` lies. */
typedef struct Place {
    Made tensor;
    List extents;
    const char *indices, *mask, *attributes;
} Place;

static Place pick_place(Builder *b, List shape, bool reads)
{
    const int rank = shape.count + (shape.count < MOST_AXES && chance(b, 30));
    List axes = pick_axes(b, rank), masked = {0};
    axes.count = shape.count;
    Place place = {.extents = list_of(rank, 2), .mask = ""};
    const char *in_bounds = "";
    for (int i = 0; i < shape.count; i++) {
        const bool repeats = reads && i > 0 && chance(b, 12), fits = repeats || chance(b, 60);
        place.extents.at[axes.at[i]] = fits ? shape.at[i] + 1 : pick(b, 2, 3);
        axes.at[i] = repeats ? -1 : axes.at[i];
        in_bounds = textf(b, "%s%s%s", in_bounds, i ? ", " : "", fits ? "true" : "false");
    }
    for (int axis = 0; axis < rank; axis++)
        if (list_find(axes, axis) >= 0)
            masked.at[masked.count++] = shape.at[list_find(axes, axis)];
    place.tensor = make_input(b, literal_text(b, place.extents),
                              any_type_text(b, "tensor", place.extents, b->element));
    place.indices = indices(b, list_of(rank, 1));
    if (chance(b, 25))
        place.mask = textf(b, ", %s", mask(b, masked).name);
    place.attributes =
        textf(b, "{in_bounds = [%s], permutation_map = %s}", in_bounds, map_text(b, rank, axes));
    return place;
}

static Made transfer_read(Builder *b, List shape)
{
    const Place place = pick_place(b, shape, true);
    const Made padding = constant(b, is_float(b) ? "7.0" : "7", b->element);
    const char *type = type_text(b, shape);
    return emit(b, type, "vector.transfer_read %s[%s], %s%s %s : %s, %s", place.tensor.name,
                place.indices, padding.name, place.mask, place.attributes, place.tensor.type, type);
}

/* The tensor that is written is a result of its own. */
static Made transfer_write(Builder *b, List shape)
{
    const Made x = make(b, shape);
    const Place place = pick_place(b, shape, false);
    keep(b, emit(b, place.tensor.type, "vector.transfer_write %s, %s[%s]%s %s : %s, %s", x.name,
                 place.tensor.name, place.indices, place.mask, place.attributes, x.type,
                 place.tensor.type));
    return (Made){0};
}

static const Recipe recipes[] = {
    elementwise,          choose,         broadcast,      widen,
    shape_cast,           contract,       contract,       multi_reduction,
    transfer_read,        transfer_write, vector_extract, vector_insert,
    vector_from_elements, poison,         memref_views};

const Cookbook vector_cookbook = {"vector", 1, transpose, constant, recipes, COUNT_OF(recipes)};
