/* StableHLO's ops that go by indices or by comparisons. */
#include "tests/support/specimen_builder.h"

/* How the axes of a whole tensor and of its windows answer to one another. */
typedef struct Picking {
    List whole, windows, indices; /* shapes */
    List sizes, window_axes, collapsed, batching, index_batching, index_map;
} Picking;

static void add(List *list, int value)
{
    list->at[list->count++] = value;
}

/* `shape` is that of the windows if `of_windows`, and else of the whole. Each axis is taken
 * whole, taken in part, picked from, or shared with the indices. */
static Picking pick_picking(Builder *b, List shape, bool of_windows)
{
    Picking p = {0};
    for (int axis = 0; axis < shape.count; axis++) {
        const int extent = shape.at[axis], sort = pick(b, 0, 5);
        const bool is_picked = sort < 2, is_shared = sort == 2, is_part = sort == 3;
        const int other = is_picked    ? pick_extent(b)
                          : !is_part   ? extent
                          : of_windows ? extent + 1
                                       : pick(b, 1, extent);
        add(&p.whole, of_windows ? other : extent);
        add(&p.windows, of_windows ? extent : other);
        add(&p.sizes, is_picked || is_shared ? 1 : p.windows.at[axis]);
        add(is_picked ? &p.collapsed : is_shared ? &p.batching : &p.window_axes, axis);
        if (is_shared)
            add(&p.index_batching, p.indices.count);
        if (is_picked || is_shared)
            add(&p.indices, p.windows.at[axis]);
        if (is_picked || (is_part && of_windows))
            p.index_map = list_insert(p.index_map, pick(b, 0, p.index_map.count), axis);
    }
    add(&p.indices, p.index_map.count);
    return p;
}

/* Some lie outside, where a gather clamps and a scatter drops. */
static Made indices(Builder *b, const Picking *p)
{
    Buffer hex = {0};
    for (int i = 0; i < list_product(p->indices); i++)
        buffer_printf(&hex, "%02X000000", pick(b, 0, 3));
    const Made made = b->cookbook->constant(b, textf(b, "\"0x%s\"", buffer_text(&hex)),
                                            any_type_text(b, "tensor", p->indices, "i32"));
    buffer_free(&hex);
    return made;
}

static const char *dimension_numbers(Builder *b, const Picking *p, const char *const names[5])
{
    const List *lists[] = {&p->window_axes, &p->collapsed, &p->batching, &p->index_batching,
                           &p->index_map};
    const char *text = "";
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (lists[i]->count)
            text = textf(b, "%s%s = [%s], ", text, names[i], list_text(b, *lists[i]));
    return textf(b, "%sindex_vector_dim = %d", text, p->indices.count - 1);
}

/* A region of two arguments. */
static void write_body(Builder *b, const char *name, const char *op)
{
    const char *one = type_text(b, (List){0});
    const bool compares = op[0] >= 'A' && op[0] <= 'Z';
    buffer_printf(&b->body, "  ^bb0(%sa: %s, %sb: %s):\n", name, one, name, one);
    const Made made =
        compares ? emit(b, "tensor<i1>", "stablehlo.compare %s, %sa, %sb : (%s, %s) -> tensor<i1>",
                        op, name, name, one, one)
                 : emit(b, one, "stablehlo.%s %sa, %sb : %s", op, name, name, one);
    buffer_printf(&b->body, "  stablehlo.return %s : %s\n", made.name, made.type);
}

