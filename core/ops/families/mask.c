/* A vector of booleans that is true in one corner, whose sizes are a field or the operands. */
#include <inttypes.h>

#include "core/ops/verify/verifier.h"

static bool verify_mask_sizes(Verifier *verifier, const Type *mask, const Ints *sizes)
{
    int zeros = 0;
    for (int i = 0; i < sizes->count; i++) {
        const int64_t extent = mask->rank ? mask->extents[i] : 1;
        const int64_t size = sizes->at[i];
        if (size < 0 || size > extent || (axis_is_scalable(mask, i) && size && size < extent))
            return refuse(verifier, "a size of %" PRId64 " does not fit axis %d of %s", size, i,
                          shown_type(mask).text);
        zeros += size == 0;
    }
    return zeros == 0 || zeros == sizes->count ||
           refuse(verifier, "its sizes %s should be all 0 if one is", shown_ints(sizes).text);
}

/* A mask of rank 0 has one size. */
static bool verify_mask(Verifier *verifier)
{
    const Op *op = verifier->op;
    const Type *mask = result_type(verifier);
    const int count = mask->rank ? mask->rank : 1;
    if (mask->kind != TYPE_VECTOR || !type_is_boolean(mask))
        return refuse(verifier, "the result is %s and should be a vector of i1",
                      shown_type(mask).text);
    if (!op_describes(op, FIELD_SIZES))
        return op->operand_count == (uint32_t)count ||
               refuse(verifier, "its number of sizes is %u and should be %d", op->operand_count,
                      count);
    Ints sizes;
    return read_sized_list(verifier, FIELD_SIZES, count, &sizes) &&
           verify_mask_sizes(verifier, mask, &sizes);
}

const Family constant_mask_family = {
    "constant_mask",        "a mask",
    .traits = PLACES_DATA,  .other_fields = {FIELD_SIZES},
    .needs = {FIELD_SIZES}, .verify = verify_mask,
};

const Family create_mask_family = {
    "create_mask",         "a mask", .is_variadic = true, .traits = PLACES_DATA | IMPLIES_INDICES,
    .verify = verify_mask,
};
