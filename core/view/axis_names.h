/* Names and inks for the axes of the values in one drawing. A name follows its axis through
 * transposes, and a name has one ink. Zero-initialise it; its owner calls axis_names_free. */
#pragma once

#include "core/ir/ir.h"
#include "core/view/canvas.h"

typedef struct AxisName {
    char text[12];
} AxisName;

typedef struct AxisList {
    int rank;
    AxisName at[MAX_RANK];
} AxisList;

typedef struct AxisNames {
    Map lists; /* by value */
    VEC(AxisName) inks;
    Arena arena;
} AxisNames;

enum { MAX_PORTS = 6 };

/* An operand or result whose axes have roles. */
typedef struct Port {
    const char *title;
    const Value *value;
    AxisList axes;
} Port;

typedef struct Ports {
    int count;
    Port at[MAX_PORTS];
} Ports;

/* The roles in a convolution, dot, einsum or indexing map; none for any other op. They become the
 * names of those values' axes, and of the values that they are transposes of. */
Ports axis_names_of_ports(AxisNames *names, const Op *op);
/* Those of a value of this rank; a, b, c and so on for one that has no roles. */
AxisList axis_names_of_value(const AxisNames *names, const Value *value, int rank);
AxisList axis_list_transposed(const AxisList *list, const Perm *perm);
Style axis_ink(AxisNames *names, const AxisName *name);
void axis_names_free(AxisNames *names);
