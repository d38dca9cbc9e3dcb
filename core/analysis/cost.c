#include "core/analysis/cost.h"

#include "core/attr/constant.h"
#include "core/ops/fields/fields.h"
#include "core/ops/layouts/loop_order.h"
#include "core/ops/transposing.h"
#include "core/ops/trips/trips.h"

/* The cap keeps sums of weights exact, so that a search sees no gain in rounding. */
enum { ASSUMED_EXTENT = 64, MOST_ASSUMED_EXTENTS = 3 };

double type_weight(const Type *type)
{
    double weight = type_bytes(type) * (type->ranked ? 1 : ASSUMED_EXTENT);
    for (int i = 0, assumed = 0; i < type->rank && assumed < MOST_ASSUMED_EXTENTS; i++)
        if (type->extents[i] == DYNAMIC_EXTENT) {
            weight *= ASSUMED_EXTENT;
            assumed++;
        }
    return weight;
}

/* On buffers there is no result, and an unranked result says less than its operand. */
static const Type *moved_type(const Op *op)
{
    const Type *result = op->result_count ? op->results[0].type : NULL;
    Perm perm;
    size_t read = 0;
    if (result && (!op->operand_count || type_is_static(result)))
        return result;
    if (!transposing_read(op, &perm, &read))
        read = 0;
    return op->operand_count ? op_operand_type(op, read) : NULL;
}

static void add_transpose(Cost *cost, const Op *op, Trips calls)
{
    const Type *moved = moved_type(op);
    const Trips trips = trips_times(trips_in_function(op->block), calls);
    cost->transposes++;
    if (op_has(op, TOUCHES_NO_MEMORY))
        return;
    cost->unbounded += !moved || !type_is_static(moved) || trips.least != trips.assumed;
    cost->transposed_bytes += moved ? type_bytes(moved) * trips.least : 0;
    cost->weight += moved ? type_weight(moved) * trips.assumed : 0;
}

static double weight_read_out_of_order(const Op *op)
{
    double weight = 0;
    Perm order;
    if (op_is_known(op) && op->region_count && op_describes(op, FIELD_ITERATOR_TYPES))
        for (size_t i = linalg_input_count(op); i-- > 0;)
            if (generic_reads_out_of_order(op, i, &order))
                weight += type_weight(op_operand_type(op, i));
    return weight;
}

/* The calls of a function are summed once for all of its ops that come in a row. */
typedef struct Tally {
    Cost cost;
    const Scope *scope;
    Trips calls;
} Tally;

static void add_op(Tally *tally, const Op *op)
{
    Cost *cost = &tally->cost;
    cost->ops += !op->is_outputs;
    if (op_counts_as_transpose(op)) {
        if (tally->scope != op_scope(op))
            tally->calls = trips_of_function(tally->scope = op_scope(op));
        add_transpose(cost, op, tally->calls);
    } else if (op_is_data_constant(op)) {
        const Type *type = op->results[0].type;
        cost->constant_bytes +=
            type_bytes(constant_literal(op).form == LITERAL_SPLAT ? type->element : type);
    } else {
        cost->possible_transposes += op_may_be_transpose(op);
        cost->read_out_of_order += weight_read_out_of_order(op);
    }
}

Cost cost_of_op(const Op *op)
{
    Tally tally = {0};
    add_op(&tally, op);
    return tally.cost;
}

Cost cost_under(const Op *within)
{
    Tally tally = {0};
    FOR_EACH_OP_UNDER (op, within)
        add_op(&tally, op);
    return tally.cost;
}

static Cost add_scaled(Cost a, Cost b, int sign)
{
    return (Cost){a.ops + sign * b.ops,
                  a.transposes + sign * b.transposes,
                  a.possible_transposes + sign * b.possible_transposes,
                  a.unbounded + sign * b.unbounded,
                  a.transposed_bytes + sign * b.transposed_bytes,
                  a.weight + sign * b.weight,
                  a.constant_bytes + sign * b.constant_bytes,
                  a.read_out_of_order + sign * b.read_out_of_order};
}

Cost cost_sum(Cost a, Cost b)
{
    return add_scaled(a, b, 1);
}

Cost cost_difference(Cost after, Cost before)
{
    return add_scaled(after, before, -1);
}

/* Of the ops that the edits of one kind name, and of the functions that lose a call. */
static Cost cost_of_edits(const Change *change, EditKind kind, bool live_only)
{
    Tally tally = {0};
    Map callees = {0};
    for (const Edit *edit = change->edits; edit < change->edits + change->count; edit++) {
        if (edit->kind == kind && !(live_only && edit->op->erased))
            add_op(&tally, edit->op);
        const Scope *callee = live_only && edit->kind == EDIT_ERASE && op_is_named_call(edit->op)
                                  ? call_target(edit->op)
                                  : NULL;
        if (callee && !map_entry(&callees, POINTER_KEY(callee))->number++)
            tally.cost = cost_sum(tally.cost, cost_under(callee->function));
    }
    map_free(&callees);
    return tally.cost;
}

/* What an erased op cost may depend on its body or its callee, which only the state before shows.
 */
Cost cost_of_change(const Change *change)
{
    bool looks_back = false;
    for (const Edit *edit = change->edits; edit < change->edits + change->count; edit++)
        looks_back |=
            edit->kind == EDIT_ERASE && (edit->op->region_count || op_is_named_call(edit->op));
    const Cost after = cost_of_edits(change, EDIT_INSERT, looks_back);
    if (looks_back)
        change_undo(change);
    const Cost before = cost_of_edits(change, EDIT_ERASE, looks_back);
    if (looks_back)
        change_redo(change);
    return cost_difference(after, before);
}

int cost_compare(Cost a, Cost b)
{
    if (a.weight != b.weight)
        return a.weight < b.weight ? -1 : 1;
    if (a.transposes != b.transposes)
        return a.transposes < b.transposes ? -1 : 1;
    if (a.read_out_of_order != b.read_out_of_order)
        return a.read_out_of_order < b.read_out_of_order ? -1 : 1;
    return (a.ops > b.ops) - (a.ops < b.ops);
}

void cost_print_bytes(Buffer *out, Cost cost)
{
    buffer_add_text(out, cost.unbounded ? "at least " : "");
    buffer_add_size(out, cost.transposed_bytes);
}

void cost_print_possible(Buffer *out, int64_t count)
{
    buffer_add_count(out, count, "op");
    buffer_add_text(out, count == 1 ? " that may be a transpose" : " that may be transposes");
}

json_t *cost_json(Cost cost)
{
    return json_pack("{s:I, s:I, s:o, s:b}", "transposes", (json_int_t)cost.transposes,
                     "possible_transposes", (json_int_t)cost.possible_transposes, "bytes",
                     json_count(cost.transposed_bytes), "bytes_are_lower_bound",
                     cost.unbounded != 0);
}
