/* One op: its results and name, then every token up to where the next op starts. */
#include "core/text/boundary.h"
#include "core/text/lexer.h"
#include "core/text/parser.h"
#include "core/text/reader.h"

/* A result costs far more memory than the digits that ask for it. */
enum { RESULTS_BEYOND_TEXT = 256 };

typedef struct OpScan {
    const Enclosure *where;
    const char *text, *start;
    const char *last_end; /* of the latest token */
    Span name;
    bool generic;
    Preceding preceding;
    size_t left_out; /* bytes of regions so far, which the op's own text lacks */
    size_t first_result, first_mention, first_undecided, first_region, first_bracket;
    size_t result_count;
    uint32_t colon;
    bool in_operand_list; /* within ins(...), outs(...) and the like */
    Span symbol;
    Scope *function;
} OpScan;

static uint32_t own_offset(const OpScan *scan, const char *at)
{
    return (uint32_t)((size_t)(at - scan->text) - scan->left_out);
}

static Span text_so_far(const OpScan *scan)
{
    return span_between(scan->start, scan->last_end);
}

static size_t bracket_depth(const Parser *parser, const OpScan *scan)
{
    return parser->brackets.count - scan->first_bracket;
}

/* The number after `mark` in `%x#1` or `%x:2`. Moves `at` past it, if there is one. */
static bool read_suffix(const char **at, const char *end, char mark, uint32_t *number)
{
    const char *digits = skip_trivia(*at, end);
    if (peek(digits, end) != mark)
        return false;
    digits = mark == ':' ? skip_trivia(digits + 1, end) : digits + 1;
    const Span word = span_between(digits, skip_word(digits, end));
    int64_t value;
    if (!span_to_int(word, &value))
        return false;
    *number = value > INT32_MAX ? INT32_MAX : (uint32_t)value;
    *at = span_end(word);
    return true;
}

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

static bool report_stray(Parser *parser, const char *at, const char *expected)
{
    const unsigned char byte = (unsigned char)peek(at, parser->end);
    if (byte >= 0x80)
        return parse_error(parser, at, "only strings and comments may hold non-ASCII characters");
    if (at < parser->end && (byte < ' ' || byte == 0x7F))
        return parse_error(parser, at, "byte 0x%02X is not text; is this a binary file?", byte);
    return parse_error(parser, at, "%s", expected);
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
    if (scan->generic && peek(skip_trivia(after, parser->end), parser->end) != '(')
        return parse_error(parser, after, "expected '(' after a quoted op name");
    if (!scan->generic && !parser->depth && !scan->result_count && !span_find(scan->name, ".") &&
        !is_bare_op_name(scan->name))
        return parse_error(parser, at, "expected an op, such as func.func or module");
    parser->at = scan->last_end = after;
    scan->preceding = AFTER_OP_NAME;
    return true;
}

static const char *scan_mention(Parser *parser, const OpScan *scan, const char *at, bool nested)
{
    Mention mention = {.name = span_between(at, skip_sigil_name(at, parser->end)),
                       .at = own_offset(scan, at),
                       .in_brackets = nested,
                       .among_operands = scan->generic || scan->last_end[-1] == '=' ||
                                         (nested && scan->in_operand_list)};
    const char *after = span_end(mention.name);
    read_suffix(&after, parser->end, '#', &mention.member);
    mention.length = (uint32_t)(after - at);
    if (mention.name.length > 1)
        VEC_PUSH(parser->mentions, mention);
    return after;
}

static const char *scan_angle_group(Parser *parser, const OpScan *scan, const char *at)
{
    const char *fault;
    const char *after = skip_group_or_blame(at, parser->end, &fault);
    if (!after) {
        if (!fault)
            parse_nesting_error(parser, at);
        else
            parse_error(parser, fault, "this '%c' is not closed", *fault);
        return NULL;
    }
    if (!memchr(at, '%', (size_t)(after - at)))
        return after;
    while (at && at < after) {
        at = skip_trivia(at, after);
        at = *at == '"'   ? skip_string(at, after)
             : *at == '%' ? scan_mention(parser, scan, at, false)
                          : at + 1;
    }
    return after;
}

static bool is_function(const Parser *parser, const OpScan *scan)
{
    if (scan->result_count)
        return false;
    return span_ends_with(scan->name, "func") || (!scan->generic && scan->symbol.length &&
                                                  peek(span_end(scan->symbol), parser->end) == '(');
}

