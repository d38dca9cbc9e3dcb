/* The marks that text keeps when it is copied from a chat, a review or a mail. */
#pragma once

#include "core/base/span.h"

/* What is wrong with a line that starts so; NULL if it has no such mark. */
const char *pasted_line_fault(Span line);
/* The same for the first line of `text` that has one; `*at` gets its start. */
const char *pasted_text_fault(Span text, const char **at);
