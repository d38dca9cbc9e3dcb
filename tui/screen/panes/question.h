/* What stands in the places of the Rewrites and Preview panes while a lesson asks a question. */
#pragma once

#include "tui/screen/panes/pane.h"

extern const Pane hidden_rewrites_pane, question_pane;
