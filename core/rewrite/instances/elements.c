/* sketch_elements of sketch.h. Values share an element type up to the nearest conversion. */
#include "core/rewrite/instances/sketch.h"

typedef struct Element {
    const char *name;
    ElementClass class;
    int bits;
} Element;

/* The first that fits is the usual one. */
static const Element elements[] = {
    {"f32", FLOATS, 32},        {"i32", SIGNED_INTEGERS, 32}, {"f16", FLOATS, 16},
    {"i8", SIGNED_INTEGERS, 8}, {"f64", FLOATS, 64},          {"i64", SIGNED_INTEGERS, 64},
    {"i1", BOOLEANS, 1},
};

static bool converts(const OpDef *def)
{
    return def->gives != ANY_ELEMENTS || (def->traits & CONVERTS && def->most_operands == 1 &&
                                          !(def->checks & CHECK_REAL_RESULT));
}

static bool is_data(const Sketch *operand)
{
    return operand->role != INPUT_CONDITION && operand->role != INPUT_INDEX;
}

static unsigned classes_given(const Sketch *sketch);

static unsigned classes_taken(const Sketch *op)
{
    unsigned classes = op->def->takes;
    for (size_t i = 0; i < op->operand_count; i++)
        if (is_data(&op->operands[i]))
            classes &= classes_given(&op->operands[i]);
    return classes;
}

static unsigned classes_given(const Sketch *sketch)
{
    return !sketch->def            ? ANY_ELEMENTS
           : converts(sketch->def) ? sketch->def->gives
                                   : classes_taken(sketch);
}

static bool turns_into(unsigned checks, const Element *from, const Element *to)
{
    return (!(checks & CHECK_WIDER) || from->bits < to->bits) &&
           (!(checks & CHECK_NARROWER) || from->bits > to->bits) &&
           (!(checks & CHECK_SAME_WIDTH) || from->bits == to->bits);
}

static const Element *usual_element(unsigned classes)
{
    for (size_t i = 0; i < COUNT_OF(elements); i++)
        if (elements[i].class & classes)
            return &elements[i];
    return NULL;
}

/* What the conversion turns into `result`. NULL if nothing does. */
static const Element *source_element(Sketcher *sketcher, const Sketch *op, const Element *result)
{
    const Element *fitting[COUNT_OF(elements)] = {0};
    const unsigned classes = classes_taken(op);
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(elements); i++)
        if (elements[i].class & classes && turns_into(op->def->checks, &elements[i], result))
            fitting[count++] = &elements[i];
    const bool varies = count && op->def->gives != BOOLEANS && sketcher->style != EXTENTS_EQUAL;
    return fitting[varies ? choose(sketcher->chooser, CHOICE_DETAIL, count) : 0];
}

static bool set_element(Sketcher *sketcher, Sketch *sketch, const Element *element)
{
    if (!element)
        return false;
    sketch->element = element->name;
    const Element *data =
        sketch->def && converts(sketch->def) ? source_element(sketcher, sketch, element) : element;
    for (size_t i = 0; i < sketch->operand_count; i++) {
        Sketch *operand = &sketch->operands[i];
        if (!set_element(sketcher, operand,
                         is_data(operand)               ? data
                         : operand->role == INPUT_INDEX ? usual_element(SIGNED_INTEGERS)
                                                        : usual_element(BOOLEANS)))
            return false;
    }
    return true;
}

bool sketch_elements(Sketcher *sketcher, Sketch *root)
{
    return set_element(sketcher, root, usual_element(classes_given(root)));
}
