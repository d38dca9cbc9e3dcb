#include "core/ir/value_address.h"

#include "core/ir/address.h"
#include "core/ir/names.h"

void value_address_print(Buffer *out, const Value *value)
{
    if (value->op && (value->grouped || value == value->op->results)) {
        address_print(out, value->op);
        if (value->grouped)
            buffer_printf(out, "#%u", value->member);
        return;
    }
    const Scope *scope = value->op            ? op_scope(value->op)
                         : value_block(value) ? value_block(value)->region->scope
                                              : NULL;
    if (scope && scope->function && scope->module->function_count > 1) {
        scope_print(out, scope);
        buffer_add_char(out, '/');
    }
    value_print(out, value);
}

/* An argument, a fragment's input, or a result that has a name of its own after its op's first. */
static const Value *find_without_op(const Scope *scope, Span text)
{
    const Name *name = name_find(scope, text);
    const Value *found = NULL;
    for (const Value *value = name ? name->live : NULL; value;
         value = name_next_bearer(&scope->module->names, value))
        if (!value->op || (!value->grouped && value != value->op->results))
            found = found && value_block(found) == scope->body->first ? found : value;
    for (size_t i = 0; name && !found && i < scope->undefined.count; i++)
        found = scope->undefined.at[i]->name == name ? scope->undefined.at[i] : NULL;
    return found;
}

static const Value *find_in_any_scope(const Module *module, Span name, Buffer *error)
{
    const Value *found[2] = {0}; /* in functions that something calls, and in the others */
    size_t counts[2] = {0};
    for (size_t i = 0; i < module->scopes.count; i++) {
        const Value *value = find_without_op(module->scopes.at[i], name);
        const bool is_entry = !module->scopes.at[i]->calls;
        found[is_entry] = found[is_entry] ? found[is_entry] : value;
        counts[is_entry] += value != NULL;
    }
    const bool is_entry = counts[1] > 0;
    if (counts[is_entry] <= 1)
        return found[is_entry];
    buffer_add_inert(error, name);
    buffer_add_text(error, " is an argument of several functions; name one, as in ");
    value_address_print(error, found[is_entry]);
    return NULL;
}

static const Value *find_result(const Module *module, Span address, const Scope *near,
                                Buffer *error)
{
    const char *hash = memrchr(address.data, '#', address.length);
    int64_t member = 0;
    if (hash && span_to_int(span_between(hash + 1, span_end(address)), &member))
        address = span_between(address.data, hash);
    const Op *op = address_find(module, address, near, error);
    if (op && member >= 0 && member < op->result_count)
        return &op->results[member];
    if (op) {
        buffer_add_inert(error, address);
        buffer_add_text(error, " has ");
        buffer_add_count(error, op->result_count, "result");
    }
    return NULL;
}

const Value *value_address_find(const Module *module, Span address, const Scope *near,
                                Buffer *error)
{
    const char *slash =
        span_starts_with(address, "@") ? memrchr(address.data, '/', address.length) : NULL;
    const Span name = slash ? span_between(slash + 1, span_end(address)) : address;
    const size_t length = error->length;
    const Op *function =
        slash ? address_find(module, span_between(address.data, slash), NULL, error) : NULL;
    const Scope *scope = function ? op_region(function, 0)->scope : slash ? NULL : near;
    buffer_truncate(error, length);
    const Value *value = scope ? find_without_op(scope, name) : NULL;
    if (!value && !slash)
        value = find_in_any_scope(module, name, error);
    return value || error->length > length ? value : find_result(module, address, near, error);
}
