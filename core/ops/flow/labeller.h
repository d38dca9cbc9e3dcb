/* What the files that label axes share. */
#pragma once

#include "core/ops/flow/axis_labels.h"

typedef struct Port {
    const Op *op;
    size_t index;
    const Type *type;
    bool is_result; /* or a destination, which has the result's axes */
} Port;

/* Each starts from labels that are all NO_LABEL, and says whether the op is of its sort. */
typedef bool Labeller(const Port *port, Ints *labels);

/* sums.c: convolutions, products and whatever else has loops. */
Labeller label_sums;
/* A convolution's spatial axes are labelled from 0, and its window's from MAX_RANK. */
enum { BATCH_LABEL = 2 * MAX_RANK, SUMMED_LABEL, FEATURE_LABEL };

/* shapes.c: the ops that move, add or drop axes. */
Labeller label_shapes;
bool op_reduces(const Op *op);

/* labeller.c */
const Type *result_type_of(const Op *op);
void count_up(Ints *labels, int first);
/* Unless the counts differ. */
void take_labels(Ints *labels, const Ints *from);
/* Gives the port the last of the result's labels, which are `whole`. */
void align_at_end(const Port *port, const Ints *whole, Ints *labels);
