/* The transpose of a product is the product of the transposes, in the other order. */
#include "core/ops/fields/formula.h"
#include "core/rewrite/rules/rules.h"

/* With the factors swapped, term i of the product is T(what was there, perms[i]). */
typedef struct Swap {
    Perm perms[TERM_COUNT];
} Swap;

static bool is_leading(int64_t label)
{
    return label >= FIRST_LEADING_LABEL;
}

/* The labels of the result that only this side has, in the result's order. */
static Ints own_labels(const Formula *formula, int side)
{
    const Ints *result = &formula->terms[RESULT_TERM];
    Ints own = {0};
    for (int i = 0; i < result->count; i++)
        if (!is_leading(result->at[i]) && ints_find(&formula->terms[!side], result->at[i]) < 0)
            own.at[own.count++] = result->at[i];
    return own;
}

/* How a value with the labels `from` takes the place of one with the labels `to`, once each side's
 * own labels are the other's. Leading axes stay as they are. */
static bool find_order(const Ints *from, const Ints *to, const Ints own[2], Perm *order)
{
    Ints axes = {0};
    while (axes.count < from->count && is_leading(from->at[axes.count])) {
        axes.at[axes.count] = axes.count;
        axes.count++;
    }
    for (int i = 0; i < to->count && axes.count <= from->count; i++) {
        const int left = ints_find(&own[LEFT_TERM], to->at[i]);
        const int right = ints_find(&own[RIGHT_TERM], to->at[i]);
        if (!is_leading(to->at[i]))
            axes.at[axes.count++] = ints_find(from, left >= 0    ? own[RIGHT_TERM].at[left]
                                                    : right >= 0 ? own[LEFT_TERM].at[right]
                                                                 : to->at[i]);
    }
    return axes.count == from->count && perm_from_ints(&axes, order);
}

static bool plan_swap(const Op *product, Swap *swap)
{
    Formula formula;
    if (!op_operand_type(product, 0)->ranked || !op_operand_type(product, 1)->ranked ||
        !product->results[0].type->ranked || formula_of(product, &formula))
        return false;
    const Ints own[] = {own_labels(&formula, LEFT_TERM), own_labels(&formula, RIGHT_TERM)};
    bool fits = own[LEFT_TERM].count && own[LEFT_TERM].count == own[RIGHT_TERM].count &&
                formula.has_leading[LEFT_TERM] == formula.has_leading[RIGHT_TERM];
    for (int term = 0; fits && term < TERM_COUNT; term++)
        fits = find_order(&formula.terms[term], &formula.terms[term == RESULT_TERM ? term : !term],
                          own, &swap->perms[term]);
    return fits;
}

/* One for each factor, after the two. Nothing tells what a declared op's parameters are. */
static bool has_zero_points(const Op *product)
{
    return op_has(product, HAS_PARAMETERS) && !product->def->is_declared &&
           product->operand_count == 4;
}

static Verdict require_alike_factors(Match *match, const Op *product, const Swap *swap)
{
    const Type *element = op_operand_type(product, 0)->element;
    Span settings;
    const size_t plain = 2U + op_describes(product, FIELD_BIAS) + op_has(product, HAS_DESTINATION);
    if (op_field_operand(product, FIELD_BIAS) >= 0 ||
        (product->operand_count > plain && !has_zero_points(product)))
        return DECLINE(match, "%s has operands besides its factors", op_text(product).text);
    if (!type_equal(element, op_operand_type(product, 1)->element) ||
        element->scalar == SCALAR_QUANTIZED ||
        op_attribute(product, "quantization_info", &settings))
        return DECLINE(match, "the elements or quantization of %s tell its factors apart",
                       op_text(product).text);
    for (size_t side = LEFT_TERM; side <= RIGHT_TERM; side++)
        REQUIRE(require_transposable(match, op_operand(product, side), &swap->perms[side]));
    REQUIRE(require_transposable(match, product->results, &swap->perms[RESULT_TERM]));
    return require_annotations_follow(match, product, RESTATE_RESULTS);
}

