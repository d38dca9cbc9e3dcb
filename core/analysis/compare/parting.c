/* Finds where two runs that end differently begin to differ.
 *
 * Layouts may differ on the way for good reason, so each side first walks back from its result
 * while it meets values whose elements the other side does not have in any order. From the two ops
 * where that ends, both walk back together for as long as the ops are alike. */
#include <math.h>

#include "core/analysis/compare/pair.h"
#include "core/eval/loops/loops.h"
#include "core/eval/machine/op_identity.h"
#include "core/ir/names.h"

enum { MOST_PERMUTATIONS_TRIED = 20000 };

/* A tensor, where it was first computed. Calls and loops hand on the same tensor. */
typedef struct Event {
    const Value *value;
    Tensor *tensor;
    Tensors operands;
    double sum, squares; /* of its magnitudes; they do not depend on the order of its elements */
} Event;

typedef struct Recording {
    VEC(Event) events;
    Map places; /* tensor to its event, from 1 */
    Map terms;  /* of a run without data */
} Recording;

static const Event *event_of(const Recording *recording, const Tensor *tensor)
{
    const MapEntry *place = map_find(&recording->places, POINTER_KEY(tensor));
    return place ? &recording->events.at[place->number - 1] : NULL;
}

static Event *note(Recording *recording, const Value *value, Tensor *tensor)
{
    if (event_of(recording, tensor))
        return NULL;
    Event event = {value, .tensor = tensor_retain(tensor)};
    if (tensor->view)
        map_entry(&recording->terms, tensor->view->term->id);
    for (size_t i = 0; tensor->data && i < tensor->count; i++) {
        const double magnitude = element_magnitude(tensor->data[i], &tensor->format);
        event.sum += isfinite(magnitude) ? magnitude : 0;
        event.squares += isfinite(magnitude) ? magnitude * magnitude : 0;
    }
    VEC_PUSH(recording->events, event);
    map_entry(&recording->places, POINTER_KEY(tensor))->number = recording->events.count;
    return &VEC_LAST(recording->events);
}

static void record(void *context, Machine *machine, const Value *value, Tensor *tensor)
{
    Recording *recording = context;
    const Terms *terms = machine->probe->settings.terms;
    const View *stand_in = terms ? map_get(&terms->stand_ins, POINTER_KEY(tensor->view)) : NULL;
    tensor->view = stand_in ? stand_in : tensor->view;
    for (size_t i = 0; i < value->op->operand_count; i++)
        note(recording, op_operand(value->op, i), machine_operand(machine, value->op, i));
    Event *event = note(recording, value, tensor);
    for (size_t i = 0; event && i < value->op->operand_count; i++)
        VEC_PUSH(event->operands, machine_operand(machine, value->op, i));
}

static void recording_free(Recording *recording)
{
    for (size_t i = 0; i < recording->events.count; i++) {
        tensor_release(recording->events.at[i].tensor);
        VEC_FREE(recording->events.at[i].operands);
    }
    VEC_FREE(recording->events);
    map_free(&recording->places);
    map_free(&recording->terms);
}

static bool nearly_equal(double a, double b)
{
    return fabs(a - b) <= 1e-9 * fabs(a);
}

/* What is computed from no input says nothing about where two programs part. */
static bool has_counterpart(const Event *event, const Recording *other)
{
    if (event->tensor->view && event->operands.count)
        return map_find(&other->terms, event->tensor->view->term->id) != NULL;
    for (size_t i = 0; event->operands.count && i < other->events.count; i++) {
        const Event *candidate = &other->events.at[i];
        if (nearly_equal(event->sum, candidate->sum) &&
            nearly_equal(event->squares, candidate->squares))
            return true;
    }
    return event->operands.count == 0;
}

static const Event *first_without_counterpart(const Event *event, const Recording *own,
                                              const Recording *other)
{
    for (size_t i = 0; i < event->operands.count;) {
        const Event *operand = event_of(own, event->operands.at[i++]);
        if (!has_counterpart(operand, other)) {
            event = operand;
            i = 0;
        }
    }
    return event;
}

/* A permutation that is an operand is part of its op, as one that is an attribute is. */
static bool holds_field(const Op *op, size_t operand)
{
    for (Field field = 0; op->def && field < FIELD_COUNT; field++)
        if (op_field_operand(op, field) == (int)operand)
            return true;
    return false;
}

/* Moves both events to the first operands that differ, if their ops are alike. */
static bool step_back_together(const Event *events[SIDES], const Recording recordings[SIDES])
{
    const Tensors *before = &events[SIDE_BEFORE]->operands, *after = &events[SIDE_AFTER]->operands;
    if (before->count == 0 || before->count != after->count ||
        op_identity(events[SIDE_BEFORE]->value->op) != op_identity(events[SIDE_AFTER]->value->op))
        return false;
    for (size_t i = 0; i < before->count; i++)
        if (!tensors_agree(before->at[i], after->at[i])) {
            if (holds_field(events[SIDE_BEFORE]->value->op, i))
                return false;
            events[SIDE_BEFORE] = event_of(&recordings[SIDE_BEFORE], before->at[i]);
            events[SIDE_AFTER] = event_of(&recordings[SIDE_AFTER], after->at[i]);
            return true;
        }
    return false;
}

typedef struct Reconciler {
    Machine *machine;
    Tensor *source;
    const Tensor *wanted;
    Ints axes;
    int tries_left;
} Reconciler;

