#include "core/rewrite/language/load.h"

#include <ctype.h>

#include "core/rewrite/choice.h"
#include "core/rewrite/language/parser.h"
#include "core/rewrite/language/right_side.h"
#include "core/rewrite/workspace.h"

enum { MAX_NAME_BYTES = 80 };

static Verdict match_written(Match *match)
{
    Found found;
    REQUIRE(left_side_find_ops(&found, match));
    Arena *arena = &workspace_of(op_scope(match->root)->module)->matching;
    /* The mark lies within the first chunk, so that going back to it keeps the chunk. */
    if (!arena->chunk)
        arena_alloc(arena, 1);
    const Arena empty = *arena;
    Verdict verdict = left_side_test(&found, arena);
    if (verdict == VERDICT_MATCHED)
        verdict = right_side_test(&found);
    arena_rewind(arena, &empty);
    return verdict;
}

/* A Match has no room for a rule's variables, and matching again costs little. */
static void rewrite_written(Rewriter *rewriter, const Match *match)
{
    Found found;
    Match again = {match->pattern, match->options, .root = match->root};
    left_side_find_ops(&found, &again);
    left_side_test(&found, &rewriter->scratch);
    right_side_build(&found, rewriter);
}

static Verdict match_unread(Match *match)
{
    const Op *root = match->root;
    if (!match->reason && op_is_transpose(root) &&
        op_kind(op_operand(root, 0)->op) != match->pattern->through)
        return VERDICT_UNRELATED;
    context_read_written_rules(match->options->context);
    return match_written(match);
}

const Rule written_rule = {.match = match_unread, .depth = 1};
const Rule deep_written_rule = {.match = match_unread, .depth = 2};

/* One entry in the making. */
typedef struct Entry {
    Context *context;
    Parser *parser;
    Pattern pattern;
    Rule *rule;
    WrittenRule *written;
    Condition **last_condition;
} Entry;

static bool read_when(Entry *entry)
{
    Parser *parser = entry->parser;
    Condition *condition = *entry->last_condition = ARENA_NEW(parser->arena, Condition, 1);
    entry->last_condition = &condition->next;
    condition->test = parse_expression(parser);
    return condition->test &&
           (!scanner_take(parser->scanner, "else") || parse_string(parser, &condition->reason));
}

static bool read_benefit(Entry *entry)
{
    Scanner *scanner = entry->parser->scanner;
    const Span at = scanner->token.text;
    int64_t benefit = 0;
    if (!scanner_integer(scanner, &benefit))
        return false;
    entry->pattern.benefit = (int)benefit;
    return (benefit >= 0 && benefit <= MAX_BENEFIT) ||
           scanner_fail(scanner, at, "a benefit is from 0 to %d", MAX_BENEFIT);
}

static bool read_sets(Entry *entry)
{
    Scanner *scanner = entry->parser->scanner;
    do {
        Suggestions nearest = {0};
        if (!scanner_name(scanner, "the name of a set", &nearest.typed))
            return false;
        const unsigned sets = pattern_sets_named(&nearest);
        if (!sets)
            return scanner_fail_unknown(scanner, "set", &nearest);
        entry->pattern.sets |= sets;
    } while (scanner_take(scanner, ","));
    return true;
}

static bool read_dialect(Entry *entry)
{
    Scanner *scanner = entry->parser->scanner;
    Suggestions nearest = {0};
    if (!scanner_name(scanner, "the name of a dialect", &nearest.typed))
        return false;
    const OpRegistry *ops = entry->context->ops;
    for (size_t i = 0; i < ops->dialects.count; i++) {
        entry->pattern.dialect = ops->dialects.at[i]->id;
        if (span_is(nearest.typed, ops->dialects.at[i]->name))
            return true;
    }
    for (size_t i = 0; i < ops->dialects.count; i++)
        suggestions_offer(&nearest, span_of(ops->dialects.at[i]->name));
    return scanner_fail_unknown(scanner, "dialect", &nearest);
}

static bool read_text(Entry *entry, const char **text)
{
    Span contents;
    if (!parse_string(entry->parser, &contents))
        return false;
    *text = arena_span(entry->parser->arena, contents).data;
    return true;
}

static bool read_summary(Entry *entry)
{
    return read_text(entry, &entry->rule->formula);
}

static bool read_declines(Entry *entry)
{
    return read_text(entry, &entry->rule->guards);
}

static const struct Clause {
    const char *name;
    bool (*read)(Entry *entry);
} clauses[] = {{"when", read_when},       {"benefit", read_benefit}, {"sets", read_sets},
               {"dialect", read_dialect}, {"summary", read_summary}, {"declines", read_declines}};

static bool read_clause(Entry *entry)
{
    Scanner *scanner = entry->parser->scanner;
    for (size_t i = 0; i < COUNT_OF(clauses); i++)
        if (scanner_take(scanner, clauses[i].name))
            return clauses[i].read(entry);
    if (scanner->token.kind != TOKEN_NAME)
        return scanner_fail_expected(scanner, "'when', 'benefit' or the end of the rule");
    Suggestions nearest = {.typed = scanner->token.text};
    for (size_t i = 0; i < COUNT_OF(clauses); i++)
        suggestions_offer(&nearest, span_of(clauses[i].name));
    return scanner_fail_unknown(scanner, "clause of a rule", &nearest);
}

