#include "core/analysis/blockers.h"

#include "core/analysis/trial.h"
#include "core/ir/names.h"
#include "core/ops/transposing.h"
#include "core/ops/trips/trips.h"
#include "core/rewrite/choice.h"

enum { MOST_STEPS = 16, WIDE_WORK = 256 };

typedef struct Walk {
    Way way;
    RewriteOptions options;
    Trial trial;
    uint32_t first_new_id;
    VEC(Op *) moving; /* the transposes that it has become, in the order met */
    size_t crossed;   /* ops */
    ValueText place;  /* of the latest step, in the names of the user's module */
    bool is_at_place; /* or else beside it, at an op that the walk made */
    size_t work;      /* in edits and operands */
    Buffer text;
} Walk;

/* An op that the walk made has a name that the user's module does not. */
static void name_op(Walk *walk, const Op *op)
{
    if (op->result_count && op->results[0].name && op->id < walk->first_new_id)
        buffer_printf(&walk->text, "%s ", op_text(op).text);
    buffer_add(&walk->text, op_name(op));
}

/* The user that comes first in the text, among the newest few uses. */
static Op *first_user(const Op *transpose)
{
    Op *first = NULL;
    size_t seen = 0;
    for (const Use *use = transpose->results[0].uses; use && seen++ < MOST_STEPS; use = use->next)
        first = !first || use->user->position <= first->position ? use->user : first;
    return first;
}

static Op *neighbour_of(const Op *transpose, Way way)
{
    return way == WAY_UP ? op_operand(transpose, 0)->op : first_user(transpose);
}

static bool moves(const Pattern *pattern)
{
    return pattern->rule->traits & (TRAIT_SINKS | TRAIT_HOISTS);
}

static bool is_trusted(const Pattern *pattern)
{
    return !(pattern->rule->traits &
             (TRAIT_CHANGES_ROUNDING | TRAIT_DUPLICATES_CONSTANT | TRAIT_UNPROVEN));
}

static bool uses_result_of(const Op *user, const Op *op)
{
    for (size_t i = 0; !user->erased && i < user->operand_count; i++)
        if (op_operand(user, i)->op == op)
            return true;
    return false;
}

/* Keeps the step only if it parts the transpose from its neighbour. */
static bool try_step(Walk *walk, Candidate step, const Op *transpose, Way way)
{
    const Op *neighbour = neighbour_of(transpose, way);
    const Op *named = step.root->id < walk->first_new_id || !neighbour ? step.root : neighbour;
    if (!is_trusted(step.pattern) || !trial_apply(&walk->trial, step, &walk->options))
        return false;
    const Cost cost = VEC_LAST(walk->trial.steps).cost;
    walk->work += VEC_LAST(walk->trial.steps).change.count;
    const bool parted =
        transpose->erased || (way == WAY_DOWN && !uses_result_of(neighbour, transpose));
    const bool gains = cost.weight <= 0 && cost.transposes < !transpose->erased;
    if (parted && (moves(step.pattern) || gains)) {
        walk->is_at_place = step.root->id < walk->first_new_id;
        if (named->id < walk->first_new_id)
            walk->place = op_text(named);
        return true;
    }
    trial_rewind(&walk->trial, walk->trial.steps.count - 1);
    return false;
}

/* With `traits` of 0, a pattern that takes the transpose in; else one that moves it on. */
static bool try_patterns(Walk *walk, Op *transpose, Way way, unsigned traits)
{
    Op *root = way == WAY_UP ? transpose : first_user(transpose);
    const Patterns *patterns = root ? patterns_at(&walk->options, root) : NULL;
    for (size_t i = 0; patterns && i < patterns->count; i++) {
        const Pattern *pattern = patterns->at[i];
        if ((traits ? pattern->rule->traits & traits : !moves(pattern)) &&
            try_step(walk, (Candidate){pattern, root}, transpose, way))
            return true;
    }
    return false;
}

static bool try_inlining(Walk *walk, Op *call)
{
    const Patterns *patterns = patterns_at(&walk->options, call);
    for (size_t i = 0; op_is_named_call(call) && i < patterns->count; i++)
        if (is_trusted(patterns->at[i]) &&
            trial_apply(&walk->trial, (Candidate){patterns->at[i], call}, &walk->options))
            return true;
    return false;
}

