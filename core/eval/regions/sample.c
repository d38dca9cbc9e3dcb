#include "core/eval/regions/sample.h"

#include <math.h>

#include "core/base/hash.h"

typedef struct Sampler {
    const Subgraph *region;
    const Sampling *sampling;
    Machine machine;
    Periodic **values; /* by member, while some later one reads it */
} Sampler;

static bool draw_input(Sampler *sampler, size_t place, Periodic *out)
{
    const Member *member = &sampler->region->members.at[place];
    const Term *term = member->term;
    const ProbeSettings *settings = &sampler->sampling->settings;
    if (!periodic_blank(&sampler->machine, term, sampler->sampling->period, out) ||
        !probe_spend(sampler->machine.probe, WORK_OF_AN_INPUT * (double)out->elements->count))
        return false;
    Tensor *input = out->elements;
    Draw draw = {settings->range, hash_mix(settings->number, place), &settings->landmarks,
                 (double)term->size, 1};
    if (sampler->sampling->is_gentle && !term->format.floats)
        draw.range = settings->number % 2 ? RANGE_BY_INPUT : RANGE_EIGHT;
    if (sampler->sampling->is_gentle && member->summed)
        draw.damping = 2 * sqrt(sqrt((double)input->count / draw.size) / (double)member->summed);
    input_fill(input, &draw);
    input->lineage = (Lineage){hash_mix(term->id, 0), .varies = true};
    for (size_t i = 0; settings->guess && term->kind == TERM_OPAQUE && i < input->count; i++)
        input->data[i] = element_from_integer(settings->guess == GUESS_ONES, &term->format);
    return true;
}

static bool write_constant(Sampler *sampler, const Term *term, Periodic *out)
{
    if (!periodic_blank(&sampler->machine, term, (Period){0, 1}, out))
        return false;
    tensor_note_constant(out->elements, term->formula);
    for (int64_t i = 0; i < term->size; i++) {
        const int64_t distance = i - term->start;
        if (term->data)
            out->elements->data[i] = term->data[i];
        else
            out->elements->data[i].integer =
                distance >= 0 && distance % term->step == 0 && distance / term->step < term->inner
                    ? distance / term->step
                    : -1;
    }
    return true;
}

static bool read_view(Sampler *sampler, const View *view, Periodic *out)
{
    Periodic *source = sampler->values[subgraph_place(sampler->region, view->term)];
    Tensor *former = source->elements;
    const bool was_read = periodic_read(&sampler->machine, source, view, out);
    if (source->elements)
        tensor_retain(source->elements);
    tensor_release(former);
    return was_read;
}

/* Its kernel needs data, so it gets all of them. */
static bool run_opaque(Sampler *sampler, const Term *term, Periodic *out)
{
    Machine *machine = &sampler->machine;
    ValueList reads = {0};
    closure_meaning(&machine->catalog->identities, term->op, &reads);
    bool ran = reads.count == term->operand_count || machine_misfit(machine);
    for (size_t i = 0; ran && i < reads.count; i++) {
        const Type *type = reads.at[i]->type;
        ran = (type && type_is_static(type)) || machine_misfit(machine);
        Tensor *whole = ran && read_view(sampler, term->operands[i], out)
                            ? periodic_expand(machine, out)
                            : NULL;
        const Ints shape = whole ? probe_shape(machine->probe, type) : (Ints){0};
        whole = whole ? machine_copy(machine, whole, &shape) : NULL;
        ran = whole != NULL;
        if (ran) {
            whole->format = format_of(type);
            machine_bind(machine, reads.at[i], whole);
        }
    }
    VEC_FREE(reads);
    ran = ran && machine_run_op(machine, term->op) &&
          (machine->probe->assumptions.count == 0 || machine_misfit(machine));
    *out = (Periodic){ran ? machine_value(machine, &term->op->results[term->result]) : NULL,
                      layout_line(term->size, 1)};
    return out->elements &&
           ((int64_t)out->elements->count == term->size || machine_misfit(machine));
}

static bool does(const Term *term, Operation operation)
{
    return term->kind == TERM_MAP && term->function.arithmetic.operation == operation;
}

/* Only a NaN sways it, and those are tried. */
static bool compares_with_itself(const Term *term)
{
    return does(term, DO_COMPARE) && term->operands[0] == term->operands[1];
}

