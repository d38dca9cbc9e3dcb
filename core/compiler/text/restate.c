#include "core/compiler/text/restate.h"

#include "core/base/hash.h"
#include "core/compiler/text/lineage.h"
#include "core/compiler/text/printout.h"
#include "core/compiler/text/untouched.h"
#include "core/ir/names.h"
#include "core/text/alias.h"
#include "core/text/lexer.h"
#include "core/text/printer.h"

enum { WRAPPER_INDENT = 2, DEEPEST_ALIAS = 32 };

typedef struct Writer {
    Buffer *out;
    const Module *spelled;
    Succession succession;
    Map survivors;  /* the ops of `spelled` that have a successor */
    bool unwraps;   /* the tool's `module` and its indentation are left out */
    Span resources; /* the tool's section, if it is to replace the user's */
} Writer;

static bool is_at_line_start(const Buffer *out)
{
    const Span text = buffer_span(out);
    return !text.length || span_ends_with(text, "\n") || span_is(text, "\xEF\xBB\xBF");
}

static void write_plain(const Writer *writer, Span text)
{
    for (Span line; text.length;) {
        const bool ends = memchr(text.data, '\n', text.length) != NULL;
        span_split(&text, '\n', &line);
        if (writer->unwraps && is_at_line_start(writer->out) && span_starts_with(line, "  "))
            line = span_after(line, WRAPPER_INDENT);
        buffer_add(writer->out, line);
        buffer_add_text(writer->out, ends ? writer->spelled->line_end : "");
    }
}

static const Scope *top_scope(const Module *module)
{
    return op_region(module->root, 0)->scope;
}

/* The tool's aliases are not written, so one stays only if the user's text has it too. */
static void write_alias(const Writer *writer, Span name, int depth)
{
    const Scope *scope = top_scope(writer->succession.after->module);
    Span meaning = alias_resolve(scope, name);
    Buffer tools = {0}, users = {0};
    alias_expand(scope, name, &tools);
    alias_expand(top_scope(writer->spelled), name, &users);
    const bool stays = meaning.data == name.data || depth == DEEPEST_ALIAS ||
                       span_equal(buffer_span(&tools), buffer_span(&users));
    buffer_free(&tools);
    buffer_free(&users);
    if (stays)
        buffer_add(writer->out, name);
    for (Span piece; !stays && meaning.length;)
        if (piece_take(&meaning, &piece) == PIECE_ALIAS)
            write_alias(writer, piece, depth + 1);
        else
            buffer_add(writer->out, piece);
}

/* The values that an op's text and labels spell, by their text. */
static Map values_by_text(const Op *op)
{
    Map values = {0};
    for (size_t i = 0; i < op->operand_count; i++)
        map_entry(&values,
                  hash_span((Span){op->text + op->operands[i].at, op->operands[i].length}, 0))
            ->pointer = op_operand(op, i);
    return values;
}

static void add_arguments(Map *values, const Op *op, size_t region)
{
    for (const Block *block = op_entry(op, region); block; block = block->next)
        for (size_t i = 0; i < block->argument_count; i++)
            map_entry(values, hash_span(spelling_of(block->arguments[i]).name, 0))->pointer =
                block->arguments[i];
}

static void write_value(const Writer *writer, const Map *values, Span text)
{
    const Value *value = map_get(values, hash_span(text, 0));
    const Spelling spelling =
        value ? naming_of(&writer->succession.naming, value) : (Spelling){.name = text};
    buffer_add(writer->out, spelling.name);
    if (spelling.grouped)
        buffer_printf(writer->out, "#%u", spelling.member);
}

static void write_printed(const Writer *writer, const Map *values, Span text)
{
    for (Span piece; text.length;) {
        const PieceKind kind = piece_take(&text, &piece);
        if (kind == PIECE_TEXT)
            write_plain(writer, piece);
        else if (kind == PIECE_VALUE)
            write_value(writer, values, piece);
        else if (kind == PIECE_ALIAS)
            write_alias(writer, piece, 0);
    }
}

