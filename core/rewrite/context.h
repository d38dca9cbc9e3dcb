/* What the program knows besides a module: the ops, the patterns, and the user's rule files. */
#pragma once

#include "core/ops/registry.h"
#include "core/rewrite/pattern.h"

/* Read the fields freely. Patterns and choices of them last as long as it does. */
typedef struct Context {
    OpRegistry *ops;
    Patterns patterns;       /* by Pattern.index, the order that breaks ties between benefits */
    Map names;               /* from the hash of a name to its pattern */
    Map choices;             /* options.c keeps each distinct PatternChoice once */
    Map branches;            /* of their PatternTrees */
    VEC(RuleFile) files;     /* the user's, in the order first loaded */
    struct Context *earlier; /* the one that it took over from; steps may hold its patterns */
    uint64_t declarations;   /* a hash of their entries other than rules */
    bool has_written_rules;
    Arena arena;
} Context;

/* With the built-in patterns. */
Context *context_create(void);
/* The same, sooner, for a caller that only runs the driver: until context_read_written_rules, the
 * patterns of share/rules/patterns match and rewrite, but have no texts and no left
 * sides, and pattern_find finds nothing. */
Context *context_create_unread(void);
void context_read_written_rules(Context *context);
/* A new context with these files too; each replaces a loaded one of its name. It owns `earlier`,
 * and shares its ops unless the files now declare others.
 * NULL, with located errors, if a file is at fault; `earlier` is then as it was. */
Context *context_load(Context *earlier, const RuleFile *files, size_t count, Buffer *errors);
void context_free(Context *context);

/* Copies the pattern and gives it the next index. Its name must be new, or else it takes the
 * place of the pattern that has it. */
const Pattern *context_add_pattern(Context *context, const Pattern *pattern);
/* NULL for an unknown name; `error` (may be NULL) then gets the nearest ones. */
const Pattern *pattern_find(const Context *context, Span name, Buffer *error);
