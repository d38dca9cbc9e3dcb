/* Finds catalogue steps that turn one version of a body into another. The search always takes the
 * step that leaves the fewest ops unlike the target's, and allows a few that bring it no nearer. */
#include "core/analysis/compare/pair.h"
#include "core/analysis/trial.h"
#include "core/base/hash.h"

enum { MOST_DETOURS = 3, MOST_STEPS = 500, COST_OF_A_TRY = 20, COST_OF_A_NEW_OP = 8 };

typedef struct Search {
    const Block *body;
    Map wanted; /* how often the target has each hash */
    Map identities;
    size_t wanted_count;
    uint64_t wanted_state;
    Trial trial;
    RewriteOptions options;
    Map visited; /* state to 1 + the detours that were left there */
    int64_t *budget;
    const Progress *progress;
} Search;

typedef struct Standing {
    size_t distance; /* 0 at the target */
    uint64_t state;
} Standing;

typedef struct Move {
    Candidate step;
    Standing standing;
    size_t order;
} Move;

typedef VEC(Move) Moves;

/* Compilers merge and drop constants on their own, so those count only through their users. */
static bool counts(const Op *op)
{
    return !op_is_literal(op) && !(op_has(op, PLACES_DATA) && op->operand_count == 0);
}

/* Returns the number of hashes added. */
static size_t tally(const Fingerprints *prints, Map *hashes, uint64_t *state)
{
    size_t count = 0;
    for (size_t i = 0; i < prints->ops.count; i++) {
        const Fingerprint *print = &prints->ops.at[i];
        if (!counts(print->op))
            continue;
        map_entry(hashes, print->own)->number++;
        map_entry(hashes, hash_mix(print->near, 1))->number++;
        *state += print->deep;
        count += 2;
    }
    return count;
}

static Standing measure(Search *search)
{
    Fingerprints prints = fingerprints_of(search->body, &search->identities);
    Map hashes = {0};
    Standing standing = {0};
    standing.distance = tally(&prints, &hashes, &standing.state) + search->wanted_count;
    for (size_t i = 0; i < hashes.capacity; i++) {
        const MapEntry *own = &hashes.entries[i];
        const MapEntry *wanted = own->used ? map_find(&search->wanted, own->key) : NULL;
        if (wanted)
            standing.distance -= 2 * (own->number < wanted->number ? own->number : wanted->number);
    }
    standing.distance += standing.state != search->wanted_state;
    *search->budget -= COST_OF_A_TRY;
    for (size_t i = 0; i < prints.ops.count; i++)
        *search->budget -= prints.ops.at[i].op->is_new ? COST_OF_A_NEW_OP : 1;
    fingerprints_free(&prints);
    map_free(&hashes);
    return standing;
}

static bool may_go_on(Search *search)
{
    if (!progress_continues(search->progress, "looking for steps", 0, 0))
        *search->budget = 0;
    return *search->budget > 0;
}

static int compare_moves(const void *a, const void *b)
{
    const Move *x = a, *y = b;
    if (x->standing.distance != y->standing.distance)
        return x->standing.distance < y->standing.distance ? -1 : 1;
    return x->order < y->order ? -1 : 1;
}

/* The ops at or next to which the target is different. */
static Candidates find_candidates(Search *search)
{
    Candidates candidates = {0};
    Fingerprints prints = fingerprints_of(search->body, &search->identities);
    for (size_t i = 0; i < prints.ops.count; i++) {
        Op *root = (Op *)prints.ops.at[i].op;
        const bool is_settled = map_find(&search->wanted, hash_mix(prints.ops.at[i].near, 1));
        const Patterns *patterns = &search->options.context->patterns;
        for (size_t k = 0; k < patterns->count; k++) {
            const Pattern *pattern = patterns->at[k];
            if (options_enables(&search->options, pattern) &&
                !(pattern->rule->traits & TRAIT_FORCES) &&
                (!is_settled || pattern->dialect == DIALECT_COMMON) &&
                pattern_match(pattern, root, &search->options, NULL) == VERDICT_MATCHED)
                VEC_PUSH(candidates, (Candidate){pattern, root});
        }
    }
    *search->budget -= (int64_t)prints.ops.count;
    fingerprints_free(&prints);
    return candidates;
}

