/* The lines in which commands tell of steps and states. */
#pragma once

#include "core/session/session.h"
#include "core/view/canvas.h"

/* "opened conv.mlir" or "tosa.compose %3", without a line end. */
void report_label(Buffer *out, const Step *step);
/* "2 transposes, 2.9 MiB", without a line end. */
void report_cost(Buffer *out, Cost cost);
/* "and 2 ops that may be transposes: my.permute", and how to declare one; nothing if there is none.
 */
void report_possible_transposes(Buffer *out, const Step *current);
/* A set with a pattern that is not enabled and that matches at the op, or NULL. */
const char *set_that_would_match(Op *op, const RewriteOptions *options);
/* "no enabled pattern matches", and what would help, without a line end. */
void report_no_match(Buffer *out, const Session *session);
/* "step 2: tosa.compose %3 (1 transpose, 96 B)" */
void report_state(Buffer *out, const Step *step);
/* "run stopped after 2 steps: 3 transposes, 96 B -> 1 transpose, 32 B" */
void report_run(Buffer *out, const char *end, const Step *first, const Step *last);
/* "Compose at %3, in pass Canonicalizer (step 2)" */
void report_culprit(Buffer *out, const Step *step);
/* The same as report_state for the step just made, and the matches that it enabled and destroyed.
 */
void report_step(Buffer *out, const Session *session, const Step *step);
/* The whole tree, with marks and notes. */
void report_history(Buffer *out, const History *history);
/* "PATTERN ADDR" for each match of an enabled pattern at `op` or in it. Returns how many. */
size_t report_matches(Buffer *out, Op *op, const RewriteOptions *options);
/* Which lines differ between two states; across a step from outside, which ops. False if none. */
bool report_draw_difference(Canvas *canvas, History *history, Step *from, Step *to, int width);
