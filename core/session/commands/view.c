/* Commands that draw. */
#include "core/ir/value_address.h"
#include "core/session/command.h"
#include "core/view/axis_path_draw.h"
#include "core/view/dot.h"
#include "core/view/graph/draw.h"
#include "core/view/label.h"
#include "core/view/preview.h"

enum { MOST_FOLLOWED_VALUES = 20000 };

static Status run_graph(Call *call)
{
    const RewriteOptions *options = &call->session->options;
    Op *centre = call->count ? call_op(call, 0) : NULL;
    if (call->count && !centre)
        return STATUS_NO;
    const Scope *function = centre ? op_defined_scope(centre) : NULL;
    if (function && scope_first_drawn_op(function))
        centre = scope_first_drawn_op(function);
    Canvas canvas = {0};
    if (centre)
        graph_draw_around(&canvas, centre, options);
    else
        graph_draw_module(&canvas, session_module(call->session), options);
    call_show(call, &canvas);
    return STATUS_OK;
}

static Status run_axis(Call *call)
{
    const Session *session = call->session;
    Buffer cause = {0};
    const Value *value =
        value_address_find(session_module(session), call->words[0], session->near, &cause);
    if (!value)
        return call_fail_with(call, STATUS_NO, &cause);
    buffer_free(&cause);
    int64_t number = 0;
    int axis = 0;
    if (!span_to_int(call->words[1], &number))
        return call_fail(call, STATUS_BAD_INPUT, "an axis is a number, from 0; -1 is the last");
    if (!value_find_axis(value, number, &axis))
        return call_fail(call, STATUS_NO, "%s has no axis %s: its type is %.*s",
                         call->words[0].data, call->words[1].data,
                         SPAN_ARG(value->type ? value->type->spelling : SPAN("not given")));
    AxisPath path = axis_path_find(value, axis, MOST_FOLLOWED_VALUES);
    Canvas canvas = {0};
    axis_path_draw(&canvas, &path);
    axis_path_free(&path);
    call_show(call, &canvas);
    return STATUS_OK;
}

static Status run_preview(Call *call)
{
    const Session *session = call->session;
    Candidate step;
    const Status status = call_candidate(call, &step);
    if (status != STATUS_OK)
        return status;
    Buffer reason = {0};
    buffer_printf(&reason, "%s does not apply at %s: ", step.pattern->name, call->words[1].data);
    Change change;
    if (!pattern_apply(step.pattern, step.root, &session->options, &change, &reason))
        return call_fail_with(call, STATUS_NO, &reason);
    buffer_free(&reason);

    const int width = call->output->width;
    Canvas canvas = {0};
    canvas_printf(&canvas, STYLE_BOLD, "%s at %s\n", step.pattern->name, call->words[1].data);
    preview_draw_cost(&canvas, cost_of_change(&change));
    canvas_text(&canvas, INK_PLAIN, "\n");
    preview_draw(&canvas, &step, &change, &session->options, session->history.current->cost, width);
    const CheckResult verdict = check_change(&change, CHECK_QUICK, session->progress);
    preview_draw_verdict(&canvas, &verdict, true, width);
    canvas_text(&canvas, INK_PLAIN, "\n");
    change_discard(session_module(session), &change);
    call_show(call, &canvas);
    return STATUS_OK;
}

static Status export_dot(Call *call)
{
    Buffer text = {0};
    dot_print(&text, session_module(call->session));
    const Status status = call_export(call, buffer_span(&text));
    buffer_free(&text);
    return status;
}

static const Command commands[] = {
    {.name = "graph",
     .usage = "[ADDR]",
     .help = "draw the dataflow graph, of each function or around one op",
     .topic = TOPIC_LOOK,
     .arguments = {ARG_ADDRESS},
     .run = run_graph},
    {.name = "axis",
     .usage = "ADDR N",
     .help = "follow axis N of a value up to its source and down to where it is consumed",
     .topic = TOPIC_LOOK,
     .arguments = {ARG_ADDRESS, ARG_WORD},
     .required = 2,
     .run = run_axis},
    {.name = "preview",
     .usage = "PATTERN ADDR",
     .help = "show what a rewrite would do, without making it",
     .topic = TOPIC_LOOK,
     .arguments = {ARG_PATTERN, ARG_ADDRESS},
     .required = 2,
     .run = run_preview},
    {.name = "export dot",
     .usage = "FILE",
     .help = "write the whole graph for Graphviz",
     .topic = TOPIC_FILES,
     .arguments = {ARG_PATH},
     .required = 1,
     .run = export_dot},
};

const CommandGroup view_commands = {commands, COUNT_OF(commands)};
