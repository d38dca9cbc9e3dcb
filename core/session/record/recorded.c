#include "core/session/record/recorded.h"

#include "core/base/hash.h"
#include "core/text/printer.h"

enum { LONGEST_WHOLE_LINE = 64 << 10, SHOWN_END_BYTES = 60, SIGN_LENGTH = 2 };

/* A line's sign and the digest of its text, whether it is whole or not. */
typedef struct LineKey {
    char sign;
    HexDigest digest;
} LineKey;

static bool has_digest(Span line)
{
    return line.length > sizeof(HexDigest) + SIGN_LENGTH && line.data[1] == '~';
}

static LineKey key_of(Span line)
{
    LineKey key = {line.length ? line.data[0] : '\0', {{0}}};
    if (has_digest(line))
        memcpy(key.digest.text, line.data + SIGN_LENGTH + 1, sizeof key.digest.text - 1);
    else if (line.length >= SIGN_LENGTH)
        key.digest = hash_digest(span_after(line, SIGN_LENGTH));
    return key;
}

bool recorded_print(Buffer *out, Span record)
{
    bool shortened = false;
    for (Span line; span_split(&record, '\n', &line);) {
        if (line.length <= LONGEST_WHOLE_LINE || line.data[0] == '@') {
            buffer_add(out, line);
        } else {
            buffer_printf(out, "%c~ %s %.*s ... %.*s", line.data[0], key_of(line).digest.text,
                          SHOWN_END_BYTES, line.data + SIGN_LENGTH, SHOWN_END_BYTES,
                          span_end(line) - SHOWN_END_BYTES);
            shortened = true;
        }
        buffer_add_char(out, '\n');
    }
    return shortened;
}

bool recorded_matches(Span recorded, Span record)
{
    for (Span kept, line; span_split(&recorded, '\n', &kept);) {
        if (!span_split(&record, '\n', &line))
            return false;
        if (span_equal(kept, line))
            continue;
        const LineKey a = key_of(kept), b = key_of(line);
        if (!has_digest(kept) || a.sign != b.sign || strcmp(a.digest.text, b.digest.text) != 0)
            return false;
    }
    return record.length == 0;
}

static uint64_t number_of(HexDigest digest)
{
    return hash_span(span_of(digest.text), 0);
}

Map recorded_survivors(Span recorded, const Change *change)
{
    Map removed = {0}, survivors = {0};
    for (Span line; span_split(&recorded, '\n', &line);)
        if (span_starts_with(line, "-"))
            map_entry(&removed, number_of(key_of(line).digest));
    Buffer text = {0};
    change_undo(change);
    for (const Edit *edit = change->edits; edit < change->edits + change->count; edit++) {
        if (edit->kind != EDIT_ERASE || edit->op->id >= change->op_ids_before)
            continue;
        buffer_truncate(&text, 0);
        print_op(&text, edit->op);
        Span lines = buffer_span(&text), first = {0};
        span_split(&lines, '\n', &first);
        if (!map_find(&removed, number_of(hash_digest(first))))
            map_entry(&survivors, POINTER_KEY(edit->op));
    }
    change_redo(change);
    buffer_free(&text);
    map_free(&removed);
    return survivors;
}
