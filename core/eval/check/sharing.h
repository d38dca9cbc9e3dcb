/* A buffer is more than its elements: whoever gets it may write to it, and see that elsewhere. */
#pragma once

#include "core/eval/check/experiment.h"

/* True, with the verdict, if two outputs share memory on one side only. */
bool sharing_differs(const Runs *runs, CheckResult *result);
