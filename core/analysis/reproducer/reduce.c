/* First a small piece with the conflict is looked for, since small searches are cheap and
 * exhaustive. Then delta debugging drops patterns and ops in turn, in ever smaller runs. */
#include "core/analysis/reduce.h"

#include "core/analysis/extract.h"
#include "core/analysis/shrink.h"
#include "core/ops/open.h"
#include "core/rewrite/context.h"
#include "core/text/printer.h"

/* A try searches with this share of the budget. */
enum { BUDGET_SHARE = 50, MOST_DISTANCE = 8 };

typedef struct Reducer {
    ConflictQuery query;
    Reduction *result;
    Module *module; /* the one that the items are taken from */
    bool keeps_uses;
} Reducer;

static bool may_try(Reducer *reducer)
{
    Reduction *result = reducer->result;
    result->interrupted |=
        !progress_continues(reducer->query.progress, "reducing", result->tries, 0);
    result->tries += !result->interrupted;
    return !result->interrupted;
}

static Module *open_quietly(const Reducer *reducer, Span text)
{
    Buffer messages = {0};
    Module *module =
        module_open_text(reducer->query.options.context->ops, "reduced", text, &messages);
    buffer_free(&messages);
    return module;
}

/* If the piece has the conflict, it becomes the result. */
static bool try_piece(Reducer *reducer, const OpSet *ops)
{
    if (!ops->ops.count || !may_try(reducer))
        return false;
    Buffer text = {0}, error = {0};
    Module *piece = extract_print(&text, ops, reducer->keeps_uses, &error)
                        ? open_quietly(reducer, buffer_span(&text))
                        : NULL;
    const bool remains = piece && conflict_find(piece, &reducer->query) == FINDING_PRESENT;
    if (piece)
        module_free(piece);
    buffer_free(&error);
    buffer_free(remains ? &reducer->result->text : &text);
    if (remains)
        reducer->result->text = text;
    return remains;
}

static bool try_ops(void *context, const Parts *ops)
{
    Reducer *reducer = context;
    OpSet set = {0};
    for (size_t i = 0; i < ops->count; i++)
        op_set_add(&set, (Op *)ops->at[i]);
    const bool remains = try_piece(reducer, &set);
    op_set_free(&set);
    return remains;
}

static bool try_patterns(void *context, const Parts *patterns)
{
    Reducer *reducer = context;
    ConflictQuery query = reducer->query;
    Patterns chosen = {0};
    for (size_t i = 0; i < patterns->count; i++)
        VEC_PUSH(chosen, patterns->at[i]);
    options_use(&query.options, &chosen);
    VEC_FREE(chosen);
    if (!may_try(reducer) || conflict_find(reducer->module, &query) != FINDING_PRESENT)
        return false;
    reducer->query = query;
    return true;
}

static bool shrink_patterns(Reducer *reducer, Module *module)
{
    Parts patterns = {0};
    const Patterns *all = &reducer->query.options.context->patterns;
    for (size_t i = 0; i < all->count; i++)
        if (options_enables(&reducer->query.options, all->at[i]))
            VEC_PUSH(patterns, all->at[i]);
    reducer->module = module;
    const bool shrunk = shrink(&patterns, try_patterns, reducer);
    VEC_FREE(patterns);
    return shrunk;
}

static Parts find_near_matches(Reducer *reducer, const Module *module, int64_t distance)
{
    Parts found = {0};
    FOR_EACH_OP_UNDER (op, module->root) {
        if (found.count || reducer->result->interrupted)
            break;
        if (!op_has_match(op, &reducer->query.options) || !extract_can_take(extract_unit(op)))
            continue;
        OpSet near = extract_neighbourhood(extract_unit(op), distance);
        if (try_piece(reducer, &near))
            for (size_t i = 0; i < near.ops.count; i++)
                VEC_PUSH(found, near.ops.at[i]);
        op_set_free(&near);
    }
    return found;
}

static Parts find_whole_block(Reducer *reducer, const Module *module)
{
    Parts ops = {0};
    FOR_EACH_OP_UNDER (first, module->root) {
        if (op_previous(first) || extract_unit(first) != first)
            continue;
        FOR_EACH_OP (op, first->block)
            if (extract_can_take(op))
                VEC_PUSH(ops, op);
        if (try_ops(reducer, &ops))
            break;
        ops.count = 0;
    }
    return ops;
}

/* Empty if no one block has the conflict by itself. */
static Parts find_piece(Reducer *reducer, const Module *module)
{
    for (int64_t distance = 1; distance <= MOST_DISTANCE; distance *= 2) {
        const Parts ops = find_near_matches(reducer, module, distance);
        if (ops.count)
            return ops;
    }
    return find_whole_block(reducer, module);
}

static void shrink_piece(Reducer *reducer, Parts *ops)
{
    for (bool shrunk = true; shrunk;) {
        Module *piece = open_quietly(reducer, buffer_span(&reducer->result->text));
        shrunk = shrink_patterns(reducer, piece);
        module_free(piece);
        if (reducer->keeps_uses) {
            reducer->keeps_uses = false;
            reducer->keeps_uses = !try_ops(reducer, ops);
            shrunk |= !reducer->keeps_uses;
        }
        shrunk |= shrink(ops, try_ops, reducer);
    }
}

Reduction reduce(Module *module, const ConflictQuery *query)
{
    Reduction result = {.finding = conflict_find(module, query)};
    if (result.finding != FINDING_PRESENT)
        return result;
    Reducer reducer = {.query = *query, .result = &result, .keeps_uses = true};
    reducer.query.budget = query->budget / BUDGET_SHARE + 1;
    Parts ops = find_piece(&reducer, module);
    if (ops.count) {
        shrink_piece(&reducer, &ops);
    } else {
        reducer.query.budget = query->budget;
        shrink_patterns(&reducer, module);
        print_module(&result.text, module);
    }
    result.options = reducer.query.options;
    VEC_FREE(ops);
    return result;
}
