/* T(x, p): axis i of the result is axis p[i] of the operand. An op gives p, or two axes that
 * change places. */
#include "core/base/hash.h"
#include "core/ops/verify/verifier.h"

static bool read_swap(const Op *op, Ints *axes)
{
    const Type *from = op_operand_type(op, 0);
    int64_t first, second;
    if (!op_int(op, FIELD_SWAP, &first) || !op_int(op, FIELD_SWAP_WITH, &second) || !from->ranked ||
        first < 0 || second < 0 || first >= from->rank || second >= from->rank)
        return false;
    for (axes->count = 0; axes->count < from->rank; axes->count++)
        axes->at[axes->count] = axes->count;
    axes->at[first] = second;
    axes->at[second] = first;
    return true;
}

static bool is_reversal(const Op *op)
{
    Span text;
    return op_field_operand(op, FIELD_PERMUTATION) < 0 && op_field(op, FIELD_PERMUTATION, &text) &&
           span_is(text, "reversed");
}

static bool read_permutation(const Op *op, Perm *perm)
{
    Ints axes;
    if (op_describes(op, FIELD_SWAP))
        return read_swap(op, &axes) && perm_from_ints(&axes, perm);
    if (op_ints(op, FIELD_PERMUTATION, &axes))
        return perm_from_ints(&axes, perm);
    if (!is_reversal(op) || !op_operand_type(op, 0)->ranked)
        return false;
    perm->rank = op_operand_type(op, 0)->rank;
    for (int i = 0; i < perm->rank; i++)
        perm->axis[i] = (uint8_t)(perm->rank - 1 - i);
    return true;
}

bool transpose_permutation(const Op *transpose, Perm *perm)
{
    if (transpose->permutation) {
        *perm = *transpose->permutation;
        return true;
    }
    return transpose->operand_count && op_operand_type(transpose, 0) &&
           read_permutation(transpose, perm);
}

bool permutation_as_swap(const Perm *perm, int64_t axes[2])
{
    int moved = 0;
    axes[0] = axes[1] = 0;
    for (int i = 0; i < perm->rank; i++)
        if (perm->axis[i] != i && moved++ < 2)
            axes[moved - 1] = i;
    return moved <= 2 && perm->rank > 0;
}

static bool can_name_axis(const FieldSource *source, int64_t axis, int rank)
{
    int64_t fixed;
    return !field_is_fixed(source) ||
           (span_to_int(source->fixed, &fixed) && (fixed == axis || fixed == axis - rank));
}

bool transpose_expresses(const OpDef *def, const Perm *perm)
{
    const FieldSource *source = op_def_source(def, FIELD_SWAP);
    int64_t axes[2];
    if (source)
        return permutation_as_swap(perm, axes) && can_name_axis(source, axes[0], perm->rank) &&
               can_name_axis(source + 1, axes[1], perm->rank);
    source = op_def_source(def, FIELD_PERMUTATION);
    if (!field_is_fixed(source))
        return true;
    bool reverses = span_is(source->fixed, "reversed");
    for (int i = 0; i < perm->rank; i++)
        reverses &= perm->axis[i] == perm->rank - 1 - i;
    return reverses || span_is(source->fixed, perm_text(perm).text);
}

/* NULL where an operand holds it, as that may be replaced. */
static const Perm *intern_permutation(const Op *op)
{
    Perm perm;
    if (op_field_operand(op, FIELD_PERMUTATION) >= 0 || op_field_operand(op, FIELD_SWAP) >= 0 ||
        !read_permutation(op, &perm))
        return NULL;
    Module *module = op_scope(op)->module;
    const Span axes = {(const char *)perm.axis, (size_t)perm.rank};
    MapEntry *known = map_entry(&module->permutations, hash_span(axes, 0));
    if (!known->pointer)
        known->pointer = arena_copy(&module->tables, &perm, sizeof perm);
    return known->pointer;
}

typedef struct KnownPermutation {
    const Perm *perm;
    uint8_t before_colon, length;
} KnownPermutation;

static KnownPermutation find_permutation(const Op *op, Span own_text)
{
    KnownPermutation found = {.perm = intern_permutation(op)};
    Span site;
    if (found.perm && own_text.length <= UINT8_MAX && op_field_site(op, FIELD_PERMUTATION, &site) &&
        span_holds(own_text, site))
        found = (KnownPermutation){found.perm, (uint8_t)(span_end(own_text) - site.data),
                                   (uint8_t)site.length};
    return found;
}

/* Transposes that read alike from their operand to their types need not be parsed again. */
static void describe(Op *op)
{
    const size_t from = op->operand_count == 1 ? op->operands[0].at + op->operands[0].length : 0;
    if (!from || op->colon < from) {
        op->permutation = intern_permutation(op);
        return;
    }
    const Scope *scope = op_scope(op);
    const Span text = {op->text + from, op->colon - from};
    const uint64_t place = (uint64_t)scope->input->index << 8 | op_operand_type(op, 0)->rank;
    const uint64_t key = hash_span(text, hash_mix(POINTER_KEY(op->def) + op->generic, place));
    const KnownPermutation *known = map_get(&scope->module->permutations, key);
    if (!known) {
        const KnownPermutation found = find_permutation(op, text);
        known = arena_copy(&scope->module->tables, &found, sizeof found);
        map_entry(&scope->module->permutations, key)->pointer = (void *)known;
    }
    op->permutation = known->perm;
    op->permutation_before_colon = known->before_colon;
    op->permutation_length = known->length;
}

