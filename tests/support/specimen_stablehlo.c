#include "tests/support/specimen_builder.h"

/* "stablehlo.NAME %x, ATTRIBUTES : (X) -> RESULT" */
static Made unary(Builder *b, const char *name, Made x, const char *attributes, const char *type)
{
    return emit(b, type, "stablehlo.%s %s%s : (%s) -> %s", name, x.name, attributes, x.type, type);
}

static const char *dims(Builder *b, List axes)
{
    return textf(b, ", dims = [%s]", list_text(b, axes));
}

static Made transpose(Builder *b, Made x, List axes, const char *type)
{
    if (chance(b, 85))
        return unary(b, "transpose", x, dims(b, axes), type);
    return emit(b, type, "\"stablehlo.transpose\"(%s) <{permutation = %s}> : (%s) -> %s", x.name,
                array_text(b, axes), x.type, type);
}

static Made constant(Builder *b, const char *literal, const char *type)
{
    return emit(b, type, "stablehlo.constant dense<%s> : %s", literal, type);
}

static Made scalar(Builder *b)
{
    return make_input(b, literal_text(b, (List){0}), type_text(b, (List){0}));
}

static Made elementwise(Builder *b, List shape)
{
    const Made x = make(b, shape);
    if (chance(b, 25))
        return unary(
            b, pick_word(b, is_float(b) ? "tanh|negate|abs|sine|logistic" : "not|negate|sign"), x,
            "", x.type);
    if (chance(b, 15)) {
        const Made low = scalar(b), high = scalar(b);
        return emit(b, x.type, "stablehlo.clamp %s, %s, %s : (%s, %s, %s) -> %s", low.name, x.name,
                    high.name, low.type, x.type, high.type, x.type);
    }
    const Made y = make(b, shape);
    return emit(
        b, x.type, "stablehlo.%s %s, %s : %s",
        pick_word(b, is_float(b) ? "add|subtract|multiply|maximum" : "subtract|xor|minimum|divide"),
        x.name, y.name, x.type);
}

static Made choose(Builder *b, List shape)
{
    const Made x = make(b, shape), y = make(b, shape);
    const char *flags = any_type_text(b, "tensor", shape, "i1");
    const Made flag = chance(b, 50)
                          ? make_of(b, chance(b, 70) ? shape : (List){0}, "i1")
                          : emit(b, flags, "stablehlo.compare %s, %s, %s : (%s, %s) -> %s",
                                 pick_word(b, "LT|GE|NE"), x.name, y.name, x.type, y.type, flags);
    return emit(b, x.type, "stablehlo.select %s, %s, %s : %s, %s", flag.name, x.name, y.name,
                flag.type, x.type);
}

static Made convert(Builder *b, List shape)
{
    const Made x = make_of(b, shape, pick_word(b, "i8|f16|i1"));
    return unary(b, "convert", x, "", type_text(b, shape));
}

static Made slice(Builder *b, List shape)
{
    List source = shape;
    const char *ranges = "";
    for (int i = 0; i < shape.count; i++) {
        const int start = pick(b, 0, 1), stride = chance(b, 25) ? 2 : 1;
        const int limit = start + (shape.at[i] - 1) * stride + 1;
        source.at[i] = limit + chance(b, 50) * !start;
        ranges = textf(b, "%s%s%d:%d:%d", ranges, i ? ", " : "", start, limit, stride);
    }
    const Made x = make(b, source);
    return unary(b, "slice", x, textf(b, " [%s]", ranges), type_text(b, shape));
}

/* ", %i, %j" as the name, and their types likewise. */
static Made start_indices(Builder *b, int count)
{
    Made all = {"", ""};
    for (int i = 0; i < count; i++) {
        const Made index = make_input(b, textf(b, "%d", pick(b, -1, 3)), "tensor<i32>");
        all =
            (Made){textf(b, "%s, %s", all.name, index.name), textf(b, "%s, tensor<i32>", all.type)};
    }
    return all;
}

static Made dynamic_slice(Builder *b, List shape)
{
    if (shape.count == 0)
        return (Made){0};
    List source = shape;
    for (int i = 0; i < shape.count; i++)
        source.at[i] += chance(b, 70);
    const Made x = make(b, source), start = start_indices(b, shape.count);
    const char *type = type_text(b, shape);
    return emit(b, type, "stablehlo.dynamic_slice %s%s, sizes = [%s] : (%s%s) -> %s", x.name,
                start.name, list_text(b, shape), x.type, start.type, type);
}

