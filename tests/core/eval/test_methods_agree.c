/* Terms, periodic samples and plain runs are three ways to one answer. PERMSCOPE_SEEDS sets how
 * many random modules they are held to each other on. */
#include <math.h>

#include "core/eval/check/extents.h"
#include "core/eval/check/proof.h"
#include "core/eval/kernels/semantics.h"
#include "core/eval/regions/sample.h"
#include "core/ops/open.h"
#include "tests/support/random.h"
#include "tests/support/rewriting.h"
#include "tests/support/specimen.h"

static const Block *body_of(const Module *module)
{
    return VEC_LAST(module->scopes)->body->first;
}

static bool run_function(void *context, Machine *machine, Outputs *outputs)
{
    const Block *body = body_of(((Module **)context)[machine->side]);
    for (size_t i = 0; i < body->argument_count; i++)
        if (!machine_bind_input(machine, body->arguments[i], i))
            return false;
    if (!machine_run_block(machine, body, &outputs->tensors))
        return false;
    for (size_t i = 0; i < outputs->tensors.count; i++)
        VEC_PUSH(outputs->values, op_operand(block_terminator(body), i));
    return true;
}

/* Swaps two neighbours in some list of axes. NULL if the result does not verify. */
static Module *open_mutant(const char *text, Random *random)
{
    Buffer changed = {0}, messages = {0};
    buffer_add_text(&changed, text);
    assert_non_null(changed.data);
    VEC(char *) places = {0};
    for (char *at = changed.data; (at = strstr(at + 1, ", "));)
        if (strchr("0123", at[-1]) && strchr("[ d", at[-2]) && strchr("0123", at[2]) &&
            at[2] != at[-1])
            VEC_PUSH(places, at);
    if (places.count) {
        char *at = places.at[random_below(random, (int)places.count)], first = at[-1];
        at[-1] = at[2];
        at[2] = first;
    }
    Module *module =
        module_open_text(test_context()->ops, "mutant", buffer_span(&changed), &messages);
    if (module && messages.length) {
        module_free(module);
        module = NULL;
    }
    VEC_FREE(places);
    buffer_free(&changed);
    buffer_free(&messages);
    return module;
}

static void compare_both_ways(Module *modules[SIDES], const char *text,
                              int counts[CHECK_NOT_CHECKED])
{
    Catalog catalog = catalog_of_kernels();
    Experiment experiment = {run_function, (void *)modules, .effort = CHECK_THOROUGH,
                             .catalog = &catalog};
    const CheckResult ran = series_run_fitted(&experiment, 0, 1e7).result;
    const CheckResult proved = prove(&experiment, BY_REGIONS).result;
    if (ran.answer != CHECK_NOT_CHECKED && proved.answer != CHECK_NOT_CHECKED) {
        if (ran.answer != proved.answer)
            fail_msg("%s\nruns: %s\nterms: %s", text, ran.detail, proved.detail);
        counts[ran.answer]++;
    }
    experiment_free(&experiment);
    catalog_free(&catalog);
    module_free(modules[SIDE_AFTER]);
}

TEST(terms_and_runs_give_one_answer_on_rewritten_and_on_broken_modules)
{
    const char *setting = getenv("PERMSCOPE_SEEDS");
    int64_t seeds = 160;
    span_to_int(span_of(setting ? setting : ""), &seeds);
    Random random = {0};
    int counts[CHECK_NOT_CHECKED] = {0};
    for (int seed = 0; seed < seeds; seed++) {
        Buffer text = {0};
        specimen_print(&text, seed % SPECIMEN_DIALECTS, seed, false);
        char *after = memory_string(
            rewritten(buffer_text(&text), seed / SPECIMEN_DIALECTS % 2 ? "sink" : "hoist"));
        Module *modules[SIDES] = {open_cleanly(buffer_text(&text)), open_cleanly(after)};
        compare_both_ways(modules, buffer_text(&text), counts);
        for (int i = 0; i < 3; i++)
            if ((modules[SIDE_AFTER] = open_mutant(after, &random)))
                compare_both_ways(modules, buffer_text(&text), counts);
        module_free(modules[SIDE_BEFORE]);
        free(after);
        buffer_free(&text);
    }
    assert_true(counts[CHECK_EQUAL] > seeds && counts[CHECK_DIFFERENT] > seeds / 4);
}

/* The whole input, of which a sample draws one period. */
static void bind_periodic_input(Machine *machine, const Subgraph *graph, const Sampling *sampling,
                                const Value *argument, const Tensor *symbolic)
{
    const Subgraph alone = {
        .tops = {symbolic->view, symbolic->view}, graph->members, graph->places};
    Sample sample;
    for (size_t i = 0; i < graph->members.count; i++)
        graph->members.at[i].last_user = SIZE_MAX;
    assert_true(sample_take(&sample, &alone, sampling));
    Tensor *whole = machine_tensor(machine, &symbolic->shape, symbolic->format);
    const Layout *places = &sample.places;
    for (size_t i = 0; i < whole->count; i++) {
        int64_t place = 0;
        for (int d = 0; d < places->count; d++)
            place = place * places->digits[d].extent +
                    (int64_t)i / places->digits[d].stride % places->digits[d].extent;
        whole->data[i] = sample.tops[SIDE_BEFORE]->data[place];
    }
    machine_bind(machine, argument, whole);
    sample_free(&sample);
}

