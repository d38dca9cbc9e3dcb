#include "core/rewrite/build/make.h"

#include "core/attr/constant.h"
#include "core/attr/sharding.h"
#include "core/ops/annotations.h"
#include "core/ops/axes.h"
#include "core/text/type_reader.h"

/* The tensor.empty that gave a value its shape, through the linalg ops that wrote into it. */
static const Op *shape_origin(const Value *value)
{
    enum { MOST_WRITERS = 16 };
    for (int i = 0; i < MOST_WRITERS && op_kind(value->op) != OP_OPAQUE; i++) {
        const Op *op = value->op;
        if (op_kind(op) == OP_EMPTY)
            return op;
        if (op->def->dialect != DIALECT_LINALG)
            break;
        value = op_operand(op, linalg_input_count(op) + (size_t)(value - op->results));
    }
    return NULL;
}

static bool shape_is_at_hand(const Value *value)
{
    return type_is_static(value->type) || shape_origin(value);
}

Value *make_empty(const Site *site, const Value *value, const Perm *perm)
{
    Value *old_sizes[MAX_RANK] = {NULL};
    const Op *origin = shape_origin(value);
    for (int axis = 0, next = 0; origin && axis < perm->rank; axis++)
        if (value->type->extents[axis] == DYNAMIC_EXTENT)
            old_sizes[axis] = op_operand(origin, (size_t)next++);
    const Type *type = type_permuted(op_scope(site->before), value->type, perm);
    Value *sizes[MAX_RANK];
    size_t count = 0;
    Buffer *text = rewriter_text(site->rewriter);
    buffer_add_text(text, "tensor.empty(");
    for (int axis = 0; axis < perm->rank; axis++)
        if (old_sizes[perm->axis[axis]]) {
            buffer_add_text(text, count ? ", %" : "%");
            sizes[count++] = old_sizes[perm->axis[axis]];
        }
    buffer_printf(text, ") : %.*s%.*s", SPAN_ARG(type->spelling),
                  SPAN_ARG(op_location(site->before)));
    Draft draft =
        draft_from_text(site->rewriter, site->before, rewriter_keep(site->rewriter), sizes, count);
    return &draft_insert(&draft)->results[0];
}

/* linalg's generic form needs a region, and every release reads the custom one. */
static Draft draft_linalg_transpose(const Site *site, Value *value, const Perm *perm, Span axes)
{
    Value *const operands[] = {value, make_empty(site, value, perm)};
    const Span text = rewriter_printf(
        site->rewriter, "linalg.transpose ins(%% : %.*s) outs(%% : %.*s) permutation = %.*s%.*s",
        SPAN_ARG(value->type->spelling), SPAN_ARG(operands[1]->type->spelling), SPAN_ARG(axes),
        SPAN_ARG(op_location(site->before)));
    return draft_from_text(site->rewriter, site->before, text, operands, COUNT_OF(operands));
}

static Span permutation_entry(const Site *site, const Ints *axes)
{
    const Op *style = site->style;
    Span old;
    const char *key = style->def->dialect == DIALECT_TOSA   ? "perms"
                      : op_attribute(style, "transp", &old) ? "transp"
                                                            : "permutation";
    const Span value = spell_axes_as(site->rewriter, style, axes);
    return rewriter_printf(site->rewriter, "%s = %.*s", key, SPAN_ARG(value));
}

Draft draft_transpose(const Site *site, Value *value, const Perm *perm, const Type *result,
                      Span attributes)
{
    const Dialect dialect = site->style->def->dialect;
    Ints axes;
    perm_to_ints(perm, &axes);
    const Span list = spell_list(site->rewriter, &axes);
    if (dialect == DIALECT_LINALG)
        return draft_linalg_transpose(site, value, perm, list);
    Recipe recipe = {site->style, "transpose", {value}, .attributes = attributes, .result = result};
    if (op_field_operand(site->style, FIELD_PERMUTATION) >= 0)
        recipe.operands[1] =
            make_int_constant(site->rewriter, site->before, op_operand(site->style, 1)->op, &axes);
    else
        recipe.properties = permutation_entry(site, &axes);
    if (dialect != DIALECT_TOSA)
        recipe.clause = rewriter_printf(site->rewriter, ", %s%.*s",
                                        dialect == DIALECT_VECTOR ? "" : "dims = ", SPAN_ARG(list));
    return draft_from_recipe(site->rewriter, site->before, &recipe);
}

