#include "core/ops/build/rewriter.h"

#include "core/ir/names.h"
#include "core/ops/describe.h"

void rewriter_begin(Rewriter *rewriter, Module *module)
{
    journal_begin(&rewriter->journal, module);
    rewriter->failure = NULL;
    if (!rewriter->scratch.chunk) {
        /* The mark lies within the first chunk, so that going back to it keeps the chunk. */
        arena_alloc(&rewriter->scratch, 1);
        rewriter->scratch_start = rewriter->scratch;
    }
}

bool op_is_dead(const Op *op)
{
    return op_is_unused(op) && op_is_pure(op) && !op_is_masked(op);
}

/* Each erasure adds an edit, so the loop reaches the producers of what it erases too. */
static void erase_dead_producers(Journal *journal, const Map *kept_ops)
{
    for (size_t i = 0; i < journal->edits.count; i++) {
        if (journal->edits.at[i].kind != EDIT_ERASE)
            continue;
        const Op *erased = journal->edits.at[i].op;
        for (size_t k = 0; k < erased->operand_count; k++) {
            Op *producer = op_operand(erased, k)->op;
            if (producer && !producer->erased && op_is_dead(producer) &&
                !(kept_ops && map_find(kept_ops, POINTER_KEY(producer))))
                journal_erase(journal, producer);
        }
    }
}

static const Op *find_faulty_op(const Journal *journal)
{
    for (size_t i = 0; i < journal->edits.count; i++) {
        Op *op = journal->edits.at[i].op;
        if (journal->edits.at[i].kind != EDIT_INSERT || op->erased)
            continue;
        op_verify(op);
        if (op->fault)
            return op;
    }
    return NULL;
}

bool rewriter_commit(Rewriter *rewriter, const Map *kept_ops, Change *change, Buffer *reason)
{
    Journal *journal = &rewriter->journal;
    erase_dead_producers(journal, kept_ops);
    const Op *faulty = find_faulty_op(journal);
    *change = journal_commit(journal);
    arena_rewind(&rewriter->scratch, &rewriter->scratch_start);
    rewriter->splices.count = 0;
    if (rewriter->literal.data)
        buffer_free(&rewriter->literal);
    if (!faulty && !rewriter->failure)
        return true;
    if (reason && faulty)
        buffer_printf(reason, "the new %.*s would not verify: %s", SPAN_ARG(op_name(faulty)),
                      faulty->fault);
    else if (reason)
        buffer_add_text(reason, rewriter->failure);
    change_discard(journal->module, change);
    return false;
}

void rewriter_free(Rewriter *rewriter)
{
    VEC_FREE(rewriter->journal.edits);
    VEC_FREE(rewriter->splices);
    arena_free(&rewriter->scratch);
    buffer_free(&rewriter->text);
}

void rewriter_forward(Rewriter *rewriter, Op *op, Value *value)
{
    journal_replace(&rewriter->journal, &op->results[0], value);
    journal_erase(&rewriter->journal, op);
}

Buffer *rewriter_text(Rewriter *rewriter)
{
    buffer_truncate(&rewriter->text, 0);
    return &rewriter->text;
}

Span rewriter_keep(Rewriter *rewriter)
{
    return arena_span(&rewriter->scratch, buffer_span(&rewriter->text));
}

Span rewriter_printf(Rewriter *rewriter, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(rewriter_text(rewriter), format, arguments);
    va_end(arguments);
    return rewriter_keep(rewriter);
}
