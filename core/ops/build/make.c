#include "core/ops/build/make.h"

#include "core/attr/constant.h"
#include "core/attr/sharding.h"
#include "core/ops/annotations.h"
#include "core/ops/axes.h"
#include "core/ops/fields/signature.h"
#include "core/ops/registry.h"
#include "core/text/type_reader.h"

/* The value that gave this one its shape, through the linalg ops that wrote into it. */
static Value *shape_origin(Value *value)
{
    enum { MOST_WRITERS = 16 };
    for (int i = 0; i < MOST_WRITERS && op_has(value->op, HAS_DESTINATION); i++)
        value = op_operand(value->op,
                           linalg_input_count(value->op) + (size_t)(value - value->op->results));
    return value;
}

Value *make_index(Rewriter *rewriter, Op *before, int64_t number)
{
    const Span text = rewriter_printf(rewriter, "arith.constant %lld : index%.*s",
                                      (long long)number, SPAN_ARG(op_location(before)));
    Draft draft = draft_from_text(rewriter, before, text, NULL, 0);
    return &draft_insert(&draft)->results[0];
}

Value *make_extent(const Site *site, Value *value, int axis)
{
    value = shape_origin(value);
    if (op_kind(value->op) == OP_EMPTY) {
        size_t before = 0;
        for (int i = 0; i < axis; i++)
            before += value->type->extents[i] == DYNAMIC_EXTENT;
        return op_operand(value->op, before);
    }
    Value *const operands[] = {value, make_index(site->rewriter, site->before, axis)};
    const Span text =
        rewriter_printf(site->rewriter, "tensor.dim %%, %% : %.*s%.*s",
                        SPAN_ARG(value->type->spelling), SPAN_ARG(op_location(site->before)));
    Draft draft = draft_from_text(site->rewriter, site->before, text, operands, COUNT_OF(operands));
    return &draft_insert(&draft)->results[0];
}

/* By the dialect's own op, if the style's destination comes from one. */
static Value *make_empty_of(const Site *site, const Type *type, Value *const *sizes, size_t count)
{
    const Op *style = site->style;
    const Op *like =
        op_has(style, HAS_DESTINATION) ? op_operand(style, style->operand_count - 1)->op : NULL;
    Buffer *text = rewriter_text(site->rewriter);
    buffer_printf(text, "%s(",
                  like && op_kind(like) == OP_EMPTY ? like->def->name : "tensor.empty");
    for (size_t i = 0; i < count; i++)
        buffer_add_text(text, i ? ", %" : "%");
    buffer_printf(text, ") : %.*s%.*s", SPAN_ARG(type->spelling),
                  SPAN_ARG(op_location(site->before)));
    Draft draft =
        draft_from_text(site->rewriter, site->before, rewriter_keep(site->rewriter), sizes, count);
    return &draft_insert(&draft)->results[0];
}

Value *make_empty(const Site *site, Value *value, const Perm *perm)
{
    const Type *type = type_permuted(op_scope(site->before), value->type, perm);
    Value *sizes[MAX_RANK];
    size_t count = 0;
    for (int axis = 0; axis < perm->rank; axis++)
        if (type->extents[axis] == DYNAMIC_EXTENT)
            sizes[count++] = make_extent(site, value, perm->axis[axis]);
    return make_empty_of(site, type, sizes, count);
}

const OpDef *transposing_op(OpRegistry *registry, Dialect dialect, const OpDef *preferred,
                            const Perm *perm)
{
    if (preferred && preferred->kind == OP_TRANSPOSE && transpose_expresses(preferred, perm))
        return preferred;
    const OpDef *first = op_registry_load(registry, dialect)->first_of[OP_TRANSPOSE];
    for (size_t i = first ? first->index : registry->defs.count; i < registry->defs.count; i++) {
        const OpDef *def = registry->defs.at[i];
        if (def->kind == OP_TRANSPOSE && def->dialect == dialect && transpose_expresses(def, perm))
            return def->with_destination && preferred && preferred->traits & HAS_DESTINATION
                       ? def->with_destination
                       : def;
    }
    return NULL;
}

