/* The user's text after a change between two printouts, which are written as mlir-opt prints. */
#include "core/compiler/text/printout.h"
#include "core/compiler/text/transition.h"
#include "tests/support/testing.h"
#include "tests/support/workbench.h"

#define PRINTED(body)                                                                              \
    "module {\n  func.func @f(%arg0: i32 loc(#loc9)) {\n" body "  } loc(#loc8)\n} loc(#loc7)\n"

typedef struct Case {
    const char *spelled, *before, *after, *wanted, *root;
} Case;

static void check(Case given)
{
    Workbench bench = workbench_open(given.spelled);
    Transition transition;
    assert_true(transition_make(&transition, session_module(bench.session), span_of(given.before),
                                span_of(given.after), &bench.err));
    assert_string_equal(transition.module->source.data, given.wanted);
    assert_string_equal(transition.root, given.root);
    transition_free(&transition);
    workbench_close(&bench);
}

TEST(a_replacement_inherits_the_name_and_its_helpers_are_named_after_it)
{
    check((Case){
        "func.func @f(%x: i32) {\r\n  // why\r\n  %y = t.old %x : i32\r\n"
        "  \"t.use\"(%y) : (i32) -> () loc(\"mine\")\r\n}\r\n",
        PRINTED("    %0 = t.old %arg0 : i32 loc(#loc1)\n    t.use %0 : i32 loc(#loc2)\n"),
        PRINTED("    %0 = t.half %arg0 : i32 loc(#loc1)\n    %1 = t.new %0 : i32 loc(#loc1)\n"
                "    t.use %1 : i32 loc(#loc2)\n"),
        "func.func @f(%x: i32) {\r\n  // why\r\n  %y_1 = t.half %x : i32\r\n"
        "  %y = t.new %y_1 : i32\r\n  \"t.use\"(%y) : (i32) -> () loc(\"mine\")\r\n}\r\n",
        "%y"});
}

TEST(ops_that_read_alike_and_have_no_location_are_told_apart_by_their_operands)
{
    check((Case){"func.func @f(%x: i32) {\n  %a = t.neg %x : i32\n  %k = t.one : i32\n"
                 "  %b = t.neg %k : i32\n  t.use %b : i32\n}\n",
                 PRINTED("    %0 = t.neg %arg0 : i32\n    %1 = t.one : i32\n"
                         "    %2 = t.neg %1 : i32\n    t.use %2 : i32\n"),
                 PRINTED("    %0 = t.one : i32\n    %1 = t.neg %0 : i32\n    t.use %1 : i32\n"),
                 "func.func @f(%x: i32) {\n  %k = t.one : i32\n"
                 "  %b = t.neg %k : i32\n  t.use %b : i32\n}\n",
                 "%a"});
}

TEST(names_outlast_a_pass_that_strips_every_location)
{
    check((Case){"func.func @f(%x: i32) {\n  %a = t.old %x : i32\n  %b = t.neg %a : i32\n"
                 "  t.use %b : i32\n}\n",
                 PRINTED("    %0 = t.old %arg0 : i32 loc(#loc1)\n"
                         "    %1 = t.neg %0 : i32 loc(#loc2)\n    t.use %1 : i32 loc(#loc3)\n"),
                 PRINTED("    %0 = t.new %arg0 : i32\n    %1 = t.neg %0 : i32\n"
                         "    t.use %1 : i32\n"),
                 "func.func @f(%x: i32) {\n  %a = t.new %x : i32\n  %b = t.neg %a : i32\n"
                 "  t.use %b : i32\n}\n",
                 "%a"});
}

TEST(a_new_terminator_is_laid_to_the_op_that_it_ends)
{
#define MAP(end) "    %0 = t.map {\n      " end " : i32 loc(#loc2)\n    } loc(#loc1)\n"
    check((Case){"func.func @f(%x: i32) {\n  %y = t.map {\n    t.yield %x : i32\n  }\n}\n",
                 PRINTED(MAP("t.yield %arg0")), PRINTED(MAP("t.give %arg0")),
                 "func.func @f(%x: i32) {\n  %y = t.map {\n    t.give %x : i32\n  }\n}\n", "%y"});
}

TEST(the_tools_aliases_are_written_out_unless_the_user_has_the_same)
{
    check((Case){"#map = #t.rows\n#mine = #t.columns\nfunc.func @f(%x: i32) {\n"
                 "  t.a {m = #mine}\n  t.b {m = #map}\n}\n",
                 "#map = #t.columns\n#map1 = #t.rows\n" PRINTED(
                     "    t.a {m = #map} loc(#loc1)\n    t.b {m = #map1} loc(#loc2)\n"),
                 "#map = #t.rows\n#map1 = #t.columns\n" PRINTED(
                     "    t.c {m = #map, n = #map1} loc(#loc3)\n    t.a {m = #map1} loc(#loc1)\n"),
                 "#map = #t.rows\n#mine = #t.columns\nfunc.func @f(%x: i32) {\n"
                 "  t.c {m = #map, n = #t.columns}\n  t.a {m = #mine}\n}\n",
                 "t.b"});
}

