#include "core/ops/registry/loader.h"

#include <ctype.h>

#include "core/base/hash.h"
#include "core/ops/family.h"

typedef VEC(Span) Names;

static const RuleEntry *end_entry(Loader *loader, const char *start, const char *body)
{
    const char *end = loader->scanner.token.text.data;
    const RuleEntry entry = {loader->scanner.locator.path, span_between(start, end),
                             span_between(body, end)};
    return arena_copy(&loader->registry->arena, &entry, sizeof entry);
}

static DialectDef *loaded_dialect(Loader *loader, Span name)
{
    return op_registry_load(loader->registry, op_registry_dialect(loader->registry, name));
}

static bool read_dialect(Loader *loader, const char *start)
{
    Scanner *scanner = &loader->scanner;
    Span name;
    if (!scanner_name(scanner, "a dialect's name", &name))
        return false;
    if (span_find(name, "."))
        return scanner_fail(scanner, name, "a dialect's name has no dot");
    DialectDef *dialect = loaded_dialect(loader, name);
    bool is_described = dialect->defaults.entry || dialect == loader->registry->dialects.at[0];
    for (OpKind kind = OP_OPAQUE; kind < OP_KIND_COUNT; kind++)
        is_described |= dialect->first_of[kind] != NULL;
    if (is_described)
        return scanner_fail(scanner, name,
                            "%s is described already; a dialect has one entry, before its ops",
                            dialect->name);
    loader->dialect = dialect;
    loader->def = dialect->defaults;
    loader->def.is_declared = !loader->is_builtin;
    if (!read_properties(loader))
        return false;
    dialect->defaults = loader->def;
    dialect->defaults.entry = end_entry(loader, start, span_end(name));
    return true;
}

static bool read_op_names(Scanner *scanner, Names *names, Span *prefix)
{
    do {
        Span name;
        if (!scanner_name(scanner, "an op's name", &name))
            return false;
        const char *dot = memchr(name.data, '.', name.length);
        if (!dot || dot + 1 == span_end(name))
            return scanner_fail(scanner, name,
                                "an op's name starts with its dialect's, as in my.%.*s",
                                SPAN_ARG(dot ? SPAN("op") : name));
        if (names->count && !span_equal(*prefix, span_between(name.data, dot)))
            return scanner_fail(scanner, name,
                                "the ops of one entry share their dialect, here %.*s",
                                SPAN_ARG(*prefix));
        *prefix = span_between(name.data, dot);
        VEC_PUSH(*names, name);
    } while (scanner_take(scanner, ","));
    return true;
}

static bool read_family(Loader *loader, Span *name)
{
    if (!scanner_expect(&loader->scanner, "is") ||
        !scanner_name(&loader->scanner, "a family", name))
        return false;
    OpDef *def = &loader->def;
    static const Family opaque = {"opaque", "an opaque op", .is_variadic = true};
    for (def->kind = OP_OPAQUE; def->kind < OP_KIND_COUNT; def->kind++) {
        def->family = def->kind == OP_OPAQUE ? &opaque : family_of_kind(def->kind);
        if (def->family->name[0] == name->data[0] && span_is(*name, def->family->name))
            return true;
    }
    Suggestions suggestions = {.typed = *name};
    suggestions_offer(&suggestions, span_of(opaque.name));
    for (OpKind kind = OP_OPAQUE + 1; kind < OP_KIND_COUNT; kind++)
        suggestions_offer(&suggestions, span_of(family_of_kind(kind)->name));
    return scanner_fail_unknown(&loader->scanner, "family", &suggestions);
}

