/* Builds a written rule's right side, from a match of its left side. */
#pragma once

#include "core/rewrite/language/left_side.h"

/* The last part of a match: every field has a value, and the new ops can be written. Whether they
 * verify is no part of it; a rule is applied as written. */
Verdict right_side_test(const Found *found);
void right_side_build(const Found *found, Rewriter *rewriter);
