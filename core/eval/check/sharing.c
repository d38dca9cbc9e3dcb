#include "core/eval/check/sharing.h"

#include "core/eval/machine/aliases.h"
#include "core/ir/names.h"

bool sharing_differs(const Runs *runs, CheckResult *result)
{
    const Tensors *before = &runs->outputs[SIDE_BEFORE].tensors,
                  *after = &runs->outputs[SIDE_AFTER].tensors;
    const ValueList *values = &runs->outputs[SIDE_BEFORE].values;
    for (size_t i = 0; i < before->count; i++)
        for (size_t k = i + 1; before->at[i]->is_buffer && k < before->count; k++) {
            const bool shared = buffers_overlap(before->at[i], before->at[k]);
            if (shared == buffers_overlap(after->at[i], after->at[k]))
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
