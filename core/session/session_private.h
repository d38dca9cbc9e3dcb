/* What the three files behind session.h share. */
#pragma once

#include "core/session/history/history.h"

typedef struct Session Session;

void session_drop_driver(Session *session);
/* After the current state has become another; `left` is the module of the former one. */
void session_note_move(Session *session, const Module *left);
/* Makes `label` "PATTERN ADDR". Take it while the root is still live. */
void candidate_print_label(Buffer *label, const Candidate *step);
/* Records a change that has just been made as a step. */
Step *session_add_change(Session *session, const Candidate *made, const char *label,
                         const char *address, const Change *change, Span record);
