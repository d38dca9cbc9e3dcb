/* The value check of a step in a history, whichever kind it is. */
#pragma once

#include "core/eval/check/check.h"
#include "core/session/session.h"

/* Of the current step, which must not be step 0. */
CheckResult check_current_step(const Session *session, CheckEffort effort);
Status status_of_answer(CheckAnswer answer);
