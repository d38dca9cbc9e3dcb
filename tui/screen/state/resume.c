/* A line each for "cursor ADDR", "main PANE" and "focus PANE". Any other line is skipped. */
#include "tui/screen/state/resume.h"

#include "core/ir/address.h"
#include "tui/screen/state/cursor.h"

static const char *const pane_names[PANE_COUNT] = {
    [PANE_GRAPH] = "graph",     [PANE_TEXT] = "text",       [PANE_REWRITES] = "rewrites",
    [PANE_PREVIEW] = "preview", [PANE_HISTORY] = "history", [PANE_OVERVIEW] = "overview",
};

void resume_keep(const Screen *screen)
{
    if (!screen->setup->log)
        return;
    Buffer text = {0};
    if (screen->cursor) {
        buffer_add_text(&text, "cursor ");
        address_print(&text, screen->cursor);
        buffer_add_char(&text, '\n');
    }
    buffer_printf(&text, "main %s\nfocus %s\n", pane_names[screen->main_pane],
                  pane_names[screen->focus]);
    log_set_view(screen->setup->log, buffer_span(&text));
    buffer_free(&text);
}

bool resume_restore(Screen *screen)
{
    const Span kept = screen->setup->log ? span_of(log_view(screen->setup->log)) : SPAN("");
    Span rest = kept;
    for (Span line, key; span_split(&rest, '\n', &line);) {
        if (!span_split(&line, ' ', &key))
            continue;
        Op *op = span_is(key, "cursor") ? op_at_address(screen, line) : NULL;
        if (op)
            cursor_set(screen, op);
        for (PaneId id = 0; id < PANE_COUNT; id++)
            if (span_is_any(key, "main|focus") && span_is(line, pane_names[id]))
                screen_focus(screen, id);
    }
    return kept.length > 0;
}
