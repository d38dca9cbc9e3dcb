/* Steps a tool that is built on MlirOptMain. The tool cannot pause, so each state is a run of its
 * own that the debug counters cut short, and a rewrite is a stop at which the printout changes. */
#pragma once

#include "core/compiler/run/probes.h"
#include "core/compiler/run/survey.h"

typedef struct Stepper {
    Tool tool;
    Buffer input;
    int64_t ops;
    Survey survey;
    Probes probes;
} Stepper;

/* Starts the tool on a copy of `input`, and does not wait. */
Stepper *stepper_create(const Tool *tool, Span input, int64_t ops);
void stepper_free(Stepper *stepper);
/* Waits at most `milliseconds` for the runs. */
void stepper_wait(Stepper *stepper, int milliseconds);
/* Waits a moment. False, with all runs killed, if `progress` says to stop. */
bool stepper_await(Stepper *stepper, const Progress *progress);
/* Kills all runs. They start again when they are next needed. */
void stepper_pause(Stepper *stepper);
bool stepper_is_busy(const Stepper *stepper);
/* Waits for the tool's first action. False, with whole lines on the cause, if it has none. */
bool stepper_confirm(Stepper *stepper, const Progress *progress, Buffer *error);
/* Whether the timeline is complete. */
bool stepper_has_surveyed(Stepper *stepper);

static inline const Stop *stepper_stop(const Stepper *stepper, size_t stop)
{
    return &stepper->survey.timeline.stops.at[stop];
}

typedef enum SeekEnd {
    SEEK_BUSY,      /* runs have been started; wait, and ask again */
    SEEK_FOUND,     /* the printout changes at `stop` */
    SEEK_LAST,      /* it changes no more */
    SEEK_BROKEN,    /* from `stop` on, the tool fails wherever it is stopped */
    SEEK_REPEATING, /* the tool does not end, and comes back to a state */
    SEEK_GROWING,   /* it does not end, and does not come back either */
} SeekEnd;

typedef struct Seek {
    SeekEnd end;
    size_t stop;
    size_t first; /* the stops from this one up to `stop` fail, so they are taken as one */
} Seek;

/* The next rewrite after `from`. It never waits. */
Seek stepper_seek(Stepper *stepper, size_t from);
/* The first stop from `stop` on at which the tool does not fail: found, broken or busy. */
Seek stepper_land(Stepper *stepper, size_t stop);
/* Of an endless run: busy, repeating or growing. */
SeekEnd stepper_seek_repeat(Stepper *stepper);
/* What to call the rewrite that was found, and its pass. */
const char *seek_name(const Stepper *stepper, Seek seek);
const char *seek_pass(const Stepper *stepper, Seek seek);

/* These wait, until `progress` says to stop: then they give NULL, a busy seek and false. */
const Probe *stepper_fetch(Stepper *stepper, size_t stop, const Progress *progress);
Seek stepper_find(Stepper *stepper, size_t from, const Progress *progress);
bool stepper_survey(Stepper *stepper, const Progress *progress);
