/* Runs the driver to its end, and explains any end but a fixed point. */
#include "core/ir/address.h"
#include "core/rewrite/driver/driver.h"
#include "core/rewrite/driver/pattern_counts.h"

enum { MOST_LISTED_STEPS = 12, MOST_LISTED_PATTERNS = 5, RECENT_STEPS = 1000 };

/* Lists the patterns of the last `steps` steps, the most frequent first. */
static void list_patterns(const Driver *driver, size_t steps, bool with_counts, Buffer *out)
{
    PatternCounts counts = {0};
    const size_t end = driver_step_count(driver);
    for (size_t i = end - steps; i < end; i++)
        pattern_counts_add(&counts, driver_step_pattern(driver, i));
    pattern_counts_sort(&counts);
    for (size_t i = 0; i < counts.count && i < MOST_LISTED_PATTERNS; i++) {
        buffer_printf(out, "%s%s", i ? ", " : "", counts.at[i].pattern->name);
        if (with_counts)
            buffer_printf(out, " (%lld)", (long long)counts.at[i].steps);
    }
    VEC_FREE(counts);
    buffer_add_char(out, '\n');
}

static void explain_cycle(const Driver *driver, size_t length, Buffer *out)
{
    buffer_add_text(out, "a cycle of ");
    buffer_add_count(out, (int64_t)length, "step");
    buffer_add_text(out, " brings the module back to an earlier state: ");
    list_patterns(driver, length, false, out);
    const size_t first = driver_step_count(driver) - length;
    for (size_t i = 0; i < length && i < MOST_LISTED_STEPS; i++) {
        buffer_printf(out, "  %s at ", driver_step_pattern(driver, first + i)->name);
        address_print(out, driver_step_root(driver, first + i));
        buffer_add_char(out, '\n');
    }
    if (length > MOST_LISTED_STEPS)
        buffer_printf(out, "  and %zu more\n", length - MOST_LISTED_STEPS);
}

static void explain_budget(const Driver *driver, Buffer *out)
{
    const size_t kept = driver_step_count(driver);
    const size_t recent = kept < RECENT_STEPS ? kept : RECENT_STEPS;
    buffer_printf(out,
                  "no fixed point within the budget of %zu steps; the last %zu were the work of ",
                  driver_budget(driver), recent);
    list_patterns(driver, recent, true, out);
}

/* RUN_FIXED_POINT means that nothing has ended the run yet. */
static RunEnd take_step(Driver *driver, const RunHooks *hooks, const Candidate *next, Buffer *out)
{
    if (hooks->before_step && !hooks->before_step(hooks->context, next))
        return RUN_STOPPED;
    Change change;
    Buffer error = {0};
    if (!driver_apply(driver, next, &change, &error)) {
        buffer_printf(out, "%s at ", next->pattern->name);
        address_print(out, next->root);
        buffer_printf(out, " was taken back: %s\n", buffer_text(&error));
        buffer_free(&error);
        return RUN_FAILED;
    }
    if (hooks->after_step && !hooks->after_step(hooks->context, next, &change))
        return RUN_STOPPED;
    if (!driver_cycle_length(driver))
        return RUN_FIXED_POINT;
    explain_cycle(driver, driver_cycle_length(driver), out);
    return RUN_CYCLE;
}

static RunEnd run(Driver *driver, const RunHooks *hooks, Buffer *out)
{
    Candidate next;
    for (size_t steps = 0; driver_next(driver, &next); steps++) {
        if (steps == driver_budget(driver)) {
            explain_budget(driver, out);
            return RUN_OVER_BUDGET;
        }
        if (!progress_continues(hooks->progress, "rewriting", (int64_t)steps, 0))
            return RUN_INTERRUPTED;
        const RunEnd end = take_step(driver, hooks, &next, out);
        if (end != RUN_FIXED_POINT)
            return end;
    }
    return RUN_FIXED_POINT;
}

RunEnd driver_run(Driver *driver, const RunHooks *hooks, Buffer *explanation)
{
    Buffer unwanted = {0};
    const RunEnd end =
        run(driver, hooks ? hooks : &(RunHooks){0}, explanation ? explanation : &unwanted);
    buffer_free(&unwanted);
    return end;
}