static Made dynamic_update_slice(Builder *b, List shape)
{
    List part = shape;
    for (int i = 0; i < shape.count; i++)
        part.at[i] = pick(b, 1, shape.at[i]);
    const Made x = make(b, shape), update = make(b, part), start = start_indices(b, shape.count);
    return emit(b, x.type, "stablehlo.dynamic_update_slice %s, %s%s : (%s, %s%s) -> %s", x.name,
                update.name, start.name, x.type, update.type, start.type, x.type);
}

static Made pad(Builder *b, List shape)
{
    List source = shape, low = shape, high = shape, interior = shape;
    for (int i = 0; i < shape.count; i++) {
        source.at[i] = pick_extent(b);
        interior.at[i] = chance(b, 25);
        low.at[i] = pick(b, -1, 1);
        high.at[i] = shape.at[i] - low.at[i] - source.at[i] - (source.at[i] - 1) * interior.at[i];
    }
    const Made x = make(b, source), value = scalar(b);
    const char *type = type_text(b, shape);
    return emit(b, type,
                "stablehlo.pad %s, %s, low = [%s], high = [%s], interior = [%s] : (%s, %s) -> %s",
                x.name, value.name, list_text(b, low), list_text(b, high), list_text(b, interior),
                x.type, value.type, type);
}

static Made concatenate(Builder *b, List shape)
{
    const int axis = shape.count ? pick(b, 0, shape.count - 1) : 0;
    if (shape.at[axis] < 2)
        return (Made){0};
    List first = shape, second = shape;
    first.at[axis] = pick(b, 1, shape.at[axis] - 1);
    second.at[axis] -= first.at[axis];
    const Made x = make(b, first), y = make(b, second);
    const char *type = type_text(b, shape);
    return emit(b, type, "stablehlo.concatenate %s, %s, dim = %d : (%s, %s) -> %s", x.name, y.name,
                axis, x.type, y.type, type);
}

static Made reverse(Builder *b, List shape)
{
    List axes = pick_axes(b, shape.count);
    axes.count = pick(b, shape.count > 0, shape.count);
    const Made x = make(b, shape);
    return unary(b, "reverse", x, dims(b, axes), x.type);
}

static Made reduce(Builder *b, List shape)
{
    const int rank = shape.count + pick(b, 1, 2);
    if (rank > MOST_AXES)
        return (Made){0};
    List axes = pick_axes(b, rank), source = shape;
    axes.count = rank - shape.count;
    for (int axis = 0; axis < rank; axis++)
        if (list_find(axes, axis) >= 0)
            source = list_insert(source, axis, pick_extent(b));
    const char *type = type_text(b, shape), *one = type_text(b, (List){0});
    const Made x = make(b, source), zero = constant(b, is_float(b) ? "0.0" : "0", one);
    if (chance(b, 70))
        return emit(b, type,
                    "stablehlo.reduce(%s init: %s) applies stablehlo.%s across dimensions = [%s] : "
                    "(%s, %s) -> %s",
                    x.name, zero.name, pick_word(b, "add|maximum"), list_text(b, axes), x.type, one,
                    type);
    const Made y = make(b, source);
    const char *n = fresh_name(b);
    buffer_printf(
        &b->body,
        "  %s:2 = stablehlo.reduce(%s init: %s), (%s init: %s) across dimensions = [%s] : "
        "(%s, %s, %s, %s) -> (%s, %s)\n",
        n, x.name, zero.name, y.name, zero.name, list_text(b, axes), x.type, y.type, one, one, type,
        type);
    buffer_printf(&b->body, "  reducer(%sa: %s, %sb: %s) (%sc: %s, %sd: %s) {\n", n, one, n, one, n,
                  one, n, one);
    const Made sum = emit(b, one, "stablehlo.add %sa, %sb : %s", n, n, one);
    const Made least = emit(b, one, "stablehlo.minimum %sc, %sd : %s", n, n, one);
    buffer_printf(&b->body, "  stablehlo.return %s, %s : %s, %s\n  }\n", sum.name, least.name, one,
                  one);
    keep(b, (Made){textf(b, "%s#1", n), type});
    return (Made){textf(b, "%s#0", n), type};
}

static Made reshape(Builder *b, List shape)
{
    const Made x = make(b, regrouped(b, shape));
    return unary(b, "reshape", x, "", type_text(b, shape));
}

