/* The dialects in which models arrive: ONNX and TTIR, and the transposes of torch, Triton and
 * TFLite. The first two have the same families, so they share recipes and differ in spelling. */
#include "tests/support/specimen_builder.h"

#define OPERANDS(...) ((const Made[]){__VA_ARGS__, {0}})

static const Made none;

static bool is_onnx(const Builder *b)
{
    return b->cookbook == &onnx_cookbook;
}

static Made generic(Builder *b, const char *name, const Made *operands, const char *attributes,
                    const char *type)
{
    const char *names = "", *types = "";
    for (const Made *operand = operands; operand->name; operand++) {
        names = textf(b, "%s%s%s", names, operand > operands ? ", " : "", operand->name);
        types = textf(b, "%s%s%s", types, operand > operands ? ", " : "", operand->type);
    }
    return emit(b, type, "\"%s\"(%s) %s%s%s: (%s) -> %s", name, names, *attributes ? "{" : "",
                attributes, *attributes ? "} " : "", types, type);
}

/* Now and then it counts from the end. */
static int either_way(Builder *b, int axis, int rank)
{
    return chance(b, 30) ? axis - rank : axis;
}

static const char *typed_list(Builder *b, List list)
{
    const char *text = "";
    for (int i = 0; i < list.count; i++)
        text = textf(b, "%s%s%d : i32", text, i ? ", " : "", list.at[i]);
    return textf(b, "[%s]", text);
}

static Made constant(Builder *b, const char *literal, const char *type)
{
    if (is_onnx(b))
        return emit(b, type, "onnx.Constant dense<%s> : %s", literal, type);
    if (b->cookbook == &triton_cookbook)
        return emit(b, type, "arith.constant dense<%s> : %s", literal, type);
    return generic(b, b->cookbook == &ttir_cookbook ? "ttir.constant" : "tfl.pseudo_const", &none,
                   textf(b, "value = dense<%s> : %s", literal, type), type);
}

static Made numbers(Builder *b, List list)
{
    return constant(b, textf(b, "[%s]", list_text(b, list)),
                    textf(b, "tensor<%dx%s>", list.count, is_onnx(b) ? "i64" : "i32"));
}

static Made absent(Builder *b)
{
    return generic(b, "onnx.NoValue", &none, "value", "none");
}

/* The two axes that change places, or fewer or more. */
static List moved_axes(List axes)
{
    List moved = {0};
    for (int i = 0; i < axes.count; i++)
        if (axes.at[i] != i)
            moved.at[moved.count++] = i;
    return moved;
}

static Made transpose(Builder *b, Made x, List axes, const char *type)
{
    const List moved = moved_axes(axes);
    if (is_onnx(b)) {
        const bool reverses = axes.count < 4 && axes.at[0] == axes.count - 1 && moved.count == 2;
        return generic(b, "onnx.Transpose", OPERANDS(x),
                       reverses ? "" : textf(b, "perm = [%s]", list_text(b, axes)), type);
    }
    if (moved.count != 2)
        return generic(b, "ttir.permute", OPERANDS(x),
                       textf(b, "permutation = %s", array_text(b, axes)), type);
    return generic(b, "ttir.transpose", OPERANDS(x),
                   textf(b, "dim0 = %d : si32, dim1 = %d : si32",
                         either_way(b, moved.at[1], axes.count), moved.at[0]),
                   type);
}

static Made elementwise(Builder *b, List shape)
{
    const Made x = make(b, shape);
    if (chance(b, 30))
        return generic(b,
                       pick_word(b, is_onnx(b) ? "onnx.Relu|onnx.Neg|onnx.Selu"
                                               : "ttir.relu|ttir.neg|ttir.gelu"),
                       OPERANDS(x), "", x.type);
    List other = {0};
    for (int i = chance(b, 40) ? pick(b, 0, shape.count - 1) : 0; i < shape.count; i++)
        other.at[other.count++] = chance(b, 30) ? 1 : shape.at[i];
    const Made y = make(b, other);
    return generic(
        b,
        pick_word(b, is_onnx(b) ? "onnx.Sub|onnx.Max|onnx.PRelu" : "ttir.subtract|ttir.multiply"),
        OPERANDS(x, y), "", x.type);
}

