#include "core/ops/describe.h"

#include "core/attr/constant.h"
#include "core/base/hash.h"
#include "core/ir/names.h"
#include "core/ops/fields.h"
#include "core/ops/signature.h"
#include "core/ops/verify.h"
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

static const OpDef *find_def(const Op *op)
{
    Map *defs = &op_scope(op)->module->op_defs;
    const uint64_t key = hash_span(op_name(op), 0);
    MapEntry *known = map_find(defs, key);
    if (!known) {
        known = map_entry(defs, key);
        known->pointer = (void *)op_def_find(op_name(op));
    }
    return known->pointer;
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

/* Of an operand whose type the custom syntax leaves out. NULL where it is not worked out. */
static const Type *implied_operand_type(const Op *op, const Signature *signature, size_t index)
{
    const Type *first = signature->count ? signature->slots[0].type : NULL;
    const Type *last = signature->count ? signature->slots[signature->count - 1].type : NULL;
    if (!first || !last)
        return NULL;
    switch (op->def->kind) {
    case OP_EMPTY:
    case OP_CREATE_MASK:
    case OP_RESHAPE:
        return named_type(op, "index");
    case OP_BROADCAST:
        return last->element;
    case OP_TRANSFER_READ:
        return (int)index <= first->rank       ? named_type(op, "index")
               : (int)index == first->rank + 1 ? first->element
                                               : NULL;
    case OP_TRANSFER_WRITE:
        return (int)index <= last->rank + 1 ? named_type(op, "index") : NULL;
    case OP_ELEMENTWISE:
        if (op->def->types == TYPES_SELECT)
            return named_type(op, "i1");
        return last->element->inner ? type_with_element(op_scope(op), last, last->element->inner)
                                    : NULL;
    default:
        return NULL;
    }
}

static size_t listed_result_count(const Op *op, const Signature *signature)
{
    if (signature->functional || signature->count > signature->input_count)
        return signature->count - signature->input_count;
    switch (op->def->kind) {
    case OP_RETURN:
    case OP_GENERIC:
        return 0;
    case OP_WHILE:
        return signature->count;
    default:
        if (op->def->types != TYPES_INS_OUTS && op->def->types != TYPES_WRITE)
            return 1;
        return signature->count && signature->slots[signature->count - 1].type->kind == TYPE_TENSOR;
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
        require_type(
            op, &op->results[i],
            slot ? slot->type
                 : type_with_element(op_scope(op), signature->slots[0].type, named_type(op, "i1")));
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

/* The custom form names a loop's arguments without their types. */
static void type_loop_arguments(const Op *loop)
{
    for (size_t region = 0; region < loop->region_count; region++) {
        const Block *block = op_entry(loop, region);
        for (size_t i = 0; i < block->argument_count && i < loop->operand_count; i++)
            if (!block->arguments[i]->type)
                block->arguments[i]->type = op_operand_type(loop, i);
    }
}

/* `arith.constant true`, an alias for the whole value, or a terminator without operands. */
static void describe_without_types(Op *op)
{
    Span value;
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

static const Perm *parse_permutation(const Op *op)
{
    Span text;
    if (!op_field(op, FIELD_PERMUTATION, &text))
        return NULL;
    const Scope *scope = op_scope(op);
    MapEntry *known = map_entry(&scope->module->permutations, hash_span(text, scope->input->index));
    Ints axes;
    Perm perm;
    if (!known->pointer && ints_read(scope, text, &axes) && perm_from_ints(&axes, &perm))
        known->pointer = arena_copy(&scope->module->tables, &perm, sizeof perm);
    return known->pointer;
}

typedef struct KnownPermutation {
    const Perm *perm;
    uint16_t before_colon, length;
} KnownPermutation;

static KnownPermutation find_permutation(const Op *op, Span own_text)
{
    KnownPermutation found = {.perm = parse_permutation(op)};
    Span site;
    if (found.perm && own_text.length <= UINT16_MAX &&
        op_field_site(op, FIELD_PERMUTATION, &site) && span_holds(own_text, site))
        found = (KnownPermutation){found.perm, (uint16_t)(span_end(own_text) - site.data),
                                   (uint16_t)site.length};
    return found;
}

/* Transposes that read alike from their operand to their types need not be parsed again. */
static void read_permutation(Op *op)
{
    const size_t from = op->operand_count == 1 ? op->operands[0].at + op->operands[0].length : 0;
    if (!from || op->colon < from) {
        op->permutation = parse_permutation(op);
        return;
    }
    const Scope *scope = op_scope(op);
    const Span text = {op->text + from, op->colon - from};
    const uint64_t key =
        hash_span(text, hash_mix(POINTER_KEY(op->def) + op->generic, scope->input->index));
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

void op_describe(Op *op)
{
    if (op->is_outputs)
        return;
    const OpDef *def = op->def = find_def(op);
    const Signature *signature = op_signature(op);
    if (!def || (signature && signature->has_high_rank)) {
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
    if (!type_operands(op, signature)) {
        describe_opaque(op, signature);
    } else if (def->kind == OP_WHILE) {
        type_loop_arguments(op);
    } else if (def->kind == OP_TRANSPOSE) {
        read_permutation(op);
    }
}

void op_verify(Op *op)
{
    if (op->def && !op->fault)
        op->fault = op_find_fault(op);
    if (op->fault)
        op->permutation = NULL;
}
