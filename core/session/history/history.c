#include "core/session/history/history.h"

#include "core/base/suggest.h"
#include "core/compiler/text/transition.h"
#include "core/session/record/patch.h"
#include "core/session/script/words.h"
#include "core/text/printer.h"

enum { LOADED_EVERY = 64 };

static const char *keep_text(History *history, const char *text)
{
    return text ? arena_span(&history->arena, span_of(text)).data : NULL;
}

static void adopt(Step *parent, Step *child)
{
    Step **link = &parent->first_child;
    while (*link)
        link = &(*link)->next_sibling;
    *link = parent->redo = child;
    child->parent = parent;
    child->depth = parent->depth + 1;
}

Step *history_add(History *history, const Step *step)
{
    Step *added = ARENA_NEW(&history->arena, Step, 1);
    *added = (Step){.number = history->steps.count,
                    .kind = step->kind,
                    .label = keep_text(history, step->label),
                    .pattern = keep_text(history, step->pattern),
                    .address = keep_text(history, step->address),
                    .pass = keep_text(history, step->pass),
                    .fold_limit = step->fold_limit,
                    .record = arena_span(&history->arena, step->record),
                    .module = step->module ? step->module : history->current->module,
                    .owns_module = step->module != NULL,
                    .change = step->change,
                    .made = step->made};
    Buffer word = {0};
    for (Span rest = span_of(step->kind == STEP_PATTERN ? step->address : "");
         word_take(&rest, &word) == WORD_TAKEN;)
        added->place_count++;
    buffer_free(&word);
    added->cost = added->owns_module
                      ? cost_under(added->module->root)
                      : cost_sum(history->current->cost, cost_of_change(&added->change));
    if (history->current)
        adopt(history->current, added);
    VEC_PUSH(history->steps, added);
    return history->current = added;
}

void history_start(History *history, Module *module)
{
    *history = (History){0};
    history_add(history, &(Step){.kind = STEP_OPEN, .label = module->path, .module = module});
}

void history_free(History *history)
{
    for (size_t i = 0; i < history->steps.count; i++) {
        Step *step = history->steps.at[i];
        if (step->owns_module)
            module_free(step->module);
        free(step->mark);
        free(step->note);
    }
    while (history->retired.count)
        module_free(VEC_POP(history->retired));
    VEC_FREE(history->retired);
    VEC_FREE(history->steps);
    VEC_FREE(history->annotated);
    VEC_FREE(history->expectations);
    arena_free(&history->arena);
    *history = (History){0};
}

/* Takes the memory of `text`. */
static void replace_module(Step *step, Buffer *text)
{
    Module *module = module_open_like(step->module, text, NULL);
    module_free(step->module);
    step->module = module;
}

void history_unload_behind(History *history, size_t first)
{
    Step *step = history->current->parent ? history->current->parent->parent : NULL;
    if (!step || step->number < first || step->kind != STEP_TOOL || step->is_unloaded ||
        !step->parent->owns_module || step->depth % LOADED_EVERY == 0)
        return;
    for (const Step *child = step->first_child; child; child = child->next_sibling)
        if (!child->owns_module)
            return;
    replace_module(step, &(Buffer){0});
    step->is_unloaded = true;
}

static void print_source(Buffer *out, const Step *step)
{
    Buffer before = {0};
    if (step->is_unloaded && step->parent) {
        print_source(&before, step->parent);
        patch_apply(out, buffer_span(&before), step->record);
    } else {
        buffer_add(out, step->module->source);
    }
    buffer_free(&before);
}

void history_load(Step *step)
{
    if (!step->is_unloaded)
        return;
    Buffer text = {0};
    print_source(&text, step);
    replace_module(step, &text);
    step->is_unloaded = false;
}

/* A step that owns its module has an empty change, so crossing it only switches modules. */
static void travel(Step *from, Step *to, bool remember)
{
    VEC(Step *) descent = {0};
    while (from != to) {
        if (from->depth > to->depth) {
            change_undo(&from->change);
            from = from->parent;
        } else {
            VEC_PUSH(descent, to);
            to = to->parent;
        }
    }
    while (descent.count) {
        Step *step = VEC_POP(descent);
        change_redo(&step->change);
        if (remember)
            step->parent->redo = step;
    }
    VEC_FREE(descent);
}

