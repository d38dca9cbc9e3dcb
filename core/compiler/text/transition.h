/* What the tool did between two stops, in the user's names. */
#pragma once

#include "core/analysis/cost.h"

typedef VEC(const char *) Addresses;

bool addresses_have(const Addresses *addresses, const char *address);

typedef struct Transition {
    Module *module;     /* the state that it leads to; set it to NULL to take it */
    Cost cost;          /* of that state */
    const char *root;   /* the op that it most likely started from, or "" */
    Addresses gone;     /* in the state before: the ops that it erases or replaces */
    Addresses rewired;  /* there too: those that now read other names */
    Addresses made;     /* in `module` */
    Addresses replaced; /* those of `gone` whose results are still wanted; `root` is one */
    Arena arena;
} Transition;

/* `spelled` is the state of the printout `before`, in any spelling. False, with the reader's
 * messages, if a printout cannot be read. Free the transition either way. */
bool transition_make(Transition *transition, const Module *spelled, Span before, Span after,
                     Buffer *messages);
void transition_free(Transition *transition);
/* Whether the printout has the ops of `spelled`, as far as names and values tell. */
bool printout_shows(Span printout, const Module *spelled);
/* The printout as a module like `model`, with the tool's names; NULL if it cannot be read. */
Module *printout_open(Span printout, const Module *model);
/* Takes the memory of `text`. Warnings are dropped, since each state would repeat them, and so are
 * errors if `errors` is NULL. */
Module *module_open_like(const Module *model, Buffer *text, Buffer *errors);