Made stablehlo_gather(Builder *b, List shape)
{
    static const char *const names[] = {"offset_dims", "collapsed_slice_dims",
                                        "operand_batching_dims", "start_indices_batching_dims",
                                        "start_index_map"};
    Picking p = pick_picking(b, shape, true);
    if (!p.index_map.count || shape.count >= MOST_AXES)
        return (Made){0};
    /* An axis that is picked from by one index, and so has no counterpart in the result. */
    if (chance(b, 30)) {
        add(&p.collapsed, p.whole.count);
        add(&p.index_map, p.whole.count);
        add(&p.whole, pick_extent(b));
        add(&p.sizes, 1);
        p.indices.at[p.indices.count - 1]++;
    }
    const Made x = make(b, p.whole), at = indices(b, &p);
    const char *type = type_text(b, shape);
    return emit(b, type,
                "\"stablehlo.gather\"(%s, %s) <{dimension_numbers = #stablehlo.gather<%s>, "
                "slice_sizes = %s}> : (%s, %s) -> %s",
                x.name, at.name, dimension_numbers(b, &p, names), array_text(b, p.sizes), x.type,
                at.type, type);
}

Made stablehlo_scatter(Builder *b, List shape)
{
    static const char *const names[] = {"update_window_dims", "inserted_window_dims",
                                        "input_batching_dims", "scatter_indices_batching_dims",
                                        "scatter_dims_to_operand_dims"};
    const Picking p = pick_picking(b, shape, false);
    if (!p.index_map.count || shape.count >= MOST_AXES)
        return (Made){0};
    const Made x = make(b, shape), updates = make(b, p.windows), at = indices(b, &p);
    const Made result = emit(b, x.type,
                             "\"stablehlo.scatter\"(%s, %s, %s) <{scatter_dimension_numbers = "
                             "#stablehlo.scatter<%s>}> ({",
                             x.name, at.name, updates.name, dimension_numbers(b, &p, names));
    write_body(b, result.name, pick_word(b, "add|maximum"));
    buffer_printf(&b->body, "  }) : (%s, %s, %s) -> %s\n", x.type, at.type, updates.type, x.type);
    return result;
}

Made stablehlo_sort(Builder *b, List shape)
{
    if (!shape.count)
        return (Made){0};
    const Made x = make(b, shape);
    const char *axis =
        chance(b, 20) ? ""
                      : textf(b, "dimension = %d : i64, ", pick(b, -shape.count, shape.count - 1));
    const Made result =
        emit(b, x.type, "\"stablehlo.sort\"(%s) <{%sis_stable = true}> ({", x.name, axis);
    write_body(b, result.name, pick_word(b, "LT|GT"));
    buffer_printf(&b->body, "  }) : (%s) -> %s\n", x.type, x.type);
    return result;
}

Made stablehlo_select_and_scatter(Builder *b, List shape)
{
    if (!shape.count || shape.count > 4)
        return (Made){0};
    List sizes = {0}, strides = {0}, places = {0};
    const char *padding = "";
    for (int axis = 0; axis < shape.count; axis++) {
        const int size = chance(b, 50) && shape.at[axis] > 1 ? 2 : 1, low = pick(b, 0, size - 1);
        add(&sizes, size);
        add(&strides, pick(b, 1, size));
        add(&places, (shape.at[axis] + low - size) / strides.at[axis] + 1);
        padding = textf(b, "%s%s[%d, 0]", padding, axis ? ", " : "", low);
    }
    const Made x = make(b, shape), some = make(b, places);
    /* A splat here would often leave a result that no input moves, and so nothing to check. */
    const Made input = make_input(b, literal_text(b, places), some.type);
    const Made source =
        emit(b, some.type, "stablehlo.add %s, %s : %s", some.name, input.name, some.type);
    const Made zero = b->cookbook->constant(b, is_float(b) ? "0.0" : "0", type_text(b, (List){0}));
    const Made result =
        emit(b, x.type,
             "\"stablehlo.select_and_scatter\"(%s, %s, %s) <{padding = dense<[%s]> : "
             "tensor<%dx2xi64>, window_dimensions = %s, window_strides = %s}> ({",
             x.name, source.name, zero.name, padding, shape.count, array_text(b, sizes),
             array_text(b, strides));
    write_body(b, result.name, "GE");
    buffer_add_text(&b->body, "  }, {\n");
    write_body(b, result.name, "add");
    buffer_printf(&b->body, "  }) : (%s, %s, %s) -> %s\n", x.type, source.type, zero.type, x.type);
    return result;
}
