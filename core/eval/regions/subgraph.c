/* A term's operands have lower ids than it has. So when terms are taken by falling id, all that
 * reads a term has been seen by the time it is taken, and it is known which sides depend on it. */
#include "core/eval/regions/subgraph.h"

#include "core/base/hash.h"

enum { BOTH_SIDES = 3, LARGEST_CONSTANT_KEPT = 4096 };

typedef struct Visit {
    const Term *term;
    unsigned sides;
    int level; /* below the first common term */
} Visit;

typedef VEC(Visit) Heap;

static void heap_push(Heap *heap, Visit visit)
{
    VEC_PUSH(*heap, visit);
    size_t at = heap->count - 1;
    for (; at > 0 && heap->at[(at - 1) / 2].term->id < visit.term->id; at = (at - 1) / 2)
        heap->at[at] = heap->at[(at - 1) / 2];
    heap->at[at] = visit;
}

static Visit heap_pop(Heap *heap)
{
    const Visit top = heap->at[0], last = VEC_POP(*heap);
    size_t at = 0;
    for (size_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        child += child + 1 < heap->count && heap->at[child + 1].term->id > heap->at[child].term->id;
        if (heap->at[child].term->id <= last.term->id)
            break;
        heap->at[at] = heap->at[child];
    }
    heap->at[at] = last;
    return top;
}

static Visit next_visit(Heap *heap)
{
    Visit visit = heap_pop(heap);
    while (heap->count && heap->at[0].term == visit.term) {
        const Visit again = heap_pop(heap);
        visit.sides |= again.sides;
        visit.level = again.level < visit.level ? again.level : visit.level;
    }
    return visit;
}

size_t subgraph_place(const Subgraph *region, const Term *term)
{
    return map_find(&region->places, term->id)->number;
}

static void note_uses(Subgraph *region, size_t user)
{
    const Term *term = region->members.at[user].term;
    for (size_t i = 0; i < term->operand_count; i++)
        region->members.at[subgraph_place(region, term->operands[i]->term)].last_user = user;
    if (term->kind != TERM_FOLD || term->operand_count != 2)
        return;
    const Term *left = term->operands[0]->term, *right = term->operands[1]->term;
    const bool weighs_left =
        left->kind == TERM_INPUT && (right->kind != TERM_INPUT || left->size > right->size);
    region->members.at[subgraph_place(region, weighs_left ? left : right)].summed = term->inner;
}

static void put_in_order(Subgraph *region)
{
    Member *members = region->members.at;
    for (size_t low = 0, high = region->members.count - 1; low < high; low++, high--) {
        const Member kept = members[low];
        members[low] = members[high];
        members[high] = kept;
    }
    for (size_t i = 0; i < region->members.count; i++) {
        const Term *term = members[i].term;
        map_entry(&region->places, term->id)->number = i;
        region->work +=
            (double)term->size *
            (20 + (term->kind == TERM_FOLD && !members[i].is_free ? (double)term->inner / 4 : 0));
        if (!members[i].is_free)
            note_uses(region, i);
    }
    for (Side side = 0; side < SIDES; side++)
        members[subgraph_place(region, region->tops[side]->term)].last_user = SIZE_MAX;
}

bool subgraph_find(Subgraph *region, const View *const tops[SIDES], int levels, size_t limit,
                   Catalog *catalog)
{
    *region = (Subgraph){.tops = {tops[SIDE_BEFORE], tops[SIDE_AFTER]}};
    Heap heap = {0};
    for (Side side = 0; side < SIDES; side++)
        heap_push(&heap, (Visit){tops[side]->term, 1U << side, 0});
    while (heap.count && region->members.count < limit) {
        const Visit visit = next_visit(&heap);
        const Term *term = visit.term;
        const bool is_common = visit.sides == BOTH_SIDES;
        const bool is_unknown = term->kind == TERM_OPAQUE &&
                                (op_is_elided(term->op) || !catalog_kernel(catalog, term->op).run);
        const bool is_free =
            term->kind == TERM_INPUT || is_unknown ||
            (is_common && visit.level >= levels &&
             (term->varies || (term->kind == TERM_DATA && term->size > LARGEST_CONSTANT_KEPT)));
        region->unknown = is_unknown && !is_common ? term->op : region->unknown;
        VEC_PUSH(region->members, (Member){term, .is_free = is_free, .is_common = is_common});
        for (size_t i = 0; !is_free && i < term->operand_count; i++)
            heap_push(&heap, (Visit){term->operands[i]->term, visit.sides,
                                     is_common ? visit.level + 1 : 0});
    }
    const bool is_whole = heap.count == 0;
    VEC_FREE(heap);
    if (is_whole)
        put_in_order(region);
    return is_whole;
}

static uint64_t mix_view(uint64_t hash, const Subgraph *region, const View *view)
{
    hash = hash_mix(hash_mix(hash, subgraph_place(region, view->term)), view->offset);
    return hash_span((Span){(const char *)view->digits, view->count * sizeof(Digit)}, hash);
}

uint64_t subgraph_hash(const Subgraph *region)
{
    uint64_t hash =
        mix_view(mix_view(0, region, region->tops[SIDE_BEFORE]), region, region->tops[SIDE_AFTER]);
    for (size_t i = 0; i < region->members.count; i++) {
        const Member *member = &region->members.at[i];
        const Term *term = member->term;
        hash = hash_mix(hash, member->is_free ? hash_mix(format_hash(&term->format), term->size)
                                              : term->own_hash);
        for (size_t k = 0; !member->is_free && k < term->operand_count; k++)
            hash = mix_view(hash, region, term->operands[k]);
    }
    return hash;
}

void subgraph_free(Subgraph *region)
{
    VEC_FREE(region->members);
    map_free(&region->places);
}
