#include "core/ops/build/spell.h"

#include "core/attr/constant.h"
#include "core/ops/registry.h"
#include "core/text/alias.h"
#include "core/text/lexer.h"
#include "core/text/type_reader.h"

Span op_prefix(const Op *op)
{
    const Span name = op_name(op);
    const char *dot = span_find(name, ".");
    return dot ? span_between(name.data, dot) : SPAN("arith");
}

Span spell_op_name(Rewriter *rewriter, const OpDef *def, const Op *style)
{
    const Span name = span_of(def->name);
    const char *dot = strchr(def->name, '.');
    if (!style || !style->def ||
        strncmp(style->def->name, def->name, (size_t)(dot - def->name) + 1) != 0)
        return name;
    return rewriter_printf(rewriter, "%.*s%s", SPAN_ARG(op_prefix(style)), dot);
}

Span first_key(const char *keys)
{
    return (Span){keys, strcspn(keys, "|")};
}

Span spell_attributes(Rewriter *rewriter, const Op *op, const char *except)
{
    Buffer *text = rewriter_text(rewriter);
    Span token;
    Span previous = {0};
    for (Span rest = op_text_after_name(op); next_token(&rest, &token); previous = token) {
        const Span dictionary = token_as_dictionary(op_scope(op), token);
        if (!dictionary.length || span_is(previous, "="))
            continue;
        Span entry;
        for (Span entries = group_contents(dictionary); next_item(&entries, &entry);) {
            Span after_key = entry;
            Span key;
            if (!next_token(&after_key, &key) || span_is_any(unquoted(key), except))
                continue;
            buffer_add_text(text, text->length ? ", " : "");
            buffer_add(text, entry);
        }
    }
    return rewriter_keep(rewriter);
}

typedef enum ListForm { LIST_OF_NUMBERS, LIST_OF_BOOLEANS, LIST_OF_PAIRS } ListForm;

/* `suffix` is what follows each number: " : i32". */
static void print_items(Buffer *out, const Ints *ints, ListForm form, Span suffix)
{
    for (int i = 0; i < ints->count; i++) {
        if (i)
            buffer_add(out, SPAN(", "));
        if (form == LIST_OF_PAIRS && i % 2 == 0)
            buffer_add_char(out, '[');
        if (form == LIST_OF_BOOLEANS)
            buffer_add_text(out, ints->at[i] ? "true" : "false");
        else
            buffer_add_int(out, ints->at[i]);
        buffer_add(out, suffix);
        if (form == LIST_OF_PAIRS && i % 2 == 1)
            buffer_add_char(out, ']');
    }
}

static void print_list(Buffer *out, const Ints *ints, ListForm form)
{
    buffer_add_char(out, '[');
    print_items(out, ints, form, SPAN(""));
    buffer_add_char(out, ']');
}

/* Returns its type. */
static const Type *print_dense(Buffer *out, const Scope *scope, const Type *like, const Ints *ints)
{
    const bool in_pairs = like->rank == 2;
    buffer_add_text(out, "dense<");
    if (like->rank == 0 && ints->count == 1) {
        buffer_printf(out, "%lld>", (long long)ints->at[0]);
        return like;
    }
    if (ints->count)
        print_list(out, ints, in_pairs ? LIST_OF_PAIRS : LIST_OF_NUMBERS);
    buffer_add_char(out, '>');
    return type_with_shape(scope, like, &(Ints){1 + in_pairs, {ints->count >> in_pairs, 2}}, 0);
}

