#include "core/session/export/walk.h"

#include "core/session/report.h"
#include "core/view/axes_draw.h"
#include "core/view/diff.h"

bool export_walk(Buffer *out, Session *session, StepWriter *write)
{
    History *history = &session->history;
    Step *last = history->current;
    const Step **path = history_path(last);
    bool goes_on = true;
    for (size_t i = 0; i <= last->depth && goes_on; i++) {
        history_goto(history, history->steps.at[path[i]->number]);
        write(out, history, last);
        goes_on =
            progress_continues(session->progress, "exporting", (int64_t)i, (int64_t)last->depth);
    }
    history_goto(history, last);
    free(path);
    return goes_on;
}

void export_draw_change(Canvas *diff, Canvas *axes, History *history, int diff_width,
                        int axes_width)
{
    Step *step = history->current;
    if (step->owns_module) {
        report_draw_difference(diff, history, step->parent, step, diff_width);
    } else {
        diff_draw_change(diff, &step->change, diff_width);
        axes_draw_change(axes, &step->change, axes_width);
    }
}

bool step_stands_out(const Step *step, const Step *last)
{
    return !step->parent || step == last || step->mark || step->note;
}
