/* Loop nests over tensors. An op is stated as the extents of its loops and, for each tensor, how
 * far one step of each loop moves in it. No access leaves its tensor: that would be a misfit. */
#pragma once

#include "core/eval/kernels/arithmetic.h"
#include "core/eval/machine/machine.h"

typedef struct Access {
    Tensor *tensor;
    int64_t offset;                /* of the element at the first point */
    int64_t strides[2 * MAX_RANK]; /* by loop */
} Access;

/* Loop i walks axis i. */
Access access_in_order(Tensor *tensor);
/* The distance between neighbours along an axis. */
int64_t axis_stride(const Tensor *tensor, int64_t axis);
/* Makes `loop` walk `axis` too, and gives the loop its extent if it has none yet, which is a
 * negative one. False if the extents differ. */
bool access_tie(Access *access, int64_t axis, Ints *loops, int loop);
/* 0, 1, ..., count - 1 */
Ints first_axes(int count);
/* `count` loops without extents. */
Ints loops_open(int count);

/* A part of a tensor. Without strides, they are all 1. */
typedef struct Box {
    Ints start, sizes, strides;
} Box;

/* Loop i walks axis i of the box, which has to lie within the tensor. */
bool access_box(Machine *machine, Tensor *tensor, const Box *box, Access *access);

/* to = from at each point. */
bool loops_copy(Machine *machine, const Ints *loops, const Access *to, const Access *from);
/* Copies all of `from` into `to`, with its first element at `corner`. It must fit. */
bool loops_paste(Machine *machine, Tensor *to, const Ints *corner, Tensor *from);
/* A new tensor whose shape is `loops`. */
Tensor *loops_gather(Machine *machine, const Ints *loops, const Access *from);
/* Result axis i is axis axes[i] of the tensor. */
Tensor *loops_reorder(Machine *machine, Tensor *tensor, const Ints *axes);

/* Edge padding may be negative. Each list has an entry for every axis. */
typedef struct Padding {
    Ints low, high, interior;
} Padding;

Tensor *loops_pad(Machine *machine, Tensor *tensor, Element value, const Padding *padding);

/* How a window slides, with an entry for each axis that it slides along. */
typedef struct Window {
    Ints strides, base_dilations, dilations, padding; /* padding has low and high in turn */
} Window;

/* Of a convolution or reduce_window. False if a list has another length or a wild entry. */
bool window_read(const Op *op, int count, Window *window);
/* Dilates and pads the axes that the window slides along. */
Tensor *window_pad(Machine *machine, Tensor *tensor, Element value, const Window *window,
                   const Ints *axes);
/* How many places a window of `size` takes along axis `index` of the window, once padded. */
int64_t window_places(const Window *window, int index, int64_t size, int64_t padded_extent);

/* total = combine(total, left * right) at each point that the mask allows. The tensors of `right`
 * and `mask` may be NULL. The total is rounded once, at the end. */
typedef struct Fold {
    Ints loops;
    Access total, left, right, mask;
    Arithmetic combine; /* all zero for a sum */
} Fold;

bool loops_fold(Machine *machine, const Fold *fold);

/* Runs a block of scalar ops at each point. Its arguments are the elements of `accesses`; what it
 * returns goes to those that start at `first_output`. */
typedef struct Body {
    Ints loops;
    const Block *block;
    Access *accesses; /* one for each argument */
    size_t first_output, output_count;
} Body;

bool loops_run_body(Machine *machine, const Body *body);
