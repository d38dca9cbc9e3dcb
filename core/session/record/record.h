/* What a step did to the module's text, in a form that is stored, compared and shown:
 *
 *     @ %3            the op at or next to which the hunk starts, as it is named before the step
 *     - old line
 *     + new line
 *     ! no line end   after a line that has none
 *
 * Its size, and the work to make it, follow the change and not the module. */
#pragma once

#include "core/ir/journal.h"

/* `change` must be the latest one made. It is undone and made again on the way. */
void record_print(Buffer *out, const Change *change);
/* Appends the text that `module` has after the recorded step. False if the record does not fit. */
bool record_splice(const Module *module, Span record, Buffer *out);
