/* The tree of states that a session has been in. A step after an undo starts a branch, and nothing
 * is ever removed. The history owns its steps and their modules. Others read it; they add steps and
 * move through session.h, which keeps the driver in line. */
#pragma once

#include "core/analysis/cost.h"
#include "core/rewrite/driver/driver.h"

typedef enum StepKind {
    STEP_OPEN,    /* step 0 */
    STEP_PATTERN, /* one rewrite */
    STEP_MODULE,  /* a whole new text */
    STEP_TOOL,    /* one rewrite by an outside compiler */
} StepKind;

typedef struct Step Step;

/* An `expect` command that held. */
typedef struct Expectation {
    const Step *step;
    const char *line;
    const char *settings;     /* those in force then, as commands */
    size_t rule_loads;        /* how many rule files had been loaded then */
    struct Expectation *next; /* of the same step */
} Expectation;

/* A step, and the state that it leads to. */
struct Step {
    size_t number; /* in order of making */
    size_t depth;
    Step *parent, *first_child, *next_sibling; /* children go from oldest to newest */
    Step *redo;                                /* the child visited last */
    StepKind kind;
    /* "tosa.compose %3", the path that was opened, or the command that made a module. */
    const char *label;
    /* Of a pattern or tool step. They are text, because a stored step may outlive its pattern. */
    const char *pattern, *address;
    const char *pass;   /* of a tool step */
    size_t place_count; /* of a pattern step: `address` lists that many, with spaces between */
    int64_t fold_limit;
    size_t rule_loads; /* how many rule files had been loaded when it was made */
    Span record;       /* what it did to the text (record.h; of a tool step, patch.h) */

    Module *module; /* the one that this state lives in */
    /* Whether it brought its own module. If not, `change` is its edit of its parent's. */
    bool owns_module;
    bool is_unloaded; /* `module` is empty until history_load */
    Change change;
    Candidate made;            /* what made `change` */
    Cost cost;                 /* of the whole state */
    char *mark;                /* or NULL */
    char *note;                /* or NULL; a line for each note */
    Expectation *expectations; /* oldest first */
};

typedef struct History {
    VEC(Step *) steps; /* by number */
    Step *current;
    VEC(Step *) annotated;           /* an entry each time a step's mark or note changes */
    VEC(Expectation *) expectations; /* of all steps, oldest first */
    VEC(Module *)
    retired; /* that steps had before other ops were declared; views may point there */
    Arena arena;
} History;

/* Takes the module, which becomes step 0. */
void history_start(History *history, Module *module);
void history_free(History *history);
/* Adds a child of the current step and makes it current. `step` gives the kind, the texts (which
 * are copied), and either a module to own or a change that has just been made. */
Step *history_add(History *history, const Step *step);
/* A tool's run may have thousands of steps, each with a whole module. After each, this frees that
 * of the step two before, if its number is at least `first` and its record can bring it back. No
 * pointer into it may be left. */
void history_unload_behind(History *history, size_t first);
/* Brings it back. The current step and its parent are always loaded. */
void history_load(Step *step);
/* Costs the steps between the two states. */
void history_goto(History *history, Step *target);
/* A number or a mark. NULL, with the cause in `error`, if there is no such step. */
Step *history_find(const History *history, Span name, Buffer *error);
/* A name marks one step, and a step has one mark; the latest wins. */
void history_mark(History *history, Step *step, Span name);
void history_add_note(History *history, Step *step, Span text);
/* Copies it, unless its step has one just like it. */
void history_add_expectation(History *history, const Expectation *expectation);

/* Whether `step` is `ancestor` or comes after it. */
bool step_descends_from(const Step *step, const Step *ancestor);
/* The steps from 0 to `last`, by depth. The caller frees the array. */
const Step **history_path(const Step *last);
/* The step on the way to `step` that made `op` or its module; origin.h looks further. */
const Step *step_maker(const Step *step, const Op *op);
/* The module's text in any state. Afterwards all is as it was, pointers to ops included. */
void history_print_state(History *history, Step *step, Buffer *out);

/* The tree as a list, for showing. A step's oldest child goes on at its indentation; the later
 * ones, each with all that follows it, come first and one level deeper. */
typedef struct HistoryRow {
    Step *step;
    int indent;
    bool starts_branch;
} HistoryRow;

/* One row for each step; the caller frees the array. */
HistoryRow *history_rows(const History *history);
