/* A hunk is the run of touched ops between two untouched neighbours in a block. The neighbour that
 * follows it is the same before and after the change, which pairs the run's two texts. */
#include "core/session/record/record.h"

#include "core/ir/address.h"
#include "core/ir/names.h"
#include "core/session/record/signed_lines.h"
#include "core/text/printer.h"

typedef struct Hunk {
    const Op *anchor;
    size_t index; /* in order of finding */
    size_t address_at, address_end;
    struct {
        size_t at, end;
    } sides[2]; /* within Recorder.text */
} Hunk;

enum { BEFORE, AFTER };

typedef struct Recorder {
    Map touched, hunk_by_follower;
    VEC(const Op *) ops;
    VEC(Hunk) hunks;
    Buffer text;
} Recorder;

static bool is_touched(const Recorder *recorder, const Op *op)
{
    return op && map_find(&recorder->touched, POINTER_KEY(op));
}

static void gather(Recorder *recorder, const Change *change)
{
    for (size_t i = 0; i < change->count; i++) {
        const Op *op = change->edits[i].op;
        if (change->edits[i].kind == EDIT_REPLACE || op->is_outputs || is_touched(recorder, op))
            continue;
        map_entry(&recorder->touched, POINTER_KEY(op));
        VEC_PUSH(recorder->ops, op);
    }
}

static bool starts_run(const Recorder *recorder, const Op *op)
{
    if (op->erased || is_touched(recorder, op->previous))
        return false;
    for (const Op *outer = op_parent(op); outer; outer = op_parent(outer))
        if (is_touched(recorder, outer))
            return false;
    return true;
}

static Hunk *hunk_before(Recorder *recorder, const Op *follower, const Block *block)
{
    const uint64_t key = follower ? POINTER_KEY(follower) : POINTER_KEY(block);
    MapEntry *entry = map_entry(&recorder->hunk_by_follower, key);
    if (!entry->number) {
        VEC_PUSH(recorder->hunks, (Hunk){.anchor = follower, .index = recorder->hunks.count});
        entry->number = recorder->hunks.count;
    }
    return &recorder->hunks.at[entry->number - 1];
}

static void print_side(Recorder *recorder, int side)
{
    for (size_t i = 0; i < recorder->ops.count; i++) {
        const Op *const first = recorder->ops.at[i];
        if (!starts_run(recorder, first))
            continue;
        const size_t at = recorder->text.length;
        const Op *op = first;
        for (; is_touched(recorder, op); op = op->next)
            print_op(&recorder->text, op);
        Hunk *hunk = hunk_before(recorder, op, first->block);
        hunk->sides[side].at = at;
        hunk->sides[side].end = recorder->text.length;
        if (side == BEFORE)
            hunk->anchor = first;
    }
}

static bool is_nameless(const Op *op)
{
    return !op->result_count || !op->results[0].name;
}

static size_t count_earlier_namesakes(const Op *op)
{
    size_t count = 0;
    if (!is_nameless(op)) {
        for (const Value *value = op->results[0].name->live; value;
             value = name_next_bearer(&op_scope(op)->module->names, value))
            count += value->op && value->member == 0 && value->op->position < op->position;
    } else if (op->ordinal > 1) {
        const Op *within = op_scope(op)->body->owner;
        for (const Op *other = within; other != op; other = op_walk_next(other, within))
            count += other != within && is_nameless(other) && op_scope(other) == op_scope(op) &&
                     span_equal(op_name(other), op_name(op));
    }
    return count;
}

/* An address numbers namesakes as the source did, erased ones included. An anchor counts those that
 * are there now, so that it means the same in a module that is read again from this state's text.
 */
static void print_anchor(Buffer *out, const Op *op)
{
    const size_t start = out->length;
    address_print(out, op);
    const char *tilde = strrchr(out->data + start, '~');
    int64_t ordinal = 0;
    if (tilde && span_to_int(span_of(tilde + 1), &ordinal))
        buffer_truncate(out, (size_t)(tilde - out->data));
    const size_t earlier = count_earlier_namesakes(op);
    if (earlier)
        buffer_printf(out, "~%zu", earlier + 1);
}

static void print_addresses(Recorder *recorder)
{
    for (size_t i = 0; i < recorder->hunks.count; i++) {
        Hunk *hunk = &recorder->hunks.at[i];
        hunk->address_at = recorder->text.length;
        print_anchor(&recorder->text, hunk->anchor);
        hunk->address_end = recorder->text.length;
    }
}

static int compare_hunks(const void *first, const void *second)
{
    const Hunk *a = first;
    const Hunk *b = second;
    if (a->anchor->position != b->anchor->position)
        return a->anchor->position < b->anchor->position ? -1 : 1;
    return a->index < b->index ? -1 : a->index > b->index;
}

static bool starts_line(Span text, size_t at)
{
    return at == 0 || text.data[at - 1] == '\n';
}

