#include "core/analysis/patterns_by_root.h"

#include "core/rewrite/attempt.h"

void patterns_by_root_fill(PatternsByRoot *table, const RewriteOptions *options)
{
    const Pattern *ordered[MAX_PATTERNS];
    const size_t count = patterns_in_order(options, ordered);
    for (Dialect dialect = DIALECT_COMMON; dialect < COUNT_OF(table->lists); dialect++)
        for (OpKind kind = OP_OPAQUE + 1; kind < OP_KIND_COUNT; kind++)
            for (size_t i = 0; i < count; i++)
                if (pattern_may_start_at(ordered[i], &(OpDef){.dialect = dialect, .kind = kind}))
                    VEC_PUSH(table->lists[dialect][kind], ordered[i]);
}

void patterns_by_root_free(PatternsByRoot *table)
{
    for (Dialect dialect = DIALECT_COMMON; dialect < COUNT_OF(table->lists); dialect++)
        for (OpKind kind = OP_OPAQUE; kind < OP_KIND_COUNT; kind++)
            VEC_FREE(table->lists[dialect][kind]);
}
