/* Runs two versions of a function on the same arguments. */
#include "core/analysis/compare/pair.h"
#include "core/ir/names.h"

static bool is_buffer(const Value *value)
{
    return value->type && value->type->kind == TYPE_MEMREF;
}

/* A fragment gives its unused results, in no particular order: they pair up by name if they can. */
static size_t matching_result(const Op *before, const Op *after, size_t index)
{
    size_t found = index;
    for (size_t i = 0; after->is_outputs && i < before->operand_count; i++) {
        size_t k = 0;
        while (k < after->operand_count && strcmp(value_text(op_operand(before, i)).text,
                                                  value_text(op_operand(after, k)).text) != 0)
            k++;
        if (k == after->operand_count)
            return index;
        found = i == index ? k : found;
    }
    return found;
}

static bool run_body(void *context, Machine *machine, Outputs *outputs)
{
    const Pair *pair = context;
    const Block *body = pair->bodies[machine->side];
    for (size_t i = 0; i < body->argument_count; i++)
        if (!machine_bind_input(machine, body->arguments[i], i))
            return false;
    Tensors returned = {0};
    bool ran = machine_run_block(machine, body, &returned);
    const Op *end = block_terminator(body), *first_end = block_terminator(pair->bodies[0]);
    for (size_t i = 0; ran && i < returned.count; i++)
        ran = outputs_add(outputs, machine, op_operand(end, matching_result(first_end, end, i)));
    for (size_t i = 0; ran && i < body->argument_count; i++)
        if (is_buffer(body->arguments[i]))
            ran = outputs_add(outputs, machine, body->arguments[i]);
    tensors_free(&returned);
    return ran;
}

static size_t result_count(const Block *body)
{
    const Op *end = block_terminator(body);
    return end ? end->operand_count : 0;
}

static Span spelling_of(const Value *value)
{
    return value->type ? value->type->canonical->spelling : SPAN("untyped");
}

static bool has_sure_type(const Value *value)
{
    return value->type && !value->type_guessed;
}

static bool signatures_agree(const Block *before, const Block *after, CheckResult *refusal)
{
    if (before->next || after->next)
        *refusal = check_result(CHECK_NOT_CHECKED, "it branches between blocks");
    else if (before->argument_count != after->argument_count)
        *refusal = check_result(CHECK_NOT_CHECKED, "it took %u arguments and now takes %u",
                                before->argument_count, after->argument_count);
    else if (result_count(before) != result_count(after))
        *refusal = check_result(CHECK_NOT_CHECKED, "it gave %zu results and now gives %zu",
                                result_count(before), result_count(after));
    else
        *refusal = (CheckResult){0};
    for (size_t i = 0; refusal->answer == CHECK_EQUAL && i < before->argument_count; i++) {
        const Span was = spelling_of(before->arguments[i]), is = spelling_of(after->arguments[i]);
        if (!span_equal(was, is))
            *refusal =
                check_result(CHECK_NOT_CHECKED, "argument %s was %.*s and is now %.*s",
                             value_text(before->arguments[i]).text, SPAN_ARG(was), SPAN_ARG(is));
    }
    const Op *ends[SIDES] = {block_terminator(before), block_terminator(after)};
    for (size_t i = 0; refusal->answer == CHECK_EQUAL && i < result_count(before); i++) {
        const Value *was = op_operand(ends[SIDE_BEFORE], i);
        const Value *is =
            op_operand(ends[SIDE_AFTER], matching_result(ends[SIDE_BEFORE], ends[SIDE_AFTER], i));
        if (has_sure_type(was) && has_sure_type(is) &&
            !span_equal(was->type->element->canonical->spelling,
                        is->type->element->canonical->spelling))
            *refusal = check_result(CHECK_NOT_CHECKED, "result %s was %.*s and is now %.*s",
                                    value_text(was).text, SPAN_ARG(spelling_of(was)),
                                    SPAN_ARG(spelling_of(is)));
    }
    return refusal->answer == CHECK_EQUAL;
}

CheckResult pair_check(const Pair *pair, const Checking *checking, Buffer *parting)
{
    CheckResult result;
    if (!signatures_agree(pair->bodies[SIDE_BEFORE], pair->bodies[SIDE_AFTER], &result))
        return result;
    Pair bodies = *pair;
    Experiment experiment = {run_body,
                             &bodies,
                             .effort = checking->effort,
                             .progress = checking->progress,
                             .elided = checking->elided,
                             .catalog = checking->catalog};
    for (size_t i = 0; i < pair->bodies[SIDE_BEFORE]->argument_count; i++)
        experiment_note_type(&experiment, pair->bodies[SIDE_BEFORE]->arguments[i]->type);
    FOR_EACH_OP (op, pair->bodies[SIDE_BEFORE])
        if (op->result_count)
            experiment_note_type(&experiment, op->results->type);
    result = experiment_decide(&experiment);
    if (parting && result.answer == CHECK_DIFFERENT && experiment.has_witness)
        result.parting = pair_find_parting(parting, &experiment);
    experiment_free(&experiment);
    return result;
}
