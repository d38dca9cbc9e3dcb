#include "core/ops/layouts/mixed_list.h"

#include "core/text/lexer.h"

static bool read_custom(const Op *op, Span site, MixedList *list)
{
    uint32_t operand = 0;
    Span item;
    for (Span rest = group_contents(site); next_item(&rest, &item); list->numbers.count++) {
        const int entry = list->numbers.count;
        if (entry == MAX_RANK)
            return false;
        while (operand < op->operand_count && op->text + op->operands[operand].at < item.data)
            operand++;
        Span number;
        list->numbers.at[entry] = MIXED_OPERAND;
        list->operand[entry] = operand;
        if (span_starts_with(item, "%")
                ? operand == op->operand_count
                : !span_split(&item, ':', &number) ||
                      !span_to_int(span_trim(number), &list->numbers.at[entry]) ||
                      list->numbers.at[entry] == MIXED_OPERAND)
            return false;
    }
    return true;
}

static uint32_t count_marks(const Op *op, Field field)
{
    Ints numbers;
    uint32_t count = 0;
    if (op_ints(op, field, &numbers))
        for (int i = 0; i < numbers.count; i++)
            count += numbers.at[i] == MIXED_OPERAND;
    return count;
}

/* The lists' operands come in the order in which the description places the lists. */
static bool read_generic(const Op *op, Field field, MixedList *list)
{
    if (!op_ints(op, field, &list->numbers) || list->numbers.count > MAX_RANK)
        return false;
    uint32_t marks = 0;
    const FieldSource *const end = op->def->sources + op->def->source_count;
    for (const FieldSource *source = op_def_source(op->def, field); source < end; source++)
        marks += count_marks(op, source->field);
    uint32_t operand = op->operand_count - marks;
    for (int i = 0; i < list->numbers.count; i++)
        list->operand[i] = list->numbers.at[i] == MIXED_OPERAND ? operand++ : 0;
    return marks < op->operand_count;
}

bool mixed_list_read(const Op *op, Field field, MixedList *list)
{
    Span site;
    list->numbers.count = 0;
    if (!op_field_site(op, field, &site))
        return false;
    return !op->generic && span_starts_with(site, "[") ? read_custom(op, site, list)
                                                       : read_generic(op, field, list);
}

Value *mixed_list_value(const Op *op, const MixedList *list, int entry)
{
    return list->numbers.at[entry] == MIXED_OPERAND ? op_operand(op, list->operand[entry]) : NULL;
}

int64_t mixed_list_extent(const MixedList *list, int entry)
{
    return list->numbers.at[entry] < 0 ? DYNAMIC_EXTENT : list->numbers.at[entry];
}

bool mixed_list_of_operands(const Op *op, size_t first, MixedList *list)
{
    list->numbers.count = 0;
    for (size_t i = first; i < op->operand_count; i++) {
        if (list->numbers.count == MAX_RANK)
            return false;
        list->operand[list->numbers.count] = (uint32_t)i;
        list->numbers.at[list->numbers.count++] = MIXED_OPERAND;
    }
    return true;
}
