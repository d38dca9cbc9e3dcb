/* The parts that the objects of --json share; share/doc/json.md describes them. */
#pragma once

#include "core/base/json.h"
#include "core/eval/check/check.h"
#include "core/session/history/history.h"

/* A new object, or null for NULL. */
json_t *report_json_state(const Step *step);
/* Sets `verdict` and `detail` in `object`; both are null for NULL. */
void report_json_verdict(json_t *object, const CheckResult *result);
