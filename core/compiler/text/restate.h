/* Writes the tool's new state as an edit of the user's text: an op that the tool has not touched
 * keeps its bytes and its comments, and the others get the tool's text with the user's names. */
#pragma once

#include "core/compiler/text/reading.h"

/* `before` has its twins in `spelled`, and both readings have their partners. */
void restate(Buffer *out, const Module *spelled, const Reading *before, const Reading *after);
