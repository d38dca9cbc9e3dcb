#include "tests/support/specimen_builder.h"

/* `more` holds further operands and their types, each after a comma. */
static Made apply(Builder *b, const char *name, Made x, Made more, const char *attributes,
                  const char *type)
{
    return emit(b, type, "tosa.%s %s%s %s : (%s%s) -> %s", name, x.name, more.name ? more.name : "",
                attributes, x.type, more.name ? more.type : "", type);
}

static Made then(Builder *b, Made list, Made next)
{
    return (Made){textf(b, "%s, %s", list.name ? list.name : "", next.name),
                  textf(b, "%s, %s", list.name ? list.type : "", next.type)};
}

static const Made none;

static Made transpose(Builder *b, Made x, List axes, const char *type)
{
    return apply(b, "transpose", x, none, textf(b, "{perms = array<i32: %s>}", list_text(b, axes)),
                 type);
}

static Made constant(Builder *b, const char *literal, const char *type)
{
    return emit(b, type, "\"tosa.const\"() <{values = dense<%s> : %s}> : () -> %s", literal, type,
                type);
}

static Made then_shape(Builder *b, Made list, List numbers)
{
    const char *type = textf(b, "!tosa.shape<%d>", numbers.count);
    return then(b, list,
                emit(b, type,
                     "tosa.const_shape {values = dense<[%s]> : tensor<%dxindex>} : () -> %s",
                     list_text(b, numbers), numbers.count, type));
}

static const char *axis_attribute(Builder *b, int axis)
{
    return textf(b, "{axis = %d : i32}", axis);
}

static Made elementwise(Builder *b, List shape)
{
    const Made x = make(b, shape);
    if (chance(b, 20))
        return apply(b, pick_word(b, is_float(b) ? "tanh|abs|sigmoid|floor" : "abs|bitwise_not"), x,
                     none, "", x.type);
    if (chance(b, 15))
        return apply(b, "clamp", x, none,
                     is_float(b) ? "{min_val = -0.25 : f32, max_val = 0.375 : f32}"
                                 : "{min_val = -3 : i32, max_val = 4 : i32}",
                     x.type);
    for (int i = 0; i < shape.count; i++)
        shape.at[i] = chance(b, 20) ? 1 : shape.at[i];
    const Made y = then(b, none, make(b, shape));
    if (chance(b, 25))
        return apply(b, "mul", x, then(b, y, constant(b, "0", "tensor<1xi8>")), "", x.type);
    return apply(b, pick_word(b, "add|sub|maximum"), x, y, "", x.type);
}

static Made choose(Builder *b, List shape)
{
    const Made x = make(b, shape), y = make(b, shape);
    const Made flags = apply(b, pick_word(b, "greater|greater_equal"), x, then(b, none, y), "",
                             any_type_text(b, "tensor", shape, "i1"));
    return apply(b, "select", flags, then(b, then(b, none, y), x), "", x.type);
}

static Made cast(Builder *b, List shape)
{
    const Made x = make_of(b, shape, is_float(b) ? "i8" : "f32");
    return apply(b, "cast", x, none, "", type_text(b, shape));
}

static Made reduce(Builder *b, List shape)
{
    const int axis = list_find(shape, 1);
    if (axis < 0)
        return none;
    List source = shape;
    source.at[axis] = pick(b, 2, 3);
    const Made x = make(b, source);
    return apply(b, pick_word(b, "reduce_sum|reduce_max|reduce_min"), x, none,
                 axis_attribute(b, axis), type_text(b, shape));
}

static Made concat(Builder *b, List shape)
{
    const int axis = pick(b, 0, shape.count - 1);
    if (shape.at[axis] < 2)
        return none;
    List last = shape, rest = shape;
    last.at[axis] = 1;
    rest.at[axis]--;
    const Made x = make(b, rest), y = make(b, last);
    return apply(b, "concat", x, then(b, none, y), axis_attribute(b, axis), type_text(b, shape));
}

static Made pad(Builder *b, List shape)
{
    List source = shape, padding = {.count = 2 * shape.count};
    for (int i = 0; i < padding.count; i++) {
        padding.at[i] = source.at[i / 2] > 1 && chance(b, 30);
        source.at[i / 2] -= padding.at[i];
    }
    const Made x = make(b, source), amounts = then_shape(b, none, padding);
    const Made value = constant(b, literal_text(b, (List){0}), type_text(b, list_of(1, 1)));
    return apply(b, "pad", x, then(b, amounts, value), "", type_text(b, shape));
}

static Made slice(Builder *b, List shape)
{
    List source = shape, start = shape;
    for (int i = 0; i < shape.count; i++) {
        source.at[i]++;
        start.at[i] = pick(b, 0, 1);
    }
    const Made x = make(b, source);
    return apply(b, "slice", x, then_shape(b, then_shape(b, none, start), shape), "",
                 type_text(b, shape));
}

static Made reverse(Builder *b, List shape)
{
    const Made x = make(b, shape);
    return apply(b, "reverse", x, none, axis_attribute(b, pick(b, 0, shape.count - 1)), x.type);
}