/* The transpose that made the factor, if the swap undoes it. */
static Op *undone_transpose(const Match *match, const Op *product, const Swap *swap, size_t side)
{
    Perm perm;
    Op *transpose = exact_transpose_of(op_operand(product, side), &perm);
    if (!match_is_transpose(match, transpose))
        return NULL;
    perm = perm_compose(&perm, &swap->perms[side]);
    return perm_is_identity(&perm) ? transpose : NULL;
}

static Draft draft_swapped(const Site *site, const Swap *swap)
{
    Op *product = site->before;
    Draft draft = draft_of(site->rewriter, product, product);
    for (size_t side = LEFT_TERM; side <= RIGHT_TERM; side++)
        draft.operands[!side] =
            make_transposed(site, op_operand(product, side), &swap->perms[side]);
    for (size_t side = LEFT_TERM; has_zero_points(product) && side <= RIGHT_TERM; side++)
        draft.operands[2 + !side] = op_operand(product, 2 + side);
    const size_t last = product->operand_count - 1;
    if (op_has(product, HAS_DESTINATION))
        draft.operands[last] =
            make_empty(site, op_operand(product, last), &swap->perms[RESULT_TERM]);
    return draft;
}

static Verdict match_swap_result(Match *match)
{
    REQUIRE(require_transposed_result(match));
    const Op *product = match->other;
    Swap swap;
    if (!plan_swap(product, &swap) || !perm_equal(&match->perm, &swap.perms[RESULT_TERM]))
        return UNRELATED(match, "swapping the factors of %s does not transpose it by %s",
                         op_text(product).text, perm_text(&match->perm).text);
    for (size_t side = LEFT_TERM; side <= RIGHT_TERM; side++)
        if (!undone_transpose(match, product, &swap, side))
            return UNRELATED(match, "%s is no transpose that swapping the factors would undo",
                             value_text(op_operand(product, side)).text);
    REQUIRE(require_only_user(match));
    REQUIRE(require_exact_type(match, match->root));
    return require_alike_factors(match, product, &swap);
}

static void rewrite_swap_result(Rewriter *rewriter, const Match *match)
{
    Swap swap = {0};
    plan_swap(match->other, &swap);
    Draft draft = draft_swapped(&(Site){rewriter, match->other, match->root}, &swap);
    draft_absorb(&draft, match->root);
}

const Rule swap_result_rule = {
    "T(product(T(x, s), T(y, s)), s) -> product(y, x), where s swaps rows and columns",
    "the product has other users or a bias; its factors differ in their elements",
    match_swap_result, rewrite_swap_result, .depth = 2};

/* A transpose beside the product that the swap undoes, or NULL. */
static Op *find_undone(const Match *match, const Swap *swap)
{
    Perm perm;
    for (size_t side = LEFT_TERM; side <= RIGHT_TERM; side++)
        if (undone_transpose(match, match->root, swap, side))
            return op_operand(match->root, side)->op;
    FOR_EACH_USE (use, match->root->results)
        if (use->user->result_count && match_transpose_of(match, use->user->results, &perm) &&
            perm_equal(&perm, &swap->perms[RESULT_TERM]))
            return use->user;
    return NULL;
}

static Verdict match_swap_factors(Match *match)
{
    Swap swap;
    match->other = plan_swap(match->root, &swap) ? find_undone(match, &swap) : NULL;
    if (!match->other)
        return UNRELATED(match, "swapping the factors of %s would undo no transpose",
                         op_text(match->root).text);
    return require_alike_factors(match, match->root, &swap);
}

static void rewrite_swap_factors(Rewriter *rewriter, const Match *match)
{
    Swap swap = {0};
    plan_swap(match->root, &swap);
    Draft draft = draft_swapped(&(Site){rewriter, match->root, match->other}, &swap);
    replace_with_transposed(&draft, match->other, &swap.perms[RESULT_TERM]);
}

const Rule swap_factors_rule = {
    "product(x, y) -> T(product(T(y, s), T(x, s)), s), beside a transpose that s undoes",
    "the product has a bias; its factors differ in their elements", match_swap_factors,
    rewrite_swap_factors, .depth = 1};
