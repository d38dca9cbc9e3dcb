/* What commands do in place of their usual work while a tool is attached. */
#pragma once

#include "core/session/attached.h"
#include "core/session/command.h"

Status run_attached_reduce(Call *call);
Status run_attached_export_lit(Call *call);
/* For `break`. NULL, with the error written, if the tool tries no such pattern or pass. */
const Breakpoint *call_break_on_attempts(Call *call);
/* For `origin`, of an op that the leap `maker` brought. */
Status call_origin_in_leap(Call *call, const Op *op, const Step *maker);

/* Says why the tool has no next rewrite: it was interrupted, or its run ends. */
Status call_fail_at_end(Call *call, const Next *next);
/* The tool's own rewrite, with its values checked. */
CheckResult call_advance(Call *call);
