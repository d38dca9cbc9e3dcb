/* The options of the command line, from one table. */
#pragma once

#include "tui/cli/cli.h"

typedef struct GivenOptions {
    bool help, version;
    uint32_t rows;        /* a bit for each row of the table */
    const char *patterns; /* the list, which may name the rules of a later --rules */
    VEC(const char *) rule_paths;
} GivenOptions;

/* Fills `arguments`; its operands start with the subcommand, if there is one. */
Status options_parse(int argc, char **argv, Arguments *arguments, GivenOptions *given);
/* Then loads the rule files, and enables the patterns that were asked for. */
Status options_choose_patterns(Arguments *arguments, const GivenOptions *given);
/* The name of a given option that is in none of the `groups`, and its own group; or NULL. */
const char *options_find_stray(const GivenOptions *given, unsigned groups, OptionGroup *group);
/* A line of help for each option of the `groups`. */
void options_print(Buffer *out, unsigned groups);