/* Writes the indentation and the results, and returns where the rest of the op's text starts. */
static size_t write_results(const Writer *writer, const Op *op)
{
    write_plain(writer, (Span){op->text, op->start});
    if (!op->result_count || !op->results[0].name)
        return op->start;
    for (size_t i = 0; i < op->result_count; i++) {
        const Spelling own = naming_of(&writer->succession.naming, &op->results[i]);
        const bool ends_group = i + 1 == op->result_count ||
                                !naming_of(&writer->succession.naming, &op->results[i + 1]).member;
        if (!own.member)
            buffer_printf(writer->out, "%s%.*s", i ? ", " : "", SPAN_ARG(own.name));
        if (own.grouped && ends_group)
            buffer_printf(writer->out, ":%u", own.member + 1);
    }
    buffer_add_text(writer->out, " = ");
    return op->name_at - op->generic;
}

/* The `{-# ... #-}` section of a note, which may hold aliases and comments too; or nothing. */
static Span resources_in(const Op *note)
{
    const Span text = {note->text, note->is_note ? note->length : 0};
    for (Span rest = text, line; span_split(&rest, '\n', &line);) {
        const char *start = span_trim(line).data;
        const char *end =
            span_starts_with(span_trim(line), "{-#") ? skip_group(start, span_end(text)) : NULL;
        if (end)
            return span_between(start, end);
    }
    return (Span){span_end(text), 0};
}

static void write_note(const Writer *writer, const Op *note)
{
    const Span dropped = writer->resources.data ? resources_in(note) : (Span){note->text, 0};
    buffer_add(writer->out, span_between(note->text, dropped.data));
    buffer_add(writer->out, span_between(span_end(dropped), note->text + note->length));
}

/* The comments and aliases that lead up to `follower`, or to the end of the block, with those of
 * ops that have gone. */
static void write_notes(const Writer *writer, const Block *block, const Op *follower)
{
    const Op *first = follower;
    for (const Op *op = follower ? follower->previous : block->last;
         op && !map_find(&writer->survivors, POINTER_KEY(op)); op = op->previous)
        first = op;
    for (const Op *op = first; op != follower; op = op->next)
        if (op->is_note) {
            if (op->starts_line && !is_at_line_start(writer->out))
                buffer_add_text(writer->out, writer->spelled->line_end);
            write_note(writer, op);
        }
}

/* Those before the block's first op, or all. */
static void write_opening_notes(Writer *writer, const Block *block, bool all)
{
    for (const Op *op = block->first; op && (all || op->is_note); op = op->next)
        if (op->is_note && !map_find(&writer->survivors, POINTER_KEY(op))) {
            write_note(writer, op);
            map_entry(&writer->survivors, POINTER_KEY(op));
        }
}

static void write_op(Writer *writer, const Op *op);

/* The space between ops is the user's if the block was there before, and else the tool's. */
static void write_ops(Writer *writer, const Block *block, const Block *old)
{
    if (old)
        write_opening_notes(writer, old, false);
    for (const Op *op = block->first; op; op = op->next) {
        if (op->is_note && !old)
            write_plain(writer, (Span){op->text, op->length});
        if (op->is_note || op->is_outputs)
            continue;
        const Op *former = predecessor(&writer->succession, op);
        if (former && former->block == old)
            write_notes(writer, old, former);
        if (op->starts_line && (!former || former->starts_line) && !is_at_line_start(writer->out))
            buffer_add_text(writer->out, writer->spelled->line_end);
        write_op(writer, op);
    }
    if (old)
        write_notes(writer, old, NULL);
}

static void write_as_printed(Writer *writer, const Op *op, const Op *old)
{
    Map values = values_by_text(op);
    size_t from = write_results(writer, op);
    for (size_t i = 0; i < op->region_count; i++) {
        add_arguments(&values, op, i);
        const size_t to = op_region_slots(op)[i].at;
        write_printed(writer, &values, (Span){op->text + from, to - from});
        const Block *former = old && i < old->region_count ? op_entry(old, i) : NULL;
        for (const Block *block = op_entry(op, i); block; block = block->next) {
            write_printed(writer, &values, block->label);
            write_ops(writer, block, former);
            former = former ? former->next : NULL;
        }
        from = to;
    }
    write_printed(writer, &values, (Span){op->text + from, op->length - from});
    map_free(&values);
}

