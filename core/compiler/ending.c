#include "core/compiler/ending.h"

#include "core/compiler/bisect.h"

enum { MOST_NAMED = 8 };

static void name_command(Ending *ending, const Stepper *stepper)
{
    buffer_add_char(&ending->line, '`');
    tool_print(&ending->line, &stepper->tool);
    buffer_add_text(&ending->line, "` ");
}

static void name_place(Ending *ending, const char *relation, uint32_t attempt)
{
    if (*ending->pass)
        buffer_printf(&ending->line, ", in pass %s", ending->pass);
    if (*ending->pattern)
        buffer_printf(&ending->line, ", %s attempt %u, of %s", relation, attempt, ending->pattern);
}

/* The survey knows the action that the tool died in. A fault that shows later, when the module is
 * verified or printed, is laid to the first stop at which it shows. */
static void describe_failure(Ending *ending, const Stepper *stepper, Seek seek)
{
    const Survey *survey = &stepper->survey;
    const Timeline *timeline = &survey->timeline;
    const bool hung = span_starts_with(buffer_span(&survey->run.failure), "was stopped");
    ending->kind = survey->run.crashed ? ENDING_CRASH : hung ? ENDING_ENDLESS : ENDING_FAILURE;
    name_command(ending, stepper);
    buffer_printf(&ending->line, "%s: it %s",
                  survey->run.crashed ? "crashed"
                  : hung              ? "hangs"
                                      : "failed",
                  buffer_text(&survey->run.failure));
    const Action *open = timeline->open.count ? &VEC_LAST(timeline->open) : NULL;
    if (open && *open->pass) {
        ending->pass = open->pass;
        ending->pattern = open->pattern ? open->pattern : "";
        name_place(ending, "in", timeline->attempts);
    } else if (seek.end == SEEK_BROKEN) {
        const Stop *stop = stepper_stop(stepper, seek.stop);
        ending->pass = stop->pass;
        ending->pattern = stop->pattern ? stop->pattern : "";
        name_place(ending, "after", stop->attempts);
    }
    tool_quote_errors(&ending->quoted, &survey->run);
}

static void list_period(Buffer *out, const Stepper *stepper)
{
    const Survey *survey = &stepper->survey;
    Map listed = {0};
    for (size_t i = 0; i < survey->period && listed.count < MOST_NAMED; i++) {
        const char *name = stepper_stop(stepper, survey->period_start + i)->pattern;
        if (map_find(&listed, POINTER_KEY(name)))
            continue;
        buffer_printf(out, "%s%s", listed.count ? ", " : "; it keeps trying ", name);
        map_entry(&listed, POINTER_KEY(name));
    }
    map_free(&listed);
}

static void describe_endless(Ending *ending, const Stepper *stepper, Seek seek)
{
    const Survey *survey = &stepper->survey;
    const bool cycles = (seek.end == SEEK_LAST || seek.end == SEEK_REPEATING) && survey->period;
    ending->kind = cycles ? ENDING_CYCLE : ENDING_ENDLESS;
    ending->pass = VEC_LAST(survey->timeline.open).pass;
    if (seek.end == SEEK_REPEATING)
        buffer_printf(&ending->line, "cycle in pass %s, whose rewrites `run` shows", ending->pass);
    else if (cycles)
        buffer_printf(&ending->line,
                      "cycle in pass %s that leaves the module as it is, as when a fold undoes a "
                      "pattern",
                      ending->pass);
    else
        buffer_printf(&ending->line, "pass %s had not ended after %u attempts", ending->pass,
                      survey->most_attempts);
    list_period(&ending->line, stepper);
    buffer_add_text(&ending->line, "; the tool was stopped");
}

static void describe_unsteppable(Ending *ending, Stepper *stepper, Seek seek)
{
    const Probe *probe = probes_look(&stepper->probes, seek.stop);
    ending->kind = ENDING_UNSTEPPABLE;
    ending->pass = stepper_stop(stepper, seek.stop)->pass;
    name_command(ending, stepper);
    buffer_printf(&ending->line, "cannot be stepped: under --mlir-debug-counter it %s",
                  buffer_text(&probe->run.failure));
    name_place(ending, "", 0);
    buffer_add_text(&ending->line, "; `permscope trace` reads its dumps instead");
    tool_quote_errors(&ending->quoted, &probe->run);
}

Ending ending_of(Stepper *stepper, Seek seek)
{
    Ending ending = {.kind = ENDING_FINISHED, .pass = "", .pattern = ""};
    const SurveyEnd end = stepper->survey.end;
    if (seek.end == SEEK_BROKEN && (end == SURVEY_FINISHED || !seek.stop))
        describe_unsteppable(&ending, stepper, seek);
    else if (end == SURVEY_FAILED)
        describe_failure(&ending, stepper, seek);
    else if (end == SURVEY_ENDLESS)
        describe_endless(&ending, stepper, seek);
    else
        buffer_add_text(&ending.line, "the tool makes no more rewrites");
    return ending;
}

static bool is_never_past(__attribute__((unused)) void *context,
                          __attribute__((unused)) Span printout)
{
    return false;
}

bool ending_find(Ending *ending, Stepper *stepper, const Progress *progress)
{
    if (!stepper_survey(stepper, progress))
        return false;
    const Survey *survey = &stepper->survey;
    Seek seek = {.end = SEEK_LAST};
    while (survey->end == SURVEY_ENDLESS && (seek.end = stepper_seek_repeat(stepper)) == SEEK_BUSY)
        if (!stepper_await(stepper, progress))
            return false;
    if (survey->end == SURVEY_FAILED && survey->timeline.events) {
        const Bisection working =
            bisect(stepper, 0, timeline_last(&survey->timeline), is_never_past, NULL, progress);
        if (working.end == BISECT_INTERRUPTED ||
            (seek = stepper_find(stepper, working.before, progress)).end == SEEK_BUSY)
            return false;
    }
    *ending = ending_of(stepper, seek);
    return true;
}

void ending_free(Ending *ending)
{
    buffer_free(&ending->line);
    buffer_free(&ending->quoted);
}

const char *ending_name(EndingKind kind)
{
    static const char *const names[] = {
        [ENDING_FINISHED] = "finished", [ENDING_CYCLE] = "cycle",
        [ENDING_ENDLESS] = "endless",   [ENDING_CRASH] = "crash",
        [ENDING_FAILURE] = "failure",   [ENDING_UNSTEPPABLE] = "unsteppable"};
    return names[kind];
}
