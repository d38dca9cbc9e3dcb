/* The whole module for Graphviz: a cluster for each region, transposes filled, shapes on edges. */
#pragma once

#include "core/ir/ir.h"

void dot_print(Buffer *out, const Module *module);