static Made along(Builder *b, List shape)
{
    const Made x = make(b, shape);
    const int axis = either_way(b, pick(b, 0, shape.count - 1), shape.count);
    if (is_onnx(b))
        return generic(b, pick_word(b, "onnx.Softmax|onnx.LogSoftmax|onnx.Hardmax"), OPERANDS(x),
                       axis == -1 ? "" : textf(b, "axis = %d : si64", axis), x.type);
    return generic(b, "ttir.softmax", OPERANDS(x), textf(b, "dimension = %d : si32", axis), x.type);
}

static Made reduce(Builder *b, List shape)
{
    const bool keeps = list_find(shape, 1) >= 0;
    if (!keeps && shape.count == MOST_AXES)
        return none;
    const int axis = keeps ? list_find(shape, 1) : pick(b, 0, shape.count);
    List source = keeps ? shape : list_insert(shape, axis, 1);
    source.at[axis] = pick(b, 2, 3);
    const Made x = make(b, source);
    const List axes = list_of(1, either_way(b, axis, source.count));
    const char *type = type_text(b, shape);
    if (!is_onnx(b))
        return generic(
            b, pick_word(b, "ttir.sum|ttir.mean|ttir.max"), OPERANDS(x),
            textf(b, "dim_arg = %s, keep_dim = %s", typed_list(b, axes), keeps ? "true" : "false"),
            type);
    const char *keeping = textf(b, "keepdims = %d : si64", keeps);
    if (chance(b, 50))
        return generic(b, "onnx.ReduceL2V13", OPERANDS(x),
                       textf(b, "axes = [%d], %s", axes.at[0], keeping), type);
    return generic(b, "onnx.ReduceSum", OPERANDS(x, numbers(b, axes)), keeps ? "" : keeping, type);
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
    const int spelled = either_way(b, axis, shape.count);
    if (b->cookbook == &tflite_cookbook)
        return generic(b, "tfl.concatenation", OPERANDS(x, y),
                       textf(b, "axis = %d : i32, fused_activation_function = \"NONE\"", spelled),
                       type_text(b, shape));
    return generic(b, is_onnx(b) ? "onnx.Concat" : "ttir.concat", OPERANDS(x, y),
                   textf(b, is_onnx(b) ? "axis = %d : si64" : "dim = %d : si32", spelled),
                   type_text(b, shape));
}

static Made split(Builder *b, List shape)
{
    const int axis = pick(b, 0, shape.count - 1);
    List source = shape;
    source.at[axis] *= 2;
    const Made x = make(b, source), sizes = absent(b);
    const char *name = fresh_name(b), *type = type_text(b, shape);
    buffer_printf(&b->body,
                  "  %s:2 = \"onnx.Split\"(%s, %s) {axis = %d : si64} : (%s, none) -> (%s, %s)\n",
                  name, x.name, sizes.name, either_way(b, axis, shape.count), x.type, type, type);
    return (Made){textf(b, "%s#%d", name, pick(b, 0, 1)), type};
}

static Made slice(Builder *b, List shape)
{
    const int axis = pick(b, 0, shape.count - 1), start = pick(b, 0, 1), step = pick(b, 1, 2);
    List source = shape;
    source.at[axis] = start + shape.at[axis] * step;
    const Made x = make(b, source);
    const char *type = type_text(b, shape);
    const int limit = chance(b, 50) ? 99 : source.at[axis];
    if (is_onnx(b)) {
        const bool backwards = step == 1 && chance(b, 30);
        const Made first = numbers(b, list_of(1, backwards ? -1 - start : start));
        const Made last = numbers(b, list_of(1, backwards ? -99 : limit));
        const Made axes = numbers(b, list_of(1, either_way(b, axis, shape.count)));
        return generic(
            b, "onnx.Slice",
            OPERANDS(x, first, last, axes, numbers(b, list_of(1, backwards ? -1 : step))), "",
            type);
    }
    if (chance(b, 50))
        return generic(b, "ttir.index", OPERANDS(x),
                       textf(b, "begin = %d : i32, dim = %d : i32, end = %d : i32, step = %d : i32",
                             start, axis, limit, step),
                       type);
    List starts = list_of(shape.count, 0), steps = list_of(shape.count, 1);
    starts.at[axis] = start;
    steps.at[axis] = step;
    return generic(b, "ttir.slice_static", OPERANDS(x),
                   textf(b, "begins = %s, ends = %s, step = %s", typed_list(b, starts),
                         typed_list(b, source), typed_list(b, steps)),
                   type);
}

