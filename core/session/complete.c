#include "core/session/complete.h"

#include <dirent.h>
#include <sys/stat.h>

#include "core/ir/address.h"
#include "core/session/command.h"
#include "core/session/script/words.h"

typedef struct Completer {
    const Session *session;
    Span typed;
    Completions found;
} Completer;

/* Every candidate shortens the shared prefix, even when the list is full. */
static void offer(Completer *completer, Span word)
{
    Completions *found = &completer->found;
    const Span typed = completer->typed;
    if (word.length < typed.length || !span_equal((Span){word.data, typed.length}, typed))
        return;
    size_t shared = found->words.count ? 0 : word.length;
    while (found->words.count && shared < found->shared && shared < word.length &&
           word.data[shared] == found->words.at[0][shared])
        shared++;
    found->shared = shared;
    if (found->words.count < MAX_COMPLETIONS)
        VEC_PUSH(found->words, arena_span(&found->arena, word).data);
}

/* First words, or the second words that may follow `first`. */
static void offer_commands(Completer *completer, Span first)
{
    for (size_t i = 0; command_at(i); i++) {
        Span rest = span_of(command_at(i)->name);
        Span word;
        span_split(&rest, ' ', &word);
        if (!first.length)
            offer(completer, word);
        else if (rest.length && span_equal(word, first))
            offer(completer, rest);
    }
}

static void offer_patterns(Completer *completer, bool with_sets)
{
    const Patterns *all = &completer->session->options.context->patterns;
    for (size_t i = 0; i < all->count; i++)
        offer(completer, span_of(all->at[i]->name));
    for (size_t i = 0; with_sets && pattern_set_name(i); i++)
        offer(completer, span_of(pattern_set_name(i)));
}

static void offer_addresses(Completer *completer)
{
    const Session *session = completer->session;
    if (!session_is_open(session))
        return;
    const bool qualified = span_starts_with(completer->typed, "@");
    const Op *within = !qualified && session->near && session->near->function
                           ? session->near->function
                           : session_module(session)->root;
    Buffer address = {0};
    FOR_EACH_OP_UNDER (op, within) {
        buffer_truncate(&address, 0);
        address_print(&address, op);
        const char *slash = qualified ? NULL : strrchr(buffer_text(&address), '/');
        offer(completer, span_of(slash ? slash + 1 : buffer_text(&address)));
    }
    buffer_free(&address);
}

static void offer_steps(Completer *completer)
{
    const History *history = &completer->session->history;
    Buffer word = {0};
    for (size_t i = 0; i < history->steps.count; i++) {
        const char *mark = history->steps.at[i]->mark;
        if (!mark)
            continue;
        buffer_truncate(&word, 0);
        word_print(&word, span_of(mark));
        offer(completer, buffer_span(&word));
    }
    buffer_free(&word);
}

static void offer_paths(Completer *completer)
{
    const Span typed = completer->typed;
    const char *slash = typed.length ? memrchr(typed.data, '/', typed.length) : NULL;
    const Span folder = slash ? span_between(typed.data, slash + 1) : SPAN("");
    const bool wants_hidden = span_starts_with(span_after(typed, folder.length), ".");
    Buffer path = {0};
    buffer_add(&path, folder);
    DIR *listing = opendir(slash ? buffer_text(&path) : ".");
    for (const struct dirent *entry; listing && (entry = readdir(listing)) != NULL;) {
        if (entry->d_name[0] == '.' && !wants_hidden)
            continue;
        buffer_truncate(&path, folder.length);
        buffer_add_text(&path, entry->d_name);
        struct stat status;
        if (stat(buffer_text(&path), &status) == 0 && S_ISDIR(status.st_mode))
            buffer_add_char(&path, '/');
        offer(completer, buffer_span(&path));
    }
    if (listing)
        closedir(listing);
    buffer_free(&path);
}

static void offer_choices(Completer *completer, const char *choices)
{
    Span rest = span_of(choices ? choices : "");
    for (Span choice; span_split(&rest, '|', &choice);)
        offer(completer, choice);
}

static ArgumentKind next_argument(const Command *command, Span given)
{
    Buffer word = {0};
    size_t index = 0;
    while (index < MAX_ARGUMENTS && command->arguments[index] != ARG_PATTERN_LIST &&
           word_take(&given, &word) == WORD_TAKEN)
        index++;
    buffer_free(&word);
    return index < MAX_ARGUMENTS ? command->arguments[index] : ARG_NONE;
}

static void offer_argument(Completer *completer, const Command *command, ArgumentKind kind)
{
    if (kind == ARG_PATTERN_LIST)
        for (Span rest = completer->typed, item; span_find(rest, ",");) {
            span_split(&rest, ',', &item);
            completer->typed = rest;
        }
    if (kind == ARG_WORD)
        offer_choices(completer, command->choices);
    if (kind == ARG_ADDRESS || kind == ARG_PATTERN_OR_ADDRESS)
        offer_addresses(completer);
    if (kind == ARG_PATTERN || kind == ARG_PATTERN_OR_ADDRESS || kind == ARG_PATTERN_LIST ||
        kind == ARG_TOPIC)
        offer_patterns(completer, kind == ARG_PATTERN_LIST);
    if (kind == ARG_TOPIC)
        offer_commands(completer, SPAN(""));
    if (kind == ARG_STEP)
        offer_steps(completer);
    if (kind == ARG_PATH)
        offer_paths(completer);
}

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void sort_and_drop_repeats(Completions *found)
{
    if (found->words.count < 2)
        return;
    qsort(found->words.at, found->words.count, sizeof *found->words.at, compare_words);
    size_t kept = 1;
    for (size_t i = 1; i < found->words.count; i++)
        if (strcmp(found->words.at[i], found->words.at[kept - 1]) != 0)
            found->words.at[kept++] = found->words.at[i];
    found->words.count = kept;
}

Completions complete_line(const Session *session, Span line)
{
    size_t start = line.length;
    while (start && line.data[start - 1] != ' ' && line.data[start - 1] != '\t')
        start--;
    Completer completer = {.session = session, .typed = span_after(line, start)};
    const Span before = span_trim((Span){line.data, start});
    Span given = {0};
    const Command *command = command_find(before, &given);
    if (command)
        offer_argument(&completer, command, next_argument(command, given));
    else
        offer_commands(&completer, before);
    completer.found.start = line.length - completer.typed.length;
    sort_and_drop_repeats(&completer.found);
    return completer.found;
}

void completions_free(Completions *completions)
{
    VEC_FREE(completions->words);
    arena_free(&completions->arena);
}
