/* What the rules for linalg and its tensors share. */
#pragma once

#include "core/ops/axes.h"
#include "core/rewrite/rules/rules.h"
#include "core/rewrite/workspace.h"

/* The attributes of the generic form that the custom one implies. */
#define STRUCTURE_KEYS "operandSegmentSizes|operand_segment_sizes|linalg.memoized_indexing_maps"

/* Of the op's file. */
Releases releases_of(const Op *op);
Releases releases_narrowed(Releases a, Releases b);
/* Whether a transpose of the value is gone again once `default` has run, as it goes into a
 * broadcast. */
bool broadcast_absorbs_transpose(const Value *value);
/* An initial value can be had in the layout match->perm, with no transpose that lasts. */
Verdict require_free_to_transpose(Match *match, const Value *initial);

/* Loop i of the draft, a linalg.generic, becomes its old loop loops[i]. Operand k has been
 * transposed by *operands[k], unless that is NULL. */
void draft_renumber_loops(Draft *draft, const Perm *loops, const Perm *const *operands);
/* Rewrites what follows the layout but is no plain list of numbers: loops, groups of axes, lists
 * with operands, and a name that tells the layout. */
void draft_move_structure(Draft *draft, const Relayout *plan);
