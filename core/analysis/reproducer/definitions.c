#include "core/analysis/reproducer/definitions.h"

#include "core/base/hash.h"
#include "core/ops/fields/fields.h"
#include "core/text/alias.h"
#include "core/text/lexer.h"
#include "core/text/printer.h"

typedef struct Definitions {
    const Scope *scope;
    Map seen;
    Map definers; /* of the symbols beside the function; filled when first needed */
    VEC(const Op *) symbols;
    Buffer aliases, resources;
} Definitions;

static size_t indentation_of(Span line)
{
    size_t width = 0;
    while (width < line.length && (line.data[width] == ' ' || line.data[width] == '\t'))
        width++;
    return width;
}

void print_op_indented(Buffer *out, const Op *op, const char *indent)
{
    Buffer text = {0};
    print_op(&text, op);
    const size_t own = indentation_of(buffer_span(&text));
    Span line;
    for (Span rest = buffer_span(&text); span_split(&rest, '\n', &line);) {
        line.length -= span_ends_with(line, "\r");
        const size_t width = indentation_of(line);
        buffer_add_text(out, indent);
        buffer_add(out, span_after(line, width < own ? width : own));
        buffer_add_char(out, '\n');
    }
    buffer_free(&text);
}

static bool is_first_mention(Definitions *found, Span name)
{
    return !map_entry(&found->seen, hash_span(name, 0))->number++;
}

/* In custom syntax, an op's own symbol is the first that it spells. */
static bool read_symbol(const Op *op, Span *symbol)
{
    if (op->generic)
        return op_attribute(op, "sym_name", symbol);
    for (Span rest = op_text_after_name(op); !op->result_count && next_token(&rest, symbol);)
        if (symbol->data[0] == '@') {
            *symbol = span_after(*symbol, 1);
            return true;
        }
    return false;
}

static void list_definers(Definitions *found)
{
    Span symbol;
    for (Op *op = block_last(found->scope->function->block); op; op = op_previous(op))
        if (read_symbol(op, &symbol))
            map_entry(&found->definers, hash_span(unquoted(symbol), 0))->pointer = op;
}

static void note_symbol(Definitions *found, Span spelled)
{
    const Scope *scope = found->scope;
    if (!scope->function || span_equal(span_after(spelled, 1), scope->symbol) ||
        !is_first_mention(found, spelled))
        return;
    if (!found->definers.count)
        list_definers(found);
    const Op *definer = map_get(&found->definers, hash_span(unquoted(span_after(spelled, 1)), 0));
    if (definer)
        VEC_PUSH(found->symbols, definer);
}

static void note_resource(Definitions *found, Span after_keyword)
{
    const Span key = span_trim(group_contents(after_keyword));
    Span blob;
    if (!resource_find(found->scope, key, &blob) || !is_first_mention(found, key))
        return;
    buffer_printf(&found->resources, "%s      %.*s: ", found->resources.length ? ",\n" : "",
                  SPAN_ARG(key));
    buffer_add(&found->resources, blob);
}

static void scan(Definitions *found, Span text, int depth);

/* An alias is printed after those that it uses. */
static void note_alias(Definitions *found, Span name, int depth)
{
    const Span meaning = alias_resolve(found->scope, name);
    if (meaning.data == name.data || depth > MAX_NESTING || !is_first_mention(found, name))
        return;
    scan(found, meaning, depth + 1);
    buffer_printf(&found->aliases, "%.*s = ", SPAN_ARG(name));
    buffer_add(&found->aliases, meaning);
    buffer_add_char(&found->aliases, '\n');
}

static void scan(Definitions *found, Span text, int depth)
{
    const char *const end = span_end(text);
    for (const char *at = skip_trivia(text.data, end), *after; at < end;
         at = skip_trivia(after, end)) {
        after = strchr("#!@%", *at) ? skip_sigil_name(at, end)
                : starts_word(*at)  ? skip_word(at, end)
                : *at == '"'        ? skip_string(at, end)
                                    : NULL;
        after = after ? after : at + 1;
        const Span token = span_between(at, after);
        if (*at == '#' || *at == '!')
            note_alias(found, token, depth);
        else if (*at == '@')
            note_symbol(found, token);
        else if (span_is(token, "dense_resource"))
            note_resource(found, span_between(after, end));
    }
}

void print_with_definitions(Buffer *out, const Scope *scope, Span function)
{
    Definitions found = {.scope = scope};
    Buffer symbols = {0};
    scan(&found, function, 0);
    for (size_t i = 0; i < found.symbols.count; i++) {
        const size_t start = symbols.length;
        print_op_indented(&symbols, found.symbols.at[i], "");
        scan(&found, span_after(buffer_span(&symbols), start), 0);
    }
    buffer_add(out, buffer_span(&found.aliases));
    buffer_add(out, function);
    buffer_add(out, buffer_span(&symbols));
    if (found.resources.length) {
        buffer_add_text(out, "{-#\n  dialect_resources: {\n    builtin: {\n");
        buffer_add(out, buffer_span(&found.resources));
        buffer_add_text(out, "\n    }\n  }\n#-}\n");
    }
    buffer_free(&symbols);
    buffer_free(&found.aliases);
    buffer_free(&found.resources);
    VEC_FREE(found.symbols);
    map_free(&found.seen);
    map_free(&found.definers);
}
