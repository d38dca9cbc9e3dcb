#include "core/analysis/explore/window.h"

#include "core/analysis/explore/spelling_constants.h"
#include "core/rewrite/driver/reach.h"
#include "core/rewrite/workspace.h"

/* A function of up to SMALL_FUNCTION ops is not worth a new start. */
enum { LEAST_UNITS = 8, SMALL_FUNCTION = 64 };

static bool is_new(const Window *window, const Op *op)
{
    return op->id >= window->first_new_id;
}

void window_require(Window *window, Op *op)
{
    const Op *unit = window->block ? op_holder_in(window->block, op) : NULL;
    if (unit && (is_new(window, unit) || op_set_has(&window->units, unit)))
        return;
    while (is_new(window, op))
        op = op_parent(op);
    op_set_add(&window->missing, op);
}

/* Moves outwards until the block holds the op. False if no block of the function does. */
static bool take_in(Window *window, Op *op)
{
    while (!op_holder_in(window->block, op)) {
        Op *owner = window->block->region->owner;
        if (owner == window->within || !owner->block)
            return false;
        op_set_free(&window->units);
        op_set_add(&window->units, owner);
        window->block = owner->block;
    }
    op_set_add(&window->units, op_holder_in(window->block, op));
    return true;
}

/* An op with regions may be of any size, so it waits until a step needs it. */
static void take_in_neighbour(Window *window, Op *op)
{
    if (op && op->block == window->block && !op->region_count)
        op_set_add(&window->units, op);
}

static void grow_to(Window *window, size_t wanted)
{
    const OpSet *units = &window->units;
    for (size_t next = 0; next < units->ops.count && units->ops.count < wanted; next++) {
        const Op *op = units->ops.at[next];
        size_t room = wanted;
        for (size_t i = 0; i < op->operand_count && room; i++, room--)
            take_in_neighbour(window, op_operand(op, i)->op);
        for (size_t i = 0; i < op->result_count; i++)
            for (const Use *use = op->results[i].uses; use && room; use = use->next, room--)
                take_in_neighbour(window, use->user);
    }
}

static size_t count_ops(const OpSet *units)
{
    size_t count = 0;
    for (size_t i = 0; i < units->ops.count; i++)
        for (const Op *op = units->ops.at[i]; op; op = op_walk_next(op, units->ops.at[i]))
            count++;
    return count;
}

void window_widen(Window *window, size_t ops_within)
{
    const size_t wanted = LEAST_UNITS + 2 * window->units.ops.count;
    bool is_part = ops_within > SMALL_FUNCTION;
    if (!window->block)
        window->block = window->missing.ops.at[0]->block;
    for (size_t i = 0; i < window->missing.ops.count && is_part; i++)
        is_part = take_in(window, window->missing.ops.at[i]);
    op_set_free(&window->missing);
    if (is_part) {
        grow_to(window, wanted);
        window->size = count_ops(&window->units);
    }
    if (!is_part || 2 * window->size > ops_within) {
        op_set_free(&window->units);
        window->block = NULL;
        window->size = ops_within;
    }
}

/* A value may be in every edit of a step, and have as many users, so each is looked at once. */
typedef struct Cover {
    Window *window;
    Map with_users, with_twins;
} Cover;

static void require_root(void *window, Op *root)
{
    window_require(window, root);
}

static void require_users(Cover *cover, const Value *value)
{
    if (map_entry(&cover->with_users, POINTER_KEY(value))->number++)
        return;
    FOR_EACH_USE (use, value)
        window_require(cover->window, use->user);
    visit_deep_roots(cover->window->options, value->op, require_root, cover->window);
}

/* The value gains or loses a use, which guards at its producer and its other users may count. */
static void require_counters(Cover *cover, const Use *changed, const Value *value)
{
    if (!op_is_known(value->op) || use_spells_attribute(changed))
        return;
    window_require(cover->window, value->op);
    if (patterns_of_def(cover->window->options, value->op->def)->is_watched)
        require_users(cover, value);
}

/* any.cse matches at the later of two equal ops, however far apart they are. */
static void require_twins(Cover *cover, const Op *op)
{
    if (op_is_transpose(op)) {
        const Value *source = op_operand(op, 0);
        if (map_entry(&cover->with_twins, POINTER_KEY(source))->number++)
            return;
        FOR_EACH_USE (use, source)
            if (use->user->def == op->def && use->user->block == op->block)
                window_require(cover->window, use->user);
    } else if (op_is_literal(op) && !op_is_spelling_constant(op)) {
        ConstantIndex *index = &workspace_of(op_scope(op)->module)->constants;
        for (const IndexedConstant *twin = constant_index_first(index, op); twin;
             twin = constant_index_next(index, twin))
            if (!twin->op->erased)
                window_require(cover->window, twin->op);
    }
}

static void require_around(Cover *cover, const Edit *edit)
{
    Op *op = edit->op;
    window_require(cover->window, op);
    if (edit->kind == EDIT_REBIND) {
        require_counters(cover, edit->use, edit->from);
        require_counters(cover, edit->use, edit->to);
    } else {
        for (size_t i = 0; i < op->operand_count; i++)
            require_counters(cover, &op->operands[i], op_operand(op, i));
    }
    if (op->erased || !op_is_known(op))
        return;
    for (size_t i = 0; i < op->result_count; i++)
        require_users(cover, &op->results[i]);
    require_twins(cover, op);
}

bool window_covers(Window *window, const Change *change)
{
    Cover cover = {.window = window};
    for (size_t i = 0; window->block && i < change->count; i++)
        require_around(&cover, &change->edits[i]);
    map_free(&cover.with_users);
    map_free(&cover.with_twins);
    return !window->missing.ops.count;
}

static int compare_positions(const void *left, const void *right)
{
    const Op *a = *(Op *const *)left, *b = *(Op *const *)right;
    return (a->position > b->position) - (a->position < b->position);
}

/* New ops share the position of the op that they were put before. */
static void list_at_position(Window *window, Op *op)
{
    const uint32_t position = op->position;
    while (op_previous(op) && op_previous(op)->position == position)
        op = op_previous(op);
    for (; op && op->position == position; op = op_next(op))
        if (is_new(window, op) || op_set_has(&window->units, op))
            for (Op *nested = op; nested; nested = op_walk_next(nested, op))
                VEC_PUSH(window->ops, nested);
}

void window_list(Window *window, const Trial *trial)
{
    window->ops.count = 0;
    if (!window->block) {
        FOR_EACH_OP_UNDER (op, window->within)
            VEC_PUSH(window->ops, op);
        return;
    }
    VEC(Op *) live = {0};
    for (size_t i = 0; i < window->units.ops.count; i++)
        if (!window->units.ops.at[i]->erased)
            VEC_PUSH(live, window->units.ops.at[i]);
    for (size_t i = 0; i < trial->steps.count; i++) {
        const Change *change = &trial->steps.at[i].change;
        for (const Edit *edit = change->edits; edit < change->edits + change->count; edit++)
            if (edit->kind == EDIT_INSERT && !edit->op->erased && edit->op->block == window->block)
                VEC_PUSH(live, edit->op);
    }
    if (live.count)
        qsort(live.at, live.count, sizeof(Op *), compare_positions);
    for (size_t i = 0; i < live.count; i++)
        if (i == 0 || live.at[i]->position != live.at[i - 1]->position)
            list_at_position(window, live.at[i]);
    VEC_FREE(live);
}

void window_free(Window *window)
{
    op_set_free(&window->units);
    op_set_free(&window->missing);
    VEC_FREE(window->ops);
}
