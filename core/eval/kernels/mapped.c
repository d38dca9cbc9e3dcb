/* Ops whose loops reach their operands through affine maps. */
#include <math.h>

#include "core/eval/kernels/semantics.h"
#include "core/ops/fields/dimensions.h"
#include "core/text/lexer.h"

static int find_loop(const AffineMap *map, Span name)
{
    for (int loop = 0; loop < map->dimension_count; loop++)
        if (span_equal(map->dimension_names[loop], name))
            return loop;
    return -1;
}

/* A multiple of each loop, and last a constant. */
typedef struct Linear {
    double of[MAX_RANK + 1];
    bool is_constant;
} Linear;

static bool read_sum(const AffineMap *map, Span text, Linear *sum);

static bool multiply(Linear *product, const Linear *factor)
{
    const double scale = (factor->is_constant ? factor : product)->of[MAX_RANK];
    if (!factor->is_constant && !product->is_constant)
        return false;
    *product = factor->is_constant ? *product : *factor;
    for (int i = 0; i <= MAX_RANK; i++)
        product->of[i] *= scale;
    return true;
}

/* Takes the next factor off `rest`, and multiplies `product` by it. */
static bool read_factor(const AffineMap *map, Span *rest, Linear *product)
{
    Span token = SPAN("");
    while (next_token(rest, &token) && span_is(token, "-") && rest->length)
        multiply(product, &(Linear){.of[MAX_RANK] = -1, .is_constant = true});
    int64_t number = 1;
    const int loop = find_loop(map, token);
    Linear factor = {.is_constant = loop < 0};
    if (span_starts_with(token, "("))
        return read_sum(map, group_contents(token), &factor) && multiply(product, &factor);
    const bool is_known = loop >= 0 || span_to_int(token, &number);
    factor.of[loop < 0 ? MAX_RANK : loop] = (double)number;
    return is_known && multiply(product, &factor);
}

/* Such as `(d0 + d1) * 2 - 3`. False for one with a division or a remainder. */
static bool read_sum(const AffineMap *map, Span text, Linear *sum)
{
    *sum = (Linear){.is_constant = true};
    Span joint = SPAN("+");
    while (span_is_any(joint, "+|-")) {
        Linear term = {.of[MAX_RANK] = joint.data[0] == '-' ? -1 : 1, .is_constant = true};
        do {
            if (!read_factor(map, &text, &term))
                return false;
            joint = next_token(&text, &joint) ? joint : SPAN("");
        } while (span_is(joint, "*"));
        for (int i = 0; i <= MAX_RANK; i++)
            sum->of[i] += term.of[i];
        sum->is_constant &= term.is_constant;
    }
    return joint.length == 0;
}

static bool tie_sum(Access *access, const AffineMap *map, int axis)
{
    const int64_t stride = axis_stride(access->tensor, axis);
    Linear sum;
    bool is_linear = read_sum(map, map->result_texts[axis], &sum);
    for (int i = 0; is_linear && i <= MAX_RANK; i++) {
        is_linear = fabs(sum.of[i] * (double)stride) < 0x1p50;
        *(i == MAX_RANK ? &access->offset : &access->strides[i]) +=
            is_linear ? (int64_t)sum.of[i] * stride : 0;
    }
    return is_linear;
}

static bool tie_by_map(Machine *machine, const Op *op, size_t index, Access *access, Ints *loops)
{
    AffineMap map;
    if (!indexing_map_read(op, index, &map) || map.symbol_count)
        return machine_decline(machine);
    if (index == 0)
        *loops = loops_open(map.dimension_count);
    if (map.results.count != access->tensor->shape.count)
        return machine_decline(machine);
    for (int axis = 0; axis < map.results.count; axis++) {
        const int loop = (int)map.results.at[axis];
        if (loop == MAP_EXPRESSION && !tie_sum(access, &map, axis))
            return machine_decline(machine);
        if (loop >= 0 && !access_tie(access, axis, loops, loop))
            return machine_misfit(machine);
    }
    return true;
}

static Tensor *own_copy(Machine *machine, const Op *op, size_t index)
{
    Tensor *operand = machine_operand(machine, op, index);
    return operand->is_buffer ? operand : machine_copy(machine, operand, &operand->shape);
}

