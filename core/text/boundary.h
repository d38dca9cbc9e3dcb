/* Where ops, labels and regions begin. MLIR has no token that ends an op, so without knowing each
 * op's grammar the reader has to look ahead. These only look. */
#pragma once

#include "core/base/span.h"

/* What the reader has just passed, within the op at hand. */
typedef enum Preceding {
    AFTER_OP_NAME,
    AFTER_CONNECTIVE, /* `,`, `=`, `:`, `->`, or a word like `applies`: the op must go on */
    AFTER_OTHER,
} Preceding;

typedef struct Place {
    const char *at, *end;
    Preceding preceding;
    bool starts_line;
    bool top_level;
} Place;

/* Empty braces, and a lone name in braces, can be a region or a dictionary. */
typedef enum Braces { BRACES_TEXT, BRACES_REGION, BRACES_EITHER } Braces;

/* Whether the token here, outside all brackets, belongs to whatever follows the op. */
bool ends_op(const Place *place);
/* What the `{` at `at` opens. */
Braces classify_braces(const char *at, const char *end);
/* Whether the first braces of an op in custom syntax are its body, as in loops and functions. */
bool always_has_body(Span op_name);
/* `#name =` or `!name =` */
bool starts_alias(const char *at, const char *end);
/* An op that may be written without its dialect and has no result to announce it. */
bool is_bare_op_name(Span word);