static Made pad(Builder *b, List shape)
{
    List source = shape, amounts = {.count = 2 * shape.count};
    const char *pairs = "", *type = type_text(b, shape);
    for (int i = 0; i < amounts.count; i++) {
        int *extent = &source.at[is_onnx(b) ? i % shape.count : i / 2];
        *extent -= amounts.at[i] = *extent > 1 && chance(b, 30);
        pairs = textf(b, i % 2 ? "%s, %d]" : i ? "%s, [%d" : "%s[%d", pairs, amounts.at[i]);
    }
    const Made x = make(b, source);
    if (b->cookbook == &tflite_cookbook)
        return generic(b, "tfl.pad",
                       OPERANDS(x, constant(b, textf(b, "[%s]", pairs),
                                            textf(b, "tensor<%dx2xi32>", shape.count))),
                       "", type);
    if (!is_onnx(b))
        return generic(
            b, "ttir.pad", OPERANDS(x),
            textf(b, "padding = array<i32: %s>, value = 2.0 : f32", list_text(b, amounts)), type);
    const Made edges = numbers(b, amounts), left_out = absent(b);
    return generic(b, "onnx.Pad", OPERANDS(x, edges, left_out, left_out), "mode = \"constant\"",
                   type);
}

static Made reshape(Builder *b, List shape)
{
    const List source = regrouped(b, shape);
    const Made x = make(b, source);
    if (!is_onnx(b))
        return generic(b, "ttir.reshape", OPERANDS(x), textf(b, "shape = %s", typed_list(b, shape)),
                       type_text(b, shape));
    List wanted = shape;
    wanted.at[0] = source.at[0] == shape.at[0] ? 0 : -1;
    return generic(b, "onnx.Reshape", OPERANDS(x, numbers(b, wanted)), "", type_text(b, shape));
}

static Made squeeze_or_not(Builder *b, const char *onnx, const char *ttir, List source, int axis,
                           List shape)
{
    const Made x = make(b, source);
    axis = either_way(b, axis, source.count > shape.count ? source.count : shape.count);
    if (is_onnx(b))
        return generic(b, onnx, OPERANDS(x, numbers(b, list_of(1, axis))), "", type_text(b, shape));
    return generic(b, ttir, OPERANDS(x), textf(b, "dim = %d : si32", axis), type_text(b, shape));
}

static Made squeeze(Builder *b, List shape)
{
    const int axis = pick(b, 0, shape.count);
    return shape.count == MOST_AXES ? none
                                    : squeeze_or_not(b, "onnx.Squeeze", "ttir.squeeze",
                                                     list_insert(shape, axis, 1), axis, shape);
}

static Made unsqueeze(Builder *b, List shape)
{
    const int axis = list_find(shape, 1);
    List source = {0};
    for (int i = 0; i < shape.count; i++)
        if (i != axis)
            source.at[source.count++] = shape.at[i];
    return axis < 0 || !source.count
               ? none
               : squeeze_or_not(b, "onnx.Unsqueeze", "ttir.unsqueeze", source, axis, shape);
}

static Made tile(Builder *b, List shape)
{
    List source = shape, multiples = list_of(shape.count, 1);
    for (int i = 0; i < shape.count; i++)
        if (chance(b, 40)) {
            multiples.at[i] = shape.at[i];
            source.at[i] = 1;
        }
    const Made x = make(b, source);
    if (is_onnx(b))
        return generic(b, "onnx.Tile", OPERANDS(x, numbers(b, multiples)), "", type_text(b, shape));
    return generic(b, "ttir.broadcast", OPERANDS(x),
                   textf(b, "broadcast_dimensions = %s", array_text(b, multiples)),
                   type_text(b, shape));
}

