/* The next rewrite of an attached tool: fetched between keys, and drawn into Screen.preview. */
#pragma once

#include "core/compiler/debuggee.h"
#include "tui/screen/state/state.h"

/* What the attached tool does next, as far as that is known; NULL at a state that is not its own.
 */
const Next *tool_next(const Screen *screen);
/* The op that the next rewrite starts from; NULL if there is none, or no tool. */
Op *tool_next_root(const Screen *screen);
void tool_preview_update(Screen *screen, int width);
/* Fetches and then checks, for as long as `idle` goes on. True if there is something new to show.
 */
bool tool_work(Screen *screen, const Progress *idle);
