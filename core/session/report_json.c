#include "core/session/report_json.h"

json_t *report_json_state(const Step *step)
{
    if (!step)
        return json_null();
    return json_pack("{s:I, s:I, s:o}", "step", (json_int_t)step->number, "transposes",
                     (json_int_t)step->cost.transposes, "bytes",
                     json_count(step->cost.transposed_bytes));
}

void report_json_verdict(json_t *object, const CheckResult *result)
{
    json_object_set_new(object, "verdict",
                        result ? json_string(check_answer_name(result->answer)) : json_null());
    json_object_set_new(object, "detail",
                        result ? json_text(span_of(result->detail)) : json_null());
}
