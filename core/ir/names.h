/* The table of value names, scope by scope. It serves the reader, addresses and fresh names. */
#pragma once

#include "core/ir/ir.h"

struct Name {
    const char *text; /* "%x"; an op's name counts the ops without a result name */
    Value *live;      /* the latest of the values that bear it now; of a group, the first */
    uint32_t length;
    uint32_t scope_id, next_in_bucket;
    uint32_t op_count : 24; /* ops of the source that it addresses */
    uint32_t in_source : 1;
    uint32_t maybe_used_early : 1; /* while reading: taken for a region argument, not surely */
};

static inline Span name_text(const Name *name)
{
    return (Span){name->text, name->length};
}

Name *name_find(const Scope *scope, Span text);
/* Finds or adds. The table keeps `text`, which must live as long as the module. */
Name *name_intern(const Scope *scope, Span text);
/* Whether a new value in `scope` may take this name without clashing with any text. */
bool name_is_free(const Scope *scope, Span text);
/* Whether the result's name could be defined anywhere else in its function instead. */
bool name_is_movable(const Value *result);
void name_link(NameTable *table, Value *value);
void name_unlink(NameTable *table, Value *value);
/* From Name.live on, the next live value of that name; NULL after the last. */
Value *name_next_bearer(const NameTable *table, const Value *value);

/* "%x" or "%x#1" */
void value_print(Buffer *out, const Value *value);

typedef struct ValueText {
    char text[72];
} ValueText;

/* The same, shortened if need be, so that `value_text(v).text` can be an argument to printf. */
ValueText value_text(const Value *value);
/* An op's first result name, or else its op name. For messages; it is not an address. */
ValueText op_text(const Op *op);
