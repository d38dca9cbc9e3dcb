/* Which of the changes in one step is the wrong one. */
#pragma once

#include "core/base/progress.h"
#include "core/compiler/text/transition.h"

/* For a transition of many independent changes, such as all folds of a pass: if it changes values,
 * makes `root` the op whose replacement does. */
void transition_find_wrong_root(Transition *transition, const Module *spelled,
                                const Progress *progress);
