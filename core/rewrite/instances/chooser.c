#include "core/rewrite/instances/chooser.h"

#include "core/base/hash.h"

int choose(Chooser *chooser, ChoiceKind kind, int count)
{
    if (kind > chooser->enumerates) {
        chooser->sampled[kind] |= count > 1;
        chooser->seed = hash_mix(chooser->seed, 1);
        return (int)(chooser->seed % (uint64_t)count);
    }
    if (chooser->next == chooser->digits.count)
        VEC_PUSH(chooser->digits, (Digit){0, count});
    return chooser->digits.at[chooser->next++].value % count;
}

void chooser_repeat(Chooser *chooser)
{
    chooser->next = 0;
}

bool chooser_advance(Chooser *chooser)
{
    chooser->next = 0;
    while (chooser->digits.count &&
           ++VEC_LAST(chooser->digits).value == VEC_LAST(chooser->digits).count)
        chooser->digits.count--;
    return chooser->digits.count > 0;
}
