#include "core/ops/fields/field_readers.h"

#include "core/ops/fields/fields.h"
#include "core/ops/fields/signature.h"
#include "core/text/alias.h"
#include "core/text/lexer.h"

/* One token, `name<...>`, or lists joined by `x` and `->`. */
static bool next_value(Span *rest, Span *value)
{
    if (!next_token(rest, value))
        return false;
    Span token;
    if (span_is(*value, "-") && next_token(rest, &token))
        *value = span_between(value->data, span_end(token));
    for (Span ahead = *rest; next_token(&ahead, &token); *rest = ahead) {
        const bool joins = span_is_any(token, "x|->") && next_token(&ahead, &token);
        if (joins ? token.data[0] != '[' : token.data[0] != '<')
            break;
        *value = span_between(value->data, span_end(token));
    }
    return true;
}

/* `entry` gets `keyword = value`. */
static bool find_keyword(const Op *op, const char *keywords, Span *entry, Span *value)
{
    if (span_lacks_all(op_text_after_name(op), keywords))
        return false;
    Span previous = {0};
    Span token;
    for (Span rest = op_text_after_name(op); next_token(&rest, &token); previous = token)
        if (token.data[0] == '=' && span_is_any(previous, keywords) && next_value(&rest, value)) {
            *entry = span_between(previous.data, span_end(*value));
            return true;
        }
    return false;
}

bool op_keyword(const Op *op, const char *keywords, Span *value)
{
    Span entry;
    return find_keyword(op, keywords, &entry, value);
}

static bool find_list(const Op *op, int skipped, Span *site)
{
    for (Span rest = op_text_after_name(op); next_token(&rest, site) && site->data[0] != ':';)
        if (site->data[0] == '[' && !skipped--)
            return true;
    return false;
}

static bool find_first_list(const Op *op, const char *keywords, Span *site)
{
    (void)keywords;
    return find_list(op, 0, site);
}

static bool find_second_list(const Op *op, const char *keywords, Span *site)
{
    (void)keywords;
    return find_list(op, 1, site);
}

static bool find_third_list(const Op *op, const char *keywords, Span *site)
{
    (void)keywords;
    return find_list(op, 2, site);
}

/* `sizes: [1, 2]` */
static bool find_labelled_list(const Op *op, const char *keywords, Span *site)
{
    Span token;
    for (Span rest = op_text_after_name(op); next_token(&rest, &token);)
        if (span_is_any(token, keywords) && next_token(&rest, &token) && next_token(&rest, site))
            return site->data[0] == '[';
    return false;
}

/* `(i, j) -> (j, i)` */
static bool find_first_map(const Op *op, const char *keywords, Span *site)
{
    (void)keywords;
    Span previous = {0};
    Span token;
    for (Span rest = op_text_after_name(op); next_token(&rest, &token); previous = token)
        if (span_is(token, "->") && span_starts_with(previous, "(") && next_token(&rest, &token)) {
            *site = span_between(previous.data, span_end(token));
            return true;
        }
    return false;
}

static bool find_first_attribute(const Op *op, const char *keywords, Span *site)
{
    (void)keywords;
    Span rest = op_text_after_name(op);
    const char *first = skip_trivia(rest.data, span_end(rest));
    if (peek(first, span_end(rest)) == '{' && next_token(&rest, site))
        first = skip_trivia(rest.data, span_end(rest));
    if (strchr("(:", peek(first, span_end(rest))))
        return false;
    /* A constant's type is part of its value, and the data need not be scanned to find it. */
    const Signature *signature = op->def->traits & IS_LITERAL ? op_signature(op) : NULL;
    if (!signature)
        return next_value(&rest, site);
    *site = span_between(first, signature_origin(op, signature) + signature->end);
    return !signature->functional;
}

static bool find_dot_keywords(const Op *op, const char *keywords, Span *site)
{
    (void)keywords;
    Span value;
    Span batching;
    if (!find_keyword(op, "contracting_dims", site, &value))
        return false;
    if (find_keyword(op, "batching_dims", &batching, &value) && batching.data < site->data)
        *site = span_between(batching.data, span_end(*site));
    return true;
}

static bool find_in_window(const Op *op, const char *keywords, Span *site)
{
    Span window;
    return !span_lacks_all(op_text_after_name(op), keywords) && op_keyword(op, "window", &window) &&
           entry_find(window, keywords, site);
}

/* Within the one attribute of dimension numbers, which old releases write as a dictionary. */
static bool find_in_dimension_numbers(const Op *op, const char *keywords, Span *site)
{
    Span numbers;
    return op_attribute(op, "dimension_numbers|scatter_dimension_numbers", &numbers) &&
           entry_find(alias_resolve(op_scope(op), numbers), keywords, site);
}

/* `dim(1)` */
static bool find_in_parentheses(const Op *op, const char *keywords, Span *site)
{
    Span token;
    for (Span rest = op_text_after_name(op); next_token(&rest, &token);)
        if (span_is_any(token, keywords) && next_token(&rest, &token) && token.data[0] == '(') {
            *site = span_trim(group_contents(token));
            return true;
        }
    return false;
}

static bool find_first_parentheses(const Op *op, const char *keywords, Span *site)
{
    (void)keywords;
    Span rest = op_text_after_name(op), token;
    if (!next_token(&rest, &token) || token.data[0] != '(')
        return false;
    *site = span_trim(group_contents(token));
    return true;
}

const FieldReader field_readers[] = {
    {"keyword", true, op_keyword},
    {"ranges", false, find_first_list},
    {"in_dimension_numbers", true, find_in_dimension_numbers},
    {"first_list", false, find_first_list},
    {"second_list", false, find_second_list},
    {"third_list", false, find_third_list},
    {"labelled_list", true, find_labelled_list},
    {"first_map", false, find_first_map},
    {"first_attribute", false, find_first_attribute},
    {"first_parentheses", false, find_first_parentheses},
    {"in_parentheses", true, find_in_parentheses},
    {"in_window", true, find_in_window},
    {"dot_keywords", false, find_dot_keywords},
    {0},
};

const FieldReader *const keyword_reader = &field_readers[0];
const FieldReader *const ranges_reader = &field_readers[1];
const FieldReader *const dimension_numbers_reader = &field_readers[2];
