#include "core/ops/fields.h"

#include "core/ir/address.h"
#include "core/ops/signature.h"
#include "core/text/alias.h"
#include "core/text/lexer.h"

/* How the custom syntax spells a field when it has no keyword. */
typedef enum Position { NOWHERE, FIRST_LIST, FIRST_ATTRIBUTE, IN_WINDOW, DOT_KEYWORDS } Position;

typedef struct Spelling {
    const char *keys;     /* in a dictionary */
    const char *keywords; /* in the custom syntax */
    Position position;
    int operand; /* where later TOSA releases have it; 0 for none */
} Spelling;

static const Spelling spellings[OP_KIND_COUNT][FIELD_COUNT] = {
    [OP_TRANSPOSE][FIELD_PERMUTATION] = {"perms|permutation|transp", "dims|permutation", FIRST_LIST,
                                         1},
    [OP_CONSTANT][FIELD_VALUE] = {"value|values", .position = FIRST_ATTRIBUTE},
    [OP_CONST_SHAPE][FIELD_VALUE] = {.keys = "value|values"},
    [OP_IOTA][FIELD_AXIS] = {"iota_dimension", .keywords = "dim"},
    [OP_RESHAPE][FIELD_NEW_SHAPE] = {"new_shape", .operand = 1},
    [OP_BROADCAST][FIELD_DIMENSIONS] = {"broadcast_dimensions|dimensions",
                                        .keywords = "dims|dimensions"},
    [OP_SLICE][FIELD_START] = {"start_indices|start", NULL, FIRST_LIST, 1},
    [OP_SLICE][FIELD_LIMIT] = {"limit_indices", .position = FIRST_LIST},
    [OP_SLICE][FIELD_STRIDES] = {"strides", .position = FIRST_LIST},
    [OP_SLICE][FIELD_SIZES] = {"size", .operand = 2},
    [OP_DYNAMIC_SLICE][FIELD_SIZES] = {"slice_sizes", .keywords = "sizes"},
    [OP_PAD][FIELD_LOW] = {"edge_padding_low", .keywords = "low"},
    [OP_PAD][FIELD_HIGH] = {"edge_padding_high", .keywords = "high"},
    [OP_PAD][FIELD_INTERIOR] = {"interior_padding", .keywords = "interior"},
    [OP_PAD][FIELD_PADDING] = {"padding", .operand = 1},
    [OP_CONCAT][FIELD_AXIS] = {"dimension|axis", .keywords = "dim"},
    [OP_REVERSE][FIELD_DIMENSIONS] = {"dimensions", .keywords = "dims"},
    [OP_REVERSE][FIELD_AXIS] = {.keys = "axis"},
    [OP_TILE][FIELD_MULTIPLES] = {"multiples", .operand = 1},
    [OP_REDUCE][FIELD_DIMENSIONS] = {"dimensions", .keywords = "dimensions"},
    [OP_REDUCE][FIELD_AXIS] = {.keys = "axis"},
    [OP_REDUCE_WINDOW][FIELD_WINDOW] = {.keys = "window_dimensions"},
    [OP_REDUCE_WINDOW][FIELD_WINDOW_STRIDES] = {.keys = "window_strides"},
    [OP_REDUCE_WINDOW][FIELD_BASE_DILATIONS] = {.keys = "base_dilations"},
    [OP_REDUCE_WINDOW][FIELD_WINDOW_DILATIONS] = {.keys = "window_dilations"},
    [OP_REDUCE_WINDOW][FIELD_PADDING] = {.keys = "padding"},
    [OP_BATCH_NORM][FIELD_AXIS] = {.keys = "feature_index"},
    [OP_CONVOLUTION][FIELD_CONV_DIMENSIONS] = {"dimension_numbers", .keywords = "dim_numbers"},
    [OP_CONVOLUTION][FIELD_WINDOW_STRIDES] = {"window_strides", "stride", .position = IN_WINDOW},
    [OP_CONVOLUTION][FIELD_PADDING] = {"padding", "pad", .position = IN_WINDOW},
    [OP_CONVOLUTION][FIELD_BASE_DILATIONS] = {"lhs_dilation", "lhs_dilate", .position = IN_WINDOW},
    [OP_CONVOLUTION][FIELD_WINDOW_DILATIONS] = {"rhs_dilation", "rhs_dilate",
                                                .position = IN_WINDOW},
    [OP_CONVOLUTION][FIELD_WINDOW_REVERSAL] = {"window_reversal", "reverse", .position = IN_WINDOW},
    [OP_CONVOLUTION][FIELD_FEATURE_GROUPS] = {.keys = "feature_group_count"},
    [OP_CONVOLUTION][FIELD_BATCH_GROUPS] = {.keys = "batch_group_count"},
    [OP_CONVOLUTION][FIELD_PRECISION] = {.keys = "precision_config"},
    [OP_DOT_GENERAL][FIELD_DOT_DIMENSIONS] = {"dot_dimension_numbers", .position = DOT_KEYWORDS},
    [OP_DOT_GENERAL][FIELD_PRECISION] = {"precision_config", .keywords = "precision"},
    [OP_EINSUM][FIELD_EINSUM] = {"einsum_config", .keywords = "config"},
    [OP_CONTRACT][FIELD_INDEXING_MAPS] = {.keys = "indexing_maps"},
    [OP_CONTRACT][FIELD_ITERATOR_TYPES] = {.keys = "iterator_types"},
    [OP_CONTRACT][FIELD_KIND] = {.keys = "kind"},
    [OP_MULTI_REDUCTION][FIELD_DIMENSIONS] = {"reduction_dims", .position = FIRST_LIST},
    [OP_MULTI_REDUCTION][FIELD_KIND] = {"kind", .position = FIRST_ATTRIBUTE},
    [OP_CONSTANT_MASK][FIELD_SIZES] = {"mask_dim_sizes", .position = FIRST_LIST},
    [OP_TRANSFER_READ][FIELD_IN_BOUNDS] = {.keys = "in_bounds"},
    [OP_TRANSFER_READ][FIELD_PERMUTATION_MAP] = {.keys = "permutation_map"},
    [OP_TRANSFER_WRITE][FIELD_IN_BOUNDS] = {.keys = "in_bounds"},
    [OP_TRANSFER_WRITE][FIELD_PERMUTATION_MAP] = {.keys = "permutation_map"},
    [OP_GENERIC][FIELD_INDEXING_MAPS] = {.keys = "indexing_maps"},
    [OP_GENERIC][FIELD_ITERATOR_TYPES] = {.keys = "iterator_types"},
};

