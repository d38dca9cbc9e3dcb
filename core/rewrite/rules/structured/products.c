/* A named product takes a transpose in by becoming the op, or getting the indexing maps, for the
 * other layout. */
#include "core/ops/layouts/named_loops.h"
#include "core/rewrite/rules/structured/structured.h"

typedef struct Spelling {
    const OpDef *def;
    bool swapped;  /* the factors change places */
    bool has_maps; /* which are those of `loops` */
    NamedLoops loops;
} Spelling;

/* The layout that a product is to have, and the releases that must be able to read it. */
typedef struct Wanted {
    NamedLoops loops;
    Releases releases;
} Wanted;

static bool has_maps(Releases releases)
{
    return releases.most > 20;
}

static bool has_retired_ops(Releases releases)
{
    return releases.least >= 17 && !has_maps(releases);
}

static Wanted present_layout(const Op *op)
{
    Wanted wanted;
    named_loops_read(op, &wanted.loops);
    wanted.releases = releases_of(op);
    if (op_has(op, IS_RETIRED))
        wanted.releases = releases_narrowed(wanted.releases, (Releases){17, 20});
    return wanted;
}

static NamedLoops with_factors_swapped(const NamedLoops *loops)
{
    NamedLoops swapped = *loops;
    swapped.terms[LEFT_TERM] = loops->terms[RIGHT_TERM];
    swapped.terms[RIGHT_TERM] = loops->terms[LEFT_TERM];
    swapped.windows.count = swapped.terms[LEFT_TERM].count;
    for (int axis = 0; axis < swapped.windows.count; axis++)
        swapped.windows.at[axis] = NO_WINDOW;
    return swapped;
}

/* Bit i of `flips`: factor i has its last two axes the other way round, which takes maps. */
static bool find_named(const Op *op, const Wanted *wanted, unsigned flips, Spelling *spelling)
{
    Span cast;
    const bool is_unsigned = op_field(op, FIELD_CAST, &cast) && span_find(cast, "unsigned");
    const NamedLoops orders[] = {wanted->loops, with_factors_swapped(&wanted->loops)};
    for (size_t order = 0; order < COUNT_OF(orders); order++) {
        size_t cursor = 0;
        for (const OpDef *def; (def = named_loops_next_kin(op, &cursor));) {
            if ((is_unsigned && !op_def_source(def, FIELD_CAST)) ||
                (flips && !op_def_source(def, FIELD_INDEXING_MAPS)) ||
                (def->traits & IS_RETIRED && !has_retired_ops(wanted->releases)) ||
                !named_loops_of_def(def, &spelling->loops))
                continue;
            for (int term = LEFT_TERM; term <= RIGHT_TERM; term++)
                if (flips >> term & 1 && spelling->loops.terms[term].count > 1)
                    term_swap_last_two(&spelling->loops.terms[term]);
            Ints renaming;
            if (!named_loops_match(&spelling->loops, &orders[order], ALL_TERMS, &renaming))
                continue;
            spelling->def = def;
            spelling->swapped = order;
            spelling->has_maps = flips;
            return true;
        }
    }
    return false;
}

/* A contraction has each loop in at least two of its terms. */
static bool find_contraction(const Op *op, const NamedLoops *wanted, Spelling *spelling)
{
    for (int loop = 0; loop < wanted->count; loop++) {
        int terms = 0;
        for (int term = 0; term < TERM_COUNT; term++)
            terms += ints_find(&wanted->terms[term], loop) >= 0;
        if (terms < 2)
            return false;
    }
    size_t cursor = 0;
    *spelling = (Spelling){.has_maps = true, .loops = *wanted};
    do
        spelling->def = named_loops_next_kin(op, &cursor);
    while (spelling->def && op_def_source(spelling->def, FIELD_FORMULA));
    return spelling->def;
}

static bool find_spelling(const Op *op, const Wanted *wanted, Spelling *spelling)
{
    if (!op_describes(op, FIELD_FORMULA))
        return find_contraction(op, &wanted->loops, spelling);
    Span maps;
    const bool may_have_maps =
        op_field(op, FIELD_INDEXING_MAPS, &maps) ||
        (op_describes(op, FIELD_INDEXING_MAPS) && has_maps(wanted->releases));
    for (unsigned flips = 0; flips < (may_have_maps ? 4U : 1U); flips++)
        if (find_named(op, wanted, flips, spelling))
            return true;
    return may_have_maps && find_contraction(op, &wanted->loops, spelling);
}

static void add_group(Buffer *text, const char *name, Value *const *values, size_t count)
{
    buffer_printf(text, " %s(", name);
    for (size_t i = 0; i < count; i++)
        buffer_add_text(text, i ? ", %" : "%");
    for (size_t i = 0; i < count; i++)
        buffer_printf(text, "%s%.*s", i ? ", " : " : ", SPAN_ARG(values[i]->type->spelling));
    buffer_add_char(text, ')');
}

