/* What one step does, in words and drawings. All draw at the pen. A change is the last one made:
 * a step of the history, or one from pattern_apply that is then discarded.
 * A `width` of 0 keeps lines whole. */
#pragma once

#include "core/analysis/cost.h"
#include "core/eval/check/check.h"
#include "core/rewrite/driver/driver.h"
#include "core/view/canvas.h"

/* Without a line end: "-2 ops, -2 transposes, -2.9 MiB transposed". `cost` is a difference. */
void preview_draw_cost(Canvas *canvas, Cost cost);
/* Without a line end: "values: equal", and the detail if `detailed`. */
void preview_draw_verdict(Canvas *canvas, const CheckResult *result, bool detailed, int width);
/* The ops that go and come, the matches that it removes and enables, the axes and the diff.
 * `before` is the cost of the whole module without the change. Returns the row after the diff. */
int preview_draw(Canvas *canvas, const Candidate *step, const Change *change,
                 const RewriteOptions *options, Cost before, int width);
/* Whether `op`, which the change inserts or erases, has a namesake that it erases or inserts. */
bool change_renews(const Change *change, const Op *op);
/* The live op that stands where `root` stood before the change, or NULL if none is near. */
Op *change_place(const Change *change, Op *root);
/* The same for one of the many places of a change: it never leads to another of them. */
Op *change_place_near(const Change *change, Op *op);
