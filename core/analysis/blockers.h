/* What stops a transpose from moving up to its source and down to its users. It is found by trying:
 * the transpose is pushed across ops, at any cost, until a pattern removes it or none moves it. */
#pragma once

#include "core/rewrite/driver/driver.h"

typedef enum Way { WAY_UP, WAY_DOWN, WAYS } Way;

typedef struct Blocker {
    const char *text; /* "an argument", "%46 tosa.matmul takes no transposed operand" */
    bool is_open;     /* nothing stops it, and `text` says what gains */
    Candidate step;   /* if one step gains; else its pattern is NULL */
} Blocker;

typedef struct Blockers {
    Blocker ways[WAYS];
} Blockers;

/* Whichever patterns are enabled. The texts go into `arena`, and the module ends as it was.
 * `shared`, which may be NULL, lets transposes of one permutation that meet at a very wide op or
 * value take one answer, or n of them would cost n squared. */
Blockers blockers_find(Op *transpose, const RewriteOptions *options, Map *shared, Arena *arena);
/* Equal for blockers that differ only in the names of values. */
uint64_t blockers_hash(const Blockers *blockers);
/* A single step that gains, or NULL. */
const Candidate *blockers_way_out(const Blockers *blockers);
/* "up, an argument; down, %46 tosa.matmul takes no transposed operand" */
void blockers_print(Buffer *out, const Blockers *blockers);