TEST(results_keep_the_users_grouping)
{
    check((Case){
        "func.func @f(%x: i32) {\n  %p, %q = t.two %x : i32\n  t.use %q : i32\n}\n",
        PRINTED("    %0:2 = t.two %arg0 : i32 loc(#loc1)\n    t.use %0#1 : i32 loc(#loc2)\n"),
        PRINTED("    %0:2 = t.pair %arg0 : i32 loc(#loc1)\n    t.use %0#0 : i32 loc(#loc2)\n"),
        "func.func @f(%x: i32) {\n  %p, %q = t.pair %x : i32\n  t.use %p : i32\n}\n", "%p"});
}

TEST(an_op_that_leaves_its_region_does_not_clash_with_a_namesake)
{
#define REGION(body, location) "    t.run {\n" body "    } loc(" location ")\n"
    check((Case){
        "func.func @f(%x: i32) {\n  t.run {\n    %v = t.one : i32\n    t.use %v : i32\n  }\n"
        "  t.run {\n    %v = t.two : i32\n    t.use %v : i32\n  }\n}\n",
        PRINTED(
            REGION("      %0 = t.one : i32 loc(#loc1)\n      t.use %0 : i32 loc(#loc2)\n", "#loc3")
                REGION("      %0 = t.two : i32 loc(#loc4)\n      t.use %0 : i32 loc(#loc5)\n",
                       "#loc6")),
        PRINTED(
            "    %0 = t.one : i32 loc(#loc1)\n" REGION("      t.use %0 : i32 loc(#loc2)\n", "#loc3")
                REGION("      %1 = t.two : i32 loc(#loc4)\n      t.use %1 : i32 loc(#loc5)\n",
                       "#loc6")),
        "func.func @f(%x: i32) {\n    %v = t.one : i32\n  t.run {\n    t.use %v : i32\n  }\n"
        "  t.run {\n    %v_1 = t.two : i32\n    t.use %v_1 : i32\n  }\n}\n",
        ""});
}

TEST(a_resource_that_the_tool_makes_takes_the_place_of_the_users)
{
#define BLOB(key) "{-#\n  dialect_resources: {builtin: {" key ": \"0x0100000007\"}}\n#-}\n"
    check((Case){
        "func.func @f(%x: i32) {\n  t.use dense_resource<old>\n}\n// data\n" BLOB("old"),
        PRINTED("    t.use dense_resource<old> loc(#loc1)\n") "#loc1 = loc(\"a\")\n" BLOB("old"),
        PRINTED("    t.use dense_resource<new> loc(#loc1)\n") "#loc1 = loc(\"a\")\n" BLOB("new"),
        "func.func @f(%x: i32) {\n  t.use dense_resource<new>\n}\n// data\n\n" BLOB("new"),
        "t.use"});
}

TEST(a_printout_is_found_amid_noise_and_only_its_locations_are_stripped)
{
    Buffer plain = {0};
    printout_strip(&plain,
                   printout_find(SPAN("module {\n}\nnote: {\n#loc1 = loc(\"a\")\n#m = 1\n"
                                      "module {\n  t.a {s = \" loc(x)\", l = loc(\"b\")} "
                                      "loc(#loc1)\n} loc(#loc)\n#loc = loc(unknown)\n\nbye\n")));
    assert_string_equal(buffer_text(&plain),
                        "#m = 1\nmodule {\n  t.a {s = \" loc(x)\", l = loc(\"b\")}\n}\n");
    buffer_free(&plain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_replacement_inherits_the_name_and_its_helpers_are_named_after_it),
        cmocka_unit_test(ops_that_read_alike_and_have_no_location_are_told_apart_by_their_operands),
        cmocka_unit_test(names_outlast_a_pass_that_strips_every_location),
        cmocka_unit_test(a_new_terminator_is_laid_to_the_op_that_it_ends),
        cmocka_unit_test(the_tools_aliases_are_written_out_unless_the_user_has_the_same),
        cmocka_unit_test(results_keep_the_users_grouping),
        cmocka_unit_test(an_op_that_leaves_its_region_does_not_clash_with_a_namesake),
        cmocka_unit_test(a_resource_that_the_tool_makes_takes_the_place_of_the_users),
        cmocka_unit_test(a_printout_is_found_amid_noise_and_only_its_locations_are_stripped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
