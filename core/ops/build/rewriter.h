/* One step in the making. Rules make ops through draft.h, and remove them through this. */
#pragma once

#include "core/ir/journal.h"
#include "core/ops/op_def.h"

typedef struct Rewriter Rewriter;

/* `text` takes the place of `old` in a draft. */
typedef struct Splice {
    Span old, text;
} Splice;

struct Rewriter {
    Journal journal;
    Arena scratch, scratch_start; /* what is put there lasts until the step ends */
    VEC(Splice) splices;          /* a stack: a draft's lie above those of the drafts around it */
    Buffer text;                  /* for rewriter_text */
    Buffer literal;               /* a folded constant, which is too large to copy to `scratch` */
    const char *failure;          /* set by a rule that cannot finish */
};

void rewriter_begin(Rewriter *rewriter, Module *module);
/* Erases the pure ops that the step left dead, but for any `kept_ops`, and verifies the new ones.
 * On false the step is taken back, and `reason` (may be NULL) says why. */
bool rewriter_commit(Rewriter *rewriter, const Map *kept_ops, Change *change, Buffer *reason);
void rewriter_free(Rewriter *rewriter);

/* Gives the users of the op's one result `value` instead, and erases the op. */
void rewriter_forward(Rewriter *rewriter, Op *op, Value *value);

/* An empty buffer; rewriter_keep copies what it then holds to the scratch arena. */
Buffer *rewriter_text(Rewriter *rewriter);
Span rewriter_keep(Rewriter *rewriter);
PRINTF_LIKE(2, 3) Span rewriter_printf(Rewriter *rewriter, const char *format, ...);

/* Whether erasing it would change nothing. */
bool op_is_dead(const Op *op);
