/* Making steps: by a pattern, from a record, or from a module that came from outside. */
#include "core/ir/address.h"
#include "core/ops/open.h"
#include "core/rewrite/context.h"
#include "core/session/record/patch.h"
#include "core/session/record/record.h"
#include "core/session/record/recorded.h"
#include "core/session/script/words.h"
#include "core/session/session.h"
#include "core/session/session_private.h"
#include "core/text/printer.h"

static Step *add_step(Session *session, const Step *step)
{
    const Module *left = session_module(session);
    Step *added = history_add(&session->history, step);
    added->rule_loads = session->rule_loads.count;
    session_note_move(session, left);
    return added;
}

void candidate_print_label(Buffer *label, const Candidate *step)
{
    buffer_truncate(label, 0);
    buffer_printf(label, "%s ", step->pattern->name);
    address_print(label, step->root);
}

Step *session_add_change(Session *session, const Candidate *made, const char *label,
                         const char *address, const Change *change, Span record)
{
    return add_step(session, &(Step){.kind = STEP_PATTERN,
                                     .label = label,
                                     .pattern = made->pattern->name,
                                     .address = address,
                                     .fold_limit = session->options.fold_limit,
                                     .record = record,
                                     .change = *change,
                                     .made = *made});
}

/* A step in the making: one pattern at one place or at several. */
typedef struct Applying {
    Candidate first;
    VEC(Change) changes;
    Buffer label, addresses;
    const Map *kept_ops; /* or NULL */
} Applying;

static bool apply_once(Session *session, Applying *applying, Candidate step, Buffer *reason)
{
    if (!applying->changes.count) {
        applying->first = step;
        candidate_print_label(&applying->label, &step);
    }
    buffer_add_text(&applying->addresses, applying->changes.count ? " " : "");
    address_print(&applying->addresses, step.root);
    Change change;
    const bool applies = pattern_apply_keeping(step.pattern, step.root, &session->options,
                                               applying->kept_ops, &change, reason);
    if (applies)
        VEC_PUSH(applying->changes, change);
    return applies;
}

/* What a step is to do, and which ops the one that was made has erased besides. */
typedef struct Expected {
    Span record;
    Map survivors;
} Expected;

/* Frees `applying`. It is taken back unless it is `whole`, and as `expected` if that is given. */
static Step *finish_applying(Session *session, Applying *applying, bool whole, Expected *expected)
{
    Step *step = NULL;
    Module *module = session_module(session);
    const size_t count = applying->changes.count;
    if (count) {
        const Change change = change_join(module, applying->changes.at, count);
        Buffer record = {0};
        record_print(&record, &change);
        if (count > 1)
            buffer_printf(&applying->label, " and %zu more", count - 1);
        if (whole && (!expected || recorded_matches(expected->record, buffer_span(&record))))
            step = session_add_change(session, &applying->first, buffer_text(&applying->label),
                                      buffer_text(&applying->addresses), &change,
                                      buffer_span(&record));
        if (!step && whole && expected && !applying->kept_ops)
            expected->survivors = recorded_survivors(expected->record, &change);
        if (!step)
            change_discard(module, &change);
        buffer_free(&record);
    }
    VEC_FREE(applying->changes);
    buffer_free(&applying->label);
    buffer_free(&applying->addresses);
    return step;
}

Step *session_apply(Session *session, const Pattern *pattern, Op *root, Buffer *reason)
{
    Applying applying = {0};
    return finish_applying(session, &applying,
                           apply_once(session, &applying, (Candidate){pattern, root}, reason),
                           NULL);
}

static Step *apply_at(Session *session, const Pattern *pattern, Span addresses, Expected *expected,
                      Buffer *reason)
{
    Applying applying = {.kept_ops =
                             expected && expected->survivors.count ? &expected->survivors : NULL};
    Buffer address = {0};
    bool whole = true;
    for (; whole && word_take(&addresses, &address) != WORD_NONE; buffer_truncate(&address, 0)) {
        buffer_truncate(reason, 0);
        buffer_printf(reason, "at %s: ", buffer_text(&address));
        Op *root =
            address_find(session_module(session), buffer_span(&address), session->near, reason);
        whole = root && apply_once(session, &applying, (Candidate){pattern, root}, reason);
    }
    buffer_free(&address);
    return finish_applying(session, &applying, whole, expected);
}

