/* Each member of a group keeps its layout or flips to its other one. A source, which is a value
 * that no transpose made, costs one transpose for each layout that its users need and its producer
 * does not give. That cost is written as a cut. Where a cut cannot express it, a bound from above
 * that is exact when nothing flips stands in, so the labelling is never worse than the present one.
 */
#include "core/analysis/best/descent.h"
#include "core/analysis/best/min_cut.h"
#include "core/base/hash.h"
#include "core/ops/trips/trips.h"

/* A transpose that moves only unit axes becomes a reshape, which costs 1 and so only breaks ties.
 */
enum { COST_PER_BYTE = 1024, COST_PER_TRANSPOSE = 64 };
#define MOST_COUNTED_BYTES 1e12
#define NO_NODE UINT32_MAX

/* The layouts of a source on one side of a use: keys that are equal for equal layouts. */
typedef struct Need {
    uint32_t node; /* NODE_KEPT for an op that is no member */
    uint64_t kept, flipped;
} Need;

typedef VEC(Need) Needs;

/* A value, as a transposition of its source. */
typedef struct View {
    const Value *value;
    Perm perm;
} View;

typedef struct Labelling {
    LayoutGroup *group;
    Assumptions assumptions;
    bool counts_on_absorbing;
    CutGraph graph;
    Map seen;
    /* Of the source at hand. */
    const Value *source;
    bool heeds_unit_axes;
    Needs needs;
    VEC(View) views;
    VEC(uint32_t) sharers; /* for each source in turn, the nodes at it and then NODE_FLIPPED */
} Labelling;

static uint64_t layout_key(const Labelling *labelling, const Perm *perm)
{
    uint64_t key = 0;
    for (int i = 0; i < perm->rank; i++)
        if (labelling->heeds_unit_axes ||
            !type_axis_is_unit(labelling->source->type, perm->axis[i]))
            key = hash_mix(key, perm->axis[i]);
    return key;
}

static Need need_of(const Labelling *labelling, const Member *member, PortRole role,
                    const Perm *perm)
{
    const uint64_t kept = layout_key(labelling, perm);
    if (role == PORT_FIXED)
        return (Need){NODE_KEPT, kept, kept};
    const Perm other = perm_compose(perm, relayout_perm(&member->plan, role));
    const uint64_t flipped = layout_key(labelling, &other);
    const uint32_t node = FIRST_FREE_NODE + (uint32_t)(member - labelling->group->members.at);
    return (Need){flipped == kept ? NODE_KEPT : node, kept, flipped};
}

static bool absorbs(const Labelling *labelling, const Op *op, OpTrait side)
{
    return (op_has(op, side) || (side == ABSORBS_RESULT && op_is_data_constant(op))) &&
           !(labelling->assumptions.in_order && axes_described(op, NULL));
}

/* Follows the source through transposes to its users. Returns whether any of them absorbs. */
static bool collect_needs(Labelling *labelling)
{
    bool any_absorbs = false;
    labelling->needs.count = 0;
    VEC_PUSH(labelling->views,
             (View){labelling->source, perm_identity(labelling->source->type->rank)});
    while (labelling->views.count) {
        const View view = VEC_POP(labelling->views);
        FOR_EACH_USE (use, view.value) {
            const size_t index = (size_t)(use - use->user->operands);
            const Member *member = layout_group_find(labelling->group, use->user);
            const PortRole role = member ? axes_operand_role(use->user, index) : PORT_FIXED;
            Perm perm;
            if (index == 0 && is_known_transpose(use->user, &perm) && perm.rank == view.perm.rank)
                VEC_PUSH(labelling->views,
                         (View){&use->user->results[0], perm_compose(&view.perm, &perm)});
            else if (labelling->assumptions.neighbours_absorb && view.value == labelling->source &&
                     absorbs(labelling, use->user, ABSORBS_OPERANDS))
                any_absorbs = true;
            else if (op_kind(use->user) != OP_EXTENT)
                VEC_PUSH(labelling->needs, need_of(labelling, member, role, &view.perm));
        }
    }
    return any_absorbs;
}

static Need find_supply(Labelling *labelling, bool may_absorb)
{
    const Op *producer = labelling->source->op;
    const Member *member = producer ? layout_group_find(labelling->group, producer) : NULL;
    const Perm identity = perm_identity(labelling->source->type->rank);
    const PortRole role =
        member ? axes_result_role(producer, (size_t)(labelling->source - producer->results))
               : PORT_FIXED;
    const Need supply = need_of(labelling, member, role, &identity);
    if (member || !may_absorb || !absorbs(labelling, producer, ABSORBS_RESULT))
        return supply;
    for (size_t i = 0; i < labelling->needs.count; i++) {
        const Need *need = &labelling->needs.at[i];
        if (need->node != NODE_KEPT && need->flipped != supply.kept)
            return (Need){cut_add_node(&labelling->graph), supply.kept, need->flipped};
    }
    return supply;
}

/* A node that stands for several: one that may flip only if all of them do, or else one that must
 * flip if any of them does. */
static uint32_t gather(CutGraph *graph, uint32_t gathered, uint32_t node, bool needs_all)
{
    if (gathered == NO_NODE || gathered == node)
        return node;
    const uint32_t both = cut_add_node(graph);
    cut_charge(graph, needs_all ? both : gathered, needs_all ? gathered : both, COST_FORBIDDEN);
    cut_charge(graph, needs_all ? both : node, needs_all ? node : both, COST_FORBIDDEN);
    return both;
}

