/* A printout, read: what tells its ops apart, and which ops of the user's text they are. */
#pragma once

#include "core/ir/ir.h"

/* What is known of one op of a printout. */
typedef struct Entry {
    uint64_t shape;    /* its text without names of values, locations and nested ops */
    uint64_t location; /* 0 if unknown */
    uint64_t value;    /* its shape, and those of all that it is computed from */
    uint64_t function; /* the symbols around it */
    uint32_t depth;
    /* The op of the other printout that it became or was, or that it replaced; or NULL. */
    const Op *partner;
    const Op *twin;     /* the same op in the user's spelling, or NULL */
    bool twin_is_whole; /* its text was surely read as this one op */
} Entry;

/* A printout, read. */
typedef struct Reading {
    Module *module;
    Entry *entries;      /* by Op.id */
    VEC(const Op *) ops; /* in order */
} Reading;

/* False, with the reader's messages, if it is not MLIR. Free the reading either way. */
bool reading_open(Reading *reading, Span printout, Buffer *messages);
void reading_free(Reading *reading);

static inline Entry *entry_of(const Reading *reading, const Op *op)
{
    return &reading->entries[op->id];
}

/* The op of the user's text that an op of `after` was or replaces; NULL if there is none. */
static inline const Op *op_predecessor(const Reading *before, const Reading *after, const Op *op)
{
    const Op *partner = entry_of(after, op)->partner;
    return partner ? entry_of(before, partner)->twin : NULL;
}

/* The `module` that is all that the block holds, or NULL. */
const Op *only_module(const Block *block);
/* The `module` that the tool has put around the ops of `spelled`; NULL if that has its own. */
const Op *reading_wrapper(const Reading *reading, const Module *spelled);
/* Sets the twins: `spelled` is the same IR in any spelling. False if the two differ in their ops.
 */
bool reading_find_twins(Reading *reading, const Module *spelled);