static bool has_needed_field(Loader *loader, Span at)
{
    const Field *needs = loader->def.family->needs;
    Buffer missing = {0};
    for (size_t i = 0; i < MAX_NEEDED_FIELDS && needs[i]; i++)
        if (op_def_source(&loader->def, needs[i]))
            return true;
    for (size_t i = 0; i < MAX_NEEDED_FIELDS && needs[i]; i++)
        buffer_printf(&missing, "%s`%s = ...`", i ? " or " : "", field_infos[needs[i]].name);
    if (needs[0])
        scanner_fail(&loader->scanner, at, "%s needs a line %s", loader->def.family->title,
                     buffer_text(&missing));
    buffer_free(&missing);
    return !needs[0];
}

/* By default an op has its family's operands, and those that hold its fields. */
static bool settle_operands(Loader *loader)
{
    OpDef *def = &loader->def;
    const Family *family = def->family;
    int least = family->least_operands + (def->traits & HAS_DESTINATION && family->least_operands);
    least = def->traits & HAS_INITIAL_VALUES && least < 2 ? 2 : least;
    if (loader->operands.data)
        return def->least_operands >= least ||
               scanner_fail(&loader->scanner, loader->operands, "%s has at least %d operands",
                            family->title, least);
    int most = family->is_variadic || def->traits & HAS_INITIAL_VALUES ? ANY_COUNT : least;
    for (size_t i = 0; i < def->source_count; i++) {
        const int needed = def->sources[i].operand + 1 + (def->traits & HAS_DESTINATION ? 1 : 0);
        most = def->sources[i].operand >= 0 && needed > most ? needed : most;
    }
    def->least_operands = (uint8_t)least;
    def->most_operands = (uint8_t)most;
    return true;
}

static bool finish_description(Loader *loader, Span family_name)
{
    OpDef *def = &loader->def;
    Arena *arena = &loader->registry->arena;
    def->traits |= def->family->traits | (def->types == TYPES_INS_OUTS ? HAS_DESTINATION : 0);
    if (def->source_count)
        def->sources = arena_copy(arena, def->sources, def->source_count * sizeof(FieldSource));
    if (def->assumption_count)
        def->assumptions =
            arena_copy(arena, def->assumptions, def->assumption_count * sizeof(Premise));
    if (!has_needed_field(loader, family_name) || !settle_operands(loader))
        return false;
    const char *fault = def->family->check_description ? def->family->check_description(def) : NULL;
    return !fault || scanner_fail(&loader->scanner, family_name, "%s", fault);
}

