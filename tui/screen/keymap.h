/* The keys. One table gives what they do, the hint line and the help. */
#pragma once

#include "tui/screen/state/state.h"

void keymap_press(Screen *screen, int key);
/* At the pen: the keys that matter most now. */
void keymap_draw_hints(Screen *screen, Canvas *canvas);
/* The keys as Markdown tables, as share/doc/keys.md has them. */
void keymap_print(Buffer *out);
