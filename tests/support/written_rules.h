/* Rules in the rule language, for tests. Each text is valid until the next call of its function. */
#pragma once

#include "tests/support/workbench.h"

#define CUBE "tensor<3x3x3xf32>"
#define TRANSPOSE(result, operand, axes)                                                           \
    result " = stablehlo.transpose " operand ", dims = [" axes "] : (" CUBE ") -> " CUBE "\n"
#define UNARY(result, name, operand) result " = stablehlo." name " " operand " : " CUBE "\n"
#define FUNCTION(body)                                                                             \
    "func.func @f(%x: " CUBE ", %y: " CUBE ") -> " CUBE " {\n" body "return %r : " CUBE "\n}\n"

/* A session on `module`, which may be NULL, with `rules` loaded as my.rules. */
Workbench workbench_with_rules(const char *rules, const char *module);
/* The message for a rule file that must not load. */
const char *load_error(Span rules);
