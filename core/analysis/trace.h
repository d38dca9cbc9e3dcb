/* Reads what MLIR's --mlir-print-ir-* options print as the states of one module, pass by pass. */
#pragma once

#include "core/ir/ir.h"

typedef struct Pass {
    char *name;     /* "canonicalize", or "input" for the state before the first pass */
    Module *module; /* as the pass left it; NULL if a dump of it cannot be read */
    size_t line;    /* of its first dump in the log */
    bool failed;    /* as the log says */
} Pass;

typedef VEC(Pass) Trace;

/* Errors and warnings go to `messages`. The trace is empty if the log holds no dump. */
Trace trace_read(const char *path, Span log, Buffer *messages);
/* Frees the modules too, unless they have been set to NULL. */
void trace_free(Trace *trace);
