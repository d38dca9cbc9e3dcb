#include "tests/support/written_rules.h"

#include "core/session/rule_files.h"
#include "tests/support/testing.h"

Workbench workbench_with_rules(const char *rules, const char *module)
{
    Workbench bench = workbench_open(module);
    if (!session_load_rules(bench.session, "my.rules", span_of(rules), &bench.err))
        fail_msg("%s", buffer_text(&bench.err));
    return bench;
}

const char *load_error(Span rules)
{
    static Buffer errors;
    buffer_truncate(&errors, 0);
    Context *context = context_create();
    assert_null(context_load(context, &(RuleFile){"my.rules", rules}, 1, &errors));
    context_free(context);
    return buffer_text(&errors);
}
