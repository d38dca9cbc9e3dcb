#include "core/eval/loops/rows.h"

enum { POINTS_BETWEEN_POLLS = 1 << 18, LONG_ROW = 32 };

bool rows_start(Machine *machine, Rows *rows, const Ints *loops)
{
    int longest = 0;
    for (int i = 0; i < loops->count; i++)
        if (loops->at[i] >= loops->at[longest] || loops->at[i] >= LONG_ROW)
            longest = i;
    rows->outer = *loops;
    rows->length = loops->count ? loops->at[longest] : 1;
    rows->outer.at[longest] = 1;
    for (size_t i = 0; i < rows->count; i++) {
        const Access *access = rows->accesses[i];
        if (!access_stays_inside(access, loops)) {
            machine_misfit(machine);
            return false;
        }
        rows->at[i] = access->tensor->data + access->offset;
        rows->step[i] = access->strides[longest];
    }
    return true;
}

bool rows_next(Machine *machine, Rows *rows)
{
    rows->points_since_poll += rows->length;
    if (rows->points_since_poll > POINTS_BETWEEN_POLLS) {
        rows->points_since_poll = 0;
        if (!probe_spend(machine->probe, 0))
            return false;
    }
    for (int loop = rows->outer.count; loop-- > 0;) {
        const bool wraps = rows->index.at[loop] + 1 == rows->outer.at[loop];
        const int64_t move = wraps ? -rows->index.at[loop] : 1;
        rows->index.at[loop] += move;
        for (size_t i = 0; i < rows->count; i++)
            rows->at[i] += move * rows->accesses[i]->strides[loop];
        if (!wraps)
            return true;
    }
    return false;
}
