#include "core/rewrite/instances/stage.h"

#include "core/ir/address.h"
#include "core/ir/names.h"
#include "core/ops/build/make.h"
#include "core/ops/open.h"
#include "core/rewrite/instances/models.h"
#include "core/rewrite/workspace.h"
#include "core/text/printer.h"
#include "core/text/type_reader.h"

/* Of one value; extents multiply along a chain of tiles or pads. */
enum { MOST_ELEMENTS = 1 << 20 };

void stage_open(Stage *stage, OpRegistry *ops, const Sketcher *sketcher)
{
    Buffer text = {0}, messages = {0};
    size_t number = 0;
    buffer_add_text(&text, "func.func @main(" MODEL_ARGUMENTS ") {\n");
    model_print(&text, sketcher->transpose, number++);
    for (int side = 0; side < MAX_SIDES && sketcher->sides[side].rule; side++) {
        const WrittenRule *rule = sketcher->sides[side].rule;
        for (int i = 0; i < rule->left_count; i++)
            if (rule->left_ops[i]->def)
                model_print(&text, rule->left_ops[i]->def, number++);
    }
    buffer_add_text(&text, "  %r = \"stage.anchor\"() : () -> i1\n  return\n}\n");
    *stage = (Stage){.module = module_open(ops, "stage", &text, false, &messages, NULL)};
    stage->anchor = address_find(stage->module, SPAN("%r"), NULL, &messages);
    buffer_free(&messages);
}

void stage_free(Stage *stage)
{
    module_free(stage->module);
}

Value *stage_input(Arena *arena, Name *name, const Type *type)
{
    Value *value = ARENA_NEW(arena, Value, 1);
    value->name = name;
    value->type = type;
    return value;
}

typedef struct Input {
    int side, variable; /* NO_VARIABLE if no left side names it */
    Value *value;
} Input;

typedef struct Assembly {
    const Stage *stage;
    Rewriter *rewriter;
    const Scope *scope;
    const Type *container; /* a tensor or a vector */
    Arena arena;
    VEC(Input) inputs;
    Values results;
    bool has_extra_users;
} Assembly;

static const Type *type_of(const Assembly *assembly, const Sketch *sketch)
{
    Ints extents = {.count = sketch->shape.rank};
    const unsigned dynamic = assembly->container->kind == TYPE_VECTOR ? 0 : sketch->dynamic_axes;
    for (int i = 0; i < extents.count; i++)
        extents.at[i] = dynamic >> i & 1 ? DYNAMIC_EXTENT : sketch->shape.at[i];
    return type_with_element(assembly->scope,
                             type_with_shape(assembly->scope, assembly->container, &extents, 0),
                             type_read(assembly->scope, span_of(sketch->element)));
}

static bool is_free(const Assembly *assembly, const Buffer *name)
{
    for (size_t i = 0; i < assembly->inputs.count; i++)
        if (assembly->inputs.at[i].value &&
            span_equal(name_text(assembly->inputs.at[i].value->name), buffer_span(name)))
            return false;
    return !span_starts_with(buffer_span(name), "%r_") &&
           name_is_free(assembly->scope, buffer_span(name));
}

/* The rule's own name for it, unless that is taken. */
static Name *input_name(const Assembly *assembly, Span label)
{
    Buffer text = {0};
    buffer_printf(&text, "%%%.*s",
                  SPAN_ARG(label.length && !span_is(label, "_") ? label : SPAN("x")));
    for (int i = 1; !is_free(assembly, &text); i++) {
        buffer_truncate(&text, 0);
        buffer_printf(&text, "%%x%d", i);
    }
    Name *name = name_find(assembly->scope, buffer_span(&text));
    if (!name)
        name = name_intern(assembly->scope,
                           arena_span(&assembly->stage->module->tables, buffer_span(&text)));
    buffer_free(&text);
    return name;
}

/* The value that a variable of this place stands for already, or NULL. */
static Value *known_value(const Assembly *assembly, const Sketch *sketch)
{
    for (size_t i = 0; i < assembly->inputs.count; i++) {
        const Input *input = &assembly->inputs.at[i];
        const Term *term = sketch->terms[input->side];
        if (term && term->variable != NO_VARIABLE && term->variable == input->variable)
            return input->value;
    }
    return NULL;
}

static Value *remember(Assembly *assembly, const Sketch *sketch, Value *value)
{
    for (int side = 0; side < MAX_SIDES; side++)
        VEC_PUSH(assembly->inputs,
                 (Input){side, sketch->terms[side] ? sketch->terms[side]->variable : NO_VARIABLE,
                         value});
    return value;
}