Step *session_apply_at(Session *session, const Pattern *pattern, Span addresses, Buffer *reason)
{
    return apply_at(session, pattern, addresses, NULL, reason);
}

/* Which dead ops a step sweeps up depends on which ops are known to be pure, and that grows with
 * each release and each rule file. It is no part of the rewrite, so there the record decides. */
Step *session_apply_recorded(Session *session, const Pattern *pattern, Span addresses,
                             Span recorded)
{
    Buffer ignored = {0};
    Expected expected = {recorded, {0}};
    Step *step = apply_at(session, pattern, addresses, &expected, &ignored);
    if (!step && expected.survivors.count)
        step = apply_at(session, pattern, addresses, &expected, &ignored);
    map_free(&expected.survivors);
    buffer_free(&ignored);
    return step;
}

static Step *rebuild_from_record(Session *session, const Step *stored, Buffer *messages)
{
    const Module *before = session_module(session);
    Buffer text = {0};
    Step step = *stored;
    step.module = record_splice(before, stored->record, &text)
                      ? module_open(session->options.context->ops, before->path, &text,
                                    before->split, messages, NULL)
                      : NULL;
    buffer_free(&text);
    return step.module ? add_step(session, &step) : NULL;
}

Step *session_restore_step(Session *session, const Step *stored)
{
    Buffer ignored = {0};
    const Pattern *pattern = pattern_find(session->options.context, span_of(stored->pattern), NULL);
    const int64_t fold_limit = session->options.fold_limit;
    session->options.fold_limit = stored->fold_limit;
    Step *step =
        pattern ? session_apply_recorded(session, pattern, span_of(stored->address), stored->record)
                : NULL;
    session->options.fold_limit = fold_limit;
    if (!step)
        step = rebuild_from_record(session, stored, &ignored);
    buffer_free(&ignored);
    return step;
}

Step *session_replace(Session *session, Span label, Module *module)
{
    Buffer text = {0};
    buffer_add(&text, label);
    Step *step = add_step(
        session, &(Step){.kind = STEP_MODULE, .label = buffer_text(&text), .module = module});
    buffer_free(&text);
    return step;
}

/* A pattern's name is the tool's to choose, and a label must be one line. */
static void add_word(Buffer *label, const char *word)
{
    Span lines = span_of(word ? word : "");
    for (Span line; span_split(&lines, '\n', &line);)
        buffer_printf(label, "%s%.*s", label->length ? " " : "", SPAN_ARG(line));
}

Step *session_add_tool_step(Session *session, const ToolStep *made)
{
    Buffer label = {0}, before = {0}, patch = {0};
    add_word(&label, made->pattern && *made->pattern ? made->pattern : made->pass);
    add_word(&label, made->address);
    print_module(&before, session_module(session));
    patch_print(&patch, buffer_span(&before), made->module->source);
    Step *step = add_step(session, &(Step){.kind = STEP_TOOL,
                                           .label = buffer_text(&label),
                                           .pattern = made->pattern ? made->pattern : "",
                                           .address = made->address ? made->address : "",
                                           .pass = made->pass ? made->pass : "",
                                           .record = buffer_span(&patch),
                                           .module = made->module});
    buffer_free(&label);
    buffer_free(&before);
    buffer_free(&patch);
    return step;
}

Module *session_patched_module(const Session *session, Span patch, Buffer *messages)
{
    const Module *current = session_module(session);
    Buffer before = {0}, after = {0};
    print_module(&before, current);
    Module *module = patch_apply(&after, buffer_span(&before), patch)
                         ? module_open(session->options.context->ops, current->path, &after,
                                       current->split, messages, NULL)
                         : NULL;
    buffer_free(&before);
    buffer_free(&after);
    return module;
}
