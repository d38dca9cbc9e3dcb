#include "core/rewrite/language/functions.h"

#include "core/ops/build/make.h"
#include "core/rewrite/match.h"

static const Datum *argument(const Invocation *invocation, int index)
{
    return invocation->arguments[index].datum;
}

static const Datum *integer(const Invocation *invocation, int64_t number)
{
    return datum_integer(invocation->evaluator->arena, number);
}

/* `datum` may be NULL. */
static const Datum *undefined(const Invocation *invocation, const Datum *datum, const char *fault)
{
    Buffer *reason = invocation->evaluator->reason;
    if (!reason)
        return NULL;
    print_rule_text(reason, invocation->call->text);
    buffer_add_text(reason, " has no value: ");
    if (datum)
        datum_print(reason, datum);
    buffer_add_text(reason, fault);
    return NULL;
}

static const Datum *run_inv(const Invocation *invocation)
{
    Perm perm;
    if (!datum_to_perm(argument(invocation, 0), &perm))
        return undefined(invocation, argument(invocation, 0), " is not a permutation");
    const Perm inverse = perm_inverse(&perm);
    return datum_of_perm(invocation->evaluator->arena, &inverse);
}

static int compare_integers(const void *left, const void *right)
{
    const Datum *a = left, *b = right;
    return (a->number > b->number) - (a->number < b->number);
}

static const Datum *run_sorted(const Invocation *invocation)
{
    const Datum *list = argument(invocation, 0);
    Datum *sorted = datum_list(invocation->evaluator->arena, list->number);
    memcpy(sorted->items, list->items, (size_t)list->number * sizeof(Datum));
    qsort(sorted->items, (size_t)list->number, sizeof(Datum), compare_integers);
    return sorted;
}

static const Datum *run_len(const Invocation *invocation)
{
    return integer(invocation, argument(invocation, 0)->number);
}

static const Type *ranked_type(const Invocation *invocation)
{
    const Type *type = invocation->arguments[0].value->type;
    if (type->ranked)
        return type;
    undefined(invocation, NULL, "its type has no rank");
    return NULL;
}

static const Datum *run_rank(const Invocation *invocation)
{
    const Type *type = ranked_type(invocation);
    return type ? integer(invocation, type->rank) : NULL;
}

static const Datum *run_shape(const Invocation *invocation)
{
    const Type *type = ranked_type(invocation);
    Datum *shape = type ? datum_list(invocation->evaluator->arena, type->rank) : NULL;
    for (int i = 0; shape && i < type->rank; i++)
        shape->items[i].number = type->extents[i];
    return shape;
}

/* An integer counts as the list of itself. */
static Datum as_list(const Datum *datum)
{
    return datum->items ? *datum : (Datum){(Datum *)datum, 1};
}

static bool holds(const Datum *datum, int64_t number)
{
    const Datum list = as_list(datum);
    for (int64_t i = 0; i < list.number; i++)
        if (list.items[i].number == number)
            return true;
    return false;
}

static const Datum *run_others(const Invocation *invocation)
{
    const int64_t rank = argument(invocation, 0)->number;
    if (rank < 0 || rank > MAX_RANK)
        return undefined(invocation, argument(invocation, 0), " is not a rank");
    Datum *others = datum_list(invocation->evaluator->arena, rank);
    others->number = 0;
    for (int64_t axis = 0; axis < rank; axis++) {
        bool listed = false;
        for (int i = 1; i < invocation->call->count; i++)
            listed |= holds(argument(invocation, i), axis);
        if (!listed)
            others->items[others->number++].number = axis;
    }
    return others;
}

static const Datum *run_concat(const Invocation *invocation)
{
    int64_t count = 0;
    for (int i = 0; i < invocation->call->count; i++)
        count += as_list(argument(invocation, i)).number;
    Datum *joined = datum_list(invocation->evaluator->arena, count);
    Datum *end = joined->items;
    for (int i = 0; i < invocation->call->count; i++) {
        const Datum part = as_list(argument(invocation, i));
        end = mempcpy(end, part.items, (size_t)part.number * sizeof(Datum));
    }
    return joined;
}

static const Datum *run_one_use(const Invocation *invocation)
{
    const Use *use = invocation->arguments[0].value->uses;
    return integer(invocation, use && !use->next);
}

static const Datum *run_exact(const Invocation *invocation)
{
    Perm perm;
    return integer(invocation, exact_transpose_of(invocation->arguments[0].value, &perm) != NULL);
}

static void describe_exactness(Buffer *out, const Value *value)
{
    if (!op_is_transpose(value->op))
        buffer_printf(out, "%s is not a transpose", value_text(value).text);
    else if (require_exact_type(&(Match){.reason = out}, value->op) == VERDICT_MATCHED)
        buffer_printf(out, "the type of %s is its operand's, permuted", value_text(value).text);
}

static const Datum *run_operands(const Invocation *invocation)
{
    const Op *op = invocation->arguments[0].value->op;
    return integer(invocation, op ? op->operand_count : 0);
}

