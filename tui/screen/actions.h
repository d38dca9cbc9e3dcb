/* What keys do besides running a fixed command. `amount` comes from the key's row in the keymap. */
#pragma once

#include "tui/screen/state/state.h"

typedef enum Switch {
    SWITCH_ZOOM,
    SWITCH_COMPACT,
    SWITCH_CONSTANTS,
    SWITCH_AFTER,
    SWITCH_WRAP,
    SWITCH_DRIVER,
} Switch;

void action_move_down(Screen *screen, int amount);
void action_move_right(Screen *screen, int amount);
void action_page(Screen *screen, int amount);
void action_select_rewrite(Screen *screen, int amount);
void action_scroll_preview(Screen *screen, int amount);
void action_next_match(Screen *screen, int amount);
void action_next_transpose(Screen *screen, int amount);
void action_along_axis(Screen *screen, int amount);
/* With 0 it asks for the text first. */
void action_search(Screen *screen, int amount);
void action_next_pane(Screen *screen, int amount);
void action_focus(Screen *screen, int amount);
void action_switch(Screen *screen, int amount);

void action_follow_axis(Screen *screen);
void action_accept(Screen *screen);
void action_apply_alike(Screen *screen);
void action_toggle_breakpoint(Screen *screen);
void action_diff(Screen *screen);
void action_set_base(Screen *screen);
void action_back(Screen *screen);
void action_quit(Screen *screen);
/* Asks for a command that starts as `start`, and runs it. */
void action_prompt(Screen *screen, const char *start);
