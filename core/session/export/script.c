/* Steps and rule files go in the order in which they came, so that each step is made again under
 * the rules that first made it. */
#include "core/session/script/script.h"
#include "core/session/export/export.h"
#include "core/session/export/settings_writer.h"
#include "core/session/record/recorded.h"
#include "core/session/report.h"
#include "core/session/script/words.h"
#include "core/session/settings.h"

/* What the lines written so far leave in force. */
typedef struct Writer {
    Buffer *out;
    const Session *session;
    const Step *last; /* the end of the one path to write, or NULL for the whole tree */
    VEC(const Step *) written;
    const Step *at;
    SettingsWriter settings;
    size_t rule_loads;
    bool split;
    bool needs_format_2;
} Writer;

static size_t number_of(const Writer *writer, const Step *step)
{
    return writer->last ? step->depth : step->number;
}

static void write_goto(Writer *writer, const Step *step)
{
    if (step != writer->at)
        buffer_printf(writer->out, "\ngoto %zu\n", number_of(writer, step));
    writer->at = step;
}

/* Those that held under the rules now in force. */
static void write_expectations(Writer *writer, const Step *step)
{
    for (const Expectation *each = step->expectations; each; each = each->next) {
        const Command *command = command_find(span_of(each->line), &(Span){0});
        if (each->rule_loads != writer->rule_loads || !command)
            continue;
        write_goto(writer, step);
        settings_write_all(&writer->settings, span_of(each->settings));
        buffer_printf(writer->out, "%s\n", each->line);
        writer->needs_format_2 |= (command->traits & COMMAND_NEEDS_FORMAT_2) != 0;
    }
}

static void write_rules(Writer *writer, size_t count)
{
    while (writer->rule_loads < count) {
        const RuleFile *file = &writer->session->rule_loads.at[writer->rule_loads++];
        buffer_add_text(writer->out, "\nrules ");
        word_print(writer->out, span_of(file->name));
        buffer_add_char(writer->out, '\n');
        attachment_print(writer->out, file->text);
        settings_forget_choice(&writer->settings);
        writer->needs_format_2 = true;
        for (size_t i = 0; i < writer->written.count; i++)
            write_expectations(writer, writer->written.at[i]);
    }
}

static void write_rewrite(Writer *writer, const Step *step)
{
    Buffer text = {0};
    buffer_printf(&text, "set fold-limit %lld", (long long)step->fold_limit);
    settings_write_one(&writer->settings, buffer_span(&text));
    buffer_printf(writer->out, "apply %s %s\n", step->pattern, step->address);
    writer->needs_format_2 |= step->place_count > 1;
    buffer_truncate(&text, 0);
    /* A step that was rebuilt from its record is one that its pattern cannot make again. */
    if (step->owns_module)
        buffer_add(&text, step->record);
    else
        writer->needs_format_2 |= recorded_print(&text, step->record);
    attachment_print(writer->out, buffer_span(&text));
    buffer_free(&text);
}

static void write_tool_step(Writer *writer, const Step *step)
{
    const char *const words[] = {"tool-step", step->pattern, step->address, step->pass};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        word_print(writer->out, span_of(words[i]));
        buffer_add_char(writer->out, i + 1 < COUNT_OF(words) ? ' ' : '\n');
    }
    attachment_print(writer->out, step->record);
    writer->needs_format_2 = true;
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

static void write_step(Writer *writer, const Step *step)
{
    Buffer *out = writer->out;
    write_rules(writer, step->rule_loads);
    if (step->parent)
        write_goto(writer, step->parent);
    buffer_printf(out, "\n# step %zu: ", number_of(writer, step));
    report_cost(out, step->cost);
    buffer_add_char(out, '\n');
    if (step->kind == STEP_PATTERN)
        write_rewrite(writer, step);
    else if (step->kind == STEP_TOOL)
        write_tool_step(writer, step);
    else
        write_module(writer, step);
    writer->at = step;
    VEC_PUSH(writer->written, step);
    write_annotations(out, step);
    write_expectations(writer, step);
}

static void write_session(Writer *writer)
{
    const Session *session = writer->session;
    const History *history = &session->history;
    const Step *last = writer->last;
    Buffer settings = {0};
    write_rules(writer, history->steps.at[0]->rule_loads);
    /* The choice may name the rules of a later file. */
    if (writer->rule_loads == session->rule_loads.count)
        settings_print_patterns(&settings, &session->options);
    settings_write_all(&writer->settings, buffer_span(&settings));

    const Step **path = last ? history_path(last) : NULL;
    for (size_t i = 0; i < (last ? last->depth + 1 : history->steps.count); i++)
        write_step(writer, last ? path[i] : history->steps.at[i]);
    free(path);
    write_rules(writer, session->rule_loads.count);
    write_goto(writer, last ? last : history->current);

    buffer_truncate(&settings, 0);
    settings_print(&settings, session);
    settings_write_all(&writer->settings, buffer_span(&settings));
    buffer_free(&settings);
}

void export_script(Buffer *out, const Session *session, const Step *last)
{
    Writer writer = {out, session, last,
                     .settings = {out, .usual = rewrite_options_default(session->options.context)}};
    buffer_add_text(out, "# A permscope session. Run it with: permscope replay FILE\nformat ");
    const size_t format_at = out->length;
    buffer_add_text(out, "1\nbegin\n");
    write_session(&writer);
    buffer_add_text(out, "\nend\n");
    if (writer.needs_format_2)
        out->data[format_at] = '2';
    VEC_FREE(writer.written);
    buffer_free(&writer.settings.in_force);
}
