#include "core/session/script.h"
#include "core/session/export/export.h"
#include "core/session/report.h"
#include "core/session/words.h"

static void print_choice(Buffer *out, const RewriteOptions *options)
{
    const RewriteOptions usual = rewrite_options_default(options->context);
    buffer_add_text(out, "use ");
    options_print_choice(out, options);
    buffer_add_char(out, '\n');
    for (size_t i = 0; i < options->context->patterns.count; i++) {
        const Pattern *pattern = options->context->patterns.at[i];
        if (options_benefit(options, pattern) != options_benefit(&usual, pattern))
            buffer_printf(out, "benefit %s %d\n", pattern->name, options_benefit(options, pattern));
    }
    buffer_printf(out, "set order %s\n",
                  options->order == ORDER_TOP_DOWN ? "top-down" : "bottom-up");
}

static void print_fold_limit(Buffer *out, int64_t limit)
{
    buffer_printf(out, "set fold-limit %lld\n", (long long)limit);
}

void export_settings(Buffer *out, const Session *session)
{
    print_choice(out, &session->options);
    print_fold_limit(out, session->options.fold_limit);
    buffer_printf(out, "set check %s\n", session->check_steps ? "on" : "off");
    if (session->search_budget != DEFAULT_EXPLORE_BUDGET)
        buffer_printf(out, "set search-budget %lld\n", (long long)session->search_budget);
}

/* What the lines written so far leave in force. */
typedef struct Writer {
    Buffer *out;
    const Step *at;
    int64_t fold_limit;
    bool split;
} Writer;

static void write_fold_limit(Writer *writer, int64_t limit)
{
    if (limit != writer->fold_limit)
        print_fold_limit(writer->out, limit);
    writer->fold_limit = limit;
}

static void write_module(Writer *writer, const Step *step)
{
    Buffer *out = writer->out;
    if (step->module->split != writer->split)
        buffer_printf(out, "set split %s\n", step->module->split ? "on" : "off");
    writer->split = step->module->split;
    Span rest;
    const Command *maker = command_find(span_of(step->label), &rest);
    if (step->kind == STEP_MODULE && maker && maker->traits & COMMAND_REPLACES_MODULE &&
        text_is_plain(span_of(step->label))) {
        buffer_add_text(out, step->label);
    } else {
        buffer_add_text(out, step->kind == STEP_OPEN ? "load " : "replace ");
        word_print(out, span_of(step->label));
    }
    buffer_add_char(out, '\n');
    attachment_print(out, step->module->source);
}

static void write_annotations(Buffer *out, const Step *step)
{
    if (step->mark) {
        buffer_add_text(out, "mark ");
        word_print(out, span_of(step->mark));
        buffer_add_char(out, '\n');
    }
    Span note = span_of(step->note ? step->note : "");
    for (Span line; span_split(&note, '\n', &line);) {
        if (text_is_plain(line)) {
            buffer_printf(out, "note %.*s\n", SPAN_ARG(line));
        } else {
            buffer_add_text(out, "note\n");
            attachment_print(out, line);
        }
    }
}

static void write_goto(Writer *writer, const Step *step)
{
    if (step != writer->at)
        buffer_printf(writer->out, "\ngoto %zu\n", step->number);
}

static void write_step(Writer *writer, const Step *step, size_t number)
{
    Buffer *out = writer->out;
    write_goto(writer, step->parent);
    buffer_printf(out, "\n# step %zu: ", number);
    report_cost(out, step->cost);
    buffer_add_char(out, '\n');
    if (step->kind == STEP_PATTERN) {
        write_fold_limit(writer, step->fold_limit);
        buffer_printf(out, "apply %s %s\n", step->pattern, step->address);
        attachment_print(out, step->record);
    } else {
        write_module(writer, step);
    }
    write_annotations(out, step);
    writer->at = step;
}

void export_script(Buffer *out, const Session *session, const Step *last)
{
    const History *history = &session->history;
    Writer writer = {.out = out, .fold_limit = DEFAULT_FOLD_LIMIT};
    buffer_printf(out,
                  "# A permscope session. Run it with: permscope replay FILE\nformat %d\nbegin\n",
                  SCRIPT_FORMAT);
    print_choice(out, &session->options);
    if (last) {
        const Step **path = history_path(last);
        for (size_t i = 0; i <= last->depth; i++)
            write_step(&writer, path[i], i);
        free(path);
    } else {
        for (size_t i = 0; i < history->steps.count; i++)
            write_step(&writer, history->steps.at[i], i);
        write_goto(&writer, history->current);
    }
    write_fold_limit(&writer, session->options.fold_limit);
    buffer_add_text(out, "\nend\n");
}
