/* Runs both programs without data and compares their terms. */
#pragma once

#include "core/eval/check/experiment.h"

/* False if that leaves the question open. */
bool prove_equal(const Experiment *experiment, CheckResult *result);
