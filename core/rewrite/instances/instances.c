#include "core/rewrite/instances/instances.h"

#include "core/base/hash.h"
#include "core/ops/build/make.h"
#include "core/rewrite/instances/stage.h"

/* The most instances of one rank for which each kind of choice is enumerated. */
static const size_t most_instances[] = {[CHOICE_PERMUTATION] = 15000, [CHOICE_AXIS] = 1500};

enum {
    MOST_DRAWS = 60000, /* most of which a rule's conditions may refuse */
    LEAST_INSTANCES = 48,
    SAMPLED_INSTANCES = 2000,
    MOST_VARIED = 150, /* of more instances, only some get a second one with other extents */
    FOREIGN_INSTANCES = 6,
    TELLING_RANK = 3,      /* below it, every permutation is its own inverse */
    TELLING_INSTANCES = 8, /* with each varied one, where the rule reads a shape */
};

typedef struct Maker {
    Stage stage;
    Sketcher sketcher;
    Chooser chooser;
    Arena arena, empty;
    Buffer text;
    Map seen;
    const InstanceVisitor *visitor;
    int highest_drawn, highest_written; /* ranks of the root */
    bool reads_shapes, stopped;
} Maker;

/* One that takes any permutation, if the dialect has such a one. */
static const OpDef *general_transpose(OpRegistry *ops, Dialect dialect)
{
    const OpDef *general = transposing_op(ops, dialect, NULL, &(Perm){3, {1, 2, 0}});
    return general ? general : ops->dialects.at[dialect]->first_of[OP_TRANSPOSE];
}

static const OpDef *transpose_of(const Context *context, Dialect dialect)
{
    return dialect == DIALECT_COMMON ? NULL : general_transpose(context->ops, dialect);
}

/* The op at `index` among those of both the rule's sides; NULL for T. */
static const OpDef *named_op(const WrittenRule *rule, int index)
{
    return (index < rule->left_count ? rule->left_ops[index]
                                     : rule->right_ops[index - rule->left_count])
        ->def;
}

/* That of the ops that the rules name, as a model would have it. */
static const OpDef *usual_transpose(const Context *context, const Overlap *overlap)
{
    const OpDef *transpose = transpose_of(context, overlap->dialect);
    const char *otherwise = "stablehlo.transpose";
    for (int side = 0; side < MAX_SIDES; side++) {
        const WrittenRule *rule = side ? overlap->second : overlap->first;
        for (int i = 0; rule && !transpose && i < rule->left_count + rule->right_count; i++) {
            const OpDef *def = named_op(rule, i);
            if (def && def->dialect == DIALECT_COMMON && def->kind != OP_CONSTANT)
                otherwise = def->kind == OP_ELEMENTWISE ? "vector.transpose" : "linalg.transpose";
            transpose = def ? transpose_of(context, def->dialect) : NULL;
        }
    }
    return transpose ? transpose : op_registry_find(context->ops, span_of(otherwise));
}

/* Returns whether the test reads a shape. A comparison turns at its number, or just past it. */
static bool add_telling_extents(const Expr *test, Ints *extents)
{
    enum { LARGEST = 1024 };
    if (test->kind == EXPR_NUMBER && test->number >= 2 && test->number <= LARGEST &&
        extents->count + 2 <= (int)COUNT_OF(extents->at)) {
        extents->at[extents->count++] = test->number;
        extents->at[extents->count++] = test->number + 1;
    }
    bool reads_shape = test->kind == EXPR_CALL && span_is(test->name, "shape");
    for (const Expr *part = test->first; part; part = part->next)
        reads_shape |= add_telling_extents(part, extents);
    return reads_shape;
}

static bool fields_read_shapes(const Term *const *ops, int count)
{
    bool reads = false;
    for (int i = 0; i < count; i++)
        for (const FieldTerm *field = ops[i]->fields; field; field = field->next)
            reads |= field->field.form == FORM_RESULT_SHAPE ||
                     add_telling_extents(field->value, &(Ints){0});
    return reads;
}