static Made reverse(Builder *b, List shape)
{
    const Made x = make(b, shape);
    return generic(b, "ttir.reverse", OPERANDS(x),
                   textf(b, "dimensions = array<i64: %d>", pick(b, 0, shape.count - 1)), x.type);
}

/* Its operands are often transposed along their batch axes alone, or their matrix axes alone. */
static Made factor(Builder *b, List shape, List batch_order)
{
    List axes = list_counting(shape.count);
    if (chance(b, 30))
        return make(b, shape);
    if (batch_order.count + 2 == shape.count && batch_order.count > 1 && chance(b, 70))
        memcpy(axes.at, batch_order.at, (size_t)batch_order.count * sizeof *axes.at);
    else
        axes = list_insert(
            list_insert(list_counting(shape.count - 2), shape.count - 2, shape.count - 1),
            shape.count - 1, shape.count - 2);
    return make_by_axes(b, shape, axes);
}

static Made product(Builder *b, List shape)
{
    const int rank = shape.count;
    if (rank < 2)
        return none;
    List left = shape, right = shape;
    left.at[rank - 1] = right.at[rank - 2] = pick_extent(b);
    if (chance(b, 25))
        right = (List){2, {right.at[rank - 2], right.at[rank - 1]}};
    const List order = pick_axes(b, rank - 2);
    const Made x = factor(b, left, order), y = factor(b, right, order);
    const char *type = type_text(b, shape);
    if (rank == 2 && is_onnx(b))
        return generic(b, "onnx.Gemm", OPERANDS(x, y, make(b, list_of(1, shape.at[1]))), "", type);
    return generic(b, is_onnx(b) ? "onnx.MatMul" : "ttir.matmul", OPERANDS(x, y), "", type);
}

/* T(product(T(x), T(y))), with the matrix axes swapped each time. */
static Made turned_product(Builder *b, List shape)
{
    const int rank = shape.count;
    if (rank < 2)
        return none;
    const List swap =
        list_insert(list_insert(list_counting(rank - 2), rank - 2, rank - 1), rank - 1, rank - 2);
    const List turned = list_select(shape, swap);
    List left = turned, right = turned;
    left.at[rank - 1] = right.at[rank - 2] = pick_extent(b);
    const Made x = make_by_axes(b, left, swap), y = make_by_axes(b, right, swap);
    const Made made = generic(b, is_onnx(b) ? "onnx.MatMul" : "ttir.matmul", OPERANDS(x, y), "",
                              type_text(b, turned));
    return b->cookbook->transpose(b, made, swap, type_text(b, shape));
}

static Made gemm(Builder *b, List shape)
{
    keep(b, product(b, (List){2, {pick_extent(b), pick_extent(b)}}));
    return product(b, shape);
}

static Made extent(Builder *b, List shape)
{
    const Made x = make(b, shape);
    keep(b, generic(b, "onnx.Dim", OPERANDS(x),
                    textf(b, "axis = %d : si64", pick(b, 0, shape.count - 1)), "tensor<1xi64>"));
    return x;
}

static Made dot_general(Builder *b, List shape)
{
    const int batch = pick(b, 0, shape.count / 2), middle = pick(b, batch, shape.count),
              summed = pick_extent(b);
    List left = {0}, right = {0};
    for (int i = 0; i < shape.count; i++) {
        if (i < middle)
            left.at[left.count++] = shape.at[i];
        if (i < batch || i >= middle)
            right.at[right.count++] = shape.at[i];
    }
    if (left.count == MOST_AXES || right.count == MOST_AXES)
        return none;
    const int places[] = {pick(b, batch, left.count), pick(b, batch, right.count)};
    const Made x = make(b, list_insert(left, places[0], summed)),
               y = make(b, list_insert(right, places[1], summed));
    const char *batching = array_text(b, list_counting(batch));
    return generic(b, "ttir.dot_general", OPERANDS(x, y),
                   textf(b,
                         "batch_dims_lhs = %s, batch_dims_rhs = %s, contract_dims_lhs = array<i64: "
                         "%d>, contract_dims_rhs = array<i64: %d>",
                         batching, batching, places[0], places[1]),
                   type_text(b, shape));
}

