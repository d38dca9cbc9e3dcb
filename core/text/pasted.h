/* The marks that text keeps when it is copied from a chat, a review, a mail or a log. */
#pragma once

#include "core/base/span.h"

/* What is wrong with a line that starts so; NULL if it has no such mark. */
const char *pasted_line_fault(Span line);
/* The same for a text from a line that does not parse. If the mark is on a line of its own, `*at`
 * gets the start of that. */
const char *pasted_text_fault(Span text, const char **at);
