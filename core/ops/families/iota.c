/* Each element is its own index along one axis. */
#include "core/ops/verify/verifier.h"

static bool verify(Verifier *verifier)
{
    int64_t axis;
    return has_static_result(verifier) && read_axis(verifier, result_type(verifier), &axis);
}

const Family iota_family = {
    "iota",
    "an iota",
    .traits = PLACES_DATA,
    .other_fields = {FIELD_AXIS},
    .needs = {FIELD_AXIS},
    .verify = verify,
};