/* Extends `axes` to a permutation by which the source is transposed into what is wanted. */
static bool reconcile(Reconciler *reconciler)
{
    Ints *axes = &reconciler->axes;
    const Ints *shape = &reconciler->source->shape;
    if (axes->count == shape->count) {
        const Tensor *moved = loops_reorder(reconciler->machine, reconciler->source, axes);
        const bool agrees = moved && tensors_agree(reconciler->wanted, moved);
        tensors_release(&reconciler->machine->temporaries, 0);
        return agrees;
    }
    for (int axis = 0; axis < shape->count && reconciler->tries_left-- > 0; axis++) {
        if (ints_find(axes, axis) >= 0 ||
            shape->at[axis] != reconciler->wanted->shape.at[axes->count])
            continue;
        axes->at[axes->count++] = axis;
        if (reconcile(reconciler))
            return true;
        axes->count--;
    }
    return false;
}

static bool print_reconciliation(Buffer *out, Probe *probe, const Event *const events[SIDES])
{
    Machine machine = {.probe = probe};
    Reconciler reconciler = {&machine, events[SIDE_AFTER]->tensor, events[SIDE_BEFORE]->tensor,
                             .tries_left = MOST_PERMUTATIONS_TRIED};
    const bool found = reconciler.source->shape.count == reconciler.wanted->shape.count &&
                       !tensors_agree(reconciler.wanted, reconciler.source) &&
                       reconcile(&reconciler);
    if (found) {
        const ValueText before = value_text(events[SIDE_BEFORE]->value);
        const ValueText after = value_text(events[SIDE_AFTER]->value);
        buffer_printf(out, "; %s is %s%s transposed by [", before.text,
                      strcmp(before.text, after.text) == 0 ? "the new " : "", after.text);
        ints_print(out, &reconciler.axes);
        buffer_add_char(out, ']');
    }
    machine_free(&machine);
    return found;
}

static void print_event(Buffer *out, const Event *event, const Scope *home)
{
    const Op *op = event->value->op;
    if (op && op_scope(op) != home)
        buffer_printf(out, "@%.*s/", SPAN_ARG(op_scope(op)->symbol));
    buffer_add_text(out, value_text(event->value).text);
    /* A value without a name already goes by its op's. */
    if (event->value->name)
        buffer_printf(out, " (%.*s)", SPAN_ARG(op ? op_name(op) : SPAN("an input")));
}

static bool transpose_one_value(const Event *const events[SIDES])
{
    for (Side side = 0; side < SIDES; side++)
        if (!op_is_transpose(events[side]->value->op) || !events[side]->operands.count)
            return false;
    return tensors_agree(events[SIDE_BEFORE]->operands.at[0], events[SIDE_AFTER]->operands.at[0]);
}

/* Ops that are not alike may have been rewritten for good reason. If an operand leads back to one
 * value transposed in two ways, the runs part there already. */
static void look_past_rewritten_ops(const Event *events[SIDES], const Recording recordings[SIDES])
{
    const Tensors *before = &events[SIDE_BEFORE]->operands, *after = &events[SIDE_AFTER]->operands;
    for (size_t i = 0; i < before->count && i < after->count; i++) {
        const Event *earlier[SIDES] = {event_of(&recordings[SIDE_BEFORE], before->at[i]),
                                       event_of(&recordings[SIDE_AFTER], after->at[i])};
        if (tensors_agree(before->at[i], after->at[i]))
            continue;
        while (step_back_together(earlier, recordings))
            ;
        if (transpose_one_value(earlier)) {
            memcpy((void *)events, (const void *)earlier, sizeof earlier);
            return;
        }
    }
}

static const Value *print_parting(Buffer *out, Probe *probe, const Pair *pair,
                                  const Recording recordings[SIDES],
                                  const Event *const results[SIDES])
{
    const Event *events[SIDES];
    for (Side side = 0; side < SIDES; side++)
        events[side] =
            first_without_counterpart(results[side], &recordings[side], &recordings[!side]);
    while (step_back_together(events, recordings))
        ;
    look_past_rewritten_ops(events, recordings);
    for (Side side = 0; side < SIDES; side++) {
        buffer_add_text(out, side == SIDE_BEFORE ? "they part at " : " before and ");
        print_event(out, events[side], pair->bodies[side]->region->scope);
    }
    buffer_add_text(out, " after");
    if (!print_reconciliation(out, probe, events))
        print_reconciliation(out, probe, results);
    return events[SIDE_BEFORE]->value;
}

const Value *pair_find_parting(Buffer *out, const Experiment *experiment)
{
    Recording recordings[SIDES] = {0};
    const Watcher watchers[SIDES] = {{record, &recordings[SIDE_BEFORE]},
                                     {record, &recordings[SIDE_AFTER]}};
    const Value *parting = NULL;
    Runs runs;
    ProbeSettings settings = experiment->witness;
    settings.budget *= 4;
    if (runs_make(&runs, experiment, &settings, watchers)) {
        const Event *results[SIDES];
        for (Side side = 0; side < SIDES; side++) {
            Tensor *result = runs.outputs[side].tensors.at[experiment->differing];
            note(&recordings[side], runs.outputs[side].values.at[experiment->differing], result);
            results[side] = event_of(&recordings[side], result);
        }
        parting = print_parting(out, &runs.probe, experiment->context, recordings, results);
    }
    for (Side side = 0; side < SIDES; side++)
        recording_free(&recordings[side]);
    runs_free(&runs);
    return parting;
}
