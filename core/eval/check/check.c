/* The changed ops run on free inputs. An op that stays is taken in as context where the rewrite may
 * have looked through it: first where only one side reads its result, and then, before a difference
 * is believed, all the way up to the arguments and the unknown ops. */
#include "core/eval/check/check.h"

#include "core/eval/check/excerpt.h"
#include "core/eval/check/experiment.h"
#include "core/eval/kernels/semantics.h"

enum { MAX_FIRST_CONTEXT = 64, NEAR_LEVELS = 2, MAX_DEMAND_DEPTH = 10000 };

typedef struct Checker {
    const Change *change;
    Excerpt sides[SIDES];
    size_t deepened[SIDES]; /* how many of the reads have been given their producers */
} Checker;

static bool is_member(const Excerpt *excerpt, const Op *op)
{
    return map_find(&excerpt->members, POINTER_KEY(op)) != NULL;
}

/* Runs an op of the excerpt, once, after those that it reads from. */
static bool demand(Machine *machine, const Excerpt *excerpt, const Op *op, Map *done, int depth)
{
    if (!op || !is_member(excerpt, op) || map_find(done, POINTER_KEY(op)))
        return true;
    if (depth > MAX_DEMAND_DEPTH)
        return probe_stop(machine->probe, STOP_UNSUPPORTED, "it changes too long a chain of ops");
    map_entry(done, POINTER_KEY(op));
    ValueList reads = {0};
    op_outer_reads(op, &reads);
    bool ran = true;
    for (size_t i = 0; ran && i < reads.count; i++)
        ran = demand(machine, excerpt, reads.at[i]->op, done, depth + 1);
    VEC_FREE(reads);
    return ran && machine_run_op(machine, op);
}

/* What either side could write. */
static bool output_buffers(const Checker *checker, Machine *machine, Outputs *outputs)
{
    for (Side side = 0; side < SIDES; side++)
        for (size_t i = 0; i < checker->sides[side].reads.count; i++) {
            const Value *value = checker->sides[side].reads.at[i];
            if (value->type && value->type->kind == TYPE_MEMREF &&
                !is_member(&checker->sides[side], value->op) &&
                !outputs_add(outputs, machine, value))
                return false;
        }
    return true;
}

static bool run_side(void *context, Machine *machine, Outputs *outputs)
{
    const Checker *checker = context;
    const Excerpt *excerpt = &checker->sides[machine->side];
    if (machine->side == SIDE_BEFORE)
        change_undo(checker->change);
    Map done = {0};
    bool ran = true;
    for (size_t i = 0; ran && i < excerpt->ops.count; i++)
        if (!op_is_pure(excerpt->ops.at[i]))
            ran = demand(machine, excerpt, excerpt->ops.at[i], &done, 0);
    for (size_t i = 0; ran && i < excerpt->outputs.count; i++)
        ran = demand(machine, excerpt, excerpt->outputs.at[i]->op, &done, 0) &&
              outputs_add(outputs, machine, excerpt->outputs.at[i]);
    ran = ran && output_buffers(checker, machine, outputs);
    map_free(&done);
    if (machine->side == SIDE_BEFORE)
        change_redo(checker->change);
    return ran;
}

static bool calls_pure_function(const Op *op)
{
    const Scope *callee = op_is_call(op) ? call_target(op) : NULL;
    if (!callee || !callee->body || !block_first(callee->body->first))
        return false;
    FOR_EACH_OP (nested, callee->body->first)
        if (op_next(nested) && !op_is_pure(nested))
            return false;
    return true;
}

/* The producer of a value that is free so far, if it could run instead. */
static const Op *possible_context(const Checker *checker, const Value *value)
{
    const Op *op = value->op;
    if (!op || is_member(&checker->sides[SIDE_BEFORE], op) ||
        is_member(&checker->sides[SIDE_AFTER], op) || op->erased)
        return NULL;
    if (!op_is_known(op))
        return kernel_of(op).run && !op->region_count && op->result_count ? op : NULL;
    return !op_has(op, IS_CONTROL_FLOW) && (op_is_pure(op) || calls_pure_function(op)) ? op : NULL;
}

/* Both sides get the ops, and only a side that needs one runs it. */
static void add_context(Checker *checker, const OpList *ops)
{
    for (Side side = 0; side < SIDES; side++) {
        (side == SIDE_BEFORE ? change_undo : change_redo)(checker->change);
        for (size_t i = 0; i < ops->count; i++)
            excerpt_add(&checker->sides[side], ops->at[i]);
    }
}

