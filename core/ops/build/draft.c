#include "core/ops/build/draft.h"

#include "core/ir/names.h"
#include "core/ops/build/placement.h"
#include "core/ops/build/spell.h"
#include "core/ops/describe.h"
#include "core/ops/family.h"
#include "core/ops/forms.h"
#include "core/text/lexer.h"

Draft draft_of(Rewriter *rewriter, const Op *model, Op *before)
{
    const Draft draft = {rewriter,
                         model,
                         before,
                         NULL,
                         ARENA_NEW(&rewriter->scratch, Value *, model->operand_count),
                         ARENA_NEW(&rewriter->scratch, const Type *, model->result_count),
                         rewriter->splices.count};
    for (size_t i = 0; i < model->operand_count; i++)
        draft.operands[i] = op_operand(model, i);
    for (size_t i = 0; i < model->result_count; i++)
        draft.results[i] = model->results[i].type;
    return draft;
}

static uint32_t find_colon(const Op *op)
{
    uint32_t colon = 0;
    Span token;
    for (Span rest = op_text_after_name(op); next_token(&rest, &token);)
        if (token.data[0] == ':')
            colon = (uint32_t)(token.data - op->text);
    return colon;
}

/* Each `%` outside strings is one of `values`. Offsets count from `origin`. */
static void find_holes(Use *uses, Span text, const char *origin, Value *const *values, size_t count)
{
    size_t found = 0;
    for (const char *at = text.data; at && at < span_end(text) && found < count;) {
        if (*at == '%') {
            uses[found] = (Use){.value = values[found],
                                .at = (uint32_t)(at - origin),
                                .length = 1,
                                .rebound = true};
            found++;
        }
        at = *at == '"' ? skip_string(at, span_end(text)) : at + 1;
    }
}

/* An op that lasts until the step ends, and that no block lists. */
static Op *new_model(Rewriter *rewriter, size_t operands, size_t results, size_t regions)
{
    Op *model = op_allocate(&rewriter->scratch, operands, results, regions);
    model->is_new = true;
    return model;
}

/* The model is in no block. */
Draft draft_from_text(Rewriter *rewriter, Op *before, Span text, Value *const *operands,
                      size_t operand_count)
{
    const char *const end = span_end(text);
    Op *model = new_model(rewriter, operand_count, 1, 0);
    model->text = text.data;
    model->length = model->end = (uint32_t)text.length;
    model->name_at = model->generic = text.data[0] == '"';
    model->name_length = (uint16_t)(skip_word(op_name(model).data, end) - op_name(model).data);
    model->colon = find_colon(model);
    find_holes(model->operands, text, text.data, operands, operand_count);
    return draft_of(rewriter, model, before);
}

void draft_splice(Draft *draft, Span old, Span text)
{
    VEC_PUSH(draft->rewriter->splices, (Splice){old, text});
}

static void note_type(const Signature *signature, const TypeSlot *slot, const Type *type,
                      const Type **wanted)
{
    if (slot && !type_equal(slot->type, type))
        wanted[slot - signature->slots] = type;
}

static void splice_types(Draft *draft)
{
    const Op *model = draft->model;
    bool changed = false;
    for (size_t i = 0; model->def && i < model->operand_count; i++)
        changed |= draft->operands[i]->type != op_operand_type(model, i);
    for (size_t i = 0; model->def && i < model->result_count; i++)
        changed |= draft->results[i] != model->results[i].type;
    const Signature *signature = changed ? op_signature(model) : NULL;
    if (!signature)
        return;
    const Type **wanted = ARENA_NEW(&draft->rewriter->scratch, const Type *, signature->count);
    for (size_t i = 0; i < model->operand_count; i++)
        note_type(signature, signature_operand_slot(signature, model, i), draft->operands[i]->type,
                  wanted);
    for (size_t i = 0; i < model->result_count; i++)
        note_type(signature, signature_result_slot(signature, model, i), draft->results[i], wanted);
    const char *origin = signature_origin(model, signature);
    for (size_t i = 0; i < signature->count; i++)
        if (wanted[i])
            draft_splice(draft, (Span){origin + signature->slots[i].at, signature->slots[i].length},
                         wanted[i]->spelling);
}

