/* Runs the built program as a user would, and captures what it does:
 *
 *     ProgramResult result = PROGRAM_RUN(folder, .arguments = WORDS("opt", "-"), .input = text);
 *
 * It runs in the folder, which is also its HOME and holds its database. */
#pragma once

#include <sys/types.h>

#include "tests/support/folder.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct ProgramCall {
    const char *program;            /* NULL for permscope */
    const char *const *arguments;   /* without the program's name; may be NULL */
    const char *const *environment; /* "NAME=value" sets and "NAME" unsets; may be NULL */
    const char *input;              /* standard input; NULL for none */
} ProgramCall;

/* The folder owns the texts. */
typedef struct ProgramResult {
    int status; /* 128 + the signal if one ended it */
    const char *out, *err;
} ProgramResult;

ProgramResult program_run(Folder *folder, const ProgramCall *call);
#define PROGRAM_RUN(folder, ...) program_run(folder, &(ProgramCall){__VA_ARGS__})

/* The two ends of a run, for a caller that forks by itself. */
_Noreturn void program_become(Folder *folder, const ProgramCall *call);
int program_wait(pid_t child);
