/* Which matches can affect one another. */
#include "core/analysis/explore/explorer.h"
#include "core/analysis/explore/spelling_constants.h"
#include "core/base/hash.h"
#include "core/ops/fields/fields.h"
#include "core/rewrite/driver/reach.h"
#include "core/rewrite/driver/state_hash.h"

/* any.cse merges all equal ops in one step, whichever of them it starts at. */
static uint64_t match_key(const Explorer *explorer, const Candidate *match)
{
    const Op *root = match->root;
    if (match->pattern != explorer->cse)
        return hash_mix(root->id, match->pattern->index);
    const Value *source = root->operand_count ? op_operand(root, 0) : NULL;
    return hash_mix(hash_mix(op_own_hash(root), POINTER_KEY(root->block)), POINTER_KEY(source));
}

static bool matches(const Explorer *explorer, const Candidate *match)
{
    return pattern_match(match->pattern, match->root, explorer->request->options, NULL) ==
           VERDICT_MATCHED;
}

typedef struct Finder {
    Explorer *explorer;
    uint32_t group; /* NO_STATE for every match */
    Candidates found;
    Map merges; /* the keys of the matches of any.cse so far */
} Finder;

static void find_matches_at(Finder *finder, Op *op)
{
    Explorer *explorer = finder->explorer;
    const Patterns *patterns = patterns_at(explorer->request->options, op);
    for (size_t i = 0; i < patterns->count; i++) {
        const Candidate match = {patterns->at[i], op};
        const bool merges = match.pattern == explorer->cse;
        if ((merges && op_is_spelling_constant(op)) || !matches(explorer, &match))
            continue;
        const uint64_t key = match_key(explorer, &match);
        const MapEntry *start = map_find(&explorer->start_numbers, key);
        if ((!merges || !map_entry(&finder->merges, key)->number++) &&
            (!start || group_leader(explorer, (uint32_t)start->number - 1) == finder->group))
            VEC_PUSH(finder->found, match);
    }
}

/* A pattern may look into the regions of its root, or of its root's producer. */
static void find_matches_around(Finder *finder, const Window *window)
{
    OpSet outer = {0};
    for (Op *op = window->block->region->owner; op != window->within && op->block;
         op = op_parent(op)) {
        op_set_add(&outer, op);
        for (size_t i = 0; i < op->result_count; i++)
            FOR_EACH_USE (use, &op->results[i])
                op_set_add(&outer, use->user);
    }
    for (size_t i = 0; i < outer.ops.count; i++)
        find_matches_at(finder, outer.ops.at[i]);
    op_set_free(&outer);
}

Candidates group_matches(Explorer *explorer, uint32_t group)
{
    Window *window = &explorer->groups[group].window;
    Finder finder = {.explorer = explorer, .group = group};
    if (window->block)
        find_matches_around(&finder, window);
    window_list(window, &explorer->trial);
    for (size_t i = 0; i < window->ops.count; i++)
        find_matches_at(&finder, window->ops.at[i]);
    map_free(&finder.merges);
    return finder.found;
}

uint64_t group_state_hash(Explorer *explorer, uint32_t group, EqualConstants constants)
{
    Window *window = &explorer->groups[group].window;
    window_list(window, &explorer->trial);
    return state_hash_of_part(explorer->trial.module, window->ops.at, window->ops.count, constants);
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
    const uint32_t after_leader = leader->next_start;
    leader->next_start = other->next_start;
    other->next_start = after_leader;
    leader->searched = false;
    if (leader->within != other->within)
        leader->within = explorer->trial.module->root;
}

typedef struct Claimant {
    Explorer *explorer;
    uint32_t group;
    bool joined;
    Map seen; /* a value may be in every edit of a step, and have as many users */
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
    return op_is_known(op) && patterns_of_def(explorer->request->options, op->def)->is_watched;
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
    if (!value->op || use_spells_attribute(changed) ||
        !(may_die || is_watched(claimant->explorer, value->op)) ||
        map_entry(&claimant->seen, POINTER_KEY(value))->number++)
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
    if (op_is_transpose(op) && transpose_permutation(op, &perm)) {
        const Value *source = op_operand(op, 0);
        if (!source->op || is_original(explorer, source->op))
            claim(claimant, hash_span((Span){(const char *)perm.axis, (size_t)perm.rank},
                                      POINTER_KEY(source)));
    } else if (op_is_data_constant(op) && op->results[0].uses && !op_is_spelling_constant(op)) {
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
        if (!op_is_literal(op))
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
    const MapEntry *last = map_find(&explorer->last_starts, POINTER_KEY(call_target(call)));
    for (uint32_t i = last ? (uint32_t)last->number : 0; i;
         i = explorer->groups[i - 1].earlier_in_scope)
        claim_op(claimant, explorer->starts.at[i - 1].root);
}

bool group_claim_step(Explorer *explorer, uint32_t group)
{
    Claimant claimant = {.explorer = explorer, .group = group};
    const TrialStep *step = &VEC_LAST(explorer->trial.steps);
    const bool may_die = step->made.pattern->rule->traits & TRAIT_ERASES_DEAD;
    claim_op(&claimant, step->made.root);
    if (op_is_call(step->made.root))
        claim_callee(&claimant, step->made.root);
    for (size_t i = 0; i < step->change.count; i++)
        claim_edit(&claimant, &step->change.edits[i], may_die);
    map_free(&claimant.seen);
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
    Finder finder = {.explorer = explorer, .group = NO_STATE};
    FOR_EACH_OP_UNDER (op, root)
        if (explorer_goes_on(explorer))
            find_matches_at(&finder, op);
    map_free(&finder.merges);
    explorer->starts = finder.found;
    explorer->groups = memory_zeroed(explorer->starts.count + 1, sizeof(Group));
    for (uint32_t i = 0; i < explorer->starts.count; i++) {
        const Candidate *start = &explorer->starts.at[i];
        const Op *function = op_scope(start->root)->function;
        MapEntry *last = map_entry(&explorer->last_starts, POINTER_KEY(op_scope(start->root)));
        explorer->groups[i] = (Group){.leader = i,
                                      .size = 1,
                                      .next_start = i,
                                      .earlier_in_scope = (uint32_t)last->number,
                                      .within = function ? function : root};
        last->number = i + 1;
        map_entry(&explorer->start_numbers, match_key(explorer, start))->number = i + 1;
    }
    for (uint32_t i = 0; i < explorer->starts.count && explorer_goes_on(explorer); i++) {
        if (trial_apply(&explorer->trial, explorer->starts.at[i], explorer->request->options))
            group_claim_step(explorer, i);
        trial_rewind(&explorer->trial, 0);
    }
}

void groups_free(Explorer *explorer)
{
    for (size_t i = 0; i < explorer->starts.count; i++) {
        state_graph_free(&explorer->groups[i].graph);
        window_free(&explorer->groups[i].window);
    }
    map_free(&explorer->last_starts);
    map_free(&explorer->sizes);
    free(explorer->groups);
    VEC_FREE(explorer->starts);
    map_free(&explorer->start_numbers);
    map_free(&explorer->claims);
}
