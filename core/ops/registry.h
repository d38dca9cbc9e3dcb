/* Every described op, by name. A user's files are read when the registry is made. A built-in
 * dialect's file, share/rules/NAME.rules, goes through the same loader when one of its ops is first
 * asked for, so that a run pays only for the dialects that it meets. */
#pragma once

#include "core/ops/op_def.h"
#include "core/ops/registry/rule_file.h"

typedef struct RuleEntry {
    const char *file;
    Span text; /* from `op` or `dialect` to its last token */
    Span body; /* what follows the names */
} RuleEntry;

enum { MAX_SPELLED = 2 };

/* The ops whose names share a prefix. */
typedef struct DialectDef {
    const char *name;
    Dialect id;                      /* its index, or that of the dialect that it is a part of */
    bool is_loaded;                  /* what follows is only known then */
    const char *spells[MAX_SPELLED]; /* its names stand for those of these dialects */
    OpDef defaults;                  /* what each description starts from */
    const OpDef *first_of[OP_KIND_COUNT]; /* the first op of each family, or NULL */
} DialectDef;

/* Read the lists freely. They only grow, and what they point to lasts as long as the registry. */
struct OpRegistry {
    VEC(const OpDef *) defs;    /* by OpDef.index */
    VEC(DialectDef *) dialects; /* by Dialect */
    Map names;                  /* from the hash of a name to its description, or to NULL */
    Arena arena;
};

/* Reads the `op` and `dialect` entries of the files, which it copies. NULL on the first error. */
OpRegistry *op_registry_create(const RuleFile *user_files, size_t count, Buffer *errors);
void op_registry_free(OpRegistry *registry);

/* NULL for a name that nothing describes. */
const OpDef *op_registry_find(OpRegistry *registry, Span name);
/* The index of the dialect, which this adds if need be, and does not load. */
Dialect op_registry_dialect(OpRegistry *registry, Span name);
/* Reads the dialect's built-in file, if it has one that is still unread. */
DialectDef *op_registry_load(OpRegistry *registry, Dialect dialect);
void op_registry_load_all(OpRegistry *registry);

/* The first op of a family in the dialect of `op`, which is known; NULL if it has none. */
const OpDef *op_sibling(const Op *op, OpKind kind);
