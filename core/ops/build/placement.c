#include "core/ops/build/placement.h"

#include "core/ir/names.h"
#include "core/text/lexer.h"

/* "%conv" of "%conv_2". */
static Span without_counter(Span name)
{
    size_t length = name.length;
    while (is_digit(name.data[length - 1]))
        length--;
    return length > 2 && length < name.length && name.data[length - 1] == '_'
               ? (Span){name.data, length - 1}
               : name;
}

/* Leaves the name in `text`, which starts with its stem. */
static bool is_free_with(const Scope *scope, Buffer *text, size_t stem_length, int64_t counter)
{
    buffer_truncate(text, stem_length);
    buffer_add_char(text, '_');
    buffer_add_int(text, counter);
    return name_is_free(scope, buffer_span(text));
}

/* By doubling and halving, since one op can get very many new neighbours. */
static void add_free_counter(const Scope *scope, Buffer *text)
{
    const size_t stem_length = text->length;
    int64_t taken = 0;
    int64_t vacant = 1;
    /* A file may hold every power of two, but not every number. */
    for (; !is_free_with(scope, text, stem_length, vacant);
         vacant += vacant < INT32_MAX ? vacant : 1)
        taken = vacant;
    while (vacant - taken > 1) {
        const int64_t middle = taken + (vacant - taken) / 2;
        *(is_free_with(scope, text, stem_length, middle) ? &vacant : &taken) = middle;
    }
    is_free_with(scope, text, stem_length, vacant);
}

/* Beside %conv it is %conv_1. A name that starts with a digit holds nothing else, so beside %2 it
 * is %v2, and then %v2_1. */
static Name *fresh_name(Rewriter *rewriter, const Op *beside)
{
    const Name *near = beside->result_count ? beside->results[0].name : NULL;
    const Span stem = near ? span_after(without_counter(name_text(near)), 1) : SPAN("v");
    const bool is_new_stem = !near || is_digit(stem.data[0]);
    Buffer *text = rewriter_text(rewriter);
    buffer_add_text(text, is_digit(stem.data[0]) ? "%v" : "%");
    buffer_add(text, stem);
    const Scope *scope = op_scope(beside);
    if (!is_new_stem || !name_is_free(scope, buffer_span(text)))
        add_free_counter(scope, text);
    Name *known = name_find(scope, buffer_span(text));
    return known ? known
                 : name_intern(scope, arena_span(&scope->module->tables, buffer_span(text)));
}

static Span name_afresh(Rewriter *rewriter, Op *op, const Op *beside)
{
    Name *name = fresh_name(rewriter, beside);
    op->ordinal = 1;
    for (uint32_t i = 0; i < op->result_count; i++) {
        op->results[i].name = name;
        op->results[i].member = i;
        op->results[i].grouped = op->result_count > 1;
    }
    if (op->result_count > 1)
        return rewriter_printf(rewriter, "%.*s:%u = ", SPAN_ARG(name_text(name)), op->result_count);
    return rewriter_printf(rewriter, "%.*s = ", SPAN_ARG(name_text(name)));
}

static Span name_after(Op *op, const Op *namesake)
{
    op->ordinal = namesake->ordinal;
    for (size_t i = 0; i < op->result_count; i++) {
        op->results[i].name = namesake->results[i].name;
        op->results[i].member = namesake->results[i].member;
        op->results[i].grouped = namesake->results[i].grouped;
    }
    return span_between(namesake->text + namesake->start,
                        namesake->text + namesake->name_at - namesake->generic);
}

/* An unnamed op is addressed by its op name, which its replacement need not share. */
static bool can_pass_on_names(const Op *op)
{
    return !op->result_count || op->results[0].name || op_is_masked(op);
}

static bool has_own_line(const Op *op)
{
    const Span before = {op_scope(op)->module->source.data, op->position - op->start};
    return op->starts_line || !before.length || span_is(before, "\xEF\xBB\xBF");
}

Placement place_op(Rewriter *rewriter, Op *op, const Op *before, const Op *namesake)
{
    op->is_new = true;
    op->starts_line = before->starts_line;
    Placement placement = {.indent = {before->text, before->start}};
    placement.head = namesake && can_pass_on_names(namesake) ? name_after(op, namesake)
                                                             : name_afresh(rewriter, op, before);
    if (namesake)
        placement.tail = (Span){before->text + before->end, before->length - before->end};
    else
        placement.tail = has_own_line(before) ? span_of(rewriter->journal.module->line_end)
                         : before->start      ? SPAN("")
                                              : SPAN(" ");
    return placement;
}
