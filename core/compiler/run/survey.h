/* One whole run of the tool, which lists its actions. It is stopped if it will not end. */
#pragma once

#include "core/compiler/run/timeline.h"
#include "core/compiler/run/tool.h"

typedef enum SurveyEnd {
    SURVEY_RUNNING,
    SURVEY_CANCELLED,
    SURVEY_FINISHED,
    SURVEY_FAILED,  /* `run` says how; Timeline.open has the actions that it was in */
    SURVEY_ENDLESS, /* a pass went on making attempts, far more than its ops could need */
} SurveyEnd;

typedef struct Survey {
    Timeline timeline;
    Process run;
    SurveyEnd end;
    uint32_t most_attempts; /* in one pass */
    double seconds, silent_seconds;
    size_t period, period_start; /* of an endless run, as timeline_period gives them */
} Survey;

Survey survey_start(const Tool *tool, Span input, int64_t ops);
/* Takes in what the run has written, after a wait of `seconds`. */
void survey_collect(Survey *survey, double seconds);
void survey_free(Survey *survey);
