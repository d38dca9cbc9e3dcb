#include "core/analysis/explore/spelling_constants.h"

#include "core/base/hash.h"
#include "core/ops/fields/fields.h"
#include "core/rewrite/driver/state_hash.h"
#include "core/rewrite/workspace.h"

bool use_spells_attribute(const Use *use)
{
    return op_is_known(use->user) &&
           op_operand_holds_numbers(use->user, (size_t)(use - use->user->operands));
}

bool op_is_spelling_constant(const Op *op)
{
    if (!op_is_literal(op))
        return false;
    /* One use decides: a constant that is both data and a permutation is not worth a long walk. */
    const Use *use = op->results[0].uses;
    return use && use_spells_attribute(use);
}

void spelling_constants_merge(Trial *trial, const Pattern *cse, const RewriteOptions *options)
{
    Candidates constants = {0};
    FOR_EACH_OP_UNDER (op, trial->module->root)
        if (op_is_spelling_constant(op))
            VEC_PUSH(constants, (Candidate){cse, op});
    for (size_t i = 0; i < constants.count; i++)
        if (!constants.at[i].root->erased)
            trial_apply(trial, constants.at[i], options);
    VEC_FREE(constants);
}

/* 1 if the trial has made the first constant equal to this one, -1 if it has erased the last. */
static int change_of_presence(const Op *constant, uint32_t first_new_id, const Map *erased)
{
    ConstantIndex *index = &workspace_of(op_scope(constant)->module)->constants;
    bool is_there = false, was_there = false;
    for (const IndexedConstant *each = constant_index_first(index, constant);
         each && !(is_there && was_there); each = constant_index_next(index, each)) {
        const Op *op = each->op;
        if (op->block != constant->block || op_own_hash(op) != op_own_hash(constant))
            continue;
        is_there |= !op->erased;
        was_there |= op->id < first_new_id && (!op->erased || map_find(erased, POINTER_KEY(op)));
    }
    return is_there - was_there;
}

int64_t ops_added_once_merged(const Trial *trial, uint32_t first_new_id)
{
    int64_t added = trial_cost(trial, 0).ops;
    VEC(const Op *) constants = {0};
    Map erased = {0}, counted = {0};
    for (size_t i = 0; i < trial->steps.count; i++) {
        const Change *change = &trial->steps.at[i].change;
        for (const Edit *edit = change->edits; edit < change->edits + change->count; edit++) {
            const int sign = (edit->kind == EDIT_INSERT) - (edit->kind == EDIT_ERASE);
            if (!sign || !op_is_literal(edit->op))
                continue;
            added -= sign;
            VEC_PUSH(constants, edit->op);
            if (sign < 0)
                map_entry(&erased, POINTER_KEY(edit->op));
        }
    }
    for (size_t i = 0; i < constants.count; i++) {
        const Op *op = constants.at[i];
        if (!map_entry(&counted, hash_mix(op_own_hash(op), POINTER_KEY(op->block)))->number++)
            added += change_of_presence(op, first_new_id, &erased);
    }
    VEC_FREE(constants);
    map_free(&erased);
    map_free(&counted);
    return added;
}
