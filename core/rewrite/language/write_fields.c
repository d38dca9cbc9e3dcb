/* draft_set_fields of fields.h. A rule may compute any numbers, so each writer tests them. */
#include "core/ops/build/spell.h"
#include "core/ops/layouts/named_loops.h"
#include "core/rewrite/language/fields.h"
#include "core/rewrite/workspace.h"

typedef struct Writing {
    Draft *draft;
    const FieldValue *values;
    size_t count;
} Writing;

static void fail(const Writing *writing, const char *fault, const Datum *datum)
{
    Buffer shown = {0};
    datum_print(&shown, datum);
    const Span name = op_name(writing->draft->model);
    rewriter_fail(writing->draft->rewriter, "the new %.*s would not verify: %s %s", SPAN_ARG(name),
                  buffer_text(&shown), fault);
    buffer_free(&shown);
}

static const Datum *present_value(const Writing *writing, const RuleField *field)
{
    const Draft *draft = writing->draft;
    return rule_field_read(field, draft->model, &draft->rewriter->scratch);
}

/* What the rule gives the field, or else the model; no numbers if neither does. */
static Ints wanted_ints(const Writing *writing, RuleField field)
{
    const Datum *datum = NULL;
    for (size_t i = 0; i < writing->count; i++)
        if (rule_field_equal(&writing->values[i].field, &field))
            datum = writing->values[i].datum;
    datum = datum ? datum : present_value(writing, &field);
    Ints ints = {0};
    if (datum && !datum_to_ints(datum, &ints))
        fail(writing, "is too long", datum);
    return ints;
}

static void write_conv_keys(const Writing *writing)
{
    ConvDims dims;
    for (int side = 0; side < CONV_SIDES; side++) {
        Ints axes = {0}, roles = {0};
        for (int part = 0; part < CONV_KEY_COUNT; part++) {
            const Ints key = (int)conv_keys[part].side == side
                                 ? wanted_ints(writing, rule_field_conv_key(part))
                                 : (Ints){0};
            for (int i = 0; i < key.count && axes.count <= MAX_RANK; i++) {
                axes.at[axes.count++] = key.at[i];
                roles.at[roles.count++] = conv_keys[part].role + i;
            }
        }
        Perm places;
        if (!perm_from_ints(&axes, &places)) {
            fail(writing, "are the dimension numbers of one side, and should name each axis once",
                 datum_of_ints(&writing->draft->rewriter->scratch, &axes));
            return;
        }
        places = perm_inverse(&places);
        ints_permute(&roles, &places);
        dims.roles[side] = roles;
    }
    draft_set_conv_dims(writing->draft, &dims);
}

static void write_dot_keys(const Writing *writing)
{
    DotDims dims;
    for (int side = 0; side < 2; side++) {
        dims.batching[side] = wanted_ints(writing, rule_field_dot_key(DOT_BATCHING + side));
        dims.contracting[side] = wanted_ints(writing, rule_field_dot_key(DOT_CONTRACTING + side));
    }
    draft_set_dot_dims(writing->draft, &dims);
}

static void write_ranges(const Writing *writing)
{
    const Ints start = wanted_ints(writing, rule_field_numbers(FIELD_START));
    const Ints limit = wanted_ints(writing, rule_field_numbers(FIELD_LIMIT));
    const Ints strides = wanted_ints(writing, rule_field_numbers(FIELD_STRIDES));
    if (start.count == limit.count && start.count == strides.count)
        draft_set_slice_ranges(writing->draft, &start, &limit, &strides);
    else
        fail(writing, "are its starts, and its limits or strides are not as many",
             datum_of_ints(&writing->draft->rewriter->scratch, &start));
}

/* The loops keep the names that `map` gives them. */
static Span spell_loops(const Writing *writing, AffineMap *map, const Datum *loops)
{
    bool fits = loops->number <= MAX_RANK && datum_to_ints(loops, &map->results);
    for (int i = 0; fits && i < map->results.count; i++) {
        const int64_t loop = map->results.at[i];
        fits = loop >= MAP_ZERO && loop < map->dimension_count;
        map->result_texts[i] = fits && loop >= 0 ? map->dimension_names[loop] : SPAN("0");
    }
    if (!fits) {
        fail(writing, "is no list of its loops", loops);
        return SPAN("");
    }
    const Perm order = perm_identity(map->results.count);
    return spell_map_permuted(writing->draft->rewriter, map, &order);
}

