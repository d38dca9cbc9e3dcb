#include "core/text/binder.h"

#include "core/base/hash.h"

size_t binder_enter(const Binder *binder, Region *region)
{
    region->is_open = true;
    return binder->hidden.count;
}

void binder_leave(Binder *binder, Region *region, size_t mark)
{
    region->is_open = false;
    while (binder->hidden.count > mark) {
        Value *value = VEC_POP(binder->hidden);
        name_unlink(&region->scope->module->names, value);
        name_link(&region->scope->module->names, value);
    }
}

/* A name means its latest value, until the region that defines that one ends. */
static Value *visible_value(const Name *name)
{
    Value *value = name ? name->live : NULL;
    return value && (value->op ? value->op->block : value_block(value))->region->is_open ? value
                                                                                         : NULL;
}

static Value *find_visible(const Scope *scope, Span text)
{
    Value *value = NULL;
    for (; scope && !value; scope = scope->parent)
        value = visible_value(name_find(scope, text));
    return value;
}

static uint64_t awaited_key(const Name *name, uint32_t member)
{
    return hash_mix(POINTER_KEY(name), member);
}

static void doubt(const Enclosure *where, Value *first)
{
    const Value *end = first->op ? first->op->results + first->op->result_count : first + 1;
    for (Value *value = first; value < end && value->name == first->name; value++)
        value->uses_unsure = true;
    where->region->scope->module->has_irregular_uses = true;
}

/* Uses in an earlier block are ordinary. One in the same block may close a loop of ops, and one
 * in a nested region may sit where a replacement's name means something else. */
static void adopt_early_uses(const Binder *binder, const Enclosure *where, Value *value)
{
    Value *stand_in = map_get(&binder->awaited, awaited_key(value->name, value->member));
    while (stand_in && stand_in->uses && stand_in->uses->user->position >= where->position) {
        Use *use = stand_in->uses;
        const Block *block = use->user->block;
        if (block == where->block || block->region != where->region)
            doubt(where, value);
        where->region->scope->module->has_irregular_uses = true;
        use_unlink(use);
        use->value = value;
        use_link(use, &value->uses);
    }
    /* The same name was used outside this region, and is undefined there. */
    if (stand_in && stand_in->uses)
        doubt(where, stand_in);
}

bool binder_define(Binder *binder, const Enclosure *where, Span text, Value *values, size_t count)
{
    Name *name = name_intern(where->region->scope, text);
    Value *hidden = visible_value(name);
    if (hidden)
        VEC_PUSH(binder->hidden, hidden);
    name->in_source = true;
    for (size_t i = 0; i < count; i++) {
        values[i].name = name;
        values[i].member = (uint32_t)i;
        values[i].grouped = count > 1;
        name_link(&where->region->scope->module->names, &values[i]);
        if (binder->awaited.count)
            adopt_early_uses(binder, where, &values[i]);
    }
    const bool allows_early_uses = where->is_graph || where->block != where->region->first;
    if (hidden || (name->maybe_used_early && allows_early_uses && values->op))
        doubt(where, values);
    if (hidden)
        doubt(where, hidden);
    return !hidden || !values->op;
}

static Value *stand_in_for(Binder *binder, const Scope *scope, Span text, uint32_t member)
{
    Name *name = name_intern(scope, text);
    name->in_source = true;
    MapEntry *entry = map_entry(&binder->awaited, awaited_key(name, member));
    if (!entry->pointer) {
        Value *value = ARENA_NEW(&scope->module->ops, Value, 1);
        *value = (Value){.name = name, .member = member, .grouped = member > 0};
        entry->pointer = value;
        VEC_PUSH(binder->stand_ins, value);
    }
    return entry->pointer;
}

bool binder_use(Binder *binder, const Scope *scope, Span name, uint32_t member, Use *use)
{
    Value *value = find_visible(scope, name);
    if (!value) {
        value = stand_in_for(binder, scope, name, member);
    } else if (member) {
        const Op *op = value->op;
        if (!op || member >= op->results + op->result_count - value ||
            value[member].name != value->name)
            return false;
        value += member;
    }
    use->value = value;
    use_link(use, &value->uses);
    return true;
}

bool binder_knows(const Binder *binder, const Scope *scope, Span name)
{
    const Value *stand_in = map_get(&binder->awaited, awaited_key(name_find(scope, name), 0));
    return find_visible(scope, name) || (stand_in && stand_in->uses);
}

void binder_finish(Binder *binder, bool keep)
{
    for (size_t i = 0; keep && i < binder->stand_ins.count; i++) {
        Value *value = binder->stand_ins.at[i];
        if (!value->uses)
            continue;
        Scope *scope = op_scope(value->uses->user);
        name_link(&scope->module->names, value);
        VEC_PUSH(scope->undefined, value);
    }
    VEC_FREE(binder->hidden);
    VEC_FREE(binder->stand_ins);
    map_free(&binder->awaited);
}
