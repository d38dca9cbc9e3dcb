/* How much of the user's text of an op still says what the tool now prints. */
#pragma once

#include "core/compiler/text/naming.h"

/* Two printouts, with twins and partners set, and the names of the later one. */
typedef struct Succession {
    const Reading *before, *after;
    Naming naming;
} Succession;

/* The value of the user's text that a value of `before` is; NULL if that does not spell it. */
const Value *spelled_value(const Succession *succession, const Value *old);

/* The others take an op of `after`. */

static inline const Op *predecessor(const Succession *succession, const Op *op)
{
    return op_predecessor(succession->before, succession->after, op);
}

/* Whether its predecessor's own text holds, but for nested ops and the names of operands. */
bool keeps_text(const Succession *succession, const Op *op);
/* Whether its regions are single blocks that the predecessor opens as the tool does. */
bool keeps_frame(const Succession *succession, const Op *op, const Op *old);
/* For an op that keeps its text: whether its operands and all that it holds are as they were. */
bool is_untouched(const Succession *succession, const Op *op);
