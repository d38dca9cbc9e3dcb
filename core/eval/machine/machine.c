#include "core/eval/machine/machine.h"

#include "core/base/hash.h"
#include "core/eval/kernels/semantics.h"
#include "core/eval/machine/unknown.h"
#include "core/ir/names.h"

enum { MAX_RUNNING_OPS = 128 };

void machine_free(Machine *machine)
{
    for (size_t i = 0; i < machine->values.capacity; i++)
        if (machine->values.entries[i].used)
            tensor_release(machine->values.entries[i].pointer);
    map_free(&machine->values);
    map_free(&machine->semantics);
    tensors_free(&machine->temporaries);
    VEC_FREE(machine->running);
}

void machine_bind(Machine *machine, const Value *value, Tensor *tensor)
{
    MapEntry *entry = map_entry(&machine->values, POINTER_KEY(value));
    Tensor *former = entry->pointer;
    entry->pointer = tensor_retain(tensor);
    tensor_release(former);
}

Tensor *machine_bind_input(Machine *machine, const Value *value, uint64_t key)
{
    Tensor *input = probe_input(machine->probe, key, value);
    if (input && value->type && value->type->kind == TYPE_MEMREF) {
        input = machine_copy(machine, input, &input->shape);
        if (input)
            input->is_buffer = true;
    }
    if (input)
        machine_bind(machine, value, input);
    return input;
}

Tensor *machine_value(Machine *machine, const Value *value)
{
    Tensor *tensor = map_get(&machine->values, POINTER_KEY(value));
    if (tensor)
        return tensor;
    /* Two modules share no values, so there an input goes by its name. */
    const bool by_name = !machine->probe->is_local && value->name;
    return machine_bind_input(machine, value,
                              by_name ? hash_span(name_text(value->name), value->member)
                                      : POINTER_KEY(value));
}

Tensor *machine_operand(const Machine *machine, const Op *op, size_t index)
{
    return map_get(&machine->values, POINTER_KEY(op_operand(op, index)));
}

int64_t machine_index(const Machine *machine, const Op *op, size_t index)
{
    const Tensor *tensor = machine_operand(machine, op, index);
    const int64_t value = tensor->count ? tensor->data[0].integer : 0;
    /* Far beyond any extent, and yet safe to add to. */
    const int64_t far = INT64_MAX / 4;
    if (value > far || (value < 0 && tensor->format.is_unsigned))
        return far;
    return value < -far ? -far : value;
}

Tensor *machine_tensor(Machine *machine, const Ints *shape, Format format)
{
    Tensor *tensor = probe_tensor(machine->probe, shape, format);
    if (tensor) {
        tensor->lineage = machine->lineage;
        VEC_PUSH(machine->temporaries, tensor);
    }
    return tensor;
}

Tensor *machine_copy(Machine *machine, const Tensor *source, const Ints *shape)
{
    if (source->count != 1 && (double)source->count != shape_size(shape)) {
        machine_misfit(machine);
        return NULL;
    }
    Tensor *copy = machine_tensor(machine, shape, source->format);
    if (!copy)
        return NULL;
    copy->lineage = lineage_merge(copy->lineage, source->lineage);
    for (size_t i = 0; i < copy->count; i++)
        copy->data[i] = source->data[source->count == 1 ? 0 : i];
    return copy;
}

bool machine_result(Machine *machine, const Op *op, Tensor *tensor)
{
    if (!tensor)
        return false;
    if (op->result_count > 0) {
        machine_bind(machine, op->results, tensor);
        return true;
    }
    Tensor *buffer = op->operand_count ? machine_operand(machine, op, op->operand_count - 1) : NULL;
    if (!buffer || !buffer->is_buffer)
        return machine_decline(machine);
    if (!tensors_comparable(buffer, tensor))
        return machine_misfit(machine);
    memmove(buffer->data, tensor->data, tensor->count * sizeof(Element));
    buffer->lineage = lineage_merge(buffer->lineage, tensor->lineage);
    return true;
}

bool machine_mask(Machine *machine, const Op *op, Tensor **mask)
{
    const Op *parent = op_parent(op);
    *mask = NULL;
    if (!parent || !span_is(op_name(parent), "vector.mask") || parent->operand_count == 0)
        return true;
    *mask = machine_value(machine, op_operand(parent, 0));
    if (*mask)
        machine->lineage = lineage_merge(machine->lineage, (*mask)->lineage);
    return *mask != NULL;
}

bool machine_result_shape(Machine *machine, const Op *op, Ints *shape)
{
    const Type *type = op->result_count ? op->results->type : NULL;
    if (!type || !type->ranked)
        return machine_decline(machine);
    *shape = probe_shape(machine->probe, type);
    return true;
}

bool machine_decline(Machine *machine)
{
    machine->probe->stop = STOP_UNKNOWN_OP;
    return false;
}

bool machine_misfit(Machine *machine)
{
    return probe_stop(machine->probe, STOP_MISFIT, "no sizes were found that suit %s",
                      machine->running.count ? op_text(VEC_LAST(machine->running)).text : "it");
}