static const Spelling *spelling_of(const Op *op, Field field)
{
    return &spellings[op->def ? op->def->kind : OP_OPAQUE][field];
}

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
    Span token;
    for (Span rest = op_text_after_name(op); next_token(&rest, &token);) {
        const Span dictionary = token_as_dictionary(op_scope(op), token);
        if (dictionary.length && entry_find(dictionary, keys, value))
            return true;
    }
    return false;
}

/* One token, `name<...>`, or lists joined by `x` and `->`. */
static bool next_value(Span *rest, Span *value)
{
    if (!next_token(rest, value))
        return false;
    Span token;
    for (Span ahead = *rest; next_token(&ahead, &token); *rest = ahead) {
        const bool joins = span_is_any(token, "x|->") && next_token(&ahead, &token);
        if (joins ? token.data[0] != '[' : token.data[0] != '<')
            break;
        *value = span_between(value->data, span_end(token));
    }
    return true;
}

/* `entry` gets `keyword = value`. */
static bool find_keyword(const Op *op, const char *keywords, Span *entry, Span *value)
{
    Span previous = {0};
    Span token;
    for (Span rest = op_text_after_name(op); next_token(&rest, &token); previous = token)
        if (token.data[0] == '=' && span_is_any(previous, keywords) && next_value(&rest, value)) {
            *entry = span_between(previous.data, span_end(*value));
            return true;
        }
    return false;
}

bool op_keyword(const Op *op, const char *keywords, Span *value)
{
    Span entry;
    return find_keyword(op, keywords, &entry, value);
}

static bool find_first_list(const Op *op, Span *site)
{
    for (Span rest = op_text_after_name(op); next_token(&rest, site) && site->data[0] != ':';)
        if (site->data[0] == '[')
            return true;
    return false;
}

