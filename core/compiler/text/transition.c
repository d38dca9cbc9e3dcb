#include "core/compiler/text/transition.h"

#include "core/analysis/compare.h"
#include "core/compiler/text/lineage.h"
#include "core/compiler/text/printout.h"
#include "core/compiler/text/restate.h"
#include "core/ir/address.h"
#include "core/ops/open.h"

bool addresses_have(const Addresses *addresses, const char *address)
{
    for (size_t i = 0; i < addresses->count; i++)
        if (strcmp(addresses->at[i], address) == 0)
            return true;
    return false;
}

static const char *address_of(Transition *transition, const Op *op)
{
    Buffer text = {0};
    address_print(&text, op);
    const char *address = arena_span(&transition->arena, buffer_span(&text)).data;
    buffer_free(&text);
    return address;
}

static const char *add_address(Transition *transition, Addresses *list, const Op *op)
{
    VEC_PUSH(*list, address_of(transition, op));
    return VEC_LAST(*list);
}

/* An op in the body of one that has changed too is not worth a mention, unless that is a function
 * or module that is still there. */
static bool has_changed(const Reading *own, const Reading *other, const Op *op)
{
    const Op *parent = op_parent(op);
    return !op_is_kept(own, other, op) &&
           (!parent->block || op_is_kept(own, other, parent) ||
            (!parent->result_count && entry_of(own, parent)->partner));
}

static bool is_still_read(const Reading *before, const Reading *after, const Op *op)
{
    for (size_t i = 0; i < op->result_count; i++)
        FOR_EACH_USE (use, &op->results[i])
            if (use->user->is_outputs || op_is_kept(before, after, use->user))
                return true;
    return !op->result_count;
}

static bool is_rewired(const Reading *before, const Op *op)
{
    const Op *partner = entry_of(before, op)->partner;
    for (size_t i = 0; i < op->operand_count && i < partner->operand_count; i++) {
        const Op *source = op_operand(op, i)->op;
        if ((source ? entry_of(before, source)->partner : NULL) != op_operand(partner, i)->op)
            return true;
    }
    return false;
}

/* The trace does not tell an attempt's op. The root of a rewrite gives its location to the new ops,
 * is read by ops that stay, and comes after the others that it matched. */
static int likelihood_of_root(const Reading *before, const Reading *after, const Op *op,
                              const Map *new_locations)
{
    return 1 + 2 * is_still_read(before, after, op) +
           3 * (map_find(new_locations, entry_of(before, op)->location) != NULL) -
           (op->region_count && !op->result_count) * 2;
}

/* A pattern that rebuilds an op around the same body may seem to change only the terminator. */
static const Op *owner_of_terminator(const Op *op)
{
    const bool ends_body = !op->result_count && !op_next(op) && op_parent(op)->result_count;
    return ends_body ? op_parent(op) : op;
}

static void list_losses(Transition *transition, const Reading *before, const Reading *after)
{
    Map new_locations = {0};
    for (size_t i = 0; i < after->ops.count; i++)
        if (!op_is_kept(after, before, after->ops.at[i]) &&
            entry_of(after, after->ops.at[i])->location)
            map_entry(&new_locations, entry_of(after, after->ops.at[i])->location);
    int best = 0;
    const Op *root = NULL;
    for (size_t i = 0; i < before->ops.count; i++) {
        const Op *op = before->ops.at[i], *twin = entry_of(before, op)->twin;
        if (twin && op_is_kept(before, after, op) && is_rewired(before, op)) {
            add_address(transition, &transition->rewired, twin);
            root = root ? root : twin;
        }
        if (!twin || !has_changed(before, after, op))
            continue;
        const char *address = add_address(transition, &transition->gone, twin);
        if (is_still_read(before, after, op))
            VEC_PUSH(transition->replaced, address);
        const int likelihood = likelihood_of_root(before, after, op, &new_locations);
        if (likelihood >= best) {
            best = likelihood;
            root = twin;
        }
    }
    if (root)
        transition->root = address_of(transition, owner_of_terminator(root));
    map_free(&new_locations);
}

static void list_gains(Transition *transition, const Reading *before, Reading *after)
{
    reading_find_twins(after, transition->module);
    for (size_t i = 0; i < after->ops.count; i++) {
        const Op *op = after->ops.at[i];
        if (entry_of(after, op)->twin && has_changed(after, before, op))
            add_address(transition, &transition->made, entry_of(after, op)->twin);
    }
}

Module *module_open_like(const Module *model, Buffer *text, Buffer *errors)
{
    Buffer messages = {0};
    Module *module = module_open(model->registry, model->path, text, false, &messages, NULL);
    if (!module && errors)
        buffer_add(errors, buffer_span(&messages));
    buffer_free(&messages);
    return module;
}

bool transition_make(Transition *transition, const Module *spelled, Span before, Span after,
                     Buffer *messages)
{
    *transition = (Transition){.root = ""};
    Reading old = {0}, new = {0};
    if (reading_open(&old, before, messages) && reading_open(&new, after, messages)) {
        reading_find_twins(&old, spelled);
        lineage_trace(&old, &new);
        Buffer text = {0};
        restate(&text, spelled, &old, &new);
        transition->module = module_open_like(spelled, &text, messages);
    }
    if (transition->module) {
        transition->cost = cost_under(transition->module->root);
        list_losses(transition, &old, &new);
        list_gains(transition, &old, &new);
    }
    reading_free(&old);
    reading_free(&new);
    return transition->module != NULL;
}

void transition_free(Transition *transition)
{
    if (transition->module)
        module_free(transition->module);
    VEC_FREE(transition->gone);
    VEC_FREE(transition->rewired);
    VEC_FREE(transition->made);
    VEC_FREE(transition->replaced);
    arena_free(&transition->arena);
    *transition = (Transition){0};
}

Module *printout_open(Span printout, const Module *model)
{
    Buffer text = {0};
    printout_strip(&text, printout);
    return module_open_like(model, &text, NULL);
}

bool printout_shows(Span printout, const Module *spelled)
{
    Reading reading;
    Buffer ignored = {0};
    const bool shows =
        reading_open(&reading, printout, &ignored) && reading_find_twins(&reading, spelled);
    reading_free(&reading);
    buffer_free(&ignored);
    Module *printed = shows ? printout_open(printout, spelled) : NULL;
    if (!printed)
        return false;
    const CheckAnswer values = compare_values_briefly(spelled, printed, CHECK_QUICK, NULL).answer;
    module_free(printed);
    return values != CHECK_DIFFERENT;
}
