#include "core/ops/trips/loop_trips.h"

#include <math.h>

#include "core/attr/constant.h"
#include "core/ops/fields/dimensions.h"
#include "core/text/lexer.h"

/* What a reader returns when the text does not tell. */
#define UNTOLD (-1.0)

static Span short_name(const Op *op)
{
    Span rest = op_name(op);
    Span last = rest;
    for (Span piece; span_split(&rest, '.', &piece);)
        last = piece;
    return last;
}

/* The one integer of `7`, `7 : i32`, `dense<7>` or `dense<[7]>`, wherever the op spells it. */
static bool read_constant(const Value *value, int64_t *number)
{
    const Op *op = value ? value->op : NULL;
    if (!op || op->operand_count || op->result_count != 1 ||
        !(op_is_literal(op) || span_is_any(short_name(op), "constant|Constant|Const|int")))
        return false;
    Span text = op_text_after_name(op);
    Span token;
    op_attribute(op, "value|values", &text);
    if (!next_token(&text, &token))
        return false;
    if (span_is(token, "dense")) {
        token = span_trim(group_contents(text));
        token = span_starts_with(token, "[") ? span_trim(group_contents(token)) : token;
    }
    return span_to_int(token, number);
}

static double count_steps(int64_t from, int64_t to, int64_t step)
{
    return step ? fmax(ceil(((double)to - (double)from) / (double)step), 0) : UNTOLD;
}

static double count_ranges(const Ints *from, const Ints *to, const Ints *step)
{
    double trips = 1;
    for (int i = 0; i < to->count; i++) {
        const int64_t stride = i < step->count ? step->at[i] : 1;
        if (stride <= 0)
            return UNTOLD;
        trips *= count_steps(i < from->count ? from->at[i] : 0, to->at[i], stride);
    }
    return to->count ? trips : UNTOLD;
}

/* A number, or an operand that is a constant. */
static bool read_bound(const Op *loop, Span text, int64_t *number)
{
    for (size_t i = 0; i < loop->operand_count; i++)
        if (loop->text + loop->operands[i].at == text.data)
            return read_constant(op_operand(loop, i), number);
    return span_to_int(text, number);
}

/* Takes one bound, or a list of them in parentheses, off `rest`. */
static bool read_bounds(const Op *loop, Span *rest, Ints *bounds)
{
    Span list;
    if (!next_token(rest, &list))
        return false;
    list = span_starts_with(list, "(") ? group_contents(list) : list;
    bounds->count = 0;
    for (Span item; next_item(&list, &item);)
        if (bounds->count == MAX_RANK || !read_bound(loop, item, &bounds->at[bounds->count++]))
            return false;
    return true;
}

static bool take_word(Span *rest, const char *word)
{
    Span after = *rest;
    Span token;
    if (!next_token(&after, &token) || !span_is(token, word))
        return false;
    *rest = after;
    return true;
}

/* `%i = A to B [step C]` or `(%i, %j) in (A, B)`. */
static double count_custom_range(const Op *loop)
{
    Span rest = op_text_after_name(loop);
    Span variables;
    Ints from = {0}, to = {0}, step = {0};
    take_word(&rest, "unsigned");
    const bool read =
        next_token(&rest, &variables) &&
        (take_word(&rest, "in") ||
         (take_word(&rest, "=") && read_bounds(loop, &rest, &from) && take_word(&rest, "to"))) &&
        read_bounds(loop, &rest, &to) &&
        (!take_word(&rest, "step") || read_bounds(loop, &rest, &step));
    return read ? count_ranges(&from, &to, &step) : UNTOLD;
}

/* The operands are `rank` lower bounds, then as many upper bounds and steps. */
static double count_operand_range(const Op *loop, size_t rank)
{
    Ints parts[3] = {0};
    if (rank > MAX_RANK || loop->operand_count < 3 * rank)
        return UNTOLD;
    for (size_t i = 0; i < 3 * rank; i++) {
        Ints *part = &parts[i / rank];
        if (!read_constant(op_operand(loop, i), &part->at[part->count++]))
            return UNTOLD;
    }
    return count_ranges(&parts[0], &parts[1], &parts[2]);
}

