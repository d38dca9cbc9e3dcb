#include "core/compiler/text/reading.h"

#include "core/base/hash.h"
#include "core/compiler/text/printout.h"
#include "core/text/alias.h"
#include "core/text/lexer.h"
#include "core/text/reader.h"

typedef struct Hasher {
    const Scope *scope;
    Map aliases; /* their hashes, by name */
} Hasher;

static uint64_t hash_text(Hasher *hasher, Span text, uint64_t *location);

/* The tool numbers its aliases anew at each print, so only their meaning counts. */
static uint64_t hash_alias(Hasher *hasher, Span name)
{
    const uint64_t key = hash_span(name, 0);
    const MapEntry *known = map_find(&hasher->aliases, key);
    if (known)
        return known->number;
    map_entry(&hasher->aliases, key)->number = key;
    const Span meaning = alias_resolve(hasher->scope, name);
    uint64_t unused = 0, hash = key;
    if (span_is(meaning, "loc(unknown)"))
        hash = 0;
    else if (meaning.data != name.data)
        hash = hash_text(hasher, meaning, &unused);
    return map_entry(&hasher->aliases, key)->number = hash;
}

/* `location` gets the hash of the last one in the text, which is the op's own. */
static uint64_t hash_text(Hasher *hasher, Span text, uint64_t *location)
{
    uint64_t hash = 0;
    for (Span piece; text.length;) {
        const PieceKind kind = piece_take(&text, &piece);
        if (kind == PIECE_TEXT)
            hash = hash_span(span_trim(piece), hash);
        else if (kind == PIECE_ALIAS)
            hash = hash_mix(hash, hash_alias(hasher, piece));
        else if (kind == PIECE_LOCATION)
            *location = hash_alias(hasher, group_contents(piece));
    }
    return hash;
}

static uint64_t hash_operand(const Reading *reading, const Value *value)
{
    if (value->op)
        return hash_mix(entry_of(reading, value->op)->value, value->member);
    const Block *block = value_block(value);
    uint64_t index = 0;
    while (block && index < block->argument_count && block->arguments[index] != value)
        index++;
    return block ? hash_mix(entry_of(reading, block->region->owner)->location, index) : 0;
}

static void describe(Reading *reading, Hasher *hasher, const Op *op)
{
    Entry *entry = entry_of(reading, op);
    const Op *parent = op_parent(op);
    const Entry *outer = entry_of(reading, parent);
    hasher->scope = op_scope(op);
    entry->depth = outer->depth + 1;
    entry->function = op_scope(op)->function == parent
                          ? hash_span(op_scope(op)->symbol, outer->function)
                          : outer->function;
    uint64_t unused = 0;
    entry->shape = hash_text(hasher, op_body(op), &entry->location);
    for (size_t i = 0; i < op->region_count; i++)
        for (const Block *block = op_entry(op, i); block; block = block->next)
            entry->shape = hash_mix(entry->shape, hash_text(hasher, block->label, &unused));
    entry->value = entry->shape;
    for (size_t i = 0; i < op->operand_count; i++)
        entry->value = hash_mix(entry->value, hash_operand(reading, op_operand(op, i)));
}

bool reading_open(Reading *reading, Span printout, Buffer *messages)
{
    Buffer text = {0};
    buffer_add(&text, printout);
    bool all_read = true;
    *reading = (Reading){.module = module_read("<output>", &text, false, messages, &all_read)};
    if (!reading->module)
        return false;
    reading->entries = memory_zeroed(reading->module->op_ids, sizeof *reading->entries);
    Hasher hasher = {0};
    FOR_EACH_OP_UNDER (op, reading->module->root) {
        if (op->is_outputs)
            continue;
        describe(reading, &hasher, op);
        VEC_PUSH(reading->ops, op);
    }
    map_free(&hasher.aliases);
    return true;
}

void reading_free(Reading *reading)
{
    if (reading->module)
        module_free(reading->module);
    free(reading->entries);
    VEC_FREE(reading->ops);
}

static const Op *written(const Op *op)
{
    return op && op->is_outputs ? NULL : op;
}

const Op *only_module(const Block *block)
{
    const Op *op = written(block_first(block));
    const bool is_module = op && span_is_any(op_name(op), "module|builtin.module");
    return is_module && op->region_count == 1 && !written(op_next(op)) ? op : NULL;
}

const Op *reading_wrapper(const Reading *reading, const Module *spelled)
{
    return only_module(op_entry(spelled->root, 0))
               ? NULL
               : only_module(op_entry(reading->module->root, 0));
}

/* An op's default dialect may be left out. */
static bool have_one_name(const Op *a, const Op *b)
{
    const bool a_is_longer = a->name_length > b->name_length;
    const Span longer = op_name(a_is_longer ? a : b), shorter = op_name(a_is_longer ? b : a);
    const size_t dialect = longer.length - shorter.length;
    return span_equal(span_after(longer, dialect), shorter) &&
           (!dialect || longer.data[dialect - 1] == '.');
}

static bool pair_blocks(Reading *reading, const Block *printed, const Block *spelled);

static void pair_regions(Reading *reading, const Op *op, const Op *twin, bool *agree)
{
    for (size_t i = 0; op->region_count == twin->region_count && i < op->region_count; i++)
        for (const Block *a = op_entry(op, i), *b = op_entry(twin, i); a && b;
             a = a->next, b = b->next)
            *agree &= pair_blocks(reading, a, b);
}

/* A custom form may leave a terminator out. */
static bool is_at_most_a_terminator(const Op *op)
{
    return !op || (!op->result_count && !written(op_next(op)));
}

static bool pair_blocks(Reading *reading, const Block *printed, const Block *spelled)
{
    const Op *op = written(block_first(printed)), *twin = written(block_first(spelled));
    bool nested_agree = true;
    for (; op && twin && have_one_name(op, twin);
         op = written(op_next(op)), twin = written(op_next(twin))) {
        entry_of(reading, op)->twin = twin;
        pair_regions(reading, op, twin, &nested_agree);
    }
    const bool agree =
        (!op || !twin) && is_at_most_a_terminator(op) && is_at_most_a_terminator(twin);
    for (const Op *paired = block_first(printed); paired && paired != op; paired = op_next(paired))
        entry_of(reading, paired)->twin_is_whole = agree && !paired->is_outputs;
    return agree && nested_agree;
}

bool reading_find_twins(Reading *reading, const Module *spelled)
{
    const Op *wrapper = reading_wrapper(reading, spelled);
    return pair_blocks(reading, op_entry(wrapper ? wrapper : reading->module->root, 0),
                       op_entry(spelled->root, 0));
}
