/* Writes a draft's fields in whichever spelling its model has them. */
#include "core/attr/constant.h"
#include "core/attr/sharding.h"
#include "core/ops/build/draft.h"
#include "core/ops/build/spell.h"
#include "core/ops/registry.h"
#include "core/text/alias.h"
#include "core/text/lexer.h"
#include "core/text/type_reader.h"

/* Empty if the model lacks the field. */
static Span site_of(const Draft *draft, Field field)
{
    Span site;
    return op_field_site(draft->model, field, &site) ? site : SPAN("");
}

static Span resolved(const Draft *draft, Span site)
{
    return alias_resolve(op_scope(draft->model), site);
}

static void fail(Draft *draft, Field field)
{
    draft->rewriter->failure =
        rewriter_printf(draft->rewriter, "%.*s has no place for its new %s",
                        SPAN_ARG(op_name(draft->model)), field_infos[field].title)
            .data;
}

static bool holds_region(const Op *model, Span braces)
{
    for (size_t i = 0; i < model->region_count; i++)
        if (span_holds(braces, (Span){model->text + op_region_slots(model)[i].at, 1}))
            return true;
    return false;
}

/* Into the op's first dictionary, or into a new one of the kind that its style has. */
static void add_entry(Draft *draft, Span key, Span text)
{
    Rewriter *rewriter = draft->rewriter;
    const Op *model = draft->model;
    Span token, previous = {0};
    for (Span rest = op_text_after_name(model); next_token(&rest, &token); previous = token) {
        const Span dictionary = token_as_dictionary(op_scope(model), token);
        if (!dictionary.length || span_is(previous, "=") || holds_region(model, dictionary))
            continue;
        const bool is_empty = !span_trim(group_contents(dictionary)).length;
        draft_splice(draft, (Span){span_end(dictionary) - 1, 0},
                     rewriter_printf(rewriter, "%s%.*s = %.*s", is_empty ? "" : ", ", SPAN_ARG(key),
                                     SPAN_ARG(text)));
        return;
    }
    const bool as_property =
        model->generic && !model->region_count && draft->style && op_has_properties(draft->style);
    const bool at_colon = model->colon && model->def->types != TYPES_INS_OUTS;
    draft_splice(draft, (Span){at_colon ? model->text + model->colon : span_end(op_name(model)), 0},
                 rewriter_printf(rewriter, "%s%s{%.*s = %.*s}%s%s", at_colon ? "" : " ",
                                 as_property ? "<" : "", SPAN_ARG(key), SPAN_ARG(text),
                                 as_property ? ">" : "", at_colon ? " " : ""));
}

void draft_set_text(Draft *draft, Field field, Span text)
{
    const FieldSource *source = op_def_source(draft->model->def, field);
    Span site;
    if (op_field_site(draft->model, field, &site)) {
        draft_splice(draft, site, text);
    } else if (source && source->keys) {
        add_entry(draft, first_key(source->keys), text);
        draft_settle(draft);
    } else {
        fail(draft, field);
    }
}

static void splice_ints(Draft *draft, Span site, const Ints *ints)
{
    draft_splice(draft, site,
                 spell_ints(draft->rewriter, op_scope(draft->model), resolved(draft, site), ints));
}

/* The TOSA releases that give a transpose its permutation as an operand have attributes for shapes,
 * and the later ones the reverse. Elsewhere an attribute is used if there is one. */
static bool wants_operand(const Draft *draft, const FieldSource *source)
{
    const Op *style = draft->style;
    if (source->operand < 0 || !source->keys)
        return source->operand >= 0;
    if (style && style->def == draft->model->def)
        return op_field_operand(style, source->field) >= 0;
    const bool is_early = op_is_transpose(style) && op_field_operand(style, FIELD_PERMUTATION) >= 0;
    return !is_early && source->field != FIELD_PERMUTATION &&
           op_sibling(draft->model, OP_CONST_SHAPE);
}

