#include "core/analysis/cost.h"

#include "tests/support/reading.h"
#include "tests/support/workbench.h"

#define T "tensor<2x2x2xf32>"
#define I "tensor<i32>"
#define TURN "%t = stablehlo.transpose %x, dims = [1, 2, 0] : (" T ") -> " T "\n"
#define INDICES                                                                                    \
    "%c0 = arith.constant 0 : index\n%c2 = arith.constant 2 : index\n"                             \
    "%c9 = arith.constant 9 : index\n"
#define SCALARS                                                                                    \
    "%s0 = stablehlo.constant dense<0> : " I "\n%s2 = stablehlo.constant dense<2> : " I "\n"       \
    "%s8 = stablehlo.constant dense<8> : " I "\n"
#define WHILE(from, test, step)                                                                    \
    "%w:2 = stablehlo.while(%i = " from ", %m = %s8) : " I ", " I "\ncond {\n"                     \
    "%go = stablehlo.compare " test " : (" I ", " I ") -> tensor<i1>\n"                            \
    "stablehlo.return %go : tensor<i1>\n} do {\n" TURN "%j = stablehlo." step " : " I "\n"         \
    "stablehlo.return %j, %m : " I ", " I "\n}\n"

enum { BYTES = 32, MANY = -1 };

static Cost cost_of_text(const char *text)
{
    Module *module = open_cleanly(text);
    const Cost cost = cost_under(module->root);
    module_free(module);
    return cost;
}

static void assert_trips(const char *text, int trips)
{
    const Cost cost = cost_of_text(text);
    const bool right = trips == MANY ? cost.unbounded == 1 && cost.weight > 1000 * BYTES
                                     : !cost.unbounded && cost.transposed_bytes == trips * BYTES &&
                                           cost.weight == cost.transposed_bytes;
    if (cost.transposes != 1 || !right)
        fail_msg("%g bytes, weight %g, not %d trips:\n%s", cost.transposed_bytes, cost.weight,
                 trips, text);
}

