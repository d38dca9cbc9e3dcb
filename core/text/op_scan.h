/* The reader's pass over one op's tokens, which finds its values, its regions and its end. */
#pragma once

#include "core/text/boundary.h"
#include "core/text/parser.h"

typedef struct OpScan {
    const Enclosure *where;
    const char *text, *start;
    const char *last_end; /* of the latest token */
    Span name;
    bool generic;
    Preceding preceding;
    size_t left_out; /* bytes of regions so far, which the op's own text lacks */
    size_t first_result, first_mention, first_undecided, first_region, first_bracket;
    size_t result_count;
    uint32_t colon;
    bool in_operand_list; /* within ins(...), outs(...) and the like */
    Span symbol;
    Scope *function;
} OpScan;

/* Where `at` is in the op's own text. */
static inline uint32_t own_offset(const OpScan *scan, const char *at)
{
    return (uint32_t)((size_t)(at - scan->text) - scan->left_out);
}

/* Goes on from scan->last_end, and leaves parser->at at the op's end. */
bool scan_to_end(Parser *parser, OpScan *scan);
/* The number after `mark` in `%x#1` or `%x:2`. Moves `at` past it, if there is one. */
bool read_suffix(const char **at, const char *end, char mark, uint32_t *number);
/* Reports `expected`, or else that the byte at `at` has no place in MLIR. Returns false. */
bool report_stray(Parser *parser, const char *at, const char *expected);
