/* Which of the enabled patterns fight, found out without a module: their left sides are overlapped,
 * and every order is searched on each overlap. */
#pragma once

#include "core/analysis/conflict.h"

typedef struct ConflictSearch {
    const RewriteOptions *options;
    const char *file; /* if not NULL, only conflicts that involve one of its rules count */
    bool only_cycles;
    const Progress *progress;
} ConflictSearch;

typedef struct Conflict {
    ConflictKind kind;
    bool grows;        /* a cycle that never comes back, since the module keeps growing */
    Patterns patterns; /* in the context's order: the group, or the pair (which may be one twice) */
    Buffer module;     /* the smallest that shows it */
    size_t size;       /* of that module */
    Buffer steps;      /* inert lines: the loop, or the two steps that part */
} Conflict;

typedef struct Conflicts {
    VEC(Conflict) list;         /* cycles first */
    int64_t modules, truncated; /* searched; and those whose search met its budget */
    bool interrupted;
} Conflicts;

/* The caller calls conflicts_free. */
Conflicts conflicts_find(const ConflictSearch *search);
void conflicts_free(Conflicts *conflicts);
/* "cycle", "growth" or "order" */
const char *conflict_kind_name(const Conflict *conflict);
/* One line that names the patterns. */
void conflict_print_headline(Buffer *out, const Conflict *conflict);
/* Its headline, steps and module. It is inert. */
void conflict_print(Buffer *out, const Conflict *conflict);
