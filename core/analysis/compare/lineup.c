/* Hashes of a body's ops by which they can be found in another version of it. */
#include "core/analysis/compare/pair.h"
#include "core/base/hash.h"
#include "core/eval/machine/op_identity.h"
#include "core/ir/names.h"

Likeness *lineup_find(const Lineup *lineup, const Op *op)
{
    const MapEntry *place = map_find(&lineup->places, POINTER_KEY(op));
    return place ? &lineup->ops.at[place->number - 1] : NULL;
}

static uint64_t block_hash(const Lineup *lineup, const Block *block, bool deep)
{
    const Op *owner = body_owner(block);
    const Likeness *likeness = lineup_find(lineup, owner);
    uint64_t hash = !likeness ? 0 : deep ? likeness->deep : likeness->own;
    for (size_t i = 0; likeness && owner->regions[i].region != block->region; i++)
        hash = hash_mix(hash, 1);
    for (const Block *earlier = block->region->first; earlier != block; earlier = earlier->next)
        hash = hash_mix(hash, 2);
    return hash;
}

static uint64_t value_hash(const Lineup *lineup, const Value *value, bool deep)
{
    const Likeness *producer = lineup_find(lineup, value->op);
    if (producer)
        return hash_mix(deep ? producer->deep : producer->own, value - value->op->results);
    for (size_t i = 0; value->block && i < value->block->argument_count; i++)
        if (value->block->arguments[i] == value)
            return hash_mix(block_hash(lineup, value->block, deep), i);
    /* An input of a fragment goes by its name; a value that is defined later, by nothing. */
    return value->name && !value->op ? hash_span(name_text(value->name), value->member) : 0;
}

uint64_t lineup_value_hash(const Lineup *lineup, const Value *value)
{
    return value_hash(lineup, value, true);
}

static uint64_t hash_with_operands(const Lineup *lineup, const Op *op, bool deep)
{
    uint64_t hash = lineup_find(lineup, op)->own;
    /* Compilers move constants from region to region at will. */
    if (op->operand_count || op->region_count || !op_is_pure(op))
        hash = hash_mix(hash, block_hash(lineup, op->block, deep));
    for (size_t i = 0; i < op->operand_count; i++)
        hash = hash_mix(hash, value_hash(lineup, op_operand(op, i), deep));
    return hash;
}

uint64_t lineup_deep_hash(const Lineup *lineup, const Op *op)
{
    return hash_with_operands(lineup, op, true);
}

static void line_up(Lineup *lineup, const Op *op)
{
    VEC_PUSH(lineup->ops, (Likeness){.op = op, .own = op_identity(op)});
    map_entry(&lineup->places, POINTER_KEY(op))->number = lineup->ops.count;
    VEC_LAST(lineup->ops).near = hash_with_operands(lineup, op, false);
    VEC_LAST(lineup->ops).deep = hash_with_operands(lineup, op, true);
}

Lineup lineup_of(const Block *body)
{
    Lineup lineup = {0};
    const Op *owner = body_owner(body);
    FOR_EACH_OP_UNDER (op, owner) {
        const bool holds_function = op->region_count && op->regions->region->scope != op_scope(op);
        if (op_scope(op) == body->region->scope && !holds_function)
            line_up(&lineup, op);
    }
    return lineup;
}

uint64_t computation_hash(const Block *body)
{
    Lineup lineup = lineup_of(body);
    bool is_regular = !body->region->scope->module->has_irregular_uses;
    uint64_t hash = 1;
    for (size_t i = 0; i < body->argument_count; i++) {
        const Type *type = body->arguments[i]->type;
        hash = hash_span(type ? type->canonical->spelling : SPAN(""), hash);
    }
    for (size_t i = 0; i < lineup.ops.count; i++) {
        Likeness *likeness = &lineup.ops.at[i];
        likeness->deep = lineup_deep_hash(&lineup, likeness->op);
        /* A region may yield a result without naming it, as that of vector.mask does. */
        const bool may_be_yielded = likeness->op->block != body && op_is_unused(likeness->op);
        /* These are more than their text and operands, so their order counts. */
        if (may_be_yielded || likeness->op->region_count || !op_is_pure(likeness->op))
            hash = likeness->deep = hash_mix(hash, likeness->deep);
        is_regular &= !likeness->op->block->next;
    }
    lineup_free(&lineup);
    return is_regular ? hash : 0;
}

void lineup_free(Lineup *lineup)
{
    VEC_FREE(lineup->ops);
    map_free(&lineup->places);
}
