#include "core/text/parser.h"

#include "core/text/lexer.h"
#include "core/text/pasted.h"

static const char *start_of_line(const Parser *parser, const char *at)
{
    const char *source = parser->module->source.data;
    const char *line_end = memrchr(source, '\n', (size_t)(at - source));
    if (line_end)
        return line_end + 1;
    return span_starts_with(span_between(source, at), "\uFEFF") ? source + strlen("\uFEFF")
                                                                : source;
}

bool parse_error(Parser *parser, const char *at, const char *format, ...)
{
    Buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    /* Prose above a fence, or a brace that a diff has taken away, is only a symptom. */
    const char *pasted =
        pasted_text_fault(span_between(start_of_line(parser, at), parser->end), &at);
    diagnostic_add(parser->messages, parser->locator, (size_t)(at - parser->module->source.data),
                   SEVERITY_ERROR, pasted ? pasted : buffer_text(&message));
    buffer_free(&message);
    return false;
}

bool parse_nesting_error(Parser *parser, const char *at)
{
    return parse_error(parser, at, "this is past the limit of %d levels of nesting", MAX_NESTING);
}

bool parse_op_limit_error(Parser *parser, const char *at)
{
    parser->op_count = MAX_OPS + 1;
    return parse_error(parser, at, "the input is past the limit of 10 million ops");
}

Scope *scope_create(Module *module, Scope *parent)
{
    Scope *scope = ARENA_NEW(&module->tables, Scope, 1);
    *scope = (Scope){.module = module,
                     .parent = parent,
                     .input = parent ? parent->input : scope,
                     .symbol = SPAN("top"),
                     .index = (uint32_t)module->scopes.count,
                     .id = module->names.scope_ids++};
    if (parent) {
        scope->sibling = parent->first_child;
        parent->first_child = scope;
    }
    VEC_PUSH(module->scopes, scope);
    return scope;
}

Region *region_create(Scope *scope)
{
    Region *region = ARENA_NEW(&scope->module->ops, Region, 1);
    region->scope = scope;
    region->first = ARENA_NEW(&scope->module->ops, Block, 1);
    region->first->region = region;
    if (!scope->body)
        scope->body = region;
    return region;
}

void block_add_note(Module *module, Block *block, Span text)
{
    if (!text.length)
        return;
    Op *note = op_create(module, 0, 0, 0);
    note->is_note = true;
    note->text = text.data;
    note->length = note->end = (uint32_t)text.length;
    note->position = (uint32_t)(text.data - module->source.data);
    block_link(block, note, NULL);
}

const char *skip_line_tail(const char *at, const char *end)
{
    const char *next = at;
    while (peek(next, end) == ' ' || peek(next, end) == '\t')
        next++;
    if (peek(next, end) == '/' && peek(next + 1, end) == '/')
        next = skip_comment(next, end);
    next += peek(next, end) == '\r';
    return next == end ? end : *next == '\n' ? next + 1 : at;
}
