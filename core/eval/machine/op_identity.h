/* Recognises an op after another tool has printed it. */
#pragma once

#include "core/ir/ir.h"

/* Of its name, attributes and types, without operands and regions. Beyond op_own_hash, it looks
 * past the order of attributes, the spelling of numbers and the form of a small constant. */
uint64_t op_identity(const Op *op);

/* Likewise of one attribute; 0 if it says what is the default. */
uint64_t attribute_identity(const Scope *scope, Span key, Span value);
/* The last word of `"GT"`, `#stablehlo<comparison_direction GT>` or `#vector.kind<add>`. */
Span last_word(Span text);

/* Remembers identities. Zero-initialise it; the ops must outlive it. */
typedef struct Identities {
    Map ops, definitions, symbols;
} Identities;

/* op_identity, and all that the op's symbols name: the data of a global, the body of a function. */
uint64_t op_meaning(Identities *identities, const Op *op);
/* The op that defines the first symbol in the op's text, or NULL. */
const Op *op_symbol_definition(Identities *identities, const Op *op);
/* The name of a function, a global or the like. */
bool op_defined_symbol(const Op *op, Span *symbol);
/* What such an op adds to the meaning of those that name it. */
uint64_t op_definition_meaning(Identities *identities, const Op *definition);
void identities_free(Identities *identities);

typedef VEC(const Value *) ValueList;

/* op_meaning of an op and those in its regions, with the way they use each other. The values that
 * they take from outside are appended to `reads`. */
uint64_t closure_meaning(Identities *identities, const Op *op, ValueList *reads);
/* Whether it may do more than give results, so that its place among others of that kind counts. */
bool op_may_have_effects(const Op *op);
/* Whether it is a constant whose data the text lacks. */
bool op_is_elided(const Op *op);
