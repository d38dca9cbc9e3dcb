#include "core/ops/fields/dimensions.h"

#include "core/text/lexer.h"

const ConvKey conv_keys[CONV_KEY_COUNT] = {
    {"input_batch_dimension", CONV_INPUT, ROLE_BATCH},
    {"input_feature_dimension", CONV_INPUT, ROLE_FEATURE},
    {"input_spatial_dimensions", CONV_INPUT, 0},
    {"kernel_input_feature_dimension", CONV_KERNEL, ROLE_KERNEL_INPUT},
    {"kernel_output_feature_dimension", CONV_KERNEL, ROLE_KERNEL_OUTPUT},
    {"kernel_spatial_dimensions", CONV_KERNEL, 0},
    {"output_batch_dimension", CONV_OUTPUT, ROLE_BATCH},
    {"output_feature_dimension", CONV_OUTPUT, ROLE_FEATURE},
    {"output_spatial_dimensions", CONV_OUTPUT, 0},
};

/* In the order of the roles from -1 down. */
static const char role_letters[] = "bfio";

/* `...` stands for as many spatial axes as `rank` leaves beside two others. */
static bool read_roles(Span list, int rank, Ints *roles)
{
    roles->count = 0;
    Span item;
    for (Span rest = group_contents(list); next_item(&rest, &item); roles->count++) {
        if (roles->count + (span_is(item, "...") ? rank - 2 : 1) > MAX_RANK)
            return false;
        if (span_is(item, "...")) {
            for (int spatial = 0; spatial < rank - 2; spatial++)
                roles->at[roles->count++] = spatial;
            roles->count--;
            continue;
        }
        int64_t *role = &roles->at[roles->count];
        const char *letter =
            item.length == 1 && item.data[0] ? strchr(role_letters, item.data[0]) : NULL;
        if (letter)
            *role = ROLE_BATCH - (letter - role_letters);
        else if (!span_to_int(item, role) || *role < 0)
            return false;
    }
    return true;
}

bool conv_layouts_read(Span text, int rank, ConvDims *dims)
{
    int side = 0;
    for (Span token; next_token(&text, &token);)
        if (token.data[0] == '[' &&
            (side == CONV_SIDES || !read_roles(token, rank, &dims->roles[side++])))
            return false;
    return side == CONV_SIDES;
}

/* A key that is left out is 0, or an empty list. */
static bool read_conv_key(const Scope *scope, Span entries, const ConvKey *key, Ints *axes)
{
    Span name;
    Span value;
    while (next_entry(&entries, &name, &value))
        if (span_is(name, key->name))
            return ints_read(scope, value, axes) && (!key->role || axes->count == 1);
    axes->count = key->role != 0;
    axes->at[0] = 0;
    return true;
}

static bool read_long_form(const Scope *scope, Span entries, ConvDims *dims)
{
    uint64_t named[CONV_SIDES] = {0};
    for (int side = 0; side < CONV_SIDES; side++)
        dims->roles[side].count = 0;
    for (const ConvKey *key = conv_keys; key < conv_keys + CONV_KEY_COUNT; key++) {
        Ints axes;
        if (!read_conv_key(scope, entries, key, &axes))
            return false;
        for (int i = 0; i < axes.count; i++) {
            if (axes.at[i] < 0 || axes.at[i] >= MAX_RANK || named[key->side] >> axes.at[i] & 1)
                return false;
            named[key->side] |= 1ULL << axes.at[i];
            dims->roles[key->side].at[axes.at[i]] = key->role + i;
            dims->roles[key->side].count++;
        }
    }
    /* No axis may be skipped. */
    return !((named[0] & (named[0] + 1)) | (named[1] & (named[1] + 1)) |
             (named[2] & (named[2] + 1)));
}

static int conv_rank(const Op *conv)
{
    int rank = 0;
    for (size_t i = 0; !rank && i < 2 && i < conv->operand_count; i++)
        rank = op_operand_type(conv, i) ? op_operand_type(conv, i)->rank : 0;
    return rank;
}

bool layout_read(Span text, int rank, Ints *roles)
{
    bool complete = read_roles(text, rank, roles) && roles->count == rank;
    for (int role = ROLE_FEATURE; complete && role < rank - 2; role++)
        complete = ints_find(roles, role) >= 0;
    return complete && rank >= 2;
}

bool pooling_roles_read(const Op *pooling, Ints *roles)
{
    Span text;
    return op_field(pooling, FIELD_CONV_DIMENSIONS, &text) &&
           layout_read(text, op_operand_type(pooling, 0)->rank, roles);
}

bool sliding_list_read(const Op *op, Field field, int count, int64_t absent, Ints *list)
{
    const bool are_edges = field == FIELD_PADDING && op_describes(op, FIELD_EDGES);
    Span text;
    Ints given = {0};
    if (op_field(op, are_edges ? FIELD_EDGES : field, &text) &&
        !op_ints(op, are_edges ? FIELD_EDGES : field, &given))
        return false;
    const bool repeats = !(op->def->traits & HAS_PLAIN_AXES) &&
                         (given.count == 1 || (are_edges && 2 * given.count == count));
    if (given.count && given.count != count && !repeats) {
        *list = given;
        return true;
    }
    for (list->count = 0; list->count < count; list->count++) {
        const int i = list->count;
        const int place = are_edges ? i % 2 * (count / 2) + i / 2 : i;
        list->at[i] = given.count ? given.at[place % given.count] : absent;
    }
    return true;
}

