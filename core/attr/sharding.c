#include "core/attr/sharding.h"

#include "core/text/lexer.h"

enum { MOST_DEVICES = 1 << 20 };

typedef VEC(int64_t) Devices;

/* "2,1,4" as a shape of at most MOST_DEVICES elements. Returns their number, or 0. */
static int64_t read_shape(Span list, Ints *shape)
{
    int64_t product = 1;
    shape->count = 0;
    for (Span item; next_item(&list, &item);) {
        int64_t extent;
        if (shape->count == MAX_RANK || !span_to_int(item, &extent) || extent < 1 ||
            extent > MOST_DEVICES / product)
            return 0;
        shape->at[shape->count++] = extent;
        product *= extent;
    }
    return product;
}

static void transpose_devices(Devices *devices, const Ints *shape, const Perm *perm)
{
    int64_t strides[MAX_RANK];
    int64_t stride = 1;
    for (int axis = shape->count; axis--; stride *= shape->at[axis])
        strides[axis] = stride;
    Devices moved = {0};
    for (size_t i = 0; i < devices->count; i++) {
        int64_t source = 0;
        int64_t rest = (int64_t)i;
        for (int axis = perm->rank; axis--; rest /= shape->at[perm->axis[axis]])
            source += rest % shape->at[perm->axis[axis]] * strides[perm->axis[axis]];
        VEC_PUSH(moved, devices->at[source]);
    }
    VEC_FREE(*devices);
    *devices = moved;
}

/* Takes "<=[2,4]T(1,0)", a transposed iota, off `rest`. */
static bool read_iota(Span *rest, Devices *devices)
{
    *rest = span_after(*rest, strlen("<="));
    Span token;
    Ints shape;
    const int64_t count = next_token(rest, &token) ? read_shape(group_contents(token), &shape) : 0;
    for (int64_t i = 0; i < count; i++)
        VEC_PUSH(*devices, i);
    if (!count || !span_starts_with(*rest, "T("))
        return count > 0;
    *rest = span_after(*rest, 1);
    Ints axes = {0};
    Span list = next_token(rest, &token) ? group_contents(token) : SPAN("");
    while (axes.count < MAX_RANK && next_item(&list, &token) &&
           span_to_int(token, &axes.at[axes.count]))
        axes.count++;
    Perm perm;
    if (axes.count != shape.count || !perm_from_ints(&axes, &perm))
        return false;
    transpose_devices(devices, &shape, &perm);
    return true;
}

/* Takes "0,2,1,3" off `rest`. */
static bool read_list(Span *rest, Devices *devices)
{
    Span list = {rest->data, 0};
    while (list.length < rest->length &&
           (is_digit(list.data[list.length]) || list.data[list.length] == ','))
        list.length++;
    *rest = span_after(*rest, list.length);
    for (Span item; span_split(&list, ',', &item);) {
        int64_t device;
        if (!span_to_int(item, &device))
            return false;
        VEC_PUSH(*devices, device);
    }
    return true;
}

static void print_numbers(Buffer *out, const int64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        buffer_printf(out, "%s%lld", i ? "," : "", (long long)numbers[i]);
}

/* The runs of constant stride that the devices are made of, innermost first, if there are such. */
static bool find_runs(const Devices *devices, Ints *extents, Ints *strides)
{
    extents->count = strides->count = 0;
    for (size_t step = 1; step < devices->count;) {
        const int64_t stride = devices->at[step];
        size_t extent = 2;
        while (step * extent < devices->count &&
               devices->at[step * extent] == stride * (int64_t)extent)
            extent++;
        if (devices->count % (step * extent))
            return false;
        extents->at[extents->count++] = (int64_t)extent;
        strides->at[strides->count++] = stride;
        step *= extent;
    }
    for (size_t i = 0; i < devices->count; i++) {
        int64_t device = 0;
        int64_t rest = (int64_t)i;
        for (int run = 0; run < extents->count; rest /= extents->at[run++])
            device += rest % extents->at[run] * strides->at[run];
        if (device != devices->at[i])
            return false;
    }
    return extents->count > 0;
}

static bool print_iota(Buffer *out, const Devices *devices)
{
    Ints extents;
    Ints strides;
    if (!find_runs(devices, &extents, &strides))
        return false;
    const size_t rank = (size_t)extents.count;
    int64_t shape[MAX_RANK];
    int64_t order[MAX_RANK];
    for (size_t run = 0; run < rank; run++) {
        int64_t axis = 0;
        for (size_t other = 0; other < rank; other++)
            axis += strides.at[other] > strides.at[run];
        shape[axis] = extents.at[run];
        order[rank - 1 - run] = axis;
    }
    buffer_add_text(out, "<=[");
    print_numbers(out, shape, rank);
    buffer_add_text(out, rank > 1 ? "]T(" : "]");
    print_numbers(out, order, rank > 1 ? rank : 0);
    buffer_add_text(out, rank > 1 ? ")" : "");
    return true;
}

