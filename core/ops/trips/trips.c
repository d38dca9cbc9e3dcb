#include "core/ops/trips/trips.h"

#include <math.h>

#include "core/base/hash.h"
#include "core/ops/fields/fields.h"
#include "core/ops/trips/loop_trips.h"
#include "core/text/lexer.h"

/* Products of trips and bytes stay finite under this cap. */
#define MOST_TRIPS 1e18

struct CallSite {
    Op *op;
    Trips trips;
    Scope *callee;
    CallSite *next;           /* of the same callee */
    CallSite *next_in_caller; /* made by the same function */
};

Trips trips_times(Trips a, Trips b)
{
    return (Trips){fmin(a.least * b.least, MOST_TRIPS), fmin(a.assumed * b.assumed, MOST_TRIPS)};
}

Trips trips_in_function(const Block *block)
{
    Trips trips = TRIPS_ONCE;
    for (const Scope *scope = block->region->scope; block && block->region->scope == scope;
         block = block->region->owner->block)
        if (block->trips)
            trips = trips_times(trips, *block->trips);
    return trips;
}

Trips trips_of_function(const Scope *scope)
{
    Trips sum = {0, 0};
    for (const CallSite *call = scope->calls; call; call = call->next)
        if (!call->op->erased)
            sum = (Trips){sum.least + call->trips.least, sum.assumed + call->trips.assumed};
    return (Trips){fmax(sum.least, 1), fmax(sum.assumed, 1)};
}

void visit_calls_of(const Scope *scope, void (*visit)(void *context, Op *call), void *context)
{
    for (const CallSite *call = scope->calls; call; call = call->next)
        if (!call->op->erased)
            visit(context, call->op);
}

Trips trips_of_block(const Block *block)
{
    return trips_times(trips_in_function(block), trips_of_function(block->region->scope));
}

bool op_is_named_call(const Op *op)
{
    const Span name = op_name(op);
    return span_ends_with(name, "call") && (span_is(name, "call") || span_ends_with(name, ".call"));
}

static void repeat(Module *module, Block *block, Trips trips)
{
    trips = block->trips ? trips_times(*block->trips, trips) : trips;
    block->trips = arena_copy(&module->tables, &trips, sizeof trips);
}

/* Takes the next `^name` off `rest`, from within brackets too. */
static bool next_label(Span *rest, Span *label)
{
    const char *at = span_find(*rest, "^");
    if (!at)
        return false;
    *label = span_between(at, skip_sigil_name(at, span_end(*rest)));
    *rest = span_between(span_end(*label), span_end(*rest));
    return true;
}

/* A branch to an earlier block makes a loop of the blocks from there to itself. */
static void record_branches(Module *module, const Region *region)
{
    Map places = {0};
    VEC(Block *) blocks = {0};
    VEC(size_t) targets = {0}; /* the earliest block that each one branches back to */
    for (Block *block = region->first; block; block = block->next) {
        Span rest = span_between(skip_trivia(block->label.data, span_end(block->label)),
                                 span_end(block->label));
        Span label;
        if (next_label(&rest, &label))
            map_entry(&places, hash_span(label, 0))->number = blocks.count;
        size_t earliest = SIZE_MAX;
        for (rest = block_last(block) ? op_body(block_last(block)) : SPAN("");
             next_label(&rest, &label);) {
            const MapEntry *place = map_find(&places, hash_span(label, 0));
            earliest = place && place->number < earliest ? place->number : earliest;
        }
        VEC_PUSH(blocks, block);
        VEC_PUSH(targets, earliest);
    }
    for (size_t i = blocks.count, reach = SIZE_MAX; i-- > 0;) {
        reach = targets.at[i] < reach ? targets.at[i] : reach;
        if (reach <= i)
            repeat(module, blocks.at[i], TRIPS_UNKNOWN);
    }
    map_free(&places);
    VEC_FREE(blocks);
    VEC_FREE(targets);
}

static void record_regions(Module *module, const Op *op)
{
    for (size_t i = 0; i < op->region_count; i++) {
        const Trips trips = loop_trips(op, i);
        for (Block *block = op_entry(op, i); block && trips.assumed != 1; block = block->next)
            repeat(module, block, trips);
        if (op_entry(op, i)->next)
            record_branches(module, op_region(op, i));
    }
}

typedef struct Function {
    CallSite *calls_made;
    size_t unweighed; /* calls of it whose trips are not final */
    bool queued;
} Function;

typedef VEC(const Scope *) Scopes;

static void weigh_calls_from(const Scope *caller, Trips runs, Function *functions, Scopes *ready)
{
    for (CallSite *call = functions[caller->index].calls_made; call; call = call->next_in_caller) {
        call->trips = trips_times(call->trips, runs);
        Function *callee = &functions[call->callee->index];
        if (!--callee->unweighed && !callee->queued) {
            callee->queued = true;
            VEC_PUSH(*ready, call->callee);
        }
    }
}

/* Callers before callees. What that leaves is recursive or called from there, and runs many times.
 */
static void weigh_calls(const Module *module, Function *functions)
{
    Scopes ready = {0};
    for (size_t i = 0; i < module->scopes.count; i++)
        if ((functions[i].queued = !functions[i].unweighed))
            VEC_PUSH(ready, module->scopes.at[i]);
    while (ready.count) {
        const Scope *caller = VEC_POP(ready);
        weigh_calls_from(caller, trips_of_function(caller), functions, &ready);
    }
    for (size_t i = 0; i < module->scopes.count; i++)
        for (CallSite *call = functions[i].queued ? NULL : functions[i].calls_made; call;
             call = call->next_in_caller)
            call->trips = (Trips){0, trips_times(call->trips, TRIPS_UNKNOWN).assumed};
    VEC_FREE(ready);
}

void trips_record(Module *module, Op *const *ops, size_t count)
{
    Function *functions = memory_zeroed(module->scopes.count, sizeof *functions);
    for (size_t i = 0; i < count; i++) {
        Op *op = ops[i];
        record_regions(module, op);
        Scope *callee = op_is_named_call(op) ? call_target(op) : NULL;
        if (!callee)
            continue;
        Function *caller = &functions[op_scope(op)->index];
        CallSite *call = ARENA_NEW(&module->tables, CallSite, 1);
        *call =
            (CallSite){op, trips_in_function(op->block), callee, callee->calls, caller->calls_made};
        callee->calls = caller->calls_made = call;
        functions[callee->index].unweighed++;
    }
    weigh_calls(module, functions);
    free(functions);
}
