#include "core/eval/terms/layout.h"

#include <stddef.h>
#include <string.h>

Layout layout_line(int64_t size, int64_t stride)
{
    Layout layout = {0};
    layout_push(&layout, size, stride);
    return layout;
}

void layout_push(Layout *layout, int64_t extent, int64_t stride)
{
    if (extent == 1)
        return;
    Digit *last = layout->count ? &layout->digits[layout->count - 1] : layout->digits;
    if (layout->count && last->stride == extent * stride)
        *last = (Digit){last->extent * extent, stride};
    else
        layout->digits[layout->count++] = (Digit){extent, stride};
}

int64_t layout_size(const Layout *layout)
{
    int64_t size = 1;
    for (int i = 0; i < layout->count; i++)
        size *= layout->digits[i].extent;
    return size;
}

int64_t layout_at(const Layout *layout, int64_t index)
{
    int64_t place = layout->offset;
    for (int i = layout->count; i-- > 0; index /= layout->digits[i].extent)
        place += index % layout->digits[i].extent * layout->digits[i].stride;
    return place;
}

/* Adds the digits of `index`, `times` over, to `reach`, and gives their distance in `base`. */
static int64_t add_reach(const Layout *base, int64_t index, int64_t times, int64_t *reach)
{
    int64_t distance = 0;
    for (int i = base->count; index && i-- > 0; index /= base->digits[i].extent) {
        const int64_t digit = index % base->digits[i].extent;
        reach[i] += digit * times;
        distance += digit * base->digits[i].stride;
    }
    return distance;
}

/* How many steps of `stride` run through one digit of `base` exactly; `extent` if they do not. */
static int64_t steps_in_a_digit(const Layout *base, int64_t extent, int64_t stride)
{
    int64_t weight = 1;
    for (int i = base->count; stride && i-- > 0;) {
        weight *= base->digits[i].extent;
        if (weight > stride)
            return weight % stride == 0 && extent % (weight / stride) == 0 ? weight / stride
                                                                           : extent;
    }
    return extent;
}

int layout_compose(const Layout *walk, const Layout *base, Layout *out)
{
    /* Layouts have room for far more digits than most use, so only those are set and copied. */
    int64_t reach[MAX_DIGITS], least = walk->offset;
    memset(reach, 0, base->count * sizeof *reach);
    Layout composed;
    composed.offset = composed.count = 0;
    for (int i = 0; i < walk->count; i++) {
        const Digit digit = walk->digits[i];
        const int64_t sign = digit.stride < 0 ? -1 : 1;
        least += sign < 0 ? (digit.extent - 1) * digit.stride : 0;
        Digit parts[MAX_DIGITS];
        int count = 0;
        for (int64_t left = digit.extent, stride = sign * digit.stride; left > 1; count++) {
            const int64_t steps = steps_in_a_digit(base, left, stride);
            parts[count] = (Digit){steps, add_reach(base, stride, steps - 1, reach)};
            composed.offset += sign < 0 ? (steps - 1) * parts[count].stride : 0;
            left /= steps;
            stride *= steps;
        }
        while (count-- > 0)
            layout_push(&composed, parts[count].extent, sign * parts[count].stride);
    }
    composed.offset += base->offset + add_reach(base, least, 1, reach);
    for (int i = base->count; i-- > 1;)
        if (reach[i] >= base->digits[i].extent)
            return i;
    memcpy(out, &composed, offsetof(Layout, digits) + composed.count * sizeof(Digit));
    return -1;
}

static void reverse_digits(Grid *grid)
{
    for (int low = 0, high = grid->count - 1; low < high; low++, high--)
        for (int w = 0; w <= grid->walkers; w++) {
            int64_t *row = w < grid->walkers ? grid->strides[w] : grid->extents;
            const int64_t kept = row[low];
            row[low] = row[high];
            row[high] = kept;
        }
}

bool layouts_align(const Layout *layouts, int count, Grid *grid)
{
    Digit rest[MAX_WALKERS];
    int unread[MAX_WALKERS];
    grid->count = 0;
    grid->walkers = count;
    for (int w = 0; w < count; w++) {
        rest[w] = (Digit){1, 0};
        unread[w] = layouts[w].count;
        grid->offsets[w] = layouts[w].offset;
    }
    for (;; grid->count++) {
        int64_t extent = INT64_MAX;
        for (int w = 0; w < count; w++) {
            if (rest[w].extent == 1 && unread[w])
                rest[w] = layouts[w].digits[--unread[w]];
            extent = rest[w].extent < extent ? rest[w].extent : extent;
        }
        if (extent <= 1)
            break;
        grid->extents[grid->count] = extent;
        for (int w = 0; w < count; w++) {
            if (rest[w].extent % extent != 0)
                return false;
            grid->strides[w][grid->count] = rest[w].stride;
            rest[w] = (Digit){rest[w].extent / extent, rest[w].stride * extent};
        }
    }
    reverse_digits(grid);
    return true;
}