/* Of the patterns that look at both ops, the reason of one that would move it, else of any. */
static bool find_refusal(Walk *walk, Op *root, const Op *neighbour, Buffer *reason)
{
    const unsigned wanted = walk->way == WAY_UP ? TRAIT_HOISTS : TRAIT_SINKS;
    const Patterns *patterns = patterns_at(&walk->options, root);
    for (int round = 0; round < 3; round++)
        for (size_t i = 0; i < patterns->count; i++) {
            const Rule *rule = patterns->at[i]->rule;
            const int rank = rule->traits & wanted    ? !(rule->traits & TRAIT_FORCES)
                             : moves(patterns->at[i]) ? -1
                                                      : 2;
            buffer_truncate(reason, 0);
            const bool sees_both =
                rank < 2 || root == neighbour ||
                (patterns->at[i]->through && patterns->at[i]->through == op_kind(neighbour));
            if (rank == round && sees_both && is_trusted(patterns->at[i]) &&
                pattern_match(patterns->at[i], root, &walk->options, reason) == VERDICT_DECLINED)
                return true;
        }
    return false;
}

static void explain_argument(Walk *walk, const Value *value)
{
    const Op *owner = value_block(value) ? value_block(value)->region->owner : NULL;
    const bool of_region = owner && owner != value_block(value)->region->scope->function;
    buffer_add_text(&walk->text, of_region ? "an argument of a region of " : "an argument");
    if (of_region)
        name_op(walk, owner);
}

static void explain_terminator(Walk *walk, const Op *terminator)
{
    const Op *owner = op_parent(terminator);
    const bool of_region = !terminator->is_outputs && owner != op_scope(terminator)->function;
    buffer_add_text(&walk->text, of_region ? "a result of a region of " : "a result");
    if (of_region)
        name_op(walk, owner);
}

static void explain_stop(Walk *walk, Op *transpose)
{
    Op *op = neighbour_of(transpose, walk->way);
    const bool up = walk->way == WAY_UP;
    if (!op && up) {
        explain_argument(walk, op_operand(transpose, 0));
        return;
    }
    if (!op) {
        buffer_add_text(&walk->text, "nothing uses it");
        return;
    }
    if (op->is_outputs || op_is_return(op) || span_ends_with(op_name(op), ".yield")) {
        explain_terminator(walk, op);
        return;
    }
    Buffer reason = {0};
    name_op(walk, op);
    if (op->fault) {
        buffer_printf(&walk->text, " does not verify: %s", op->fault);
    } else if (up && op_is_transpose(op) && op->def == transpose->def &&
               !value_only_user(op->results)) {
        buffer_add_text(&walk->text, " has other users, so composing the two gains nothing");
    } else if (find_refusal(walk, up && !op_is_named_call(op) ? transpose : op, op, &reason)) {
        const ValueText name = op_text(op);
        const size_t length = strlen(name.text);
        const bool repeats =
            span_starts_with(buffer_span(&reason), name.text) && reason.data[length] == ' ';
        buffer_printf(&walk->text, "%s%s", repeats ? "" : ": ",
                      buffer_text(&reason) + (repeats ? length : 0));
    } else {
        buffer_printf(&walk->text, " %s%s",
                      up ? "gives no transposed result" : "takes no transposed operand",
                      op->def ? "" : " (nothing describes it)");
    }
    buffer_free(&reason);
}

static bool has_gained(const Walk *walk)
{
    Cost cost = trial_cost(&walk->trial, 0);
    cost.ops = 0;
    return cost_compare(cost, (Cost){0}) < 0;
}

/* A crossing leaves transposes ahead of the op, which go on, and behind it, on its other operands
 * or for its other users. False, with the cause, if no pattern takes in one of the latter. */
static bool sort_new_transposes(Walk *walk, const Op *crossed)
{
    const Change change = VEC_LAST(walk->trial.steps).change;
    for (const Edit *edit = change.edits; edit < change.edits + change.count; edit++) {
        Op *made = edit->op;
        if (edit->kind != EDIT_INSERT || made->erased || !op_is_transpose(made))
            continue;
        const Value *source = op_operand(made, 0);
        const bool of_result =
            source->op && source->op->id >= change.op_ids_before && !op_is_transpose(source->op);
        if (of_result == (walk->way == WAY_DOWN)) {
            VEC_PUSH(walk->moving, made);
        } else if (!try_patterns(walk, made, of_result ? WAY_DOWN : WAY_UP, 0) &&
                   !has_gained(walk)) {
            name_op(walk, crossed);
            if (of_result)
                buffer_add_text(&walk->text, " has other users, which would need a transpose");
            else
                buffer_printf(&walk->text, " would need a transpose of %s",
                              value_text(source).text);
            return false;
        }
    }
    return true;
}

