/* The only way to change IR. Each edit is made at once and recorded, so that a change can be taken
 * back and made again at its own cost. Undoing restores op order, use order and names. */
#pragma once

#include "core/ir/ir.h"

typedef enum EditKind {
    EDIT_INSERT,  /* `op` goes before `before`, and becomes the owner of its regions */
    EDIT_ERASE,   /* `op` leaves; ops nested in it have edits of their own */
    EDIT_REBIND,  /* `use`, an operand of `op`, moves from one value to another */
    EDIT_REPLACE, /* changes nothing: says that `to` stands for `from`, a result of `op` */
    EDIT_RETYPE,  /* `argument`, of a region of `op`, gets another type and its block a label */
} EditKind;

/* `type` and `label` hold the ones that are not in force. */
typedef struct Retyping {
    Value *argument;
    const Type *type;
    Span label;
} Retyping;

typedef struct Edit {
    EditKind kind;
    bool was_rebound;
    Op *op;
    union {
        struct {
            Op *before;
            Op *former_owner; /* of its regions */
        };
        struct {
            Value *from, *to;
            Use *use;
            Use **link;
        };
        Retyping *retyping;
    };
} Edit;

/* The edits of one step, in order. They live in the module. */
typedef struct Change {
    Edit *edits;
    size_t count;
    Arena memory_before;
    uint32_t op_ids_before;
} Change;

typedef struct Journal {
    Module *module;
    VEC(Edit) edits; /* the owner frees it; it is reused from one change to the next */
    Change open;
} Journal;

void journal_begin(Journal *journal, Module *module);
void journal_insert(Journal *journal, Op *op, Op *before);
/* Erases the ops in the regions that it still owns too. Its results must be unused. */
void journal_erase(Journal *journal, Op *op);
void journal_rebind(Journal *journal, Use *use, Value *to);
/* Moves every use of the result `from` to `to`. */
void journal_replace(Journal *journal, Value *from, Value *to);
void journal_retype(Journal *journal, Value *argument, const Type *type, Span label);
Change journal_commit(Journal *journal);

/* One change that stands for the latest `count`, which are not to be used after it. */
Change change_join(Module *module, const Change *changes, size_t count);

/* Changes are undone last first, and redone only from the state they were made in. */
void change_undo(const Change *change);
void change_redo(const Change *change);
/* Keeps the latest change for good: gives back the memory of its edits, and leaves it empty. */
void change_forget(Module *module, Change *change);
/* Undoes a change for good and frees its ops. No later change of the module may still be kept. */
void change_discard(Module *module, const Change *change);
