/* Where an op has a field: `perms or operand(1)`, `keyword(dims) or permutation`, `axis or -1`. */
#include "core/ops/family.h"
#include "core/ops/fields/field_readers.h"
#include "core/ops/registry/loader.h"
#include "core/text/lexer.h"

bool read_literal(Loader *loader, Span *text)
{
    Scanner *scanner = &loader->scanner;
    const Token first = scanner->token;
    int64_t number;
    if (first.kind == TOKEN_STRING || span_is_any(first.text, "true|false")) {
        *text = unquoted(scanner_advance(scanner).text);
        return text->length || scanner_fail(scanner, first.text, "this string is empty");
    }
    if (first.kind != TOKEN_NUMBER && !span_is_any(first.text, "-|["))
        return false;
    Buffer spelled = {0};
    const bool is_list = scanner_take(scanner, "[");
    buffer_add_text(&spelled, is_list ? "[" : "");
    for (bool more = !span_is(scanner->token.text, "]");
         more && scanner_integer(scanner, &number);) {
        buffer_add_int(&spelled, number);
        more = is_list && scanner_take(scanner, ",");
        buffer_add_text(&spelled, more ? ", " : "");
    }
    buffer_add_text(&spelled, is_list && scanner_expect(scanner, "]") ? "]" : "");
    *text = arena_span(&loader->registry->arena, buffer_span(&spelled));
    buffer_free(&spelled);
    return !scanner->failed;
}

const char *add_key(Arena *arena, const char *keys, Span key)
{
    const size_t length = keys ? strlen(keys) + 1 : 0;
    char *joined = arena_alloc(arena, length + key.length + 1);
    if (keys) {
        memcpy(joined, keys, length);
        joined[length - 1] = '|';
    }
    memcpy(joined + length, key.data, key.length);
    return joined;
}

static bool read_operand(Loader *loader, FieldSource *source)
{
    Scanner *scanner = &loader->scanner;
    const Span at = scanner->token.text;
    const Family *family = loader->def.family;
    int64_t index;
    if (!scanner_integer(scanner, &index))
        return false;
    if (index < family->least_operands || index >= ANY_COUNT - 2)
        return scanner_fail(scanner, at,
                            "operands count from 0, and a field of %s is in one from %d on",
                            family->title, family->least_operands);
    source->operand = (int)index;
    return true;
}

static bool read_reader(Loader *loader, FieldSource *source, Span name)
{
    Scanner *scanner = &loader->scanner;
    for (source->reader = field_readers; source->reader->name; source->reader++)
        if (span_is(name, source->reader->name))
            break;
    if (!source->reader->name) {
        Suggestions suggestions = {.typed = name};
        suggestions_offer(&suggestions, SPAN("operand"));
        for (const FieldReader *reader = field_readers; reader->name; reader++)
            suggestions_offer(&suggestions, span_of(reader->name));
        return scanner_fail_unknown(scanner, "reader", &suggestions);
    }
    for (bool more = source->reader->takes_keywords; more; more = scanner_take(scanner, ",")) {
        Span keyword;
        if (!scanner_name(scanner, "a keyword", &keyword))
            return false;
        source->keywords = add_key(&loader->registry->arena, source->keywords, keyword);
    }
    return true;
}

static bool read_place(Loader *loader, FieldSource *source)
{
    Scanner *scanner = &loader->scanner;
    Span name;
    if (read_literal(loader, &source->fixed))
        return true;
    if (!scanner_name(scanner, "an attribute's name or a value", &name))
        return false;
    if (!scanner_take(scanner, "(")) {
        source->keys = add_key(&loader->registry->arena, source->keys, name);
        return true;
    }
    return (span_is(name, "operand") ? read_operand(loader, source)
                                     : read_reader(loader, source, name)) &&
           scanner_expect(scanner, ")");
}

/* A string for a field of numbers would be read as an attribute, outside any module. */
static bool fits_field(const FieldSource *source)
{
    const Span text = source->fixed;
    return !text.data || field_infos[source->field].content == HOLDS_TEXT ||
           span_is_any(text, "true|false") || strchr("-[0123456789", text.data[0]) ||
           (source->field == FIELD_PERMUTATION && span_is(text, "reversed"));
}

static bool read_source(Loader *loader, Field field)
{
    Scanner *scanner = &loader->scanner;
    FieldSource *source = &loader->sources[loader->def.source_count++];
    *source = (FieldSource){field, .operand = -1};
    do {
        const Span at = scanner->token.text;
        if (!read_place(loader, source))
            return false;
        if (!fits_field(source))
            return scanner_fail(scanner, at,
                                "expected numbers, or an attribute's name without quotes");
    } while (!source->fixed.data && scanner_take(scanner, "or"));
    return true;
}

bool read_field_sources(Loader *loader, Field field, Span name)
{
    if (op_def_source(&loader->def, field))
        return scanner_fail(&loader->scanner, name, "%.*s is given twice", SPAN_ARG(name));
    const bool is_pair = field + 1 < FIELD_COUNT && !field_infos[field + 1].name;
    return read_source(loader, field) &&
           (!is_pair || (scanner_expect(&loader->scanner, ",") && read_source(loader, field + 1)));
}