Span spell_ints(Rewriter *rewriter, const Scope *scope, Span like, const Ints *ints)
{
    if (span_find(like, "->")) {
        const Span map = spell_map(rewriter, ints->count, ints);
        return span_starts_with(like, "(") ? group_contents(map) : map;
    }
    Buffer *text = rewriter_text(rewriter);
    const char *const end = span_end(like);
    if (like.data[0] == '[') {
        Span items = group_contents(like), first = SPAN("0");
        next_item(&items, &first);
        const bool in_pairs = first.data[0] == '[';
        buffer_add_char(text, '[');
        print_items(
            text, ints,
            in_pairs                     ? LIST_OF_PAIRS
            : starts_word(first.data[0]) ? LIST_OF_BOOLEANS
                                         : LIST_OF_NUMBERS,
            in_pairs ? SPAN("")
                     : span_between(skip_word(first.data + 1, span_end(first)), span_end(first)));
        buffer_add_char(text, ']');
    } else if (span_is_any(like, "true|false")) {
        print_items(text, ints, LIST_OF_BOOLEANS, SPAN(""));
    } else if (span_starts_with(like, "array")) {
        const char *element = skip_trivia(span_find(like, "<") + 1, end);
        const Span head = span_between(like.data, skip_word(element, end));
        buffer_add(text, head);
        buffer_add_text(text, ints->count ? ": " : "");
        print_items(text, ints, span_ends_with(head, "i1") ? LIST_OF_BOOLEANS : LIST_OF_NUMBERS,
                    SPAN(""));
        buffer_add_char(text, '>');
    } else if (starts_word(like.data[0])) {
        const Type *type = print_dense(text, scope, literal_read(scope, like).type, ints);
        buffer_printf(text, " : %.*s", SPAN_ARG(type->spelling));
    } else if (ints->count != 1) {
        print_list(text, ints, LIST_OF_NUMBERS);
    } else {
        buffer_add_int(text, ints->at[0]);
        buffer_add(text, span_between(skip_word(like.data + 1, end), end));
    }
    return rewriter_keep(rewriter);
}

Span list_example(const Op *op)
{
    return span_is(op_prefix(op), "mhlo") ? SPAN("dense<0> : tensor<1xi64>") : SPAN("array<i64>");
}

/* Its custom form has no syntax of its own for fields, and keeps them in its dictionary. */
static bool keeps_fields_in_dictionary(const Op *op)
{
    const OpDef *transpose = op_sibling(op, OP_TRANSPOSE);
    return op->generic || (transpose && !transpose->sources[0].reader);
}

Span spell_axes_as(Rewriter *rewriter, const Op *style, const Ints *axes)
{
    const Field field = op_is_transpose(style) ? FIELD_PERMUTATION : FIELD_DIMENSIONS;
    Span like;
    if (!keeps_fields_in_dictionary(style) || !op_field_site(style, field, &like))
        like = list_example(style);
    return spell_ints(rewriter, op_scope(style), alias_resolve(op_scope(style), like), axes);
}

Span spell_list(Rewriter *rewriter, const Ints *ints)
{
    print_list(rewriter_text(rewriter), ints, LIST_OF_NUMBERS);
    return rewriter_keep(rewriter);
}

Span spell_conv_dims(Rewriter *rewriter, const ConvDims *dims)
{
    static const char *const joints[CONV_SIDES] = {"", "x", "->"};
    Buffer *text = rewriter_text(rewriter);
    for (int side = 0; side < CONV_SIDES; side++) {
        buffer_add_text(text, joints[side]);
        conv_roles_print(text, &dims->roles[side]);
    }
    return rewriter_keep(rewriter);
}

static void print_dot_pair(Buffer *out, const char *keyword, const Ints *pair)
{
    buffer_printf(out, "%s%s = ", out->length ? ", " : "", keyword);
    print_list(out, &pair[0], LIST_OF_NUMBERS);
    buffer_add_text(out, " x ");
    print_list(out, &pair[1], LIST_OF_NUMBERS);
}

Span spell_dot_keywords(Rewriter *rewriter, const DotDims *dims)
{
    Buffer *text = rewriter_text(rewriter);
    if (dims->batching[0].count)
        print_dot_pair(text, "batching_dims", dims->batching);
    print_dot_pair(text, "contracting_dims", dims->contracting);
    return rewriter_keep(rewriter);
}

Span spell_dot_attribute(Rewriter *rewriter, const Op *style, const DotDims *dims)
{
    Buffer *text = rewriter_text(rewriter);
    buffer_printf(text, "#%.*s.dot<", SPAN_ARG(op_prefix(style)));
    const size_t empty = text->length;
    for (int i = 0; i < 4; i++) {
        const Ints *axes = i / 2 ? &dims->contracting[i % 2] : &dims->batching[i % 2];
        if (!axes->count)
            continue;
        buffer_printf(text, "%s%s_%s_dimensions = ", text->length > empty ? ", " : "",
                      i % 2 ? "rhs" : "lhs", i / 2 ? "contracting" : "batching");
        print_list(text, axes, LIST_OF_NUMBERS);
    }
    buffer_add_char(text, '>');
    return rewriter_keep(rewriter);
}

