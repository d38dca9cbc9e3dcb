/* An op's fields as rules name them: by upstream's attribute names, whatever the custom syntax
 * prints, and with dimension numbers taken apart into their keys. */
#pragma once

#include "core/base/suggest.h"
#include "core/ops/build/draft.h"
#include "core/rewrite/language/datum.h"

typedef enum FieldForm {
    FORM_NUMBERS,
    FORM_PERMUTATION, /* of any transpose, also one that swaps two axes */
    FORM_CONV_KEY,    /* `part` is its place in conv_keys */
    FORM_DOT_KEY,     /* `part` is a DotKey */
    FORM_MAPS,
    FORM_MAP,
    FORM_GROUPS,       /* of the axes that an expand_shape or a collapse_shape joins */
    FORM_RESULT_SHAPE, /* `shape`, for an op whose operands and fields do not tell it */
} FieldForm;

/* Add 1 for the right operand. */
typedef enum DotKey { DOT_BATCHING = 0, DOT_CONTRACTING = 2, DOT_KEY_COUNT = 4 } DotKey;

typedef struct RuleField {
    FieldForm form;
    Sort sort;
    Field field;
    int part;
} RuleField;

extern const RuleField rule_field_permutation, rule_field_maps, rule_field_groups;

RuleField rule_field_numbers(Field field);
RuleField rule_field_conv_key(int part);
RuleField rule_field_dot_key(int part);
/* Looks for `nearest->typed`. On false, `nearest` has been offered the op's fields. */
bool rule_field_find(const OpDef *def, Suggestions *nearest, RuleField *field);
bool rule_field_equal(const RuleField *a, const RuleField *b);
/* Whether an operand holds a field or a parameter, so that a rule need not write it. */
bool operand_is_implied(const OpDef *def, size_t index);
size_t least_written_operands(const OpDef *def);

/* NULL if the op lacks it, or has it only at run time. */
const Datum *rule_field_read(const RuleField *field, const Op *op, Arena *arena);

typedef struct FieldValue {
    RuleField field;
    const Datum *datum;
} FieldValue;

/* Sets them all at once, as several may share their text. Those that the model has already keep
 * their spelling. Values that cannot be written fail the step. */
void draft_set_fields(Draft *draft, const FieldValue *values, size_t count);
