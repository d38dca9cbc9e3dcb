/* Writes out the shorthand of example_table.h in a pattern's dialect. */
#include "core/rewrite/example.h"

#include <fnmatch.h>

#include "core/rewrite/example_table.h"
#include "core/rewrite/instances/left_sides.h"
#include "core/text/lexer.h"

/* How a dialect writes the shorthand. In `transpose`, @ is its name, ^ the operand, & and | the
 * shapes, and ~ the axes; in `constant`, @ is its name and ~ the literal. */
typedef struct Spelling {
    const char *dialect, *container, *transpose, *constant;
} Spelling;

/* clang-format off */
static const Spelling spellings[] = {
    {"stablehlo", "tensor", "@ = stablehlo.transpose ^, dims = [~] : ($&) -> $|", "@ = stablehlo.constant ~ : $2x3"},
    {"tosa", "tensor", "@ = tosa.transpose ^ {perms = array<i32: ~>} : ($&) -> $|", "@ = \"tosa.const\"() <{values = ~ : $2x3}> : () -> $2x3"},
    {"memref", "memref", "", ""},
    {"vector", "vector", "@ = vector.transpose ^, [~] : $& to $|", "@ = arith.constant ~ : $2x3"},
    {"linalg", "tensor", "@_out = tensor.empty() : $|\n@ = linalg.transpose ins(^ : $&) outs(@_out : $|) permutation = [~]", "@ = arith.constant ~ : $2x3"},
};
/* clang-format on */

/* The marks of a Spelling, in the order of add_filled's texts. */
static const char marks[] = "@~^&|";

static void add_filled(Buffer *out, const char *form, const Span *texts)
{
    for (; *form; form++)
        if (strchr(marks, *form))
            buffer_add(out, texts[strchr(marks, *form) - marks]);
        else
            buffer_add_char(out, *form);
}

static Span take_word(Span *line)
{
    Span word = {0};
    span_split(line, ' ', &word);
    return word;
}

/* `order` is a digit for each axis. */
static void add_permuted_shape(Buffer *out, Span shape, Span order)
{
    for (size_t i = 0; i < order.length; i++) {
        Span rest = shape;
        Span extent = {0};
        for (char axis = '0'; axis <= order.data[i]; axis++)
            span_split(&rest, 'x', &extent);
        buffer_printf(out, "%s%.*s", i ? "x" : "", SPAN_ARG(extent));
    }
}

static void add_transpose(Buffer *out, const Spelling *dialect, Span line)
{
    const Span name = take_word(&line);
    const Span operand = take_word(&line);
    const Span shape = take_word(&line);
    Buffer result = {0};
    Buffer axes = {0};
    add_permuted_shape(&result, shape, line);
    for (size_t i = 0; i < line.length; i++)
        buffer_printf(&axes, "%s%c", i ? ", " : "", line.data[i]);
    add_filled(out, dialect->transpose,
               (Span[]){name, buffer_span(&axes), operand, shape, buffer_span(&result)});
    buffer_free(&result);
    buffer_free(&axes);
}

static void add_constant(Buffer *out, const Spelling *dialect, Span line)
{
    const Span name = take_word(&line);
    add_filled(out, dialect->constant, (Span[]){name, line});
}

static void add_shape(Buffer *out, Span line)
{
    const Span name = take_word(&line);
    int count = 0;
    for (Span rest = line, item; next_item(&rest, &item);)
        count++;
    buffer_printf(out,
                  "%.*s = tosa.const_shape {values = dense<[%.*s]> : tensor<%dxindex>} : () -> "
                  "!tosa.shape<%d>",
                  SPAN_ARG(name), SPAN_ARG(line), count, count);
}

/* `@` at the start of a line becomes `name`. */
static void add_ops(Buffer *out, const Spelling *dialect, const char *body, const char *name)
{
    for (Span rest = span_of(body), line; span_split(&rest, '\n', &line);) {
        if (span_starts_with(line, "T "))
            add_transpose(out, dialect, span_after(line, 2));
        else if (span_starts_with(line, "C "))
            add_constant(out, dialect, span_after(line, 2));
        else if (span_starts_with(line, "S "))
            add_shape(out, span_after(line, 2));
        else if (span_starts_with(line, "@"))
            buffer_printf(out, "%s%.*s", name, SPAN_ARG(span_after(line, 1)));
        else
            buffer_add(out, line);
        buffer_add_char(out, '\n');
    }
}

