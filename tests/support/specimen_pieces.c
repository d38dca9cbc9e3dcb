/* The ops of the tensor, vector and memref dialects that take, replace or regroup parts. */
#include "tests/support/specimen_builder.h"

/* Some of the numbers are operands. */
static const char *mixed_text(Builder *b, List numbers, int percent)
{
    const char *text = "";
    for (int i = 0; i < numbers.count; i++) {
        const char *number = textf(b, "%d", numbers.at[i]);
        if (chance(b, percent))
            number = b->cookbook->constant(b, number, "index").name;
        text = textf(b, "%s%s%s", text, i ? ", " : "", number);
    }
    return text;
}

Made tensor_pad(Builder *b, List shape)
{
    List low = shape, high = shape, source = shape;
    for (int i = 0; i < shape.count; i++) {
        low.at[i] = pick(b, 0, shape.at[i] > 1);
        high.at[i] = pick(b, 0, shape.at[i] - low.at[i] > 1);
        source.at[i] -= low.at[i] + high.at[i];
    }
    const Made x = make(b, source), value = make_input(b, "7.0", "f32");
    const char *type = type_text(b, shape), *lows = mixed_text(b, low, 15);
    const char *arguments = "";
    for (int i = 0; i < shape.count; i++)
        arguments = textf(b, "%s%s%s: index", arguments, i ? ", " : "", fresh_name(b));
    return emit(
        b, type,
        "tensor.pad %s low[%s] high[%s] {\n  ^bb0(%s):\n    tensor.yield %s : f32\n  } : %s to %s",
        x.name, lows, list_text(b, high), arguments, value.name, x.type, type);
}

Made tensor_concat(Builder *b, List shape)
{
    const int axis = shape.count ? pick(b, 0, shape.count - 1) : 0;
    if (!shape.count || shape.at[axis] < 2)
        return (Made){0};
    List first = shape, second = shape;
    first.at[axis] = pick(b, 1, shape.at[axis] - 1);
    second.at[axis] -= first.at[axis];
    const Made x = make(b, first), y = make(b, second);
    const char *type = type_text(b, shape);
    return emit(b, type, "tensor.concat dim(%d) %s, %s : (%s, %s) -> %s", axis, x.name, y.name,
                x.type, y.type, type);
}

typedef struct Box {
    List offsets, sizes, strides, whole;
} Box;

/* It may have a unit axis more than the shape. */
static Box box_around(Builder *b, List shape)
{
    if (shape.count < MOST_AXES && chance(b, 35))
        shape = list_insert(shape, pick(b, 0, shape.count), 1);
    Box box = {shape, shape, shape, shape};
    for (int i = 0; i < shape.count; i++) {
        box.offsets.at[i] = pick(b, 0, 1);
        box.strides.at[i] = 1 + chance(b, 20);
        box.whole.at[i] = box.offsets.at[i] + (shape.at[i] - 1) * box.strides.at[i] + 1;
    }
    return box;
}

static const char *box_text(Builder *b, const Box *box, int percent)
{
    return textf(b, "[%s] [%s] [%s]", mixed_text(b, box->offsets, percent),
                 list_text(b, box->sizes), list_text(b, box->strides));
}

Made tensor_extract_slice(Builder *b, List shape)
{
    const Box box = box_around(b, shape);
    const Made x = make(b, box.whole);
    const char *type = type_text(b, shape);
    return emit(b, type, "tensor.extract_slice %s%s : %s to %s", x.name, box_text(b, &box, 20),
                x.type, type);
}

Made tensor_insert_slice(Builder *b, List shape)
{
    Box box = {shape, shape, list_of(shape.count, 1), shape};
    List part = {0};
    for (int i = 0; i < shape.count; i++) {
        box.sizes.at[i] = pick(b, 1, shape.at[i]);
        box.offsets.at[i] = pick(b, 0, shape.at[i] - box.sizes.at[i]);
        if (box.sizes.at[i] > 1 || chance(b, 70))
            part.at[part.count++] = box.sizes.at[i];
    }
    const Made x = make(b, part), whole = make(b, shape);
    return emit(b, whole.type, "tensor.insert_slice %s into %s%s : %s into %s", x.name, whole.name,
                box_text(b, &box, 20), x.type, whole.type);
}

/* A group ends before each of `starts` but the first. */
static const char *groups_text(Builder *b, List starts, int rank)
{
    const char *text = "";
    for (int axis = 0; axis < rank; axis++)
        text = textf(b, "%s%s%d", text,
                     !axis                         ? "["
                     : list_find(starts, axis) < 0 ? ", "
                                                   : "], [",
                     axis);
    return textf(b, "[%s]]", text);
}

