#include "core/session/report_json.h"

json_t *report_json_state(const Step *step)
{
    if (!step)
        return json_null();
    json_t *state = json_pack("{s:I}", "step", (json_int_t)step->number);
    json_object_update_new(state, cost_json(step->cost));
    return state;
}

void report_json_verdict(json_t *object, const CheckResult *result)
{
    json_object_set_new(object, "verdict",
                        result ? json_string(check_answer_name(result->answer)) : json_null());
    json_object_set_new(object, "detail",
                        result ? json_text(span_of(result->detail)) : json_null());
}
