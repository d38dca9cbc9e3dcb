#include "core/rewrite/driver/driver.h"

#include "core/ops/trips/trips.h"
#include "core/rewrite/attempt.h"
#include "core/rewrite/driver/reach.h"
#include "core/rewrite/driver/repeats.h"
#include "core/rewrite/driver/worklist.h"

enum { BASE_BUDGET = 10000, BUDGET_PER_OP = 50 };

typedef struct DriverStep {
    Candidate made;
    Change change;
    WorklistMark worklist; /* with the step's root on top */
    bool changed_since_seeding;
} DriverStep;

struct Driver {
    Module *module;
    RewriteOptions options;
    Worklist worklist;
    bool changed_since_seeding;
    Match found; /* by driver_next */
    VEC(DriverStep) steps;
    Repeats repeats;
    size_t budget;
    size_t ops_tried;
};

static inline void push(Driver *driver, Op *op)
{
    if (op_is_known(op) && !op->erased && patterns_of_def(&driver->options, op->def)->rooted.count)
        worklist_push(&driver->worklist, op);
}

/* Whether a walk that goes on to `next` is done with `owner`. */
static bool ends_walk_of(const Op *owner, const Op *next)
{
    return !next || !op_is_within(next, owner);
}

/* Returns how many ops there are. Bottom-up, an op follows the ops in its regions. */
static size_t seed(Driver *driver)
{
    const Op *root = driver->module->root;
    const WorklistMark mark = worklist_mark(&driver->worklist);
    const bool top_down = driver->options.order == ORDER_TOP_DOWN;
    size_t count = 0;
    for (Op *op = op_walk_next(root, root), *next; op; op = next, count++) {
        next = op_walk_next(op, root);
        if (top_down)
            push(driver, op);
        for (Op *done = op; !top_down && done != root && ends_walk_of(done, next);
             done = op_parent(done))
            push(driver, done);
    }
    if (top_down)
        worklist_reverse(&driver->worklist, mark);
    driver->changed_since_seeding = false;
    return count;
}

Driver *driver_create(Module *module, const RewriteOptions *options)
{
    Driver *driver = memory_zeroed(1, sizeof *driver);
    driver->module = module;
    driver->options = *options;
    const size_t op_count = seed(driver);
    driver->budget = BASE_BUDGET + BUDGET_PER_OP * op_count;
    repeats_start(&driver->repeats, module, op_count);
    return driver;
}

void driver_free(Driver *driver)
{
    if (!driver)
        return;
    worklist_free(&driver->worklist);
    repeats_free(&driver->repeats);
    VEC_FREE(driver->steps);
    free(driver);
}

void driver_keep_no_history(Driver *driver)
{
    driver->worklist.forgets = true;
}

static bool find_match(Driver *driver, Op *op)
{
    op_prefetch_ahead(op);
    op_prefetch_text_ahead(op);
    module_release_source(driver->module, ++driver->ops_tried);
    if (op->erased)
        return false;
    Match *match = &driver->found;
    match->options = &driver->options;
    match->root = op;
    match->reason = NULL;
    const Patterns *patterns = patterns_at(&driver->options, op);
    for (size_t i = 0; i < patterns->count; i++) {
        match->pattern = patterns->at[i];
        if (match_attempt(match) == VERDICT_MATCHED)
            return true;
    }
    return false;
}

bool driver_next(Driver *driver, Candidate *next)
{
    for (;;) {
        Op *op = worklist_top(&driver->worklist);
        if (!op && !driver->changed_since_seeding)
            return false;
        if (!op) {
            seed(driver);
        } else if (!find_match(driver, op)) {
            worklist_pop(&driver->worklist);
        } else {
            *next = (Candidate){driver->found.pattern, op};
            return true;
        }
    }
}

static void push_with_ancestors(Driver *driver, Op *op)
{
    for (; op && op->block && op != op_scope(op)->function; op = op_parent(op))
        push(driver, op);
}

