/* The rules for linalg, and for the ops of the tensor dialect that go with it. */
#include "core/ops/families/verify_loops.h"
#include "core/text/lexer.h"

bool results_match_outs(Verifier *verifier, size_t input_count)
{
    const Op *op = verifier->op;
    size_t tensors = 0;
    for (size_t i = input_count; i < op->operand_count; i++) {
        const Type *outs = operand_type(verifier, i);
        if (outs->kind != TYPE_TENSOR)
            continue;
        if (tensors < op->result_count && !same_types(verifier, outs, op->results[tensors].type))
            return false;
        tensors++;
    }
    return has_results(verifier, tensors);
}

static bool verify_fill(Verifier *verifier)
{
    return has_rank(verifier, "the value", operand_type(verifier, 0), 0) &&
           is_ranked(verifier, operand_type(verifier, 1)) && results_match_outs(verifier, 1);
}

static bool verify_broadcast(Verifier *verifier)
{
    const Type *input = operand_type(verifier, 0);
    const Type *outs = operand_type(verifier, 1);
    Ints added;
    if (!is_ranked(verifier, outs) || !same_elements(verifier, input, outs) ||
        !read_axes(verifier, FIELD_DIMENSIONS, outs, &added))
        return false;
    Ints kept = {0};
    for (int i = 0; i < outs->rank; i++)
        if (ints_find(&added, i) < 0)
            kept.at[kept.count++] = outs->extents[i];
    return has_exact_shape(verifier, "the input", input, &kept, 0) &&
           results_match_outs(verifier, 1);
}

static bool verify_generic(Verifier *verifier)
{
    const Op *op = verifier->op;
    const size_t input_count = linalg_input_count(op);
    Loops loops;
    if (input_count > op->operand_count)
        return refuse(verifier, "it has fewer operands than its %zu inputs", input_count);
    if (!read_loops(verifier, op->operand_count, &loops))
        return false;
    bool indexes[COUNT_OF(loops.extents.at)] = {false};
    for (size_t i = 0; i < op->operand_count; i++) {
        AffineMap map;
        if (!bind_loops(verifier, i, &loops, &map))
            return false;
        for (int axis = 0; axis < map.results.count; axis++)
            if (map.results.at[axis] >= 0)
                indexes[map.results.at[axis]] = true;
    }
    for (int loop = 0; loop < loops.extents.count; loop++)
        if (!indexes[loop])
            return refuse(verifier, "no operand's axis gives loop %d its extent", loop);
    return results_match_outs(verifier, input_count) &&
           has_region_arity(verifier, 0, op->operand_count, op->operand_count - input_count);
}

static bool verify_empty(Verifier *verifier)
{
    const Type *result = result_type(verifier);
    uint32_t dynamic = 0;
    for (int i = 0; i < result->rank; i++)
        dynamic += result->extents[i] == DYNAMIC_EXTENT;
    return has_kind(verifier, result, TYPE_TENSOR) && is_ranked(verifier, result) &&
           (verifier->op->operand_count == dynamic ||
            refuse(verifier, "its number of sizes is %u and should be %u, one for each ? of %s",
                   verifier->op->operand_count, dynamic, shown_type(result).text));
}

static bool find_reassociation(const Op *op, Span *groups)
{
    if (op_attribute(op, "reassociation", groups))
        return true;
    for (Span rest = op_body(op); next_token(&rest, groups);)
        if (groups->data[0] == '[')
            return true;
    return false;
}

/* Each axis of the narrow type stands for a run of the wide type's axes. */
static bool verify_reassociation(Verifier *verifier, const Type *wide, const Type *narrow)
{
    Span groups;
    if (!find_reassociation(verifier->op, &groups))
        return refuse(verifier, "it has no groups of axes");
    Ints products = {0};
    int next = 0;
    Span group;
    for (Span rest = group_contents(groups); next_item(&rest, &group);) {
        Ints axes;
        if (!ints_read(op_scope(verifier->op), group, &axes) || !axes.count)
            return refuse(verifier, "its groups of axes are malformed");
        int64_t product = 1;
        for (int i = 0; i < axes.count; i++, next++) {
            if (axes.at[i] != next || next == wide->rank)
                return refuse(verifier, "its group %s should go on with the axes of %s in order",
                              shown_ints(&axes).text, shown_type(wide).text);
            product = product < 0 || wide->extents[next] < 0
                          ? DYNAMIC_EXTENT
                          : saturating_multiply(product, wide->extents[next]);
        }
        products.at[products.count++] = product;
    }
    if (products.count && next != wide->rank)
        return refuse(verifier, "its groups leave out axis %d of %s", next, shown_type(wide).text);
    return has_shape(verifier, "the collapsed type", narrow, &products) &&
           same_element_counts(verifier, wide, narrow);
}

bool verify_tensor(Verifier *verifier)
{
    if (verifier->op->def->kind == OP_EMPTY)
        return verify_empty(verifier);
    const Type *from = operand_type(verifier, 0);
    const Type *to = result_type(verifier);
    const bool expands = span_starts_with(span_of(mnemonic(verifier->op)), "expand");
    return is_ranked(verifier, from) && is_ranked(verifier, to) &&
           same_elements(verifier, from, to) &&
           verify_reassociation(verifier, expands ? to : from, expands ? from : to);
}

bool verify_linalg(Verifier *verifier)
{
    switch (verifier->op->def->kind) {
    case OP_FILL:
        return verify_fill(verifier);
    case OP_BROADCAST:
        return verify_broadcast(verifier);
    case OP_GENERIC:
        return verify_generic(verifier);
    default:
        return has_results(verifier, 1) && verify_tensor(verifier);
    }
}
