/* The order of steps, the ends of a run, and the hash that tells states apart. */
#include "core/rewrite/driver/state_hash.h"
#include "tests/support/rewriting.h"

#define T "tensor<3x3x3xf32>"
#define T_TO_T " : (" T ") -> " T "\n"
#define HLO(name, operand, axes) name " = stablehlo.transpose " operand ", dims = [" axes "]" T_TO_T
#define NEGATE(name, operand) name " = stablehlo.negate " operand " : " T "\n"
#define PUSH_AND_PULL "stablehlo.sink-elementwise,stablehlo.hoist-elementwise"

static const char chain[] = HLO("%a", "%x", "1, 2, 0") HLO("%b", "%a", "1, 0, 2")
    HLO("%c", "%b", "1, 2, 0") HLO("%d", "%c", "0, 2, 1");

static bool note_root(void *roots, const Candidate *next)
{
    buffer_add(roots, (Span){next->root->text, strlen("%a ")});
    return true;
}

static void assert_roots(Order order, const char *expected)
{
    Module *module = open_cleanly(chain);
    RewriteOptions options = options_with("stablehlo.compose");
    options.order = order;
    Driver *driver = driver_create(module, &options);
    Buffer roots = {0};
    assert_int_equal(driver_run(driver, &(RunHooks){note_root, .context = &roots}, NULL),
                     RUN_FIXED_POINT);
    assert_string_equal(buffer_text(&roots), expected);
    buffer_free(&roots);
    driver_free(driver);
    module_free(module);
}

TEST(top_down_starts_at_the_first_op_and_bottom_up_at_the_last)
{
    assert_roots(ORDER_TOP_DOWN, "%b %c %d ");
    assert_roots(ORDER_BOTTOM_UP, "%d %d %d ");
}

TEST(a_rewound_driver_takes_the_same_steps_again)
{
    Module *module = open_cleanly(chain);
    const RewriteOptions options = rewrite_options_default(test_context());
    Driver *driver = driver_create(module, &options);
    driver_run(driver, NULL, NULL);
    const size_t steps = driver_step_count(driver);
    char *first = memory_string(text_of(module));
    for (size_t i = steps; i-- > 1;)
        change_discard(module, driver_step_change(driver, i));
    driver_rewind(driver, 1);
    Candidate next;
    assert_true(driver_next(driver, &next));
    assert_ptr_equal(next.root, op_at(module, "%c"));
    assert_int_equal(driver_run(driver, NULL, NULL), RUN_FIXED_POINT);
    assert_int_equal(driver_step_count(driver), steps);
    assert_string_equal(text_of(module), first);
    free(first);
    driver_free(driver);
    module_free(module);
}

/* Returns the number of steps. */
static size_t assert_cycles(size_t other_ops)
{
    Buffer text = {0};
    for (size_t i = 0; i < other_ops; i++)
        buffer_add_text(&text, "x.op\n");
    buffer_add_text(&text, HLO("%t", "%x", "1, 2, 0") NEGATE("%r", "%t"));
    Module *module = open_cleanly(buffer_text(&text));
    const RewriteOptions options = options_with(PUSH_AND_PULL);
    Driver *driver = driver_create(module, &options);
    buffer_truncate(&text, 0);
    assert_int_equal(driver_run(driver, NULL, &text), RUN_CYCLE);
    assert_int_equal(driver_cycle_length(driver), 2);
    assert_contains(buffer_text(&text), "  stablehlo.sink-elementwise at %r\n");
    assert_contains(buffer_text(&text), "  stablehlo.hoist-elementwise at %r\n");
    const size_t steps = driver_step_count(driver);
    driver_free(driver);
    module_free(module);
    buffer_free(&text);
    return steps;
}

TEST(a_cycle_is_named_at_once_in_a_small_module_and_soon_in_a_large_one)
{
    assert_int_equal(assert_cycles(0), 2);
    assert_in_range(assert_cycles(2000), 2, 8);
}

TEST(the_budget_stops_growth_and_names_the_patterns)
{
    Module *module = open_cleanly(HLO("%t", "%x", "1, 2, 0") "%r = stablehlo.add %t, %y : " T "\n");
    const RewriteOptions options = options_with("stablehlo.force-sink");
    Driver *driver = driver_create(module, &options);
    Buffer text = {0};
    assert_int_equal(driver_run(driver, NULL, &text), RUN_OVER_BUDGET);
    assert_int_equal(driver_step_count(driver), driver_budget(driver));
    assert_contains(buffer_text(&text), "stablehlo.force-sink (1000)");
    buffer_free(&text);
    driver_free(driver);
    module_free(module);
}

static bool same_state(const char *left, const char *right)
{
    Module *modules[] = {open_cleanly(left), open_cleanly(right)};
    const bool same = state_hash(modules[0]->root) == state_hash(modules[1]->root);
    module_free(modules[0]);
    module_free(modules[1]);
    return same;
}

TEST(a_state_ignores_names_spelling_and_the_order_of_pure_ops)
{
    assert_true(
        same_state(HLO("%a", "%x", "1, 2, 0") NEGATE("%b", "%y") "x.use %a, %b\n",
                   "%1 = stablehlo.negate  %y : " T " loc(\"f\") // note\n"
                   "%0 = \"stablehlo.transpose\"(%x) {permutation = array<i64: 1, 2, 0>}" T_TO_T
                   "x.use %0, %1\n"));
}

TEST(a_state_keeps_permutations_sharing_and_the_order_of_effects)
{
#define TWICE NEGATE("%a", "%x") NEGATE("%b", "%x")
    assert_false(same_state(HLO("%a", "%x", "1, 2, 0"), HLO("%a", "%x", "2, 0, 1")));
    assert_false(same_state(TWICE "x.use %a, %a, %b\n", TWICE "x.use %a, %b, %b\n"));
    assert_false(same_state("x.first\nx.second\n", "x.second\nx.first\n"));
}

TEST(inlining_queues_the_callers_of_the_function)
{
#define SQUARE "tensor<2x2xf32>"
#define FUNCTION(name, body)                                                                       \
    "func.func @" name "(%x: " SQUARE ") -> " SQUARE " {\n%r = " body " : (" SQUARE ") -> " SQUARE \
    "\nreturn %r : " SQUARE "\n}\n"
    Module *module = open_cleanly(FUNCTION("a", "func.call @b(%x)") FUNCTION(
        "b", "func.call @c(%x)") FUNCTION("c", "stablehlo.transpose %x, dims = [1, 0]"));
    const RewriteOptions options = options_with("any.inline");
    Driver *driver = driver_create(module, &options);
    Candidate next;
    Change change;
    assert_true(driver_next(driver, &next) && driver_apply(driver, &next, &change, NULL));
    Op *queued = NULL;
    assert_int_equal(driver_worklist(driver, &queued, 1), 1);
    assert_ptr_equal(queued, op_at(module, "@a/%r"));
    driver_free(driver);
    module_free(module);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inlining_queues_the_callers_of_the_function),
        cmocka_unit_test(top_down_starts_at_the_first_op_and_bottom_up_at_the_last),
        cmocka_unit_test(a_rewound_driver_takes_the_same_steps_again),
        cmocka_unit_test(a_cycle_is_named_at_once_in_a_small_module_and_soon_in_a_large_one),
        cmocka_unit_test(the_budget_stops_growth_and_names_the_patterns),
        cmocka_unit_test(a_state_ignores_names_spelling_and_the_order_of_pure_ops),
        cmocka_unit_test(a_state_keeps_permutations_sharing_and_the_order_of_effects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
