/* The StableHLO ops that slide a window. */
#include "tests/support/specimen_builder.h"

typedef struct Sliding {
    List inputs, sizes, strides, base_dilations, dilations, reversed;
    const char *padding;
} Sliding;

/* Picks a window, and the high padding with which it takes `places` places. */
static void add_axis(Builder *b, Sliding *sliding, int places, bool plain)
{
    const int unusual = plain ? 0 : 30, size = pick(b, 1, 2);
    const int stride = 1 + chance(b, unusual), dilation = 1 + chance(b, unusual);
    const int base_dilation = 1 + chance(b, unusual);
    /* Some window meets the first element, or the result could be of padding alone. */
    const int low =
        chance(b, unusual) && ((places > 1 && stride == 1) || (size > 1 && dilation == 1));
    const int reach = (places - 1) * stride + (size - 1) * dilation + 1;
    const int input = plain || chance(b, 50) ? (reach - 1) / base_dilation + 1 : pick_extent(b);
    const int high = reach - low - ((input - 1) * base_dilation + 1);
    const int i = sliding->inputs.count;
    sliding->inputs = list_insert(sliding->inputs, i, input);
    sliding->sizes = list_insert(sliding->sizes, i, size);
    sliding->strides = list_insert(sliding->strides, i, stride);
    sliding->base_dilations = list_insert(sliding->base_dilations, i, base_dilation);
    sliding->dilations = list_insert(sliding->dilations, i, dilation);
    sliding->reversed = list_insert(sliding->reversed, i, chance(b, unusual));
    sliding->padding =
        textf(b, "%s%s[%d, %d]", i ? sliding->padding : "", i ? ", " : "", low, high);
}

/* Role 0 and 1 have the two letters, and the rest are spatial. */
static const char *roles_text(Builder *b, List roles, const char *letters)
{
    const char *text = "";
    for (int i = 0; i < roles.count; i++)
        text = textf(b, "%s%s%c", text, i ? ", " : "",
                     roles.at[i] < 2 ? letters[roles.at[i]] : '0' + roles.at[i] - 2);
    return text;
}

static Made convolve(Builder *b, List shape, List output_roles, bool plain, bool on_another)
{
    List by_role = shape;
    for (int axis = 0; axis < shape.count; axis++)
        by_role.at[output_roles.at[axis]] = shape.at[axis];
    Sliding sliding = {.padding = ""};
    for (int role = 2; role < shape.count; role++)
        add_axis(b, &sliding, by_role.at[role], plain);
    const int groups = !plain && chance(b, 40) ? by_role.at[1] / (by_role.at[1] == 4 ? 2 : 1) : 1;
    const int batch_groups = chance(b, 35) ? groups : 1, features = pick_extent(b);
    const List input = list_insert(list_insert(sliding.inputs, 0, features * groups / batch_groups),
                                   0, by_role.at[0] * batch_groups);
    const List kernel = list_insert(list_insert(sliding.sizes, 0, by_role.at[1]), 0, features);
    const List input_roles = on_another ? output_roles : pick_axes(b, shape.count);
    const List kernel_roles = pick_axes(b, shape.count);
    const Made x =
        on_another ? convolve(b, list_select(input, input_roles), input_roles, chance(b, 70), false)
                   : make(b, list_select(input, input_roles));
    const Made w = make(b, list_select(kernel, kernel_roles));
    const char *type = type_text(b, shape);
    const char *window =
        shape.count == 2
            ? ""
            : textf(
                  b,
                  "stride = [%s], pad = [%s], lhs_dilate = [%s], rhs_dilate = [%s], reverse = [%s]",
                  list_text(b, sliding.strides), sliding.padding,
                  list_text(b, sliding.base_dilations), list_text(b, sliding.dilations),
                  list_text(b, sliding.reversed));
    return emit(b, type,
                "stablehlo.convolution(%s, %s) dim_numbers = [%s]x[%s]->[%s], window = {%s} "
                "{batch_group_count = %d : i64, feature_group_count = %d : i64} : (%s, %s) -> %s",
                x.name, w.name, roles_text(b, input_roles, "bf"), roles_text(b, kernel_roles, "io"),
                roles_text(b, output_roles, "bf"), window, batch_groups, groups / batch_groups,
                x.type, w.type, type);
}

Made stablehlo_convolution(Builder *b, List shape)
{
    if (shape.count < 2 || shape.count > 5)
        return (Made){0};
    const List roles = pick_axes(b, shape.count);
    const bool on_another = b->depth <= 2 && chance(b, 25);
    return convolve(b, shape, roles, chance(b, on_another ? 70 : 20), on_another);
}

Made stablehlo_reduce_window(Builder *b, List shape)
{
    if (shape.count == 0 || shape.count > 4)
        return (Made){0};
    Sliding sliding = {0};
    for (int axis = 0; axis < shape.count; axis++)
        add_axis(b, &sliding, shape.at[axis], chance(b, 40));
    const char *type = type_text(b, shape), *one = type_text(b, (List){0});
    const Made x = make(b, sliding.inputs);
    const Made zero = b->cookbook->constant(b, is_float(b) ? "0.0" : "0", one);
    const Made result = emit(
        b, type,
        "\"stablehlo.reduce_window\"(%s, %s) <{window_dimensions = %s, window_strides = %s, "
        "base_dilations = %s, window_dilations = %s, padding = dense<[%s]> : tensor<%dx2xi64>}> ({",
        x.name, zero.name, array_text(b, sliding.sizes), array_text(b, sliding.strides),
        array_text(b, sliding.base_dilations), array_text(b, sliding.dilations), sliding.padding,
        shape.count);
    const char *n = result.name;
    buffer_printf(&b->body, "  ^bb0(%sa: %s, %sb: %s):\n", n, one, n, one);
    const Made total =
        emit(b, one, "stablehlo.%s %sa, %sb : %s", pick_word(b, "add|maximum"), n, n, one);
    buffer_printf(&b->body, "  stablehlo.return %s : %s\n  }) : (%s, %s) -> %s\n", total.name, one,
                  x.type, one, type);
    return result;
}
