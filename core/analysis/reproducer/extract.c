#include "core/analysis/extract.h"

#include "core/analysis/reproducer/definitions.h"
#include "core/ir/names.h"
#include "core/ops/fields/fields.h"

enum { MOST_ELEMENTS_OF_SMALL_CONSTANT = 2 * MAX_RANK };

typedef VEC(Value *) Values;

typedef struct Cut {
    const Block *block;
    OpSet ops;
    VEC(Use *) inputs; /* the uses of values that are defined elsewhere */
    Values arguments, results;
} Cut;

static bool is_function(const Op *op)
{
    return op->region_count && op_region(op, 0)->scope->function == op;
}

static bool holds_functions(const Op *op)
{
    return is_function(op) || span_is_any(op_name(op), "module|builtin.module");
}

bool extract_can_take(const Op *op)
{
    const Op *parent = op_parent(op);
    const bool needs_terminator =
        parent->block && (is_function(parent) || !holds_functions(parent));
    const bool is_return = op->def && op->def->kind == OP_RETURN;
    return !op->is_outputs && !is_return && !holds_functions(op) &&
           !(needs_terminator && !op->result_count && !op_next(op));
}

Op *extract_unit(Op *op)
{
    for (Op *outer = op_parent(op); outer->block && !is_function(outer); outer = op_parent(outer))
        if (span_starts_with(op_name(outer), "linalg.") || span_is(op_name(outer), "vector.mask"))
            op = outer;
    return op;
}

/* Permutations, shapes and zero points must stay constants for their users to verify. */
static bool is_small_constant(const Op *op)
{
    if (!op_is_data_constant(op))
        return op_is_literal(op);
    return type_element_count(op->results[0].type) <= MOST_ELEMENTS_OF_SMALL_CONSTANT ||
           constant_literal(op).form == LITERAL_SPLAT;
}

static void add_neighbour(OpSet *set, const Block *block, Op *op)
{
    Op *holder = op_holder_in(block, op);
    if (holder && extract_can_take(holder) && !is_small_constant(holder))
        op_set_add(set, holder);
}

OpSet extract_neighbourhood(Op *centre, int64_t distance)
{
    OpSet set = {0};
    op_set_add(&set, centre);
    for (size_t next = 0; distance > 0 && next < set.ops.count; distance--)
        for (const size_t end = set.ops.count; next < end; next++) {
            const Op *op = set.ops.at[next];
            for (size_t i = 0; i < op->operand_count; i++)
                add_neighbour(&set, centre->block, op_operand(op, i)->op);
            for (size_t i = 0; i < op->result_count; i++)
                FOR_EACH_USE (use, &op->results[i])
                    add_neighbour(&set, centre->block, use->user);
        }
    return set;
}

static bool holds(const Cut *cut, const Op *op)
{
    while (op && !op_set_has(&cut->ops, op))
        op = op_parent(op);
    return op != NULL;
}

static bool defines(const Cut *cut, const Value *value)
{
    return holds(cut, value->op            ? value->op
                      : value_block(value) ? value_block(value)->region->owner
                                           : NULL);
}

static bool has_sure_type(const Value *value)
{
    return value->type && !value->type_guessed;
}

/* A value whose type the text leaves in doubt cannot be an argument, so its op comes too. */
static bool comes_along(const Cut *cut, const Value *value)
{
    return is_small_constant(value->op) ||
           (!has_sure_type(value) && value->op && value->op->block == cut->block);
}

static void find_inputs(Cut *cut)
{
    for (size_t next = 0; next < cut->ops.ops.count; next++) {
        Op *top = cut->ops.ops.at[next];
        for (Op *op = top; op; op = op_walk_next(op, top))
            for (size_t i = 0; i < op->operand_count; i++)
                if (defines(cut, op_operand(op, i)))
                    continue;
                else if (comes_along(cut, op_operand(op, i)))
                    op_set_add(&cut->ops, op_operand(op, i)->op);
                else
                    VEC_PUSH(cut->inputs, &op->operands[i]);
    }
}

static int compare_places(const void *left, const void *right)
{
    const Op *a = *(Op *const *)left, *b = *(Op *const *)right;
    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    if (a->block != b->block)
        return a->id < b->id ? -1 : 1;
    return a == b ? 0 : op_precedes(a, b) ? -1 : 1;
}

static bool is_used_outside(const Cut *cut, const Value *value)
{
    FOR_EACH_USE (use, value)
        if (!holds(cut, use->user))
            return true;
    return false;
}

static bool is_used_inside(const Cut *cut, const Value *value)
{
    FOR_EACH_USE (use, value)
        if (holds(cut, use->user))
            return true;
    return false;
}

static void find_results(Cut *cut, bool keeps_uses)
{
    for (size_t i = 0; i < cut->ops.ops.count; i++) {
        Op *op = cut->ops.ops.at[i];
        for (Value *value = op->results; value < op->results + op->result_count; value++)
            if (value->name && has_sure_type(value) && is_used_outside(cut, value) &&
                ((keeps_uses && !is_small_constant(op)) || !is_used_inside(cut, value)))
                VEC_PUSH(cut->results, value);
    }
}

