/* The command table, which serves keys, the prompt, scripts, help and completion.
 * Each file of commands defines one CommandGroup; declare it below and list it in command.c. */
#pragma once

#include "core/session/session.h"
#include "core/view/canvas.h"

enum { MAX_ARGUMENTS = 4 };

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

/* Where commands write whole lines. The two may be one buffer. The text holds the file's bytes, so
 * it goes through buffer_add_inert on its way to a terminal. */
typedef struct Output {
    Buffer *out;                                /* results */
    Buffer *err;                                /* errors, and reports such as that of `run` */
    void (*flush)(const struct Output *output); /* after each command of a script; may be NULL */
    Canvas *drawing; /* takes drawings with their styles; if NULL they go to `out` as text */
    int width;       /* that drawings should fit, or 0 */
} Output;

/* A command as given. For one that was typed, set only `text`. */
typedef struct CommandLine {
    Span text;
    Span attachment;        /* what its `|` lines hold; `data` is NULL without any */
    size_t attachment_line; /* the number of the first of them */
    const char *script;     /* the path of its script or lesson, or NULL */
} CommandLine;

/* What a handler gets. The number of words is already checked against its row. */
typedef struct Call {
    Session *session;
    const CommandLine *line;
    const Output *output;
    Buffer *out, *err;         /* those of `output` */
    Span words[MAX_ARGUMENTS]; /* unquoted, and each followed by a NUL */
    size_t count;
    Arena arena; /* freed after the call */
} Call;

typedef struct Command {
    const char *name;  /* one word, or two: "expect text" */
    const char *usage; /* "PATTERN [ADDR]", or "" */
    const char *help;  /* one line in lower case, without a full stop */
    Topic topic;
    ArgumentKind arguments[MAX_ARGUMENTS];
    size_t required;     /* how many of them must be given */
    const char *choices; /* "on|off": the only values that its ARG_WORD takes; or NULL */
    unsigned traits;
    Status (*run)(Call *call);
} Command;

typedef struct CommandGroup {
    const Command *commands;
    size_t count;
} CommandGroup;

extern const CommandGroup look_commands;
extern const CommandGroup match_commands;
extern const CommandGroup view_commands;
extern const CommandGroup move_commands;
extern const CommandGroup choose_commands;
extern const CommandGroup expect_commands;
extern const CommandGroup debug_commands;
extern const CommandGroup check_commands;
extern const CommandGroup search_commands;
extern const CommandGroup reproducer_commands;
extern const CommandGroup file_commands;
extern const CommandGroup help_commands;

/* Every command in turn, then NULL. */
const Command *command_at(size_t index);
/* The command that `line` starts with, or NULL; `rest` gets what follows its name. */
const Command *command_find(Span line, Span *rest);
/* Runs one command and tells the observer. A blank line or a comment does nothing. */
Status command_run(Session *session, const CommandLine *line, const Output *output);
/* Runs the lines that choose settings, silently. One that no longer fits, such as a breakpoint on
 * an op that has gone, is dropped. */
void command_restore_settings(Session *session, Span lines);

/* For handlers. Those that can fail have written the error by then; return STATUS_NO for a missing
 * op or step, and STATUS_BAD_INPUT for an unknown pattern or a bad number. */

/* Writes "error: ..." and a line end to call->err, and returns `status`. */
PRINTF_LIKE(3, 4) Status call_fail(Call *call, Status status, const char *format, ...);
/* The same with the text of `cause`, which it frees. */
Status call_fail_with(Call *call, Status status, Buffer *cause);
Op *call_op(Call *call, size_t word);
const Pattern *call_pattern(Call *call, size_t word);
/* The first two words, as PATTERN ADDR. */
Status call_candidate(Call *call, Candidate *candidate);
Step *call_step(Call *call, size_t word);
/* A whole number of at least `least`. If the word is not given, `*value` stays as it is. */
bool call_number(Call *call, size_t word, int64_t least, int64_t *value);
/* The path that the word means: in a script it is relative to the script. The call owns it. */
const char *call_path(Call *call, size_t word);
/* Writes a module to a file, if safe_write.h allows it; "-" is call->out. */
Status call_write_file(Call *call, size_t word, Span contents);
/* The same for the first word and a text that is no module, so it may not replace the open one. */
Status call_export(Call *call, Span contents);
/* The module on the command's `|` lines, under the name `path`. The caller frees it. */
Module *call_attached_module(Call *call, const char *path);
/* Makes a step whose module is the command's attachment. */
Status call_replace_module(Call *call, Span label);
/* Puts out a drawing, and frees it. */
void call_show(Call *call, Canvas *drawing);