/* `beside` is the type of an op among the same operands, or NULL. */
static Value *make_input(Assembly *assembly, const Sketch *sketch, const Type *beside)
{
    Value *known = known_value(assembly, sketch);
    if (known)
        return known;
    const bool follows = beside && (sketch->role == INPUT_ALIKE || sketch->role == INPUT_CONDITION);
    const Type *type = type_of(assembly, sketch);
    type = follows ? type_with_element(assembly->scope, beside, type->element) : type;
    type = sketch->role == INPUT_SCALAR ? type->element : type;
    const Term *term = sketch->terms[0] ? sketch->terms[0] : sketch->terms[1];
    return remember(
        assembly, sketch,
        stage_input(&assembly->arena, input_name(assembly, term ? term->label : SPAN("")), type));
}

/* A body that takes an index for each axis fits one rank only. */
static Op *find_model(const Assembly *assembly, const OpDef *def, int rank)
{
    FOR_EACH_OP (op, assembly->stage->anchor->block)
        if (!op->is_new && op->def == def &&
            (def->kind != OP_SURROUND || op->results[0].type->rank == rank))
            return op;
    return NULL;
}

/* 1.0, 2.0 and so on, so that every element is told from the others. */
static void add_numbers(Buffer *out, const Type *type, int axis, int64_t *next)
{
    if (axis == type->rank) {
        buffer_printf(out, type->element->scalar == SCALAR_FLOAT ? "%lld.0" : "%lld",
                      (long long)++*next);
        return;
    }
    for (int64_t i = 0; i < type->extents[axis]; i++) {
        buffer_add_text(out, i ? ", " : "[");
        add_numbers(out, type, axis + 1, next);
    }
    buffer_add_char(out, ']');
}

static void set_numbers(Draft *draft)
{
    Buffer *text = rewriter_text(draft->rewriter);
    buffer_add_text(text, "dense<");
    add_numbers(text, draft->results[0], 0, &(int64_t){0});
    buffer_add_char(text, '>');
    draft_set_literal(draft, rewriter_keep(draft->rewriter), draft->results[0]);
}

/* The model's loops are not the sketch's: those are the result's, and then one that is summed. */
static void set_loops(Draft *draft, const Datum *maps, int rank)
{
    Span *texts = ARENA_NEW(&draft->rewriter->scratch, Span, maps->number);
    for (int64_t i = 0; i < maps->number; i++) {
        Ints loops;
        datum_to_ints(&maps->items[i], &loops);
        texts[i] = spell_map(draft->rewriter, rank + 1, &loops);
    }
    draft_set_indexing_maps(draft, texts);
    Buffer *text = rewriter_text(draft->rewriter);
    for (int i = 0; i <= rank; i++)
        buffer_printf(text, "%s%s", i ? ", " : "[", i < rank ? "\"parallel\"" : "\"reduction\"]");
    draft_set_text(draft, FIELD_ITERATOR_TYPES, rewriter_keep(draft->rewriter));
}

static Draft draft_sketched_transpose(Assembly *assembly, const Sketch *sketch, Value *operand)
{
    Op *anchor = assembly->stage->anchor;
    const Op *style = find_model(assembly, sketch->def, sketch->shape.rank);
    Perm perm;
    datum_to_perm(sketch->fields[sketch->field_count - 1].datum, &perm);
    const Type *result = type_permuted(assembly->scope, operand->type, &perm);
    if (style)
        return draft_transpose(&(Site){assembly->rewriter, anchor, style}, operand, &perm, result,
                               SPAN(""));
    if (sketch->def->traits & HAS_DESTINATION)
        return draft_first_transpose(assembly->rewriter, anchor, sketch->def->dialect, operand,
                                     &perm);
    Draft draft = draft_new(assembly->rewriter, anchor, sketch->def, NULL, &operand, 1, result);
    /* Two axes that are swapped come before the permutation, and in either order. */
    if (sketch->field_count > 1)
        draft_set_fields(&draft, sketch->fields, sketch->field_count - 1);
    else
        draft_set_permutation(&draft, &perm);
    return draft;
}

/* The model has the settings, such as a shift, and the operands that only hold fields. */
static size_t take_settings(Assembly *assembly, const Sketch *sketch, const Op *model,
                            Value **operands)
{
    const bool has_rest = sketch->terms[0] && sketch->terms[0]->has_rest;
    size_t count = sketch->operand_count;
    while (count < model->operand_count && (has_rest || operand_is_implied(model->def, count)))
        operands[count++] = NULL;
    for (size_t i = 0; i < count && i < model->operand_count; i++) {
        Value *own = op_operand(model, i);
        if (op_is_data_constant(own->op)) {
            Draft copy = draft_of(assembly->rewriter, own->op, assembly->stage->anchor);
            operands[i] = draft_insert(&copy)->results;
        } else if (!operands[i] || op_operand_holds_numbers(model, i)) {
            operands[i] = own;
        }
    }
    return count;
}

