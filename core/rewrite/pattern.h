/* A pattern: what can be matched, why it does not match, and applying one match. */
#pragma once

#include "core/ir/journal.h"
#include "core/ops/fields/fields.h"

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
    TRAIT_UNPROVEN = 1 << 8,     /* a user's rule, which is applied as written and may be wrong */
    TRAIT_EXPOSES = 1 << 9,      /* it writes out a transpose that an op's indexing maps hold */
    TRAIT_HIDES = 1 << 10, /* the reverse, which may leave an elementwise op reading out of order */
    TRAIT_MERGES_IN_ORDER = 1 << 11, /* the cases of such a pattern that do not */
} PatternTrait;

typedef enum Verdict {
    VERDICT_UNRELATED, /* the ops here do not have the pattern's shape */
    VERDICT_DECLINED,  /* they do, and a guard refuses */
    VERDICT_MATCHED,
} Verdict;

typedef struct Match Match;
typedef struct WrittenRule WrittenRule;
typedef struct RewriteOptions RewriteOptions;
typedef struct Rewriter Rewriter;

/* What the patterns of one name share across dialects. */
typedef struct Rule {
    const char *formula;
    const char *guards; /* completes "declines when ..." */
    Verdict (*match)(Match *match);
    void (*rewrite)(Rewriter *rewriter, const Match *match);
    unsigned traits;
    /* How many producers above the root the furthest op of its left side is: 1 for T(T(x, a), b).
     */
    int depth;
} Rule;

/* The way up from a root: a digit for each step, which is 1 + the operand's place. */
typedef uint64_t OpPath;
enum { ROOT_PATH = 0, PATH_BASE = 32 };
#define FAR_PATH UINT64_MAX /* for one that does not fit */

typedef struct PatternOp {
    OpPath path;
    const OpDef *def; /* NULL for any transpose */
} PatternOp;

typedef struct Pattern {
    const char *name;
    const Rule *rule;
    Dialect dialect;
    OpKind root;    /* none (OP_OPAQUE, which is 0) for several kinds */
    OpKind through; /* for sink, hoist and merge: the other op */
    unsigned sets;
    const char *upstream; /* the pattern and release that it mirrors; NULL if exploratory */
    int benefit;          /* that it starts with */
    size_t index;         /* in its context */

    /* Of one in the rule language. */
    const WrittenRule *written;
    const PatternOp *ops; /* those of its left side, the root first */
    size_t op_count;
    const char *file; /* the user's; NULL if it is built in */
} Pattern;

enum { DEFAULT_BENEFIT = 1 };

/* Zero-initialise it; its owner calls VEC_FREE. */
typedef VEC(const Pattern *) Patterns;

bool pattern_is_from(const Pattern *pattern, const char *file);
/* Which of two with equal benefits is tried first: a user's rule, or else the earlier one. */
bool pattern_wins_tie(const Pattern *pattern, const Pattern *other);
bool pattern_op_takes(const Pattern *pattern, const PatternOp *op, const OpDef *def);
/* What reasons call an op of a written rule; `def` as in PatternOp. */
const char *pattern_op_title(const Pattern *pattern, const OpDef *def);
bool pattern_may_start_at(const Pattern *pattern, const OpDef *def);
/* As any.cse does. */
bool pattern_starts_anywhere(const Pattern *pattern);
/* Whether such an op may be in its left side, other than as the root. */
bool pattern_may_pass(const Pattern *pattern, const OpDef *def);

/* Read-only. Whether the pattern is enabled plays no part. `reason` may be NULL; otherwise every
 * verdict but a match appends one line, without a line end. */
Verdict pattern_match(const Pattern *pattern, Op *root, const RewriteOptions *options,
                      Buffer *reason);
/* Makes one step, erasing the pure ops that it leaves dead. On false nothing has changed.
 * A preview is this, then change_discard. */
bool pattern_apply(const Pattern *pattern, Op *root, const RewriteOptions *options, Change *change,
                   Buffer *reason);
/* The same, but the ops in `kept_ops` stay even if it leaves them dead. */
bool pattern_apply_keeping(const Pattern *pattern, Op *root, const RewriteOptions *options,
                           const Map *kept_ops, Change *change, Buffer *reason);