static Made broadcast(Builder *b, List shape)
{
    List axes = pick_axes(b, shape.count);
    axes.count = pick(b, 0, shape.count);
    List source = list_select(shape, axes);
    for (int i = 0; i < source.count; i++)
        source.at[i] = chance(b, 12) ? 1 : source.at[i];
    const Made x = make(b, source);
    return unary(b, "broadcast_in_dim", x, dims(b, axes), type_text(b, shape));
}

static Made iota(Builder *b, List shape)
{
    const char *type = type_text(b, shape);
    return shape.count
               ? emit(b, type, "stablehlo.iota dim = %d : %s", pick(b, 0, shape.count - 1), type)
               : (Made){0};
}

static Made batch_norm(Builder *b, List shape)
{
    if (shape.count == 0 || !is_float(b))
        return (Made){0};
    const int axis = pick(b, 0, shape.count - 1), form = pick(b, 0, 2);
    const List features = list_of(1, shape.at[axis]);
    const Made x = make(b, shape), scale = make_of(b, features, "f32"),
               mean = make_of(b, features, "f32");
    const Made variance = unary(b, "exponential", scale, "", scale.type);
    const char *n = fresh_name(b), *f = scale.type;
    const char *attributes = textf(b, "<{epsilon = 1.0e-1 : f32, feature_index = %d : i64}>", axis);
    if (form == 0)
        return emit(b, x.type,
                    "\"stablehlo.batch_norm_inference\"(%s, %s, %s, %s, %s) %s : (%s, %s, %s, %s, "
                    "%s) -> %s",
                    x.name, scale.name, variance.name, mean.name, variance.name, attributes, x.type,
                    f, f, f, f, x.type);
    const Made gradient = form == 1 ? x : make(b, shape);
    buffer_printf(
        &b->body,
        "  %s:3 = \"stablehlo.batch_norm_%s\"(%s, %s, %s%s) %s : (%s, %s, %s%s) -> (%s, %s, %s)\n",
        n, form == 1 ? "training" : "grad", x.name, scale.name, mean.name,
        form == 1 ? "" : textf(b, ", %s, %s", variance.name, gradient.name), attributes, x.type, f,
        f, form == 1 ? "" : textf(b, ", %s, %s", f, x.type), x.type, f, f);
    keep(b, (Made){textf(b, "%s#%d", n, pick(b, 1, 2)), f});
    return (Made){textf(b, "%s#0", n), x.type};
}

/* What a region makes of `x`: an elementwise op, often between two transposes. */
static Made process(Builder *b, Made x, List shape)
{
    const size_t mark = region_open(b);
    List axes = b->usual_axes[shape.count], back = axes;
    for (int i = 0; i < axes.count; i++)
        back.at[axes.at[i]] = i;
    const bool turns = chance(b, 60);
    const List inner = turns ? list_select(shape, back) : shape;
    x = turns ? transpose(b, x, back, type_text(b, inner)) : x;
    const Made other = make_of(b, inner, b->element);
    x = emit(b, x.type, "stablehlo.subtract %s, %s : %s", other.name, x.name, x.type);
    x = turns ? transpose(b, x, axes, type_text(b, shape)) : x;
    region_close(b, mark);
    return x;
}

static Made loop(Builder *b, List shape)
{
    const char *count = "tensor<i32>";
    const Made x = make(b, shape), start = constant(b, "0", count), one = constant(b, "1", count);
    const Made limit = constant(b, "3", count);
    const char *n = fresh_name(b);
    buffer_printf(&b->body, "  %s:2 = stablehlo.while(%si = %s, %sx = %s) : %s, %s\n  cond {\n", n,
                  n, start.name, n, x.name, count, x.type);
    const Made goes_on = emit(b, "", "stablehlo.compare LT, %si, %s : (%s, %s) -> tensor<i1>", n,
                              limit.name, count, count);
    buffer_printf(&b->body, "  stablehlo.return %s : tensor<i1>\n  } do {\n", goes_on.name);
    const Made next = emit(b, count, "stablehlo.add %si, %s : %s", n, one.name, count);
    const Made y = process(b, (Made){textf(b, "%sx", n), x.type}, shape);
    buffer_printf(&b->body, "  stablehlo.return %s, %s : %s, %s\n  }\n", next.name, y.name, count,
                  y.type);
    return (Made){textf(b, "%s#1", n), x.type};
}

