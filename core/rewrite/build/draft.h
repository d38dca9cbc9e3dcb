/* A new op in the making: the text of an existing one, with changes. That is how a rewrite keeps
 * the input's spelling and every attribute that it does not mean to change.
 *
 * Set `operands` and `results` directly; the types in the text follow them. Drafts nest: one begun
 * while another is open is put in first. */
#pragma once

#include "core/ops/dimensions.h"
#include "core/rewrite/build/rewriter.h"

typedef struct Draft {
    Rewriter *rewriter;
    const Op *model; /* the new op takes over its regions, so one that has any must be erased */
    Op *before;      /* where it goes, after any ops that it needs */
    Value **operands;
    const Type **results;
    size_t first_splice;
} Draft;

Draft draft_of(Rewriter *rewriter, const Op *model, Op *before);
/* From an op's text without results and indentation; it has one result and no region. A `%` outside
 * strings stands for each operand in turn. `text` must last until the step ends. */
Draft draft_from_text(Rewriter *rewriter, Op *before, Span text, Value *const *operands,
                      size_t operand_count);
/* `old` lies in the model's text, or in a dictionary that it names by an alias. */
void draft_splice(Draft *draft, Span old, Span text);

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

/* Fields, in draft_fields.c. The model must have the field, unless said otherwise. */

void draft_set_text(Draft *draft, Field field, Span text);
/* Adds the entry `key = text` if the model lacks the field. */
void draft_set_or_add(Draft *draft, Field field, const char *key, Span text);
/* Spelled as the model's are. A field that is an operand gets a new constant. */
void draft_set_ints(Draft *draft, Field field, const Ints *ints);
void draft_set_int(Draft *draft, Field field, int64_t value);
void draft_set_slice_ranges(Draft *draft, const Ints *start, const Ints *limit,
                            const Ints *strides);
/* `literal` is without its type, and `type` is the attribute's own. */
void draft_set_literal(Draft *draft, Span literal, const Type *type);
void draft_set_conv_dims(Draft *draft, const ConvDims *dims);
void draft_set_dot_dims(Draft *draft, const DotDims *dims);
/* One text for each operand's map; an empty one leaves that map as it is. */
void draft_set_indexing_maps(Draft *draft, const Span *maps);
