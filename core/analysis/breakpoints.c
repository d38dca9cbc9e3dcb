#include "core/analysis/breakpoints.h"

#include "core/ir/address.h"

static const Breakpoint *with_target(const Breakpoints *breakpoints, Span target)
{
    for (size_t i = 0; i < breakpoints->list.count; i++)
        if (span_is(target, breakpoints->list.at[i].target))
            return &breakpoints->list.at[i];
    return NULL;
}

/* Takes the memory of `target`. */
static const Breakpoint *add(Breakpoints *breakpoints, Breakpoint *breakpoint, Buffer *target)
{
    const Breakpoint *known = with_target(breakpoints, buffer_span(target));
    if (known) {
        buffer_free(target);
        return known;
    }
    breakpoint->number = ++breakpoints->last_number;
    breakpoint->target = buffer_release(target);
    VEC_PUSH(breakpoints->list, *breakpoint);
    return &VEC_LAST(breakpoints->list);
}

const Breakpoint *breakpoints_add_op(Breakpoints *breakpoints, const Op *op)
{
    Buffer address = {0};
    address_print(&address, op);
    return add(breakpoints, &(Breakpoint){.on_address = true}, &address);
}

const Breakpoint *breakpoints_add_name(Breakpoints *breakpoints, Span name)
{
    Buffer target = {0};
    buffer_add(&target, name);
    return add(breakpoints, &(Breakpoint){0}, &target);
}

const Breakpoint *breakpoints_add_patterns(Breakpoints *breakpoints, const Context *context,
                                           Span list, Buffer *error)
{
    Patterns chosen = {0};
    if (!patterns_choose(context, list, &chosen, error))
        return NULL;
    VEC_FREE(chosen);
    return breakpoints_add_name(breakpoints, list);
}

static bool watches_ops(const Breakpoints *breakpoints)
{
    for (size_t i = 0; i < breakpoints->list.count; i++)
        if (breakpoints->list.at[i].on_address)
            return true;
    return false;
}

const Breakpoint *breakpoints_on_op(const Breakpoints *breakpoints, const Op *op)
{
    if (!watches_ops(breakpoints) || !op->block || op->is_outputs)
        return NULL;
    Buffer address = {0};
    address_print(&address, op);
    const Breakpoint *found = with_target(breakpoints, buffer_span(&address));
    buffer_free(&address);
    return found;
}

const Breakpoint *breakpoints_on_pattern(const Breakpoints *breakpoints, const Pattern *pattern)
{
    for (size_t i = 0; i < breakpoints->list.count; i++)
        if (!breakpoints->list.at[i].on_address &&
            pattern_is_listed(pattern, span_of(breakpoints->list.at[i].target)))
            return &breakpoints->list.at[i];
    return NULL;
}

/* A replacement usually inherits its name, and then the lines of its users stay as they are. */
static bool changes_its_op(const Edit *edit)
{
    return edit->kind != EDIT_REBIND || edit->from->name != edit->to->name;
}

const Breakpoint *breakpoints_hit(const Breakpoints *breakpoints, const Candidate *next,
                                  const RewriteOptions *options)
{
    const Breakpoint *hit = breakpoints_on_pattern(breakpoints, next->pattern);
    Module *module = op_scope(next->root)->module;
    Change change;
    if (hit || !watches_ops(breakpoints) ||
        !pattern_apply(next->pattern, next->root, options, &change, NULL))
        return hit;
    for (size_t i = 0; i < change.count && !hit; i++)
        if (changes_its_op(&change.edits[i]))
            hit = breakpoints_on_op(breakpoints, change.edits[i].op);
    change_discard(module, &change);
    return hit;
}

bool breakpoints_delete(Breakpoints *breakpoints, int64_t number)
{
    for (size_t i = 0; i < breakpoints->list.count; i++) {
        Breakpoint *breakpoint = &breakpoints->list.at[i];
        if (breakpoint->number != number)
            continue;
        free(breakpoint->target);
        breakpoints->list.count--;
        memmove(breakpoint, breakpoint + 1, (breakpoints->list.count - i) * sizeof *breakpoint);
        return true;
    }
    return false;
}

void breakpoints_free(Breakpoints *breakpoints)
{
    for (size_t i = 0; i < breakpoints->list.count; i++)
        free(breakpoints->list.at[i].target);
    VEC_FREE(breakpoints->list);
}
