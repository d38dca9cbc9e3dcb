/* One axis of one value, followed up to where it is made and down to where it is consumed. */
#pragma once

#include "core/ir/ir.h"

/* A value that has the axis, or an op at which it ends. */
typedef struct AxisStop {
    const Value *value; /* NULL for an end */
    Op *op;             /* NULL for an argument */
    uint64_t axes;      /* of the value; more than one after a reshape has split it */
    const char *note;   /* "contracted", "an argument", or NULL */
} AxisStop;

/* It points into the module, so it is good until that changes. */
typedef struct AxisPath {
    VEC(AxisStop) stops; /* nearest first */
    Map marks;           /* from each of their values to its `axes` */
    bool is_cut;         /* at the limit */
} AxisPath;

/* Whether the value has axis `number`, which counts from the end if it is negative. */
bool value_find_axis(const Value *value, int64_t number, int *axis);
/* `axis` comes from value_find_axis. */
AxisPath axis_path_find(const Value *value, int axis, size_t limit);
void axis_path_free(AxisPath *path);
