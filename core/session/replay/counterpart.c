/* Each op gets hashes of its traits. Sets of traits are tried from the most telling to the least,
 * and the first that singles out an op decides. Attributes other than a permutation play no part,
 * as each tool prints them in its own way. */
#include "core/session/replay/counterpart.h"

#include "core/base/hash.h"
#include "core/ops/op_def.h"
#include "core/text/location.h"

typedef enum Trait {
    LOCAL,    /* its name and permutation, and those of its operands' producers */
    LOCATION, /* 0 if it has none */
    FUNCTION,
    SHAPE,
    UPSTREAM,   /* all that it is computed from */
    DOWNSTREAM, /* all that is computed from it */
    NEAR,       /* the ops next to it */
    AROUND,     /* and those a few further on */
    TRAIT_COUNT,
} Trait;

enum { AROUND_DISTANCE = 4 };

#define WITH(trait) (1U << (trait))
#define HERE (WITH(LOCAL) | WITH(FUNCTION))

static const unsigned tiers[] = {
    HERE | WITH(LOCATION),
    HERE | WITH(UPSTREAM) | WITH(DOWNSTREAM) | WITH(SHAPE),
    HERE | WITH(UPSTREAM) | WITH(DOWNSTREAM),
    HERE | WITH(UPSTREAM),
    HERE | WITH(DOWNSTREAM),
    HERE | WITH(AROUND),
    HERE | WITH(NEAR),
    HERE | WITH(SHAPE),
    HERE,
    WITH(LOCAL) | WITH(UPSTREAM) | WITH(DOWNSTREAM),
    WITH(LOCAL),
};

typedef struct Entry {
    Op *op;
    uint64_t label; /* its name and permutation */
    uint64_t traits[TRAIT_COUNT];
} Entry;

typedef struct Side {
    VEC(Entry) entries;          /* in source order */
    Map places;                  /* an op's index there, or an argument's in its block; from 1 */
    Map groups[COUNT_OF(tiers)]; /* from a key to an OpList; filled when first asked for */
    Arena arena;
} Side;

struct Counterparts {
    Side recorded, actual;
};

static Entry *entry_of(const Side *side, const Op *op)
{
    const MapEntry *place = op ? map_find(&side->places, POINTER_KEY(op)) : NULL;
    return place ? &side->entries.at[place->number - 1] : NULL;
}

static Entry describe(Op *op, Buffer *scratch)
{
    Entry entry = {op, hash_span(op->def ? span_of(op->def->name) : op_name(op), 0), {0}};
    for (int i = 0; op->permutation && i < op->permutation->rank; i++)
        entry.label = hash_mix(entry.label, (uint64_t)op->permutation->axis[i]);
    buffer_truncate(scratch, 0);
    if (location_print_all(scratch, op))
        entry.traits[LOCATION] = hash_span(buffer_span(scratch), 0);
    entry.traits[FUNCTION] = hash_span(op_scope(op)->symbol, 0);
    const Type *type = op->result_count ? op->results[0].type : NULL;
    for (int i = 0; type && i < type->rank; i++)
        entry.traits[SHAPE] = hash_mix(entry.traits[SHAPE], (uint64_t)type->extents[i]);
    entry.traits[NEAR] = entry.label;
    return entry;
}

/* With UPSTREAM, arguments differ by their place; otherwise they are all alike. */
static uint64_t hash_producers(const Side *side, const Entry *entry, Trait trait)
{
    uint64_t hash = entry->label;
    for (size_t i = 0; i < entry->op->operand_count; i++) {
        const Value *value = op_operand(entry->op, i);
        const Entry *producer = entry_of(side, value->op);
        const MapEntry *input =
            trait == UPSTREAM ? map_find(&side->places, POINTER_KEY(value)) : NULL;
        if (producer)
            hash = hash_mix(hash, trait == LOCAL ? producer->label : producer->traits[trait]);
        else
            hash = hash_mix(hash, input ? input->number : 0);
    }
    return hash;
}

static uint64_t hash_users(const Side *side, const Entry *entry, Trait trait)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < entry->op->result_count; i++)
        FOR_EACH_USE (use, &entry->op->results[i]) {
            const Entry *user = entry_of(side, use->user);
            /* A fragment's outputs are used by an op that no walk meets. */
            if (user)
                sum += hash_mix(hash_mix(user->traits[trait], use->user->operand_count),
                                (uint64_t)(use - use->user->operands));
        }
    return hash_mix(entry->label, sum);
}

/* Makes `to` see one op further, both ways, than `from` does. */
static void widen(Side *side, Trait from, Trait to)
{
    uint64_t *wider = memory_zeroed(side->entries.count + 1, sizeof *wider);
    for (size_t i = 0; i < side->entries.count; i++)
        wider[i] = hash_mix(hash_producers(side, &side->entries.at[i], from),
                            hash_users(side, &side->entries.at[i], from));
    for (size_t i = 0; i < side->entries.count; i++)
        side->entries.at[i].traits[to] = wider[i];
    free(wider);
}

