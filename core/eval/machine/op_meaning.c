/* What an op stands for beyond its own text: its regions, its symbols and its effects. */
#include "core/attr/constant.h"
#include "core/base/hash.h"
#include "core/eval/machine/op_identity.h"
#include "core/ops/fields/fields.h"
#include "core/text/lexer.h"

enum { MAX_SYMBOL_DEPTH = 200 };

void identities_free(Identities *identities)
{
    map_free(&identities->ops);
    map_free(&identities->definitions);
    map_free(&identities->symbols);
}

/* Takes the next `@name` off `rest`, at any depth of brackets. */
static bool next_symbol(Span *rest, Span *symbol)
{
    const char *end = span_end(*rest),
               *at = rest->length ? memchr(rest->data, '@', rest->length) : NULL;
    const char *after = at ? skip_sigil_name(at, end) : NULL;
    if (!after)
        return false;
    *symbol = unquoted(span_between(at + 1, after));
    *rest = span_between(after, end);
    return true;
}

bool op_defined_symbol(const Op *op, Span *symbol)
{
    Span text = op_text_after_name(op);
    if (op->operand_count || op->result_count || op_scope(op)->function)
        return false;
    if (!op->generic || !op_attribute(op, "sym_name", symbol))
        return next_symbol(&text, symbol);
    *symbol = unquoted(*symbol);
    return true;
}

static const Op *find_in_block(Identities *identities, const Block *block, Span symbol)
{
    if (!map_find(&identities->symbols, POINTER_KEY(block))) {
        map_entry(&identities->symbols, POINTER_KEY(block));
        Span name;
        FOR_EACH_OP (op, block)
            if (op_defined_symbol(op, &name))
                map_entry(&identities->symbols, hash_span(name, POINTER_KEY(block)))->pointer = op;
    }
    return map_get(&identities->symbols, hash_span(symbol, POINTER_KEY(block)));
}

static const Op *find_definition(Identities *identities, const Op *op, Span symbol)
{
    const Op *definition = NULL;
    for (; !definition && op && op->block; op = op_parent(op))
        if (!op_scope(op)->function)
            definition = find_in_block(identities, op->block, symbol);
    return definition;
}

const Op *op_symbol_definition(Identities *identities, const Op *op)
{
    Span text = op_text_after_name(op), symbol;
    return next_symbol(&text, &symbol) ? find_definition(identities, op, symbol) : NULL;
}

typedef struct Closure {
    Identities *identities;
    uint64_t hash;
    Map numbers; /* of the values and labels that it defines, from 1 */
    ValueList *reads;
    int depth;
} Closure;

static uint64_t closure_at_depth(Identities *identities, const Op *op, ValueList *reads, int depth);

static uint64_t definition_meaning(Identities *identities, const Op *definition, int depth);

/* No op names them, and any of them may set any global beside them. */
static uint64_t initializers_meaning(Identities *identities, const Block *block, int depth)
{
    const MapEntry *known = map_find(&identities->definitions, POINTER_KEY(block));
    if (known)
        return known->number;
    map_entry(&identities->definitions, POINTER_KEY(block));
    uint64_t hash = 0;
    FOR_EACH_OP (op, block)
        if (span_ends_with(op_name(op), "initializer"))
            hash = hash_mix(hash, definition_meaning(identities, op, depth));
    return map_entry(&identities->definitions, POINTER_KEY(block))->number = hash;
}

/* One that names itself, through others or not, counts there by its name alone. One that is too
 * deep to follow is like no other. */
static uint64_t definition_meaning(Identities *identities, const Op *definition, int depth)
{
    const MapEntry *known = map_find(&identities->definitions, POINTER_KEY(definition));
    if (known || depth > MAX_SYMBOL_DEPTH)
        return known ? known->number : POINTER_KEY(definition);
    map_entry(&identities->definitions, POINTER_KEY(definition));
    ValueList reads = {0};
    uint64_t hash = closure_at_depth(identities, definition, &reads, depth + 1);
    VEC_FREE(reads);
    if (span_ends_with(op_name(definition), "global"))
        hash = hash_mix(hash, initializers_meaning(identities, definition->block, depth));
    return map_entry(&identities->definitions, POINTER_KEY(definition))->number = hash;
}

static uint64_t meaning_at_depth(Identities *identities, const Op *op, int depth)
{
    const MapEntry *known = map_find(&identities->ops, POINTER_KEY(op));
    if (known)
        return known->number;
    /* A function is its body; printers differ over how they write the rest. */
    if (span_ends_with(op_name(op), "func") && op->result_count == 0)
        return hash_span(op_name(op), 0);
    uint64_t hash = op_identity(op);
    Span text = op->is_outputs ? SPAN("") : op_text_after_name(op), symbol;
    while (next_symbol(&text, &symbol)) {
        const Op *definition = find_definition(identities, op, symbol);
        if (definition && definition != op)
            hash = hash_mix(hash, definition_meaning(identities, definition, depth));
    }
    return map_entry(&identities->ops, POINTER_KEY(op))->number = hash;
}

uint64_t op_meaning(Identities *identities, const Op *op)
{
    return meaning_at_depth(identities, op, 0);
}

