#include "tests/support/tangle.h"

#include "core/ops/open.h"
#include "core/rewrite/context.h"
#include "tests/support/rewriting.h"
#include "tests/support/testing.h"

enum { RANK = 3, ARGUMENTS = 2, REACH = 4, MOST_VALUES = 256 };

static const char *type_of(TangleDialect dialect)
{
    return dialect == TANGLE_VECTOR ? "vector<2x2x2xf32>" : "tensor<2x2x2xf32>";
}

static void print_transpose(Buffer *out, TangleDialect dialect, int result, int operand, Perm perm)
{
    const char *type = type_of(dialect);
    const PermText axes = perm_text(&perm);
    if (dialect == TANGLE_TOSA)
        buffer_printf(out,
                      "  %%p%d = arith.constant dense<%s> : tensor<3xi32>\n"
                      "  %%v%d = \"tosa.transpose\"(%%v%d, %%p%d) : (%s, tensor<3xi32>) -> %s\n",
                      result, axes.text, result, operand, result, type, type);
    else if (dialect == TANGLE_VECTOR)
        buffer_printf(out, "  %%v%d = vector.transpose %%v%d, %s : %s to %s\n", result, operand,
                      axes.text, type, type);
    else
        buffer_printf(out, "  %%v%d = stablehlo.transpose %%v%d, dims = %s : (%s) -> %s\n", result,
                      operand, axes.text, type, type);
}

static void print_difference(Buffer *out, TangleDialect dialect, int result, int left, int right)
{
    const char *type = type_of(dialect);
    if (dialect == TANGLE_TOSA)
        buffer_printf(out, "  %%v%d = \"tosa.sub\"(%%v%d, %%v%d) : (%s, %s) -> %s\n", result, left,
                      right, type, type, type);
    else
        buffer_printf(out, "  %%v%d = %s %%v%d, %%v%d : %s\n", result,
                      dialect == TANGLE_VECTOR ? "arith.subf" : "stablehlo.subtract", left, right,
                      type);
}

static int pick_operand(Random *random, int values, bool *used)
{
    const int value = values - 1 - random_below(random, values < REACH ? values : REACH);
    used[value] = true;
    return value;
}

void tangle_print(Buffer *out, Random *random, TangleDialect dialect, int ops)
{
    assert_true(ARGUMENTS + ops <= MOST_VALUES);
    const char *type = type_of(dialect);
    bool used[MOST_VALUES] = {0};
    Buffer body = {0}, results = {0}, types = {0};
    for (int value = ARGUMENTS; value < ARGUMENTS + ops; value++) {
        const int operand = pick_operand(random, value, used);
        if (random_below(random, 5) < 3)
            print_transpose(&body, dialect, value, operand, random_perm(random, RANK));
        else
            print_difference(&body, dialect, value, operand, pick_operand(random, value, used));
    }
    for (int value = ARGUMENTS; value < ARGUMENTS + ops; value++)
        if (!used[value]) {
            buffer_printf(&results, "%s%%v%d", results.length ? ", " : "", value);
            buffer_printf(&types, "%s%s", types.length ? ", " : "", type);
        }
    buffer_printf(out, "func.func @main(%%v0: %s, %%v1: %s) -> (%s) {\n%s  return %s : %s\n}\n",
                  type, type, buffer_text(&types), buffer_text(&body), buffer_text(&results),
                  buffer_text(&types));
    buffer_free(&body);
    buffer_free(&results);
    buffer_free(&types);
}

Module *tangle_open(Random *random, TangleDialect dialect, int ops)
{
    Buffer text = {0}, messages = {0};
    tangle_print(&text, random, dialect, ops);
    Module *module = module_open(test_context()->ops, "tangle.mlir", &text, false, &messages, NULL);
    assert_string_equal(buffer_text(&messages), "");
    return module;
}
