#include "tui/screen/dialogs/panels.h"

#include "core/ir/address.h"
#include "core/session/report.h"
#include "core/view/graph/draw.h"
#include "tui/screen/dialogs/run.h"
#include "tui/screen/state/cursor.h"
#include "tui/screen/state/message.h"

/* A pattern's item is its index; the other items lie above any index. */
enum { ITEM_ORDER = INT32_MAX / 2, ITEM_FIRST_SET, NAME_COLUMNS = 36 };

/* Whether the set is not empty, and all of it is on. */
static bool set_is_on(const RewriteOptions *options, const char *name)
{
    Patterns members = {0};
    patterns_choose(options->context, span_of(name), &members, NULL);
    bool on = members.count > 0;
    for (size_t i = 0; i < members.count; i++)
        on &= options_enables(options, members.at[i]);
    VEC_FREE(members);
    return on;
}

static void draw_switch(Canvas *rows, bool on)
{
    canvas_text(rows, on ? INK_ADDED | STYLE_BOLD : INK_FAINT, on ? "[x] " : "[ ] ");
}

/* Its keys are the dialects. */
static Map dialects_in(const Module *module)
{
    Map present = {0};
    map_entry(&present, DIALECT_COMMON);
    FOR_EACH_OP_UNDER (op, module->root)
        if (op->def)
            map_entry(&present, op->def->dialect);
    return present;
}

static void list_group(const Screen *screen, Popup *popup, const char *heading, const Map *dialects,
                       bool present)
{
    const Session *session = screen->session;
    Canvas *rows = &popup->rows;
    canvas_printf(rows, INK_ACCENT | STYLE_BOLD, "%-*s benefit\n", NAME_COLUMNS, heading);
    for (size_t i = 0; i < session->options.context->patterns.count; i++) {
        const Pattern *pattern = session->options.context->patterns.at[i];
        if ((map_find(dialects, pattern->dialect) != NULL) != present)
            continue;
        draw_switch(rows, options_enables(&session->options, pattern));
        canvas_printf(rows, INK_PLAIN, "%-*s %2d ", NAME_COLUMNS, pattern->name,
                      options_benefit(&session->options, pattern));
        canvas_text(rows, INK_REMOVED,
                    breakpoints_on_pattern(&session->breakpoints, pattern) ? "● " : "  ");
        canvas_text(rows, INK_FAINT, pattern->rule->formula);
        popup_end_row(popup, (int)i);
    }
}

static void list_patterns(const Screen *screen, Popup *popup)
{
    const RewriteOptions *options = &screen->session->options;
    Canvas *rows = &popup->rows;
    canvas_printf(rows, INK_PLAIN, "order: %s", options->order ? "bottom-up" : "top-down");
    popup_end_row(popup, ITEM_ORDER);
    canvas_text(rows, INK_ACCENT | STYLE_BOLD, "Sets\n");
    for (size_t i = 0; pattern_set_name(i); i++) {
        draw_switch(rows, set_is_on(options, pattern_set_name(i)));
        canvas_text(rows, INK_PLAIN, pattern_set_name(i));
        popup_end_row(popup, ITEM_FIRST_SET + (int)i);
    }
    Map dialects = dialects_in(session_module(screen->session));
    list_group(screen, popup, "Patterns for this module", &dialects, true);
    list_group(screen, popup, "For other dialects", &dialects, false);
    map_free(&dialects);
}

static void change_pattern(Screen *screen, size_t index, int key)
{
    const Session *session = screen->session;
    const Pattern *pattern = session->options.context->patterns.at[index];
    const Breakpoint *breakpoint = breakpoints_on_pattern(&session->breakpoints, pattern);
    if (key == '+' || key == '-')
        screen_command(
            screen, "benefit %s %d", pattern->name,
            int_max(options_benefit(&session->options, pattern) + (key == '+' ? 1 : -1), 0));
    else if (key == 'b' && breakpoint)
        screen_command(screen, "delete %d", breakpoint->number);
    else
        screen_command(screen, "%s %s",
                       key == 'b'                                    ? "break"
                       : key == 'o'                                  ? "use"
                       : key == 'i'                                  ? "help"
                       : options_enables(&session->options, pattern) ? "disable"
                                                                     : "enable",
                       pattern->name);
}

static void change_item(Screen *screen, int item, int key)
{
    const RewriteOptions *options = &screen->session->options;
    const char *set =
        item >= ITEM_FIRST_SET ? pattern_set_name((size_t)item - ITEM_FIRST_SET) : NULL;
    const bool switches = key == ' ' || key == INPUT_ENTER;
    if (item < ITEM_ORDER)
        change_pattern(screen, (size_t)item, key);
    else if (!set && switches)
        screen_command(screen, "set order %s", options->order ? "top-down" : "bottom-up");
    else if (set && (key == 'o' || (switches && strcmp(set, "none") == 0)))
        screen_command(screen, "use %s", set);
    else if (set && switches)
        screen_command(screen, "%s %s", set_is_on(options, set) ? "disable" : "enable", set);
}

void panel_patterns(Screen *screen)
{
    Popup popup = {.title = "Patterns",
                   .hint = "space on/off  o only  +/- benefit  b break  i about",
                   .item = ITEM_ORDER};
    for (;;) {
        popup_clear(&popup);
        list_patterns(screen, &popup);
        const int key = popup_run(&screen->terminal, &popup, " o+-bi");
        if (!key)
            break;
        change_item(screen, popup.item, key);
    }
    popup_free(&popup);
}

static void list_function(Popup *popup, const Scope *scope)
{
    Buffer text = {0};
    scope_print(&text, scope);
    canvas_printf(&popup->rows, INK_ACCENT, "%-*s ", NAME_COLUMNS, buffer_text(&text));
    buffer_truncate(&text, 0);
    if (scope->function) {
        const Cost cost = cost_under(scope->function);
        buffer_add_count(&text, cost.ops, "op");
        buffer_add_text(&text, ", ");
        report_cost(&text, cost);
    }
    canvas_write(&popup->rows, INK_PLAIN, buffer_span(&text));
    popup_end_row(popup, (int)scope->index);
    buffer_free(&text);
}

void panel_functions(Screen *screen)
{
    const Module *module = session_module(screen->session);
    Popup popup = {.title = "Functions", .hint = "enter go"};
    popup.item = screen->cursor ? (int)op_scope(screen->cursor)->index : 0;
    for (size_t i = 0; i < module->scopes.count; i++)
        if (scope_first_drawn_op(module->scopes.at[i]))
            list_function(&popup, module->scopes.at[i]);
    if (!popup.items.count)
        screen_say(screen, "there are no functions");
    else if (popup_run(&screen->terminal, &popup, ""))
        cursor_set(screen, scope_first_drawn_op(module->scopes.at[popup.item]));
    popup_free(&popup);
}
