#include "tui/screen/state/cursor.h"

#include "core/ir/address.h"
#include "core/ops/fields/fields.h"
#include "core/ops/transposing.h"
#include "core/view/graph/draw.h"
#include "core/view/graph/neighbours.h"
#include "core/view/label.h"
#include "core/view/preview.h"
#include "tui/screen/state/message.h"
#include "tui/screen/state/offers.h"

/* The first frame does not wait for a longer search. */
enum { OPS_SEARCHED_AT_START = 5000 };

void cursor_set(Screen *screen, Op *op)
{
    if (op != screen->cursor)
        screen->came_from = screen->cursor;
    screen->cursor = op;
    screen->session->near = op ? op_scope(op) : NULL;
}

Op *op_at_address(const Screen *screen, Span address)
{
    Buffer error = {0};
    Op *op = address_find(session_module(screen->session), address, NULL, &error);
    buffer_free(&error);
    return op;
}

/* The last op of the regions before `end`, at any depth, or `owner` if they have none. */
static Op *last_within(Op *owner, size_t end, const Block *stop)
{
    for (;;) {
        Op *last = NULL;
        for (size_t i = end; !last && i-- > 0;)
            for (const Block *block = op_entry(owner, i); block && block != stop;
                 block = block->next)
                last = block_last(block) ? block_last(block) : last;
        if (!last)
            return owner;
        owner = last;
        end = owner->region_count;
    }
}

static Op *op_before(const Op *op)
{
    Op *previous = op_previous(op);
    if (previous)
        return last_within(previous, previous->region_count, NULL);
    Op *owner = op_parent(op);
    size_t region = 0;
    while (op_region(owner, region) != op->block->region)
        region++;
    return last_within(owner, region + 1, op->block);
}

Op *op_beside(const Screen *screen, const Op *op, int direction)
{
    Op *root = session_module(screen->session)->root;
    if (direction > 0)
        return op_walk_next(op ? op : root, root);
    Op *before = op ? op_before(op) : last_within(root, root->region_count, NULL);
    return before == root ? NULL : before;
}

bool cursor_test_match(Screen *screen, Op *op)
{
    return op_has_match(op, &screen->session->options);
}

bool cursor_seek(Screen *screen, int direction, bool (*test)(Screen *screen, Op *op))
{
    screen_start_progress(screen);
    Op *op = screen->cursor;
    for (int64_t seen = 0; op && progress_continues(&screen->progress, "searching", seen, 0);
         seen++) {
        op = op_beside(screen, op, direction);
        const bool wraps = !op;
        op = wraps ? op_beside(screen, NULL, direction) : op;
        if (wraps)
            screen_say(screen, "went on from the %s", direction > 0 ? "start" : "end");
        if (test(screen, op)) {
            cursor_set(screen, op);
            return true;
        }
        if (op == screen->cursor)
            break;
    }
    return false;
}

bool op_touches_transpose(const Op *op)
{
    for (size_t i = 0; i < op->operand_count; i++)
        if (op_is_transpose(op_operand(op, i)->op))
            return true;
    return op_counts_as_transpose(op);
}

/* A rewrite of a transpose, or else a transpose, or else the start of a function. */
static Op *first_of_interest(Screen *screen)
{
    Op *transpose = NULL, *op = op_beside(screen, NULL, 1);
    for (int i = 0; op && i < OPS_SEARCHED_AT_START; i++, op = op_beside(screen, op, 1)) {
        if (op_touches_transpose(op) && cursor_test_match(screen, op))
            return op;
        transpose = !transpose && op_counts_as_transpose(op) ? op : transpose;
    }
    const Module *module = session_module(screen->session);
    op = transpose;
    for (size_t i = 0; !op && i < module->scopes.count; i++)
        op = scope_first_drawn_op(module->scopes.at[i]);
    return op ? op : op_beside(screen, NULL, 1);
}

static bool is_rewrite(const Step *step)
{
    return step && !step->owns_module;
}

