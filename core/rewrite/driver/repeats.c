#include "core/rewrite/driver/repeats.h"

#include "core/base/hash.h"
#include "core/rewrite/driver/state_hash.h"

enum { MOST_OPS_HASHED_ALWAYS = 256 };

/* An entry may be left from steps that were rewound, so it counts only if that state agrees. */
static void hash_latest(Repeats *repeats, const Module *module)
{
    const size_t latest = repeats->states.count - 1;
    StateRecord *state = &repeats->states.at[latest];
    state->hash = state_hash(module->root);
    MapEntry *seen = map_entry(&repeats->hashes, state->hash);
    if (seen->number < latest && repeats->states.at[seen->number].hash == state->hash)
        state->cycle_length = (uint32_t)(latest - seen->number);
    seen->number = latest;
}

void repeats_start(Repeats *repeats, const Module *module, size_t op_count)
{
    repeats->exact = op_count <= MOST_OPS_HASHED_ALWAYS;
    VEC_PUSH(repeats->states, (StateRecord){0});
    if (repeats->exact)
        hash_latest(repeats, module);
}

/* A new op takes the position of an old one, so the ops of a cycle soon stop drifting. */
static uint64_t use_summand(const Use *use, const Value *value)
{
    const uint64_t source = value->op ? value->op->position : POINTER_KEY(value);
    const uint64_t pair = (source << 32 ^ use->user->position) * 0x9E3779B97F4A7C15U;
    return pair ^ pair >> 29;
}

static uint64_t op_summand(const Op *op)
{
    const uint64_t where = POINTER_KEY(op->def) ^ (uint64_t)op->position << 32;
    const Type *type = op->result_count ? op->results[0].type : NULL;
    uint64_t sum = hash_mix(where, POINTER_KEY(type ? type->canonical : NULL) +
                                       (POINTER_KEY(op->permutation) << 1));
    for (size_t i = 0; i < op->operand_count; i++)
        sum += use_summand(&op->operands[i], op_operand(op, i));
    return sum;
}

void repeats_record(Repeats *repeats, const Module *module, const Change *change)
{
    const StateRecord before = VEC_LAST(repeats->states);
    StateRecord state = {.sum = before.sum, .ops = before.ops};
    for (const Edit *edit = change->edits; edit < change->edits + change->count; edit++) {
        const int sign = (edit->kind == EDIT_INSERT) - (edit->kind == EDIT_ERASE);
        state.ops += sign;
        state.sum += sign ? (uint64_t)sign * op_summand(edit->op) : 0;
        /* An op of this step has been counted with the operands that it ends with. */
        if (edit->kind == EDIT_REBIND && edit->op->id < change->op_ids_before)
            state.sum += use_summand(edit->use, edit->to) - use_summand(edit->use, edit->from);
    }
    /* A module that has never been so small has never been in this state. */
    state.is_smallest = state.ops < before.fewest_ops;
    state.fewest_ops = state.is_smallest ? state.ops : before.fewest_ops;
    const size_t latest = repeats->states.count;
    VEC_PUSH(repeats->states, state);
    bool suspect = repeats->exact && state.ops <= 4 * MOST_OPS_HASHED_ALWAYS;
    if (!suspect && !state.is_smallest) {
        MapEntry *seen = map_entry(&repeats->sums, state.sum);
        suspect = seen->number < latest && repeats->states.at[seen->number].sum == state.sum;
        seen->number = latest;
    }
    if (suspect)
        hash_latest(repeats, module);
}

size_t repeats_cycle_length(const Repeats *repeats)
{
    return VEC_LAST(repeats->states).cycle_length;
}

bool repeats_forget(Repeats *repeats)
{
    if (repeats->exact || !VEC_LAST(repeats->states).is_smallest)
        return false;
    repeats->states.at[0] = VEC_LAST(repeats->states);
    repeats->states.count = 1;
    return true;
}

void repeats_rewind(Repeats *repeats, size_t steps)
{
    repeats->states.count = steps + 1;
}

void repeats_free(Repeats *repeats)
{
    VEC_FREE(repeats->states);
    map_free(&repeats->sums);
    map_free(&repeats->hashes);
}
