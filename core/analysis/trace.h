/* Reads what MLIR's --mlir-print-ir-* options print as the states of one module, pass by pass. */
#pragma once

#include "core/ir/ir.h"

typedef struct Pass {
    char *name;     /* "canonicalize", or "input" for the state before the first pass */
    Module *module; /* as the pass left it; NULL if a dump of it cannot be read */
    char *path;     /* of the file that holds its first dump */
    size_t line;    /* of that dump */
    bool failed;    /* as the log says */
    bool
        is_guessed; /* it may show another module, or function of its name, than the state before */
    bool has_own_input; /* the state before is surely what it was given, whatever was guessed */
} Pass;

typedef VEC(Pass) Trace;

/* From a log, or the folder of --mlir-print-ir-tree-dir. The trace is empty if that holds no dump.
 * Errors and warnings go to `messages`; on false, they are one line on what cannot be read. */
bool trace_read(Trace *trace, OpRegistry *ops, const char *path, Buffer *messages);
/* Frees the modules too, unless they have been set to NULL. */
void trace_free(Trace *trace);
