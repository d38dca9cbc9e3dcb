/* The registry, for people to read. */
#pragma once

#include "core/ops/registry.h"

/* One line for each op, by name: its family, and the file that declares it if that is a user's. */
void list_ops(Buffer *out, OpRegistry *registry);
/* An op's description, or all those of a dialect, as a rule file; or a family's fields and ops.
 * False, with the nearest names, if `name` is none of these. */
bool describe_ops_named(Buffer *out, OpRegistry *registry, Span name);