static Value *make_none(const Draft *user, const OpDef *def)
{
    const Type *type = type_read(op_scope(user->before), SPAN("none"));
    Draft draft = draft_new(user->rewriter, user->before, def, NULL, NULL, 0, type);
    if (op_def_source(def, FIELD_VALUE))
        draft_set_text(&draft, FIELD_VALUE, SPAN("unit"));
    return &draft_insert(&draft)->results[0];
}

static void add_operand(Draft *draft, const FieldSource *source, const Ints *ints)
{
    const Op *style = draft->style;
    const int held =
        style && style->def == draft->model->def ? op_field_operand(style, source->field) : -1;
    const Op *like = held < 0 ? NULL : op_operand(style, (size_t)held)->op;
    Value *constant = op_is_literal(like)
                          ? make_int_constant(draft->rewriter, draft->before, like, ints)
                          : make_new_ints(draft, source->field, ints);
    const size_t old_count = draft->model->operand_count, index = (size_t)source->operand;
    const size_t count = index < old_count ? old_count : index + 1;
    Value **operands = ARENA_NEW(&draft->rewriter->scratch, Value *, count);
    /* The operands between are left out, or else are fields that are still to be set. */
    const OpDef *none = index > old_count ? op_sibling(draft->model, OP_NONE) : NULL;
    Value *between = none ? make_none(draft, none) : constant;
    for (size_t i = 0; i < count; i++)
        operands[i] = i == index ? constant : i < old_count ? draft->operands[i] : between;
    draft_set_operands(draft, operands, count);
    draft_settle(draft);
}

/* An attribute whose form a new one of this field takes. */
static Span example_of(const Draft *draft, Field field)
{
    const OpDef *def = draft->model->def;
    const FieldContent content = field_infos[field].content;
    const bool is_list = content == HOLDS_AXES || content == HOLDS_NUMBERS;
    const Op *style = draft->style;
    Span site;
    if (style && style->def == def && op_attribute(style, op_def_source(def, field)->keys, &site))
        return resolved(draft, site);
    if (field == FIELD_KEEP_DIMENSIONS || field == FIELD_LHS_TRANSPOSED ||
        field == FIELD_RHS_TRANSPOSED || field == FIELD_COUNTS_PADDING) {
        const Span fixed = op_def_source(def, field)->fixed;
        if (!fixed.data || !is_digit(fixed.data[0]))
            return SPAN("true");
    }
    if (field == FIELD_WINDOW_REVERSAL)
        return SPAN("array<i1: false>");
    /* linalg's named ops take no `array<i64>`, nor does the padding of StableHLO's windows. */
    if (field == FIELD_PADDING && op_def_source(def, FIELD_BASE_DILATIONS))
        return SPAN("dense<0> : tensor<1x2xi64>");
    if (is_list && op_def_source(def, FIELD_FORMULA))
        return SPAN("dense<0> : tensor<1xi64>");
    const char *example = is_list ? def->list : def->integer;
    return example ? span_of(example) : is_list ? list_example(draft->model) : SPAN("0 : i64");
}

/* Dimension numbers leave out an empty list. It goes after the index map, and is spelt like it. */
static void add_dimension_numbers(Draft *draft, const FieldSource *source, Span map,
                                  const Ints *ints)
{
    if (!ints->count)
        return;
    const Span list = spell_ints(draft->rewriter, op_scope(draft->model), map, ints);
    draft_splice(draft, (Span){span_end(map), 0},
                 rewriter_printf(draft->rewriter, ", %s = %.*s", source->keywords, SPAN_ARG(list)));
}

