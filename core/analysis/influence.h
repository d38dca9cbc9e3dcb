/* Which matches of the enabled patterns a step enables and destroys. Only the ops around the change
 * are asked, so the cost does not depend on the size of the module. */
#pragma once

#include "core/analysis/plan.h"
#include "core/rewrite/driver/driver.h"

/* A match is the same before and after if its pattern and address are. */
typedef struct Influence {
    Plan enabled, destroyed; /* in source order; the step itself is in neither */
} Influence;

/* `change`, made by `step`, must be the last one in force, and is again afterwards. */
Influence influence_of_step(const Candidate *step, const Change *change,
                            const RewriteOptions *options);
/* A line for each list that is not empty: "removes tosa.compose at %3", "enables ...". */
void influence_print(Buffer *out, const Influence *influence, const char *indent);
void influence_free(Influence *influence);
