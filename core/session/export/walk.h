/* What the handouts share: a walk along the path to the current state, and a step's drawings. */
#pragma once

#include "core/session/session.h"
#include "core/view/canvas.h"

/* The step is the current one during the call; `last` is where the walk ends. */
typedef void StepWriter(Buffer *out, History *history, const Step *last);

/* From step 0. It ends where it began. False if it was interrupted. */
bool export_walk(Buffer *out, Session *session, StepWriter *write);
/* Of the current step, which is not step 0. */
void export_draw_change(Canvas *diff, Canvas *axes, History *history, int diff_width,
                        int axes_width);
/* Whether a handout should draw its graph even when it leaves others out. */
bool step_stands_out(const Step *step, const Step *last);
