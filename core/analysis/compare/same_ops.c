/* Tells without a run that two bodies do the same: each result, and each op that may have an
 * effect, is hashed with all that it is computed from. Names, dead or repeated ops and the order of
 * independent ones play no part. */
#include "core/analysis/compare/pair.h"
#include "core/base/hash.h"
#include "core/ir/names.h"

typedef struct Hasher {
    Identities *identities;
    const Map *elided;
    Map values;
    bool met_elided;
} Hasher;

static uint64_t hash_block(Hasher *hasher, const Block *block, uint64_t depth);

/* An input of a fragment goes by its name. */
static uint64_t hash_value(const Hasher *hasher, const Value *value)
{
    const MapEntry *known = map_find(&hasher->values, POINTER_KEY(value));
    return known         ? known->number
           : value->name ? hash_span(name_text(value->name), value->member)
                         : 0;
}

static bool has_branches(const Op *op)
{
    for (size_t i = 0; i < op->region_count; i++)
        if (op_entry(op, i)->next)
            return true;
    return false;
}

static uint64_t hash_in_order(Hasher *hasher, const Op *op)
{
    ValueList reads = {0};
    uint64_t hash = closure_meaning(hasher->identities, op, &reads);
    for (size_t i = 0; i < reads.count; i++)
        hash = hash_mix(hash, hash_value(hasher, reads.at[i]));
    VEC_FREE(reads);
    return hash;
}

static uint64_t hash_op(Hasher *hasher, const Op *op, uint64_t depth)
{
    if (has_branches(op))
        return hash_in_order(hasher, op);
    if (hasher->elided && op_is_elided(op)) {
        const MapEntry *partner = map_find(hasher->elided, POINTER_KEY(op));
        hasher->met_elided = true;
        return partner ? partner->number : POINTER_KEY(op);
    }
    uint64_t hash = op_meaning(hasher->identities, op);
    for (size_t i = 0; i < op->operand_count; i++)
        hash = hash_mix(hash, hash_value(hasher, op_operand(op, i)));
    for (size_t i = 0; i < op->region_count; i++)
        hash = hash_mix(hash, hash_block(hasher, op_entry(op, i), depth + 1));
    return hash;
}

static uint64_t hash_block(Hasher *hasher, const Block *block, uint64_t depth)
{
    uint64_t effects = 1;
    for (size_t i = 0; i < block->argument_count; i++) {
        const Type *type = block->arguments[i]->type;
        effects = hash_span(type ? type->canonical->spelling : SPAN(""), effects);
        map_entry(&hasher->values, POINTER_KEY(block->arguments[i]))->number = hash_mix(depth, i);
    }
    FOR_EACH_OP (op, block) {
        uint64_t hash = hash_op(hasher, op, depth);
        /* A region may yield a result without naming it, as that of vector.mask does. */
        if (!op_next(op) || op_is_masked(op) || op_may_have_effects(op))
            hash = effects = hash_mix(hash_mix(effects, depth), hash);
        for (size_t i = 0; i < op->result_count; i++)
            map_entry(&hasher->values, POINTER_KEY(&op->results[i]))->number = hash_mix(hash, i);
    }
    return effects;
}

bool pair_has_same_ops(const Pair *pair, Identities *identities, const Map *elided,
                       bool *met_elided)
{
    const Block *const *bodies = pair->bodies;
    if (!pair_is_whole(pair))
        return false;
    bool is_regular = true;
    for (Side side = 0; side < SIDES; side++)
        is_regular &=
            !bodies[side]->next && !bodies[side]->region->scope->module->has_irregular_uses;
    if (!is_regular && !bodies[SIDE_BEFORE]->region->scope->function)
        return false;
    Hasher hasher = {identities, .elided = elided};
    uint64_t hashes[SIDES];
    for (Side side = 0; side < SIDES; side++)
        hashes[side] = is_regular ? hash_block(&hasher, bodies[side], 0)
                                  : hash_in_order(&hasher, body_owner(bodies[side]));
    map_free(&hasher.values);
    *met_elided |= hasher.met_elided;
    return hashes[SIDE_BEFORE] == hashes[SIDE_AFTER];
}
