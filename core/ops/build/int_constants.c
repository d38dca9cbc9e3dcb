/* The constants that hold the fields of ops which take them as operands. */
#include "core/ops/build/spell.h"
#include "core/ops/registry.h"
#include "core/text/type_reader.h"

/* `!tosa.shape<2>`, in the op's dialect. */
static const Type *shape_type(const Draft *draft, int rank)
{
    return type_read(op_scope(draft->before),
                     rewriter_printf(draft->rewriter, "!%.*s.shape<%d>",
                                     SPAN_ARG(op_prefix(draft->model)), rank));
}

/* Sets the value, spelled as `like` is. */
static void set_ints(Draft *draft, Span like, const Ints *ints)
{
    const Scope *scope = op_scope(draft->before);
    const Literal literal = literal_read(scope, spell_ints(draft->rewriter, scope, like, ints));
    draft_set_literal(draft, literal.text, literal.type);
    if (op_is_data_constant(draft->model))
        draft->results[0] = literal.type;
    else if (type_element_count(constant_literal(draft->model).type) != ints->count)
        draft->results[0] = shape_type(draft, ints->count);
}

Value *make_int_constant(Rewriter *rewriter, Op *before, const Op *model, const Ints *ints)
{
    Draft draft = draft_of(rewriter, model, before);
    if (op_kind(model) == OP_LIST) {
        Value **items = ARENA_NEW(&rewriter->scratch, Value *, ints->count);
        for (int i = 0; i < ints->count; i++)
            items[i] = make_int_constant(rewriter, before, op_operand(model, 0)->op,
                                         &(Ints){1, {ints->at[i]}});
        draft_set_operands(&draft, items, (size_t)ints->count);
        return &draft_insert(&draft)->results[0];
    }
    const Type *literal = constant_literal(model).type;
    const Span type = literal->spelling;
    if (literal->kind == TYPE_SCALAR)
        draft_set_ints(&draft, FIELD_VALUE, ints);
    else
        set_ints(&draft, rewriter_printf(rewriter, "dense<0> : %.*s", SPAN_ARG(type)), ints);
    return &draft_insert(&draft)->results[0];
}

static Draft draft_of_fixed_type(const Draft *user, const OpDef *def, Value *const *operands,
                                 size_t count)
{
    const Type *type = type_read(op_scope(user->before), op_def_source(def, FIELD_TYPE)->fixed);
    return draft_new(user->rewriter, user->before, def, NULL, operands, count, type);
}

/* In a dialect whose integers and lists of them are values of their own types. */
static Value *make_listed(const Draft *user, Field field, const Ints *ints)
{
    Value **items = ARENA_NEW(&user->rewriter->scratch, Value *, ints->count);
    for (int i = 0; i < ints->count; i++) {
        Draft item = draft_of_fixed_type(user, op_sibling(user->model, OP_CONST_SHAPE), NULL, 0);
        draft_set_int(&item, FIELD_VALUE, ints->at[i]);
        items[i] = &draft_insert(&item)->results[0];
    }
    const FieldContent content = field_infos[field].content;
    if (content == HOLDS_AXIS || content == HOLDS_NUMBER)
        return items[0];
    Draft list =
        draft_of_fixed_type(user, op_sibling(user->model, OP_LIST), items, (size_t)ints->count);
    return &draft_insert(&list)->results[0];
}

static bool has_fixed_type(const OpDef *def)
{
    const FieldSource *source = def ? op_def_source(def, FIELD_TYPE) : NULL;
    return source && source->fixed.data;
}

Value *make_new_ints(const Draft *user, Field field, const Ints *ints)
{
    if (has_fixed_type(op_sibling(user->model, OP_LIST)) &&
        has_fixed_type(op_sibling(user->model, OP_CONST_SHAPE)))
        return make_listed(user, field, ints);
    Rewriter *rewriter = user->rewriter;
    const Scope *scope = op_scope(user->before);
    const OpDef *shape =
        field == FIELD_PERMUTATION ? NULL : op_sibling(user->model, OP_CONST_SHAPE);
    const OpDef *def = shape ? shape : op_sibling(user->model, OP_CONSTANT);
    def = def ? def : op_registry_find(scope->module->registry, SPAN("arith.constant"));
    const char *example = user->model->def->list;
    const Span like =
        span_of(shape                                      ? "dense<0> : tensor<1xindex>"
                : example && !strncmp(example, "dense", 5) ? example
                                                           : "dense<0> : tensor<1xi64>");
    const Span value = spell_ints(rewriter, scope, like, ints);
    const Type *type = shape ? shape_type(user, ints->count) : literal_read(scope, value).type;
    Draft draft = draft_new(rewriter, user->before, def, user->style, NULL, 0, type);
    draft_set_text(&draft, FIELD_VALUE, value);
    return &draft_insert(&draft)->results[0];
}
