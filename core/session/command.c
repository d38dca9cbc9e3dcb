#include "core/session/command.h"

#include "core/base/suggest.h"
#include "core/ir/address.h"
#include "core/session/script/words.h"
#include "core/session/settings.h"

/* One a line, in the order of `help`. */
static const CommandGroup *const groups[] = {
    &look_commands,       //
    &view_commands,       //
    &match_commands,      //
    &move_commands,       //
    &attach_commands,     //
    &choose_commands,     //
    &expect_commands,     //
    &file_commands,       //
    &debug_commands,      //
    &check_commands,      //
    &bisect_commands,     //
    &search_commands,     //
    &reproducer_commands, //
    &lesson_commands,     //
    &help_commands,       //
};

const Command *command_at(size_t index)
{
    for (size_t i = 0; i < COUNT_OF(groups); index -= groups[i++]->count)
        if (index < groups[i]->count)
            return &groups[i]->commands[index];
    return NULL;
}

static Span take_bare_word(Span *rest)
{
    *rest = span_trim(*rest);
    Span word = {rest->data, 0};
    while (word.length < rest->length && !strchr(" \t", rest->data[word.length]))
        word.length++;
    *rest = span_after(*rest, word.length);
    return word;
}

const Command *command_find(Span line, Span *rest)
{
    const Span first = take_bare_word(&line);
    Span after_second = line;
    const Span second = take_bare_word(&after_second);
    const Command *found = NULL;
    for (size_t i = 0; command_at(i); i++) {
        Span name = span_of(command_at(i)->name);
        if (!span_equal(take_bare_word(&name), first))
            continue;
        if (!name.length) {
            found = command_at(i);
            *rest = span_trim(line);
        } else if (span_equal(span_trim(name), second)) {
            *rest = span_trim(after_second);
            return command_at(i);
        }
    }
    return found;
}

static Status fail_unknown(Call *call, Span line)
{
    Suggestions nearest = {.typed = take_bare_word(&line)};
    Buffer text = {0};
    for (size_t i = 0; command_at(i); i++) {
        Span name = span_of(command_at(i)->name);
        const Span first = take_bare_word(&name);
        if (span_equal(first, nearest.typed))
            buffer_printf(&text, "%s%.*s", text.length ? "," : "", SPAN_ARG(name));
        suggestions_offer(&nearest, first);
    }
    if (span_ends_with(nearest.typed, ";")) {
        call_fail(call, STATUS_BAD_INPUT, "; does not join commands: give each a line or an -e");
    } else if (text.length) {
        call_fail(call, STATUS_BAD_INPUT, "%.*s takes one of:%s", SPAN_ARG(nearest.typed),
                  buffer_text(&text));
    } else {
        suggestions_add(&nearest, &text);
        call_fail(call, STATUS_BAD_INPUT, "unknown command %.*s%s", SPAN_ARG(nearest.typed),
                  text.length ? buffer_text(&text) : "; help lists them");
    }
    buffer_free(&text);
    return STATUS_BAD_INPUT;
}

/* A list may have spaces as well as commas between its items. */
static WordEnd take_list(Span *rest, Buffer *list)
{
    const WordEnd end = word_take(rest, list);
    Buffer item = {0};
    while (end == WORD_TAKEN && word_take(rest, &item) == WORD_TAKEN) {
        if (!span_ends_with(buffer_span(list), ",") && buffer_text(&item)[0] != ',')
            buffer_add_char(list, ',');
        buffer_add(list, buffer_span(&item));
        buffer_truncate(&item, 0);
    }
    buffer_free(&item);
    return end;
}

static WordEnd take_argument(ArgumentKind kind, Span *rest, Buffer *word)
{
    if (kind == ARG_PATTERN_LIST)
        return take_list(rest, word);
    if (kind != ARG_REST)
        return word_take(rest, word);
    buffer_add(word, span_trim(*rest));
    *rest = span_after(*rest, rest->length);
    return word->length ? WORD_TAKEN : WORD_NONE;
}

static Status fail_usage(Call *call, const Command *command, bool has_stray_word)
{
    const ArgumentKind last = call->count ? command->arguments[call->count - 1] : ARG_NONE;
    const bool may_be_split =
        has_stray_word && (last == ARG_PATH || (last == ARG_WORD && !command->choices));
    return call_fail(call, STATUS_BAD_INPUT, "usage: %s%s%s%s", command->name,
                     *command->usage ? " " : "", command->usage,
                     may_be_split ? "; a word with spaces goes in quotes" : "");
}

static Status split_arguments(Call *call, const Command *command, Span rest)
{
    Buffer word = {0};
    WordEnd end = WORD_TAKEN;
    bool fits = true;
    while (fits && end == WORD_TAKEN) {
        const ArgumentKind kind =
            call->count < MAX_ARGUMENTS ? command->arguments[call->count] : ARG_NONE;
        buffer_truncate(&word, 0);
        end = take_argument(kind, &rest, &word);
        if (end != WORD_TAKEN)
            break;
        fits = kind != ARG_NONE && (kind != ARG_WORD || !command->choices ||
                                    span_is_any(buffer_span(&word), command->choices));
        if (fits)
            call->words[call->count++] = arena_span(&call->arena, buffer_span(&word));
    }
    buffer_free(&word);
    if (end == WORD_UNCLOSED)
        return call_fail(call, STATUS_BAD_INPUT, "a quote is not closed");
    if (!fits || call->count < command->required)
        return fail_usage(call, command, !fits);
    return STATUS_OK;
}

/* With `|` lines, a path only names their text. */
static bool reaches_outside(const Command *command, const CommandLine *line)
{
    bool has_path = false;
    for (size_t i = 0; i < MAX_ARGUMENTS; i++)
        has_path |= command->arguments[i] == ARG_PATH;
    return (has_path && !line->attachment.data) || command->traits & COMMAND_STARTS_PROGRAM;
}

