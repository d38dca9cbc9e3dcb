#include "core/compiler/run/survey.h"

enum { SPARE_ATTEMPTS = 100000, ATTEMPTS_PER_OP = 200 };

Survey survey_start(const Tool *tool, Span input, int64_t ops)
{
    /* Standard output also comes back through a wrapper script or from a container. */
    const char *const flags[] = {"--mlir-disable-threading", "--profile-actions-to=-", NULL};
    return (Survey){.timeline = timeline_new(),
                    .run = tool_start(tool, flags, input),
                    .most_attempts = (uint32_t)(SPARE_ATTEMPTS + ATTEMPTS_PER_OP * ops)};
}

/* A run that is stopped where this one hung or died would do the same. */
static void drop_fatal_stops(Timeline *timeline, bool hung)
{
    if (!timeline->open.count)
        return;
    const Action *last = &VEC_LAST(timeline->open);
    if (last->indivisible && timeline->stops.count > 1)
        timeline->stops.count--;
    else if (hung && last->pass_stop)
        timeline->stops.count = last->pass_stop;
}

void survey_collect(Survey *survey, double seconds)
{
    if (survey->end != SURVEY_RUNNING)
        return;
    Timeline *timeline = &survey->timeline;
    const size_t events = timeline->events;
    timeline_read(timeline, &survey->run.out, false);
    survey->seconds += seconds;
    survey->silent_seconds = timeline->events > events ? 0 : survey->silent_seconds + seconds;
    const bool hung = tool_stop_if_stuck(&survey->run, survey->silent_seconds);
    if (survey->run.id &&
        timeline->attempts - timeline->attempts_before_pass > survey->most_attempts) {
        process_stop(&survey->run, "");
        survey->end = SURVEY_ENDLESS;
        drop_fatal_stops(timeline, false);
        survey->period = timeline_period(timeline, &survey->period_start);
    } else if (!survey->run.id) {
        timeline_read(timeline, &survey->run.out, true);
        survey->end = survey->run.failure.length ? SURVEY_FAILED : SURVEY_FINISHED;
        /* A wrapper script may turn the signal into any status, but LLVM's handler has spoken. */
        survey->run.crashed |= span_find(buffer_span(&survey->run.err), "\nStack dump:") != NULL;
        drop_fatal_stops(timeline, hung);
    }
}

void survey_free(Survey *survey)
{
    timeline_free(&survey->timeline);
    process_free(&survey->run);
}
