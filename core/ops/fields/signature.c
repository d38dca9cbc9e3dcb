#include "core/ops/fields/signature.h"

#include "core/base/hash.h"
#include "core/text/lexer.h"
#include "core/text/type_reader.h"

typedef enum Listing { LISTING_ANY, LISTING_PLAIN, LISTING_GROUPS, LISTING_FROM } Listing;

typedef struct Reading {
    const Scope *scope;
    const char *origin, *at, *end;
    VEC(TypeSlot) slots;
    Signature signature;
    bool takes_from;
} Reading;

static bool take(Reading *reading, const char *text)
{
    const char *at = skip_trivia(reading->at, reading->end);
    if (!span_starts_with(span_between(at, reading->end), text))
        return false;
    at += strlen(text);
    if (starts_word(text[0]) && continues_word(peek(at, reading->end)))
        return false;
    reading->at = at;
    return true;
}

static bool take_type(Reading *reading)
{
    const char *start = skip_trivia(reading->at, reading->end);
    const char *after = skip_type(start, reading->end);
    if (!after)
        return false;
    const Type *type = type_read(reading->scope, span_between(start, after));
    reading->signature.has_high_rank |= type->rank > MAX_RANK;
    VEC_PUSH(reading->slots,
             (TypeSlot){type, (uint32_t)(start - reading->origin), (uint32_t)(after - start)});
    reading->at = after;
    return true;
}

static bool take_types(Reading *reading)
{
    while (take_type(reading))
        if (!take(reading, ","))
            return true;
    return false;
}

/* After its `(`. */
static bool take_bracketed_types(Reading *reading)
{
    return take(reading, ")") || (take_types(reading) && take(reading, ")"));
}

static bool take_results(Reading *reading)
{
    reading->signature.input_count = (uint32_t)reading->slots.count;
    if (!take(reading, "->") && !take(reading, "to") && !take(reading, "into") &&
        !(reading->takes_from && take(reading, "from")))
        return !reading->signature.functional;
    return take(reading, "(") ? take_bracketed_types(reading) : take_types(reading);
}

/* In a plain list, a bracket starts the type of a value that is a function. */
static bool read_after_colon(Reading *reading, Listing listing)
{
    reading->signature.functional = listing != LISTING_PLAIN && take(reading, "(");
    return (reading->signature.functional ? take_bracketed_types(reading) : take_types(reading)) &&
           take_results(reading);
}

/* ins(%a, %b : A, B) outs(%c : C) ... -> C */
static bool read_groups(Reading *reading)
{
    Span rest = span_between(reading->at, reading->end);
    Span token;
    while (next_token(&rest, &token) && !span_is(token, "->")) {
        Span group;
        if (!span_is_any(token, "ins|outs") || !next_token(&rest, &group))
            continue;
        reading->signature.in_groups = true;
        const char *colon = span_find(group, ":");
        reading->at = colon ? colon + 1 : span_end(group);
        if (colon && !take_bracketed_types(reading))
            return false;
    }
    if (!reading->signature.in_groups)
        return false;
    if (span_is(token, "->"))
        reading->at = token.data;
    return take_results(reading);
}

static Listing listing_of(const Op *op)
{
    if (!op->def || op->generic)
        return LISTING_ANY;
    if (op->def->types == TYPES_INS_OUTS)
        return LISTING_GROUPS;
    if (op->def->types == TYPES_SOURCE)
        return LISTING_FROM;
    return op->def->kind == OP_RETURN ? LISTING_PLAIN : LISTING_ANY;
}

/* It may be a whole op that the reader could not tell from this one. */
static bool stray_text_follows(const Reading *reading)
{
    Span rest = span_between(reading->at, reading->end);
    Span token;
    while (next_token(&rest, &token))
        if (!strchr("({[=", token.data[0]) &&
            !span_is_any(
                token, "loc|cond|do|reducer|attributes|attrs|permutation|dimensions|indexing_maps"))
            return true;
    return false;
}