typedef struct Splices {
    Splice *at;
    size_t count;
} Splices;

static int compare_splices(const void *a, const void *b)
{
    const uintptr_t left = (uintptr_t)((const Splice *)a)->old.data;
    const uintptr_t right = (uintptr_t)((const Splice *)b)->old.data;
    return (left > right) - (left < right);
}

/* The draft's splices that lie in `text`, in order. */
static Splices splices_within(const Draft *draft, Span text)
{
    Splices all = {NULL, draft->rewriter->splices.count - draft->first_splice};
    if (!all.count)
        return all;
    all.at = draft->rewriter->splices.at + draft->first_splice;
    if (all.count > 1)
        qsort(all.at, all.count, sizeof(Splice), compare_splices);
    while (all.count && !span_holds(text, all.at[0].old))
        all = (Splices){all.at + 1, all.count - 1};
    while (all.count && !span_holds(text, all.at[all.count - 1].old))
        all.count--;
    return all;
}

/* How much longer the text before `at` becomes. */
static ptrdiff_t growth_before(Splices splices, const char *at)
{
    ptrdiff_t growth = 0;
    for (size_t i = 0; i < splices.count && span_end(splices.at[i].old) <= at; i++)
        growth += (ptrdiff_t)splices.at[i].text.length - (ptrdiff_t)splices.at[i].old.length;
    return growth;
}

static char *write_span(char *to, Span text)
{
    return text.length && to != text.data ? mempcpy(to, text.data, text.length) : to + text.length;
}

static char *write_spliced(char *to, Span text, Splices splices)
{
    const char *from = text.data;
    for (size_t i = 0; i < splices.count; i++) {
        to = write_span(to, span_between(from, splices.at[i].old.data));
        to = write_span(to, splices.at[i].text);
        from = span_end(splices.at[i].old);
    }
    return write_span(to, span_between(from, span_end(text)));
}

static size_t spliced_length(Span text, Splices splices)
{
    return (size_t)((ptrdiff_t)text.length + growth_before(splices, span_end(text)));
}

/* Other ops may share an alias, so the new op gets a changed copy of it. Returns how many splices
 * that has taken care of. */
static size_t inline_changed_aliases(Draft *draft)
{
    size_t inlined = 0;
    Span token;
    for (Span rest = op_text_after_name(draft->model); next_token(&rest, &token);) {
        if (token.data[0] != '#')
            continue;
        const Span dictionary = token_as_dictionary(op_scope(draft->model), token);
        const Splices inside = splices_within(draft, dictionary);
        if (!dictionary.length || !inside.count)
            continue;
        const size_t length = spliced_length(dictionary, inside);
        char *copy = arena_alloc(&draft->rewriter->scratch, length);
        write_spliced(copy, dictionary, inside);
        inlined += inside.count;
        draft_splice(draft, token, (Span){copy, length});
    }
    return inlined;
}

static bool overlap(Splices splices)
{
    for (size_t i = 1; i < splices.count; i++)
        if (splices.at[i].old.data < span_end(splices.at[i - 1].old))
            return true;
    return false;
}

/* For the text of an op of the module. A large literal stays in its buffer, which the op takes. */
static char *take_room(Rewriter *rewriter, size_t size, size_t body_at, Span body, Splices splices)
{
    enum { LARGE_BYTES = 1 << 20 };
    Module *module = rewriter->journal.module;
    Buffer *literal = &rewriter->literal;
    for (size_t i = 0; literal->length > LARGE_BYTES && i < splices.count; i++) {
        Splice *splice = &splices.at[i];
        if (splice->text.data != literal->data || splice->text.length != literal->length)
            continue;
        const Span before = span_between(body.data, splice->old.data);
        const size_t at = body_at + spliced_length(before, (Splices){splices.at, i});
        char *text =
            arena_adopt(&module->ops, size, at, buffer_release(literal), splice->text.length);
        splice->text.data = text + at;
        return text;
    }
    return module_take(module, size);
}

