#include "core/compiler/run/probes.h"

#include <sched.h>

#include "core/base/hash.h"
#include "core/compiler/text/printout.h"

enum { KEPT_BYTES = 32 << 20, FEWEST_KEPT = 2 * MOST_JOBS };

size_t probes_jobs(void)
{
    cpu_set_t cores;
    const int count = sched_getaffinity(0, sizeof cores, &cores) ? 1 : CPU_COUNT(&cores);
    return count < MOST_JOBS ? (size_t)count : MOST_JOBS;
}

/* Of the first known probe at or after `stop`. */
static size_t index_of(const Probes *probes, size_t stop)
{
    size_t low = 0;
    for (size_t high = probes->known.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (probes->known.at[middle]->stop < stop)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const Probe *probes_after(const Probes *probes, size_t stop)
{
    const size_t index = index_of(probes, stop + 1);
    return index < probes->known.count ? probes->known.at[index] : NULL;
}

static void forget(Probes *probes, Probe *probe)
{
    const size_t index = index_of(probes, probe->stop);
    Probe **place = probes->known.at + index;
    memmove((void *)place, (void *)(place + 1), (--probes->known.count - index) * sizeof *place);
    process_free(&probe->run);
    free(probe);
}

static void start(Probes *probes, size_t stop)
{
    if (probes->running.count >= probes_jobs())
        return;
    const Stop *place = &probes->timeline->stops.at[stop];
    Buffer counters = {0};
    buffer_printf(&counters,
                  "--mlir-debug-counter=pass-execution-skip=0,pass-execution-count=%u,"
                  "apply-pattern-skip=0,apply-pattern-count=%u",
                  place->passes, place->attempts);
    const char *const flags[] = {"--mlir-disable-threading", buffer_text(&counters),
                                 "--mlir-print-debuginfo", NULL};
    Probe *probe = memory_zeroed(1, sizeof *probe);
    *probe = (Probe){.stop = stop, .run = tool_start(probes->tool, flags, probes->input)};
    buffer_free(&counters);
    const size_t index = index_of(probes, stop);
    VEC_PUSH(probes->known, probe);
    for (size_t i = probes->known.count - 1; i > index; i--)
        probes->known.at[i] = probes->known.at[i - 1];
    probes->known.at[index] = probe;
    VEC_PUSH(probes->running, probe);
}

static Probe *find(const Probes *probes, size_t stop)
{
    const size_t index = index_of(probes, stop);
    Probe *probe = index < probes->known.count ? probes->known.at[index] : NULL;
    return probe && probe->stop == stop ? probe : NULL;
}

const Probe *probes_look(Probes *probes, size_t stop)
{
    const Probe *probe = find(probes, stop);
    if (!probe)
        start(probes, stop);
    return probe && probe->has_ended ? probe : NULL;
}

const Probe *probes_read(Probes *probes, size_t stop)
{
    Probe *probe = find(probes, stop);
    if (probe && probe->has_ended && !probe_failed(probe) && !probe->run.out.length)
        forget(probes, probe);
    return probes_look(probes, stop);
}

static void digest(Probe *probe)
{
    Buffer kept = {0}, plain = {0};
    buffer_add(&kept, printout_find(buffer_span(&probe->run.out)));
    buffer_free(&probe->run.out);
    if (!probe_failed(probe) && !span_trim(buffer_span(&kept)).length)
        buffer_add_text(&probe->run.failure, "printed no module");
    if (probe_failed(probe)) {
        buffer_free(&kept);
        return;
    }
    probe->run.out = kept;
    buffer_free(&probe->run.err);
    printout_strip(&plain, buffer_span(&kept));
    probe->digest = hash_span(span_trim(buffer_span(&plain)), 0);
    buffer_free(&plain);
}

/* Keeps the printouts that are nearest to `stop`, since a search closes in on a place. */
static void drop_far_printouts(Probes *probes, size_t stop)
{
    size_t bytes = 0, kept = 0;
    Probe *const *known = probes->known.at;
    for (size_t left = index_of(probes, stop), right = left; left || right < probes->known.count;) {
        const bool goes_left = right == probes->known.count ||
                               (left && stop - known[left - 1]->stop < known[right]->stop - stop);
        Probe *probe = known[goes_left ? --left : right++];
        if (!probe->has_ended || !probe->run.out.length)
            continue;
        bytes += probe->run.out.length;
        if (++kept > FEWEST_KEPT && bytes > KEPT_BYTES)
            buffer_free(&probe->run.out);
    }
}

void probes_collect(Probes *probes, double seconds, double allowance)
{
    for (size_t i = probes->running.count; i-- > 0;) {
        Probe *probe = probes->running.at[i];
        probe->seconds += seconds;
        tool_stop_if_stuck(&probe->run, probe->seconds - allowance);
        if (probe->run.id)
            continue;
        probe->has_ended = true;
        digest(probe);
        probes->running.at[i] = VEC_LAST(probes->running);
        probes->running.count--;
        drop_far_printouts(probes, probe->stop);
    }
}

void probes_cancel_outside(Probes *probes, size_t first, size_t last)
{
    size_t kept = 0;
    for (size_t i = 0; i < probes->running.count; i++) {
        Probe *probe = probes->running.at[i];
        if (first <= probe->stop && probe->stop <= last)
            probes->running.at[kept++] = probe;
        else
            forget(probes, probe);
    }
    probes->running.count = kept;
}

void probes_cancel(Probes *probes)
{
    probes_cancel_outside(probes, 1, 0);
}

void probes_free(Probes *probes)
{
    probes_cancel(probes);
    while (probes->known.count)
        forget(probes, VEC_LAST(probes->known));
    VEC_FREE(probes->known);
    VEC_FREE(probes->running);
}
