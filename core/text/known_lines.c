#include "core/text/known_lines.h"

#include "core/text/boundary.h"
#include "core/text/lexer.h"
#include "core/text/parse_op.h"

enum { MAX_LINE_BYTES = 1024, MAX_LINE_OPERANDS = 8, MAX_KNOWN_LINES = 1 << 14 };

/* `%result = body`, alone on its line. */
typedef struct Line {
    const char *indent, *next;
    Span result, body;
    uint64_t key; /* 0 if the line has another shape */
    Op *model;    /* an earlier op that reads alike, or NULL */
    Span operands[MAX_LINE_OPERANDS];
} Line;

/* Where the `loc7)` of a closing ` loc(#loc7)` starts, or else the end. */
static const char *location_name(Span body)
{
    const char *at = span_end(body);
    if (at[-1] != ')')
        return at;
    for (at--; at > body.data && continues_word(at[-1]);)
        at--;
    return span_ends_with(span_between(body.data, at), " loc(#") ? at : span_end(body);
}

/* Quicker than hash_span on a few words, and weaker, since what it finds is compared. */
static inline uint64_t hash_short(Span bytes, uint64_t seed)
{
    const uint64_t odd = 0x9E3779B97F4A7C15U;
    uint64_t hash = seed + bytes.length;
    uint64_t word = 0;
    if (bytes.length < sizeof word) {
        for (size_t i = 0; i < bytes.length; i++)
            word = word << 8 | (unsigned char)bytes.data[i];
        return (hash ^ word) * odd;
    }
    const char *const last = span_end(bytes) - sizeof word;
    for (const char *at = bytes.data; at < last; at += sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = ((hash << 23 | hash >> 41) ^ word) * odd;
    }
    memcpy(&word, last, sizeof word);
    return ((hash << 23 | hash >> 41) ^ word) * odd;
}

/* Of what comes before the first operand and after the last. */
static uint64_t key_of(Span body)
{
    const char *const end = location_name(body);
    const char *first = memchr(body.data, '%', body.length);
    if (!first)
        return hash_short(span_between(body.data, end), 0) | 1;
    const char *last = memrchr(body.data, '%', body.length);
    return hash_short(span_between(skip_sigil_name(last, end), end),
                      hash_short(span_between(body.data, first), 0)) |
           1;
}

static bool reads_as(Line *line, const Op *model)
{
    const char *const end = location_name(line->body);
    const char *at = line->body.data;
    const Span body = op_text_from_name(model);
    const char *known = body.data;
    for (size_t i = 0; i < model->operand_count; i++) {
        const Use *use = &model->operands[i];
        const size_t length = (size_t)(model->text + use->at - known);
        if ((size_t)(end - at) <= length || memcmp(at, known, length + 1) != 0)
            return false;
        line->operands[i] = span_between(at + length, skip_sigil_name(at + length, end));
        if (line->operands[i].length < 2)
            return false;
        at = span_end(line->operands[i]);
        known += length + use->length;
    }
    return span_equal(span_between(at, end), span_between(known, location_name(body)));
}

static void look_up(const Parser *parser, const char *indent, Line *line)
{
    const size_t room = (size_t)(parser->end - indent);
    const char *end = memchr(indent, '\n', room < MAX_LINE_BYTES ? room : MAX_LINE_BYTES);
    line->key = 0;
    line->model = NULL;
    if (!end)
        return;
    const char *at = indent;
    while (*at == ' ' || *at == '\t')
        at++;
    if (*at != '%')
        return;
    line->indent = indent;
    line->next = end + 1;
    line->result = span_between(at, skip_sigil_name(at, end));
    const Span rest = span_between(span_end(line->result), end - (end[-1] == '\r'));
    if (line->result.length < 2 || rest.length <= strlen(" = ") || !span_starts_with(rest, " = "))
        return;
    line->body = span_after(rest, strlen(" = "));
    line->key = key_of(line->body);
    Op *model = map_get(&parser->known_lines, line->key);
    if (model && reads_as(line, model))
        line->model = model;
}

/* Whether nothing but the line's own text decides how the op is read, and where it starts. */
static bool can_be_model(const Line *line, const Op *op)
{
    const Span body = op_text_from_name(op);
    if (op->region_count || op->operand_count > MAX_LINE_OPERANDS || body.data != line->body.data ||
        body.length != line->body.length || body.length == op->name_length ||
        !(op->generic || memchr(body.data, '.', op->name_length)))
        return false;
    for (size_t i = 0; i < op->operand_count; i++) {
        const char *spelling = op->text + op->operands[i].at;
        if (skip_sigil_name(spelling, span_end(body)) != spelling + op->operands[i].length)
            return false;
    }
    return true;
}

static void remember(Parser *parser, const Line *line, Op *op)
{
    if (parser->known_lines.count == MAX_KNOWN_LINES)
        map_free(&parser->known_lines);
    map_entry(&parser->known_lines, line->key)->pointer = op;
}

/* `latest` is the result of the line before, or NULL. Most ops use it, and it needs no look-up. */
static Value *add_op(Parser *parser, const Enclosure *where, const Line *line, Value *latest)
{
    Module *module = parser->module;
    Op *model = line->model;
    if (!model->form)
        model->form = module_new_form(module);
    Op *op = op_create(module, model->operand_count, 1, 0);
    op->form = model->form;
    op->text = line->indent;
    op->length = (uint32_t)(line->next - op->text);
    op->start = (uint16_t)(line->result.data - op->text);
    op->end = (uint32_t)(span_end(line->body) - op->text);
    op->generic = model->generic;
    op->name_at = (uint32_t)(line->body.data - op->text) + op->generic;
    op->name_length = model->name_length;
    op->position = (uint32_t)(line->result.data - module->source.data);
    op->starts_line = op->text[-1] == '\n';
    op->colon = model->colon ? model->colon - model->name_at + op->name_at : 0;
    block_link(where->block, op, NULL);
    for (size_t i = 0; i < op->operand_count; i++) {
        Use *use = &op->operands[i];
        use->at = (uint32_t)(line->operands[i].data - op->text);
        use->length = line->operands[i].length & INT32_MAX;
        if (model->operands[i].at < model->colon)
            op->colon += (uint32_t)(use->length - model->operands[i].length);
        if (latest && span_equal(name_text(latest->name), line->operands[i])) {
            use->value = latest;
            use_link(use, &latest->uses);
        } else {
            binder_use(&parser->binder, where->region->scope, line->operands[i], 0, use);
        }
    }
    define_results(parser, where, line->result, op->results, 1);
    module_release_source(module, ++parser->op_count);
    parser->at = line->next;
    return op->results;
}

static bool results_follow(const Parser *parser, const Line *line)
{
    const Place place = {skip_trivia(line->next, parser->end), parser->end, AFTER_OTHER, true,
                         false};
    return peek(place.at, place.end) == '%' && ends_op(&place);
}

bool parse_ops(Parser *parser, const Enclosure *where, const char *indent)
{
    Line lines[2];
    Line *line = &lines[0];
    Value *latest = NULL;
    look_up(parser, indent, line);
    for (size_t i = 1; line->model && parser->op_count < MAX_OPS; i++) {
        Line *next = &lines[i % 2];
        look_up(parser, line->next, next);
        if (!next->model && !results_follow(parser, line))
            break;
        latest = add_op(parser, where, line, latest);
        if (!next->model)
            return true;
        line = next;
        indent = line->indent;
        parser->at = line->result.data;
    }
    if (!parse_op(parser, where, indent))
        return false;
    if (line->key && !line->model && can_be_model(line, where->block->last))
        remember(parser, line, where->block->last);
    return true;
}
