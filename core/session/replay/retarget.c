#include "core/session/replay/retarget.h"

#include "core/ir/address.h"
#include "core/text/location.h"

enum { MOST_NAMED_RIVALS = 6 };

static void find_live(Retarget *retarget, const Op *op, OpList *found)
{
    Op *made = map_get(&retarget->made, POINTER_KEY(op));
    Counterparts *counterparts =
        map_get(&retarget->counterparts, POINTER_KEY(op_scope(op)->module));
    if (made)
        VEC_PUSH(*found, made);
    else if (counterparts)
        counterparts_find(counterparts, op, found);
    size_t live = 0;
    for (size_t i = 0; i < found->count; i++)
        if (!found->at[i]->erased)
            found->at[live++] = found->at[i];
    found->count = live;
}

static void describe_op(Buffer *out, Span address, const Op *op)
{
    buffer_printf(out, "%.*s, the recorded %.*s", SPAN_ARG(address), SPAN_ARG(op_name(op)));
    Buffer location = {0};
    if (location_print_short(&location, op))
        buffer_printf(out, " from %s", buffer_text(&location));
    buffer_free(&location);
}

static void explain(Buffer *error, Span address, const Op *op, const OpList *rivals)
{
    describe_op(error, address, op);
    buffer_add_text(error, rivals->count ? ", is ambiguous in this input: it may be "
                                         : ", has no counterpart in this input");
    for (size_t i = 0; i < rivals->count && i < MOST_NAMED_RIVALS; i++) {
        buffer_add_text(error, i ? " or " : "");
        address_print(error, rivals->at[i]);
    }
    if (rivals->count > MOST_NAMED_RIVALS)
        buffer_printf(error, " or %zu more", rivals->count - MOST_NAMED_RIVALS);
}

/* After a renumbering the old name is some other op's, so it counts only where structure is silent.
 */
static bool name_fits(const Op *named, const Op *op, const OpList *rivals)
{
    for (size_t i = 0; i < rivals->count; i++)
        if (rivals->at[i] == named)
            return true;
    return named && !rivals->count && span_equal(op_name(named), op_name(op));
}

static bool map_address(void *context, Span address, Buffer *out)
{
    Retarget *retarget = context;
    const bool is_known = !retarget->is_lost && session_is_open(retarget->recorded);
    const Op *op =
        is_known ? address_find(session_module(retarget->recorded), address, NULL, NULL) : NULL;
    const Op *named =
        op ? address_find(session_module(retarget->actual), address, NULL, NULL) : NULL;
    OpList found = {0};
    if (op)
        find_live(retarget, op, &found);
    const bool keeps_name = !op || name_fits(named, op, &found);
    const bool mapped = keeps_name || found.count == 1;
    if (keeps_name)
        buffer_add(out, address);
    else if (mapped)
        address_print(out, found.at[0]);
    else
        explain(retarget->error, address, op, &found);
    retarget->renamed += mapped && !keeps_name;
    VEC_FREE(found);
    return mapped;
}

bool retarget_line(Retarget *retarget, Span line, Buffer *out, Buffer *error)
{
    retarget->error = error;
    retarget->actual_steps = retarget->actual->history.steps.count;
    retarget->actual_version = retarget->actual->version;
    return command_map_addresses(out, line, map_address, retarget);
}

static Op *next_inserted(const Change *change, size_t *at)
{
    for (; *at < change->count; ++*at)
        if (change->edits[*at].kind == EDIT_INSERT)
            return change->edits[(*at)++].op;
    return NULL;
}

/* One pattern makes its new ops in one order. */
static void pair_new_ops(Retarget *retarget, const Step *recorded, const Step *actual)
{
    size_t i = 0, k = 0;
    for (Op *a, *b;
         (a = next_inserted(&recorded->change, &i)) && (b = next_inserted(&actual->change, &k));)
        if (span_equal(op_name(a), op_name(b)))
            map_entry(&retarget->made, POINTER_KEY(a))->pointer = b;
}

static void forget_modules(Retarget *retarget)
{
    for (size_t i = 0; i < retarget->counterparts.capacity; i++)
        if (retarget->counterparts.entries[i].used)
            counterparts_free(retarget->counterparts.entries[i].pointer);
    map_free(&retarget->counterparts);
    map_free(&retarget->made);
    retarget->counterparts = retarget->made = (Map){0};
}

static void pair_steps(Retarget *retarget, size_t first_recorded)
{
    const History *recorded = &retarget->recorded->history, *actual = &retarget->actual->history;
    /* A search that takes another number of steps may take them anywhere. */
    const size_t count = recorded->steps.count - first_recorded;
    for (size_t i = 0; i < count && actual->steps.count == retarget->actual_steps + count; i++) {
        const Step *a = recorded->steps.at[first_recorded + i];
        const Step *b = actual->steps.at[retarget->actual_steps + i];
        if (!a->owns_module && !b->owns_module && strcmp(a->pattern, b->pattern) == 0)
            pair_new_ops(retarget, a, b);
    }
    const Step *a = recorded->current, *b = actual->current;
    if (a && b && a->owns_module && b->owns_module &&
        !map_find(&retarget->counterparts, POINTER_KEY(a->module)))
        map_entry(&retarget->counterparts, POINTER_KEY(a->module))->pointer =
            counterparts_create(a->module, b->module);
}

void retarget_follow(Retarget *retarget, const CommandLine *line)
{
    Session *recorded = retarget->recorded;
    const Command *command = command_find(line->text, &(Span){0});
    const bool reads = command && span_is_any(span_of(command->name), "load|rules");
    const bool matters =
        reads || retarget->actual->version != retarget->actual_version ||
        (command && (command->topic == TOPIC_CHOOSE || command->topic == TOPIC_MOVE));
    if (retarget->is_lost || !matters)
        return;
    const uint64_t openings = recorded->openings;
    size_t first_step = recorded->history.steps.count;
    Buffer ignored = {0};
    recorded->sealed = !reads;
    recorded->check_steps = false;
    retarget->is_lost =
        command_probe(recorded, line, &(Output){.out = &ignored, .err = &ignored}) != STATUS_OK;
    buffer_free(&ignored);
    if (recorded->openings != openings) {
        forget_modules(retarget);
        first_step = recorded->history.steps.count;
    }
    if (!retarget->is_lost)
        pair_steps(retarget, first_step);
}

void retarget_free(Retarget *retarget)
{
    forget_modules(retarget);
    session_free(retarget->recorded);
}
