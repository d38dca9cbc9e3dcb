#include "tests/support/rewriting.h"

#include "core/text/printer.h"

static Buffer *emptied(Buffer *buffer)
{
    buffer_truncate(buffer, 0);
    return buffer;
}

Context *test_context(void)
{
    static Context *context;
    return context ? context : (context = context_create());
}

const char *text_of(const Module *module)
{
    static Buffer text;
    print_module(emptied(&text), module);
    return buffer_text(&text);
}

const Pattern *pattern_named(const char *name)
{
    const Pattern *pattern = pattern_find(test_context(), span_of(name), NULL);
    assert_non_null(pattern);
    return pattern;
}

RewriteOptions options_with(const char *patterns)
{
    static Buffer error;
    RewriteOptions options = rewrite_options_default(test_context());
    options_choose(&options, span_of(patterns), emptied(&error));
    assert_string_equal(buffer_text(&error), "");
    return options;
}

const char *rewritten(const char *text, const char *patterns)
{
    static Buffer result;
    Module *module = open_cleanly(text);
    const RewriteOptions options = options_with(patterns);
    Driver *driver = driver_create(module, &options);
    driver_run(driver, NULL, emptied(&result));
    assert_string_equal(buffer_text(&result), "");
    print_module(&result, module);
    driver_discard_steps(driver);
    assert_string_equal(text_of(module), text);
    driver_free(driver);
    module_free(module);
    module_free(open_cleanly(buffer_text(&result)));
    return buffer_text(&result);
}

const char *refusal(const char *text, const char *pattern, const char *address, Verdict verdict)
{
    static Buffer reason;
    Module *module = open_cleanly(text);
    const RewriteOptions options = rewrite_options_default(test_context());
    assert_int_equal(
        pattern_match(pattern_named(pattern), op_at(module, address), &options, emptied(&reason)),
        verdict);
    module_free(module);
    return buffer_text(&reason);
}
