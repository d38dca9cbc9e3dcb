#include "core/rewrite/constant_index.h"

#include "core/base/hash.h"
#include "core/ops/fields/fields.h"

void constant_index_add(ConstantIndex *index, Op *op)
{
    if (op_is_literal(op))
        VEC_PUSH(index->constants, (IndexedConstant){.op = op, .id = op->id});
}

void constant_index_forget(ConstantIndex *index, uint32_t first_id)
{
    while (index->constants.count && VEC_LAST(index->constants).id >= first_id) {
        const IndexedConstant dropped = VEC_POP(index->constants);
        if (index->keyed > index->constants.count) {
            index->keyed = index->constants.count;
            map_entry(&index->latest, dropped.key)->number = dropped.previous;
        }
    }
}

/* The start of the data tells most constants apart, and costs the same for any size. */
static uint64_t key_of(const Op *constant)
{
    enum { SAMPLED_BYTES = 256 };
    Span data = constant_literal(constant).text;
    const uint64_t seed = hash_mix(POINTER_KEY(constant->block),
                                   POINTER_KEY(constant->results[0].type->canonical) + data.length);
    data.length = data.length < SAMPLED_BYTES ? data.length : SAMPLED_BYTES;
    return hash_span(data, seed);
}

static const IndexedConstant *numbered(const ConstantIndex *index, uint64_t number)
{
    return number ? &index->constants.at[number - 1] : NULL;
}

const IndexedConstant *constant_index_first(ConstantIndex *index, const Op *constant)
{
    while (index->keyed < index->constants.count) {
        IndexedConstant *next = &index->constants.at[index->keyed++];
        next->key = key_of(next->op);
        MapEntry *latest = map_entry(&index->latest, next->key);
        next->previous = (uint32_t)latest->number;
        latest->number = index->keyed;
    }
    return numbered(index, map_entry(&index->latest, key_of(constant))->number);
}

const IndexedConstant *constant_index_next(const ConstantIndex *index, const IndexedConstant *from)
{
    return numbered(index, from->previous);
}

void constant_index_free(ConstantIndex *index)
{
    VEC_FREE(index->constants);
    map_free(&index->latest);
}
