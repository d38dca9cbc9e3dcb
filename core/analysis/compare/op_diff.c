/* Pairs the ops of two versions of a body: first those computed alike from the arguments, then
 * those used alike by paired ops, then those that only look alike. A paired op takes its partner's
 * deep hash, so that what follows a change can still be recognised. */
#include "core/analysis/compare/pair.h"
#include "core/text/printer.h"

typedef struct OpPairing {
    Fingerprints sides[SIDES];
    Map partners; /* from each paired Fingerprint to the other */
} OpPairing;

typedef enum Key { KEY_DEEP, KEY_NEAR, KEY_OWN } Key;

static Fingerprint *partner_of(const OpPairing *pairing, const Fingerprint *print)
{
    return map_get(&pairing->partners, POINTER_KEY(print));
}

static void join(OpPairing *pairing, Fingerprint *before, Fingerprint *after)
{
    map_entry(&pairing->partners, POINTER_KEY(before))->pointer = after;
    map_entry(&pairing->partners, POINTER_KEY(after))->pointer = before;
    after->deep = before->deep;
}

static uint64_t key_of(const Fingerprint *print, Key key)
{
    return key == KEY_DEEP ? print->deep : key == KEY_NEAR ? print->near : print->own;
}

/* Unpaired ops with equal keys pair up in source order. */
static void pair_by_key(OpPairing *pairing, Key key)
{
    const Fingerprints *before = &pairing->sides[SIDE_BEFORE], *after = &pairing->sides[SIDE_AFTER];
    Map first = {0};
    size_t *next = memory_zeroed(before->ops.count + 1, sizeof *next);
    for (size_t i = before->ops.count; i > 0; i--)
        if (!partner_of(pairing, &before->ops.at[i - 1])) {
            MapEntry *entry = map_entry(&first, key_of(&before->ops.at[i - 1], key));
            next[i] = entry->number;
            entry->number = i;
        }
    for (size_t i = 0; i < after->ops.count; i++) {
        Fingerprint *print = &after->ops.at[i];
        /* Of equal constants, only their users tell which is which. */
        if (partner_of(pairing, print) || (key == KEY_DEEP && op_is_literal(print->op)))
            continue;
        print->deep = fingerprints_deep_hash(after, print->op);
        MapEntry *entry = map_find(&first, key_of(print, key));
        if (entry && entry->number) {
            join(pairing, &before->ops.at[entry->number - 1], print);
            entry->number = next[entry->number];
        }
    }
    free(next);
    map_free(&first);
}

static void pair_if_alike(OpPairing *pairing, const Op *before_op, const Op *after_op)
{
    Fingerprint *before = fingerprint_of(&pairing->sides[SIDE_BEFORE], before_op);
    Fingerprint *after = fingerprint_of(&pairing->sides[SIDE_AFTER], after_op);
    if (before && after && before->own == after->own && !partner_of(pairing, before) &&
        !partner_of(pairing, after))
        join(pairing, before, after);
}

static void pair_from_users(OpPairing *pairing, const Pair *pair)
{
    pair_if_alike(pairing, block_last(pair->bodies[SIDE_BEFORE]),
                  block_last(pair->bodies[SIDE_AFTER]));
    const Fingerprints *after = &pairing->sides[SIDE_AFTER];
    for (size_t i = after->ops.count; i-- > 0;) {
        const Op *op = after->ops.at[i].op;
        const Fingerprint *partner = partner_of(pairing, &after->ops.at[i]);
        for (size_t k = 0; partner && k < op->operand_count && k < partner->op->operand_count; k++)
            pair_if_alike(pairing, op_operand(partner->op, k)->op, op_operand(op, k)->op);
    }
}

static bool comes_from_unpaired_op(const OpPairing *pairing, Side side, const Value *value)
{
    const Fingerprint *producer = fingerprint_of(&pairing->sides[side], value->op);
    return producer && !partner_of(pairing, producer);
}

/* An operand whose producer is new on both sides is no news: the producer's lines show it. */
static bool is_unchanged(const OpPairing *pairing, Side side, const Fingerprint *print)
{
    const Fingerprint *partner = partner_of(pairing, print);
    if (!partner || partner->op->operand_count != print->op->operand_count)
        return false;
    for (size_t i = 0; i < print->op->operand_count; i++) {
        const Value *own = op_operand(print->op, i), *other = op_operand(partner->op, i);
        if (fingerprints_value_hash(&pairing->sides[side], own) !=
                fingerprints_value_hash(&pairing->sides[!side], other) &&
            !(comes_from_unpaired_op(pairing, side, own) &&
              comes_from_unpaired_op(pairing, !side, other)))
            return false;
    }
    return true;
}

/* Prints from `*at` up to the next unchanged op, and steps past that. */
static void print_changed(Buffer *out, const OpPairing *pairing, Side side, size_t *at)
{
    const Fingerprints *prints = &pairing->sides[side];
    while (*at < prints->ops.count) {
        const Fingerprint *print = &prints->ops.at[(*at)++];
        if (is_unchanged(pairing, side, print))
            return;
        if (print->op->is_outputs)
            continue;
        buffer_add_text(out, side == SIDE_BEFORE ? "- " : "+ ");
        print_op_line(out, print->op);
        buffer_add_char(out, '\n');
    }
}

void pair_print_diff(Buffer *out, const Pair *pair)
{
    OpPairing pairing = {0};
    for (Side side = 0; side < SIDES; side++)
        pairing.sides[side] = fingerprints_of(pair->bodies[side], NULL);
    pair_by_key(&pairing, KEY_DEEP);
    pair_from_users(&pairing, pair);
    pair_by_key(&pairing, KEY_NEAR);
    pair_by_key(&pairing, KEY_DEEP);
    pair_from_users(&pairing, pair);
    pair_by_key(&pairing, KEY_OWN);
    size_t at[SIDES] = {0};
    while (at[0] < pairing.sides[0].ops.count || at[1] < pairing.sides[1].ops.count)
        for (Side side = 0; side < SIDES; side++)
            print_changed(out, &pairing, side, &at[side]);
    for (Side side = 0; side < SIDES; side++)
        fingerprints_free(&pairing.sides[side]);
    map_free(&pairing.partners);
}
