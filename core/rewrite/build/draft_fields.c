/* Writes a draft's fields in whichever spelling its model has them. */
#include "core/attr/constant.h"
#include "core/attr/sharding.h"
#include "core/rewrite/build/draft.h"
#include "core/rewrite/build/spell.h"
#include "core/text/alias.h"
#include "core/text/lexer.h"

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

void draft_set_text(Draft *draft, Field field, Span text)
{
    draft_splice(draft, site_of(draft, field), text);
}

void draft_set_or_add(Draft *draft, Field field, const char *key, Span text)
{
    const Span site = site_of(draft, field);
    if (site.length) {
        draft_splice(draft, site, text);
        return;
    }
    Rewriter *rewriter = draft->rewriter;
    Span token;
    for (Span rest = op_text_after_name(draft->model); next_token(&rest, &token);) {
        const Span dictionary = token_as_dictionary(op_scope(draft->model), token);
        if (!dictionary.length)
            continue;
        const bool is_empty = !span_trim(group_contents(dictionary)).length;
        draft_splice(
            draft, (Span){span_end(dictionary) - 1, 0},
            rewriter_printf(rewriter, "%s%s = %.*s", is_empty ? "" : ", ", key, SPAN_ARG(text)));
        return;
    }
    draft_splice(draft, (Span){draft->model->text + draft->model->colon, 0},
                 rewriter_printf(rewriter, "{%s = %.*s} ", key, SPAN_ARG(text)));
}

static void splice_ints(Draft *draft, Span site, const Ints *ints)
{
    draft_splice(draft, site,
                 spell_ints(draft->rewriter, op_scope(draft->model), resolved(draft, site), ints));
}

void draft_set_ints(Draft *draft, Field field, const Ints *ints)
{
    const int operand = op_field_operand(draft->model, field);
    if (operand < 0)
        splice_ints(draft, site_of(draft, field), ints);
    else
        draft->operands[operand] = make_int_constant(
            draft->rewriter, draft->before, op_operand(draft->model, (size_t)operand)->op, ints);
}

void draft_set_int(Draft *draft, Field field, int64_t value)
{
    draft_set_ints(draft, field, &(Ints){1, {value}});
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

/* MHLO's plain dictionary of 2020, in which every key is present. */
static void set_conv_keys(Draft *draft, Span dictionary, const ConvDims *dims)
{
    for (const ConvKey *key = conv_keys; key < conv_keys + CONV_KEY_COUNT; key++) {
        const Ints *roles = &dims->roles[key->side];
        Ints axes = {.count = key->role ? 1 : roles->count - 2};
        for (int i = 0; i < axes.count; i++)
            axes.at[i] = ints_find(roles, key->role + i);
        Span site;
        if (entry_find(dictionary, key->name, &site))
            splice_ints(draft, site, &axes);
    }
}

void draft_set_conv_dims(Draft *draft, const ConvDims *dims)
{
    const Span site = site_of(draft, FIELD_CONV_DIMENSIONS);
    const Span old = resolved(draft, site);
    if (old.data[0] == '{' && old.data == site.data) {
        set_conv_keys(draft, old, dims);
        return;
    }
    Span text = spell_conv_dims(draft->rewriter, dims);
    if (old.data[0] != '[')
        text = rewriter_printf(draft->rewriter, "#%.*s.conv<%.*s>",
                               SPAN_ARG(op_prefix(draft->model)), SPAN_ARG(text));
    draft_splice(draft, site, text);
}

/* MHLO's dictionary of dense tensors, of 2021. */
static Span spell_dot_dictionary(Rewriter *rewriter, const DotDims *dims)
{
    Buffer *text = rewriter_text(rewriter);
    for (int i = 0; i < 4; i++) {
        const Ints *axes = i % 2 ? &dims->contracting[i / 2] : &dims->batching[i / 2];
        buffer_printf(text, "%s%s_%s_dimensions = dense<%s", i ? ", " : "{", i / 2 ? "rhs" : "lhs",
                      i % 2 ? "contracting" : "batching", axes->count ? "[" : "");
        ints_print(text, axes);
        buffer_printf(text, "%s> : tensor<%dxi64>", axes->count ? "]" : "", axes->count);
    }
    buffer_add_char(text, '}');
    return rewriter_keep(rewriter);
}

void draft_set_dot_dims(Draft *draft, const DotDims *dims)
{
    Rewriter *rewriter = draft->rewriter;
    const Span site = site_of(draft, FIELD_DOT_DIMENSIONS);
    const char first = resolved(draft, site).data[0];
    draft_splice(draft, site,
                 first == '{'   ? spell_dot_dictionary(rewriter, dims)
                 : first == '#' ? spell_dot_attribute(rewriter, draft->model, dims)
                                : spell_dot_keywords(rewriter, dims));
}

void draft_set_indexing_maps(Draft *draft, const Span *maps)
{
    const Span site = site_of(draft, FIELD_INDEXING_MAPS);
    const Span list = resolved(draft, site);
    Buffer *text = rewriter_text(draft->rewriter);
    const char *from = list.data;
    Span item;
    for (Span rest = group_contents(list); next_item(&rest, &item); maps++) {
        if (!maps->length)
            continue;
        buffer_add(text, span_between(from, item.data));
        buffer_add(text, *maps);
        from = span_end(item);
    }
    buffer_add(text, span_between(from, span_end(list)));
    draft_splice(draft, site, rewriter_keep(draft->rewriter));
}

void draft_move_shardings(Draft *draft, const Perm *const *perms)
{
    const Op *model = draft->model;
    const Span text = op_text_after_name(model);
    if (!memchr(text.data, '{', text.length) && !memchr(text.data, '#', text.length))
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
