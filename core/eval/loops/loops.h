/* Loop nests over tensors. An op is stated as the extents of its loops and, for each tensor, how
 * far one step of each loop moves in it. No access leaves its tensor: that would be a misfit.
 * Each of these works on elements, or in a run without data on index maps (symbolic.h). */
#pragma once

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
bool access_stays_inside(const Access *access, const Ints *loops);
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
/* The same, except that of a buffer it gives a view, through which the buffer can be written. */
Tensor *loops_view(Machine *machine, const Ints *loops, const Access *from);
/* Each element is `first` plus its index along `axis`. */
Tensor *loops_iota(Machine *machine, const Ints *shape, int axis, int64_t first, Format format);

/* An axis along which `index` says, at each point, how far to go. */
typedef struct Lookup {
    int axis;
    Access index;
} Lookup;

/* loops_gather, with further steps along axes that `from` does not walk. An index outside its axis
 * gives an undefined element. */
Tensor *loops_lookup(Machine *machine, const Ints *loops, const Access *from, const Lookup *lookups,
                     size_t count);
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

/* A function of its operands' elements, of which there are as many as its arity. They line up at
 * their last axes, and an extent of 1 is repeated. Declines if the function lacks their domain. */
Tensor *loops_map(Machine *machine, const Arithmetic *arithmetic, Tensor *const *operands,
                  Format format);
/* The same for operands that are walked in any way. */
Tensor *loops_apply(Machine *machine, const Function *function, const Ints *loops,
                    const Access *operands);
/* By value; the tensor itself if that changes nothing. Passes on NULL. */
Tensor *loops_convert(Machine *machine, Tensor *tensor, Signedness signedness, Format format);

/* total = combine(total, left * right) at each point that the mask allows. The tensors of `right`
 * and `mask` may be NULL. */
typedef struct Fold {
    Ints loops;
    Access total, left, right, mask;
    Arithmetic combine; /* all zero for a sum */
} Fold;

bool loops_fold(Machine *machine, const Fold *fold);
/* Combines the elements along `axes`, which stay with an extent of 1. Passes on NULL. */
Tensor *loops_reduce(Machine *machine, Tensor *tensor, const Ints *axes, const Arithmetic *combine);

/* Runs a block of scalar ops at each point. Its arguments are the elements of `accesses`; what it
 * returns goes to those that start at `first_output`. */
typedef struct Body {
    Ints loops;
    const Block *block;
    Access *accesses; /* one for each argument */
    size_t first_output, output_count;
} Body;

bool loops_run_body(Machine *machine, const Body *body);
