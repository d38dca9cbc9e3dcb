/* Hashes of a body's ops by which they can be found in another version of it. */
#include "core/analysis/compare/pair.h"
#include "core/base/hash.h"
#include "core/eval/machine/op_identity.h"
#include "core/ir/names.h"

Fingerprint *fingerprint_of(const Fingerprints *prints, const Op *op)
{
    const MapEntry *place = map_find(&prints->places, POINTER_KEY(op));
    return place ? &prints->ops.at[place->number - 1] : NULL;
}

static uint64_t block_hash(const Fingerprints *prints, const Block *block, bool deep)
{
    const Op *owner = body_owner(block);
    const Fingerprint *print = fingerprint_of(prints, owner);
    uint64_t hash = !print ? 0 : deep ? print->deep : print->own;
    for (size_t i = 0; print && op_region(owner, i) != block->region; i++)
        hash = hash_mix(hash, 1);
    for (const Block *earlier = block->region->first; earlier != block; earlier = earlier->next)
        hash = hash_mix(hash, 2);
    return hash;
}

static uint64_t value_hash(const Fingerprints *prints, const Value *value, bool deep)
{
    const Fingerprint *producer = fingerprint_of(prints, value->op);
    if (producer)
        return hash_mix(deep ? producer->deep : producer->own, value - value->op->results);
    for (size_t i = 0; value_block(value) && i < value_block(value)->argument_count; i++)
        if (value_block(value)->arguments[i] == value)
            return hash_mix(block_hash(prints, value_block(value), deep), i);
    /* An input of a fragment goes by its name; a value that is defined later, by nothing. */
    return value->name && !value->op ? hash_span(name_text(value->name), value->member) : 0;
}

uint64_t fingerprints_value_hash(const Fingerprints *prints, const Value *value)
{
    return value_hash(prints, value, true);
}

static uint64_t hash_with_operands(const Fingerprints *prints, const Op *op, bool deep)
{
    uint64_t hash = fingerprint_of(prints, op)->own;
    /* Compilers move constants from region to region at will. */
    if (op->operand_count || op->region_count || !op_is_pure(op))
        hash = hash_mix(hash, block_hash(prints, op->block, deep));
    for (size_t i = 0; i < op->operand_count; i++)
        hash = hash_mix(hash, value_hash(prints, op_operand(op, i), deep));
    return hash;
}

uint64_t fingerprints_deep_hash(const Fingerprints *prints, const Op *op)
{
    return hash_with_operands(prints, op, true);
}

static void add_fingerprint(Fingerprints *prints, const Op *op, Map *known)
{
    uint64_t *own =
        known && !op->is_new ? &map_entry(known, POINTER_KEY(op))->number : &(uint64_t){0};
    *own = *own ? *own : op_identity(op);
    VEC_PUSH(prints->ops, (Fingerprint){.op = op, .own = *own});
    map_entry(&prints->places, POINTER_KEY(op))->number = prints->ops.count;
    VEC_LAST(prints->ops).near = hash_with_operands(prints, op, false);
    VEC_LAST(prints->ops).deep = hash_with_operands(prints, op, true);
}

Fingerprints fingerprints_of(const Block *body, Map *known)
{
    Fingerprints prints = {0};
    const Op *owner = body_owner(body);
    FOR_EACH_OP_UNDER (op, owner) {
        const bool holds_function = op->region_count && op_region(op, 0)->scope != op_scope(op);
        if (op_scope(op) == body->region->scope && !holds_function)
            add_fingerprint(&prints, op, known);
    }
    return prints;
}

void fingerprints_free(Fingerprints *prints)
{
    VEC_FREE(prints->ops);
    map_free(&prints->places);
}
