/* The lines of a description other than its fields. A dialect's entry gives its ops their
 * defaults: traits and checks add up, and anything else is replaced. */
#include "core/ops/family.h"
#include "core/ops/functions.h"
#include "core/ops/registry/loader.h"
#include "core/ops/registry/vocabulary.h"
#include "core/text/lexer.h"

const char own_name[] = "name";

static bool read_word(Scanner *scanner, const char *what, const Word *words, unsigned *value)
{
    Span name;
    if (!scanner_name(scanner, "a name", &name))
        return false;
    for (const Word *word = words; word->name; word++)
        if (word->name[0] == name.data[0] && span_is(name, word->name)) {
            *value = word->value;
            return true;
        }
    Suggestions suggestions = {.typed = name};
    for (const Word *word = words; word->name; word++)
        suggestions_offer(&suggestions, span_of(word->name));
    return scanner_fail_unknown(scanner, what, &suggestions);
}

static unsigned read_flags(Scanner *scanner, const char *what, const Word *words)
{
    unsigned flags = 0;
    for (unsigned flag; read_word(scanner, what, words, &flag);) {
        flags |= flag;
        if (!scanner_take(scanner, ","))
            break;
    }
    return flags;
}

static void read_traits(Loader *loader)
{
    loader->def.traits |= read_flags(&loader->scanner, "trait", trait_words);
}

static void read_checks(Loader *loader)
{
    loader->def.checks |= read_flags(&loader->scanner, "check", check_words);
}

static void read_arithmetic(Loader *loader)
{
    loader->def.conventions = read_flags(&loader->scanner, "convention", convention_words);
}

static void read_ignores(Loader *loader)
{
    for (Span key; scanner_name(&loader->scanner, "an attribute's name", &key);) {
        loader->def.ignored = add_key(&loader->registry->arena, loader->def.ignored, key);
        if (!scanner_take(&loader->scanner, ","))
            break;
    }
}

static void read_takes(Loader *loader)
{
    loader->def.takes = (uint8_t)read_flags(&loader->scanner, "class of elements", element_words);
}

static void read_gives(Loader *loader)
{
    loader->def.gives = (uint8_t)read_flags(&loader->scanner, "class of elements", element_words);
    loader->def.traits |= CONVERTS;
}

static void read_types(Loader *loader)
{
    unsigned types = TYPES_SAME;
    read_word(&loader->scanner, "way to list types", type_list_words, &types);
    loader->def.types = (TypeList)types;
}

static uint8_t read_count(Scanner *scanner, int64_t least)
{
    const Span at = scanner->token.text;
    int64_t count = least;
    if (scanner_integer(scanner, &count) && (count < least || count >= ANY_COUNT))
        scanner_fail(scanner, at, "expected a number from %d to %d", (int)least, ANY_COUNT - 1);
    return (uint8_t)count;
}

/* `2`, `1 to 3` or `1 to any` */
static void read_operands(Loader *loader)
{
    Scanner *scanner = &loader->scanner;
    OpDef *def = &loader->def;
    loader->operands = scanner->token.text;
    def->most_operands = def->least_operands = read_count(scanner, 0);
    if (scanner_take(scanner, "to"))
        def->most_operands =
            scanner_take(scanner, "any") ? ANY_COUNT : read_count(scanner, def->least_operands);
}

static const char *keep_name(Loader *loader, const char *what)
{
    Span name;
    return scanner_name(&loader->scanner, what, &name)
               ? arena_span(&loader->registry->arena, name).data
               : NULL;
}

static bool check_function(Scanner *scanner, FunctionSort sort, Span name)
{
    Arithmetic function;
    if (sort == LINE_FUNCTIONS)
        return span_is_any(name, "softmax|log_softmax") ||
               scanner_fail(scanner, name, "along an axis, an op computes softmax or log_softmax");
    if (sort == COMBINING_FUNCTIONS && span_is(name, "mean"))
        return true;
    if (!arithmetic_find(name, &function)) {
        Suggestions suggestions = {.typed = name};
        arithmetic_offer_names(&suggestions);
        return scanner_fail_unknown(scanner, "function", &suggestions);
    }
    return sort == SCALAR_FUNCTIONS || arithmetic_commutes(&function) ||
           scanner_fail(scanner, name,
                        "%.*s does not combine elements in any order, as add or mean does",
                        SPAN_ARG(name));
}

static void read_computes(Loader *loader)
{
    Scanner *scanner = &loader->scanner;
    const Span name = scanner->token.text;
    const Family *family = loader->def.family;
    if (family && !family->functions)
        scanner_fail(scanner, name, "%s has its values without `computes`", family->title);
    else if (scanner_take(scanner, own_name))
        loader->def.computes = own_name;
    else if (!family)
        scanner_fail_expected(scanner, "`name`, for each op's own");
    else if ((loader->def.computes = keep_name(loader, "a function")))
        check_function(scanner, family->functions, name);
}

static void read_destination(Loader *loader)
{
    static const Word words[] = {{"optional", true}, {"always", false}, {0}};
    unsigned is_optional = false;
    read_word(&loader->scanner, "kind of destination", words, &is_optional);
    loader->def.may_have_destination = is_optional;
    loader->def.traits |= is_optional ? 0 : HAS_DESTINATION;
}

