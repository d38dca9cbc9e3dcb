/* `help`, made from the command table and the pattern table. */
#include "core/base/suggest.h"
#include "core/session/command.h"
#include "core/session/describe.h"

enum { HELP_COLUMN = 34 };

static const char *topic_name(Topic topic)
{
    static const char *const names[TOPIC_COUNT] = {
        [TOPIC_LOOK] = "look",       [TOPIC_MOVE] = "move",     [TOPIC_CHOOSE] = "choose",
        [TOPIC_ANALYSE] = "analyse", [TOPIC_ASSERT] = "assert", [TOPIC_FILES] = "files"};
    return names[topic];
}

static void print_command(Buffer *out, const Command *command)
{
    const int room = HELP_COLUMN - (int)strlen(command->name);
    buffer_printf(out, "  %s %-*s %s\n", command->name, room, command->usage, command->help);
}

static void print_topic(Buffer *out, Topic topic)
{
    buffer_printf(out, "%s\n", topic_name(topic));
    for (size_t i = 0; command_at(i); i++)
        if (command_at(i)->topic == topic)
            print_command(out, command_at(i));
}

static void print_everything(Buffer *out)
{
    for (Topic topic = 0; topic < TOPIC_COUNT; topic++)
        print_topic(out, topic);
    buffer_add_text(out, "\nADDR is %name, @function/%name or @function. STEP is a number or a "
                         "mark.\nhelp also takes a command, a pattern, a set, or `patterns`.\n");
}

static void print_commands_named(Buffer *out, Span asked, Suggestions *nearest)
{
    for (size_t i = 0; command_at(i); i++) {
        Span name = span_of(command_at(i)->name);
        suggestions_offer(nearest, name);
        Span first;
        if (span_equal(name, asked) || (span_split(&name, ' ', &first) && span_equal(first, asked)))
            print_command(out, command_at(i));
    }
    for (Topic topic = 0; topic < TOPIC_COUNT; topic++)
        if (span_is(asked, topic_name(topic)))
            print_topic(out, topic);
}

static Status run_help(Call *call)
{
    if (!call->count) {
        print_everything(call->out);
        return STATUS_OK;
    }
    Buffer asked = {0};
    buffer_printf(&asked, "%s %.*s", call->words[0].data, SPAN_ARG(call->words[1]));
    Suggestions nearest = {.typed = span_trim(buffer_span(&asked))};
    const size_t start = call->out->length;
    print_commands_named(call->out, nearest.typed, &nearest);

    Context *context = call->session->options.context;
    const Pattern *pattern = pattern_find(context, nearest.typed, NULL);
    const Span list = span_is(nearest.typed, "patterns") ? SPAN("all") : nearest.typed;
    Patterns chosen = {0};
    Buffer error = {0};
    if (pattern)
        describe_pattern(call->out, context, pattern);
    else if (patterns_choose(context, list, &chosen, NULL))
        describe_patterns(call->out, &chosen);
    VEC_FREE(chosen);

    const bool found = call->out->length > start;
    if (!found) {
        for (size_t i = 0; i < context->patterns.count; i++)
            suggestions_offer(&nearest, span_of(context->patterns.at[i]->name));
        suggestions_add(&nearest, &error);
        call_fail(call, STATUS_BAD_INPUT, "no help on %.*s%s", SPAN_ARG(nearest.typed),
                  buffer_text(&error));
    }
    buffer_free(&error);
    buffer_free(&asked);
    return found ? STATUS_OK : STATUS_BAD_INPUT;
}

static const Command commands[] = {
    {.name = "help",
     .usage = "[TOPIC]",
     .help = "list the commands, or explain a command or a pattern",
     .topic = TOPIC_FILES,
     .arguments = {ARG_TOPIC, ARG_WORD},
     .traits = COMMAND_NEEDS_NO_MODULE,
     .run = run_help},
};

const CommandGroup help_commands = {commands, COUNT_OF(commands)};
