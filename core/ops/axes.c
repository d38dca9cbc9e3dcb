#include "core/ops/axes.h"

#include "core/ops/family.h"

const char no_other_layout[] = "its axes cannot be reordered";

const AxisField *axes_fields(const Op *op, size_t *count)
{
    const Family *family = op_family(op);
    *count = 0;
    if (!family)
        return NULL;
    const AxisField *fields = family->moving_fields ? family->moving_fields(op) : NULL;
    fields = fields ? fields : family->axis_fields;
    while (*count < MAX_AXIS_FIELDS && fields[*count].field)
        ++*count;
    return fields;
}

int axes_first_index_operand(const Op *op)
{
    const int first = op->def->family->first_index_operand;
    return first ? first : -1;
}

PortRole axes_operand_role(const Op *op, size_t index)
{
    const Family *family = op->def ? op->def->family : NULL;
    if (family && family->operand_role)
        return family->operand_role(op, index);
    if (op_has(op, HAS_DESTINATION) && index + 1 == op->operand_count)
        return axes_result_role(op, 0);
    return index == 0 ? PORT_FULL : PORT_FIXED;
}

PortRole axes_result_role(const Op *op, size_t index)
{
    const Family *family = op->def ? op->def->family : NULL;
    return family && family->result_role ? family->result_role(op, index) : PORT_FULL;
}

PortRole role_of_part(const Op *op, size_t index)
{
    (void)op;
    (void)index;
    return PORT_PART;
}

PortRole role_in_insertion(const Op *op, size_t index)
{
    if (index == 0)
        return op_operand_type(op, 0)->kind == TYPE_SCALAR ? PORT_FIXED : PORT_PART;
    return index == 1 ? PORT_FULL : PORT_FIXED;
}

static const char *find_obstacle(const Op *op)
{
    const Family *family = op_family(op);
    if (!family)
        return op->fault ? "it does not verify" : "permscope does not know this op";
    if (!op->result_count)
        return "it has no result";
    const char *obstacle = family->obstacle       ? family->obstacle(op)
                           : family->pattern_name ? NULL
                                                  : no_other_layout;
    if (obstacle)
        return obstacle;
    for (size_t i = 0; i < op->operand_count + op->result_count; i++)
        if (!(i < op->operand_count ? op_operand(op, i) : &op->results[i - op->operand_count])
                 ->type->ranked)
            return "one of its types is unranked";
    size_t count;
    const AxisField *fields = axes_fields(op, &count);
    for (size_t i = 0; i < count; i++)
        if (op_field_is_dynamic(op, fields[i].field))
            return "its shape operand is not a constant";
    return NULL;
}

bool axes_described(const Op *op, const char **why)
{
    const char *obstacle = find_obstacle(op);
    if (why)
        *why = obstacle;
    return !obstacle;
}

void plan_dropped_axes(const Ints *dropped, int rank, PortRole role, const Perm *perm,
                       Relayout *plan)
{
    Ints kept = {0};
    for (int axis = 0; axis < rank; axis++)
        if (ints_find(dropped, axis) < 0)
            kept.at[kept.count++] = axis;
    if (role == PORT_PART) {
        *plan = (Relayout){perm_identity(rank), *perm};
        for (int i = 0; i < kept.count; i++)
            plan->full.axis[kept.at[i]] = (uint8_t)kept.at[perm->axis[i]];
        return;
    }
    *plan = (Relayout){.full = *perm};
    for (int i = 0; i < rank; i++)
        if (ints_find(&kept, perm->axis[i]) >= 0)
            plan->part.axis[plan->part.rank++] = (uint8_t)ints_find(&kept, perm->axis[i]);
}

const char *plan_reduced_axes(const Op *op, PortRole role, const Perm *perm, Relayout *plan)
{
    Ints axes;
    op_ints(op, FIELD_DIMENSIONS, &axes);
    plan_dropped_axes(&axes, op_operand_type(op, 0)->rank, role, perm, plan);
    return NULL;
}

/* A description may fix a field, which then cannot follow the layout. */
static bool moves_a_fixed_axis(const Op *op, const Perm *perm)
{
    size_t count;
    const AxisField *fields = axes_fields(op, &count);
    for (size_t i = 0; i < count; i++) {
        const FieldSource *source = op_def_source(op->def, fields[i].field);
        Ints values;
        if (!source || !field_is_fixed(source) || !op_ints(op, source->field, &values))
            continue;
        Ints moved = values;
        if (axes_move_field(&moved, fields[i].role, perm) && !ints_equal(&values, &moved))
            return true;
    }
    return false;
}

bool axes_plan(const Op *op, PortRole role, const Perm *perm, Relayout *plan, const char **why)
{
    const Family *family = op->def->family;
    *plan = (Relayout){*perm, *perm};
    const char *obstacle = family->plan ? family->plan(op, role, perm, plan) : NULL;
    if (!obstacle && op->def->source_count && moves_a_fixed_axis(op, &plan->full))
        obstacle = "the permutation moves an axis that the op has no attribute for";
    if (why && obstacle)
        *why = obstacle;
    return !obstacle;
}

const Perm *relayout_perm(const Relayout *plan, PortRole role)
{
    return role == PORT_FIXED ? NULL : role == PORT_FULL ? &plan->full : &plan->part;
}

static bool move_axes(Ints *axes, bool as_set, const Perm *perm)
{
    for (int i = 0; i < axes->count; i++)
        if (axes->at[i] < 0 || axes->at[i] >= perm->rank)
            return false;
    if (!as_set) {
        const Perm inverse = perm_inverse(perm);
        ints_renumber(axes, &inverse);
        return true;
    }
    const Ints old = *axes;
    axes->count = 0;
    for (int axis = 0; axis < perm->rank; axis++)
        if (ints_find(&old, perm->axis[axis]) >= 0)
            axes->at[axes->count++] = axis;
    return true;
}

bool axes_move_field(Ints *values, FieldRole role, const Perm *perm)
{
    if (role == FIELD_NAMES_AXES || role == FIELD_NAMES_PART_AXES || role == FIELD_LISTS_AXES)
        return move_axes(values, role != FIELD_LISTS_AXES, perm);
    const bool is_single = role == FIELD_PER_AXIS || role == FIELD_MIXED_PER_AXIS;
    if (values->count != (is_single ? perm->rank : 2 * perm->rank))
        return false;
    if (role != FIELD_TWICE_PER_AXIS) {
        ints_permute(values, perm);
        return true;
    }
    const Ints old = *values;
    for (int i = 0; i < old.count; i++)
        values->at[i] = old.at[i - i % perm->rank + perm->axis[i % perm->rank]];
    return true;
}

Realignment axes_realign(const Type *operand, const Perm *perm, Ints *shape)
{
    const int missing = perm->rank - operand->rank;
    bool stays = true;
    shape->count = 0;
    for (int i = 0, last = -1; i < perm->rank; i++) {
        const int axis = perm->axis[i] - missing;
        if (axis < 0 || type_axis_is_unit(operand, axis)) {
            if (shape->count)
                shape->at[shape->count++] = 1;
            continue;
        }
        if (axis < last)
            return REALIGN_ELEMENTS;
        last = axis;
        stays &= perm->axis[i] == i;
        shape->at[shape->count++] = operand->extents[axis];
    }
    return stays ? REALIGN_NOTHING : type_is_static(operand) ? REALIGN_SHAPE : REALIGN_ELEMENTS;
}