/* In the custom form: the generic one has a body, with the factors in their old order. */
static Draft draft_product(Rewriter *rewriter, Op *op, const Spelling *spelling, Value **operands)
{
    const size_t inputs = op->operand_count - 1;
    for (size_t i = 0; spelling->swapped && i < inputs; i += 2) {
        Value *left = operands[i];
        operands[i] = operands[i + 1];
        operands[i + 1] = left;
    }
    const Span attributes = spell_attributes(rewriter, op,
                                             op_def_source(spelling->def, FIELD_CAST)
                                                 ? STRUCTURE_KEYS "|indexing_maps"
                                                 : STRUCTURE_KEYS "|indexing_maps|cast");
    Span maps[TERM_COUNT];
    for (int term = 0; term < TERM_COUNT; term++)
        maps[term] = spell_map(rewriter, spelling->loops.count, &spelling->loops.terms[term]);
    Buffer *text = rewriter_text(rewriter);
    buffer_add_text(text, spelling->def->name);
    if (spelling->has_maps)
        buffer_printf(text, " indexing_maps = [%.*s, %.*s, %.*s]", SPAN_ARG(maps[0]),
                      SPAN_ARG(maps[1]), SPAN_ARG(maps[2]));
    if (attributes.length)
        buffer_printf(text, " {%.*s}", SPAN_ARG(attributes));
    add_group(text, "ins", operands, inputs);
    add_group(text, "outs", operands + inputs, 1);
    buffer_printf(text, " -> %.*s%.*s", SPAN_ARG(operands[inputs]->type->spelling),
                  SPAN_ARG(op_location(op)));
    return draft_from_text(rewriter, op, rewriter_keep(rewriter), operands, op->operand_count);
}

/* Bit i of `sides`: factor i is read from the source of its transpose. False if it has none. */
static bool skip_transposes(const Match *match, unsigned sides, Value **operands,
                            Spelling *spelling)
{
    Wanted wanted = present_layout(match->root);
    for (int term = LEFT_TERM; term <= RIGHT_TERM; term++) {
        Perm perm;
        operands[term] = op_operand(match->root, (size_t)term);
        if (!(sides >> term & 1))
            continue;
        const Op *transpose = exact_transpose_of(operands[term], &perm);
        if (!transpose)
            return false;
        /* TOSA got its custom syntax in LLVM 18, and gave up permutations as operands in 21. */
        if (op_field_operand(transpose, FIELD_PERMUTATION) >= 0)
            wanted.releases =
                releases_narrowed(wanted.releases, (Releases){transpose->generic ? 0 : 18, 20});
        operands[term] = op_operand(transpose, 0);
        perm = perm_inverse(&perm);
        named_loops_permute(&wanted.loops, term, &perm);
    }
    return find_spelling(match->root, &wanted, spelling);
}

/* Of any dialect, since frontends mix these products with TOSA. */
static Verdict require_transposed_factor(Match *match)
{
    const Op *root = match->root;
    for (size_t side = 0; side < 2; side++) {
        match->other = exact_transpose_of(op_operand(root, side), &match->perm);
        if (match->other)
            return VERDICT_MATCHED;
    }
    return UNRELATED(match, "neither %s nor %s is a transpose",
                     value_text(op_operand(root, 0)).text, value_text(op_operand(root, 1)).text);
}

static Verdict match_product_operand(Match *match)
{
    REQUIRE(require_transposed_factor(match));
    if (!match->root->result_count)
        return DECLINE(match, "%s works on buffers", op_text(match->root).text);
    Value *factors[2];
    Spelling spelling;
    for (match->index = 3; match->index; match->index--)
        if (skip_transposes(match, (unsigned)match->index, factors, &spelling))
            return VERDICT_MATCHED;
    return DECLINE(match, "no product of this release of linalg reads %s as it lies",
                   value_text(op_operand(match->other, 0)).text);
}

static void rewrite_product_operand(Rewriter *rewriter, const Match *match)
{
    Value **operands = draft_of(rewriter, match->root, match->root).operands;
    Spelling spelling = {.def = match->root->def};
    skip_transposes(match, (unsigned)match->index, operands, &spelling);
    Draft draft = draft_product(rewriter, match->root, &spelling, operands);
    draft_replace(&draft);
}

const Rule product_operand_rule = {
    "matmul(T(a, p), b) -> matmul(a, b), as the op or with the indexing maps for that layout",
    "no op of the module's release has that layout", match_product_operand, rewrite_product_operand,
    .depth = 1};

static bool spell_transposed_result(const Match *match, Spelling *spelling)
{
    Wanted wanted = present_layout(match->other);
    named_loops_permute(&wanted.loops, RESULT_TERM, &match->perm);
    return find_spelling(match->other, &wanted, spelling);
}

static Verdict match_product_result(Match *match)
{
    REQUIRE(require_transpose_of(match, OP_NAMED_PRODUCT));
    const Op *product = match->other;
    REQUIRE(require_only_user(match));
    REQUIRE(require_exact_type(match, match->root));
    REQUIRE(require_annotations_follow(match, product, RESTATE_IN_PARTS));
    REQUIRE(require_free_to_transpose(match, op_operand(product, product->operand_count - 1)));
    Spelling spelling;
    if (spell_transposed_result(match, &spelling))
        return VERDICT_MATCHED;
    return DECLINE(match, "no product of this release of linalg writes the layout of %s",
                   op_text(match->root).text);
}

static void rewrite_product_result(Rewriter *rewriter, const Match *match)
{
    Op *product = match->other;
    Value **operands = draft_of(rewriter, product, product).operands;
    Value **initial = &operands[product->operand_count - 1];
    *initial = make_transposed(&(Site){rewriter, product, match->root}, *initial, &match->perm);
    Spelling spelling = {.def = product->def};
    spell_transposed_result(match, &spelling);
    Draft draft = draft_product(rewriter, product, &spelling, operands);
    Op *made = draft_insert_as(&draft, namesake_of_pair(product, match->root));
    rewriter_forward(rewriter, match->root, &made->results[0]);
    journal_erase(&rewriter->journal, product);
}

const Rule product_result_rule = {
    "T(matmul(a, b), p) -> matmul(b, a), as the op or with the indexing maps for that layout",
    "the product has other users; its initial value would need a transpose; no op of the module's "
    "release has that layout",
    match_product_result, rewrite_product_result, .depth = 2};
