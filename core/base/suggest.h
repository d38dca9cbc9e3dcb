/* The known names nearest to a mistyped one. Set `typed`, offer every known name, then add. */
#pragma once

#include "core/base/buffer.h"

enum { MAX_SUGGESTIONS = 3, MAX_SUGGESTION_BYTES = 96 };

typedef struct Suggestions {
    Span typed;
    size_t count;
    struct Suggestion {
        char name[MAX_SUGGESTION_BYTES];
        size_t distance;
    } best[MAX_SUGGESTIONS];
} Suggestions;

void suggestions_offer(Suggestions *suggestions, Span known);
/* Appends "; did you mean a, b or c?", or nothing when no name is near. */
void suggestions_add(const Suggestions *suggestions, Buffer *out);