/* A loop whose operand changes would otherwise bring its whole body. */
static void drop_shared_last_lines(Span *before, Span *after)
{
    size_t shared = 0;
    for (size_t n = 1; n <= before->length && n <= after->length; n++) {
        if (before->data[before->length - n] != after->data[after->length - n])
            break;
        if (starts_line(*before, before->length - n) && starts_line(*after, after->length - n))
            shared = n;
    }
    before->length -= shared;
    after->length -= shared;
}

static void print_hunk(Buffer *out, const Hunk *hunk, const char *text)
{
    Span before = span_between(text + hunk->sides[BEFORE].at, text + hunk->sides[BEFORE].end);
    Span after = span_between(text + hunk->sides[AFTER].at, text + hunk->sides[AFTER].end);
    drop_shared_last_lines(&before, &after);
    if (!before.length && !after.length)
        return;
    buffer_add_text(out, "@ ");
    buffer_add(out, span_between(text + hunk->address_at, text + hunk->address_end));
    buffer_add_char(out, '\n');
    signed_lines_print(out, "- ", before);
    signed_lines_print(out, "+ ", after);
}

void record_print(Buffer *out, const Change *change)
{
    Recorder recorder = {0};
    gather(&recorder, change);
    print_side(&recorder, AFTER);
    change_undo(change);
    print_side(&recorder, BEFORE);
    print_addresses(&recorder);
    change_redo(change);
    if (recorder.hunks.count > 1)
        qsort(recorder.hunks.at, recorder.hunks.count, sizeof(Hunk), compare_hunks);
    for (size_t i = 0; i < recorder.hunks.count; i++)
        print_hunk(out, &recorder.hunks.at[i], buffer_text(&recorder.text));
    map_free(&recorder.touched);
    map_free(&recorder.hunk_by_follower);
    VEC_FREE(recorder.ops);
    VEC_FREE(recorder.hunks);
    buffer_free(&recorder.text);
}

typedef struct Splice {
    size_t at;
    Span removed, added;
} Splice;

static int compare_splices(const void *first, const void *second)
{
    const Splice *a = first;
    const Splice *b = second;
    return a->at < b->at ? -1 : a->at > b->at;
}

static const Op *find_anchor(const Module *module, Span anchor)
{
    Buffer text = {0};
    const Op *op = op_walk_next(module->root, module->root);
    for (; op; op = op_walk_next(op, module->root)) {
        const Span name = is_nameless(op) ? op_name(op) : name_text(op->results[0].name);
        if (!memmem(anchor.data, anchor.length, name.data, name.length))
            continue;
        buffer_truncate(&text, 0);
        print_anchor(&text, op);
        if (span_equal(buffer_span(&text), anchor))
            break;
    }
    buffer_free(&text);
    return op;
}

static bool take_splice(Span *record, const Module *module, const size_t *offsets, Arena *arena,
                        Splice *splice)
{
    Span heading;
    if (!span_starts_with(*record, "@ ") || !span_split(record, '\n', &heading))
        return false;
    Buffer text = {0};
    const Op *anchor = find_anchor(module, span_after(heading, 2));
    if (anchor) {
        signed_lines_take(record, "- ", &text);
        const size_t removed = text.length;
        signed_lines_take(record, "+ ", &text);
        const Span both = arena_span(arena, buffer_span(&text));
        *splice = (Splice){offsets[anchor->id], {both.data, removed}, span_after(both, removed)};
    }
    buffer_free(&text);
    return anchor != NULL;
}

static bool join(Span text, Splice *splices, size_t count, Buffer *out)
{
    if (count > 1)
        qsort(splices, count, sizeof *splices, compare_splices);
    size_t copied = 0;
    for (const Splice *splice = splices; count--; splice++) {
        if (splice->at < copied || splice->removed.length > text.length - splice->at ||
            !span_equal((Span){text.data + splice->at, splice->removed.length}, splice->removed))
            return false;
        buffer_add(out, (Span){text.data + copied, splice->at - copied});
        buffer_add(out, splice->added);
        copied = splice->at + splice->removed.length;
    }
    buffer_add(out, span_after(text, copied));
    return true;
}

bool record_splice(const Module *module, Span record, Buffer *out)
{
    Arena arena = {0};
    Buffer text = {0};
    size_t *offsets = ARENA_NEW(&arena, size_t, module->op_ids);
    print_module_mapped(&text, module, offsets);
    VEC(Splice) splices = {0};
    bool fits = true;
    for (Splice splice; fits && record.length;) {
        fits = take_splice(&record, module, offsets, &arena, &splice);
        if (fits)
            VEC_PUSH(splices, splice);
    }
    fits = fits && join(buffer_span(&text), splices.at, splices.count, out);
    VEC_FREE(splices);
    buffer_free(&text);
    arena_free(&arena);
    return fits;
}