static bool label_has_arguments(const char *at, const char *end)
{
    at = skip_trivia(at, end);
    return peek(at, end) == '^' && peek(skip_trivia(skip_sigil_name(at, end), end), end) == '(';
}

/* Names cannot shadow, so one that is known is a use. An unknown one is an argument, unless its
 * place says otherwise; then it is defined later, or an input of a fragment. */
static void decide_arguments(Parser *parser, OpScan *scan, const char *body)
{
    const Scope *scope = scan->where->region->scope;
    const bool labelled = label_has_arguments(body, parser->end);
    for (size_t i = scan->first_undecided; i < parser->mentions.count; i++) {
        Mention *mention = &parser->mentions.at[i];
        const char *next = skip_trivia(span_end(mention->name), parser->end);
        const Span next_word = span_between(next, skip_word(next, parser->end));
        if (scan->generic || mention->length != mention->name.length)
            continue;
        if (scan->function || peek(next, parser->end) == '=') {
            mention->is_argument = true;
        } else if (!labelled && !mention->among_operands && !span_is(next_word, "init") &&
                   (mention->in_brackets || span_is(next_word, "in") ||
                    (peek(next, parser->end) == ':' && !span_ends_with(scan->name, "if"))) &&
                   !binder_knows(&parser->binder, scope, mention->name)) {
            mention->is_argument = true;
            if (peek(next, parser->end) != ':')
                name_intern(scope, mention->name)->maybe_used_early = true;
        }
    }
    scan->first_undecided = parser->mentions.count;
}

static const char *scan_region(Parser *parser, OpScan *scan, const char *brace)
{
    if (parser->depth == MAX_NESTING) {
        parse_nesting_error(parser, brace);
        return NULL;
    }
    Scope *scope = scan->where->region->scope;
    if (parser->regions.count == scan->first_region && is_function(parser, scan))
        scan->function = scope_create(parser->module, scope);
    decide_arguments(parser, scan, brace + 1);
    Region *region = region_create(scan->function ? scan->function : scope);
    parser->at = brace + 1;
    parser->depth++;
    if (!parse_region(parser, region, scan->first_mention, span_ends_with(scan->name, "module")))
        return NULL;
    parser->depth--;
    if (parser->at == parser->end) {
        parse_error(parser, brace, "this '{' is not closed");
        return NULL;
    }
    const Span body = span_between(brace + 1, parser->at);
    VEC_PUSH(parser->regions, (FoundRegion){region, body, own_offset(scan, body.data)});
    scan->left_out += body.length;
    return parser->at + 1;
}

static const char *open_bracket(Parser *parser, OpScan *scan, const char *at)
{
    if (bracket_depth(parser, scan) == MAX_NESTING) {
        parse_nesting_error(parser, at);
        return NULL;
    }
    if (!bracket_depth(parser, scan)) {
        const Span before = text_so_far(scan);
        scan->in_operand_list =
            *at != '(' || (!scan->generic &&
                           (span_ends_with(before, " ins") || span_ends_with(before, " outs") ||
                            span_ends_with(before, "hlo.reduce") || span_ends_with(before, "),")));
    }
    VEC_PUSH(parser->brackets, at);
    return at + 1;
}

static const char *close_bracket(Parser *parser, const OpScan *scan, const char *at)
{
    if (!bracket_depth(parser, scan)) {
        parse_error(parser, at, "this '%c' closes nothing", *at);
        return NULL;
    }
    const char *opener = VEC_POP(parser->brackets);
    if (*at == (*opener == '(' ? ')' : *opener + 2))
        return at + 1;
    parse_error(parser, opener, "this '%c' is not closed", *opener);
    return NULL;
}

static bool is_region(const Parser *parser, const OpScan *scan, const char *brace)
{
    /* These name the op of their body in braces. */
    if (!scan->name.length || span_ends_with(text_so_far(scan), "linalg.map") ||
        span_ends_with(text_so_far(scan), "linalg.reduce") ||
        span_ends_with(text_so_far(scan), "attributes"))
        return false;
    const bool expected = !scan->generic && !bracket_depth(parser, scan) &&
                          parser->regions.count == scan->first_region &&
                          always_has_body(scan->name);
    return opens_region(brace, parser->end, expected);
}

