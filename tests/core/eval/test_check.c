/* Steps made by hand, right and wrong, and what the check says of them. */
#include "core/eval/check/check.h"
#include "core/ir/names.h"
#include "core/ops/build/draft.h"
#include "tests/support/rewriting.h"
#include "tests/support/specimen.h"

#define CUBE(n, element) "tensor<" #n "x" #n "x" #n "x" #element ">"
#define T CUBE(3, f32)
#define TURN(operand, axes, type)                                                                  \
    "stablehlo.transpose " operand ", dims = [" axes "] : (" type ") -> " type
#define CHAIN(type) "%a = " TURN("%x", "1, 2, 0", type) "\n%r = " TURN("%a", "1, 0, 2", type) "\n"
#define CONV(operands, input, window)                                                              \
    "stablehlo.convolution(" operands ") dim_numbers = " input "x[0, i, o]->[b, 0, f], window = "  \
    "{pad = [[1, 1]]" window                                                                       \
    "} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (" T ", " T ") -> " T
#define TURNED_CONV                                                                                \
    "%a = " TURN("%x", "1, 2, 0", T) "\n%r = " CONV("%a, %w", "[b, 0, f]", ", reverse = [1]") "\n"

static Value *value_named(const Module *module, Span name)
{
    FOR_EACH_OP_UNDER (op, module->root)
        for (size_t i = 0; i < op->operand_count; i++)
            if (span_is(name, value_text(op_operand(op, i)).text))
                return op_operand(op, i);
    fail();
    return NULL;
}

/* Puts an op in the place of %r. `operands` are names with commas between them. */
static CheckResult check_replacement(const char *text, const char *op, const char *operands,
                                     CheckEffort effort, const Progress *progress)
{
    Module *module = open_cleanly(text);
    Value *values[4];
    size_t count = 0;
    Span name;
    for (Span rest = span_of(operands); span_split(&rest, ',', &name);)
        values[count++] = value_named(module, name);
    Rewriter rewriter = {0};
    rewriter_begin(&rewriter, module);
    Draft draft = draft_from_text(&rewriter, op_at(module, "%r"), span_of(op), values, count);
    draft_replace(&draft);
    Change change;
    assert_true(rewriter_commit(&rewriter, NULL, &change, NULL));
    char *before_check = memory_string(text_of(module));
    const CheckResult result = check_change(&change, effort, progress);
    assert_prints(module, before_check);
    free(before_check);
    rewriter_free(&rewriter);
    module_free(module);
    return result;
}

typedef struct Case {
    const char *text, *right, *wrong, *operands;
    const char *detail; /* of the right one */
} Case;

#define COMPOSITION(type, detail)                                                                  \
    {                                                                                              \
        CHAIN(type), TURN("%", "2, 1, 0", type), TURN("%", "0, 2, 1", type), "%x", detail          \
    }

static void assert_tells_apart(const Case *step)
{
    const CheckResult right =
        check_replacement(step->text, step->right, step->operands, CHECK_QUICK, NULL);
    assert_contains(right.detail, step->detail);
    assert_int_equal(right.answer, CHECK_EQUAL);
    const CheckResult wrong =
        check_replacement(step->text, step->wrong, step->operands, CHECK_QUICK, NULL);
    assert_contains(wrong.detail, " now ");
    assert_int_equal(wrong.answer, CHECK_DIFFERENT);
}

