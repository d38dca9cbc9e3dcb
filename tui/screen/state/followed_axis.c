#include "tui/screen/state/followed_axis.h"

#include "core/ir/value_address.h"
#include "core/ops/flow/axis_labels.h"
#include "core/session/script/words.h"

/* A step costs a new walk, so that walk is bounded. */
enum { MOST_MARKED_VALUES = 20000, MOST_ANCHORS = 16 };

void followed_axis_stop(Screen *screen)
{
    axis_path_free(&screen->axis.path);
    buffer_free(&screen->axis.anchors);
    screen->axis.version = 0;
    screen->graph.epoch = 0;
}

void followed_axis_start(Screen *screen, Span words)
{
    followed_axis_stop(screen);
    buffer_add(&screen->axis.anchors, words);
    followed_axis_update(screen);
}

/* NULL unless the line names a value that has such an axis. */
static const Value *read_anchor(const Screen *screen, Span line, int *axis)
{
    Buffer address = {0}, number = {0}, error = {0};
    word_take(&line, &address);
    word_take(&line, &number);
    const Value *value = value_address_find(session_module(screen->session), buffer_span(&address),
                                            screen->session->near, &error);
    int64_t wanted = 0;
    const bool fits =
        value && span_to_int(buffer_span(&number), &wanted) && value_find_axis(value, wanted, axis);
    buffer_free(&address);
    buffer_free(&number);
    buffer_free(&error);
    return fits ? value : NULL;
}

void followed_axis_update(Screen *screen)
{
    FollowedAxis *followed = &screen->axis;
    if (!followed->anchors.length || followed->version == screen->session->version)
        return;
    const Value *value = NULL;
    int axis = 0;
    Span rest = buffer_span(&followed->anchors);
    for (Span line; !value && span_split(&rest, '\n', &line);)
        value = read_anchor(screen, line, &axis);
    followed_axis_stop(screen);
    if (!value)
        return;
    followed->version = screen->session->version;
    followed->path = axis_path_find(value, axis, MOST_MARKED_VALUES);
    for (size_t i = 0; i < followed->path.stops.count && i < MOST_ANCHORS; i++) {
        const AxisStop *stop = &followed->path.stops.at[i];
        if (!stop->value)
            continue;
        value_address_print(&followed->anchors, stop->value);
        buffer_printf(&followed->anchors, " %d\n", i ? __builtin_ctzll(stop->axes) : axis);
    }
}

bool followed_axis_touches(Screen *screen, Op *op)
{
    for (size_t port = 0; port < op->operand_count + op->result_count; port++)
        if (map_find(&screen->axis.path.marks, POINTER_KEY(port_value(op, port))))
            return true;
    return false;
}