/* What follows the token at `at`, or NULL after an error. */
static const char *scan_token(Parser *parser, OpScan *scan, const char *at)
{
    const char *const end = parser->end;
    const char *after = at + 1;
    scan->preceding = AFTER_OTHER;
    switch (*at) {
    case '%':
        return scan_mention(parser, scan, at, bracket_depth(parser, scan) > 0);
    case '<':
        return opens_angle(at, end) ? scan_angle_group(parser, scan, at) : after;
    case '{':
        if (is_region(parser, scan, at))
            return scan_region(parser, scan, at);
        return open_bracket(parser, scan, at);
    case '(':
    case '[':
        return open_bracket(parser, scan, at);
    case ')':
    case ']':
    case '}':
        return close_bracket(parser, scan, at);
    case '"':
        after = skip_string(at, end);
        if (!after)
            parse_error(parser, at, "this string is not closed on its line");
        return after;
    case '@':
        after = skip_sigil_name(at, end);
        if (!scan->symbol.length)
            scan->symbol = span_between(at + 1, after);
        return after;
    case '#':
    case '!':
    case '^':
        return skip_sigil_name(at, end);
    case ':':
        if (!bracket_depth(parser, scan))
            scan->colon = own_offset(scan, at);
        scan->preceding = AFTER_CONNECTIVE;
        return after;
    case ',':
    case '=':
        scan->preceding = AFTER_CONNECTIVE;
        return after;
    case '-':
        if (peek(after, end) != '>')
            return after;
        scan->preceding = AFTER_CONNECTIVE;
        return after + 1;
    default:
        break;
    }
    if (continues_word(*at)) {
        after = skip_word(at, end);
        if (span_is(span_between(at, after), "applies") || span_is(span_between(at, after), "with"))
            scan->preceding = AFTER_CONNECTIVE;
    } else if (*at < ' ' || (unsigned char)*at >= 0x7F) {
        report_stray(parser, at, "");
        return NULL;
    }
    return after;
}

static bool scan_to_end(Parser *parser, OpScan *scan)
{
    Place place = {.end = parser->end, .top_level = parser->depth == 0};
    for (;;) {
        place.at = skip_trivia(scan->last_end, place.end);
        if (place.at == place.end)
            break;
        if (!bracket_depth(parser, scan)) {
            const size_t gap = (size_t)(place.at - scan->last_end);
            place.starts_line =
                gap > 1 ? memchr(scan->last_end, '\n', gap) != NULL : *scan->last_end == '\n';
            place.preceding = scan->preceding;
            if (ends_op(&place))
                break;
        }
        const char *after = scan_token(parser, scan, place.at);
        if (!after)
            return false;
        scan->last_end = after;
    }
    parser->at = scan->last_end;
    if (bracket_depth(parser, scan))
        return parse_error(parser, VEC_LAST(parser->brackets), "this '%c' is not closed",
                           *VEC_LAST(parser->brackets));
    if (scan->preceding == AFTER_CONNECTIVE)
        return parse_error(parser, scan->last_end, "the text breaks off here");
    if (scan->generic && !scan->colon)
        return parse_error(parser, scan->last_end, "expected ':' and the op's type");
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
    op->start = (uint32_t)(scan->start - scan->text);
    op->end = own_offset(scan, scan->last_end);
    op->name_at = (uint32_t)(scan->name.data - scan->text);
    op->name_length = (uint32_t)scan->name.length;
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
        op->regions[i] = (RegionSlot){found->region, found->at};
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

static void bind_results(Parser *parser, const OpScan *scan, Op *op)
{
    Value *group = op->results;
    for (size_t i = scan->first_result; i < scan->first_mention; i++) {
        const Mention *result = &parser->mentions.at[i];
        if (!binder_define(&parser->binder, scan->where, result->name, group, result->member)) {
            parser->redefined |= parser->depth == 0;
            diagnostic_add(parser->messages, parser->locator,
                           (size_t)(result->name.data - parser->module->source.data),
                           SEVERITY_WARNING, "this name is already defined; no pattern touches it");
        }
        group += result->member;
    }
    Name *name = op->result_count ? op->results[0].name : name_intern(op_scope(op), scan->name);
    op->ordinal = ++name->op_count;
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
        return parse_error(parser, scan.start, "the input is past the limit of 10 million ops");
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
