/* Input that is refused, the limits, and the inputs of a split file. */
#include "core/ops/fields/fields.h"
#include "core/ops/open.h"
#include "core/rewrite/context.h"
#include "core/text/lexer.h"
#include "core/text/reader.h"
#include "tests/support/reading.h"
#include "tests/support/rewriting.h"

TEST(broken_syntax_is_reported_where_it_is)
{
    assert_refused(SPAN("module {\n"
                        "  my.op (%a\n"),
                   "input.mlir:2:9: error: this '(' is not closed\n"
                   "  my.op (%a\n"
                   "        ^\n");
    assert_refused(SPAN("module {\n"
                        "  my.op\n"),
                   "1:8: error: this '{' is not closed");
    assert_refused(SPAN("my.op\n"
                        "}"),
                   "2:1: error: this '}' closes nothing");
    assert_refused(SPAN("my.op \"open\n"
                        "my.op \"\""),
                   "1:7: error: this string is not closed");
    assert_refused(SPAN("my.op : tensor<4xi8"), "1:15: error: this '<' is not closed");
    assert_refused(SPAN("%a = my.op %b:\n"
                        "%c = my.op"),
                   "1:15: error: the text breaks off here");
    assert_refused(SPAN("%a my.op"), "expected '=' after the op's results");
    assert_refused(SPAN("\"my.op\"()"), "expected ':' and the op's type");
    assert_refused(SPAN("%g:2 = my.op my.log %g#2"), "%g has no result #2");
    assert_refused(SPAN("%g:2000000000 = my.op"), "more results than it has types for");
    assert_refused(SPAN("#m = 1\n"
                        "#m = 2"),
                   "2:1: error: #m is defined twice");
    assert_refused(SPAN("Dear reader, this is prose."), "expected an op");
    assert_refused(SPAN("my.op “quoted”"),
                   "only strings and comments may hold non-ASCII characters");
}

TEST(binary_input_is_named)
{
    assert_refused(SPAN("ML\xEFR\x0DMLIR22\0\1"),
                   "MLIR bytecode; convert it to text with `mlir-opt");
    assert_refused(SPAN("\xFF\xFEm\0y\0"), "UTF-16");
    assert_refused(SPAN("\177ELF\2\1\1\0\0"), "this is a binary file");
    assert_refused(SPAN("my.op\n// \0"), "input.mlir:2:4: error: this is a binary file");
    assert_refused(SPAN("my.op \x1B"), "byte 0x1B is not text");
}

static void add_repeated(Buffer *text, const char *piece, size_t count)
{
    for (size_t i = 0; i < count; i++)
        buffer_add_text(text, piece);
}

static Buffer nested(const char *head, const char *open, const char *close, size_t depth)
{
    Buffer text = {0};
    buffer_add_text(&text, head);
    add_repeated(&text, open, depth);
    add_repeated(&text, close, depth);
    return text;
}

TEST(nesting_opens_up_to_its_limit_and_no_further)
{
    static const char *const forms[][3] = {
        {"", "my.for {\n", "}\n"}, {"my.op ", "[", "]"}, {"my.op ", "a<", ">"}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        Buffer deepest = nested(forms[i][0], forms[i][1], forms[i][2], MAX_NESTING);
        Buffer too_deep = nested(forms[i][0], forms[i][1], forms[i][2], MAX_NESTING + 1);
        module_free(open_cleanly(buffer_text(&deepest)));
        assert_refused(buffer_span(&too_deep), "the limit of 256 levels of nesting");
        buffer_free(&deepest);
        buffer_free(&too_deep);
    }
}

TEST(too_many_ops_are_refused)
{
    Buffer text = {0};
    add_repeated(&text, "a.b\n", MAX_OPS + 1);
    assert_refused(buffer_span(&text),
                   "10000001:1: error: the input is past the limit of 10 million");
    buffer_free(&text);
}

