/* Compares the two tops of a subgraph on many samples. */
#pragma once

#include "core/eval/check/experiment.h"
#include "core/eval/check/rounding.h"
#include "core/eval/regions/sample.h"

typedef enum Finding {
    FOUND_AGREEMENT,
    FOUND_DIFFERENCE,
    FOUND_ONE_WAY,  /* agreement, but some comparison or choice never went its other way */
    FOUND_OVERFLOW, /* agreement, but only in doubles */
    FOUND_NOTHING,
} Finding;

typedef struct Trials {
    Finding finding;
    Stop stop; /* that left nothing found, if one did */
    double work;
    Slack slack;
    bool overflows; /* as in overflows_anew */
    /* Of a difference. */
    Sampling sampling;
    int64_t offset;
    Element elements[SIDES];
} Trials;

/* For a region with free inputs, whose one top may stand in for the other if they agree. */
Trials trials_of_region(const Experiment *experiment, const Subgraph *region, double budget);
/* For a subgraph that goes down to the programs' own inputs, in search of a difference. */
Trials trials_of_program(const Experiment *experiment, const Subgraph *program, double budget);
/* Whether the difference also shows when unknown ops give the plainest results. */
bool trials_survive_guesses(const Trials *trials, const Subgraph *program);
