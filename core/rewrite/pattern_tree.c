#include "core/rewrite/pattern_tree.h"

#include "core/base/hash.h"

/* Trying fewer patterns than this costs less than asking. */
enum { LEAST_WORTH_ASKING = 4 };

static bool was_asked(const PatternTree *tree, OpPath path)
{
    while (tree && tree->asks != path)
        tree = tree->parent;
    return tree != NULL;
}

/* The place at which the most patterns want an op. */
static OpPath best_question(const Patterns *patterns, const PatternTree *parent)
{
    Map counts = {0};
    OpPath best = ROOT_PATH;
    uint64_t most = LEAST_WORTH_ASKING - 1;
    for (size_t i = 0; i < patterns->count; i++)
        for (size_t k = 1; k < patterns->at[i]->op_count; k++) {
            const OpPath path = patterns->at[i]->ops[k].path;
            if (path != FAR_PATH && !was_asked(parent, path) &&
                ++map_entry(&counts, path)->number > most) {
                most++;
                best = path;
            }
        }
    map_free(&counts);
    return best;
}

PatternTree *pattern_tree_create(Context *context, const Patterns *patterns,
                                 const PatternTree *parent)
{
    PatternTree *tree = ARENA_NEW(&context->arena, PatternTree, 1);
    *tree = (PatternTree){.asks = best_question(patterns, parent), .parent = parent};
    if (patterns->count)
        tree->patterns = (Patterns){
            arena_copy(&context->arena, patterns->at, patterns->count * sizeof *patterns->at),
            patterns->count, patterns->count};
    return tree;
}

static const Op *op_at(const Op *root, OpPath path)
{
    if (path == ROOT_PATH)
        return root;
    const Op *user = op_at(root, path / PATH_BASE);
    const size_t index = path % PATH_BASE - 1;
    return user && index < user->operand_count ? op_operand(user, index)->op : NULL;
}

/* `def` is NULL where there is no described op. */
static bool allows(const Pattern *pattern, OpPath path, const OpDef *def)
{
    for (size_t i = 1; i < pattern->op_count; i++)
        if (pattern->ops[i].path == path)
            return def && pattern_op_takes(pattern, &pattern->ops[i], def);
    return true;
}

static const PatternTree *branch(Context *context, const PatternTree *tree, const OpDef *def)
{
    MapEntry *entry = map_entry(&context->branches, hash_mix(POINTER_KEY(tree), POINTER_KEY(def)));
    if (entry->pointer)
        return entry->pointer;
    Patterns allowed = {0};
    for (size_t i = 0; i < tree->patterns.count; i++)
        if (allows(tree->patterns.at[i], tree->asks, def))
            VEC_PUSH(allowed, tree->patterns.at[i]);
    entry->pointer = pattern_tree_create(context, &allowed, tree);
    VEC_FREE(allowed);
    return entry->pointer;
}

const Patterns *pattern_tree_narrow(Context *context, const PatternTree *tree, const Op *root)
{
    while (tree->asks != ROOT_PATH) {
        const Op *op = op_at(root, tree->asks);
        tree = branch(context, tree, op ? op->def : NULL);
    }
    return &tree->patterns;
}