Made tensor_collapse(Builder *b, List shape)
{
    List wide = {0}, starts = {0};
    for (int i = 0; i < shape.count; i++) {
        starts.at[starts.count++] = wide.count;
        const int first = shape.at[i] == 4 ? 2 : chance(b, 50) ? 1 : shape.at[i];
        const bool splits =
            wide.count + shape.count - i < MOST_AXES && chance(b, shape.at[i] == 4 ? 90 : 35);
        wide.at[wide.count++] = splits ? first : shape.at[i];
        if (splits)
            wide.at[wide.count++] = shape.at[i] / first;
    }
    if (wide.count == shape.count)
        return (Made){0};
    const Made x = make(b, wide);
    const char *type = type_text(b, shape);
    return emit(b, type, "tensor.collapse_shape %s %s : %s into %s", x.name,
                groups_text(b, starts, wide.count), x.type, type);
}

Made tensor_expand(Builder *b, List shape)
{
    List narrow = {0}, starts = {0};
    for (int i = 0; i < shape.count; i++) {
        if (!i || chance(b, 60)) {
            starts.at[starts.count++] = i;
            narrow.at[narrow.count++] = 1;
        }
        narrow.at[narrow.count - 1] *= shape.at[i];
    }
    if (narrow.count == shape.count)
        return (Made){0};
    const Made x = make(b, narrow);
    const char *type = type_text(b, shape);
    return emit(b, type, "tensor.expand_shape %s %s output_shape [%s] : %s into %s", x.name,
                groups_text(b, starts, shape.count), list_text(b, shape), x.type, type);
}

/* One element and one extent of a transposed tensor, and a transposed tensor.empty. */
Made tensor_queries(Builder *b, List shape)
{
    if (!shape.count)
        return (Made){0};
    const Made x = make_shuffled(b, shape);
    List place = shape;
    for (int i = 0; i < shape.count; i++)
        place.at[i] = pick(b, 0, shape.at[i] - 1);
    Made value =
        emit(b, "f32", "tensor.extract %s[%s] : %s", x.name, mixed_text(b, place, 100), x.type);
    const char *axis = mixed_text(b, list_of(1, pick(b, 0, shape.count - 1)), 100);
    Made extent = emit(b, "index", "tensor.dim %s, %s : %s", x.name, axis, x.type);
    extent = emit(b, "i32", "arith.index_cast %s : index to i32", extent.name);
    extent = emit(b, "f32", "arith.sitofp %s : i32 to f32", extent.name);
    value = emit(b, "f32", "arith.addf %s, %s : f32", value.name, extent.name);
    return emit(b, x.type, "linalg.fill ins(%s : f32) %s -> %s", value.name, linalg_outs(b, x.type),
                x.type);
}

static List pick_position(Builder *b, List shape, int count)
{
    List position = {.count = count};
    for (int i = 0; i < count; i++)
        position.at[i] = pick(b, 0, shape.at[i] - 1);
    return position;
}

Made vector_extract(Builder *b, List shape)
{
    List source = shape;
    for (int added = pick(b, 1, 2); added && source.count < MOST_AXES; added--)
        source = list_insert(source, 0, pick_extent(b));
    const int count = source.count - shape.count;
    if (!count || !shape.count)
        return (Made){0};
    List axes = pick_axes(b, count);
    const List rest = chance(b, 50) ? pick_axes(b, shape.count) : list_counting(shape.count);
    for (int i = 0; i < shape.count; i++)
        axes.at[axes.count++] = count + rest.at[i];
    const Made x = chance(b, 60) ? make_by_axes(b, source, axes) : make(b, source);
    const char *type = type_text(b, shape);
    return emit(b, type, "vector.extract %s[%s] : %s from %s", x.name,
                mixed_text(b, pick_position(b, source, count), 0), type, x.type);
}

Made vector_insert(Builder *b, List shape)
{
    if (!shape.count)
        return (Made){0};
    const int count = chance(b, 60) ? shape.count : pick(b, 1, shape.count);
    List part = {0};
    for (int i = count; i < shape.count; i++)
        part.at[part.count++] = shape.at[i];
    const Made x =
        part.count ? make(b, part) : make_input(b, is_float(b) ? "7.0" : "7", b->element);
    const Made whole = make(b, shape);
    return emit(b, whole.type, "vector.insert %s, %s[%s] : %s into %s", x.name, whole.name,
                mixed_text(b, pick_position(b, shape, count), 0), x.type, whole.type);
}

