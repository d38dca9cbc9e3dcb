#include "core/eval/check/witness.h"

#include "core/ir/names.h"

/* Two views that the rest of the programs use alike, and the value that holds the first. */
typedef struct Link {
    const View *tops[SIDES];
    const Value *value;
} Link;

typedef struct Search {
    const Pairing *pairing;
    const Runs *runs;
    const Tensor *outputs[SIDES];
    Finding on_free_inputs;
    double budget;
    Witness witness;
    Stop stop;
} Search;

/* The first value on the way to the second top whose term the first program does not have. */
static const Value *first_new_value(const Pairing *pairing, const Subgraph *program,
                                    const Value *top)
{
    for (size_t i = 0; i < program->members.count; i++) {
        const Term *term = program->members.at[i].term;
        if (term->id >= pairing->old_count && term->id < pairing->standings.count &&
            term->operand_count)
            return pairing->standings.at[term->id].first.value;
    }
    return top;
}

static CheckResult blame_region(const Pairing *pairing, const Subgraph *graph, const Value *top,
                                Finding finding)
{
    static const char *const reasons[] = {
        [FOUND_DIFFERENCE] = "differs on free inputs at",
        [FOUND_ONE_WAY] = "a comparison goes the same way on every input tried, in the change at",
        [FOUND_OVERFLOW] = "on free inputs of some hundreds, a narrower format now overflows at",
        [FOUND_NOTHING] = "neither index maps nor samples settle the change at"};
    return check_result(CHECK_NOT_CHECKED, "%s %s", reasons[finding],
                        value_text(first_new_value(pairing, graph, top)).text);
}

static CheckResult describe(const Search *search, const Link *link, const Trials *trials,
                            bool is_result)
{
    Probe sizes = {.settings.sizes.vscale = search->pairing->experiment->vscale};
    const Ints shape =
        is_result ? search->outputs[SIDE_BEFORE]->shape : probe_shape(&sizes, link->value->type);
    Buffer text = {0};
    describe_difference(&text, link->value, &shape, trials->offset,
                        &link->tops[SIDE_BEFORE]->term->format, trials->elements);
    if (!is_result)
        buffer_printf(&text, "; followed as far as %s, and what reads that is too large to run",
                      value_text(link->value).text);
    print_assumptions(&text, &search->runs->probe.found, false);
    const CheckResult result = check_result(CHECK_DIFFERENT, "%s", buffer_text(&text));
    buffer_free(&text);
    return result;
}

static void try_link(Search *search, const Link *link, bool is_result)
{
    const Experiment *experiment = search->pairing->experiment;
    const Lineage before = search->outputs[SIDE_BEFORE]->lineage,
                  after = search->outputs[SIDE_AFTER]->lineage;
    const Lineage both = lineage_merge(before, after);
    Subgraph program;
    subgraph_find(&program, link->tops, EVERY_LEVEL, SIZE_MAX, experiment->catalog);
    const Trials trials = program.unknown ? (Trials){.finding = FOUND_NOTHING}
                                          : trials_of_program(experiment, &program, search->budget);
    CheckResult *result = &search->witness.result;
    search->stop = trials.stop;
    search->witness.work = is_result ? program.work : search->witness.work;
    if (trials.stop == STOP_INTERRUPTED)
        *result = check_interrupted();
    else if (program.unknown)
        *result = blame_unknown(program.unknown);
    else if (both.made_up && before.formula != after.formula)
        *result = blame_unmodelled(both.made_up);
    else if (trials.finding == FOUND_DIFFERENCE &&
             trials.elements[SIDE_AFTER].mark != MARK_UNMODELLED &&
             (!both.assumed || experiment->is_local || trials_survive_guesses(&trials, &program)))
        *result = describe(search, link, &trials, is_result);
    else if (is_result || !trials.stop)
        *result = blame_region(search->pairing, &program, link->value,
                               trials.finding == FOUND_DIFFERENCE ? FOUND_DIFFERENCE
                                                                  : search->on_free_inputs);
    subgraph_free(&program);
}

