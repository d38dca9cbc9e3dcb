#include "tests/support/specimen_builder.h"

enum { DEEPEST = 4, MOST_ELEMENTS = 300 };

bool chance(Builder *builder, int percent)
{
    return random_below(&builder->random, 100) < percent;
}

int pick(Builder *builder, int low, int high)
{
    return random_between(&builder->random, low, high);
}

int pick_extent(Builder *builder)
{
    return builder->usual_extent ? builder->usual_extent : pick(builder, 1, 3);
}

List pick_axes(Builder *builder, int rank)
{
    const Perm perm = random_perm(&builder->random, rank);
    List axes = {.count = rank};
    for (int i = 0; i < rank; i++)
        axes.at[i] = perm.axis[i];
    return axes;
}

const char *pick_word(Builder *builder, const char *words)
{
    Span chosen = {0}, word;
    int seen = 0;
    for (Span rest = span_of(words); span_split(&rest, '|', &word);)
        chosen = pick(builder, 0, seen++) == 0 ? word : chosen;
    return arena_span(&builder->arena, chosen).data;
}

bool is_float(const Builder *builder)
{
    return builder->element[0] == 'f';
}

static const char *finish(Builder *builder, Buffer *text)
{
    const char *kept = arena_span(&builder->arena, buffer_span(text)).data;
    buffer_free(text);
    return kept;
}

const char *textf(Builder *builder, const char *format, ...)
{
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    return finish(builder, &text);
}

const char *items_text(Builder *builder, const char *prefix, List list)
{
    Buffer text = {0};
    for (int i = 0; i < list.count; i++)
        buffer_printf(&text, "%s%s%d", i ? ", " : "", list.at[i] < 0 ? "" : prefix,
                      list.at[i] < 0 && *prefix ? 0 : list.at[i]);
    return finish(builder, &text);
}

const char *list_text(Builder *builder, List list)
{
    return items_text(builder, "", list);
}

const char *array_text(Builder *builder, List list)
{
    return textf(builder, "array<i64%s%s>", list.count ? ": " : "", list_text(builder, list));
}

const char *map_text(Builder *builder, int loops, List results)
{
    return textf(builder, "affine_map<(%s) -> (%s)>",
                 items_text(builder, "d", list_counting(loops)), items_text(builder, "d", results));
}

const char *any_type_text(Builder *builder, const char *container, List shape, const char *element)
{
    Buffer text = {0};
    buffer_printf(&text, "%s<", container);
    if (container[0] == '!') {
        for (int i = 0; i < shape.count; i++)
            buffer_printf(&text, "%c%d", i ? ',' : '[', shape.at[i]);
        buffer_printf(&text, "],%s>", element);
        return finish(builder, &text);
    }
    for (int i = 0; i < shape.count; i++)
        buffer_printf(&text, "%dx", shape.at[i]);
    buffer_printf(&text, "%s>", element);
    return finish(builder, &text);
}

const char *type_text(Builder *builder, List shape)
{
    return any_type_text(builder, builder->cookbook->container, shape, builder->element);
}

static void add_elements(Builder *builder, Buffer *text, const List *shape, int axis)
{
    if (axis < shape->count) {
        for (int i = 0; i < shape->at[axis]; i++) {
            buffer_add_text(text, i ? ", " : "[");
            add_elements(builder, text, shape, axis + 1);
        }
        buffer_add_char(text, ']');
    } else if (is_float(builder)) {
        buffer_printf(text, "%.4f", pick(builder, -24, 24) / 16.0);
    } else if (strcmp(builder->element, "i1") == 0) {
        buffer_add_text(text, chance(builder, 50) ? "true" : "false");
    } else {
        buffer_add_int(text, pick(builder, -9, 9));
    }
}

const char *literal_text(Builder *builder, List shape)
{
    Buffer text = {0};
    add_elements(builder, &text, &shape, 0);
    return finish(builder, &text);
}

List list_of(int count, int value)
{
    List list = {.count = count};
    for (int i = 0; i < count; i++)
        list.at[i] = value;
    return list;
}

List list_counting(int count)
{
    List list = {.count = count};
    for (int i = 0; i < count; i++)
        list.at[i] = i;
    return list;
}

List list_insert(List list, int place, int value)
{
    for (int i = list.count++; i > place; i--)
        list.at[i] = list.at[i - 1];
    list.at[place] = value;
    return list;
}

