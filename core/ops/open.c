#include "core/ops/open.h"

#include "core/base/diagnostic.h"
#include "core/ir/names.h"
#include "core/ops/describe.h"
#include "core/ops/trips/trips.h"
#include "core/text/reader.h"

enum { MAX_WARNINGS = 10 };

/* From a, s, b, t to a, b, s, t. */
static void uninterleave(void *items, size_t count, size_t size)
{
    char *copy = memory_resize(NULL, count, size);
    memcpy(copy, items, count * size);
    for (size_t i = 0; i < count; i++)
        memcpy((char *)items + (i / 2 + i % 2 * (count / 2)) * size, copy + i * size, size);
    free(copy);
}

/* The custom stablehlo.reduce pairs each input with its initial value, and the arguments alike. */
static void order_reduce_operands(Op *op)
{
    if (op->generic || op->operand_count <= 2 || op->operand_count % 2 ||
        !span_is_any(op_name(op), "stablehlo.reduce|mhlo.reduce"))
        return;
    for (size_t i = 0; i < op->operand_count; i++)
        use_unlink(&op->operands[i]);
    uninterleave(op->operands, op->operand_count, sizeof(Use));
    for (size_t i = 0; i < op->operand_count; i++)
        use_link(&op->operands[i], &op_operand(op, i)->uses);
    if (op->region_count && op_entry(op, 0)->argument_count == op->operand_count)
        uninterleave((void *)op_entry(op, 0)->arguments, op->operand_count, sizeof(Value *));
}

/* Returns whether any op has a fault. Most are verified while they are still in the cache. */
static bool describe_ops(Module *module)
{
    VEC(Op *) deferred = {0};
    bool faulty = false;
    size_t count = 0;
    FOR_EACH_OP_UNDER (op, module->root) {
        module_release_source(module, ++count);
        order_reduce_operands(op);
        op_describe(op);
        if (op_is_literal(op))
            VEC_PUSH(module->constants, op);
        if (op->is_verified)
            continue;
        if (op->region_count || op_is_named_call(op) || module->has_irregular_uses)
            VEC_PUSH(deferred, op);
        else
            op_verify(op);
        faulty |= op->fault != NULL;
    }
    for (size_t i = 0; i < deferred.count; i++) {
        op_verify(deferred.at[i]);
        faulty |= deferred.at[i]->fault != NULL;
    }
    trips_record(module, deferred.at, deferred.count);
    VEC_FREE(deferred);
    return faulty;
}

typedef struct Report {
    Buffer *messages;
    Locator locator;
    Severity severity;
    size_t count, limit;
} Report;

static void report_at(Report *report, const Op *op, const char *subject, const char *fault)
{
    if (report->count++ >= report->limit)
        return;
    Buffer message = {0};
    buffer_printf(&message, "%s: ", subject);
    buffer_add_inert(&message, span_of(fault));
    diagnostic_add(report->messages, &report->locator, op->position, report->severity,
                   buffer_text(&message));
    buffer_free(&message);
}

static void report_faults(Report *report, const Module *module)
{
    FOR_EACH_OP_UNDER (op, module->root)
        if (op->fault)
            report_at(report, op, op_text(op).text, op->fault);
}

/* An op of an unknown dialect may define an argument of its regions in any way. */
static bool may_be_defined_by_a_user(const Value *value)
{
    FOR_EACH_USE (use, value) {
        const Op *user = use->user;
        if (!user->def && !user->generic && user->region_count &&
            !span_starts_with(op_name(user), "scf."))
            return true;
    }
    return false;
}

/* Outside a function they are a fragment's inputs. */
static void report_undefined(Report *report, const Module *module)
{
    for (size_t i = 0; i < module->scopes.count; i++) {
        const Scope *scope = module->scopes.at[i];
        for (size_t j = 0; scope->function && j < scope->undefined.count; j++) {
            const Value *value = scope->undefined.at[j];
            if (value->uses && !may_be_defined_by_a_user(value))
                report_at(report, value->uses->user, value_text(value).text,
                          "this value is used and never defined");
        }
    }
}

Module *module_open(OpRegistry *registry, const char *path, Buffer *text, bool split,
                    Buffer *messages, bool *all_read)
{
    bool whole = true;
    Module *module = module_read(path, text, split, messages, &whole);
    if (all_read)
        *all_read = whole;
    if (!module)
        return NULL;
    module->registry = registry;
    Report report = {
        messages, {.path = path, .text = module->source}, SEVERITY_WARNING, 0, MAX_WARNINGS};
    if (describe_ops(module))
        report_faults(&report, module);
    report_undefined(&report, module);
    if (report.count > report.limit) {
        buffer_add_inert(messages, span_of(path));
        buffer_printf(messages, ": warning: %zu more; the command `verify` lists them all\n",
                      report.count - report.limit);
    }
    return module;
}

Module *module_open_text(OpRegistry *registry, const char *path, Span text, Buffer *messages)
{
    Buffer copy = {0};
    buffer_add(&copy, text);
    return module_open(registry, path, &copy, false, messages, NULL);
}

size_t module_verify(const Module *module, Buffer *messages)
{
    Report report = {
        messages, {.path = module->path, .text = module->source}, SEVERITY_ERROR, 0, SIZE_MAX};
    report_faults(&report, module);
    report_undefined(&report, module);
    return report.count;
}