static bool find_first_attribute(const Op *op, Span *site)
{
    Span rest = op_text_after_name(op);
    const char *first = skip_trivia(rest.data, span_end(rest));
    if (peek(first, span_end(rest)) == '{' && next_token(&rest, site))
        first = skip_trivia(rest.data, span_end(rest));
    if (strchr("(:", peek(first, span_end(rest))))
        return false;
    /* A constant's type is part of its value, and the data need not be scanned to find it. */
    const Signature *signature = op->def->kind == OP_CONSTANT ? op_signature(op) : NULL;
    if (!signature)
        return next_value(&rest, site);
    *site = span_between(first, signature_origin(op, signature) + signature->end);
    return !signature->functional;
}

static bool find_dot_keywords(const Op *op, Span *site)
{
    Span value;
    Span batching;
    if (!find_keyword(op, "contracting_dims", site, &value))
        return false;
    if (find_keyword(op, "batching_dims", &batching, &value) && batching.data < site->data)
        *site = span_between(batching.data, span_end(*site));
    return true;
}

static bool find_in_custom_syntax(const Op *op, const Spelling *spelling, Span *site)
{
    Span window;
    if (spelling->position == IN_WINDOW)
        return op_keyword(op, "window", &window) && entry_find(window, spelling->keywords, site);
    if (spelling->position == FIRST_LIST && op->def->dialect == DIALECT_VECTOR)
        return find_first_list(op, site);
    if (spelling->keywords)
        return op_keyword(op, spelling->keywords, site);
    return (spelling->position == FIRST_LIST && find_first_list(op, site)) ||
           (spelling->position == FIRST_ATTRIBUTE && find_first_attribute(op, site)) ||
           (spelling->position == DOT_KEYWORDS && find_dot_keywords(op, site));
}

bool op_field_site(const Op *op, Field field, Span *site)
{
    if (field == FIELD_PERMUTATION && op->permutation_length) {
        *site = (Span){op->text + op->colon - op->permutation_before_colon, op->permutation_length};
        return true;
    }
    const Spelling *spelling = spelling_of(op, field);
    if (!spelling->keys)
        return false;
    const bool has_own_syntax = !op->generic && op->def->dialect != DIALECT_TOSA;
    return (has_own_syntax && find_in_custom_syntax(op, spelling, site)) ||
           op_attribute(op, spelling->keys, site);
}

bool op_field(const Op *op, Field field, Span *value)
{
    if (!op_field_site(op, field, value))
        return false;
    *value = alias_resolve(op_scope(op), *value);
    return true;
}

int op_field_operand(const Op *op, Field field)
{
    const int operand = spelling_of(op, field)->operand;
    return operand && op->def->dialect == DIALECT_TOSA && operand < (int)op->operand_count ? operand
                                                                                           : -1;
}

bool op_has_slice_ranges(const Op *op)
{
    Span site;
    return op->def->kind == OP_SLICE && op->def->dialect == DIALECT_STABLEHLO && !op->generic &&
           find_first_list(op, &site);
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

bool op_ints(const Op *op, Field field, Ints *ints)
{
    const int operand = op_field_operand(op, field);
    if (operand >= 0) {
        op = op_operand(op, (size_t)operand)->op;
        field = FIELD_VALUE;
        if (!op || op->fault)
            return false;
    }
    Span text;
    if (!op_field(op, field, &text))
        return false;
    return op_has_slice_ranges(op) ? read_ranges(text, field, ints)
                                   : ints_read(op_scope(op), text, ints);
}

bool op_int(const Op *op, Field field, int64_t *value)
{
    Ints ints;
    if (!op_ints(op, field, &ints) || ints.count != 1)
        return false;
    *value = ints.at[0];
    return true;
}

bool transpose_permutation(const Op *transpose, Perm *perm)
{
    if (transpose->permutation) {
        *perm = *transpose->permutation;
        return true;
    }
    Ints axes;
    return op_ints(transpose, FIELD_PERMUTATION, &axes) && perm_from_ints(&axes, perm);
}

bool reduce_applied_op(const Op *reduce, Span *name)
{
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
