#include "core/eval/machine/op_identity.h"

#include "core/attr/constant.h"
#include "core/base/hash.h"
#include "core/ops/fields/fields.h"
#include "core/text/alias.h"
#include "core/text/lexer.h"

/* Printers write a larger constant in hex, which has only one spelling. */
enum { LONGEST_DECODED_LITERAL = 4096, MAX_DEPTH = 32 };

/* Printers leave these out, and people and older releases write them. */
static const struct {
    const char *keys, *values;
} defaults[] = {
    {"nan_mode", "PROPAGATE"},
    {"fastmath|overflow|overflowFlags", "none"},
    {"local_bound|has_side_effect|is_stable|indices_are_sorted|unique_indices|nontemporal",
     "false"},
};

Span last_word(Span text)
{
    const char *end = span_end(text);
    while (end > text.data && !is_letter(end[-1]))
        end--;
    const char *start = end;
    while (start > text.data && starts_word(start[-1]))
        start--;
    return span_between(start, end);
}

static bool is_default(Span key, Span value)
{
    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        if (span_is_any(key, defaults[i].keys))
            return span_is_any(last_word(value), defaults[i].values);
    return false;
}

typedef struct Digest {
    const Scope *scope;
    uint64_t in_order;
    uint64_t entries;     /* a sum, over all dictionaries */
    const char *operands; /* where parentheses would only hold all of the operands */
    bool in_types;
} Digest;

static void digest_text(Digest *digest, Span text, int depth);

static uint64_t entry_identity(const Scope *scope, Span key, Span value, int depth)
{
    if (is_default(key, value))
        return 0;
    Digest entry = {.scope = scope, .in_order = hash_span(key, 0)};
    digest_text(&entry, value, depth + 1);
    return hash_mix(entry.in_order, entry.entries);
}

uint64_t attribute_identity(const Scope *scope, Span key, Span value)
{
    return entry_identity(scope, key, value, 0);
}

/* An op's own dictionaries are one, wherever they stand. Those within an attribute have places. */
static void digest_entries(Digest *digest, Span dictionary, int depth)
{
    uint64_t sum = 0;
    Span key, value;
    for (Span rest = group_contents(dictionary); next_entry(&rest, &key, &value);)
        sum += entry_identity(digest->scope, key, value, depth);
    if (depth > 0)
        digest->in_order = hash_mix(digest->in_order, sum);
    else
        digest->entries += sum;
}

