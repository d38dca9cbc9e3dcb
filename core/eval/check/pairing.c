#include "core/eval/check/pairing.h"

#include <math.h>

#include "core/base/hash.h"

enum { MOST_PRODUCTS = 4 };
enum { LARGEST_REGION = 96, DEEPEST_NEW_TERM = 24, MOST_VISITED = 48, MOST_CANDIDATES = 12 };

/* One that spans many products is no local change. */
static bool is_worth_running(const Subgraph *region, int levels)
{
    int products = 0;
    for (const Member *member = region->members.at;
         member < region->members.at + region->members.count; member++)
        products +=
            !member->is_free && member->term->kind == TERM_FOLD && member->term->operand_count == 2;
    return !region->unknown && products <= MOST_PRODUCTS + levels;
}

Finding pairing_compare(Pairing *pairing, const View *before, const View *after)
{
    if (before == after || pairing->budget <= 0 || pairing->interrupted)
        return before == after ? FOUND_AGREEMENT : FOUND_NOTHING;
    Subgraph region;
    Finding finding = FOUND_NOTHING;
    if (subgraph_find(&region, (const View *[]){before, after}, pairing->levels, LARGEST_REGION,
                      pairing->experiment->catalog) &&
        is_worth_running(&region, pairing->levels)) {
        MapEntry *known = map_entry(&pairing->findings, subgraph_hash(&region));
        if (!known->number) {
            const Trials trials =
                trials_of_region(pairing->experiment, &region, pairing->budget / USUAL_RANGES);
            known->number = 1 + trials.finding;
            pairing->budget -= trials.work;
            pairing->interrupted = trials.stop == STOP_INTERRUPTED;
            pairing->regions_run += trials.finding == FOUND_AGREEMENT;
            pairing->explained = fmax(
                pairing->explained, trials.finding == FOUND_AGREEMENT ? trials.slack.explained : 0);
        }
        finding = (Finding)(known->number - 1);
    }
    subgraph_free(&region);
    pairing->paired += finding == FOUND_AGREEMENT;
    return finding;
}

static void note_term(Pairing *pairing, const Term *term, Held held, Side side)
{
    Standing standing = {.first = held};
    for (size_t i = 0; i < term->operand_count; i++) {
        const Term *operand = term->operands[i]->term;
        Standing *below = &pairing->standings.at[operand->id];
        const Term *support = operand->id >= pairing->old_count ? below->support
                              : operand->varies                 ? operand
                                                                : NULL;
        if (side == SIDE_BEFORE)
            VEC_PUSH(below->users, term->id);
        else if (support && (!standing.support || support->id > standing.support->id))
            standing.support = support;
        if (side == SIDE_AFTER && below->depth >= standing.depth)
            standing.depth = below->depth + 1;
    }
    VEC_PUSH(pairing->standings, standing);
    pairing->old_count += side == SIDE_BEFORE;
}

/* NULL if none agrees. */
static const View *try_candidates(Pairing *pairing, const Held *candidates, size_t count, Held held,
                                  int *tries)
{
    for (size_t i = 0; i < count && *tries < MOST_CANDIDATES; i++) {
        if (candidates[i].shape != held.shape)
            continue;
        ++*tries;
        if (pairing_compare(pairing, candidates[i].view, held.view) == FOUND_AGREEMENT)
            return candidates[i].view;
    }
    return NULL;
}

/* Goes through the old terms that depend on `support`, the nearest first. */
static const View *find_partner(Pairing *pairing, const Term *support, Held held)
{
    uint32_t queue[MOST_VISITED] = {support->id};
    int tries = 0;
    pairing->searches++;
    for (size_t next = 0, count = 1; next < count; next++) {
        const Standing *standing = &pairing->standings.at[queue[next]];
        const View *partner =
            try_candidates(pairing, standing->holders.at, standing->holders.count, held, &tries);
        if (partner)
            return partner;
        for (size_t i = 0; i < standing->users.count && count < MOST_VISITED; i++) {
            Standing *user = &pairing->standings.at[standing->users.at[i]];
            if (user->last_search != pairing->searches)
                queue[count++] = standing->users.at[i];
            user->last_search = pairing->searches;
        }
    }
    return NULL;
}

static void note_holder(Pairing *pairing, Held held)
{
    Standing *standing = &pairing->standings.at[held.view->term->id];
    for (size_t i = 0; i < standing->holders.count; i++)
        if (i == MOST_VISITED || (standing->holders.at[i].view == held.view &&
                                  standing->holders.at[i].shape == held.shape))
            return;
    VEC_PUSH(standing->holders, held);
    if (!held.view->term->varies && held.view->term->operand_count)
        VEC_PUSH(pairing->constants, held);
}

static void see(void *context, Machine *machine, const Value *value, Tensor *tensor)
{
    Pairing *pairing = context;
    if (!tensor->view)
        return;
    const Span shape = {(const char *)tensor->shape.at, tensor->shape.count * sizeof(int64_t)};
    const Held held = {value, tensor->view, hash_span(shape, format_hash(&tensor->format))};
    while (pairing->standings.count < pairing->terms->all.count)
        note_term(pairing, pairing->terms->all.at[pairing->standings.count], held, machine->side);
    MapEntry *bound = map_entry(&pairing->views[machine->side], POINTER_KEY(value));
    bound->pointer = (void *)held.view;
    const Term *term = tensor->view->term;
    const Standing *standing = &pairing->standings.at[term->id];
    if (machine->side == SIDE_BEFORE)
        note_holder(pairing, held);
    if (term->id < pairing->old_count || pairing->budget <= 0 ||
        standing->depth > DEEPEST_NEW_TERM || view_splat(held.view))
        return;
    const View *partner = standing->support
                              ? find_partner(pairing, standing->support, held)
                              : try_candidates(pairing, pairing->constants.at,
                                               pairing->constants.count, held, &(int){0});
    if (partner)
        map_entry(&pairing->terms->stand_ins, POINTER_KEY(held.view))->pointer = bound->pointer =
            (void *)(tensor->view = partner);
    if (pairing->interrupted)
        probe_stop(machine->probe, STOP_INTERRUPTED, "interrupted");
}

Watcher pairing_watcher(Pairing *pairing)
{
    return (Watcher){see, pairing};
}

void pairing_free(Pairing *pairing)
{
    for (size_t i = 0; i < pairing->standings.count; i++) {
        VEC_FREE(pairing->standings.at[i].users);
        VEC_FREE(pairing->standings.at[i].holders);
    }
    VEC_FREE(pairing->standings);
    VEC_FREE(pairing->constants);
    map_free(&pairing->findings);
    for (Side side = 0; side < SIDES; side++)
        map_free(&pairing->views[side]);
}
