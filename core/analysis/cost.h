/* What a state costs. A transpose moves the bytes of its result each time that it runs. */
#pragma once

#include "core/base/json.h"
#include "core/ir/journal.h"

typedef struct Cost {
    int64_t ops;
    int64_t transposes;
    int64_t
        possible_transposes;  /* ops that nothing describes, and that are named as if they were */
    int64_t unbounded;        /* transposes whose size or trips the text does not tell */
    double transposed_bytes;  /* an unknown extent or number of trips counts as 1 */
    double weight;            /* the same with each of those as many; searches lower this */
    double constant_bytes;    /* a splat counts as one element */
    double read_out_of_order; /* the weight of what elementwise ops read across their order */
} Cost;

Cost cost_of_op(const Op *op);
/* Of everything nested in `within`: Module.root, or one function. */
Cost cost_under(const Op *within);
/* After minus before, at the price of the change, which is the latest one made. */
Cost cost_of_change(const Change *change);
Cost cost_sum(Cost a, Cost b);
Cost cost_difference(Cost after, Cost before);
/* Orders by weight, then transposes, then reads out of order, then ops: negative when `a` is
 * better. */
int cost_compare(Cost a, Cost b);
/* What a transpose of such a value weighs for each trip. */
double type_weight(const Type *type);

/* "2.9 MiB", or "at least 2.9 MiB". */
void cost_print_bytes(Buffer *out, Cost cost);
/* "12 ops that may be transposes" */
void cost_print_possible(Buffer *out, int64_t count);
/* A new object, as share/doc/json.md describes it. */
json_t *cost_json(Cost cost);