/* "add" of stablehlo.add, and of onnx.Add. */
static const char *function_named_as(Arena *arena, const char *op_name)
{
    const char *name = strrchr(op_name, '.') + 1;
    if (!isupper((unsigned char)*name))
        return name;
    char *lowered = arena_copy(arena, name, strlen(name) + 1);
    for (char *letter = lowered; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return lowered;
}

static const OpDef *add_destination(OpRegistry *registry, const OpDef *plain)
{
    OpDef *def = arena_copy(&registry->arena, plain, sizeof *def);
    def->traits |= HAS_DESTINATION;
    def->least_operands++;
    if (def->most_operands != ANY_COUNT)
        def->most_operands++;
    def->index = (uint32_t)registry->defs.count;
    VEC_PUSH(registry->defs, def);
    return def;
}

static bool add_op(Loader *loader, DialectDef *dialect, Span name)
{
    OpRegistry *registry = loader->registry;
    MapEntry *entry = map_entry(&registry->names, hash_span(name, 0));
    const OpDef *earlier = entry->pointer;
    if (earlier && !earlier->is_declared)
        return scanner_fail(&loader->scanner, name, "%s is built in; `permscope ops %s` shows it",
                            earlier->name, earlier->name);
    if (earlier)
        return scanner_fail(&loader->scanner, name, "%s is described already, in %s", earlier->name,
                            earlier->entry->file);
    OpDef *def = entry->pointer = arena_copy(&registry->arena, &loader->def, sizeof *def);
    def->name = arena_span(&registry->arena, name).data;
    def->index = (uint32_t)registry->defs.count;
    if (def->computes == own_name)
        def->computes =
            def->family->functions ? function_named_as(&registry->arena, def->name) : NULL;
    VEC_PUSH(registry->defs, def);
    if (def->may_have_destination && def->least_operands)
        def->with_destination = add_destination(registry, def);
    const OpDef **firsts[] = {dialect->first_of, registry->dialects.at[dialect->id]->first_of};
    for (size_t i = 0; i < COUNT_OF(firsts); i++)
        firsts[i][def->kind] = firsts[i][def->kind] ? firsts[i][def->kind] : def;
    return true;
}

static bool read_op(Loader *loader, const char *start, Names *names)
{
    Span prefix = {0}, family_name = {0};
    names->count = 0;
    if (!read_op_names(&loader->scanner, names, &prefix))
        return false;
    DialectDef *dialect = loaded_dialect(loader, prefix);
    if (dialect->spells[0])
        return scanner_fail(
            &loader->scanner, names->at[0], "%s is another spelling, so describe %s%s",
            dialect->name, dialect->spells[0],
            arena_span(&loader->registry->arena, span_after(names->at[0], prefix.length)).data);
    OpDef *def = &loader->def;
    *def = dialect->defaults;
    def->dialect = dialect->id;
    def->is_declared = !loader->is_builtin;
    /* That a built-in dialect's names are those of functions says nothing of a user's op. */
    if (def->is_declared && dialect->defaults.entry && !dialect->defaults.is_declared)
        def->computes = NULL;
    def->sources = loader->sources;
    def->assumptions = loader->assumptions;
    if (!read_family(loader, &family_name) || !read_properties(loader) ||
        !finish_description(loader, family_name))
        return false;
    def->entry = end_entry(loader, start, span_end(VEC_LAST(*names)));
    for (size_t i = 0; i < names->count; i++)
        if (!add_op(loader, dialect, names->at[i]))
            return false;
    return true;
}

static void refuse_entry(Scanner *scanner, Token first)
{
    static const char *const starts[] = {"op", "dialect", "rule"};
    Suggestions suggestions = {.typed = first.text};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        suggestions_offer(&suggestions, span_of(starts[i]));
    Buffer hint = {0};
    suggestions_add(&suggestions, &hint);
    if (span_is(scanner->token.text, "="))
        scanner_fail(scanner, first.text, "indent this line, so that it continues the entry above");
    else
        scanner_fail(scanner, first.text, "an entry starts with op, dialect or rule, not '%.*s'%s",
                     SPAN_ARG(first.text), buffer_text(&hint));
    buffer_free(&hint);
}

/* Only of the families that every dialect's patterns treat alike. */
static void find_guests(OpRegistry *registry)
{
    for (size_t i = 0; i < registry->defs.count; i++) {
        OpDef *def = (OpDef *)registry->defs.at[i];
        def->is_guest = def->is_declared &&
                        !registry->dialects.at[def->dialect]->first_of[OP_TRANSPOSE] &&
                        (def->kind == OP_ELEMENTWISE || def->kind == OP_ALONG ||
                         def->kind == OP_REDUCE || def->kind == OP_CONCAT);
    }
}

bool load_descriptions(OpRegistry *registry, const RuleFile *file, bool is_builtin, Buffer *errors)
{
    Loader loader = {registry, scanner_start(file, errors), .is_builtin = is_builtin};
    Names names = {0};
    while (scanner_next_entry(&loader.scanner)) {
        const Token first = scanner_advance(&loader.scanner);
        loader.dialect = NULL;
        loader.operands = (Span){0};
        if (span_is(first.text, "op"))
            read_op(&loader, first.text.data, &names);
        else if (span_is(first.text, "dialect"))
            read_dialect(&loader, first.text.data);
        else if (!span_is(first.text, "rule"))
            refuse_entry(&loader.scanner, first);
    }
    VEC_FREE(names);
    if (!is_builtin)
        find_guests(registry);
    return !loader.scanner.failed;
}
