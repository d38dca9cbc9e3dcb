/* What kernels ask of the machine. */
#include "core/eval/machine/aliases.h"
#include "core/eval/machine/machine.h"
#include "core/ir/names.h"

Element machine_scalar(Machine *machine, const Tensor *tensor)
{
    const Element *element = tensor->view ? view_splat(tensor->view) : tensor->data;
    if (tensor->count != 1)
        machine_misfit(machine);
    else if (!element)
        machine_decline(machine);
    return element && tensor->count ? *element : (Element){0};
}

int64_t machine_index(Machine *machine, const Op *op, size_t index)
{
    const Tensor *tensor = machine_operand(machine, op, index);
    const Element element = machine_scalar(machine, tensor);
    if (element_is_unknown(element))
        machine_misfit(machine);
    /* Far beyond any extent, and yet safe to add to. */
    const int64_t far = INT64_MAX / 4, value = element.integer;
    if (value > far || (value < 0 && tensor->format.is_unsigned))
        return far;
    return value < -far ? -far : value;
}

Tensor *machine_tensor(Machine *machine, const Ints *shape, Format format)
{
    Tensor *tensor = probe_tensor(machine->probe, shape, format, machine->needs_data);
    if (tensor) {
        tensor->lineage = machine->lineage;
        VEC_PUSH(machine->temporaries, tensor);
    }
    return tensor;
}

Tensor *machine_splat(Machine *machine, const Ints *shape, Format format, Element element)
{
    Tensor *splat = machine_tensor(machine, shape, format);
    if (!splat)
        return NULL;
    landmarks_note(&machine->probe->found.landmarks, element, &format);
    tensor_note_constant(splat, element_hash(element));
    if (splat->view)
        splat->view =
            term_splat(machine->probe->settings.terms, element, &format, splat->view->size);
    for (size_t i = 0; splat->data && i < splat->count; i++)
        splat->data[i] = element;
    return splat;
}

Tensor *machine_copy(Machine *machine, const Tensor *source, const Ints *shape)
{
    if (source->count != 1 && (double)source->count != shape_size(shape)) {
        machine_misfit(machine);
        return NULL;
    }
    Tensor *copy = machine_tensor(machine, shape, source->format);
    if (!copy)
        return NULL;
    copy->lineage = lineage_merge(source->lineage, copy->lineage);
    if (copy->count && (copy->view || source->view)) {
        Terms *terms = machine->probe->settings.terms;
        const Layout walk = layout_line((int64_t)copy->count, source->count != 1);
        tensor_set_view(copy, view_walk(terms, tensor_view(source, terms), &walk));
    }
    for (size_t i = 0; copy->data && i < copy->count; i++)
        copy->data[i] = source->data[source->count == 1 ? 0 : i];
    return copy;
}

/* The order of an op's steps is open, so it may overwrite only what the same step has read. */
static bool overwrites_its_input(const Machine *machine, const Op *op, Tensor *output)
{
    const bool keeps_places = op->permutation ? perm_is_identity(op->permutation)
                                              : op_is_elementwise(op) || op_kind(op) == OP_COPY;
    for (size_t i = 0; i + 1 < op->operand_count; i++) {
        Tensor *input = machine_operand(machine, op, i);
        if (!buffers_overlap(input, output))
            continue;
        if (!keeps_places || input->count != output->count)
            return true;
        for (size_t k = 0; k < input->count; k++)
            if (alias_place(input, k) != alias_place(output, k))
                return true;
    }
    return false;
}

bool machine_result(Machine *machine, const Op *op, Tensor *tensor)
{
    if (!tensor)
        return false;
    if (op->result_count > 0) {
        machine_bind(machine, op->results, tensor);
        return true;
    }
    Tensor *buffer = op->operand_count ? machine_operand(machine, op, op->operand_count - 1) : NULL;
    if (!buffer || !buffer->is_buffer || buffer->format.domain != tensor->format.domain)
        return machine_decline(machine);
    if (!machine_shapes_agree(machine, &buffer->shape, &tensor->shape))
        return false;
    memmove(buffer->data, tensor->data, tensor->count * sizeof(Element));
    buffer->lineage = lineage_merge(tensor->lineage, buffer->lineage);
    if (overwrites_its_input(machine, op, buffer))
        buffer_make_undefined(buffer);
    return true;
}

bool machine_mask(Machine *machine, const Op *op, Tensor **mask)
{
    const Op *parent = op_parent(op);
    *mask = NULL;
    if (!parent || !span_is(op_name(parent), "vector.mask") || parent->operand_count == 0)
        return true;
    *mask = machine_value(machine, op_operand(parent, 0));
    if (*mask)
        machine->lineage = lineage_merge(machine->lineage, (*mask)->lineage);
    return *mask != NULL;
}

bool machine_result_shape(Machine *machine, const Op *op, Ints *shape)
{
    const Type *type = op->result_count ? op->results->type : NULL;
    if (!type || !type->ranked)
        return machine_decline(machine);
    *shape = probe_shape(machine->probe, type);
    return true;
}

void machine_note_choices(Machine *machine, const void *chooser, const Tensor *conditions)
{
    Map *choices = machine->probe->settings.choices;
    for (size_t i = 0; choices && conditions->lineage.varies && i < conditions->count; i++) {
        const bool way = conditions->data[i].integer != 0;
        if (i > 0 && way == (conditions->data[0].integer != 0))
            continue;
        map_entry(choices, POINTER_KEY(chooser) + way)->pointer = (void *)chooser;
        if (i > 0)
            return;
    }
}

void machine_note_way(Machine *machine, const Op *op, size_t region, Lineage lineage, bool enters)
{
    Map *choices = machine->probe->settings.choices;
    if (choices && lineage.varies)
        map_entry(choices, POINTER_KEY(op_region(op, region)) + enters)->pointer = (void *)op;
}

bool machine_decline(Machine *machine)
{
    return probe_stop(machine->probe, STOP_UNKNOWN_OP, "an op cannot be run");
}

bool machine_misfit(Machine *machine)
{
    return probe_stop(machine->probe, STOP_MISFIT, "no inputs were found that suit %s",
                      machine->running.count ? op_text(VEC_LAST(machine->running)).text : "it");
}

bool machine_extents_agree(Machine *machine, int64_t a, int64_t b)
{
    if (a == b)
        return true;
    machine->probe->pool.clash[0] = a;
    machine->probe->pool.clash[1] = b;
    return machine_misfit(machine);
}

bool machine_shapes_agree(Machine *machine, const Ints *a, const Ints *b)
{
    for (int axis = 0; a->count == b->count && axis < a->count; axis++)
        if (!machine_extents_agree(machine, a->at[axis], b->at[axis]))
            return false;
    return a->count == b->count || machine_misfit(machine);
}
