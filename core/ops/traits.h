/* The yes-or-no facts about an op. Its family gives some, and its description the rest, under the
 * names in core/ops/registry/vocabulary.c. */
#pragma once

/* What rewrites, analyses and views ask. */
typedef enum OpTrait {
    ON_TENSORS = 1 << 0,
    ON_VECTORS = 1 << 1,
    HAS_DESTINATION = 1 << 2,    /* its last operands are what it writes into */
    HAS_INITIAL_VALUES = 1 << 3, /* its inputs are followed by as many, and a body combines them */
    HAS_PARAMETERS = 1 << 4,     /* the operands past the least number are no data: a shift */
    HAS_STATIC_RESULT = 1 << 5,
    HAS_PLAIN_AXES = 1 << 6,   /* no axis or index counts from the end */
    ABSORBS_OPERANDS = 1 << 7, /* a pattern takes a transposed operand into the op's fields */
    ABSORBS_RESULT = 1 << 8,
    CONVERTS = 1 << 9, /* the result's element type need not be the operands' */
    COMMUTES = 1 << 10,
    SELECTS = 1 << 11, /* the first operand is a condition */
    EXPANDS = 1 << 12, /* a reshape whose groups are of the result's axes */
    LEAVES_FUNCTION = 1 << 13,
    GIVES_STATISTICS = 1 << 14,  /* a batch normalisation with two more results */
    NEEDS_EQUAL_RANKS = 1 << 15, /* it may broadcast a lower rank, but no rewrite counts on that */
    EMPTY_MEANS_ALL = 1 << 16,   /* of a reduction's list of axes */
    TOUCHES_NO_MEMORY =
        1 << 17,       /* it may take a memref, but only to make a view or ask its shape */
    INSERTS = 1 << 18, /* its first operand goes into its second */
    IS_RETIRED =
        1 << 19, /* later releases lack it, so a rewrite makes one only where a module has some */
    MAY_BE_VAGUE = 1 << 20, /* a constant's result may tell less of the shape than its value does */

    /* Only families have these. */
    KEEPS_ORDER = 1 << 21,     /* it gives its first operand's elements, in order, another shape */
    IS_LITERAL = 1 << 22,      /* its value is written in its text */
    PLACES_DATA = 1 << 23,     /* it arranges, repeats or makes up elements, and computes none */
    IS_CONTROL_FLOW = 1 << 24, /* values flow through its regions */
    IS_MASKABLE = 1 << 25,
    HAS_EFFECTS = 1 << 26,
    WRITES_MEMORY = 1 << 27,   /* its second operand is the memory */
    COUNTS_RESULTS = 1 << 28,  /* it need not have exactly one, and its verifier says how many */
    TAKES_ANY_TYPES = 1 << 29, /* whatever its dialect's other ops are on */
    IMPLIES_INDICES = 1 << 30, /* an operand whose type the custom syntax leaves out is an index */
} OpTrait;

/* What only the verifier asks. An op without any is held to no more than its family's meaning. */
typedef enum Check {
    CHECK_EXACT_SHAPES = 1 << 0,  /* `?` and `[4]` equal only themselves */
    CHECK_SAME_SHAPES = 1 << 1,   /* no operand is broadcast */
    CHECK_SAME_ELEMENTS = 1 << 2, /* the operands', and unless it CONVERTS the result's */
    CHECK_SAME_TYPES = 1 << 3,    /* the operands' and the result's, unless it CONVERTS */
    CHECK_SCALAR_BOUNDS = 1 << 4, /* the first and last operands may have rank 0 all the same */
    CHECK_REAL_RESULT = 1 << 5,   /* of a complex operand, its part; else the operand's type */
    CHECK_WIDER = 1 << 6,
    CHECK_NARROWER = 1 << 7,
    CHECK_SAME_WIDTH = 1 << 8,
    CHECK_INDEX_CAST = 1 << 9,
    CHECK_ANY_INTEGER_RESULT = 1 << 10, /* a product of integers is wider than its factors */
    CHECK_QUANTIZED_AXIS = 1 << 11,     /* it moves with the transpose */
    CHECK_NOT_SCALAR = 1 << 12,         /* no permutation attribute is empty */
} Check;

/* Where dialects disagree on what one function gives. */
typedef enum Convention {
    AS_IN_LLVM = 1 << 0,         /* i1 is an integer like any other, and flags make promises */
    SATURATES_INTEGERS = 1 << 1, /* in negating one, and in rounding a float to the nearest */
    SHIFTS_ANY_DISTANCE = 1 << 2,
} Convention;

typedef enum ElementClass {
    BOOLEANS = 1 << 0,
    SIGNED_INTEGERS = 1 << 1,
    UNSIGNED_INTEGERS = 1 << 2,
    FLOATS = 1 << 3,
    COMPLEXES = 1 << 4,
    ANY_ELEMENTS = (1 << 5) - 1,
} ElementClass;