static double count_for(const Op *loop)
{
    return count_operand_range(loop, 1);
}

static double count_parallel(const Op *loop)
{
    return count_operand_range(loop, op_entry(loop, 0)->argument_count);
}

/* A list of numbers, or an affine map whose results are numbers. */
static bool read_static_bounds(const Op *loop, const char *keys, Ints *bounds)
{
    Span text;
    AffineMap map;
    if (!op_attribute(loop, keys, &text))
        return false;
    if (!affine_map_read(op_scope(loop), text, &map))
        return ints_read(op_scope(loop), text, bounds) && ints_find(bounds, INT64_MIN) < 0;
    for (bounds->count = 0; bounds->count < map.results.count; bounds->count++)
        if (!span_to_int(map.result_texts[bounds->count], &bounds->at[bounds->count]))
            return false;
    return true;
}

static double count_static_range(const Op *loop)
{
    if (!loop->generic)
        return count_custom_range(loop);
    Ints from, to, step;
    const bool read =
        read_static_bounds(loop, "staticLowerBound|lowerBoundMap|lowerBoundsMap|lower_bound",
                           &from) &&
        read_static_bounds(loop, "staticUpperBound|upperBoundMap|upperBoundsMap|upper_bound",
                           &to) &&
        read_static_bounds(loop, "staticStep|step|steps", &step);
    return read && to.count == step.count ? count_ranges(&from, &to, &step) : UNTOLD;
}

static double count_first_operand(const Op *loop)
{
    int64_t trips = 0;
    const bool read = loop->operand_count && read_constant(op_operand(loop, 0), &trips);
    /* Exporters spell "no limit" as the largest integer. */
    return read && trips >= 0 && trips < INT32_MAX ? (double)trips : UNTOLD;
}

/* A loop whose first region decides whether the second runs again. */
typedef struct While {
    const Op *op;
    const Block *test, *body;
    const Op *test_end, *body_end;
} While;

/* Which of the carried values this is in the test, or SIZE_MAX. */
static size_t carried_index(const While *loop, const Value *value)
{
    for (size_t i = 0; i < loop->test->argument_count; i++)
        if (loop->test->arguments[i] == value)
            return i < loop->op->operand_count && i < loop->body_end->operand_count ? i : SIZE_MAX;
    return SIZE_MAX;
}

/* scf.condition hands values on to the body; the other loops carry them in the same places. */
static const Value *in_body(const While *loop, size_t index)
{
    const Op *end = loop->test_end;
    size_t place = end->operand_count > 1 ? SIZE_MAX : index;
    for (size_t i = 1; i < end->operand_count; i++)
        place = op_operand(end, i) == loop->test->arguments[index] ? i - 1 : place;
    return place < loop->body->argument_count ? loop->body->arguments[place] : NULL;
}

/* A constant, or a carried value that starts as one and never changes. */
static bool read_limit(const While *loop, const Value *value, int64_t *limit)
{
    const size_t index = carried_index(loop, value);
    if (index == SIZE_MAX)
        return read_constant(value, limit);
    return op_operand(loop->body_end, index) == in_body(loop, index) &&
           read_constant(op_operand(loop->op, index), limit);
}

static bool read_increment(const While *loop, size_t index, int64_t *step)
{
    const Op *sum = op_operand(loop->body_end, index)->op;
    if (!sum || sum->operand_count != 2)
        return false;
    const bool subtracts = span_is_any(short_name(sum), "subtract|subi|sub");
    const size_t counter = !subtracts && op_operand(sum, 1) == in_body(loop, index);
    if (!(subtracts || span_is_any(short_name(sum), "add|addi")) ||
        op_operand(sum, counter) != in_body(loop, index) ||
        !read_constant(op_operand(sum, !counter), step) || *step == INT64_MIN)
        return false;
    *step = subtracts ? -*step : *step;
    return true;
}

