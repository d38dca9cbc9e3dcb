#include "core/ops/layouts/named_loops.h"

#include "core/ops/family.h"
#include "core/ops/fields/dimensions.h"
#include "core/ops/registry.h"

static bool is_loop_name(char c)
{
    return c >= 'a' && c <= 'z';
}

static bool parse_term(Span text, uint32_t letters, Ints *term, Ints *windows)
{
    term->count = 0;
    for (Span axis; span_split(&text, ' ', &axis);) {
        if (!axis.length)
            continue;
        const bool slides = windows && axis.length == 3 && axis.data[1] == '+';
        const char last = span_end(axis)[-1];
        if ((axis.length > 1 && !slides) || !is_loop_name(axis.data[0]) || !is_loop_name(last) ||
            term->count == MAX_RANK)
            return false;
        if (windows)
            windows->at[windows->count++] =
                slides ? __builtin_popcount(letters & ((1U << (last - 'a')) - 1)) : NO_WINDOW;
        term->at[term->count++] = __builtin_popcount(letters & ((1U << (axis.data[0] - 'a')) - 1));
    }
    return true;
}

static uint32_t letters_of(Span formula)
{
    uint32_t letters = 0;
    for (size_t i = 0; i < formula.length; i++)
        letters |= is_loop_name(formula.data[i]) ? 1U << (formula.data[i] - 'a') : 0;
    return letters;
}

char named_loops_letter(const OpDef *def, int64_t loop)
{
    const FieldSource *source = op_def_source(def, FIELD_FORMULA);
    uint32_t letters = source ? letters_of(source->fixed) : 0;
    for (int64_t i = 0; i < loop; i++)
        letters &= letters - 1;
    return (char)('a' + (letters ? __builtin_ctz(letters) : ('i' - 'a' + loop) % 26));
}

bool op_has_named_loops(const Op *op)
{
    return op_is_known(op) && op->def->family->adds_to_destination &&
           family_has_field(op->def->family, FIELD_FORMULA);
}

bool named_loops_of_def(const OpDef *def, NamedLoops *loops)
{
    const FieldSource *source = op_def_source(def, FIELD_FORMULA);
    const Span text = source ? source->fixed : SPAN("");
    const char *arrow = span_find(text, "->");
    const char *comma = arrow ? span_find(span_between(text.data, arrow), ",") : NULL;
    const uint32_t letters = letters_of(text);
    loops->count = __builtin_popcount(letters);
    loops->windows.count = 0;
    return comma &&
           parse_term(span_between(text.data, comma), letters, &loops->terms[LEFT_TERM],
                      &loops->windows) &&
           parse_term(span_between(comma + 1, arrow), letters, &loops->terms[RIGHT_TERM], NULL) &&
           parse_term(span_between(arrow + 2, span_end(text)), letters, &loops->terms[RESULT_TERM],
                      NULL);
}

bool named_loops_read(const Op *op, NamedLoops *loops)
{
    Span maps;
    if (!op_field(op, FIELD_INDEXING_MAPS, &maps))
        return named_loops_of_def(op->def, loops);
    for (int term = 0; term < TERM_COUNT; term++) {
        AffineMap map;
        if (!indexing_map_read(op, (size_t)term, &map) || map.symbol_count ||
            (term && map.dimension_count != loops->count))
            return false;
        for (int axis = 0; axis < map.results.count; axis++)
            if (map.results.at[axis] < 0 || ints_find(&map.results, map.results.at[axis]) != axis)
                return false;
        loops->count = map.dimension_count;
        loops->terms[term] = map.results;
    }
    loops->windows.count = loops->terms[LEFT_TERM].count;
    for (int axis = 0; axis < loops->windows.count; axis++)
        loops->windows.at[axis] = NO_WINDOW;
    return true;
}

size_t named_loops_operand(const Op *op, int term)
{
    return term == RESULT_TERM ? op->operand_count - 1 : (size_t)term;
}

void named_loops_permute(NamedLoops *loops, int term, const Perm *perm)
{
    ints_permute(&loops->terms[term], perm);
    if (term == LEFT_TERM)
        ints_permute(&loops->windows, perm);
}

static bool match_lists(const Ints *named, const Ints *wanted, Ints *renaming)
{
    for (int axis = 0; named->count == wanted->count && axis < named->count; axis++) {
        const int64_t from = named->at[axis];
        const int64_t to = wanted->at[axis];
        if (from == NO_WINDOW || to == NO_WINDOW) {
            if (from != to)
                return false;
        } else if (renaming->at[from] != to) {
            if (renaming->at[from] >= 0 || ints_find(renaming, to) >= 0)
                return false;
            renaming->at[from] = to;
        }
    }
    return named->count == wanted->count;
}

bool named_loops_match(const NamedLoops *named, const NamedLoops *wanted, unsigned terms,
                       Ints *renaming)
{
    for (renaming->count = 0; renaming->count < named->count;)
        renaming->at[renaming->count++] = -1;
    for (int term = 0; term < TERM_COUNT; term++)
        if (terms >> term & 1 && !match_lists(&named->terms[term], &wanted->terms[term], renaming))
            return false;
    return named->count == wanted->count &&
           (!(terms >> LEFT_TERM & 1) || match_lists(&named->windows, &wanted->windows, renaming));
}

static bool are_kin(const OpDef *a, const OpDef *b)
{
    return a->kind == b->kind && a->dialect == b->dialect &&
           a->least_operands == b->least_operands &&
           (!a->family->functions || !strcmp(a->computes, b->computes));
}

const OpDef *named_loops_next_kin(const Op *op, size_t *cursor)
{
    const OpRegistry *registry = op_scope(op)->module->registry;
    if (!(*cursor)++)
        return op->def;
    for (; *cursor - 2 < registry->defs.count; ++*cursor) {
        const OpDef *def = registry->defs.at[*cursor - 2];
        if (def != op->def && are_kin(def, op->def))
            return def;
    }
    return NULL;
}

const OpDef *named_window_in_layout(const Op *op, const Perm *data, const Perm *filter)
{
    NamedLoops wanted;
    NamedLoops named;
    Ints renaming;
    named_loops_read(op, &wanted);
    for (int term = 0; term < TERM_COUNT; term++)
        if (!perm_is_identity(term == RIGHT_TERM ? filter : data))
            named_loops_permute(&wanted, term, term == RIGHT_TERM ? filter : data);
    size_t cursor = 0;
    for (const OpDef *def; (def = named_loops_next_kin(op, &cursor));)
        if (named_loops_of_def(def, &named) &&
            named_loops_match(&named, &wanted, ALL_TERMS, &renaming))
            return def;
    return NULL;
}

Perm named_window_order(const Op *op, const Perm *data)
{
    NamedLoops loops = {0};
    named_loops_read(op, &loops);
    Perm order = {0};
    for (int i = 0; i < data->rank; i++) {
        if (loops.windows.at[data->axis[i]] == NO_WINDOW)
            continue;
        for (int before = 0; before < data->axis[i]; before++)
            if (loops.windows.at[before] != NO_WINDOW)
                order.axis[order.rank]++;
        order.rank++;
    }
    return order;
}
