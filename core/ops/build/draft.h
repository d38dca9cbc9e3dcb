/* A new op in the making: the text of an existing one, with changes. That is how a rewrite keeps
 * the input's spelling and every attribute that it does not mean to change.
 *
 * Set `operands` and `results` directly; the types in the text follow them. Drafts nest: one begun
 * while another is open is put in first. */
#pragma once

#include "core/ops/build/rewriter.h"
#include "core/ops/fields/dimensions.h"

typedef struct Draft {
    Rewriter *rewriter;
    const Op *model; /* the new op takes over its regions, so one that has any must be erased */
    Op *before;      /* where it goes, after any ops that it needs */
    const Op *style; /* whose spelling a field takes if the model has none; may be NULL */
    Value **operands;
    const Type **results;
    size_t first_splice;
} Draft;

Draft draft_of(Rewriter *rewriter, const Op *model, Op *before);
/* From an op's text without results and indentation; it has one result and no region. A `%` outside
 * strings stands for each operand in turn. `text` must last until the step ends. */
Draft draft_from_text(Rewriter *rewriter, Op *before, Span text, Value *const *operands,
                      size_t operand_count);
/* An op of one result that has no model, and as yet no fields. It is spelled as `style`, which may
 * be NULL, where that is of its dialect. `result` may be NULL for the type of the destination, or
 * else of the first operand. */
Draft draft_new(Rewriter *rewriter, Op *before, const OpDef *def, const Op *style,
                Value *const *operands, size_t operand_count, const Type *result);
/* `old` lies in the model's text, or in a dictionary that it names by an alias. */
void draft_splice(Draft *draft, Span old, Span text);

/* Each of the next five gives the draft another model, so spans of the old one are of no more use.
 * So does setting a field that the model lacks. */

/* Makes a model of the draft as it stands, so that its fields read as they were set. */
void draft_settle(Draft *draft);
/* To an op that has the same syntax. */
void draft_rename(Draft *draft, const OpDef *def);
/* Any number of them, where the model lists its own with only commas between. */
void draft_set_operands(Draft *draft, Value *const *operands, size_t count);
/* As draft_splice, of a draft that has just been settled. The operands within `old` go, and each
 * `%` of `text` is one of `operands`. */
void draft_splice_operands(Draft *draft, Span old, Span text, Value *const *operands, size_t count);
/* Gives the results the shapes that follow from the operands and fields, and keeps their elements.
 * Those of a reshape, a broadcast or an iota do not follow. */
void draft_infer_results(Draft *draft);

/* Result i is T(the model's, *perms[i]), or the model's for NULL; its sharding follows. */
void draft_move_shardings(Draft *draft, const Perm *const *perms);

/* Each of these puts the op in the module, and ends the draft. */

/* Its results get fresh names. */
Op *draft_insert(Draft *draft);
/* Its results are named as those of `namesake`, which the caller then erases. */
Op *draft_insert_as(Draft *draft, const Op *namesake);
/* It takes the place, names and users of draft->before. */
Op *draft_replace(Draft *draft);
/* It takes the place of draft->before, and the name and users of `transpose`, the only user. */
Op *draft_absorb(Draft *draft, Op *transpose);
/* Of an op and a transpose of its result that both go, the one to name their replacement after. */
const Op *namesake_of_pair(const Op *producer, const Op *transpose);

/* Fields. One that the model lacks is added. Where the description leaves no
 * place for it, the step fails. */

void draft_set_text(Draft *draft, Field field, Span text);
/* Spelled as the model's are. A field that is an operand gets a new constant. */
void draft_set_ints(Draft *draft, Field field, const Ints *ints);
void draft_set_int(Draft *draft, Field field, int64_t value);
/* In whichever fields the model, a transpose, has. */
void draft_set_permutation(Draft *draft, const Perm *perm);
void draft_set_slice_ranges(Draft *draft, const Ints *start, const Ints *limit,
                            const Ints *strides);
/* `literal` is without its type, and `type` is the attribute's own. */
void draft_set_literal(Draft *draft, Span literal, const Type *type);
void draft_set_conv_dims(Draft *draft, const ConvDims *dims);
void draft_set_dot_dims(Draft *draft, const DotDims *dims);
/* One text for each operand's map; an empty one leaves that map as it is. */
void draft_set_indexing_maps(Draft *draft, const Span *maps);
/* The three maps of a named product that has none, each a list of the `loops` loops. */
void draft_add_indexing_maps(Draft *draft, int loops, const Ints *maps);
