/* What the sets promise, on random modules. */
#include "core/analysis/cost.h"
#include "tests/support/rewriting.h"
#include "tests/support/specimen.h"
#include "tests/support/tangle.h"

enum { SEEDS = 150 };

static bool adds_no_transpose(void *context, const Candidate *made, const Change *change)
{
    ++*(int *)context;
    return !(made->pattern->sets & SET_DEFAULT) || cost_of_change(change).transposes <= 0;
}

static void assert_ends(Module *module, const RewriteOptions *options, int *steps)
{
    Buffer why = {0};
    Driver *driver = driver_create(module, options);
    const RunEnd end =
        driver_run(driver, &(RunHooks){.after_step = adds_no_transpose, .context = steps}, &why);
    const size_t made = driver_step_count(driver);
    const char *last = made ? driver_step_pattern(driver, made - 1)->name : "no step";
    driver_discard_steps(driver);
    if (end != RUN_FIXED_POINT)
        fail_msg("stopped after %s: %s\n%s", last, buffer_text(&why), text_of(module));
    driver_free(driver);
}

TEST(each_set_but_all_ends_in_both_orders_and_default_adds_no_transpose)
{
    static const char *const sets[] = {"default", "sink", "hoist", "canonicalize", "contract"};
    RewriteOptions options[2 * COUNT_OF(sets)];
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        options[i] = options_with(sets[i / 2]);
        options[i].order = i % 2 ? ORDER_BOTTOM_UP : ORDER_TOP_DOWN;
    }
    Buffer text = {0};
    Random random = {1};
    int steps = 0;
    for (int seed = 0; seed < SEEDS * SPECIMEN_DIALECTS; seed++) {
        buffer_truncate(&text, 0);
        if (seed % 5 == 0)
            tangle_print(&text, &random, (TangleDialect)(TANGLE_STABLEHLO + seed % 3), 40);
        else
            specimen_print(&text, (SpecimenDialect)(seed % SPECIMEN_DIALECTS), seed, false);
        Module *module = open_cleanly(buffer_text(&text));
        for (size_t i = 0; i < COUNT_OF(options); i++)
            assert_ends(module, &options[i], &steps);
        module_free(module);
    }
    assert_true(steps > SEEDS * SPECIMEN_DIALECTS);
    buffer_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_set_but_all_ends_in_both_orders_and_default_adds_no_transpose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
