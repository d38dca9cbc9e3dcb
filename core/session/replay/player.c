#include "core/session/replay/player.h"

#include "core/session/script/words.h"

bool script_loads_module(const Script *script)
{
    for (size_t i = 0; i < script->lines.count; i++)
        if (script_line_is(&script->lines.at[i], "load", &(Span){0}))
            return true;
    return false;
}

/* Where the last line left the session; NULL if that history has gone, or before the first line. */
static const Step *expected_step(const Player *player)
{
    const bool is_known =
        player->next > player->first && player->openings == player->session->openings;
    return is_known ? player->session->history.steps.at[player->reached.at[player->next - 1]]
                    : NULL;
}

/* Lines that left the state as it was, such as notes, are not played twice. */
static bool goes_on_from(const Player *player, size_t line, const Step *step)
{
    return player->reached.at[line - 1] == step->number &&
           (line == player->reached.count || player->reached.at[line] != step->number);
}

/* A script may pass through a state several times: an undo means the latest, a redo the next. */
static size_t find_place(const Player *player, const Step *step, bool forward)
{
    for (size_t line = player->next; line > player->first && line <= player->reached.count;
         line = forward ? line + 1 : line - 1)
        if (goes_on_from(player, line, step))
            return line;
    return 0;
}

/* 0 if the current state is not one of the script's. */
static size_t place_on_script(const Player *player)
{
    const Step *current = player->session->history.current, *expected = expected_step(player);
    const bool forward = step_descends_from(current, expected);
    const size_t place = find_place(player, current, forward);
    return place ? place : find_place(player, current, !forward);
}

/* Whether the watcher has made, by hand, just the step that the script would make next. */
static bool is_anticipated(const Player *player)
{
    const Step *current = player->session->history.current;
    Span rest;
    return !player->retarget && current->parent && player->next == player->reached.count &&
           player->next < player->script->lines.count && current->parent == expected_step(player) &&
           script_line_is(&player->script->lines.at[player->next], "apply", &rest) &&
           span_is(rest, current->label);
}

size_t player_place(const Player *player)
{
    if (!expected_step(player))
        return player->next;
    const size_t place = place_on_script(player);
    return place ? place : player->next + is_anticipated(player);
}

static void note_line_done(Player *player)
{
    const History *history = &player->session->history;
    if (player->openings != player->session->openings || !player->steps.count) {
        player->openings = player->session->openings;
        player->first = player->next;
        player->steps.count = player->step_count = 0;
    }
    for (size_t number = player->step_count; number < history->steps.count; number++)
        VEC_PUSH(player->steps, number);
    VEC_PUSH(player->reached, history->current ? history->current->number : 0);
    player->next++;
    if (!history->current)
        player->first = player->next;
}

/* Catches up with what the watcher has done. Gives the step to go to before the script goes on. */
static const Step *resume(Player *player)
{
    const History *history = &player->session->history;
    if (!expected_step(player)) {
        player->next = player->reached.count;
        return NULL;
    }
    const size_t place = place_on_script(player);
    if (place) {
        player->next = place;
    } else if (is_anticipated(player)) {
        player->step_count = history->steps.count;
        VEC_PUSH(player->steps, history->current->number);
        note_line_done(player);
    } else {
        return expected_step(player);
    }
    return player->next < player->reached.count
               ? history->steps.at[player->reached.at[player->next++]]
               : NULL;
}

/* Steps made by hand take numbers that the script means for its own. */
static void renumber_goto(Player *player, const ScriptLine *line)
{
    Span rest;
    int64_t number = 0;
    if (!script_line_is(line, "goto", &rest) || !span_to_int(rest, &number) || number < 0 ||
        (size_t)number >= player->steps.count)
        return;
    buffer_truncate(&player->text, 0);
    buffer_printf(&player->text, "goto %zu", player->steps.at[number]);
}

/* What was recorded on the script's own module no longer counts. */
static bool change_input(Player *player, ScriptLine *line, Buffer *error)
{
    if (!retarget_line(player->retarget, line->command.text, &player->text, error))
        return false;
    if (!player->has_loaded && script_line_is(line, "load", &(Span){0})) {
        buffer_truncate(&player->text, 0);
        buffer_add_text(&player->text, "load ");
        word_print(&player->text, span_of(player->input));
        line->command = (CommandLine){0};
    } else if (!script_line_is(line, "load|note|rules", &(Span){0})) {
        line->command.attachment = (Span){0};
    }
    return true;
}

bool player_next(Player *player, ScriptLine *line, Buffer *error)
{
    const Step *target = resume(player);
    buffer_truncate(&player->text, 0);
    player->step_count = player->session->history.steps.count;
    player->is_returning = target != NULL;
    if (target) {
        *line = (ScriptLine){0};
        buffer_printf(&player->text, "goto %zu", target->number);
    } else if (player->next == player->script->lines.count) {
        return false;
    } else {
        *line = player->script->lines.at[player->next];
        if (!player->retarget)
            buffer_add(&player->text, line->command.text);
        else if (!change_input(player, line, error))
            return false;
        renumber_goto(player, line);
    }
    line->command.text = buffer_span(&player->text);
    return true;
}

void player_advance(Player *player)
{
    if (player->is_returning)
        return;
    const ScriptLine *line = &player->script->lines.at[player->next];
    player->has_loaded |= script_line_is(line, "load", &(Span){0});
    if (player->retarget)
        retarget_follow(player->retarget, &line->command);
    note_line_done(player);
}

void player_free(Player *player)
{
    VEC_FREE(player->reached);
    VEC_FREE(player->steps);
    buffer_free(&player->text);
}