/* Braces also hold lists, such as the scales of a quantized type. */
static bool has_entries(Span braces, int depth)
{
    return braces.length && (depth == 0 || span_find(braces, "="));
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

/* Takes locations, defaults and the type that an integer has anyway off `rest`. */
static bool skip_irrelevant(Span token, Span *rest)
{
    if (!span_is_any(token, "loc|:|fastmath|overflow"))
        return false;
    Span ahead = *rest, next = {0};
    next_token(&ahead, &next);
    const bool is_pair = (span_is(token, "loc") && span_starts_with(next, "(")) ||
                         (span_starts_with(next, "<") && is_default(token, next)) ||
                         (span_is(token, ":") && span_is(next, "i64"));
    if (is_pair)
        *rest = ahead;
    return is_pair;
}

/* A value or a label counts by its place in a list, and not by its name. */
static bool digest_name(Digest *digest, Span token, Span *rest, int depth)
{
    if (token.data[0] != '%' && token.data[0] != '^')
        return token.data[0] == ',' && depth == 0;
    Span member;
    if (peek(rest->data, span_end(*rest)) == '#')
        next_token(rest, &member);
    digest->in_order = hash_mix(digest->in_order, token.data[0]);
    /* Without a comma, the next value starts another list. */
    if (span_starts_with(span_trim(*rest), "%"))
        digest->in_order = hash_mix(digest->in_order, ' ');
    return true;
}

static bool digest_resource(Digest *digest, Span token, Span *rest)
{
    Span ahead = *rest, key, blob;
    if (!span_is(token, "dense_resource") || !next_token(&ahead, &key) ||
        !resource_find(digest->scope, span_trim(group_contents(key)), &blob))
        return false;
    digest->in_order = hash_span(blob, digest->in_order);
    *rest = ahead;
    return true;
}

static void digest_text(Digest *digest, Span text, int depth)
{
    for (Span token; next_token(&text, &token);) {
        if (skip_irrelevant(token, &text) || digest_name(digest, token, &text, depth) ||
            digest_real(digest, token, &text) || digest_resource(digest, token, &text))
            continue;
        digest->in_types |= depth == 0 && token.data[0] == ':';
        const Span meaning = alias_resolve(digest->scope, token);
        const Span dictionary = token_as_dictionary(digest->scope, token);
        if (depth >= MAX_DEPTH || token.length == 1 ||
            (meaning.data == token.data && !strchr("({[<", token.data[0]))) {
            digest->in_order = hash_span(token, digest->in_order);
        } else if (has_entries(dictionary, depth)) {
            digest_entries(digest, dictionary, depth);
        } else if (meaning.data != token.data) {
            digest_text(digest, meaning, depth + 1);
        } else {
            /* Printers differ over the parentheses around operands and types. */
            const bool counts = token.data[0] != '(' || depth > 0 ||
                                !(digest->in_types || token.data == digest->operands);
            digest->in_order = counts ? hash_mix(digest->in_order, '[') : digest->in_order;
            digest_text(digest, group_contents(token), depth + counts);
            digest->in_order = counts ? hash_mix(digest->in_order, ']') : digest->in_order;
        }
    }
}

static uint64_t text_identity(const Op *op, Span text)
{
    Digest digest = {op_scope(op), hash_span(op->def ? span_of(op->def->name) : op_name(op), 0),
                     .operands = op->generic || op->def ? text.data : NULL};
    digest_text(&digest, text, 0);
    return hash_mix(digest.in_order, digest.entries);
}

static uint64_t type_identity(const Op *op)
{
    return hash_span(op->results->type->canonical->spelling, text_identity(op, SPAN("")));
}

static uint64_t constant_identity(const Op *op)
{
    const Literal literal = constant_literal(op);
    Elements elements;
    if (literal.form == LITERAL_UNREADABLE)
        return text_identity(op, op_text_after_name(op));
    if (literal.payload.length > LONGEST_DECODED_LITERAL || literal.form == LITERAL_SPARSE ||
        !literal_decode(&literal, &elements))
        return hash_span(literal.payload, type_identity(op));
    const size_t size = elements.element_size, total = elements.count * size;
    const bool is_splat = total && memcmp(elements.bytes, elements.bytes + size, total - size) == 0;
    const uint64_t hash =
        hash_span((Span){(const char *)elements.bytes, is_splat ? size : total}, type_identity(op));
    free(elements.bytes);
    return hash;
}

/* Transposes come in many spellings. */
static uint64_t transpose_identity(const Op *op, const Perm *perm)
{
    Digest digest = {op_scope(op), .in_order = type_identity(op)};
    Span site = {0}, token;
    op_field_site(op, FIELD_PERMUTATION, &site);
    for (Span rest = op_text_after_name(op); next_token(&rest, &token);) {
        const Span dictionary = token_as_dictionary(digest.scope, token);
        Span key, value;
        for (Span entries = dictionary.length ? group_contents(dictionary) : dictionary;
             entries.length && next_entry(&entries, &key, &value);)
            if (value.data != site.data)
                digest.entries += attribute_identity(digest.scope, key, value);
    }
    return hash_span((Span){(const char *)perm->axis, (size_t)perm->rank},
                     hash_mix(digest.in_order, digest.entries));
}

uint64_t op_identity(const Op *op)
{
    if (op_is_literal(op))
        return constant_identity(op);
    if (op->permutation && op->result_count)
        return transpose_identity(op, op->permutation);
    /* The types of a return are those of its operands, however it lists them. */
    const bool is_return = op->is_outputs || op_is_return(op);
    return text_identity(op, is_return ? SPAN("") : op_text_after_name(op));
}

bool op_is_elided(const Op *op)
{
    return op->operand_count == 0 && op->result_count == 1 &&
           (op_is_literal(op) ? constant_literal(op).form == LITERAL_UNREADABLE
                              : span_find(op_text_after_name(op), "__elided__") != NULL);
}
