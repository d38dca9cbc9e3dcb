/* Lays out random graphs, then reads each drawing back as an eye would. */
#include "core/ops/open.h"
#include "core/view/graph/draw.h"
#include "core/view/graph/neighbours.h"
#include "tests/support/reading.h"
#include "tests/support/workbench.h"

enum { UP = 1, DOWN = 2, LEFT = 4, RIGHT = 8, GRAPHS = 150, MOST_OPS = 45 };

/* Opaque ops of any number of operands and results, with edges both short and long. */
static void print_random_op(Buffer *out, Random *random, int number, int *results)
{
    results[number] = random_below(random, 6) ? 1 : 3;
    if (!random_below(random, 8)) {
        results[number] = 1;
        buffer_printf(out, "  %%v%d = arith.constant dense<1> : tensor<2xi8>\n", number);
        return;
    }
    buffer_printf(out, "  %%v%d%s = \"my.%.*s\"(", number, results[number] > 1 ? ":3" : "",
                  random_between(random, 1, 12), "operationname");
    const int operands = random_below(random, 20) ? random_below(random, 4) : 13;
    for (int i = 0; i < operands; i++) {
        const int source = number - 1 - random_below(random, random_below(random, 4) ? 3 : 30);
        buffer_add_text(out, i ? ", " : "");
        if (source < 0)
            buffer_printf(out, "%%arg%d", -source % 2);
        else if (results[source] > 1)
            buffer_printf(out, "%%v%d#%d", source, random_below(random, 3));
        else
            buffer_printf(out, "%%v%d", source);
    }
    buffer_add_text(out, ") : (");
    for (int i = 0; i < operands; i++)
        buffer_printf(out, "%stensor<2xi8>", i ? ", " : "");
    buffer_printf(out, ") -> (tensor<2xi8>%s)\n",
                  results[number] > 1 ? ", tensor<2xi8>, tensor<2xi8>" : "");
}

static Module *random_module(Random *random, int ops)
{
    Buffer text = {0};
    int results[MOST_OPS];
    buffer_add_text(&text, "func.func @f(%arg0: tensor<2xi8>, %arg1: tensor<2xi8>) {\n");
    for (int i = 0; i < ops; i++)
        print_random_op(&text, random, i, results);
    buffer_add_text(&text, "  return\n}\n");
    Module *module = open_cleanly(buffer_text(&text));
    buffer_free(&text);
    return module;
}

static int ways_of(char32_t glyph)
{
    static const char32_t glyphs[] = U"   │ ╯╮┤ ╰╭├─┴┬┼";
    for (int ways = 0; glyph != ' ' && ways < 16; ways++)
        if (glyphs[ways] == glyph)
            return ways;
    return 0;
}

typedef struct Tracing {
    const Graph *graph;
    const Canvas *canvas;
    int net;
    int arrivals, crossings;
} Tracing;

static int node_at(const Graph *graph, int x, int y)
{
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (rect_holds(graph->nodes.at[i].box, x, y))
            return (int)i;
    return -1;
}

static void arrive(Tracing *tracing, int node, int x)
{
    int matching = 0;
    for (size_t i = 0; i < tracing->graph->edges.count; i++) {
        const GraphEdge *edge = &tracing->graph->edges.at[i];
        matching += edge->to == node && edge->x == x && edge->net == tracing->net;
    }
    assert_int_equal(matching, 1);
    tracing->arrivals++;
}

/* Enters the cell from the side `from`. A level wire passes under an upright one. */
static void follow(Tracing *tracing, int x, int y, int from)
{
    const int node = node_at(tracing->graph, x, y);
    if (node >= 0) {
        assert_int_equal(from, UP);
        arrive(tracing, node, x);
        return;
    }
    int ways = ways_of(canvas_cell(tracing->canvas, x, y).glyph);
    const bool crosses = ways == (UP | DOWN) && from != UP;
    tracing->crossings += crosses;
    ways = crosses ? LEFT | RIGHT : ways;
    assert_true(ways & from);
    assert_false(ways & ~from & UP);
    if (ways & DOWN)
        follow(tracing, x, y + 1, UP);
    if (ways & ~from & LEFT)
        follow(tracing, x - 1, y, RIGHT);
    if (ways & ~from & RIGHT)
        follow(tracing, x + 1, y, LEFT);
}

/* Returns the number of crossings. */
static int assert_wires_lead_along_edges(const Graph *graph)
{
    unsigned *marks = graph_mark_matches(graph, NULL);
    Canvas canvas = {0};
    graph_draw(&canvas, graph, marks);
    int arrivals = 0, crossings = 0;
    for (size_t i = 0; i < graph->nets.count; i++) {
        const GraphNet *net = &graph->nets.at[i];
        const Rect box = graph->nodes.at[net->from].box;
        assert_true(rect_holds(box, net->x, box.y));
        Tracing tracing = {graph, &canvas, (int)i, 0, 0};
        follow(&tracing, net->x, box.y + box.height, UP);
        arrivals += tracing.arrivals;
        crossings += tracing.crossings;
    }
    assert_int_equal(arrivals, graph->edges.count);
    canvas_free(&canvas);
    free(marks);
    return crossings;
}

