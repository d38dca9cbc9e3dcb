#include "core/ops/registry/listing.h"

#include "core/base/suggest.h"
#include "core/ops/family.h"

typedef VEC(const OpDef *) Defs;

static int compare_names(const void *a, const void *b)
{
    return strcmp((*(const OpDef *const *)a)->name, (*(const OpDef *const *)b)->name);
}

/* Of one family, or of all for NULL. */
static void list_members(Buffer *out, OpRegistry *registry, const Family *family)
{
    Defs defs = {0};
    int width = 0;
    for (size_t i = 0; i < registry->defs.count; i++) {
        const OpDef *def = registry->defs.at[i];
        if ((family && def->family != family) ||
            op_registry_find(registry, span_of(def->name)) != def)
            continue;
        VEC_PUSH(defs, def);
        width = (int)strlen(def->name) > width ? (int)strlen(def->name) : width;
    }
    if (defs.count)
        qsort((void *)defs.at, defs.count, sizeof *defs.at, compare_names);
    for (size_t i = 0; i < defs.count; i++) {
        const OpDef *def = defs.at[i];
        buffer_printf(out, "%-*s  %s", width, def->name, def->family->name);
        if (def->is_declared) {
            buffer_add_text(out, ", from ");
            buffer_add_inert(out, span_of(def->entry->file));
        }
        buffer_add_char(out, '\n');
    }
    VEC_FREE(defs);
}

void list_ops(Buffer *out, OpRegistry *registry)
{
    op_registry_load_all(registry);
    list_members(out, registry, NULL);
}

static void add_lines(Buffer *out, Span text)
{
    for (Span line; span_split(&text, '\n', &line);) {
        line.length -= span_ends_with(line, "\r");
        buffer_add_inert(out, line);
        buffer_add_char(out, '\n');
    }
}

static const DialectDef *dialect_of(OpRegistry *registry, const OpDef *def)
{
    const Span prefix = span_between(def->name, strchr(def->name, '.'));
    return registry->dialects.at[op_registry_dialect(registry, prefix)];
}

static void add_defaults(Buffer *out, const DialectDef *dialect)
{
    if (!dialect->defaults.entry)
        return;
    add_lines(out, dialect->defaults.entry->text);
    buffer_add_char(out, '\n');
}

static bool describe_dialect(Buffer *out, OpRegistry *registry, Span name)
{
    const size_t length = out->length;
    for (size_t i = 0; i < registry->dialects.count; i++)
        if (span_is(name, registry->dialects.at[i]->name))
            add_defaults(out, registry->dialects.at[i]);
    const RuleEntry *last = NULL;
    for (size_t i = 0; i < registry->defs.count; i++) {
        const OpDef *def = registry->defs.at[i];
        if (def->entry != last && span_is(name, dialect_of(registry, def)->name))
            add_lines(out, (last = def->entry)->text);
    }
    return out->length > length;
}

static void describe_family(Buffer *out, OpRegistry *registry, const Family *family)
{
    buffer_printf(out, "%s is the family of %s", family->name, family->title);
    const char *separator = ". Its fields: ";
    for (Field field = FIELD_NONE + 1; field < FIELD_COUNT; field++)
        if (field_infos[field].name && family_has_field(family, field)) {
            buffer_printf(out, "%s%s", separator, field_infos[field].name);
            separator = ", ";
        }
    buffer_add_text(out, ".\n\n");
    list_members(out, registry, family);
}

bool describe_ops_named(Buffer *out, OpRegistry *registry, Span name)
{
    op_registry_load_all(registry);
    Suggestions suggestions = {.typed = name};
    for (OpKind kind = OP_OPAQUE + 1; kind < OP_KIND_COUNT; kind++) {
        const Family *family = family_of_kind(kind);
        if (span_is(name, family->name)) {
            describe_family(out, registry, family);
            return true;
        }
        suggestions_offer(&suggestions, span_of(family->name));
    }
    if (describe_dialect(out, registry, name))
        return true;
    const OpDef *def = op_registry_find(registry, name);
    if (def) {
        add_defaults(out, dialect_of(registry, def));
        buffer_printf(out, "op %s", def->name);
        add_lines(out, def->entry->body);
        return true;
    }
    for (size_t i = 0; i < registry->defs.count; i++)
        suggestions_offer(&suggestions, span_of(registry->defs.at[i]->name));
    for (size_t i = 1; i < registry->dialects.count; i++)
        suggestions_offer(&suggestions, span_of(registry->dialects.at[i]->name));
    buffer_add_text(out, "no op, dialect or family is named '");
    buffer_add_inert(out, name);
    buffer_add_char(out, '\'');
    suggestions_add(&suggestions, out);
    return false;
}
