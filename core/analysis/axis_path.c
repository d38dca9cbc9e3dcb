#include "core/analysis/axis_path.h"

#include "core/base/hash.h"
#include "core/ops/flow/axis_labels.h"
#include "core/ops/flow/regrouping.h"
#include "core/ops/trips/trips.h"

enum { DEEPEST_CALL = 32, MOST_VISITS_PER_STOP = 8 };

/* The calls that a walk has entered, so that it leaves a function where it came in. */
typedef struct Frame {
    Op *call;
    const struct Frame *outer;
    int depth;
} Frame;

typedef struct Visit {
    const Value *value;
    AxisPart part;
    bool goes_down;
    const Frame *frame;
} Visit;

typedef struct Walk {
    AxisPath *path;
    VEC(Visit) queue;
    Map seen, places;
    Arena arena;
} Walk;

static AxisStop *stop_at(Walk *walk, const void *key, AxisStop stop)
{
    MapEntry *place = map_entry(&walk->places, POINTER_KEY(key));
    if (!place->number) {
        VEC_PUSH(walk->path->stops, stop);
        place->number = walk->path->stops.count;
    }
    return &walk->path->stops.at[place->number - 1];
}

static AxisStop *stop_of_value(Walk *walk, const Value *value)
{
    return stop_at(walk, value, (AxisStop){.value = value, .op = value->op});
}

static void end_at(Walk *walk, Op *op, const char *note)
{
    stop_at(walk, op, (AxisStop){.op = op, .note = note});
}

static void enqueue(Walk *walk, Visit visit)
{
    uint64_t key = hash_mix(POINTER_KEY(visit.value), POINTER_KEY(visit.frame));
    key = hash_mix(hash_mix(key, 2 * (uint64_t)visit.part.axis + visit.goes_down),
                   (uint64_t)visit.part.low);
    if (map_entry(&walk->seen, hash_mix(key, (uint64_t)visit.part.high))->number++)
        return;
    AxisStop *stop = stop_of_value(walk, visit.value);
    stop->axes |= (uint64_t)1 << visit.part.axis;
    map_entry(&walk->path->marks, POINTER_KEY(visit.value))->number = stop->axes;
    VEC_PUSH(walk->queue, visit);
}

static void step_to(Walk *walk, const Visit *from, const Value *value, int axis)
{
    const bool is_same = value->type->extents[axis] == from->value->type->extents[from->part.axis];
    const AxisPart part = {axis, is_same ? from->part.low : 1, is_same ? from->part.high : 0};
    enqueue(walk, (Visit){value, part, from->goes_down, from->frame});
}

/* Into or out of a region or a call, where a value keeps its shape. Returns whether it does. */
static bool pass_to(Walk *walk, const Visit *from, const Value *value, const Frame *frame)
{
    if (!value || !type_equal(value->type, from->value->type))
        return false;
    Visit visit = *from;
    visit.value = value;
    visit.frame = frame;
    enqueue(walk, visit);
    return true;
}

typedef enum Crossing { CROSSING_UNKNOWN, CROSSING_ENDS, CROSSING_GOES_ON } Crossing;

static Crossing cross_reshape(Walk *walk, const Visit *visit, const Value *other)
{
    AxisPart parts[MAX_RANK];
    const int count = regroup_axis(visit->value->type, visit->part, other->type, parts);
    for (int i = 0; i < count; i++)
        enqueue(walk, (Visit){other, parts[i], visit->goes_down, visit->frame});
    return count < 0 ? CROSSING_UNKNOWN : count ? CROSSING_GOES_ON : CROSSING_ENDS;
}

static bool is_destination(const Op *op, size_t index)
{
    return op_has(op, HAS_DESTINATION) && index >= op_data_count(op);
}