/* One step for one of the moving transposes. False, with the cause, if it is stopped. */
static bool advance(Walk *walk, Op *transpose)
{
    const Way way = walk->way;
    Op *neighbour = neighbour_of(transpose, way);
    walk->work += neighbour ? neighbour->operand_count : 0;
    if (try_patterns(walk, transpose, way, 0) || (neighbour && try_inlining(walk, neighbour)))
        return true;
    if (walk->crossed)
        buffer_printf(&walk->text, "past %zu op%s, ", walk->crossed, walk->crossed > 1 ? "s" : "");
    if (!neighbour ||
        !try_patterns(walk, transpose, way, way == WAY_UP ? TRAIT_HOISTS : TRAIT_SINKS)) {
        explain_stop(walk, transpose);
        return false;
    }
    if (!sort_new_transposes(walk, neighbour))
        return false;
    walk->crossed++;
    buffer_truncate(&walk->text, 0);
    return true;
}

static void explain_gain(Walk *walk)
{
    const size_t steps = walk->trial.steps.count;
    buffer_printf(&walk->text, "nothing: %s %s %s %s",
                  VEC_LAST(walk->trial.steps).made.pattern->name, walk->is_at_place ? "at" : "near",
                  walk->place.text,
                  trial_cost(&walk->trial, 0).transposes < 0 ? "removes it" : "makes it smaller");
    if (steps > 1) {
        buffer_add_text(&walk->text, ", after ");
        buffer_add_count(&walk->text, (int64_t)steps - 1, "step");
    }
}

/* Whether it ends in a gain. */
static bool follow(Walk *walk)
{
    for (size_t next = 0; !has_gained(walk);) {
        if (next == walk->moving.count || walk->trial.steps.count >= MOST_STEPS) {
            buffer_add_text(&walk->text, "no gain within ");
            buffer_add_count(&walk->text, (int64_t)walk->trial.steps.count, "step");
            return false;
        }
        if (walk->moving.at[next]->erased) {
            next++;
        } else if (!advance(walk, walk->moving.at[next])) {
            return false;
        }
    }
    explain_gain(walk);
    return true;
}

static bool explain_immovable(Walk *walk, const Op *op)
{
    Perm perm;
    size_t operand = 0;
    if (op->fault)
        buffer_printf(&walk->text, "it does not verify: %s", op->fault);
    else if (!op_is_transpose(op))
        buffer_printf(&walk->text, "no pattern moves a %.*s", SPAN_ARG(op_name(op)));
    else if (!op->result_count)
        buffer_add_text(&walk->text, "it writes to a buffer");
    else if (!transposing_read(op, &perm, &operand))
        buffer_add_text(&walk->text, "its permutation is not constant");
    return walk->text.length > 0;
}

static Blocker walk_one_way(Op *transpose, Way way, const RewriteOptions *options, Arena *arena,
                            size_t *work)
{
    Module *module = op_scope(transpose)->module;
    Walk walk = {way,
                 *options,
                 {.module = module},
                 .first_new_id = module->op_ids,
                 .place = op_text(transpose)};
    VEC_PUSH(walk.moving, transpose);
    Blocker blocker = {.is_open = !explain_immovable(&walk, transpose) && follow(&walk)};
    blocker.text = arena_span(arena, buffer_span(&walk.text)).data;
    if (blocker.is_open && walk.trial.steps.count == 1)
        blocker.step = walk.trial.steps.at[0].made;
    *work = walk.work;
    trial_free(&walk.trial);
    VEC_FREE(walk.moving);
    buffer_free(&walk.text);
    return blocker;
}

/* The source or the only user, which transposes of one permutation may have in common. */
static const void *meeting_point(const Op *transpose, Way way)
{
    if (!op_is_transpose(transpose) || !transpose->result_count)
        return NULL;
    return way == WAY_UP ? (const void *)op_operand(transpose, 0)
                         : value_only_user(transpose->results);
}

Blockers blockers_find(Op *transpose, const RewriteOptions *options, Map *shared, Arena *arena)
{
    RewriteOptions every = *options;
    options_use(&every, &options->context->patterns);
    Blockers blockers;
    Perm perm;
    size_t operand = 0;
    const bool is_identity =
        transposing_read(transpose, &perm, &operand) && perm_is_identity(&perm);
    for (Way way = 0; way < WAYS; way++) {
        const void *point = shared ? meeting_point(transpose, way) : NULL;
        const Blocker *known = point ? map_get(shared, POINTER_KEY(point)) : NULL;
        size_t work = 0;
        blockers.ways[way] =
            known ? *known
                  : walk_one_way(transpose, is_identity ? WAY_UP : way, &every, arena, &work);
        if (point && work > WIDE_WORK)
            map_entry(shared, POINTER_KEY(point))->pointer =
                arena_copy(arena, &blockers.ways[way], sizeof(Blocker));
    }
    return blockers;
}
