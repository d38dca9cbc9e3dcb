#include "core/compiler/text/untouched.h"

#include "core/compiler/text/lineage.h"

static bool keeps_name(const Succession *succession, const Value *new, const Value *old)
{
    return spelling_equal(naming_of(&succession->naming, new), spelling_of(old));
}

static const Op *owner_of(const Value *value)
{
    return value->op ? value->op : value_block(value) ? value_block(value)->region->owner : NULL;
}

/* The value that stands in `other` where `value` stands in its owner; NULL if none does. */
static const Value *counterpart(const Value *value, const Op *other)
{
    const Op *owner = owner_of(value);
    if (!owner || !other)
        return NULL;
    if (value->op)
        return owner->result_count == other->result_count ? &other->results[value - owner->results]
                                                          : NULL;
    const Block *own = value_block(value);
    const Block *block =
        owner->region_count == other->region_count ? op_entry(other, own->region->index) : NULL;
    for (const Block *earlier = own->region->first; block && earlier != own;
         earlier = earlier->next)
        block = block->next;
    for (size_t i = 0; block && i < own->argument_count && i < block->argument_count; i++)
        if (own->arguments[i] == value)
            return block->arguments[i];
    return NULL;
}

const Value *spelled_value(const Succession *succession, const Value *old)
{
    const Op *owner = owner_of(old);
    return owner ? counterpart(old, entry_of(succession->before, owner)->twin) : NULL;
}

static bool keeps_operand(const Succession *succession, const Value *new, const Value *old)
{
    const Value *spelled = spelled_value(succession, old);
    return spelled && keeps_name(succession, new, spelled);
}

/* The user's form may order operands otherwise than the tool's, so they are replaced by name, and
 * one name can stand for only one new value. */
static bool can_replace_operands(const Succession *succession, const Op *op, const Op *partner)
{
    Map replacements = {0};
    bool can = op->operand_count == partner->operand_count;
    for (size_t i = 0; can && i < op->operand_count; i++) {
        MapEntry *known = map_entry(&replacements, POINTER_KEY(op_operand(partner, i)));
        can = spelled_value(succession, op_operand(partner, i)) &&
              (!known->pointer || known->pointer == op_operand(op, i));
        known->pointer = op_operand(op, i);
    }
    map_free(&replacements);
    return can;
}

bool keeps_text(const Succession *succession, const Op *op)
{
    const Op *partner = entry_of(succession->after, op)->partner;
    const Op *old = predecessor(succession, op);
    bool keeps = old && op_is_kept(succession->after, succession->before, op) &&
                 entry_of(succession->before, partner)->twin_is_whole &&
                 can_replace_operands(succession, op, partner);
    for (size_t i = 0; keeps && i < op->result_count; i++)
        keeps = i < old->result_count && old->results[i].name
                    ? keeps_name(succession, &op->results[i], &old->results[i])
                    : !op->results[i].uses;
    return keeps;
}

bool keeps_frame(const Succession *succession, const Op *op, const Op *old)
{
    bool keeps = op->region_count == old->region_count && op->generic == old->generic;
    for (size_t i = 0; keeps && i < op->region_count; i++) {
        const Block *block = op_entry(op, i), *former = op_entry(old, i);
        keeps = !block->next && !former->next && block->argument_count == former->argument_count;
        for (size_t k = 0; keeps && k < block->argument_count; k++)
            keeps = keeps_name(succession, block->arguments[k], former->arguments[k]);
    }
    return keeps;
}

/* What is defined inside `outer` goes by its place, as the user's form may not spell it. */
static bool reads_the_same(const Succession *succession, const Op *outer, const Value *new,
                           const Value *old)
{
    const Op *owner = owner_of(new);
    return owner && op_is_within(owner, outer)
               ? counterpart(new, entry_of(succession->after, owner)->partner) == old
               : keeps_operand(succession, new, old);
}

bool is_untouched(const Succession *succession, const Op *op)
{
    const Op *partner = entry_of(succession->after, op)->partner;
    for (size_t i = 0; i < op->operand_count; i++)
        if (!keeps_operand(succession, op_operand(op, i), op_operand(partner, i)))
            return false;
    const Op *new = op_walk_next(op, op), *old = op_walk_next(partner, partner);
    for (; new &&old; new = op_walk_next(new, op), old = op_walk_next(old, partner)) {
        if (new->is_outputs && old->is_outputs)
            continue;
        if (succession->naming.has_clash || entry_of(succession->after, new)->partner != old ||
            entry_of(succession->after, op_parent(new))->partner != op_parent(old) ||
            new->block->region->index != old->block->region->index ||
            !op_is_kept(succession->after, succession->before, new) ||
            new->operand_count != old->operand_count)
            return false;
        for (size_t i = 0; i < new->operand_count; i++)
            if (!reads_the_same(succession, op, op_operand(new, i), op_operand(old, i)))
                return false;
    }
    return !new && !old;
}
