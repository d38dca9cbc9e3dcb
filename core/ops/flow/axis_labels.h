/* Which axes of an op's operands and results are the same axis. It goes by the fields that the op
 * has, so a declared op needs nothing of its own. A port is an operand's index, or the number of
 * operands plus a result's. */
#pragma once

#include "core/ops/fields/fields.h"

enum { NO_LABEL = -1 };

static inline const Value *port_value(const Op *op, size_t port)
{
    return port < op->operand_count ? op_operand(op, port) : &op->results[port - op->operand_count];
}

/* One label for each axis; axes with the same label are one. False if the op does not tell. */
bool axis_labels_of(const Op *op, size_t port, Ints *labels);
/* Whether it keeps the order of its first operand's elements and only regroups them, as a reshape
 * does. Its axes then follow from the extents, more exactly than from any labels. */
bool op_regroups(const Op *op);
/* Completes "the axis is ...", for an operand's axis that no result has: "contracted". */
const char *axis_fate(const Op *op, size_t port, int axis);
