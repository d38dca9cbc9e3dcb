/* Runs patterns on text. Every text that these return is valid until the next call. */
#pragma once

#include "core/rewrite/driver/driver.h"
#include "tests/support/reading.h"

/* The built-in ops and patterns, shared by all tests of a program. */
Context *test_context(void);
const char *text_of(const Module *module);
const Pattern *pattern_named(const char *name);
RewriteOptions options_with(const char *patterns);

/* The text at the fixed point. It must open cleanly again, and undoing must restore the input. */
const char *rewritten(const char *text, const char *patterns);
/* Why the pattern does not match there; the test fails unless its verdict is `verdict`. */
const char *refusal(const char *text, const char *pattern, const char *address, Verdict verdict);
