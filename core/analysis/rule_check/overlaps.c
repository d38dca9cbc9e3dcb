/* The modules on which patterns may meet: each pattern's own instances, each left side with one
 * more transpose at its root or at an input, and each left side with another rooted at one of its
 * ops. */
#include "core/analysis/rule_check/conflicts.h"
#include "core/base/hash.h"
#include "core/ir/address.h"
#include "core/ops/open.h"
#include "core/rewrite/example.h"
#include "core/rewrite/instances/instances.h"
#include "core/rewrite/instances/left_sides.h"
#include "core/rewrite/language/load.h"
#include "core/rewrite/language/syntax.h"

/* Of each overlap: how many modules are drawn at each rank, and how many of those are searched. */
enum { TRIES = 12, SEARCHES = 3, OWN_SEARCHES = 8, LEAST_RANK = 2, MOST_RANK = 4 };

typedef struct Side {
    const Pattern *pattern;  /* NULL for the lone transpose */
    const WrittenRule *left; /* NULL if it cannot be written */
} Side;

typedef struct Overlapper {
    const ConflictSearch *search;
    Conflicts *found;
    Map searched;                  /* the hashes of the modules */
    const Pattern *first, *second; /* that must match in the module at hand; either may be NULL */
    int searches_left;
    int64_t done, total;
} Overlapper;

static bool matches_somewhere(const Pattern *pattern, const Module *module,
                              const RewriteOptions *options)
{
    FOR_EACH_OP_UNDER (op, module->root)
        if (!pattern || pattern_match(pattern, op, options, NULL) == VERDICT_MATCHED)
            return true;
    return false;
}

static bool search_instance(void *context, Span text)
{
    Overlapper *overlapper = context;
    const ConflictSearch *search = overlapper->search;
    Buffer messages = {0};
    Module *module = module_open_text(search->options->context->ops, "overlap", text, &messages);
    if (module && !messages.length &&
        matches_somewhere(overlapper->first, module, search->options) &&
        matches_somewhere(overlapper->second, module, search->options)) {
        overlapper->searches_left--;
        if (!map_entry(&overlapper->searched, hash_span(text, 0))->number++)
            conflicts_search_module(overlapper->found, search, module);
    }
    if (module)
        module_free(module);
    buffer_free(&messages);
    overlapper->found->interrupted |= !progress_continues(search->progress, "overlapping patterns",
                                                          overlapper->done, overlapper->total);
    return overlapper->searches_left > 0 && !overlapper->found->interrupted;
}

/* A rule that names an op of one dialect is not tried against the patterns of another. */
static Dialect dialect_of(const Side *side)
{
    Dialect dialect = side->pattern ? side->pattern->dialect : DIALECT_COMMON;
    for (int i = 0; i < side->left->left_count && dialect == DIALECT_COMMON; i++)
        if (side->left->left_ops[i]->def)
            dialect = side->left->left_ops[i]->def->dialect;
    return dialect;
}

/* `second` is NULL for the first alone. */
static void search_overlap(Overlapper *overlapper, const Side *first, const Side *second,
                           const Term *joint)
{
    const Overlap overlap = {first->left, second ? second->left : NULL, joint,
                             second && dialect_of(first) == DIALECT_COMMON ? dialect_of(second)
                                                                           : dialect_of(first)};
    overlapper->first = first->pattern;
    overlapper->second = second ? second->pattern : NULL;
    for (int rank = LEAST_RANK; rank <= MOST_RANK && !overlapper->found->interrupted; rank++) {
        overlapper->searches_left = !second ? OWN_SEARCHES : rank < MOST_RANK ? SEARCHES : 1;
        instances_of_overlap(overlapper->search->options->context, &overlap,
                             (Sample){rank, rank, second ? TRIES : 4 * TRIES, true},
                             &(InstanceVisitor){search_instance, overlapper});
    }
}

/* Whether the two terms can be one op, as far down as both go. */
static bool can_coincide(const Term *a, const Term *b)
{
    if (!term_is_op(a) || !term_is_op(b))
        return true;
    const bool are_alike = a->def ? term_takes(b, DIALECT_COMMON, a->def)
                                  : !b->def || term_takes(a, DIALECT_COMMON, b->def);
    if (!are_alike || (a->operand_count != b->operand_count && !a->has_rest && !b->has_rest))
        return false;
    for (a = a->first, b = b->first; a && b; a = a->next, b = b->next)
        if (!can_coincide(a, b))
            return false;
    return true;
}

static void search_pair(Overlapper *overlapper, const Side *first, const Side *second)
{
    const ConflictSearch *search = overlapper->search;
    const Dialect a = dialect_of(first), b = dialect_of(second);
    if ((a != b && a != DIALECT_COMMON && b != DIALECT_COMMON) ||
        (!pattern_is_wanted(search, first->pattern) && !pattern_is_wanted(search, second->pattern)))
        return;
    /* Two patterns at one root meet once, and none meets itself there. */
    for (int i = first->pattern->index >= second->pattern->index; i < first->left->left_count; i++)
        if (can_coincide(first->left->left_ops[i], second->left->left))
            search_overlap(overlapper, first, second, first->left->left_ops[i]);
}

static void search_extensions(Overlapper *overlapper, const Side *side, const Side *transpose)
{
    search_overlap(overlapper, side, NULL, NULL);
    search_overlap(overlapper, transpose, side, transpose->left->left->first);
    for (int i = 0; i < side->left->left_count; i++)
        for (const Term *operand = side->left->left_ops[i]->first; operand; operand = operand->next)
            if (!term_is_op(operand))
                search_overlap(overlapper, side, transpose, operand);
}

static Side side_of(Overlapper *overlapper, const Pattern *pattern)
{
    if (pattern->written)
        return (Side){pattern, pattern->written};
    Context *context = overlapper->search->options->context;
    Buffer example = {0};
    pattern_example(&example, context, pattern);
    overlapper->first = pattern;
    overlapper->second = NULL;
    overlapper->searches_left = OWN_SEARCHES;
    if (pattern_is_wanted(overlapper->search, pattern))
        instances_of_example(context, buffer_span(&example),
                             &(InstanceVisitor){search_instance, overlapper});
    const Side side = {pattern, left_side_of_example(context, pattern, buffer_span(&example))};
    buffer_free(&example);
    return side;
}

Conflicts conflicts_find(const ConflictSearch *search)
{
    const Patterns *enabled = &search->options->choice->ordered;
    Conflicts found = {0};
    Overlapper overlapper = {.search = search, .found = &found, .total = (int64_t)enabled->count};
    const Side transpose = {NULL, read_left_side(search->options->context, SPAN("T(x, p)"))};
    Side *sides = memory_zeroed(enabled->count + 1, sizeof *sides);
    for (size_t i = 0; i < enabled->count && !found.interrupted; i++)
        sides[i] = side_of(&overlapper, enabled->at[i]);
    for (size_t i = 0; i < enabled->count && !found.interrupted; i++, overlapper.done++) {
        if (sides[i].left && pattern_is_wanted(search, sides[i].pattern))
            search_extensions(&overlapper, &sides[i], &transpose);
        for (size_t k = 0; sides[i].left && k < enabled->count; k++)
            if (sides[k].left)
                search_pair(&overlapper, &sides[i], &sides[k]);
    }
    conflicts_sort(&found);
    map_free(&overlapper.searched);
    free(sides);
    return found;
}