const char *signature_origin(const Op *op, const Signature *signature)
{
    return op->text + (signature->in_groups ? op->name_at : op->colon + 1);
}

static const Signature *read_signature(const Scope *scope, Span text, Listing listing)
{
    Reading reading = {.scope = scope, .origin = text.data, .at = text.data, .end = span_end(text)};
    reading.takes_from = listing == LISTING_FROM;
    Signature *signature = NULL;
    if (listing == LISTING_GROUPS ? read_groups(&reading) : read_after_colon(&reading, listing)) {
        reading.signature.has_stray_text = stray_text_follows(&reading);
        Arena *tables = &scope->module->tables;
        signature = arena_copy(tables, &reading.signature, sizeof *signature);
        signature->count = (uint32_t)reading.slots.count;
        signature->end = (uint32_t)(reading.at - text.data);
        signature->slots =
            arena_copy(tables, reading.slots.at, signature->count * sizeof(TypeSlot));
    }
    VEC_FREE(reading.slots);
    return signature;
}

const Signature *op_signature(const Op *op)
{
    const Listing listing = listing_of(op);
    const bool in_groups = listing == LISTING_GROUPS;
    if (!in_groups && !op->colon)
        return NULL;
    const Scope *scope = op_scope(op);
    const Span text =
        span_between(op->text + (in_groups ? op->name_at : op->colon + 1), op->text + op->end);
    /* Each input has aliases of its own. */
    const uint64_t key = hash_span(text, (uint64_t)scope->input->index << 2 | listing);
    MapEntry *known = map_entry(&scope->module->signatures, key);
    if (!known->pointer)
        known->pointer = (void *)read_signature(scope, text, listing);
    return known->pointer;
}

static const TypeSlot *slot_at(const Signature *signature, size_t index)
{
    return index < signature->count ? &signature->slots[index] : NULL;
}

const TypeSlot *signature_operand_slot(const Signature *signature, const Op *op, size_t index)
{
    if (signature->functional || signature->in_groups)
        return index < signature->input_count ? &signature->slots[index] : NULL;
    switch (op->def->types) {
    case TYPES_SAME:
        return slot_at(signature, signature->input_count == op->operand_count ? index : 0);
    case TYPES_COMPARE:
        return slot_at(signature, 0);
    case TYPES_OPERANDS:
        return slot_at(signature, index);
    case TYPES_CAST:
        return index && op->def->traits & IMPLIES_INDICES ? NULL : slot_at(signature, index > 0);
    case TYPES_SELECT:
        return slot_at(signature, index ? signature->count - 1 : signature->count - 2);
    case TYPES_CONTRACT:
        return index < 3 ? slot_at(signature, index) : NULL;
    case TYPES_READ:
        return index == 0 ? slot_at(signature, 0) : NULL;
    case TYPES_SOURCE:
        return index == 0 ? slot_at(signature, signature->count - 1) : NULL;
    case TYPES_PACK:
        return index == 0 || index + 1 == op->operand_count ? slot_at(signature, index > 0) : NULL;
    case TYPES_WRITE:
        return index < 2 ? slot_at(signature, index) : NULL;
    default:
        return NULL;
    }
}

const TypeSlot *signature_result_slot(const Signature *signature, const Op *op, size_t index)
{
    if (op->def->types == TYPES_SOURCE && !signature->functional)
        return signature->count > 1 ? slot_at(signature, 0) : NULL;
    if (signature->functional || signature->count > signature->input_count)
        return slot_at(signature, signature->input_count + index);
    if (signature->in_groups)
        return slot_at(signature, signature->count - op->result_count + index);
    if (op->def->types == TYPES_OPERANDS)
        return slot_at(signature, index);
    if (index || op->def->types == TYPES_COMPARE)
        return NULL;
    return slot_at(signature, signature->count - 1);
}
