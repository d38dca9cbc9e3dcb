/* A pass manager takes each function through all the function passes in a row before it turns to
 * the next function. Here such a run of dumps is regrouped by pass, and each group is put into the
 * text of the module as it was, so that every pass has one whole state. */
#include "core/analysis/trace.h"

#include "core/analysis/compare.h"
#include "core/analysis/trace/log_files.h"
#include "core/analysis/trace/namesakes.h"
#include "core/analysis/trace/nesting.h"
#include "core/analysis/trace/splice.h"
#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/ops/open.h"
#include "core/text/lexer.h"
#include "core/text/reader.h"

/* What one pass printed before or after it ran: an op at most once. */
typedef struct Stage {
    Dumps dumps;
    Span pass;
    bool is_before, is_of_modules;
} Stage;

typedef VEC(Stage) Stages;

typedef struct Tracer {
    const char *path;
    OpRegistry *ops;
    Buffer *messages;
    Buffer text; /* of the last state that could be read */
    Trace trace;
    bool has_after_dumps;
    bool has_guessed; /* since the last dump of the whole module */
    Span pending;     /* where there are none: the pass whose result the next dump is */
} Tracer;

static uint64_t unit_of(const Dump *dump)
{
    return hash_span(dump->symbol, dump->ordinal);
}

static size_t find_stage(const Stages *stages, size_t from, const Dump *dump)
{
    while (from < stages->count && !(stages->at[from].is_before == dump->is_before &&
                                     stages->at[from].is_of_modules == dump_is_module(dump) &&
                                     span_equal(stages->at[from].pass, dump->pass)))
        from++;
    return from;
}

/* A pass that no function has shown yet goes before the next pass of this one that is known. */
static size_t insert_stage(Stages *stages, Map *cursors, size_t from, const Dump *dump,
                           const Dump *end)
{
    size_t place = stages->count;
    for (const Dump *later = dump + 1; later < end && place == stages->count; later++)
        if (unit_of(later) == unit_of(dump))
            place = find_stage(stages, from, later);
    VEC_PUSH(*stages, (Stage){0});
    memmove(&stages->at[place + 1], &stages->at[place],
            (stages->count - 1 - place) * sizeof(Stage));
    stages->at[place] = (Stage){
        .pass = dump->pass, .is_before = dump->is_before, .is_of_modules = dump_is_module(dump)};
    for (size_t i = 0; i < cursors->capacity; i++)
        cursors->entries[i].number += cursors->entries[i].number > place;
    return place;
}

static Stages group_by_pass(const Dump *first, const Dump *end)
{
    Stages stages = {0};
    Map cursors = {0}; /* for each op, how many stages it has passed */
    for (const Dump *dump = first; dump < end; dump++) {
        const uint64_t unit = unit_of(dump);
        const size_t from = map_entry(&cursors, unit)->number;
        size_t place = find_stage(&stages, from, dump);
        if (place >= stages.count)
            place = insert_stage(&stages, &cursors, from, dump, end);
        VEC_PUSH(stages.at[place].dumps, *dump);
        map_entry(&cursors, unit)->number = place + 1;
    }
    map_free(&cursors);
    return stages;
}

/* A broken dump is read again where it stands, so that the error names the log's own line. */
static bool is_readable(const Dump *dump, Buffer *messages)
{
    const char *path = dump->path;
    if (dump->is_garbled) {
        buffer_printf(messages,
                      "%s:%zu:1: error: this dump's heading cannot be read; it should say "
                      "`// -----// IR Dump After PASS //----- //`\n",
                      path, dump->line);
        return false;
    }
    Buffer text = {0};
    Buffer misplaced = {0};
    buffer_add(&text, dump->text);
    Module *module = module_read(path, &text, false, &misplaced, &(bool){0});
    if (!module) {
        memset(buffer_extend(&text, dump->line), '\n', dump->line);
        buffer_add(&text, dump->text);
        module = module_read(path, &text, false, messages, &(bool){0});
    }
    buffer_free(&misplaced);
    if (module)
        module_free(module);
    if (!dump->op.length)
        buffer_printf(messages, "%s:%zu:1: error: this dump is empty\n", path, dump->line);
    return module && dump->op.length;
}

static Module *read_stage(Tracer *tracer, const Stage *stage)
{
    Buffer text = {0}, messages = {0};
    const Dump *first = &stage->dumps.at[0];
    const bool is_whole =
        first->is_whole &&
        !(first->symbol.length && is_nested_symbol(buffer_span(&tracer->text), first->symbol));
    bool readable = true;
    for (size_t i = 0; i < stage->dumps.count; i++)
        readable &= is_readable(&stage->dumps.at[i], tracer->messages);
    if (!readable)
        return NULL;
    buffer_add(&text, is_whole ? first->text : buffer_span(&tracer->text));
    if (!is_whole)
        splice_dumps(&text, &stage->dumps, false);
    Module *module = module_open(tracer->ops, tracer->path, &text, false, &messages, NULL);
    if (module) {
        buffer_truncate(&tracer->text, 0);
        buffer_add(&tracer->text, module->source);
    } else {
        buffer_printf(tracer->messages, "%s:%zu:1: error: this dump does not fit the module\n",
                      first->path, first->line);
    }
    buffer_free(&messages);
    return module;
}