void draft_set_ints(Draft *draft, Field field, const Ints *ints)
{
    const Op *model = draft->model;
    const FieldSource *source = op_def_source(model->def, field);
    const int operand = op_field_operand(model, field);
    Span site;
    Ints present;
    if (operand >= 0 && op_ints(model, field, &present) && present.count)
        draft->operands[operand] = make_int_constant(draft->rewriter, draft->before,
                                                     op_operand(model, (size_t)operand)->op, ints);
    else if (operand >= 0 ||
             (source && !op_field_site(model, field, &site) && wants_operand(draft, source)))
        add_operand(draft, source, ints);
    else if (op_field_site(model, field, &site) && site.length)
        splice_ints(draft, site, ints);
    else if (source && op_omits_empty_list(model, field) &&
             op_field_site(model, FIELD_INDEX_MAP, &site) && span_holds(op_body(model), site))
        add_dimension_numbers(draft, source, site, ints);
    else if (source && source->keys && !op_field_site(model, field, &site))
        draft_set_text(
            draft, field,
            spell_ints(draft->rewriter, op_scope(model), example_of(draft, field), ints));
    else if (!op_ints(model, field, &present) || !ints_equal(&present, ints))
        fail(draft, field);
}

void draft_set_int(Draft *draft, Field field, int64_t value)
{
    draft_set_ints(draft, field, &(Ints){1, {value}});
}

void draft_set_permutation(Draft *draft, const Perm *perm)
{
    const OpDef *def = draft->model->def;
    const FieldSource *source = op_def_source(def, FIELD_PERMUTATION);
    Ints axes;
    if (!transpose_expresses(def, perm)) {
        fail(draft, FIELD_PERMUTATION);
    } else if (!source) {
        permutation_as_swap(perm, axes.at);
        for (Field field = FIELD_SWAP; field <= FIELD_SWAP_WITH; field++)
            if (!field_is_fixed(op_def_source(def, field)))
                draft_set_int(draft, field, axes.at[field - FIELD_SWAP]);
    } else if (!field_is_fixed(source)) {
        perm_to_ints(perm, &axes);
        draft_set_ints(draft, FIELD_PERMUTATION, &axes);
    }
}

void draft_set_slice_ranges(Draft *draft, const Ints *start, const Ints *limit, const Ints *strides)
{
    Buffer *text = rewriter_text(draft->rewriter);
    buffer_add_char(text, '[');
    for (int i = 0; i < start->count; i++) {
        buffer_printf(text, "%s%lld:%lld", i ? ", " : "", (long long)start->at[i],
                      (long long)limit->at[i]);
        if (strides->at[i] != 1)
            buffer_printf(text, ":%lld", (long long)strides->at[i]);
    }
    buffer_add_char(text, ']');
    draft_set_text(draft, FIELD_START, rewriter_keep(draft->rewriter));
}

void draft_set_literal(Draft *draft, Span literal, const Type *type)
{
    const Op *model = draft->model;
    const Span site = site_of(draft, FIELD_VALUE);
    /* In the custom form the attribute's type is the op's, which follows the result. */
    if (model->colon && span_holds(site, (Span){model->text + model->colon, 1})) {
        draft_splice(draft, constant_literal(model).text, literal);
        return;
    }
    draft_splice(draft, site, literal);
    draft_splice(draft, (Span){span_end(site), 0},
                 rewriter_printf(draft->rewriter, " : %.*s", SPAN_ARG(type->spelling)));
}

void draft_move_shardings(Draft *draft, const Perm *const *perms)
{
    const Op *model = draft->model;
    const Span text = op_text_after_name(model);
    if (!model->block ||
        (!memchr(text.data, '{', text.length) && !memchr(text.data, '#', text.length)))
        return;
    Rewriter *rewriter = draft->rewriter;
    Span site;
    for (Span keys = SPAN(SHARDING_KEYS), key; span_split(&keys, '|', &key);) {
        if (!op_attribute(model, arena_span(&rewriter->scratch, key).data, &site))
            continue;
        Perm *orders = ARENA_NEW(&rewriter->scratch, Perm, model->result_count);
        for (size_t i = 0; i < model->result_count; i++)
            orders[i] = perms[i] ? *perms[i] : perm_identity(model->results[i].type->rank);
        if (!sharding_print_permuted(rewriter_text(rewriter), resolved(draft, site), orders,
                                     model->result_count))
            rewriter->failure = "the op's sharding cannot be permuted";
        draft_splice(draft, site, rewriter_keep(rewriter));
    }
}
