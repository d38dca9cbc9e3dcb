/* Each form of MLIR text that hides where an op ends or what it uses. */
#include "tests/support/reading.h"

TEST(line_breaks_mean_nothing)
{
    assert_reads("%p = math.exp %in : f32 %q = math.log %p : f32", "math.exp math.log",
                 "%p:1 %q:0 in %in:1");
    assert_reads("%p\n"
                 "  = arith.mulf %in, // not %in\n"
                 "  %in\n"
                 "  : f32",
                 "arith.mulf", "%p:0 in %in:2");
    assert_reads("\"sink\"(%in) : (f32) -> () \"sink\"(%in) : (f32) -> ()", "sink sink",
                 "in %in:2");
}

TEST(an_op_may_go_on_with_a_word_on_a_later_line)
{
    assert_reads("%t = linalg.transpose ins(%i : tensor<4x5xi8>)\n"
                 "  outs(%o : tensor<5x4xi8>)\n"
                 "  permutation = [1, 0]\n",
                 "linalg.transpose", "%t:0 in %i:1 in %o:1");
    assert_reads("scf.if %on {\n"
                 "}\n"
                 "else {\n"
                 "  my.log %on\n"
                 "}",
                 "scf.if my.log", "in %on:2");
    assert_reads("%r = scf.index_switch %k -> i8\n"
                 "case 1 { scf.yield %a : i8 }\n"
                 "default { scf.yield %a : i8 }",
                 "scf.index_switch scf.yield scf.yield", "%r:0 in %a:2 in %k:1");
}

TEST(results_may_be_absent_or_unnamed)
{
    assert_reads("my.log %in : i8\n"
                 "vector.transpose %v, [1, 0] : vector<4x5xi8> to vector<5x4xi8>\n"
                 "my.halt",
                 "my.log vector.transpose my.halt", "in %in:1 in %v:1");
}

TEST(a_default_dialect_drops_its_prefix)
{
    assert_reads("func.func @loop(%k: i8) { call @loop(%k) : (i8) -> () return }",
                 "func.func call return", "%k:1");
    assert_reads("pdl.pattern : benefit(2) {\n"
                 "  %op = operation \"my.add\"(%in : !pdl.value)\n"
                 "  rewrite %op with \"fuse\"(%in : !pdl.value)\n"
                 "}",
                 "pdl.pattern operation rewrite", "%op:1 in %in:2");
    assert_reads("func @old(%k: f32) -> f32 {\n"
                 "  %s = addf %k, %k : f32\n"
                 "  return %s : f32\n"
                 "}",
                 "func addf return", "%k:2 %s:1");
}

TEST(the_name_of_an_op_may_be_a_keyword_or_an_argument)
{
    assert_reads("memref.global \"public\" constant @table : memref<4xi8> = dense<7>",
                 "memref.global", "");
    assert_reads(
        "%m = stablehlo.reduce(%in init: %low) applies stablehlo.maximum across dimensions = "
        "[0] : (tensor<4xi8>, tensor<i8>) -> tensor<i8>",
        "stablehlo.reduce", "%m:0 in %in:1 in %low:1");
}

TEST(a_string_before_a_bracket_need_not_start_an_op)
{
    assert_reads("func.func @\"two words\"(%k: i8) { return }", "func.func return", "%k:0");
    assert_reads("%s = llvm.call_intrinsic \"llvm.sqrt\"(%in) : (f64) -> f64",
                 "llvm.call_intrinsic", "%s:0 in %in:1");
}

TEST(braces_open_a_region_or_a_dictionary_in_either_order)
{
    assert_reads("scf.if %on { scf.yield } {my.hot}", "scf.if scf.yield", "in %on:1");
    assert_reads("module attributes {\n"
                 "  my.hot\n"
                 "} {}",
                 "module", "");
    assert_reads(
        "func.func @id(%k: i8 {my.a = 2}) -> (i8 {my.b}) attributes {my.c} { return %k : i8 }",
        "func.func return", "%k:1");
    assert_reads("my.patterns %in {\n"
                 "  my.pattern.fold\n"
                 "} : i8",
                 "my.patterns my.pattern.fold", "in %in:1");
}

