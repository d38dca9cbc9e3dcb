/* Runs of the tool that are stopped by its debug counters: several at a time, in the background,
 * and remembered. */
#pragma once

#include "core/compiler/run/timeline.h"
#include "core/compiler/run/tool.h"

enum { MOST_JOBS = 4 };

typedef struct Probe {
    size_t stop;
    Process run;    /* `out` ends up as the printout, and is emptied when memory is short */
    double seconds; /* spent waiting for it */
    bool has_ended;
    uint64_t digest; /* of the printout without locations */
} Probe;

/* Set the first three fields, and zero the others. */
typedef struct Probes {
    const Tool *tool;
    const Timeline *timeline;
    Span input;
    VEC(Probe *) known; /* by stop */
    VEC(Probe *) running;
} Probes;

/* How many run at once. */
size_t probes_jobs(void);

static inline bool probe_failed(const Probe *probe)
{
    return probe->run.failure.length > 0;
}

/* The probe of `stop` if it has ended. If not, NULL, and it is started as soon as a job is free. */
const Probe *probes_look(Probes *probes, size_t stop);
/* The same, but it is run again if its printout was dropped. */
const Probe *probes_read(Probes *probes, size_t stop);
/* The nearest one after `stop` that has ended or is running; NULL if there is none. */
const Probe *probes_after(const Probes *probes, size_t stop);
/* Takes in the ends of runs, after a wait of `seconds`. The tool may need `allowance` for a run. */
void probes_collect(Probes *probes, double seconds, double allowance);
/* Kills and forgets those that are running. */
void probes_cancel(Probes *probes);
void probes_cancel_outside(Probes *probes, size_t first, size_t last);
void probes_free(Probes *probes);
