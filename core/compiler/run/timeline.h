/* The places at which a run of the tool can be stopped, read from --profile-actions-to.
 * Stop 0 is before the first pass. Each later one adds the start of a pass, which brings its folds
 * and all that it does without patterns, or one attempt of a pattern. */
#pragma once

#include "core/base/arena.h"
#include "core/base/buffer.h"
#include "core/base/map.h"

typedef enum StopKind { STOP_PASS, STOP_FOLDS, STOP_CONVERSION, STOP_ATTEMPT } StopKind;

typedef struct Stop {
    uint32_t passes, attempts; /* the counts that stop the tool here */
    uint32_t driver;           /* which run of the greedy driver it lies in, from 1; or 0 */
    StopKind kind;
    const char *pass, *pattern; /* equal names are one string; only an attempt has a pattern */
} Stop;

/* An action that has begun and not ended, with what it inherits from those around it. */
typedef struct Action {
    const char *pass, *pattern;
    size_t pass_stop; /* the first stop of the pass */
    uint32_t driver;
    bool indivisible; /* the tool cannot be stopped inside it */
} Action;

typedef struct Timeline {
    VEC(Stop) stops;
    VEC(Action) open;
    uint32_t passes, attempts, drivers;
    uint32_t attempts_before_pass; /* those before the latest pass began */
    size_t events;
    VEC(const char *) names; /* of passes and patterns */
    Map name_by_hash;
    Arena arena;
} Timeline;

Timeline timeline_new(void);
void timeline_free(Timeline *timeline);
/* Reads the events in `text` and removes them. An unfinished last line stays unless `at_end`. */
void timeline_read(Timeline *timeline, Buffer *text, bool at_end);

static inline size_t timeline_last(const Timeline *timeline)
{
    return timeline->stops.count - 1;
}

/* The last stop before another pass begins. */
size_t timeline_pass_end(const Timeline *timeline, size_t stop);
/* With what period the last attempts repeat their names, and from which stop. 0 if they do not. */
size_t timeline_period(const Timeline *timeline, size_t *first);
/* The pattern, or in brackets what stands for one: "(fold)", "(conversion)", "(pass)". */
const char *stop_name(const Stop *stop);
/* "a fold" for "(fold)" and so on; a pattern's name stays. */
const char *name_in_prose(const char *name);
/* Without namespaces, template arguments and brackets. */
Span name_core(const char *name);
/* Whether `typed`, which may be a glob, means `name`, with or without its namespaces and template
 * arguments. */
bool name_is_meant(const char *name, const char *typed);
