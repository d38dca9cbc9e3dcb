/* Restates an op in another layout, from its description in core/ops/axes.h. Sinking and
 * hoisting differ only in which layout they choose, and when. */
#pragma once

#include "core/ops/axes.h"
#include "core/rewrite/rules/rules.h"

/* match_transpose_of, but not for the identity: sinking that would change nothing. */
Op *moving_transpose_of(const Match *match, const Value *value, Perm *perm);
/* Only its shape counts: a linalg op overwrites it without reading it. */
bool operand_is_overwritten(const Op *op, size_t index);
/* The op has a layout in which the values of `role` are transposed by `perm`, and all the
 * transposes that this takes can be made. */
Verdict require_relayout(Match *match, const Op *op, PortRole role, const Perm *perm,
                         Relayout *plan);

/* Whether the use is that of a transpose by `perm`, with exactly the permuted type. */
bool use_is_transpose_by(const Use *use, const Perm *perm);
/* Every user of `value` is such a transpose. */
Verdict require_users_transpose(Match *match, const Value *value, const Perm *perm);

/* Replaces site->before. If `hoisted` is set, it and the other transposes of the results that
 * give the new layout go too. */
void relayout_op(const Site *site, const Relayout *plan, const Op *hoisted);
/* The last part of that, for any draft of site->before whose result i is T(the old one,
 * *perms[i]); a NULL in `perms` keeps the layout. */
void replace_relaid(const Site *site, Draft *draft, const Perm *const *perms, const Op *hoisted);
