/* Terms and expressions, by recursive descent. Each function is named for its rule:
 *
 *   term       = NAME | [NAME ":"] op ["else" STRING]
 *   op         = "T" "(" term "," expression ")" | NAME "(" operands ")" ["{" fields "}"]
 *   expression = the operators below, loosest first, over postfix
 *   postfix    = primary {"[" expression "]"}
 *   primary    = NUMBER | "true" | "false" | NAME | NAME "(" items ")" | "[" items "]"
 *              | "(" expression ")" */
#include "core/rewrite/language/parser.h"

typedef enum Level {
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_NOT,
    LEVEL_COMPARE,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_SIGN
} Level;

typedef struct Operator {
    const char *text;
    Level level;
    ExprKind kind;
} Operator;

static const Operator operators[] = {
    {"or", LEVEL_OR, EXPR_OR},        {"and", LEVEL_AND, EXPR_AND},
    {"==", LEVEL_COMPARE, EXPR_CALL}, {"!=", LEVEL_COMPARE, EXPR_CALL},
    {"<", LEVEL_COMPARE, EXPR_CALL},  {"<=", LEVEL_COMPARE, EXPR_CALL},
    {">", LEVEL_COMPARE, EXPR_CALL},  {">=", LEVEL_COMPARE, EXPR_CALL},
    {"in", LEVEL_COMPARE, EXPR_CALL}, {"+", LEVEL_SUM, EXPR_CALL},
    {"-", LEVEL_SUM, EXPR_CALL},      {"*", LEVEL_PRODUCT, EXPR_CALL},
};

static Span advance(Parser *parser)
{
    const Span text = scanner_advance(parser->scanner).text;
    parser->taken_end = span_end(text);
    return text;
}

static bool next_is(const Parser *parser, char symbol)
{
    const Span next = parser->scanner->token.text;
    return next.length == 1 && next.data[0] == symbol;
}

static bool take(Parser *parser, char symbol)
{
    return next_is(parser, symbol) && advance(parser).length;
}

static bool expect(Parser *parser, char symbol)
{
    return take(parser, symbol) || scanner_expect(parser->scanner, (const char[]){symbol, '\0'});
}

static bool take_name(Parser *parser, const char *what, Span *name)
{
    if (parser->scanner->token.kind != TOKEN_NAME)
        return scanner_fail_expected(parser->scanner, what);
    *name = advance(parser);
    return true;
}

static bool fail_nesting(Parser *parser, Span at)
{
    return scanner_fail(parser->scanner, at, "this is nested more than %d deep", MAX_RULE_NESTING);
}

/* The caller lowers `nesting` again. */
static bool descend(Parser *parser)
{
    return ++parser->nesting <= MAX_RULE_NESTING ||
           fail_nesting(parser, parser->scanner->token.text);
}

bool parse_string(Parser *parser, Span *contents)
{
    if (parser->scanner->token.kind != TOKEN_STRING)
        return scanner_fail_expected(parser->scanner, "a string in double quotes");
    const Span quoted = advance(parser);
    *contents = (Span){quoted.data + 1, quoted.length - 2};
    return true;
}

/* It runs from `start` to the last token taken, and `first` leads its arguments. */
static Expr *make_expr(Parser *parser, ExprKind kind, const char *start, Span name, Expr *first)
{
    Expr *expr = ARENA_NEW(parser->arena, Expr, 1);
    expr->kind = kind;
    expr->text = span_between(start, parser->taken_end);
    expr->name = name;
    expr->first = first;
    expr->variable = expr->captures = NO_VARIABLE;
    for (const Expr *argument = first; argument; argument = argument->next, expr->count++)
        expr->height = argument->height >= expr->height ? argument->height + 1 : expr->height;
    return expr->height <= MAX_RULE_NESTING || fail_nesting(parser, expr->text) ? expr : NULL;
}

static bool parse_items(Parser *parser, char closer, Expr **first)
{
    if (take(parser, closer))
        return true;
    do {
        *first = parse_expression(parser);
        if (!*first)
            return false;
        first = &(*first)->next;
    } while (take(parser, ','));
    return expect(parser, closer);
}

static Expr *parse_number(Parser *parser)
{
    const Span digits = advance(parser);
    Expr *number = make_expr(parser, EXPR_NUMBER, digits.data, digits, NULL);
    if (span_to_int(digits, &number->number))
        return number;
    scanner_fail(parser->scanner, digits, "this number is too large");
    return NULL;
}

static Expr *parse_primary(Parser *parser)
{
    const Token token = parser->scanner->token;
    Expr *first = NULL;
    if (token.kind == TOKEN_NUMBER)
        return parse_number(parser);
    if (span_is_any(token.text, "true|false")) {
        Expr *flag = make_expr(parser, EXPR_NUMBER, token.text.data, advance(parser), NULL);
        flag->number = span_is(token.text, "true");
        return flag;
    }
    if (take(parser, '['))
        return parse_items(parser, ']', &first)
                   ? make_expr(parser, EXPR_LIST, token.text.data, token.text, first)
                   : NULL;
    if (take(parser, '(')) {
        Expr *inner = parse_expression(parser);
        return inner && expect(parser, ')') ? inner : NULL;
    }
    Span name = {0};
    if (!take_name(parser, "an integer, a list or a variable", &name))
        return NULL;
    if (!take(parser, '('))
        return make_expr(parser, EXPR_VARIABLE, name.data, name, NULL);
    return parse_items(parser, ')', &first) ? make_expr(parser, EXPR_CALL, name.data, name, first)
                                            : NULL;
}

