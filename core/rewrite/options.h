/* Which patterns are enabled, in what order they are tried, and the driver's settings. */
#pragma once

#include "core/rewrite/context.h"

/* MAX_BENEFIT ends the range of MLIR's PatternBenefit. */
enum { DEFAULT_FOLD_LIMIT = 65536, MAX_BENEFIT = 65534 };

typedef enum Order { ORDER_TOP_DOWN, ORDER_BOTTOM_UP } Order;

/* What the enabled patterns make of one op of the registry. */
typedef struct OpPatterns {
    const OpDef *def;               /* a module of an earlier context numbers its ops otherwise */
    Patterns rooted;                /* those that may start at it, in the order tried */
    const struct PatternTree *tree; /* of the same */
    int depth;                      /* of the deepest of those */
    int passed_depth; /* of the deepest pattern that may have it above its root; 0 if none may */
    bool is_watched;  /* some pattern asks for such an op, as its root or above it */
} OpPatterns;

/* The enabled patterns and all benefits. It never changes, and the context keeps one copy of each,
 * so equal choices have equal addresses. */
typedef struct PatternChoice {
    const bool *enabled; /* by Pattern.index */
    const int *benefit;
    Patterns ordered;         /* the enabled ones, in the order that the driver tries them */
    const OpPatterns **by_op; /* by OpDef.index, filled as ops are met */
    size_t op_count;
} PatternChoice;

/* Plain data: copy it freely. */
struct RewriteOptions {
    Context *context;
    PatternChoice *choice;
    Order order;
    int64_t fold_limit;
};

/* The `default` set and the user's rules, top-down. */
RewriteOptions rewrite_options_default(Context *context);

static inline bool options_enables(const RewriteOptions *options, const Pattern *pattern)
{
    return options->choice->enabled[pattern->index];
}

static inline int options_benefit(const RewriteOptions *options, const Pattern *pattern)
{
    return options->choice->benefit[pattern->index];
}

/* Enables just these. */
void options_use(RewriteOptions *options, const Patterns *patterns);
/* Enables or disables these, and leaves the others as they are. */
void options_switch(RewriteOptions *options, const Patterns *patterns, bool enable);
/* `benefits` goes by Pattern.index. */
void options_set_benefits(RewriteOptions *options, const int *benefits);
void options_set_benefit(RewriteOptions *options, const Pattern *pattern, int benefit);
/* Takes the settings of `from`, which may have another context. Patterns go by name. One that
 * `from` lacks is enabled if it is a user's rule, or is in a set that `from` has enabled whole. */
void options_adopt(RewriteOptions *options, const RewriteOptions *from);

const OpPatterns *options_index_op(const RewriteOptions *options, const OpDef *def);

static inline const OpPatterns *patterns_of_def(const RewriteOptions *options, const OpDef *def)
{
    const PatternChoice *choice = options->choice;
    const OpPatterns *known = def->index < choice->op_count ? choice->by_op[def->index] : NULL;
    return known && known->def == def ? known : options_index_op(options, def);
}

/* The enabled patterns that may match at the op, in the order tried; none if it is opaque. */
const Patterns *patterns_at(const RewriteOptions *options, const Op *op);
/* Whether an enabled pattern matches there. */
bool op_has_match(Op *op, const RewriteOptions *options);