/* It goes into lists of patterns, scripts and the names of files. */
static bool is_plain_name(Span name)
{
    size_t length = 0;
    while (length < name.length && name.data[length] &&
           (isalnum((unsigned char)name.data[length]) || strchr("._-", name.data[length])))
        length++;
    return length == name.length && length <= MAX_NAME_BYTES;
}

static bool read_name(Entry *entry)
{
    Scanner *scanner = entry->parser->scanner;
    if (scanner->token.kind != TOKEN_NAME || scanner->token.starts_line)
        return scanner_fail_expected(scanner, "the rule's name on this line");
    const Span name = scanner_word(scanner);
    if (!is_plain_name(name))
        return scanner_fail(scanner, name,
                            "a rule's name has at most %d letters, digits, '.', '-' and '_'",
                            MAX_NAME_BYTES);
    for (size_t i = 0; pattern_set_name(i); i++)
        if (span_is(name, pattern_set_name(i)))
            return scanner_fail(scanner, name, "'%.*s' is the name of a set", SPAN_ARG(name));
    const Pattern *known = pattern_find(entry->context, name, NULL);
    if (known && known->rule->match == match_unread) {
        entry->pattern = *known;
        return true;
    }
    if (known)
        return scanner_fail(scanner, name, "a pattern is named '%.*s' already, %s%s",
                            SPAN_ARG(name), known->file ? "in " : "and is built in",
                            known->file ? known->file : "");
    entry->pattern.name = arena_span(entry->parser->arena, name).data;
    return true;
}

static OpPath path_of(const Term *term)
{
    if (!term->parent)
        return ROOT_PATH;
    size_t index = 0;
    for (const Term *sibling = term->parent->first; sibling != term; sibling = sibling->next)
        index++;
    const OpPath above = path_of(term->parent);
    return index + 1 < PATH_BASE && above < FAR_PATH / PATH_BASE ? above * PATH_BASE + index + 1
                                                                 : FAR_PATH;
}

static void finish_entry(Entry *entry)
{
    const WrittenRule *written = entry->written;
    Arena *arena = entry->parser->arena;
    PatternOp *ops = ARENA_NEW(arena, PatternOp, written->left_count);
    for (int i = 0; i < written->left_count; i++)
        ops[i] = (PatternOp){path_of(written->left_ops[i]), written->left_ops[i]->def};
    entry->pattern.rule = entry->rule;
    entry->pattern.written = written;
    entry->pattern.ops = ops;
    entry->pattern.op_count = (size_t)written->left_count;
    entry->pattern.root = ops->def ? ops->def->kind : OP_TRANSPOSE;
    entry->rule->depth = written->depth;
    if (entry->rule->formula)
        return;
    Buffer formula = {0};
    print_rule_text(&formula,
                    span_between(written->left->text.data, span_end(written->right->text)));
    entry->rule->formula = arena_span(arena, buffer_span(&formula)).data;
    buffer_free(&formula);
}

static bool read_entry(Entry *entry)
{
    Parser *parser = entry->parser;
    Scanner *scanner = parser->scanner;
    WrittenRule *written = entry->written;
    const char *const start = scanner_advance(scanner).text.data;
    written->left = read_name(entry) ? parse_term(parser) : NULL;
    written->right = written->left && scanner_expect(scanner, "->") ? parse_term(parser) : NULL;
    if (!written->right)
        return false;
    while (scanner->token.kind != TOKEN_END)
        if (!read_clause(entry))
            return false;
    written->text = span_between(start, scanner->token.text.data);
    return !scanner->failed && resolve_rule(parser, written);
}

bool load_rules(Context *context, const RuleFile *file, bool is_built_in, Buffer *errors)
{
    Scanner scanner = scanner_start(file, errors);
    Parser parser = {.scanner = &scanner, .arena = &context->arena, .ops = context->ops};
    while (scanner_next_entry(&scanner)) {
        if (!span_is(scanner.token.text, "rule"))
            continue;
        Rule *rule = ARENA_NEW(parser.arena, Rule, 1);
        *rule = (Rule){.match = match_written,
                       .rewrite = rewrite_written,
                       .traits = is_built_in ? 0 : TRAIT_UNPROVEN};
        WrittenRule *written = ARENA_NEW(parser.arena, WrittenRule, 1);
        Entry entry = {
            context, &parser, {.benefit = DEFAULT_BENEFIT, .file = is_built_in ? NULL : file->name},
            rule,    written, &written->conditions};
        if (!read_entry(&entry))
            break;
        finish_entry(&entry);
        context_add_pattern(context, &entry.pattern);
    }
    VEC_FREE(parser.variables);
    return !scanner.failed;
}

const WrittenRule *read_left_side(Context *context, Span text)
{
    Buffer errors = {0};
    Scanner scanner = scanner_start(&(RuleFile){"", arena_span(&context->arena, text)}, &errors);
    Parser parser = {.scanner = &scanner, .arena = &context->arena, .ops = context->ops};
    WrittenRule *rule = ARENA_NEW(parser.arena, WrittenRule, 1);
    rule->left = scanner_next_entry(&scanner) ? parse_term(&parser) : NULL;
    const bool resolved = rule->left && resolve_rule(&parser, rule);
    VEC_FREE(parser.variables);
    buffer_free(&errors);
    return resolved ? rule : NULL;
}
