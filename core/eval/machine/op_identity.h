/* Recognises an op after another tool has printed it. */
#pragma once

#include "core/ir/ir.h"

/* Of its name, attributes and types, without operands and regions. Beyond op_own_hash, it looks
 * past the order of attributes, the spelling of numbers and the form of a small constant. */
uint64_t op_identity(const Op *op);
