/* The driver's stack of ops. Popping frees nothing, so any earlier stack is one number away.
 * Zero-initialise it. */
#pragma once

#include "core/ir/ir.h"

typedef struct WorkItem {
    Op *op;
    uint32_t id;    /* of the op, which may be gone when the stack is rewound */
    uint32_t below; /* counted from 1 */
} WorkItem;

typedef struct WorklistMark {
    uint32_t top, item_count;
} WorklistMark;

typedef struct Worklist {
    VEC(WorkItem) items;
    VEC(bool) queued; /* by Op.id */
    uint32_t top;
    bool forgets; /* it is never rewound, so popping frees what it can */
} Worklist;

/* An op that is queued already stays where it is. */
void worklist_push(Worklist *worklist, Op *op);
/* NULL when it is empty. It may be an op that was erased while it waited. */
Op *worklist_top(const Worklist *worklist);
bool worklist_holds(const Worklist *worklist, const Op *op);
void worklist_pop(Worklist *worklist);
/* Turns over the ops that were pushed onto an empty stack since `mark`. */
void worklist_reverse(Worklist *worklist, WorklistMark mark);
WorklistMark worklist_mark(const Worklist *worklist);
void worklist_rewind(Worklist *worklist, WorklistMark mark);
/* The live ops, top first. Returns how many there are; at most `room` are stored. */
size_t worklist_list(const Worklist *worklist, Op **ops, size_t room);
void worklist_free(Worklist *worklist);
