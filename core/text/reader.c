#include "core/text/reader.h"

#include "core/ir/address.h"
#include "core/text/boundary.h"
#include "core/text/lexer.h"
#include "core/text/parse_region.h"

#define SPLIT_MARKER "// -----"

static size_t count_lines(const char *at, const char *end)
{
    size_t count = 1;
    for (; (at = memchr(at, '\n', (size_t)(end - at))) != NULL; at++)
        count++;
    return count;
}

/* Counting the lines that start an op refuses too large an input before it takes gigabytes. */
static bool is_within_op_limit(Parser *parser)
{
    const char *const end = parser->end;
    if ((size_t)(end - parser->at) < MAX_OPS * strlen("a.b\n") ||
        count_lines(parser->at, end) <= MAX_OPS)
        return true;
    size_t count = 0;
    for (const char *at = parser->at; at && (at = skip_trivia(at, end)) < end;
         at = memchr(at, '\n', (size_t)(end - at))) {
        count += !strchr("}^{", *at) && ends_op(&(Place){at, end, AFTER_OP_NAME, true, false});
        if (count > MAX_OPS)
            return parse_op_limit_error(parser, at);
    }
    return true;
}

static const char *why_not_text(Span source, size_t *offset)
{
    *offset = 0;
    if (span_starts_with(source, "ML\xEFR"))
        return "this is MLIR bytecode; convert it to text with `mlir-opt FILE -o FILE.mlir` "
               "(for StableHLO, `stablehlo-translate --deserialize FILE`)";
    if (span_starts_with(source, "\xFF\xFE") || span_starts_with(source, "\xFE\xFF"))
        return "this file is UTF-16; save it as UTF-8, or convert it with `iconv -f UTF-16 -t "
               "UTF-8`";
    *offset = strlen(source.data);
    return *offset < source.length ? "this is a binary file, not MLIR text: it holds a NUL byte"
                                   : NULL;
}

/* Replaces what was read of a broken input by one note that keeps its text. */
static Region *keep_unread(Module *module, size_t first_scope, Span text)
{
    while (module->scopes.count > first_scope) {
        Scope *scope = VEC_POP(module->scopes);
        map_free(&scope->aliases);
        map_free(&scope->resources);
    }
    Region *region = region_create(scope_create(module, NULL));
    block_add_note(module, region->first, text);
    return region;
}

typedef struct Outcome {
    bool all_read, redefined;
    size_t op_count;
} Outcome;

static Region *read_input(Module *module, Span text, Locator *locator, Buffer *messages,
                          Outcome *outcome)
{
    const size_t first_scope = module->scopes.count;
    Parser parser = {.module = module,
                     .at = text.data,
                     .end = span_end(text),
                     .read_region = parse_region,
                     .op_count = outcome->op_count,
                     .locator = locator,
                     .messages = messages};
    Region *region = region_create(scope_create(module, NULL));
    const bool read =
        is_within_op_limit(&parser) && parse_region(&parser, region, 0, true) &&
        (parser.at == parser.end || parse_error(&parser, parser.at, "this '}' closes nothing"));
    binder_finish(&parser.binder, read);
    map_free(&parser.known_lines);
    VEC_FREE(parser.mentions);
    VEC_FREE(parser.regions);
    VEC_FREE(parser.brackets);
    *outcome = (Outcome){outcome->all_read && read, parser.redefined, parser.op_count};
    return read ? region : keep_unread(module, first_scope, text);
}

static Module *read_inputs(const char *path, const Buffer *file, bool split, Buffer *messages,
                           Outcome *outcome)
{
    const Span source = buffer_span(file);
    Module *module = memory_zeroed(1, sizeof *module);
    const char *first_line_end = span_find(source, "\n");
    module->path = memory_string(path);
    module->source = source;
    module->source_is_mapped = !file->capacity;
    module->split = split;
    module->line_end =
        first_line_end && span_ends_with(span_between(source.data, first_line_end), "\r") ? "\r\n"
                                                                                          : "\n";
    *outcome = (Outcome){.all_read = true};
    Locator locator = {.path = path, .text = source};
    VEC(Region *) inputs = {0};
    Span rest = source;
    do {
        const char *marker =
            split && rest.length ? span_find(span_after(rest, 1), SPLIT_MARKER) : NULL;
        const Span text = marker ? span_between(rest.data, marker) : rest;
        VEC_PUSH(inputs, read_input(module, text, &locator, messages, outcome));
        rest = span_after(rest, text.length);
    } while (rest.length && outcome->op_count <= MAX_OPS);

    module->root = op_create(module, 0, 0, inputs.count);
    for (size_t i = 0; i < inputs.count; i++) {
        op_region_slots(module->root)[i].region = inputs.at[i];
        inputs.at[i]->owner = module->root;
        inputs.at[i]->index = (uint32_t)i;
    }
    VEC_FREE(inputs);
    for (size_t i = 0; i < module->scopes.count; i++) {
        scope_register(module->scopes.at[i]);
        module->function_count += module->scopes.at[i]->function != NULL;
    }
    return module;
}

Module *module_read(const char *path, Buffer *text, bool split, Buffer *messages, bool *all_read)
{
    if (!text->data)
        buffer_extend(text, 0);
    const Buffer file = *text;
    const Span source = buffer_span(&file);
    *text = (Buffer){0};
    size_t offset;
    const char *not_text = why_not_text(source, &offset);
    *all_read = false;
    if (not_text) {
        buffer_add_inert(messages, span_of(path));
        Locator locator = {.text = source};
        const size_t line = locator_line(&locator, offset);
        buffer_printf(messages, ":%zu:%zu: error: %s\n", line, offset - locator.line_start + 1,
                      not_text);
        if (file.capacity)
            free(file.data);
        return NULL;
    }
    const size_t earlier_messages = messages->length;
    Outcome outcome;
    Module *module = read_inputs(path, &file, split, messages, &outcome);
    /* A test file whose inputs reuse a name has only one valid reading. */
    if (!split && outcome.redefined && span_find(source, SPLIT_MARKER)) {
        module->source = (Span){0};
        module_free(module);
        buffer_truncate(messages, earlier_messages);
        module = read_inputs(path, &file, true, messages, &outcome);
    }
    *all_read = outcome.all_read;
    if (outcome.all_read ||
        (split && module->root->region_count > 1 && outcome.op_count <= MAX_OPS))
        return module;
    module_free(module);
    return NULL;
}