TEST(a_swapped_composition_is_different_for_every_kind_of_type)
{
    static const Case cases[] = {
        COMPOSITION(T, "exactly"),
        COMPOSITION(CUBE(2, i1), "exactly"),
        COMPOSITION(CUBE(2, f4E2M1FN), "exactly"),
        COMPOSITION(CUBE(3, complex<f64>), "exactly"),
        COMPOSITION("tensor<2x2x2x!quant.uniform<i8:f32, 0.5>>", "exactly"),
        COMPOSITION("tensor<?x?x?xbf16>", "dynamic extents set to 3, 4, 5"),
        COMPOSITION(CUBE(100000, f32), "exactly, by index maps"),
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_tells_apart(&cases[i]);
}

TEST(an_inverse_permutation_is_different)
{
    assert_tells_apart(&(Case){TURNED_CONV, CONV("%, %", "[f, b, 0]", ", reverse = [1]"),
                               CONV("%, %", "[0, f, b]", ", reverse = [1]"), "%x,%w",
                               "up to the order of sums"});
}

TEST(a_dropped_attribute_is_different)
{
    assert_tells_apart(&(Case){TURNED_CONV, CONV("%, %", "[f, b, 0]", ", reverse = [1]"),
                               CONV("%, %", "[f, b, 0]", ""), "%x,%w", "index maps"});
}

TEST(a_transpose_that_stays_for_other_users_is_looked_through)
{
    assert_tells_apart(&(Case){"%x = \"far.away\"() : () -> " T
                               "\n" CHAIN(T) "\"x.use\"(%a, %r) : (" T ", " T ") -> ()\n",
                               TURN("%", "2, 1, 0", T), TURN("%", "0, 2, 1", T), "%x", "exactly"});
}

TEST(a_difference_names_the_first_index_and_both_elements)
{
    const CheckResult result = check_replacement(
        "%c = stablehlo.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>\n"
        "%r = " TURN("%c", "1, 0", "tensor<2x2xi32>") "\n",
        "stablehlo.constant dense<[[1, 3], [4, 2]]> : tensor<2x2xi32>", "", CHECK_THOROUGH, NULL);
    assert_string_equal(result.detail, "%r[1, 0] was 2 and is now 4");
}

TEST(a_new_unknown_op_is_not_checked)
{
    const CheckResult result = check_replacement(CHAIN(T), "\"my.shuffle\"(%) : (" T ") -> " T,
                                                 "%x", CHECK_THOROUGH, NULL);
    assert_int_equal(result.answer, CHECK_NOT_CHECKED);
    assert_contains(result.detail, "my.shuffle (%r) is unknown");
}

TEST(a_step_may_rely_on_what_feeds_it_from_far_away)
{
#define FED(source)                                                                                \
    "%0 = " source "\n%1 = stablehlo.tanh %0 : " T "\n%2 = stablehlo.sine %1 : " T                 \
    "\n%3 = stablehlo.tanh %2 : " T "\n%4 = stablehlo.sine %3 : " T                                \
    "\n%5 = stablehlo.tanh %4 : " T "\n%6 = stablehlo.sine %5 : " T "\n%r = stablehlo.abs %6 : " T \
    "\n"
    const char *const texts[] = {FED("stablehlo.abs %x : " T), FED("stablehlo.negate %x : " T)};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_int_equal(
            check_replacement(texts[i], TURN("%", "0, 1, 2", T), "%6", CHECK_QUICK, NULL).answer,
            i == 0 ? CHECK_EQUAL : CHECK_DIFFERENT);
}

static bool refuse(void *context, const char *activity, int64_t done, int64_t total)
{
    (void)context, (void)activity, (void)done, (void)total;
    return false;
}

TEST(an_interrupted_check_claims_nothing)
{
    const CheckResult result = check_replacement(CHAIN(T), TURN("%", "0, 2, 1", T), "%x",
                                                 CHECK_THOROUGH, &(Progress){refuse, NULL});
    assert_int_equal(result.answer, CHECK_NOT_CHECKED);
    assert_true(result.interrupted);
}

/* False if the inverse is the same permutation, or gives another type. */
static bool invert(Rewriter *rewriter, Op *transpose, Change *change)
{
    Perm perm;
    assert_true(transpose_permutation(transpose, &perm));
    const Perm inverse = perm_inverse(&perm);
    const Type *type = transpose->results->type;
    for (int axis = 0; axis < perm.rank; axis++)
        if (type->extents[axis] != type->extents[0] || type->extents[axis] == 1)
            return false;
    if (perm_equal(&perm, &inverse))
        return false;
    Ints axes;
    perm_to_ints(&inverse, &axes);
    rewriter_begin(rewriter, op_scope(transpose)->module);
    Draft draft = draft_of(rewriter, transpose, transpose);
    draft_set_ints(&draft, FIELD_PERMUTATION, &axes);
    draft_replace(&draft);
    return rewriter_commit(rewriter, NULL, change, NULL);
}

TEST(inverting_a_transpose_of_an_argument_is_different_in_random_modules)
{
    int inverted = 0;
    for (int seed = 0; seed < 600; seed++) {
        Buffer text = {0};
        specimen_print(&text, seed % SPECIMEN_DIALECTS, seed, false);
        Module *module = open_cleanly(buffer_text(&text));
        Rewriter rewriter = {0};
        FOR_EACH_OP_UNDER (op, module->root) {
            Change change;
            if (op_kind(op) != OP_TRANSPOSE || op_operand(op, 0)->op || op_is_unused(op) ||
                !invert(&rewriter, op, &change))
                continue;
            assert_int_equal(check_change(&change, CHECK_QUICK, NULL).answer, CHECK_DIFFERENT);
            change_discard(module, &change);
            inverted++;
        }
        rewriter_free(&rewriter);
        module_free(module);
        buffer_free(&text);
    }
    assert_true(inverted >= 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_swapped_composition_is_different_for_every_kind_of_type),
        cmocka_unit_test(an_inverse_permutation_is_different),
        cmocka_unit_test(a_dropped_attribute_is_different),
        cmocka_unit_test(a_transpose_that_stays_for_other_users_is_looked_through),
        cmocka_unit_test(a_difference_names_the_first_index_and_both_elements),
        cmocka_unit_test(a_new_unknown_op_is_not_checked),
        cmocka_unit_test(a_step_may_rely_on_what_feeds_it_from_far_away),
        cmocka_unit_test(an_interrupted_check_claims_nothing),
        cmocka_unit_test(inverting_a_transpose_of_an_argument_is_different_in_random_modules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
