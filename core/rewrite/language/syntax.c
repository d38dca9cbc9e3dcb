#include "core/rewrite/language/syntax.h"

int variable_find(const Variable *variables, int count, Span name)
{
    for (int i = 0; i < count; i++)
        if (span_equal(variables[i].name, name))
            return i;
    return NO_VARIABLE;
}

bool reason_next_piece(Span *reason, Span *text, Span *name)
{
    if (!reason->length)
        return false;
    const char *const end = span_end(*reason);
    const char *open = memchr(reason->data, '{', reason->length);
    const char *close = open ? memchr(open, '}', (size_t)(end - open)) : NULL;
    *text = span_between(reason->data, close ? open : end);
    *name = close ? span_between(open + 1, close) : SPAN("");
    *reason = span_between(close ? close + 1 : end, end);
    return true;
}
