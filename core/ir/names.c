#include "core/ir/names.h"

#include <stdio.h>

/* Consecutive numbers get neighbouring buckets, so a large function is read in cache order. */
static size_t bucket_of(const NameTable *table, const Scope *scope, Span text)
{
    uint64_t letters = scope->index * 0x9E3779B97F4A7C15U >> 32;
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
    return (letters + number + (number >> 12) * 61) & (table->capacity - 1);
}

/* Growing visits every name, so the first size is a guess from that of the file. */
static void grow(NameTable *table, size_t source_bytes)
{
    enum { BYTES_PER_NAME = 96 };
    const NameTable old = *table;
    table->capacity = old.capacity ? old.capacity * 4 : 64;
    while (table->capacity < source_bytes / BYTES_PER_NAME)
        table->capacity *= 2;
    table->buckets = memory_zeroed(table->capacity, sizeof(Name *));
    for (size_t i = 0; i < old.capacity; i++)
        for (Name *name = old.buckets[i], *next; name; name = next) {
            next = name->next_in_bucket;
            Name **bucket = &table->buckets[bucket_of(table, name->scope, name_text(name))];
            name->next_in_bucket = *bucket;
            *bucket = name;
        }
    free(old.buckets);
}

static Name *find_in_bucket(Name *name, const Scope *scope, Span text)
{
    while (name && (name->scope != scope || !span_equal(name_text(name), text)))
        name = name->next_in_bucket;
    return name;
}

Name *name_find(const Scope *scope, Span text)
{
    const NameTable *table = &scope->module->names;
    if (!table->capacity)
        return NULL;
    return find_in_bucket(table->buckets[bucket_of(table, scope, text)], scope, text);
}

Name *name_intern(const Scope *scope, Span text)
{
    NameTable *table = &scope->module->names;
    if (table->count >= table->capacity)
        grow(table, scope->module->source.length);
    Name **bucket = &table->buckets[bucket_of(table, scope, text)];
    Name *name = find_in_bucket(*bucket, scope, text);
    if (!name) {
        name = ARENA_NEW(&scope->module->tables, Name, 1);
        name->scope = scope;
        name->text = text.data;
        name->length = (uint32_t)text.length;
        name->next_in_bucket = *bucket;
        *bucket = name;
        table->count++;
    }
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
    return name && !result->grouped && name->live == result && !result->next_named &&
           !is_taken_around(name->scope, name_text(name));
}

void name_link(Value *value)
{
    if (!value->name)
        return;
    value->next_named = value->name->live;
    value->named_link = &value->name->live;
    if (value->next_named)
        value->next_named->named_link = &value->next_named;
    value->name->live = value;
}

void name_unlink(Value *value)
{
    if (!value->name)
        return;
    *value->named_link = value->next_named;
    if (value->next_named)
        value->next_named->named_link = value->named_link;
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
