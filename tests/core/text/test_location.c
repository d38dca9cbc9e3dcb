#include "core/text/location.h"

#include "tests/support/reading.h"

static void assert_location(const char *location, const char *brief, const char *all)
{
    Buffer text = {0};
    buffer_printf(&text,
                  "#file = loc(\"src/model.py\":12:4)\n%%y = \"my.op\"(%%x) : (f32) -> f32%s\n"
                  "#name = loc(\"conv1\"(#file))\n#caller = loc(\"train.py\":80:0 to :9)\n"
                  "#ring = loc(fused[#ring, #ring])\n",
                  location);
    Module *module = open_cleanly(text.data);
    Buffer out = {0};
    assert_int_equal(location_print_short(&out, op_at(module, "%y")), *brief != '\0');
    assert_string_equal(buffer_text(&out), brief);
    buffer_truncate(&out, 0);
    location_print_all(&out, op_at(module, "%y"));
    assert_string_equal(buffer_text(&out), all);
    module_free(module);
    buffer_free(&text);
    buffer_free(&out);
}

TEST(aliases_names_and_files_resolve)
{
    assert_location(" loc(#file)", "model.py:12", "src/model.py:12:4");
    assert_location(" loc(#name)", "conv1 (model.py:12)", "conv1, src/model.py:12:4");
    assert_location(" loc(\"relu\")", "relu", "relu");
    assert_location(" loc(\"jit(f)/jit(main)/while/body/encoder/dense/tanh\")",
                    ".../while/body/encoder/dense/tanh",
                    "jit(f)/jit(main)/while/body/encoder/dense/tanh");
}

TEST(call_sites_and_fused_lists_give_the_innermost_first)
{
    assert_location(" loc(callsite(#name at #caller))", "conv1 (model.py:12)",
                    "conv1, src/model.py:12:4, train.py:80:0");
    assert_location(" loc(fused<\"why\">[unknown, #caller, \"bias\"(#file), #file])",
                    "bias (train.py:80)", "train.py:80:0, bias, src/model.py:12:4");
}

TEST(a_location_that_tells_nothing_prints_nothing)
{
    assert_location("", "", "");
    assert_location(" loc(unknown)", "", "");
    assert_location(" loc(#missing)", "", "");
    assert_location(" loc(#ring)", "", "");
}

TEST(a_location_is_found_from_the_end_past_brackets_in_strings)
{
    Module *module = open_cleanly("%a = my.op : i32 loc(\"f(\\\"x\"(\"m.py\":1:2))\n"
                                  "%b:2 = my.op \" loc(\" : () -> (i32, i32)\n"
                                  "%c = my.alloc(%a)\n");
    assert_true(span_is(op_location(op_at(module, "%a")), " loc(\"f(\\\"x\"(\"m.py\":1:2))"));
    assert_int_equal(op_location(op_at(module, "%b")).length, 0);
    assert_int_equal(op_location(op_at(module, "%c")).length, 0);
    module_free(module);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_location_is_found_from_the_end_past_brackets_in_strings),
        cmocka_unit_test(aliases_names_and_files_resolve),
        cmocka_unit_test(call_sites_and_fused_lists_give_the_innermost_first),
        cmocka_unit_test(a_location_that_tells_nothing_prints_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
