/* Writes an einsum out: sums over letters of one operand, a dot_general, then a transpose. */
#include "core/rewrite/rules/rules.h"
#include "core/text/type_reader.h"

typedef struct Term {
    Value *value;
    char letters[2 * MAX_RANK + 1];
} Term;

static bool repeats_letter(const char *letters)
{
    for (; *letters; letters++)
        if (strchr(letters + 1, *letters))
            return true;
    return false;
}

static Verdict match_einsum_to_dot(Match *match)
{
    const Op *einsum = match->root;
    Einsum letters;
    REQUIRE(require_einsum(match, einsum, &letters));
    const Type *result = einsum->results[0].type;
    for (size_t side = 0; side < einsum->operand_count; side++) {
        const Type *type = op_operand_type(einsum, side);
        if (repeats_letter(letters.inputs[side]))
            return DECLINE(match, "\"%s\" repeats a letter, which takes a diagonal",
                           letters.inputs[side]);
        if (!type_is_static(type) || !type_is_static(result))
            return DECLINE(match, "a shape of %s is dynamic", op_text(einsum).text);
        if (!type_equal(type->element, result->element) || type->encoding.length ||
            result->encoding.length || type->element->scalar == SCALAR_QUANTIZED)
            return DECLINE(match, "the types of %s do not share one plain element type",
                           op_text(einsum).text);
    }
    return require_annotations_follow(match, einsum, RESTATE_IN_PARTS);
}

static void add_axis(Term *to, Ints *shape, const Term *from, int axis)
{
    to->letters[shape->count] = from->letters[axis];
    shape->at[shape->count++] = from->value->type->extents[axis];
}

/* `digit` is 0 or 1. */
static Value *make_splat(Rewriter *rewriter, Op *einsum, const Ints *shape, int digit)
{
    const Type *type = type_with_shape(op_scope(einsum), einsum->results[0].type, shape, 0);
    const ScalarKind scalar = type->element->scalar;
    const Span literal = rewriter_printf(rewriter,
                                         scalar == SCALAR_COMPLEX ? "dense<(%d.0, 0.0)>"
                                         : scalar == SCALAR_FLOAT ? "dense<%d.0>"
                                                                  : "dense<%d>",
                                         digit);
    Draft draft = draft_constant(rewriter, einsum, literal, type, SPAN(""));
    return &draft_insert(&draft)->results[0];
}

static Draft draft_dot(Rewriter *rewriter, Op *einsum, Value *left, Value *right,
                       const DotDims *dims, const Type *result)
{
    const Span keywords = spell_dot_keywords(rewriter, dims);
    const Span attribute = spell_dot_attribute(rewriter, einsum, dims);
    Recipe recipe = {einsum, "dot_general", {left, right}, .result = result};
    recipe.clause = rewriter_printf(rewriter, ", %.*s", SPAN_ARG(keywords));
    recipe.properties =
        rewriter_printf(rewriter, "dot_dimension_numbers = %.*s", SPAN_ARG(attribute));
    recipe.attributes = spell_attributes(rewriter, einsum, "einsum_config");
    return draft_from_recipe(rewriter, einsum, &recipe);
}

/* The generic form of a reduce needs a region, so there the sum is a product with ones. */
static Draft draft_sum(Rewriter *rewriter, Op *einsum, Value *value, const Ints *axes,
                       const Type *result)
{
    Ints shape = {0};
    if (einsum->generic) {
        DotDims dims = {.contracting = {*axes, {axes->count}}};
        for (int i = 0; i < axes->count; i++) {
            dims.contracting[1].at[i] = i;
            shape.at[shape.count++] = value->type->extents[axes->at[i]];
        }
        return draft_dot(rewriter, einsum, value, make_splat(rewriter, einsum, &shape, 1), &dims,
                         result);
    }
    Value *const operands[] = {value, make_splat(rewriter, einsum, &shape, 0)};
    const Span prefix = op_prefix(einsum);
    const Span list = spell_list(rewriter, axes);
    const Span text = rewriter_printf(
        rewriter,
        "%.*s.reduce(%% init: %%) applies %.*s.add across dimensions = %.*s : (%.*s, %.*s) -> %.*s",
        SPAN_ARG(prefix), SPAN_ARG(prefix), SPAN_ARG(list), SPAN_ARG(value->type->spelling),
        SPAN_ARG(operands[1]->type->spelling), SPAN_ARG(result->spelling));
    return draft_from_text(rewriter, einsum, text, operands, COUNT_OF(operands));
}

