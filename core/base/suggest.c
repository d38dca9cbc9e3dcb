#include "core/base/suggest.h"

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t edit_distance(Span typed, Span known)
{
    size_t row[MAX_SUGGESTION_BYTES];
    for (size_t j = 0; j <= known.length; j++)
        row[j] = j;
    for (size_t i = 0; i < typed.length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < known.length; j++) {
            const size_t replaced = diagonal + (typed.data[i] != known.data[j]);
            diagonal = row[j + 1];
            row[j + 1] = smaller(replaced, smaller(row[j], diagonal) + 1);
        }
    }
    return row[known.length];
}

void suggestions_offer(Suggestions *suggestions, Span known)
{
    const Span typed = suggestions->typed;
    if (!known.length || known.length >= MAX_SUGGESTION_BYTES ||
        typed.length >= MAX_SUGGESTION_BYTES)
        return;
    const bool is_part =
        typed.length > 2 && memmem(known.data, known.length, typed.data, typed.length);
    const size_t distance = is_part ? 1 : edit_distance(typed, known);
    if (distance > 1 + (typed.length + 1) / 3)
        return;
    size_t slot = 0;
    for (; slot < suggestions->count && suggestions->best[slot].distance <= distance; slot++)
        if (span_is(known, suggestions->best[slot].name))
            return;
    if (slot == MAX_SUGGESTIONS)
        return;
    suggestions->count = smaller(suggestions->count + 1, MAX_SUGGESTIONS);
    for (size_t i = suggestions->count - 1; i > slot; i--)
        suggestions->best[i] = suggestions->best[i - 1];
    suggestions->best[slot] = (struct Suggestion){.distance = distance};
    memcpy(suggestions->best[slot].name, known.data, known.length);
}

void suggestions_add(const Suggestions *suggestions, Buffer *out)
{
    size_t count = suggestions->count;
    while (count && suggestions->best[count - 1].distance > suggestions->best[0].distance + 1)
        count--;
    for (size_t i = 0; i < count; i++) {
        buffer_add_text(out, i == 0 ? "; did you mean " : i + 1 == count ? " or " : ", ");
        buffer_add_inert(out, span_of(suggestions->best[i].name));
    }
    buffer_add_text(out, count ? "?" : "");
}
