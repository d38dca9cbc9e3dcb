/* A slot is an op's offset in the source, and holds that op and those that steps put before it.
 * Two Fenwick trees count the live ops and transposes up to any slot. */
#include "tui/screen/state/positions.h"

#include "core/ops/transposing.h"
#include "tui/screen/state/cursor.h"

enum { COUNTED_OP = 1, COUNTED_TRANSPOSE = 2 };

void positions_free(Positions *positions)
{
    VEC_FREE(positions->offsets);
    VEC_FREE(positions->counted);
    free(positions->trees);
    *positions = (Positions){0};
}

static size_t slot_of(const Positions *positions, const Op *op)
{
    size_t low = 0;
    for (size_t high = op->is_outputs ? 0 : positions->offsets.count; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        *(positions->offsets.at[middle] <= op->position ? &low : &high) = middle;
    }
    return op->is_outputs && positions->offsets.count ? positions->offsets.count - 1 : low;
}

static SlotCounts counts_before(const Positions *positions, size_t slot)
{
    SlotCounts sum = {0};
    for (; slot; slot &= slot - 1) {
        sum.ops += positions->trees[slot].ops;
        sum.transposes += positions->trees[slot].transposes;
    }
    return sum;
}

static void recount(Positions *positions, const Op *op)
{
    while (positions->counted.count <= op->id)
        VEC_PUSH(positions->counted, 0);
    const int was = positions->counted.at[op->id];
    const int is = op->erased || op->is_outputs ? 0
                   : op_counts_as_transpose(op) ? COUNTED_OP | COUNTED_TRANSPOSE
                                                : COUNTED_OP;
    positions->counted.at[op->id] = (uint8_t)is;
    for (size_t at = slot_of(positions, op) + 1; is != was && at <= positions->offsets.count;
         at += at & -at) {
        positions->trees[at].ops += (is & COUNTED_OP) - (was & COUNTED_OP);
        positions->trees[at].transposes += is / COUNTED_TRANSPOSE - was / COUNTED_TRANSPOSE;
    }
}

static void rebuild(Positions *positions, const Module *module)
{
    positions_free(positions);
    FOR_EACH_OP_UNDER (op, module->root)
        if (!positions->offsets.count || op->position > VEC_LAST(positions->offsets))
            VEC_PUSH(positions->offsets, op->position);
    positions->trees = memory_zeroed(positions->offsets.count + 1, sizeof *positions->trees);
    FOR_EACH_OP_UNDER (op, module->root)
        recount(positions, op);
}

static void take_in_steps_between(Positions *positions, const Step *a, const Step *b)
{
    while (a != b) {
        const Step **deeper = a->depth > b->depth ? &a : &b;
        const Change *change = &(*deeper)->change;
        for (size_t i = 0; i < change->count; i++)
            recount(positions, change->edits[i].op);
        *deeper = (*deeper)->parent;
    }
}

static const Positions *update(Screen *screen)
{
    Positions *positions = &screen->positions;
    const Step *step = screen->session->history.current;
    const bool same_module = positions->step && positions->step->module == step->module;
    if (same_module)
        take_in_steps_between(positions, positions->step, step);
    /* A rule file can make transposes of ops without a step. */
    if (!same_module ||
        counts_before(positions, positions->offsets.count).transposes != step->cost.transposes)
        rebuild(positions, step->module);
    positions->step = step;
    return positions;
}

int64_t position_of(Screen *screen, const Op *op)
{
    const Positions *positions = update(screen);
    const size_t slot = slot_of(positions, op);
    int64_t position = counts_before(positions, slot).ops;
    for (; op && slot_of(positions, op) == slot; op = op_beside(screen, op, -1))
        position += !op->is_outputs;
    return position;
}

typedef struct SlotRange {
    size_t first, count;
} SlotRange;

static SlotRange slots_of_function(const Positions *positions, const Scope *scope)
{
    if (!scope->function)
        return (SlotRange){0, positions->offsets.count};
    const Op *last = scope->function;
    for (const Block *block = scope->body->first; block; block = block->next)
        last = block_last(block) ? block_last(block) : last;
    const size_t first = slot_of(positions, scope->function);
    return (SlotRange){first, slot_of(positions, last) + 1 - first};
}

static size_t first_slot_of_part(SlotRange range, int part, int parts)
{
    return range.first + range.count * (size_t)part / (size_t)parts;
}

int positions_spread(Screen *screen, int most, int *transposes, int *here)
{
    const Positions *positions = update(screen);
    const SlotRange range = slots_of_function(positions, op_scope(screen->cursor));
    const int parts = range.count < (size_t)most ? (int)range.count : most;
    const size_t cursor = slot_of(positions, screen->cursor);
    for (int part = 0; part < parts; part++) {
        const size_t from = first_slot_of_part(range, part, parts);
        transposes[part] =
            counts_before(positions, first_slot_of_part(range, part + 1, parts)).transposes -
            counts_before(positions, from).transposes;
        *here = from <= cursor ? part : *here;
    }
    return parts;
}

Op *positions_first_in(Screen *screen, int part, int parts)
{
    const Positions *positions = update(screen);
    const Scope *scope = op_scope(screen->cursor);
    const size_t slot = first_slot_of_part(slots_of_function(positions, scope), part, parts);
    FOR_EACH_OP_UNDER (op, scope->function ? scope->function : scope->module->root)
        if (slot_of(positions, op) >= slot)
            return op;
    return screen->cursor;
}
