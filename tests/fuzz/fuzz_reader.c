/* Reads any bytes, rewrites what opens, prints it, reads that again, and takes the steps back. */
#include "core/ops/open.h"
#include "core/rewrite/context.h"
#include "core/rewrite/driver/driver.h"
#include "core/text/lexer.h"
#include "core/text/printer.h"
#include "tests/fuzz/fuzz.h"

enum { MOST_STEPS = 60, FOLD_LIMIT = 1024 };

static bool has_steps_left(void *driver, const Candidate *next)
{
    (void)next;
    return driver_step_count(driver) < MOST_STEPS;
}

static Context *fuzz_context(void)
{
    static Context *context;
    return context ? context : (context = context_create());
}

static Module *open_copy(Span text, bool split, Buffer *messages)
{
    Buffer copy = {0};
    buffer_add(&copy, text);
    return module_open(fuzz_context()->ops, "fuzz.mlir", &copy, split, messages, NULL);
}

static void require_prints(const Module *module, Span text, const char *promise)
{
    Buffer printed = {0};
    print_module(&printed, module);
    require(span_equal(buffer_span(&printed), text), promise, &printed);
    buffer_free(&printed);
}

static void require_reopens(const Module *module, bool was_valid)
{
    Buffer printed = {0};
    Buffer messages = {0};
    print_module(&printed, module);
    Module *again = open_copy(buffer_span(&printed), module->split, &messages);
    const bool is_valid = messages.length == 0;
    buffer_add(&messages, buffer_span(&printed));
    require(again != NULL, "a rewritten module opens", &messages);
    require(is_valid || !was_valid, "a valid module stays valid", &messages);
    module_free(again);
    buffer_free(&printed);
    buffer_free(&messages);
}

static void rewrite(Module *module, const char *patterns, bool was_valid)
{
    RewriteOptions options = rewrite_options_default(fuzz_context());
    options.fold_limit = FOLD_LIMIT;
    Buffer explanation = {0};
    require(options_choose(&options, span_of(patterns), &explanation), "the set exists",
            &explanation);
    Driver *driver = driver_create(module, &options);
    const RunHooks hooks = {.before_step = has_steps_left, .context = driver};
    const RunEnd end = driver_run(driver, &hooks, &explanation);
    require(end != RUN_FAILED || !was_valid, "a rewrite makes valid ops", &explanation);
    if (driver_step_count(driver))
        require_reopens(module, was_valid);
    driver_discard_steps(driver);
    driver_free(driver);
    buffer_free(&explanation);
}

/* An extent with its `x`, or an element type with its `>`, at or after `at`. */
static Span part_of_a_type(const char *at, const char *end)
{
    for (; at < end; at++) {
        if (*at != '<' && *at != 'x')
            continue;
        const char *after = at + 1;
        while (after < end && *after != 'x' && (continues_word(*after) || *after == '?'))
            after++;
        if (after > at + 1 && after < end && (*after == 'x' || *after == '>'))
            return span_between(at + 1, after + 1);
    }
    return (Span){0};
}

/* Types agree only if they change everywhere at once, which changing bytes never achieves. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    static const char *const extents[] = {"0x", "1x",   "1x",   "2x",
                                          "?x", "[1]x", "[2]x", "4294967296x"};
    static const char *const elements[] = {
        "i1>",           "i4>",       "index>",           "bf16>",
        "complex<f32>>", "!my.type>", "f32, #my.layout>", "!quant.uniform<i8:f32:1, {0.5, 0.5}>>"};
    Span rest = {(const char *)data, size};
    const Span old = part_of_a_type(rest.data + (size ? seed / 32 % size : 0), span_end(rest));
    if (seed % 4 || !old.length)
        return LLVMFuzzerMutate(data, size, room);
    const char *replacement = (span_ends_with(old, "x") ? extents : elements)[seed / 4 % 8];
    Buffer changed = {0};
    for (const char *at; (at = memmem(rest.data, rest.length, old.data, old.length)) != NULL;) {
        buffer_add(&changed, span_between(rest.data, at));
        buffer_add_text(&changed, replacement);
        rest = span_between(at + old.length, span_end(rest));
    }
    buffer_add(&changed, rest);
    size = changed.length < room ? changed.length : room;
    memcpy(data, buffer_text(&changed), size);
    buffer_free(&changed);
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const sets[] = {"sink", "hoist", "all"};
    const Span text = {(const char *)data, size};
    Buffer messages = {0};
    Module *module = open_copy(text, size % 2, &messages);
    require(module || messages.length, "a refusal has a message", &messages);
    for (size_t i = 0; module && i < COUNT_OF(sets); i++) {
        rewrite(module, sets[i], messages.length == 0);
        require_prints(module, text, "the text comes back byte for byte");
    }
    module_free(module);
    buffer_free(&messages);
    return 0;
}
