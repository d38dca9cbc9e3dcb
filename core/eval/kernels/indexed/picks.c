#include "core/eval/kernels/indexed/picks.h"

static bool take(Machine *machine, const Picked *picked, size_t count, Access *access)
{
    Tensor *line = machine_tensor(machine, &(Ints){1, {(int64_t)count}}, picked->tensor->format);
    if (!line)
        return false;
    for (size_t i = 0; i < count; i++)
        line->data[i] = picked->tensor->data[picked->offsets[i]];
    line->lineage = picked->tensor->lineage;
    *access = access_in_order(line);
    return true;
}

bool picks_test(Machine *machine, const Block *block, const Picked *arguments, size_t count,
                bool *truths)
{
    const size_t temporaries = machine->temporaries.count, arity = block->argument_count;
    const Ints loops = {1, {(int64_t)count}};
    Access *accesses = memory_zeroed(arity + 1, sizeof *accesses);
    Tensor *answers = machine_tensor(machine, &loops, format_of_truth());
    bool ran = answers != NULL;
    for (size_t i = 0; ran && i < arity; i++)
        ran = take(machine, &arguments[i], count, &accesses[i]);
    if (ran)
        accesses[arity] = access_in_order(answers);
    ran = ran && loops_run_body(machine, &(Body){loops, block, accesses, arity, 1}) &&
          (!tensor_count_unknown(answers) || machine_decline(machine));
    for (size_t i = 0; ran && i < count; i++)
        truths[i] = answers->data[i].integer != 0;
    tensors_release(&machine->temporaries, temporaries);
    free(accesses);
    return ran;
}

/* No two of the targets are the same. */
static bool combine_round(Machine *machine, const Block *block, Tensor *const *totals,
                          Tensor *const *updates, const size_t *targets, const size_t *sources,
                          size_t count)
{
    const size_t temporaries = machine->temporaries.count, kinds = block->argument_count / 2;
    Access *accesses = memory_zeroed(2 * kinds, sizeof *accesses);
    bool ran = true;
    for (size_t k = 0; ran && k < kinds; k++)
        ran = take(machine, &(Picked){totals[k], targets}, count, &accesses[k]) &&
              take(machine, &(Picked){updates[k], sources}, count, &accesses[kinds + k]);
    ran = ran && loops_run_body(machine, &(Body){{1, {(int64_t)count}}, block, accesses, 0, kinds});
    for (size_t k = 0; ran && k < kinds; k++) {
        for (size_t i = 0; i < count; i++)
            totals[k]->data[targets[i]] = accesses[k].tensor->data[i];
        totals[k]->lineage = lineage_merge(accesses[k].tensor->lineage, totals[k]->lineage);
    }
    tensors_release(&machine->temporaries, temporaries);
    free(accesses);
    return ran;
}

/* Round r has the r-th update of each target. */
bool picks_combine(Machine *machine, const Block *block, Tensor *const *totals,
                   Tensor *const *updates, const Picks *targets, const Picks *sources)
{
    const size_t count = targets->count;
    size_t *hits = memory_zeroed(totals[0]->count + 1, sizeof *hits);
    size_t *ends = memory_zeroed(count + 2, sizeof *ends);
    size_t *to = memory_zeroed(2 * count + 1, sizeof *to), *from = to + count;
    for (size_t i = 0; i < count; i++)
        ends[++hits[targets->at[i]] + 1]++;
    for (size_t round = 1; round <= count; round++)
        ends[round + 1] += ends[round];
    memset(hits, 0, totals[0]->count * sizeof *hits);
    for (size_t i = 0; i < count; i++) {
        const size_t place = ends[++hits[targets->at[i]]]++;
        to[place] = targets->at[i];
        from[place] = sources->at[i];
    }
    bool ran = true;
    for (size_t round = 0; ran && ends[round] < count; round++)
        ran = combine_round(machine, block, totals, updates, to + ends[round], from + ends[round],
                            ends[round + 1] - ends[round]);
    free(hits);
    free(ends);
    free(to);
    return ran;
}
