/* The axes of ops that move, add or drop them. */
#include "core/ops/family.h"
#include "core/ops/fields/dimensions.h"
#include "core/ops/fields/indexing.h"
#include "core/ops/flow/labeller.h"
#include "core/ops/layouts/box.h"
#include "core/ops/layouts/tiling.h"
#include "core/ops/transposing.h"
#include "core/text/lexer.h"

static bool label_transpose(const Port *port, Ints *labels)
{
    Perm perm;
    size_t operand = 0;
    if (!op_is_transpose(port->op) || !transposing_read(port->op, &perm, &operand))
        return false;
    if (port->is_result && perm.rank == labels->count)
        perm_to_ints(&perm, labels);
    else if (port->index == operand)
        count_up(labels, 0);
    return true;
}

static void count_up_without(Ints *labels, const Ints *skipped)
{
    for (int i = 0, label = 0; i < labels->count; i++, label++) {
        while (ints_find(skipped, label) >= 0)
            label++;
        labels->at[i] = label;
    }
}

/* A tiled axis goes on as two. */
static bool label_tiles(const Port *port, Ints *labels)
{
    Tiling tiling;
    if (!op_has_tiling(port->op) || tiling_read(port->op, &tiling))
        return false;
    const size_t operand = port->is_result ? tiling.destination : port->index;
    const int rank = tiling.outer.rank;
    if (operand == tiling.plain)
        count_up(labels, 0);
    for (int i = 0; operand == tiling.packed && i < labels->count; i++)
        labels->at[i] = i < rank ? tiling.outer.axis[i] : tiling.tiled.at[i - rank];
    return true;
}

static bool label_box(const Port *port, Ints *labels)
{
    Ints dropped;
    if (!box_axes_left_out(port->op, &dropped))
        return false;
    const bool is_part = op_has(port->op, INSERTS) ? port->index == 0 : port->is_result;
    count_up_without(labels, is_part ? &dropped : &(Ints){0});
    return true;
}

static bool label_broadcast(const Port *port, Ints *labels)
{
    if (op_kind(port->op) != OP_BROADCAST)
        return false;
    const Type *result = result_type_of(port->op);
    Ints axes = {.count = result->rank};
    count_up(&axes, 0);
    if (port->is_result) {
        count_up(labels, 0);
    } else if (port->index == 0 && op_describes(port->op, FIELD_ADDED_AXES)) {
        op_ints(port->op, FIELD_ADDED_AXES, &axes);
        count_up_without(labels, &axes);
    } else if (port->index == 0 && op_describes(port->op, FIELD_DIMENSIONS)) {
        op_ints(port->op, FIELD_DIMENSIONS, &axes);
        for (int i = 0; i < labels->count && i < axes.count && result->ranked; i++)
            if (!type_axis_is_unit(port->type, i) || type_axis_is_unit(result, (int)axes.at[i]))
                labels->at[i] = axes.at[i];
    } else if (port->index == 0) {
        align_at_end(port, &axes, labels);
    }
    return true;
}

/* Where too many extents are unknown to tell a reshape's groups, it may list them. */
static bool label_groups(const Port *port, Ints *labels)
{
    Span groups;
    if (!op_field(port->op, FIELD_REASSOCIATION, &groups))
        return false;
    if (port->is_result != op_has(port->op, EXPANDS)) {
        count_up(labels, 0);
        return true;
    }
    groups = group_contents(groups);
    int axis = 0, label = 0;
    for (Span group; next_item(&groups, &group); label++)
        for (Span members = group_contents(group), member;
             next_item(&members, &member) && axis < labels->count;)
            labels->at[axis++] = label;
    return true;
}

static bool label_unmoved(const Port *port, Ints *labels)
{
    const OpKind kind = op_kind(port->op);
    const bool keeps_axes = kind == OP_CAST || kind == OP_COPY || kind == OP_POOLING;
    if ((keeps_axes && port->index == 0) || (port->is_result && (keeps_axes || kind == OP_FILL)))
        count_up(labels, 0);
    return keeps_axes || kind == OP_FILL || kind == OP_EXTENT;
}

