/* A transpose that moves only unit axes moves no element, so it is a reshape. */
#include "core/ops/registry.h"
#include "core/rewrite/rules/rules.h"
#include "core/rewrite/workspace.h"
#include "core/text/type_reader.h"

static int dynamic_axis_count(const Type *type)
{
    int count = 0;
    for (int i = 0; i < type->rank; i++)
        count += type->extents[i] == DYNAMIC_EXTENT;
    return count;
}

static Verdict match_to_reshape_eager(Match *match)
{
    const Op *root = match->root;
    REQUIRE(require_permutation(match, root, &match->perm));
    const Type *operand = op_operand_type(root, 0);
    const Type *result = root->results[0].type;
    if (!operand->ranked || !result->ranked)
        return DECLINE(match, "%s is unranked",
                       value_text(operand->ranked ? root->results : op_operand(root, 0)).text);
    REQUIRE(require_order_kept(match, operand, &match->perm));
    if (type_equal(operand, result) && (perm_is_identity(&match->perm) || op_has(root, ON_VECTORS)))
        return UNRELATED(match, "%s changes nothing, which is a case for the identity fold",
                         op_text(root).text);
    const OpDef *reshape = op_sibling(root, OP_RESHAPE);
    if (!reshape || reshape->traits & HAS_DESTINATION)
        return UNRELATED(match, "the dialect of %s has no reshape", op_text(root).text);
    const bool lists_extents = op_def_source(reshape, FIELD_NEW_SHAPE);
    if (lists_extents && dynamic_axis_count(operand) > 1)
        return DECLINE(match, "%s has %d dynamic axes, and %s infers only one",
                       value_text(op_operand(root, 0)).text, dynamic_axis_count(operand),
                       reshape->name);
    if (lists_extents && !(reshape->traits & HAS_PLAIN_AXES) && type_element_count(operand) == 0)
        return DECLINE(match, "to %s an extent of 0 means the operand's", reshape->name);
    if (!lists_extents && dynamic_axis_count(operand) + dynamic_axis_count(result))
        return DECLINE(match, "a shape is dynamic (%.*s), and a reshape needs static ones",
                       SPAN_ARG((dynamic_axis_count(result) ? result : operand)->spelling));
    if (!type_equal(operand->element, result->element) || operand->encoding.length ||
        result->encoding.length)
        return DECLINE(match, "a reshape cannot move the encoding or quantization of %s",
                       op_text(root).text);
    return VERDICT_MATCHED;
}

static Verdict match_to_reshape(Match *match)
{
    REQUIRE(match_to_reshape_eager(match));
    const Op *producer = op_operand(match->root, 0)->op;
    if (match_is_transpose(match, producer))
        return DECLINE(match, "its producer %s is a transpose, so composing comes first",
                       op_text(producer).text);
    FOR_EACH_USE (use, &match->root->results[0])
        if (match_is_transpose(match, use->user))
            return DECLINE(match, "its user %s is a transpose, so composing comes first",
                           op_text(use->user).text);
    return VERDICT_MATCHED;
}

static Value *make_const_shape(Rewriter *rewriter, Op *root, const Ints *shape)
{
    const Span list = spell_list(rewriter, shape);
    const Span type = rewriter_printf(rewriter, "!tosa.shape<%d>", shape->count);
    const Span values = rewriter_printf(rewriter, "values = dense<%.*s> : tensor<%dxindex>",
                                        SPAN_ARG(list), shape->count);
    Draft draft = draft_from_recipe(rewriter, root,
                                    &(Recipe){root, "const_shape", .properties = values,
                                              .result = type_read(op_scope(root), type)});
    return &draft_insert(&draft)->results[0];
}

/* LLVM 15 wrote arrays as plain lists. Only another op of the file can tell that it is so old. */
static Span tosa_list_spelling(Module *module)
{
    Span *known = &workspace_of(module)->tosa_list_spelling;
    const Span source = module->source;
    if (!known->length)
        *known = !span_find(source, "array<") &&
                         (span_find(source, "new_shape = [") || span_find(source, "stride = [") ||
                          span_find(source, "multiples = [") || span_find(source, "start = ["))
                     ? SPAN("[]")
                     : SPAN("array<i64>");
    return *known;
}

