#include "core/ops/layouts/reassociation.h"

#include "core/text/lexer.h"

static const Type *wide_type(const Op *op)
{
    return op_has(op, EXPANDS) ? op->results[0].type : op_operand_type(op, 0);
}

/* For each wide axis, its narrow one. */
static void read_groups(const Op *op, Ints *groups)
{
    Span list = SPAN("[]");
    Span group;
    Span axis;
    int count = 0;
    groups->count = 0;
    op_field(op, FIELD_REASSOCIATION, &list);
    for (Span rest = group_contents(list); next_item(&rest, &group); count++)
        for (Span axes = group_contents(group); next_item(&axes, &axis);)
            groups->at[groups->count++] = count;
}

/* Bit a: wide axis a has to stay in its group. One axis does even if they are all unit. */
static uint64_t find_anchors(const Type *wide, const Ints *groups)
{
    uint64_t anchors = 0;
    uint64_t anchored = 0;
    for (int pass = 0; pass < 2; pass++)
        for (int axis = 0; axis < groups->count; axis++)
            if (pass ? !(anchored >> groups->at[axis] & 1) : !type_axis_is_unit(wide, axis)) {
                anchors |= 1ULL << axis;
                anchored |= 1ULL << groups->at[axis];
            }
    return anchors;
}

/* The groups once the wide value is transposed. False if that would tear one apart. */
static bool reassociation_permuted(const Op *op, const Perm *wide, Ints *groups, Perm *narrow)
{
    Ints old;
    read_groups(op, &old);
    const uint64_t anchors = find_anchors(wide_type(op), &old);
    uint64_t begun = 0;
    narrow->rank = 0;
    groups->count = old.count;
    for (int i = 0, last = -1; i < old.count; i++) {
        const int axis = wide->axis[i];
        const int64_t group = old.at[axis];
        const bool continues = last >= 0 && old.at[last] == group;
        if (anchors >> axis & 1) {
            if (continues ? axis < last : begun >> group & 1)
                return false;
            if (!continues)
                narrow->axis[narrow->rank++] = (uint8_t)group;
            /* Unit axes just before it stay in their own group. */
            for (int k = i; k-- > 0 && old.at[wide->axis[k]] == group;)
                groups->at[k] = narrow->rank - 1;
            begun |= 1ULL << group;
            last = axis;
        }
        groups->at[i] = narrow->rank ? narrow->rank - 1 : 0;
    }
    return true;
}

bool reassociation_plan(const Op *op, PortRole role, const Perm *perm, Relayout *plan)
{
    const bool expands = op_has(op, EXPANDS);
    Perm *wide = expands ? &plan->full : &plan->part;
    Perm *narrow = expands ? &plan->part : &plan->full;
    Ints groups;
    if ((role == PORT_FULL) == expands)
        return reassociation_permuted(op, perm, &groups, narrow);
    *wide = perm_identity(wide_type(op)->rank);
    read_groups(op, &groups);
    for (int i = 0, placed = 0; i < perm->rank; i++)
        for (int axis = 0; axis < groups.count; axis++)
            if (groups.at[axis] == perm->axis[i])
                wide->axis[placed++] = (uint8_t)axis;
    return true;
}

void reassociation_in_layout(const Op *op, const Relayout *plan, Ints *groups)
{
    Perm narrow;
    reassociation_permuted(op, op_has(op, EXPANDS) ? &plan->full : &plan->part, groups, &narrow);
}

void reassociation_print(Buffer *out, const Ints *groups)
{
    for (int axis = 0; axis < groups->count; axis++)
        buffer_printf(out, "%s%d",
                      !axis                                      ? "[["
                      : groups->at[axis] == groups->at[axis - 1] ? ", "
                                                                 : "], [",
                      axis);
    buffer_add_text(out, groups->count ? "]]" : "[]");
}
