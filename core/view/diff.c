#include "core/view/diff.h"

#include <limits.h>

#include "core/text/printer.h"
#include "core/view/align.h"
#include "core/view/syntax.h"

enum {
    CONTEXT_LINES = 2,
    PAIRING_REACH = 16,
    LONGEST_LINE = 2000, /* in bytes; the middle of a longer one, such as a constant, is left out */
    MOST_KEPT = 40,
    LEAST_KEPT = MOST_KEPT / 4,
    MOST_FITTED_OPS = 100,
    SIGN_WIDTH = 2,
};

static Items tokens_of(Span line)
{
    Items tokens = {0};
    while (line.length) {
        if (line.length > LONGEST_LINE / 2 && tokens.count &&
            line.data - tokens.at[0].text.data > LONGEST_LINE / 2) {
            VEC_PUSH(tokens, (Item){SPAN("…"), false});
            line = span_after(line, line.length - LONGEST_LINE / 2);
        }
        Span start = {line.data, line.length < LONGEST_LINE ? line.length : LONGEST_LINE};
        VEC_PUSH(tokens, (Item){syntax_token(&start), false});
        line = span_after(line, VEC_LAST(tokens).text.length);
    }
    return tokens;
}

/* Of each stretch of shared tokens, only `kept` bytes stay on either side. 0 keeps all. */
static void draw_tokens(Canvas *canvas, const Items *tokens, Style ink, size_t kept)
{
    for (size_t start = 0, end = 0; start < tokens->count; start = end) {
        const bool shared = tokens->at[start].shared;
        size_t length = 0, done = 0;
        for (; end < tokens->count && tokens->at[end].shared == shared; end++)
            length += tokens->at[end].text.length;
        bool skipping = false;
        for (size_t i = start; i < end; done += tokens->at[i++].text.length) {
            const bool skips = shared && kept && length > 2 * kept + 4 && done >= kept &&
                               (end == tokens->count || length - done > kept);
            if (!skips)
                canvas_write(canvas, shared ? ink : ink | STYLE_BOLD | STYLE_REVERSE,
                             tokens->at[i].text);
            else if (!skipping)
                canvas_text(canvas, INK_FAINT, "…");
            skipping = skips;
        }
    }
}

static int tokens_width(const Items *tokens, size_t kept)
{
    Canvas line = {0};
    draw_tokens(&line, tokens, INK_PLAIN, kept);
    const int width = line.x;
    canvas_free(&line);
    return width;
}

/* The most that can be kept with both lines within `room`; failing that, the least that is. */
static bool find_elision(const Items *own, const Items *theirs, int room, size_t *kept)
{
    for (*kept = 0; int_max(tokens_width(own, *kept), tokens_width(theirs, *kept)) > room;
         *kept = *kept ? *kept / 2 : MOST_KEPT)
        if (*kept == LEAST_KEPT)
            return false;
    return true;
}

/* `other` is the line that this one became or came from, or NULL. */
static void draw_line(Canvas *canvas, char sign, Span text, const Span *other, int width)
{
    const Style ink = sign == '-' ? INK_REMOVED : sign == '+' ? INK_ADDED : INK_FAINT;
    Items own = tokens_of(text), theirs = tokens_of(other ? *other : text);
    items_align(sign == '-' ? &own : &theirs, sign == '-' ? &theirs : &own);
    const int room = int_max(width - SIGN_WIDTH, 1);
    size_t kept = 0;
    if (width && other && !find_elision(&own, &theirs, room, &kept))
        find_elision(&own, &theirs, room + room / 2, &kept);
    Canvas line = {0};
    draw_tokens(&line, &own, ink, kept);
    if (width && !other)
        canvas_clip_row(&line, 0, room);
    canvas_printf(canvas, ink | STYLE_BOLD, "%c ", sign);
    canvas_fold(canvas, &line, 0, 2 * SIGN_WIDTH, width ? width : INT_MAX);
    canvas_free(&line);
    VEC_FREE(own);
    VEC_FREE(theirs);
}