void cursor_start(Screen *screen)
{
    const Step *step = screen->session->history.current;
    Op *op = is_rewrite(step) ? change_place(&step->change, step->made.root) : NULL;
    screen->cursor = NULL;
    screen->graph.followed = NULL;
    screen->graph.epoch = 0;
    cursor_set(screen, op ? op : first_of_interest(screen));
    if (step->kind == STEP_MODULE)
        screen_focus(screen, PANE_HISTORY);
}

void cursor_follow(Screen *screen, const Step *former, Span address)
{
    const Step *step = screen->session->history.current;
    const bool went_back = step->depth < former->depth && step_descends_from(former, step);
    const Step *undone = went_back && is_rewrite(step->redo) ? step->redo : NULL;
    Op *op = undone                           ? undone->made.root
             : !went_back && is_rewrite(step) ? change_place(&step->change, step->made.root)
                                              : NULL;
    /* A step at many places leaves the cursor at its own. */
    if (step->parent == former && step->place_count > 1 && is_rewrite(step) && screen->cursor)
        op = change_place_near(&step->change, screen->cursor);
    else if (undone && undone->place_count > 1 && op_at_address(screen, address))
        op = NULL;
    const Step *crossed = went_back ? step->redo : step;
    if (crossed && crossed->kind == STEP_TOOL && *crossed->address)
        op = op_at_address(screen, span_of(crossed->address));
    op = op ? op : op_at_address(screen, address);
    cursor_set(screen, op ? op : first_of_interest(screen));
    screen->came_from = NULL;
    /* The box that was under the cursor gives its place to the one that stands for it. */
    if (undone == former || step->parent == former)
        screen->graph.followed = screen->cursor;
    if (undone)
        rewrites_select(screen, &undone->made);
}

static Op *choose_region(Screen *screen, const Op *op)
{
    Popup popup = {.title = "Regions", .hint = "enter go"};
    for (size_t i = 0; i < op->region_count; i++) {
        canvas_printf(&popup.rows, INK_PLAIN, "region %zu of %.*s", i, SPAN_ARG(op_name(op)));
        popup_end_row(&popup, (int)i);
    }
    const bool chosen = op->region_count == 1 || popup_run(&screen->terminal, &popup, "");
    Op *first = chosen ? block_first(op_entry(op, (size_t)popup.item)) : screen->cursor;
    first = chosen && op_is_literal(first) ? op_first_with_operand(first) : first;
    popup_free(&popup);
    return first;
}

void cursor_enter(Screen *screen)
{
    const Op *op = screen->cursor;
    const Scope *callee = op_is_call(op) ? call_target(op) : NULL;
    Op *inner = callee                   ? scope_first_drawn_op(callee)
                : op && op->region_count ? choose_region(screen, op)
                                         : NULL;
    if (!inner) {
        screen_say(screen, "nothing to enter: it takes a call, or an op with a region");
        return;
    }
    if (callee) {
        Buffer address = {0};
        address_print(&address, op);
        VEC_PUSH(screen->callers, buffer_release(&address));
    }
    cursor_set(screen, inner);
}

void cursor_leave(Screen *screen)
{
    Op *outer = screen->cursor ? op_parent(screen->cursor) : NULL;
    const Scope *function = outer ? op_defined_scope(outer) : NULL;
    while (function && screen->callers.count) {
        char *address = VEC_POP(screen->callers);
        Op *call = op_at_address(screen, span_of(address));
        free(address);
        if (op_is_call(call) && call_target(call) == function) {
            outer = call;
            break;
        }
    }
    if (outer && outer->block)
        cursor_set(screen, outer);
    else
        screen_say(screen, "this is the top level");
}

void screen_focus(Screen *screen, PaneId id)
{
    screen->focus = id;
    screen->focus_grows = true;
    if (id == PANE_GRAPH || id == PANE_TEXT)
        screen->main_pane = id;
}
