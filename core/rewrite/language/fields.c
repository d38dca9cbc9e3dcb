#include "core/rewrite/language/fields.h"

#include "core/ops/layouts/named_loops.h"
#include "core/text/lexer.h"

const RuleField rule_field_permutation = {FORM_PERMUTATION, SORT_LIST, FIELD_PERMUTATION, 0};
const RuleField rule_field_maps = {FORM_MAPS, SORT_LISTS, FIELD_INDEXING_MAPS, 0};
const RuleField rule_field_groups = {FORM_GROUPS, SORT_LISTS, FIELD_REASSOCIATION, 0};

RuleField rule_field_numbers(Field field)
{
    const FieldContent content = field_infos[field].content;
    const bool is_single = content == HOLDS_NUMBER || content == HOLDS_AXIS;
    return (RuleField){FORM_NUMBERS, is_single ? SORT_INTEGER : SORT_LIST, field, 0};
}

RuleField rule_field_conv_key(int part)
{
    return (RuleField){FORM_CONV_KEY, conv_keys[part].role ? SORT_INTEGER : SORT_LIST,
                       FIELD_CONV_DIMENSIONS, part};
}

RuleField rule_field_dot_key(int part)
{
    return (RuleField){FORM_DOT_KEY, SORT_LIST, FIELD_DOT_DIMENSIONS, part};
}

bool rule_field_equal(const RuleField *a, const RuleField *b)
{
    return a->form == b->form && a->field == b->field && a->part == b->part;
}

typedef struct Lookup {
    Suggestions *nearest;
    RuleField *field;
    bool found, suggests;
} Lookup;

/* `names` is as "a|b", or NULL. */
static void offer(Lookup *lookup, const char *names, RuleField field)
{
    for (Span rest = span_of(names ? names : ""), name;
         !lookup->found && span_split(&rest, '|', &name);) {
        if (lookup->suggests)
            suggestions_offer(lookup->nearest, name);
        lookup->found = span_equal(name, lookup->nearest->typed);
        *lookup->field = field;
    }
}

static void offer_source(Lookup *lookup, const OpDef *def, const FieldSource *source)
{
    static const char *const dot_keys[DOT_KEY_COUNT] = {
        "lhs_batching_dimensions", "rhs_batching_dimensions", "lhs_contracting_dimensions",
        "rhs_contracting_dimensions"};
    const Field field = source->field;
    for (int i = 0; field == FIELD_CONV_DIMENSIONS && i < CONV_KEY_COUNT; i++)
        offer(lookup, conv_keys[i].name, rule_field_conv_key(i));
    for (int i = 0; field == FIELD_DOT_DIMENSIONS && i < DOT_KEY_COUNT; i++)
        offer(lookup, dot_keys[i], rule_field_dot_key(i));
    const RuleField named =
        field == FIELD_INDEXING_MAPS     ? rule_field_maps
        : field == FIELD_REASSOCIATION   ? rule_field_groups
        : field == FIELD_PERMUTATION_MAP ? (RuleField){FORM_MAP, SORT_LIST, field, 0}
        : field == FIELD_PERMUTATION && def->kind == OP_TRANSPOSE ? rule_field_permutation
                                                                  : rule_field_numbers(field);
    if (named.form == FORM_NUMBERS && field_infos[field].content == HOLDS_TEXT)
        return;
    offer(lookup, source->keys, named);
    offer(lookup, source->keywords, named);
    offer(lookup, field_infos[field].name, named);
}

bool rule_field_find(const OpDef *def, Suggestions *nearest, RuleField *field)
{
    Lookup lookup = {nearest, field, false, false};
    for (int pass = 0; pass < 2 && !lookup.found; pass++, lookup.suggests = true) {
        for (size_t i = 0; i < def->source_count; i++)
            offer_source(&lookup, def, &def->sources[i]);
        offer(&lookup, "shape", (RuleField){FORM_RESULT_SHAPE, SORT_LIST, FIELD_NONE, 0});
    }
    return lookup.found;
}

