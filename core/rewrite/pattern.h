/* The pattern catalogue: what can be matched, why it does not match, and applying one match. */
#pragma once

#include "core/ir/journal.h"
#include "core/ops/op_table.h"

enum { MAX_PATTERNS = 160, DEFAULT_FOLD_LIMIT = 65536 };

typedef enum PatternSet {
    SET_DEFAULT = 1 << 0,
    SET_SINK = 1 << 1,
    SET_HOIST = 1 << 2,
    SET_CANONICALIZE = 1 << 3,
    SET_CONTRACT = 1 << 4,
} PatternSet;

typedef enum PatternTrait {
    TRAIT_FOLD = 1 << 0,        /* tried before all patterns, whatever its benefit */
    TRAIT_ERASES_DEAD = 1 << 1, /* tried before folds */
    TRAIT_CHANGES_ROUNDING = 1 << 2,
    TRAIT_DUPLICATES_CONSTANT = 1 << 3,
    TRAIT_SINKS = 1 << 4,
    TRAIT_HOISTS = 1 << 5,
    /* D.force-sink and D.force-hoist: they move a transpose across any op with described axes,
     * whatever transposes that adds to its other operands and users. */
    TRAIT_FORCES = 1 << 6,
    TRAIT_WORKS_MASKED = 1 << 7, /* its root may be the op inside a vector.mask */
} PatternTrait;

typedef enum Verdict {
    VERDICT_UNRELATED, /* the ops here do not have the pattern's shape */
    VERDICT_DECLINED,  /* they do, and a guard refuses */
    VERDICT_MATCHED,
} Verdict;

typedef struct Match Match;
typedef struct Rewriter Rewriter;

/* What the patterns of one name share across dialects. */
typedef struct Rule {
    const char *formula;
    const char *guards; /* completes "declines when ..." */
    Verdict (*match)(Match *match);
    void (*rewrite)(Rewriter *rewriter, const Match *match);
    unsigned traits;
} Rule;

typedef struct Pattern {
    const char *name;
    const Rule *rule;
    Dialect dialect;
    OpKind root;    /* OP_OPAQUE for several kinds */
    OpKind through; /* for sink, hoist and merge: the other op */
    unsigned sets;
    const char *upstream; /* the pattern and release that it mirrors; NULL if exploratory */
} Pattern;

enum { DEFAULT_BENEFIT = 1 };

/* In table order, which breaks ties between benefits. */
size_t pattern_count(void);
const Pattern *pattern_at(size_t index);
size_t pattern_index(const Pattern *pattern);
/* NULL for an unknown name; `error` (may be NULL) then gets the nearest ones. */
const Pattern *pattern_find(Span name, Buffer *error);

typedef enum Order { ORDER_TOP_DOWN, ORDER_BOTTOM_UP } Order;

/* Plain data: copy it freely. The arrays go by pattern_index. */
typedef struct RewriteOptions {
    bool enabled[MAX_PATTERNS];
    int benefit[MAX_PATTERNS];
    Order order;
    int64_t fold_limit;
} RewriteOptions;

/* The `default` set, top-down. */
RewriteOptions rewrite_options_default(void);
/* Sets `chosen` to the patterns that a comma-separated list of names, sets and globs means.
 * False, with `error` and `chosen` unchanged, if an item means none. */
bool patterns_choose(Span list, bool chosen[MAX_PATTERNS], Buffer *error);
/* A short list that patterns_choose reads back: a set's name where one fits. */
void patterns_print_choice(Buffer *out, const bool chosen[MAX_PATTERNS]);
/* "default", "sink", ... "all", "none", then NULL. */
const char *pattern_set_name(size_t index);
/* The enabled patterns in the order that the driver tries them. Returns how many. */
size_t patterns_in_order(const RewriteOptions *options, const Pattern *ordered[MAX_PATTERNS]);

/* Read-only. Whether the pattern is enabled plays no part. `reason` may be NULL; otherwise every
 * verdict but a match appends one line, without a line end. */
Verdict pattern_match(const Pattern *pattern, Op *root, const RewriteOptions *options,
                      Buffer *reason);
/* Makes one step, erasing the pure ops that it leaves dead. On false nothing has changed.
 * A preview is this, then change_discard. */
bool pattern_apply(const Pattern *pattern, Op *root, const RewriteOptions *options, Change *change,
                   Buffer *reason);