Made vector_from_elements(Builder *b, List shape)
{
    const char *names = "";
    if (list_product(shape) > 30)
        return (Made){0};
    for (int i = 0; i < list_product(shape); i++)
        names = textf(b, "%s%s%s", names, i ? ", " : "",
                      make_input(b, textf(b, is_float(b) ? "%d.0" : "%d", i), b->element).name);
    const char *type = type_text(b, shape);
    return emit(b, type, "vector.from_elements %s : %s", names, type);
}

typedef struct View {
    Made made;
    List shape, strides;
    int offset;
} View;

static const char *view_type(Builder *b, const View *view)
{
    return any_type_text(b, "memref", view->shape,
                         textf(b, "%s, strided<[%s]%s>", b->element, list_text(b, view->strides),
                               view->offset ? textf(b, ", offset: %d", view->offset) : ""));
}

static View allocate(Builder *b, List shape)
{
    const char *type = any_type_text(b, "memref", shape, b->element);
    View view = {emit(b, type, "memref.alloc() : %s", type), shape, shape, 0};
    for (int i = shape.count, stride = 1; i-- > 0; stride *= shape.at[i])
        view.strides.at[i] = stride;
    return view;
}

static View transposed(Builder *b, View source, List axes)
{
    View view = {
        .shape = list_select(source.shape, axes), list_select(source.strides, axes), source.offset};
    const char *type = view_type(b, &view);
    view.made = emit(b, type, "memref.transpose %s (%s) -> (%s) : %s to %s", source.made.name,
                     items_text(b, "d", list_counting(axes.count)), items_text(b, "d", axes),
                     source.made.type, type);
    return view;
}

static View subview(Builder *b, View source)
{
    View view = source;
    Box box = {source.shape, source.shape, list_of(source.shape.count, 1), source.shape};
    for (int i = 0; i < source.shape.count; i++) {
        box.offsets.at[i] = pick(b, 0, source.shape.at[i] > 2);
        view.shape.at[i] = box.sizes.at[i] -= box.offsets.at[i];
        view.offset += box.offsets.at[i] * source.strides.at[i];
    }
    const char *type = view_type(b, &view);
    view.made = emit(b, type, "memref.subview %s%s : %s to %s", source.made.name,
                     box_text(b, &box, 0), source.made.type, type);
    return view;
}

/* A vector goes through memory and its views, and comes back as a result of its own. */
Made memref_views(Builder *b, List shape)
{
    if (shape.count < 2 || b->open_regions)
        return (Made){0};
    const Made x = make(b, shape);
    const char *start = mixed_text(b, list_of(shape.count, 0), 100);
    View view = allocate(b, shape);
    buffer_printf(&b->body, "  vector.transfer_write %s, %s[%s] : %s, %s\n", x.name, view.made.name,
                  start, x.type, view.made.type);
    for (int steps = pick(b, 2, 3); steps; steps--)
        view = chance(b, 30) ? subview(b, view) : transposed(b, view, pick_axes(b, shape.count));
    if (chance(b, 30)) {
        const char *axis = mixed_text(b, list_of(1, pick(b, 0, shape.count - 1)), 100);
        const Made extent =
            emit(b, "index", "memref.dim %s, %s : %s", view.made.name, axis, view.made.type);
        const Made number = emit(b, "i32", "arith.index_cast %s : index to i32", extent.name);
        keep(b,
             emit(b, "vector<2xi32>", "vector.broadcast %s : i32 to vector<2xi32>", number.name));
    }
    const View copy = allocate(b, view.shape);
    buffer_printf(&b->body, "  memref.copy %s, %s : %s to %s\n", view.made.name, copy.made.name,
                  view.made.type, copy.made.type);
    const char *type = type_text(b, copy.shape);
    const Made padding = b->cookbook->constant(b, is_float(b) ? "7.0" : "7", b->element);
    keep(b, emit(b, type, "vector.transfer_read %s[%s], %s : %s, %s", copy.made.name, start,
                 padding.name, copy.made.type, type));
    return (Made){0};
}

Made make_moving(Builder *b, List shape, int axis)
{
    const int from = pick(b, 0, shape.count - 1);
    List axes = {0};
    for (int i = 0; i < shape.count; i++)
        if (i != from)
            axes.at[axes.count++] = i;
    return make_by_axes(b, shape, list_insert(axes, axis, from));
}
