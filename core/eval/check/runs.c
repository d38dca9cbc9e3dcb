#include <stdio.h>

#include "core/eval/check/experiment.h"
#include "core/ir/names.h"

CheckResult check_result(CheckAnswer answer, const char *format, ...)
{
    CheckResult result = {.answer = answer};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.detail, sizeof result.detail, format, arguments);
    va_end(arguments);
    return result;
}

void print_assumptions(Buffer *out, const Findings *found, bool has_unknown_ops)
{
    buffer_add_text(out, found->shrank ? "; large extents shrunk" : "");
    buffer_add_text(out, found->cut_loop ? "; loops cut short" : "");
    buffer_add_text(out, has_unknown_ops ? "; unknown ops matched, not run" : "");
    buffer_add_text(out, found->met_elided ? "; given the same elided data" : "");
    /* Those that run as arbitrary functions come first. */
    const char *joint = "; given the declaration of ";
    for (size_t i = 0; i < 2 * MAX_DECLARED; i++) {
        const Op *op = found->declared[i % MAX_DECLARED];
        if (op && op_is_arbitrary(op) == (i < MAX_DECLARED)) {
            buffer_printf(out, "%s%.*s", joint, SPAN_ARG(op_name(op)));
            joint = ", ";
        }
    }
}

void print_sizes(Buffer *out, const Sizes *sizes, int dynamic_extents)
{
    Ints distinct = {0};
    for (int i = 0; i < dynamic_extents && i < MAX_DYNAMIC_EXTENTS; i++)
        if (ints_find(&distinct, sizes->dynamic[i]) < 0)
            distinct.at[distinct.count++] = sizes->dynamic[i];
    buffer_add_text(out, distinct.count ? "; dynamic extents set to " : "");
    ints_print(out, &distinct);
}

void describe_difference(Buffer *out, const Value *value, const Ints *shape, int64_t offset,
                         const Format *format, const Element elements[SIDES])
{
    value_print(out, value);
    shape_describe_index(out, shape, offset);
    for (Side side = 0; side < SIDES; side++) {
        buffer_add_text(out, side == SIDE_BEFORE ? " was " : " and is now ");
        element_describe(out, elements[side], format);
    }
}

void describe_shapes(Buffer *out, const Value *value, const Tensor *const sides[SIDES])
{
    value_print(out, value);
    if (shape_equal(&sides[SIDE_BEFORE]->shape, &sides[SIDE_AFTER]->shape)) {
        buffer_add_text(out, " has another kind of element");
        return;
    }
    for (Side side = 0; side < SIDES; side++) {
        buffer_add_text(out, side == SIDE_BEFORE ? " had shape " : " and now has ");
        shape_describe(out, &sides[side]->shape);
    }
}

CheckResult check_interrupted(void)
{
    return (CheckResult){CHECK_NOT_CHECKED, true, .detail = "interrupted"};
}

CheckResult blame_unknown(const Op *op)
{
    if (op_is_elided(op))
        return check_result(
            CHECK_NOT_CHECKED,
            "the data of %s is elided, and no constant on the other side is known to have the same",
            op_text(op).text);
    return check_result(CHECK_NOT_CHECKED,
                        "%.*s (%s) is unknown, and the other side has no such op on equal inputs",
                        SPAN_ARG(op_name(op)), op_text(op).text);
}

CheckResult blame_unmodelled(const Op *op)
{
    CheckResult result = check_result(
        CHECK_NOT_CHECKED, "more than axes changed, and what %.*s (%s) gives is not modelled",
        SPAN_ARG(op_name(op)), op_text(op).text);
    result.is_unmodelled = true;
    return result;
}

bool outputs_add(Outputs *outputs, Machine *machine, const Value *value)
{
    Tensor *tensor = machine_value(machine, value);
    if (!tensor)
        return false;
    VEC_PUSH(outputs->tensors, tensor_retain(tensor));
    VEC_PUSH(outputs->values, value);
    return true;
}

bool runs_make(Runs *runs, const Experiment *experiment, const ProbeSettings *settings,
               const Watcher *watchers)
{
    *runs = (Runs){.probe = probe_start(settings)};
    for (bool ran = true; ran && runs->reached < SIDES; runs->reached += ran) {
        const Side side = runs->reached;
        Machine machine = {&runs->probe, experiment->catalog, side,
                           .watcher = watchers ? watchers[side] : (Watcher){0}};
        ran = experiment->run(experiment->context, &machine, &runs->outputs[side]);
        machine_free(&machine);
    }
    return runs->reached == SIDES;
}

void runs_free(Runs *runs)
{
    for (Side side = 0; side < SIDES; side++) {
        tensors_free(&runs->outputs[side].tensors);
        VEC_FREE(runs->outputs[side].values);
    }
    probe_free(&runs->probe);
}
