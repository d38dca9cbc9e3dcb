#include "core/ops/axes.h"

#include "core/ops/dimensions.h"

enum { MAX_AXIS_FIELDS = 5 };

static const AxisField axis_fields[OP_KIND_COUNT][MAX_AXIS_FIELDS] = {
    [OP_RESHAPE] = {{FIELD_NEW_SHAPE, FIELD_PER_AXIS, "shape"}},
    [OP_BROADCAST] = {{FIELD_DIMENSIONS, FIELD_NAMES_AXES, "dimensions"}},
    [OP_SLICE] = {{FIELD_START, FIELD_PER_AXIS, "start"},
                  {FIELD_LIMIT, FIELD_PER_AXIS, "limit"},
                  {FIELD_STRIDES, FIELD_PER_AXIS, "strides"},
                  {FIELD_SIZES, FIELD_PER_AXIS, "size"}},
    [OP_DYNAMIC_SLICE] = {{FIELD_SIZES, FIELD_PER_AXIS, "sizes"}},
    [OP_PAD] = {{FIELD_LOW, FIELD_PER_AXIS, "low"},
                {FIELD_HIGH, FIELD_PER_AXIS, "high"},
                {FIELD_INTERIOR, FIELD_PER_AXIS, "interior"},
                {FIELD_PADDING, FIELD_PAIR_PER_AXIS, "padding"}},
    [OP_CONCAT] = {{FIELD_AXIS, FIELD_NAMES_AXES, "axis"}},
    [OP_REVERSE] = {{FIELD_DIMENSIONS, FIELD_NAMES_AXES, "dimensions"},
                    {FIELD_AXIS, FIELD_NAMES_AXES, "axis"}},
    [OP_TILE] = {{FIELD_MULTIPLES, FIELD_PER_AXIS, "multiples"}},
    [OP_REDUCE] = {{FIELD_DIMENSIONS, FIELD_NAMES_AXES, "dimensions"},
                   {FIELD_AXIS, FIELD_NAMES_AXES, "axis"}},
    [OP_REDUCE_WINDOW] = {{FIELD_WINDOW, FIELD_PER_AXIS, "window"},
                          {FIELD_WINDOW_STRIDES, FIELD_PER_AXIS, "strides"},
                          {FIELD_BASE_DILATIONS, FIELD_PER_AXIS, "base dilations"},
                          {FIELD_WINDOW_DILATIONS, FIELD_PER_AXIS, "window dilations"},
                          {FIELD_PADDING, FIELD_PAIR_PER_AXIS, "padding"}},
    [OP_BATCH_NORM] = {{FIELD_AXIS, FIELD_NAMES_AXES, "feature axis"}},
};

const AxisField *axes_fields(const Op *op, size_t *count)
{
    const AxisField *fields = axis_fields[op_kind(op)];
    *count = 0;
    while (*count < MAX_AXIS_FIELDS && fields[*count].title)
        ++*count;
    return fields;
}

int axes_first_index_operand(const Op *op)
{
    const OpKind kind = op_kind(op);
    return kind == OP_DYNAMIC_SLICE ? 1 : kind == OP_DYNAMIC_UPDATE_SLICE ? 2 : -1;
}

static bool drops_axes(const Op *op)
{
    return op_kind(op) == OP_REDUCE && op->def->dialect == DIALECT_STABLEHLO;
}

static const Type *full_type(const Op *op)
{
    return drops_axes(op) ? op_operand_type(op, 0) : op->results[0].type;
}

/* A shift or a zero point. */
static bool is_tosa_parameter(const Op *op, size_t index)
{
    return op->def->dialect == DIALECT_TOSA && index >= op->def->least_operands;
}

static bool has_identity_map(const Op *generic, size_t index)
{
    AffineMap map;
    Perm order;
    return indexing_map_read(generic, index, &map) && map.results.count == map.dimension_count &&
           perm_from_ints(&map.results, &order) && perm_is_identity(&order);
}

static bool operand_is_full(const Op *op, size_t index)
{
    switch (op_kind(op)) {
    case OP_ELEMENTWISE:
        return !is_tosa_parameter(op, index) &&
               op_operand_type(op, index)->rank == full_type(op)->rank;
    case OP_GENERIC:
        return has_identity_map(op, index);
    case OP_CONCAT:
        return true;
    case OP_BROADCAST:
        return index == 1;
    case OP_RESHAPE:
        return false;
    case OP_DYNAMIC_UPDATE_SLICE:
        return index < 2;
    case OP_REDUCE:
    case OP_REDUCE_WINDOW:
        return index < op->result_count;
    case OP_BATCH_NORM:
        return index == 0 || (index == 4 && op->result_count > 1);
    default:
        return index == 0;
    }
}

PortRole axes_operand_role(const Op *op, size_t index)
{
    if (index == 0 && (op_kind(op) == OP_RESHAPE || op_kind(op) == OP_BROADCAST))
        return PORT_PART;
    return operand_is_full(op, index) ? PORT_FULL : PORT_FIXED;
}

PortRole axes_result_role(const Op *op, size_t index)
{
    if (op_kind(op) == OP_BATCH_NORM && index)
        return PORT_FIXED;
    return drops_axes(op) ? PORT_PART : PORT_FULL;
}

static const char *generic_obstacle(const Op *generic)
{
    Ints is_reduction;
    if (!iterator_types_read(generic, &is_reduction) || ints_find(&is_reduction, 1) >= 0)
        return "it reduces";
    for (size_t i = 0; i < generic->operand_count; i++) {
        AffineMap map;
        if (!indexing_map_read(generic, i, &map) || ints_find(&map.results, MAP_EXPRESSION) >= 0)
            return "an indexing map computes its indices";
        if (i >= linalg_input_count(generic) && !has_identity_map(generic, i))
            return "its result is not laid out as its loops are";
    }
    return op_is_pure(generic) ? NULL : "its body has an op that may depend on the loop order";
}

