/* What stands beside the functions. */
#include "core/analysis/compare/pair.h"
#include "core/base/hash.h"
#include "core/text/lexer.h"
#include "core/text/printer.h"

static bool is_global(const Op *op)
{
    return !op_scope(op)->function && !op_scope(op)->module->has_top_level_values &&
           !op->region_count && !op->is_outputs;
}

static void print_own_globals(Buffer *out, const char *sign, const Module *own, const Module *other)
{
    Map shared = {0};
    FOR_EACH_OP_UNDER (op, other->root)
        if (is_global(op))
            map_entry(&shared, op_identity(op));
    FOR_EACH_OP_UNDER (op, own->root)
        if (is_global(op) && !map_find(&shared, op_identity(op))) {
            buffer_add_text(out, sign);
            print_op_line(out, op);
            buffer_add_char(out, '\n');
        }
    map_free(&shared);
}

void globals_print_diff(Buffer *out, const Module *before, const Module *after)
{
    print_own_globals(out, "- ", before, after);
    print_own_globals(out, "+ ", after, before);
}

static bool is_public_global(const Op *op, Span *symbol)
{
    if (!span_ends_with(op_name(op), "global") || !op_defined_symbol(op, symbol))
        return false;
    Span word;
    if (op_attribute(op, "sym_visibility|linkage", &word))
        return !span_is_any(last_word(word), "private|internal");
    for (Span rest = op_text_after_name(op); next_token(&rest, &word) && word.data[0] != '@';)
        if (span_is_any(unquoted(word), "private|internal"))
            return false;
    return true;
}

CheckResult globals_judge(const Module *before, const Module *after)
{
    Identities identities = {0};
    Map meanings[SIDES] = {0}; /* by name, which nested modules may share */
    Span symbol;
    for (Side side = 0; side < SIDES; side++)
        FOR_EACH_OP_UNDER (op, (side == SIDE_BEFORE ? before : after)->root)
            if (is_public_global(op, &symbol)) {
                MapEntry *entry = map_entry(&meanings[side], hash_span(symbol, 0));
                entry->number = hash_mix(entry->number, op_definition_meaning(&identities, op));
            }
    CheckResult result = {.answer = CHECK_EQUAL};
    if (meanings[SIDE_BEFORE].count)
        FOR_EACH_OP_UNDER (op, before->root) {
            if (result.answer != CHECK_EQUAL || !is_public_global(op, &symbol))
                continue;
            const uint64_t name = hash_span(symbol, 0);
            const MapEntry *now = map_find(&meanings[SIDE_AFTER], name);
            if (!now || now->number != map_find(&meanings[SIDE_BEFORE], name)->number)
                result =
                    check_result(CHECK_NOT_CHECKED, "the public global @%.*s %s", SPAN_ARG(symbol),
                                 now ? "has changed" : "is only there before");
        }
    for (Side side = 0; side < SIDES; side++)
        map_free(&meanings[side]);
    identities_free(&identities);
    return result;
}