/* Under the key that the style has, where releases differ. */
static Span permutation_entry(const Site *site, const FieldSource *source, const Ints *axes)
{
    Span key = first_key(source->keys), old;
    for (Span keys = span_of(source->keys), other; span_split(&keys, '|', &other);)
        if (op_attribute(site->style, arena_span(&site->rewriter->scratch, other).data, &old))
            key = other;
    const Span value = spell_axes_as(site->rewriter, site->style, axes);
    return rewriter_printf(site->rewriter, "%.*s = %.*s", SPAN_ARG(key), SPAN_ARG(value));
}

/* For the dialects whose custom syntax is known. */
static Draft draft_from_syntax(const Site *site, const OpDef *def, Recipe *recipe, const Perm *perm)
{
    const FieldSource *source = op_def_source(def, FIELD_PERMUTATION);
    Ints axes;
    perm_to_ints(perm, &axes);
    const int held = op_field_operand(site->style, FIELD_PERMUTATION);
    if (held >= 0)
        recipe->operands[1] = make_int_constant(site->rewriter, site->before,
                                                op_operand(site->style, (size_t)held)->op, &axes);
    else
        recipe->properties = permutation_entry(site, source, &axes);
    if (source->reader) {
        const Span list = spell_list(site->rewriter, &axes);
        const Span keyword = source->keywords ? first_key(source->keywords) : SPAN("");
        recipe->clause = rewriter_printf(site->rewriter, ", %.*s%s%.*s", SPAN_ARG(keyword),
                                         keyword.length ? " = " : "", SPAN_ARG(list));
    }
    return draft_from_recipe(site->rewriter, site->before, recipe);
}

/* A user's op may need attributes that its description does not name, so a new one is a copy. */
static const Op *transpose_to_copy(const Site *site, const OpDef *def)
{
    const Op *model = site->style && site->style->def == def
                          ? site->style
                          : map_get(&op_scope(site->before)->module->examples, POINTER_KEY(def));
    const Signature *signature = model ? op_signature(model) : NULL;
    Span sharding;
    return signature && signature->count > 1 && def->types != TYPES_INS_OUTS &&
                   !model->region_count && !op_attribute(model, SHARDING_KEYS, &sharding)
               ? model
               : NULL;
}

static Draft draft_described_transpose(const Site *site, const OpDef *def, Value *value,
                                       const Perm *perm, const Type *result)
{
    const bool has_destination = def->traits & HAS_DESTINATION;
    Value *const operands[] = {value, has_destination ? make_empty(site, value, perm) : NULL};
    const Op *model = transpose_to_copy(site, def);
    Draft draft = model ? draft_of(site->rewriter, model, site->before)
                        : draft_new(site->rewriter, site->before, def, site->style, operands,
                                    1 + has_destination, has_destination ? NULL : result);
    draft.operands[0] = value;
    if (has_destination)
        draft.operands[draft.model->operand_count - 1] = operands[1];
    draft.results[0] = has_destination ? operands[1]->type : result;
    draft_set_permutation(&draft, perm);
    return draft;
}

static bool has_known_syntax(const OpDef *def)
{
    return !def->is_declared && def->traits & (ON_TENSORS | ON_VECTORS);
}

Draft draft_transpose(const Site *site, Value *value, const Perm *perm, const Type *result,
                      Span attributes)
{
    const OpDef *style = site->style->def;
    const OpDef *def =
        transposing_op(op_scope(site->before)->module->registry, style->dialect, style, perm);
    /* Setting the permutation then fails the step. */
    def = def ? def : op_sibling(site->style, OP_TRANSPOSE);
    if (!has_known_syntax(def))
        return draft_described_transpose(site, def, value, perm, result);
    Recipe recipe = {site->style,
                     strchr(def->name, '.') + 1,
                     {value},
                     .attributes = attributes,
                     .result = result};
    return draft_from_syntax(site, def, &recipe, perm);
}