static const char *elementwise_obstacle(const Op *op)
{
    for (size_t i = 0; i < op->operand_count; i++)
        if (!operand_is_full(op, i) && !is_tosa_parameter(op, i) &&
            type_element_count(op_operand_type(op, i)) != 1)
            return "an operand of lower rank is broadcast implicitly";
    return NULL;
}

static const char *kind_obstacle(const Op *op)
{
    const char *const undescribed = "its axes cannot be reordered";
    switch (op_kind(op)) {
    case OP_ELEMENTWISE:
        return elementwise_obstacle(op);
    case OP_GENERIC:
        return generic_obstacle(op);
    case OP_RESHAPE:
        if (op->def->dialect != DIALECT_STABLEHLO && op->def->dialect != DIALECT_TOSA)
            return undescribed;
        return type_element_count(op_operand_type(op, 0)) > 0 &&
                       type_element_count(op->results[0].type) > 0
                   ? NULL
                   : "its shapes are not static, or are empty";
    case OP_BROADCAST:
        return op->def->dialect == DIALECT_LINALG ? NULL : undescribed;
    case OP_DYNAMIC_UPDATE_SLICE:
        return NULL;
    default:
        return axis_fields[op_kind(op)][0].title ? NULL : undescribed;
    }
}

static const char *find_obstacle(const Op *op)
{
    if (op_kind(op) == OP_OPAQUE)
        return op->fault ? "it does not verify" : "permscope does not know this op";
    if (!op->result_count)
        return "it has no result";
    const char *obstacle = kind_obstacle(op);
    if (obstacle)
        return obstacle;
    for (size_t i = 0; i < op->operand_count + op->result_count; i++)
        if (!(i < op->operand_count ? op_operand(op, i) : &op->results[i - op->operand_count])
                 ->type->ranked)
            return "one of its types is unranked";
    size_t count;
    const AxisField *fields = axes_fields(op, &count);
    for (size_t i = 0; i < count; i++) {
        Ints values;
        if (op_field_operand(op, fields[i].field) >= 0 && !op_ints(op, fields[i].field, &values))
            return "its shape operand is not a constant";
    }
    return NULL;
}

bool axes_described(const Op *op, const char **why)
{
    const char *obstacle = find_obstacle(op);
    if (why)
        *why = obstacle;
    return !obstacle;
}

/* The part has the full axes that FIELD_DIMENSIONS does not name. */
static void plan_dropped_axes(const Op *op, PortRole role, const Perm *perm, Relayout *plan)
{
    Ints dropped = {0};
    op_ints(op, FIELD_DIMENSIONS, &dropped);
    const int rank = full_type(op)->rank;
    Ints kept = {0};
    for (int axis = 0; axis < rank; axis++)
        if (ints_find(&dropped, axis) < 0)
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

/* Numbers each axis by the least run of axes that holds the same elements in both shapes.
 * A unit axis belongs to none, and gets -1. */
static void group_axes(const Type *const types[2], int groups[2][MAX_RANK])
{
    int next[2] = {0, 0};
    int64_t elements[2] = {1, 1};
    for (int group = 0; next[0] < types[0]->rank || next[1] < types[1]->rank;) {
        const int side =
            next[0] == types[0]->rank || (next[1] < types[1]->rank && elements[1] < elements[0]);
        const int64_t extent = types[side]->extents[next[side]];
        groups[side][next[side]++] = extent == 1 ? -1 : group;
        elements[side] *= extent;
        group += extent != 1 && elements[0] == elements[1];
    }
}

/* The other side's groups follow the order that `perm` gives them; its unit axes stay in place. */
static bool follow_groups(const Type *from, const Type *to, const Perm *perm, Perm *follows)
{
    int groups[2][MAX_RANK] = {{0}};
    group_axes((const Type *const[]){from, to}, groups);
    *follows = perm_identity(to->rank);
    uint64_t placed = 0;
    int slot = 0;
    for (int i = 0, previous = -1; i < perm->rank; i++) {
        const int axis = perm->axis[i];
        const int group = groups[0][axis];
        if (group < 0)
            continue;
        const bool continues = previous >= 0 && groups[0][previous] == group;
        if (continues ? axis < previous : placed >> group & 1)
            return false;
        previous = axis;
        placed |= 1ULL << group;
        for (int other = 0; !continues && other < to->rank; other++) {
            if (groups[1][other] != group)
                continue;
            while (groups[1][slot] < 0)
                slot++;
            follows->axis[slot++] = (uint8_t)other;
        }
    }
    return true;
}

bool axes_plan(const Op *op, PortRole role, const Perm *perm, Relayout *plan, const char **why)
{
    if (drops_axes(op) || op_kind(op) == OP_BROADCAST) {
        plan_dropped_axes(op, role, perm, plan);
        return true;
    }
    *plan = (Relayout){*perm, *perm};
    if (op_kind(op) != OP_RESHAPE)
        return true;
    const Type *part = op_operand_type(op, 0);
    if (role == PORT_PART ? follow_groups(part, full_type(op), perm, &plan->full)
                          : follow_groups(full_type(op), part, perm, &plan->part))
        return true;
    if (why)
        *why = "the permutation tears apart axes that the reshape joins or splits";
    return false;
}

const Perm *relayout_perm(const Relayout *plan, PortRole role)
{
    return role == PORT_FIXED ? NULL : role == PORT_FULL ? &plan->full : &plan->part;
}
