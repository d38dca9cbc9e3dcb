/* Runs a subgraph on periodic inputs. */
#pragma once

#include "core/eval/regions/periodic.h"
#include "core/eval/regions/subgraph.h"

typedef struct Sampling {
    ProbeSettings settings;
    Period period;
    /* Weights shrink so that sums of products stay near 1, and integers are fit to be indices. */
    bool is_gentle;
    Catalog *catalog;
} Sampling;

typedef struct Sample {
    Probe probe;
    Tensor *tops[SIDES]; /* one period that they have in common */
    Layout places;       /* where each of its elements first is in the whole */
} Sample;

/* False if the probe stopped. End it with sample_free in either case. */
bool sample_take(Sample *sample, const Subgraph *region, const Sampling *sampling);
void sample_free(Sample *sample);
