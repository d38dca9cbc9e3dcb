#include "core/ops/axis_labels.h"

#include "core/ops/dimensions.h"
#include "core/ops/family.h"
#include "core/ops/formula.h"
#include "core/ops/layouts/box.h"
#include "core/ops/layouts/named_loops.h"
#include "core/ops/layouts/tiling.h"
#include "core/ops/transposing.h"
#include "core/text/lexer.h"

typedef struct Port {
    const Op *op;
    size_t index;
    const Type *type;
    bool is_result; /* or a destination, which has the result's axes */
} Port;

/* Each starts from labels that are all NO_LABEL, and says whether the op is of its sort. */
typedef bool Labeller(const Port *port, Ints *labels);

static const Type *result_type_of(const Op *op)
{
    return op->result_count ? op->results[0].type : op_operand_type(op, op->operand_count - 1);
}

static void count_up(Ints *labels, int first)
{
    for (int i = 0; i < labels->count; i++)
        labels->at[i] = first + i;
}

static void take(Ints *labels, const Ints *from)
{
    if (from->count == labels->count)
        *labels = *from;
}

/* An axis of extent 1 that is stretched is not the axis that it is stretched to. */
static void align_at_end(const Port *port, const Ints *whole, Ints *labels)
{
    const Type *result = result_type_of(port->op);
    for (int i = 0, at = whole->count - labels->count; i < labels->count && at >= 0; i++, at++)
        if (!type_axis_is_unit(port->type, i) || type_axis_is_unit(result, at))
            labels->at[i] = whole->at[at];
}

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

enum { BATCH_LABEL = 2 * MAX_RANK, SUMMED_LABEL, FEATURE_LABEL };

/* Where each feature has a group of its own, or there is no kernel that mixes them. */
static bool keeps_features(const Op *conv, const ConvDims *dims)
{
    const int axis = ints_find(&dims->roles[CONV_INPUT], ROLE_FEATURE);
    const Type *input = op_operand_type(conv, 0);
    int64_t groups = 1;
    op_int(conv, FIELD_FEATURE_GROUPS, &groups);
    return ints_find(&dims->roles[CONV_KERNEL], ROLE_KERNEL_OUTPUT) < 0 ||
           ints_find(&dims->roles[CONV_KERNEL], ROLE_KERNEL_INPUT) < 0 ||
           (groups > 1 && axis >= 0 && axis < input->rank && input->extents[axis] == groups);
}

static bool label_convolution(const Port *port, Ints *labels)
{
    ConvDims dims;
    if (!op_describes(port->op, FIELD_CONV_DIMENSIONS) || !conv_dims_read(port->op, &dims))
        return false;
    if (!port->is_result && port->index > CONV_KERNEL) {
        if ((int)port->index == op_field_operand(port->op, FIELD_BIAS) && labels->count)
            labels->at[labels->count - 1] = FEATURE_LABEL;
        return true;
    }
    const ConvSide side = port->is_result ? CONV_OUTPUT : (ConvSide)port->index;
    const bool keeps = keeps_features(port->op, &dims);
    const bool has_outputs = ints_find(&dims.roles[CONV_KERNEL], ROLE_KERNEL_OUTPUT) >= 0;
    for (int i = 0; i < labels->count && i < dims.roles[side].count; i++) {
        const int64_t role = dims.roles[side].at[i];
        const bool sums = role == ROLE_KERNEL_INPUT
                              ? has_outputs
                              : role == ROLE_FEATURE && side == CONV_INPUT && !keeps;
        labels->at[i] = role >= 0            ? role + (side == CONV_KERNEL ? MAX_RANK : 0)
                        : role == ROLE_BATCH ? BATCH_LABEL
                        : sums               ? SUMMED_LABEL
                                             : FEATURE_LABEL;
    }
    return true;
}

static bool label_dot(const Port *port, Ints *labels)
{
    DotDims dims;
    if (op_kind(port->op) != OP_DOT_GENERAL || !dot_dims_read(port->op, &dims))
        return false;
    if (port->is_result) {
        count_up(labels, 0);
        return true;
    }
    int next = dims.batching[0].count;
    for (size_t side = 0; side <= port->index && side < 2; side++) {
        Ints free_axes;
        dot_free_axes(&dims, (int)side, op_operand_type(port->op, side)->rank, &free_axes);
        for (int i = 0; i < free_axes.count; i++, next++)
            if (side == port->index)
                labels->at[free_axes.at[i]] = next;
        for (int i = 0; side == port->index && i < dims.batching[side].count; i++)
            labels->at[dims.batching[side].at[i]] = i;
    }
    return true;
}

static bool label_einsum(const Port *port, Ints *labels)
{
    Einsum letters;
    const char *why = NULL;
    if (!op_describes(port->op, FIELD_EINSUM) || !einsum_read(port->op, &letters, &why))
        return false;
    const char *own = port->is_result ? letters.output : letters.inputs[port->index > 0];
    for (int i = 0; i < labels->count && own[i]; i++)
        labels->at[i] = (unsigned char)own[i];
    return true;
}