static bool verify_swap(Verifier *verifier)
{
    const Type *from = operand_type(verifier, 0);
    for (Field field = FIELD_SWAP; field <= FIELD_SWAP_WITH; field++) {
        Ints axis;
        if (!op_field_is_dynamic(verifier->op, field) &&
            !(read_sized_list(verifier, field, 1, &axis) &&
              are_axes(verifier, field_infos[field].title, &axis, from)))
            return false;
    }
    return true;
}

/* An op whose permutation cannot be worked out may still be valid. */
static bool verify_without_permutation(Verifier *verifier, const Type *to)
{
    const Op *op = verifier->op;
    const Type *from = operand_type(verifier, 0);
    Ints list;
    if (op_describes(op, FIELD_SWAP)) {
        if (!verify_swap(verifier))
            return false;
    } else if (op_field_is_dynamic(op, FIELD_PERMUTATION)) {
        const Type *held = operand_type(verifier, (size_t)op_field_operand(op, FIELD_PERMUTATION));
        if (has_trait(verifier, ON_TENSORS) && !has_rank(verifier, "the permutation", held, 1))
            return false;
    } else if (!is_reversal(op)) {
        return read_list(verifier, FIELD_PERMUTATION, &list) &&
               refuse(verifier, "%s is not a permutation: it should hold each of 0 to %d once",
                      shown_ints(&list).text, list.count - 1);
    }
    return !from->ranked || has_rank(verifier, "the result", to, from->rank);
}

static bool permutes_quantized_axis(Verifier *verifier, const Type *from, const Type *to,
                                    const Perm *perm)
{
    const int before = from->element->quantized_axis;
    const int after = to->element->quantized_axis;
    if (before < 0 || after < 0 || (after < perm->rank && perm->axis[after] == before))
        return true;
    return refuse(verifier, "%s does not take the quantized axis %d to %d", perm_text(perm).text,
                  before, after);
}

static bool permutes_shape(Verifier *verifier, const Type *from, const Type *to, const Perm *perm)
{
    if (!from->ranked)
        return has_rank(verifier, "the result", to, perm->rank);
    if (from->rank != perm->rank)
        return refuse(verifier, "the permutation %s should have length %d, the rank of %s",
                      perm_text(perm).text, from->rank, shown_type(from).text);
    Ints extents;
    extents.count = perm->rank;
    uint64_t scalable = 0;
    for (int i = 0; i < perm->rank; i++) {
        extents.at[i] = from->extents[perm->axis[i]];
        scalable |= (uint64_t)axis_is_scalable(from, perm->axis[i]) << i;
    }
    return checks(verifier, CHECK_EXACT_SHAPES)
               ? has_exact_shape(verifier, "the result", to, &extents, scalable)
               : has_shape(verifier, "the result", to, &extents);
}

static bool permutes_strides(Verifier *verifier, const Perm *perm)
{
    Strides strides;
    if (!strides_read(op_scope(verifier->op), operand_type(verifier, 0), &strides))
        return true;
    ints_permute(&strides.steps, perm);
    return has_strides(verifier, result_type(verifier), &strides);
}

static bool verify(Verifier *verifier)
{
    const Op *op = verifier->op;
    const size_t last = op->operand_count - 1;
    const bool has_destination = has_trait(verifier, HAS_DESTINATION);
    const Type *from = operand_type(verifier, 0);
    const Type *to = has_destination ? operand_type(verifier, last) : result_type(verifier);
    if (has_destination && !(is_ranked(verifier, from) && results_match_outs(verifier, last)))
        return false;
    if (!same_elements(verifier, from, to))
        return false;
    Perm perm;
    if (!transpose_permutation(op, &perm))
        return verify_without_permutation(verifier, to);
    if (checks(verifier, CHECK_NOT_SCALAR) && op->operand_count == 1 && perm.rank == 0)
        return refuse(verifier, "its dialect has no transpose of rank 0");
    return permutes_shape(verifier, from, to, &perm) &&
           (!has_trait(verifier, TOUCHES_NO_MEMORY) || permutes_strides(verifier, &perm)) &&
           (!checks(verifier, CHECK_QUANTIZED_AXIS) ||
            permutes_quantized_axis(verifier, from, to, &perm));
}

static const char *check_description(const OpDef *def)
{
    return op_def_source(def, FIELD_SWAP) && op_def_source(def, FIELD_PERMUTATION)
               ? "a transpose has `permutation` or `swap`, not both"
               : NULL;
}

const Family transpose_family = {
    "transpose",
    "a transpose",
    .least_operands = 1,
    .traits = PLACES_DATA,
    .other_fields = {FIELD_PERMUTATION, FIELD_SWAP},
    .needs = {FIELD_PERMUTATION, FIELD_SWAP},
    .check_description = check_description,
    .describe = describe,
    .verify = verify,
};
