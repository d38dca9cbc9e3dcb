#include "core/eval/terms/term.h"

#include "core/base/hash.h"
#include "core/eval/terms/zero_signs.h"

enum { MOST_REORDERINGS = 64 };

void terms_free(Terms *terms)
{
    arena_free(&terms->arena);
    VEC_FREE(terms->all);
    map_free(&terms->terms);
    map_free(&terms->views);
    map_free(&terms->reordered_data);
    map_free(&terms->stand_ins);
    *terms = (Terms){0};
}

Layout view_layout(const View *view)
{
    Layout layout;
    layout.offset = view->offset;
    layout.count = view->count;
    memcpy(layout.digits, view->digits, view->count * sizeof(Digit));
    return layout;
}

const Element *view_splat(const View *view)
{
    const bool repeats = view->count == 0 || (view->count == 1 && view->digits[0].stride == 0);
    return view->term->kind == TERM_DATA && repeats ? &view->term->data[view->offset] : NULL;
}

static uint64_t digits_hash(const Digit *digits, int count, int64_t offset)
{
    return hash_span((Span){(const char *)digits, count * sizeof(Digit)}, offset);
}

static void note_reordering(Terms *terms, const View *view)
{
    uint64_t count = 0;
    while (count < MOST_REORDERINGS &&
           map_find(&terms->reordered_data, hash_mix(view->term->formula, count)))
        count++;
    map_entry(&terms->reordered_data, hash_mix(view->term->formula, count))->pointer = (void *)view;
}

const View *view_of(Terms *terms, Term *term, const Layout *layout)
{
    MapEntry *entry =
        map_entry(&terms->views,
                  hash_mix(digits_hash(layout->digits, layout->count, layout->offset), term->id));
    if (entry->pointer)
        return entry->pointer;
    View *view = arena_alloc(&terms->arena, sizeof(View) + layout->count * sizeof(Digit));
    *view = (View){term, layout->offset, layout_size(layout), layout->count};
    memcpy(view->digits, layout->digits, layout->count * sizeof(Digit));
    if (term->kind == TERM_DATA && term->size > 1 && view->size == term->size)
        note_reordering(terms, view);
    return entry->pointer = view;
}

const View *view_copy(Terms *terms, const View *view)
{
    if (view->count <= 1)
        return view;
    const Term draft = {TERM_COPY, .size = view->size, .format = view->term->format,
                        .operand_count = 1, .operands = &view};
    return term_whole(terms, term_intern(terms, &draft, 0));
}

const View *view_walk(Terms *terms, const View *view, const Layout *walk)
{
    const Layout base = view_layout(view);
    Layout composed;
    return layout_compose(walk, &base, &composed) < 0
               ? view_of(terms, view->term, &composed)
               : view_of(terms, view_copy(terms, view)->term, walk);
}

static int compare_strides(const void *a, const void *b)
{
    const int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
    return (x < y) - (x > y);
}

void view_note_shape(Terms *terms, const View *view, const Ints *shape)
{
    Term *term = view->term;
    if (term->axes || term->size <= 1 || view->size < term->size)
        return;
    const Layout layout = view_layout(view);
    int64_t strides[2 * MAX_RANK + 1] = {1}, weight = 1, left = term->size;
    size_t count = 1;
    for (int axis = shape->count; axis-- > 0; weight *= shape->at[axis])
        if (shape->at[axis] > 1)
            strides[count++] = llabs(layout_at(&layout, weight) - layout.offset);
    qsort(strides, count, sizeof *strides, compare_strides);
    term->axes = ARENA_NEW(&terms->arena, Layout, 1);
    for (size_t i = 0; i < count; i++)
        if (strides[i] && strides[i] < left && left % strides[i] == 0) {
            term->axes->digits[term->axes->count++] = (Digit){left / strides[i], strides[i]};
            left = strides[i];
        }
}