static Status perform(Call *call, const Command *command, Span text)
{
    if (call->line->attachment.data && command->traits & COMMAND_REPLACES_MODULE)
        return call_replace_module(call, text);
    if (call->line->attachment.data && !(command->traits & COMMAND_TAKES_ATTACHMENT))
        return call_fail(call, STATUS_BAD_INPUT, "%s takes no | lines", command->name);
    if (call->session->sealed && reaches_outside(command, call->line))
        return call_fail(call, STATUS_NO, "%s may not use files or programs here", command->name);
    if (command->traits & COMMAND_STARTS_PROGRAM && call->line->script &&
        !call->session->allow_exec)
        return call_fail(call, STATUS_NO, "a script starts a program only under --allow-exec");
    const Handler attached = call->session->debuggee ? attached_handler(command->name) : NULL;
    return (attached ? attached : command->run)(call);
}

static Status dispatch(Call *call, Span text)
{
    if (memchr(text.data, '\n', text.length) || memchr(text.data, '\0', text.length))
        return call_fail(call, STATUS_BAD_INPUT,
                         "a command is one line of text; give each its own -e");
    Span rest = {0};
    const Command *command = command_find(text, &rest);
    const Status split = command ? split_arguments(call, command, rest) : fail_unknown(call, text);
    /* Taken as they are, they would make an expectation that cannot fail. */
    const char *typography = !command || split != STATUS_OK || command->topic == TOPIC_ASSERT
                                 ? line_typography_fault(text)
                                 : NULL;
    if (typography)
        return call_fail(call, STATUS_BAD_INPUT, "%s", typography);
    if (!command || split != STATUS_OK)
        return STATUS_BAD_INPUT;
    if (!(command->traits & COMMAND_NEEDS_NO_MODULE) && !session_is_open(call->session))
        return call_fail(call, STATUS_BAD_INPUT,
                         "no module is open; load one, or give batch a FILE or replay an --input");
    const Supervisor supervisor = call->session->supervisor;
    if (supervisor.admit && !supervisor.admit(supervisor.context, call, command))
        return STATUS_NO;
    const Status status = perform(call, command, text);
    if (supervisor.after)
        supervisor.after(supervisor.context, call, command, status);
    return status;
}

static bool is_address(ArgumentKind kind, Span word)
{
    return kind == ARG_ADDRESS || (kind == ARG_PATTERN_OR_ADDRESS &&
                                   (span_starts_with(word, "%") || span_starts_with(word, "@")));
}

bool command_map_addresses(Buffer *out, Span line, AddressMap *map, void *context)
{
    Span rest = {0};
    const Command *command = command_find(line, &rest);
    Buffer word = {0}, mapped = {0};
    bool done = true;
    ArgumentKind kind = ARG_NONE;
    for (size_t i = 0; command && done && i < MAX_ARGUMENTS; i++) {
        /* What follows an address to the end of the line is more addresses. */
        if (kind == ARG_ADDRESS && command->arguments[i] == ARG_REST)
            i--;
        kind = command->arguments[i];
        const char *start = span_trim(rest).data;
        buffer_truncate(&word, 0);
        if (take_argument(kind, &rest, &word) != WORD_TAKEN)
            break;
        if (!is_address(kind, buffer_span(&word)))
            continue;
        buffer_truncate(&mapped, 0);
        done = map(context, buffer_span(&word), &mapped);
        buffer_add(out, span_between(line.data, start));
        word_print(out, buffer_span(&mapped));
        line = span_between(rest.data, span_end(line));
    }
    buffer_add(out, line);
    buffer_free(&word);
    buffer_free(&mapped);
    return done;
}

/* A bare name may have meant the one in the cursor's function. */
static bool spell_out(void *context, Span address, Buffer *out)
{
    const Session *session = context;
    const Op *op = address_find(session_module(session), address, session->near, NULL);
    if (op && session->near)
        address_print(out, op);
    else
        buffer_add(out, address);
    return true;
}

static void keep_expectation(Session *session, Span text)
{
    Buffer line = {0}, settings = {0};
    command_map_addresses(&line, text, spell_out, session);
    settings_print(&settings, session);
    history_add_expectation(
        &session->history, &(Expectation){session->history.current, buffer_text(&line),
                                          buffer_text(&settings), session->rule_loads.count, NULL});
    buffer_free(&line);
    buffer_free(&settings);
}

Status command_probe(Session *session, const CommandLine *line, const Output *output)
{
    Call call = {
        .session = session, .line = line, .output = output, .out = output->out, .err = output->err};
    const Status status = dispatch(&call, span_trim(line->text));
    arena_free(&call.arena);
    return status;
}

Status command_run(Session *session, const CommandLine *line, const Output *output)
{
    const Span text = span_trim(line->text);
    if (!text.length || text.data[0] == '#')
        return STATUS_OK;
    const Status status = command_probe(session, line, output);
    const Command *command = command_find(text, &(Span){0});
    if (status == STATUS_OK && command && command->topic == TOPIC_ASSERT)
        keep_expectation(session, text);
    if (session->observer.after_command)
        session->observer.after_command(session->observer.context, text, status);
    return status;
}

void command_restore_settings(Session *session, Span lines)
{
    Buffer ignored = {0};
    const Output output = {.out = &ignored, .err = &ignored};
    for (Span line, rest; span_split(&lines, '\n', &line);) {
        const Command *command = command_find(line, &rest);
        if (command && command->topic == TOPIC_CHOOSE)
            command_run(session, &(CommandLine){.text = line, .script = "settings"}, &output);
    }
    buffer_free(&ignored);
}
