#include "core/compiler/wrong_root.h"

#include "core/analysis/compare.h"
#include "core/ir/address.h"

/* The op, those around it, and all that is computed from it in its function. */
static Map ops_downstream(const Value *value, const Op *function)
{
    Map found = {0};
    for (const Op *op = value->op; op && op != function; op = op_parent(op))
        map_entry(&found, POINTER_KEY(op));
    FOR_EACH_OP_UNDER (op, function)
        for (size_t i = 0; i < op->operand_count; i++)
            if (op_operand(op, i) == value || map_find(&found, POINTER_KEY(op_operand(op, i)->op)))
                map_entry(&found, POINTER_KEY(op));
    return found;
}

static Map ops_upstream(const Op *last)
{
    Map found = {0};
    VEC(const Op *) waiting = {0};
    VEC_PUSH(waiting, last);
    while (waiting.count) {
        const Op *op = VEC_POP(waiting);
        if (!op || map_find(&found, POINTER_KEY(op)))
            continue;
        map_entry(&found, POINTER_KEY(op));
        for (size_t i = 0; i < op->operand_count; i++)
            VEC_PUSH(waiting, op_operand(op, i)->op);
    }
    VEC_FREE(waiting);
    return found;
}

static bool stays(const Transition *transition, const Op *op)
{
    Buffer address = {0};
    bool is_gone = false;
    for (; op->block && op != op_scope(op)->function && !is_gone; op = op_parent(op)) {
        buffer_truncate(&address, 0);
        address_print(&address, op);
        is_gone = addresses_have(&transition->gone, buffer_text(&address));
    }
    buffer_free(&address);
    return !is_gone;
}

/* Where the values part at an op that stays, the fault lies in the nearest replacement that feeds
 * it. Otherwise it lies in the first one that it leads to. */
void transition_find_wrong_root(Transition *transition, const Module *spelled,
                                const Progress *progress)
{
    const Value *parting =
        transition->replaced.count > 1
            ? compare_values(spelled, transition->module, CHECK_THOROUGH, progress).parting
            : NULL;
    const Block *block = !parting ? NULL : parting->op ? parting->op->block : value_block(parting);
    if (!block)
        return;
    const bool looks_back = parting->op && stays(transition, parting->op);
    Map suspects = looks_back ? ops_upstream(parting->op)
                              : ops_downstream(parting, block->region->scope->body->owner);
    Buffer ignored = {0};
    for (size_t n = 0, count = transition->replaced.count; n < count; n++) {
        const char *address = transition->replaced.at[looks_back ? count - 1 - n : n];
        const Op *op = address_find(spelled, span_of(address), NULL, &ignored);
        if (op && op_scope(op) == block->region->scope)
            transition->root = address;
        if (op && map_find(&suspects, POINTER_KEY(op)))
            break;
    }
    buffer_free(&ignored);
    map_free(&suspects);
}
