#include "core/text/parse_op.h"

#include "core/text/lexer.h"
#include "core/text/op_scan.h"

/* A result costs far more memory than the digits that ask for it. */
enum { RESULTS_BEYOND_TEXT = 256 };

static bool parse_results(Parser *parser, OpScan *scan)
{
    const char *const end = parser->end;
    const char *at = parser->at;
    while (peek(at, end) == '%') {
        Mention result = {.name = span_between(at, skip_sigil_name(at, end)), .member = 1};
        at = span_end(result.name);
        read_suffix(&at, end, ':', &result.member);
        if (result.name.length < 2 || !result.member)
            return parse_error(parser, result.name.data, "expected a result's name");
        VEC_PUSH(parser->mentions, result);
        scan->result_count += result.member;
        at = skip_trivia(at, end);
        const char separator = peek(at, end);
        if (separator != '=' && separator != ',')
            return parse_error(parser, at, "expected '=' after the op's results");
        at = skip_trivia(at + 1, end);
        if (separator == '=')
            break;
        if (peek(at, end) != '%')
            return parse_error(parser, at, "expected a result's name");
    }
    parser->at = at;
    return true;
}

static bool parse_name(Parser *parser, OpScan *scan)
{
    const char *const at = parser->at;
    scan->generic = peek(at, parser->end) == '"';
    const char *after = scan->generic                        ? skip_string(at, parser->end)
                        : starts_word(peek(at, parser->end)) ? skip_word(at, parser->end)
                                                             : NULL;
    if (!after)
        return report_stray(parser, at, "expected an op");
    scan->name = unquoted(span_between(at, after));
    if (scan->name.length > MAX_OP_NAME_BYTES)
        return parse_error(parser, at, "this op's name is past the limit of %d bytes",
                           MAX_OP_NAME_BYTES);
    if (scan->generic && peek(skip_trivia(after, parser->end), parser->end) != '(')
        return parse_error(parser, after, "expected '(' after a quoted op name");
    if (!scan->generic && !parser->depth && !scan->result_count && !span_find(scan->name, ".") &&
        !is_bare_op_name(scan->name))
        return parse_error(parser, at, "expected an op, such as func.func or module");
    parser->at = scan->last_end = after;
    scan->preceding = AFTER_OP_NAME;
    return true;
}

static OpScan begin_scan(const Parser *parser, const Enclosure *where, const char *text)
{
    return (OpScan){.where = where,
                    .text = text,
                    .start = parser->at,
                    .last_end = parser->at,
                    .preceding = AFTER_CONNECTIVE,
                    .first_result = parser->mentions.count,
                    .first_mention = parser->mentions.count,
                    .first_region = parser->regions.count,
                    .first_bracket = parser->brackets.count};
}

bool parse_alias_value(Parser *parser, const Enclosure *where, Span *value)
{
    OpScan scan = begin_scan(parser, where, parser->at);
    const bool scanned = scan_to_end(parser, &scan);
    parser->mentions.count = scan.first_result;
    *value = span_between(scan.start, scan.last_end);
    return scanned;
}

static void attach_text(const Parser *parser, const OpScan *scan, Op *op)
{
    op->text = scan->text;
    op->length = own_offset(scan, parser->at);
    op->start = (uint16_t)(scan->start - scan->text);
    op->end = own_offset(scan, scan->last_end);
    op->name_at = (uint32_t)(scan->name.data - scan->text);
    op->name_length = (uint16_t)scan->name.length;
    op->colon = scan->colon;
    op->generic = scan->generic;
    op->position = (uint32_t)(scan->start - parser->module->source.data);
    op->starts_line = scan->text > parser->module->source.data && scan->text[-1] == '\n';
    if (!op->region_count)
        return;
    char *own = arena_alloc(&parser->module->ops, op->length + 1);
    op->text = own;
    const char *from = scan->text;
    for (size_t i = 0; i < op->region_count; i++) {
        const FoundRegion *found = &parser->regions.at[scan->first_region + i];
        op_region_slots(op)[i] = (RegionSlot){found->region, found->at};
        found->region->owner = op;
        found->region->index = (uint32_t)i;
        own = mempcpy(own, from, (size_t)(found->body.data - from));
        from = span_end(found->body);
    }
    memcpy(own, from, (size_t)(parser->at - from));
}