bool operand_is_implied(const OpDef *def, size_t index)
{
    for (size_t i = 0; i < def->source_count; i++)
        if (def->sources[i].operand == (int)index)
            return true;
    return def->traits & HAS_PARAMETERS && index >= def->least_operands;
}

size_t least_written_operands(const OpDef *def)
{
    size_t count = def->least_operands;
    while (count && operand_is_implied(def, count - 1))
        count--;
    return count;
}

static bool read_conv_key(const Op *op, const ConvKey *key, Ints *axes)
{
    ConvDims dims;
    if (!conv_dims_read(op, &dims))
        return false;
    const Ints *roles = &dims.roles[key->side];
    axes->count = key->role ? 1 : roles->count - 2;
    for (int i = 0; i < axes->count; i++)
        axes->at[i] = ints_find(roles, key->role + i);
    return true;
}

static bool read_dot_key(const Op *op, int part, Ints *axes)
{
    DotDims dims;
    if (!dot_dims_read(op, &dims))
        return false;
    *axes = (part < DOT_CONTRACTING ? dims.batching : dims.contracting)[part % 2];
    return true;
}

static const Datum *loops_of(const AffineMap *map, Arena *arena)
{
    return ints_find(&map->results, MAP_EXPRESSION) < 0 ? datum_of_ints(arena, &map->results)
                                                        : NULL;
}

/* A named product that has none written has those of its formula. */
static const Datum *read_maps(const Op *op, Arena *arena)
{
    NamedLoops named;
    if (op_has_named_loops(op))
        return named_loops_read(op, &named) ? datum_of_lists(arena, named.terms, TERM_COUNT) : NULL;
    Datum *maps = datum_list(arena, op->operand_count);
    AffineMap map;
    for (maps->number = 0;
         maps->number < op->operand_count && indexing_map_read(op, (size_t)maps->number, &map);) {
        const Datum *loops = loops_of(&map, arena);
        if (!loops)
            return NULL;
        maps->items[maps->number++] = *loops;
    }
    return maps;
}

static const Datum *read_groups(const Op *op, Arena *arena)
{
    Span list = SPAN("[]"), group;
    Ints axes;
    op_field(op, FIELD_REASSOCIATION, &list);
    Datum *groups = datum_list(arena, MAX_RANK);
    groups->number = 0;
    for (Span rest = group_contents(list); next_item(&rest, &group);) {
        if (groups->number == MAX_RANK || !ints_read(op_scope(op), group, &axes))
            return NULL;
        groups->items[groups->number++] = *datum_of_ints(arena, &axes);
    }
    return groups;
}

static bool read_ints(const RuleField *field, const Op *op, Ints *ints)
{
    if (field->form == FORM_CONV_KEY)
        return read_conv_key(op, &conv_keys[field->part], ints);
    if (field->form == FORM_DOT_KEY)
        return read_dot_key(op, field->part, ints);
    if (field->form == FORM_NUMBERS) {
        if (op_ints(op, field->field, ints))
            return true;
        ints->count = 0;
        return op_omits_empty_list(op, field->field);
    }
    const Type *type = op->results[0].type;
    for (ints->count = 0; ints->count < type->rank; ints->count++)
        ints->at[ints->count] = type->extents[ints->count];
    return type->ranked;
}

const Datum *rule_field_read(const RuleField *field, const Op *op, Arena *arena)
{
    Perm perm;
    AffineMap map;
    Ints ints;
    switch (field->form) {
    case FORM_PERMUTATION:
        return transpose_permutation(op, &perm) ? datum_of_perm(arena, &perm) : NULL;
    case FORM_MAPS:
        return read_maps(op, arena);
    case FORM_GROUPS:
        return read_groups(op, arena);
    case FORM_MAP:
        return transfer_map_read(op, &map) ? loops_of(&map, arena) : NULL;
    default:
        if (!read_ints(field, op, &ints))
            return NULL;
        return field->sort == SORT_LIST ? datum_of_ints(arena, &ints)
               : ints.count == 1        ? datum_integer(arena, ints.at[0])
                                        : NULL;
    }
}