Span spell_map_permuted(Rewriter *rewriter, const AffineMap *map, const Perm *order)
{
    Buffer *text = rewriter_text(rewriter);
    buffer_printf(text, "affine_map<%.*s -> (", SPAN_ARG(map->head));
    for (int i = 0; i < order->rank; i++)
        buffer_printf(text, "%s%.*s", i ? ", " : "", SPAN_ARG(map->result_texts[order->axis[i]]));
    buffer_add_text(text, ")>");
    return rewriter_keep(rewriter);
}

Span spell_map(Rewriter *rewriter, int loops, const Ints *results)
{
    Buffer *text = rewriter_text(rewriter);
    buffer_add_text(text, "affine_map<(");
    for (int i = 0; i < loops; i++)
        buffer_printf(text, "%sd%d", i ? ", " : "", i);
    buffer_add_text(text, ") -> (");
    for (int i = 0; i < results->count; i++) {
        buffer_add_text(text, i ? ", " : "");
        buffer_add_text(text, results->at[i] == MAP_ZERO ? "" : "d");
        buffer_add_int(text, results->at[i] == MAP_ZERO ? 0 : results->at[i]);
    }
    buffer_add_text(text, ")>");
    return rewriter_keep(rewriter);
}

bool op_has_properties(const Op *op)
{
    Span token;
    for (Span rest = op_text_after_name(op); op->generic && next_token(&rest, &token);)
        if (span_starts_with(token, "<{"))
            return true;
    return false;
}

static void print_dictionary(Buffer *out, Span first, Span second)
{
    if (first.length || second.length)
        buffer_printf(out, " {%.*s%s%.*s}", SPAN_ARG(first),
                      first.length && second.length ? ", " : "", SPAN_ARG(second));
}

static void print_types(Buffer *out, const Recipe *recipe, bool as_cast)
{
    buffer_add_text(out, as_cast ? " : " : " : (");
    for (size_t i = 0; i < COUNT_OF(recipe->operands) && recipe->operands[i]; i++)
        buffer_printf(out, "%s%.*s", i ? ", " : "", SPAN_ARG(recipe->operands[i]->type->spelling));
    buffer_printf(out, "%s%.*s", as_cast ? " to " : ") -> ", SPAN_ARG(recipe->result->spelling));
}

Draft draft_from_recipe(Rewriter *rewriter, Op *before, const Recipe *recipe)
{
    const Span prefix = op_prefix(recipe->style);
    /* MHLO has custom forms for few ops. */
    const bool generic = recipe->style->generic || span_is(prefix, "mhlo");
    const size_t count = (recipe->operands[0] != NULL) + (recipe->operands[1] != NULL);
    const char *operands = count == 2 ? "%, %" : count == 1 ? "%" : "";
    Span properties =
        generic || keeps_fields_in_dictionary(recipe->style) ? recipe->properties : SPAN("");

    Buffer *text = rewriter_text(rewriter);
    if (generic)
        buffer_printf(text, "\"%.*s.%s\"(%s)", SPAN_ARG(prefix), recipe->name, operands);
    else
        buffer_printf(text, "%.*s.%s%s%s%.*s", SPAN_ARG(prefix), recipe->name, count ? " " : "",
                      operands, SPAN_ARG(recipe->clause));
    if (properties.length && op_has_properties(recipe->style)) {
        buffer_printf(text, " <{%.*s}>", SPAN_ARG(properties));
        properties = SPAN("");
    }
    print_dictionary(text, properties, recipe->attributes);
    print_types(text, recipe, !generic && recipe->style->def->types == TYPES_CAST);
    buffer_add(text, op_location(before));
    return draft_from_text(rewriter, before, rewriter_keep(rewriter), recipe->operands, count);
}
