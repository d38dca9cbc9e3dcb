/* Which matches can affect one another. */
#include "core/analysis/explore/explorer.h"
#include "core/base/hash.h"
#include "core/ops/fields.h"
#include "core/rewrite/reach.h"
#include "core/rewrite/state_hash.h"

static uint64_t match_key(const Candidate *match)
{
    return hash_mix(match->root->id, match->pattern->index);
}

static bool spells_attribute(const Use *use)
{
    if (op_kind(use->value->op) == OP_CONST_SHAPE)
        return true;
    const int index = (int)(use - use->user->operands);
    return index > 0 &&
           (op_kind(use->user) == OP_TRANSPOSE ||
            (op_kind(use->user) == OP_PAD && op_field_operand(use->user, FIELD_PADDING) == index));
}

static bool is_constant(const Op *op)
{
    return op_kind(op) == OP_CONSTANT || op_kind(op) == OP_CONST_SHAPE;
}

static bool is_spelling_constant(const Op *op)
{
    if (!is_constant(op))
        return false;
    /* One use decides: a constant that is both data and a permutation is not worth a long walk. */
    const Use *use = op->results[0].uses;
    return use && spells_attribute(use);
}

static bool matches(const Explorer *explorer, const Candidate *match)
{
    return pattern_match(match->pattern, match->root, explorer->request->options, NULL) ==
           VERDICT_MATCHED;
}

/* Without a group, every match. */
static Candidates find_matches(Explorer *explorer, const Op *within, uint32_t group)
{
    Candidates found = {0};
    FOR_EACH_OP_UNDER (op, within) {
        const Patterns *patterns = patterns_at(explorer->request->options, op);
        for (size_t i = 0; i < patterns->count; i++) {
            const Candidate match = {patterns->at[i], op};
            if ((match.pattern == explorer->cse && is_spelling_constant(op)) ||
                !matches(explorer, &match))
                continue;
            const MapEntry *start = map_find(&explorer->start_numbers, match_key(&match));
            if (!start || group_leader(explorer, (uint32_t)start->number - 1) == group)
                VEC_PUSH(found, match);
        }
    }
    return found;
}

Candidates group_matches(Explorer *explorer, uint32_t group)
{
    return find_matches(explorer, explorer->groups[group].within, group);
}

void merge_spelling_constants(Explorer *explorer, const Op *within)
{
    if (!explorer->cse)
        return;
    Candidates constants = {0};
    FOR_EACH_OP_UNDER (op, within)
        if (is_spelling_constant(op))
            VEC_PUSH(constants, (Candidate){explorer->cse, op});
    for (size_t i = 0; i < constants.count; i++)
        if (!constants.at[i].root->erased)
            trial_apply(&explorer->trial, constants.at[i], explorer->request->options);
    VEC_FREE(constants);
}

uint32_t group_leader(Explorer *explorer, uint32_t group)
{
    Group *groups = explorer->groups;
    while (groups[group].leader != group) {
        groups[group].leader = groups[groups[group].leader].leader;
        group = groups[group].leader;
    }
    return group;
}

static void join(Explorer *explorer, uint32_t a, uint32_t b)
{
    Group *leader = &explorer->groups[a < b ? a : b], *other = &explorer->groups[a < b ? b : a];
    other->leader = leader->leader;
    leader->size += other->size;
    leader->searched = false;
    if (leader->within != other->within)
        leader->within = explorer->trial.module->root;
}

typedef struct Claimant {
    Explorer *explorer;
    uint32_t group;
    bool joined;
} Claimant;

static void claim(Claimant *claimant, uint64_t key)
{
    Explorer *explorer = claimant->explorer;
    MapEntry *entry = map_entry(&explorer->claims, key);
    if (!entry->number)
        entry->number = claimant->group + 1;
    const uint32_t owner = group_leader(explorer, (uint32_t)entry->number - 1);
    const uint32_t leader = group_leader(explorer, claimant->group);
    if (owner != leader) {
        join(explorer, owner, leader);
        claimant->joined = true;
    }
}

static bool is_original(const Explorer *explorer, const Op *op)
{
    return op->id < explorer->first_new_id;
}

static void claim_op(Claimant *claimant, const Op *op)
{
    if (op && is_original(claimant->explorer, op))
        claim(claimant, POINTER_KEY(op));
}

static bool is_watched(const Explorer *explorer, const Op *op)
{
    return op_kind(op) != OP_OPAQUE &&
           patterns_of_def(explorer->request->options, op->def)->is_watched;
}

static void claim_root(void *claimant, Op *root)
{
    claim_op(claimant, root);
}

/* The op has changed, or its uses have, and a deep pattern may see that from afar. */
static void claim_with_deep_roots(Claimant *claimant, const Op *op)
{
    claim_op(claimant, op);
    visit_deep_roots(claimant->explorer->request->options, op, claim_root, claimant);
}