/* An attribute that the builder copies the form of. */
static const char *read_example(Loader *loader)
{
    const Token token = scanner_advance(&loader->scanner);
    const Span text = token.kind == TOKEN_STRING ? unquoted(token.text) : SPAN("");
    const char *const end = span_end(text);
    const bool is_array = span_starts_with(text, "array<") && span_ends_with(text, ">");
    const bool is_list = span_starts_with(text, "[") && skip_group(text.data, end) == end;
    const bool is_dense = span_starts_with(text, "dense<") && span_find(text, ": tensor<");
    if (!is_array && !is_list && !is_dense && !is_digit(peek(text.data, end)))
        scanner_fail(&loader->scanner, token.text,
                     "expected an attribute in quotes, such as \"0 : i32\" or \"array<i64: 0>\"");
    return arena_span(&loader->registry->arena, text).data;
}

static void read_integer_example(Loader *loader)
{
    loader->def.integer = read_example(loader);
}

static void read_list_example(Loader *loader)
{
    loader->def.list = read_example(loader);
}

/* `mode is "constant"`, `no bias_scale` or `has dim` */
static void read_assumes(Loader *loader)
{
    Scanner *scanner = &loader->scanner;
    do {
        if (loader->def.assumption_count == MAX_ASSUMPTIONS) {
            scanner_fail(scanner, scanner->token.text, "an op has at most %d assumptions",
                         MAX_ASSUMPTIONS);
            return;
        }
        Premise *assumed = &loader->assumptions[loader->def.assumption_count++];
        assumed->kind = scanner_take(scanner, "no")    ? ASSUMES_ABSENT
                        : scanner_take(scanner, "has") ? ASSUMES_PRESENT
                                                       : ASSUMES_VALUE;
        assumed->key = keep_name(loader, "an attribute's name");
        if (assumed->kind == ASSUMES_VALUE && scanner_expect(scanner, "is") &&
            !read_literal(loader, &assumed->value))
            scanner_fail_expected(scanner, "a number, a list, a string, true or false");
    } while (scanner_take(scanner, ","));
}

static void read_part_of(Loader *loader)
{
    Span name;
    if (scanner_name(&loader->scanner, "a dialect", &name))
        loader->dialect->id =
            loader->registry->dialects.at[op_registry_dialect(loader->registry, name)]->id;
}

static void read_spells(Loader *loader)
{
    size_t count = 0;
    do
        loader->dialect->spells[count++] = keep_name(loader, "a dialect");
    while (count < MAX_SPELLED && scanner_take(&loader->scanner, ","));
}

enum { OF_OPS = 1, OF_DIALECTS = 2 };

static const struct Property {
    const char *name;
    unsigned owners;
    void (*read)(Loader *loader);
} properties[] = {
    {"operands", OF_OPS, read_operands},
    {"assumes", OF_OPS, read_assumes},
    {"traits", OF_OPS | OF_DIALECTS, read_traits},
    {"checks", OF_OPS | OF_DIALECTS, read_checks},
    {"takes", OF_OPS | OF_DIALECTS, read_takes},
    {"gives", OF_OPS | OF_DIALECTS, read_gives},
    {"types", OF_OPS | OF_DIALECTS, read_types},
    {"computes", OF_OPS | OF_DIALECTS, read_computes},
    {"arithmetic", OF_OPS | OF_DIALECTS, read_arithmetic},
    {"ignores", OF_OPS | OF_DIALECTS, read_ignores},
    {"destination", OF_OPS | OF_DIALECTS, read_destination},
    {"integer", OF_OPS | OF_DIALECTS, read_integer_example},
    {"list", OF_OPS | OF_DIALECTS, read_list_example},
    {"part_of", OF_DIALECTS, read_part_of},
    {"spells", OF_DIALECTS, read_spells},
};

static bool is_field_of(const Family *family, Field field)
{
    return family && field_infos[field].name && family_has_field(family, field);
}

static bool refuse_property(Loader *loader, unsigned owner, Span name)
{
    const Family *family = loader->def.family;
    Suggestions suggestions = {.typed = name};
    Buffer fields = {0};
    for (Field field = FIELD_NONE + 1; field < FIELD_COUNT; field++)
        if (is_field_of(family, field)) {
            suggestions_offer(&suggestions, span_of(field_infos[field].name));
            buffer_printf(&fields, "%s%s", fields.length ? ", " : "; its fields are ",
                          field_infos[field].name);
        }
    for (size_t i = 0; i < COUNT_OF(properties); i++)
        if (properties[i].owners & owner)
            suggestions_offer(&suggestions, span_of(properties[i].name));
    Buffer nearest = {0};
    suggestions_add(&suggestions, &nearest);
    scanner_fail(&loader->scanner, name, "%s has no field '%.*s'%s",
                 family ? family->title : "a dialect", SPAN_ARG(name),
                 buffer_text(nearest.length ? &nearest : &fields));
    buffer_free(&nearest);
    buffer_free(&fields);
    return false;
}

static bool read_property(Loader *loader, Span name)
{
    const unsigned owner = loader->dialect ? OF_DIALECTS : OF_OPS;
    for (const struct Property *property = properties; property < properties + COUNT_OF(properties);
         property++)
        if (property->name[0] == name.data[0] && property->owners & owner &&
            span_is(name, property->name)) {
            if (scanner_expect(&loader->scanner, "="))
                property->read(loader);
            return !loader->scanner.failed;
        }
    for (Field field = FIELD_NONE + 1; field < FIELD_COUNT; field++) {
        const char *known = field_infos[field].name;
        if (known && known[0] == name.data[0] && span_is(name, known) &&
            is_field_of(loader->def.family, field))
            return scanner_expect(&loader->scanner, "=") && read_field_sources(loader, field, name);
    }
    return refuse_property(loader, owner, name);
}

bool read_properties(Loader *loader)
{
    Scanner *scanner = &loader->scanner;
    for (Span name; scanner->token.kind != TOKEN_END;)
        if (!scanner_name(scanner, "a field's name", &name) || !read_property(loader, name))
            return false;
    return !scanner->failed;
}