/* "{devices=[2,1,2]<=[4] last_tile_dim_replicate}": the devices form an array of the shape in
 * brackets, whose first axes are the value's. */
static bool print_xla_tiles(Buffer *out, Span sharding, const Perm *perm)
{
    const char *const head = "{devices=";
    if (!span_starts_with(sharding, head)) {
        buffer_add(out, sharding);
        return span_starts_with(sharding, "{") && !span_find(sharding, "devices=");
    }
    Span rest = span_after(sharding, strlen(head));
    Span token;
    Ints tiles;
    const int64_t count = next_token(&rest, &token) ? read_shape(group_contents(token), &tiles) : 0;
    if (!count || tiles.count < perm->rank ||
        (tiles.count > perm->rank && !span_find(rest, "last_tile_dim")))
        return false;
    Perm order = perm_identity(tiles.count);
    memcpy(order.axis, perm->axis, (size_t)perm->rank);
    const bool is_iota = span_starts_with(rest, "<=");
    Devices devices = {0};
    const bool read = (is_iota ? read_iota(&rest, &devices) : read_list(&rest, &devices)) &&
                      devices.count == (size_t)count;
    if (read) {
        transpose_devices(&devices, &tiles, &order);
        ints_permute(&tiles, &order);
        buffer_printf(out, "%s[", head);
        print_numbers(out, tiles.at, (size_t)tiles.count);
        buffer_add_char(out, ']');
        if (!is_iota || !print_iota(out, &devices))
            print_numbers(out, devices.at, devices.count);
        buffer_add(out, rest);
    }
    VEC_FREE(devices);
    return read;
}

/* Takes "{...}" off `rest`. The lexer would stop at the escaped quotes of its metadata. */
static bool next_braces(Span *rest, Span *group)
{
    const char *start = span_find(*rest, "{");
    int depth = 0;
    for (const char *at = start; at && at < span_end(*rest); at++) {
        depth += (*at == '{') - (*at == '}');
        if (!depth) {
            *group = span_between(start, at + 1);
            *rest = span_between(at + 1, span_end(*rest));
            return true;
        }
    }
    return false;
}

static bool print_xla(Buffer *out, Span sharding, const Perm *perms, size_t count)
{
    if (!span_starts_with(sharding, "{{"))
        return !sharding.length || ((count == 1 || !span_find(sharding, "devices=")) &&
                                    print_xla_tiles(out, sharding, perms));
    Span rest = span_after(sharding, 1);
    for (size_t i = 0; i < count; i++) {
        Span part;
        buffer_add_text(out, i ? ", " : "{");
        if (!next_braces(&rest, &part) || !print_xla_tiles(out, part, &perms[i]))
            return false;
    }
    buffer_add_char(out, '}');
    return span_is(rest, "}");
}

/* <@mesh, [{"x"}, {}], replicated={"y"}>; a mesh of one device lists no axes. */
static bool print_shardy_value(Buffer *out, Span sharding, const Perm *perm)
{
    Span parts = group_contents(sharding);
    Span mesh;
    Span list;
    if (!next_item(&parts, &mesh) || !next_item(&parts, &list) || !span_starts_with(list, "["))
        return false;
    Span axes[MAX_RANK + 1];
    int rank = 0;
    for (Span rest = group_contents(list); rank <= MAX_RANK && next_item(&rest, &axes[rank]);)
        rank++;
    if (rank && rank != perm->rank)
        return false;
    buffer_add(out, span_between(sharding.data, list.data + 1));
    for (int i = 0; i < rank; i++)
        buffer_printf(out, "%s%.*s", i ? ", " : "", SPAN_ARG(axes[perm->axis[i]]));
    buffer_add(out, span_between(span_end(list) - 1, span_end(sharding)));
    return true;
}

static bool print_shardy(Buffer *out, Span sharding, const Perm *perms, size_t count)
{
    if (span_starts_with(sharding, "#sdy.sharding<"))
        return count == 1 && print_shardy_value(out, sharding, perms);
    if (!span_starts_with(sharding, "#sdy.sharding_per_value<"))
        return false;
    Span rest = group_contents(group_contents(sharding));
    Span value;
    buffer_add_text(out, "#sdy.sharding_per_value<[");
    for (size_t i = 0; i < count; i++) {
        buffer_add_text(out, i ? ", " : "");
        if (!next_item(&rest, &value) || !print_shardy_value(out, value, &perms[i]))
            return false;
    }
    buffer_add_text(out, "]>");
    return !next_item(&rest, &value);
}

bool sharding_print_permuted(Buffer *out, Span sharding, const Perm *perms, size_t count)
{
    if (!span_starts_with(sharding, "\""))
        return print_shardy(out, sharding, perms, count);
    buffer_add_char(out, '"');
    const bool printed = print_xla(out, unquoted(sharding), perms, count);
    buffer_add_char(out, '"');
    return printed;
}
