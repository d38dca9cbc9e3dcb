#include "tui/screen/state/tool_preview.h"

#include "core/analysis/compare.h"
#include "core/ir/address.h"
#include "core/session/attached.h"
#include "core/session/record/patch.h"
#include "core/text/printer.h"
#include "core/view/axes_draw.h"
#include "core/view/diff.h"
#include "core/view/graph/draw.h"
#include "tui/screen/state/cursor.h"
#include "tui/screen/state/rewrite_preview.h"

enum { MOST_MARKED_OPS = 200, POLL_MILLISECONDS = 10 };

typedef VEC(const Op *) Ops;

const Next *tool_next(const Screen *screen)
{
    static const Next pending = {.kind = NEXT_PENDING};
    const Place *place = attached_place(screen->session);
    const Next *next = &screen->session->debuggee->next;
    return !place ? NULL : next->from == place ? next : &pending;
}

static Op *op_at(const Module *module, const char *address)
{
    Buffer ignored = {0};
    Op *op = *address ? address_find(module, span_of(address), NULL, &ignored) : NULL;
    buffer_free(&ignored);
    return op;
}

Op *tool_next_root(const Screen *screen)
{
    const Next *next = screen->session->debuggee ? tool_next(screen) : NULL;
    return next && next->kind == NEXT_REWRITE
               ? op_at(session_module(screen->session), next->transition.root)
               : NULL;
}

/* Marks each with `mark`, and as replaced too if `other` has its address. */
static Ops mark_ops(Map *marks, const Addresses *addresses, const Module *module, OpMark mark,
                    const Module *other)
{
    Ops ops = {0};
    for (size_t i = 0; i < addresses->count && i < MOST_MARKED_OPS; i++) {
        const Op *op = op_at(module, addresses->at[i]);
        if (!op)
            continue;
        VEC_PUSH(ops, op);
        map_entry(marks, POINTER_KEY(op))->number =
            op_at(other, addresses->at[i]) ? MARK_GOES | MARK_COMES : mark;
    }
    return ops;
}

static void draw_transition(Screen *screen, const Transition *transition, int width)
{
    RewritePreview *preview = &screen->preview;
    const Module *before = session_module(screen->session), *after = transition->module;
    Ops gone = mark_ops(&preview->marks, &transition->gone, before, MARK_GOES, after);
    Ops made = mark_ops(&preview->marks, &transition->made, after, MARK_COMES, before);
    axes_draw_replacement(&preview->body, gone.at, gone.count, made.at, made.count, width);
    Buffer text = {0}, patch = {0};
    print_module(&text, before);
    patch_print(&patch, buffer_span(&text), after->source);
    diff_draw_record(&preview->body, buffer_span(&patch), width);
    preview->diff_end = preview->body.y;
    Op *centre = op_at(after, made.count ? VEC_LAST(transition->made) : transition->root);
    if (!centre && transition->rewired.count)
        centre = op_at(after, transition->rewired.at[0]);
    if (screen->graph.shows_after)
        rewrite_preview_draw_after(screen, centre);
    buffer_free(&text);
    buffer_free(&patch);
    VEC_FREE(gone);
    VEC_FREE(made);
}

void tool_preview_update(Screen *screen, int width)
{
    RewritePreview *preview = &screen->preview;
    if (preview->epoch == screen->epoch && preview->width == width)
        return;
    rewrite_preview_free(preview);
    *preview = (RewritePreview){.epoch = screen->epoch, .width = width, .cursor = screen->cursor};
    screen->preview_top = 0;
    const Next *next = tool_next(screen);
    if (next && next->kind == NEXT_REWRITE)
        draw_transition(screen, &next->transition, width);
}

static bool fetch(Screen *screen, const Progress *idle)
{
    Debuggee *debuggee = screen->session->debuggee;
    while (attached_poll(screen->session, POLL_MILLISECONDS)->kind == NEXT_PENDING) {
        const bool key_waits = !progress_continues(idle, "", 0, 0);
        debuggee->is_paused = terminal_take_interrupt();
        if (debuggee->is_paused) {
            stepper_pause(debuggee->stepper);
            return true;
        }
        if (key_waits)
            return false;
    }
    /* Whoever has not moved since the last command is waiting to see this. */
    Op *root = tool_next_root(screen);
    if (root && screen->cursor == screen->preview.cursor && screen->focus != PANE_HISTORY)
        cursor_set(screen, root);
    screen->epoch++;
    return true;
}

bool tool_work(Screen *screen, const Progress *idle)
{
    const Next *next = screen->session->debuggee ? tool_next(screen) : NULL;
    RewritePreview *preview = &screen->preview;
    if (next && next->kind == NEXT_PENDING)
        return !screen->session->debuggee->is_paused && fetch(screen, idle);
    if (!next || next->kind != NEXT_REWRITE || preview->has_verdict ||
        !progress_continues(idle, "", 0, 0))
        return false;
    preview->verdict = compare_values(session_module(screen->session), next->transition.module,
                                      CHECK_THOROUGH, idle);
    return preview->has_verdict = !preview->verdict.interrupted;
}
