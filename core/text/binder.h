/* Joins each use to its definition while the reader goes through the text. */
#pragma once

#include "core/ir/names.h"

/* Zero-initialise it. */
typedef struct Binder {
    VEC(Value *) hidden; /* by a later definition of their name, in a region that is still open */
    Map awaited;         /* a name and member to the stand-in for a value not defined yet */
    VEC(Value *) stand_ins;
} Binder;

/* The region being read. */
typedef struct Enclosure {
    Region *region;
    Block *block;
    size_t position; /* where it starts in the source */
    bool is_graph;   /* a module's body or the top level, where order means nothing */
} Enclosure;

/* Returns a mark for binder_leave, which ends the visibility of everything defined in between. */
size_t binder_enter(const Binder *binder, Region *region);
void binder_leave(Binder *binder, Region *region, size_t mark);
/* Defines `count` adjacent values as the group `name`. False if that hides an op's result. */
bool binder_define(Binder *binder, const Enclosure *where, Span name, Value *values, size_t count);
/* False if the group has no such member. */
bool binder_use(Binder *binder, const Scope *scope, Span name, uint32_t member, Use *use);
/* Whether the name has been defined or used, and still means that value. */
bool binder_knows(const Binder *binder, const Scope *scope, Span name);
/* Hands the values that were never defined to their scopes, and frees the binder. */
void binder_finish(Binder *binder, bool keep);