static OpKind kind_at_rank(size_t rank)
{
    Buffer text = {0};
    buffer_add_text(&text, "%n = stablehlo.negate %x : tensor<");
    add_repeated(&text, "1x", rank);
    buffer_add_text(&text, "f32>");
    Module *module = open_cleanly(buffer_text(&text));
    const OpKind kind = op_kind(op_at(module, "%n"));
    module_free(module);
    buffer_free(&text);
    return kind;
}

TEST(an_op_above_the_highest_rank_is_opaque)
{
    assert_int_equal(kind_at_rank(MAX_RANK), OP_ELEMENTWISE);
    assert_int_equal(kind_at_rank(MAX_RANK + 1), OP_OPAQUE);
}

TEST(extents_whose_product_overflows_have_no_count)
{
    Module *module =
        open_cleanly("%c = stablehlo.constant dense<1> : tensor<4294967296x4294967296x2xi8>");
    assert_int_equal(type_element_count(op_at(module, "%c")->results[0].type), -1);
    module_free(module);
}

static Module *open_split(const char *text, Buffer *messages, bool *all_read)
{
    Buffer copy = {0};
    buffer_add_text(&copy, text);
    Module *module =
        module_open(test_context()->ops, "input.mlir", &copy, true, messages, all_read);
    assert_non_null(module);
    assert_prints(module, text);
    return module;
}

TEST(only_five_dashes_after_a_space_separate_inputs)
{
    Buffer messages = {0};
    bool all_read;
    Module *module = open_split("!T = i8 %a = my.make : !T\n//-----\n// ----\n"
                                "my.halt // -----\n!T = f16 %a = my.make : !T\n",
                                &messages, &all_read);
    assert_true(all_read);
    assert_int_equal(module->root->region_count, 2);
    assert_int_equal(op_at(module, "@top/%a")->results[0].type->bits, 8);
    assert_int_equal(op_at(module, "@top~2/%a")->results[0].type->bits, 16);
    module_free(module);
}

TEST(a_broken_input_is_kept_and_the_others_are_read)
{
    Buffer messages = {0};
    bool all_read;
    Module *module =
        open_split("func.func @f() { (\n// -----\n%a = my.make\n", &messages, &all_read);
    assert_false(all_read);
    assert_contains(buffer_text(&messages), "input.mlir:1:");
    assert_true(span_is(op_name(op_at(module, "%a")), "my.make"));
    buffer_free(&messages);
    module_free(module);
}

TEST(inputs_that_reuse_an_alias_are_split_unasked)
{
    Module *module = open_cleanly("#m = 1\nmy.op\n// -----\n#m = 2\nmy.op\n");
    assert_int_equal(module->root->region_count, 2);
    module_free(module);
}

TEST(an_op_name_has_a_limit_and_indentation_has_none)
{
    Buffer text = {0};
    add_repeated(&text, " ", 70000);
    buffer_add_text(&text, "my.op\n");
    assert_valid(buffer_text(&text));
    buffer_add_text(&text, "my.");
    add_repeated(&text, "a", MAX_OP_NAME_BYTES);
    assert_refused(buffer_span(&text), "name is past the limit of 65535 bytes");
    buffer_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_op_name_has_a_limit_and_indentation_has_none),
        cmocka_unit_test(broken_syntax_is_reported_where_it_is),
        cmocka_unit_test(binary_input_is_named),
        cmocka_unit_test(nesting_opens_up_to_its_limit_and_no_further),
        cmocka_unit_test(too_many_ops_are_refused),
        cmocka_unit_test(an_op_above_the_highest_rank_is_opaque),
        cmocka_unit_test(extents_whose_product_overflows_have_no_count),
        cmocka_unit_test(only_five_dashes_after_a_space_separate_inputs),
        cmocka_unit_test(a_broken_input_is_kept_and_the_others_are_read),
        cmocka_unit_test(inputs_that_reuse_an_alias_are_split_unasked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