static Made tile(Builder *b, List shape)
{
    List source = shape, multiples = shape;
    for (int i = 0; i < shape.count; i++) {
        multiples.at[i] = shape.at[i] % 2 == 0 && chance(b, 50) ? 2 : 1;
        source.at[i] /= multiples.at[i];
    }
    const Made x = make(b, source);
    return apply(b, "tile", x, then_shape(b, none, multiples), "", type_text(b, shape));
}

static Made reshape(Builder *b, List shape)
{
    const Made x = make(b, regrouped(b, shape));
    return apply(b, "reshape", x, then_shape(b, none, shape), "", type_text(b, shape));
}

/* A window along each spatial axis, and the input's shape for which it gives `shape`. */
typedef struct Sliding {
    List input, sizes, strides, dilations, padding;
} Sliding;

static Sliding pick_sliding(Builder *b, List shape, bool dilates)
{
    const int count = shape.count - 2;
    Sliding sliding = {
        shape, {.count = count}, {.count = count}, {.count = count}, {.count = 2 * count}};
    for (int i = 0; i < count; i++) {
        const int size = sliding.sizes.at[i] = pick(b, 1, 3);
        sliding.strides.at[i] = pick(b, 1, 2);
        sliding.dilations.at[i] = dilates ? pick(b, 1, 2) : 1;
        int *extent = &sliding.input.at[i + 1];
        *extent = (*extent - 1) * sliding.strides.at[i] + (size - 1) * sliding.dilations.at[i] + 1;
        for (int side = 0; side < 2; side++)
            *extent -= sliding.padding.at[2 * i + side] = size > 1 && *extent > 1 && chance(b, 50);
    }
    return sliding;
}

static Made then_zero_points(Builder *b, Made list)
{
    const Made zero = constant(b, "0.0", "tensor<1xf32>");
    return then(b, then(b, list, zero), zero);
}

static Made convolution(Builder *b, List shape)
{
    if (shape.count < 4 || shape.count > 5 || !is_float(b))
        return none;
    if (shape.count == 4 && chance(b, 30))
        keep(b, convolution(b, list_insert(shape, 1, 2)));
    Sliding sliding = pick_sliding(b, shape, true);
    const int outputs = shape.at[shape.count - 1];
    const bool depthwise = shape.count == 4 && chance(b, 40);
    const int inputs = sliding.input.at[shape.count - 1] = !depthwise    ? pick(b, 1, 3)
                                                           : outputs % 2 ? outputs
                                                                         : 2;
    List kernel = list_insert(sliding.sizes, sliding.sizes.count, inputs);
    kernel = depthwise ? list_insert(kernel, kernel.count, outputs / inputs)
                       : list_insert(kernel, 0, outputs);
    const Made x = make(b, sliding.input), weights = then(b, none, make(b, kernel));
    const Made more = then_zero_points(b, then(b, weights, make(b, list_of(1, outputs))));
    return apply(b,
                 depthwise          ? "depthwise_conv2d"
                 : shape.count == 4 ? "conv2d"
                                    : "conv3d",
                 x, more,
                 textf(b, "{acc_type = f32, dilation = %s, pad = %s, stride = %s}",
                       array_text(b, sliding.dilations), array_text(b, sliding.padding),
                       array_text(b, sliding.strides)),
                 type_text(b, shape));
}

static Made pooling(Builder *b, List shape)
{
    if (shape.count != 4)
        return none;
    const Sliding sliding = pick_sliding(b, shape, false);
    const bool averages = is_float(b) && chance(b, 60);
    const Made x = make(b, sliding.input);
    return apply(b, averages ? "avg_pool2d" : "max_pool2d", x,
                 averages ? then_zero_points(b, none) : none,
                 textf(b, "{%skernel = %s, pad = %s, stride = %s}",
                       averages ? "acc_type = f32, " : "", array_text(b, sliding.sizes),
                       array_text(b, sliding.padding), array_text(b, sliding.strides)),
                 type_text(b, shape));
}

/* Mostly with its rows and columns swapped, in the factors and in the result. */
static Made matmul(Builder *b, List shape)
{
    if (shape.count != 3 || !is_float(b))
        return none;
    const List swap = {3, {0, 2, 1}}, turned = list_select(shape, swap);
    List left = turned, right = turned;
    left.at[2] = right.at[1] = pick_extent(b);
    const Made x = make_by_axes(b, left, swap),
               y = chance(b, 70) ? make_by_axes(b, right, swap) : make(b, right);
    const Made product =
        apply(b, "matmul", x, then_zero_points(b, then(b, none, y)), "", type_text(b, turned));
    return transpose(b, product, swap, type_text(b, shape));
}

static const Recipe recipes[] = {elementwise, choose,  cast,    reduce, reduce,  concat,
                                 pad,         slice,   reverse, tile,   reshape, convolution,
                                 convolution, pooling, pooling, matmul};

const Cookbook tosa_cookbook = {"tensor", 1, transpose, constant, recipes, COUNT_OF(recipes)};
