/* Decides whether two programs compute the same, by probing them with the same inputs. It chooses
 * the sizes and the number of probes, and words the answer. */
#pragma once

#include "core/eval/check/check.h"
#include "core/eval/machine/machine.h"

/* What a program gives: tensors, and the values by which messages call them. */
typedef struct Yield {
    Tensors tensors;
    VEC(const Value *) values;
} Yield;

typedef struct Experiment {
    /* Runs the program of machine->side. Both sides yield as many tensors, in the same order. */
    bool (*run)(void *context, Machine *machine, Yield *yield);
    void *context;
    bool is_local; /* as in Probe */
    CheckEffort effort;
    const Progress *progress;
    Ints extents; /* to try for `?` when the usual size does not fit; see experiment_note_type */

    /* After the answer "different": the probe that showed it, and which tensor of the yield. */
    Probe witness;
    size_t differing;
} Experiment;

/* Offers the static extents of a type, which may be NULL, as sizes for dynamic ones. */
void experiment_note_type(Experiment *experiment, const Type *type);
CheckResult experiment_decide(Experiment *experiment);

/* Appends what the value is bound to. False if the probe has stopped. */
bool yield_value(Yield *yield, Machine *machine, const Value *value);
void yield_free(Yield *yield);
PRINTF_LIKE(2, 3) CheckResult check_result(CheckAnswer answer, const char *format, ...);
