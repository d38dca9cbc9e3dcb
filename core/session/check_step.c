#include "core/session/check_step.h"

#include "core/analysis/compare.h"

CheckResult check_current_step(const Session *session, CheckEffort effort)
{
    const Step *step = session->history.current;
    return step->owns_module
               ? compare_values(step->parent->module, step->module, effort, session->progress)
               : check_change(&step->change, effort, session->progress);
}

Status status_of_answer(CheckAnswer answer)
{
    return answer == CHECK_EQUAL       ? STATUS_OK
           : answer == CHECK_DIFFERENT ? STATUS_NO
                                       : STATUS_NOT_CHECKED;
}
