/* Ops whose text holds more than their fields, such as a body, written out once to be copied. */
#pragma once

#include "core/base/buffer.h"
#include "core/ops/op_def.h"

/* What the models read. */
#define MODEL_ARGUMENTS                                                                            \
    "%m_t: tensor<1x1x1xf32>, %m_s: tensor<f32>, %m_l: tensor<1xf32>, %m_v: vector<1xf32>, %m_e: " \
    "f32"

/* Appends the lines of a model for such an op, if it needs one. `number` makes its names unique. */
void model_print(Buffer *out, const OpDef *def, size_t number);
