/* Whether an enabled pattern applies anywhere, so that the screen offers `n` only if it leads
 * somewhere. A frame looks a little way on from the cursor, and the rest waits for the keys to
 * rest.
 */
#pragma once

#include "tui/screen/state/state.h"

MatchAnswer match_search_answer(Screen *screen);
/* Whether a frame has asked and got no answer. */
bool match_search_is_open(const Screen *screen);
/* Goes on until it has the answer or `progress` says to stop. */
void match_search_finish(Screen *screen, const Progress *progress);
/* For MATCH_NOWHERE: what would help, in terms of keys. */
void match_search_advise(const Screen *screen, Buffer *out);