static void number_inputs(Side *side, Value *const *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        map_entry(&side->places, POINTER_KEY(values[i]))->number = i + 1;
}

static void survey(Side *side, const Module *module)
{
    Buffer scratch = {0};
    for (size_t i = 0; i < module->scopes.count; i++)
        number_inputs(side, module->scopes.at[i]->undefined.at,
                      module->scopes.at[i]->undefined.count);
    FOR_EACH_OP_UNDER (op, module->root) {
        if (op == block_first(op->block))
            number_inputs(side, op->block->arguments, op->block->argument_count);
        VEC_PUSH(side->entries, describe(op, &scratch));
        map_entry(&side->places, POINTER_KEY(op))->number = side->entries.count;
        Entry *entry = &VEC_LAST(side->entries);
        entry->traits[LOCAL] = hash_producers(side, entry, LOCAL);
        entry->traits[UPSTREAM] = hash_producers(side, entry, UPSTREAM);
    }
    buffer_free(&scratch);
    for (size_t i = side->entries.count; i-- > 0;)
        side->entries.at[i].traits[DOWNSTREAM] = hash_users(side, &side->entries.at[i], DOWNSTREAM);
    widen(side, NEAR, NEAR);
    for (int distance = 2; distance <= AROUND_DISTANCE; distance++)
        widen(side, distance == 2 ? NEAR : AROUND, AROUND);
}

Counterparts *counterparts_create(const Module *recorded, const Module *actual)
{
    Counterparts *counterparts = memory_zeroed(1, sizeof *counterparts);
    survey(&counterparts->recorded, recorded);
    survey(&counterparts->actual, actual);
    return counterparts;
}

static void side_free(Side *side)
{
    for (Map *groups = side->groups; groups < side->groups + COUNT_OF(tiers); groups++) {
        for (size_t i = 0; i < groups->capacity; i++)
            if (groups->entries[i].used)
                VEC_FREE(*(OpList *)groups->entries[i].pointer);
        map_free(groups);
    }
    VEC_FREE(side->entries);
    map_free(&side->places);
    arena_free(&side->arena);
}

void counterparts_free(Counterparts *counterparts)
{
    side_free(&counterparts->recorded);
    side_free(&counterparts->actual);
    free(counterparts);
}

static uint64_t key_of(const Entry *entry, size_t tier)
{
    uint64_t key = 0;
    for (int trait = 0; trait < TRAIT_COUNT; trait++)
        key = tiers[tier] & WITH(trait) ? hash_mix(key, entry->traits[trait]) : key;
    return key;
}

/* In source order; NULL if there are none. */
static const OpList *group_of(Side *side, size_t tier, uint64_t key)
{
    Map *groups = &side->groups[tier];
    for (size_t i = groups->count ? side->entries.count : 0; i < side->entries.count; i++) {
        MapEntry *group = map_entry(groups, key_of(&side->entries.at[i], tier));
        if (!group->pointer)
            group->pointer = ARENA_NEW(&side->arena, OpList, 1);
        VEC_PUSH(*(OpList *)group->pointer, side->entries.at[i].op);
    }
    return map_get(groups, key);
}

static size_t index_in(const OpList *list, const Op *op)
{
    size_t index = 0;
    while (index < list->count && list->at[index] != op)
        index++;
    return index;
}

void counterparts_find(Counterparts *counterparts, const Op *op, OpList *found)
{
    const Entry *entry = entry_of(&counterparts->recorded, op);
    const OpList *rivals = NULL;
    Op *paired = NULL; /* by its place among ops of one location */
    for (size_t tier = 0; entry && tier < COUNT_OF(tiers); tier++) {
        const bool by_location = tiers[tier] & WITH(LOCATION);
        if (by_location && !entry->traits[LOCATION])
            continue;
        const uint64_t key = key_of(entry, tier);
        const OpList *twins = group_of(&counterparts->recorded, tier, key);
        const OpList *candidates = group_of(&counterparts->actual, tier, key);
        /* Twins that are as many on both sides are taken to keep their order. */
        Op *match = twins && candidates && twins->count == candidates->count
                        ? candidates->at[index_in(twins, op)]
                        : NULL;
        if (match && by_location && twins->count > 1) {
            paired = match;
        } else if (match && (!rivals || index_in(rivals, match) < rivals->count)) {
            VEC_PUSH(*found, match);
            return;
        }
        rivals = rivals ? rivals : candidates;
    }
    if (paired)
        VEC_PUSH(*found, paired);
    for (size_t i = 0; !paired && rivals && i < rivals->count; i++)
        VEC_PUSH(*found, rivals->at[i]);
}
