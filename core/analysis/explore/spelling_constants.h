/* Constants that only spell an attribute, as old TOSA's permutations do. Merging equal ones
 * commutes with every other step, so a search leaves that to the end, and it joins no groups. */
#pragma once

#include "core/analysis/trial.h"

bool use_spells_attribute(const Use *use);
bool op_is_spelling_constant(const Op *op);
/* Makes the steps of `cse` that merge them all. */
void spelling_constants_merge(Trial *trial, const Pattern *cse, const RewriteOptions *options);
/* The ops that the trial has added, when equal constants count as one. */
int64_t ops_added_once_merged(const Trial *trial, uint32_t first_new_id);
