#include "core/ops/flow/regrouping.h"

/* Stands for an unknown extent. No real one divides it. */
#define UNKNOWN_EXTENT 1000003.0

/* The product of its known extents, and how many are unknown. */
static double known_elements(const Type *type, int *unknown)
{
    double product = 1;
    for (int i = 0; i < type->rank; i++) {
        *unknown += type->extents[i] == DYNAMIC_EXTENT;
        product *= type->extents[i] == DYNAMIC_EXTENT ? 1 : (double)type->extents[i];
    }
    return product;
}

/* places[i] is the place value of axis i - 1, and places[0] the number of elements. False if the
 * unknown extents of the two types leave those open. */
static bool find_place_values(const Type *type, const Type *other, double *places)
{
    int own = 0, others = 0;
    known_elements(type, &own);
    const double unknown = UNKNOWN_EXTENT * known_elements(other, &others);
    places[type->rank] = 1;
    for (int i = type->rank; i-- > 0;)
        places[i] = places[i + 1] *
                    (type->extents[i] == DYNAMIC_EXTENT ? unknown : (double)type->extents[i]);
    return own == others && own <= 1 && places[0] > 0;
}

/* Axes of extent 1 at the same place pair up in order. */
static int partner_of_unit_axis(const double *from, int axis, const double *to, int to_rank)
{
    int earlier = 0;
    while (axis - earlier > 0 && from[axis - earlier - 1] == from[axis])
        earlier++;
    for (int i = 0; i < to_rank; i++)
        if (to[i] == from[axis] && to[i + 1] == from[axis] && earlier-- == 0)
            return i;
    return -1;
}

int regroup_axis(const Type *from, AxisPart part, const Type *to, AxisPart parts[MAX_RANK])
{
    double own[MAX_RANK + 1], places[MAX_RANK + 1];
    if (!to->ranked || to->rank > MAX_RANK || !find_place_values(from, to, own) ||
        !find_place_values(to, from, places))
        return -1;
    const double low = own[part.axis + 1] * part.low;
    const double high = part.high ? own[part.axis + 1] * part.high : own[part.axis];
    if (low == high) {
        parts[0] = (AxisPart){partner_of_unit_axis(own, part.axis, places, to->rank), 1, 0};
        return parts[0].axis >= 0;
    }
    int count = 0;
    for (int i = 0; i < to->rank; i++) {
        const double first = places[i + 1], end = places[i];
        const bool is_known = to->extents[i] != DYNAMIC_EXTENT;
        if (first < end && low < end && first < high)
            parts[count++] = (AxisPart){i, is_known && low > first ? low / first : 1,
                                        is_known && high < end ? high / first : 0};
    }
    return count;
}
