#include "core/eval/machine/op_identity.h"

#include "core/attr/constant.h"
#include "core/base/hash.h"
#include "core/ops/fields.h"
#include "core/rewrite/state_hash.h"
#include "core/text/alias.h"
#include "core/text/lexer.h"

/* Printers write a larger constant in hex, which has only one spelling. */
enum { LONGEST_DECODED_LITERAL = 4096, MAX_DEPTH = 32 };

typedef struct Digest {
    const Scope *scope;
    uint64_t in_order;
    uint64_t entries; /* a sum, over all dictionaries */
} Digest;

static void digest_text(Digest *digest, Span text, int depth);

static void digest_entries(Digest *digest, Span dictionary, int depth)
{
    Span key, value;
    for (Span rest = group_contents(dictionary); next_entry(&rest, &key, &value);) {
        Digest entry = {.scope = digest->scope, .in_order = hash_span(key, 0)};
        digest_text(&entry, value, depth + 1);
        digest->entries += hash_mix(entry.in_order, entry.entries);
    }
}

/* Takes a number with a decimal point, which starts at `token`, off `rest`. */
static bool digest_real(Digest *digest, Span token, Span *rest)
{
    if (!is_digit(token.data[0]))
        return false;
    char *end;
    const double value = strtod(token.data, &end);
    if (end > span_end(*rest) || end < span_end(token) ||
        !span_find(span_between(token.data, end), "."))
        return false;
    digest->in_order = hash_span((Span){(const char *)&value, sizeof value}, digest->in_order);
    *rest = span_between(end, span_end(*rest));
    return true;
}

/* Takes names, locations and the type that an integer has anyway off `rest`. */
static bool skip_irrelevant(Span token, Span *rest)
{
    Span ahead = *rest, next = {0};
    next_token(&ahead, &next);
    const bool is_pair =
        (span_is(token, "loc") && span_starts_with(next, "(")) ||
        (span_is(token, ":") && span_is(next, "i64")) ||
        (token.data[0] == '%' && next.data == span_end(token) && span_starts_with(next, "#"));
    if (is_pair)
        *rest = ahead;
    return is_pair || token.data[0] == '%' || token.data[0] == '^' || token.data[0] == ',';
}

static void digest_text(Digest *digest, Span text, int depth)
{
    for (Span token; next_token(&text, &token);) {
        if (skip_irrelevant(token, &text) || digest_real(digest, token, &text))
            continue;
        const Span meaning = alias_resolve(digest->scope, token);
        const Span dictionary = token_as_dictionary(digest->scope, token);
        if (depth >= MAX_DEPTH || token.length == 1 ||
            (meaning.data == token.data && !strchr("({[<", token.data[0]))) {
            digest->in_order = hash_span(token, digest->in_order);
        } else if (dictionary.length) {
            digest_entries(digest, dictionary, depth);
        } else if (meaning.data != token.data) {
            digest_text(digest, meaning, depth + 1);
        } else {
            const bool counts = token.data[0] != '(' || depth > 0;
            digest->in_order = counts ? hash_mix(digest->in_order, '[') : digest->in_order;
            digest_text(digest, group_contents(token), depth + 1);
            digest->in_order = counts ? hash_mix(digest->in_order, ']') : digest->in_order;
        }
    }
}

static uint64_t constant_identity(const Op *op)
{
    const Literal literal = constant_literal(op);
    Elements elements;
    if ((literal.form != LITERAL_SPLAT && literal.form != LITERAL_LIST &&
         literal.form != LITERAL_HEX) ||
        literal.payload.length > LONGEST_DECODED_LITERAL || !literal_decode(&literal, &elements))
        return literal.form == LITERAL_RESOURCE ? hash_span(literal.payload, op_own_hash(op))
                                                : op_own_hash(op);
    const size_t size = elements.element_size, total = elements.count * size;
    const bool is_splat = total && memcmp(elements.bytes, elements.bytes + size, total - size) == 0;
    const uint64_t hash = hash_span((Span){(const char *)elements.bytes, is_splat ? size : total},
                                    hash_span(op->results->type->canonical->spelling, 0));
    free(elements.bytes);
    return hash_span(span_of(op->def->name), hash);
}

uint64_t op_identity(const Op *op)
{
    const OpKind kind = op_kind(op);
    if (kind == OP_CONSTANT || kind == OP_CONST_SHAPE)
        return constant_identity(op);
    if (kind == OP_TRANSPOSE || op->is_outputs)
        return op_own_hash(op);
    Digest digest = {op_scope(op), hash_span(op->def ? span_of(op->def->name) : op_name(op), 0), 0};
    /* The types of a return are those of its operands, however it lists them. */
    if (kind != OP_RETURN)
        digest_text(&digest, op_text_after_name(op), 0);
    return hash_mix(digest.in_order, digest.entries);
}
