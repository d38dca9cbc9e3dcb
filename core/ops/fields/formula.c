#include "core/ops/fields/formula.h"

#include "core/text/lexer.h"

typedef struct Parsing {
    Formula *formula;
    int label_count;
    bool by_letter; /* as in "bmk,bkn->bmn" */
} Parsing;

static int label_of(Parsing *parsing, Span name)
{
    Span *names = parsing->formula->names;
    int label = 0;
    while (label < parsing->label_count && !span_equal(names[label], name))
        label++;
    names[label] = name;
    parsing->label_count += label == parsing->label_count;
    return label;
}

static const char *parse_term(Parsing *parsing, Span text, int index)
{
    Ints *labels = &parsing->formula->terms[index];
    text = span_trim(text);
    const bool has_leading = parsing->formula->has_leading[index] = span_starts_with(text, "...");
    labels->count = 0;
    for (text = span_trim(span_after(text, has_leading ? 3 : 0)); text.length;) {
        Span name = {text.data, 1};
        if (!starts_word(text.data[0]))
            return "a formula names each axis by a word, after an optional `...`";
        while (!parsing->by_letter && name.length < text.length &&
               !is_white(text.data[name.length]))
            name.length++;
        if (labels->count == MAX_RANK)
            return "a term of the formula has too many axes";
        const int label = label_of(parsing, name);
        if (ints_find(labels, label) >= 0)
            return "a term of the formula names an axis twice";
        labels->at[labels->count++] = label;
        text = span_trim(span_after(text, name.length));
    }
    return NULL;
}

const char *formula_parse(Span text, Formula *formula)
{
    const char *arrow = span_find(text, "->");
    const char *comma = arrow ? span_find(span_between(text.data, arrow), ",") : NULL;
    if (!comma || span_find(span_between(comma + 1, span_end(text)), ","))
        return "a formula has two operands and a result, as in \"m k, k n -> m n\"";
    const Span terms[TERM_COUNT] = {span_between(text.data, comma), span_between(comma + 1, arrow),
                                    span_between(arrow + 2, span_end(text))};
    Parsing parsing = {formula, 0, true};
    for (int i = 0; i < TERM_COUNT; i++)
        parsing.by_letter &= !span_find(span_trim(terms[i]), " ");
    int of_operands = 0;
    for (int i = 0; i < TERM_COUNT; i++) {
        of_operands = parsing.label_count;
        const char *fault = parse_term(&parsing, terms[i], i);
        if (fault)
            return fault;
    }
    if (parsing.label_count > of_operands)
        return "the formula's result has an axis that no operand has";
    const bool *has_leading = formula->has_leading;
    return (has_leading[LEFT_TERM] || has_leading[RIGHT_TERM]) != has_leading[RESULT_TERM]
               ? "a formula has `...` in its result exactly if it has it in an operand"
               : NULL;
}

static void remove_label(Ints *term, int64_t label)
{
    const int at = ints_find(term, label);
    if (at >= 0)
        memmove(&term->at[at], &term->at[at + 1], (size_t)(--term->count - at) * sizeof *term->at);
}

/* As in numpy.matmul, a vector in place of a matrix has only the axis that is summed over. */
static void take_as_vector(Formula *formula, int side)
{
    Ints *term = &formula->terms[side];
    const int64_t kept = term->at[ints_find(&formula->terms[RESULT_TERM], term->at[0]) < 0];
    remove_label(term, kept);
    remove_label(&formula->terms[RESULT_TERM], kept);
}

static void add_leading(Ints *term, int count)
{
    memmove(&term->at[count], term->at, (size_t)term->count * sizeof *term->at);
    for (int i = 0; i < count; i++)
        term->at[i] = FIRST_LEADING_LABEL + count - 1 - i;
    term->count += count;
}

void term_swap_last_two(Ints *term)
{
    const int64_t last = term->at[term->count - 1];
    term->at[term->count - 1] = term->at[term->count - 2];
    term->at[term->count - 2] = last;
}

const char *formula_of(const Op *product, Formula *formula)
{
    Span text = {0};
    op_field(product, FIELD_FORMULA, &text);
    const char *fault = formula_parse(unquoted(text), formula);
    if (fault)
        return fault;
    int most_leading = 0;
    for (int side = LEFT_TERM; side <= RIGHT_TERM; side++) {
        Ints *term = &formula->terms[side];
        const int rank = op_operand_type(product, (size_t)side)->rank;
        if (formula->has_leading[side] && rank == 1 && term->count == 2)
            take_as_vector(formula, side);
        const int leading = rank - term->count;
        if (leading < 0 || (leading && !formula->has_leading[side]))
            return "the rank of an operand does not fit its formula";
        if (term->count > 1 && op_flag(product, FIELD_LHS_TRANSPOSED + side))
            term_swap_last_two(term);
        add_leading(term, leading);
        most_leading = leading > most_leading ? leading : most_leading;
    }
    add_leading(&formula->terms[RESULT_TERM], most_leading);
    return formula->terms[RESULT_TERM].count > MAX_RANK ? "its result has too many axes" : NULL;
}
