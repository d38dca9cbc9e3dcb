/* The axes of ops that run loops over several operands. */
#include "core/ops/fields/dimensions.h"
#include "core/ops/fields/formula.h"
#include "core/ops/flow/labeller.h"
#include "core/ops/layouts/named_loops.h"
#include "core/text/lexer.h"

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
        take_labels(labels, &formula.terms[port->is_result ? RESULT_TERM : port->index]);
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
        take_labels(labels, &loops.terms[port->is_result ? RESULT_TERM : port->index]);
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

bool label_sums(const Port *port, Ints *labels)
{
    static Labeller *const labellers[] = {label_convolution, label_dot,     label_einsum,
                                          label_named_loops, label_by_maps, label_product,
                                          label_transfer};
    for (size_t i = 0; i < COUNT_OF(labellers); i++)
        if (labellers[i](port, labels))
            return true;
    return false;
}
