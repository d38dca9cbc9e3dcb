/* A test for lit and FileCheck: a RUN line, the input, and a CHECK line for each line of output. */
#pragma once

#include "core/base/buffer.h"

typedef struct LitTest {
    Span input, output;
    /* Words for `permscope opt`, which must be safe in a shell; used when `script` is empty. */
    Span options;
    Span script;  /* commands for `permscope batch` that end by printing `output` */
    Span command; /* of an outside tool, quoted for a shell; it takes the place of both */
    Span remark;  /* lines for a comment */
    bool split;
    bool takes_any_names; /* for the values, as another compiler numbers them anew */
} LitTest;

/* The input loses its comments, which may be the RUN and CHECK lines of another test. */
void lit_print(Buffer *out, const LitTest *test);