static bool run_contract(Machine *machine, const Op *op)
{
    Fold fold = {.left.tensor = machine_operand(machine, op, 0),
                 .right.tensor = machine_operand(machine, op, 1)};
    if (op->operand_count != 3 || !combining_kind(op, &fold.combine))
        return machine_decline(machine);
    if (!machine_mask(machine, op, &fold.mask.tensor))
        return false;
    fold.total.tensor = own_copy(machine, op, 2);
    if (!fold.total.tensor || !tie_by_map(machine, op, 0, &fold.left, &fold.loops) ||
        !tie_by_map(machine, op, 1, &fold.right, &fold.loops) ||
        !tie_by_map(machine, op, 2, &fold.total, &fold.loops))
        return false;
    for (int loop = 0; fold.mask.tensor && loop < fold.loops.count; loop++)
        if (!access_tie(&fold.mask, loop, &fold.loops, loop))
            return machine_misfit(machine);
    return loops_fold(machine, &fold) && machine_result(machine, op, fold.total.tensor);
}

const Kernel contract_kernel = {run_contract, KERNEL_LOOPS, ""};

static bool run_generic_body(Machine *machine, const Op *op, Body *body)
{
    size_t result = 0;
    for (size_t i = 0; i < op->operand_count; i++) {
        Access *access = &body->accesses[i];
        const bool is_output = i >= body->first_output;
        access->tensor = is_output ? own_copy(machine, op, i) : machine_operand(machine, op, i);
        if (!access->tensor || !tie_by_map(machine, op, i, access, &body->loops))
            return false;
        if (is_output && !access->tensor->is_buffer && result < op->result_count)
            machine_bind(machine, &op->results[result++], access->tensor);
    }
    return ints_find(&body->loops, -1) < 0 ? loops_run_body(machine, body)
                                           : machine_decline(machine);
}

static bool run_generic(Machine *machine, const Op *op)
{
    if (op->region_count != 1 || op_entry(op, 0)->argument_count != op->operand_count)
        return machine_decline(machine);
    const size_t inputs = linalg_input_count(op);
    Body body = {
        .block = op_entry(op, 0),
        .accesses = memory_zeroed(op->operand_count, sizeof(Access)),
        .first_output = inputs,
        .output_count = op->operand_count - inputs,
    };
    const bool ran = run_generic_body(machine, op, &body);
    free(body.accesses);
    return ran;
}

const Kernel generic_kernel = {run_generic, KERNEL_LOOPS, "doc|library_call"};

/* Only later releases give the body the output's element too. */
static bool run_map(Machine *machine, const Op *op)
{
    const size_t inputs = op->operand_count - 1;
    const Block *block = op_entry(op, 0);
    if (block->argument_count != inputs && block->argument_count != op->operand_count)
        return machine_decline(machine);
    Tensor *output = own_copy(machine, op, inputs);
    if (!output)
        return false;
    const Body body = {output->shape, block, memory_zeroed(inputs + 1, sizeof(Access)), inputs, 1};
    bool ran = true;
    for (size_t i = 0; ran && i <= inputs; i++) {
        body.accesses[i] = access_in_order(i < inputs ? machine_operand(machine, op, i) : output);
        ran = machine_shapes_agree(machine, &body.accesses[i].tensor->shape, &output->shape);
    }
    ran = ran && loops_run_body(machine, &body) &&
          (!op->result_count || machine_result(machine, op, output));
    free(body.accesses);
    return ran;
}

const Kernel map_kernel = {run_map, KERNEL_LOOPS, ""};

static bool run_loop_index(Machine *machine, const Op *op)
{
    const Lanes *lanes = machine->lanes;
    int64_t loop;
    if (!lanes || !op_int(op, FIELD_LOOP, &loop) || loop >= lanes->extents.count)
        return machine_decline(machine);
    const int axis = (int)loop;
    return machine_result(
        machine, op,
        loops_iota(machine, &lanes->extents, axis, lanes->origin.at[axis], format_of_index()));
}

const Kernel loop_index_kernel = {run_loop_index, KERNEL_LOOPS | KERNEL_IN_LANES, ""};