Value *make_transpose(const Site *site, Value *value, const Perm *perm)
{
    const Type *result = type_permuted(op_scope(site->before), value->type, perm);
    Draft draft = draft_transpose(site, value, perm, result, SPAN(""));
    return &draft_insert(&draft)->results[0];
}

void replace_with_transposed(Draft *draft, const Op *style, const Perm *perm)
{
    const Site site = {draft->rewriter, draft->before, style};
    const Type *result = site.before->results[0].type;
    const Perm inverse = perm_inverse(perm);
    draft->results[0] = type_permuted(op_scope(site.before), result, &inverse);
    draft_move_shardings(draft, &(const Perm *){&inverse});
    Value *value = &draft_insert(draft)->results[0];
    Draft transpose = draft_transpose(&site, value, perm, result, SPAN(""));
    draft_replace(&transpose);
}

Draft draft_fill(Rewriter *rewriter, Op *before, const Op *fill, Value *destination)
{
    if (fill->region_count) {
        Value *const operands[] = {op_operand(fill, 0), destination};
        const Span type = destination->type->spelling;
        const Span text =
            rewriter_printf(rewriter, "linalg.fill ins(%% : %.*s) outs(%% : %.*s) -> %.*s%.*s",
                            SPAN_ARG(operands[0]->type->spelling), SPAN_ARG(type), SPAN_ARG(type),
                            SPAN_ARG(op_location(fill)));
        return draft_from_text(rewriter, before, text, operands, COUNT_OF(operands));
    }
    Draft draft = draft_of(rewriter, fill, before);
    draft.operands[1] = destination;
    draft.results[0] = destination->type;
    return draft;
}

Draft draft_constant(Rewriter *rewriter, Op *before, Span literal, const Type *type,
                     Span attributes)
{
    /* The literal can be huge, so it takes this one's place only when the op is written. */
    const char *const stand_in = "dense<>";
    Draft draft;
    if (before->generic) {
        const Span value =
            rewriter_printf(rewriter, "value = %s : %.*s", stand_in, SPAN_ARG(type->spelling));
        draft = draft_from_recipe(rewriter, before,
                                  &(Recipe){before, "constant", .properties = value,
                                            .attributes = attributes, .result = type});
    } else {
        const Span text = rewriter_printf(
            rewriter, "%.*s.constant %s%.*s%s%s : %.*s%.*s", SPAN_ARG(op_prefix(before)),
            attributes.length ? "{" : "", SPAN_ARG(attributes), attributes.length ? "} " : "",
            stand_in, SPAN_ARG(type->spelling), SPAN_ARG(op_location(before)));
        draft = draft_from_text(rewriter, before, text, NULL, 0);
    }
    const char *at = before->generic
                         ? span_find(op_body(draft.model), stand_in)
                         : draft.model->text + draft.model->colon - 1 - strlen(stand_in);
    draft_splice(&draft, (Span){at, strlen(stand_in)}, literal);
    return draft;
}

Draft draft_folded(Rewriter *rewriter, Op *before, const Op *constant, const Perm *perm,
                   const Type *result)
{
    const Literal literal = constant_literal(constant);
    Span text = literal.text;
    if (literal.form != LITERAL_SPLAT) {
        if (!literal_print_transposed(&rewriter->literal, &literal, perm))
            rewriter->failure = "the constant's data cannot be read";
        text = buffer_span(&rewriter->literal);
    }
    Draft draft = draft_of(rewriter, constant, before);
    draft.results[0] = result;
    draft_move_shardings(&draft, &perm);
    draft_set_literal(&draft, text,
                      type_equal(literal.type, constant->results[0].type)
                          ? result
                          : type_permuted(op_scope(constant), literal.type, perm));
    return draft;
}

static bool is_scalar_broadcast(const Op *op)
{
    return op_kind(op) == OP_BROADCAST && op->def->dialect != DIALECT_LINALG &&
           op_operand_type(op, 0)->rank == 0;
}

static bool is_single_element(const Type *type)
{
    return type_element_count(type) == 1 && type->element->quantized_axis < 0 &&
           !type->encoding.length;
}

static bool can_be_restated(const Op *op)
{
    Span key;
    return !op_has_stuck_annotation(op, RESTATE_RESULTS, &key);
}

