#pragma once

#include "core/ops/fields.h"
