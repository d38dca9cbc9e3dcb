#include "core/eval/loops/symbolic.h"
#include "core/eval/machine/aliases.h"

static Access access_from(const Access *access, const Ints *origin)
{
    Access moved = *access;
    for (int i = 0; i < origin->count; i++)
        moved.offset += origin->at[i] * access->strides[i];
    return moved;
}

static const Access *body_output(const Body *body, size_t index)
{
    return &body->accesses[body->first_output + index];
}

/* `carried`, if set, stands for the one output's elements. */
static bool run_block(Machine *machine, const Body *body, const Lanes *lanes, const View *carried,
                      Tensors *returned)
{
    for (size_t i = 0; i < body->block->argument_count; i++) {
        const Access from = access_from(&body->accesses[i], &lanes->origin);
        Tensor *argument = loops_gather(machine, &lanes->extents, &from);
        if (!argument)
            return false;
        if (carried && i == body->first_output)
            tensor_set_view(argument, carried);
        machine_bind(machine, body->block->arguments[i], argument);
    }
    if (!machine_run_block(machine, body->block, returned))
        return false;
    bool fits = returned->count == body->output_count;
    for (size_t i = 0; fits && i < returned->count; i++)
        fits = returned->at[i]->format.domain == body_output(body, i)->tensor->format.domain;
    return fits || machine_decline(machine);
}

static bool run_lanes(Machine *machine, const Body *body, const Lanes *lanes, Tensors *returned)
{
    if (!run_block(machine, body, lanes, NULL, returned))
        return false;
    for (size_t i = 0; i < returned->count; i++) {
        const Access to = access_from(body_output(body, i), &lanes->origin);
        const Access from = access_in_order(returned->at[i]);
        if (!loops_copy(machine, &lanes->extents, &to, &from))
            return false;
    }
    return true;
}

/* Without data, a body that revisits its output has to combine that with a term of its own. */
static bool run_as_fold(Machine *machine, const Body *body, const Lanes *lanes, Tensors *returned)
{
    Terms *terms = machine->probe->settings.terms;
    const Access *total = body_output(body, 0);
    const Term draft = {TERM_INPUT, .size = 1, .format = total->tensor->format, .is_carried = true};
    const Layout everywhere = layout_line((int64_t)shape_size(&body->loops), 0);
    const View *carried = view_of(terms, term_intern(terms, &draft, 0), &everywhere);
    if (!run_block(machine, body, lanes, carried, returned))
        return false;
    const View *next = returned->at[0]->view;
    const Term *step = next ? next->term : NULL;
    if (!step || step->kind != TERM_MAP || !arithmetic_commutes(&step->function.arithmetic) ||
        next->size != carried->size)
        return machine_decline(machine);
    const int own = step->operands[0]->term == carried->term;
    if (step->operands[!own]->term != carried->term || step->operands[own]->term->is_carried)
        return machine_decline(machine);
    const Layout walk = view_layout(next);
    total->tensor->lineage = lineage_merge(returned->at[0]->lineage, total->tensor->lineage);
    return symbolic_fold(machine, &body->loops, total, &step->function,
                         view_walk(terms, step->operands[own], &walk));
}

/* Whether some point reads an element of the output other than the one that it writes. */
static bool overwrites_an_input(const Body *body, const Access *output)
{
    for (const Access *input = body->accesses; input < body->accesses + body->first_output;
         input++) {
        if (!buffers_overlap(input->tensor, output->tensor))
            continue;
        Ints point = {.count = body->loops.count};
        do
            if (alias_place(input->tensor, access_from(input, &point).offset) !=
                alias_place(output->tensor, access_from(output, &point).offset))
                return true;
        while (index_advance(&point, &body->loops));
    }
    return false;
}

bool loops_run_body(Machine *machine, const Body *body)
{
    if (shape_size(&body->loops) == 0)
        return true;
    /* A loop that stays on one element of an output runs in order; all others run at once. */
    Lanes lanes = {body->loops, {.count = body->loops.count}};
    Ints ordered = body->loops;
    for (int loop = 0; loop < body->loops.count; loop++) {
        bool revisits = false;
        for (size_t i = 0; i < body->output_count; i++)
            revisits |= body_output(body, i)->strides[loop] == 0;
        (revisits ? &lanes.extents : &ordered)->at[loop] = 1;
    }
    const size_t temporaries = machine->temporaries.count;
    Tensors returned = {0};
    bool ran;
    const bool folds = machine->probe->settings.terms && shape_size(&ordered) > 1;
    if (folds && (body->output_count != 1 || shape_size(&body->loops) > MAX_LAYOUT_SIZE))
        return machine_decline(machine);
    lanes.extents = folds ? body->loops : lanes.extents;
    machine->lanes = &lanes;
    do {
        ran = (folds ? run_as_fold : run_lanes)(machine, body, &lanes, &returned);
        tensors_release(&returned, 0);
        tensors_release(&machine->temporaries, temporaries);
    } while (ran && !folds && index_advance(&lanes.origin, &ordered));
    machine->lanes = NULL;
    tensors_free(&returned);
    for (size_t i = 0; ran && i < body->output_count; i++)
        if (overwrites_an_input(body, body_output(body, i)))
            buffer_make_undefined(body_output(body, i)->tensor);
    return ran;
}