static void add_with_types(Buffer *out, const Spelling *dialect, Span text)
{
    for (const char *at = text.data; at < span_end(text);) {
        if (*at != '$') {
            buffer_add_char(out, *at++);
            continue;
        }
        const Span shape = {at + 1, strspn(at + 1, "0123456789x")};
        buffer_printf(out, "%s<%.*s%sf32>", dialect->container, SPAN_ARG(shape),
                      shape.length ? "x" : "");
        at = shape.data + shape.length;
    }
}

static void add_function(Buffer *out, const Spelling *dialect, const char *name,
                         const Example *example)
{
    Buffer ops = {0};
    Buffer text = {0};
    add_ops(&ops, dialect, example->body, "");
    const char *types = strchr(example->result, ':') + 2;
    buffer_printf(
        &text, strchr(types, ',') ? "func.func %s(%s) -> (%s) {\n" : "func.func %s(%s) -> %s {\n",
        name, example->arguments, types);
    for (Span rest = buffer_span(&ops), line; span_split(&rest, '\n', &line);)
        buffer_printf(&text, "  %.*s\n", SPAN_ARG(line));
    buffer_printf(&text, "  return %s\n}\n", example->result);
    add_with_types(out, dialect, buffer_span(&text));
    buffer_free(&ops);
    buffer_free(&text);
}

static void add_crossing(Buffer *out, const Spelling *dialect, const Pattern *pattern,
                         const Crossed *op)
{
    Buffer arguments = {0};
    Buffer body = {0};
    Buffer result = {0};
    const bool sinks = pattern->rule->traits & TRAIT_SINKS;
    buffer_printf(&arguments, "%s%s", sinks ? X : "%t: $3x4x2", op->arguments);
    buffer_add_text(&body, sinks ? T_OF_X("%t") : "");
    add_ops(&body, dialect, op->body, sinks ? "%r" : "%f");
    buffer_add_text(&result, "%r : $");
    if (sinks) {
        buffer_add_text(&result, op->shape);
    } else {
        static const char *const orders[] = {"", "", "10", "201", "3012"};
        size_t rank = 1;
        for (const char *at = op->shape; *at; at++)
            rank += *at == 'x';
        buffer_printf(&body, "T %%r %%f %s %s\n", op->shape, orders[rank]);
        add_permuted_shape(&result, span_of(op->shape), span_of(orders[rank]));
    }
    add_function(out, dialect, "@main", &(Example){"", arguments.data, body.data, result.data});
    buffer_free(&arguments);
    buffer_free(&body);
    buffer_free(&result);
}

/* Returns whether the tables have one. The patterns of any dialect are shown in the first. */
static bool add_listed_example(Buffer *out, const Context *context, const Pattern *pattern)
{
    const char *name = pattern->dialect == DIALECT_COMMON
                           ? spellings->dialect
                           : context->ops->dialects.at[pattern->dialect]->name;
    const Spelling *dialect = spellings;
    while (strcmp(dialect->dialect, name) != 0)
        if (++dialect == spellings + COUNT_OF(spellings))
            return false;
    for (const Example *example = pattern_examples;
         example < pattern_examples + pattern_example_count; example++)
        if (fnmatch(example->patterns, pattern->name, 0) == 0) {
            if (strstr(example->body, "@negate"))
                add_function(out, dialect, "private @negate",
                             &(Example){"", "%a: $3x4x2", "%b = stablehlo.negate %a : $3x4x2\n",
                                        "%b : $3x4x2"});
            add_function(out, dialect, "@main", example);
            return true;
        }
    const OpKind kind = pattern->through ? pattern->through : OP_ELEMENTWISE;
    for (const Crossed *op = crossed_ops; op < crossed_ops + crossed_op_count; op++)
        if (op->kind == kind && strcmp(op->dialect, name) == 0) {
            add_crossing(out, dialect, pattern, op);
            return true;
        }
    return false;
}

void pattern_example(Buffer *out, Context *context, const Pattern *pattern)
{
    if (pattern->file || !add_listed_example(out, context, pattern))
        example_from_left_side(out, context, pattern);
}
