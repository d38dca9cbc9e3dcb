/* Hands each op to its rules, and holds those for the kinds that several dialects share.
 * Where releases differ, a form that any of them accepts is valid, as long as it has a meaning. */
#include "core/ops/verify.h"

#include <inttypes.h>

#include "core/attr/constant.h"
#include "core/ir/names.h"
#include "core/ops/families/verify_rules.h"

static bool refuse_permutation(Verifier *verifier)
{
    Ints list;
    return read_list(verifier, FIELD_PERMUTATION, &list) &&
           refuse(verifier, "%s is not a permutation: it should hold each of 0 to %d once",
                  shown_ints(&list).text, list.count - 1);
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
    const Dialect dialect = verifier->op->def->dialect;
    return dialect == DIALECT_VECTOR || dialect == DIALECT_LINALG
               ? has_exact_shape(verifier, "the result", to, &extents, scalable)
               : has_shape(verifier, "the result", to, &extents);
}

bool verify_transpose(Verifier *verifier)
{
    const Op *op = verifier->op;
    const Dialect dialect = op->def->dialect;
    const Type *from = operand_type(verifier, 0);
    const Type *to = dialect == DIALECT_LINALG ? operand_type(verifier, 1) : result_type(verifier);
    if (dialect == DIALECT_LINALG &&
        !(is_ranked(verifier, from) && results_match_outs(verifier, 1)))
        return false;
    if (!same_elements(verifier, from, to))
        return false;
    Perm perm;
    if (!transpose_permutation(op, &perm)) {
        if (!field_is_dynamic(op, FIELD_PERMUTATION))
            return refuse_permutation(verifier);
        return has_rank(verifier, "the permutation", operand_type(verifier, 1), 1) &&
               (!from->ranked || has_rank(verifier, "the result", to, from->rank));
    }
    if (dialect == DIALECT_TOSA && op->operand_count == 1 && perm.rank == 0)
        return refuse(verifier, "TOSA has no transpose of rank 0");
    return permutes_shape(verifier, from, to, &perm) &&
           (dialect != DIALECT_STABLEHLO || permutes_quantized_axis(verifier, from, to, &perm));
}

static bool join_extents(Verifier *verifier, Ints *joined, const Type *part, int64_t axis)
{
    for (int i = 0; i < joined->count; i++) {
        const int64_t extent = part->ranked ? part->extents[i] : DYNAMIC_EXTENT;
        int64_t *sum = &joined->at[i];
        if (i == axis)
            *sum = *sum < 0 || extent < 0 ? DYNAMIC_EXTENT : saturating_add(*sum, extent);
        else if (!extents_agree(*sum, extent))
            return refuse(verifier, "axis %d of %s should be %" PRId64 ", as in the other operands",
                          i, shown_type(part).text, *sum);
        else if (extent != DYNAMIC_EXTENT)
            *sum = extent;
    }
    return true;
}

bool verify_concat(Verifier *verifier)
{
    const Op *op = verifier->op;
    const Type *ranked = result_type(verifier);
    for (size_t i = op->operand_count; i-- > 0;)
        ranked = operand_type(verifier, i)->ranked ? operand_type(verifier, i) : ranked;
    int64_t axis;
    if (!read_axis(verifier, ranked, &axis))
        return false;
    Ints joined = {.count = ranked->rank};
    for (int i = 0; i < joined.count; i++)
        joined.at[i] = i == axis ? 0 : DYNAMIC_EXTENT;
    for (size_t i = 0; i < op->operand_count; i++) {
        const Type *part = operand_type(verifier, i);
        if (!same_elements(verifier, part, result_type(verifier)) ||
            !has_rank(verifier, "an operand", part, ranked->rank) ||
            !join_extents(verifier, &joined, part, axis))
            return false;
    }
    return has_shape(verifier, "the result", result_type(verifier), &joined);
}

bool verify_constant(Verifier *verifier)
{
    Span text;
    if (!op_field(verifier->op, FIELD_VALUE, &text))
        return refuse(verifier, "it has no value");
    const Literal literal = constant_literal(verifier->op);
    const char *fault = literal_fault(&literal);
    if (fault)
        return refuse(verifier, "%s", fault);
    return !literal.type || verifier->op->def->kind == OP_CONST_SHAPE ||
           (same_shapes(verifier, literal.type, result_type(verifier)) &&
            same_elements(verifier, literal.type, result_type(verifier)));
}

