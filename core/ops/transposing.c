#include "core/ops/transposing.h"

#include <ctype.h>

#include "core/ops/fields/dimensions.h"

/* From what each axis of the operand and of the result stands for. Unit axes alone move nothing. */
static bool reorders(const Type *operand, const Ints *from, const Ints *to, Perm *perm)
{
    Ints axes = {.count = to->count};
    for (int i = 0; i < to->count; i++)
        axes.at[i] = to->at[i] < 0 ? -1 : ints_find(from, to->at[i]);
    if (from->count != to->count || operand->rank != to->count || !perm_from_ints(&axes, perm))
        return false;
    for (int i = 0, last = -1; i < perm->rank; i++) {
        if (type_axis_is_unit(operand, perm->axis[i]))
            continue;
        if (perm->axis[i] < last)
            return true;
        last = perm->axis[i];
    }
    return false;
}

static size_t argument_index(const Block *block, const Value *value)
{
    size_t index = 0;
    while (index < block->argument_count && block->arguments[index] != value)
        index++;
    return index;
}

static bool read_copying_generic(const Op *op, Perm *perm, size_t *operand)
{
    const Block *body = op_entry(op, 0);
    const Op *yield = block_last(body);
    for (size_t i = 0; yield && i < yield->operand_count; i++)
        if (argument_index(body, op_operand(yield, i)) == body->argument_count)
            return false;
    const size_t inputs = linalg_input_count(op);
    for (size_t i = 0; yield && i < yield->operand_count; i++) {
        AffineMap from, to;
        *operand = argument_index(body, op_operand(yield, i));
        if (*operand < inputs && indexing_map_read(op, *operand, &from) &&
            indexing_map_read(op, inputs + i, &to) &&
            reorders(op_operand_type(op, *operand), &from.results, &to.results, perm))
            return true;
    }
    return false;
}

static bool read_copying_broadcast(const Op *op, Perm *perm)
{
    const Type *operand = op_operand_type(op, 0);
    const Type *result = op->result_count ? op->results[0].type : NULL;
    Ints from, to;
    if (!result || operand->rank != result->rank || result->rank > MAX_RANK ||
        type_bytes(operand) != type_bytes(result) || !op_ints(op, FIELD_DIMENSIONS, &from))
        return false;
    const Perm identity = perm_identity(result->rank);
    perm_to_ints(&identity, &to);
    return reorders(operand, &from, &to, perm);
}

static Ints letters_as_ints(const char *letters)
{
    Ints ints = {0};
    for (; *letters; letters++)
        ints.at[ints.count++] = (unsigned char)*letters;
    return ints;
}

static bool read_copying_einsum(const Op *op, Perm *perm)
{
    Einsum letters;
    const char *why = NULL;
    if (op->operand_count != 1 || !einsum_read(op, &letters, &why))
        return false;
    const Ints from = letters_as_ints(letters.inputs[0]), to = letters_as_ints(letters.output);
    return reorders(op_operand_type(op, 0), &from, &to, perm);
}

static bool read_copy(const Op *op, Perm *perm, size_t *operand)
{
    switch (op_kind(op)) {
    case OP_GENERIC:
        return read_copying_generic(op, perm, operand);
    case OP_BROADCAST:
        return read_copying_broadcast(op, perm);
    case OP_EINSUM:
        return read_copying_einsum(op, perm);
    default:
        return false;
    }
}

bool op_counts_as_transpose(const Op *op)
{
    Perm perm;
    size_t operand = 0;
    return op_is_named_transpose(op) || read_copy(op, &perm, &operand);
}

bool transposing_read(const Op *op, Perm *perm, size_t *operand)
{
    *operand = 0;
    if (!op_is_named_transpose(op))
        return read_copy(op, perm, operand);
    return !op->fault && transpose_permutation(op, perm);
}

/* Takes the next word of snake_case, CamelCase or a dotted name off `rest`, in lower case. */
static bool next_word(Span *rest, char *word, size_t size)
{
    while (rest->length && !isalpha((unsigned char)rest->data[0]))
        *rest = span_after(*rest, 1);
    size_t length = 0;
    for (bool after_lower = false; rest->length; *rest = span_after(*rest, 1)) {
        const unsigned char c = (unsigned char)rest->data[0];
        if (!isalpha(c) || (after_lower && isupper(c)))
            break;
        after_lower = islower(c);
        if (length + 1 < size)
            word[length++] = (char)tolower(c);
    }
    word[length] = '\0';
    return length > 0;
}

bool op_may_be_transpose(const Op *op)
{
    /* Beside these words it is a convolution, a product, a shuffle of devices or of lanes. */
    static const char others[] = "conv|convolution|deconv|collective|matmul|gemm|dot|matvec|"
                                 "lane|lanes|moe|token|tokens";
    const Span name = op_name(op);
    const char *dot = op->def || !op->operand_count ? NULL : span_find(name, ".");
    if (!dot || !(span_find(name, "ranspose") || span_find(name, "ermute")) ||
        span_starts_with(name, "transform.") || op_is_named_transpose(op) ||
        op_is_declared_opaque(op))
        return false;
    bool named = false;
    char word[16];
    for (Span rest = span_between(dot, span_end(name)); next_word(&rest, word, sizeof word);) {
        if (span_is_any(span_of(word), others))
            return false;
        named |= span_is_any(span_of(word), "transpose|permute");
    }
    return named;
}