/* The releases that hold the permutation as an attribute take the shape as an operand. */
static void add_tosa_shape(Rewriter *rewriter, const Match *match, Recipe *recipe)
{
    Op *root = match->root;
    Ints shape = {.count = match->perm.rank};
    for (int i = 0; i < shape.count; i++)
        shape.at[i] = op_operand_type(root, 0)->extents[match->perm.axis[i]];
    if (op_field_operand(root, FIELD_PERMUTATION) < 0) {
        recipe->operands[1] = make_const_shape(rewriter, root, &shape);
        return;
    }
    const Span value =
        spell_ints(rewriter, op_scope(root), tosa_list_spelling(op_scope(root)->module), &shape);
    recipe->properties = rewriter_printf(rewriter, "new_shape = %.*s", SPAN_ARG(value));
}

static void rewrite_to_reshape(Rewriter *rewriter, const Match *match)
{
    Op *root = match->root;
    const OpDef *reshape = op_sibling(root, OP_RESHAPE);
    if (!(reshape->traits & (ON_TENSORS | ON_VECTORS)) || reshape->is_declared) {
        Draft draft = draft_reshape(&(Site){rewriter, root, root}, op_operand(root, 0),
                                    root->results[0].type);
        draft_replace(&draft);
        return;
    }
    Recipe recipe = {root,
                     strchr(reshape->name, '.') + 1,
                     {op_operand(root, 0)},
                     .attributes = spell_attributes(rewriter, root, "perms|permutation|transp"),
                     .result = root->results[0].type};
    if (op_def_source(reshape, FIELD_NEW_SHAPE))
        add_tosa_shape(rewriter, match, &recipe);
    Draft draft = draft_from_recipe(rewriter, root, &recipe);
    draft_replace(&draft);
}

const Rule to_reshape_rule = {
    "T(x, p) -> reshape(x), when the non-unit axes keep their order",
    "its producer or a user is a transpose; a type is unranked; there are more dynamic axes than "
    "the dialect's reshape takes",
    match_to_reshape, rewrite_to_reshape, .depth = 1};

const Rule to_reshape_eager_rule = {
    "T(x, p) -> reshape(x), even next to another transpose",
    "non-unit axes change order; a type is unranked; there are more dynamic axes than the "
    "dialect's reshape takes",
    match_to_reshape_eager, rewrite_to_reshape, .depth = 0};

/* What is left where transposes became reshapes and then met. */
static Verdict match_merge_reshapes(Match *match)
{
    const Op *root = match->root;
    const Value *operand = op_operand(root, 0);
    const Type *result = root->results[0].type;
    if (op_describes(root, FIELD_REASSOCIATION))
        return UNRELATED(match, "%s groups its axes", op_text(root).text);
    const bool is_idle = type_equal(operand->type, result);
    match->other = !is_idle && match_is_through(match, operand->op) ? operand->op : NULL;
    if (!is_idle && !match->other)
        return UNRELATED(match, "%s is no reshape, and has another shape than %s",
                         value_text(operand).text, op_text(root).text);
    if (type_element_count(result) <= 0 || type_element_count(operand->type) <= 0 ||
        (match->other && !type_is_static(op_operand_type(match->other, 0))))
        return DECLINE(match, "a shape is not static, or is empty");
    return VERDICT_MATCHED;
}

static void rewrite_merge_reshapes(Rewriter *rewriter, const Match *match)
{
    Op *root = match->root;
    Value *source = op_operand(match->other ? match->other : root, 0);
    if (type_equal(source->type, root->results[0].type)) {
        rewriter_forward(rewriter, root, source);
        return;
    }
    Draft draft = draft_reshape(&(Site){rewriter, root, root}, source, root->results[0].type);
    draft_replace(&draft);
}

const Rule merge_reshapes_rule = {
    "reshape(reshape(x)) -> reshape(x), or x where that has the shape", "a shape is not static",
    match_merge_reshapes, rewrite_merge_reshapes, .depth = 1};