void history_goto(History *history, Step *target)
{
    travel(history->current, target, true);
    if (target->parent)
        history_load(target->parent);
    history_load(target);
    history->current = target;
}

void history_print_state(History *history, Step *step, Buffer *out)
{
    history_load(step);
    travel(history->current, step, false);
    print_module(out, step->module);
    travel(step, history->current, false);
}

static Step *find_marked(const History *history, Span name)
{
    for (size_t i = 0; i < history->annotated.count; i++) {
        Step *step = history->annotated.at[i];
        if (step->mark && span_is(name, step->mark))
            return step;
    }
    return NULL;
}

Step *history_find(const History *history, Span name, Buffer *error)
{
    int64_t number = 0;
    if (span_to_int(name, &number)) {
        if (number >= 0 && (uint64_t)number < history->steps.count)
            return history->steps.at[number];
        buffer_printf(error, "no step %.*s; the last is %zu", SPAN_ARG(name),
                      history->steps.count - 1);
        return NULL;
    }
    Step *marked = find_marked(history, name);
    if (marked)
        return marked;
    Suggestions nearest = {.typed = name};
    for (size_t i = 0; i < history->steps.count; i++)
        if (history->steps.at[i]->mark)
            suggestions_offer(&nearest, span_of(history->steps.at[i]->mark));
    buffer_add_text(error, "no step is marked ");
    buffer_add_inert(error, name);
    suggestions_add(&nearest, error);
    return NULL;
}

static void set_mark(History *history, Step *step, char *mark)
{
    free(step->mark);
    step->mark = mark;
    VEC_PUSH(history->annotated, step);
}

void history_mark(History *history, Step *step, Span name)
{
    Buffer mark = {0};
    buffer_add(&mark, name);
    Step *holder = find_marked(history, name);
    if (holder)
        set_mark(history, holder, NULL);
    set_mark(history, step, buffer_release(&mark));
}

void history_add_note(History *history, Step *step, Span text)
{
    Buffer note = {0};
    if (step->note)
        buffer_printf(&note, "%s\n", step->note);
    buffer_add(&note, text);
    free(step->note);
    step->note = buffer_release(&note);
    VEC_PUSH(history->annotated, step);
}

void history_add_expectation(History *history, const Expectation *expectation)
{
    Expectation **link = &history->steps.at[expectation->step->number]->expectations;
    for (; *link; link = &(*link)->next)
        if (strcmp((*link)->line, expectation->line) == 0 &&
            strcmp((*link)->settings, expectation->settings) == 0 &&
            (*link)->rule_loads == expectation->rule_loads)
            return;
    Expectation *added = *link = arena_copy(&history->arena, expectation, sizeof *expectation);
    added->line = keep_text(history, expectation->line);
    added->settings = keep_text(history, expectation->settings);
    added->next = NULL;
    VEC_PUSH(history->expectations, added);
}

bool step_descends_from(const Step *step, const Step *ancestor)
{
    while (step->depth > ancestor->depth)
        step = step->parent;
    return step == ancestor;
}

static bool inserts(const Change *change, const Op *op)
{
    for (size_t i = 0; i < change->count; i++)
        if (change->edits[i].kind == EDIT_INSERT && op_is_within(op, change->edits[i].op) &&
            op->id >= change->op_ids_before)
            return true;
    return false;
}

const Step *step_maker(const Step *step, const Op *op)
{
    while (!step->owns_module && !inserts(&step->change, op))
        step = step->parent;
    return step;
}

HistoryRow *history_rows(const History *history)
{
    HistoryRow *rows = memory_zeroed(history->steps.count, sizeof *rows);
    VEC(HistoryRow) waiting = {0};
    VEC_PUSH(waiting, (HistoryRow){.step = history->steps.at[0]});
    for (size_t count = 0; waiting.count; count++) {
        const HistoryRow row = rows[count] = VEC_POP(waiting);
        for (Step *child = row.step->first_child; child; child = child->next_sibling) {
            const bool branches = child != row.step->first_child;
            VEC_PUSH(waiting, (HistoryRow){child, row.indent + branches, branches});
        }
    }
    VEC_FREE(waiting);
    return rows;
}

const Step **history_path(const Step *last)
{
    const Step **path = memory_zeroed(last->depth + 1, sizeof *path);
    for (const Step *step = last; step; step = step->parent)
        path[step->depth] = step;
    return path;
}
