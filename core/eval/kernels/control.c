/* Calls, branches and loops. */
#include "core/eval/kernels/semantics.h"

/* Enough for a value to come round a loop twice. */
enum { LOCAL_TRIPS = 3 };
/* A run without data takes a longer loop as one unknown op. */
enum { UNROLLED_TRIPS = 128 };

static Tensors operands_from(const Machine *machine, const Op *op, size_t first)
{
    Tensors operands = {0};
    for (size_t i = first; i < op->operand_count; i++)
        VEC_PUSH(operands, tensor_retain(machine_operand(machine, op, i)));
    return operands;
}

/* `arguments` go to the last of the block's. `returned` may be the same list. */
static bool enter(Machine *machine, const Block *block, size_t skipped, const Tensors *arguments,
                  Tensors *returned)
{
    if (block->argument_count != skipped + arguments->count)
        return machine_decline(machine);
    for (size_t i = 0; i < arguments->count; i++)
        machine_bind(machine, block->arguments[skipped + i], arguments->at[i]);
    tensors_release(returned, 0);
    return machine_run_block(machine, block, returned);
}

/* Frees `values`. */
static bool finish(Machine *machine, const Op *op, bool ran, Tensors *values)
{
    ran = ran && (values->count == op->result_count || machine_decline(machine));
    for (size_t i = 0; ran && i < values->count; i++)
        machine_bind(machine, &op->results[i], values->at[i]);
    tensors_free(values);
    return ran;
}

static bool is_running(const Machine *machine, const Scope *function)
{
    for (size_t i = 0; i < machine->running.count; i++)
        if (op_scope(machine->running.at[i]) == function)
            return true;
    return false;
}

static bool run_call(Machine *machine, const Op *op)
{
    const Scope *callee = call_target(op);
    if (!callee || !callee->body || !block_first(callee->body->first))
        return machine_decline(machine);
    if (is_running(machine, callee))
        return probe_stop(machine->probe, STOP_UNSUPPORTED, "@%.*s calls itself",
                          SPAN_ARG(callee->symbol));
    Tensors values = operands_from(machine, op, 0);
    return finish(machine, op, enter(machine, callee->body->first, 0, &values, &values), &values);
}

const Kernel call_kernel = {run_call, KERNEL_LOOPS, "callee|no_inline|arg_attrs|res_attrs"};

static void note_steering(Machine *machine, const Lineage *lineage)
{
    const Op *doubtful = lineage->assumed ? lineage->assumed : lineage->made_up;
    if (doubtful)
        machine->probe->found.steered = doubtful;
}

/* To branch on an unknown element is undefined. */
static bool holds(Machine *machine, const Tensor *condition)
{
    note_steering(machine, &condition->lineage);
    const Element truth = machine_scalar(machine, condition);
    return element_is_unknown(truth) ? machine_misfit(machine) : truth.integer != 0;
}

static bool run_if(Machine *machine, const Op *op)
{
    if (op->region_count != 2)
        return machine_decline(machine);
    const Block *branch = op_entry(op, holds(machine, machine_operand(machine, op, 0)) ? 0 : 1);
    machine_note_choices(machine, op, machine_operand(machine, op, 0));
    Tensors values = {0};
    return finish(machine, op, enter(machine, branch, 0, &values, &values), &values);
}

const Kernel if_kernel = {run_if, KERNEL_LOOPS, ""};

/* An index out of range takes the last branch. */
static bool run_case(Machine *machine, const Op *op)
{
    const Lineage lineage = machine_operand(machine, op, 0)->lineage;
    const uint64_t index = machine_index(machine, op, 0);
    const size_t taken = index < op->region_count ? index : op->region_count - 1U;
    note_steering(machine, &lineage);
    for (size_t i = 0; i < op->region_count; i++)
        machine_note_way(machine, op, i, lineage, i == taken);
    Tensors values = {0};
    return finish(machine, op, enter(machine, op_entry(op, taken), 0, &values, &values), &values);
}

const Kernel case_kernel = {run_case, KERNEL_LOOPS, ""};

