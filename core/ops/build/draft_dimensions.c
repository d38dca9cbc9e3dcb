/* Writes the fields that give axes their roles, in whichever spelling the model has them. */
#include "core/ops/build/spell.h"
#include "core/text/alias.h"
#include "core/text/lexer.h"

/* The field's text, or `absent`. */
static Span text_of(const Draft *draft, Field field, Span absent)
{
    Span text;
    return op_field(draft->model, field, &text) ? text : absent;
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
            draft_splice(draft, site,
                         spell_ints(draft->rewriter, op_scope(draft->model),
                                    alias_resolve(op_scope(draft->model), site), &axes));
    }
}

void draft_set_conv_dims(Draft *draft, const ConvDims *dims)
{
    const Span old = text_of(draft, FIELD_CONV_DIMENSIONS, SPAN("#"));
    if (old.data[0] == '{' && span_holds(op_body(draft->model), old)) {
        set_conv_keys(draft, old, dims);
        return;
    }
    Span text = spell_conv_dims(draft->rewriter, dims);
    if (old.data[0] != '[')
        text = rewriter_printf(draft->rewriter, "#%.*s.conv<%.*s>",
                               SPAN_ARG(op_prefix(draft->model)), SPAN_ARG(text));
    draft_set_text(draft, FIELD_CONV_DIMENSIONS, text);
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
    if (op_describes(draft->model, FIELD_LHS_CONTRACTING)) {
        for (int side = 0; side < 2; side++) {
            draft_set_ints(draft, FIELD_LHS_BATCHING + side, &dims->batching[side]);
            draft_set_ints(draft, FIELD_LHS_CONTRACTING + side, &dims->contracting[side]);
        }
        return;
    }
    const char first = text_of(draft, FIELD_DOT_DIMENSIONS, SPAN("#")).data[0];
    draft_set_text(draft, FIELD_DOT_DIMENSIONS,
                   first == '{'   ? spell_dot_dictionary(rewriter, dims)
                   : first == '#' ? spell_dot_attribute(rewriter, draft->model, dims)
                                  : spell_dot_keywords(rewriter, dims));
}

void draft_set_indexing_maps(Draft *draft, const Span *maps)
{
    const Span list = text_of(draft, FIELD_INDEXING_MAPS, SPAN("[]"));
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
    draft_set_text(draft, FIELD_INDEXING_MAPS, rewriter_keep(draft->rewriter));
}

void draft_add_indexing_maps(Draft *draft, int loops, const Ints *maps)
{
    Rewriter *rewriter = draft->rewriter;
    const Span left = spell_map(rewriter, loops, &maps[0]),
               right = spell_map(rewriter, loops, &maps[1]),
               result = spell_map(rewriter, loops, &maps[2]);
    const Span list = rewriter_printf(rewriter, "[%.*s, %.*s, %.*s]", SPAN_ARG(left),
                                      SPAN_ARG(right), SPAN_ARG(result));
    if (draft->model->generic) {
        draft_set_text(draft, FIELD_INDEXING_MAPS, list);
        return;
    }
    draft_splice(draft, (Span){span_end(op_name(draft->model)), 0},
                 rewriter_printf(rewriter, " indexing_maps = %.*s", SPAN_ARG(list)));
    draft_settle(draft);
}