TEST(braces_may_hold_a_name_or_uses_and_no_ops)
{
    assert_reads("%m = linalg.map { math.exp } ins(%i : tensor<4xf32>) outs(%i : tensor<4xf32>)",
                 "linalg.map", "%m:0 in %i:2");
    assert_reads("%m = linalg.reduce { arith.addf {my.fast} } ins(%i : tensor<4xf32>) outs(%o : "
                 "tensor<f32>) dimensions = [0]",
                 "linalg.reduce", "%m:0 in %i:1 in %o:1");
    assert_reads("%c = flow.tensor.clone %in : tensor<?x?xi8>{%rows, %rows}", "flow.tensor.clone",
                 "%c:0 in %in:1 in %rows:2");
}

TEST(generic_ops_have_properties_regions_and_attributes)
{
    assert_reads(
        "%o = \"my.op\"(%in) <{\"a key\" = 3}> ({ \"my.end\"(%in) : (i8) -> () }, {}) {z = 1} "
        ": (i8) -> i8",
        "my.op my.end", "%o:0 in %in:2");
    assert_reads(
        "%g = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = "
        "[\"parallel\"]} outs(%o : tensor<4xi8>) { ^body(%e: i8): linalg.yield %e : i8 } -> "
        "tensor<4xi8> my.log %g",
        "linalg.generic linalg.yield my.log", "%g:1 %e:1 in %o:1");
}

TEST(loops_define_values_left_of_an_equals_sign)
{
    assert_reads(
        "%sum = scf.for %k = %lo to %hi step %lo iter_args(%acc = %z) -> i8 { scf.yield %acc : "
        "i8 }",
        "scf.for scf.yield", "%sum:0 %k:0 %acc:1 in %lo:2 in %hi:1 in %z:1");
    assert_reads("affine.for\n"
                 "%k = max affine_map<()[s] -> (0, s)>()[%lo] to 8 { my.log %k }",
                 "affine.for my.log", "%k:1 in %lo:1");
}

TEST(an_empty_loop_still_defines_its_variables)
{
    assert_reads("func.func @spin(%n: index) { scf.for %k = %n to %n step %n {} return }",
                 "func.func scf.for return", "%n:3 %k:0");
    assert_reads(
        "func.func @spin(%n: index) { scf.parallel (%k) = (%n) to (%n) step (%n) { scf.reduce "
        "} return }",
        "func.func scf.parallel scf.reduce return", "%n:3 %k:0");
}

TEST(header_arguments_reach_the_regions_without_labels)
{
    assert_reads(
        "%w = scf.while (%a = %in) : (i8) -> i8 { scf.condition(%on) %a : i8 } do { ^next(%a: "
        "i8): my.log %a scf.yield %a : i8 }",
        "scf.while scf.condition my.log scf.yield", "%w:0 %a:1 %a:2 in %on:1 in %in:1");
    assert_reads(
        "%w = stablehlo.while(%a = %in) : tensor<i1>\n"
        "cond { stablehlo.return %a : tensor<i1> } do { %n = stablehlo.and %a, %a : tensor<i1> "
        "stablehlo.return %n : tensor<i1> }",
        "stablehlo.while stablehlo.return stablehlo.and stablehlo.return",
        "%w:0 %a:1 %a:2 %n:1 in %in:1");
    assert_reads("%m = stablehlo.reduce(%in init: %z) across dimensions = [0] : (tensor<4xi8>, "
                 "tensor<i8>) -> tensor<i8>\n"
                 "reducer(%l: tensor<i8>, %r: tensor<i8>) { stablehlo.return %r : tensor<i8> }",
                 "stablehlo.reduce stablehlo.return", "%m:0 %l:0 %r:1 in %in:1 in %z:1");
}