static void maker_start(Maker *maker, Context *context, const Overlap *overlap,
                        const InstanceVisitor *visitor)
{
    *maker = (Maker){.visitor = visitor};
    /* The mark lies within the first chunk, so that going back to it keeps the chunk. */
    arena_alloc(&maker->arena, 1);
    maker->empty = maker->arena;
    maker->sketcher = (Sketcher){.chooser = &maker->chooser,
                                 .arena = &maker->arena,
                                 .transpose = usual_transpose(context, overlap),
                                 .sides = {{.rule = overlap->first}, {.rule = overlap->second}},
                                 .joint = overlap->joint};
    const WrittenRule *rule = overlap->first;
    maker->reads_shapes = fields_read_shapes(rule->left_ops, rule->left_count) ||
                          fields_read_shapes(rule->right_ops, rule->right_count);
    for (const Condition *condition = rule->conditions; condition; condition = condition->next)
        maker->reads_shapes |= add_telling_extents(condition->test, &maker->sketcher.telling);
    stage_open(&maker->stage, context->ops, &maker->sketcher);
}

static void maker_free(Maker *maker)
{
    stage_free(&maker->stage);
    VEC_FREE(maker->chooser.digits);
    arena_free(&maker->arena);
    buffer_free(&maker->text);
    map_free(&maker->seen);
}

static const Sketch *draw(Maker *maker, int rank, ExtentStyle style)
{
    arena_rewind(&maker->arena, &maker->empty);
    chooser_repeat(&maker->chooser);
    maker->sketcher.style = style;
    return sketch_draw(&maker->sketcher, rank);
}

/* Returns whether the choices were consistent. */
static bool make(Maker *maker, int rank, ExtentStyle style, bool has_extra_users)
{
    const Sketch *sketch = maker->stopped ? NULL : draw(maker, rank, style);
    buffer_truncate(&maker->text, 0);
    if (!sketch)
        return false;
    maker->highest_drawn = rank;
    if (!stage_write(&maker->stage, sketch, maker->sketcher.transpose, has_extra_users,
                     &maker->text))
        return true;
    maker->highest_written = rank;
    if (!map_entry(&maker->seen, hash_span(buffer_span(&maker->text), 0))->number++)
        maker->stopped = !maker->visitor->visit(maker->visitor->context, buffer_span(&maker->text));
    return true;
}

static void make_varied(Maker *maker, int rank, bool may_have_extra_users)
{
    const ExtentStyle style = (ExtentStyle)choose(&maker->chooser, CHOICE_DETAIL, EXTENTS_DYNAMIC);
    const bool has_extra_users =
        style == EXTENTS_EQUAL || !choose(&maker->chooser, CHOICE_DETAIL, 4);
    make(maker, rank, style, has_extra_users && may_have_extra_users);
    for (int i = 0; maker->reads_shapes && i < TELLING_INSTANCES; i++) {
        make(maker, rank, EXTENTS_TELLING, false);
        make(maker, rank, EXTENTS_DYNAMIC, false);
    }
}

static void enumerate_from_start(Maker *maker, ChoiceKind kind)
{
    maker->chooser.enumerates = kind;
    maker->chooser.digits.count = 0;
}

/* Whether the combinations up to this kind are few enough. `*count` is of the consistent ones. */
static bool count_combinations(Maker *maker, int rank, ChoiceKind kind, size_t *count)
{
    enumerate_from_start(maker, kind);
    *count = 0;
    for (size_t draws = 0; draws < MOST_DRAWS && *count <= most_instances[kind]; draws++) {
        *count += draw(maker, rank, EXTENTS_EQUAL) != NULL;
        if (!chooser_advance(&maker->chooser))
            return true;
    }
    return false;
}

