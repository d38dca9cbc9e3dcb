#include "core/eval/machine/machine.h"

#include "core/base/hash.h"
#include "core/eval/machine/aliases.h"
#include "core/eval/machine/unknown.h"
#include "core/ir/names.h"

enum { MAX_RUNNING_OPS = 128, MAX_BYTES_WORKED_OUT = 1 << 16 };

void catalog_free(Catalog *catalog)
{
    map_free(&catalog->places);
    VEC_FREE(catalog->kernels);
    identities_free(&catalog->identities);
}

Kernel catalog_kernel(Catalog *catalog, const Op *op)
{
    MapEntry *place = map_entry(&catalog->places, POINTER_KEY(op));
    if (place->number == 0) {
        VEC_PUSH(catalog->kernels, catalog->find(op));
        place->number = catalog->kernels.count;
    }
    return catalog->kernels.at[place->number - 1];
}

static void release_all(Map *tensors)
{
    for (size_t i = 0; i < tensors->capacity; i++)
        if (tensors->entries[i].used)
            tensor_release(tensors->entries[i].pointer);
    map_free(tensors);
}

void machine_free(Machine *machine)
{
    release_all(&machine->values);
    release_all(&machine->globals);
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
        if (machine->probe->settings.terms) {
            probe_stop(machine->probe, STOP_UNSUPPORTED, "it works on buffers");
            return NULL;
        }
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
    if (tensor) {
        alias_load(tensor);
        return tensor;
    }
    /* Two modules share no values, so there an input goes by its name. */
    const bool by_name = !machine->probe->settings.is_local && value->name;
    return machine_bind_input(machine, value,
                              by_name ? hash_span(name_text(value->name), value->member)
                                      : POINTER_KEY(value));
}

Tensor *machine_operand(const Machine *machine, const Op *op, size_t index)
{
    return map_get(&machine->values, POINTER_KEY(op_operand(op, index)));
}

/* Shrunk extents need not follow the types, but a result that shrinks to nothing shows nothing. */
static bool fits_type(Machine *machine, const Tensor *tensor, const Value *value)
{
    const Type *type = value->type;
    if (!type || value->type_guessed || type->kind == TYPE_SCALAR || !type->ranked ||
        type->rank > MAX_RANK)
        return true;
    if (type->rank != tensor->shape.count)
        return machine_misfit(machine);
    for (int axis = 0; axis < type->rank; axis++) {
        const int64_t declared = type->extents[axis], actual = tensor->shape.at[axis];
        if (actual == 0 && declared != 0)
            return machine_misfit(machine);
        if (!machine->probe->found.shrank && declared != DYNAMIC_EXTENT && !type->scalable &&
            !machine_extents_agree(machine, actual, declared))
            return false;
    }
    return true;
}

static bool accept_results(Machine *machine, const Op *op)
{
    Terms *terms = machine->probe->settings.terms;
    for (size_t i = 0; i < op->result_count && !machine->lanes; i++) {
        const Value *result = &op->results[i];
        Tensor *tensor = machine_value(machine, result);
        if (!tensor || !fits_type(machine, tensor, result))
            return false;
        if (terms && tensor->is_buffer)
            return probe_stop(machine->probe, STOP_UNSUPPORTED, "it works on buffers");
        if (terms && tensor->data && !shape_is_tiny(&tensor->shape))
            tensor_set_view(tensor, tensor_view(tensor, terms));
        if (tensor->view)
            view_note_shape(terms, tensor->view, &tensor->shape);
        if (machine->watcher.see)
            machine->watcher.see(machine->watcher.context, machine, result, tensor);
    }
    return true;
}

/* A run without data leaves out a kernel that needs them, unless all is tiny and at hand. */
static bool can_run(Machine *machine, const Op *op, Kernel kernel)
{
    if (!kernel.run || (machine->lanes && !(kernel.traits & KERNEL_IN_LANES)))
        return false;
    const bool lacks_data = machine->probe->settings.terms && !(kernel.traits & KERNEL_LOOPS);
    for (size_t i = 0; i < op->operand_count; i++) {
        const Tensor *operand = machine_operand(machine, op, i);
        if ((lacks_data && !operand->data) || (buffer_has_escaped(operand) && !op_is_call(op)))
            return false;
    }
    for (size_t i = 0; lacks_data && i < op->result_count; i++)
        if (!op->results[i].type || type_bytes(op->results[i].type) > MAX_BYTES_WORKED_OUT)
            return false;
    return !(lacks_data && op->region_count);
}

/* For a kernel that does arithmetic of its own. A last operand that is wholly unknown is taken for
 * a destination. */
static void spread_unknown_elements(Machine *machine, const Op *op)
{
    bool reads_unknown = false;
    for (size_t i = 0; i < op->operand_count; i++) {
        const Tensor *operand = machine_operand(machine, op, i);
        const size_t unknown = tensor_count_unknown(operand);
        reads_unknown |= unknown && !(i && i + 1 == op->operand_count && unknown == operand->count);
    }
    for (size_t i = 0; reads_unknown && i < (op->result_count ? op->result_count : 1); i++) {
        Tensor *result = op->result_count ? machine_value(machine, &op->results[i])
                                          : machine_operand(machine, op, op->operand_count - 1);
        if (result && op->result_count)
            result = machine_copy(machine, result, &result->shape);
        for (size_t k = 0; result && k < result->count; k++)
            result->data[k] =
                (Element){.integer = (int64_t)machine->lineage.formula, .mark = MARK_UNMODELLED};
        if (result && op->result_count)
            machine_bind(machine, &op->results[i], result);
    }
}

static bool run_kernel(Machine *machine, const Op *op, Kernel kernel)
{
    const bool outer_need = machine->needs_data;
    machine->needs_data = !(kernel.traits & KERNEL_LOOPS);
    const bool ran = kernel.run(machine, op) && machine->probe->stop == STOP_NONE;
    if (ran && !(kernel.traits & (KERNEL_LOOPS | KERNEL_MOVES)))
        spread_unknown_elements(machine, op);
    machine->needs_data = outer_need;
    for (size_t i = 0; ran && i < op->operand_count; i++)
        alias_store(machine_operand(machine, op, i));
    return ran;
}

static bool run_entered_op(Machine *machine, const Op *op)
{
    Probe *probe = machine->probe;
    Lineage lineage = machine->lineage = (Lineage){.formula = hash_span(op_name(op), 0)};
    for (size_t i = 0; i < op->operand_count; i++) {
        const Tensor *operand = machine_value(machine, op_operand(op, i));
        if (!operand || (operand->alias.root && !probe_spend(probe, 4 * (double)operand->count)))
            return false;
        lineage = lineage_merge(lineage, operand->lineage);
        lineage.formula = hash_mix(lineage.formula, operand->lineage.formula);
    }
    machine->lineage = lineage;
    const uint64_t effects = machine->effects;
    const Kernel kernel = catalog_kernel(machine->catalog, op);
    if (op_is_declared(op))
        findings_note_declared(&probe->found, op);
    probe->found.shows_zero_signs |= op_shows_zero_signs(op);
    if (can_run(machine, op, kernel)) {
        if (run_kernel(machine, op, kernel))
            return accept_results(machine, op);
        if (probe->stop != STOP_UNKNOWN_OP)
            return false;
    }
    probe->stop = STOP_NONE;
    machine->lineage = lineage;
    machine->effects = effects;
    return machine->lanes ? machine->catalog->stand_in(machine, op)
                          : run_unknown(machine, op) && accept_results(machine, op);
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