static Span first_token(Span line)
{
    line = span_trim(line);
    return line.length ? syntax_token(&line) : line;
}

typedef struct Lines {
    const Item *at;
    size_t count;
} Lines;

/* The word after `%name =`, or else the first. */
static Span op_token(Span line)
{
    const char *equals = span_starts_with(span_trim(line), "%") ? span_find(line, " = ") : NULL;
    return first_token(equals ? span_between(equals + strlen(" = "), span_end(line)) : line);
}

/* The line of `lines` around `near` that is most like `line`: the same op counts for more than the
 * same result, since a replacement takes the name of another op. `lines.count` if none is. */
static size_t most_alike(Span line, Lines lines, size_t near)
{
    const Span name = first_token(line), op = op_token(line);
    size_t best = lines.count;
    int most = 0;
    for (size_t i = near > PAIRING_REACH ? near - PAIRING_REACH : 0;
         i < lines.count && i < near + PAIRING_REACH; i++) {
        const Span other = lines.at[i].text;
        const int likeness =
            2 * span_equal(op, op_token(other)) + span_equal(name, first_token(other));
        best = likeness > most ? i : best;
        most = int_max(most, likeness);
    }
    return best;
}

/* Two lines pair up if each is the other's most alike, or if there are no others. */
static void draw_side(Canvas *canvas, char sign, Lines own, Lines other, int width)
{
    size_t near = 0;
    for (size_t i = 0; i < own.count; i++) {
        const bool alone = own.count == 1 && other.count == 1;
        const size_t partner = alone ? 0 : most_alike(own.at[i].text, other, near);
        const bool paired =
            alone || (partner < other.count && most_alike(other.at[partner].text, own, i) == i);
        near = paired ? partner : near;
        draw_line(canvas, sign, own.at[i].text, paired ? &other.at[partner].text : NULL, width);
    }
}

static void draw_replacement(Canvas *canvas, Lines removed, Lines added, int width)
{
    draw_side(canvas, '-', removed, added, width);
    draw_side(canvas, '+', added, removed, width);
}

static Items lines_of(Span text)
{
    Items lines = {0};
    for (Span line; span_split(&text, '\n', &line);) {
        line.length -= span_ends_with(line, "\r");
        VEC_PUSH(lines, (Item){line, false});
    }
    return lines;
}

static Lines take_lines(const Items *lines, size_t *at, bool shared, size_t most)
{
    const size_t start = *at;
    while (*at < lines->count && lines->at[*at].shared == shared && *at - start < most)
        ++*at;
    return (Lines){*at > start ? &lines->at[start] : NULL, *at - start};
}

static void draw_context(Canvas *canvas, Lines lines, size_t from, size_t to, int width)
{
    for (size_t i = from; i < to && i < lines.count; i++)
        draw_line(canvas, ' ', lines.at[i].text, NULL, width);
}

bool diff_draw_texts(Canvas *canvas, Span before, Span after, int width)
{
    Items old = lines_of(before), new = lines_of(after);
    items_align(&old, &new);
    bool differs = false;
    for (size_t a = 0, b = 0; a < old.count || b < new.count;) {
        size_t old_end = a;
        const Lines same =
            take_lines(&new, &b, true, take_lines(&old, &old_end, true, SIZE_MAX).count);
        a += same.count;
        const size_t trailing = differs ? CONTEXT_LINES : 0;
        draw_context(canvas, same, 0, trailing, width);
        if (a == old.count && b == new.count)
            break;
        const size_t leading =
            same.count > trailing + CONTEXT_LINES ? same.count - CONTEXT_LINES : trailing;
        const size_t shown = same.count > leading ? same.count - leading : 0;
        if (!differs || leading > trailing)
            canvas_printf(canvas, INK_ACCENT, "@@ -%zu +%zu @@\n", a - shown + 1, b - shown + 1);
        draw_context(canvas, same, leading, same.count, width);
        const Lines removed = take_lines(&old, &a, false, SIZE_MAX);
        draw_replacement(canvas, removed, take_lines(&new, &b, false, SIZE_MAX), width);
        differs = true;
    }
    VEC_FREE(old);
    VEC_FREE(new);
    return differs;
}