/* An index such as `d1 * 2 + d4` slides along its first loop. */
static void take_loops(const AffineMap *map, Ints *labels)
{
    for (int i = 0; i < labels->count && map->results.count == labels->count; i++) {
        labels->at[i] = map->results.at[i] < 0 ? NO_LABEL : map->results.at[i];
        Span rest = map->result_texts[i];
        for (Span token; labels->at[i] == NO_LABEL && next_token(&rest, &token);)
            for (int loop = 0; loop < map->dimension_count; loop++)
                labels->at[i] =
                    span_equal(token, map->dimension_names[loop]) ? loop : labels->at[i];
    }
}

/* The results have the last of the maps. */
static bool label_by_maps(const Port *port, Ints *labels)
{
    AffineMap map;
    size_t count = 0;
    if (!op_describes(port->op, FIELD_INDEXING_MAPS))
        return false;
    while (count < port->op->operand_count && indexing_map_read(port->op, count, &map))
        count++;
    const size_t from_end = port->op->operand_count + port->op->result_count - port->index;
    const size_t index = port->index < port->op->operand_count ? port->index : count - from_end;
    if (index < count && indexing_map_read(port->op, index, &map))
        take_loops(&map, labels);
    return count > 0;
}

static bool label_product(const Port *port, Ints *labels)
{
    Formula formula;
    if (!op_describes(port->op, FIELD_FORMULA) || !op_operand_type(port->op, 0)->ranked ||
        !op_operand_type(port->op, 1)->ranked || formula_of(port->op, &formula))
        return false;
    if (port->is_result || port->index <= RIGHT_TERM)
        take(labels, &formula.terms[port->is_result ? RESULT_TERM : port->index]);
    else if ((int)port->index == op_field_operand(port->op, FIELD_BIAS))
        align_at_end(port, &formula.terms[RESULT_TERM], labels);
    return true;
}

static bool label_named_loops(const Port *port, Ints *labels)
{
    NamedLoops loops;
    if (!op_has_named_loops(port->op) || !named_loops_read(port->op, &loops))
        return false;
    if (port->is_result || port->index <= RIGHT_TERM)
        take(labels, &loops.terms[port->is_result ? RESULT_TERM : port->index]);
    return true;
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

static bool label_transfer(const Port *port, Ints *labels)
{
    AffineMap map;
    if (!op_describes(port->op, FIELD_PERMUTATION_MAP) || !transfer_map_read(port->op, &map))
        return false;
    if (port->type->kind != TYPE_VECTOR)
        count_up(labels, 0);
    else if (port->index == (op_has(port->op, WRITES_MEMORY) ? 0 : port->op->operand_count))
        take_loops(&map, labels);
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

static bool label_fill(const Port *port, Ints *labels)
{
    if (port->is_result && op_kind(port->op) == OP_FILL)
        count_up(labels, 0);
    return op_kind(port->op) == OP_FILL;
}

static bool reduces(const Op *op)
{
    return op_kind(op) == OP_REDUCE || op_kind(op) == OP_MULTI_REDUCTION ||
           op_kind(op) == OP_ACCUMULATE;
}

static bool label_reduction(const Port *port, Ints *labels)
{
    Ints reduced;
    if (!reduces(port->op) || !reduced_axes(port->op, &reduced))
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

bool axis_labels_of(const Op *op, size_t port, Ints *labels)
{
    static Labeller *const labellers[] = {
        label_transpose, label_convolution, label_dot,     label_einsum,  label_named_loops,
        label_tiles,     label_box,         label_by_maps, label_product, label_transfer,
        label_broadcast, label_reduction,   label_groups,  label_fill,    label_by_roles,
    };
    const Type *type = port_value(op, port)->type;
    if (!op_is_known(op) || !op->operand_count || !type || !type->ranked || type->rank > MAX_RANK ||
        (op->result_count && op->results[0].type->rank > MAX_RANK))
        return false;
    const bool is_destination = op_has(op, HAS_DESTINATION) && port + 1 == op->operand_count;
    const Port own = {op, port, type, port >= op->operand_count || is_destination};
    labels->count = type->rank;
    for (int i = 0; i < labels->count; i++)
        labels->at[i] = NO_LABEL;
    for (size_t i = 0; i < COUNT_OF(labellers); i++)
        if (labellers[i](&own, labels))
            return true;
    return false;
}

bool op_regroups(const Op *op)
{
    return op->result_count == 1 &&
           (op_kind(op) == OP_RESHAPE || op_kind(op) == OP_SQUEEZE || op_kind(op) == OP_UNSQUEEZE);
}

const char *axis_fate(const Op *op, size_t port, int axis)
{
    Ints labels;
    if (op_describes(op, FIELD_CONV_DIMENSIONS) && axis_labels_of(op, port, &labels))
        return labels.at[axis] == SUMMED_LABEL ? "consumed, as the input features"
                                               : "consumed, as the window";
    const bool is_unit = type_axis_is_unit(port_value(op, port)->type, axis);
    if (reduces(op))
        return "reduced";
    if (op_has(op, PLACES_DATA) || op_is_elementwise(op))
        return !is_unit ? "consumed" : op_regroups(op) ? "dropped" : "stretched";
    return op->result_count && op->operand_count > 1 ? "contracted" : "consumed";
}