TEST(every_kind_of_loop_multiplies_the_bytes)
{
    static const struct {
        const char *loop;
        int trips;
    } cases[] = {
        {"scf.for %i = %c0 to %c9 step %c2 {\n" TURN "}\n", 5},
        {"scf.for %i = %c0 to %n step %c2 {\n" TURN "}\n", MANY},
        {"\"scf.for\"(%c2, %c9, %c2) ({\n^bb0(%i: index):\n" TURN
         "\"scf.yield\"() : () -> ()\n}) : (index, index, index) -> ()\n",
         4},
        {"scf.parallel (%i, %j) = (%c0, %c0) to (%c9, %c2) step (%c2, %c2) {\n" TURN "}\n", 5},
        {"scf.forall (%i, %j) in (4, %c9) {\n" TURN "}\n", 36},
        {"scf.forall (%i) = (2) to (8) step (2) {\n" TURN "}\n", 3},
        {"scf.forall (%i) in (%n) {\n" TURN "}\n", MANY},
        {"affine.for %i = 0 to 10 {\naffine.for %j = -2 to 10 step 4 {\n" TURN "}\n}\n", 30},
        {"affine.for %i = 0 to affine_map<(d0) -> (d0)>(%n) {\n" TURN "}\n", MANY},
        {"\"affine.for\"() <{lowerBoundMap = affine_map<() -> (0)>, step = 3 : index, "
         "upperBoundMap = affine_map<() -> (7)>}> ({\n^bb0(%i: index):\n" TURN "}) : () -> ()\n",
         3},
        {"affine.parallel (%i, %j) = (0, 0) to (3, 2) {\n" TURN "}\n", 6},
        {WHILE("%s0", "LT, %i, %s8, SIGNED", "add %i, %s2"), 4},
        {WHILE("%s0", "GE, %m, %i", "add %s2, %i"), 5},
        {WHILE("%s8", "GT, %i, %s2", "subtract %i, %s2"), 3},
        {WHILE("%s0", "NE, %i, %s8", "add %i, %s2"), 4},
        {WHILE("%s0", "LT, %i, %s8", "subtract %i, %s2"), MANY},
        {WHILE("%s2", "LT, %i, %s8", "multiply %i, %s2"), MANY},
        {"%w = scf.while (%i = %c0) : (index) -> index {\n%go = arith.cmpi slt, %i, %c9 : index\n"
         "scf.condition(%go) %i : index\n} do {\n^bb0(%j: index):\n" TURN
         "%k = arith.addi %j, %c2 : index\nscf.yield %k : index\n}\n",
         5},
        {"%m = onnx.Constant dense<6> : tensor<i64>\n\"onnx.Loop\"(%m) ({\n" TURN
         "}) : (tensor<i64>) -> ()\n",
         6},
        {"\"my.loop\"() ({\n" TURN "}) : () -> ()\n", MANY},
        {"cf.br ^head\n^head:\n" TURN "cf.cond_br %b, ^head, ^exit\n^exit:\n", MANY},
        {"cf.br ^head\n^head:\ncf.cond_br %b, ^head, ^exit\n^exit:\n" TURN, 1},
        {"scf.if %b {\n" TURN "}\n", 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Buffer text = {0};
        buffer_printf(&text, "func.func @f(%%x: " T ", %%n: index, %%b: i1) {\n%s%s%sreturn\n}\n",
                      INDICES, SCALARS, cases[i].loop);
        assert_trips(text.data, cases[i].trips);
        buffer_free(&text);
    }
}

#define FUNCTION(name, body) "func.func @" name "(%x: " T ") {\n" body "return\n}\n"
#define CALL(name) "func.call @" name "(%x) : (" T ") -> ()\n"

TEST(a_function_runs_as_often_as_its_calls)
{
    assert_trips(FUNCTION("inner", TURN) FUNCTION("middle", CALL("inner") CALL("inner")) FUNCTION(
                     "main", "affine.for %i = 0 to 10 {\n" CALL("middle") "}\n" CALL("inner")),
                 21);
    assert_trips(FUNCTION("inner", TURN) FUNCTION("again", CALL("again") CALL("inner")), MANY);
}

TEST(inlining_moves_the_trips_of_a_call_to_its_copy)
{
    Workbench bench = workbench_open(
        "func.func private @turn(%x: " T ") -> " T " {\n" TURN "return %t : " T "\n}\n" FUNCTION(
            "main",
            "affine.for %i = 0 to 10 {\n%a = func.call @turn(%x) : (" T ") -> " T "\n"
            "%b = func.call @turn(%a) : (" T ") -> " T "\n\"my.use\"(%b) : (" T ") -> ()\n}\n"));
    assert_contains(workbench_run(&bench, "stats"), "transposed bytes: 640\n");
    workbench_run(&bench, "apply any.inline @main/%%a");
    assert_contains(workbench_run(&bench, "stats"), "transposes: 2\ntransposed bytes: 640\n");
    workbench_close(&bench);
}

#define MAP(results) "affine_map<(a, b, c) -> (" results ")>"
#define GENERIC(operand, from, to, body)                                                           \
    "%g = linalg.generic {indexing_maps = [" MAP(from) ", " MAP(                                   \
        to) "], iterator_types = "                                                                 \
            "[\"parallel\", \"parallel\", \"parallel\"]} ins(" operand " : " T ") outs(%e : " T    \
            ") {\n"                                                                                \
            "^bb0(%in: f32, %out: f32):\n" body " : f32\n} -> " T "\n"
#define COPIES "linalg.yield %in"

TEST(an_op_that_only_reorders_axes_is_a_transpose)
{
    assert_trips(GENERIC("%x", "b, c, a", "a, b, c", COPIES), 1);
    assert_trips(GENERIC("%x", "a, b, c", "b, c, a", COPIES), 1);
    assert_trips("%b = stablehlo.broadcast_in_dim %x, dims = [1, 2, 0] : (" T ") -> " T "\n", 1);
    assert_trips("%b = stablehlo.unary_einsum %x, config = \"abc->bca\" : (" T ") -> " T "\n", 1);
    assert_int_equal(cost_of_text(GENERIC("%x", "b, c, a", "b, c, a", COPIES)).transposes, 0);
    assert_int_equal(cost_of_text(GENERIC("%x", "b, c, a", "a, b, c",
                                          "%n = arith.negf %in : f32\nlinalg.yield %n"))
                         .transposes,
                     0);
}

TEST(best_finds_no_gain_in_hiding_a_transpose_in_a_copy)
{
    Workbench bench =
        workbench_open("%t = linalg.transpose ins(%x : " T ") outs(%e : " T
                       ") permutation = [1, 2, 0]\n" GENERIC("%t", "a, b, c", "a, b, c", COPIES));
    workbench_run(&bench, "best");
    assert_contains(workbench_run(&bench, "stats"), "transposes: 1\ntransposed bytes: 32\n");
    workbench_close(&bench);
}

TEST(best_moves_no_transpose_into_a_loop)
{
    static const char *const limits[] = {"%s8", "%n"};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        Buffer text = {0};
        buffer_printf(&text,
                      "%s%%w:2 = stablehlo.while(%%i = %%s0, %%a = %%t) : " I ", " T "\ncond {\n"
                      "%%go = stablehlo.compare LT, %%i, %s : (" I ", " I ") -> tensor<i1>\n"
                      "stablehlo.return %%go : tensor<i1>\n} do {\n"
                      "%%j = stablehlo.add %%i, %%s2 : " I "\n"
                      "%%v = \"my.next\"(%%i) : (" I ") -> " T "\n"
                      "%%b = stablehlo.add %%a, %%v : " T "\n"
                      "stablehlo.return %%j, %%b : " I ", " T "\n}\n"
                      "%%r = stablehlo.transpose %%w#1, dims = [2, 0, 1] : (" T ") -> " T "\n",
                      SCALARS TURN, limits[i]);
        Workbench bench = workbench_open(text.data);
        workbench_run(&bench, "best");
        assert_contains(workbench_run(&bench, "stats"), "transposes: 2\ntransposed bytes: 64\n");
        workbench_close(&bench);
        buffer_free(&text);
    }
}