typedef struct Relation {
    const char *words;
    int64_t predicate; /* arith.cmpi's number for the signed form */
    int sign;          /* of left minus right while the loop goes on; 0 for either */
    bool or_equal;
} Relation;

static const Relation relations[] = {
    {"LT|slt|ult|less", 2, -1, false},   {"LE|sle|ule|less_equal", 3, -1, true},
    {"GT|sgt|ugt|greater", 4, 1, false}, {"GE|sge|uge|greater_equal", 5, 1, true},
    {"NE|ne|not_equal", 1, 0, false},
};

static const Relation *relation_of(const Op *comparison)
{
    Span rest = op_text_after_name(comparison);
    Span word = {0};
    Span attribute;
    Ints predicate = {0};
    if (op_attribute(comparison, "comparison_direction", &attribute))
        for (rest = group_contents(attribute); next_token(&rest, &attribute);)
            word = attribute;
    else if (op_attribute(comparison, "predicate", &attribute))
        ints_read(op_scope(comparison), attribute, &predicate);
    else
        next_token(&rest, &word);
    for (const Relation *row = relations; row < relations + COUNT_OF(relations); row++)
        if (span_is_any(word, row->words) || span_is_any(short_name(comparison), row->words) ||
            (predicate.count == 1 && predicate.at[0] == row->predicate))
            return row;
    return NULL;
}

/* A counter that starts at a constant, moves by a constant, and is compared with a constant. */
static double count_while(const Op *op)
{
    if (op->region_count != 2)
        return UNTOLD;
    const While loop = {op, op_entry(op, 0), op_entry(op, 1), block_last(op_entry(op, 0)),
                        block_last(op_entry(op, 1))};
    if (!loop.test_end || !loop.body_end || !loop.test_end->operand_count)
        return UNTOLD;
    const Op *comparison = op_operand(loop.test_end, 0)->op;
    const Relation *relation =
        comparison && comparison->operand_count == 2 ? relation_of(comparison) : NULL;
    for (size_t side = 0; relation && side < 2; side++) {
        const size_t index = carried_index(&loop, op_operand(comparison, side));
        int64_t from = 0, to = 0, step = 0;
        if (index == SIZE_MAX || !read_increment(&loop, index, &step) || !step ||
            !read_constant(op_operand(op, index), &from) ||
            !read_limit(&loop, op_operand(comparison, !side), &to))
            continue;
        const double steps = ((double)to - (double)from) / (double)step;
        const bool ends = relation->sign ? (step > 0) == ((relation->sign < 0) == !side)
                                         : steps >= 0 && steps == floor(steps);
        if (ends)
            return fmax(relation->or_equal ? floor(steps) + 1 : ceil(steps), 0);
    }
    return UNTOLD;
}

static const struct {
    const char *names;
    double (*count)(const Op *loop);
} loops[] = {
    {"scf.for|emitc.for", count_for},
    {"scf.parallel", count_parallel},
    {"scf.forall|scf.foreach_thread|affine.for|affine.parallel", count_static_range},
    {"stablehlo.while|mhlo.while|scf.while|tosa.while_loop|tfl.while", count_while},
    {"onnx.Loop|torch.prim.Loop", count_first_operand},
};

Trips loop_trips(const Op *op, size_t region)
{
    for (size_t i = 0; i < COUNT_OF(loops); i++) {
        if (!span_is_any(op_name(op), loops[i].names))
            continue;
        const double trips = loops[i].count(op);
        const bool tests = loops[i].count == count_while && region == 0;
        return trips < 0 ? TRIPS_UNKNOWN : (Trips){trips + tests, trips + tests};
    }
    return span_is_any(short_name(op), "for|forall|foreach|parallel|while|While|WhileRegion|"
                                       "while_loop|loop|Loop|loop_nest|do_loop|scan|Scan")
               ? TRIPS_UNKNOWN
               : TRIPS_ONCE;
}