/* From one port of the op to those on its other side. */
static Crossing cross(Walk *walk, const Visit *visit, const Op *op, size_t port)
{
    if (op_regroups(op) && port && visit->goes_down)
        return CROSSING_ENDS;
    const Crossing by_extents =
        op_regroups(op)
            ? cross_reshape(walk, visit, visit->goes_down ? op->results : op_operand(op, 0))
            : CROSSING_UNKNOWN;
    Ints own, others;
    if (by_extents != CROSSING_UNKNOWN || !axis_labels_of(op, port, &own))
        return by_extents;
    Crossing crossing = CROSSING_ENDS;
    const size_t first = visit->goes_down ? op->operand_count : 0;
    const size_t end = visit->goes_down ? first + op->result_count : op->operand_count;
    for (size_t other = first; other < end && own.at[visit->part.axis] != NO_LABEL; other++) {
        if ((!visit->goes_down && is_destination(op, other)) || !axis_labels_of(op, other, &others))
            continue;
        for (int axis = 0; axis < others.count; axis++)
            if (others.at[axis] == own.at[visit->part.axis]) {
                step_to(walk, visit, port_value(op, other), axis);
                crossing = CROSSING_GOES_ON;
            }
    }
    return crossing;
}

/* The values that an op carries through its regions line up at their ends, whatever bounds,
 * conditions or counters come first. These count from 1. */
static const Value *operand_from_end(const Op *op, size_t place)
{
    return op && place <= op->operand_count ? op_operand(op, op->operand_count - place) : NULL;
}

static const Value *result_from_end(const Op *op, size_t place)
{
    return place <= op->result_count ? &op->results[op->result_count - place] : NULL;
}

static const Value *argument_from_end(const Block *block, size_t place)
{
    return place <= block->argument_count ? block->arguments[block->argument_count - place] : NULL;
}

static bool pass_to_arguments(Walk *walk, const Visit *visit, const Op *op, size_t place)
{
    bool passes = false;
    for (size_t i = 0; i < op->region_count; i++)
        passes |= pass_to(walk, visit, argument_from_end(op_entry(op, i), place), visit->frame);
    return passes;
}

static bool pass_to_yields(Walk *walk, const Visit *visit, const Op *op, size_t place)
{
    bool passes = false;
    for (size_t i = 0; i < op->region_count; i++)
        passes |= pass_to(walk, visit, operand_from_end(block_last(op_entry(op, i)), place),
                          visit->frame);
    return passes;
}

static bool enter_call(Walk *walk, const Visit *visit, Op *call, size_t place)
{
    const Scope *callee = op_is_named_call(call) ? call_target(call) : NULL;
    const int depth = visit->frame ? visit->frame->depth + 1 : 1;
    if (!callee || !callee->body || depth > DEEPEST_CALL)
        return false;
    const Frame *frame =
        arena_copy(&walk->arena, &(Frame){call, visit->frame, depth}, sizeof(Frame));
    const Block *body = callee->body->first;
    return pass_to(walk, visit,
                   visit->goes_down ? argument_from_end(body, place)
                                    : operand_from_end(block_last(body), place),
                   frame);
}

static bool pass_to_call(Walk *walk, const Visit *visit, const Op *call, size_t place,
                         const Frame *frame)
{
    return pass_to(walk, visit,
                   visit->goes_down ? result_from_end(call, place) : operand_from_end(call, place),
                   frame);
}

typedef struct Leaving {
    Walk *walk;
    const Visit *visit;
    size_t place;
    bool passes;
} Leaving;

static void leave_by(void *context, Op *call)
{
    Leaving *leaving = context;
    leaving->passes |= pass_to_call(leaving->walk, leaving->visit, call, leaving->place, NULL);
}

/* To the call that it came in by, or else to all of them. */
static bool leave_function(Walk *walk, const Visit *visit, const Scope *function, size_t place)
{
    if (visit->frame)
        return pass_to_call(walk, visit, visit->frame->call, place, visit->frame->outer);
    Leaving leaving = {walk, visit, place, false};
    visit_calls_of(function, leave_by, &leaving);
    return leaving.passes;
}

static const char *why_lost(const Op *op)
{
    return op->def ? "lost in this op" : "lost in an opaque op";
}