bool machine_knows(const Op *op)
{
    return semantics_of(op) != NULL;
}

static Semantics remembered_semantics(Machine *machine, const Op *op)
{
    MapEntry *entry = map_entry(&machine->semantics, POINTER_KEY(op));
    if (entry->number == 0)
        entry->number = 1 + semantics_row(op);
    return semantics_at(entry->number - 1);
}

/* Shrunk extents need not follow the types, but a result that shrinks to nothing shows nothing. */
static bool fits_type(Probe *probe, const Tensor *tensor, const Value *value)
{
    const Type *type = value->type;
    if (!type || value->type_guessed || type->kind == TYPE_SCALAR || !type->ranked ||
        type->rank > MAX_RANK)
        return true;
    if (type->rank != tensor->shape.count)
        return false;
    for (int axis = 0; axis < type->rank; axis++) {
        const int64_t declared = type->extents[axis], actual = tensor->shape.at[axis];
        if (actual == 0 && declared != 0)
            return false;
        if (!probe->shrank && declared != DYNAMIC_EXTENT && !type->scalable && declared != actual)
            return false;
    }
    return true;
}

static bool accept_results(Machine *machine, const Op *op)
{
    for (size_t i = 0; i < op->result_count && !machine->lanes; i++) {
        const Value *result = &op->results[i];
        Tensor *tensor = machine_value(machine, result);
        if (!tensor)
            return false;
        if (!fits_type(machine->probe, tensor, result))
            return machine_misfit(machine);
        if (machine->watcher.see)
            machine->watcher.see(machine->watcher.context, machine, result, tensor);
    }
    return true;
}

static bool run_entered_op(Machine *machine, const Op *op)
{
    Semantics semantics = remembered_semantics(machine, op);
    Lineage lineage = {0};
    machine->lineage = lineage;
    for (size_t i = 0; i < op->operand_count; i++) {
        const Tensor *operand = machine_value(machine, op_operand(op, i));
        if (!operand)
            return false;
        lineage = lineage_merge(lineage, operand->lineage);
        if (operand->escaped && op_kind(op) != OP_CALL)
            semantics = NULL;
    }
    machine->lineage = lineage;
    if (machine->lanes && !semantics_suit_lanes(semantics))
        semantics = NULL;
    if (semantics && semantics(machine, op))
        return accept_results(machine, op);
    if (semantics && machine->probe->stop != STOP_UNKNOWN_OP)
        return false;
    machine->probe->stop = STOP_NONE;
    machine->lineage = lineage;
    return run_unknown(machine, op) && accept_results(machine, op);
}

bool machine_run_op(Machine *machine, const Op *op)
{
    if (machine->running.count >= MAX_RUNNING_OPS)
        return probe_stop(machine->probe, STOP_UNSUPPORTED,
                          "calls and regions nest more than %d deep", MAX_RUNNING_OPS);
    if (!probe_spend(machine->probe, WORK_OF_AN_OP))
        return false;
    const size_t temporaries = machine->temporaries.count;
    const Lineage outer = machine->lineage;
    VEC_PUSH(machine->running, op);
    const bool ran = run_entered_op(machine, op);
    machine->running.count--;
    machine->lineage = outer;
    tensors_release(&machine->temporaries, temporaries);
    return ran;
}

const Op *block_terminator(const Block *block)
{
    const Op *last = block_last(block);
    if (!last || last->result_count > 0)
        return NULL;
    if (last->is_outputs)
        return last;
    const Span name = op_name(last);
    return span_ends_with(name, "return") || span_ends_with(name, "yield") ? last : NULL;
}

/* Functions and modules beside a fragment's ops are no part of it. */
static bool is_definition(const Op *op)
{
    return op->result_count == 0 && op->operand_count == 0 && op_scope(op)->function == NULL;
}

/* A large model fits in memory only if what no later op reads is let go. */
static void release_spent_operands(Machine *machine, const Op *op)
{
    for (size_t i = 0; i < op->operand_count; i++) {
        const Value *value = op_operand(op, i);
        MapEntry *entry = map_find(&machine->values, POINTER_KEY(value));
        if (entry && value->op && value->op->block == op->block && !value->uses->next) {
            tensor_release(entry->pointer);
            entry->pointer = NULL;
        }
    }
}

bool machine_run_block(Machine *machine, const Block *block, Tensors *returned)
{
    if (block->next)
        return probe_stop(machine->probe, STOP_UNSUPPORTED, "it branches between blocks");
    const Op *terminator = block_terminator(block);
    FOR_EACH_OP (op, block) {
        if (op == terminator || is_definition(op))
            continue;
        if (!machine_run_op(machine, op))
            return false;
        release_spent_operands(machine, op);
    }
    for (size_t i = 0; terminator && i < terminator->operand_count; i++) {
        Tensor *tensor = machine_value(machine, op_operand(terminator, i));
        if (!tensor)
            return false;
        VEC_PUSH(*returned, tensor_retain(tensor));
    }
    return true;
}