static bool bind_operands(Parser *parser, const OpScan *scan, Op *op)
{
    Use *use = op->operands;
    for (size_t i = scan->first_mention; i < parser->mentions.count; i++) {
        const Mention *mention = &parser->mentions.at[i];
        if (mention->is_argument)
            continue;
        use->at = mention->at;
        use->length = mention->length & INT32_MAX;
        if (!binder_use(&parser->binder, op_scope(op), mention->name, mention->member, use++))
            return parse_error(parser, mention->name.data, "%.*s has no result #%u",
                               SPAN_ARG(mention->name), mention->member);
    }
    return true;
}

void define_results(Parser *parser, const Enclosure *where, Span name, Value *first, size_t count)
{
    Op *op = first->op;
    if (!binder_define(&parser->binder, where, name, first, count)) {
        parser->redefined |= parser->depth == 0;
        op->fault = "its name is already defined";
    }
    if (first == op->results)
        op->ordinal = ++first->name->op_count;
}

static void bind_results(Parser *parser, const OpScan *scan, Op *op)
{
    Value *group = op->results;
    for (size_t i = scan->first_result; i < scan->first_mention; i++) {
        const Mention *result = &parser->mentions.at[i];
        define_results(parser, scan->where, result->name, group, result->member);
        group += result->member;
    }
    if (!op->result_count)
        op->ordinal = ++name_intern(op_scope(op), scan->name)->op_count;
}

/* The generic form has it as the attribute sym_name, before or after the body. */
static Span function_symbol(const OpScan *scan, const Op *op)
{
    Span rest = op_body(op);
    Span token;
    Span symbol;
    while (scan->generic && next_token(&rest, &token))
        if (entry_find(token.data[0] == '<' ? group_contents(token) : token, "sym_name", &symbol)) {
            const Span plain = unquoted(symbol);
            return skip_word(plain.data, span_end(plain)) == span_end(plain) ? plain : symbol;
        }
    return scan->symbol.length ? scan->symbol : SPAN("unnamed");
}

static size_t count_operands(Parser *parser, const OpScan *scan)
{
    /* A declaration's arguments define nothing, and use nothing either. */
    const bool declares = !scan->generic && !scan->function && scan->symbol.length &&
                          !scan->result_count && span_ends_with(scan->name, "func") &&
                          !span_ends_with(scan->name, "_func");
    size_t count = 0;
    for (size_t i = scan->first_mention; i < parser->mentions.count; i++) {
        parser->mentions.at[i].is_argument |= declares;
        count += !parser->mentions.at[i].is_argument;
    }
    return count;
}

bool parse_op(Parser *parser, const Enclosure *where, const char *indent)
{
    OpScan scan = begin_scan(parser, where, indent);
    if (++parser->op_count > MAX_OPS)
        return parse_op_limit_error(parser, scan.start);
    module_release_source(parser->module, parser->op_count);
    if (!parse_results(parser, &scan) || !parse_name(parser, &scan))
        return false;
    scan.first_mention = scan.first_undecided = parser->mentions.count;
    if (!scan_to_end(parser, &scan))
        return false;
    if (scan.result_count > RESULTS_BEYOND_TEXT + (size_t)own_offset(&scan, scan.last_end))
        return parse_error(parser, scan.start, "the op names more results than it has types for");
    parser->at = skip_line_tail(parser->at, parser->end);

    Op *op = op_create(parser->module, count_operands(parser, &scan), scan.result_count,
                       parser->regions.count - scan.first_region);
    attach_text(parser, &scan, op);
    block_link(where->block, op, NULL);
    if (!bind_operands(parser, &scan, op))
        return false;
    bind_results(parser, &scan, op);
    if (scan.function) {
        scan.function->function = op;
        scan.function->symbol = function_symbol(&scan, op);
    }
    parser->mentions.count = scan.first_result;
    parser->regions.count = scan.first_region;
    return true;
}