static void make_sample(Maker *maker, int rank, size_t count)
{
    enumerate_from_start(maker, CHOICE_NONE);
    for (size_t draws = 0, made = 0; made < count && draws < 10 * count && !maker->stopped; draws++)
        if (make(maker, rank, EXTENTS_EQUAL, false) && made++ < MOST_VARIED)
            make_varied(maker, rank, true);
}

static void make_rank(Maker *maker, int rank)
{
    size_t count = 0;
    ChoiceKind kind = CHOICE_AXIS;
    while (kind != CHOICE_NONE && !count_combinations(maker, rank, kind, &count))
        kind--;
    if (kind == CHOICE_NONE) {
        make_sample(maker, rank, SAMPLED_INSTANCES);
        return;
    }
    /* Few combinations are gone through again, with other details. */
    const size_t stride = 1 + count / MOST_VARIED;
    for (size_t round = 0, made = 0; round <= LEAST_INSTANCES / (count + 1) && !maker->stopped;
         round++) {
        enumerate_from_start(maker, kind);
        do {
            if (make(maker, rank, EXTENTS_EQUAL, false) && made++ % stride == 0)
                make_varied(maker, rank, true);
        } while (chooser_advance(&maker->chooser) && !maker->stopped);
    }
}

static bool names_an_op(const WrittenRule *rule)
{
    for (int i = 0; i < rule->left_count + rule->right_count; i++)
        if (named_op(rule, i))
            return true;
    return false;
}

/* T also stands for the dialect's other transposes and, in a rule of T alone, for everyone's. */
static void make_foreign(Maker *maker, const Context *context, const Pattern *pattern)
{
    const OpDef *const usual = maker->sketcher.transpose;
    const bool takes_any = pattern->dialect == DIALECT_COMMON && !names_an_op(pattern->written);
    if (takes_any)
        op_registry_load_all(context->ops);
    for (size_t i = 0; i < context->ops->defs.count; i++) {
        const OpDef *def = maker->sketcher.transpose = context->ops->defs.at[i];
        if (def->kind != OP_TRANSPOSE || def == usual ||
            !(takes_any || def->dialect == usual->dialect))
            continue;
        for (int rank = 2; rank <= ENUMERATED_RANK; rank++)
            make_sample(maker, rank, FOREIGN_INSTANCES);
    }
    maker->sketcher.transpose = usual;
}

Coverage instances_of_rule(Context *context, const Pattern *pattern, const InstanceVisitor *visitor)
{
    Maker maker;
    maker_start(&maker, context, &(Overlap){.first = pattern->written, .dialect = pattern->dialect},
                visitor);
    Coverage coverage = {-1, -1, false};
    for (int rank = 0; rank <= ENUMERATED_RANK && !maker.stopped; rank++) {
        make_rank(&maker, rank);
        const bool *sampled = maker.chooser.sampled;
        coverage.every_permutation += !sampled[CHOICE_PERMUTATION];
        coverage.every_axis += !sampled[CHOICE_PERMUTATION] && !sampled[CHOICE_AXIS];
    }
    coverage.falls_short =
        maker.highest_written < TELLING_RANK && maker.highest_written < maker.highest_drawn;
    make_foreign(&maker, context, pattern);
    for (int rank = ENUMERATED_RANK + 1; rank < MAX_SKETCH_RANK - 1; rank++)
        make_sample(&maker, rank, FOREIGN_INSTANCES);
    maker_free(&maker);
    return coverage;
}

void instances_of_overlap(Context *context, const Overlap *overlap, Sample sample,
                          const InstanceVisitor *visitor)
{
    static const ExtentStyle styles[] = {EXTENTS_DISTINCT, EXTENTS_UNIT, EXTENTS_DISTINCT};
    Maker maker;
    maker_start(&maker, context, overlap, visitor);
    for (int rank = sample.least_rank; rank <= sample.most_rank; rank++)
        for (int i = 0; i < sample.tries && !maker.stopped; i++)
            make(&maker, rank, styles[i % COUNT_OF(styles)], sample.has_extra_users && i % 4 == 3);
    maker_free(&maker);
}