static void charge_layout(Labelling *labelling, const Need *supply, uint64_t layout, int64_t cost)
{
    const bool given_now = layout == supply->kept, given_flipped = layout == supply->flipped;
    if (given_now && given_flipped)
        return;
    CutGraph *graph = &labelling->graph;
    uint32_t all_leave = NO_NODE, any_comes = NO_NODE;
    bool needed_always = false;
    for (size_t i = 0; i < labelling->needs.count; i++) {
        const Need *need = &labelling->needs.at[i];
        needed_always |= need->kept == layout && need->node == NODE_KEPT;
        if (need->kept == layout)
            all_leave = gather(graph, all_leave, need->node, true);
        else if (need->flipped == layout)
            any_comes = gather(graph, any_comes, need->node, false);
    }
    if (given_flipped && all_leave != NO_NODE &&
        (needed_always || labelling->assumptions.counts_on_producers)) {
        cut_charge(graph, NODE_FLIPPED, supply->node, cost);
        return;
    }
    if (all_leave != NO_NODE)
        cut_charge(graph, given_now ? supply->node : NODE_FLIPPED, all_leave, cost);
    if (any_comes != NO_NODE && (given_now || !needed_always))
        cut_charge(graph, any_comes, given_flipped ? supply->node : NODE_KEPT, cost);
}

static bool is_first_need_of(const Labelling *labelling, size_t index, uint64_t layout)
{
    for (size_t i = 0; i < index; i++)
        if (labelling->needs.at[i].kept == layout || labelling->needs.at[i].flipped == layout)
            return false;
    return true;
}

static void charge_layouts(Labelling *labelling, int64_t cost)
{
    const bool user_absorbs = collect_needs(labelling);
    const Need supply =
        find_supply(labelling, !user_absorbs && labelling->assumptions.neighbours_absorb);
    labelling->counts_on_absorbing |=
        user_absorbs || absorbs(labelling, labelling->source->op, ABSORBS_RESULT);
    VEC_PUSH(labelling->sharers, supply.node);
    for (size_t i = 0; i < labelling->needs.count; i++) {
        const Need *need = &labelling->needs.at[i];
        VEC_PUSH(labelling->sharers, need->node);
        if (is_first_need_of(labelling, i, need->kept))
            charge_layout(labelling, &supply, need->kept, cost);
        if (need->flipped != need->kept && is_first_need_of(labelling, i, need->flipped))
            charge_layout(labelling, &supply, need->flipped, cost);
    }
    VEC_PUSH(labelling->sharers, NODE_FLIPPED);
}

static void charge_source_of(Labelling *labelling, const Value *value)
{
    Perm perm;
    while (is_known_transpose(value->op, &perm) && op_operand_type(value->op, 0)->rank == perm.rank)
        value = op_operand(value->op, 0);
    if (value_has_no_layout(value) || map_entry(&labelling->seen, POINTER_KEY(value))->number++)
        return;
    const Block *block = value->op ? value->op->block : value_block(value);
    const double bytes = type_weight(value->type) * (block ? trips_in_function(block).assumed : 1);
    labelling->source = value;
    labelling->heeds_unit_axes = false;
    charge_layouts(labelling, (int64_t)(bytes < MOST_COUNTED_BYTES ? bytes : MOST_COUNTED_BYTES) *
                                      COST_PER_BYTE +
                                  COST_PER_TRANSPOSE);
    for (int axis = 0; axis < value->type->rank; axis++)
        labelling->heeds_unit_axes |= type_axis_is_unit(value->type, axis);
    if (labelling->heeds_unit_axes)
        charge_layouts(labelling, 1);
}

static uint32_t piece_of(Member *members, uint32_t place)
{
    while (members[place].piece != place)
        place = members[place].piece = members[members[place].piece].piece;
    return place;
}

/* Flipped members that meet at a source are of one piece. */
static void find_pieces(const Labelling *labelling)
{
    Member *members = labelling->group->members.at;
    const size_t count = labelling->group->members.count;
    const Member *first = NULL;
    for (size_t i = 0; i < labelling->sharers.count; i++) {
        const uint32_t node = labelling->sharers.at[i], place = node - FIRST_FREE_NODE;
        if (node == NODE_FLIPPED)
            first = NULL;
        else if (node != NODE_KEPT && place < count && members[place].flipped) {
            first = first ? first : &members[place];
            members[piece_of(members, place)].piece = piece_of(members, first->piece);
        }
    }
    for (uint32_t i = 0; i < count; i++)
        members[i].piece = piece_of(members, i);
}

bool layout_group_label(LayoutGroup *group, Assumptions assumptions)
{
    Labelling labelling = {.group = group, .assumptions = assumptions};
    labelling.graph.free_nodes = (uint32_t)group->members.count;
    for (size_t place = 0; place < group->members.count; place++) {
        const Op *op = group->members.at[place].op;
        for (size_t i = 0; i < op->operand_count; i++)
            if (axes_operand_role(op, i) != PORT_FIXED)
                charge_source_of(&labelling, op_operand(op, i));
        for (size_t i = 0; i < op->result_count; i++)
            if (axes_result_role(op, i) != PORT_FIXED)
                charge_source_of(&labelling, &op->results[i]);
    }
    bool *flipped = cut_solve(&labelling.graph);
    for (uint32_t i = 0; i < group->members.count; i++) {
        group->members.at[i].flipped = flipped[FIRST_FREE_NODE + i];
        group->members.at[i].piece = i;
    }
    find_pieces(&labelling);
    free(flipped);
    cut_free(&labelling.graph);
    map_free(&labelling.seen);
    VEC_FREE(labelling.needs);
    VEC_FREE(labelling.views);
    VEC_FREE(labelling.sharers);
    return assumptions.neighbours_absorb && labelling.counts_on_absorbing;
}
