/* What rewriting keeps beside a module from one step to the next. The module frees it. */
#pragma once

#include "core/ops/build/rewriter.h"
#include "core/rewrite/constant_index.h"

/* For state_hash.c, by Op.id. */
typedef struct OpHashes {
    uint64_t own; /* 0 until it is asked for */
    uint64_t from_operands, from_users;
    uint64_t walk; /* the walk that set the two */
} OpHashes;

enum { ANY_LATER_RELEASE = 1000 };

/* The releases of LLVM that a file may be of. */
typedef struct Releases {
    int least, most;
} Releases;

typedef struct Workspace {
    Rewriter rewriter;
    ConstantIndex constants;
    VEC(OpHashes) hashes;
    uint64_t walks;
    Arena matching;          /* for the values of a written rule, while it is matched */
    Buffer failure;          /* for rewriter_fail */
    Span tosa_list_spelling; /* empty until a reshape needs it; finding it searches the file */
    Releases releases;       /* zero until a rule asks; finding them searches the file */
} Workspace;

/* Makes it on first use, and forgets the ops of steps that were discarded since the last call. */
Workspace *workspace_of(Module *module);
/* Fails the step, unless it has failed already, with a reason that names values. */
PRINTF_LIKE(2, 3) void rewriter_fail(Rewriter *rewriter, const char *format, ...);
