#include "core/ops/describe.h"

#include "core/ir/names.h"
#include "core/ops/family.h"
#include "core/ops/forms.h"
#include "core/ops/registry.h"
#include "core/ops/verify.h"
#include "core/text/alias.h"
#include "core/text/lexer.h"
#include "core/text/type_reader.h"

PRINTF_LIKE(2, 3) static void set_fault(Op *op, const char *format, ...)
{
    if (op->fault)
        return;
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    op->fault = arena_span(&op_scope(op)->module->tables, buffer_span(&text)).data;
    buffer_free(&text);
}

/* False if the value is known to have another type. */
static bool offer_type(Value *value, const Type *type)
{
    if (value->type && !value->type_guessed)
        return value->type == type || type_equal(value->type, type);
    value->type = type;
    value->type_guessed = false;
    return true;
}

static void require_type(Op *op, Value *value, const Type *type)
{
    if (!offer_type(value, type))
        set_fault(op, "%s is written as %.*s here, and is %.*s elsewhere", value_text(value).text,
                  SPAN_ARG(type->spelling), SPAN_ARG(value->type->spelling));
}

static void describe_opaque(Op *op, const Signature *signature)
{
    op->def = NULL;
    if (!signature)
        return;
    if (op->generic && signature->input_count == op->operand_count)
        for (size_t i = 0; i < op->operand_count; i++)
            offer_type(op_operand(op, i), signature->slots[i].type);
    if (signature->count < op->result_count)
        return;
    for (size_t i = 0; i < op->result_count; i++)
        if (!op->results[i].type) {
            op->results[i].type = signature->slots[signature->count - op->result_count + i].type;
            op->results[i].type_guessed = !op->generic;
        }
}

static const Type *named_type(const Op *op, const char *name)
{
    return type_read(op_scope(op), span_of(name));
}

static const Type *implied_operand_type(const Op *op, const Signature *signature, size_t index)
{
    const Family *family = op->def->family;
    if (!signature->count)
        return NULL;
    if (family->implied_type)
        return family->implied_type(op, signature, index);
    return op->def->traits & IMPLIES_INDICES ? named_type(op, "index") : NULL;
}

static const Type *implied_result_type(const Op *op, const Signature *signature)
{
    const Family *family = op->def->family;
    return family->implied_result
               ? family->implied_result(op, signature)
               : type_with_element(op_scope(op), signature->slots[0].type, named_type(op, "i1"));
}

static size_t listed_result_count(const Op *op, const Signature *signature)
{
    if (!signature->functional && signature->count &&
        (op->def->types == TYPES_WRITE || op->def->types == TYPES_PACK))
        return signature->slots[signature->count - 1].type->kind != TYPE_MEMREF;
    if (signature->functional || signature->count > signature->input_count)
        return signature->count - signature->input_count;
    switch (op->def->types) {
    case TYPES_OPERANDS:
        return op->def->traits & IS_CONTROL_FLOW ? signature->count : op->def->kind != OP_RETURN;
    case TYPES_INS_OUTS:
        return op->def->kind != OP_GENERIC && signature->count &&
                       signature->slots[signature->count - 1].type->kind == TYPE_TENSOR
                   ? op->operand_count - linalg_input_count(op)
                   : 0;
    default:
        return 1;
    }
}

static void add_unnamed_results(Op *op, size_t count)
{
    op->results = ARENA_NEW(&op_scope(op)->module->ops, Value, count);
    op->result_count = (uint32_t)count;
    for (size_t i = 0; i < count; i++)
        op->results[i].op = op;
}

static void type_results(Op *op, const Signature *signature)
{
    const size_t listed = listed_result_count(op, signature);
    if (!op->result_count && listed)
        add_unnamed_results(op, listed);
    if (op->result_count != listed)
        set_fault(op, "it names %u results, and its types give it %zu", op->result_count, listed);
    for (size_t i = 0; i < op->result_count && i < listed; i++) {
        const TypeSlot *slot = signature_result_slot(signature, op, i);
        require_type(op, &op->results[i], slot ? slot->type : implied_result_type(op, signature));
    }
}

/* False if some operand is left without a type. */
static bool type_operands(Op *op, const Signature *signature)
{
    const bool lists_each =
        signature->functional || signature->in_groups || op->def->types == TYPES_OPERANDS;
    if (lists_each && signature->input_count != op->operand_count) {
        set_fault(op, "it has %u operands and lists types for %u", op->operand_count,
                  signature->input_count);
        return true;
    }
    bool all_typed = true;
    for (size_t i = 0; i < op->operand_count; i++) {
        const TypeSlot *slot = signature_operand_slot(signature, op, i);
        const Type *type = slot ? slot->type : implied_operand_type(op, signature, i);
        if (type)
            require_type(op, op_operand(op, i), type);
        all_typed &= op_operand_type(op, i) != NULL;
    }
    return all_typed;
}