static bool work_out(Sampler *sampler, size_t place, Periodic *out)
{
    const Member *member = &sampler->region->members.at[place];
    const Term *term = member->term;
    if (!probe_spend(sampler->machine.probe, 2 * WORK_OF_AN_OP))
        return false;
    if (member->is_free)
        return draw_input(sampler, place, out);
    if (term->kind == TERM_OPAQUE)
        return run_opaque(sampler, term, out);
    if (term->operand_count == 0)
        return write_constant(sampler, term, out);
    if (term->kind == TERM_COPY)
        return read_view(sampler, term->operands[0], out);
    Periodic operands[MAX_ARITY];
    for (size_t i = 0; i < term->operand_count; i++) {
        if (!read_view(sampler, term->operands[i], &operands[i]))
            return false;
        VEC_PUSH(sampler->machine.temporaries, tensor_retain(operands[i].elements));
    }
    if (does(term, DO_SELECT) && !compares_with_itself(term->operands[0]->term))
        machine_note_choices(&sampler->machine, term, operands[0].elements);
    if (!periodic_compute(&sampler->machine, term, operands, out))
        return false;
    if (does(term, DO_COMPARE) && !compares_with_itself(term))
        machine_note_choices(&sampler->machine, term, out->elements);
    return true;
}

static void forget(Sampler *sampler, size_t place)
{
    if (sampler->values[place])
        tensor_release(sampler->values[place]->elements);
    free(sampler->values[place]);
    sampler->values[place] = NULL;
}

static bool run_member(Sampler *sampler, size_t place)
{
    const Subgraph *region = sampler->region;
    const Member *member = &region->members.at[place];
    Periodic value;
    if (!work_out(sampler, place, &value))
        return false;
    tensor_retain(value.elements);
    sampler->values[place] = memcpy(memory_resize(NULL, 1, sizeof value), &value, sizeof value);
    tensors_release(&sampler->machine.temporaries, 0);
    for (size_t i = 0; !member->is_free && i < member->term->operand_count; i++) {
        const size_t operand = subgraph_place(region, member->term->operands[i]->term);
        if (region->members.at[operand].last_user == place)
            forget(sampler, operand);
    }
    return true;
}

static bool read_tops(Sampler *sampler, Sample *sample)
{
    Periodic tops[SIDES];
    for (Side side = 0; side < SIDES; side++) {
        if (!read_view(sampler, sampler->region->tops[side], &tops[side]))
            return false;
        VEC_PUSH(sampler->machine.temporaries, tensor_retain(tops[side].elements));
    }
    const Layout whole = layout_line(sampler->region->tops[SIDE_BEFORE]->size, 1);
    Grid grid;
    if (!periodic_align(&sampler->machine, tops, SIDES, &whole, &grid))
        return false;
    Ints loops = {.count = grid.count};
    for (int d = 0; d < grid.count; d++) {
        loops.at[d] =
            grid.strides[SIDE_BEFORE][d] || grid.strides[SIDE_AFTER][d] ? grid.extents[d] : 1;
        layout_push(&sample->places, loops.at[d], grid.strides[SIDES][d]);
    }
    for (Side side = 0; side < SIDES; side++) {
        Access from = {tops[side].elements, .offset = grid.offsets[side]};
        memcpy(from.strides, grid.strides[side], grid.count * sizeof(int64_t));
        Tensor *top = loops_gather(&sampler->machine, &loops, &from);
        if (!top)
            return false;
        sample->tops[side] = tensor_retain(top);
    }
    return true;
}

bool sample_take(Sample *sample, const Subgraph *region, const Sampling *sampling)
{
    *sample = (Sample){.probe = probe_start(&sampling->settings)};
    const size_t count = region->members.count;
    Sampler sampler = {region,
                       sampling,
                       {&sample->probe, .catalog = sampling->catalog},
                       memory_zeroed(count, sizeof(Periodic *))};
    bool ran = true;
    for (size_t i = 0; ran && i < count; i++)
        ran = run_member(&sampler, i);
    ran = ran && read_tops(&sampler, sample);
    for (size_t i = 0; i < count; i++)
        forget(&sampler, i);
    free((void *)sampler.values);
    machine_free(&sampler.machine);
    return ran;
}

void sample_free(Sample *sample)
{
    for (Side side = 0; side < SIDES; side++)
        tensor_release(sample->tops[side]);
    probe_free(&sample->probe);
}