/* For a named product that has none written. */
static void add_maps(const Writing *writing, const Datum *maps)
{
    NamedLoops loops = {0};
    named_loops_of_def(writing->draft->model->def, &loops);
    bool fits = maps->number == TERM_COUNT;
    for (int term = 0; fits && term < TERM_COUNT; term++) {
        Ints *walked = &loops.terms[term];
        fits = maps->items[term].number <= MAX_RANK && datum_to_ints(&maps->items[term], walked);
        for (int i = 0; fits && i < walked->count; i++) {
            fits = walked->at[i] >= 0 && walked->at[i] < MAX_RANK;
            loops.count =
                fits && walked->at[i] >= loops.count ? (int)walked->at[i] + 1 : loops.count;
        }
    }
    if (fits)
        draft_add_indexing_maps(writing->draft, loops.count, loops.terms);
    else
        fail(writing, "are not three lists of its loops", maps);
}

static void write_maps(const Writing *writing, const Datum *maps, const Datum *present)
{
    Draft *draft = writing->draft;
    Span site;
    if (op_has_named_loops(draft->model) &&
        !op_field_site(draft->model, FIELD_INDEXING_MAPS, &site)) {
        add_maps(writing, maps);
        return;
    }
    if (!present || present->number != maps->number) {
        fail(writing, "are not as many maps as the op on the left side has", maps);
        return;
    }
    Span *texts = ARENA_NEW(&draft->rewriter->scratch, Span, maps->number);
    AffineMap map;
    for (int64_t i = 0; i < maps->number; i++)
        if (!datum_equal(&maps->items[i], &present->items[i]) &&
            indexing_map_read(draft->model, (size_t)i, &map))
            texts[i] = spell_loops(writing, &map, &maps->items[i]);
    draft_set_indexing_maps(draft, texts);
}

static void write_map(const Writing *writing, const Datum *loops)
{
    AffineMap map;
    if (transfer_map_read(writing->draft->model, &map))
        draft_set_text(writing->draft, FIELD_PERMUTATION_MAP, spell_loops(writing, &map, loops));
    else
        fail(writing, "is a map for an op that is not on the left side", loops);
}

static void write_permutation(const Writing *writing, const Datum *axes)
{
    Perm perm;
    if (datum_to_perm(axes, &perm))
        draft_set_permutation(writing->draft, &perm);
    else
        fail(writing, "is not a permutation", axes);
}

static bool is_range(const Writing *writing, Field field)
{
    return field >= FIELD_START && field <= FIELD_STRIDES &&
           op_has_slice_ranges(writing->draft->model);
}

static void write_field(const Writing *writing, const FieldValue *value, const Datum *present)
{
    const RuleField *field = &value->field;
    if (field->form == FORM_CONV_KEY) {
        write_conv_keys(writing);
    } else if (field->form == FORM_DOT_KEY) {
        write_dot_keys(writing);
    } else if (field->form == FORM_MAPS) {
        write_maps(writing, value->datum, present);
    } else if (field->form == FORM_MAP) {
        write_map(writing, value->datum);
    } else if (field->form == FORM_GROUPS) {
        datum_print(rewriter_text(writing->draft->rewriter), value->datum);
        draft_set_text(writing->draft, field->field, rewriter_keep(writing->draft->rewriter));
    } else if (field->form == FORM_PERMUTATION) {
        write_permutation(writing, value->datum);
    } else if (is_range(writing, field->field)) {
        write_ranges(writing);
    } else {
        const Ints ints = wanted_ints(writing, *field);
        draft_set_ints(writing->draft, field->field, &ints);
    }
}

void draft_set_fields(Draft *draft, const FieldValue *values, size_t count)
{
    const Writing writing = {draft, values, count};
    bool is_written[FIELD_COUNT] = {false};
    for (const FieldValue *value = values; value < values + count && !draft->rewriter->failure;
         value++) {
        const Field text =
            is_range(&writing, value->field.field) ? FIELD_START : value->field.field;
        if (value->field.form == FORM_RESULT_SHAPE || is_written[text])
            continue;
        const Datum *present = present_value(&writing, &value->field);
        is_written[text] = !present || !datum_equal(present, value->datum);
        if (is_written[text])
            write_field(&writing, value, present);
    }
}