static int compare_positions(const void *a, const void *b)
{
    const Op *first = *(const Op *const *)a, *second = *(const Op *const *)b;
    if (first->position != second->position)
        return first->position < second->position ? -1 : 1;
    if (first->block == second->block)
        return op_precedes(first, second) ? -1 : 1;
    return first->id < second->id ? -1 : 1;
}

/* One line for each op that the change touches and that is in the module now. */
static void print_touched_ops(Buffer *out, const Change *change, size_t most)
{
    VEC(const Op *) ops = {0};
    Map seen = {0};
    for (size_t i = 0; i < change->count && seen.count < most; i++) {
        const Edit *edit = &change->edits[i];
        const size_t known = seen.count;
        map_entry(&seen, POINTER_KEY(edit->op));
        if (seen.count > known && !edit->op->erased)
            VEC_PUSH(ops, edit->op);
    }
    if (ops.count)
        qsort(ops.at, ops.count, sizeof *ops.at, compare_positions);
    for (size_t i = 0; i < ops.count; i++) {
        print_op_line(out, ops.at[i]);
        buffer_add_char(out, '\n');
    }
    VEC_FREE(ops);
    map_free(&seen);
}

static Lines drop_shared(Items *lines)
{
    size_t count = 0;
    for (size_t i = 0; i < lines->count; i++)
        if (!lines->at[i].shared)
            lines->at[count++] = lines->at[i];
    return (Lines){lines->at, count};
}

void diff_draw_change(Canvas *canvas, const Change *change, int width)
{
    const size_t most = width ? MOST_FITTED_OPS : SIZE_MAX;
    Buffer before = {0}, after = {0};
    print_touched_ops(&after, change, most);
    change_undo(change);
    print_touched_ops(&before, change, most);
    change_redo(change);
    Items old = lines_of(buffer_span(&before)), new = lines_of(buffer_span(&after));
    items_align(&old, &new);
    const Lines removed = drop_shared(&old);
    draw_replacement(canvas, removed, drop_shared(&new), width);
    if (old.count >= most || new.count >= most)
        canvas_text(canvas, INK_FAINT, "…\n");
    VEC_FREE(old);
    VEC_FREE(new);
    buffer_free(&before);
    buffer_free(&after);
}

void diff_draw_record(Canvas *canvas, Span record, int width)
{
    Items old = {0}, new = {0};
    for (Span line; span_split(&record, '\n', &line);) {
        Items *side = span_starts_with(line, "-")   ? &old
                      : span_starts_with(line, "+") ? &new
                                                    : NULL;
        if (side)
            VEC_PUSH(*side, (Item){span_trim(span_after(line, 1)), false});
    }
    draw_replacement(canvas, (Lines){old.at, old.count}, (Lines){new.at, new.count}, width);
    VEC_FREE(old);
    VEC_FREE(new);
}

void diff_draw_listed(Canvas *canvas, Span lines, int width)
{
    const char *run = lines.data;
    bool adds = false;
    for (Span line; span_split(&lines, '\n', &line); adds = span_starts_with(line, "+")) {
        const bool removes = span_starts_with(line, "-");
        const bool is_heading = !removes && !span_starts_with(line, "+");
        if (is_heading || (adds && removes)) {
            diff_draw_record(canvas, span_between(run, line.data), width);
            run = line.data;
        }
        if (is_heading)
            canvas_printf(canvas, INK_ACCENT, "%.*s\n", SPAN_ARG(line));
        if (!lines.length)
            diff_draw_record(canvas, span_between(run, span_end(line)), width);
    }
}
