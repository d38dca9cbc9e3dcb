/* The loader of descriptions: what it accepts, what it says of the rest, and the built-in files. */
#include "core/ops/family.h"
#include "core/ops/registry/listing.h"
#include "core/ops/registry/loader.h"
#include "tests/support/testing.h"

static OpRegistry *registry_of(const char *text)
{
    Buffer errors = {0};
    OpRegistry *registry = op_registry_create(&(RuleFile){"my.rules", span_of(text)}, 1, &errors);
    assert_string_equal(buffer_text(&errors), "");
    assert_non_null(registry);
    return registry;
}

static void assert_error(const char *text, const char *message)
{
    Buffer errors = {0};
    assert_null(op_registry_create(&(RuleFile){"my.rules", span_of(text)}, 1, &errors));
    assert_contains(buffer_text(&errors), message);
    buffer_free(&errors);
}

TEST(every_built_in_file_loads_without_an_error)
{
    assert_true(builtin_rule_file_count > 0);
    for (size_t i = 0; i < builtin_rule_file_count; i++) {
        const RuleFile *file = &builtin_rule_files[i];
        OpRegistry *registry = op_registry_create(NULL, 0, NULL);
        const Span name = span_between(file->name, strchr(file->name, '.'));
        const Dialect dialect = op_registry_dialect(registry, name);
        registry->dialects.at[dialect]->is_loaded = true;
        Buffer errors = {0};
        load_descriptions(registry, file, true, &errors);
        assert_string_equal(buffer_text(&errors), "");
        op_registry_free(registry);
    }
}

TEST(a_dialect_is_read_only_once_an_op_of_it_is_named)
{
    OpRegistry *registry = op_registry_create(NULL, 0, NULL);
    assert_null(op_registry_find(registry, SPAN("my.op")));
    assert_int_equal(registry->defs.count, 0);
    const OpDef *add = op_registry_find(registry, SPAN("mhlo.add"));
    assert_string_equal(add->name, "stablehlo.add");
    for (size_t i = 0; i < registry->defs.count; i++)
        assert_int_equal(registry->defs.at[i]->dialect, add->dialect);
    assert_string_equal(op_registry_find(registry, SPAN("addf"))->name, "arith.addf");
    assert_string_equal(op_registry_find(registry, SPAN("std.return"))->name, "func.return");
    op_registry_free(registry);
}

TEST(a_description_gives_places_defaults_and_operand_counts)
{
    OpRegistry *registry = registry_of("dialect my\n"
                                       "    ignores = label\n"
                                       "op my.sum, my.total is reduce  # two at once\n"
                                       "    dimensions = axes or dims or operand(1)\n"
                                       "    keep_dimensions = keep or true\n"
                                       "rule my.other\n"
                                       "    T(x, p) -> x\n");
    const OpDef *def = op_registry_find(registry, SPAN("my.total"));
    assert_ptr_equal(def->family, &reduce_family);
    assert_true(def->is_declared && op_def_accounts_for(def, SPAN("label")));
    assert_string_equal(op_def_source(def, FIELD_DIMENSIONS)->keys, "axes|dims");
    assert_true(span_is(op_def_source(def, FIELD_KEEP_DIMENSIONS)->fixed, "true"));
    assert_int_equal(def->least_operands, 1);
    assert_int_equal(def->most_operands, 2);
    op_registry_free(registry);
}

TEST(an_error_points_at_its_place_and_offers_the_nearest_name)
{
    assert_error("op my.t is transpoze\n    permutation = order\n",
                 "my.rules:1:12: error: no family is named 'transpoze'; did you mean transpose?\n"
                 "op my.t is transpoze\n"
                 "           ^\n");
    assert_error("op my.t is transpose\n\tpermutaton = order\n",
                 "my.rules:2:2: error: a transpose has no field 'permutaton'; did you mean "
                 "permutation");
    assert_error("op my.s is along\n    axis = axis\n", "its fields are dimensions, dimension");
    assert_error("op my.a is elementwise\n    computes = ad\n", "did you mean add");
    assert_error("op my.a is elementwise\n    traits = comutes\n", "did you mean commutes?");
    assert_error("op my.t is transpose\n    permutation = keywrd(dims)\n", "did you mean keyword?");
    assert_error("opp my.t is transpose\n", "not 'opp'; did you mean op?");
}

