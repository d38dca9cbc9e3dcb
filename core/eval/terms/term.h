/* What a program computes, without any data: a graph in which moving data makes no node.
 *
 * A tensor is a view, which is a layout of a term's elements. A term orders its own elements by the
 * way in which it walks its operands, and equal terms and views are one object. So two programs
 * that differ only in layouts end in the same views, which proves them equal at any size. */
#pragma once

#include "core/base/arena.h"
#include "core/base/map.h"
#include "core/eval/scalar/function.h"
#include "core/eval/terms/layout.h"

typedef struct Op Op;
typedef struct Term Term;

typedef struct View {
    Term *term;
    int64_t offset, size;
    int count;
    Digit digits[];
} View;

typedef enum TermKind {
    TERM_INPUT,
    TERM_DATA,
    TERM_RAMP,   /* (i - start) / step where that is whole and below `inner`, and else -1 */
    TERM_COPY,   /* of a view on which some walk is no layout */
    TERM_MAP,    /* the function of its operands' elements */
    TERM_FOLD,   /* combines each `inner` elements of its operand, or of the product of two */
    TERM_GATHER, /* takes from each `inner` elements the one that its second operand names */
    TERM_OPAQUE, /* a result of an op that has no other form here */
} TermKind;

struct Term {
    TermKind kind;
    uint32_t id; /* above those of its operands */
    int64_t size, inner;
    Format format;
    Function function;
    size_t operand_count;
    const View **operands;
    uint64_t own_hash; /* of all but the operands' terms */
    uint64_t formula;  /* of all but layouts */
    bool varies;       /* it depends on more than constants */
    bool is_carried;   /* it depends on the running total of a loop */
    bool is_exact;     /* no sum of floats went into it */
    bool lacks_negative_zero;
    Layout *axes;        /* the extents of a tensor that held it, in its own order; may be NULL */
    const Element *data; /* TERM_DATA */
    int64_t start, step; /* TERM_RAMP */
    const Op *op;        /* TERM_OPAQUE, or the op with made-up arithmetic */
    size_t result;       /* TERM_OPAQUE */
};

/* Zero-initialise it. It owns its terms and views. */
typedef struct Terms {
    Arena arena;
    VEC(Term *) all;
    Map terms, views;
    Map reordered_data;    /* a constant's formula and a count from 0, to a view of all of it */
    Map stand_ins;         /* a view to another that has been found to hold the same */
    bool keeps_zero_signs; /* so `x + 0`, which makes 0 of -0, is not `x` */
    bool shows_zero_signs; /* some term does */
} Terms;

void terms_free(Terms *terms);
Layout view_layout(const View *view);
/* The element that a view repeats, or NULL. */
const Element *view_splat(const View *view);
const View *view_of(Terms *terms, Term *term, const Layout *layout);
/* The elements of `view` that `walk` visits. */
const View *view_walk(Terms *terms, const View *view, const Layout *walk);
/* The same elements, as a term of their own. */
const View *view_copy(Terms *terms, const View *view);
/* Tells the term which axes it has, for the sake of whoever makes up inputs for it. */
void view_note_shape(Terms *terms, const View *view, const Ints *shape);

/* The one term like `draft`, whose operands are copied. `key` tells apart what nothing else does.
 */
Term *term_intern(Terms *terms, const Term *draft, uint64_t key);
const View *term_whole(Terms *terms, Term *term);
const View *term_splat(Terms *terms, Element element, const Format *format, int64_t size);
/* Data that an earlier constant has in another order becomes a view of that. */
const View *term_data(Terms *terms, const Element *data, int64_t size, const Format *format);
const View *term_ramp(Terms *terms, int64_t size, int64_t start, int64_t step, int64_t count);

/* compute.c */
/* The operands have one size. `op` is set for made-up arithmetic. */
const View *term_map(Terms *terms, const Function *function, const View *const *operands,
                     const Op *op);
/* The function must commute. */
const View *term_fold(Terms *terms, const Function *combine, const View *operand, int64_t inner);
const View *term_gather(Terms *terms, const View *source, const View *indices);