/* Best first. In a hurry, the first step that gains ground will do. */
static Moves find_moves(Search *search, size_t distance, bool hurries)
{
    Candidates candidates = find_candidates(search);
    Moves moves = {0};
    const size_t made = search->trial.steps.count;
    for (size_t i = 0; i < candidates.count && may_go_on(search); i++) {
        if (!trial_apply(&search->trial, candidates.at[i], &search->options))
            continue;
        VEC_PUSH(moves, (Move){candidates.at[i], measure(search), i});
        trial_rewind(&search->trial, made);
        if (hurries && VEC_LAST(moves).standing.distance < distance)
            break;
    }
    if (moves.count)
        qsort(moves.at, moves.count, sizeof *moves.at, compare_moves);
    VEC_FREE(candidates);
    return moves;
}

static bool advance(Search *search, Standing here, int detours)
{
    enum { FAR_AWAY = 60 };
    if (here.distance == 0)
        return true;
    const size_t made = search->trial.steps.count;
    MapEntry *visit = map_entry(&search->visited, here.state);
    if (visit->number > (uint64_t)detours || made == MOST_STEPS)
        return false;
    visit->number = detours + 1;
    Moves moves = find_moves(search, here.distance, here.distance > FAR_AWAY);
    bool arrived = false;
    for (size_t i = 0; !arrived && i < moves.count && may_go_on(search); i++) {
        const int left = detours - (moves.at[i].standing.distance >= here.distance);
        if (left < 0 || !trial_apply(&search->trial, moves.at[i].step, &search->options))
            break;
        arrived = advance(search, moves.at[i].standing, left);
        if (!arrived)
            trial_rewind(&search->trial, made);
    }
    VEC_FREE(moves);
    return arrived;
}

/* A pass that is one of the sets is found by running that set, however many steps it takes. */
static bool follow_driver(Search *search, const char *set, Order order)
{
    RewriteOptions options = rewrite_options_default(search->options.context);
    const Patterns *enabled = &search->options.choice->ordered;
    Patterns chosen = {0};
    for (size_t i = 0; i < enabled->count; i++)
        if (pattern_is_listed(enabled->at[i], span_of(set)))
            VEC_PUSH(chosen, enabled->at[i]);
    options_use(&options, &chosen);
    VEC_FREE(chosen);
    if (search->options.fold_limit < options.fold_limit)
        options.fold_limit = search->options.fold_limit;
    options.order = order;
    trial_run(&search->trial, &options, &(RunHooks){.progress = search->progress});
    *search->budget -= search->trial.module->op_ids / 4 + (int64_t)search->trial.steps.count;
    if (measure(search).distance == 0)
        return true;
    trial_rewind(&search->trial, 0);
    return false;
}

static bool follow_any_driver(Search *search)
{
    static const char *const sets[] = {"canonicalize", "default", "contract", "sink", "hoist"};
    for (size_t i = 0; i < 2 * COUNT_OF(sets) && may_go_on(search); i++)
        if (follow_driver(search, sets[i / 2], i % 2 ? ORDER_BOTTOM_UP : ORDER_TOP_DOWN))
            return true;
    return false;
}

/* A driver works on all functions. */
static Plan plan_in_body(const Search *search)
{
    Plan plan = trial_plan(&search->trial, 0);
    size_t kept = 0;
    for (size_t i = 0; i < search->trial.steps.count; i++)
        if (op_scope(search->trial.steps.at[i].made.root) == search->body->region->scope)
            plan.at[kept++] = plan.at[i];
        else
            free(plan.at[i].address);
    plan.count = kept;
    return plan;
}

RouteEnd pair_find_route(const Pair *pair, const RewriteOptions *options, int64_t *budget,
                         const Progress *progress, Plan *plan)
{
    const Block *body = pair->bodies[SIDE_BEFORE];
    Search search = {body, .trial.module = body->region->scope->module, .options = *options,
                     .progress = progress};
    search.budget = budget;
    Fingerprints target = fingerprints_of(pair->bodies[SIDE_AFTER], NULL);
    search.wanted_count = tally(&target, &search.wanted, &search.wanted_state);
    fingerprints_free(&target);
    const Standing start = measure(&search);
    bool arrived = start.distance == 0 || follow_any_driver(&search);
    for (int detours = 0; !arrived && detours <= MOST_DETOURS && may_go_on(&search); detours++)
        arrived = advance(&search, start, detours);
    *plan = plan_in_body(&search);
    trial_free(&search.trial);
    map_free(&search.wanted);
    map_free(&search.visited);
    map_free(&search.identities);
    return start.distance == 0 ? ROUTE_SAME : arrived ? ROUTE_FOUND : ROUTE_NOT_FOUND;
}
