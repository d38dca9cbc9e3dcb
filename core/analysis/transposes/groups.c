/* Transposes are first sorted by what is cheap to tell, and each such batch is then split by its
 * members' blockers. */
#include "core/analysis/transposes.h"
#include "core/base/diagnostic.h"
#include "core/base/hash.h"
#include "core/ops/transposing.h"
#include "core/text/location.h"

enum { MOST_HASHED_USERS = 16 };

typedef struct Batch {
    VEC(Op *) ops;
    Cost cost;
    Blockers blockers;
} Batch;

typedef struct Batches {
    VEC(Batch) list;
    Map places; /* from a key to its batch's place, from 1 */
} Batches;

static uint64_t name_hash(const Op *op)
{
    return op ? hash_span(op_name(op), 0) : 0;
}

static uint64_t outward_hash(const Op *op, Cost cost)
{
    Perm perm = {0};
    size_t operand = 0;
    if (!transposing_read(op, &perm, &operand))
        perm.rank = 0;
    uint64_t hash = hash_span((Span){(const char *)perm.axis, (size_t)perm.rank}, name_hash(op));
    hash = hash_span((Span){(const char *)&cost.weight, sizeof cost.weight}, hash);
    const Value *source = operand < op->operand_count ? op_operand(op, operand) : NULL;
    if (source && source->type)
        hash =
            hash_mix(hash_mix(hash, POINTER_KEY(source->type->canonical)), name_hash(source->op));
    size_t seen = 0;
    for (const Use *use = op->result_count ? op->results[0].uses : NULL;
         use && seen++ < MOST_HASHED_USERS; use = use->next)
        hash += name_hash(use->user);
    return hash;
}

static Batch *add_to_batch(Batches *batches, uint64_t key, Op *op, Cost cost)
{
    MapEntry *place = map_entry(&batches->places, key);
    if (!place->number) {
        VEC_PUSH(batches->list, (Batch){0});
        place->number = batches->list.count;
    }
    Batch *batch = &batches->list.at[place->number - 1];
    VEC_PUSH(batch->ops, op);
    batch->cost = cost_sum(batch->cost, cost);
    return batch;
}

static void batches_free(Batches *batches)
{
    for (size_t i = 0; i < batches->list.count; i++)
        VEC_FREE(batches->list.at[i].ops);
    VEC_FREE(batches->list);
    map_free(&batches->places);
}

static Batches batches_of(const Module *module)
{
    Batches batches = {0};
    FOR_EACH_OP_UNDER (op, module->root)
        if (op_counts_as_transpose(op)) {
            const Cost cost = cost_of_op(op);
            add_to_batch(&batches, outward_hash(op, cost), op, cost);
        }
    return batches;
}

static int costlier_first(Cost a, const Op *first_of_a, Cost b, const Op *first_of_b)
{
    const int order = cost_compare(b, a);
    if (order || first_of_a->position == first_of_b->position)
        return order ? order
                     : (first_of_a->id > first_of_b->id) - (first_of_a->id < first_of_b->id);
    return first_of_a->position < first_of_b->position ? -1 : 1;
}

static int compare_batches(const void *first, const void *second)
{
    const Batch *a = first, *b = second;
    return costlier_first(a->cost, a->ops.at[0], b->cost, b->ops.at[0]);
}

static int compare_groups(const void *first, const void *second)
{
    const TransposeGroup *a = first, *b = second;
    return costlier_first(a->cost, a->members[0], b->cost, b->members[0]);
}

/* False, with nothing added, if it is interrupted. */
static bool split(TransposeGroups *found, const Batch *batch, const RewriteOptions *options,
                  const Progress *progress)
{
    Batches parts = {0};
    Map shared = {0};
    bool goes_on = true;
    for (size_t i = 0; i < batch->ops.count && goes_on; i++) {
        Op *op = batch->ops.at[i];
        const Blockers blockers = blockers_find(op, options, &shared, &found->arena);
        Batch *part = add_to_batch(&parts, blockers_hash(&blockers), op, cost_of_op(op));
        if (part->ops.count == 1)
            part->blockers = blockers;
        goes_on = progress_continues(progress, "finding blockers", 0, 0);
    }
    for (size_t i = 0; goes_on && i < parts.list.count; i++) {
        const Batch *part = &parts.list.at[i];
        Op **members = (Op **)arena_copy(&found->arena, (const void *)part->ops.at,
                                         part->ops.count * sizeof(Op *));
        VEC_PUSH(found->groups,
                 (TransposeGroup){members, part->ops.count, part->cost, part->blockers, ""});
    }
    batches_free(&parts);
    map_free(&shared);
    return goes_on;
}

static int compare_places(const void *first, const void *second)
{
    const TransposeGroup *a = first, *b = second;
    return costlier_first((Cost){0}, a->members[0], (Cost){0}, b->members[0]);
}

/* Without a `loc` it is a line of the module's own text, and those are counted in one pass. */
static void locate_and_sort(TransposeGroups *found, const Module *module)
{
    if (!found->groups.count)
        return;
    qsort(found->groups.at, found->groups.count, sizeof(TransposeGroup), compare_places);
    Locator locator = {.path = module->path, .text = module->source};
    Buffer text = {0};
    for (size_t i = 0; i < found->groups.count; i++) {
        const Op *op = found->groups.at[i].members[0];
        buffer_truncate(&text, 0);
        if (!location_print_short(&text, op))
            buffer_printf(&text, "%sline %zu", op->is_new ? "near " : "",
                          locator_line(&locator, op->position));
        found->groups.at[i].location = arena_span(&found->arena, buffer_span(&text)).data;
    }
    buffer_free(&text);
    qsort(found->groups.at, found->groups.count, sizeof(TransposeGroup), compare_groups);
}

TransposeGroups transpose_groups_find(const Module *module, const RewriteOptions *options,
                                      size_t limit, const Progress *progress)
{
    TransposeGroups found = {0};
    Batches batches = batches_of(module);
    if (batches.list.count)
        qsort(batches.list.at, batches.list.count, sizeof(Batch), compare_batches);
    for (size_t i = 0, seen = 0; i < batches.list.count; seen += batches.list.at[i++].ops.count)
        if (seen >= limit || !split(&found, &batches.list.at[i], options, progress)) {
            found.rest = cost_sum(found.rest, batches.list.at[i].cost);
            limit = 0;
        }
    locate_and_sort(&found, module);
    batches_free(&batches);
    return found;
}

static bool has_member(const TransposeGroup *group, const Op *op)
{
    for (size_t i = 0; i < group->count; i++)
        if (group->members[i] == op)
            return true;
    return false;
}

TransposeGroups transpose_group_of(Op *transpose, const RewriteOptions *options,
                                   const Progress *progress)
{
    TransposeGroups found = {0};
    Batches batches = batches_of(op_scope(transpose)->module);
    const MapEntry *place =
        map_find(&batches.places, outward_hash(transpose, cost_of_op(transpose)));
    if (place && batches.list.count)
        split(&found, &batches.list.at[place->number - 1], options, progress);
    size_t kept = 0;
    for (size_t i = 0; i < found.groups.count; i++)
        if (has_member(&found.groups.at[i], transpose))
            found.groups.at[kept++] = found.groups.at[i];
    found.groups.count = kept;
    batches_free(&batches);
    return found;
}

void transpose_groups_free(TransposeGroups *groups)
{
    VEC_FREE(groups->groups);
    arena_free(&groups->arena);
    *groups = (TransposeGroups){0};
}
