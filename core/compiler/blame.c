#include "core/compiler/blame.h"

#include "core/analysis/cost.h"
#include "core/analysis/extract.h"
#include "core/analysis/shrink.h"
#include "core/compiler/bisect.h"
#include "core/compiler/text/transition.h"
#include "core/text/printer.h"

enum { MOST_DISTANCE = 8 };

static BlameEnd blame_values(Blame *blame, Stepper *stepper, const Module *input,
                             const Progress *progress, size_t *before)
{
    const Bisection found = bisect_values(stepper, input, progress);
    *before = found.before;
    if (found.end == BISECT_NONE)
        return found.doubt.answer == CHECK_EQUAL ? BLAME_NONE : BLAME_UNSURE;
    const Seek seek = found.end == BISECT_FOUND ? stepper_find(stepper, found.before, progress)
                                                : (Seek){.end = SEEK_BUSY};
    if (seek.end != SEEK_FOUND)
        return BLAME_INTERRUPTED;
    *blame = (Blame){ENDING_FINISHED, memory_string(seek_pass(stepper, seek)),
                     memory_string(seek_name(stepper, seek))};
    return BLAME_FOUND;
}

static BlameEnd blame_ending(Blame *blame, Stepper *stepper, const Progress *progress)
{
    Ending ending;
    if (!ending_find(&ending, stepper, progress))
        return BLAME_INTERRUPTED;
    const bool is_bad = ending.kind != ENDING_FINISHED && ending.kind != ENDING_UNSTEPPABLE;
    if (is_bad)
        *blame = (Blame){ending.kind, memory_string(ending.pass), memory_string(ending.pattern)};
    ending_free(&ending);
    return is_bad ? BLAME_FOUND : BLAME_NONE;
}

BlameEnd blame_find(Blame *blame, Stepper *stepper, const Module *input, const Progress *progress,
                    size_t *before)
{
    const BlameEnd values = blame_values(blame, stepper, input, progress, before);
    if (values == BLAME_FOUND || values == BLAME_INTERRUPTED)
        return values;
    const BlameEnd ending = blame_ending(blame, stepper, progress);
    return ending == BLAME_NONE ? values : ending;
}

void blame_free(Blame *blame)
{
    free(blame->pass);
    free(blame->pattern);
    *blame = (Blame){0};
}

void blame_print(Buffer *out, const Blame *blame)
{
    if (blame->ending == ENDING_FINISHED)
        buffer_printf(out, "%s changes values in pass %s", name_in_prose(blame->pattern),
                      blame->pass);
    else
        buffer_printf(out, "pass %s %s", blame->pass,
                      blame->ending == ENDING_CRASH     ? "crashes"
                      : blame->ending == ENDING_FAILURE ? "fails"
                                                        : "does not end");
}

typedef struct Reducer {
    const Blame *blame;
    const Tool *tool;
    const Module *module; /* that the parts are taken from */
    const Progress *progress;
    Buffer best;
    int64_t tries;
    bool keeps_uses, interrupted;
} Reducer;

static bool has_same_blame(Reducer *reducer, const Module *piece)
{
    Stepper *stepper = stepper_create(reducer->tool, piece->source, cost_under(piece->root).ops);
    const Blame *wanted = reducer->blame;
    Blame blame = {0};
    size_t before = 0;
    const BlameEnd end = wanted->ending == ENDING_FINISHED
                             ? blame_values(&blame, stepper, piece, reducer->progress, &before)
                             : blame_ending(&blame, stepper, reducer->progress);
    const bool same = end == BLAME_FOUND && blame.ending == wanted->ending &&
                      !strcmp(blame.pass, wanted->pass) && !strcmp(blame.pattern, wanted->pattern);
    reducer->interrupted = end == BLAME_INTERRUPTED;
    blame_free(&blame);
    stepper_free(stepper);
    return same;
}

/* Takes the memory of `text`, which becomes the result if the blame remains. */
static bool try_text(Reducer *reducer, Buffer *text)
{
    reducer->interrupted |= !progress_continues(reducer->progress, "reducing", reducer->tries++, 0);
    Module *piece = reducer->interrupted ? NULL : module_open_like(reducer->module, text, NULL);
    const bool remains = piece && has_same_blame(reducer, piece);
    if (remains) {
        buffer_truncate(&reducer->best, 0);
        buffer_add(&reducer->best, piece->source);
    }
    if (piece)
        module_free(piece);
    buffer_free(text);
    return remains;
}