static void add_pass(Tracer *tracer, const char *prefix, Span name, const Stage *stage,
                     Module *module)
{
    Buffer text = {0};
    buffer_add_text(&text, prefix);
    buffer_add_inert(&text, name);
    Pass pass = {buffer_release(&text), module, memory_string(stage->dumps.at[0].path),
                 .line = stage->dumps.at[0].line};
    for (size_t i = 0; i < stage->dumps.count; i++) {
        pass.failed |= stage->dumps.at[i].failed;
        pass.is_guessed |= stage->dumps.at[i].is_guessed;
    }
    pass.has_own_input = stage->dumps.at[0].has_own_input;
    /* A wrong guess at an op's place shows only when the module around it does. */
    pass.is_guessed |= stage->is_of_modules && tracer->has_guessed;
    tracer->has_guessed = !stage->dumps.at[0].is_whole && (tracer->has_guessed || pass.is_guessed);
    VEC_PUSH(tracer->trace, pass);
}

static void add_stage(Tracer *tracer, const Stage *stage)
{
    Module *module = read_stage(tracer, stage);
    const Module *last = tracer->trace.count ? VEC_LAST(tracer->trace).module : NULL;
    if (!stage->is_before)
        add_pass(tracer, "", stage->pass, stage, module);
    else if (tracer->trace.count == 0)
        add_pass(tracer, "input", SPAN(""), stage, module);
    else if (!tracer->has_after_dumps)
        add_pass(tracer, "", tracer->pending, stage, module);
    else if (module && (!last || !modules_have_same_ops(last, module)))
        add_pass(tracer, "before ", stage->pass, stage, module);
    else if (module)
        module_free(module);
    tracer->pending = stage->pass;
}

/* A function that the log has not shown before is taken to start as it is first shown. */
static void add_first_sightings(Tracer *tracer, const Dump *first, const Dump *end, bool modules)
{
    Dumps sightings = {0};
    Map seen = {0};
    Buffer ignored = {0};
    for (const Dump *dump = first; dump < end; dump++) {
        MapEntry *entry = map_entry(&seen, unit_of(dump));
        if (!entry->number && dump_is_module(dump) == modules && is_readable(dump, &ignored)) {
            entry->number = 1;
            VEC_PUSH(sightings, *dump);
        }
    }
    splice_dumps(&tracer->text, &sightings, true);
    VEC_FREE(sightings);
    map_free(&seen);
    buffer_free(&ignored);
}

/* Under --mlir-print-ir-module-scope, a pass on one function prints the whole module. The first
 * such dump gives the rest of the module, and each is then narrowed to its function. */
static void narrow(Tracer *tracer, Dump *dump, Arena *arena)
{
    Buffer text = {0};
    if (dump_is_module(dump) && dump->ran_on.length && !span_equal(dump->ran_on, dump->symbol) &&
        cut_out_symbol(&text, dump->text, unquoted(dump->ran_on))) {
        if (tracer->text.length == 0)
            buffer_add(&tracer->text, dump->text);
        dump->text = arena_span(arena, buffer_span(&text));
        op_heading_read(dump->text, &dump->op, &dump->symbol);
    }
    buffer_free(&text);
}

static void place_dumps(Tracer *tracer, Dump *first, Dump *end, bool modules, Span later)
{
    namesakes_tell_apart(first, end, modules, buffer_span(&tracer->text), later);
    if (tracer->trace.count == 0)
        add_first_sightings(tracer, first, end, modules);
}

/* `later` is the next dump of the whole module, if there is one. */
static void add_run(Tracer *tracer, Dump *first, Dump *end, Span later)
{
    if (!first->is_whole) {
        place_dumps(tracer, first, end, true, later);
        place_dumps(tracer, first, end, false, later);
    }
    Stages stages = group_by_pass(first, end);
    for (size_t i = 0; i < stages.count; i++) {
        add_stage(tracer, &stages.at[i]);
        VEC_FREE(stages.at[i].dumps);
    }
    VEC_FREE(stages);
}

static void add_dumps(Tracer *tracer, const Dumps *dumps, Arena *arena)
{
    for (size_t i = 0; i < dumps->count; i++) {
        Dump *dump = &dumps->at[i];
        tracer->has_after_dumps |= !dump->is_before && !dump->failed && !dump->is_garbled;
        narrow(tracer, dump, arena);
    }
    nesting_find(dumps, arena);
    for (size_t first = 0, end = 1; first < dumps->count; first = end++) {
        while (end < dumps->count && !dumps->at[first].is_whole && !dumps->at[end].is_whole)
            end++;
        add_run(tracer, &dumps->at[first], &dumps->at[end],
                end < dumps->count ? dumps->at[end].text : SPAN(""));
    }
}

bool trace_read(Trace *trace, OpRegistry *ops, const char *path, Buffer *messages)
{
    Tracer tracer = {file_shown_name(path), ops, .messages = messages};
    Dumps dumps = {0};
    Arena arena = {0};
    const bool read = log_files_read(path, &dumps, &arena, messages);
    if (read)
        add_dumps(&tracer, &dumps, &arena);
    VEC_FREE(dumps);
    arena_free(&arena);
    buffer_free(&tracer.text);
    *trace = tracer.trace;
    return read;
}

void trace_free(Trace *trace)
{
    for (size_t i = 0; i < trace->count; i++) {
        free(trace->at[i].name);
        free(trace->at[i].path);
        if (trace->at[i].module)
            module_free(trace->at[i].module);
    }
    VEC_FREE(*trace);
}
