#include "tests/support/reading.h"

#include "core/ir/address.h"
#include "core/ir/names.h"
#include "core/ops/open.h"
#include "core/ops/registry.h"
#include "core/rewrite/context.h"
#include "core/text/printer.h"
#include "tests/support/rewriting.h"

void assert_prints(const Module *module, const char *expected)
{
    Buffer printed = {0};
    print_module(&printed, module);
    assert_string_equal(buffer_text(&printed), expected);
    buffer_free(&printed);
}

Module *open_cleanly(const char *text)
{
    Buffer messages = {0};
    Module *module = module_open_text(test_context()->ops, "input.mlir", span_of(text), &messages);
    assert_string_equal(buffer_text(&messages), "");
    assert_non_null(module);
    assert_prints(module, text);
    buffer_free(&messages);
    return module;
}

Op *op_at(const Module *module, const char *address)
{
    Buffer error = {0};
    Op *op = address_find(module, span_of(address), NULL, &error);
    assert_string_equal(buffer_text(&error), "");
    assert_non_null(op);
    return op;
}

static void add_uses(Buffer *out, const char *prefix, const Value *value)
{
    size_t count = 0;
    FOR_EACH_USE (use, value)
        count += !use->user->is_outputs;
    if (value->name)
        buffer_printf(out, "%s%s%s:%zu%s", out->length ? " " : "", prefix, value_text(value).text,
                      count, value->uses_unsure ? "?" : "");
}

static void add_definitions(Buffer *out, const Op *op)
{
    for (size_t i = 0; i < op->result_count; i++)
        add_uses(out, "", &op->results[i]);
    for (size_t region = 0; region < op->region_count; region++)
        for (const Block *block = op_entry(op, region); block; block = block->next)
            for (size_t i = 0; i < block->argument_count; i++)
                add_uses(out, "", block->arguments[i]);
}

void assert_reads(const char *text, const char *ops, const char *uses)
{
    Module *module = open_cleanly(text);
    Buffer names = {0};
    Buffer counts = {0};
    FOR_EACH_OP_UNDER (op, module->root) {
        if (!op->is_outputs)
            buffer_printf(&names, "%s%.*s", names.length ? " " : "", SPAN_ARG(op_name(op)));
        add_definitions(&counts, op);
    }
    for (size_t i = 0; i < module->scopes.count; i++)
        for (size_t j = 0; j < module->scopes.at[i]->undefined.count; j++)
            add_uses(&counts, "in ", module->scopes.at[i]->undefined.at[j]);
    assert_string_equal(buffer_text(&names), ops);
    assert_string_equal(buffer_text(&counts), uses);
    buffer_free(&names);
    buffer_free(&counts);
    module_free(module);
}

void assert_refused(Span text, const char *part)
{
    Buffer messages = {0};
    const Module *module = module_open_text(test_context()->ops, "input.mlir", text, &messages);
    assert_contains(buffer_text(&messages), part);
    assert_null(module);
    buffer_free(&messages);
}

void assert_fault(const char *text, const char *part)
{
    Buffer messages = {0};
    Module *module = module_open_text(test_context()->ops, "input.mlir", span_of(text), &messages);
    assert_contains(buffer_text(&messages), "warning: ");
    assert_non_null(module);
    assert_prints(module, text);
    buffer_truncate(&messages, 0);
    assert_true(module_verify(module, &messages) > 0);
    assert_contains(buffer_text(&messages), part);
    buffer_free(&messages);
    module_free(module);
}

void assert_valid(const char *text)
{
    Module *module = open_cleanly(text);
    FOR_EACH_OP_UNDER (op, module->root)
        if (op->def != op_registry_find(module->registry, op_name(op)))
            fail_msg("%s is not typed in: %s", op_text(op).text, text);
    module_free(module);
}
