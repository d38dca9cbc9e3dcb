/* Drafts whose text is written from a description, and lists of operands of another length. */
#include "core/ops/build/spell.h"
#include "core/ops/fields/field_readers.h"
#include "core/ops/fields/signature.h"
#include "core/text/lexer.h"

static void add_holes(Buffer *out, size_t count)
{
    for (size_t i = 0; i < count; i++)
        buffer_add_text(out, i ? ", %" : "%");
}

static void add_types(Buffer *out, Value *const *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        buffer_add_text(out, i ? ", " : "");
        buffer_add(out, values[i]->type->spelling);
    }
}

/* Each stands where its numbers will, and does not verify if they are never set. */
static void add_keywords(Buffer *out, const OpDef *def, const char *separator)
{
    for (size_t i = 0; i < def->source_count; i++) {
        const FieldSource *source = &def->sources[i];
        if (source->reader != keyword_reader || field_infos[source->field].content == HOLDS_TEXT)
            continue;
        buffer_printf(out, "%s%.*s = %s", separator, SPAN_ARG(first_key(source->keywords)),
                      field_infos[source->field].content == HOLDS_AXIS ? "-1" : "[-1]");
        separator = def->types == TYPES_INS_OUTS ? " " : ", ";
    }
}

/* Whether `name %a, %b, keyword = ... {...} : (A, B) -> C` is known to be the op's custom form. */
static bool has_plain_syntax(const OpDef *def)
{
    for (size_t i = 0; i < def->source_count; i++)
        if (def->sources[i].reader && (def->sources[i].reader != keyword_reader ||
                                       field_infos[def->sources[i].field].content == HOLDS_TEXT))
            return false;
    return !def->is_declared && def->traits & ON_TENSORS && def->types == TYPES_SAME &&
           !(def->traits & (HAS_INITIAL_VALUES | IS_CONTROL_FLOW)) && def->gives != BOOLEANS;
}

/* linalg's generic form needs a region, and every release reads the custom one. */
static void write_in_groups(Buffer *out, const OpDef *def, Value *const *operands, size_t count)
{
    buffer_add_text(out, " ins(");
    add_holes(out, count - 1);
    buffer_add_text(out, " : ");
    add_types(out, operands, count - 1);
    const Type *destination = operands[count - 1]->type;
    buffer_printf(out, ") outs(%% : %.*s)", SPAN_ARG(destination->spelling));
    const size_t length = out->length;
    add_keywords(out, def, " ");
    if (out->length == length && destination->kind == TYPE_TENSOR)
        buffer_printf(out, " -> %.*s", SPAN_ARG(destination->spelling));
}

Draft draft_new(Rewriter *rewriter, Op *before, const OpDef *def, const Op *style,
                Value *const *operands, size_t operand_count, const Type *result)
{
    const Op *example = map_get(&op_scope(before)->module->examples, POINTER_KEY(def));
    style = example                                                      ? example
            : style && style->def && style->def->dialect == def->dialect ? style
                                                                         : NULL;
    if (!result)
        result = operands[def->traits & HAS_DESTINATION ? operand_count - 1 : 0]->type;
    const Span name = spell_op_name(rewriter, def, style);
    const bool in_groups = def->types == TYPES_INS_OUTS && operand_count > 1;
    const bool is_custom = in_groups || (style && !style->generic && span_is(name, def->name) &&
                                         has_plain_syntax(def));
    Buffer *text = rewriter_text(rewriter);
    buffer_printf(text, is_custom ? "%.*s" : "\"%.*s\"(", SPAN_ARG(name));
    if (in_groups) {
        write_in_groups(text, def, operands, operand_count);
    } else {
        buffer_add_text(text, is_custom && operand_count ? " " : "");
        add_holes(text, operand_count);
        if (is_custom)
            add_keywords(text, def, operand_count ? ", " : " ");
        buffer_add_text(text, is_custom ? " : (" : ") : (");
        add_types(text, operands, operand_count);
        buffer_printf(text, ") -> %.*s", SPAN_ARG(result->spelling));
    }
    buffer_add(text, op_location(before));
    Draft draft =
        draft_from_text(rewriter, before, rewriter_keep(rewriter), operands, operand_count);
    /* Described, so that its fields can be found. */
    Op *model = (Op *)draft.model;
    model->def = def;
    model->block = before->block;
    model->results[0].type = draft.results[0] = result;
    draft.style = style;
    return draft;
}

/* From the first operand to the last; where there is none, the place for them. */
static bool find_operand_list(const Op *model, Span *list)
{
    if (!model->operand_count) {
        *list = (Span){op_text_after_name(model).data + model->generic, 0};
        return model->generic;
    }
    const char *end = model->text + model->operands[0].at;
    *list = (Span){end, 0};
    for (size_t i = 0; i < model->operand_count; i++) {
        const char *start = model->text + model->operands[i].at;
        if (start < end || (i && !span_is(span_trim(span_between(end, start)), ",")))
            return false;
        end = start + model->operands[i].length;
    }
    *list = span_between(list->data, end);
    return true;
}

void draft_set_operands(Draft *draft, Value *const *operands, size_t count)
{
    if (count == draft->model->operand_count) {
        memmove((void *)draft->operands, (const void *)operands, count * sizeof *operands);
        return;
    }
    Rewriter *rewriter = draft->rewriter;
    draft_settle(draft);
    Span list;
    if (!find_operand_list(draft->model, &list)) {
        rewriter->failure = "the op's syntax has no list of operands to lengthen or shorten";
        return;
    }
    const Signature *signature = op_signature(draft->model);
    if (signature && signature->functional) {
        const Span after_colon = span_between(signature_origin(draft->model, signature),
                                              draft->model->text + draft->model->end);
        add_types(rewriter_text(rewriter), operands, count);
        draft_splice(draft, group_contents(after_colon), rewriter_keep(rewriter));
    }
    add_holes(rewriter_text(rewriter), count);
    draft_splice_operands(draft, list, rewriter_keep(rewriter), operands, count);
}