bool op_reduces(const Op *op)
{
    return op_kind(op) == OP_REDUCE || op_kind(op) == OP_MULTI_REDUCTION ||
           op_kind(op) == OP_ACCUMULATE;
}

static bool label_reduction(const Port *port, Ints *labels)
{
    Ints reduced;
    if (!op_reduces(port->op) || !reduced_axes(port->op, &reduced))
        return false;
    const int rank = op_operand_type(port->op, 0)->rank;
    if (op_operand_holds_numbers(port->op, port->index))
        return true;
    if (labels->count + reduced.count == rank)
        count_up_without(labels, &reduced);
    for (int i = 0; labels->count == rank && i < rank; i++)
        labels->at[i] = ints_find(&reduced, i) < 0 ? i : NO_LABEL;
    return true;
}

/* Swapping two neighbours of a part swaps the two full axes that they are. */
static void label_part(const Port *port, Ints *labels)
{
    for (int i = 0; i + 1 < labels->count && axes_described(port->op, NULL); i++) {
        Perm swap = perm_identity(labels->count);
        swap.axis[i] = (uint8_t)(i + 1);
        swap.axis[i + 1] = (uint8_t)i;
        Relayout plan;
        Ints moved = {0};
        if (axes_plan(port->op, PORT_PART, &swap, &plan, NULL))
            for (int axis = 0; axis < plan.full.rank; axis++)
                if (plan.full.axis[axis] != axis)
                    moved.at[moved.count++] = axis;
        if (moved.count == 2) {
            labels->at[i] = moved.at[0];
            labels->at[i + 1] = moved.at[1];
        }
    }
}

/* The axes that come from the indices are labelled after the whole tensor's. */
static bool label_indexing(const Port *port, Ints *labels)
{
    const Op *op = port->op;
    Indexing indexing;
    if (!op_describes(op, FIELD_INDEX_MAP) || !indexing_read(op, &indexing))
        return false;
    const PortRole role = port->index < op->operand_count
                              ? axes_operand_role(op, port->index)
                              : axes_result_role(op, port->index - op->operand_count);
    const Ints kept = indexing_kept_axes(&indexing, op_operand_type(op, 0)->rank);
    for (int axis = 0, next = MAX_RANK; axis < labels->count; axis++) {
        const int window = role == PORT_PART ? ints_find(&indexing.windows, axis) : -1;
        if (role == PORT_FULL)
            labels->at[axis] = axis;
        else if (window >= 0 && window < kept.count)
            labels->at[axis] = kept.at[window];
        else if (role == PORT_PART || axis != indexing.vector_axis)
            labels->at[axis] = next++;
    }
    return true;
}

static bool label_by_roles(const Port *port, Ints *labels)
{
    const Op *op = port->op;
    const Family *family = op_family(op);
    if (!family->pattern_name || op_regroups(op) || op_has(op, IS_CONTROL_FLOW) ||
        !(op->result_count || op_has(op, HAS_DESTINATION)))
        return false;
    const bool is_operand = port->index < op->operand_count;
    const PortRole role = !op->result_count ? PORT_FULL
                          : is_operand      ? axes_operand_role(op, port->index)
                                            : axes_result_role(op, port->index - op->operand_count);
    Ints whole = {.count = result_type_of(op)->rank};
    count_up(&whole, 0);
    if (op_is_elementwise(op) && (role == PORT_FULL || family->lines_up(op, port->index)))
        align_at_end(port, &whole, labels);
    else if (role == PORT_FULL)
        count_up(labels, 0);
    else if (role == PORT_PART)
        label_part(port, labels);
    else if (op_kind(op) == OP_BATCH_NORM && labels->count == 1)
        op_int(op, FIELD_AXIS, &labels->at[0]);
    return true;
}

bool label_shapes(const Port *port, Ints *labels)
{
    static Labeller *const labellers[] = {label_transpose, label_tiles,     label_box,
                                          label_broadcast, label_reduction, label_groups,
                                          label_unmoved,   label_indexing,  label_by_roles};
    for (size_t i = 0; i < COUNT_OF(labellers); i++)
        if (labellers[i](port, labels))
            return true;
    return false;
}
