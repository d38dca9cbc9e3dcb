#include "core/ir/names.h"

#include <stdio.h>

enum { NAMES_PER_PAGE = 256, ENTRY_MASK = (1 << 28) - 1 };

/* Few names have several live values, so the links between those are kept apart from them.
 * Value.namesake is the value's own entry, or for Name.live the first entry. Entry 0 is none. */
struct Namesake {
    Value *value;
    uint32_t previous, next;
};

static Name *numbered(const NameTable *table, size_t number)
{
    return &table->pages.at[(number - 1) / NAMES_PER_PAGE][(number - 1) % NAMES_PER_PAGE];
}

/* Consecutive numbers get neighbouring buckets, so a large function is read in cache order. */
static inline uint32_t *bucket_of(const NameTable *table, uint32_t scope_id, Span text)
{
    uint64_t letters = scope_id * 0x9E3779B97F4A7C15U >> 32;
    uint64_t number = 0;
    for (size_t i = text.length && text.data[0] == '%'; i < text.length; i++) {
        const unsigned digit = (unsigned char)text.data[i] - '0';
        if (digit < 10) {
            number = number * 10 + digit;
        } else {
            letters = (letters + (number << 8) + (unsigned char)text.data[i]) * 0x9E3779B97F4A7C15U;
            letters ^= letters >> 32;
            number = 0;
        }
    }
    return &table->buckets[(letters + number + (number >> 12) * 61) & (table->capacity - 1)];
}

/* Growing visits every name, so the first size is a guess from that of the file. */
static void grow(NameTable *table, size_t source_bytes)
{
    enum { BYTES_PER_NAME = 80 };
    table->capacity = table->capacity ? table->capacity * 4 : 64;
    while (table->capacity < source_bytes / BYTES_PER_NAME)
        table->capacity *= 2;
    free(table->buckets);
    table->buckets = memory_zeroed(table->capacity, sizeof *table->buckets);
    for (uint32_t number = 1; number <= table->count; number++) {
        Name *name = numbered(table, number);
        uint32_t *bucket = bucket_of(table, name->scope_id, name_text(name));
        name->next_in_bucket = *bucket;
        *bucket = number;
    }
}

static inline Name *find_in_bucket(const Scope *scope, uint32_t number, Span text)
{
    while (number) {
        Name *name = numbered(&scope->module->names, number);
        if (name->scope_id == scope->id && span_equal(name_text(name), text))
            return name;
        number = name->next_in_bucket;
    }
    return NULL;
}

Name *name_find(const Scope *scope, Span text)
{
    const NameTable *table = &scope->module->names;
    return table->capacity ? find_in_bucket(scope, *bucket_of(table, scope->id, text), text) : NULL;
}

Name *name_intern(const Scope *scope, Span text)
{
    NameTable *table = &scope->module->names;
    if (table->count >= table->capacity)
        grow(table, scope->module->source.length);
    uint32_t *bucket = bucket_of(table, scope->id, text);
    Name *name = find_in_bucket(scope, *bucket, text);
    if (name)
        return name;
    if (table->count % NAMES_PER_PAGE == 0)
        VEC_PUSH(table->pages, arena_take(&scope->module->tables, NAMES_PER_PAGE * sizeof(Name)));
    name = numbered(table, ++table->count);
    *name = (Name){.text = text.data,
                   .length = (uint32_t)text.length,
                   .scope_id = scope->id,
                   .next_in_bucket = *bucket};
    *bucket = (uint32_t)table->count;
    return name;
}

static bool is_taken(const Scope *scope, Span text)
{
    const Name *name = name_find(scope, text);
    return name && (name->in_source || name->live);
}

static bool is_taken_below(const Scope *scope, Span text)
{
    for (const Scope *child = scope->first_child; child; child = child->sibling)
        if (is_taken(child, text) || is_taken_below(child, text))
            return true;
    return false;
}

/* MLIR forbids shadowing even across a nested function. */
static bool is_taken_around(const Scope *scope, Span text)
{
    for (const Scope *outer = scope->parent; outer; outer = outer->parent)
        if (is_taken(outer, text))
            return true;
    return is_taken_below(scope, text);
}

bool name_is_free(const Scope *scope, Span text)
{
    return !is_taken(scope, text) && !is_taken_around(scope, text);
}

bool name_is_movable(const Value *result)
{
    const Name *name = result->name;
    return name && !result->grouped && name->live == result && !result->namesake &&
           !is_taken_around(op_scope(result->op), name_text(name));
}

static bool is_linked(const Value *value)
{
    return value->name && !(value->op && value->member);
}

static uint32_t take_entry(NameTable *table)
{
    const uint32_t entry = table->free_namesake;
    if (entry) {
        table->free_namesake = table->namesakes.at[entry].next;
        return entry;
    }
    do
        VEC_PUSH(table->namesakes, (struct Namesake){0});
    while (table->namesakes.count < 2);
    return (uint32_t)table->namesakes.count - 1;
}

void name_link(NameTable *table, Value *value)
{
    if (!is_linked(value))
        return;
    Value *earlier = value->name->live;
    value->name->live = value;
    value->namesake = (earlier ? take_entry(table) : 0) & ENTRY_MASK;
    if (!earlier)
        return;
    table->namesakes.at[value->namesake] = (struct Namesake){earlier, 0, earlier->namesake};
    table->namesakes.at[earlier->namesake].previous = value->namesake;
    earlier->namesake = value->namesake;
}

void name_unlink(NameTable *table, Value *value)
{
    if (!is_linked(value))
        return;
    Name *name = value->name;
    if (!value->namesake) {
        name->live = NULL;
        return;
    }
    struct Namesake *entries = table->namesakes.at;
    const uint32_t freed = value->namesake;
    const struct Namesake entry = entries[freed];
    if (name->live == value)
        name->live = entry.value;
    if (entry.previous)
        entries[entry.previous].next = entry.next;
    else
        name->live->namesake = entry.next & ENTRY_MASK;
    entries[entry.next].previous = entry.previous;
    entries[freed].next = table->free_namesake;
    table->free_namesake = freed;
}

Value *name_next_bearer(const NameTable *table, const Value *value)
{
    const uint32_t entry =
        value == value->name->live ? value->namesake : table->namesakes.at[value->namesake].next;
    return entry ? table->namesakes.at[entry].value : NULL;
}

void value_print(Buffer *out, const Value *value)
{
    if (!value->name) {
        buffer_add(out, op_name(value->op));
        return;
    }
    buffer_add(out, name_text(value->name));
    if (value->grouped) {
        buffer_add_char(out, '#');
        buffer_add_int(out, value->member);
    }
}

static ValueText shortened(Span text, int64_t member)
{
    enum { SHOWN_BYTES = 56 };
    ValueText result = {""};
    const size_t length = text.length < SHOWN_BYTES ? text.length : SHOWN_BYTES;
    for (size_t i = 0; i < length; i++)
        result.text[i] = (char)(text.data[i] >= ' ' && text.data[i] < 0x7F ? text.data[i] : '?');
    if (member >= 0)
        snprintf(result.text + length, sizeof result.text - length, "#%u", (unsigned)member);
    return result;
}

ValueText value_text(const Value *value)
{
    if (!value->name)
        return shortened(op_name(value->op), -1);
    return shortened(name_text(value->name), value->grouped ? (int64_t)value->member : -1);
}

ValueText op_text(const Op *op)
{
    const Name *name = op->result_count ? op->results[0].name : NULL;
    return shortened(name ? name_text(name) : op_name(op), -1);
}
