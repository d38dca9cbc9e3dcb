/* Pairs constants whose data the text lacks. Those of one type pair up in order if both sides have
 * as many. Two that are also read by the same ops are taken to be one free input; of others the
 * data may have been folded, so no difference can be held against them. */
#include "core/analysis/compare/pair.h"
#include "core/attr/constant.h"
#include "core/base/hash.h"
#include "core/ops/fields/fields.h"

typedef VEC(const Op *) Constants;

static Constants find_constants(const Block *body, ElidedOrder order)
{
    Constants constants = {0};
    Map seen = {0};
    const Op *owner = body_owner(body);
    FOR_EACH_OP_UNDER (op, owner)
        for (size_t i = 0; op_scope(op) == body->region->scope &&
                           i < (order == ELIDED_BY_USE ? op->operand_count : 1);
             i++) {
            const Op *constant = order == ELIDED_BY_USE ? op_operand(op, i)->op : op;
            if (constant && op_is_elided(constant) && !op_is_unused(constant) &&
                !map_entry(&seen, POINTER_KEY(constant))->number++)
                VEC_PUSH(constants, constant);
        }
    map_free(&seen);
    return constants;
}

/* A lowering may hand the data to another dialect's constant. */
static uint64_t kind_of(const Op *constant)
{
    if (!op_is_literal(constant) || !constant->results->type)
        return op_identity(constant);
    return hash_span(constant_literal(constant).text,
                     hash_span(constant->results->type->canonical->spelling, 0));
}

/* Repeated users count once. */
static uint64_t users_hash(const Op *constant)
{
    uint64_t least = UINT64_MAX, most = 0;
    FOR_EACH_USE (use, constant->results) {
        const uint64_t hash = hash_mix(op_identity(use->user), use - use->user->operands);
        least = hash < least ? hash : least;
        most = hash > most ? hash : most;
    }
    return hash_mix(least, most);
}

bool pair_elided_constants(const Pair *pair, ElidedOrder order, Map *keys)
{
    Constants constants[SIDES];
    Map counts[SIDES] = {0}, numbered = {0};
    uint64_t sequences[SIDES] = {0};
    for (Side side = 0; side < SIDES; side++) {
        constants[side] = find_constants(pair->bodies[side], order);
        for (size_t i = 0; i < constants[side].count; i++) {
            const uint64_t type = kind_of(constants[side].at[i]);
            const uint64_t key = hash_mix(type, map_entry(&counts[side], type)->number++);
            map_entry(&numbered, hash_mix(key, side))->pointer = (void *)constants[side].at[i];
            sequences[side] = hash_mix(sequences[side], type);
        }
    }
    const bool all_pair = constants[SIDE_BEFORE].count == constants[SIDE_AFTER].count;
    for (size_t i = 0; i < counts[SIDE_BEFORE].capacity; i++) {
        const MapEntry *group = &counts[SIDE_BEFORE].entries[i];
        const MapEntry *other = group->used ? map_find(&counts[SIDE_AFTER], group->key) : NULL;
        for (uint64_t n = 0; other && other->number == group->number && n < group->number; n++) {
            const uint64_t key = hash_mix(group->key, n);
            const Op *before = map_get(&numbered, hash_mix(key, SIDE_BEFORE));
            const Op *after = map_get(&numbered, hash_mix(key, SIDE_AFTER));
            const bool is_input = all_pair && users_hash(before) == users_hash(after);
            const uint64_t shared = POINTER_KEY(before) | (is_input ? ELIDED_IS_INPUT : 0);
            map_entry(keys, POINTER_KEY(before))->number = shared;
            map_entry(keys, POINTER_KEY(after))->number = shared;
        }
    }
    for (Side side = 0; side < SIDES; side++) {
        VEC_FREE(constants[side]);
        map_free(&counts[side]);
    }
    map_free(&numbered);
    return sequences[SIDE_BEFORE] == sequences[SIDE_AFTER];
}