Term *term_intern(Terms *terms, const Term *draft, uint64_t key)
{
    uint64_t own = hash_mix(hash_mix(key, draft->kind), format_hash(&draft->format));
    own = hash_mix(hash_mix(own, draft->size), draft->inner);
    uint64_t below = 0;
    for (size_t i = 0; i < draft->operand_count; i++) {
        const View *operand = draft->operands[i];
        own = hash_mix(own, digits_hash(operand->digits, operand->count, operand->offset));
        below = hash_mix(below, operand->term->id);
    }
    MapEntry *entry = map_entry(&terms->terms, hash_mix(own, below));
    if (entry->pointer)
        return entry->pointer;
    Term *term = entry->pointer = arena_copy(&terms->arena, draft, sizeof *draft);
    term->id = (uint32_t)terms->all.count;
    term->own_hash = own;
    term->formula = hash_mix(key, draft->kind);
    term->operands = ARENA_NEW(&terms->arena, const View *, draft->operand_count);
    term->varies = draft->kind == TERM_INPUT || draft->kind == TERM_OPAQUE;
    term->is_exact = draft->kind != TERM_FOLD || !draft->format.floats;
    for (size_t i = 0; i < draft->operand_count; i++) {
        term->operands[i] = draft->operands[i];
        term->formula = hash_mix(term->formula, draft->operands[i]->term->formula);
        term->varies |= draft->operands[i]->term->varies;
        term->is_carried |= draft->operands[i]->term->is_carried;
        term->is_exact &= draft->operands[i]->term->is_exact;
    }
    term->lacks_negative_zero = term_lacks_negative_zero(term);
    terms->shows_zero_signs |= term_shows_zero_signs(term);
    VEC_PUSH(terms->all, term);
    return term;
}

const View *term_whole(Terms *terms, Term *term)
{
    const Layout whole = layout_line(term->size, 1);
    return view_of(terms, term, &whole);
}

static Term *intern_data(Terms *terms, const Element *data, int64_t size, const Format *format)
{
    const Span bytes = {(const char *)data, size * sizeof *data};
    Term *term = term_intern(terms, &(Term){TERM_DATA, .size = size, .format = *format},
                             hash_span(bytes, 0));
    if (!term->data) {
        term->data = arena_copy(&terms->arena, bytes.data, bytes.length);
        term->lacks_negative_zero = data_lacks_negative_zero(data, size, format);
    }
    return term;
}

const View *term_splat(Terms *terms, Element element, const Format *format, int64_t size)
{
    const Layout repeated = layout_line(size, 0);
    return view_of(terms, intern_data(terms, &element, 1, format), &repeated);
}

static bool view_holds(const View *view, const Element *data)
{
    const Layout layout = view_layout(view);
    for (int64_t i = 0; i < view->size; i++)
        if (!elements_identical(view->term->data[layout_at(&layout, i)], data[i]))
            return false;
    return true;
}

const View *term_data(Terms *terms, const Element *data, int64_t size, const Format *format)
{
    uint64_t multiset = format_hash(format);
    bool is_splat = true;
    for (int64_t i = 0; i < size; i++) {
        multiset += element_hash(data[i]);
        is_splat &= elements_identical(data[i], data[0]);
    }
    if (is_splat)
        return term_splat(terms, size ? data[0] : (Element){0}, format, size);
    const View *earlier;
    for (uint64_t i = 0; (earlier = map_get(&terms->reordered_data, hash_mix(multiset, i))); i++)
        if (earlier->size == size && view_holds(earlier, data))
            return earlier;
    Term *term = intern_data(terms, data, size, format);
    term->formula = multiset;
    return term_whole(terms, term);
}

const View *term_ramp(Terms *terms, int64_t size, int64_t start, int64_t step, int64_t count)
{
    const Term draft = {TERM_RAMP,      .size = size, .inner = count, .format = format_of_index(),
                        .start = start, .step = step};
    return term_whole(terms, term_intern(terms, &draft, hash_mix(start, step)));
}
