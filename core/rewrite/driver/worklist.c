#include "core/rewrite/driver/worklist.h"

static void make_room(Worklist *worklist, size_t id)
{
    const size_t old = worklist->queued.count, count = id + id / 2 + 64;
    worklist->queued.at = memory_resize(worklist->queued.at, count, sizeof(bool));
    memset(worklist->queued.at + old, 0, (count - old) * sizeof(bool));
    worklist->queued.count = worklist->queued.capacity = count;
}

void worklist_push(Worklist *worklist, Op *op)
{
    if (worklist->queued.count <= op->id)
        make_room(worklist, op->id);
    if (worklist->queued.at[op->id])
        return;
    worklist->queued.at[op->id] = true;
    VEC_PUSH(worklist->items, (WorkItem){op, op->id, worklist->top});
    worklist->top = (uint32_t)worklist->items.count;
}

Op *worklist_top(const Worklist *worklist)
{
    return worklist->top ? worklist->items.at[worklist->top - 1].op : NULL;
}

bool worklist_holds(const Worklist *worklist, const Op *op)
{
    return op->id < worklist->queued.count && worklist->queued.at[op->id];
}

void worklist_pop(Worklist *worklist)
{
    const WorkItem *item = &worklist->items.at[worklist->top - 1];
    worklist->queued.at[item->id] = false;
    if (worklist->forgets && (!item->below || worklist->top == worklist->items.count))
        worklist->items.count = item->below ? worklist->top - 1 : 0;
    worklist->top = item->below;
}

void worklist_reverse(Worklist *worklist, WorklistMark mark)
{
    for (size_t i = mark.item_count; i < worklist->items.count; i++)
        worklist->items.at[i].below = i + 1 < worklist->items.count ? (uint32_t)i + 2 : 0;
    if (worklist->items.count > mark.item_count)
        worklist->top = mark.item_count + 1;
}

WorklistMark worklist_mark(const Worklist *worklist)
{
    return (WorklistMark){worklist->top, (uint32_t)worklist->items.count};
}

void worklist_rewind(Worklist *worklist, WorklistMark mark)
{
    while (worklist->top)
        worklist_pop(worklist);
    worklist->top = mark.top;
    worklist->items.count = mark.item_count;
    for (uint32_t i = mark.top; i; i = worklist->items.at[i - 1].below)
        worklist->queued.at[worklist->items.at[i - 1].id] = true;
}

size_t worklist_list(const Worklist *worklist, Op **ops, size_t room)
{
    size_t count = 0;
    for (uint32_t i = worklist->top; i; i = worklist->items.at[i - 1].below) {
        Op *op = worklist->items.at[i - 1].op;
        if (!op->erased && count < room)
            ops[count] = op;
        count += !op->erased;
    }
    return count;
}

void worklist_free(Worklist *worklist)
{
    VEC_FREE(worklist->items);
    VEC_FREE(worklist->queued);
}
