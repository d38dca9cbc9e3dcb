/* Finds the dumps in a log, between whatever else it holds. */
#pragma once

#include "core/base/memory.h"
#include "core/base/span.h"

typedef struct Dump {
    Span pass;
    Span text;   /* one op, with its aliases and resources */
    Span op;     /* its name */
    Span symbol; /* without the @; empty if it has none */
    Span ran_on; /* the symbol of the op that the pass ran on, if the log tells it apart */
    size_t line; /* of the heading, from 1 */
    bool is_before, failed;
} Dump;

typedef VEC(Dump) Dumps;

/* The spans point into `log`. */
Dumps dumps_find(Span log);
/* The name and symbol of the op that `text` starts with, in custom or generic form. */
void op_heading_read(Span text, Span *name, Span *symbol);
