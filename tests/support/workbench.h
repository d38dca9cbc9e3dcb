/* A session in this process, driven by commands. Any failure to set it up fails the test. */
#pragma once

#include "core/session/script/script.h"
#include "tests/support/random.h"

typedef struct Workbench {
    Session *session;
    Buffer out, err; /* of the latest command or script */
    Arena arena;     /* owns every string that these functions return */
} Workbench;

/* Three transposes of a cube in a row, %a, %b and %c, which undo each other. */
extern const char workbench_chain[];

/* `text` may be NULL for no module. */
Workbench workbench_open(const char *text);
/* On a seeded module of transposes and other ops, in one of three dialects. */
Workbench workbench_open_tangle(Random *random);
void workbench_close(Workbench *bench);

PRINTF_LIKE(2, 3) Status workbench_try(Workbench *bench, const char *format, ...);
/* The same for a command that must succeed. Gives its results. */
PRINTF_LIKE(2, 3) const char *workbench_run(Workbench *bench, const char *format, ...);
/* Runs the text as a script named test.script. */
Status workbench_script(Workbench *bench, const char *text);
/* Gives random commands: steps, moves, marks, notes and changes of settings. */
void workbench_wander(Workbench *bench, Random *random, int commands);
/* The tree with its marks and notes, the place in it, the settings, and the text of each state. */
const char *workbench_snapshot(Workbench *bench);