static void assert_no_boxes_overlap(const Graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Rect a = graph->nodes.at[i].box;
        assert_true(a.x >= 0 && a.y >= 0 && a.x + a.width <= graph->width &&
                    a.y + a.height <= graph->height);
        for (size_t k = 0; k < i; k++) {
            const Rect b = graph->nodes.at[k].box;
            assert_true(a.x + a.width <= b.x || b.x + b.width <= a.x || a.y + a.height <= b.y ||
                        b.y + b.height <= a.y);
        }
    }
}

/* Left to right, the edges into an op bring its operands, each from the op that makes it. */
static void assert_edges_are_operands(const Graph *graph, int index)
{
    const Op *op = graph->nodes.at[index].op;
    const GraphEdge *edge = graph->edges.at, *const end = edge + graph->edges.count;
    int x = -1;
    for (size_t i = 0; i < op->operand_count && i < MAX_INPUTS; i++, edge++) {
        const Value *value = op_operand(op, i);
        while (edge < end && edge->to != index)
            edge++;
        const bool drawn = edge < end && graph->nets.at[edge->net].value == value;
        if (!drawn && graph->options.hide_constants && op_is_literal(value->op)) {
            edge--;
            continue;
        }
        assert_true(drawn && edge->x > x);
        assert_ptr_equal(graph->nodes.at[graph->nets.at[edge->net].from].op, value->op);
        x = edge->x;
    }
}

TEST(boxes_never_overlap_and_every_wire_joins_the_right_ops)
{
    Random random = {4};
    size_t stubs = 0;
    for (int round = 0; round < GRAPHS; round++) {
        const int ops = random_between(&random, 1, MOST_OPS);
        Module *module = random_module(&random, ops);
        Op *centre = op_at(module, "%v0");
        for (int i = random_below(&random, ops); i > 0; i--)
            centre = op_next(centre);
        const GraphOptions options = {.op_limit = random_between(&random, 1, 30),
                                      .compact = round % 3 == 0,
                                      .hide_constants = round % 5 == 0};
        Graph graph = graph_around(centre, options);
        assert_non_null(graph_find(&graph, centre));
        assert_no_boxes_overlap(&graph);
        assert_wires_lead_along_edges(&graph);
        for (size_t i = 0; i < graph.nodes.count; i++) {
            if (graph.nodes.at[i].kind == NODE_OP)
                assert_edges_are_operands(&graph, (int)i);
            stubs += graph.nodes.at[i].kind == NODE_STUB_TO;
        }
        graph_free(&graph);
        module_free(module);
    }
    assert_true(stubs > GRAPHS);
}

/* Prints a tree of ops that ends in value `number`; each leaf is an input of its own. */
static void print_tree(Buffer *out, Random *random, int number, int depth)
{
    enum { MOST_OPERANDS = 4 };
    const int operands = random_between(random, 1, MOST_OPERANDS);
    for (int i = 1; i <= operands; i++)
        if (depth && random_below(random, 3))
            print_tree(out, random, number * MOST_OPERANDS + i, depth - 1);
    buffer_printf(out, "%%v%d = my.op", number);
    for (int i = 1; i <= operands; i++)
        buffer_printf(out, "%s %%v%d", i > 1 ? "," : "", number * MOST_OPERANDS + i);
    buffer_add_text(out, " : tensor<2xi8>\n");
}

TEST(a_tree_is_drawn_without_crossings)
{
    Random random = {7};
    for (int round = 0; round < GRAPHS; round++) {
        Buffer text = {0};
        print_tree(&text, &random, 0, 3);
        Module *module = open_cleanly(buffer_text(&text));
        Graph graph = graph_around(op_at(module, "%v0"), (GraphOptions){.op_limit = 100});
        assert_int_equal(assert_wires_lead_along_edges(&graph), 0);
        graph_free(&graph);
        module_free(module);
        buffer_free(&text);
    }
}

TEST(graph_shows_permutations_shapes_and_where_rewrites_apply)
{
    Workbench bench = workbench_open(
        "%t = stablehlo.transpose %x, dims = [1, 2, 0] : (tensor<2x3x4xf32>) -> tensor<3x4x2xf32>\n"
        "%u = stablehlo.transpose %t, dims = [1, 2, 0] : (tensor<3x4x2xf32>) -> "
        "tensor<4x2x3xf32>\n");
    const char *text = workbench_run(&bench, "graph");
    assert_contains(text, "| %t transpose 1,2,0 |");
    assert_contains(text, "| %u transpose 1,2,0*|");
    assert_contains(text, "| 3x4x2");
    workbench_close(&bench);
}

