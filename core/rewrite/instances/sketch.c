#include "core/rewrite/instances/sketch.h"

#include "core/ops/family.h"
#include "core/rewrite/language/functions.h"

/* One at most is large, so that the instance is not. */
static int64_t telling_extent(Sketcher *sketcher)
{
    enum { LARGE = 7 };
    const Ints *telling = &sketcher->telling;
    if (!telling->count || sketcher->has_large_extent ||
        choose(sketcher->chooser, CHOICE_DETAIL, 3))
        return 1 + choose(sketcher->chooser, CHOICE_DETAIL, 2);
    const int64_t extent = telling->at[choose(sketcher->chooser, CHOICE_DETAIL, telling->count)];
    sketcher->has_large_extent = extent >= LARGE;
    return extent;
}

int64_t sketch_extent(Sketcher *sketcher)
{
    if (sketcher->style >= EXTENTS_TELLING)
        return telling_extent(sketcher);
    if (sketcher->style == EXTENTS_UNIT && choose(sketcher->chooser, CHOICE_DETAIL, 2))
        return 1;
    return sketcher->style == EXTENTS_EQUAL ? 2 : 2 + sketcher->fresh_extent++ % 5;
}

bool sketch_strays(Sketcher *sketcher)
{
    return sketcher->style != EXTENTS_EQUAL && choose(sketcher->chooser, CHOICE_DETAIL, 2);
}

static const Expr *pattern_of(const Term *term, RuleField field)
{
    for (const FieldTerm *written = term ? term->fields : NULL; written; written = written->next)
        if (rule_field_equal(&written->field, &field))
            return written->value;
    return NULL;
}

bool sketch_mentions(const Sketch *op, RuleField field)
{
    return pattern_of(op->terms[0], field) || pattern_of(op->terms[1], field);
}

static bool is_computed_with(const WrittenRule *rule, const Expr *pattern)
{
    if (pattern->kind == EXPR_VARIABLE)
        return pattern->variable != NO_VARIABLE &&
               rule->variables[pattern->variable].is_computed_with;
    for (const Expr *item = pattern->first; pattern->kind == EXPR_LIST && item; item = item->next)
        if (is_computed_with(rule, item))
            return true;
    return pattern->kind != EXPR_LIST;
}

ChoiceKind sketch_choice_kind(const Sketcher *sketcher, const Sketch *op, RuleField field, int item)
{
    const Expr *pattern = pattern_of(op->terms[0], field);
    if (pattern && pattern->sort == SORT_LISTS && pattern->kind == EXPR_LIST)
        for (pattern = pattern->first; pattern && item > 0; item--)
            pattern = pattern->next;
    return pattern && is_computed_with(sketcher->sides[0].rule, pattern) ? CHOICE_AXIS
                                                                         : CHOICE_DETAIL;
}

/* What `test` says that the variable equals, as `p == inv(q)` does once q is chosen. */
static const Datum *equated(const Evaluator *side, const Expr *test, int variable)
{
    const bool is_equation = test->kind == EXPR_CALL && span_is(test->name, "==");
    for (const Expr *part = test->first; (is_equation || test->kind == EXPR_AND) && part;
         part = part->next) {
        const Datum *datum = !is_equation ? equated(side, part, variable)
                             : part->variable == variable
                                 ? evaluate(side, part->next ? part->next : test->first)
                                 : NULL;
        if (datum)
            return datum;
    }
    return NULL;
}

static const Datum *forced_by(const Evaluator *side, const Expr *pattern)
{
    const Datum *datum = evaluate(side, pattern);
    for (const Condition *condition = side->rule->conditions;
         !datum && pattern->variable != NO_VARIABLE && condition; condition = condition->next)
        datum = equated(side, condition->test, pattern->variable);
    return datum;
}

