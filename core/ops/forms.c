#include "core/ops/forms.h"

#include "core/base/hash.h"
#include "core/text/location.h"

enum { MAX_FORM_BYTES = 1024 };

static bool stands_alone(const Op *op)
{
    if (!op->form || op->fault || !op->operand_count || op_scope(op)->module->has_irregular_uses)
        return false;
    for (size_t i = 0; i < op->operand_count; i++)
        if (op_operand(op, i)->type_guessed || op_is_literal(op_operand(op, i)->op))
            return false;
    return true;
}

void form_assign(Op *op)
{
    if (op->length > MAX_FORM_BYTES || op->region_count || op->result_count != 1)
        return;
    const Span text = op_text_from_name(op);
    const char *from = text.data;
    uint64_t key = op_scope(op)->input->index;
    for (size_t i = 0; i < op->operand_count; i++) {
        const char *hole = op->text + op->operands[i].at;
        if (hole < from)
            return;
        key = hash_span(span_between(from, hole), key);
        from = hole + op->operands[i].length;
    }
    const char *end = span_end(text) - op_location(op).length;
    Module *module = op_scope(op)->module;
    if (end < from || module->form_count == UINT16_MAX)
        return;
    MapEntry *known = map_entry(&module->forms_of_new_ops, hash_span(span_between(from, end), key));
    if (!known->number)
        known->number = module_new_form(module);
    op->form = (uint16_t)known->number;
}

bool form_describe(Op *op)
{
    const Module *module = op_scope(op)->module;
    const Form *form = op->form < module->forms.count ? &module->forms.at[op->form] : NULL;
    if (!form || !form->def || op->results[0].type || !stands_alone(op))
        return false;
    for (size_t i = 0; i < op->operand_count; i++)
        if (op_operand_type(op, i) != form->operand_types[i])
            return false;
    op->def = form->def;
    op->results[0].type = form->result_type;
    op->permutation = form->permutation;
    op->permutation_before_colon = form->permutation_before_colon;
    op->permutation_length = form->permutation_length;
    op->is_verified = true;
    return true;
}

void form_record(Op *op)
{
    if (!op->def || op_is_call(op) || !stands_alone(op))
        return;
    Module *module = op_scope(op)->module;
    while (module->forms.count <= op->form)
        VEC_PUSH(module->forms, (Form){0});
    Form *form = &module->forms.at[op->form];
    if (form->def)
        return;
    *form = (Form){op->def,
                   ARENA_NEW(&module->tables, const Type *, op->operand_count),
                   op->results[0].type,
                   op->permutation,
                   op->permutation_before_colon,
                   op->permutation_length,
                   0};
    for (size_t i = 0; i < op->operand_count; i++)
        form->operand_types[i] = op_operand_type(op, i);
    op->is_verified = true;
}
