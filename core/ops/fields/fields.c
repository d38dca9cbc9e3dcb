#include "core/ops/fields/fields.h"

#include "core/ir/address.h"
#include "core/ops/family.h"
#include "core/ops/fields/field_readers.h"
#include "core/text/alias.h"
#include "core/text/lexer.h"

const FieldInfo field_infos[FIELD_COUNT] = {
#define FIELD(NAME, name, holds, title) [FIELD_##NAME] = {name, holds, title},
#include "core/ops/fields/field_list.h"
#undef FIELD
};

Span op_text_after_name(const Op *op)
{
    return span_between(span_end(op_name(op)) + op->generic, op->text + op->end);
}

Span token_as_dictionary(const Scope *scope, Span token)
{
    if (token.data[0] == '<')
        token = span_trim(group_contents(token));
    else if (token.data[0] == '#')
        token = alias_resolve(scope, token);
    return span_starts_with(token, "{") ? token : (Span){0};
}

bool op_attribute(const Op *op, const char *keys, Span *value)
{
    Span token, rest = op_text_after_name(op);
    /* An alias may stand for a whole dictionary. */
    if (span_lacks_all(rest, keys) && span_lacks_all(rest, "#"))
        return false;
    while (next_token(&rest, &token)) {
        const Span dictionary = token_as_dictionary(op_scope(op), token);
        if (dictionary.length && entry_find(dictionary, keys, value))
            return true;
    }
    return false;
}

static const FieldSource *source_of(const Op *op, Field field)
{
    return op->def ? op_def_source(op->def, field) : NULL;
}

static bool find_site(const Op *op, const FieldSource *source, Span *site)
{
    if (source->field == FIELD_PERMUTATION && op->permutation_length) {
        *site = (Span){op->text + op->colon - op->permutation_before_colon, op->permutation_length};
        return true;
    }
    if (source->reader && (!op->generic || source->reader == dimension_numbers_reader) &&
        source->reader->find(op, source->keywords, site))
        return true;
    /* A user's custom syntax may well print an attribute outside the braces. */
    return source->keys &&
           (op_attribute(op, source->keys, site) ||
            (op->def->is_declared && !op->generic && op_keyword(op, source->keys, site)));
}

bool op_field_site(const Op *op, Field field, Span *site)
{
    const FieldSource *source = source_of(op, field);
    return source && find_site(op, source, site);
}

bool op_omits_empty_list(const Op *op, Field field)
{
    const FieldSource *source = source_of(op, field);
    Span site;
    return source && source->reader == dimension_numbers_reader && field != FIELD_INDEX_VECTOR &&
           !find_site(op, source, &site);
}

bool op_field(const Op *op, Field field, Span *value)
{
    const FieldSource *source = source_of(op, field);
    Span site;
    if (source && find_site(op, source, &site))
        *value = alias_resolve(op_scope(op), site);
    else if (source && source->fixed.data)
        *value = source->fixed;
    else
        return false;
    return true;
}

int op_field_operand(const Op *op, Field field)
{
    const FieldSource *source = source_of(op, field);
    if (!source || source->operand < 0 || source->operand >= (int)op->operand_count ||
        (op->def->may_have_destination && op->def->traits & HAS_DESTINATION &&
         source->operand + 1 == (int)op->operand_count))
        return -1;
    const Type *type = op_operand_type(op, (size_t)source->operand);
    return type && span_is(type->spelling, "none") ? -1 : source->operand;
}

bool op_field_is_dynamic(const Op *op, Field field)
{
    Ints list;
    return op_field_operand(op, field) >= 0 && !op_ints(op, field, &list);
}

bool op_operand_holds_numbers(const Op *op, size_t index)
{
    for (size_t i = 0; i < op->def->source_count; i++)
        if (op->def->sources[i].operand == (int)index)
            return field_infos[op->def->sources[i].field].content != HOLDS_TEXT;
    return false;
}