/* A piece of the user's text of the op, with the operands that it has now. */
static void write_rewired(const Writer *writer, const Map *values, const Op *old, size_t index)
{
    Buffer text = {0};
    print_op_piece(&text, old, index);
    for (Span rest = buffer_span(&text), piece; rest.length;)
        if (piece_take(&rest, &piece) == PIECE_VALUE)
            write_value(writer, values, piece);
        else
            buffer_add(writer->out, piece);
    buffer_free(&text);
}

static void write_as_spelled(Writer *writer, const Op *op, const Op *old)
{
    const Op *partner = entry_of(writer->succession.after, op)->partner;
    Map values = {0};
    Buffer name = {0};
    for (size_t i = 0; i < op->operand_count; i++) {
        buffer_truncate(&name, 0);
        value_print(&name, spelled_value(&writer->succession, op_operand(partner, i)));
        map_entry(&values, hash_span(buffer_span(&name), 0))->pointer = op_operand(op, i);
    }
    for (size_t i = 0; i < op->region_count; i++) {
        write_rewired(writer, &values, old, i);
        buffer_add(writer->out, op_entry(old, i)->label);
        write_ops(writer, op_entry(op, i), op_entry(old, i));
    }
    write_rewired(writer, &values, old, op->region_count);
    buffer_free(&name);
    map_free(&values);
}

/* The tool renames blocks, and only a custom form lets its ops leave their dialect out. */
static bool fits_its_parent(const Op *op, const Op *old)
{
    const Op *parent = op_parent(op);
    return !(op->block->region->first->next && span_find(op_body(op), "^")) &&
           !(parent->generic && !span_find(op_name(old), "."));
}

static void write_op(Writer *writer, const Op *op)
{
    const Op *old = predecessor(&writer->succession, op);
    const bool keeps = keeps_text(&writer->succession, op) && fits_its_parent(op, old);
    if (keeps && is_untouched(&writer->succession, op))
        print_op(writer->out, old);
    else if (keeps && keeps_frame(&writer->succession, op, old))
        write_as_spelled(writer, op, old);
    else
        write_as_printed(writer, op, old);
}

static Span resources_of(const Module *module)
{
    for (const Op *note = op_entry(module->root, 0)->first; note; note = note->next)
        if (resources_in(note).length)
            return resources_in(note);
    return SPAN("");
}

void restate(Buffer *out, const Module *spelled, const Reading *before, const Reading *after)
{
    Writer writer = {out, spelled, .succession = {before, after, naming_choose(before, after)}};
    for (size_t i = 0; i < after->ops.count; i++)
        if (predecessor(&writer.succession, after->ops.at[i]))
            map_entry(&writer.survivors,
                      POINTER_KEY(predecessor(&writer.succession, after->ops.at[i])));
    if (!span_equal(resources_of(before->module), resources_of(after->module)))
        writer.resources = resources_of(after->module);
    const Op *wrapper = reading_wrapper(after, spelled);
    writer.unwraps =
        wrapper && op_is_kept(after, before, wrapper) && !only_module(op_entry(wrapper, 0));
    /* Once the ops move into a module, none is left for the aliases to stand next to. */
    if (wrapper && !writer.unwraps)
        write_opening_notes(&writer, op_entry(spelled->root, 0), true);
    write_ops(&writer, op_entry(writer.unwraps ? wrapper : after->module->root, 0),
              op_entry(spelled->root, 0));
    if (writer.resources.length) {
        buffer_add_text(out, is_at_line_start(out) ? "" : spelled->line_end);
        writer.unwraps = false;
        write_plain(&writer, writer.resources);
        buffer_add_text(out, spelled->line_end);
    }
    naming_free(&writer.succession.naming);
    map_free(&writer.survivors);
}
