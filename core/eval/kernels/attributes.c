/* The attributes of an op that its description does not name. */
#include "core/base/hash.h"
#include "core/eval/kernels/semantics.h"
#include "core/text/lexer.h"

/* Goes through the entries of an op's dictionaries and the `key = value` of its own syntax. */
typedef struct Attributes {
    const Op *op;
    Span rest, entries, previous;
    Span key, value;
    Span sites[FIELD_COUNT]; /* of the op's fields, as far as they have been looked for */
    size_t site_count;
} Attributes;

static bool next_attribute(Attributes *walk)
{
    for (Span token;; walk->previous = token) {
        if (walk->entries.length && next_entry(&walk->entries, &walk->key, &walk->value))
            return true;
        if (!next_token(&walk->rest, &token))
            return false;
        const Span dictionary = token_as_dictionary(op_scope(walk->op), token);
        walk->entries = dictionary.length ? group_contents(dictionary) : dictionary;
        Span ahead = walk->rest;
        if (token.data[0] == '=' && walk->previous.length && starts_word(walk->previous.data[0]) &&
            next_token(&ahead, &walk->value) && walk->value.data[0] != '{') {
            walk->key = walk->previous;
            return true;
        }
    }
}

/* One with a dot in its name belongs to some other dialect, and leaves the op's values alone. */
static bool is_accounted_for(Attributes *walk)
{
    if (span_find(walk->key, ".") ||
        span_is_any(walk->key, "operandSegmentSizes|operand_segment_sizes") ||
        (walk->op->def && op_def_accounts_for(walk->op->def, walk->key)))
        return true;
    const OpDef *def = walk->op->def;
    for (size_t i = 0; def && i < def->source_count; i++) {
        Span *site = &walk->sites[i];
        if (i == walk->site_count) {
            if (!op_field_site(walk->op, def->sources[i].field, site))
                *site = (Span){0};
            walk->site_count++;
        }
        if (site->data && site->data <= span_end(walk->value) && span_end(*site) > walk->key.data)
            return true;
    }
    return false;
}

bool attributes_are_modelled(const Op *op, const char *modelled)
{
    for (Attributes walk = {op, .rest = op_text_after_name(op)}; next_attribute(&walk);)
        if (!span_is_any(walk.key, modelled) && !is_accounted_for(&walk))
            return false;
    return true;
}

uint64_t attributes_hash(const Op *op)
{
    uint64_t hash = 0;
    for (Attributes walk = {op, .rest = op_text_after_name(op)}; next_attribute(&walk);)
        if (!is_accounted_for(&walk))
            hash += attribute_identity(op_scope(op), walk.key, walk.value);
    /* Custom syntax may give one by its place alone. */
    Attributes bare = {op, .rest = op_text_after_name(op)};
    while (next_token(&bare.rest, &bare.value) && bare.value.data[0] != ':') {
        bare.key = (Span){bare.value.data, 0};
        if (!strchr("%#(,", bare.value.data[0]) &&
            !token_as_dictionary(op_scope(op), bare.value).length && !is_accounted_for(&bare))
            hash = hash_span(bare.value, hash);
    }
    return hash;
}
