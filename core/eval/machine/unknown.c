#include "core/eval/machine/unknown.h"

#include "core/base/hash.h"
#include "core/eval/kernels/semantics.h"
#include "core/eval/machine/op_identity.h"

enum { WORK_OF_AN_UNKNOWN_OP = 10 * WORK_OF_AN_OP };

/* An op with its regions, and the values that it reads from outside. */
typedef struct Closure {
    uint64_t signature;
    Map numbers; /* of the values met so far, from 1 */
    VEC(const Value *) read;
} Closure;

static void number_value(Closure *closure, const Value *value)
{
    MapEntry *entry = map_entry(&closure->numbers, POINTER_KEY(value));
    entry->number = closure->numbers.count;
}

static void number_definitions(Closure *closure, const Op *op)
{
    for (size_t i = 0; i < op->result_count; i++)
        number_value(closure, &op->results[i]);
    for (size_t r = 0; r < op->region_count; r++)
        for (const Block *block = op_entry(op, r); block; block = block->next) {
            for (size_t i = 0; i < block->argument_count; i++)
                number_value(closure, block->arguments[i]);
            FOR_EACH_OP (nested, block)
                number_definitions(closure, nested);
        }
}

static void sign(Closure *closure, const Op *op)
{
    closure->signature = hash_mix(closure->signature, op_identity(op));
    for (size_t i = 0; i < op->operand_count; i++) {
        const MapEntry *inner = map_find(&closure->numbers, POINTER_KEY(op_operand(op, i)));
        closure->signature = hash_mix(closure->signature, inner ? inner->number : 0);
        if (!inner)
            VEC_PUSH(closure->read, op_operand(op, i));
    }
    for (size_t r = 0; r < op->region_count; r++)
        for (const Block *block = op_entry(op, r); block; block = block->next) {
            closure->signature = hash_mix(closure->signature, block->argument_count);
            FOR_EACH_OP (nested, block)
                sign(closure, nested);
        }
}

/* A buffer counts by what it holds when it escapes; from then on the order of effects does. */
static bool gather_inputs(Machine *machine, const Closure *closure, Tensors *inputs,
                          bool *touches_memory)
{
    for (size_t i = 0; i < closure->read.count; i++) {
        const Value *value = closure->read.at[i];
        Tensor *tensor = machine_value(machine, value);
        if (!tensor)
            return false;
        *touches_memory |=
            tensor->is_buffer || !value->type || value->type->element->scalar == SCALAR_OTHER;
        tensor->escaped = tensor->is_buffer;
        VEC_PUSH(*inputs, tensor_retain(tensor));
    }
    return true;
}

static bool same_inputs(const Tensors *a, const Tensors *b)
{
    if (a->count != b->count)
        return false;
    for (size_t i = 0; i < a->count; i++)
        if (!tensors_agree(a->at[i], b->at[i]))
            return false;
    return true;
}

/* The assumption's number from 1, or 0 if the probe stops. A new one takes `inputs`. */
static size_t assume(Probe *probe, const Op *op, uint64_t signature, Tensors *inputs)
{
    double size = 10;
    for (size_t i = 0; i < inputs->count; i++)
        size += (double)inputs->at[i]->count;
    MapEntry *last = map_entry(&probe->last_assumption, signature);
    for (size_t at = last->number; at; at = probe->assumptions.at[at - 1].previous) {
        if (!probe_spend(probe, size))
            return 0;
        if (same_inputs(&probe->assumptions.at[at - 1].inputs, inputs))
            return at;
    }
    VEC_PUSH(probe->assumptions, (Assumption){op, *inputs, .previous = last->number});
    *inputs = (Tensors){0};
    last->number = probe->assumptions.count;
    return last->number;
}

static bool bind_results(Machine *machine, const Op *op, size_t assumption)
{
    machine->probe->assumptions.at[assumption - 1].seen[machine->side] = true;
    for (size_t i = 0; i < op->result_count; i++) {
        Tensor *result = machine_bind_input(machine, &op->results[i], hash_mix(assumption, i));
        if (!result)
            return false;
        result->lineage.assumed = true;
        result->escaped = result->is_buffer;
    }
    return true;
}

bool run_unknown(Machine *machine, const Op *op)
{
    if (machine->lanes)
        return run_made_up_elementwise(machine, op);
    if (!probe_spend(machine->probe, WORK_OF_AN_UNKNOWN_OP))
        return false;
    Closure closure = {0};
    number_definitions(&closure, op);
    sign(&closure, op);
    Tensors inputs = {0};
    bool touches_memory = op->result_count == 0;
    for (size_t i = 0; i < op->result_count; i++)
        touches_memory |= op->results[i].type && op->results[i].type->kind == TYPE_MEMREF;
    size_t assumption = 0;
    if (gather_inputs(machine, &closure, &inputs, &touches_memory)) {
        if (touches_memory)
            closure.signature = hash_mix(closure.signature, machine->effects);
        assumption = assume(machine->probe, op, closure.signature, &inputs);
    }
    if (touches_memory)
        machine->effects = assumption;
    tensors_free(&inputs);
    map_free(&closure.numbers);
    VEC_FREE(closure.read);
    return assumption && bind_results(machine, op, assumption);
}

const Assumption *unmatched_assumption(const Probe *probe, bool effects_only)
{
    for (size_t i = 0; i < probe->assumptions.count; i++) {
        const Assumption *assumption = &probe->assumptions.at[i];
        if (assumption->seen[SIDE_BEFORE] != assumption->seen[SIDE_AFTER] &&
            !(effects_only && op_is_pure(assumption->op)))
            return assumption;
    }
    return NULL;
}