TEST(a_description_that_cannot_hold_is_refused)
{
    static const char *const cases[][2] = {
        {"op my.a is elementwise\nop my.b, my.a is elementwise",
         "2:10: error: my.a is described already, in my.rules"},
        {"op my.a, my.a is elementwise", "my.a is described already"},
        {"op tosa.add is elementwise", "tosa.add is built in"},
        {"op mhlo.add is elementwise", "describe stablehlo.add"},
        {"dialect tosa", "tosa is described already"},
        {"op my.a is elementwise\ndialect my", "before its ops"},
        {"op relu is elementwise", "as in my.relu"},
        {"op my.a, your.a is elementwise", "share their dialect"},
        {"op my.t is transpose", "needs a line `permutation = ...` or `swap = ...`"},
        {"op my.t is transpose\npermutation = order", "1:12: error: a transpose needs"},
        {"op my.a is elementwise\ncomputes = add", "indent this line"},
        {"  op my.a is elementwise", "continues no entry"},
        {"op my.t is transpose\n swap = a", "expected ',', but the entry ends here"},
        {"op my.t is transpose\n swap = a, b\n permutation = p", "not both"},
        {"op my.t is transpose\n permutation = \"order\"", "without quotes"},
        {"op my.t is transpose\n permutation = a\n permutation = b", "given twice"},
        {"op my.t is transpose\n permutation = operand(0)", "from 1 on"},
        {"op my.t is transpose\n permutation = p\n computes = add", "without `computes`"},
        {"op my.s is reduce\n dimension = d\n computes = exp", "does not combine"},
        {"op my.s is along\n dimension = d\n computes = add", "softmax"},
        {"op my.m is product\n formula = \"m k, k n -> m x\"", "no operand has"},
        {"op my.m is product\n formula = \"m k -> m\"", "two operands and a result"},
        {"op my.m is product\n formula = \"m k, k n", "not closed"},
        {"op my.m is product\n formula = \"mk,kn->mn\"\n operands = 1", "at least 2 operands"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_error(cases[i][0], cases[i][1]);
}

static void assert_described(OpRegistry *registry, const char *name, const char *expected)
{
    Buffer text = {0};
    assert_true(describe_ops_named(&text, registry, span_of(name)));
    assert_string_equal(buffer_text(&text), expected);
    buffer_free(&text);
}

TEST(a_byte_order_mark_and_other_line_ends_change_nothing)
{
    OpRegistry *registry = registry_of("\xEF\xBB\xBFop my.a, my.b is concat\r\n"
                                       "\r\n"
                                       "    dimension = axis # caf\xC3\xA9\r\n");
    assert_described(registry, "my.b", "op my.b is concat\n\n    dimension = axis\n");
    op_registry_free(registry);
    assert_error("\xEF\xBB\xBFop my.a is conct\r\n", "my.rules:1:12: error");
}

TEST(a_built_in_description_loads_under_another_name)
{
    OpRegistry *registry = op_registry_create(NULL, 0, NULL);
    op_registry_load_all(registry);
    Buffer text = {0};
    for (size_t i = 0; i < registry->defs.count; i++)
        buffer_printf(&text, "op my.op%zu%.*s\n", i, SPAN_ARG(registry->defs.at[i]->entry->body));
    OpRegistry *copy = registry_of(buffer_text(&text));
    assert_int_equal(copy->defs.count, registry->defs.count);
    for (size_t i = 0; i < copy->defs.count; i++)
        assert_ptr_equal(copy->defs.at[i]->family, registry->defs.at[i]->family);
    buffer_free(&text);
    op_registry_free(copy);
    op_registry_free(registry);
}

TEST(an_unknown_name_is_answered_with_the_nearest)
{
    OpRegistry *registry = op_registry_create(NULL, 0, NULL);
    Buffer text = {0};
    assert_false(describe_ops_named(&text, registry, SPAN("tosa.transpse")));
    assert_contains(buffer_text(&text), "did you mean tosa.transpose");
    buffer_free(&text);
    op_registry_free(registry);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_built_in_file_loads_without_an_error),
        cmocka_unit_test(a_dialect_is_read_only_once_an_op_of_it_is_named),
        cmocka_unit_test(a_description_gives_places_defaults_and_operand_counts),
        cmocka_unit_test(an_error_points_at_its_place_and_offers_the_nearest_name),
        cmocka_unit_test(a_description_that_cannot_hold_is_refused),
        cmocka_unit_test(a_byte_order_mark_and_other_line_ends_change_nothing),
        cmocka_unit_test(a_built_in_description_loads_under_another_name),
        cmocka_unit_test(an_unknown_name_is_answered_with_the_nearest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