static Expr *parse_postfix(Parser *parser)
{
    const char *const start = parser->scanner->token.text.data;
    Expr *expr = parse_primary(parser);
    while (expr && take(parser, '[')) {
        expr->next = parse_expression(parser);
        expr = expr->next && expect(parser, ']')
                   ? make_expr(parser, EXPR_INDEX, start, SPAN(""), expr)
                   : NULL;
    }
    return expr;
}

static const Operator *next_operator(const Parser *parser)
{
    const Span next = parser->scanner->token.text;
    for (size_t i = 0; next.length && i < COUNT_OF(operators); i++)
        if (next.data[0] == operators[i].text[0] && span_is(next, operators[i].text))
            return &operators[i];
    return NULL;
}

static Expr *parse_level(Parser *parser, Level level);

static Expr *parse_prefixed(Parser *parser)
{
    const Span first = parser->scanner->token.text;
    const bool negates = span_is(first, "not");
    if (!negates && !take(parser, '-'))
        return parse_postfix(parser);
    if (negates)
        advance(parser);
    Expr *operand = parse_level(parser, negates ? LEVEL_NOT : LEVEL_SIGN);
    return operand ? make_expr(parser, negates ? EXPR_NOT : EXPR_CALL, first.data, first, operand)
                   : NULL;
}

/* Takes the operators of `level` and the tighter ones. */
static Expr *parse_level(Parser *parser, Level level)
{
    const char *const start = parser->scanner->token.text.data;
    Expr *left = descend(parser) ? parse_prefixed(parser) : NULL;
    for (const Operator *next; left && (next = next_operator(parser)) && next->level >= level;) {
        const Span name = advance(parser);
        left->next = parse_level(parser, next->level + 1);
        left = left->next ? make_expr(parser, next->kind, start, name, left) : NULL;
    }
    parser->nesting--;
    return left;
}

Expr *parse_expression(Parser *parser)
{
    return parse_level(parser, LEVEL_OR);
}

static bool parse_field_value(Parser *parser, Span name, FieldTerm **field)
{
    *field = ARENA_NEW(parser->arena, FieldTerm, 1);
    (*field)->name = name;
    (*field)->value = parse_expression(parser);
    return (*field)->value != NULL;
}

static bool parse_fields(Parser *parser, FieldTerm **field)
{
    if (!take(parser, '{') || take(parser, '}'))
        return true;
    do {
        Span name = {0};
        if (!take_name(parser, "a field's name", &name) || !expect(parser, '=') ||
            !parse_field_value(parser, name, field))
            return false;
        field = &(*field)->next;
    } while (take(parser, ','));
    return expect(parser, '}');
}

/* What follows the first dot of `...`, which ends the operands. */
static bool parse_rest(Parser *parser)
{
    const char *rest = "..)";
    while (*rest && expect(parser, *rest))
        rest++;
    return !*rest;
}

static bool parse_operands(Parser *parser, Term *op)
{
    Term **link = &op->first;
    if (take(parser, ')'))
        return true;
    do {
        if (take(parser, '.')) {
            op->has_rest = true;
            return parse_rest(parser);
        }
        *link = parse_term(parser);
        if (!*link)
            return false;
        (*link)->parent = op;
        link = &(*link)->next;
        op->operand_count++;
    } while (take(parser, ','));
    return expect(parser, ')');
}

static bool parse_op(Parser *parser, Term *op)
{
    if (!expect(parser, '('))
        return false;
    if (!span_is(op->op_name, "T"))
        return parse_operands(parser, op) && parse_fields(parser, &op->fields);
    op->first = parse_term(parser);
    if (!op->first)
        return false;
    op->first->parent = op;
    op->operand_count = 1;
    return expect(parser, ',') && parse_field_value(parser, SPAN("permutation"), &op->fields) &&
           expect(parser, ')');
}

static bool parse_named_term(Parser *parser, Term *term, Span name)
{
    if (take(parser, ':')) {
        term->label = name;
        if (!take_name(parser, "an op", &term->op_name))
            return false;
    } else if (next_is(parser, '(') || span_find(name, ".")) {
        term->op_name = name;
    } else {
        term->text = term->label = name;
        return true;
    }
    if (!parse_op(parser, term))
        return false;
    term->text = span_between(name.data, parser->taken_end);
    return !scanner_take(parser->scanner, "else") || parse_string(parser, &term->reason);
}

Term *parse_term(Parser *parser)
{
    Term *term = ARENA_NEW(parser->arena, Term, 1);
    term->variable = NO_VARIABLE;
    Span name = {0};
    const bool parsed = descend(parser) && take_name(parser, "an op or a variable", &name) &&
                        parse_named_term(parser, term, name);
    parser->nesting--;
    return parsed ? term : NULL;
}
