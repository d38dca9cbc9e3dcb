/* The command line. Each subcommand is a row that its own file defines; declare it below and list
 * it in cli.c. Options are parsed once, for all of them. */
#pragma once

#include "core/session/command.h"
#include "store/store.h"

/* Which options a subcommand takes, besides --help. */
typedef enum OptionGroup {
    OPTIONS_REWRITE = 1 << 0, /* --patterns, --order, --fold-limit */
    OPTIONS_SPLIT = 1 << 1,
    OPTIONS_CHECK = 1 << 2,
    OPTIONS_OUTPUT = 1 << 3,
    OPTIONS_DATABASE = 1 << 4,
    OPTIONS_EXEC = 1 << 5, /* --allow-exec, --allow-write */
    OPTIONS_SESSION = 1 << 6,
    OPTIONS_COMMANDS = 1 << 7, /* -e, -s */
    OPTIONS_REPLAY = 1 << 8,   /* --input, --watch */
    OPTIONS_TO = 1 << 9,
    OPTIONS_MARKDOWN = 1 << 10,
    OPTIONS_JSON = 1 << 11,
    OPTIONS_CYCLES = 1 << 12,
    OPTIONS_HAND_IN = 1 << 20, /* --hand-in, --learner */
    OPTIONS_CSV = 1 << 21,
} OptionGroup;

typedef struct BatchItem {
    bool is_script;
    const char *text;
} BatchItem;

/* The texts are NULL when not given. */
typedef struct Arguments {
    char **operands;
    size_t count;
    RewriteOptions rewrite;
    Buffer choices; /* the options given, as commands that override stored settings */
    bool chose_patterns, chose_fold_limit;
    bool split, check, allow_exec, allow_write, watch, markdown, json;
    const char *output, *database, *session, *input, *to;
    const char *hand_in, *learner;
    bool csv, only_cycles;
    VEC(BatchItem) items;
} Arguments;

typedef struct Subcommand {
    const char *name;
    const char *usage;        /* its operands: "BEFORE AFTER" */
    const char *help;         /* one line in lower case, without a full stop */
    size_t least, most;       /* operands */
    size_t rule_file_operand; /* which of them, from 1, is loaded as --rules is; or 0 */
    unsigned options;
    Status (*run)(const Arguments *arguments);
} Subcommand;

extern const Subcommand open_subcommand;
extern const Subcommand debug_subcommand;
extern const Subcommand opt_subcommand;
extern const Subcommand batch_subcommand;
extern const Subcommand replay_subcommand;
extern const Subcommand resume_subcommand;
extern const Subcommand sessions_subcommand;
extern const Subcommand patterns_subcommand;
extern const Subcommand ops_subcommand;
extern const Subcommand rules_subcommand;
extern const Subcommand compare_subcommand;
extern const Subcommand trace_subcommand;
extern const Subcommand learn_subcommand;
extern const Subcommand grade_subcommand;

Status cli_main(int argc, char **argv);
