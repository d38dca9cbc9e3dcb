#include "tui/screen/dialogs/guide.h"

#include "core/ir/address.h"
#include "tui/screen/dialogs/run.h"
#include "tui/screen/state/cursor.h"
#include "tui/screen/state/message.h"
#include "tui/screen/state/offers.h"
#include "tui/screen/terminal/prose.h"

static const ScriptLine *next_line(const Screen *screen)
{
    const Player *player = screen->setup->watch;
    const size_t next = player ? player_place(player) : 0;
    return player && next < player->script->lines.count ? &player->script->lines.at[next] : NULL;
}

bool guide_has_more(const Screen *screen)
{
    return next_line(screen) != NULL;
}

static bool next_is(const Screen *screen, const char *names, Span *rest)
{
    const ScriptLine *line = next_line(screen);
    return line && script_line_is(line, names, rest);
}

static Status play_line(Screen *screen)
{
    Player *player = screen->setup->watch;
    ScriptLine line;
    Buffer cause = {0};
    Status status = STATUS_NO;
    if (player_next(player, &line, &cause))
        status = screen_run_line(screen, &line.command);
    else
        screen_say(screen, "%s", buffer_text(&cause));
    buffer_free(&cause);
    if (status == STATUS_OK)
        player_advance(player);
    return status;
}

/* Notes and marks come with the step before them, and a coming `apply` is previewed. */
static void prepare_next(Screen *screen)
{
    Span rest = {0}, name = {0};
    while (next_is(screen, "note|mark", &rest) && play_line(screen) == STATUS_OK)
        continue;
    if (!next_is(screen, "apply", &rest) || screen->setup->watch->input ||
        !span_split(&rest, ' ', &name))
        return;
    Buffer error = {0};
    const Candidate next = {pattern_find(screen->session->options.context, name, NULL),
                            address_find(session_module(screen->session), span_trim(rest),
                                         screen->session->near, &error)};
    buffer_free(&error);
    if (next.root) {
        cursor_set(screen, next.root);
        rewrites_select(screen, &next);
    }
}

void guide_play(Screen *screen)
{
    if (!guide_has_more(screen))
        screen_say(screen, "the script has ended");
    else if (play_line(screen) == STATUS_OK)
        prepare_next(screen);
}

void guide_start(Screen *screen)
{
    prepare_next(screen);
}

void guide_draw(const Screen *screen, Canvas *strip, int width)
{
    const Player *player = screen->setup->watch;
    if (!player)
        return;
    const ScriptLine *line = next_line(screen);
    canvas_text(strip, INK_MATCH | STYLE_BOLD, line ? "Next: " : "The script has ended.");
    if (line)
        canvas_printf(strip, INK_PLAIN, "%.*s  (%zu of %zu)", SPAN_ARG(line->command.text),
                      player_place(player) + 1 - screen->setup->watch_from,
                      player->script->lines.count - screen->setup->watch_from);
    canvas_text(strip, INK_PLAIN, "\n");
    const char *note = screen->session->history.current->note;
    if (note)
        prose_draw_section(strip, INK_LITERAL, "Note:", note, width);
}