/* Whether the kind always has one result; the rules of the others count for themselves. */
static bool has_one_result(const OpDef *def)
{
    const uint64_t others = 1ULL << OP_RETURN | 1ULL << OP_CALL | 1ULL << OP_REDUCE_WINDOW |
                            1ULL << OP_BATCH_NORM | 1ULL << OP_WHILE | 1ULL << OP_IF |
                            1ULL << OP_TRANSFER_WRITE;
    return !(others >> def->kind & 1) && def->dialect != DIALECT_LINALG &&
           !(def->kind == OP_REDUCE && def->dialect == DIALECT_STABLEHLO);
}

/* StableHLO's and TOSA's ops work on tensors, and vector.transpose on vectors. */
static bool has_container_types(Verifier *verifier)
{
    const Op *op = verifier->op;
    const OpDef *def = op->def;
    const bool on_tensors = def->dialect == DIALECT_STABLEHLO || def->dialect == DIALECT_TOSA;
    if (on_tensors ? def->kind == OP_WHILE || def->kind == OP_IF || def->kind == OP_RETURN ||
                         def->kind == OP_CONST_SHAPE
                   : def->dialect != DIALECT_VECTOR || def->kind != OP_TRANSPOSE)
        return true;
    const TypeKind kind = on_tensors ? TYPE_TENSOR : TYPE_VECTOR;
    /* TOSA's later operands may be shapes. */
    const bool all_data =
        def->dialect != DIALECT_TOSA || def->kind == OP_ELEMENTWISE || def->kind == OP_CONCAT;
    for (size_t i = 0; i < op->operand_count && (all_data || i == 0); i++)
        if (!has_kind(verifier, operand_type(verifier, i), kind))
            return false;
    for (size_t i = 0; i < op->result_count; i++)
        if (!has_kind(verifier, op->results[i].type, kind))
            return false;
    return true;
}

static bool is_well_formed(Verifier *verifier, const Type *type)
{
    if (type && type->kind != TYPE_VECTOR)
        return !type->scalable || refuse(verifier, "%s is no vector, so it has no scalable extents",
                                         shown_type(type).text);
    for (int i = 0; type && i < type->rank; i++)
        if (type->extents[i] < 1)
            return refuse(verifier, "every extent of %s should be a positive number",
                          shown_type(type).text);
    return true;
}

static bool has_well_formed_types(Verifier *verifier)
{
    const Op *op = verifier->op;
    for (size_t i = 0; i < op->result_count; i++)
        if (!is_well_formed(verifier, op->results[i].type))
            return false;
    for (size_t i = 0; i < op->operand_count; i++)
        if (!is_well_formed(verifier, operand_type(verifier, i)))
            return false;
    return true;
}

/* Only in a function's body is order known to matter. */
static bool follows_its_operands(Verifier *verifier)
{
    const Op *op = verifier->op;
    for (size_t i = 0; i < op->operand_count; i++) {
        const Value *value = op_operand(op, i);
        if (value->uses_unsure && value->op && value->op->block == op->block &&
            !op_precedes(value->op, op) && span_is(op_name(op_parent(op)), "func.func"))
            return refuse(verifier, "%s is used before it is defined", value_text(value).text);
    }
    return true;
}

static bool verify_op(Verifier *verifier)
{
    static bool (*const by_kind[OP_KIND_COUNT])(Verifier *) = {
        [OP_TRANSPOSE] = verify_transpose, [OP_ELEMENTWISE] = verify_elementwise,
        [OP_CONCAT] = verify_concat,       [OP_CONSTANT] = verify_constant,
        [OP_RETURN] = verify_return,       [OP_CONST_SHAPE] = verify_constant,
        [OP_CALL] = verify_call,
    };
    static bool (*const by_dialect[])(Verifier *) = {
        [DIALECT_COMMON] = verify_tensor, [DIALECT_STABLEHLO] = verify_stablehlo,
        [DIALECT_TOSA] = verify_tosa,     [DIALECT_VECTOR] = verify_vector,
        [DIALECT_LINALG] = verify_linalg,
    };
    const OpDef *def = verifier->op->def;
    return (!has_one_result(def) || has_results(verifier, 1)) && has_container_types(verifier) &&
           has_well_formed_types(verifier) && follows_its_operands(verifier) &&
           (by_kind[def->kind] ? by_kind[def->kind] : by_dialect[def->dialect])(verifier);
}

const char *op_find_fault(const Op *op)
{
    Verifier verifier = {op, NULL};
    verify_op(&verifier);
    return verifier.fault;
}