static void go_down_into(Walk *walk, const Visit *visit, Op *user, size_t index)
{
    const size_t place = user->operand_count - index;
    const Op *owner = op_parent(user);
    const bool ends_block = !user->result_count && !op_next(user);
    if (user->is_outputs || (ends_block && owner == op_scope(user)->function &&
                             (op_is_return(user) || span_ends_with(op_name(user), "return")))) {
        if (user->is_outputs || !leave_function(walk, visit, op_scope(user), place))
            end_at(walk, user, "a result");
        return;
    }
    const Crossing crossing = cross(walk, visit, user, index);
    if (crossing == CROSSING_ENDS)
        end_at(walk, user, axis_fate(user, index, visit->part.axis));
    if (crossing != CROSSING_UNKNOWN || enter_call(walk, visit, user, place) ||
        pass_to_arguments(walk, visit, user, place))
        return;
    if (ends_block && pass_to(walk, visit, result_from_end(owner, place), visit->frame))
        pass_to_arguments(walk, visit, owner, place);
    else
        end_at(walk, user, why_lost(user));
}

static const char *go_up_from_argument(Walk *walk, const Visit *visit)
{
    const Block *block = value_block(visit->value);
    size_t place = 1;
    while (block && place < block->argument_count &&
           argument_from_end(block, place) != visit->value)
        place++;
    const Op *owner = block ? block->region->owner : NULL;
    if (!owner || block != block->region->first)
        return "an argument";
    if (owner == block->region->scope->function)
        return leave_function(walk, visit, block->region->scope, place) ? NULL : "an argument";
    if (!pass_to(walk, visit, operand_from_end(owner, place), visit->frame))
        return "an argument";
    pass_to_yields(walk, visit, owner, place);
    return NULL;
}

static bool takes_axes(const Op *op)
{
    for (size_t i = 0; i < op->operand_count; i++)
        if (!op_is_known(op) || op_operand_type(op, i)->kind != TYPE_SCALAR)
            return true;
    return false;
}

/* Returns what is to be said of the value if the axis has no source. */
static const char *go_up(Walk *walk, const Visit *visit)
{
    Op *op = visit->value->op;
    if (!op)
        return go_up_from_argument(walk, visit);
    const size_t index = (size_t)(visit->value - op->results), place = op->result_count - index;
    const Crossing crossing = cross(walk, visit, op, op->operand_count + index);
    if (crossing == CROSSING_GOES_ON ||
        (crossing == CROSSING_UNKNOWN &&
         (enter_call(walk, visit, op, place) || pass_to_yields(walk, visit, op, place))))
        return NULL;
    return crossing == CROSSING_ENDS || !takes_axes(op) ? "made here" : why_lost(op);
}

bool value_find_axis(const Value *value, int64_t number, int *axis)
{
    const int rank = value->type && value->type->ranked ? value->type->rank : 0;
    if (rank > MAX_RANK || number < -rank || number >= rank)
        return false;
    *axis = (int)(number < 0 ? number + rank : number);
    return true;
}

AxisPath axis_path_find(const Value *value, int axis, size_t limit)
{
    AxisPath path = {0};
    Walk walk = {.path = &path};
    enqueue(&walk, (Visit){.value = value, .part = {axis, 1, 0}});
    enqueue(&walk, (Visit){.value = value, .part = {axis, 1, 0}, .goes_down = true});
    for (size_t next = 0; next < walk.queue.count && !path.is_cut; next++) {
        const Visit visit = walk.queue.at[next];
        const char *note = visit.goes_down ? NULL : go_up(&walk, &visit);
        if (note)
            stop_of_value(&walk, visit.value)->note = note;
        for (const Use *use = visit.goes_down ? visit.value->uses : NULL;
             use && path.stops.count <= limit; use = use->next)
            go_down_into(&walk, &visit, use->user, (size_t)(use - use->user->operands));
        path.is_cut = path.stops.count > limit || next / MOST_VISITS_PER_STOP > limit;
    }
    VEC_FREE(walk.queue);
    map_free(&walk.seen);
    map_free(&walk.places);
    arena_free(&walk.arena);
    return path;
}

void axis_path_free(AxisPath *path)
{
    VEC_FREE(path->stops);
    map_free(&path->marks);
    *path = (AxisPath){0};
}
