/* The value check of a step in a history, whichever kind it is. */
#pragma once

#include "core/eval/check/check.h"
#include "core/session/history/history.h"
#include "core/session/status.h"

/* `step` must be the current one, and not step 0. */
CheckResult step_check(const Step *step, CheckEffort effort, const Progress *progress);
Status status_of_answer(CheckAnswer answer);