TEST(a_known_name_in_a_header_is_a_use_and_a_new_one_an_argument)
{
    assert_reads(
        "func.func @grid(%n: index) { scf.forall (%y, %x) in (4, %n) { my.log %x } return }",
        "func.func scf.forall my.log return", "%n:1 %y:0 %x:1");
    assert_reads(
        "%m = linalg.map ins(%i : tensor<4xi8>) outs(%o : tensor<4xi8>) (%e: i8, %old: i8) { "
        "linalg.yield %e : i8 }",
        "linalg.map linalg.yield", "%m:0 %e:1 %old:0 in %i:1 in %o:1");
    assert_reads("func.func private @declared(%k: i8) -> i8", "func.func", "");
}

TEST(result_groups_and_odd_names)
{
    assert_reads("%g:2, %z = \"my.three\"() : () -> (i8, i8, i8) my.log %g#1, %g, %g #1",
                 "my.three my.log", "%g#0:1 %g#1:2 %z:0");
    assert_reads("%x-1.$_ = my.make my.log %x-1.$_->%7", "my.make my.log", "%x-1.$_:1 in %7:1");
}

TEST(sibling_regions_and_later_ops_reuse_names)
{
    assert_reads(
        "scf.if %on { %v = my.make my.log %v } else { %v = my.make } %v = my.make my.log %v, %v",
        "scf.if my.make my.log my.make my.make my.log", "%v:1 %v:0 %v:2 in %on:1");
    assert_reads(
        "%s = scf.for %k = %n to %n step %n iter_args(%s = %z) -> i8 { scf.yield %s : i8 }",
        "scf.for scf.yield", "%s:0 %k:0 %s:1 in %n:3 in %z:1");
}

TEST(a_use_may_precede_its_definition)
{
    assert_reads(
        "func.func @late() { cf.br ^make ^show: my.log %v return ^make: %v = my.make cf.br "
        "^show }",
        "func.func cf.br my.log return my.make cf.br", "%v:1");
    assert_reads("module { my.log %v %v = my.make }", "module my.log my.make", "%v:1?");
}

TEST(a_label_is_a_successor_unless_a_colon_follows)
{
    assert_reads(
        "func.func @fork(%on: i1) { cf.cond_br %on, ^to(%on : i1), ^to(%on : i1) ^to(%got: "
        "i1): \"my.jump\"(%got)[^end] : (i1) -> () ^end: return }",
        "func.func cf.cond_br my.jump return", "%on:3 %got:1");
}

TEST(uses_hide_in_expressions_and_regions)
{
    assert_reads("%e = affine.load %buf[%k mod 4, symbol(%k) * 2] : memref<4x4xi8>", "affine.load",
                 "%e:0 in %buf:1 in %k:2");
    assert_reads("%v = my.make my.outer { my.inner { my.log %v } } my.view <%v>",
                 "my.make my.outer my.inner my.log my.view", "%v:2");
}

TEST(arrows_and_comparisons_are_no_brackets)
{
    assert_reads("affine.if affine_set<(i) : (i - 2 >= 0, i <= 9)>(%k) {} my.log %k",
                 "affine.if my.log", "in %k:2");
    assert_reads("\"my.op\"() {m = #my.map<{p -> q}, \")>%k//\">} : () -> () my.halt",
                 "my.op my.halt", "");
}

TEST(strings_hide_everything)
{
    assert_reads("\"my.op\"() {\"x y\" = \"\\5C\\\\\\\" } // %k\", to = @\"a b\"::@c, id = "
                 "distinct[3]<0>} : () -> () my.halt",
                 "my.op my.halt", "");
}

TEST(aliases_sit_between_ops_without_a_terminator)
{
    assert_reads(
        "#one = 1 : i8 func.func private @f() #two = 2 !Byte = i8 func.func private @g() -> "
        "!Byte !Old = type f16",
        "func.func func.func", "");
}