bool conv_dims_read(const Op *conv, ConvDims *dims)
{
    Span text;
    if (!op_field(conv, FIELD_CONV_DIMENSIONS, &text))
        return false;
    if (!span_starts_with(text, "["))
        text = span_trim(group_contents(text));
    if (span_starts_with(text, "["))
        return conv_layouts_read(text, conv_rank(conv), dims);
    return read_long_form(op_scope(conv), span_after(text, span_starts_with(text, "raw") ? 3 : 0),
                          dims);
}

void conv_roles_print(Buffer *out, const Ints *roles)
{
    buffer_add_char(out, '[');
    for (int i = 0; i < roles->count; i++) {
        buffer_add_text(out, i ? ", " : "");
        if (roles->at[i] < 0)
            buffer_add_char(out, role_letters[ROLE_BATCH - roles->at[i]]);
        else
            buffer_add_int(out, roles->at[i]);
    }
    buffer_add_char(out, ']');
}

/* `keyword = [0] x [1]` */
static bool read_dot_pair(const Op *dot, const char *keyword, Ints pair[2])
{
    Span rest;
    Span left;
    Span right;
    pair[0].count = pair[1].count = 0;
    return !op_keyword(dot, keyword, &rest) ||
           (next_token(&rest, &left) && next_token(&rest, &right) && next_token(&rest, &right) &&
            ints_read(op_scope(dot), left, &pair[0]) && ints_read(op_scope(dot), right, &pair[1]));
}

static bool read_dot_key(const Op *dot, Span attribute, const char *key, Ints *axes)
{
    Span value;
    axes->count = 0;
    return !entry_find(attribute, key, &value) || ints_read(op_scope(dot), value, axes);
}

static bool read_dot_fields(const Op *dot, Field left, Ints pair[2])
{
    for (int side = 0; side < 2; side++) {
        Span text;
        pair[side].count = 0;
        if (op_field(dot, left + side, &text) && !op_ints(dot, left + side, &pair[side]))
            return false;
    }
    return true;
}

bool dot_dims_read(const Op *dot, DotDims *dims)
{
    if (op_describes(dot, FIELD_LHS_CONTRACTING))
        return read_dot_fields(dot, FIELD_LHS_BATCHING, dims->batching) &&
               read_dot_fields(dot, FIELD_LHS_CONTRACTING, dims->contracting);
    Span text;
    if (!op_field(dot, FIELD_DOT_DIMENSIONS, &text) || !text.length)
        return false;
    if (starts_word(text.data[0]))
        return read_dot_pair(dot, "batching_dims", dims->batching) &&
               read_dot_pair(dot, "contracting_dims", dims->contracting);
    return read_dot_key(dot, text, "lhs_batching_dimensions", &dims->batching[0]) &&
           read_dot_key(dot, text, "rhs_batching_dimensions", &dims->batching[1]) &&
           read_dot_key(dot, text, "lhs_contracting_dimensions", &dims->contracting[0]) &&
           read_dot_key(dot, text, "rhs_contracting_dimensions", &dims->contracting[1]);
}

void dot_free_axes(const DotDims *dims, int side, int rank, Ints *axes)
{
    axes->count = 0;
    for (int axis = 0; axis < rank; axis++)
        if (ints_find(&dims->batching[side], axis) < 0 &&
            ints_find(&dims->contracting[side], axis) < 0)
            axes->at[axes->count++] = axis;
}

/* `extents` has the extent of each letter so far, or 0; a dynamic one is not recorded. */
static const char *read_term(Span term, const Type *type, char *letters, int64_t extents[128])
{
    int count = 0;
    for (size_t i = 0; i < term.length; i++) {
        const char letter = term.data[i];
        if (letter == ' ')
            continue;
        if (!is_letter(letter))
            return letter == '.' ? "it has an ellipsis" : "it has something other than letters";
        if (!type->ranked || count == type->rank)
            return "a term has more letters than its type has axes";
        const int64_t extent = type->extents[count] + 1;
        if (extent && extents[(int)letter] && extents[(int)letter] != extent)
            return "one letter stands for two extents";
        if (extent)
            extents[(int)letter] = extent;
        letters[count++] = letter;
    }
    letters[count] = '\0';
    return count == type->rank && type->ranked ? NULL
                                               : "a term has fewer letters than its type has axes";
}

static const char *read_letters(const Op *einsum, Einsum *letters)
{
    Span text;
    if (!op_field(einsum, FIELD_EINSUM, &text) || !span_find(text, "->"))
        return "it has no '->'";
    text = unquoted(text);
    const char *const arrow = span_find(text, "->");
    const char *const comma = span_find(span_between(text.data, arrow), ",");
    letters->input_count = comma ? 2 : 1;
    letters->inputs[1][0] = '\0';
    if (letters->input_count != (int)einsum->operand_count)
        return "it does not have one term for each operand";
    int64_t extents[128] = {0};
    const char *fault = read_term(span_between(text.data, comma ? comma : arrow),
                                  op_operand_type(einsum, 0), letters->inputs[0], extents);
    if (!fault && comma)
        fault = read_term(span_between(comma + 1, arrow), op_operand_type(einsum, 1),
                          letters->inputs[1], extents);
    if (!fault)
        fault = read_term(span_between(arrow + 2, span_end(text)), einsum->results[0].type,
                          letters->output, extents);
    for (const char *letter = letters->output; !fault && *letter; letter++)
        if (strchr(letter + 1, *letter))
            fault = "the result repeats a letter";
        else if (!strchr(letters->inputs[0], *letter) && !strchr(letters->inputs[1], *letter))
            fault = "the result has a letter that no operand has";
    return fault;
}

bool einsum_read(const Op *einsum, Einsum *letters, const char **why)
{
    const char *fault = read_letters(einsum, letters);
    if (why)
        *why = fault;
    return !fault;
}
