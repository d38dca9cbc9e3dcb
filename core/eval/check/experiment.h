/* Decides whether two programs compute the same: by their terms if those are the same, and else by
 * probing them with the same inputs. */
#pragma once

#include "core/eval/check/check.h"
#include "core/eval/machine/machine.h"

/* What a program gives: tensors, and the values by which messages call them. */
typedef struct Outputs {
    Tensors tensors;
    ValueList values;
} Outputs;

typedef struct Experiment {
    /* Runs the program of machine->side. Both sides give as many tensors, in the same order. */
    bool (*run)(void *context, Machine *machine, Outputs *outputs);
    void *context;
    bool is_local; /* as in ProbeSettings */
    CheckEffort effort;
    const Progress *progress;
    const Map *elided; /* as in ProbeSettings */
    Ints extents;      /* to try for `?` when nothing else fits; see experiment_note_type */
    Catalog *catalog;

    int64_t vscale;        /* that is being tried */
    int64_t growth;        /* likewise, of dynamic extents from their least sizes */
    bool met_scalable;     /* in any run so far */
    bool shows_zero_signs; /* likewise, as in Findings */
    Terms terms;           /* of the last run without data */

    /* After the answer "different": the probe that showed it, and which of the outputs. */
    bool has_witness;
    ProbeSettings witness;
    size_t differing;
} Experiment;

/* Offers the static extents of a type, which may be NULL, as sizes for dynamic ones. */
void experiment_note_type(Experiment *experiment, const Type *type);
CheckResult experiment_decide(Experiment *experiment);
void experiment_free(Experiment *experiment);

/* Both programs' runs in one probe. */
typedef struct Runs {
    Probe probe;
    Outputs outputs[SIDES];
    Side reached; /* SIDES if both ran to their ends */
} Runs;

/* `watchers`, one for each side, may be NULL. False if the probe stopped. End with runs_free. */
bool runs_make(Runs *runs, const Experiment *experiment, const ProbeSettings *settings,
               const Watcher *watchers);
void runs_free(Runs *runs);

/* Appends what the value is bound to. False if the probe has stopped. */
bool outputs_add(Outputs *outputs, Machine *machine, const Value *value);
PRINTF_LIKE(2, 3) CheckResult check_result(CheckAnswer answer, const char *format, ...);
CheckResult check_interrupted(void);
/* "; given the same elided data" and the like. */
void print_assumptions(Buffer *out, const Findings *found, bool has_unknown_ops);
void print_sizes(Buffer *out, const Sizes *sizes, int dynamic_extents);
/* Says which unknown op keeps two runs from being compared. */
CheckResult blame_unknown(const Op *op);
CheckResult blame_unmodelled(const Op *op);
/* "%r[0, 1] was 2 and is now 3" */
void describe_difference(Buffer *out, const Value *value, const Ints *shape, int64_t offset,
                         const Format *format, const Element elements[SIDES]);
/* The same for tensors that are not comparable. */
void describe_shapes(Buffer *out, const Value *value, const Tensor *const sides[SIDES]);
