/* A text in the rule language (share/doc/ops.md), and the ones that are built in. */
#pragma once

#include "core/base/span.h"

typedef struct RuleFile {
    const char *name; /* for messages; a built-in one's is its path under share/rules */
    Span text;
} RuleFile;

/* Every file under share/rules, by name. scripts/embed-rules.cmake writes their definition. */
extern const RuleFile builtin_rule_files[];
/* For each, the families of its ops as "a|b", so that its patterns are known before it is read. */
extern const char *const builtin_rule_families[];
extern const size_t builtin_rule_file_count;