/* The op that makes the final value takes the einsum's place. */
static void finish(Draft *draft, Term *term, bool is_last)
{
    term->value = &(is_last ? draft_replace(draft) : draft_insert(draft))->results[0];
}

/* Sums over the letters that neither the output nor the other operand has. */
static void sum_own_letters(Rewriter *rewriter, Op *einsum, const Einsum *letters, int side,
                            Term *term)
{
    Term summed = {0};
    Ints shape = {0};
    Ints axes = {0};
    for (int axis = 0; term->letters[axis]; axis++)
        if (strchr(letters->output, term->letters[axis]) ||
            strchr(letters->inputs[1 - side], term->letters[axis]))
            add_axis(&summed, &shape, term, axis);
        else
            axes.at[axes.count++] = axis;
    if (!axes.count)
        return;
    Draft draft = draft_sum(rewriter, einsum, term->value, &axes,
                            type_with_shape(op_scope(einsum), term->value->type, &shape, 0));
    finish(&draft, &summed, letters->input_count == 1 && !strcmp(summed.letters, letters->output));
    *term = summed;
}

static Term multiply(Rewriter *rewriter, Op *einsum, const char *output, const Term terms[2])
{
    Term product = {0};
    Ints shape = {0};
    DotDims dims = {0};
    for (int axis = 0; terms[0].letters[axis]; axis++) {
        const char *shared = strchr(terms[1].letters, terms[0].letters[axis]);
        if (!shared)
            continue;
        Ints *pair = strchr(output, *shared) ? dims.batching : dims.contracting;
        pair[0].at[pair[0].count++] = axis;
        pair[1].at[pair[1].count++] = shared - terms[1].letters;
        if (pair == dims.batching)
            add_axis(&product, &shape, &terms[0], axis);
    }
    for (int side = 0; side < 2; side++)
        for (int axis = 0; terms[side].letters[axis]; axis++)
            if (!strchr(terms[1 - side].letters, terms[side].letters[axis]))
                add_axis(&product, &shape, &terms[side], axis);

    Draft draft = draft_dot(rewriter, einsum, terms[0].value, terms[1].value, &dims,
                            type_with_shape(op_scope(einsum), einsum->results[0].type, &shape, 0));
    finish(&draft, &product, !strcmp(product.letters, output));
    return product;
}

static void rewrite_einsum_to_dot(Rewriter *rewriter, const Match *match)
{
    Op *einsum = match->root;
    Einsum letters;
    einsum_read(einsum, &letters, NULL);
    Term terms[2] = {0};
    for (int side = 0; side < letters.input_count; side++) {
        terms[side].value = op_operand(einsum, (size_t)side);
        memcpy(terms[side].letters, letters.inputs[side], strlen(letters.inputs[side]));
        sum_own_letters(rewriter, einsum, &letters, side, &terms[side]);
    }
    const Term last =
        letters.input_count == 2 ? multiply(rewriter, einsum, letters.output, terms) : terms[0];
    if (einsum->erased)
        return;
    Perm perm = {.rank = (int)strlen(letters.output)};
    for (int i = 0; i < perm.rank; i++)
        perm.axis[i] = (uint8_t)(strchr(last.letters, letters.output[i]) - last.letters);
    if (perm_is_identity(&perm)) {
        rewriter_forward(rewriter, einsum, last.value);
        return;
    }
    Draft draft = draft_transpose(&(Site){rewriter, einsum, einsum}, last.value, &perm,
                                  einsum->results[0].type, SPAN(""));
    draft_replace(&draft);
}

const Rule einsum_to_dot_rule = {
    "einsum(x, y) -> T(dot_general(reduce(x), reduce(y))), each part as needed",
    "the string does not fit the types, or takes a diagonal; a shape is dynamic; the element "
    "types differ",
    match_einsum_to_dot, rewrite_einsum_to_dot, .depth = 0};
