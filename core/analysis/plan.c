#include "core/analysis/plan.h"

#include "core/ir/address.h"

PlanStep plan_step(const Pattern *pattern, const Op *root)
{
    Buffer address = {0};
    address_print(&address, root);
    return (PlanStep){pattern, buffer_release(&address)};
}

void plan_step_print(Buffer *out, const PlanStep *step)
{
    buffer_printf(out, "%s at ", step->pattern->name);
    buffer_add_inert(out, span_of(step->address));
}

void plan_print(Buffer *out, const Plan *plan, size_t most)
{
    for (size_t i = 0; i < plan->count && i < most; i++) {
        buffer_add_text(out, i ? ", " : "");
        plan_step_print(out, &plan->at[i]);
    }
    if (plan->count > most)
        buffer_printf(out, " and %zu more", plan->count - most);
}

void plan_free(Plan *plan)
{
    for (size_t i = 0; i < plan->count; i++)
        free(plan->at[i].address);
    VEC_FREE(*plan);
}
