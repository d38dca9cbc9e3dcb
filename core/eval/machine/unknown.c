#include "core/eval/machine/unknown.h"

#include "core/base/hash.h"
#include "core/eval/machine/aliases.h"

enum { WORK_OF_AN_UNKNOWN_OP = 2 * WORK_OF_AN_OP };

/* A buffer counts by what it holds when it escapes; from then on the order of effects does. */
static bool gather_inputs(Machine *machine, const ValueList *reads, Tensors *inputs,
                          uint64_t *signature)
{
    Terms *terms = machine->probe->settings.terms;
    for (size_t i = 0; i < reads->count; i++) {
        Tensor *tensor = machine_value(machine, reads->at[i]);
        if (!tensor)
            return false;
        alias_root(tensor)->escaped = tensor->is_buffer;
        if (tensor->is_buffer)
            alias_root(tensor)->lineage.assumed = VEC_LAST(machine->running);
        VEC_PUSH(*inputs, tensor_retain(tensor));
        if (tensor->alias.root) {
            const Span places = {(const char *)tensor->alias.places,
                                 tensor->count * sizeof(size_t)};
            *signature = hash_span(places, *signature);
            VEC_PUSH(*inputs, tensor_retain(tensor->alias.root));
        }
        if (terms)
            *signature = hash_mix(*signature, POINTER_KEY(tensor_view(tensor, terms)));
    }
    return true;
}

bool op_shows_zero_signs(const Op *op)
{
    const Span name = op_name(op);
    return op->operand_count &&
           (span_find(name, "bitcast") || span_ends_with(name, "copysign") ||
            span_ends_with(name, "atan2")) &&
           format_of(op_operand(op, 0)->type).floats;
}

static bool same_inputs(const Probe *probe, const Op *op, const Tensors *a, const Tensors *b)
{
    if (a->count != b->count)
        return false;
    for (size_t i = 0; i < a->count; i++)
        if (probe->settings.terms
                ? !tensors_comparable(a->at[i], b->at[i])
                : !tensors_agree(a->at[i], b->at[i]) ||
                      (op_shows_zero_signs(op) && !zero_signs_agree(a->at[i], b->at[i])))
            return false;
    return true;
}

/* The assumption's number from 1, or 0 if the probe stops. A new one takes `inputs`. */
static size_t assume(Probe *probe, const Op *op, uint64_t signature, Tensors *inputs)
{
    double size = 10;
    for (size_t i = 0; i < inputs->count && !probe->settings.terms; i++)
        size += (double)inputs->at[i]->count;
    MapEntry *last = map_entry(&probe->last_assumption, signature);
    for (size_t at = last->number; at; at = probe->assumptions.at[at - 1].previous) {
        if (!probe_spend(probe, size))
            return 0;
        if (same_inputs(probe, op, &probe->assumptions.at[at - 1].inputs, inputs))
            return at;
    }
    VEC_PUSH(probe->assumptions, (Assumption){op, *inputs, .previous = last->number});
    *inputs = (Tensors){0};
    last->number = probe->assumptions.count;
    return last->number;
}

/* An op without effects is the same term wherever it gets the same operands. */
static void make_opaque(Terms *terms, const Assumption *assumption, size_t index, Tensor *result)
{
    const uint64_t key =
        assumption->has_effects ? result->lineage.formula : hash_mix(assumption->meaning, index);
    const View **operands = memory_zeroed(assumption->inputs.count + 1, sizeof *operands);
    for (size_t i = 0; i < assumption->inputs.count; i++)
        operands[i] = tensor_view(assumption->inputs.at[i], terms);
    const Term draft = {TERM_OPAQUE,
                        .size = result->view->size,
                        .format = result->format,
                        .operand_count = assumption->inputs.count,
                        .operands = operands,
                        .op = assumption->op,
                        .result = index};
    result->view = term_whole(terms, term_intern(terms, &draft, key));
    free((void *)operands);
}

static void mark_as_guessed(const Machine *machine, const Op *op, Tensor *result)
{
    const Guess guess = machine->probe->settings.guess;
    result->lineage.assumed = op;
    for (size_t k = 0; guess != GUESS_ANYTHING && k < result->count; k++)
        result->data[k] = element_from_integer(guess == GUESS_ONES, &result->format);
}

static bool bind_results(Machine *machine, const Op *op, size_t number, bool is_input)
{
    const ProbeSettings *settings = &machine->probe->settings;
    for (size_t i = 0; i < op->result_count; i++) {
        Tensor *result = machine_bind_input(machine, &op->results[i], hash_mix(number, i));
        if (!result)
            return false;
        result->escaped = result->is_buffer;
        if (is_input)
            continue;
        mark_as_guessed(machine, op, result);
        result->lineage.made_up = op_is_elided(op) ? op : NULL;
        if (result->view && result->view->term->kind == TERM_INPUT)
            make_opaque(settings->terms, &machine->probe->assumptions.at[number - 1], i, result);
    }
    return true;
}

bool run_unknown(Machine *machine, const Op *op)
{
    Probe *probe = machine->probe;
    if (!probe_spend(probe, WORK_OF_AN_UNKNOWN_OP))
        return false;
    ValueList reads = {0};
    uint64_t signature = closure_meaning(&machine->catalog->identities, op, &reads);
    const bool is_elided = op_is_elided(op), has_effects = op_may_have_effects(op);
    const MapEntry *partner =
        probe->settings.elided ? map_find(probe->settings.elided, POINTER_KEY(op)) : NULL;
    if (is_elided)
        signature = partner ? partner->number : POINTER_KEY(op);
    if (has_effects)
        signature = hash_mix(signature, machine->effects);
    const uint64_t meaning = signature;
    Tensors inputs = {0};
    const size_t number = gather_inputs(machine, &reads, &inputs, &signature)
                              ? assume(probe, op, signature, &inputs)
                              : 0;
    tensors_free(&inputs);
    VEC_FREE(reads);
    if (!number)
        return false;
    machine->effects = has_effects ? number : machine->effects;
    probe->assumptions.at[number - 1].meaning = meaning;
    probe->assumptions.at[number - 1].has_effects = has_effects;
    probe->assumptions.at[number - 1].seen[machine->side] = true;
    probe->found.met_elided |= is_elided;
    return bind_results(machine, op, number, partner && partner->number & ELIDED_IS_INPUT);
}

Tensor *guess_elided_global(Machine *machine, const Op *op)
{
    Probe *probe = machine->probe;
    const uint64_t meaning = op_meaning(&machine->catalog->identities, op);
    const size_t number = assume(probe, op, meaning, &(Tensors){0});
    Tensor *buffer = number ? machine_bind_input(machine, op->results, hash_mix(number, 0)) : NULL;
    if (!buffer)
        return NULL;
    probe->assumptions.at[number - 1].seen[machine->side] = probe->found.met_elided = true;
    mark_as_guessed(machine, op, buffer);
    buffer->lineage.made_up = op;
    return buffer;
}

const Assumption *unmatched_assumption(const Probe *probe, bool effects_only)
{
    for (size_t i = 0; i < probe->assumptions.count; i++) {
        const Assumption *assumption = &probe->assumptions.at[i];
        if (assumption->seen[SIDE_BEFORE] != assumption->seen[SIDE_AFTER] &&
            (assumption->has_effects || !effects_only))
            return assumption;
    }
    return NULL;
}
