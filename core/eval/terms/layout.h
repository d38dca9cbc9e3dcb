/* Index maps. A layout says where each element of a row-major tensor lies in another: the element's
 * number is written in mixed radix, and each digit has a stride. Transposes, reshapes, slices,
 * reversals and broadcasts are all layouts, and equal maps have equal digits. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Sizes stay below MAX_LAYOUT_SIZE, so the digits, each of two values or more, always fit. */
enum { MAX_DIGITS = 64, MAX_WALKERS = 4 };
#define MAX_LAYOUT_SIZE 0x1p60

typedef struct Digit {
    int64_t extent, stride;
} Digit;

typedef struct Layout {
    int64_t offset;
    int count;
    Digit digits[MAX_DIGITS]; /* the most significant first */
} Layout;

/* `size` elements, `stride` apart. */
Layout layout_line(int64_t size, int64_t stride);
/* Appends a least significant digit. */
void layout_push(Layout *layout, int64_t extent, int64_t stride);
int64_t layout_size(const Layout *layout);
int64_t layout_at(const Layout *layout, int64_t index);
/* Element i of `out` is element walk(i) of `base`. Gives -1, or if that is no layout the digit of
 * `base` that the walk carries out of. A base of one digit always works. */
int layout_compose(const Layout *walk, const Layout *base, Layout *out);

/* Layouts of one size, written with the same digits. */
typedef struct Grid {
    int count, walkers;
    int64_t extents[MAX_DIGITS];
    int64_t strides[MAX_WALKERS][MAX_DIGITS];
    int64_t offsets[MAX_WALKERS];
} Grid;

/* False if they have no digits in common, as with 2 x 3 and 3 x 2. */
bool layouts_align(const Layout *layouts, int count, Grid *grid);