List list_select(List list, List places)
{
    for (int i = 0; i < places.count; i++)
        places.at[i] = list.at[places.at[i]];
    return places;
}

int list_find(List list, int value)
{
    for (int i = 0; i < list.count; i++)
        if (list.at[i] == value)
            return i;
    return -1;
}

int list_product(List list)
{
    int product = 1;
    for (int i = 0; i < list.count; i++)
        product *= list.at[i];
    return product;
}

const char *fresh_name(Builder *builder)
{
    return textf(builder, "%%v%d", builder->names++);
}

Made emit(Builder *builder, const char *type, const char *format, ...)
{
    const Made made = {fresh_name(builder), type};
    buffer_printf(&builder->body, "  %s = ", made.name);
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&builder->body, format, arguments);
    va_end(arguments);
    buffer_add_char(&builder->body, '\n');
    return made;
}

void keep(Builder *builder, Made made)
{
    if (builder->open_regions == 0)
        VEC_PUSH(builder->results, made);
}

size_t region_open(Builder *builder)
{
    builder->open_regions++;
    return builder->visible.count;
}

void region_close(Builder *builder, size_t mark)
{
    builder->open_regions--;
    builder->visible.count = mark;
}

Made make_input(Builder *builder, const char *literal, const char *type)
{
    if (builder->closed)
        return builder->cookbook->constant(builder, literal, type);
    VEC_PUSH(builder->arguments, (Made){fresh_name(builder), type});
    return VEC_LAST(builder->arguments);
}

static List inverse(List axes)
{
    List result = axes;
    for (int i = 0; i < axes.count; i++)
        result.at[axes.at[i]] = i;
    return result;
}

Made make_by_axes(Builder *builder, List shape, List axes)
{
    const Made operand = make(builder, list_select(shape, inverse(axes)));
    const Made made =
        builder->cookbook->transpose(builder, operand, axes, type_text(builder, shape));
    if (chance(builder, 3))
        keep(builder, builder->cookbook->transpose(builder, operand, axes, made.type));
    return made;
}

Made make_shuffled(Builder *builder, List shape)
{
    const List usual = builder->usual_axes[shape.count];
    if (chance(builder, 25))
        return make_by_axes(builder, shape, pick_axes(builder, shape.count));
    return make_by_axes(builder, shape, builder->depth > 1 ? usual : inverse(usual));
}

static Made make_leaf(Builder *builder, List shape)
{
    const char *type = type_text(builder, shape);
    for (size_t i = builder->visible.count; i-- > 0;)
        if (strcmp(builder->visible.at[i].type, type) == 0 && chance(builder, 15))
            return builder->visible.at[i];
    const bool is_splat = chance(builder, 10);
    const char *literal = literal_text(builder, is_splat ? (List){0} : shape);
    if (!is_splat && chance(builder, 85))
        return make_input(builder, literal, type);
    const Made constant = builder->cookbook->constant(builder, literal, type);
    if (chance(builder, 20))
        keep(builder, constant);
    return constant;
}

/* Mostly transposes and other ops take turns, from the result down. */
static Made make_op(Builder *builder, List shape)
{
    const Cookbook *cookbook = builder->cookbook;
    if (builder->depth > DEEPEST || list_product(shape) > MOST_ELEMENTS ||
        (builder->depth > 2 && chance(builder, 10 * builder->depth)))
        return (Made){0};
    if (shape.count >= cookbook->least_rank && chance(builder, builder->depth % 2 ? 70 : 15))
        return make_shuffled(builder, shape);
    const Recipe other = cookbook->recipes[pick(builder, 0, cookbook->recipe_count - 1)];
    return (chance(builder, builder->depth > 2 ? 40 : 85) ? builder->theme : other)(builder, shape);
}

Made make(Builder *builder, List shape)
{
    builder->depth++;
    Made made = make_op(builder, shape);
    builder->depth--;
    if (made.name && builder->depth > 0 && chance(builder, 6))
        keep(builder, made);
    if (!made.name)
        made = make_leaf(builder, shape);
    VEC_PUSH(builder->visible, made);
    return made;
}

Made make_of(Builder *builder, List shape, const char *element)
{
    const char *outer = builder->element;
    const int depth = builder->depth;
    builder->element = element;
    builder->depth = DEEPEST;
    const bool transposed = shape.count >= builder->cookbook->least_rank && chance(builder, 70);
    const Made made = transposed ? make_shuffled(builder, shape) : make(builder, shape);
    builder->element = outer;
    builder->depth = depth;
    return made;
}