#define X "tensor<24x32x8xf32>"
#define W "tensor<3x8x12xf32>"
#define Y "tensor<24x16x12xf32>"

TEST(a_periodic_sample_is_what_the_whole_program_gives_on_those_inputs)
{
    Module *module = open_cleanly(
        "func.func @f(%x: " X ", %w: " W ") -> tensor<48x48xf32> {\n"
        "%c = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = "
        "{stride = [2], pad = [[1, 0]]} {batch_group_count = 1 : i64, feature_group_count = 1 : "
        "i64}"
        " : (" X ", " W ") -> " Y "\n%t = stablehlo.tanh %c : " Y "\n"
        "%r = stablehlo.reshape %t : (" Y ") -> tensor<96x48xf32>\n"
        "%d = stablehlo.dot_general %r, %r, contracting_dims = [0] x [0] : (tensor<96x48xf32>, "
        "tensor<96x48xf32>) -> tensor<48x48xf32>\nreturn %d : tensor<48x48xf32>\n}\n");
    Module *modules[SIDES] = {module, module};
    const Block *body = body_of(module);
    Catalog catalog = catalog_of_kernels();
    Terms terms = {0};
    Runs runs;
    assert_true(runs_make(&runs, &(Experiment){run_function, (void *)modules, .catalog = &catalog},
                          &(ProbeSettings){.budget = 1e9, .terms = &terms}, NULL));
    const View *top = runs.outputs[SIDE_BEFORE].tensors.at[0]->view;
    Subgraph graph;
    assert_true(subgraph_find(&graph, (const View *[]){top, top}, EVERY_LEVEL, SIZE_MAX, &catalog));
    for (int round = 0; round < 3; round++) {
        const Sampling sampling = {
            {.number = round, .budget = 1e9}, {round, 3}, .catalog = &catalog};
        Probe probe = probe_start(&sampling.settings);
        Machine machine = {&probe, .catalog = &catalog};
        for (size_t i = 0; i < body->argument_count; i++)
            bind_periodic_input(&machine, &graph, &sampling, body->arguments[i],
                                map_get(&runs.probe.inputs, i));
        Tensors results = {0};
        Sample sample;
        assert_true(machine_run_block(&machine, body, &results) &&
                    sample_take(&sample, &graph, &sampling));
        assert_true(sample.tops[SIDE_BEFORE]->count > 1);
        for (size_t i = 0; i < sample.tops[SIDE_BEFORE]->count; i++)
            assert_true(fabs(sample.tops[SIDE_BEFORE]->data[i].real -
                             results.at[0]->data[layout_at(&sample.places, (int64_t)i)].real) <
                        1e-9);
        sample_free(&sample);
        tensors_free(&results);
        machine_free(&machine);
        probe_free(&probe);
    }
    subgraph_free(&graph);
    runs_free(&runs);
    terms_free(&terms);
    catalog_free(&catalog);
    module_free(module);
}

TEST(a_product_of_matrices_is_the_sum_that_it_stands_for)
{
    enum { BATCHES = 2, ROWS = 261, COLUMNS = 133, DEPTH = 301 };
    Probe probe = probe_start(&(ProbeSettings){.budget = 1e10});
    Machine machine = {.probe = &probe};
    const Format format = format_of_double();
    Tensor *left = machine_tensor(&machine, &(Ints){3, {BATCHES, DEPTH, ROWS}}, format);
    Tensor *right = machine_tensor(&machine, &(Ints){3, {COLUMNS, BATCHES, DEPTH}}, format);
    Tensor *total =
        machine_splat(&machine, &(Ints){3, {ROWS, BATCHES, COLUMNS}}, format, (Element){.real = 1});
    input_fill(left, &(Draw){RANGE_HALVES, 1, &probe.settings.landmarks, 2, 1});
    input_fill(right, &(Draw){RANGE_HALVES, 2, &probe.settings.landmarks, 2, 1});
    assert_true(loops_fold(&machine, &(Fold){{4, {BATCHES, ROWS, COLUMNS, DEPTH}},
                                             {total, 0, {COLUMNS, BATCHES * COLUMNS, 1, 0}},
                                             {left, 0, {DEPTH * ROWS, 1, 0, ROWS}},
                                             .right = {right, 0, {DEPTH, 0, BATCHES * DEPTH, 1}}}));
    for (size_t i = 0; i < total->count; i += 7) {
        const size_t row = i / COLUMNS / BATCHES, batch = i / COLUMNS % BATCHES,
                     column = i % COLUMNS;
        double sum = 1;
        for (size_t k = 0; k < DEPTH; k++)
            sum += left->data[(batch * DEPTH + k) * ROWS + row].real *
                   right->data[(column * BATCHES + batch) * DEPTH + k].real;
        assert_true(sum == total->data[i].real);
    }
    machine_free(&machine);
    probe_free(&probe);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(terms_and_runs_give_one_answer_on_rewritten_and_on_broken_modules),
        cmocka_unit_test(a_periodic_sample_is_what_the_whole_program_gives_on_those_inputs),
        cmocka_unit_test(a_product_of_matrices_is_the_sum_that_it_stands_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
