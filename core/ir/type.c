#include "core/ir/type.h"

bool type_equal(const Type *a, const Type *b)
{
    return a && b && a->canonical == b->canonical;
}

bool type_is_static(const Type *type)
{
    for (int i = 0; i < type->rank; i++)
        if (type->extents[i] == DYNAMIC_EXTENT)
            return false;
    return type->ranked && !type->scalable;
}

static bool is_scalable(const Type *type, int axis)
{
    return axis < MAX_RANK && (type->scalable >> axis & 1);
}

bool type_axis_is_unit(const Type *type, int axis)
{
    return type->extents[axis] == 1 && !is_scalable(type, axis);
}

int64_t type_element_count(const Type *type)
{
    if (!type_is_static(type))
        return -1;
    int64_t count = 1;
    bool overflowed = false;
    for (int i = 0; i < type->rank; i++) {
        if (type->extents[i] == 0)
            return 0;
        overflowed |= __builtin_mul_overflow(count, type->extents[i], &count);
    }
    return overflowed ? -1 : count;
}

double type_bytes(const Type *type)
{
    /* Sums and differences of sizes stay finite under this cap. */
    const double largest = 1e30;
    const int element_bytes = (type->element->bits + 7) / 8;
    double bytes = element_bytes ? element_bytes : 1;
    for (int i = 0; i < type->rank; i++) {
        if (type->extents[i] != DYNAMIC_EXTENT)
            bytes *= (double)type->extents[i];
        if (bytes > largest)
            bytes = largest;
    }
    return bytes;
}

void type_print_shape(Buffer *out, const Type *type)
{
    if (!type->ranked || type->rank == 0)
        buffer_add_text(out, type->ranked ? "scalar" : "*");
    for (int i = 0; i < type->rank; i++) {
        buffer_add_text(out, i ? "x" : "");
        buffer_add_text(out, is_scalable(type, i) ? "[" : "");
        if (type->extents[i] == DYNAMIC_EXTENT)
            buffer_add_char(out, '?');
        else
            buffer_add_int(out, type->extents[i]);
        buffer_add_text(out, is_scalable(type, i) ? "]" : "");
    }
}