bool sketch_forced(const Sketcher *sketcher, const Sketch *op, RuleField field, Ints *value)
{
    for (int i = 0; i < MAX_SIDES; i++) {
        const Expr *pattern = pattern_of(op->terms[i], field);
        const Datum *datum = pattern ? forced_by(&sketcher->sides[i], pattern) : NULL;
        if (datum)
            return datum_to_ints(datum, value);
    }
    return false;
}

bool sketch_set_datum(Sketcher *sketcher, Sketch *op, RuleField field, const Datum *datum)
{
    op->fields[op->field_count++] = (FieldValue){field, datum};
    for (int i = 0; i < MAX_SIDES; i++) {
        const Expr *pattern = pattern_of(op->terms[i], field);
        if (pattern && !bind_field(&sketcher->sides[i], pattern, datum))
            return false;
        /* The root comes first here, and last where a rule binds its variables. */
        if (pattern && pattern->variable != NO_VARIABLE &&
            !sketcher->sides[i].bindings[pattern->variable].datum)
            sketcher->sides[i].bindings[pattern->variable].datum = datum;
    }
    return op->field_count < MAX_SKETCH_FIELDS;
}

/* A rule's own numbers would otherwise decide how large an instance is. */
static bool are_small(const Ints *ints)
{
    enum { LARGEST = 64 };
    for (int i = 0; i < ints->count; i++)
        if (ints->at[i] < -LARGEST || ints->at[i] > LARGEST)
            return false;
    return true;
}

bool sketch_set(Sketcher *sketcher, Sketch *op, RuleField field, Ints *proposal)
{
    const int count = proposal->count;
    if (sketch_forced(sketcher, op, field, proposal) &&
        (proposal->count != count || !are_small(proposal)))
        return false;
    return sketch_set_datum(sketcher, op, field,
                            field.sort == SORT_INTEGER
                                ? datum_integer(sketcher->arena, proposal->at[0])
                                : datum_of_ints(sketcher->arena, proposal));
}

void sketch_pick(Sketcher *sketcher, ChoiceKind kind, int count, Ints *vacant, Ints *picked)
{
    for (picked->count = 0; picked->count < count && vacant->count; picked->count++) {
        const int place = choose(sketcher->chooser, kind, vacant->count--);
        picked->at[picked->count] = vacant->at[place];
        memmove(&vacant->at[place], &vacant->at[place + 1],
                (vacant->count - place) * sizeof *vacant->at);
    }
}

void sketch_add_operands(Sketcher *sketcher, Sketch *op, size_t count)
{
    for (int i = 0; i < MAX_SIDES; i++)
        if (op->terms[i] && op->terms[i]->operand_count > count)
            count = op->terms[i]->operand_count;
    op->operands = ARENA_NEW(sketcher->arena, Sketch, count);
    op->operand_count = count;
    for (size_t i = 0; i < count; i++)
        op->operands[i].shape = op->shape;
}

/* False if the two sides want different ops here. */
static bool settle_def(const Sketcher *sketcher, Sketch *sketch)
{
    if (sketcher->sides[1].rule && sketch->terms[0] == sketcher->joint)
        sketch->terms[1] = sketcher->sides[1].rule->left;
    for (int i = 0; i < MAX_SIDES; i++)
        if (sketch->terms[i] && sketch->terms[i]->def)
            sketch->def = sketch->terms[i]->def;
    for (int i = 0; i < MAX_SIDES; i++) {
        const Term *term = sketch->terms[i];
        if (!term || !term_is_op(term))
            continue;
        sketch->def = sketch->def ? sketch->def : sketcher->transpose;
        if (!term_takes(term, DIALECT_COMMON, sketch->def))
            return false;
    }
    return true;
}

/* Where the real op broadcasts, an input may have an extent of 1, or fewer axes. Nothing tells
 * whether a declared one does. */
