#include "core/ops/annotations.h"

#include <strings.h>

#include "core/attr/sharding.h"
#include "core/ops/forms.h"
#include "core/text/alias.h"
#include "core/text/lexer.h"

/* Attributes of the ops' own definitions that no field reads. */
#define INHERENT_KEYS                                                                              \
    "operandSegmentSizes|operand_segment_sizes|"                                                   \
    "linalg.memoized_indexing_maps"
/* They describe the results alone. */
#define RESULT_KEYS SHARDING_KEYS "|result_layout|xla_shape|_output_shapes"

static const Type *port_type(const Op *op, size_t port)
{
    return port < op->operand_count ? op_operand_type(op, port)
                                    : op->results[port - op->operand_count].type;
}

/* Bit r: an operand or a result has rank r, which is enough to be reordered. */
static uint64_t ranks_of(const Op *op)
{
    uint64_t ranks = 0;
    for (size_t i = 0; i < op->operand_count + op->result_count; i++) {
        const Type *type = port_type(op, i);
        if (type && type->rank > 1 && type->rank < MAX_RANK)
            ranks |= 1ULL << type->rank;
    }
    return ranks;
}

static bool is_rank(uint64_t ranks, int64_t count)
{
    return count < MAX_RANK && ranks >> count & 1;
}

/* One entry or pair for each axis, or numbers that could all be axes. */
static bool list_may_name_axes(Span items, uint64_t ranks)
{
    int64_t count = 0;
    bool all_axes = true;
    for (Span item; next_item(&items, &item); count++) {
        Span number;
        int64_t axis;
        all_axes &= span_split(&item, ':', &number) && span_to_int(span_trim(number), &axis) &&
                    axis > -MAX_RANK && axis < MAX_RANK && ranks >> (axis < 0 ? -axis : axis + 1);
    }
    return count &&
           (all_axes || is_rank(ranks, count) || (count % 2 == 0 && is_rank(ranks, count / 2)));
}

static bool speaks_of_axes(Span key)
{
    static const char *const words[] = {"axis",  "axes",  "dim",  "layout",
                                        "shard", "shape", "perm", "format"};
    for (size_t at = 0; at < key.length; at++) {
        const bool starts = !at || !is_letter(key.data[at - 1]) || key.data[at] < 'a';
        for (size_t i = 0; starts && i < COUNT_OF(words); i++)
            if (key.length - at >= strlen(words[i]) &&
                !strncasecmp(key.data + at, words[i], strlen(words[i])))
                return true;
    }
    return false;
}

static bool value_may_name_axes(const Scope *scope, Span text, uint64_t ranks, int depth)
{
    enum { DEEPEST = 8 };
    Span previous = {0};
    for (Span token; next_token(&text, &token); previous = token) {
        const char first = token.data[0];
        Span inside = strchr("[{<(", first) ? group_contents(token) : SPAN("");
        if (span_is(token, "affine_map") || (first == '=' && speaks_of_axes(previous)))
            return true;
        if (span_is(previous, "array") && span_split(&inside, ':', &previous) &&
            list_may_name_axes(inside, ranks))
            return true;
        if (first == '[' && list_may_name_axes(inside, ranks))
            return true;
        if (first == '#' && alias_resolve(scope, token).data != token.data)
            inside = alias_resolve(scope, token);
        Ints splat;
        if (span_is(token, "dense") &&
            ints_read(scope, span_between(token.data, span_end(text)), &splat) &&
            is_rank(ranks, splat.count))
            return true;
        if (inside.length &&
            (depth == DEEPEST || value_may_name_axes(scope, inside, ranks, depth + 1)))
            return true;
    }
    return false;
}

static bool is_field(const Op *op, Span value)
{
    for (size_t i = 0; op->def && i < op->def->source_count; i++) {
        Span site;
        if (op_field_site(op, op->def->sources[i].field, &site) && span_holds(value, site))
            return true;
    }
    return false;
}

static bool sharding_can_move(const Op *op, Span sharding)
{
    Perm *perms = memory_zeroed(op->result_count, sizeof *perms);
    for (size_t i = 0; i < op->result_count; i++)
        perms[i] = perm_identity(op->results[i].type ? op->results[i].type->rank : 0);
    Buffer text = {0};
    const bool readable = sharding_print_permuted(&text, sharding, perms, op->result_count);
    buffer_free(&text);
    free(perms);
    return readable;
}

static bool is_stuck(const Op *op, Restating restating, Span key, Span value)
{
    if (!value.length || span_is_any(key, INHERENT_KEYS) ||
        (restating == RESTATE_OPERANDS && span_is_any(key, RESULT_KEYS)))
        return false;
    if (span_is_any(key, SHARDING_KEYS))
        return restating == RESTATE_IN_PARTS ||
               (op->result_count && !sharding_can_move(op, alias_resolve(op_scope(op), value)));
    return (speaks_of_axes(key) || value_may_name_axes(op_scope(op), value, ranks_of(op), 0)) &&
           !(op->def && op_def_accounts_for(op->def, key)) && !is_field(op, value);
}

static bool find_stuck(const Op *op, Restating restating, Span *key)
{
    Span rest = op_text_after_name(op);
    if (!memchr(rest.data, '{', rest.length) && !memchr(rest.data, '#', rest.length))
        return false;
    Span previous = {0};
    for (Span token; next_token(&rest, &token); previous = token) {
        /* Properties are the op's own, and so is what follows a keyword. */
        if (token.data[0] == '<' || span_is(previous, "="))
            continue;
        const Span dictionary = token_as_dictionary(op_scope(op), token);
        Span value;
        for (Span entries = dictionary.length ? group_contents(dictionary) : dictionary;
             next_entry(&entries, key, &value);)
            if (is_stuck(op, restating, *key, value))
                return true;
    }
    return false;
}

bool op_has_stuck_annotation(const Op *op, Restating restating, Span *key)
{
    Form *form = form_of(op);
    if (form && form->free_restatings >> restating & 1)
        return false;
    const bool stuck = find_stuck(op, restating, key);
    if (form && !stuck)
        form->free_restatings |= (uint8_t)(1U << restating);
    return stuck;
}