/* Without a placement, the op is a model that lasts until the step ends. */
static void write_text(Rewriter *rewriter, Op *op, const Placement *placed, Span body,
                       Splices splices)
{
    const Placement placement = placed ? *placed : (Placement){0};
    const size_t body_at = placement.indent.length + placement.head.length;
    op->start = (uint16_t)placement.indent.length;
    op->end = (uint32_t)(body_at + spliced_length(body, splices));
    op->length = op->end + (uint32_t)placement.tail.length;
    const size_t size = (size_t)op->length + 1;
    char *text = placed ? take_room(rewriter, size, body_at, body, splices)
                        : arena_take(&rewriter->scratch, size);
    text[op->length] = '\0';
    op->text = text;
    text = write_span(write_span(text, placement.indent), placement.head);
    write_span(write_spliced(text, body, splices), placement.tail);
}

/* Carries over what the model knows of its text; `shift` is how far the op's name has moved. */
static void copy_offsets(Op *op, const Draft *draft, ptrdiff_t shift, Splices splices)
{
    const Op *model = draft->model;
#define MOVED(offset)                                                                              \
    ((uint32_t)((offset) + shift + growth_before(splices, model->text + (offset))))
    op->generic = model->generic;
    op->name_at = (uint32_t)(model->name_at + shift);
    op->name_length = model->name_length;
    op->colon = model->colon ? MOVED(model->colon) : find_colon(op);
    for (size_t i = 0; i < op->operand_count; i++) {
        const Use *old = &model->operands[i];
        Use *use = &op->operands[i];
        use->value = draft->operands[i];
        use->at = MOVED(old->at);
        use->length = old->length;
        use->rebound = old->rebound || use->value != old->value;
    }
    for (size_t i = 0; i < op->region_count; i++)
        op_region_slots(op)[i] =
            (RegionSlot){op_region(model, i), MOVED(op_region_slots(model)[i].at)};
#undef MOVED
}

static Splices gather_splices(Draft *draft)
{
    Rewriter *rewriter = draft->rewriter;
    const Span body = op_text_from_name(draft->model);
    splice_types(draft);
    Splices splices = splices_within(draft, body);
    const size_t elsewhere = rewriter->splices.count - draft->first_splice - splices.count;
    if (elsewhere) {
        if (inline_changed_aliases(draft) < elsewhere)
            rewriter->failure = "a change to the op has no place in its text";
        splices = splices_within(draft, body);
    }
    if (overlap(splices)) {
        rewriter->failure = "two of the op's fields share their text";
        splices.count = 0;
    }
    return splices;
}

static void write_op(Draft *draft, Op *op, const Placement *placement)
{
    const Splices splices = gather_splices(draft);
    const Span body = op_text_from_name(draft->model);
    write_text(draft->rewriter, op, placement, body, splices);
    const size_t body_at = op->start + (placement ? placement->head.length : 0);
    copy_offsets(op, draft, (ptrdiff_t)body_at - (body.data - draft->model->text), splices);
    draft->rewriter->splices.count = draft->first_splice;
}

/* The draft's text so far, as an op that can be read as if it stood in the module. */
static Op *settle(Draft *draft)
{
    const Op *old = draft->model;
    Op *model =
        new_model(draft->rewriter, old->operand_count, old->result_count, old->region_count);
    write_op(draft, model, NULL);
    model->def = old->def;
    model->block = old->block ? draft->before->block : NULL;
    for (size_t i = 0; i < model->result_count; i++)
        model->results[i].type = draft->results[i];
    draft->model = model;
    return model;
}

void draft_settle(Draft *draft)
{
    settle(draft);
}

