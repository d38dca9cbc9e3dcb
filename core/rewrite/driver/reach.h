/* How far a change reaches: the roots of deep patterns that can see it from beyond its neighbours.
 */
#pragma once

#include "core/rewrite/options.h"

typedef void RootVisitor(void *context, Op *root);

/* Visits, nearest first, each op downstream of `op` at which an enabled pattern of depth 2 or more
 * may start and have `op` in its left side. */
void visit_deep_roots(const RewriteOptions *options, const Op *op, RootVisitor *visit,
                      void *context);
