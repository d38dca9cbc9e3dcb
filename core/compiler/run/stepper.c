#include "core/compiler/run/stepper.h"

#include <time.h>

enum { AWAIT_MILLISECONDS = 20, PROFILE_NAP_NANOSECONDS = 2000000 };

Stepper *stepper_create(const Tool *tool, Span input, int64_t ops)
{
    Stepper *stepper = memory_zeroed(1, sizeof *stepper);
    stepper->tool = tool_copy(tool);
    buffer_add(&stepper->input, input);
    stepper->ops = ops;
    stepper->survey = survey_start(tool, input, ops);
    stepper->probes = (Probes){.tool = &stepper->tool,
                               .timeline = &stepper->survey.timeline,
                               .input = buffer_span(&stepper->input)};
    return stepper;
}

void stepper_free(Stepper *stepper)
{
    probes_free(&stepper->probes);
    survey_free(&stepper->survey);
    buffer_free(&stepper->input);
    tool_free(&stepper->tool);
    free(stepper);
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void stepper_wait(Stepper *stepper, int milliseconds)
{
    Process *runs[MOST_JOBS + 1] = {&stepper->survey.run};
    const size_t count = stepper->probes.running.count;
    for (size_t i = 0; i < count; i++)
        runs[i + 1] = &stepper->probes.running.at[i]->run;
    const double start = seconds_now();
    /* The tool writes each event by itself, and waking up for each would slow both sides. */
    if (stepper->survey.run.id && milliseconds)
        nanosleep(&(struct timespec){.tv_nsec = PROFILE_NAP_NANOSECONDS}, NULL);
    processes_attend(runs, count + 1, milliseconds);
    /* Time in which this process was suspended is not the tool's fault. */
    const double elapsed = seconds_now() - start, seconds = elapsed < 1 ? elapsed : 1;
    survey_collect(&stepper->survey, seconds);
    probes_collect(&stepper->probes, seconds, 2 * stepper->survey.seconds);
}

bool stepper_await(Stepper *stepper, const Progress *progress)
{
    stepper_wait(stepper, AWAIT_MILLISECONDS);
    if (progress_continues(progress, "running the tool", 0, 0))
        return true;
    stepper_pause(stepper);
    return false;
}

void stepper_pause(Stepper *stepper)
{
    probes_cancel(&stepper->probes);
    if (stepper->survey.end == SURVEY_RUNNING) {
        process_stop(&stepper->survey.run, "");
        stepper->survey.end = SURVEY_CANCELLED;
    }
}

bool stepper_is_busy(const Stepper *stepper)
{
    return stepper->survey.end == SURVEY_RUNNING || stepper->probes.running.count;
}

bool stepper_has_surveyed(Stepper *stepper)
{
    if (stepper->survey.end == SURVEY_CANCELLED) {
        survey_free(&stepper->survey);
        stepper->survey = survey_start(&stepper->tool, buffer_span(&stepper->input), stepper->ops);
    }
    return stepper->survey.end != SURVEY_RUNNING;
}

static void explain_silence(const Stepper *stepper, Buffer *error)
{
    const Process *run = &stepper->survey.run;
    const Span errors = buffer_span(&run->err);
    const char *program = stepper->tool.words.at[0];
    if (span_find(errors, "argument '--profile-actions-to") ||
        span_find(errors, "argument '--mlir-d") ||
        (span_find(errors, "profile-actions-to") && !run->crashed)) {
        buffer_printf(
            error,
            "%s cannot be stepped: it lacks --profile-actions-to, which tools have from "
            "MLIR 19 at the latest. Run it with --mlir-print-ir-before-all "
            "--mlir-print-ir-after-all 2> LOG, and `permscope trace LOG` finds the pass\n",
            program);
    } else if (run->failure.length) {
        const bool started = !span_starts_with(buffer_span(&run->failure), "could not");
        buffer_printf(error, "%s %s%s\n", program, buffer_text(&run->failure),
                      started ? " before its first pass" : "");
        tool_quote_errors(error, run);
    } else {
        buffer_printf(error,
                      "%s cannot be stepped: it reported no pass. Name one in the command; for a "
                      "tool that is not built on MlirOptMain, `permscope trace` reads its dumps\n",
                      program);
    }
}

bool stepper_confirm(Stepper *stepper, const Progress *progress, Buffer *error)
{
    const Survey *survey = &stepper->survey;
    while (!survey->timeline.events && !stepper_has_surveyed(stepper))
        if (!stepper_await(stepper, progress)) {
            buffer_add_text(error, "interrupted\n");
            return false;
        }
    if (!survey->timeline.events)
        explain_silence(stepper, error);
    return survey->timeline.events > 0;
}

bool stepper_survey(Stepper *stepper, const Progress *progress)
{
    probes_look(&stepper->probes, 0);
    while (!stepper_has_surveyed(stepper))
        if (!stepper_await(stepper, progress))
            return false;
    return true;
}

const Probe *stepper_fetch(Stepper *stepper, size_t stop, const Progress *progress)
{
    const Probe *probe = NULL;
    while (!(probe = probes_read(&stepper->probes, stop)) && stepper_await(stepper, progress))
        continue;
    return probe;
}

Seek stepper_find(Stepper *stepper, size_t from, const Progress *progress)
{
    Seek seek;
    while ((seek = stepper_seek(stepper, from)).end == SEEK_BUSY &&
           stepper_await(stepper, progress))
        continue;
    return seek;
}