static bool has_several_users(const Value *value)
{
    return value->uses && !value_only_user(value);
}

static void push_root(void *driver, Op *root)
{
    push(driver, root);
}

/* A deep pattern can see the op from further off than the users that MLIR's driver queues. */
static void push_changed(Driver *driver, Op *op)
{
    push_with_ancestors(driver, op);
    visit_deep_roots(&driver->options, op, push_root, driver);
}

static void push_affected(Driver *driver, const Change *change)
{
    for (const Edit *edit = change->edits; edit < change->edits + change->count; edit++) {
        if (edit->kind == EDIT_INSERT || edit->kind == EDIT_REBIND)
            push_changed(driver, edit->op);
        for (size_t i = 0; edit->kind == EDIT_ERASE && i < edit->op->operand_count; i++)
            if (!has_several_users(op_operand(edit->op, i)))
                push_changed(driver, op_operand(edit->op, i)->op);
    }
}

/* Steps stay for as long as they may turn out to be part of a cycle. When they go, so can the
 * transposes that the last one erased, since no index of the module holds on to those. */
static void forget_steps(Driver *driver)
{
    Change *last = &VEC_LAST(driver->steps).change;
    if (repeats_forget(&driver->repeats)) {
        for (const Edit *edit = last->edits; edit < last->edits + last->count; edit++)
            if (edit->kind == EDIT_ERASE && op_is_transpose(edit->op) && !edit->op->region_count &&
                !worklist_holds(&driver->worklist, edit->op))
                op_recycle(edit->op);
        driver->steps.count = 0;
    }
    change_forget(driver->module, last);
}

bool driver_apply(Driver *driver, const Candidate *next, Change *change, Buffer *error)
{
    const DriverStep step = {*next, .worklist = worklist_mark(&driver->worklist),
                             .changed_since_seeding = driver->changed_since_seeding};
    if (driver->worklist.forgets && driver->steps.count)
        forget_steps(driver);
    driver->found.reason = error;
    if (!match_apply(&driver->found, change))
        return false;
    VEC_PUSH(driver->steps, step);
    VEC_LAST(driver->steps).change = *change;
    worklist_pop(&driver->worklist);
    /* A function that loses a call may be inlined in turn. Left to the next pass over the module,
     * a chain of calls would take a pass for each link. */
    if (op_is_call(next->root))
        visit_calls_of(op_scope(next->root), push_root, driver);
    push_affected(driver, change);
    driver->changed_since_seeding = true;
    repeats_record(&driver->repeats, driver->module, change);
    return true;
}

size_t driver_cycle_length(Driver *driver)
{
    return repeats_cycle_length(&driver->repeats);
}

size_t driver_step_count(const Driver *driver)
{
    return driver->steps.count;
}

const Pattern *driver_step_pattern(const Driver *driver, size_t index)
{
    return driver->steps.at[index].made.pattern;
}

const Change *driver_step_change(const Driver *driver, size_t index)
{
    return &driver->steps.at[index].change;
}

void driver_rewind(Driver *driver, size_t steps)
{
    if (steps >= driver->steps.count)
        return;
    worklist_rewind(&driver->worklist, driver->steps.at[steps].worklist);
    driver->changed_since_seeding = driver->steps.at[steps].changed_since_seeding;
    repeats_rewind(&driver->repeats, steps);
    driver->steps.count = steps;
}

void driver_discard_steps(Driver *driver)
{
    for (size_t i = driver->steps.count; i-- > 0;)
        change_discard(driver->module, &driver->steps.at[i].change);
    driver_rewind(driver, 0);
}

size_t driver_worklist(const Driver *driver, Op **ops, size_t room)
{
    return worklist_list(&driver->worklist, ops, room);
}

size_t driver_budget(const Driver *driver)
{
    return driver->budget;
}

Op *driver_step_root(const Driver *driver, size_t index)
{
    return driver->steps.at[index].made.root;
}
