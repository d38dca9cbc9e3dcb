#include "core/eval/check/sharing.h"

#include "core/eval/machine/aliases.h"
#include "core/ir/names.h"

static size_t place_in_root(const Tensor *buffer, size_t index)
{
    return buffer->alias.root ? buffer->alias.places[index] : index;
}

static bool overlap(Tensor *a, Tensor *b)
{
    if (!a->is_buffer || alias_root(a) != alias_root(b))
        return false;
    bool *is_in_a = memory_zeroed(alias_root(a)->count + 1, sizeof *is_in_a), found = false;
    for (size_t i = 0; i < a->count; i++)
        is_in_a[place_in_root(a, i)] = true;
    for (size_t i = 0; i < b->count && !found; i++)
        found = is_in_a[place_in_root(b, i)];
    free(is_in_a);
    return found;
}

bool sharing_differs(const Runs *runs, CheckResult *result)
{
    const Tensors *before = &runs->outputs[SIDE_BEFORE].tensors,
                  *after = &runs->outputs[SIDE_AFTER].tensors;
    const ValueList *values = &runs->outputs[SIDE_BEFORE].values;
    for (size_t i = 0; i < before->count; i++)
        for (size_t k = i + 1; before->at[i]->is_buffer && k < before->count; k++) {
            const bool shared = overlap(before->at[i], before->at[k]);
            if (shared == overlap(after->at[i], after->at[k]))
                continue;
            const Tensors *apart = shared ? after : before;
            const bool is_sure =
                !buffer_has_escaped(apart->at[i]) && !buffer_has_escaped(apart->at[k]);
            *result = check_result(
                is_sure ? CHECK_DIFFERENT : CHECK_NOT_CHECKED,
                "the buffer given for %s %s memory with that for %s%s",
                value_text(values->at[i]).text, shared ? "no longer shares" : "now shares",
                value_text(values->at[k]).text, is_sure ? "" : ", but for what an unknown op does");
            return true;
        }
    return false;
}