/* An argument cannot be called %a#1, nor share a name with a value of an earlier region. */
static Value *as_argument(Value *value, const Scope *scope, size_t *fresh)
{
    if (!value->grouped && (!value->op || name_is_movable(value)))
        return value;
    Arena *arena = &scope->module->ops;
    Buffer text = {0};
    do {
        buffer_truncate(&text, 0);
        buffer_printf(&text, "%%input%zu", (*fresh)++);
    } while (!name_is_free(scope, buffer_span(&text)));
    Value *argument = ARENA_NEW(arena, Value, 1);
    argument->type = value->type;
    argument->name = ARENA_NEW(arena, Name, 1);
    argument->name->text = arena_span(arena, buffer_span(&text)).data;
    argument->name->length = (uint32_t)text.length;
    buffer_free(&text);
    return argument;
}

static void bind_arguments(Cut *cut, Journal *journal)
{
    Map arguments = {0};
    size_t fresh = 0;
    for (size_t i = 0; i < cut->inputs.count; i++) {
        Use *use = cut->inputs.at[i];
        if (defines(cut, use->value))
            continue;
        MapEntry *known = map_entry(&arguments, POINTER_KEY(use->value));
        if (!known->pointer) {
            known->pointer = as_argument(use->value, cut->block->region->scope, &fresh);
            VEC_PUSH(cut->arguments, known->pointer);
        }
        if (known->pointer != use->value)
            journal_rebind(journal, use, known->pointer);
    }
    map_free(&arguments);
}

static void print_values(Buffer *out, const Values *values, bool names, bool types)
{
    for (size_t i = 0; i < values->count; i++) {
        buffer_add_text(out, i ? ", " : "");
        if (names)
            value_print(out, values->at[i]);
        buffer_add_text(out, names && types ? ": " : "");
        if (types)
            buffer_add(out, values->at[i]->type->spelling);
    }
}

static void print_function(Buffer *out, const Cut *cut)
{
    const Scope *scope = cut->block->region->scope;
    const bool is_old = scope->function && span_is(op_name(scope->function), "func");
    buffer_printf(out, "%s @%.*s(", is_old ? "func" : "func.func",
                  SPAN_ARG(scope->function ? scope->symbol : SPAN("main")));
    print_values(out, &cut->arguments, true, true);
    buffer_add_text(out, cut->results.count ? ") -> (" : "");
    print_values(out, &cut->results, false, true);
    buffer_add_text(out, ") {\n");
    for (size_t i = 0; i < cut->ops.ops.count; i++)
        print_op_indented(out, cut->ops.ops.at[i], "  ");
    buffer_add_text(out, cut->results.count ? "  return " : "  return");
    print_values(out, &cut->results, true, false);
    buffer_add_text(out, cut->results.count ? " : " : "");
    print_values(out, &cut->results, false, true);
    buffer_add_text(out, "\n}\n");
}

static bool has_typed_arguments(const Cut *cut, Buffer *error)
{
    for (size_t i = 0; i < cut->arguments.count; i++)
        if (!cut->arguments.at[i]->type) {
            buffer_printf(error, "%s would be an argument, and the text does not tell its type",
                          value_text(cut->arguments.at[i]).text);
            return false;
        }
    return true;
}

bool extract_print(Buffer *out, const OpSet *ops, bool keeps_uses, Buffer *error)
{
    Cut cut = {.block = ops->ops.at[0]->block};
    const Scope *scope = cut.block->region->scope;
    for (size_t i = 0; i < ops->ops.count; i++)
        op_set_add(&cut.ops, ops->ops.at[i]);
    find_inputs(&cut);
    if (cut.ops.ops.count > 1)
        qsort(cut.ops.ops.at, cut.ops.ops.count, sizeof(Op *), compare_places);
    find_results(&cut, keeps_uses);

    Journal journal = {0};
    journal_begin(&journal, scope->module);
    bind_arguments(&cut, &journal);
    const Change renaming = journal_commit(&journal);
    const bool typed = has_typed_arguments(&cut, error);
    Buffer function = {0};
    if (typed) {
        print_function(&function, &cut);
        print_with_definitions(out, scope, buffer_span(&function));
    }
    change_discard(scope->module, &renaming);

    buffer_free(&function);
    VEC_FREE(journal.edits);
    VEC_FREE(cut.inputs);
    VEC_FREE(cut.arguments);
    VEC_FREE(cut.results);
    op_set_free(&cut.ops);
    return typed;
}

static void print_whole_function(Buffer *out, const Op *function)
{
    Buffer text = {0};
    print_op_indented(&text, function, "");
    print_with_definitions(out, op_region(function, 0)->scope, buffer_span(&text));
    buffer_free(&text);
}

bool extract_around(Buffer *out, Op *op, int64_t distance, Buffer *error)
{
    if (is_function(op)) {
        print_whole_function(out, op);
        return true;
    }
    Op *centre = extract_unit(op);
    if (!extract_can_take(centre) && !holds_functions(centre))
        centre = op_previous(centre);
    if (!centre || !extract_can_take(centre)) {
        buffer_printf(error, "%s computes nothing that a function could hold", op_text(op).text);
        return false;
    }
    OpSet near = extract_neighbourhood(centre, distance);
    const bool printed = extract_print(out, &near, true, error);
    op_set_free(&near);
    return printed;
}