/* Moves to the operand that differs, if the two ops are alike and just one does. */
static bool step_down(const Pairing *pairing, const Value *values[SIDES], Link *link)
{
    const Op *before = values[SIDE_BEFORE]->op, *after = values[SIDE_AFTER]->op;
    Identities *identities = &pairing->experiment->catalog->identities;
    ValueList reads[SIDES] = {0};
    const bool alike = before && after &&
                       closure_meaning(identities, before, &reads[SIDE_BEFORE]) ==
                           closure_meaning(identities, after, &reads[SIDE_AFTER]);
    int differing = 0;
    for (size_t i = 0; alike && i < reads[SIDE_BEFORE].count; i++) {
        Link own = {.value = reads[SIDE_BEFORE].at[i]};
        for (Side side = 0; side < SIDES; side++)
            own.tops[side] = map_get(&pairing->views[side], POINTER_KEY(reads[side].at[i]));
        if (own.tops[SIDE_BEFORE] == own.tops[SIDE_AFTER])
            continue;
        differing += own.tops[SIDE_BEFORE] && own.tops[SIDE_AFTER] && own.value->type &&
                             type_is_static(own.value->type) &&
                             own.tops[SIDE_BEFORE]->size == own.tops[SIDE_AFTER]->size
                         ? 1
                         : 2;
        *link = own;
        for (Side side = 0; side < SIDES; side++)
            values[side] = reads[side].at[i];
    }
    for (Side side = 0; side < SIDES; side++)
        VEC_FREE(reads[side]);
    return differing == 1;
}

/* Follows the difference from where it starts, in ever longer strides, while the budget lasts. The
 * values of one step are there only while it is in force, so this is for whole programs. */
static void follow_part_way(Search *search, size_t index)
{
    const Value *values[SIDES];
    for (Side side = 0; side < SIDES; side++)
        values[side] = search->runs->outputs[side].values.at[index];
    VEC(Link) chain = {0};
    for (Link link; chain.count < search->pairing->views[SIDE_BEFORE].count &&
                    step_down(search->pairing, values, &link);)
        VEC_PUSH(chain, link);
    search->budget /= 4;
    search->stop = STOP_NONE;
    for (size_t up = 1, last = 0; last < chain.count && !search->stop; up *= 2) {
        last = up < chain.count ? up : chain.count;
        try_link(search, &chain.at[chain.count - last], false);
    }
    VEC_FREE(chain);
}

Witness witness_find(const Pairing *pairing, const Runs *runs, size_t index, Finding on_free_inputs,
                     double budget)
{
    Search search = {pairing, runs, .on_free_inputs = on_free_inputs, .budget = budget};
    Link result = {.value = runs->outputs[SIDE_BEFORE].values.at[index]};
    for (Side side = 0; side < SIDES; side++) {
        search.outputs[side] = runs->outputs[side].tensors.at[index];
        result.tops[side] = tensor_view(search.outputs[side], pairing->terms);
    }
    if (!tensors_comparable(search.outputs[SIDE_BEFORE], search.outputs[SIDE_AFTER])) {
        Buffer text = {0};
        describe_shapes(&text, result.value, search.outputs);
        const Op *assumed =
            lineage_merge(search.outputs[SIDE_BEFORE]->lineage, search.outputs[SIDE_AFTER]->lineage)
                .assumed;
        search.witness.result = assumed ? blame_unknown(assumed)
                                        : check_result(CHECK_DIFFERENT, "%s", buffer_text(&text));
        buffer_free(&text);
        return search.witness;
    }
    try_link(&search, &result, true);
    if (search.stop == STOP_TOO_LARGE && !pairing->experiment->is_local)
        follow_part_way(&search, index);
    return search.witness;
}

static bool is_step(const Member *member)
{
    const Term *term = member->term;
    const Function *function = &term->function;
    const Operation operation = function->arithmetic.operation;
    return !member->is_free && term->varies && term->kind == TERM_MAP &&
           (operation == DO_COMPARE ||
            (operation == DO_SELECT && term->operands[0]->term->varies) ||
            (function->in.floats && !function->out.floats));
}

void differs_at_a_step(const Pairing *pairing, const Runs *runs, size_t index, double budget,
                       CheckResult *result)
{
    const View *tops[SIDES];
    for (Side side = 0; side < SIDES; side++)
        tops[side] = tensor_view(runs->outputs[side].tensors.at[index], pairing->terms);
    Subgraph region;
    subgraph_find(&region, tops, 0, SIZE_MAX, pairing->experiment->catalog);
    bool has_step = false;
    for (size_t i = 0; i < region.members.count; i++)
        has_step |= is_step(&region.members.at[i]);
    const Finding finding =
        has_step && !region.unknown && tops[SIDE_BEFORE]->size == tops[SIDE_AFTER]->size
            ? trials_of_region(pairing->experiment, &region, budget / USUAL_RANGES).finding
            : FOUND_NOTHING;
    if (finding != FOUND_AGREEMENT && finding != FOUND_NOTHING)
        *result =
            blame_region(pairing, &region, runs->outputs[SIDE_BEFORE].values.at[index], finding);
    subgraph_free(&region);
}
