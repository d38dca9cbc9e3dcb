#pragma once

#include "core/ops/build/make.h"
