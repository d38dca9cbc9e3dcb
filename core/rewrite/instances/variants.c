/* Other permutations in an example. A transpose of an argument keeps its result's type, and one
 * that is returned keeps its operand's, so the ops between them stay valid. */
#include "core/ir/address.h"
#include "core/ops/build/make.h"
#include "core/ops/open.h"
#include "core/rewrite/instances/families.h"
#include "core/rewrite/instances/instances.h"
#include "core/rewrite/instances/stage.h"
#include "core/rewrite/workspace.h"
#include "core/text/type_reader.h"

enum { MOST_VARIANTS = 600 };

static bool reads_own_argument(const Op *transpose)
{
    const Value *operand = op_operand(transpose, 0);
    return !operand->op && value_use_count(operand) == 1;
}

static bool can_vary(const Op *op)
{
    Perm perm;
    return op->result_count == 1 && exact_transpose_of(op->results, &perm) &&
           (reads_own_argument(op) || op_is_return(value_only_user(op->results)));
}

static bool vary(Rewriter *rewriter, Arena *inputs, Op *transpose, Chooser *chooser)
{
    const Scope *scope = op_scope(transpose);
    Value *operand = op_operand(transpose, 0);
    Ints vacant = axes_below(operand->type->rank), axes;
    sketch_pick(&(Sketcher){.chooser = chooser}, CHOICE_PERMUTATION, vacant.count, &vacant, &axes);
    Perm perm;
    perm_from_ints(&axes, &perm);
    const Perm inverse = perm_inverse(&perm);
    if (!transposing_op(scope->module->registry, transpose->def->dialect, NULL, &perm))
        return false;
    if (reads_own_argument(transpose))
        operand = stage_input(inputs, operand->name,
                              type_permuted(scope, transpose->results[0].type, &inverse));
    Draft draft = draft_transpose(&(Site){rewriter, transpose, transpose}, operand, &perm,
                                  type_permuted(scope, operand->type, &perm), SPAN(""));
    draft_replace(&draft);
    return true;
}

static void print_body(Buffer *out, const Block *body)
{
    const Op *end = block_last(body);
    Values results = {0};
    for (size_t i = 0; i < end->operand_count; i++)
        VEC_PUSH(results, op_operand(end, i));
    print_as_function(out, block_first(body), &results);
    VEC_FREE(results);
}

/* Returns whether to go on. */
static bool visit_variant(Block *body, Chooser *chooser, const InstanceVisitor *visitor)
{
    Module *module = body->region->scope->module;
    Rewriter *rewriter = &workspace_of(module)->rewriter;
    Arena inputs = {0};
    Buffer text = {0};
    bool written = true;
    rewriter_begin(rewriter, module);
    for (Op *op = block_first(body), *next; op; op = next) {
        next = op_next(op);
        written &= !can_vary(op) || vary(rewriter, &inputs, op, chooser);
    }
    Change change;
    if (rewriter_commit(rewriter, NULL, &change, NULL)) {
        if (written && change.count)
            print_body(&text, body);
        change_discard(module, &change);
    }
    const bool goes_on = !text.length || visitor->visit(visitor->context, buffer_span(&text));
    arena_free(&inputs);
    buffer_free(&text);
    return goes_on;
}

void instances_of_example(Context *context, Span example, const InstanceVisitor *visitor)
{
    if (!example.length || !visitor->visit(visitor->context, example))
        return;
    Buffer messages = {0};
    Module *module = module_open_text(context->ops, "example", example, &messages);
    const Op *root = module ? address_find(module, SPAN("%r"), NULL, &messages) : NULL;
    Chooser chooser = {.enumerates = CHOICE_PERMUTATION};
    for (int i = 0; root && module->function_count == 1 && i < MOST_VARIANTS; i++)
        if (!visit_variant(root->block, &chooser, visitor) || !chooser_advance(&chooser))
            break;
    VEC_FREE(chooser.digits);
    buffer_free(&messages);
    if (module)
        module_free(module);
}
