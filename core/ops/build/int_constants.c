/* The constants that hold the fields of ops which take them as operands. */
#include "core/ops/build/spell.h"
#include "core/ops/registry.h"
#include "core/text/type_reader.h"

/* Sets the value, spelled as `like` is. */
static void set_ints(Draft *draft, Span like, const Ints *ints)
{
    const Scope *scope = op_scope(draft->before);
    const Literal literal = literal_read(scope, spell_ints(draft->rewriter, scope, like, ints));
    draft_set_literal(draft, literal.text, literal.type);
    if (op_is_data_constant(draft->model))
        draft->results[0] = literal.type;
}

Value *make_int_constant(Rewriter *rewriter, Op *before, const Op *model, const Ints *ints)
{
    const Span type = constant_literal(model).type->spelling;
    Draft draft = draft_of(rewriter, model, before);
    set_ints(&draft, rewriter_printf(rewriter, "dense<0> : %.*s", SPAN_ARG(type)), ints);
    return &draft_insert(&draft)->results[0];
}

Value *make_new_ints(const Draft *user, Field field, const Ints *ints)
{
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
    const Type *type =
        shape ? type_read(scope, rewriter_printf(rewriter, "!%.*s.shape<%d>",
                                                 SPAN_ARG(op_prefix(user->model)), ints->count))
              : literal_read(scope, value).type;
    Draft draft = draft_new(rewriter, user->before, def, user->style, NULL, 0, type);
    draft_set_text(&draft, FIELD_VALUE, value);
    return &draft_insert(&draft)->results[0];
}
