/* One instance of a left side, before it has any text: its ops, their fields, and the shapes of its
 * inputs. It is drawn from the root up, each op being told what shape is wanted of it. An op that
 * changes extents meets that wish only roughly, and an instance that does not verify is dropped. */
#pragma once

#include "core/rewrite/instances/chooser.h"
#include "core/rewrite/language/evaluate.h"

/* Two left sides may overlap in one instance. */
enum { MAX_SKETCH_RANK = 8, MAX_SKETCH_FIELDS = 17, MAX_SIDES = 2 };

typedef enum ExtentStyle {
    EXTENTS_EQUAL,
    EXTENTS_DISTINCT,
    EXTENTS_UNIT,    /* some are 1, and the others distinct */
    EXTENTS_TELLING, /* 1, 2, or near a number of the rule's conditions */
    EXTENTS_DYNAMIC, /* the same, and the inputs' types leave some open; for rules that ask */
} ExtentStyle;

typedef struct Extents {
    int rank;
    int64_t at[MAX_SKETCH_RANK];
} Extents;

typedef enum InputRole {
    INPUT_DATA,
    INPUT_ALIKE,     /* it takes the shape that the ops beside it turn out to have */
    INPUT_CONDITION, /* the same, of booleans */
    INPUT_INDEX,
    INPUT_SCALAR, /* one element, and no tensor of it */
} InputRole;

typedef struct Sketch Sketch;
struct Sketch {
    const OpDef *def;             /* NULL for an input */
    const Term *terms[MAX_SIDES]; /* what each left side has here, or NULL */
    Extents shape;
    unsigned dynamic_axes; /* a bit for each; only where no operand decides the type */
    const char *element;
    InputRole role;
    Sketch *operands;
    size_t operand_count;
    FieldValue *fields;
    size_t field_count;
};

typedef struct Sketcher {
    Chooser *chooser;
    Arena *arena;
    ExtentStyle style;
    const OpDef *transpose;     /* what T stands for */
    Evaluator sides[MAX_SIDES]; /* set each rule; the second may be NULL */
    const Term *joint;          /* the first side's term at which the second has its root */
    Ints telling;               /* extents at which the first side's conditions may turn */
    int64_t fresh_extent;
    bool has_large_extent;
} Sketcher;

/* NULL if the choices contradict the left sides or their conditions. */
Sketch *sketch_draw(Sketcher *sketcher, int rank);

/* For the families' sketches. What gives a bool gives false for a contradiction. */

int64_t sketch_extent(Sketcher *sketcher);
/* Whether to stray from the plainest instance: at times, but never with equal extents. */
bool sketch_strays(Sketcher *sketcher);
bool sketch_mentions(const Sketch *op, RuleField field);
/* How the field, or item `item` of its list, is to be chosen. */
ChoiceKind sketch_choice_kind(const Sketcher *sketcher, const Sketch *op, RuleField field,
                              int item);
/* Whether the left sides leave the field only one value. */
bool sketch_forced(const Sketcher *sketcher, const Sketch *op, RuleField field, Ints *value);
bool sketch_set_datum(Sketcher *sketcher, Sketch *op, RuleField field, const Datum *datum);
/* Sets the field to its forced value, which `proposal` then gets, or else to `proposal`. */
bool sketch_set(Sketcher *sketcher, Sketch *op, RuleField field, Ints *proposal);
/* Moves `count` items of `vacant` to `picked`, in any order. */
void sketch_pick(Sketcher *sketcher, ChoiceKind kind, int count, Ints *vacant, Ints *picked);
/* Gives the op at least `count` operands, each of its own shape. */
void sketch_add_operands(Sketcher *sketcher, Sketch *op, size_t count);

/* families.c: chooses the op's fields and the shapes of its operands. */
bool sketch_op(Sketcher *sketcher, Sketch *op);
/* elements.c: gives every value an element type. False if some op can take none. */
bool sketch_elements(Sketcher *sketcher, Sketch *root);