static const Datum *run_equal(const Invocation *invocation)
{
    const Binding *pair = invocation->arguments;
    const bool equal =
        pair[0].value ? pair[0].value == pair[1].value : datum_equal(pair[0].datum, pair[1].datum);
    return integer(invocation, equal == (invocation->call->name.data[0] == '='));
}

static const Datum *run_order(const Invocation *invocation)
{
    const Span sign = invocation->call->name;
    const int order = compare_integers(argument(invocation, 0), argument(invocation, 1));
    return integer(invocation, order ? (order < 0) == (sign.data[0] == '<') : sign.length == 2);
}

static const Datum *run_in(const Invocation *invocation)
{
    return integer(invocation, holds(argument(invocation, 1), argument(invocation, 0)->number));
}

static bool calculate(char sign, int64_t a, int64_t b, int64_t *result)
{
    return !(sign == '+'   ? __builtin_add_overflow(a, b, result)
             : sign == '-' ? __builtin_sub_overflow(a, b, result)
                           : __builtin_mul_overflow(a, b, result));
}

/* Lists go item by item, and an integer goes with every item. */
static const Datum *run_arithmetic(const Invocation *invocation)
{
    const int count = invocation->call->count;
    const Datum *a = count == 2 ? argument(invocation, 0) : integer(invocation, 0);
    const Datum *b = argument(invocation, count - 1);
    if (a->items && b->items && a->number != b->number)
        return undefined(invocation, NULL, "the lists differ in length");
    Datum *list = datum_list(invocation->evaluator->arena, as_list(a->items ? a : b).number);
    for (int64_t i = 0; i < list->number; i++)
        if (!calculate(invocation->call->name.data[0], (a->items ? &a->items[i] : a)->number,
                       (b->items ? &b->items[i] : b)->number, &list->items[i].number))
            return undefined(invocation, NULL, "it overflows");
    return a->items || b->items ? list : list->items;
}

#define ONE(name_, result_, a, ...)                                                                \
    {                                                                                              \
        .name = name_, .result = SORT_##result_, .count = 1, .parameters = {SORT_##a},             \
        .run = __VA_ARGS__                                                                         \
    }
#define TWO(name_, result_, a, b, run_)                                                            \
    {                                                                                              \
        .name = name_, .result = SORT_##result_, .count = 2, .parameters = {SORT_##a, SORT_##b},   \
        .run = run_                                                                                \
    }
#define EQUALITY(name)                                                                             \
    TWO(name, CONDITION, INTEGER, INTEGER, run_equal),                                             \
        TWO(name, CONDITION, LIST, LIST, run_equal),                                               \
        TWO(name, CONDITION, LISTS, LISTS, run_equal),                                             \
        TWO(name, CONDITION, VALUE, VALUE, run_equal)
#define ARITHMETIC(name)                                                                           \
    TWO(name, INTEGER, INTEGER, INTEGER, run_arithmetic),                                          \
        TWO(name, LIST, LIST, LIST, run_arithmetic),                                               \
        TWO(name, LIST, LIST, INTEGER, run_arithmetic),                                            \
        TWO(name, LIST, INTEGER, LIST, run_arithmetic)

static const Function functions[] = {
    ONE("inv", LIST, LIST, run_inv),
    ONE("sorted", LIST, LIST, run_sorted),
    ONE("len", INTEGER, LIST, run_len),
    ONE("len", INTEGER, LISTS, run_len),
    ONE("rank", INTEGER, VALUE, run_rank),
    ONE("shape", LIST, VALUE, run_shape),
    ONE("operands", INTEGER, VALUE, run_operands),
    ONE("others", LIST, INTEGER, run_others, .takes_more_lists = true),
    {.name = "concat", .result = SORT_LIST, .run = run_concat, .takes_more_lists = true},
    ONE("one_use", CONDITION, VALUE, run_one_use, .describe = value_describe_users),
    ONE("exact", CONDITION, VALUE, run_exact, .describe = describe_exactness),
    EQUALITY("=="),
    EQUALITY("!="),
    TWO("<", CONDITION, INTEGER, INTEGER, run_order),
    TWO("<=", CONDITION, INTEGER, INTEGER, run_order),
    TWO(">", CONDITION, INTEGER, INTEGER, run_order),
    TWO(">=", CONDITION, INTEGER, INTEGER, run_order),
    TWO("in", CONDITION, INTEGER, LIST, run_in),
    ARITHMETIC("+"),
    ARITHMETIC("*"),
    ARITHMETIC("-"),
    ONE("-", INTEGER, INTEGER, run_arithmetic),
    ONE("-", LIST, LIST, run_arithmetic),
};

const Function *function_at(size_t index)
{
    return index < COUNT_OF(functions) ? &functions[index] : NULL;
}

bool function_is_one_use(const Function *function)
{
    return function && function->run == run_one_use;
}
