#include "core/analysis/shrink.h"

bool shrink(Parts *parts, bool (*remains)(void *context, const Parts *rest), void *context)
{
    const size_t before = parts->count;
    for (size_t run = (parts->count + 1) / 2; run > 0; run = run == 1 ? 0 : (run + 1) / 2)
        for (size_t first = 0; first < parts->count;) {
            Parts rest = {0};
            for (size_t i = 0; i < parts->count; i++)
                if (i < first || i >= first + run)
                    VEC_PUSH(rest, parts->at[i]);
            if (remains(context, &rest)) {
                VEC_FREE(*parts);
                *parts = rest;
            } else {
                VEC_FREE(rest);
                first += run;
            }
        }
    return parts->count < before;
}