TEST(a_large_function_is_drawn_around_the_op_with_stubs)
{
    Buffer text = {0};
    for (int i = 1; i <= 300; i++)
        buffer_printf(&text, "%%v%d = stablehlo.tanh %%v%d : tensor<2xf32>\n", i, i - 1);
    Workbench bench = workbench_open(buffer_text(&text));
    const char *drawing = workbench_run(&bench, "graph %%v150");
    assert_contains(drawing, "%v150 tanh");
    assert_contains(drawing, "^ %v119 tanh");
    assert_contains(drawing, "v %v180");
    assert_lacks(drawing, "%v10 ");
    workbench_close(&bench);
    buffer_free(&text);
}

TEST(a_shared_constant_is_named_at_each_use_and_a_permutation_only_in_its_box)
{
    Workbench bench = workbench_open(
        "%p = arith.constant dense<[1, 0]> : tensor<2xi32>\n"
        "%k = arith.constant dense<1.0> : tensor<2x2xf32>\n"
        "%t = \"tosa.transpose\"(%k, %p) : (tensor<2x2xf32>, tensor<2xi32>) -> tensor<2x2xf32>\n"
        "%s = arith.addf %t, %k : tensor<2x2xf32>\n");
    const char *text = workbench_run(&bench, "graph");
    assert_contains(text, "%t transpose 1,0");
    assert_lacks(text, "%p");
    assert_contains(text, "^ %k constant");
    assert_contains(strstr(text, "^ %k constant") + 1, "^ %k constant");
    assert_contains(workbench_run(&bench, "graph %%p"), "| %p constant");
    workbench_close(&bench);
}

TEST(dot_has_an_edge_for_each_use_and_keeps_names_as_text)
{
    Workbench bench = workbench_open("%a = \"my.\\\"]; evil [\"(%x, %x) : (f32, f32) -> f32\n"
                                     "%b = arith.negf %a : f32\n");
    const char *text = workbench_run(&bench, "export dot -");
    assert_contains(text, "[label=\"%a my.\\\\\\\"]; evil [\"];");
    assert_contains(text, "n1 -> n2 [label=\"f32\"];\n  n1 -> n2 [label=\"f32\"];\n  n2 -> n3");
    workbench_close(&bench);
}

static size_t count_crossings(const Graph *graph)
{
    size_t crossings = 0;
    for (const GraphWire *level = graph->wires.at; level < graph->wires.at + graph->wires.count;
         level++)
        for (const GraphWire *wire = graph->wires.at; wire < graph->wires.at + graph->wires.count;
             wire++)
            crossings += level->y == level->end_y && wire->x == wire->end_x &&
                         wire->net != level->net && level->x < wire->x && wire->x < level->end_x &&
                         wire->y < level->y && level->y < wire->end_y;
    return crossings;
}

TEST(values_that_many_ops_share_make_no_lattice)
{
    Buffer text = {0};
    buffer_add_text(&text, "%a = my.op %x : f32\n%b = my.op %x : f32\n%c = my.op %x : f32\n");
    for (int i = 0; i < 4; i++)
        buffer_printf(&text, "%%u%d = my.op %%a, %%b, %%c : f32\n", i);
    Module *module = open_cleanly(buffer_text(&text));
    Graph graph = graph_around(op_at(module, "%a"), (GraphOptions){.op_limit = 30});
    /* Drawn whole, three values with four users have 18. */
    assert_in_range(count_crossings(&graph), 0, 2);
    assert_wires_lead_along_edges(&graph);
    graph_free(&graph);
    module_free(module);
    buffer_free(&text);
}

TEST(a_box_that_would_be_too_wide_keeps_its_permutation)
{
    Module *module = open_cleanly(
        "%a_name_of_some_considerable_length = stablehlo.transpose %x, dims = [2, 0, 1] : "
        "(tensor<2x2x2xf32>) -> tensor<2x2x2xf32>\n");
    Op *op = block_first(op_entry(module->root, 0));
    Graph graph = graph_around(op, (GraphOptions){.op_limit = 9, .widest_box = 24});
    assert_int_equal(graph_find(&graph, op)->box.width, 24);
    assert_true(span_ends_with(graph_find(&graph, op)->label, "… 2,0,1"));
    graph_free(&graph);
    module_free(module);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boxes_never_overlap_and_every_wire_joins_the_right_ops),
        cmocka_unit_test(values_that_many_ops_share_make_no_lattice),
        cmocka_unit_test(a_box_that_would_be_too_wide_keeps_its_permutation),
        cmocka_unit_test(a_tree_is_drawn_without_crossings),
        cmocka_unit_test(graph_shows_permutations_shapes_and_where_rewrites_apply),
        cmocka_unit_test(a_large_function_is_drawn_around_the_op_with_stubs),
        cmocka_unit_test(a_shared_constant_is_named_at_each_use_and_a_permutation_only_in_its_box),
        cmocka_unit_test(dot_has_an_edge_for_each_use_and_keeps_names_as_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
