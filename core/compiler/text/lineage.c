/* Ops are paired in rounds, from the surest evidence to the weakest. */
#include "core/compiler/text/lineage.h"

#include "core/base/hash.h"

/* Ops with the same key may be partners; 0 keeps an op out of the round. */
typedef uint64_t (*Key)(const Entry *entry, const Op *op);

static uint64_t key_untouched(const Entry *entry, __attribute__((unused)) const Op *op)
{
    return hash_mix(entry->value, entry->location);
}

static uint64_t key_downstream(const Entry *entry, __attribute__((unused)) const Op *op)
{
    return hash_mix(entry->shape, entry->location);
}

/* A constant that is hoisted or shared loses its location. */
static uint64_t key_relocated(const Entry *entry, __attribute__((unused)) const Op *op)
{
    return entry->value;
}

/* A function's end is the way to the ops above it, if a pass has changed every location. */
static uint64_t key_ending(const Entry *entry, const Op *op)
{
    const bool ends_function = op_parent(op) == op_scope(op)->function && !op_next(op);
    return ends_function && !op->result_count ? entry->shape : 0;
}

/* A pattern gives its ops the location of the one that they replace. */
static uint64_t key_successor(const Entry *entry, const Op *op)
{
    const uint64_t role = op->result_count ? op->result_count : hash_span(op_name(op), 0);
    return entry->location ? hash_mix(hash_mix(entry->location, entry->depth), role) : 0;
}

static void join(Reading *before, const Op *old, Reading *after, const Op *new)
{
    entry_of(before, old)->partner = new;
    entry_of(after, new)->partner = old;
}

static uint64_t key_in_function(Key key, const Reading *reading, const Op *op)
{
    const Entry *entry = entry_of(reading, op);
    const uint64_t own = entry->partner ? 0 : key(entry, op);
    return own ? hash_mix(own, entry->function) : 0;
}

/* Among equals, the first goes with the first, or the last with the last. */
static void pair_by(Key key, bool from_end, Reading *before, Reading *after)
{
    Map waiting = {0}; /* the top of each stack, as an index plus one */
    size_t *below = memory_zeroed(before->ops.count + 1, sizeof *below);
    for (size_t n = 0; n < before->ops.count; n++) {
        const size_t i = from_end ? n : before->ops.count - 1 - n;
        const uint64_t own = key_in_function(key, before, before->ops.at[i]);
        if (own) {
            MapEntry *top = map_entry(&waiting, own);
            below[i] = top->number;
            top->number = i + 1;
        }
    }
    for (size_t n = 0; n < after->ops.count; n++) {
        const Op *op = after->ops.at[from_end ? after->ops.count - 1 - n : n];
        const uint64_t own = key_in_function(key, after, op);
        MapEntry *top = own ? map_find(&waiting, own) : NULL;
        if (top && top->number) {
            join(before, before->ops.at[top->number - 1], after, op);
            top->number = below[top->number - 1];
        }
    }
    free(below);
    map_free(&waiting);
}

/* A new op that is read where one that has gone was read has replaced it, unless its location
 * is that of another that has gone. */
static void pair_by_users(Reading *before, Reading *after)
{
    Map vacated = {0};
    for (size_t n = 0; n < before->ops.count; n++) {
        const Entry *entry = entry_of(before, before->ops.at[n]);
        if (!entry->partner && entry->location)
            map_entry(&vacated, entry->location);
    }
    for (size_t n = after->ops.count; n-- > 0;) {
        const Op *user = after->ops.at[n], *former = entry_of(after, user)->partner;
        if (!former || !op_is_kept(after, before, user) ||
            former->operand_count != user->operand_count)
            continue;
        for (size_t i = 0; i < user->operand_count; i++) {
            const Op *old = op_operand(former, i)->op, *new = op_operand(user, i)->op;
            if (!old || !new || old->result_count != new->result_count)
                continue;
            const Entry *gone = entry_of(before, old), *come = entry_of(after, new);
            if (!gone->partner && !come->partner &&
                (gone->location == come->location || !map_find(&vacated, come->location)))
                join(before, old, after, new);
        }
    }
    map_free(&vacated);
}

void lineage_trace(Reading *before, Reading *after)
{
    pair_by(key_untouched, false, before, after);
    pair_by(key_downstream, true, before, after);
    pair_by(key_relocated, false, before, after);
    pair_by(key_ending, true, before, after);
    pair_by_users(before, after);
    pair_by(key_successor, true, before, after);
}

bool op_is_kept(const Reading *own, const Reading *other, const Op *op)
{
    const Entry *entry = entry_of(own, op);
    return entry->partner && entry_of(other, entry->partner)->shape == entry->shape;
}