/* A value gains or loses a use, which the guards of its producer and its other users may count. */
static void claim_uses(Claimant *claimant, const Use *changed, const Value *value, bool may_die)
{
    if (!value->op || spells_attribute(changed) ||
        !(may_die || is_watched(claimant->explorer, value->op)))
        return;
    claim_with_deep_roots(claimant, value->op);
    FOR_EACH_USE (use, value)
        if (is_watched(claimant->explorer, use->user))
            claim_op(claimant, use->user);
}

/* any.cse brings equal ops together wherever they are. */
static void claim_likeness(Claimant *claimant, const Op *op)
{
    const Explorer *explorer = claimant->explorer;
    Perm perm;
    if (op_kind(op) == OP_TRANSPOSE && transpose_permutation(op, &perm)) {
        const Value *source = op_operand(op, 0);
        if (!source->op || is_original(explorer, source->op))
            claim(claimant, hash_span((Span){(const char *)perm.axis, (size_t)perm.rank},
                                      POINTER_KEY(source)));
    } else if (op_kind(op) == OP_CONSTANT && op->results[0].uses && !is_spelling_constant(op)) {
        claim(claimant, hash_mix(op_own_hash(op), POINTER_KEY(op_scope(op))));
    }
}

static void claim_edit(Claimant *claimant, const Edit *edit, bool may_die)
{
    const Op *op = edit->op;
    if (edit->kind == EDIT_REBIND) {
        if (is_watched(claimant->explorer, op))
            claim_with_deep_roots(claimant, op);
        claim_uses(claimant, edit->use, edit->from, may_die);
        claim_uses(claimant, edit->use, edit->to, may_die);
    } else {
        /* An erased constant had no other user, and it is claimed through the one it had. */
        if (!is_constant(op))
            claim_op(claimant, op);
        for (size_t i = 0; i < op->operand_count; i++)
            claim_uses(claimant, &op->operands[i], op_operand(op, i), may_die);
    }
    if (claimant->explorer->cse)
        claim_likeness(claimant, op);
}

/* What a call is replaced by depends on every step in the function that it calls. */
static void claim_callee(Claimant *claimant, const Op *call)
{
    const Explorer *explorer = claimant->explorer;
    const Scope *callee = call_target(call);
    for (size_t i = 0; i < explorer->starts.count; i++)
        if (op_scope(explorer->starts.at[i].root) == callee)
            claim_op(claimant, explorer->starts.at[i].root);
}

bool group_claim_step(Explorer *explorer, uint32_t group)
{
    Claimant claimant = {explorer, group, false};
    const TrialStep *step = &VEC_LAST(explorer->trial.steps);
    const bool may_die = step->made.pattern->rule->traits & TRAIT_ERASES_DEAD;
    claim_op(&claimant, step->made.root);
    if (op_kind(step->made.root) == OP_CALL)
        claim_callee(&claimant, step->made.root);
    for (size_t i = 0; i < step->change.count; i++)
        claim_edit(&claimant, &step->change.edits[i], may_die);
    return !claimant.joined;
}

uint32_t group_of_op(Explorer *explorer, const Op *op)
{
    const MapEntry *entry = map_find(&explorer->claims, POINTER_KEY(op));
    return entry ? group_leader(explorer, (uint32_t)entry->number - 1) : NO_STATE;
}

void groups_create(Explorer *explorer)
{
    const Op *root = explorer->trial.module->root;
    const RewriteOptions *options = explorer->request->options;
    const Pattern *cse = pattern_find(options->context, SPAN("any.cse"), NULL);
    explorer->cse = options_enables(options, cse) ? cse : NULL;
    explorer->starts = find_matches(explorer, root, NO_STATE);
    explorer->groups = memory_zeroed(explorer->starts.count + 1, sizeof(Group));
    for (uint32_t i = 0; i < explorer->starts.count; i++) {
        const Candidate *start = &explorer->starts.at[i];
        const Op *function = op_scope(start->root)->function;
        explorer->groups[i] = (Group){.leader = i, .size = 1, .within = function ? function : root};
        map_entry(&explorer->start_numbers, match_key(start))->number = i + 1;
    }
    for (uint32_t i = 0; i < explorer->starts.count; i++) {
        if (trial_apply(&explorer->trial, explorer->starts.at[i], explorer->request->options))
            group_claim_step(explorer, i);
        trial_rewind(&explorer->trial, 0);
    }
}

void groups_free(Explorer *explorer)
{
    for (size_t i = 0; i < explorer->starts.count; i++)
        state_graph_free(&explorer->groups[i].graph);
    free(explorer->groups);
    VEC_FREE(explorer->starts);
    map_free(&explorer->start_numbers);
    map_free(&explorer->claims);
}
