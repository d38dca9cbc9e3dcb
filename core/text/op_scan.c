#include "core/text/op_scan.h"

#include "core/text/lexer.h"
#include "core/text/pasted.h"

enum { MAX_KNOWN_BYTES = 256 };
/* A loop's regions share the arguments in its header. Many more regions are cases of a switch. */
enum { MAX_SHARING_REGIONS = 16 };

static Span text_so_far(const OpScan *scan)
{
    return span_between(scan->start, scan->last_end);
}

static size_t bracket_depth(const Parser *parser, const OpScan *scan)
{
    return parser->brackets.count - scan->first_bracket;
}

bool read_suffix(const char **at, const char *end, char mark, uint32_t *number)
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

bool report_stray(Parser *parser, const char *at, const char *expected)
{
    const unsigned char byte = (unsigned char)peek(at, parser->end);
    if (byte >= 0x80)
        return parse_error(parser, at, "only strings and comments may hold non-ASCII characters");
    if (at < parser->end && (byte < ' ' || byte == 0x7F))
        return parse_error(parser, at, "byte 0x%02X is not text; is this a binary file?", byte);
    return parse_error(parser, at, "%s", expected);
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
    const char *after = skip_inert_group(at, parser->end);
    if (after)
        return after;
    const char *fault;
    after = skip_group_or_blame(at, parser->end, &fault);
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
                   !span_ends_with(scan->name, "if") &&
                   (mention->in_brackets || span_is(next_word, "in") ||
                    peek(next, parser->end) == ':') &&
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
    const bool shares_arguments = parser->regions.count - scan->first_region < MAX_SHARING_REGIONS;
    const size_t first_argument = shares_arguments ? scan->first_mention : scan->first_undecided;
    decide_arguments(parser, scan, brace + 1);
    Region *region = region_create(scan->function ? scan->function : scope);
    parser->at = brace + 1;
    parser->depth++;
    if (!parser->read_region(parser, region, first_argument, span_ends_with(scan->name, "module")))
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
    const bool has_room = bracket_depth(parser, scan) + INERT_GROUP_LEVELS <= MAX_NESTING;
    const char *after = has_room ? skip_inert_group(at, parser->end) : NULL;
    if (after)
        return after;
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
    const Braces braces = classify_braces(brace, parser->end);
    return braces == BRACES_REGION ||
           (braces == BRACES_EITHER && !scan->generic && !bracket_depth(parser, scan) &&
            parser->regions.count == scan->first_region && always_has_body(scan->name));
}

/* Most ops end in the same few lists of types, which need not be scanned again. */
static const char *skip_known_types(const Parser *parser, const char *colon)
{
    const size_t room = (size_t)(parser->end - colon);
    const char *line_end = memchr(colon, '\n', room < MAX_KNOWN_BYTES ? room : MAX_KNOWN_BYTES);
    if (!line_end)
        return NULL;
    const Span rest = span_between(colon, line_end - (line_end[-1] == '\r'));
    return span_equal(rest, parser->known_types[rest.length % KNOWN_TYPE_LISTS]) ? span_end(rest)
                                                                                 : NULL;
}

static void remember_types(Parser *parser, const OpScan *scan)
{
    if (!scan->colon || parser->regions.count > scan->first_region || scan->symbol.length ||
        (parser->mentions.count > scan->first_mention &&
         VEC_LAST(parser->mentions).at > scan->colon))
        return;
    const Span types = span_between(scan->text + scan->colon, scan->last_end);
    parser->known_types[types.length % KNOWN_TYPE_LISTS] = types;
}

static const char *scan_colon(const Parser *parser, OpScan *scan, const char *at)
{
    const char *after = NULL;
    if (!bracket_depth(parser, scan)) {
        scan->colon = own_offset(scan, at);
        after = skip_known_types(parser, at);
    }
    scan->preceding = after ? AFTER_OTHER : AFTER_CONNECTIVE;
    return after ? after : at + 1;
}

/* The name of another op, or a string and a list, may follow these and start no op. */
static bool expects_more(Span word)
{
    return span_is(word, "applies") || span_is(word, "with") || span_is(word, "wraps");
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
        return scan_colon(parser, scan, at);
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
        if (expects_more(span_between(at, after)))
            scan->preceding = AFTER_CONNECTIVE;
    } else if (*at < ' ' || (unsigned char)*at >= 0x7F) {
        report_stray(parser, at, "");
        return NULL;
    }
    return after;
}

/* An op in custom syntax may hold any token, so it would swallow such a line. */
static bool require_no_paste_mark(Parser *parser, const char *at)
{
    const bool may_be_mark = at[-1] == '\n' || *at == '`' || *at == '~';
    const char *fault = may_be_mark ? pasted_line_fault((Span){at, strcspn(at, "\n")}) : NULL;
    return !fault || parse_error(parser, at, "%s", fault);
}

bool scan_to_end(Parser *parser, OpScan *scan)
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
        const bool in_list = bracket_depth(parser, scan) && *VEC_LAST(parser->brackets) != '{';
        if (!in_list && !require_no_paste_mark(parser, place.at))
            return false;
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
    remember_types(parser, scan);
    return true;
}