static Draft draft_sketched_op(Assembly *assembly, const Sketch *sketch, Value **operands,
                               Op *model)
{
    Op *anchor = assembly->stage->anchor;
    const Type *result = type_of(assembly, sketch);
    const size_t count =
        model ? take_settings(assembly, sketch, model, operands) : sketch->operand_count;
    Draft draft =
        model ? draft_of(assembly->rewriter, model, anchor)
              : draft_new(assembly->rewriter, anchor, sketch->def,
                          find_model(assembly, assembly->stage->transpose, sketch->shape.rank),
                          operands, count, result);
    draft.results[0] = result;
    draft_set_operands(&draft, operands, count);
    if (sketch->def->kind == OP_CONTRACT)
        set_loops(&draft, sketch->fields[0].datum, sketch->shape.rank);
    else if (op_is_data_constant(model))
        set_numbers(&draft);
    else
        draft_set_fields(&draft, sketch->fields, sketch->field_count);
    if (!assembly->rewriter->failure)
        draft_infer_results(&draft);
    return draft;
}

static Value *make_op(Assembly *assembly, const Sketch *sketch, bool is_root);

/* The ops come first, as the inputs beside them may follow their shapes. */
static bool make_operands(Assembly *assembly, const Sketch *sketch, Value **operands)
{
    const Type *beside = NULL;
    for (size_t i = 0; i < sketch->operand_count; i++) {
        if (sketch->operands[i].def &&
            !(operands[i] = make_op(assembly, &sketch->operands[i], false)))
            return false;
        beside = beside || !operands[i] ? beside : operands[i]->type;
    }
    for (size_t i = 0; i < sketch->operand_count; i++)
        if (!operands[i])
            operands[i] = make_input(assembly, &sketch->operands[i], beside);
    return true;
}

static Value *make_op(Assembly *assembly, const Sketch *sketch, bool is_root)
{
    enum { MOST_MODEL_OPERANDS = 8 };
    Value *known = is_root ? NULL : known_value(assembly, sketch);
    if (known && known->op)
        return known;
    Value **operands =
        ARENA_NEW(&assembly->arena, Value *, sketch->operand_count + MOST_MODEL_OPERANDS);
    const bool is_transpose = sketch->def->kind == OP_TRANSPOSE;
    if (!make_operands(assembly, sketch, operands) ||
        (is_transpose && operands[0]->type->rank != sketch->shape.rank))
        return NULL;
    Op *model = is_transpose ? NULL : find_model(assembly, sketch->def, sketch->shape.rank);
    Draft draft = is_transpose ? draft_sketched_transpose(assembly, sketch, operands[0])
                               : draft_sketched_op(assembly, sketch, operands, model);
    if (assembly->rewriter->failure)
        return NULL;
    Value *value = draft_insert_as(&draft, is_root ? assembly->stage->anchor : NULL)->results;
    if (model)
        journal_erase(&assembly->rewriter->journal, model);
    if (!value->type || !type_element_count(value->type) ||
        type_element_count(value->type) > MOST_ELEMENTS)
        return NULL;
    if (is_root || assembly->has_extra_users)
        VEC_PUSH(assembly->results, value);
    return remember(assembly, sketch, value);
}

bool stage_write(Stage *stage, const Sketch *root, const OpDef *transpose, bool has_extra_users,
                 Buffer *out)
{
    const Scope *scope = op_scope(stage->anchor);
    const Type *container = type_read(
        scope, transpose->traits & ON_VECTORS ? SPAN("vector<1xf32>") : SPAN("tensor<1xf32>"));
    Assembly assembly = {stage, &workspace_of(stage->module)->rewriter, scope, container,
                         .has_extra_users = has_extra_users};
    stage->transpose = transpose;
    rewriter_begin(assembly.rewriter, stage->module);
    const Value *result = make_op(&assembly, root, true);
    journal_erase(&assembly.rewriter->journal, stage->anchor);
    Change change;
    const bool verifies = rewriter_commit(assembly.rewriter, NULL, &change, NULL);
    if (verifies && result) {
        const Op *first = result->op;
        while (op_previous(first) && op_previous(first)->is_new)
            first = op_previous(first);
        print_as_function(out, first, &assembly.results);
    }
    if (verifies)
        change_discard(stage->module, &change);
    arena_free(&assembly.arena);
    VEC_FREE(assembly.inputs);
    VEC_FREE(assembly.results);
    return verifies && result;
}
