/* Blocks and labels, and what lies between ops. */
#pragma once

#include "core/text/parser.h"

/* Reads up to the region's `}`, or to the end at the top level. The mentions from `first_mention`
 * that are arguments become those of the first block, unless its label has its own. */
bool parse_region(Parser *parser, Region *region, size_t first_mention, bool is_graph);