size_t op_data_count(const Op *op)
{
    const OpDef *def = op->def;
    const bool has_destination = def->traits & HAS_DESTINATION;
    size_t count = (def->traits & HAS_PARAMETERS ? def->least_operands : op->operand_count);
    count -= has_destination && count;
    for (size_t i = 0; i < def->source_count; i++)
        if (def->sources[i].operand >= 0 && (size_t)def->sources[i].operand < count)
            count = (size_t)def->sources[i].operand;
    return count;
}

bool op_has_slice_ranges(const Op *op)
{
    const FieldSource *source = source_of(op, FIELD_START);
    Span site;
    return source && source->reader == ranges_reader && !op->generic &&
           ranges_reader->find(op, NULL, &site);
}

/* [start:limit:stride, ...], where the stride may be left out. */
static bool read_ranges(Span ranges, Field field, Ints *ints)
{
    ints->count = 0;
    Span range;
    for (Span rest = group_contents(ranges); next_item(&rest, &range); ints->count++) {
        int64_t numbers[3] = {0, 0, 1};
        size_t count = 0;
        for (Span part; span_split(&range, ':', &part); count++)
            if (count == COUNT_OF(numbers) || !span_to_int(span_trim(part), &numbers[count]))
                return false;
        if (count < 2 || ints->count == MAX_RANK)
            return false;
        ints->at[ints->count] = numbers[field - FIELD_START];
    }
    return true;
}

/* The dimension that each result of `(i, j) -> (j, i)` is, with or without `affine_map<>`. */
static bool read_map_results(Span map, Ints *ints)
{
    Span rest = span_starts_with(map, "(") ? map : group_contents(map);
    Span names, arrow, results, result, name;
    if (!next_token(&rest, &names) || !next_token(&rest, &arrow) || !next_token(&rest, &results))
        return false;
    ints->count = 0;
    for (results = group_contents(results); next_item(&results, &result); ints->count++) {
        if (ints->count == MAX_RANK)
            return false;
        ints->at[ints->count] = -1;
        Span others = group_contents(names);
        for (int i = 0; next_item(&others, &name); i++)
            ints->at[ints->count] = span_equal(name, result) ? i : ints->at[ints->count];
    }
    return true;
}

static bool read_list(const Op *list, Ints *ints)
{
    /* A list that some op may change is not pure. */
    if (!op_is_pure(list))
        return false;
    if (list->operand_count > COUNT_OF(ints->at))
        return false;
    for (ints->count = 0; ints->count < (int)list->operand_count; ints->count++) {
        const Op *item = op_operand(list, (size_t)ints->count)->op;
        if (!op_is_literal(item) || !op_int(item, FIELD_VALUE, &ints->at[ints->count]))
            return false;
    }
    return true;
}

static bool read_ints(const Op *op, Field field, Ints *ints)
{
    const int operand = op_field_operand(op, field);
    if (operand >= 0) {
        op = op_operand(op, (size_t)operand)->op;
        if (op_kind(op) == OP_LIST)
            return read_list(op, ints);
        field = FIELD_VALUE;
        if (!op_is_literal(op))
            return false;
    }
    Span text;
    if (!op_field(op, field, &text))
        return false;
    if (field >= FIELD_START && field <= FIELD_STRIDES && op_has_slice_ranges(op))
        return read_ranges(text, field, ints);
    if (field == FIELD_PERMUTATION && span_find(text, "->"))
        return read_map_results(text, ints);
    /* A unit attribute is true by being there. */
    if (!text.length && field_infos[field].content == HOLDS_NUMBER) {
        *ints = (Ints){1, {1}};
        return true;
    }
    return ints_read(op_scope(op), text, ints);
}

/* Axes are those of the value that has the most: the first operand, or the result. */
static int axis_count(const Op *op)
{
    const Type *operand = op->operand_count ? op_operand_type(op, 0) : NULL;
    const Type *result = op->result_count ? op->results[0].type : NULL;
    const int rank = operand ? operand->rank : 0;
    return result && result->rank > rank && op->def->kind != OP_TRANSPOSE ? result->rank : rank;
}