/* `arith.constant true`, an alias for the whole value, or a terminator without operands. */
static void describe_without_types(Op *op)
{
    Span value;
    if (op_field(op, FIELD_TYPE, &value) && op->result_count == 1 && !op->operand_count) {
        require_type(op, &op->results[0], type_read(op_scope(op), value));
        return;
    }
    if (op->def->kind == OP_CONSTANT && op_field(op, FIELD_VALUE, &value)) {
        const Type *type =
            span_is_any(value, "true|false") ? named_type(op, "i1") : constant_literal(op).type;
        if (!op->result_count)
            add_unnamed_results(op, 1);
        if (type && op->result_count == 1 && type->rank <= MAX_RANK) {
            require_type(op, &op->results[0], type);
            return;
        }
    }
    if (op->def->kind == OP_TRANSPOSE)
        set_fault(op, "its types are missing or malformed");
    else if (op->def->kind != OP_RETURN)
        op->def = NULL;
}

static Span without_type(Span attribute)
{
    Span value = attribute;
    span_split(&attribute, ':', &value);
    return unquoted(span_trim(value));
}

/* Numbers are compared by value, whatever their types. */
static bool attribute_is(const Scope *scope, Span text, Span wanted)
{
    Ints ints[2];
    if (ints_read(scope, wanted, &ints[0]) && ints_read(scope, text, &ints[1]))
        return ints_equal(&ints[0], &ints[1]);
    text = without_type(alias_resolve(scope, text));
    if (text.length && is_digit(text.data[0]) && is_digit(wanted.data[0]))
        return strtod(text.data, NULL) == strtod(wanted.data, NULL);
    return span_equal(text, wanted);
}

/* Whether the op is a case that its description holds of. */
static bool meets_assumptions(const Op *op, const OpDef *def)
{
    for (size_t i = 0; i < def->assumption_count; i++) {
        const Premise *assumed = &def->assumptions[i];
        Span value;
        const bool present = op_attribute(op, assumed->key, &value);
        if (assumed->kind == ASSUMES_VALUE
                ? present && !attribute_is(op_scope(op), value, assumed->value)
                : present != (assumed->kind == ASSUMES_PRESENT))
            return false;
    }
    /* Nothing says what the region of a user's op does. */
    return !def->is_declared || !op->region_count || def->traits & HAS_INITIAL_VALUES;
}

static bool has_destination(const Op *op, const OpDef *def)
{
    return op->operand_count > def->least_operands &&
           (op->operand_count > def->most_operands ||
            op_kind(op_operand(op, op->operand_count - 1)->op) == OP_EMPTY);
}

/* A dialect may have tensors of its own, whose shapes cannot be read. */
static bool has_foreign_type(const Op *op, const Signature *signature)
{
    const OpDef *def = op->def;
    if (def->traits & (HAS_PLAIN_AXES | TAKES_ANY_TYPES) || def->checks || !def->least_operands ||
        !signature || !signature->count)
        return false;
    const Type *const ends[] = {signature->slots[0].type,
                                signature->slots[signature->count - 1].type};
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        if (ends[i]->kind == TYPE_SCALAR && ends[i]->scalar == SCALAR_OTHER)
            return true;
    return false;
}

void op_describe(Op *op)
{
    if (op->is_outputs || form_describe(op))
        return;
    const OpDef *def = op_registry_find(op_scope(op)->module->registry, op_name(op));
    if (def && def->with_destination && has_destination(op, def))
        def = def->with_destination;
    def = op->def = def && def->kind != OP_OPAQUE ? def : NULL;
    const Signature *signature = op_signature(op);
    if (!def || (signature && signature->has_high_rank) || !meets_assumptions(op, def) ||
        has_foreign_type(op, signature)) {
        describe_opaque(op, signature);
        return;
    }
    if (op->operand_count < def->least_operands ||
        (def->most_operands != ANY_COUNT && op->operand_count > def->most_operands))
        set_fault(op, "%s does not take %u operands", def->name, op->operand_count);
    if (!signature) {
        describe_without_types(op);
        return;
    }
    if (signature->has_stray_text)
        set_fault(op, "the text after its types is not understood");
    type_results(op, signature);
    if (!type_operands(op, signature))
        describe_opaque(op, signature);
    else if (def->family->describe && !op->fault)
        def->family->describe(op);
}

void op_verify(Op *op)
{
    if (op->is_verified)
        return;
    if (op->def && !op->fault)
        op->fault = op_find_fault(op);
    if (op->fault)
        op->permutation = NULL;
    else
        form_record(op);
    if (op_is_declared(op) && !op->is_new) {
        MapEntry *example = map_entry(&op_scope(op)->module->examples, POINTER_KEY(op->def));
        example->pointer = example->pointer ? example->pointer : op;
    }
}
