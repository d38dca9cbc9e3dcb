/* Finds the dumps in a log, between whatever else it holds. */
#pragma once

#include "core/base/memory.h"
#include "core/base/span.h"

typedef struct Dump {
    Span pass;
    Span text;   /* one op, with its aliases and resources */
    Span op;     /* its name */
    Span symbol; /* without the @; a module that has none may get a label (outline.h) */
    Span ran_on; /* the symbol of the op that the pass ran on, if the log tells it apart */
    Span folder; /* of its file, under --mlir-print-ir-tree-dir */
    const char *path;
    size_t line; /* of the heading, from 1 */
    bool is_before, failed;
    bool is_scoped;     /* printed under --mlir-print-ir-module-scope */
    bool is_garbled;    /* its heading cannot be read, so only its place is known */
    bool is_whole;      /* it shows the outermost module */
    size_t ordinal;     /* which of the ops with its symbol it shows, from 0 */
    bool is_guessed;    /* the log leaves that in doubt */
    bool has_own_input; /* it is whole, and the dump before it is surely what its pass was given */
} Dump;

typedef VEC(Dump) Dumps;

/* Appends them; they point into `path` and `log`. */
void dumps_find(Dumps *dumps, const char *path, Span log);
Dump dump_garbled(const char *path, size_t line);
bool dump_is_module(const Dump *dump);
/* Whether both were printed on the same side of the same pass. */
bool dumps_share_stage(const Dump *a, const Dump *b);
/* Where a dump's heading starts in `line`, even a garbled one; or NULL. */
const char *dump_heading_start(Span line);
bool is_module_name(Span op_name);
/* The name and symbol of the op that `text` starts with, in custom or generic form. */
void op_heading_read(Span text, Span *name, Span *symbol);