void draft_rename(Draft *draft, const OpDef *def)
{
    const Span name = spell_op_name(draft->rewriter, def, draft->model);
    draft_splice(draft, op_name(draft->model), name);
    Op *model = settle(draft);
    model->name_length = (uint16_t)name.length;
    model->def = def;
}

static void copy_text(Op *to, const Op *from)
{
    to->text = from->text;
    to->length = to->end = from->end;
    to->name_at = from->name_at;
    to->name_length = from->name_length;
    to->colon = from->colon;
    to->generic = from->generic;
    to->def = from->def;
    to->block = from->block;
    for (size_t i = 0; i < to->result_count; i++)
        to->results[i].type = from->results[i].type;
    for (size_t i = 0; i < to->region_count; i++)
        op_region_slots(to)[i] = op_region_slots(from)[i];
}

void draft_splice_operands(Draft *draft, Span old, Span text, Value *const *operands, size_t count)
{
    const Op *before = draft->model;
    size_t first = 0, gone = 0;
    for (size_t i = 0; i < before->operand_count; i++) {
        const char *at = before->text + before->operands[i].at;
        first += at < old.data;
        gone += at >= old.data && at < span_end(old);
    }
    const ptrdiff_t offset = old.data - op_text_from_name(before).data;
    draft_splice(draft, old, text);
    const Op *spliced = settle(draft);
    Op *model = new_model(draft->rewriter, spliced->operand_count - gone + count,
                          spliced->result_count, spliced->region_count);
    copy_text(model, spliced);
    memcpy(model->operands, spliced->operands, first * sizeof(Use));
    find_holes(model->operands + first, (Span){model->text + offset, text.length}, model->text,
               operands, count);
    memcpy(model->operands + first + count, spliced->operands + first + gone,
           (spliced->operand_count - first - gone) * sizeof(Use));
    const Op *style = draft->style;
    *draft = draft_of(draft->rewriter, model, draft->before);
    draft->style = style;
}

void draft_infer_results(Draft *draft)
{
    const Op *model = settle(draft);
    for (size_t i = 0; i < model->result_count; i++)
        draft->results[i] = op_result_type(model, i);
}

Op *draft_insert_as(Draft *draft, const Op *namesake)
{
    Rewriter *rewriter = draft->rewriter;
    Module *module = rewriter->journal.module;
    const Op *model = draft->model;
    Op *op = op_create(module, model->operand_count, model->result_count, model->region_count);
    const Placement placement = place_op(rewriter, op, draft->before, namesake);
    write_op(draft, op, &placement);
    /* An opaque op's text need not tell its result types. */
    for (size_t i = 0; model->block && !model->def && i < op->result_count; i++)
        op->results[i].type = draft->results[i];
    journal_insert(&rewriter->journal, op, draft->before);
    form_assign(op);
    op_describe(op);
    return op;
}

Op *draft_insert(Draft *draft)
{
    return draft_insert_as(draft, NULL);
}

Op *draft_replace(Draft *draft)
{
    Journal *journal = &draft->rewriter->journal;
    Op *op = draft_insert_as(draft, draft->before);
    for (size_t i = 0; i < op->result_count; i++)
        journal_replace(journal, &draft->before->results[i], &op->results[i]);
    journal_erase(journal, draft->before);
    return op;
}

const Op *namesake_of_pair(const Op *producer, const Op *transpose)
{
    return producer->result_count == 1 && name_is_movable(&transpose->results[0]) ? transpose
                                                                                  : producer;
}

Op *draft_absorb(Draft *draft, Op *transpose)
{
    Perm perm;
    if (transpose_permutation(transpose, &perm))
        draft_move_shardings(draft, &(const Perm *){&perm});
    draft->results[0] = transpose->results[0].type;
    Op *op = draft_insert_as(draft, namesake_of_pair(draft->before, transpose));
    rewriter_forward(draft->rewriter, transpose, &op->results[0]);
    journal_erase(&draft->rewriter->journal, draft->before);
    return op;
}
