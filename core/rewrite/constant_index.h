/* Finds the constants of a block that may equal a given one; they share no operand to be found by.
 * It holds erased ones too, so undo and redo need not tell it. Zero-initialise it. */
#pragma once

#include "core/ops/fields/fields.h"

typedef struct IndexedConstant {
    Op *op;
    uint32_t id;
    uint32_t previous; /* with the same key, counted from 1 */
    uint64_t key;
} IndexedConstant;

typedef struct ConstantIndex {
    VEC(IndexedConstant) constants;
    size_t keyed; /* how many of them `latest` knows */
    Map latest;
} ConstantIndex;

/* Ignores an op that is no constant. */
void constant_index_add(ConstantIndex *index, Op *op);
/* Drops the ops with this id or a higher one, without reading them. */
void constant_index_forget(ConstantIndex *index, uint32_t first_id);
/* The candidates in turn, then NULL. */
const IndexedConstant *constant_index_first(ConstantIndex *index, const Op *constant);
const IndexedConstant *constant_index_next(const ConstantIndex *index, const IndexedConstant *from);
void constant_index_free(ConstantIndex *index);