/* The ops as a function of their own. */
static bool try_ops(void *context, const Parts *ops)
{
    Reducer *reducer = context;
    OpSet set = {0};
    for (size_t i = 0; i < ops->count && !reducer->interrupted; i++)
        op_set_add(&set, (Op *)ops->at[i]);
    Buffer text = {0}, error = {0};
    const bool remains = set.ops.count && extract_print(&text, &set, reducer->keeps_uses, &error) &&
                         try_text(reducer, &text);
    op_set_free(&set);
    buffer_free(&text);
    buffer_free(&error);
    return remains;
}

static Parts find_neighbourhood(Reducer *reducer, Op *suspect)
{
    Parts ops = {0};
    for (int64_t distance = 1; distance <= MOST_DISTANCE && !ops.count; distance *= 2) {
        OpSet near = extract_neighbourhood(suspect, distance);
        for (size_t i = 0; i < near.ops.count; i++)
            VEC_PUSH(ops, near.ops.at[i]);
        op_set_free(&near);
        ops.count = try_ops(reducer, &ops) ? ops.count : 0;
    }
    return ops;
}

static void find_body(Reducer *reducer, Parts *ops)
{
    for (size_t i = 0; i < reducer->module->scopes.count && !ops->count; i++) {
        const Scope *scope = reducer->module->scopes.at[i];
        if (!scope->function || !scope->body)
            continue;
        FOR_EACH_OP (op, scope->body->first)
            if (extract_can_take(op))
                VEC_PUSH(*ops, op);
        ops->count = try_ops(reducer, ops) ? ops->count : 0;
    }
}

/* What modules hold: functions, globals, PDL patterns. */
static void list_members(Parts *members, const Block *block)
{
    FOR_EACH_OP (op, block)
        if (op->region_count == 1 && span_is_any(op_name(op), "module|builtin.module"))
            list_members(members, op_entry(op, 0));
        else if (!op->is_outputs)
            VEC_PUSH(*members, op);
}

/* The module with only these members, which are in order. */
static bool try_members(void *context, const Parts *kept)
{
    Reducer *reducer = context;
    Parts all = {0};
    list_members(&all, op_entry(reducer->module->root, 0));
    Buffer whole = {0}, text = {0}, member = {0};
    size_t *offsets = memory_zeroed(reducer->module->op_ids, sizeof *offsets);
    print_module_mapped(&whole, reducer->module, offsets);
    size_t copied = 0;
    for (size_t i = 0, k = 0; i < all.count; i++) {
        const Op *op = all.at[i];
        if (k < kept->count && kept->at[k] == op) {
            k++;
            continue;
        }
        buffer_truncate(&member, 0);
        print_op(&member, op);
        buffer_add(&text, (Span){whole.data + copied, offsets[op->id] - copied});
        copied = offsets[op->id] + member.length;
    }
    buffer_add(&text, span_after(buffer_span(&whole), copied));
    free(offsets);
    buffer_free(&whole);
    buffer_free(&member);
    VEC_FREE(all);
    return try_text(reducer, &text);
}

/* A few ops around the suspect are tried first, since each try costs runs of the tool. A fault that
 * no one function shows alone loses only whole members of the module. */
bool blame_reduce(Buffer *out, const Blame *blame, const Tool *tool, Module *input, Op *suspect,
                  const Progress *progress)
{
    Reducer reducer = {blame, tool, input, progress, .keeps_uses = true};
    print_module(&reducer.best, input);
    Parts parts = suspect && extract_can_take(extract_unit(suspect))
                      ? find_neighbourhood(&reducer, extract_unit(suspect))
                      : (Parts){0};
    find_body(&reducer, &parts);
    if (parts.count) {
        reducer.keeps_uses = false;
        reducer.keeps_uses = !try_ops(&reducer, &parts);
        while (shrink(&parts, try_ops, &reducer))
            continue;
    } else {
        list_members(&parts, op_entry(input->root, 0));
        shrink(&parts, try_members, &reducer);
    }
    VEC_FREE(parts);
    buffer_add(out, buffer_span(&reducer.best));
    buffer_free(&reducer.best);
    return !reducer.interrupted;
}