/* A constant of one element, such as a shift or a loop bound, is as good as an attribute. */
static void add_first_context(Checker *checker)
{
    OpList found = {0};
    for (Side side = 0; side < SIDES; side++)
        for (size_t i = 0; i < checker->sides[side].reads.count; i++) {
            const Value *value = checker->sides[side].reads.at[i];
            const Op *op = possible_context(checker, value);
            const bool is_one_sided = !map_find(&checker->sides[!side].is_read, POINTER_KEY(value));
            const bool is_setting = op_is_data_constant(op) && type_element_count(value->type) == 1;
            if (op && found.count < MAX_FIRST_CONTEXT &&
                (is_setting || (is_one_sided && op_has(op, PLACES_DATA))))
                VEC_PUSH(found, op);
        }
    add_context(checker, &found);
    VEC_FREE(found);
}

/* False if there is nothing left to add. */
static bool deepen_context(Checker *checker, size_t levels)
{
    bool added = false;
    for (OpList found = {.count = 1}; found.count && levels-- > 0; free((void *)found.at)) {
        found = (OpList){0};
        for (Side side = 0; side < SIDES; side++)
            for (size_t *next = &checker->deepened[side]; *next < checker->sides[side].reads.count;
                 ++*next) {
                const Op *op = possible_context(checker, checker->sides[side].reads.at[*next]);
                if (op)
                    VEC_PUSH(found, op);
            }
        add_context(checker, &found);
        added |= found.count > 0;
    }
    return added;
}

static CheckResult decide(Checker *checker, CheckEffort effort, const Progress *progress)
{
    Catalog catalog = catalog_of_kernels();
    Experiment experiment = {run_side, checker, true, effort, progress, .catalog = &catalog};
    for (Side side = 0; side < SIDES; side++)
        for (size_t i = 0; i < checker->sides[side].reads.count; i++)
            experiment_note_type(&experiment, checker->sides[side].reads.at[i]->type);
    const CheckResult result = experiment_decide(&experiment);
    experiment_free(&experiment);
    catalog_free(&catalog);
    return result;
}

static bool is_idle(const Excerpt *excerpt)
{
    for (size_t i = 0; i < excerpt->ops.count; i++)
        if (!op_is_pure(excerpt->ops.at[i]))
            return false;
    return excerpt->outputs.count == 0;
}

/* Inputs that are free need not be independent in the module. */
static bool may_rest_on_free_inputs(const CheckResult *result)
{
    return result->answer == CHECK_DIFFERENT || result->is_unmodelled;
}

static CheckResult decide_in_context(Checker *checker, CheckEffort effort, const Progress *progress)
{
    add_first_context(checker);
    const CheckResult on_free_inputs = decide(checker, effort, progress);
    CheckResult result = on_free_inputs;
    if (may_rest_on_free_inputs(&result) && deepen_context(checker, NEAR_LEVELS))
        result = decide(checker, effort, progress);
    if (may_rest_on_free_inputs(&result) && deepen_context(checker, SIZE_MAX))
        result = decide(checker, effort, progress);
    if (on_free_inputs.answer == CHECK_DIFFERENT && result.answer == CHECK_NOT_CHECKED &&
        !result.interrupted)
        return check_result(CHECK_NOT_CHECKED, "differs on free inputs at %s",
                            on_free_inputs.detail);
    return result;
}

CheckResult check_change(const Change *change, CheckEffort effort, const Progress *progress)
{
    Checker checker = {.change = change};
    excerpts_find(change, checker.sides);
    change_undo(change);
    const bool was_idle = is_idle(&checker.sides[SIDE_BEFORE]);
    change_redo(change);
    const CheckResult result = was_idle && is_idle(&checker.sides[SIDE_AFTER])
                                   ? check_result(CHECK_EQUAL, "nothing reads the ops that changed")
                                   : decide_in_context(&checker, effort, progress);
    for (Side side = 0; side < SIDES; side++)
        excerpt_free(&checker.sides[side]);
    return result;
}

const char *check_answer_name(CheckAnswer answer)
{
    return answer == CHECK_EQUAL       ? "equal"
           : answer == CHECK_DIFFERENT ? "different"
                                       : "not checked";
}

void check_result_print(Buffer *out, const CheckResult *result)
{
    buffer_printf(out, "%s: ", check_answer_name(result->answer));
    buffer_add_inert(out, span_of(result->detail));
}