static const Recipe onnx_recipes[] = {elementwise, along,   reduce,  concat,  split,
                                      slice,       pad,     reshape, squeeze, unsqueeze,
                                      tile,        product, gemm,    extent,  turned_product};
const Cookbook onnx_cookbook = {
    "tensor", 1, transpose, constant, onnx_recipes, COUNT_OF(onnx_recipes)};

static const Recipe ttir_recipes[] = {elementwise, along,   reduce,      concat,        slice,
                                      pad,         reshape, squeeze,     unsqueeze,     tile,
                                      reverse,     product, dot_general, turned_product};
const Cookbook ttir_cookbook = {
    "tensor", 1, transpose, constant, ttir_recipes, COUNT_OF(ttir_recipes)};

static Made subtract(Builder *b, List shape)
{
    const Made x = make(b, shape), y = make(b, shape);
    if (b->cookbook == &triton_cookbook)
        return emit(b, x.type, "arith.sub%c %s, %s : %s", is_float(b) ? 'f' : 'i', x.name, y.name,
                    x.type);
    if (b->cookbook == &tflite_cookbook)
        return generic(b, "tfl.sub", OPERANDS(x, y), "fused_activation_function = \"RELU\"",
                       x.type);
    return emit(b, x.type, "torch.aten.mul.Tensor %s, %s : %s, %s -> %s", x.name, y.name, x.type,
                y.type, x.type);
}

static Made triton_transpose(Builder *b, Made x, List axes, const char *type)
{
    return emit(b, type, "tt.trans %s {order = array<i32: %s>} : %s -> %s", x.name,
                list_text(b, axes), x.type, type);
}

static const Recipe just_elementwise[] = {subtract};
const Cookbook triton_cookbook = {"tensor", 1, triton_transpose, constant, just_elementwise, 1};

static Made tflite_transpose(Builder *b, Made x, List axes, const char *type)
{
    return generic(b, "tfl.transpose", OPERANDS(x, numbers(b, axes)), "", type);
}

static const Recipe tflite_recipes[] = {subtract, concat, pad};
const Cookbook tflite_cookbook = {
    "tensor", 1, tflite_transpose, constant, tflite_recipes, COUNT_OF(tflite_recipes)};

static Made torch_transpose(Builder *b, Made x, List axes, const char *type)
{
    const bool swaps = moved_axes(axes).count == 2;
    const List listed = swaps ? moved_axes(axes) : axes;
    const char *names = "", *types = "";
    for (int i = 0; i < listed.count; i++) {
        const Made axis =
            emit(b, "!torch.int", "torch.constant.int %d", either_way(b, listed.at[i], axes.count));
        names = textf(b, "%s%s%s", names, i ? ", " : "", axis.name);
        types = textf(b, "%s%s%s", types, i ? ", " : "", axis.type);
    }
    if (swaps)
        return emit(b, type, "torch.aten.transpose.int %s, %s : %s, %s -> %s", x.name, names,
                    x.type, types, type);
    const Made list = emit(b, "!torch.list<int>",
                           "torch.prim.ListConstruct %s : (%s) -> !torch.list<int>", names, types);
    return emit(b, type, "torch.aten.permute %s, %s : %s, %s -> %s", x.name, list.name, x.type,
                list.type, type);
}

/* The literal has the builtin form of `!torch.vtensor<[2,3],f32>`. */
static Made torch_constant(Builder *b, const char *literal, const char *type)
{
    Buffer builtin = {0};
    for (const char *at = strchr(type, '[') + 1; *at; at++)
        if (*at != ']')
            buffer_add_char(&builtin, *at == ',' ? 'x' : *at);
    const Made made = emit(b, type, "torch.vtensor.literal(dense<%s> : tensor<%s) : %s", literal,
                           buffer_text(&builtin), type);
    buffer_free(&builtin);
    return made;
}

const Cookbook torch_cookbook = {"!torch.vtensor", 1, torch_transpose, torch_constant,
                                 just_elementwise, 1};
