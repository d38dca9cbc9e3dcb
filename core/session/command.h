/* The command table, which serves keys, the prompt, scripts, help and completion.
 * Each file of commands defines one CommandGroup; declare it below and list it in command.c. */
#pragma once

#include "core/session/call.h"

/* What an argument is, for splitting a line and for completion. */
typedef enum ArgumentKind {
    ARG_NONE,
    ARG_WORD, /* a number or a name; Command.choices lists the possible ones, if it is set */
    ARG_ADDRESS,
    ARG_PATTERN,
    ARG_PATTERN_OR_ADDRESS,
    ARG_PATTERN_LIST,
    ARG_STEP,
    ARG_PATH,
    ARG_TOPIC,
    ARG_REST, /* the rest of the line as it stands, with any quotes and # */
} ArgumentKind;

typedef enum CommandTrait {
    COMMAND_NEEDS_NO_MODULE = 1 << 0,
    /* Its one effect is session_replace, labelled with its own line. An exported script attaches
     * the text, and then the handler is not called. */
    COMMAND_REPLACES_MODULE = 1 << 1,
    /* From a script it is refused, before the handler, unless Session.allow_exec is set. */
    COMMAND_STARTS_PROGRAM = 1 << 2,
    COMMAND_TAKES_ATTACHMENT = 1 << 3,
    COMMAND_NEEDS_FORMAT_2 = 1 << 6, /* a script of format 1 cannot hold it */
} CommandTrait;

/* The headings of `help`. */
typedef enum Topic {
    TOPIC_LOOK,
    TOPIC_MOVE,
    TOPIC_CHOOSE,
    TOPIC_ANALYSE,
    TOPIC_ASSERT,
    TOPIC_FILES,
    TOPIC_COUNT,
} Topic;

typedef Status (*Handler)(Call *call);

typedef struct Command {
    const char *name;  /* one word, or two: "expect text" */
    const char *usage; /* "PATTERN [ADDR]", or "" */
    const char *help;  /* one line in lower case, without a full stop */
    Topic topic;
    ArgumentKind arguments[MAX_ARGUMENTS];
    size_t required;     /* how many of them must be given */
    const char *choices; /* "on|off": the only values that its ARG_WORD takes; or NULL */
    unsigned traits;
    Handler run;
} Command;

typedef struct CommandGroup {
    const Command *commands;
    size_t count;
} CommandGroup;

extern const CommandGroup look_commands;
extern const CommandGroup match_commands;
extern const CommandGroup view_commands;
extern const CommandGroup move_commands;
extern const CommandGroup attach_commands;
extern const CommandGroup bisect_commands;
extern const CommandGroup choose_commands;
extern const CommandGroup expect_commands;
extern const CommandGroup debug_commands;
extern const CommandGroup check_commands;
extern const CommandGroup search_commands;
extern const CommandGroup reproducer_commands;
extern const CommandGroup file_commands;
extern const CommandGroup lesson_commands;
extern const CommandGroup help_commands;

/* What a command does instead while a tool is attached; NULL if it works as ever. */
Handler attached_handler(const char *command);

/* Every command in turn, then NULL. */
const Command *command_at(size_t index);
/* The command that `line` starts with, or NULL; `rest` gets what follows its name. */
const Command *command_find(Span line, Span *rest);
/* Runs one command and tells the observer. A blank line or a comment does nothing. */
Status command_run(Session *session, const CommandLine *line, const Output *output);
/* The same for a question of the program's own: it is not logged, and an `expect` is not kept. */
Status command_probe(Session *session, const CommandLine *line, const Output *output);
/* Appends what an address becomes, or gives false. */
typedef bool AddressMap(void *context, Span address, Buffer *out);
/* Appends `line`, with each of its addresses put through `map`. False if that fails. */
bool command_map_addresses(Buffer *out, Span line, AddressMap *map, void *context);
/* Runs the lines that choose settings, silently. One that no longer fits, such as a breakpoint on
 * an op that has gone, is dropped. */
void command_restore_settings(Session *session, Span lines);