List regrouped(Builder *builder, List shape)
{
    List other = {0};
    for (int i = 0; i < shape.count; i++) {
        const int extent = shape.at[i];
        const bool has_room = other.count + shape.count - i < MOST_AXES;
        if (other.count && chance(builder, extent == 1 ? 60 : 25)) {
            other.at[other.count - 1] *= extent;
        } else if (has_room && chance(builder, extent > 3 ? 70 : 20)) {
            other.at[other.count++] = extent > 3 && extent % 2 == 0 ? 2 : 1;
            other.at[other.count] = extent / other.at[other.count - 1];
            other.count++;
        } else {
            other.at[other.count++] = extent;
        }
    }
    return other.count ? other : list_of(1, 1);
}

bool pick_product(Builder *builder, List shape, int least_summed, Product *product)
{
    *product = (Product){.extents = shape};
    for (int summed = pick(builder, least_summed, 2); summed > 0; summed--)
        product->extents.at[product->extents.count++] = pick_extent(builder);
    for (int loop = 0; loop < product->extents.count; loop++) {
        const int owner = loop < shape.count ? pick(builder, 0, 2) : 2;
        for (int side = 0; side < 2; side++) {
            List *loops = &product->loops[side];
            if (owner == side || owner == 2)
                *loops = list_insert(*loops, pick(builder, 0, loops->count), loop);
        }
    }
    return product->loops[0].count <= MOST_AXES && product->loops[1].count <= MOST_AXES;
}

static void add_values(Buffer *out, const Made *values, size_t count, bool names, bool types)
{
    for (size_t i = 0; i < count; i++)
        buffer_printf(out, "%s%s%s%s", i ? ", " : "", names ? values[i].name : "",
                      names && types ? ": " : "", types ? values[i].type : "");
}

static void print_function(Buffer *out, const Builder *builder)
{
    buffer_printf(out, "func.func @%s(", builder->function);
    add_values(out, builder->arguments.at, builder->arguments.count, true, true);
    buffer_add_text(out, ") -> (");
    add_values(out, builder->results.at, builder->results.count, false, true);
    buffer_printf(out, ") {\n%s  return ", buffer_text(&builder->body));
    add_values(out, builder->results.at, builder->results.count, true, false);
    buffer_add_text(out, " : ");
    add_values(out, builder->results.at, builder->results.count, false, true);
    buffer_printf(out, "\n}\n%s", buffer_text(&builder->callees));
}

static List pick_shape(Builder *builder)
{
    const int least = builder->cookbook->least_rank;
    List shape = {.count =
                      chance(builder, 70) ? pick(builder, 3, 4) : pick(builder, least, MOST_AXES)};
    if (chance(builder, 55))
        builder->usual_extent = shape.count > 4 ? 2 : pick(builder, 2, 3);
    for (int i = 0; i < shape.count; i++)
        shape.at[i] = !builder->usual_extent && chance(builder, 12) ? 4 : pick_extent(builder);
    return shape;
}

void specimen_print(Buffer *out, SpecimenDialect dialect, int seed, bool closed)
{
    static const Cookbook *const cookbooks[] = {
        &stablehlo_cookbook, &tosa_cookbook,  &vector_cookbook, &linalg_cookbook, &onnx_cookbook,
        &ttir_cookbook,      &torch_cookbook, &triton_cookbook, &tflite_cookbook};
    const Cookbook *cookbook = cookbooks[dialect];
    Builder builder = {cookbook,
                       {(uint64_t)seed * SPECIMEN_DIALECTS + dialect},
                       .closed = closed,
                       .theme = cookbook->recipes[seed % cookbook->recipe_count]};
    builder.function = textf(&builder, "f%d", seed);
    builder.element = dialect != SPECIMEN_LINALG && chance(&builder, 25) ? "i32" : "f32";
    for (int rank = 0; rank <= MOST_AXES; rank++)
        builder.usual_axes[rank] = pick_axes(&builder, rank);
    const Made result = make(&builder, pick_shape(&builder));
    keep(&builder, result);
    if (chance(&builder, 3))
        make(&builder, list_of(2, 2));
    print_function(out, &builder);
    buffer_free(&builder.body);
    buffer_free(&builder.callees);
    VEC_FREE(builder.arguments);
    VEC_FREE(builder.results);
    VEC_FREE(builder.visible);
    arena_free(&builder.arena);
}
