#include "core/text/parse_region.h"

#include "core/text/alias.h"
#include "core/text/boundary.h"
#include "core/text/known_lines.h"
#include "core/text/lexer.h"
#include "core/text/parse_op.h"
#include "core/text/type_reader.h"

typedef VEC(Value *) Values;

static Value *define_argument(Parser *parser, const Enclosure *where, Span name)
{
    Value *value = argument_create(parser->module, where->block);
    const char *colon = skip_trivia(span_end(name), parser->end);
    if (peek(colon, parser->end) == ':') {
        const char *type = skip_trivia(colon + 1, parser->end);
        const char *after = skip_type(type, parser->end);
        if (after)
            value->type = type_read(where->region->scope, span_between(type, after));
    }
    binder_define(&parser->binder, where, name, value, 1);
    return value;
}

static void set_arguments(Parser *parser, Block *block, Values *arguments)
{
    block->arguments =
        arena_copy(&parser->module->ops, arguments->at, arguments->count * sizeof(Value *));
    block->argument_count = (uint32_t)arguments->count;
    VEC_FREE(*arguments);
}

static void define_header_arguments(Parser *parser, const Enclosure *where, size_t first_mention)
{
    Values arguments = {0};
    for (size_t i = first_mention; i < parser->mentions.count; i++)
        if (parser->mentions.at[i].is_argument)
            VEC_PUSH(arguments, define_argument(parser, where, parser->mentions.at[i].name));
    set_arguments(parser, where->block, &arguments);
}

/* `^name(%a: type, ...):`. The label's text starts at `start`. */
static bool parse_label(Parser *parser, const Enclosure *where, const char *start)
{
    const char *const end = parser->end;
    const char *at = skip_trivia(skip_sigil_name(parser->at, end), end);
    if (peek(at, end) == '(') {
        const char *after = skip_group(at, end);
        if (!after)
            return parse_error(parser, at, "this '(' is not closed");
        Values arguments = {0};
        Span item;
        Span name;
        for (Span rest = span_between(at + 1, after - 1); next_item(&rest, &item);)
            if (next_token(&item, &name) && name.data[0] == '%')
                VEC_PUSH(arguments, define_argument(parser, where, name));
        set_arguments(parser, where->block, &arguments);
        at = skip_trivia(after, end);
    }
    if (peek(at, end) != ':')
        return parse_error(parser, at, "expected ':' after the block's label");
    parser->at = skip_line_tail(at + 1, end);
    where->block->label = span_between(start, parser->at);
    return true;
}

static bool report_redefinition(Parser *parser, const char *at, Span what)
{
    parser->redefined = true;
    return parse_error(parser, at, "%.*s is defined twice", SPAN_ARG(what));
}

static bool parse_alias(Parser *parser, const Enclosure *where)
{
    const Span name = span_between(parser->at, skip_sigil_name(parser->at, parser->end));
    parser->at = skip_trivia(skip_trivia(span_end(name), parser->end) + 1, parser->end);
    if (span_starts_with(span_between(parser->at, parser->end), "type "))
        parser->at = skip_trivia(parser->at + strlen("type"), parser->end);
    Span value;
    return parse_alias_value(parser, where, &value) &&
           (alias_define(where->region->scope, name, value) ||
            report_redefinition(parser, name.data, name));
}

static bool parse_resources(Parser *parser, const Enclosure *where)
{
    const char *const start = parser->at;
    const char *after = skip_group(start, parser->end);
    if (!after || !span_ends_with(span_between(start + strlen("{-#"), after), "#-}"))
        return parse_error(parser, start, "this '{-#' is not closed by '#-}'");
    parser->at = after;
    return resources_define(where->region->scope, span_between(start, after)) ||
           report_redefinition(parser, start, SPAN("a resource"));
}

/* Passes comments and, at the top level, aliases and resources. */
static bool skip_notes(Parser *parser, const Enclosure *where)
{
    for (;;) {
        parser->at = skip_trivia(parser->at, parser->end);
        if (parser->depth || parser->at == parser->end)
            return true;
        if (starts_alias(parser->at, parser->end)) {
            if (!parse_alias(parser, where))
                return false;
        } else if (!span_starts_with(span_between(parser->at, parser->end), "{-#")) {
            return true;
        } else if (!parse_resources(parser, where)) {
            return false;
        }
    }
}

/* Nothing follows a fragment or a module's body, so what it leaves unused is what it gives. */
static void add_outputs(Parser *parser, const Enclosure *where)
{
    Values unused = {0};
    for (const Block *block = where->region->first; block; block = block->next)
        FOR_EACH_OP (op, block)
            for (size_t i = 0; i < op->result_count; i++) {
                parser->module->has_top_level_values = true;
                if (!op->results[i].uses)
                    VEC_PUSH(unused, &op->results[i]);
            }
    if (!unused.count)
        return;
    Op *outputs = op_create(parser->module, unused.count, 0, 0);
    outputs->is_outputs = true;
    outputs->text = "outputs";
    outputs->name_length = (uint16_t)strlen(outputs->text);
    outputs->ordinal = ++name_intern(where->region->scope, op_name(outputs))->op_count;
    outputs->position = (uint32_t)(parser->at - parser->module->source.data);
    for (size_t i = 0; i < unused.count; i++) {
        outputs->operands[i].value = unused.at[i];
        use_link(&outputs->operands[i], &unused.at[i]->uses);
    }
    block_link(where->block, outputs, NULL);
    VEC_FREE(unused);
}

static bool parse_blocks(Parser *parser, Enclosure *where, const char *unowned)
{
    for (;; unowned = parser->at) {
        if (!skip_notes(parser, where))
            return false;
        const char next = peek(parser->at, parser->end);
        if (parser->at == parser->end || next == '}') {
            block_add_note(parser->module, where->block, span_between(unowned, parser->at));
            return true;
        }
        const char *indent = parser->at;
        while (indent > unowned && parser->at - indent < UINT16_MAX &&
               (indent[-1] == ' ' || indent[-1] == '\t'))
            indent--;
        block_add_note(parser->module, where->block, span_between(unowned, indent));
        if (next == '^') {
            where->block = where->block->next = ARENA_NEW(&parser->module->ops, Block, 1);
            where->block->region = where->region;
        }
        if (!(next == '^' ? parse_label(parser, where, indent) : parse_ops(parser, where, indent)))
            return false;
    }
}

bool parse_region(Parser *parser, Region *region, size_t first_mention, bool is_graph)
{
    const char *start = parser->at;
    Enclosure where = {region, region->first, (size_t)(start - parser->module->source.data),
                       is_graph};
    const size_t mark = binder_enter(&parser->binder, region);
    if (!parser->depth && span_starts_with(span_between(start, parser->end), "\xEF\xBB\xBF"))
        parser->at += 3;
    parser->at = skip_trivia(parser->at, parser->end);
    if (peek(parser->at, parser->end) == '^') {
        if (!parse_label(parser, &where, start))
            return false;
        start = parser->at;
    }
    if (!where.block->argument_count)
        define_header_arguments(parser, &where, first_mention);
    if (!parse_blocks(parser, &where, start))
        return false;
    if (is_graph)
        add_outputs(parser, &where);
    binder_leave(&parser->binder, region, mark);
    return true;
}
