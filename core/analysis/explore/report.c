/* An exploration in words. */
#include "core/analysis/explore.h"

enum { MOST_PRINTED_STEPS = 12, MOST_PRINTED_OUTCOMES = 8 };

/* Beyond this a double no longer holds every whole number. */
#define EXACT_LIMIT 9007199254740992.0

static const char *const order_names[] = {"top-down", "bottom-up"};

void exploration_print_count(Buffer *out, const Exploration *found)
{
    buffer_add_text(out, found->exhaustive || found->outcome_count == 0 ? "" : "at least ");
    if (!found->exhaustive && found->outcome_count == 0)
        buffer_add_text(out, "no outcome so far");
    else if (found->outcome_count <= EXACT_LIMIT)
        buffer_add_count(out, (int64_t)found->outcome_count, "outcome");
    else if (found->outcome_count < 1e300)
        buffer_printf(out, "about %.3g outcomes", found->outcome_count);
    else
        buffer_add_text(out, "1e+300 outcomes or more");
}

static void print_summary(Buffer *out, const Exploration *found)
{
    exploration_print_count(out, found);
    buffer_add_text(out, found->exhaustive    ? ", exhaustive: "
                         : found->interrupted ? ", truncated by an interrupt: "
                                              : ", truncated by the budget: ");
    buffer_add_count(out, (int64_t)found->states, "state");
    buffer_add_text(out, " in ");
    buffer_add_count(out, (int64_t)found->groups,
                     found->groups > 1 ? "independent group" : "group");
    buffer_add_text(out, " of matches");
    if (found->groups > 1)
        buffer_printf(out, ", %zu with a choice", found->groups_with_choice);
    buffer_add_char(out, '\n');
}

static void print_steps(Buffer *out, const Plan *plan, size_t most)
{
    for (size_t i = 0; i < plan->count && i < most; i++) {
        buffer_add_text(out, "    ");
        plan_step_print(out, &plan->at[i]);
        buffer_add_char(out, '\n');
    }
    if (plan->count > most)
        buffer_printf(out, "    and %zu more\n", plan->count - most);
}

static void print_outcome(Buffer *out, const Exploration *found, size_t index)
{
    const Outcome *outcome = &found->outcomes.at[index];
    const char *rank = found->exhaustive ? " (best)" : " (best found)";
    buffer_printf(out, "outcome %zu%s: ", index + 1,
                  index == 0 && found->outcomes.count > 1 ? rank : "");
    buffer_add_count(out, outcome->cost.transposes, "transpose");
    buffer_add_text(out, ", ");
    cost_print_bytes(out, outcome->cost);
    buffer_add_text(out, ", ");
    buffer_add_count(out, outcome->cost.ops, "op");
    buffer_add_text(out, ", after ");
    buffer_add_count(out, (int64_t)outcome->path.count, "step");
    buffer_add_char(out, '\n');
    if (index == 0 || outcome->path.count <= MOST_PRINTED_STEPS)
        print_steps(out, &outcome->path, MOST_PRINTED_STEPS);
    if (outcome->parting.pattern) {
        buffer_add_text(out, "  parts from the best with ");
        plan_step_print(out, &outcome->parting);
        buffer_add_text(out, " in place of ");
        plan_step_print(out, &outcome->instead);
        buffer_add_char(out, '\n');
    }
}

void exploration_print_cycle(Buffer *out, const Exploration *found)
{
    buffer_add_text(out, "cycle of ");
    buffer_add_count(out, (int64_t)found->cycle.count, "step");
    if (found->cycle_entry.count) {
        buffer_add_text(out, ", after ");
        plan_print(out, &found->cycle_entry, 3);
    }
    buffer_add_text(out, ":\n");
    print_steps(out, &found->cycle, found->cycle.count);
}

static void print_growth(Buffer *out, const Exploration *found)
{
    for (size_t i = 0; i < found->growing.count; i++) {
        buffer_add_text(out, i ? ", " : "the module keeps growing under ");
        buffer_add_text(out, found->growing.at[i].pattern->name);
    }
    buffer_add_text(out, found->growing.count ? "\n" : "");
}

static void print_driver(Buffer *out, const Exploration *found, Order order)
{
    const DriverEnd *driver = &found->drivers[order];
    buffer_printf(out, "%s ", order_names[order]);
    if (driver->end != RUN_FIXED_POINT)
        buffer_add_text(out, driver->end == RUN_CYCLE         ? "runs into a cycle"
                             : driver->end == RUN_OVER_BUDGET ? "runs past the budget"
                                                              : "does not finish");
    else if (driver->outcome > 1)
        buffer_printf(out, "reaches outcome %zu, %s", driver->outcome,
                      driver->reaches_best ? "as good as the best" : "not the best");
    else
        buffer_add_text(out, driver->reaches_best ? "reaches the best" : "does not reach the best");
    buffer_add_char(out, '\n');
}

static void print_benefits(Buffer *out, const DriverEnd *driver, const RewriteOptions *options)
{
    if (driver->benefits == BENEFITS_NONE)
        buffer_add_text(out, "  no choice of benefits takes it to the best\n");
    if (driver->benefits == BENEFITS_NOT_FOUND)
        buffer_add_text(out,
                        "  none of the choices of benefits that were tried takes it to the best\n");
    if (driver->benefits != BENEFITS_FOUND)
        return;
    buffer_add_text(out, "  it reaches the best with:\n");
    for (size_t i = 0; i < options->context->patterns.count; i++) {
        const Pattern *pattern = options->context->patterns.at[i];
        const int benefit = options_benefit(&driver->winning, pattern);
        if (benefit != options_benefit(options, pattern))
            buffer_printf(out, "    benefit %s %d\n", pattern->name, benefit);
    }
}

void exploration_print(Buffer *out, const Exploration *found, const RewriteOptions *options)
{
    print_summary(out, found);
    for (size_t i = 0; i < found->outcomes.count && i < MOST_PRINTED_OUTCOMES; i++)
        print_outcome(out, found, i);
    if (found->outcomes.count > MOST_PRINTED_OUTCOMES)
        buffer_printf(out, "outcomes %d to %zu cost no less, and can be adopted too\n",
                      MOST_PRINTED_OUTCOMES + 1, found->outcomes.count);
    if (found->cycle.count)
        exploration_print_cycle(out, found);
    print_growth(out, found);
    if (found->interrupted)
        return;
    for (Order order = ORDER_TOP_DOWN; order <= ORDER_BOTTOM_UP; order++) {
        print_driver(out, found, order);
        print_benefits(out, &found->drivers[order], options);
    }
}