/* A step is checked on free inputs, for which a loop may never start or never end. So there every
 * other probe makes a first trip regardless, and none makes many. Elsewhere, a body that no
 * input reaches is a branch not taken. `bounds` is the lineage of what decides. */
static bool makes_trip(Machine *machine, const Op *op, Lineage bounds, int64_t trip, bool wanted)
{
    Probe *probe = machine->probe;
    if (probe->settings.terms)
        return wanted && (trip < UNROLLED_TRIPS || machine_decline(machine));
    if (!probe->settings.is_local) {
        bounds.varies |= probe->found.dynamic_extents > 0;
        machine_note_way(machine, op, 0, bounds, wanted);
        return wanted;
    }
    probe->found.cut_loop |= wanted && trip >= LOCAL_TRIPS;
    return trip == 0 && probe->settings.number % 2 == 0 ? true : wanted && trip < LOCAL_TRIPS;
}

static bool run_while(Machine *machine, const Op *op)
{
    if (op->region_count != 2)
        return machine_decline(machine);
    Tensors carried = operands_from(machine, op, 0), condition = {0};
    bool ran = true;
    for (int64_t trip = 0; ran; trip++) {
        ran = probe_spend(machine->probe, WORK_OF_AN_OP) &&
              enter(machine, op_entry(op, 0), 0, &carried, &condition) &&
              (condition.count == 1 || machine_decline(machine));
        if (!ran || !makes_trip(machine, op, condition.at[0]->lineage, trip,
                                holds(machine, condition.at[0])))
            break;
        ran = enter(machine, op_entry(op, 1), 0, &carried, &carried);
    }
    tensors_free(&condition);
    return finish(machine, op, ran, &carried);
}

const Kernel while_kernel = {run_while, KERNEL_LOOPS, ""};

static bool run_trip(Machine *machine, const Op *op, int64_t index, Tensors *carried)
{
    const Block *body = op_entry(op, 0);
    if (body->argument_count == 0 || !probe_spend(machine->probe, WORK_OF_AN_OP))
        return machine_decline(machine);
    Tensor *counter =
        probe_tensor(machine->probe, &(Ints){0}, machine_operand(machine, op, 0)->format, true);
    if (!counter)
        return false;
    counter->data[0].integer = index;
    machine_bind(machine, body->arguments[0], counter);
    tensor_release(counter);
    return enter(machine, body, 1, carried, carried);
}

static bool run_for(Machine *machine, const Op *op)
{
    const int64_t end = machine_index(machine, op, 1), given = machine_index(machine, op, 2);
    const int64_t step = given > 0 ? given : 1;
    Lineage bounds = {0};
    for (size_t i = 0; i < 3; i++)
        bounds = lineage_merge(bounds, machine_operand(machine, op, i)->lineage);
    note_steering(machine, &bounds);
    Tensors carried = operands_from(machine, op, 3);
    bool ran = true;
    int64_t index = machine_index(machine, op, 0);
    for (int64_t trip = 0; ran && makes_trip(machine, op, bounds, trip, index < end); trip++) {
        ran = run_trip(machine, op, index, &carried);
        index += step;
    }
    return finish(machine, op, ran, &carried);
}

const Kernel for_kernel = {run_for, KERNEL_LOOPS, ""};

/* The op inside reads the mask itself, and its results are yielded without being named. */
static bool run_masked_region(Machine *machine, const Op *op)
{
    const Op *masked = block_first(op_entry(op, 0));
    if (!op_has(masked, IS_MASKABLE) || op->operand_count != 1 ||
        masked->result_count != op->result_count)
        return machine_decline(machine);
    if (!machine_run_op(machine, masked))
        return false;
    for (size_t i = 0; i < op->result_count; i++)
        machine_bind(machine, &op->results[i], machine_value(machine, &masked->results[i]));
    return true;
}

const Kernel masked_region_kernel = {run_masked_region, KERNEL_MOVES, ""};

/* The op that owns its block takes its operands. */
const Kernel return_kernel = {0};