TEST(best_makes_a_transpose_once_before_the_loop_that_needs_it)
{
    Workbench bench = workbench_open(
        SCALARS TURN
        "%w:2 = stablehlo.while(%i = %s0, %a = %t) : " I ", " T "\ncond {\n"
        "%go = stablehlo.compare LT, %i, %s8 : (" I ", " I ") -> tensor<i1>\n"
        "stablehlo.return %go : tensor<i1>\n} do {\n%j = stablehlo.add %i, %s2 : " I "\n"
        "%b = stablehlo.subtract %a, %y : " T "\nstablehlo.return %j, %b : " I ", " T "\n}\n"
        "%r = stablehlo.transpose %w#1, dims = [2, 0, 1] : (" T ") -> " T "\n");
    workbench_run(&bench, "best");
    assert_contains(workbench_run(&bench, "stats"), "transposes: 1\ntransposed bytes: 32\n");
    workbench_run(&bench, "expect equal");
    workbench_close(&bench);
}

TEST(a_transpose_leaves_a_loop_with_its_destination_but_not_with_a_carried_value)
{
    Workbench bench = workbench_open(FUNCTION(
        "f", "affine.for %i = 0 to 9 {\n%e = tensor.empty() : " T "\n"
             "%t = linalg.transpose ins(%x : " T ") outs(%e : " T ") permutation = [1, 2, 0]\n"
             "%v = \"my.next\"(%t) : (" T ") -> " T "\n"
             "%u = linalg.transpose ins(%v : " T ") outs(%e : " T ") permutation = [1, 2, 0]\n"
             "\"my.use\"(%u) : (" T ") -> ()\n}\n"));
    assert_contains(workbench_run(&bench, "why any.out-of-loop %%u"), "%v is made within the loop");
    workbench_run(&bench, "apply any.out-of-loop %%t");
    assert_contains(workbench_run(&bench, "stats"), "transposes: 2\ntransposed bytes: 320\n");
    workbench_run(&bench, "verify");
    workbench_close(&bench);
}

TEST(the_bytes_of_a_dynamic_shape_are_a_lower_bound)
{
    Workbench bench = workbench_open(
        "%t = stablehlo.transpose %x, dims = [1, 0] : (tensor<?x4xf32>) -> tensor<4x?xf32>\n");
    assert_contains(workbench_run(&bench, "stats"), "transposed bytes: 16 or more\n");
    assert_contains(workbench_run(&bench, "history"), "1 transpose, at least 16 B");
    workbench_close(&bench);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_loop_multiplies_the_bytes),
        cmocka_unit_test(a_function_runs_as_often_as_its_calls),
        cmocka_unit_test(inlining_moves_the_trips_of_a_call_to_its_copy),
        cmocka_unit_test(an_op_that_only_reorders_axes_is_a_transpose),
        cmocka_unit_test(best_finds_no_gain_in_hiding_a_transpose_in_a_copy),
        cmocka_unit_test(best_moves_no_transpose_into_a_loop),
        cmocka_unit_test(best_makes_a_transpose_once_before_the_loop_that_needs_it),
        cmocka_unit_test(
            a_transpose_leaves_a_loop_with_its_destination_but_not_with_a_carried_value),
        cmocka_unit_test(the_bytes_of_a_dynamic_shape_are_a_lower_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
