/* The text of attributes and of ops that have no model to copy. Every span returned here lasts
 * until the step ends. */
#pragma once

#include "core/ops/build/draft.h"
#include "core/text/location.h"

/* "stablehlo" or "mhlo", as the op has it. */
Span op_prefix(const Op *op);
/* The name of such an op, with the prefix of `style` if that is another for the same dialect. */
Span spell_op_name(Rewriter *rewriter, const OpDef *def, const Op *style);
/* "a" of "a|b". */
Span first_key(const char *keys);
/* Whether it is in the generic form, with `<{...}>`. */
bool op_has_properties(const Op *op);
/* The op's attributes, as "a = 1, b", but for those whose keys are in `except` ("a|b"). */
Span spell_attributes(Rewriter *rewriter, const Op *op, const char *except);

/* Spelled as `like` is: a number, a list, an array or a dense tensor, in pairs if it is. */
Span spell_ints(Rewriter *rewriter, const Scope *scope, Span like, const Ints *ints);
/* How the release that wrote the op spells a list of integers. */
Span list_example(const Op *op);
/* As an attribute, spelled as the permutation or the dimensions of `style` are. */
Span spell_axes_as(Rewriter *rewriter, const Op *style, const Ints *axes);
/* "[1, 2]" */
Span spell_list(Rewriter *rewriter, const Ints *ints);
/* "[b, 0, f]x[0, i, o]->[b, 0, f]" */
Span spell_conv_dims(Rewriter *rewriter, const ConvDims *dims);
/* "batching_dims = [0] x [0], contracting_dims = [2] x [1]" */
Span spell_dot_keywords(Rewriter *rewriter, const DotDims *dims);
/* "#stablehlo.dot<...>", with the prefix of `style`. */
Span spell_dot_attribute(Rewriter *rewriter, const Op *style, const DotDims *dims);
/* `map` with result i taken from its result order->axis[i]. */
Span spell_map_permuted(Rewriter *rewriter, const AffineMap *map, const Perm *order);
/* A map from `loops` loops named d0 and so on; a result is a loop's number or MAP_ZERO. */
Span spell_map(Rewriter *rewriter, int loops, const Ints *results);

/* An op of one result, in the dialect and the form (custom or generic) of `style`. */
typedef struct Recipe {
    const Op *style;
    const char *name; /* without the prefix */
    Value *operands[2];
    Span clause;     /* what the custom form has after the operands */
    Span properties; /* the same as entries, for the generic form and for TOSA */
    Span attributes; /* further entries */
    const Type *result;
} Recipe;

/* It takes the location of `before`. */
Draft draft_from_recipe(Rewriter *rewriter, Op *before, const Recipe *recipe);
/* A constant like `model` that holds `ints`. */
Value *make_int_constant(Rewriter *rewriter, Op *before, const Op *model, const Ints *ints);
/* The same without a model, for an operand that holds a field of the draft. */
Value *make_new_ints(const Draft *user, Field field, const Ints *ints);