void op_count_from_start(const Op *op, Field field, Ints *ints)
{
    const FieldContent content = field_infos[field].content;
    if ((content == HOLDS_AXIS || content == HOLDS_AXES) &&
        (!(op->def->traits & HAS_PLAIN_AXES) || op->def->family->counts_from_end))
        for (int i = 0; i < ints->count; i++)
            if (ints->at[i] < 0 && ints->at[i] >= -axis_count(op))
                ints->at[i] += axis_count(op);
}

bool op_ints(const Op *op, Field field, Ints *ints)
{
    if (!read_ints(op, field, ints))
        return false;
    op_count_from_start(op, field, ints);
    return true;
}

bool op_int(const Op *op, Field field, int64_t *value)
{
    Ints ints;
    if (!op_ints(op, field, &ints) || ints.count != 1)
        return false;
    *value = ints.at[0];
    return true;
}

bool op_flag(const Op *op, Field field)
{
    int64_t value;
    return op_int(op, field, &value) && value;
}

bool op_axes(const Op *op, Ints *axes)
{
    return op_ints(op, op_describes(op, FIELD_AXIS) ? FIELD_AXIS : FIELD_DIMENSIONS, axes);
}

static Literal find_literal(const Op *constant)
{
    const bool is_data = constant->def && constant->def->kind == OP_CONSTANT;
    const Type *result = is_data && constant->result_count ? constant->results[0].type : NULL;
    Span text = SPAN("");
    op_field(constant, FIELD_VALUE, &text);
    return literal_read_as(op_scope(constant), text, result);
}

/* Finding the ends of a model's weights means reading them, and every match asks. A new op is not
 * remembered, as its memory may be taken back. */
Literal constant_literal(const Op *constant)
{
    enum { LARGE_CONSTANT = 4096 };
    if (constant->length < LARGE_CONSTANT || constant->is_new || !constant->result_count ||
        !constant->results[0].type)
        return find_literal(constant);
    Module *module = op_scope(constant)->module;
    MapEntry *known = map_entry(&module->literals, POINTER_KEY(constant));
    if (!known->pointer) {
        const Literal literal = find_literal(constant);
        known->pointer = arena_copy(&module->tables, &literal, sizeof literal);
    }
    return *(const Literal *)known->pointer;
}

bool reduce_applied_op(const Op *reduce, Span *name)
{
    Span braces = op_text_after_name(reduce);
    if (!reduce->generic && next_token(&braces, name) && name->data[0] == '{') {
        braces = group_contents(*name);
        return next_token(&braces, name);
    }
    for (Span rest = op_text_after_name(reduce); !reduce->generic && next_token(&rest, name);)
        if (span_is(*name, "applies"))
            return next_token(&rest, name);
    return false;
}

Scope *call_target(const Op *call)
{
    Span rest = op_text_after_name(call);
    Span symbol;
    if (call->generic ? !op_attribute(call, "callee", &symbol) : !next_token(&rest, &symbol))
        return NULL;
    return span_starts_with(symbol, "@") ? scope_find_callee(op_scope(call), span_after(symbol, 1))
                                         : NULL;
}

size_t linalg_input_count(const Op *op)
{
    Span token;
    Ints sizes;
    if (op->def->kind == OP_ACCUMULATE)
        return op->operand_count / 2;
    if (op->def->kind != OP_GENERIC)
        return op->operand_count - 1;
    if (op->generic)
        return op_attribute(op, "operandSegmentSizes|operand_segment_sizes", &token) &&
                       ints_read(op_scope(op), token, &sizes) && sizes.count &&
                       (uint64_t)sizes.at[0] <= op->operand_count
                   ? (size_t)sizes.at[0]
                   : op->operand_count;
    Span rest = op_text_after_name(op);
    while (next_token(&rest, &token) && !span_is(token, "outs"))
        ;
    size_t count = 0;
    while (count < op->operand_count && op->text + op->operands[count].at < rest.data)
        count++;
    return count;
}