static Made branch(Builder *b, List shape)
{
    const Made x = make(b, shape), flag = make_of(b, (List){0}, "i1");
    const Made result = emit(b, x.type, "\"stablehlo.if\"(%s) ({", flag.name);
    for (int side = 0; side < 2; side++) {
        const Made y = process(b, x, shape);
        buffer_printf(&b->body, "  stablehlo.return %s : %s\n  }%s", y.name, y.type,
                      side ? "" : ", {\n");
    }
    buffer_printf(&b->body, ") : (tensor<i1>) -> %s\n", x.type);
    return result;
}

static Made dot(Builder *b, List shape)
{
    const int batch = pick(b, 0, shape.count), split = pick(b, batch, shape.count),
              summed = pick(b, 0, 2);
    List extents = shape, loops[2] = {0};
    for (int i = 0; i < summed; i++)
        extents.at[extents.count++] = pick_extent(b);
    for (int i = batch; i < shape.count; i++)
        loops[i >= split] = list_insert(loops[i >= split], loops[i >= split].count, i);
    List batching[2] = {0}, contracting[2] = {0};
    for (int side = 0; side < 2; side++) {
        if (loops[side].count + batch + summed > MOST_AXES)
            return (Made){0};
        for (int i = 0; i < extents.count; i++)
            if (i < batch || i >= shape.count)
                loops[side] = list_insert(loops[side], pick(b, 0, loops[side].count), i);
        for (int i = 0; i < extents.count; i++) {
            List *axes = i < batch ? &batching[side] : &contracting[side];
            if (i < batch || i >= shape.count)
                axes->at[axes->count++] = list_find(loops[side], i);
        }
    }
    const Made x = make(b, list_select(extents, loops[0])),
               y = make(b, list_select(extents, loops[1]));
    const char *type = type_text(b, shape);
    return emit(
        b, type,
        "stablehlo.dot_general %s, %s, batching_dims = [%s] x [%s], contracting_dims = [%s] "
        "x [%s], precision = [DEFAULT, HIGHEST] : (%s, %s) -> %s",
        x.name, y.name, list_text(b, batching[0]), list_text(b, batching[1]),
        list_text(b, contracting[0]), list_text(b, contracting[1]), x.type, y.type, type);
}

static const char *letters(Builder *b, List loops)
{
    char text[COUNT_OF(loops.at) + 1] = {0};
    for (int i = 0; i < loops.count; i++)
        text[i] = (char)('a' + loops.at[i]);
    return textf(b, "%s", text);
}

static Made einsum(Builder *b, List shape)
{
    Product product;
    if (!pick_product(b, shape, 0, &product))
        return (Made){0};
    const char *type = type_text(b, shape), *output = letters(b, list_counting(shape.count));
    if (product.extents.count <= MOST_AXES && chance(b, 25)) {
        const List loops = pick_axes(b, product.extents.count);
        const Made x = make(b, list_select(product.extents, loops));
        return unary(b, "unary_einsum", x,
                     textf(b, ", config = \"%s->%s\"", letters(b, loops), output), type);
    }
    const Made x = make(b, list_select(product.extents, product.loops[0]));
    const Made y = make(b, list_select(product.extents, product.loops[1]));
    return emit(b, type, "stablehlo.einsum %s, %s, config = \"%s,%s->%s\" : (%s, %s) -> %s", x.name,
                y.name, letters(b, product.loops[0]), letters(b, product.loops[1]), output, x.type,
                y.type, type);
}

static Made call(Builder *b, List shape)
{
    const Made x = make(b, shape);
    const char *callee = textf(b, "@%s_%d", b->function, b->names);
    buffer_printf(&b->callees,
                  "func.func private %s(%%x: %s) -> %s {\n  %%v0 = stablehlo.abs %%x : %s\n"
                  "  %%v1 = stablehlo.add %%x, %%v0 : %s\n  return %%v1 : %s\n}\n",
                  callee, x.type, x.type, x.type, x.type, x.type);
    return emit(b, x.type, "func.call %s(%s) : (%s) -> %s", callee, x.name, x.type, x.type);
}

static const Recipe recipes[] = {
    elementwise,
    choose,
    convert,
    slice,
    dynamic_slice,
    dynamic_update_slice,
    pad,
    concatenate,
    reverse,
    reduce,
    stablehlo_reduce_window,
    stablehlo_gather,
    stablehlo_scatter,
    stablehlo_sort,
    stablehlo_select_and_scatter,
    reshape,
    broadcast,
    iota,
    batch_norm,
    loop,
    branch,
    dot,
    einsum,
    call,
    stablehlo_convolution,
    stablehlo_convolution,
    dot,
};

const Cookbook stablehlo_cookbook = {"tensor", 0, transpose, constant, recipes, COUNT_OF(recipes)};