TEST(locations_trail_ops_and_arguments)
{
    assert_reads("func.func @at(%k: i8 loc(\"k\")) { return loc(#end) } "
                 "loc(callsite(\"at\"(\"m.py\":3:1 to :8) at fused[\"n\", unknown]))\n"
                 "#end = loc(\"m.py\":4:1)\n",
                 "func.func return", "%k:0");
}

TEST(resources_follow_the_ops)
{
    assert_reads("%w = arith.constant dense_resource<bias> : tensor<2xi8> {-# dialect_resources: { "
                 "builtin: { bias: \"0x010000000509\" } } #-}",
                 "arith.constant", "%w:0");
}

TEST(a_returned_function_is_one_value)
{
    assert_reads("func.func @get(%f: () -> ()) -> (() -> ()) { return %f : () -> () }",
                 "func.func return", "%f:1");
}

TEST(repeated_types_hide_no_use)
{
    assert_reads("my.view %a : tensor<?xi8>{%n}\n"
                 "my.view %a : tensor<?xi8>{%n}\n"
                 "my.log %a : i8\n"
                 "my.log %a : i8\n"
                 "  , %n\n",
                 "my.view my.view my.log my.log", "in %a:4 in %n:3");
}

TEST(an_unknown_op_may_define_values_and_wrap_ops)
{
    assert_reads("func.func @f() { my.each %k { my.log %k } return }",
                 "func.func my.each my.log return", "in %k:2");
    assert_reads("%r = my.island wraps \"mhlo.negate\"(%in) : (tensor<i8>) -> tensor<i8>",
                 "my.island", "%r:0 in %in:1");
}

TEST(nothing_but_comments_is_a_module_too)
{
    assert_reads("", "", "");
    assert_reads("// only this\n"
                 "\n",
                 "", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(line_breaks_mean_nothing),
        cmocka_unit_test(an_op_may_go_on_with_a_word_on_a_later_line),
        cmocka_unit_test(results_may_be_absent_or_unnamed),
        cmocka_unit_test(a_default_dialect_drops_its_prefix),
        cmocka_unit_test(the_name_of_an_op_may_be_a_keyword_or_an_argument),
        cmocka_unit_test(a_string_before_a_bracket_need_not_start_an_op),
        cmocka_unit_test(braces_open_a_region_or_a_dictionary_in_either_order),
        cmocka_unit_test(braces_may_hold_a_name_or_uses_and_no_ops),
        cmocka_unit_test(generic_ops_have_properties_regions_and_attributes),
        cmocka_unit_test(loops_define_values_left_of_an_equals_sign),
        cmocka_unit_test(an_empty_loop_still_defines_its_variables),
        cmocka_unit_test(header_arguments_reach_the_regions_without_labels),
        cmocka_unit_test(a_known_name_in_a_header_is_a_use_and_a_new_one_an_argument),
        cmocka_unit_test(result_groups_and_odd_names),
        cmocka_unit_test(sibling_regions_and_later_ops_reuse_names),
        cmocka_unit_test(a_use_may_precede_its_definition),
        cmocka_unit_test(a_label_is_a_successor_unless_a_colon_follows),
        cmocka_unit_test(uses_hide_in_expressions_and_regions),
        cmocka_unit_test(arrows_and_comparisons_are_no_brackets),
        cmocka_unit_test(strings_hide_everything),
        cmocka_unit_test(aliases_sit_between_ops_without_a_terminator),
        cmocka_unit_test(locations_trail_ops_and_arguments),
        cmocka_unit_test(resources_follow_the_ops),
        cmocka_unit_test(a_returned_function_is_one_value),
        cmocka_unit_test(repeated_types_hide_no_use),
        cmocka_unit_test(an_unknown_op_may_define_values_and_wrap_ops),
        cmocka_unit_test(nothing_but_comments_is_a_module_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
