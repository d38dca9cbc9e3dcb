/* What the dialects' specimens share. A value is made from its type down: a recipe picks operand
 * types that give that result, has those made, and writes its op. */
#pragma once

#include "core/base/arena.h"
#include "tests/support/random.h"
#include "tests/support/specimen.h"

enum { MOST_AXES = 6 };

/* Extents, axis numbers or other numbers, one for each axis. */
typedef struct List {
    int count;
    int at[2 * MOST_AXES];
} List;

typedef struct Made {
    const char *name, *type;
} Made;

typedef struct Builder Builder;
/* Gives a Made without a name if the op cannot have that shape. */
typedef Made (*Recipe)(Builder *builder, List shape);

typedef struct Cookbook {
    const char *container; /* "tensor" or "vector" */
    int least_rank;
    Made (*transpose)(Builder *builder, Made operand, List axes, const char *type);
    Made (*constant)(Builder *builder, const char *literal, const char *type);
    const Recipe *recipes;
    int recipe_count;
} Cookbook;

extern const Cookbook stablehlo_cookbook, tosa_cookbook, vector_cookbook, linalg_cookbook;
extern const Cookbook onnx_cookbook, ttir_cookbook, torch_cookbook, triton_cookbook,
    tflite_cookbook;

struct Builder {
    const Cookbook *cookbook;
    Random random;
    Arena arena; /* owns every string */
    Buffer body, callees;
    VEC(Made) arguments, results, visible;
    const char *function, *element;
    bool closed;
    int names, depth, open_regions;
    int usual_extent;               /* 0 if extents vary */
    Recipe theme;                   /* picked more often than the others */
    List usual_axes[MOST_AXES + 1]; /* by rank: the permutation of most transposes */
};

bool chance(Builder *builder, int percent);
int pick(Builder *builder, int low, int high);
int pick_extent(Builder *builder);
List pick_axes(Builder *builder, int rank);
/* One of "a|b|c". */
const char *pick_word(Builder *builder, const char *words);
bool is_float(const Builder *builder);

PRINTF_LIKE(2, 3) const char *textf(Builder *builder, const char *format, ...);
/* "1, 2, 0", with `prefix` before each number. */
const char *items_text(Builder *builder, const char *prefix, List list);
const char *list_text(Builder *builder, List list);
/* "array<i64: 1, 2>" */
const char *array_text(Builder *builder, List list);
/* "affine_map<(d0, d1) -> (d1)>"; a negative result is 0. */
const char *map_text(Builder *builder, int loops, List results);
const char *any_type_text(Builder *builder, const char *container, List shape, const char *element);
const char *type_text(Builder *builder, List shape);
const char *literal_text(Builder *builder, List shape);

List list_of(int count, int value);
List list_counting(int count);
List list_insert(List list, int place, int value);
/* Item i is list.at[places.at[i]]. */
List list_select(List list, List places);
int list_find(List list, int value);
int list_product(List list);

const char *fresh_name(Builder *builder);
/* Writes "%new = ..." and a line end. */
PRINTF_LIKE(3, 4) Made emit(Builder *builder, const char *type, const char *format, ...);
Made make(Builder *builder, List shape);
Made make_of(Builder *builder, List shape, const char *element);
Made make_shuffled(Builder *builder, List shape);
Made make_by_axes(Builder *builder, List shape, List axes);
/* A transpose that moves `axis` alone. */
Made make_moving(Builder *builder, List shape, int axis);
/* A new argument, or in a closed specimen a constant with this literal. */
Made make_input(Builder *builder, const char *literal, const char *type);
/* Returns the value from the function too. */
void keep(Builder *builder, Made made);
/* Another shape with as many elements: unit axes come and go, and neighbours split and merge. */
List regrouped(Builder *builder, List shape);
/* Between these two, values stay inside a region. The first returns what the second takes. */
size_t region_open(Builder *builder);
void region_close(Builder *builder, size_t mark);

/* The operands of a product. Each has some of the loops, in some order. */
typedef struct Product {
    List extents; /* of the loops: first the result's axes, then those that are summed over */
    List loops[2];
} Product;

/* False if an operand would have too many axes. */
bool pick_product(Builder *builder, List shape, int least_summed, Product *product);

/* specimen_windows.c */
Made stablehlo_convolution(Builder *builder, List shape);
Made stablehlo_reduce_window(Builder *builder, List shape);

/* specimen_linalg.c */
/* "outs(%new : type)", of a new tensor.empty. */
const char *linalg_outs(Builder *builder, const char *type);
Made linalg_fill(Builder *builder, List shape);

/* specimen_structured.c */
Made linalg_product(Builder *builder, List shape);
Made linalg_window(Builder *builder, List shape);
Made linalg_reduce(Builder *builder, List shape);
Made linalg_softmax(Builder *builder, List shape);
Made linalg_pack(Builder *builder, List shape);
Made linalg_unpack(Builder *builder, List shape);

/* specimen_pieces.c */
Made tensor_pad(Builder *builder, List shape);
Made tensor_concat(Builder *builder, List shape);
Made tensor_extract_slice(Builder *builder, List shape);
Made tensor_insert_slice(Builder *builder, List shape);
Made tensor_collapse(Builder *builder, List shape);
Made tensor_expand(Builder *builder, List shape);
Made tensor_queries(Builder *builder, List shape);
Made vector_extract(Builder *builder, List shape);
Made vector_insert(Builder *builder, List shape);
Made vector_from_elements(Builder *builder, List shape);
Made memref_views(Builder *builder, List shape);

/* specimen_indexed.c */
Made stablehlo_gather(Builder *builder, List shape);
Made stablehlo_scatter(Builder *builder, List shape);
Made stablehlo_sort(Builder *builder, List shape);
Made stablehlo_select_and_scatter(Builder *builder, List shape);