static void broadcast_an_input(Sketcher *sketcher, Sketch *op)
{
    const OpDef *def = op->def;
    if (def->family != &elementwise_family || def->is_declared || def->checks & CHECK_SAME_SHAPES ||
        op->operand_count < 2 || !op->shape.rank || !sketch_strays(sketcher))
        return;
    Sketch *input = &op->operands[choose(sketcher->chooser, CHOICE_DETAIL, (int)op->operand_count)];
    if (input->role != INPUT_ALIKE || input->def)
        return;
    input->role = INPUT_DATA;
    Extents *shape = &input->shape;
    if (def->traits & NEEDS_EQUAL_RANKS || choose(sketcher->chooser, CHOICE_DETAIL, 2))
        shape->at[choose(sketcher->chooser, CHOICE_DETAIL, shape->rank)] = 1;
    else
        memmove(shape->at, shape->at + 1, --shape->rank * sizeof *shape->at);
}

/* A rule's own numbers may have left it none, and extents multiply along a chain of ops. */
static bool has_fair_extents(const Extents *shape)
{
    enum { LARGEST = 1 << 16 };
    for (int i = 0; i < shape->rank; i++)
        if (shape->at[i] < 1 || shape->at[i] > LARGEST)
            return false;
    return true;
}

static bool draw(Sketcher *sketcher, Sketch *sketch)
{
    if (!has_fair_extents(&sketch->shape) || !settle_def(sketcher, sketch))
        return false;
    if (sketcher->style == EXTENTS_DYNAMIC &&
        (sketch->def ? op_def_source(sketch->def, FIELD_NEW_SHAPE) != NULL
                     : sketch->role != INPUT_INDEX))
        sketch->dynamic_axes =
            (unsigned)choose(sketcher->chooser, CHOICE_DETAIL, 1 << sketch->shape.rank);
    if (!sketch->def)
        return true;
    sketch->fields = ARENA_NEW(sketcher->arena, FieldValue, MAX_SKETCH_FIELDS);
    if (!sketch_op(sketcher, sketch))
        return false;
    for (int i = 0; i < MAX_SIDES; i++) {
        Sketch *operand = sketch->operands;
        for (const Term *term = sketch->terms[i] ? sketch->terms[i]->first : NULL; term;
             term = term->next)
            operand++->terms[i] = term;
    }
    for (size_t i = 0; i < sketch->operand_count; i++)
        if (!draw(sketcher, &sketch->operands[i]))
            return false;
    broadcast_an_input(sketcher, sketch);
    return true;
}

/* A test that asks about the ops has no value yet, and is left to the match. */
static bool may_hold(const Evaluator *side, const Expr *test)
{
    if (test->kind == EXPR_AND)
        return may_hold(side, test->first) && may_hold(side, test->first->next);
    const Datum *holds = evaluate(side, test);
    return !holds || holds->number;
}

static bool may_match(const Evaluator *side)
{
    for (const Equation *equation = side->rule->equations; equation; equation = equation->next) {
        const Datum *expected = evaluate(side, equation->expected);
        const Datum *chosen = side->bindings[equation->expected->captures].datum;
        if (expected && chosen && !datum_equal(expected, chosen))
            return false;
    }
    for (const Condition *condition = side->rule->conditions; condition;
         condition = condition->next)
        if (!may_hold(side, condition->test))
            return false;
    return true;
}

Sketch *sketch_draw(Sketcher *sketcher, int rank)
{
    Evaluator *const sides = sketcher->sides;
    for (int i = 0; i < (sides[1].rule ? MAX_SIDES : 1); i++) {
        sides[i].arena = sketcher->arena;
        sides[i].bindings = ARENA_NEW(sketcher->arena, Binding, sides[i].rule->variable_count);
    }
    Sketch *root = ARENA_NEW(sketcher->arena, Sketch, 1);
    root->terms[0] = sides[0].rule->left;
    sketcher->fresh_extent = 0;
    sketcher->has_large_extent = false;
    while (root->shape.rank < rank)
        root->shape.at[root->shape.rank++] = sketch_extent(sketcher);
    return draw(sketcher, root) && may_match(&sides[0]) &&
                   (!sides[1].rule || may_match(&sides[1])) && sketch_elements(sketcher, root)
               ? root
               : NULL;
}
