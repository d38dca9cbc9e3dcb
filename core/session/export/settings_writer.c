#include "core/session/export/settings_writer.h"

#include "core/analysis/explore.h"

/* "set order " or "benefit any.cse " */
static Span setting_of(Span command)
{
    const char *space = memrchr(command.data, ' ', command.length);
    return space ? span_between(command.data, space + 1) : command;
}

/* `data` is NULL if none of `commands` makes it. */
static Span find_setting(Span commands, Span setting)
{
    for (Span line; span_split(&commands, '\n', &line);)
        if (span_equal(setting_of(line), setting))
            return line;
    return (Span){0};
}

static void forget(SettingsWriter *writer, Span setting)
{
    Buffer kept = {0};
    Span rest = buffer_span(&writer->in_force);
    for (Span line; span_split(&rest, '\n', &line);)
        if (!span_equal(setting_of(line), setting))
            buffer_printf(&kept, "%.*s\n", SPAN_ARG(line));
    buffer_free(&writer->in_force);
    writer->in_force = kept;
}

/* The command that gives a number its usual value; nothing for the other settings. */
static void print_usual(Buffer *out, const SettingsWriter *writer, Span setting)
{
    const Pattern *pattern =
        span_starts_with(setting, "benefit ")
            ? pattern_find(writer->usual.context, span_trim(span_after(setting, strlen("benefit"))),
                           NULL)
            : NULL;
    const int64_t value = pattern ? options_benefit(&writer->usual, pattern)
                          : span_is(setting, "set fold-limit ")    ? DEFAULT_FOLD_LIMIT
                          : span_is(setting, "set search-budget ") ? DEFAULT_EXPLORE_BUDGET
                                                                   : -1;
    if (value >= 0)
        buffer_printf(out, "%.*s%lld", SPAN_ARG(setting), (long long)value);
}

void settings_write_one(SettingsWriter *writer, Span command)
{
    Buffer usual = {0};
    const Span setting = setting_of(command);
    const Span made = find_setting(buffer_span(&writer->in_force), setting);
    print_usual(&usual, writer, setting);
    if (!span_equal(command, made.data ? made : buffer_span(&usual))) {
        buffer_printf(writer->out, "%.*s\n", SPAN_ARG(command));
        forget(writer, setting);
        buffer_printf(&writer->in_force, "%.*s\n", SPAN_ARG(command));
    }
    buffer_free(&usual);
}

void settings_write_all(SettingsWriter *writer, Span commands)
{
    Buffer all = {0};
    Span made = buffer_span(&writer->in_force);
    for (Span line; span_split(&made, '\n', &line);)
        if (!find_setting(commands, setting_of(line)).data) {
            print_usual(&all, writer, setting_of(line));
            buffer_add_char(&all, '\n');
        }
    buffer_add(&all, commands);
    Span rest = buffer_span(&all);
    for (Span line; span_split(&rest, '\n', &line);)
        if (span_starts_with(line, "benefit ") ||
            span_is_any(setting_of(line), "use |set order |set fold-limit |set search-budget "))
            settings_write_one(writer, line);
    buffer_free(&all);
}

void settings_forget_choice(SettingsWriter *writer)
{
    forget(writer, SPAN("use "));
}