uint64_t op_definition_meaning(Identities *identities, const Op *definition)
{
    return definition_meaning(identities, definition, 0);
}

static void number(Closure *closure, uint64_t key)
{
    MapEntry *entry = map_entry(&closure->numbers, key);
    entry->number = closure->numbers.count;
}

/* Takes the next `^name` off `rest`, and gives its key within a region. */
static bool next_label(Span *rest, const Region *region, uint64_t *key)
{
    const char *at = rest->length ? memchr(rest->data, '^', rest->length) : NULL;
    const char *after = at ? skip_sigil_name(at, span_end(*rest)) : NULL;
    if (!after)
        return false;
    *key = hash_span(span_between(at, after), POINTER_KEY(region));
    *rest = span_between(after, span_end(*rest));
    return true;
}

static void number_definitions(Closure *closure, const Op *op)
{
    for (size_t i = 0; i < op->result_count; i++)
        number(closure, POINTER_KEY(&op->results[i]));
    for (size_t r = 0; r < op->region_count; r++)
        for (const Block *block = op_entry(op, r); block; block = block->next) {
            uint64_t label;
            for (Span rest = block->label;
                 block != block->region->first && next_label(&rest, block->region, &label);)
                number(closure, label);
            for (size_t i = 0; i < block->argument_count; i++)
                number(closure, POINTER_KEY(block->arguments[i]));
            FOR_EACH_OP (nested, block)
                number_definitions(closure, nested);
        }
}

static void sign(Closure *closure, const Op *op)
{
    closure->hash =
        hash_mix(closure->hash, meaning_at_depth(closure->identities, op, closure->depth));
    for (size_t i = 0; i < op->operand_count; i++) {
        const MapEntry *inner = map_find(&closure->numbers, POINTER_KEY(op_operand(op, i)));
        closure->hash = hash_mix(closure->hash, inner ? inner->number : 0);
        if (!inner)
            VEC_PUSH(*closure->reads, op_operand(op, i));
    }
    uint64_t label;
    for (Span rest = op->is_outputs ? SPAN("") : op_body(op);
         next_label(&rest, op->block->region, &label);) {
        const MapEntry *target = map_find(&closure->numbers, label);
        closure->hash = hash_mix(closure->hash, target ? target->number : 0);
    }
    for (size_t r = 0; r < op->region_count; r++)
        for (const Block *block = op_entry(op, r); block; block = block->next) {
            closure->hash = hash_mix(hash_mix(closure->hash, r), block->argument_count);
            for (size_t i = 0; i < block->argument_count; i++) {
                const Type *type = block->arguments[i]->type;
                closure->hash =
                    hash_span(type ? type->canonical->spelling : SPAN(""), closure->hash);
            }
            FOR_EACH_OP (nested, block)
                sign(closure, nested);
            closure->hash = hash_mix(closure->hash, 0);
        }
}

static uint64_t closure_at_depth(Identities *identities, const Op *op, ValueList *reads, int depth)
{
    Closure closure = {identities, .reads = reads, .depth = depth};
    if (op->region_count)
        number_definitions(&closure, op);
    sign(&closure, op);
    map_free(&closure.numbers);
    return closure.hash;
}

uint64_t closure_meaning(Identities *identities, const Op *op, ValueList *reads)
{
    return closure_at_depth(identities, op, reads, 0);
}

/* Dialects of operations on values, and the words that mark those few of their ops that do more. */
static const char value_dialects[] = "affine|arith|chlo|complex|index|linalg|math|mhlo|onnx|scf|"
                                     "shape|stablehlo|tensor|tfl|tosa|ttir|ub|vector";
static const char *const effect_words[] = {
    "custom", "Custom", "rand",       "Rand",           "rng",       "feed",  "send",
    "recv",   "all_",   "collective", "reduce_scatter", "print",     "Print", "variable",
    "assert", "load",   "store",      "ropout",         "Bernoulli", "call",  "Multinomial"};

static bool is_handle(const Type *type)
{
    return type && (type->kind == TYPE_MEMREF ||
                    (type->element->scalar == SCALAR_OTHER && !span_find(type->spelling, "shape")));
}

static bool has_own_effects(const Op *op, bool is_nested)
{
    for (size_t i = 0; i < op->operand_count; i++)
        if (is_handle(op_operand_type(op, i)))
            return !op_is_pure(op);
    for (size_t i = 0; i < op->result_count; i++)
        if (is_handle(op->results[i].type))
            return !op_is_pure(op);
    if (op_is_known(op))
        return op_has(op, HAS_EFFECTS) && !op_is_return(op);
    Span name = op_name(op), dialect;
    span_split(&name, '.', &dialect);
    for (size_t i = 0; i < COUNT_OF(effect_words); i++)
        if (span_find(name, effect_words[i]))
            return true;
    return !span_is_any(dialect, value_dialects) ||
           (op->result_count == 0 && !(is_nested && op == block_last(op->block)));
}

bool op_may_have_effects(const Op *op)
{
    if (op->region_count)
        FOR_EACH_OP_UNDER (nested, op)
            if (has_own_effects(nested, true))
                return true;
    return !op_is_elided(op) && has_own_effects(op, false);
}