/* An elementwise op on such values, like the conversion of a splat, can be restated as well. */
static bool is_uniform(const Value *value, int depth)
{
    const Op *op = value->op;
    if (depth && op_kind(op) == OP_ELEMENTWISE && !is_single_element(value->type)) {
        for (size_t i = 0; i < op->operand_count; i++)
            if (!is_uniform(op_operand(op, i), depth - 1))
                return false;
        return value_only_user(value) && axes_described(op, NULL) && can_be_restated(op);
    }
    if (is_single_element(value->type))
        return true;
    if (is_scalar_broadcast(op))
        return can_be_restated(op);
    if (op_kind(op) == OP_CONSTANT)
        return constant_literal(op).form == LITERAL_SPLAT && can_be_restated(op);
    return (op_kind(op) == OP_EMPTY || op_kind(op) == OP_FILL) && shape_is_at_hand(value) &&
           can_be_restated(op);
}

bool transposing_is_free(const Value *value)
{
    enum { MOST_ELEMENTWISE_OPS = 2 };
    return is_uniform(value, MOST_ELEMENTWISE_OPS);
}

static bool is_sharded(const Value *value)
{
    Span sharding;
    return !is_single_element(value->type) && op_attribute(value->op, SHARDING_KEYS, &sharding);
}

/* For a value whose transposing is free. */
static Value *remake(const Site *site, Value *value, const Perm *perm)
{
    Rewriter *rewriter = site->rewriter;
    const Op *op = value->op;
    const Type *type = type_permuted(op_scope(site->before), value->type, perm);
    /* Equal types hide unequal sizes where they are dynamic. */
    if (type_equal(type, value->type) && (type_is_static(type) || type->kind == TYPE_VECTOR) &&
        !is_sharded(value))
        return value;
    if (op_kind(op) == OP_EMPTY)
        return make_empty(site, value, perm);
    Draft draft;
    if (op_kind(op) == OP_CONSTANT) {
        draft = draft_folded(rewriter, site->before, op, perm, type);
    } else if (op_kind(op) == OP_FILL) {
        draft = draft_fill(rewriter, site->before, op, make_empty(site, value, perm));
        draft_move_shardings(&draft, &perm);
    } else {
        draft = draft_of(rewriter, op, site->before);
        draft.results[0] = type;
        draft_move_shardings(&draft, &perm);
        for (size_t i = 0; op_kind(op) == OP_ELEMENTWISE && i < op->operand_count; i++)
            if (axes_operand_role(op, i) == PORT_FULL)
                draft.operands[i] = remake(site, draft.operands[i], perm);
    }
    return &draft_insert(&draft)->results[0];
}

Op *exact_transpose_of(const Value *value, Perm *perm)
{
    Op *op = value->op;
    return op_kind(op) == OP_TRANSPOSE && transpose_permutation(op, perm) &&
                   type_equal(type_permuted(op_scope(op), op_operand_type(op, 0), perm),
                              value->type)
               ? op
               : NULL;
}

Value *make_transposed(const Site *site, Value *value, const Perm *perm)
{
    Perm total = *perm;
    Perm inner;
    const Op *transpose = exact_transpose_of(value, &inner);
    if (transpose && !perm_is_identity(perm)) {
        total = perm_compose(&inner, perm);
        value = op_operand(transpose, 0);
    }
    if (perm_is_identity(&total))
        return value;
    return transposing_is_free(value) ? remake(site, value, &total)
                                      : make_transpose(site, value, &total);
}

const char *transposing_obstacle(const Scope *scope, Dialect dialect, const Value *value,
                                 const Perm *perm)
{
    const Type *type = value->type;
    if (!type->ranked)
        return "is unranked";
    if (type->kind != (dialect == DIALECT_VECTOR ? TYPE_VECTOR : TYPE_TENSOR))
        return dialect == DIALECT_VECTOR ? "is not a vector" : "is not a tensor";
    if (!type_permuted(scope, type, perm))
        return "has an encoding or a quantization that is tied to its axes";
    const int quantized = type->element->quantized_axis;
    if (dialect != DIALECT_STABLEHLO && quantized >= 0 && perm->axis[quantized] != quantized)
        return "is quantized along an axis that would move, and a transpose of this dialect has "
               "one element type on both sides";
    if (dialect == DIALECT_LINALG && !shape_is_at_hand(value))
        return "has dynamic sizes that no tensor.empty gives, and a new one would need them";
    return NULL;
}
