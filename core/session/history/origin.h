/* Which step made an op, also across the steps of an outside tool, which each bring a new module.
 */
#pragma once

#include "core/session/history/history.h"

/* `*op` is live in the current state, and becomes the same op in the module of that step. */
const Step *history_origin(const History *history, const Op **op);
