#include "core/view/align.h"

#include "core/base/hash.h"
#include "core/base/map.h"

enum { LARGEST_TABLE = 1 << 18, DEEPEST_ANCHORING = 8 };

typedef struct Range {
    Item *at;
    size_t count;
} Range;

static bool share(Item *a, Item *b)
{
    const bool equal = span_equal(a->text, b->text);
    a->shared = b->shared = equal;
    return equal;
}

static void align_by_table(Range a, Range b)
{
    const size_t stride = b.count + 1;
    uint16_t *longest = memory_zeroed((a.count + 1) * stride, sizeof *longest);
    for (size_t i = a.count; i-- > 0;)
        for (size_t k = b.count; k-- > 0;) {
            uint16_t *cell = &longest[i * stride + k];
            *cell = span_equal(a.at[i].text, b.at[k].text) ? (uint16_t)(cell[stride + 1] + 1)
                    : cell[1] > cell[stride]               ? cell[1]
                                                           : cell[stride];
        }
    for (size_t i = 0, k = 0; i < a.count && k < b.count;) {
        const bool shared = share(&a.at[i], &b.at[k]);
        const bool skips_a = longest[(i + 1) * stride + k] >= longest[i * stride + k + 1];
        i += shared || skips_a;
        k += shared || !skips_a;
    }
    free(longest);
}

/* Each text's place plus one, or 0 if it occurs more than once. */
static Map unique_places(Range range)
{
    Map places = {0};
    for (size_t i = 0; i < range.count; i++) {
        const size_t known = places.count;
        MapEntry *entry = map_entry(&places, hash_span(range.at[i].text, 0));
        entry->number = places.count > known ? i + 1 : 0;
    }
    return places;
}

typedef struct Anchor {
    size_t a, b;
    size_t previous; /* in its rising chain, plus one */
} Anchor;

typedef VEC(Anchor) Anchors;

/* Patience sorting. Returns the last anchor of the longest rising chain, plus one. */
static size_t find_anchors(Range a, Range b, Anchors *anchors)
{
    Map in_a = unique_places(a), in_b = unique_places(b);
    VEC(size_t) piles = {0};
    for (size_t i = 0; i < a.count; i++) {
        const uint64_t hash = hash_span(a.at[i].text, 0);
        const MapEntry *other = map_find(&in_b, hash);
        if (!other || !other->number || !map_find(&in_a, hash)->number)
            continue;
        size_t low = 0;
        for (size_t high = piles.count; low < high;) {
            const size_t middle = (low + high) / 2;
            if (anchors->at[piles.at[middle] - 1].b < other->number)
                low = middle + 1;
            else
                high = middle;
        }
        VEC_PUSH(*anchors, (Anchor){i, other->number - 1, low ? piles.at[low - 1] : 0});
        if (low == piles.count)
            VEC_PUSH(piles, 0);
        piles.at[low] = anchors->count;
    }
    const size_t last = piles.count ? VEC_LAST(piles) : 0;
    VEC_FREE(piles);
    map_free(&in_a);
    map_free(&in_b);
    return last;
}

static void align_ranges(Range a, Range b, int depth)
{
    for (; a.count && b.count && share(a.at, b.at); a.count--, b.count--) {
        a.at++;
        b.at++;
    }
    while (a.count && b.count && share(&a.at[a.count - 1], &b.at[b.count - 1])) {
        a.count--;
        b.count--;
    }
    if (!a.count || !b.count || depth > DEEPEST_ANCHORING)
        return;
    if (a.count * b.count <= LARGEST_TABLE) {
        align_by_table(a, b);
        return;
    }
    Anchors anchors = {0};
    for (size_t at = find_anchors(a, b, &anchors); at; at = anchors.at[at - 1].previous) {
        const Anchor *anchor = &anchors.at[at - 1];
        align_ranges((Range){a.at + anchor->a, a.count - anchor->a},
                     (Range){b.at + anchor->b, b.count - anchor->b}, depth + 1);
        a.count = anchor->a;
        b.count = anchor->b;
    }
    if (anchors.count)
        align_ranges(a, b, depth + 1);
    VEC_FREE(anchors);
}

void items_align(Items *before, Items *after)
{
    align_ranges((Range){before->at, before->count}, (Range){after->at, after->count}, 0);
}
