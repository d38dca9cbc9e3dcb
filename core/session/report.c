#include "core/session/report.h"

#include "core/analysis/compare.h"
#include "core/analysis/influence.h"
#include "core/analysis/transposes.h"
#include "core/compiler/run/timeline.h"
#include "core/ir/address.h"
#include "core/ops/open.h"
#include "core/rewrite/choice.h"
#include "core/view/diff.h"

enum { DEEPEST_INDENT = 20 };

void report_label(Buffer *out, const Step *step)
{
    buffer_printf(out, "%s%s", step->kind == STEP_OPEN ? "opened " : "", step->label);
}

void report_cost(Buffer *out, Cost cost)
{
    buffer_add_count(out, cost.transposes, "transpose");
    if (cost.transposes) {
        buffer_add_text(out, ", ");
        cost_print_bytes(out, cost);
    }
    if (cost.possible_transposes) {
        buffer_add_text(out, ", and ");
        cost_print_possible(out, cost.possible_transposes);
    }
}

void report_possible_transposes(Buffer *out, const Step *current)
{
    if (current->cost.possible_transposes)
        possible_transposes_print(out, current->module);
}

const char *set_that_would_match(Op *op, const RewriteOptions *options)
{
    const Patterns *all = &options->context->patterns;
    for (size_t i = 0; op->def && i < all->count; i++) {
        const Pattern *pattern = all->at[i];
        if (!pattern->sets || options_enables(options, pattern) ||
            pattern_match(pattern, op, options, NULL) != VERDICT_MATCHED)
            continue;
        for (size_t set = 0; pattern_set_name(set); set++)
            if (pattern_is_listed(pattern, span_of(pattern_set_name(set))))
                return pattern_set_name(set);
    }
    return NULL;
}

void report_no_match(Buffer *out, const Session *session)
{
    buffer_add_text(out, "no enabled pattern matches");
    if (!session->history.current->cost.transposes)
        return;
    const Op *root = session_module(session)->root;
    const char *set = NULL;
    for (Op *op = op_walk_next(root, root); op && !set; op = op_walk_next(op, root))
        set = set_that_would_match(op, &session->options);
    if (set)
        buffer_printf(out, "; some do after `use %s`", set);
    buffer_add_text(out, "; `best` tries them all, and `transposes` says what stops each");
}

static void report_label_and_cost(Buffer *out, const Step *step)
{
    report_label(out, step);
    if (step->kind == STEP_TOOL && *step->pattern && *step->pass)
        buffer_printf(out, " in %s", step->pass);
    buffer_add_text(out, " (");
    report_cost(out, step->cost);
    buffer_add_char(out, ')');
    if (step->mark)
        buffer_printf(out, " [%s]", step->mark);
    buffer_add_char(out, '\n');
}

void report_state(Buffer *out, const Step *step)
{
    buffer_printf(out, "step %zu: ", step->number);
    report_label_and_cost(out, step);
}

void report_run(Buffer *out, const char *end, const Step *first, const Step *last)
{
    buffer_printf(out, "run %s after ", end);
    buffer_add_count(out, (int64_t)(last->depth - first->depth), "step");
    buffer_add_text(out, ": ");
    report_cost(out, first->cost);
    buffer_add_text(out, " -> ");
    report_cost(out, last->cost);
    buffer_add_char(out, '\n');
}

void report_culprit(Buffer *out, const Step *step)
{
    if (step->kind == STEP_TOOL)
        buffer_printf(out, "%s%s%s%s%s", name_in_prose(step->pattern), *step->address ? " at " : "",
                      step->address, *step->pass ? ", in pass " : "", step->pass);
    else
        report_label(out, step);
    buffer_printf(out, " (step %zu)\n", step->number);
}

void report_step(Buffer *out, const Session *session, const Step *step)
{
    report_state(out, step);
    if (step->owns_module)
        return;
    Influence influence = influence_of_step(&step->made, &step->change, &session->options);
    influence_print(out, &influence, "  ");
    influence_free(&influence);
}

void report_history(Buffer *out, const History *history)
{
    HistoryRow *rows = history_rows(history);
    for (size_t i = 0; i < history->steps.count; i++) {
        const Step *step = rows[i].step;
        const int indent = 2 * int_min(rows[i].indent, DEEPEST_INDENT);
        buffer_printf(out, "%c %*s%zu ", step == history->current ? '*' : ' ', indent,
                      rows[i].starts_branch ? "\\ " : "", step->number);
        report_label_and_cost(out, step);
        Span note = span_of(step->note ? step->note : "");
        for (Span line; span_split(&note, '\n', &line);)
            buffer_printf(out, "%*s# %.*s\n", indent + 4, "", SPAN_ARG(line));
    }
    free(rows);
}

size_t report_matches(Buffer *out, Op *op, const RewriteOptions *options)
{
    size_t count = 0;
    for (Op *root = op; root; root = op_walk_next(root, op)) {
        const Patterns *patterns = patterns_at(options, root);
        for (size_t i = 0; i < patterns->count; i++) {
            if (pattern_match(patterns->at[i], root, options, NULL) != VERDICT_MATCHED)
                continue;
            buffer_printf(out, "%s ", patterns->at[i]->name);
            address_print(out, root);
            buffer_add_char(out, '\n');
            count++;
        }
    }
    return count;
}

/* Another tool names and orders values as it likes, so its changes are told without either. */
static void draw_changed_ops(Canvas *canvas, Step *const steps[2], Buffer texts[2], int width)
{
    Buffer lines = {0};
    Module *modules[2];
    for (int i = 0; i < 2; i++)
        modules[i] = module_open(steps[i]->module->registry, steps[i]->module->path, &texts[i],
                                 steps[i]->module->split, &lines, NULL);
    buffer_truncate(&lines, 0);
    if (modules[0] && modules[1])
        compare_print_diff(&lines, modules[0], modules[1]);
    diff_draw_listed(canvas, buffer_span(&lines), width);
    if (!lines.length)
        canvas_text(canvas, INK_FAINT, "no op differs but for names, order and locations\n");
    for (int i = 0; i < 2; i++)
        if (modules[i])
            module_free(modules[i]);
    buffer_free(&lines);
}

bool report_draw_difference(Canvas *canvas, History *history, Step *from, Step *to, int width)
{
    Buffer texts[2] = {0};
    history_print_state(history, from, &texts[0]);
    history_print_state(history, to, &texts[1]);
    bool differs = !span_equal(buffer_span(&texts[0]), buffer_span(&texts[1]));
    if (from->module == to->module)
        differs = diff_draw_texts(canvas, buffer_span(&texts[0]), buffer_span(&texts[1]), width);
    else if (differs)
        draw_changed_ops(canvas, (Step *const[]){from, to}, texts, width);
    buffer_free(&texts[0]);
    buffer_free(&texts[1]);
    return differs;
}
