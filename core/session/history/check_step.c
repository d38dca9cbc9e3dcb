#include "core/session/history/check_step.h"

#include "core/analysis/compare.h"

CheckResult step_check(const Step *step, CheckEffort effort, const Progress *progress)
{
    return step->owns_module ? compare_values(step->parent->module, step->module, effort, progress)
                             : check_change(&step->change, effort, progress);
}

Status status_of_answer(CheckAnswer answer)
{
    return answer == CHECK_EQUAL       ? STATUS_OK
           : answer == CHECK_DIFFERENT ? STATUS_NO
                                       : STATUS_NOT_CHECKED;
}
