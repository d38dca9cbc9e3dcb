/* Checks one step by running what it changed, before and after, on the same seeded inputs. The
 * values that the changed ops read are free inputs, so the rest of the module may be opaque. */
#pragma once

#include "core/base/progress.h"
#include "core/ir/journal.h"

typedef enum CheckAnswer { CHECK_EQUAL, CHECK_DIFFERENT, CHECK_NOT_CHECKED } CheckAnswer;

typedef enum CheckEffort {
    CHECK_QUICK,    /* for a live preview: gives up after some tens of milliseconds */
    CHECK_THOROUGH, /* gives up after some seconds */
} CheckEffort;

/* Plain data: copy it freely. */
typedef struct CheckResult {
    CheckAnswer answer;
    bool interrupted;   /* not checked, because the progress callback said to stop */
    bool is_unmodelled; /* not checked, because an arbitrary function met other arithmetic */
    /* One line. Equal: how closely, on how much. Different: the value, the first index and both
     * elements. Not checked: why. It may quote the file, so show it through buffer_add_inert. */
    char detail[400];
    /* Of two modules that differ: the value of the first at which they part, or NULL. */
    const Value *parting;
} CheckResult;

/* `change` must be the last one made and still in force. It is undone and redone along the way,
 * and the module ends as it began. `progress` may be NULL. */
CheckResult check_change(const Change *change, CheckEffort effort, const Progress *progress);
/* "equal", "different" or "not checked" */
const char *check_answer_name(CheckAnswer answer);
/* "different: %3[0, 1] was 0.25 and is now -0.5", safe for a terminal, without a line end. */
void check_result_print(Buffer *out, const CheckResult *result);