Draft draft_first_transpose(Rewriter *rewriter, Op *before, Dialect dialect, Value *value,
                            const Perm *perm)
{
    OpRegistry *registry = op_scope(before)->module->registry;
    const OpDef *def = transposing_op(registry, dialect, NULL, perm);
    def = def ? def : registry->dialects.at[dialect]->first_of[OP_TRANSPOSE];
    return draft_described_transpose(&(Site){rewriter, before, NULL}, def, value, perm,
                                     type_permuted(op_scope(before), value->type, perm));
}

Draft draft_reshape(const Site *site, Value *value, const Type *result)
{
    const Op *style = site->style;
    const OpDef *def = op_kind(style) == OP_RESHAPE ? style->def : op_sibling(style, OP_RESHAPE);
    if (def->with_destination && op_has(style, HAS_DESTINATION))
        def = def->with_destination;
    const bool has_destination = def->traits & HAS_DESTINATION;
    Value *const operands[] = {value,
                               has_destination ? make_empty_of(site, result, NULL, 0) : NULL};
    Draft draft =
        draft_new(site->rewriter, site->before, def, style, operands, 1 + has_destination, result);
    Ints shape = {.count = result->rank};
    for (int i = 0; i < shape.count; i++)
        shape.at[i] = result->extents[i];
    if (op_def_source(def, FIELD_NEW_SHAPE))
        draft_set_ints(&draft, FIELD_NEW_SHAPE, &shape);
    return draft;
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
    if (op_has(constant, MAY_BE_VAGUE) && !type_is_static(result)) {
        /* Only the generic form gives the value and the result a type each. */
        const Type *type = type_permuted(op_scope(constant), literal.type, perm);
        Draft vague = draft_new(rewriter, before, constant->def, NULL, NULL, 0, result);
        draft_set_text(
            &vague, FIELD_VALUE,
            rewriter_printf(rewriter, "%.*s : %.*s", SPAN_ARG(text), SPAN_ARG(type->spelling)));
        return vague;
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
    return op_kind(op) == OP_BROADCAST && op->operand_count == 1 &&
           op_operand_type(op, 0)->rank == 0;
}

static bool is_single_element(const Type *type)
{
    return type_element_count(type) == 1 && type->element->quantized_axis < 0 &&
           !type->encoding.length && type->kind != TYPE_MEMREF;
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
    return (op_kind(op) == OP_EMPTY || op_kind(op) == OP_FILL) && can_be_restated(op);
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
        const Perm composed = perm_compose(&inner, perm);
        if (perm_is_identity(&composed) ||
            transposing_op(op_scope(site->before)->module->registry, site->style->def->dialect,
                           NULL, &composed)) {
            total = composed;
            value = op_operand(transpose, 0);
        }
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
    const OpDef *def = transposing_op(scope->module->registry, dialect, NULL, perm);
    if (!def && dialect != DIALECT_COMMON && !perm_is_identity(perm))
        return "would need a transpose that no op of the dialect can express";
    const unsigned traits = def ? def->traits : 0;
    const TypeKind kind = traits & ON_VECTORS          ? TYPE_VECTOR
                          : traits & TOUCHES_NO_MEMORY ? TYPE_MEMREF
                                                       : TYPE_TENSOR;
    if (type->kind != kind && !(def && def->is_declared && type->kind == TYPE_VECTOR))
        return kind == TYPE_VECTOR   ? "is not a vector"
               : kind == TYPE_MEMREF ? "is not a memref"
                                     : "is not a tensor";
    if (!type_permuted(scope, type, perm))
        return "has an encoding or a quantization that is tied to its axes";
    const int quantized = type->element->quantized_axis;
    if (!(def && def->checks & CHECK_QUANTIZED_AXIS) && quantized >= 0 &&
        perm->axis[quantized] != quantized)
        return "is quantized along an axis that would move, and a transpose of this dialect has "
               "one element type on both sides";
    return NULL;
}
